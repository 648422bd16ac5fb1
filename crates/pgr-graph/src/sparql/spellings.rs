//! How a store may spell a name or a value. An endpoint can look up exact terms only, so each is tried.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use super::cell::Cell;
use crate::{Date, Value, name_key};

/// The most words in a name that is taken from a text.
const LONGEST_NAME: usize = 20;
/// Longer names are tried only as they are written, and with capitals.
const LONGEST_GUESSED_NAME: usize = 6;
/// Texts are claims, so this is far above real use. It bounds the stretches, which grow with the square.
const MOST_WORDS: usize = 2000;

/// Words that titles leave in lower case.
const SMALL_WORDS: &str = "a an and at by da de del der di du for from in la le of on or the to van von with";

/// A whole number is tried as each day of that year only in this range.
const YEARS: std::ops::RangeInclusive<i32> = 1000..=2200;

thread_local! {
    /// The stretches of the texts that this thread is linking, by key. Each thread has its own, so that what
    /// one claim finds does not depend on another.
    static WRITTEN: RefCell<HashMap<String, BTreeSet<String>>> = RefCell::default();
}

pub(crate) fn note_texts(texts: &[&str]) {
    let mut written: HashMap<String, BTreeSet<String>> = HashMap::new();
    for text in texts {
        let words = words(text);
        for (first, (start, _)) in words.iter().enumerate() {
            for (_, end) in words[first..].iter().take(LONGEST_NAME) {
                let stretch = &text[*start..*end];
                let spellings = written.entry(name_key(stretch)).or_default();
                spellings.insert(stretch.to_owned());
                // The mark may belong to the name: "Washington, D.C.", "Mercury (planet)", "Help!".
                let mark = text[*end..].chars().next().filter(|mark| ".)!?+".contains(*mark));
                spellings.extend(mark.map(|mark| format!("{stretch}{mark}")));
                // A plural is also asked for as its singular, which needs the same hyphens and accents.
                for (plural, ending) in [("s", ""), ("es", ""), ("ies", "y")] {
                    if let Some(stem) = stretch.strip_suffix(plural) {
                        let singular = format!("{stem}{ending}");
                        written.entry(name_key(&singular)).or_default().insert(singular);
                    }
                }
            }
        }
    }
    WRITTEN.set(written);
}

/// Where each run of letters and digits starts and ends.
fn words(text: &str) -> Vec<(usize, usize)> {
    let mut words: Vec<(usize, usize)> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match words.last_mut().filter(|(_, end)| *end == at) {
            Some((_, end)) => *end += c.len_utf8(),
            None => words.push((at, at + c.len_utf8())),
        }
    }
    words.truncate(MOST_WORDS);
    words
}

/// The likely spellings of a name with this key.
pub(crate) fn of_name(key: &str) -> BTreeSet<String> {
    let written = WRITTEN.with_borrow(|written| written.get(key).cloned().unwrap_or_default());
    let written: Vec<String> =
        written.iter().map(|text| text.replace('’', "'")).chain(written.clone()).collect();
    let words = key.split(' ').count();
    let mut spellings = BTreeSet::new();
    for text in written
        .iter()
        .map(String::as_str)
        .chain((words <= LONGEST_GUESSED_NAME || written.is_empty()).then_some(key))
    {
        let is_small = |word: &str| SMALL_WORDS.split(' ').any(|small| small == word);
        spellings.extend([text.to_owned(), capitalised(text, |at, word| at == 0 || !is_small(word))]);
        if words <= LONGEST_GUESSED_NAME {
            let lower = text.to_lowercase();
            spellings.extend([capitalised(&lower, |_, _| true), capitalised(&lower, |at, _| at == 0), lower]);
        }
        spellings.extend((words <= 2).then(|| text.to_uppercase()));
    }
    spellings
}

fn capitalised(text: &str, is_chosen: impl Fn(usize, &str) -> bool) -> String {
    let word = |(at, word): (usize, &str)| {
        let mut chars = word.chars();
        match chars.next().filter(|_| is_chosen(at, word)) {
            Some(first) => first.to_uppercase().chain(chars).collect(),
            None => word.to_owned(),
        }
    };
    text.split(' ').enumerate().map(word).collect::<Vec<String>>().join(" ")
}

/// The usual literals that match a claimed value.
pub(super) fn of_value(claimed: &Value) -> Vec<Cell> {
    let mut cells = Vec::new();
    if let Value::Number(number) = *claimed {
        let text = number.to_string();
        let is_whole = number.fract() == 0.0;
        cells.extend([
            Cell::plain(&text),
            Cell::typed(&text, "decimal"),
            Cell::typed(&text, "double"),
            Cell::typed(&text, "float"),
        ]);
        cells.push(Cell::typed(&format!("{number:+}"), "decimal"));
        if is_whole {
            cells.extend(
                ["integer", "int", "long", "nonNegativeInteger", "positiveInteger"]
                    .map(|kind| Cell::typed(&text, kind)),
            );
            cells.extend(["decimal", "double", "float"].map(|kind| Cell::typed(&format!("{text}.0"), kind)));
        }
    }
    let Some(date) = claimed.as_date().filter(|date| (1..=9999).contains(&date.year)) else { return cells };
    if date.month.is_none() {
        let year = date.to_string();
        cells.extend([
            Cell::typed(&year, "gYear"),
            Cell::typed(&date.year.to_string(), "integer"),
            Cell::plain(&year),
        ]);
        if !YEARS.contains(&date.year) {
            return cells;
        }
    }
    for month in date.month.map_or(1..=12, |month| month..=month) {
        let whole_month = Date { month: Some(month), day: None, ..date }.to_string();
        if date.day.is_none() {
            cells.extend([Cell::typed(&whole_month, "gYearMonth"), Cell::plain(&whole_month)]);
        }
        let days = date.day.map_or(1..=31, |day| day..=day).map(|day| format!("{whole_month}-{day:02}"));
        // Stores refuse a day that does not exist, and their calendar is Gregorian.
        let is_julian_only =
            |day: &str| day.ends_with("-02-29") && date.year % 100 == 0 && date.year % 400 != 0;
        for day in days.filter(|day| Value::parse(day).is_some() && !is_julian_only(day)) {
            cells.extend([
                Cell::typed(&day, "date"),
                Cell::typed(&format!("{day}T00:00:00Z"), "dateTime"),
                Cell::plain(&day),
            ]);
        }
    }
    cells
}
