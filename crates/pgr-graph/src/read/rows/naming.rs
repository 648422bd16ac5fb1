//! Finds the column by which people name a row.

use super::dates;
use super::grid::{Cells, Source};
use super::title::Title;
use super::typing::Typed;
use crate::label::LabelRole;
use crate::{ColumnKind, ReadOptions};

/// Titles of what describes a row, even where every row has its own.
const ATTRIBUTES: &str = "status category type kind class group department gender sex color colour description \
    summary note notes comment comments email url website address method role level tier currency unit";

/// Positions among a table's columns.
pub(super) struct Naming {
    pub(super) column: usize,
    /// Whether the user chose it.
    pub(super) is_key: bool,
    /// Other columns that tell every row from the others.
    pub(super) ids: Vec<usize>,
    /// Columns that give further names in place of edges.
    pub(super) labels: Vec<(usize, LabelRole)>,
}

/// It may add a column that joins first and last names.
pub(super) fn find(columns: &mut Vec<Typed>, source: &Source, options: &ReadOptions) -> Naming {
    let role = |column: &Typed| LabelRole::of(&column.title.text, &options.label_properties);
    let key = columns.iter().position(|column| Some(&column.title.text) == source.key.as_ref());
    let labelled =
        columns.iter().position(|column| role(column).is_some_and(|role| role != LabelRole::Alias));
    let column = key.or(labelled).or_else(|| add_full_name(columns)).unwrap_or_else(|| {
        let first_text = columns.iter().position(|column| is_wordy(column) && !column.title.is_id());
        let table = Title::new(source.name.clone());
        let score = |at: &usize| {
            fitness(&columns[*at], &table) + if first_text == Some(*at) { 15 } else { 0 }
                - (*at).min(5) as i32
        };
        (0..columns.len()).rev().max_by_key(score).unwrap_or(0)
    });
    let own = &mut columns[column];
    let is_name = own.title.ends_in("name title") || matches!(own.kind, ColumnKind::List | ColumnKind::Flag);
    if is_name && !own.is_given {
        own.untype();
    }
    let others = || columns.iter().enumerate().filter(|(at, _)| *at != column);
    let is_id =
        |own: &Typed| own.title.is_id() && own.is_unique() && own.filled_rows() == own.cells.of_row.len();
    Naming {
        column,
        is_key: key.is_some(),
        ids: others()
            .filter(|(_, own)| is_id(own) && own.kind != ColumnKind::List)
            .map(|(at, _)| at)
            .collect(),
        labels: others().filter_map(|(at, own)| Some((at, role(own)?))).collect(),
    }
}

fn is_wordy(column: &Typed) -> bool {
    matches!(column.kind, ColumnKind::Text | ColumnKind::Category)
        && column.share(|_, text| !dates::is_period(text)) > 0.5
}

/// Up to 40 for telling the rows apart, and the rest for looking like a name.
fn fitness(column: &Typed, table: &Title) -> i32 {
    let (title, rows) = (&column.title, column.cells.of_row.len());
    if column.filled_rows() == 0 {
        return i32::MIN / 2;
    }
    let is_prose = |text: &str| text.split(' ').count() > 10 || text.contains('@') || text.contains("://");
    let is_named_after_table =
        table.words.split(' ').any(|word| word.strip_suffix('s').unwrap_or(word) == title.words);
    let likeness = match column.kind {
        _ if matches!(title.words.as_str(), "name" | "full name") => 100,
        _ if title.words == "title" => 55,
        ColumnKind::Flag | ColumnKind::List => -40,
        _ if title.is_id() && column.is_unique() => 20,
        _ if title.is_code() => 0,
        ColumnKind::Quantity => -10,
        ColumnKind::Date => 15,
        _ if title.ends_in(ATTRIBUTES) || column.share(|_, text| is_prose(text)) > 0.5 => -10,
        _ if is_named_after_table => 60,
        _ if title.ends_in("name title") && !title.has("job") => 50,
        _ if is_wordy(column) => 32,
        _ => 20,
    };
    likeness + (40 * column.texts().count() / rows) as i32
}

fn add_full_name(columns: &mut Vec<Typed>) -> Option<usize> {
    let find =
        |titles: &[&str]| columns.iter().position(|own| titles.contains(&&*own.title.words.replace(' ', "")));
    let first = find(&["firstname", "givenname", "forename", "first", "fname"])
        .filter(|at| !columns[*at].has_values())?;
    let last = find(&["lastname", "familyname", "surname", "last", "lname"])
        .filter(|at| !columns[*at].has_values())?;
    if let Some(whole) = find(&["name", "fullname"]) {
        return Some(whole);
    }
    let names = (0..columns[first].cells.of_row.len())
        .map(|row| Vec::from_iter([first, last].iter().filter_map(|at| columns[*at].in_row(row))).join(" "));
    let column = Typed::text("full name".to_owned(), Cells::from_texts(names));
    columns.insert(first.min(last), column);
    Some(first.min(last))
}
