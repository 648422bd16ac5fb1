//! Dates and numbers whose reading depends on the file: `06/07/1969` and `1,5`.

use std::collections::BTreeMap;

use super::reading::Reading;
use crate::syntax::fields::Row;
use crate::{Date, DateOrder, Value};

/// What may set off a number's fraction or its thousands.
const MARKS: [char; 4] = [',', '.', '\u{a0}', '\u{202f}'];

/// So many distinct numbers may wait for the rest of the file to show their decimal mark.
const MOST_HELD: usize = 1_000_000;
const READ_WITH_COMMA: &str = "its numbers were read with a decimal comma";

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
    let swapped = text.contains(MARKS).then(|| Value::parse(&text.chars().map(swap).collect::<String>()));
    swapped?.filter(|value| matches!(value, Value::Number(_)))
}

/// A number that a file stores as a number, in the spelling that its cells are read in.
pub(super) fn spelt(number: impl ToString, decimal_comma: bool) -> String {
    if decimal_comma { number.to_string().replace('.', ",") } else { number.to_string() }
}

/// How the numbers among triples are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
    /// The whole file must show it. Unless a comma `is_likely`, `1,5` may be a list.
    Open {
        is_likely: bool,
    },
}

impl DecimalMark {
    /// That of the table that starts with `rows`.
    pub(super) fn of(file: &Reading, rows: &[Row], is_likely: bool) -> Self {
        let mut marks = Marks::default();
        rows.iter().flat_map(|row| &row.fields).for_each(|field| marks.add(field, false));
        if file.options.decimal_comma {
            Self::Comma
        } else if marks.has_point {
            Self::Point
        } else if marks.comma.is_some() && is_likely {
            file.note(READ_WITH_COMMA);
            Self::Comma
        } else {
            Self::Open { is_likely }
        }
    }
}

/// What a file's numbers show of its decimal mark. Each example is the least, whichever thread met it.
#[derive(Default)]
pub(super) struct Marks {
    /// Whether some cell is a number only with a decimal point.
    has_point: bool,
    /// A cell that is one only with a decimal comma.
    comma: Option<String>,
    /// A cell with two readings, as `1,234` has.
    either: Option<String>,
    /// The values that a decimal comma would give, where one is likely.
    held: BTreeMap<String, Value>,
}

impl Marks {
    pub(super) fn add(&mut self, cell: &str, is_likely: bool) {
        if self.has_point || !cell.contains(MARKS) {
            return;
        }
        let (example, value) = match (Value::parse(cell), with_decimal_comma(cell)) {
            (None, Some(value)) => (&mut self.comma, value),
            (Some(_), Some(value)) => (&mut self.either, value),
            (value, None) => {
                self.has_point = matches!(value, Some(Value::Number(_)));
                return;
            }
        };
        if example.as_deref().is_none_or(|least| cell < least) {
            *example = Some(cell.to_owned());
        }
        if is_likely && self.held.len() <= MOST_HELD {
            self.held.insert(cell.to_owned(), value);
        }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        self.has_point |= other.has_point;
        self.comma = self.comma.take().into_iter().chain(other.comma).min();
        self.either = self.either.take().into_iter().chain(other.either).min();
        self.held.append(&mut other.held);
    }

    /// A note on how the numbers were read, and the values that differ from those with a decimal point.
    pub(super) fn settle(self) -> (Option<String>, BTreeMap<String, Value>) {
        let note = match (self.comma, self.either) {
            _ if self.has_point => None,
            (Some(_), _) if (1..=MOST_HELD).contains(&self.held.len()) => {
                return (Some(READ_WITH_COMMA.to_owned()), self.held);
            }
            (Some(example), _) => {
                Some(format!("{example} was not read as a number; if it is one, give --decimal-comma"))
            }
            (None, example) => example.filter(|_| !self.held.is_empty()).map(|example| {
                format!("{example} was read with a point as the decimal mark; --decimal-comma reads a comma")
            }),
        };
        (note, BTreeMap::new())
    }
}
