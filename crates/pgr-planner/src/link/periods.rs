//! Dates and periods as answers state them: "February 2023", "before 2020", "late 2021", "March 2".

use std::ops::{Range, RangeInclusive};

use pgr_english::tokenize;
use pgr_graph::{Value, name_key};
use pgr_program::Comparison::{AtLeast, AtMost, Greater, Less};

use super::has_any;
use crate::claim::Test;
use crate::rules::link::{Text, month_number};

/// Parts of a year, with their first and last months. Seasons overlap, as people use them.
#[rustfmt::skip]
const PARTS: [(&[&str], u8, u8); 12] = [
    (&["q1", "first quarter"], 1, 3), (&["q2", "second quarter"], 4, 6), (&["q3", "third quarter"], 7, 9),
    (&["q4", "fourth quarter", "last quarter"], 10, 12), (&["h1", "first half"], 1, 6), (&["h2", "second half"], 7, 12),
    (&["spring"], 3, 6), (&["summer"], 6, 9), (&["autumn", "fall"], 9, 12),
    (&["early", "start", "beginning"], 1, 5), (&["mid", "middle"], 4, 9), (&["late", "end"], 8, 12),
];
const ORDINALS: [&str; 7] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"];
/// The quarters and halves among those.
const NUMBERED_PARTS: usize = 6;
/// A date without its year is tried in each of a column's years, if it has no more than these.
const MOST_YEARS: usize = 40;

pub(crate) fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse().is_ok_and(|year: u16| (1800..2200).contains(&year))
}

/// The bytes of each year, quarter or month: "2023", "Q4", "the third quarter of 2024", "May 2021".
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let tokens = tokenize(text);
    let word = |at: usize| tokens.get(at).map_or("", |token| &*token.lower);
    let (mut spans, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let is_part = |words: &str| PARTS[..NUMBERED_PARTS].iter().any(|(names, ..)| names.contains(&words));
        let length = if is_part(&format!("{} {}", word(at), word(at + 1))) {
            2
        } else {
            usize::from(is_part(word(at)) || (month_number(word(at)).is_some() && is_year(word(at + 1))))
        };
        let year = at + length + usize::from(length > 0 && word(at + length) == "of");
        let is_price = at > 0 && length == 0 && word(at - 1) == "$";
        let end = if is_year(word(year)) && !is_price { year + 1 } else { at + length };
        spans.extend((end > at).then(|| tokens[at].span.start..tokens[end - 1].span.end));
        at = end.max(at + 1);
    }
    spans
}

/// "The third quarter of 2024" as a cell would have it.
pub(crate) fn abridged(words: &str) -> String {
    let short = |words: String, (names, ..): &(&[&str], u8, u8)| words.replace(names[1], names[0]);
    PARTS[..NUMBERED_PARTS].iter().fold(words.to_owned(), short)
}

/// The test that `words` put to a date. "Since 2019" is a date when said of one row, and a limit on a set.
pub(crate) fn read(words: &str, years: Option<&RangeInclusive<f64>>, is_limit: bool) -> Option<Test> {
    let words = &*words.replace("0's", "0s").replace("0’s", "0s");
    let key = name_key(words);
    let (first, last) = match &dates(words, &key)[..] {
        [] => return without_year(&key, years?),
        [only] => only.clone(),
        [first, last] if first.0 <= last.1 => (first.0.clone(), last.1.clone()),
        _ => return None,
    };
    let says = |phrases: &[&str]| has_any(&key, phrases);
    Some(
        if says(&["or later", "or newer", "or after", "onwards", "onward"]) || (is_limit && says(&["since"]))
        {
            Test::Period(vec![(AtLeast, first)])
        } else if says(&["or earlier", "or older", "or before"]) || (is_limit && says(&["by", "until"])) {
            Test::Period(vec![(AtMost, last)])
        } else if says(&["before", "prior", "pre", "earlier than", "older than", "predates"]) {
            Test::Period(vec![(Less, first)])
        } else if says(&["after", "post", "later than", "newer than"]) {
            Test::Period(vec![(Greater, last)])
        } else if first == last {
            Test::OneOf(vec![first])
        } else {
            Test::Period(vec![(AtLeast, first), (AtMost, last)])
        },
    )
}

/// "The third day" of some dates.
pub(crate) fn numbered_day(words: &str, dates: &[String]) -> Option<Test> {
    let key = name_key(words);
    let place = |word: &str| ORDINALS.iter().position(|ordinal| *ordinal == word);
    let days = key.split(' ').filter_map(|word| {
        place(word).map_or((word == "last").then(|| dates.last()), |at| Some(dates.get(at)))
    });
    let days = days.map(Option::<&String>::cloned).collect::<Option<Vec<_>>>()?;
    (!days.is_empty() && has_any(&key, &["day", "days"])).then_some(Test::OneOf(days))
}

/// The dates and years that stand in a text, each with its bytes.
pub(crate) fn within(text: &str) -> Vec<(Range<usize>, String)> {
    let (read, mut dates, mut end) = (Text::new(text), Vec::new(), 0);
    for linked in read.amounts() {
        let span = read.span(&linked.tokens);
        let date = match linked
            .amount
            .filter(|amount| span.start >= end && amount.until.is_none())
            .map(|amount| amount.value)
        {
            Some(date @ Value::Date(_)) => date.to_string(),
            Some(_) if is_year(&linked.text) => linked.text,
            _ => continue,
        };
        // "2007, October".
        let after = text[span.end..].trim_start_matches([',', ' ']);
        let month = after.split(|c: char| !c.is_alphabetic()).next().filter(|_| is_year(&date));
        let (span, date) = match month.and_then(|month| Some((month, month_number(&month.to_lowercase())?))) {
            Some((month, number)) => {
                (span.start..text.len() - after.len() + month.len(), format!("{date}-{number:02}"))
            }
            None => (span, date),
        };
        end = span.end;
        dates.push((span, date));
    }
    dates
}

/// The start and the end of each date or period.
fn dates(words: &str, key: &str) -> Vec<(String, String)> {
    let (mut dates, mut end) = (Vec::new(), 0);
    let text = words.replace('–', " – ");
    for linked in Text::new(&text).amounts() {
        let Some(amount) =
            linked.amount.filter(|amount| linked.tokens.start >= end && amount.swapped.is_none())
        else {
            continue;
        };
        let is_year =
            |number: f64| (1000.0..3000.0).contains(&number) && linked.text.ends_with(&number.to_string());
        let (from, until) = (amount.value, amount.until.unwrap_or(amount.value));
        dates.push(match (from, PARTS.iter().find(|(phrases, ..)| has_any(key, phrases))) {
            (Value::Number(year), Some((_, first, last))) if is_year(year) => {
                (format!("{year}-{first:02}"), format!("{year}-{last:02}"))
            }
            (Value::Number(year), _) if !is_year(year) && amount.until.is_none() => continue,
            _ => (from.to_string(), until.to_string()),
        });
        end = linked.tokens.end;
    }
    dates
}

fn without_year(key: &str, years: &RangeInclusive<f64>) -> Option<Test> {
    let words = Vec::from_iter(key.split(' '));
    let months = Vec::from_iter(words.iter().filter_map(|word| month_number(word)));
    let days = words.iter().filter_map(|word| word.trim_end_matches(char::is_alphabetic).parse::<u8>().ok());
    let rest = match (&months[..], &Vec::from_iter(days)[..]) {
        ([month], []) => format!("{month:02}"),
        ([month], [day]) => format!("{month:02}-{day:02}"),
        _ => return None,
    };
    let years = *years.start() as i32..=*years.end() as i32;
    let is_plain = years.clone().count() <= MOST_YEARS && !has_any(key, &["before", "after", "by", "until"]);
    is_plain.then(|| Test::OneOf(years.map(|year| format!("{year}-{rest}")).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_become_tests_on_a_date() {
        let test = |words| read(words, Some(&(2023.0..=2024.0)), true);
        let dates = |dates: &[&str]| Some(Test::OneOf(dates.iter().map(|date| date.to_string()).collect()));
        assert_eq!(test("February 2023"), dates(&["2023-02"]));
        assert_eq!(test("March 2"), dates(&["2023-03-02", "2024-03-02"]));
        assert_eq!(test("since 2020"), Some(Test::Period(vec![(AtLeast, "2020".into())])));
        assert_eq!(
            test("Q4 2024"),
            Some(Test::Period(vec![(AtLeast, "2024-10".into()), (AtMost, "2024-12".into())]))
        );
        assert_eq!(test("eight years"), None);
    }
}
