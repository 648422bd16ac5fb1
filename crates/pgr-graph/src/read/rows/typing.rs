//! Tells what a column is from its title and all of its cells.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::grid::{Cells, Source};
use super::lists::{self, Separator};
use super::references::Reference;
use super::title::{Title, is_among};
use super::{dates, quantities};
use crate::read::reading::Reading;
use crate::{ColumnKind, DateOrder, ReadOptions, Unit, Value};

/// What means no value, in any case.
const NO_VALUE: [&str; 26] = [
    "[]",
    "n/a",
    "n.a.",
    "n.a",
    "n/d",
    "null",
    "nil",
    "-",
    "--",
    "---",
    "–",
    "—",
    "?",
    ".",
    "..",
    "...",
    "#n/a",
    "\\n",
    "<na>",
    "(blank)",
    "unknown",
    "undefined",
    "tbd",
    "tba",
    "not available",
    "not applicable",
];
/// The same in this case only: Nan is a name.
const NO_NUMBER: [&str; 7] = ["NaN", "nan", "NaT", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!"];

const YES: &str = "yes y true t 1 1.0 ✓ ✔ ✅ on";
const NO: &str = "no n false f 0 0.0 ✗ ✘ ❌ off";

/// A column with its kind, and the meaning of each distinct cell.
pub(super) struct Typed {
    pub(super) title: Title,
    pub(super) cells: Cells,
    pub(super) kind: ColumnKind,
    /// Whether the user gave the kind.
    pub(super) is_given: bool,
    pub(super) unit: Option<Unit>,
    pub(super) separator: Option<Separator>,
    pub(super) reference: Option<Reference>,
    /// That of its relation, where another table has the same title.
    pub(super) iri: Option<String>,
    is_missing: Vec<bool>,
    /// Empty unless the kind has values.
    values: Vec<Option<Value>>,
    notes: Vec<String>,
}

/// What the user or the whole table says about cells that have two readings.
#[derive(Clone, Copy)]
pub(super) struct Conventions<'a> {
    pub(super) source: &'a Source,
    pub(super) options: &'a ReadOptions,
    pub(super) dates: Option<DateOrder>,
    pub(super) decimal_mark: Option<char>,
}

/// The values of a column's distinct cells, if it is of some kind.
#[derive(Default)]
pub(super) struct Values {
    pub(super) values: Vec<Option<Value>>,
    pub(super) unit: Option<Unit>,
    pub(super) notes: Vec<String>,
}

pub(super) fn type_columns(columns: Vec<(String, Cells)>, source: &Source, file: &Reading) -> Vec<Typed> {
    let options = file.options;
    let mut columns: Vec<Typed> = columns
        .into_par_iter()
        .map(|(title, cells)| {
            let is_key = source.key.as_ref() == Some(&title);
            let mut column = Typed::text(title, cells);
            if !is_key {
                column.mark_missing(|text| means_no_value(text, options));
            }
            column
        })
        .collect();
    let conventions = Conventions {
        source,
        options,
        dates: dates::order_shown(columns.iter().flat_map(Typed::texts)),
        decimal_mark: quantities::mark_of_table(&columns),
    };
    columns.par_iter_mut().for_each(|column| column.settle(conventions));
    for column in &mut columns {
        for note in std::mem::take(&mut column.notes) {
            file.note(format!("{}{:?}: {note}", source.place, column.title.text));
        }
    }
    columns
}

/// All that may mean no value in some column: in any case, and only as it is spelt.
pub(super) fn markers(options: &ReadOptions) -> [Vec<String>; 2] {
    let owned =
        |usual: &[&str], more: &[&str]| usual.iter().chain(more).map(|marker| marker.to_string()).collect();
    match &options.missing {
        Some(given) => [given.iter().map(|marker| marker.to_ascii_lowercase()).collect(), owned(&[], &[""])],
        None => [owned(&NO_VALUE, &["none"]), owned(&NO_NUMBER, &["", "NA", "na"])],
    }
}

pub(crate) fn means_no_value(text: &str, options: &ReadOptions) -> bool {
    match &options.missing {
        Some(given) => given.iter().any(|marker| marker.eq_ignore_ascii_case(text)),
        None => NO_VALUE.iter().any(|marker| marker.eq_ignore_ascii_case(text)) || NO_NUMBER.contains(&text),
    }
}

impl Typed {
    pub(super) fn text(title: String, cells: Cells) -> Self {
        Self {
            title: Title::new(title),
            is_missing: cells.distinct().map(str::is_empty).collect(),
            cells,
            kind: ColumnKind::Text,
            is_given: false,
            unit: None,
            separator: None,
            reference: None,
            iri: None,
            values: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Each distinct cell that holds a value: its number, its text, and how many rows have it.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str, usize)> + Clone {
        let cells = self.cells.distinct().enumerate().filter(|(cell, _)| !self.is_missing[*cell]);
        cells.map(|(cell, text)| (cell, text, self.cells.counts[cell] as usize))
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.filled().map(|(_, text, _)| text)
    }

    pub(super) fn filled_rows(&self) -> usize {
        self.filled().map(|(.., rows)| rows).sum()
    }

    /// The part of the filled rows whose cell passes the test.
    pub(super) fn share(&self, test: impl Fn(usize, &str) -> bool) -> f64 {
        let passing = self.filled().filter(|(cell, text, _)| test(*cell, text)).map(|(.., rows)| rows);
        passing.sum::<usize>() as f64 / self.filled_rows().max(1) as f64
    }

    /// The row's distinct cell, unless it holds no value.
    pub(super) fn cell(&self, row: usize) -> Option<usize> {
        Some(self.cells.of_row[row] as usize).filter(|cell| !self.is_missing[*cell])
    }

    pub(super) fn in_row(&self, row: usize) -> Option<&str> {
        self.cell(row).map(|cell| self.cells.text(cell))
    }

    pub(super) fn value(&self, cell: usize) -> Option<Value> {
        self.values.get(cell).copied().flatten()
    }

    pub(super) fn has_values(&self) -> bool {
        matches!(self.kind, ColumnKind::Flag | ColumnKind::Quantity | ColumnKind::Date)
    }

    /// The items of one of its cells, which is one item unless the column holds lists.
    pub(super) fn items<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let several = self.separator.map(|separator| separator.items(text));
        several.is_none().then_some(text).into_iter().chain(several.into_iter().flatten())
    }

    /// Whether a distinct cell lacks the value, or the row, that its kind calls for.
    pub(super) fn is_unread(&self, cell: usize) -> bool {
        match &self.reference {
            Some(reference) => reference.rows(cell).contains(&None),
            None => self.has_values() && self.value(cell).is_none(),
        }
    }

    pub(super) fn refer(&mut self, reference: Reference) {
        (self.kind, self.unit, self.values) = (ColumnKind::Reference, None, Vec::new());
        self.reference = Some(reference);
    }

    /// Whether no two rows have the same value.
    pub(super) fn is_unique(&self) -> bool {
        self.filled().all(|(.., rows)| rows == 1)
    }

    /// The commonest cells. Of equals, the earlier comes first.
    pub(super) fn samples(&self, count: usize) -> Vec<String> {
        let mut best: Vec<(Reverse<usize>, usize)> = Vec::new();
        for (cell, _, rows) in self.filled() {
            best.insert(best.partition_point(|other| other.0 <= Reverse(rows)), (Reverse(rows), cell));
            best.truncate(count);
        }
        best.into_iter().map(|(_, cell)| self.cells.text(cell).to_owned()).collect()
    }

    /// Makes it plain text, as names are.
    pub(super) fn untype(&mut self) {
        (self.kind, self.unit, self.separator, self.values) = (ColumnKind::Text, None, None, Vec::new());
    }

    /// Returns whether the numbers survive.
    pub(super) fn convert_to(&mut self, unit: &Unit) -> bool {
        let Some(own) = self.unit.clone() else { return true };
        for value in &mut self.values {
            let Some(Value::Number(amount)) = *value else { continue };
            *value = own.convert(amount, unit).map(Value::Number);
        }
        self.unit = Some(unit.clone());
        own.convert(1.0, unit).is_some()
    }

    fn mark_missing(&mut self, test: impl Fn(&str) -> bool) {
        self.is_missing.iter_mut().zip(self.cells.distinct()).for_each(|(known, text)| *known |= test(text));
    }

    fn settle(&mut self, conventions: Conventions) {
        let options = conventions.options;
        // "None" and "NA" are no number and no date, but may be a category.
        let certain = self.is_missing.clone();
        if options.missing.is_none() && conventions.source.key.as_ref() != Some(&self.title.text) {
            self.mark_missing(|text| text.eq_ignore_ascii_case("none") || text == "NA" || text == "na");
        }
        let mut given = conventions.source.correction.column_types.iter().chain(&options.column_types);
        let given = given.rfind(|given| given.is_for(&self.title));
        self.is_given = given.is_some();
        let joined = conventions.source.lists.iter().find(|(title, _)| *title == self.title.text);
        let (kind, read) = match given {
            Some(given) => (given.kind, self.read_as(given.kind, given.unit.clone(), conventions)),
            None if joined.is_some() => (ColumnKind::List, Values::default()),
            None => self.guess(conventions),
        };
        (self.kind, self.values, self.unit, self.notes) = (kind, read.values, read.unit, read.notes);
        if kind == ColumnKind::List {
            self.separator =
                Some(joined.map_or_else(|| lists::separator(self), |(_, mark)| Separator::exact(*mark)));
        }
        if !self.has_values() {
            self.restore_categories(&certain);
        }
        let unread = self.filled().find(|(cell, ..)| self.has_values() && self.value(*cell).is_none());
        if let Some((_, text, _)) = unread {
            let text: String = text.chars().take(40).collect();
            self.notes
                .push(format!("cells such as {text:?} were not understood as a {kind}, and have no value"));
        }
    }

    fn restore_categories(&mut self, certain: &[bool]) {
        let is_abbreviation =
            |text: &str| text.len() <= 5 && text.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_name = |text: &str| {
            text.contains(' ') && text.split(' ').all(|word| word.starts_with(char::is_uppercase))
        };
        let has_na = self.title.has("region continent market territory")
            || self.share(|_, text| is_abbreviation(text)) > 0.5;
        let has_none = match self.kind {
            ColumnKind::Text => self.share(|_, text| is_name(text)) < 0.5 && self.texts().count() <= 20,
            kind => matches!(kind, ColumnKind::Category | ColumnKind::List),
        };
        let has_others = self.texts().next().is_some();
        for (cell, text) in self.cells.distinct().enumerate().filter(|(cell, _)| !certain[*cell]) {
            if has_others && ((has_na && text == "NA") || (has_none && text.eq_ignore_ascii_case("none"))) {
                self.is_missing[cell] = false;
            }
        }
    }

    fn read_as(&self, kind: ColumnKind, unit: Option<Unit>, conventions: Conventions) -> Values {
        match kind {
            ColumnKind::Flag => self.flags(),
            ColumnKind::Date => dates::read(self, true, conventions),
            ColumnKind::Quantity => quantities::read(self, unit.or_else(|| self.title.unit()), conventions),
            _ => Values::default(),
        }
    }

    fn guess(&self, conventions: Conventions) -> (ColumnKind, Values) {
        let plain = |kind| (kind, Values::default());
        let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
        let unit = self.title.unit();
        if self.is_flag(unit.is_some()) {
            return (ColumnKind::Flag, self.flags());
        }
        if self.share(|_, text| has_digit(text)) > 0.5 {
            let is_padded = |text: &str| {
                text.len() > 1 && text.starts_with('0') && text.bytes().all(|b| b.is_ascii_digit())
            };
            if self.title.is_code() && unit.is_none() {
                return plain(if lists::is_list(self) { ColumnKind::List } else { ColumnKind::Code });
            }
            if dates::is_likely(self, unit.is_some()) {
                return (ColumnKind::Date, dates::read(self, false, conventions));
            }
            if unit.is_none() && !self.title.is_amount() && self.texts().any(is_padded) {
                return plain(ColumnKind::Code);
            }
            if quantities::is_likely(self) {
                return (ColumnKind::Quantity, quantities::read(self, unit, conventions));
            }
        }
        let is_code = |text: &str| {
            let is_signed = text.len() <= 3 && text.ends_with(['+', '-', '−']);
            !text.contains(|c: char| c == ' ' || c.is_lowercase()) && (has_digit(text) || is_signed)
        };
        let (distinct, rows) = (self.texts().count(), self.filled_rows());
        let repeats = distinct * 2 <= rows || (distinct < rows && distinct <= 20);
        plain(if lists::is_list(self) {
            ColumnKind::List
        } else if self.share(|_, text| is_code(text) && !dates::is_period(text)) > 0.8 {
            ColumnKind::Code
        } else if repeats && self.share(|_, text| text.split(' ').count() <= 5) > 0.8 {
            ColumnKind::Category
        } else {
            ColumnKind::Text
        })
    }

    fn is_flag(&self, has_unit: bool) -> bool {
        if self.texts().all(|text| is_among(text, "0 1 0.0 1.0")) {
            let says_so = self.title.has("is has can in flag active enabled");
            let counts = has_unit || self.title.is_amount() || self.title.is_id();
            let is_only_one =
                self.texts().all(|text| text.starts_with('1')) && !self.title.words.ends_with("ed");
            let is_counted = self.title.has("count number num qty quantity units total");
            return self.texts().next().is_some() && ((says_so && !is_counted) || !(counts || is_only_one));
        }
        // F alone is as likely a sex or a grade, and N beside S is north.
        let is_word = |text: &str| flag(text).is_some() && !text.starts_with(char::is_numeric);
        let is_letter = |text: &str| text.len() == 1 && text.as_bytes()[0].is_ascii_alphabetic();
        let is_other_letter = |text: &str| is_letter(text) && flag(text).is_none();
        self.texts().any(is_word)
            && !self.texts().any(is_other_letter)
            && !self.texts().all(|text| text.eq_ignore_ascii_case("f"))
            && !self.texts().any(|text| text.parse::<f64>().is_ok() && flag(text).is_none())
            && self.share(|_, text| flag(text).is_some()) >= 0.75
    }

    fn flags(&self) -> Values {
        let values =
            self.cells.distinct().map(|text| flag(text).map(|is_set| Value::Number(u8::from(is_set).into())));
        Values { values: values.collect(), ..Values::default() }
    }
}

/// Whether the text would have a value in a column of some kind.
pub(super) fn could_be_value(text: &str) -> bool {
    let is_figure =
        || Value::parse(text).is_some() || quantities::in_either_mark(text).is_some() || dates::is_date(text);
    flag(text).is_some() || (text.bytes().any(|byte| byte.is_ascii_digit()) && is_figure())
}

/// `No`, `TRUE`, `1`, `Yes (IP67)`.
fn flag(text: &str) -> Option<bool> {
    let word = text.split_once(" (").map_or(text, |(word, _)| word);
    let word = Some(word).filter(|word| word.len() <= 5)?.to_lowercase();
    is_among(&word, YES).then_some(true).or(is_among(&word, NO).then_some(false))
}

impl crate::ColumnType {
    pub(super) fn is_for(&self, title: &Title) -> bool {
        self.title == title.text || Title::new(self.title.clone()).words == title.words
    }
}
