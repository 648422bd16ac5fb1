//! Calendar dates and their spellings, in data and in claims.
//!
//! `chrono` knows the months. Its parser is not used, since it refuses `1879-00-00` and the Julian `1700-02-29`, and reads
//! "March 1879" under the pattern for "March 18 79".

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

use chrono::Month;

/// A year, a month of a year, or a day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Date {
    /// The year.
    pub year: i32,
    /// The month, from 1.
    pub month: Option<u8>,
    /// The day, from 1. It counts only beside a month.
    pub day: Option<u8>,
}

impl Date {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match Self::readings(text).map(|date| date.filter(Self::exists)) {
            [Some(one), Some(other)] => (one == other).then_some(one),
            [one, other] => one.or(other),
        }
    }

    /// The text read day first and month first, which differ only for a date such as `3/4/1879`. The day may be past
    /// its month's end, as in a false claim.
    #[doc(hidden)]
    pub fn readings(text: &str) -> [Option<Self>; 2] {
        match year_last(text) {
            [None, None] => [year_first(text).or_else(|| written(text)); 2],
            readings => readings,
        }
    }

    /// The number of the month that a word such as "March", "mar" or "Sept" names.
    #[doc(hidden)]
    pub fn month_named(word: &str) -> Option<u8> {
        let word = if word.eq_ignore_ascii_case("sept") { "sep" } else { word };
        word.parse::<Month>().ok().map(|month| month.number_from_month() as u8)
    }

    /// The two readings of a date such as `3/4/1879`, where they exist.
    pub(crate) fn day_first_and_month_first(text: &str) -> [Option<Self>; 2] {
        year_last(text).map(|date| date.filter(Self::exists))
    }

    /// A month or day of zero is unknown.
    fn new(year: i32, month: u8, day: u8) -> Option<Self> {
        let date = Self { year, month: (month > 0).then_some(month), day: (day > 0).then_some(day) };
        matches!((month, day), (0, 0) | (1..=12, 0..=31)).then_some(date)
    }

    fn exists(&self) -> bool {
        // Old dates may be Julian, where every fourth year is a leap year.
        let days = self.month.and_then(|month| Month::try_from(month).ok()?.num_days(self.year % 4));
        self.day <= days
    }

    fn parts(&self) -> impl Iterator<Item = i32> {
        [Some(self.year), self.month.map(i32::from), self.day.map(i32::from)]
            .into_iter()
            .map_while(|part| part)
    }

    pub(super) fn precision(&self) -> usize {
        self.parts().count()
    }

    pub(super) fn compare_common_parts(&self, other: &Self) -> Ordering {
        let mut orders = self.parts().zip(other.parts()).map(|(a, b)| a.cmp(&b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// ISO 8601: `1879`, `1879-03` or `1879-03-14`.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.year {
            0..=9999 => write!(f, "{:04}", self.year)?,
            _ => write!(f, "{:+05}", self.year)?,
        }
        self.parts().skip(1).try_for_each(|part| write!(f, "-{part:02}"))
    }
}

fn digits<T: std::str::FromStr>(text: &str, lengths: RangeInclusive<usize>) -> Option<T> {
    (lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse().ok())?
}

/// `1879-03-14`, `1879/3/14`, `1879-03`, `-0043-03-15`, `1879-03-14T11:30:00Z`.
fn year_first(text: &str) -> Option<Date> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (year, rest) = unsigned.split_at(unsigned.find(['-', '/', '.'])?);
    let year: i32 = digits(year, if unsigned.len() < text.len() { 4..=10 } else { 4..=4 })?;
    let year = if text.starts_with('-') { -year } else { year };
    let (separator, rest) = rest.split_at(1);
    let Some((month, rest)) = rest.split_once(separator).filter(|_| without_zone(rest).len() > 2) else {
        // With another separator it is a fraction or a season.
        return (separator == "-").then(|| Date::new(year, digits(without_zone(rest), 2..=2)?, 0))?;
    };
    let (day, time) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    is_time(time).then(|| Date::new(year, digits(month, 1..=2)?, digits(day, 1..=2)?))?
}

/// The text before a final `Z`, `+02:00` or `-05:00`.
pub(super) fn without_zone(text: &str) -> &str {
    match text.as_bytes() {
        [.., b'+' | b'-', b'0'..=b'1', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9'] => {
            &text[..text.len() - 6]
        }
        _ => text.strip_suffix('Z').unwrap_or(text),
    }
}

/// Nothing, or the time of day or the zone that may follow a date.
fn is_time(text: &str) -> bool {
    // Neo4j and Java name the zone as well: "+01:00[Europe/Madrid]".
    let text = text.strip_suffix(']').and_then(|rest| rest.split_once('[')).map_or(text, |(time, _)| time);
    let clock = text.strip_prefix(['T', ' ', '+', '-']).unwrap_or("").trim_end_matches(" UTC");
    let is_clock = clock.contains(':') && clock.chars().all(|c| c.is_ascii_digit() || ":.+-Z".contains(c));
    matches!(text, "" | "Z") || is_clock
}

/// `14/03/1879` or `3/14/1879`, day first and month first.
fn year_last(text: &str) -> [Option<Date>; 2] {
    let numbers = || {
        let mut parts = text.splitn(3, ['/', '.', '-']);
        let mut small = || digits::<u8>(parts.next()?, 1..=2).filter(|number| *number > 0);
        Some((small()?, small()?, digits(parts.next()?, 4..=4)?))
    };
    numbers().map_or([None; 2], |(a, b, year)| [Date::new(year, b, a), Date::new(year, a, b)])
}

/// `14 March 1879`, `March 14th, 1879`, `14-Mar-1879`, `March 1879`.
fn written(text: &str) -> Option<Date> {
    let text = text.to_ascii_lowercase();
    let words: Vec<&str> =
        text.split([' ', '\u{a0}', ',', '.', '-']).filter(|word| !matches!(*word, "" | "of")).collect();
    match words[..] {
        [month, year] => Date::new(digits(year, 4..=4)?, Date::month_named(month)?, 0),
        [first, second, year] => {
            let (month, day) =
                if Date::month_named(first).is_some() { (first, second) } else { (second, first) };
            let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
            Date::new(digits(year, 3..=4)?, Date::month_named(month)?, digits(day, 1..=2)?)
        }
        _ => None,
    }
}
