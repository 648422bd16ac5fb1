//! How a store may spell a value. An endpoint can look up exact terms only, so each is tried.

use super::cell::Cell;
use crate::{Date, Value};

/// A whole number is tried as each day of that year only in this range.
const YEARS: std::ops::RangeInclusive<i32> = 1000..=2200;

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
