//! Finds the column by which people name a row.

use super::grid::{Cells, Source};
use super::noun::{Mention, Noun};
use super::title;
use super::typing::Typed;
use super::{Table, dates};
use crate::label::LabelRole;
use crate::{ColumnKind, ReadOptions};

/// Titles of what describes a row, even where every row has its own.
const ATTRIBUTES: &str = "status category type kind class group department gender sex color colour description \
    summary note notes comment comments email url website address method role level tier currency unit";

/// What people know by its number, whatever names it holds.
const EVENTS: &str = "order invoice payment transaction shipment ticket booking reservation purchase receipt";

/// How much a column must look like a name for its title to say so, and for its cells to.
const TITLED: i32 = 50;
const WORDY: i32 = 32;

/// Positions among a table's columns.
pub(super) struct Naming {
    pub(super) column: usize,
    /// Whether it is the user's key, which joins tables.
    pub(super) is_key: bool,
    /// Whether it holds names, and not just what tells the rows apart.
    pub(super) is_name: bool,
    /// Whether the user or its title leaves no doubt.
    is_certain: bool,
    pub(super) first_and_last: Option<[usize; 2]>,
    /// Other columns that tell every row from the others.
    pub(super) ids: Vec<usize>,
    /// Columns that give further names in place of edges.
    pub(super) labels: Vec<(usize, LabelRole)>,
}

/// Chooses from the table alone. It may add a column that joins first and last names.
pub(super) fn find(columns: &mut Vec<Typed>, source: &Source, noun: &Noun, options: &ReadOptions) -> Naming {
    let role = |column: &Typed| LabelRole::of(&column.title.text, &options.label_properties);
    let key = columns.iter().position(|column| Some(&column.title.text) == source.key.as_ref());
    let given = source.correction.naming.as_ref().and_then(|title| title::position(columns, title));
    let labelled =
        columns.iter().position(|column| role(column).is_some_and(|role| role != LabelRole::Alias));
    let certain = key.or(given).or(labelled).or_else(|| add_full_name(columns));
    let column = certain.unwrap_or_else(|| {
        let first_text = columns.iter().position(|column| !column.title.is_id() && is_wordy(column));
        let score = |at: &usize| {
            let column = &columns[*at];
            // Up to 40 for telling the rows apart.
            let apart = (40 * column.texts().count() / column.cells.of_row.len()) as i32;
            likeness(column, noun) + apart + if first_text == Some(*at) { 15 } else { 0 }
                - (*at).min(5) as i32
        };
        (0..columns.len()).rev().max_by_key(score).unwrap_or(0)
    });
    let likeness = likeness(&columns[column], noun);
    let own = &mut columns[column];
    let is_name = own.title.ends_in("name title") || matches!(own.kind, ColumnKind::List | ColumnKind::Flag);
    if is_name && !own.is_given {
        own.untype();
    }
    let others = || columns.iter().enumerate().filter(|(at, _)| *at != column);
    Naming {
        column,
        is_key: key.is_some(),
        is_name: likeness >= WORDY,
        is_certain: certain.is_some(),
        first_and_last: first_and_last(columns),
        ids: others()
            .filter(|(_, own)| own.title.is_id() && own.tells_rows_apart())
            .map(|(at, _)| at)
            .collect(),
        labels: others().filter_map(|(at, own)| Some((at, role(own)?))).collect(),
    }
}

/// Chooses again, now that the table's key, references and periods are known.
pub(super) fn settle(table: &mut Table) {
    let earlier = table.naming.column;
    if let Some(better) = better(table).filter(|better| !table.naming.is_certain && *better != earlier) {
        table.naming.column = better;
        table.naming.ids.extend(
            Some(earlier)
                .filter(|at| table.columns[*at].title.is_id() && table.columns[*at].tells_rows_apart()),
        );
    }
    if let Some(key) = table.key.map(|key| &mut table.columns[key])
        && !key.is_given
        && (key.kind == ColumnKind::Flag || (key.has_values() && table.noun.is_glued_id(&key.title)))
    {
        key.untype();
        key.kind = ColumnKind::Code;
    }
    let naming = table.naming.column;
    table.naming.ids.retain(|at| *at != naming && table.columns[*at].reference.is_none());
}

fn better(table: &Table) -> Option<usize> {
    if let Some(series) = &table.series {
        let kept = series.things.iter().find(|at| **at == table.naming.column);
        let is_unnamed = !table.naming.is_name && !series.periods.contains(&table.naming.column);
        return kept.or(series.things.first()).or(series.periods.first().filter(|_| is_unnamed)).copied();
    }
    let (columns, names) = (&table.columns, &table.columns[table.naming.column]);
    let key = table.key.filter(|key| columns[*key].reference.is_none());
    let references = Vec::from_iter(
        (0..columns.len()).filter(|at| columns[*at].reference.is_some() && columns[*at].separator.is_none()),
    );
    let likeness = likeness(names, &table.noun);
    // A junction row is known by what it joins, whatever else it says.
    let is_attribute = likeness < 0 || (likeness < TITLED && references.len() > 1 && !names.is_unique());
    if names.reference.is_some() || (is_attribute && !references.is_empty()) {
        return key.or_else(|| references.into_iter().rev().max_by_key(|at| columns[*at].filled_rows()));
    }
    // `ship_name` in `orders` is someone else's name.
    key.filter(|key| {
        let is_own = !table.source.primary_key.is_empty()
            || table.noun.mention_in(&columns[*key].title) == Mention::Whole;
        let repeats = names.texts().count() * 2 <= table.rows;
        is_own && likeness <= TITLED && (repeats || likeness < 0 || table.noun.ends_in(EVENTS))
    })
}

fn is_wordy(column: &Typed) -> bool {
    matches!(column.kind, ColumnKind::Text | ColumnKind::Category)
        && column.share(|_, text| !dates::is_period(text)) > 0.5
}

/// How much it looks like a name.
fn likeness(column: &Typed, noun: &Noun) -> i32 {
    let title = &column.title;
    if column.texts().next().is_none() {
        return i32::MIN / 2;
    }
    let is_prose = |text: &str| text.split(' ').count() > 10 || text.contains('@') || text.contains("://");
    let is_named_after_table = noun.words.split(' ').any(|word| word == title.words);
    let describes_row = title.words.strip_prefix(&noun.words).is_some_and(|rest| {
        title::is_among(rest.trim(), "description desc label")
            && column.texts().all(|text| text.split(' ').count() <= 3)
    });
    match column.kind {
        _ if matches!(title.words.as_str(), "name" | "full name") => 100,
        _ if title.words == "title" => 55,
        ColumnKind::Flag | ColumnKind::List => -40,
        _ if (title.is_id() || noun.is_glued_id(title)) && column.is_unique() => 20,
        _ if title.is_code() => 0,
        ColumnKind::Quantity => -10,
        ColumnKind::Date => 15,
        _ if describes_row => TITLED,
        _ if title.ends_in(ATTRIBUTES) || column.share(|_, text| is_prose(text)) > 0.5 => -10,
        _ if is_named_after_table => 60,
        _ if title.ends_in("name title") && !title.has("job") => TITLED,
        _ if is_wordy(column) => WORDY,
        _ => 20,
    }
}

fn titled(columns: &[Typed], titles: &str) -> Option<usize> {
    columns.iter().position(|own| title::is_among(&own.title.words.replace(' ', ""), titles))
}

fn first_and_last(columns: &[Typed]) -> Option<[usize; 2]> {
    let find = |titles| titled(columns, titles).filter(|at| !columns[*at].has_values());
    Some([
        find("firstname givenname forename first fname namefirst")?,
        find("lastname familyname surname last lname namelast")?,
    ])
}

fn add_full_name(columns: &mut Vec<Typed>) -> Option<usize> {
    let [first, last] = first_and_last(columns)?;
    if let Some(whole) = titled(columns, "name fullname") {
        return Some(whole);
    }
    let names = (0..columns[first].cells.of_row.len())
        .map(|row| Vec::from_iter([first, last].iter().filter_map(|at| columns[*at].in_row(row))).join(" "));
    let column = Typed::text("full name".to_owned(), Cells::from_texts(names));
    columns.insert(first.min(last), column);
    Some(first.min(last))
}
