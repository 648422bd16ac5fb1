//! Dates as people write them: "the 14th of March, 1879", "Nov 17, 1913", "the 1980s".

use pgr_graph::{Date, Value};

use super::numbers::TENS;
use super::{Amount, Text};

/// The date or period that starts at token `start`, and the token after it.
pub(super) fn read(text: &Text, start: usize) -> Option<(Amount, usize)> {
    let words = text.lowers(start);
    let (amount, length) = period(&words).or_else(|| in_figures(&words)).or_else(|| in_words(&words))?;
    Some((amount, start + length))
}

pub(crate) fn month(word: &str) -> Option<u8> {
    Date::month_named(word.trim_end_matches('.'))
}

fn ordinal(word: &str) -> Option<u8> {
    ["st", "nd", "rd", "th", ""].iter().find_map(|suffix| word.strip_suffix(suffix)?.parse().ok())
}

/// The date whose parts these are, as the data's own parser reads it. "3/10/1983" is in October or in March.
fn date(parts: &[&str], separator: &str) -> Option<Amount> {
    // In a sentence, any year may have three digits.
    let padded = |part: &&str| match part.parse::<u16>() {
        Ok(year) if part.len() == 3 => format!("{year:04}"),
        _ => part.to_string(),
    };
    let readings = Date::readings(&Vec::from_iter(parts.iter().map(padded)).join(separator));
    let is_whole = |date: &Date| date.month.is_some() && date.day.is_some() == (parts.len() == 3);
    let mut dates = readings.into_iter().flatten().filter(is_whole).map(Value::Date);
    let first = dates.next()?;
    Some(Amount { swapped: dates.find(|other| *other != first), ..Amount::exactly(first) })
}

fn in_figures(words: &[&str]) -> Option<(Amount, usize)> {
    let [first, "-" | "/", second, "-" | "/", third, ..] = *words else { return None };
    Some((date(&[first, second, third], "-")?, 5))
}

fn in_words(words: &[&str]) -> Option<(Amount, usize)> {
    let is_filler = |at: usize| at > 0 && ["of", ",", "the"].contains(&words[at]);
    let (parts, ends): (Vec<&str>, Vec<usize>) =
        (0..words.len()).filter(|&at| !is_filler(at)).map(|at| (words[at], at + 1)).take(3).unzip();
    parts.iter().find_map(|part| month(part))?;
    [3, 2].into_iter().find_map(|count| Some((date(parts.get(..count)?, " ")?, ends[count - 1])))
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
        assert_eq!(date("Sept. 476, it fell").as_deref(), Some("0476-09"));
        assert_eq!(date("February 30, 1879").as_deref(), Some("1879-02-30"));
        assert_eq!(read(&Text::new("March 1879."), 0).unwrap().1, 2);
        assert_eq!(["March 14", "13/14/1879", "1879-00-00"].map(date), [None, None, None]);
        assert!(read(&Text::new("04/03/1879"), 0).unwrap().0.swapped.is_some());
        assert_eq!(read(&Text::new("eighties"), 0).unwrap().0.until.unwrap().to_string(), "1989");
    }
}
