//! Rewrites a date part by part, so that it keeps its order, its precision and its abbreviations.

use pgr_graph::{Date, Value};

use super::Kept;
use super::words::{Edit, Words, is_ordinal_ending, only, ordinal_ending, split_figures};

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
/// What may stand between a date's parts.
const JOINTS: [&str; 5] = [",", ".", "-", "of", "the"];

pub(super) fn rewrite(claimed: &[Date], actual: Date, words: &Words<'_>) -> Result<Vec<Edit>, Kept> {
    let rewritten = |date: &Date| match date.month {
        None => year(date.year, actual, words),
        Some(_) => in_words(*date, actual, words).or_else(|| in_figures(*date, actual, words)),
    };
    // The reading that covers the most words has the right year.
    claimed.iter().filter_map(rewritten).max_by_key(Vec::len).ok_or(Kept::Form)
}

fn year(claimed: i32, actual: Date, words: &Words<'_>) -> Option<Vec<Edit>> {
    let places =
        words.own.clone().filter(|&at| words.lower(at) == claimed.to_string() && !words.is_in_name(at));
    only(places).ok().map(|at| vec![words.edit(at, at, actual.year.to_string())])
}

/// "March 2023", "14th of March", "Mar. 14, 2023".
fn in_words(claimed: Date, actual: Date, words: &Words<'_>) -> Option<Vec<Edit>> {
    let is_month = |&at: &usize| matches!(Value::parse(&format!("{} 2000", words.lower(at))), Some(Value::Date(own)) if own.month == claimed.month);
    let beside = |at: usize, step: isize| {
        let onwards = std::iter::successors(Some(at), |at| at.checked_add_signed(step)).skip(1).take(3);
        onwards.into_iter().find(|&at| !JOINTS.contains(&words.lower(at)))
    };
    let is = |at: &usize, number: i32| split_figures(words.lower(*at)).0.parse() == Ok(number);
    let parts = |month: usize| {
        let sides = [beside(month, -1), beside(month, 1)].into_iter().flatten();
        let day = match claimed.day {
            Some(day) => Some(sides.into_iter().find(|at| is(at, day.into()))?),
            None => None,
        };
        let year = beside(day.map_or(month, |day| day.max(month)), 1).filter(|at| is(at, claimed.year));
        // "Monday, 3 March" would be left with the wrong day of the week.
        let has_weekday = beside(day.map_or(month, |day| day.min(month)), -1).is_some_and(|at| {
            day.is_some()
                && words.text(at, at).starts_with(char::is_uppercase)
                && words.lower(at).ends_with("day")
        });
        (!has_weekday).then_some((day, month, year))
    };
    let (day, month, year) = only(words.own.clone().filter(is_month).filter_map(parts)).ok()?;

    let (old, name) = (words.text(month, month), MONTHS.get(usize::from(actual.month?).checked_sub(1)?)?);
    let is_short = !MONTHS.iter().any(|name| name.eq_ignore_ascii_case(old)) || words.lower(month + 1) == "-";
    let dot = if old.ends_with('.') && *name != "May" { "." } else { "" };
    let mut edits = vec![words.edit(
        month,
        month,
        if is_short { format!("{}{dot}", &name[..3]) } else { (*name).to_owned() },
    )];
    if let Some(at) = day {
        edits.push(words.edit(at, at, number_like(words.lower(at), actual.day?, false)));
    }
    edits.extend(year.map(|at| words.edit(at, at, actual.year.to_string())));
    Some(edits)
}

/// "2023-03-14", "14/03/2023", "3/2023".
fn in_figures(claimed: Date, actual: Date, words: &Words<'_>) -> Option<Vec<Edit>> {
    let count = 2 + usize::from(claimed.day.is_some());
    let rewritten = |first: usize| {
        // The tokens keep "14.03.2023" whole, and cut the other forms at each sign.
        let last = if words.lower(first).contains('.') { first } else { first + 2 * (count - 1) };
        let old = words.text(first, last);
        let sign = old.chars().find(|sign| matches!(sign, '-' | '/' | '.'))?;
        let parts = Vec::from_iter(old.split(sign));
        let is_year_first = parts[0].len() == 4;
        let is_padded = is_year_first || parts.iter().any(|part| part.starts_with('0')) || sign == '.';
        let new = |(at, part): (usize, &&str)| {
            let number: i32 = part.parse().ok()?;
            let is = |own: Option<u8>| own.map(i32::from) == Some(number);
            match (is(claimed.month), is(claimed.day)) {
                _ if number == claimed.year => Some(actual.year.to_string()),
                (true, true) if !is_year_first => None,
                (true, is_day) if !is_day || at == 1 => Some(number_like(part, actual.month?, is_padded)),
                (_, true) => Some(number_like(part, actual.day?, is_padded)),
                _ => None,
            }
        };
        let new: Vec<String> = parts.iter().enumerate().map(new).collect::<Option<_>>()?;
        (new.len() == count).then(|| words.edit(first, last, new.join(&sign.to_string())))
    };
    only(words.own.clone().filter_map(rewritten)).ok().map(|edit| vec![edit])
}

fn number_like(old: &str, number: u8, is_padded: bool) -> String {
    match split_figures(old) {
        (_, ending) if is_ordinal_ending(ending) => format!("{number}{}", ordinal_ending(number.into())),
        _ if is_padded || old.starts_with('0') => format!("{number:02}"),
        _ => number.to_string(),
    }
}
