//! Dates and numbers whose reading depends on the file: `06/07/1969` and `1,5`.

use std::collections::BTreeMap;

use crate::{Date, DateOrder, Value};

/// The day-first and month-first readings of a text, if they differ.
pub(super) fn date_readings(text: &str) -> Option<[Option<Date>; 2]> {
    let could_be = (8..=10).contains(&text.len()) && text.as_bytes()[0].is_ascii_digit();
    could_be.then(|| Date::day_first_and_month_first(text)).filter(|[one, other]| one != other)
}

/// What a file's dates show of their order.
#[derive(Default)]
pub(super) struct Dates {
    /// Whether some date can only be day first, and whether one can only be month first.
    shown: [bool; 2],
    /// Dates with both readings.
    open: BTreeMap<String, [Date; 2]>,
}

impl Dates {
    pub(super) fn add(&mut self, text: &str, readings: [Option<Date>; 2]) {
        match readings {
            [Some(day_first), Some(month_first)] => {
                _ = self.open.insert(text.to_owned(), [day_first, month_first])
            }
            [day_first, _] => self.shown[usize::from(day_first.is_none())] = true,
        }
    }

    /// The values of the open dates, or one such date if the file shows no order or both.
    pub(super) fn settle(
        self,
        given: Option<DateOrder>,
    ) -> Result<impl Iterator<Item = (String, Value)>, String> {
        let order = match (given, self.shown, self.open.keys().next()) {
            (Some(DateOrder::MonthFirst), ..) | (None, [false, true], _) => 1,
            (None, [false, false] | [true, true], Some(example)) => return Err(example.clone()),
            _ => 0,
        };
        Ok(self.open.into_iter().map(move |(text, readings)| (text, Value::Date(readings[order]))))
    }
}

/// The number that a text stands for if commas and points change places.
pub(super) fn with_decimal_comma(text: &str) -> Option<Value> {
    let swap = |c| match c {
        ',' => '.',
        '.' => ',',
        // Thousands may be set off by a space that does not break.
        '\u{a0}' | '\u{202f}' if !text.contains(char::is_alphabetic) => ',',
        _ => c,
    };
    let swapped = text
        .contains([',', '.', '\u{a0}', '\u{202f}'])
        .then(|| Value::parse(&text.chars().map(swap).collect::<String>()));
    swapped?.filter(|value| matches!(value, Value::Number(_)))
}

/// Whether some of the cells are numbers only with a decimal comma, and none only with a decimal point.
pub(super) fn shows_decimal_comma<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut shown = false;
    for cell in cells.filter(|cell| cell.contains([',', '.', '\u{a0}', '\u{202f}'])) {
        match (Value::parse(cell), with_decimal_comma(cell)) {
            (Some(Value::Number(_)), None) => return false,
            (None, Some(_)) => shown = true,
            _ => {}
        }
    }
    shown
}
