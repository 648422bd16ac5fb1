//! Spreads nested records over tables: an object's fields become columns, and a list of records a table.

use std::collections::HashSet;

use super::draft::{self, Draft};
use super::field::{self, Field, Placed, VALUE};
use super::units::Units;
use super::{Kind, Node, Tape, envelope, is_among, keyed, series};
use crate::name::lower_words;
use crate::read::reading::Reading;
use crate::read::rows::Filling;
use crate::read::{conventions, header};
use crate::{GraphError, limits};

/// What may join a list's items in a cell. The first that no item holds is used.
const SEPARATORS: [char; 4] = ['|', ';', '¦', '\u{1f}'];
/// So many lists of one record each show that there is never a second.
const SURELY_SINGLE: usize = 10;
/// A longer title keeps only its end.
const TITLE_BYTES: usize = 1_000;

/// Adds the tables that `records` make to those of `file`.
pub(super) fn add(file: &Reading, tape: &Tape, records: Vec<Node>) -> Result<(), GraphError> {
    let room = limits::CELLS.of(tape.size() as u64);
    let mut tables = Tables { file, tape, drafts: Vec::new(), units: Units::default(), columns: 0, room };
    let added = tables.add_root(records).and_then(|()| draft::finish(tables.drafts, file));
    added.map_err(|problem| GraphError::bad_file(file.path, problem))
}

struct Tables<'a> {
    file: &'a Reading<'a>,
    tape: &'a Tape,
    drafts: Vec<Draft>,
    units: Units<'a>,
    columns: usize,
    /// The cells that are still allowed.
    room: u64,
}

/// Where in a table's records some values are.
#[derive(Clone, Default)]
struct Path {
    table: usize,
    title: String,
    /// The last key that says what the values are.
    key: String,
    /// The one before it, or the table's name.
    within: String,
}

impl Path {
    fn join(&self, key: &str) -> Self {
        let key = key[..key.floor_char_boundary(TITLE_BYTES)].trim().replace('\n', " ");
        let key = if key.is_empty() { VALUE.to_owned() } else { key };
        let title = if self.title.is_empty() { key.clone() } else { format!("{}.{key}", self.title) };
        let title = title[title.ceil_char_boundary(title.len().saturating_sub(TITLE_BYTES))..].to_owned();
        if !self.key.is_empty() && envelope::is_wrapper(&key) {
            return Self { title, ..self.clone() };
        }
        let within = if self.key.is_empty() { &self.within } else { &self.key };
        Self { table: self.table, title, key, within: within.clone() }
    }
}

impl<'a> Tables<'a> {
    /// Takes off the envelopes until the rows show.
    fn add_root(&mut self, mut records: Vec<Node>) -> Result<(), String> {
        let (tape, mut name, mut paging) = (self.tape, self.file.stem(), Vec::new());
        paging.extend(envelope::join_pages(tape, &mut records));
        let mut fields = loop {
            if records.iter().all(|record| tape.kind(*record) == Kind::List) {
                self.note_paging(&paging);
                return self.add_rows(name, None, &records, None);
            }
            let mut fields = field::of_objects(tape, (0..).zip(records.iter().copied()));
            paging.extend(envelope::take_paging(tape, &mut fields, records.len()));
            let is_inside = |node| tape.kind(node) == Kind::Object || field::holds_rows(tape, node);
            let [only] = &fields[..] else { break fields };
            if !only.is_all(tape, is_inside) {
                break fields;
            }
            if !envelope::is_wrapper(&only.key) {
                name = Path::default().join(&only.key).key;
            }
            records.clear();
            for node in only.filled(tape) {
                match tape.kind(node) {
                    Kind::List => field::rows_in(tape, node, &mut |row| records.push(row)),
                    _ => records.push(node),
                }
            }
        };
        self.note_paging(&paging);
        if records.len() == 1 {
            self.units.take(tape, &mut fields);
        }
        if self.remove_keyless(&fields, &mut records)? {
            fields = field::of_objects(tape, (0..).zip(records.iter().copied()));
        }
        let path = self.open_table(name, None, records.len())?;
        self.add_fields(&path, fields, records.len())
    }

    fn note_paging(&self, keys: &[String]) {
        let keys = &keys[..keys.len().min(20)];
        if !keys.is_empty() {
            self.file.note(format!(
                "keys about the reply give no facts: {keys:?}; counts cover only the rows here"
            ));
        }
    }

    /// A record that lacks the user's key is a bad line. Returns whether any was skipped.
    fn remove_keyless(&self, fields: &[Field], records: &mut Vec<Node>) -> Result<bool, String> {
        let titles = Vec::from_iter(fields.iter().map(|field| field.key.to_string()));
        let Some(key) = header::position_of_any(&titles, &self.file.options.keys) else { return Ok(false) };
        let mut has_key = vec![false; records.len()];
        for &(row, node) in &fields[key].values {
            has_key[row as usize] = !self.tape.text(node).is_empty();
        }
        if !has_key.contains(&true) {
            // They may be whole columns.
            return Ok(false);
        }
        for (number, _) in (1..).zip(&has_key).filter(|(_, has_key)| !**has_key) {
            let problem =
                format!("record {number}: the key {:?} must be one value that is not empty", titles[key]);
            self.file.bad_entry(number, problem)?;
        }
        let mut kept = has_key.iter();
        records.retain(|_| kept.next() == Some(&true));
        Ok(records.len() < has_key.len())
    }

    fn open_table(
        &mut self,
        name: String,
        parent: Option<(usize, Vec<u32>)>,
        rows: usize,
    ) -> Result<Path, String> {
        if self.drafts.len() == limits::RECORD_TABLES {
            return Err(limits::past(limits::RECORD_TABLES, "tables in a file of records"));
        }
        if rows > limits::TABLE_ROWS {
            return Err(limits::too_many_rows());
        }
        let path = Path { table: self.drafts.len(), within: name.clone(), ..Path::default() };
        self.drafts.push(Draft { name, parent, rows, ..Draft::default() });
        Ok(path)
    }

    /// Adds a table whose rows are objects, or lists under the `titles` or under their first row.
    fn add_rows(
        &mut self,
        name: String,
        mut parent: Option<(usize, Vec<u32>)>,
        mut rows: &[Node],
        titles: Option<Vec<&'a str>>,
    ) -> Result<(), String> {
        let tape = self.tape;
        let fields = if rows.iter().all(|row| tape.kind(*row) == Kind::List) {
            let has_one_owner = parent.as_ref().is_none_or(|(_, owners)| owners.first() == owners.last());
            let header = header_of(tape, rows).filter(|_| titles.is_none() && has_one_owner);
            if header.is_some() && self.file.options.header != Some(false) {
                rows = &rows[1..];
                parent.iter_mut().for_each(|(_, owners)| _ = owners.pop());
                field::of_tuples(tape, rows, &header.unwrap_or_default())
            } else {
                field::of_tuples(tape, rows, &titles.unwrap_or_default())
            }
        } else {
            field::of_objects(tape, (0..).zip(rows.iter().copied()))
        };
        let path = self.open_table(name, parent, rows.len())?;
        self.add_fields(&path, fields, rows.len())
    }

    /// Adds the fields of the `owners` objects at `path`.
    fn add_fields(&mut self, path: &Path, mut fields: Vec<Field<'a>>, owners: usize) -> Result<(), String> {
        let (tape, is_whole) = (self.tape, path.table == 0 && path.title.is_empty());
        let series = series::take(tape, &mut fields);
        let keyed = keyed::take(tape, &mut fields, owners, is_whole);
        if fields.len() > limits::RECORD_COLUMNS {
            return Err(limits::too_many_columns());
        }
        let mut titles = take_titles(tape, &mut fields);
        let keys: HashSet<String> = fields.iter().map(|field| field.key.to_string()).collect();
        let mut has_inner_wrapper = !path.title.is_empty() || keys.iter().any(|key| is_name(key));
        for Field { key, values } in fields {
            let (objects, others): (Vec<Placed>, Vec<Placed>) =
                values.into_iter().partition(|(_, node)| tape.kind(*node) == Kind::Object);
            let (lists, plain): (Vec<Placed>, Vec<Placed>) =
                others.into_iter().partition(|(_, node)| field::holds_rows(tape, *node));
            let own = path.join(&key);
            if (objects.is_empty() && lists.is_empty()) || plain.iter().any(|(_, node)| !tape.is_empty(*node))
            {
                self.add_column(&own, &plain)?;
            }
            if !objects.is_empty() {
                let (owners, mut inner) = (objects.len(), field::of_objects(tape, objects.into_iter()));
                // The fields in "attributes" are the row's own, unless it has a name outside them.
                let is_wrapper = !has_inner_wrapper && envelope::is_inner_wrapper(&key);
                for field in inner.iter_mut().filter(|field| is_wrapper && keys.contains(&*field.key)) {
                    field.key = format!("{key}.{}", field.key).into();
                }
                has_inner_wrapper |= is_wrapper;
                self.add_fields(if is_wrapper { path } else { &own }, inner, owners)?;
            }
            if !lists.is_empty() {
                let titles = titles.take_if(|(of, _)| *of == key).map(|(_, titles)| titles);
                self.add_lists(&own, &lists, titles)?;
            }
        }
        for series in series {
            let rows = series.owners.len();
            let inner = self.open_table(path.key.clone(), Some((path.table, series.owners)), rows)?;
            for field in series.fields {
                self.add_column(&inner.join(&field.key), &field.values)?;
            }
        }
        if keyed.is_empty() { Ok(()) } else { self.add_keyed(path, &keyed) }
    }

    fn add_lists(
        &mut self,
        path: &Path,
        lists: &[Placed],
        titles: Option<Vec<&'a str>>,
    ) -> Result<(), String> {
        let tape = self.tape;
        if let Some(fields) = field::of_pairs(tape, lists).or_else(|| field::of_sections(tape, lists)) {
            return self.add_fields(path, fields, lists.len());
        }
        let (mut owners, mut rows) = (Vec::new(), Vec::new());
        for &(owner, list) in lists {
            field::rows_in(tape, list, &mut |row| rows.push(row));
            owners.resize(rows.len(), owner);
        }
        let are_single = owners.len() >= SURELY_SINGLE && owners.windows(2).all(|pair| pair[0] < pair[1]);
        if are_single && rows.iter().all(|row| tape.kind(*row) == Kind::Object) {
            let count = rows.len();
            return self.add_fields(path, field::of_objects(tape, owners.into_iter().zip(rows)), count);
        }
        self.add_rows(path.key.clone(), Some((path.table, owners)), &rows, titles)
    }

    /// Adds a table with a row for each of the `entries`, or for each record in one, and a column for the keys.
    fn add_keyed(&mut self, path: &Path, entries: &[Field]) -> Result<(), String> {
        let (tape, mut rows) = (self.tape, Vec::new());
        for Field { key, values } in entries {
            for &(owner, node) in values {
                if field::holds_rows(tape, node) {
                    field::rows_in(tape, node, &mut |row| rows.push((owner, key.trim(), row)));
                } else {
                    rows.push((owner, key.trim(), node));
                }
            }
        }
        rows.sort_by_key(|(owner, ..)| *owner);
        let keys = Vec::from_iter(rows.iter().map(|(_, key, _)| *key));
        let filled = (0..).zip(&rows).map(|(row, (.., node))| (row, *node));
        let fields = field::of_objects(tape, filled.filter(|(_, node)| !tape.is_empty(*node)));
        let owners = rows.iter().map(|(owner, ..)| *owner).collect();
        let inner = self.open_table(path.key.clone(), Some((path.table, owners)), rows.len())?;
        let mut column = self.open_column(inner.table, keyed::title(&keys, &fields).to_owned())?;
        keys.iter().enumerate().for_each(|(row, key)| column.set(row, key));
        self.drafts[inner.table].columns.push(column);
        self.add_fields(&inner, fields, rows.len())
    }

    fn open_column(&mut self, table: usize, mut title: String) -> Result<Filling, String> {
        let draft = &self.drafts[table];
        self.columns += 1;
        if self.columns > limits::RECORD_COLUMNS {
            return Err(limits::too_many_columns());
        }
        self.room = self.room.checked_sub(draft.rows as u64).ok_or_else(|| {
            let what =
                "cells for each byte of values, since the records share few keys; split the file by kind";
            limits::past(limits::CELLS.times, what)
        })?;
        if draft.columns.iter().any(|column| column.title() == title) {
            title = format!("{title} (column {})", draft.columns.len() + 1);
        }
        Ok(Filling::new(title))
    }

    /// Adds a column of plain values, or of lists of them.
    fn add_column(&mut self, path: &Path, values: &[Placed]) -> Result<(), String> {
        let (tape, decimal_comma) = (self.tape, self.file.options.decimal_comma);
        let parts = |node: Node| tape.items(node).chain([node]).filter(|part| !tape.text(*part).is_empty());
        let all = || values.iter().flat_map(|(_, node)| parts(*node));
        let unit = self.units.of(&path.key, &path.within);
        let title = match unit.filter(|_| all().all(|part| tape.kind(part) == Kind::Number)) {
            Some(unit) => format!("{} ({unit})", path.title),
            None => path.title.clone(),
        };
        let mut column = self.open_column(path.table, title)?;
        let source = &mut self.drafts[path.table].source;
        let mut separator = SEPARATORS[0];
        if values.iter().any(|(_, node)| tape.len(*node) > 1) {
            let is_free = |mark: &char| all().all(|part| !tape.text(part).contains(*mark));
            separator = SEPARATORS.into_iter().find(is_free).unwrap_or(SEPARATORS[3]);
            source.lists.push((column.title().to_owned(), separator));
        }
        let mut cell = String::new();
        for &(row, node) in values {
            cell.clear();
            for part in parts(node) {
                cell.extend((!cell.is_empty()).then_some(separator));
                let (text, is_number) = (tape.text(part), tape.kind(part) == Kind::Number);
                source.stores_numbers |= is_number && text.contains('.');
                if is_number && decimal_comma {
                    cell += &conventions::spelt(text, true);
                } else {
                    cell += text;
                }
            }
            if column.is_full() {
                return Err(limits::too_many_rows());
            }
            column.set(row as usize, &cell);
        }
        column.fill_to(self.drafts[path.table].rows);
        self.drafts[path.table].columns.push(column);
        Ok(())
    }
}

fn is_name(key: &str) -> bool {
    is_among(&lower_words(key), "name title")
}

/// The first of some rows that are lists, if it holds only distinct words and no later row repeats one of them.
fn header_of<'a>(tape: &'a Tape, rows: &[Node]) -> Option<Vec<&'a str>> {
    let (first, below) = rows.split_first().filter(|(_, below)| !below.is_empty())?;
    let titles = field::titles_in(tape, *first)?;
    let is_word = |title: &&str| title.contains(char::is_alphabetic) && !crate::read::rows::is_date(title);
    let repeats = |row: &Node| tape.items(*row).zip(&titles).any(|(cell, title)| tape.text(cell) == *title);
    let is_figure = |cell: Node| tape.text(cell).parse::<f64>().is_ok();
    let has_figures = below.iter().take(20).any(|row| tape.items(*row).any(is_figure));
    let is_set_apart = has_figures || titles.iter().any(|title| is_name(title) || lower_words(title) == "id");
    (is_set_apart && titles.iter().all(is_word) && !below.iter().take(20).any(repeats)).then_some(titles)
}

/// Removes the titles from `{"columns": ["a", "b"], "rows": [[1, 2]]}`, and returns them with the rows' key.
fn take_titles<'a>(tape: &'a Tape, fields: &mut Vec<Field<'a>>) -> Option<(String, Vec<&'a str>)> {
    let is_titles = |key: &str| is_among(&lower_words(key), "columns cols fields header headers keys titles");
    let at = fields.iter().position(|field| is_titles(&field.key) && field.values.len() == 1)?;
    let titles = field::titles_in(tape, fields[at].values[0].1).filter(|titles| !titles.is_empty())?;
    let fits = |row: Node| tape.kind(row) == Kind::List && tape.len(row) == titles.len();
    let holds_them = |list: Node| tape.kind(list) == Kind::List && tape.items(list).all(fits);
    let key = fields.iter().find(|field| field.is_all(tape, holds_them))?.key.to_string();
    fields.remove(at);
    Some((key, titles))
}
