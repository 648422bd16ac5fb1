//! Tables whose rows are things. A source fills a [`Grid`] with titles and cells; the rest happens here, once
//! every file has been read. A file may add several grids, whose [`Source`]s declare the keys between them.
//!
//! 1. [`typing`] tells each column's kind from its [`title`] and all of its cells.
//! 2. [`keys`] finds each table's own id, and [`references`] the cells that lead to a row.
//! 3. [`series`] tells a long table, and [`naming`] settles the column that names the rows.
//! 4. [`identity`] gives each row a node of its own, and [`relations`] each column a relation.
//! 5. [`edges`] adds the facts to the graph, with the rows' [`labels`], and [`describe`] fills the catalogue.

mod classes;
mod dates;
mod describe;
mod edges;
mod evidence;
mod grid;
mod identity;
mod keys;
mod labels;
mod lists;
mod naming;
mod noun;
mod quantities;
mod references;
mod relations;
mod sampled;
mod series;
mod title;
mod typing;

pub use classes::{Class, Classes};
pub(super) use dates::is_date;
pub(super) use grid::{Correction, Filling, Grid};
pub(crate) use grid::{ForeignKey, Source};
pub(crate) use labels::{Handles, is_alias};
use naming::Naming;
use noun::Noun;
pub(super) use noun::singular;
pub(crate) use sampled::{Joining, Rule, Shape};
use typing::Typed;
pub(super) use typing::means_no_value;

use super::beside::{Beside, is_same_name, names_table};
use super::reading::Reading;
use crate::{Catalogue, GraphError, Series};

/// A table whose columns have been typed.
struct Table<'a> {
    file: &'a Reading<'a>,
    /// Its name is one that no other table has.
    source: Source,
    /// The name that its source gave it.
    own_name: String,
    noun: Noun,
    rows: usize,
    columns: Vec<Typed>,
    naming: Naming,
    /// The id that belongs to this table.
    key: Option<usize>,
    series: Option<Series>,
}

impl Table<'_> {
    fn note(&self, note: impl std::fmt::Display) {
        self.file.note(format!("{}{note}", self.source.place));
    }

    fn is_called(&self, name: &str) -> bool {
        name == self.source.name || names_table(name, &self.own_name)
    }

    fn position(&self, title: &str) -> Option<usize> {
        title::position(&self.columns, title)
    }

    /// The columns that give edges, with their positions.
    fn listed(&self) -> impl Iterator<Item = (usize, &Typed)> {
        self.columns.iter().enumerate().filter(|(at, column)| {
            let is_label = self.naming.labels.iter().any(|(own, _)| own == at);
            *at == self.naming.column || (!is_label && column.texts().next().is_some())
        })
    }
}

/// Adds the grids that the files hold to the graph. The catalogue's relations are still to be numbered. A source
/// that has more rows than these asks for the `shapes` too.
pub(super) fn add_tables<'a>(
    files: &'a [Reading<'a>],
    shapes: Option<&mut Vec<Shape>>,
) -> Result<Catalogue, GraphError> {
    let Some(first) = files.first() else { return Ok(Catalogue::default()) };
    let mut tables = typed_tables(files)?;
    let titles = || tables.iter().flat_map(|table| &table.columns).map(|column| &column.title);
    if let Some(stray) =
        first.options.column_types.iter().find(|given| !titles().any(|own| given.is_for(own)))
    {
        let titles = Vec::from_iter(titles().map(|title| &title.text));
        let problem = format!("--column-type names {:?}, but the columns are {titles:?}", stray.title);
        return Err(GraphError::bad_file(first.path, problem));
    }
    for at in 0..tables.len() {
        tables[at].key = keys::own(&tables, at);
    }
    references::mark(&mut tables);
    for table in &mut tables {
        table.series = series::find(table);
        naming::settle(table);
    }
    relations::tell_apart(&mut tables);
    let nodes = identity::of_rows(&tables, first.graph.has_edges());
    if let Some(shapes) = shapes {
        *shapes = sampled::shapes(&tables, &nodes);
    }
    edges::add(&tables, &nodes)
}

fn typed_tables<'a>(files: &'a [Reading<'a>]) -> Result<Vec<Table<'a>>, GraphError> {
    let (mut tables, mut beside) = (Vec::<Table>::new(), Beside::default());
    for file in files {
        for grid in file.take_grids() {
            let (mut source, rows, columns) = grid.finish(file);
            if rows == 0 || columns.is_empty() {
                continue;
            }
            let own_name = source.name.clone();
            beside.apply(
                file,
                &mut source,
                &Vec::from_iter(columns.iter().map(|(title, _)| title.as_str())),
            )?;
            for number in tables.len() + 1.. {
                if tables.iter().all(|table| table.source.name != source.name) {
                    break;
                }
                source.name = format!("{own_name} ({number})");
            }
            let (mut columns, noun) = (typing::type_columns(columns, &source, file), Noun::of(&own_name));
            let naming = naming::find(&mut columns, &source, &noun, file.options);
            tables.push(Table {
                file,
                source,
                own_name,
                noun,
                rows,
                columns,
                naming,
                key: None,
                series: None,
            });
        }
    }
    beside.note_unused(files);
    Ok(tables)
}
