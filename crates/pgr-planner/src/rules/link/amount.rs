//! A date or a number, with the words that bound it.

use pgr_graph::Value;
use pgr_program::Comparison::{self, AtLeast, AtMost, Equal};

use crate::lexicon::units::{Per, Unit};

/// A date or a number, as it was said.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Amount {
    pub(crate) value: Value,
    /// How the graph's value must stand to it: "more than 5".
    pub(crate) bound: Comparison,
    /// The end of a range that starts at `value`: "the 1980s".
    pub(crate) until: Option<Value>,
    /// The other date that "3/10/1983" may be.
    pub(crate) swapped: Option<Value>,
    /// How far off a rounded number may be.
    pub(crate) tolerance: f64,
    /// Whether it may be off only downwards: "almost 40".
    pub(crate) is_unreached: bool,
    pub(crate) unit: Option<Unit>,
    /// For "38 euros per kg", the euro and the kilogram.
    pub(crate) rate: Option<(Option<Unit>, Per)>,
}

impl Amount {
    pub(crate) fn exactly(value: Value) -> Self {
        Self {
            value,
            bound: Equal,
            until: None,
            swapped: None,
            tolerance: 0.0,
            is_unreached: false,
            unit: None,
            rate: None,
        }
    }

    /// Whether it speaks of one value, with no rounding that [`tidy`] would keep.
    pub(crate) fn is_exact(&self) -> bool {
        let is_fine = matches!(self.value, Value::Number(number) if self.tolerance < number.abs() * 1e-11);
        self.until.is_none() && (self.tolerance == 0.0 || is_fine)
    }

    /// How the graph's value must stand to each of its ends.
    pub(crate) fn bounds(&self) -> Vec<(Comparison, Value)> {
        match (self.value, self.until) {
            (from, Some(until)) => vec![(AtLeast, from), (AtMost, until)],
            (Value::Number(number), None) if self.bound == Equal => {
                let most = if self.is_unreached { number } else { number + self.tolerance };
                vec![
                    (AtLeast, Value::Number(tidy(number - self.tolerance))),
                    (AtMost, Value::Number(tidy(most))),
                ]
            }
            (value, None) => vec![(self.bound, value)],
        }
    }
}

/// Drops the noise that scaling leaves in the last digits.
pub(crate) fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}
