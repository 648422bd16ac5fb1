//! A table's titles and cells, held by column, with each distinct cell stored once.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread;

use crate::read::reading::Reading;
use crate::spill::Interner;
use crate::{ColumnType, Quantity, Unit, limits, locked};

const TOTALS: [&str; 9] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub total",
    "sub-total",
    "sum",
    "average",
    "overall total",
];

/// Rows such as "North total" are told by adding up those above them, which is tried in vain this often.
const MOST_WRONG_SUMS: usize = 20;

/// Cells are numbered in batches of this size.
const BATCH_BYTES: usize = 32 << 20;

/// What a source knows about a table besides its cells.
#[derive(Default)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// What starts each note, such as `sheet "Staff": `.
    pub(crate) place: String,
    /// The title of the column that the user chose to name the rows.
    pub(crate) key: Option<String>,
    /// Whether the source spelt its stored numbers itself, with a decimal point.
    pub(crate) stores_numbers: bool,
    /// Whether the source spends no byte on an empty cell, as a workbook does not.
    pub(crate) is_sparse: bool,
    /// Whether `1.234` may well be a thousand and more.
    pub(crate) favours_decimal_comma: bool,
    /// Whether a program stored the rows as records, so that none is a total or a line of units.
    pub(crate) holds_records: bool,
    /// The titles of the columns that the source says tell the rows apart.
    pub(crate) primary_key: Vec<String>,
    pub(crate) foreign_keys: Vec<ForeignKey>,
    /// The titles of the columns that the source says hold lists, each with what it put between the items.
    pub(crate) lists: Vec<(String, char)>,
    pub(crate) correction: Correction,
}

/// What the user says of one table, in a file beside it.
#[derive(Default)]
pub(crate) struct Correction {
    pub(crate) naming: Option<String>,
    pub(crate) column_types: Vec<ColumnType>,
    pub(crate) foreign_keys: Vec<ForeignKey>,
    /// The titles of columns that refer to nothing.
    pub(crate) plain: Vec<String>,
}

/// The source's word that the cells of some columns are those of a row's key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ForeignKey {
    pub(crate) columns: Vec<String>,
    /// The [`Source::name`] of the table that they refer to. One in the same file comes first.
    pub(crate) table: String,
    /// That table's columns, in the same order. With none, its primary key is meant.
    pub(crate) keys: Vec<String>,
}

/// A table while it is filled.
pub(crate) struct Grid {
    source: Source,
    columns: Vec<Filling>,
    rows: usize,
    /// The first row after the last total.
    run_start: usize,
    wrong_sums: usize,
    /// The bytes of the cells that wait in the columns.
    waiting: usize,
    /// The cells that are held, and about how many bytes the source spent on them.
    cells: u64,
    spent: u64,
    /// The limit that the table has passed.
    refusal: Option<String>,
}

/// A column while it is filled.
pub(crate) struct Filling {
    title: String,
    numbers: Interner,
    cells: Cells,
    /// Cells that have not been numbered yet, end to end, and where each ends.
    waiting: (String, Vec<usize>),
}

impl Filling {
    pub(crate) fn new(title: String) -> Self {
        Self { title, numbers: Interner::default(), cells: Cells::default(), waiting: Default::default() }
    }

    fn number_waiting(&mut self) {
        let (text, ends) = &mut self.waiting;
        let mut start = 0;
        for end in ends.drain(..) {
            self.cells.push(&text[start..end], &mut self.numbers);
            start = end;
        }
        text.clear();
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    /// Rows come in order, and those that are passed over are empty.
    pub(crate) fn set(&mut self, row: usize, text: &str) {
        self.fill_to(row);
        self.cells.push(text, &mut self.numbers);
    }

    pub(crate) fn fill_to(&mut self, rows: usize) {
        (self.cells.of_row.len()..rows).for_each(|_| self.cells.push("", &mut self.numbers));
    }

    pub(crate) fn in_row(&self, row: usize) -> &str {
        self.cells.in_row(row)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.numbers.bytes() > Interner::ROOM
    }

    pub(crate) fn has_values(&self) -> bool {
        self.cells.distinct().any(|text| !text.is_empty())
    }

    /// Whether each row has a cell of its own that passes the test.
    pub(crate) fn tells_rows_apart(&self, test: impl Fn(&str) -> bool) -> bool {
        self.cells.counts.len() == self.cells.of_row.len() && self.cells.distinct().all(test)
    }
}

/// The cells of one column.
#[derive(Default)]
pub(super) struct Cells {
    text: String,
    /// Where each distinct cell ends in `text`, in order of arrival.
    ends: Vec<u32>,
    /// How many rows have each distinct cell.
    pub(super) counts: Vec<u32>,
    /// For each row, its distinct cell.
    pub(super) of_row: Vec<u32>,
}

impl Cells {
    pub(super) fn from_texts(texts: impl Iterator<Item = String>) -> Self {
        let (mut numbers, mut cells) = (Interner::default(), Self::default());
        texts.for_each(|text| cells.push(&text, &mut numbers));
        cells
    }

    fn push(&mut self, text: &str, numbers: &mut Interner) {
        let number = numbers.number(text.as_bytes());
        if number as usize == self.ends.len() {
            self.text.push_str(text);
            self.ends.push(self.text.len() as u32);
            self.counts.push(0);
        }
        self.counts[number as usize] += 1;
        self.of_row.push(number);
    }

    pub(super) fn text(&self, cell: usize) -> &str {
        let start = cell.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[cell] as usize]
    }

    pub(super) fn in_row(&self, row: usize) -> &str {
        self.text(self.of_row[row] as usize)
    }

    pub(super) fn distinct(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|cell| self.text(cell))
    }
}

impl Grid {
    /// A column without a title is left out. A title that repeats is numbered.
    pub(crate) fn new(source: Source, titles: &[String]) -> Self {
        let mut seen = HashSet::new();
        let columns = titles.iter().enumerate().map(|(at, title)| {
            let title = title.replace('\n', " ");
            let is_new = title.is_empty() || seen.insert(title.clone());
            let title = if is_new { title } else { format!("{title} (column {})", at + 1) };
            Filling::new(title)
        });
        Self::from_columns(source, 0, columns.collect())
    }

    /// For a source that fills each column in turn. Their titles differ, and each has so many `rows`.
    pub(crate) fn from_columns(source: Source, rows: usize, columns: Vec<Filling>) -> Self {
        Self {
            source,
            columns,
            rows,
            run_start: 0,
            wrong_sums: 0,
            waiting: 0,
            cells: 0,
            spent: 0,
            refusal: None,
        }
    }

    /// Adds a row, with a cell for each title, unless it only sums the others.
    pub(crate) fn push(&mut self, cells: &[&str], file: &Reading) -> Result<(), String> {
        self.check()?;
        let is_rule = || cells.iter().all(|cell| cell.bytes().all(|byte| byte == b'-'));
        if !self.source.holds_records && self.rows == 0 && self.source.key.is_none() && is_rule() {
            file.note(format!("{}the row of dashes under the header is no row", self.source.place));
            return Ok(());
        }
        if !self.source.holds_records && self.is_units(cells) {
            file.note(format!("{}the row under the header was read as its units", self.source.place));
            let units = self.columns.iter_mut().zip(cells.iter().map(|cell| unbracketed(cell)));
            for (column, unit) in units.skip(1).filter(|(_, unit)| Unit::parse(unit).is_some()) {
                if !column.title.is_empty() && !column.title.contains(&format!("({unit})")) {
                    column.title += &format!(" ({unit})");
                }
            }
            return Ok(());
        }
        if !self.source.holds_records
            && !file.options.keep_totals
            && let Some(label) = self.total(cells)
        {
            let place = &self.source.place;
            file.note(format!(
                "{place}the row {label:?} sums the others, and was left out; --keep-totals keeps it"
            ));
            self.run_start = self.rows;
            return Ok(());
        }
        self.refusal = self.limit_passed();
        self.check()?;
        let separators = if self.source.is_sparse { 0 } else { cells.len() };
        self.spent += (separators + cells.iter().map(|cell| cell.len()).sum::<usize>()) as u64;
        for (at, column) in self.columns.iter_mut().enumerate().filter(|(_, column)| !column.title.is_empty())
        {
            let ((text, ends), cell) = (&mut column.waiting, cells.get(at).copied().unwrap_or(""));
            text.push_str(cell);
            ends.push(text.len());
            self.cells += 1;
            self.waiting += cell.len() + size_of::<usize>();
        }
        self.rows += 1;
        if self.waiting >= BATCH_BYTES {
            self.number_waiting();
        }
        Ok(())
    }

    fn limit_passed(&self) -> Option<String> {
        if self.rows == limits::TABLE_ROWS || self.columns.iter().any(Filling::is_full) {
            return Some(limits::too_many_rows());
        }
        let what = "cells for each byte: most rows fill few of the columns";
        (self.cells > limits::CELLS.of(self.spent)).then(|| limits::past(limits::CELLS.times, what))
    }

    /// Fails once a row has been refused for a limit. To skip such rows as bad lines would cut the table short.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// One column at a time keeps its table of cells in the cache. The threads are not rayon's, since the caller
    /// may be one of those and hold a lock.
    fn number_waiting(&mut self) {
        let threads =
            if std::mem::take(&mut self.waiting) >= BATCH_BYTES { rayon::current_num_threads() } else { 1 };
        let columns = Mutex::new(self.columns.iter_mut());
        let take_turns = || std::iter::from_fn(|| locked(&columns).next()).for_each(Filling::number_waiting);
        thread::scope(|scope| {
            (1..threads).for_each(|_| _ = scope.spawn(take_turns));
            take_turns();
        });
    }

    /// Whether the cells are totals or units, and so need no key.
    pub(crate) fn is_no_row(&mut self, cells: &[&str]) -> bool {
        self.is_units(cells) || self.total(cells).is_some()
    }

    /// Whether this is a second line of the header, such as `,kg,(USD)`.
    fn is_units(&self, cells: &[&str]) -> bool {
        let [first, rest @ ..] = cells else { return false };
        let is_unit = |cell: &&str| Unit::parse(unbracketed(cell)).is_some();
        self.rows == 0
            && matches!(first.to_lowercase().as_str(), "" | "-" | "unit" | "units")
            && rest.iter().any(is_unit)
            && rest.iter().all(|cell| matches!(*cell, "" | "-") || is_unit(cell))
    }

    /// The label of a row of totals. A firm called Total has other words in its row.
    fn total<'a>(&mut self, cells: &[&'a str]) -> Option<&'a str> {
        let says_something =
            |cell: &&str| cell.contains(char::is_alphabetic) && !cell.eq_ignore_ascii_case("all");
        let mut texts = cells.iter().copied().filter(says_something);
        let label = texts.next().filter(|label| label.len() < 60)?;
        let lower = label.to_lowercase();
        let is_plain = TOTALS.contains(&lower.trim_matches([':', '*', ' ']));
        let is_possible = is_plain || lower.split(' ').any(|word| matches!(word, "total" | "subtotal"));
        let is_figure = |cell: &str| Quantity::parse(cell).is_some() || cell.eq_ignore_ascii_case("n/a");
        let is_alone = is_possible && texts.all(|cell| is_figure(cell) || cell == label);
        (is_alone && (is_plain || self.sums_rows_above(cells))).then_some(label)
    }

    fn sums_rows_above(&mut self, cells: &[&str]) -> bool {
        self.number_waiting();
        let amount = |text: &str| Quantity::parse(text).map(|quantity| quantity.amount);
        let is_sum_from = |start: usize| {
            let mut columns = self.columns.iter().zip(cells).filter(|(column, _)| !column.title.is_empty());
            columns.any(|(column, cell)| {
                let sum =
                    || (start..self.rows).filter_map(|row| amount(column.cells.in_row(row))).sum::<f64>();
                amount(cell).is_some_and(|total| total != 0.0 && (sum() / total - 1.0).abs() < 1e-6)
            })
        };
        let is_sum = self.wrong_sums < MOST_WRONG_SUMS
            && [self.run_start, 0].into_iter().any(|start| self.rows >= start + 2 && is_sum_from(start));
        self.wrong_sums += usize::from(!is_sum);
        is_sum
    }

    /// The number of rows, and the columns with their titles.
    pub(super) fn finish(mut self, file: &Reading) -> (Source, usize, Vec<(String, Cells)>) {
        self.number_waiting();
        if self.rows == 0 {
            file.note(format!("{}it has a header and no rows", self.source.place));
        }
        let titled = self.columns.into_iter().filter(|column| !column.title.is_empty());
        (self.source, self.rows, titled.map(|column| (column.title, column.cells)).collect())
    }
}

fn unbracketed(cell: &str) -> &str {
    cell.trim_matches(['(', ')', '[', ']'])
}
