//! Units of measure.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::stems::stem;
use super::words::is_function_word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    pub(crate) dimension: &'static str,
    /// The size of one, in the dimension's base unit.
    pub(crate) factor: f64,
}

/// So much of one thing for each of another.
pub(crate) const RATE: Unit = Unit { dimension: "rate", factor: 1.0 };

/// What a rate is for each of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Per {
    Unit(Unit),
    /// The stem of a noun: "per seat".
    Thing(String),
}

impl Per {
    /// What `words` start with, and how many of them it takes.
    pub(crate) fn leading(words: &[&str]) -> Option<(Self, usize)> {
        let unit = leading(words).map(|(unit, length)| (Self::Unit(unit), length));
        unit.or_else(|| Some((Self::Thing(stem(words.first()?)), 1)))
    }

    /// In "price per kg" or "annual output".
    pub(crate) fn in_name(name: &str) -> Option<Self> {
        let words: Vec<&str> = name.split(' ').collect();
        let said = words.iter().position(|word| *word == "per").map(|per| &words[per + 1..]);
        let period = PERIODS
            .iter()
            .find(|(adjective, _)| words.contains(adjective))
            .map(|(_, unit)| std::slice::from_ref(unit));
        Self::leading(said.or(period)?).map(|(per, _)| per)
    }
}

const PERIODS: [(&str, &str); 6] = [
    ("annual", "year"),
    ("yearly", "year"),
    ("monthly", "month"),
    ("weekly", "week"),
    ("daily", "day"),
    ("hourly", "hour"),
];

static UNITS: LazyLock<HashMap<String, Unit>> = LazyLock::new(|| {
    let units = pgr_graph::units_in_prose().map(|(spelling, dimension, factor)| {
        (spelling.to_lowercase().replace(' ', ""), Unit { dimension, factor })
    });
    units.filter(|(spelling, _)| !is_function_word(spelling)).collect()
});

/// The unit that `words` start with, and how many of them it takes.
pub(crate) fn leading(words: &[&str]) -> Option<(Unit, usize)> {
    (1..=words.len().min(3)).rev().find_map(|length| Some((*UNITS.get(&words[..length].concat())?, length)))
}

/// The unit that ends a name or a stored value: "weight kg", "8.3 (metres)".
pub(crate) fn trailing(text: &str) -> Option<Unit> {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split([' ', '(', ')', '"']).filter(|word| !word.is_empty()).collect();
    (1..words.len()).find_map(|start| {
        leading(&words[start..]).filter(|(_, length)| start + length == words.len()).map(|(unit, _)| unit)
    })
}
