//! Columns of dates and years.

use calamine::{ExcelDateTime, ExcelDateTimeType};

use super::typing::{Conventions, Typed, Values};
use crate::{Date, DateOrder, Value};

pub(super) const YEAR_TITLES: &str = "year yr fy date founded established born died built opened closed released release \
    published launched introduced discovered joined since vintage season completed debut";

/// As in Excel, a year of two digits below this one is in the 2000s.
const CENTURY_TURN: u8 = 30;

/// Whether a text is a day or a month, in some order.
pub(crate) fn is_date(text: &str) -> bool {
    readings(text, CENTURY_TURN) != [None; 2]
}

/// `2020-Q1`, `Q3 2021`, `FY24`, `2019-20`.
pub(super) fn is_period(text: &str) -> bool {
    let mut parts = text.split([' ', '-', '/']).map(|part| part.trim_matches(|c: char| c.is_ascii_digit()));
    is_season(text)
        || (parts.clone().any(|part| !part.is_empty())
            && parts.all(|part| matches!(part, "" | "Q" | "H" | "FY" | "W"))
            && text.len() > 3)
}

fn is_season(text: &str) -> bool {
    let years =
        text.split_once(['-', '/', '–']).filter(|(first, second)| first.len() == 4 && second.len() == 2);
    years.is_some_and(|(first, second)| {
        first.parse::<u32>().is_ok_and(|year| second.parse() == Ok((year + 1) % 100))
    })
}

fn year(text: &str) -> Option<i32> {
    let digits = text.strip_suffix(".0").unwrap_or(text);
    digits.parse().ok().filter(|year| digits.len() <= 4 && (1..=2500).contains(year))
}

/// `20240131`, which only a title can tell from a number.
fn packed(text: &str) -> Option<Date> {
    let is_packed = text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    is_packed.then(|| Date::parse(&format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..])))?
}

/// `45322`, as Excel counts days, from 1954 to 2064. Only a title can tell it from a number.
fn serial(text: &str) -> Option<Date> {
    let days: u32 = text.parse().ok().filter(|days| (20_000..60_000).contains(days))?;
    let time = ExcelDateTime::new(days.into(), ExcelDateTimeType::DateTime, false);
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    Some(Date { year: year.into(), month: Some(month), day: Some(day) })
}

pub(super) fn is_likely(column: &Typed, has_unit: bool) -> bool {
    let title = &column.title;
    let says_so = !has_unit
        && title.has(YEAR_TITLES)
        && !title.has("per")
        && (!title.is_amount() || title.ends_in("year date"));
    let is_recent = |text: &str| year(text).is_some_and(|year| (1800..=2040).contains(&year));
    let are_years = || {
        let could_be = !has_unit && !title.is_amount() && !title.is_length() && !title.has("weight area elo");
        could_be && column.filled_rows() >= 3 && column.texts().all(is_recent)
    };
    let are_serials = says_so
        && title.ends_in("date launched released introduced founded established")
        && !title.has("to")
        && column.texts().all(|text| serial(text).is_some());
    let dated = column.share(|_, text| are_serials || is_date(text) || (says_so && packed(text).is_some()));
    let years =
        column.share(|_, text| (says_so || dated > 0.0) && year(text).is_some_and(|year| year >= 1000));
    !column.texts().all(is_season) && (dated + years > 0.5 || are_years())
}

/// The order that some of the dates show, unless others show the opposite.
pub(super) fn order_shown<'a>(texts: impl Iterator<Item = &'a str>) -> Option<DateOrder> {
    match orders_shown(texts) {
        [true, false] => Some(DateOrder::DayFirst),
        [false, true] => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

fn orders_shown<'a>(texts: impl Iterator<Item = &'a str>) -> [bool; 2] {
    texts.filter_map(|text| numeric(text, CENTURY_TURN)).fold(
        [false; 2],
        |shown, [day_first, month_first]| {
            [shown[0] || month_first.is_none(), shown[1] || day_first.is_none()]
        },
    )
}

pub(super) fn read(column: &Typed, is_given: bool, conventions: Conventions) -> Values {
    let of_table = || conventions.dates.filter(|_| orders_shown(column.texts()) == [false; 2]);
    let order = conventions.options.dates.or_else(|| order_shown(column.texts())).or_else(of_table);
    let turn =
        if column.title.has("expiry expires expiration due maturity deadline") { 100 } else { CENTURY_TURN };
    let date = |text| match (readings(text, turn), order) {
        ([Some(one), Some(other)], None) => (one == other).then_some(one),
        ([one, other], Some(DateOrder::MonthFirst)) => other.or(one),
        ([one, other], _) => one.or(other),
    };
    let is_year = |year: &i32| is_given || *year >= 100;
    let value = |text| match year(text).filter(is_year) {
        Some(year) => Some(Value::Number(year.into())),
        None => date(text).or_else(|| packed(text)).or_else(|| serial(text)).map(Value::Date),
    };
    let mut notes = Vec::new();
    if let Some(open) = column.texts().find(|text| order.is_none() && is_date(text) && date(text).is_none()) {
        notes.push(format!("dates such as {open} have two readings; --dates gives their order"));
    }
    if let Some((number, read)) = column.texts().find_map(|text| Some((text, serial(text)?))) {
        notes.push(format!("numbers were read as Excel's days, and {number} as {read}"));
    }
    let is_short = |text: &&str| readings(text, 0) != readings(text, 100);
    if let Some((short, read)) = column.texts().filter(is_short).find_map(|text| Some((text, date(text)?))) {
        notes.push(format!("years have two digits, and {short} was read as {read}"));
    }
    Values { values: column.cells.distinct().map(value).collect(), unit: None, notes }
}

/// The date read day first and month first. The two are equal unless it is all digits, with the year last.
fn readings(text: &str, turn: u8) -> [Option<Date>; 2] {
    if !(6..=60).contains(&text.len()) || text.parse::<f64>().is_ok() {
        return [None; 2];
    }
    let named = || {
        let text = without_weekday(without_time(text)).replace('/', "-");
        Date::parse(&text).or_else(|| Date::parse(&with_century(&text, turn).filter(|_| text.contains('-'))?))
    };
    numeric(text, turn).unwrap_or_else(|| {
        let has_letters =
            text.contains(|c: char| c.is_ascii_lowercase()) || text.matches(char::is_alphabetic).count() >= 3;
        [Date::parse(without_time(text)).or_else(|| has_letters.then(named)?); 2]
    })
}

/// `3/4/1998` or `3/4/98`, if it has a reading.
fn numeric(text: &str, turn: u8) -> Option<[Option<Date>; 2]> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) || text.matches(['/', '.', '-']).count() < 2 {
        return None;
    }
    let text = without_time(text);
    // With points and a short year, only 03.04.98 is told from a version.
    let long = with_century(text, turn).filter(|_| text.contains('/') || text.len() == 8);
    Some(Date::day_first_and_month_first(long.as_deref().unwrap_or(text))).filter(|dates| *dates != [None; 2])
}

fn with_century(text: &str, turn: u8) -> Option<String> {
    let (start, year) = text.split_at(text.rfind(['/', '.', '-'])? + 1);
    let short: u8 = year.parse().ok().filter(|_| year.len() == 2)?;
    Some(format!("{start}{}{year}", if short < turn { 20 } else { 19 }))
}

fn without_time(text: &str) -> &str {
    let start = text.find(':').and_then(|colon| text[..colon].rfind([' ', 'T']));
    start.map_or(text, |start| text[..start].trim_end_matches(" at").trim_end_matches([',', ' ']))
}

fn without_weekday(text: &str) -> &str {
    let is_weekday = |word: &str| {
        ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].iter().any(|day| word.starts_with(day))
    };
    text.split_once(' ').filter(|(first, _)| is_weekday(first)).map_or(text, |(_, rest)| rest)
}
