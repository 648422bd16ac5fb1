//! What a sample of a table shows, for a source whose other rows are read only when they are needed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::grid::{Cells, Source};
use super::identity::RowNodes;
use super::labels::{Handles, Labeller};
use super::lists::Separator;
use super::typing::{self, Typed};
use super::{Table, dates};
use crate::gather::Builder;
use crate::read::reading::{Graphwide, Reading};
use crate::term::Term;
use crate::{ColumnKind, ColumnType, ReadOptions, Unit, Value, locked};

/// A new cell is read beside this many of the sample's, which show its column's habits.
const CELLS_OF_CONTEXT: usize = 256;
const MOST_REMEMBERED: usize = 200_000;

/// Its numbers are positions among its columns.
pub(crate) struct Shape {
    pub(crate) name: String,
    /// What one of its rows is called.
    pub(crate) noun: String,
    pub(crate) columns: Vec<Sampled>,
    pub(crate) naming: usize,
    /// The columns that together name a row which only joins others.
    pub(crate) name_parts: Vec<usize>,
    pub(crate) ids: Vec<usize>,
    pub(crate) handles: Handles,
    pub(crate) shared_names: BTreeSet<String>,
    /// The names that are rows' nodes, with no IRI.
    pub(crate) sole_names: HashSet<String>,
}

pub(crate) struct Sampled {
    pub(crate) rule: Rule,
    /// How it was made, if the source turns out not to have it.
    pub(crate) joining: Option<Joining>,
    /// A table's position, and the columns of its key.
    pub(crate) refers: Option<(usize, Vec<usize>)>,
}

/// A column that is made from others.
#[derive(Clone)]
pub(crate) enum Joining {
    /// A first and a last name, either of which may be missing.
    Name([usize; 2]),
    /// The parts of a key, none of which may be.
    Key(Vec<usize>),
}

/// Reads any cell of a column as it would be read in a file.
pub(crate) struct Rule {
    title: String,
    pub(crate) kind: ColumnKind,
    unit: Option<Unit>,
    separator: Option<Separator>,
    /// The user's, with what the sample has settled.
    options: ReadOptions,
    context: Vec<String>,
    markers: [Vec<String>; 2],
    remembered: Mutex<HashMap<String, Option<Value>>>,
}

pub(super) fn shapes(tables: &[Table], nodes: &[RowNodes]) -> Vec<Shape> {
    let shape = |(table, nodes): (&Table, &RowNodes)| {
        let (names, mut iri) = (&table.columns[table.naming.column], String::new());
        let sole = (0..table.rows).filter_map(|row| match nodes.get(table, row, &mut iri) {
            Term::Text(name) => Some(name.to_owned()),
            _ => None,
        });
        let parts = Labeller::new(tables, table).parts;
        Shape {
            name: table.source.name.clone(),
            noun: table.noun.words.clone(),
            columns: columns(table, tables),
            naming: table.naming.column,
            name_parts: parts.iter().filter_map(|part| table.position(&part.title.text)).collect(),
            ids: table.naming.ids.clone(),
            handles: Handles::of(table),
            shared_names: names
                .filled()
                .filter(|(.., rows)| *rows > 1)
                .map(|(_, name, _)| name.to_owned())
                .collect(),
            sole_names: sole.collect(),
        }
    };
    tables.iter().zip(nodes).map(shape).collect()
}

fn columns(table: &Table, tables: &[Table]) -> Vec<Sampled> {
    let positions = |table: &Table, titles: &[String]| {
        titles.iter().map(|title| table.position(title)).collect::<Option<Vec<_>>>()
    };
    // Each key of several columns has been given one of its own, in this order.
    let mut composite = table.source.foreign_keys.iter().filter(|key| key.columns.len() > 1);
    let column = |column: &Typed| {
        let mut joining = table.naming.first_and_last.map(Joining::Name);
        let refers = column.reference.as_ref().and_then(|reference| {
            let target = &tables[reference.table];
            let Some(key) = reference.key else {
                let key = composite.find(|key| target.is_called(&key.table))?;
                joining = positions(table, &key.columns).map(Joining::Key);
                return Some((reference.table, positions(target, &key.keys)?));
            };
            Some((reference.table, vec![key]))
        });
        Sampled { rule: Rule::new(column, table), joining, refers }
    };
    table.columns.iter().map(column).collect()
}

impl Rule {
    fn new(column: &Typed, table: &Table) -> Self {
        let mut options = table.file.options.clone();
        let given = options.column_types.iter().rfind(|given| given.is_for(&column.title));
        let (title, kind) = (column.title.text.clone(), column.kind);
        options.column_types =
            vec![ColumnType { title: title.clone(), kind, unit: given.and_then(|given| given.unit.clone()) }];
        if kind == ColumnKind::Date {
            let of_table = || dates::order_shown(table.columns.iter().flat_map(Typed::texts));
            options.dates = options.dates.or_else(|| dates::order_shown(column.texts())).or_else(of_table);
        }
        let mut rule = Self {
            title,
            kind,
            unit: column.unit.clone(),
            separator: column.separator,
            context: column.texts().take(CELLS_OF_CONTEXT).map(str::to_owned).collect(),
            markers: typing::markers(&options),
            options,
            remembered: Mutex::default(),
        };
        // In some columns "None" is a value.
        let candidates = std::mem::take(&mut rule.markers);
        let typed = rule.typed(&Vec::from_iter(candidates.iter().flatten().map(String::as_str)));
        let filled = HashSet::<&str>::from_iter(typed.texts().chain(column.texts()));
        let is_filled = |marker: &String| {
            filled.contains(marker.as_str()) || (marker == "none" && filled.contains("None"))
        };
        rule.markers =
            candidates.map(|markers| markers.into_iter().filter(|marker| !is_filled(marker)).collect());
        if column.has_values() {
            let values = column.filled().map(|(cell, text, _)| (text.to_owned(), column.value(cell)));
            rule.remembered = Mutex::new(values.collect());
        }
        rule
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    /// The items of a cell, if the column holds lists.
    pub(crate) fn items<'a>(&self, text: &'a str) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
        self.separator.map(|separator| separator.items(text))
    }

    /// What means no value: in any case, and only as it is spelt.
    pub(crate) fn markers(&self) -> [&[String]; 2] {
        [&self.markers[0], &self.markers[1]]
    }

    pub(crate) fn is_missing(&self, text: &str) -> bool {
        self.markers[0].iter().any(|marker| marker.eq_ignore_ascii_case(text))
            || self.markers[1].iter().any(|marker| marker == text)
    }

    /// Whether `other` gives the same value for each cell so far.
    pub(crate) fn agrees_with(&self, other: impl Fn(&str) -> Option<Value>) -> bool {
        locked(&self.remembered).iter().all(|(text, value)| *value == other(text))
    }

    pub(crate) fn values(&self, texts: &[&str]) -> Vec<Option<Value>> {
        let mut remembered = locked(&self.remembered);
        if remembered.len() > MOST_REMEMBERED {
            remembered.clear();
        }
        let new = Vec::from_iter(texts.iter().copied().filter(|text| !remembered.contains_key(*text)));
        if !new.is_empty() {
            let typed = self.typed(&new);
            for (row, text) in new.into_iter().enumerate() {
                remembered.insert(text.to_owned(), typed.cell(row).and_then(|cell| typed.value(cell)));
            }
        }
        texts.iter().map(|text| remembered[*text]).collect()
    }

    /// A column whose first rows are `texts`.
    fn typed(&self, texts: &[&str]) -> Typed {
        let cells =
            Cells::from_texts(texts.iter().map(|text| text.to_string()).chain(self.context.iter().cloned()));
        let builder = Builder::new(PathBuf::new(), &self.options);
        let graph = Graphwide::new(&builder, Path::new(""), &self.options);
        let (source, file) =
            (Source { stores_numbers: true, ..Source::default() }, Reading::new(Path::new(""), 1, &graph));
        let mut typed = typing::type_columns(vec![(self.title.clone(), cells)], &source, &file).remove(0);
        self.unit.iter().for_each(|unit| _ = typed.convert_to(unit));
        typed
    }
}
