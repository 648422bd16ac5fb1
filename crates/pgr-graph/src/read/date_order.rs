//! Reads 06/07/1969 in the order that the file's other dates show.

use std::collections::HashMap;

use super::Sink;
use crate::term::Term;
use crate::{Date, Value};

#[derive(Default)]
pub(super) struct DateOrder {
    /// Whether some date can only be day first, and whether one can only be month first.
    shown: [bool; 2],
    /// Dates with both readings.
    open: HashMap<String, [Date; 2]>,
}

impl DateOrder {
    pub(super) fn note(&mut self, text: &str) {
        match Date::day_first_and_month_first(text) {
            [Some(day_first), Some(month_first)] => {
                self.open.insert(text.to_owned(), [day_first, month_first]);
            }
            [Some(_), None] => self.shown[0] = true,
            [None, Some(_)] => self.shown[1] = true,
            [None, None] => {}
        }
    }

    /// If the file shows no order, or both, its open dates stay text.
    pub(super) fn settle(self, sink: &mut dyn Sink) {
        let order = match self.shown {
            [true, false] => 0,
            [false, true] => 1,
            _ => return,
        };
        for (text, readings) in &self.open {
            sink.value(Term::Text(text), Value::Date(readings[order]));
        }
    }
}
