//! The names by which a row is found: "Cy Marr", "order 1030", "Nirvana" for `Nirvana_(band)`.

use std::fmt::Write;

use foldhash::HashSet;

use super::typing::Typed;
use super::{Table, keys, noun};
use crate::label::LabelRole;
use crate::name::name_key;
use crate::read::sink::Sink;
use crate::term::Term;

/// A shorter number in a text is seldom an id.
const SHORTEST_NUMERIC_ALIAS: usize = 4;
/// The cells that name a row which only joins others.
const MOST_PARTS: usize = 3;

pub(super) struct Labeller<'a> {
    tables: &'a [Table<'a>],
    table: &'a Table<'a>,
    names: &'a Typed,
    /// The columns whose cells together name a row, if one does not.
    pub(super) parts: Vec<&'a Typed>,
    handles: Handles,
}

/// What finds a row besides its names.
pub(crate) struct Handles {
    naming: Option<usize>,
    /// The table's own id, and the word before it.
    pub(crate) numbered: Option<(usize, String)>,
    first_and_last: Option<[usize; 2]>,
    /// The numbers in the rows' names: the film 300 is not the film with that id.
    numbers: HashSet<String>,
    /// The keys of the names that rows have both with a qualifier and without.
    bare: HashSet<String>,
}

impl Handles {
    pub(super) fn of(table: &Table) -> Self {
        let names = &table.columns[table.naming.column];
        let has_other_id = table.key.is_some_and(|key| key != table.naming.column);
        let numbers = names
            .texts()
            .filter(|_| has_other_id)
            .flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
        let shortened = HashSet::from_iter(names.texts().filter_map(unqualified).map(name_key));
        let bare = names.texts().filter(|_| !shortened.is_empty()).map(name_key);
        let key = table.key.filter(|key| table.columns[*key].reference.is_none());
        Self {
            naming: names.reference.is_none().then_some(table.naming.column),
            numbered: key.map(|key| (key, noun_of(table).to_owned())),
            first_and_last: table.naming.first_and_last,
            numbers: numbers.filter(|word| keys::is_whole_number(word)).map(str::to_owned).collect(),
            bare: bare.filter(|key| shortened.contains(key)).collect(),
        }
    }

    /// `cell` gives the row's cell in a column, and `text` is room to write in.
    pub(crate) fn each<'a>(
        &self,
        cell: impl Fn(&usize) -> Option<&'a str>,
        text: &mut String,
        mut add: impl FnMut(&str),
    ) {
        if let Some((key, noun)) = &self.numbered
            && let Some(id) = cell(key).filter(|id| keys::is_whole_number(id) && !self.numbers.contains(*id))
        {
            add(written(text, noun, id));
        }
        if let Some([Some(first), Some(last)]) = self.first_and_last.map(|parts| parts.each_ref().map(&cell))
        {
            add(written(text, last, first));
        }
        if let Some(short) = self.naming.as_ref().and_then(&cell).and_then(unqualified)
            && !self.bare.contains(&name_key(short))
        {
            add(short);
        }
    }
}

pub(crate) fn is_alias(id: &str) -> bool {
    id.len() >= SHORTEST_NUMERIC_ALIAS || id.parse::<f64>().is_err()
}

impl<'a> Labeller<'a> {
    pub(super) fn new(tables: &'a [Table<'a>], table: &'a Table<'a>) -> Self {
        let names = &table.columns[table.naming.column];
        let mut parts = Vec::new();
        if names.reference.is_some() {
            let references =
                table.columns.iter().filter(|own| own.reference.is_some() && own.separator.is_none());
            let key = table.source.primary_key.iter();
            parts = match &table.series {
                Some(series) => {
                    series.things.iter().chain(&series.periods).map(|at| &table.columns[*at]).collect()
                }
                None if key.len() > 1 => {
                    key.filter_map(|title| Some(&table.columns[table.position(title)?])).collect()
                }
                None => references.take(MOST_PARTS).collect(),
            };
        }
        Self { tables, table, names, parts, handles: Handles::of(table) }
    }

    /// `text` is room to write in.
    pub(super) fn label(&self, row: usize, node: Term, text: &mut String, sink: &mut Sink) {
        let (table, name) = (self.table, self.names.in_row(row));
        let cell = |at: &usize| table.columns[*at].in_row(row);
        if self.names.reference.is_some() {
            self.write_parts(row, text);
            // Its words are those of the rows that it joins, and should find only them.
            sink.name(node, LabelRole::Preferred, text);
            sink.hide_words(node);
        } else if let Term::Iri(_) = node {
            sink.name(node, LabelRole::Preferred, name.unwrap_or_else(|| written(text, "row", row + 1)));
        }
        for (at, role) in &table.naming.labels {
            cell(at).into_iter().for_each(|label| sink.label(node, *role, label, None));
        }
        let ids = table.naming.ids.iter().filter_map(cell);
        for id in ids.filter(|id| is_alias(id)) {
            sink.name(node, LabelRole::Alias, id);
        }
        self.handles.each(cell, text, |handle| sink.find_as(node, handle));
    }

    /// `order line (order 1030, Oak Plank)`
    fn write_parts(&self, row: usize, text: &mut String) {
        text.clone_from(&self.table.noun.words);
        let filled = self.parts.iter().filter_map(|column| Some((column, column.cell(row)?)));
        let mut mark = " (";
        for (column, cell) in filled {
            text.push_str(std::mem::replace(&mut mark, ", "));
            let target = column.reference.as_ref().and_then(|reference| {
                let (table, row) =
                    (&self.tables[reference.table], (*reference.rows(cell).first()?)? as usize);
                let names =
                    Some(&table.columns[table.naming.column]).filter(|names| names.reference.is_none())?;
                Some((table, names.in_row(row)?))
            });
            match target {
                Some((table, id)) if table.key == Some(table.naming.column) && keys::is_whole_number(id) => {
                    _ = write!(text, "{} {id}", noun_of(table));
                }
                _ => text.push_str(target.map_or(column.cells.text(cell), |(_, name)| name)),
            }
        }
        text.extend((mark == ", ").then_some(')'));
    }
}

fn written(text: &mut String, first: impl std::fmt::Display, second: impl std::fmt::Display) -> &str {
    text.clear();
    _ = write!(text, "{first} {second}");
    text
}

/// What stands before a row's id: "invoice" for `invoice_no`, and for a bare `id` what the table's rows are.
fn noun_of<'a>(table: &'a Table) -> &'a str {
    let title = table.key.map(|key| &table.columns[key].title).filter(|title| title.is_id());
    title.map(noun::subject).filter(|subject| !subject.is_empty()).unwrap_or(&table.noun.words)
}

/// "Nirvana" of `Nirvana (band)`.
fn unqualified(name: &str) -> Option<&str> {
    let (start, _) = name.strip_suffix(')')?.rsplit_once('(')?;
    start.strip_suffix([' ', '_']).filter(|start| start.contains(char::is_alphabetic))
}
