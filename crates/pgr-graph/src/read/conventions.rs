//! Dates and numbers whose reading depends on the file: `06/07/1969` and `1,5`.

use std::collections::BTreeMap;

use super::reading::Reading;
use crate::syntax::fields::Row;
use crate::{Date, DateOrder, Value};

/// What may set off a number's fraction or its thousands.
const MARKS: [char; 4] = [',', '.', '\u{a0}', '\u{202f}'];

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

/// Whether the table that starts with `rows` has a decimal comma. Unless one `is_likely`, `1,5` may be a list.
pub(super) fn has_decimal_comma(file: &Reading, rows: &[Row], is_likely: bool) -> bool {
    let cells = rows.iter().flat_map(|row| &row.fields).map(|field| &**field);
    let (is_read, note) = match (decimal_mark(cells), is_likely) {
        _ if file.options.decimal_comma => return true,
        (DecimalMark::Comma(_), true) => (true, "its numbers were read with a decimal comma".to_owned()),
        (DecimalMark::Comma(example), false) => {
            (false, format!("{example} was not read as a number; if it is one, give --decimal-comma"))
        }
        (DecimalMark::Either(example), true) => (
            false,
            format!("{example} was read with a point as the decimal mark; --decimal-comma reads a comma"),
        ),
        _ => return false,
    };
    file.note(note);
    is_read
}

/// What a file's numbers show of its decimal mark, with an example.
enum DecimalMark<'a> {
    /// Some cell is a number only with a decimal point, or no cell has a mark.
    Point,
    /// Some cell is a number only with a decimal comma, and none only with a point.
    Comma(&'a str),
    /// Every marked number has two readings, as `1,234` has.
    Either(&'a str),
}

fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> DecimalMark<'a> {
    let mut mark = DecimalMark::Point;
    for cell in cells.filter(|cell| cell.contains(MARKS)) {
        match (Value::parse(cell), with_decimal_comma(cell), &mark) {
            (Some(Value::Number(_)), None, _) => return DecimalMark::Point,
            (None, Some(_), DecimalMark::Point | DecimalMark::Either(_)) => mark = DecimalMark::Comma(cell),
            (Some(_), Some(_), DecimalMark::Point) => mark = DecimalMark::Either(cell),
            _ => {}
        }
    }
    mark
}
