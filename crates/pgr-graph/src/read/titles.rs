//! Finds the header of a table whose rows are things, and tells such a table from triples.

use super::header;
use super::rows::is_date;
use crate::Quantity;
use crate::name::lower_words;
use crate::syntax::fields::Row;

/// What the titles of ordinary tables often end in.
const USUAL_TITLES: &str = "name title id code sku item product model brand company customer employee person \
    student player team country city state region category department type status year date month day price cost \
    salary amount value total count quantity qty age score rating population capital email phone address \
    description color colour size weight height revenue sales author genre role gender grade location currency";

pub(super) fn is_figure(text: &str) -> bool {
    ['.', ','].iter().any(|mark| Quantity::with_mark(text, *mark).is_some()) || is_date(text)
}

fn is_time(text: &str) -> bool {
    is_date(text) || text.parse::<u16>().is_ok_and(|year| (1800..=2100).contains(&year))
}

pub(super) fn is_usual(title: &str) -> bool {
    lower_words(title).rsplit(' ').next().is_some_and(|last| USUAL_TITLES.split(' ').any(|word| word == last))
}

/// The number of fields, without the empty ones at the end.
pub(super) fn extent(row: &Row) -> usize {
    row.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

/// The extent that most of the rows have, or the widest of several.
pub(super) fn usual_extent(rows: &[&Row]) -> usize {
    let count = |wanted: &usize| (rows.iter().filter(|row| extent(row) == *wanted).count(), *wanted);
    rows.iter().map(|row| extent(row)).max_by_key(count).unwrap_or(0)
}

fn cells<'a>(rows: &'a [&Row], at: usize) -> impl Iterator<Item = &'a str> + Clone {
    rows.iter().map(move |row| row.field(at)).filter(|cell| !cell.is_empty())
}

pub(super) fn is_mostly(rows: &[&Row], at: usize, test: impl Fn(&str) -> bool) -> bool {
    cells(rows, at).filter(|cell| test(cell)).count() * 3 > cells(rows, at).count() * 2
}

/// Whether the row could be the titles of those `below`. A year is a title only above other things than years.
pub(super) fn is_titles(row: &Row, below: &[&Row]) -> bool {
    let others: Vec<&Row> = below.iter().copied().filter(|other| other.fields != row.fields).collect();
    let is_title = |(at, title): (usize, &str)| {
        let heads_a_period = at > 0 && is_time(title) && !is_mostly(&others, at, is_time);
        (!is_figure(title) || heads_a_period) && cells(&others, at).all(|cell| cell != title)
    };
    let mut titles =
        row.fields.iter().map(|title| &**title).enumerate().filter(|(_, title)| !title.is_empty());
    row.filled() >= 2 && !others.is_empty() && titles.all(is_title)
}

/// Whether the row stands above the header: a caption, a comment, or a line about the file.
fn is_note(row: &Row, below: &[&Row]) -> bool {
    let Some((next, rest)) = below.split_first() else { return false };
    let is_narrow = extent(row) < usual_extent(below) || row.filled() * 2 <= next.filled();
    let is_marked = row.field(0).starts_with("# ")
        || row.field(0).starts_with("//")
        || row.field(0).contains(": ")
        || row.field(0).ends_with(':');
    let usual = |row: &Row| row.fields.iter().filter(|title| is_usual(title)).count();
    let is_set_off = next.line > row.line + 1 && usual(next) > usual(row) && is_titles(next, rest);
    is_narrow
        || is_set_off
        || (is_marked
            && (0..below.len()).any(|at| usual(below[at]) > 0 && is_titles(below[at], &below[at + 1..])))
}

/// The position of the header among the first rows.
pub(super) fn find(rows: &[&Row]) -> Option<usize> {
    let below = |at: usize| &rows[at + 1..];
    let first = (0..rows.len()).find(|at| rows[*at].filled() >= 2 && !is_note(rows[*at], below(*at)))?;
    // A note such as "Exported,2024-05-01" may be as wide as the table.
    let is_plain = |at: &usize| {
        rows[*at].fields.iter().filter(|title| is_usual(title)).count() * 2 >= rows[*at].filled()
    };
    let mut candidates = (first..rows.len()).take(4).filter(|at| *at == first || is_plain(at));
    // Under a header that is too narrow, the rows are at fault.
    let narrow =
        || rows.iter().position(|row| row.filled() >= 3).filter(|at| is_titles(rows[*at], below(*at)));
    candidates.find(|at| is_titles(rows[*at], below(*at))).or_else(narrow)
}

/// Whether three columns under `titles` cannot be heads, relations and tails.
pub(super) fn is_plainly_table(titles: &Row, below: &[&Row]) -> bool {
    let [first, second, third] = [0, 1, 2].map(|at| is_usual(titles.field(at)));
    let ends_in_figures = is_mostly(below, 2, is_figure);
    // Relations are written `born in`, `birthPlace` or `ACTED_IN`, and seldom as names are.
    let is_name = |cell: &str| cell.starts_with(char::is_uppercase) && cell.contains(char::is_lowercase);
    let holds_names = is_mostly(below, 1, is_name);
    let is_lower = |at| titles.field(at).starts_with(char::is_lowercase);
    let is_set_apart = (0..3).all(is_lower) || (ends_in_figures && below.len() > 1);
    let is_about_triples = header::is_relation_and_tail(titles.field(1), titles.field(2));
    is_mostly(below, 1, is_figure)
        || (holds_names && !is_about_triples && (first || third || is_set_apart))
        || (second && !is_about_triples && (first || (third && ends_in_figures)))
}

/// Whether a row that is read as a fact looks like titles all the same.
pub(super) fn resembles_titles(row: &Row) -> bool {
    is_usual(row.field(0)) && is_usual(row.field(2))
}
