//! Lists that run in parallel, as in `{"day": [...], "rain": [...]}`, and so are the columns of a table.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::field::Field;
use super::{Kind, Node, Tape, is_plural};
use crate::read::rows::is_date;

/// Shorter lists beside other fields often have one length by chance.
const SURE_LENGTH: usize = 5;

pub(super) struct Series<'a> {
    /// For each row, the row of the object that holds the lists.
    pub(super) owners: Vec<u32>,
    pub(super) fields: Vec<Field<'a>>,
}

/// Removes each set of parallel lists from `fields`, and returns it as rows.
pub(super) fn take<'a>(tape: &Tape, fields: &mut Vec<Field<'a>>) -> Vec<Series<'a>> {
    let (mut sets, mut positions) = (Vec::<Vec<usize>>::new(), HashMap::default());
    for (at, field) in fields.iter().enumerate() {
        if let Some(outline) = outline(tape, field) {
            let set = *positions.entry(outline).or_insert(sets.len());
            sets.resize_with(sets.len().max(set + 1), Vec::new);
            sets[set].push(at);
        }
    }
    let filled = fields.iter().filter(|field| field.filled(tape).next().is_some()).count();
    sets.retain(|set| {
        are_parallel(tape, &Vec::from_iter(set.iter().map(|at| &fields[*at])), set.len() == filled)
    });
    let series = sets.iter().map(|set| {
        let lists = fields[set[0]].values.iter();
        let owners = lists.flat_map(|&(row, list)| std::iter::repeat_n(row, tape.len(list))).collect();
        let column = |at: &usize| {
            let lists = std::mem::take(&mut fields[*at].values);
            let items = lists.iter().flat_map(|(_, list)| tape.items(*list));
            Field { key: fields[*at].key.clone(), values: (0..).zip(items).collect() }
        };
        Series { owners, fields: set.iter().map(column).collect() }
    });
    let series = series.collect();
    fields.retain(|field| !field.values.is_empty());
    series
}

/// A hash of which rows have how many items, if the field holds only lists of plain values.
fn outline(tape: &Tape, field: &Field) -> Option<u64> {
    let is_column = |node| {
        (tape.kind(node) == Kind::List || is_numbered(tape, node))
            && tape.items(node).all(|item| !tape.is_nested(item))
    };
    let mut hasher = field.is_all(tape, is_column).then(|| FixedState::default().build_hasher())?;
    for &(row, list) in field.values.iter().filter(|(_, list)| tape.len(*list) > 0) {
        (row, tape.len(list)).hash(&mut hasher);
        tape.members(list).for_each(|(key, _)| key.hash(&mut hasher));
    }
    Some(hasher.finish())
}

/// pandas writes a column as `{"0": ..., "1": ...}`.
fn is_numbered(tape: &Tape, node: Node) -> bool {
    let numbers = || tape.members(node).map(|(key, _)| key.parse::<u64>().ok());
    numbers().all(|number| number.is_some()) && numbers().flatten().any(|number| number < 100)
}

/// Two lists of two words may have one length by chance, so something else must show it.
fn are_parallel(tape: &Tape, set: &[&Field], are_alone: bool) -> bool {
    let holds = |test: &dyn Fn(Node) -> bool| {
        set.iter().any(|field| {
            let items = field.filled(tape).flat_map(|list| tape.items(list));
            let mut filled = items.filter(|item| !tape.is_empty(*item)).take(100).peekable();
            filled.peek().is_some() && filled.all(test)
        })
    };
    let has_numbers = || holds(&|item| tape.kind(item) == Kind::Number);
    let has_dates = || holds(&|item| is_date(tape.text(item)));
    let is_singular = set.iter().all(|field| !is_plural(&field.key));
    match set[0].filled(tape).map(|list| tape.len(list)).max().unwrap_or(0) {
        _ if set.len() < 2 => false,
        0 | 1 => false,
        _ if are_alone => is_singular || has_numbers() || has_dates(),
        SURE_LENGTH.. => has_numbers() || has_dates(),
        _ => has_numbers() && has_dates(),
    }
}
