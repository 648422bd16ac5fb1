//! Tables whose rows are things. A source fills a [`Grid`] with titles and cells; the rest happens here, once
//! every file has been read. A file may add several grids, whose [`Source`]s declare the keys between them.
//!
//! 1. [`typing`] tells each column's kind from its [`title`] and all of its cells.
//! 2. [`naming`] finds the column that names the rows, and the ids.
//! 3. [`identity`] gives each row a node of its own, and [`references`] finds the cells that lead to one.
//! 4. [`edges`] adds the facts to the graph.

mod dates;
mod edges;
mod grid;
mod identity;
mod lists;
mod naming;
mod quantities;
mod references;
mod title;
mod typing;

pub(super) use dates::is_date;
pub(super) use grid::{ForeignKey, Grid, Source};
use naming::Naming;
use typing::Typed;

use super::reading::Reading;
use crate::{Catalogue, GraphError};

/// A table whose columns have been typed.
struct Table<'a> {
    file: &'a Reading<'a>,
    source: Source,
    rows: usize,
    columns: Vec<Typed>,
    naming: Naming,
}

impl Table<'_> {
    fn note(&self, note: impl std::fmt::Display) {
        self.file.note(format!("{}{note}", self.source.place));
    }
}

/// Adds the grids that the files hold to the graph. The catalogue's relations are still to be numbered.
pub(super) fn add_tables<'a>(files: &'a [Reading<'a>]) -> Result<Catalogue, GraphError> {
    let mut tables: Vec<Table> = Vec::new();
    for file in files {
        for grid in file.take_grids() {
            let (mut source, rows, columns) = grid.finish(file);
            if rows == 0 {
                continue;
            }
            if tables.iter().any(|table| table.source.name == source.name) {
                source.name = format!("{} ({})", source.name, tables.len() + 1);
            }
            let mut columns = typing::type_columns(columns, &source, file);
            let naming = naming::find(&mut columns, &source, file.options);
            let mut table = Table { file, source, rows, columns, naming };
            share_units(&mut table, &tables);
            tables.push(table);
        }
    }
    let Some(first) = files.first() else { return Ok(Catalogue::default()) };
    let titles = || tables.iter().flat_map(|table| &table.columns).map(|column| &column.title);
    if let Some(stray) =
        first.options.column_types.iter().find(|given| !titles().any(|own| given.is_for(own)))
    {
        let titles = Vec::from_iter(titles().map(|title| &title.text));
        let problem = format!("--column-type names {:?}, but the columns are {titles:?}", stray.title);
        return Err(GraphError::bad_file(first.path, problem));
    }
    let nodes = identity::of_rows(&tables, first.graph.has_edges());
    let targets = references::find(&tables);
    edges::add(&tables, &nodes, &targets)
}

/// Columns with one title are one relation, whose numbers must be in one unit.
fn share_units(table: &mut Table, earlier: &[Table]) {
    let mut clashes = Vec::new();
    for column in &mut table.columns {
        let mut others = earlier.iter().flat_map(|table| &table.columns);
        let unit =
            others.find(|other| other.title.text == column.title.text).and_then(|other| other.unit.as_ref());
        if let Some(unit) = unit
            && !column.convert_to(unit)
        {
            clashes.push(format!(
                "{:?} is in {unit} in an earlier table, so it has no numbers here",
                column.title.text
            ));
        }
    }
    clashes.into_iter().for_each(|note| table.note(note));
}
