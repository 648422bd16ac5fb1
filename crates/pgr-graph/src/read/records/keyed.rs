//! Objects whose keys are data, not titles: `{"Io": {...}, "Titan": {...}}` or `{"2024-01-31": 5}`.

use foldhash::HashMap;

use super::field::{self, Field};
use super::{Kind, Node, Tape, is_plural};
use crate::read::rows::is_date;

/// A record seldom has more parts of one shape than this.
const MOST_PARTS: usize = 12;
/// A record seldom has more numbers than this and nothing else.
const MOST_NUMBERS: usize = 24;
/// A record seldom has more fields than this, all of one kind.
const MOST_FIELDS: usize = 200;

/// Removes and returns the fields that are rows. They are those of `owners` objects, and `is_whole` says that
/// the file holds nothing else.
pub(super) fn take<'a>(
    tape: &Tape,
    fields: &mut Vec<Field<'a>>,
    owners: usize,
    is_whole: bool,
) -> Vec<Field<'a>> {
    let is_record = |node| tape.kind(node) == Kind::Object || field::holds_rows(tape, node);
    let holds_records = |field: &Field| field.is_all(tape, is_record);
    let filled = Vec::from_iter(fields.iter().filter(|field| field.filled(tape).next().is_some()));
    let records = Vec::from_iter(filled.iter().copied().filter(|field| holds_records(field)));
    if records.len() >= 2 && records.len() * 10 > filled.len() * 9 {
        let is_keyed = are_records_keyed(tape, &records, owners, is_whole);
        let is_row = |field: &Field| field.filled(tape).all(is_record);
        fields.extract_if(.., |field| is_keyed && is_row(field)).collect()
    } else if records.is_empty() && filled.len() >= 3 && are_values_keyed(tape, &filled, owners) {
        std::mem::take(fields)
    } else {
        Vec::new()
    }
}

/// The title for the keys, which none of the rows' own `fields` has.
pub(super) fn title(keys: &[&str], fields: &[Field]) -> &'static str {
    let is_year = |key: &&str| key.parse::<u16>().is_ok_and(|year| (1800..=2100).contains(&year));
    let wanted = if keys.iter().all(|key| is_date(key)) {
        "date"
    } else if keys.iter().all(is_year) {
        "year"
    } else if keys.iter().all(|key| key.contains(|c: char| c.is_ascii_digit()) && !key.contains(' ')) {
        "id"
    } else {
        "name"
    };
    let is_taken = |title: &str| fields.iter().any(|field| field.key.eq_ignore_ascii_case(title));
    if is_taken(wanted) || (wanted == "name" && is_taken("title")) { "key" } else { wanted }
}

fn are_records_keyed(tape: &Tape, fields: &[&Field], owners: usize, is_whole: bool) -> bool {
    if are_figures(fields) {
        return true;
    }
    let (is_many, is_data) = (fields.len() > MOST_PARTS, are_spelt_as_data(fields));
    let are_lists =
        fields.iter().flat_map(|field| field.filled(tape)).any(|node| tape.kind(node) == Kind::List);
    let is_possible = match owners {
        // "Users" and "Teams" are two tables, however alike.
        1 if are_lists => is_many || (is_data && !fields.iter().all(|field| is_plural(&field.key))),
        1 => is_many || is_data || is_whole,
        _ => are_rare(fields, owners) && (is_many || is_data),
    };
    is_possible && (are_alike(tape, fields) || (is_data && fields.len() > MOST_FIELDS))
}

fn are_values_keyed(tape: &Tape, fields: &[&Field], owners: usize) -> bool {
    let all_are = |kind| fields.iter().all(|field| field.is_all(tape, |node| tape.kind(node) == kind));
    let most = if all_are(Kind::Number) && are_spelt_as_data(fields) { MOST_NUMBERS } else { MOST_FIELDS };
    are_figures(fields)
        || (fields.len() > most
            && (owners == 1 || are_rare(fields, owners))
            && [Kind::Number, Kind::Text, Kind::Flag, Kind::List].into_iter().any(all_are))
}

fn are_figures(fields: &[&Field]) -> bool {
    fields.iter().all(|field| field.key.parse::<u64>().is_ok() || is_date(&field.key))
}

/// Whether most keys are unlike `unit_price` and `unitPrice`.
fn are_spelt_as_data(fields: &[&Field]) -> bool {
    let is_title = |key: &str| {
        key.trim_start_matches(['_', '$', '@']).starts_with(char::is_lowercase)
            && !key.contains(' ')
            && key.matches(|c: char| c.is_ascii_digit()).count() < 3
    };
    fields.iter().filter(|field| is_title(&field.key)).count() * 2 < fields.len()
}

/// Whether each object has keys of its own.
fn are_rare(fields: &[&Field], owners: usize) -> bool {
    let values: usize = fields.iter().map(|field| field.values.len()).sum();
    values == fields.len() || values * 10 < fields.len() * owners
}

/// Whether the records under the keys have much the same keys themselves.
fn are_alike(tape: &Tape, fields: &[&Field]) -> bool {
    let (mut uses, mut records) = (HashMap::<&str, usize>::default(), 0);
    let mut count = |record: Node| {
        records += 1;
        tape.members(record).for_each(|(key, _)| *uses.entry(key).or_default() += 1);
    };
    for node in fields.iter().flat_map(|field| field.filled(tape)) {
        if tape.kind(node) == Kind::List {
            tape.items(node).take(1).for_each(&mut count)
        } else {
            count(node)
        }
    }
    let shares_a_key = uses.values().any(|uses| uses * 10 >= records * 9);
    shares_a_key && (records > MOST_PARTS || uses.values().sum::<usize>() * 10 >= uses.len() * records * 6)
}
