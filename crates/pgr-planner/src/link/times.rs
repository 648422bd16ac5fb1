//! Dates as people write them: "the 14th of March, 1879", "Nov 17, 1913", "the 1980s".

use pgr_graph::{Date, Value};

use super::numbers::TENS;
use super::{Amount, Text};

const MONTHS: &str = "january february march april may june july august september october november december";

/// The date or period that starts at token `start`, and the token after it.
pub(super) fn read(text: &Text, start: usize) -> Option<(Amount, usize)> {
    let words = text.lowers(start);
    let (amount, length) = period(&words).or_else(|| either_way(&words)).or_else(|| {
        let (date, length) = in_figures(&words).or_else(|| in_words(&words))?;
        let is_real = date.month.is_some_and(|m| (1..=12).contains(&m))
            && date.day.is_none_or(|d| (1..=31).contains(&d));
        is_real.then(|| (Amount::exactly(Value::Date(date)), length))
    })?;
    Some((amount, start + length))
}

fn year(word: &str) -> Option<i32> {
    word.parse().ok().filter(|_| (3..=4).contains(&word.len()))
}

pub(crate) fn month(word: &str) -> Option<u8> {
    let word = word.trim_end_matches('.');
    let is_named =
        |name: &str| name == word || ((word.len() == 3 || word == "sept") && name.starts_with(word));
    MONTHS.split(' ').zip(1..).find(|(name, _)| is_named(name)).map(|(_, number)| number)
}

fn ordinal(word: &str) -> Option<u8> {
    ["st", "nd", "rd", "th", ""].iter().find_map(|suffix| word.strip_suffix(suffix)?.parse().ok())
}

/// "1879-03-14", or "14/03/1879" where only one reading is a date.
fn in_figures(words: &[&str]) -> Option<(Date, usize)> {
    let [first, "-" | "/", second, "-" | "/", third, ..] = *words else { return None };
    let (year, month, day) = match (year(first), ordinal(first), ordinal(second)?) {
        (Some(year), _, month) => (year, month, ordinal(third)?),
        (None, Some(day), month) if day > 12 || day == month => (year(third)?, month, day),
        (None, Some(month), day) if day > 12 => (year(third)?, month, day),
        _ => return None,
    };
    Some((Date { year, month: Some(month), day: Some(day) }, 5))
}

/// "3/10/1983" is in October or in March.
fn either_way(words: &[&str]) -> Option<(Amount, usize)> {
    let [first, "-" | "/", second, "-" | "/", third, ..] = *words else { return None };
    let (year, first, second) = (year(third)?, ordinal(first)?, ordinal(second)?);
    let date = |month, day| Value::Date(Date { year, month: Some(month), day: Some(day) });
    let is_unclear = first != second && [first, second].iter().all(|part| (1..=12).contains(part));
    is_unclear
        .then(|| (Amount { swapped: Some(date(first, second)), ..Amount::exactly(date(second, first)) }, 5))
}

fn in_words(words: &[&str]) -> Option<(Date, usize)> {
    let is_filler = |at: usize| at > 0 && ["of", ",", "the"].contains(&words[at]);
    let parts: Vec<(&str, usize)> =
        (0..words.len()).filter(|&at| !is_filler(at)).map(|at| (words[at], at + 1)).collect();
    let date = |year_word, month_word, day| {
        Some(Date { year: year(year_word)?, month: Some(month(month_word)?), day })
    };
    let whole = || {
        let [(first, _), (second, _), (third, length), ..] = parts[..] else { return None };
        let day_first = ordinal(first).and_then(|day| date(third, second, Some(day)));
        Some((day_first.or_else(|| date(third, first, Some(ordinal(second)?)))?, length))
    };
    whole().or_else(|| {
        let [(first, _), (second, length), ..] = parts[..] else { return None };
        Some((date(second, first, None)?, length))
    })
}

/// A decade, a century, or a year cut to two digits. Without its century, a decade is the twentieth's.
fn period(words: &[&str]) -> Option<(Amount, usize)> {
    let year_value = |year| Value::Date(Date { year, month: None, day: None });
    let years = |first: i32, count: i32| Amount {
        until: Some(year_value(first + count - 1)),
        ..Amount::exactly(year_value(first))
    };
    let decade = |word: &str| {
        let named = TENS.iter().zip(2..).find(|(tens, _)| word.strip_suffix("ies") == tens.strip_suffix('y'));
        let first = named
            .map(|(_, tens)| tens * 10)
            .or_else(|| word.strip_suffix("0s")?.parse::<u8>().ok().map(|n| i32::from(n) * 10))?;
        Some(years(if first < 100 { 1900 + first } else { first }, 10))
    };
    match *words {
        [number, "century", ..] => Some((years((i32::from(ordinal(number)?) - 1) * 100, 100), 2)),
        ["'", short, ..] if short.len() == 2 => {
            let short = i32::from(short.parse::<u8>().ok()?);
            Some((Amount::exactly(year_value(if short < 30 { 2000 + short } else { 1900 + short })), 2))
        }
        [word, ..] => Some((decade(word)?, 1)),
        [] => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_dates_and_keeps_both_readings_of_ambiguous_ones() {
        let date = |source| read(&Text::new(source), 0).map(|(amount, _)| amount.value.to_string());
        for source in ["14th of March, 1879", "Mar. 14, 1879 at noon", "1879-03-14", "14/03/1879"] {
            assert_eq!(date(source).as_deref(), Some("1879-03-14"), "{source}");
        }
        assert_eq!(date("March 1879").as_deref(), Some("1879-03"));
        assert!(read(&Text::new("04/03/1879"), 0).unwrap().0.swapped.is_some());
        assert_eq!(read(&Text::new("eighties"), 0).unwrap().0.until.unwrap().to_string(), "1989");
    }
}
