//! Tells a long table, which has one row for each thing and period, by its columns' cells filling a grid.

use super::title::is_among;
use super::typing::Typed;
use super::{Table, dates};
use crate::{ColumnKind, Series};

/// Titles of a period, or of a part of one.
const CALENDAR: &str = "year yr fy quarter qtr month week day period season term semester hour";
/// Columns that are tried as a part of the thing, or of the period.
const MOST_TRIED: usize = 6;
/// One row in so many may repeat another's thing and period.
const ROWS_FOR_A_REPEAT: usize = 100;

/// Its positions are those among the table's typed columns.
pub(super) fn find(table: &Table) -> Option<Series> {
    let (columns, naming) = (&table.columns, table.naming.column);
    let is_full = |at: &usize| columns[*at].filled_rows() == table.rows && columns[*at].separator.is_none();
    let names_each_row = table.naming.is_name && distinct(&columns[naming]) * 3 > table.rows * 2;
    if table.rows < 2 || (names_each_row && columns[naming].reference.is_none()) {
        return None;
    }
    let (mut times, others): (Vec<usize>, Vec<usize>) =
        (0..columns.len()).filter(is_full).partition(|at| is_time(&columns[*at]));
    times.retain(|at| distinct(&columns[*at]) > 1);
    times.sort_by_key(|at| !is_calendar(&columns[*at]));
    let is_thing = |at: &usize| {
        let column = &columns[*at];
        !column.has_values() && (2..table.rows).contains(&distinct(column))
    };
    let mut things = Vec::from_iter(others.into_iter().filter(is_thing));
    things.sort_by_key(|at| *at != naming);
    // Without a thing, rows that have an id or refer to others are events, each with its date.
    let may_be_alone = table.key.is_none_or(|key| times.contains(&key))
        && (!table.naming.is_name || distinct(&columns[naming]) == 1);
    let all_periods = subsets(&times, 3);
    let all_things = may_be_alone.then(Vec::new).into_iter().chain(subsets(&things, 3));
    for things in all_things {
        let is_fit = |periods: &&Vec<usize>| {
            let is_named_so = periods.iter().all(|at| is_calendar(&columns[*at]));
            let is_meant = match things[..] {
                [] => is_named_so || periods[..] == [naming],
                _ => is_named_so || periods.len() == 1,
            };
            is_meant && fills_grid(table, &things, periods, is_named_so)
        };
        if let Some(periods) = all_periods.iter().find(is_fit) {
            let mut periods = periods.clone();
            periods.sort_unstable();
            return Some(Series { things, periods });
        }
    }
    None
}

fn distinct(column: &Typed) -> usize {
    column.cells.counts.len()
}

fn is_calendar(column: &Typed) -> bool {
    let words = &column.title.words;
    let unit = words
        .split_once(' ')
        .filter(|(first, _)| is_among(first, "fiscal financial calendar school academic"));
    is_among(unit.map_or(words, |(_, rest)| rest), CALENDAR)
}

fn is_time(column: &Typed) -> bool {
    column.kind == ColumnKind::Date || is_calendar(column) || column.texts().all(dates::is_period)
}

/// Those of the first few items that have up to `most` of them, the smallest first.
fn subsets(items: &[usize], most: u32) -> Vec<Vec<usize>> {
    let items = &items[..items.len().min(MOST_TRIED)];
    let mut masks = Vec::from_iter((1..1u32 << items.len()).filter(|mask| mask.count_ones() <= most));
    masks.sort_by_key(|mask| mask.count_ones());
    let chosen = |mask: u32| (0..items.len()).filter(|at| mask >> at & 1 == 1).map(|at| items[at]).collect();
    masks.into_iter().map(chosen).collect()
}

/// Whether each row has a place of its own among the things and the periods, and few places are empty.
fn fills_grid(table: &Table, things: &[usize], periods: &[usize], is_named_so: bool) -> bool {
    let size = |part: &[usize]| part.iter().map(|at| distinct(&table.columns[*at]) as f64).product::<f64>();
    let (rows, places) = (table.rows as f64, size(things) * size(periods));
    // Orders seldom share a day, so a customer and a day tell them apart too.
    let is_dense = match is_named_so {
        true => places <= rows * 5.0,
        false => places <= rows * 2.0 && (things.is_empty() || size(periods) * 1.5 <= rows),
    };
    let mut repeats = table.rows / ROWS_FOR_A_REPEAT;
    if !is_dense || places + (repeats as f64) < rows || size(things) * 1.3 > rows {
        return false;
    }
    let mut is_taken = vec![false; places as usize];
    (0..table.rows).all(|row| {
        let columns = things.iter().chain(periods).map(|at| &table.columns[*at]);
        let place =
            columns.fold(0, |place, column| place * distinct(column) + column.cells.of_row[row] as usize);
        !std::mem::replace(&mut is_taken[place], true)
            || repeats.checked_sub(1).map(|left| repeats = left).is_some()
    })
}
