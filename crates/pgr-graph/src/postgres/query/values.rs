//! Conditions on the values of cells.
//!
//! A column that is stored as numbers or dates is compared with bounds. One that holds its values as words, such as
//! `$1.5M` or `yes`, has its distinct cells read here as a file's would be, and the server is told which fit.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::Range;

use super::conditions::are_alike;
use super::text::{all, always, any, array, not};
use super::{Cell, Place, Query, Row};
use crate::live::{Asked, Link, Scale, Unanswered};
use crate::postgres::field::{Field, LARGEST, Stored};
use crate::value::FLOAT_NOISE;
use crate::{ColumnKind, Date, Value};

/// What a cell is sorted and summed by.
pub(in crate::postgres) struct Measure {
    /// What the FROM clause needs for it.
    pub(in crate::postgres) join: String,
    pub(in crate::postgres) has_value: String,
    pub(in crate::postgres) order: String,
    /// None for dates.
    pub(in crate::postgres) term: Option<String>,
}

/// Writes which of a field's values give one of the outcomes.
type Sorter<Q> = fn(&mut Q, &Field, &str, &Scale, &[Option<Ordering>]) -> Asked<String>;

/// The values of a stored type, numbered in order.
#[derive(Clone, Copy)]
enum Line {
    Whole,
    Fractional,
    /// With 31 days in every month.
    Days,
}

impl Line {
    fn value(self, at: i64) -> Value {
        match self {
            Self::Whole => Value::Number(at as f64),
            Self::Fractional => Value::Number(f64::from_bits(at.unsigned_abs()).copysign(at as f64)),
            Self::Days => Value::Date(Date {
                year: (at / 372) as i32,
                month: Some((at / 31 % 12) as u8 + 1),
                day: Some((at % 31) as u8 + 1),
            }),
        }
    }

    /// The first value from here on that the server knows, with its type.
    fn bound(self, at: i64) -> (String, &'static str) {
        let exists = |value: &Value| match value {
            Value::Date(Date { year, month: Some(2), day: Some(29) }) => {
                year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
            }
            _ => Value::parse(&value.to_string()).is_some(),
        };
        match self {
            Self::Whole => (at.to_string(), "bigint"),
            Self::Fractional => (self.value(at).to_string(), "numeric"),
            Self::Days => (
                (at..at + 4)
                    .map(|at| self.value(at))
                    .find(exists)
                    .map_or("infinity".to_owned(), |day| day.to_string()),
                "date",
            ),
        }
    }
}

/// The first number that passes a test which all later ones pass too, or else the range's end.
fn first(Range { mut start, mut end }: Range<i64>, passes: impl Fn(i64) -> bool) -> i64 {
    while start < end {
        let middle = (i128::from(start) + i128::from(end)).div_euclid(2) as i64;
        if passes(middle) { end = middle } else { start = middle + 1 }
    }
    start
}

/// Where a value lies among those of its column.
pub(in crate::postgres) fn position(value: Value) -> f64 {
    match value {
        Value::Number(number) => number,
        Value::Date(Date { year, month, day }) => {
            f64::from(year) + (f64::from(month.unwrap_or(0)) * 32.0 + f64::from(day.unwrap_or(0))) / 512.0
        }
    }
}

impl<'d> Query<'d> {
    pub(super) fn stands(
        &mut self,
        place: &Place<'d>,
        scale: &Scale,
        outcomes: &[Option<Ordering>],
        stored: Sorter<Self>,
    ) -> Asked<String> {
        let without_value = always(outcomes.contains(&None));
        let Place::Cell(cell) = place else { return Ok(without_value) };
        if cell.column.refers.is_some() || matches!(cell.column.kind, ColumnKind::Code | ColumnKind::List) {
            return Ok(without_value);
        }
        let is_row = self.is_own_row(cell);
        let fits = match cell.column.measured() {
            Some(field) => {
                let has_value = self.has_value(cell, field);
                let within = stored(self, field, &cell.row.alias, scale, outcomes)?;
                any([all([not(&has_value), without_value.clone()]), all([has_value, within])])
            }
            None => {
                // A cell that arrives between the two queries counts as not understood.
                let is_listed = |value: &Option<Value>| {
                    outcomes.contains(&value.and_then(&**scale)) != outcomes.contains(&None)
                };
                let read = self.distinct_cells(cell)?;
                let listed = self
                    .is_spelt(cell, read.iter().filter(|(_, value)| is_listed(value)).map(|(text, _)| text));
                if outcomes.contains(&None) { not(&listed) } else { listed }
            }
        };
        Ok(any([all([is_row.clone(), without_value]), all([not(&is_row), fits])]))
    }

    fn has_value(&self, cell: &Cell<'d>, field: &Field) -> String {
        let is_finite = field.stored == Stored::Decimal { is_bounded: true } && cell.column.is_missing("NaN");
        field.has_value(&cell.row.alias).filter(|_| !is_finite).unwrap_or_else(|| always(true))
    }

    pub(super) fn within(
        &mut self,
        field: &Field,
        alias: &str,
        scale: &Scale,
        outcomes: &[Option<Ordering>],
    ) -> Asked<String> {
        // Beside a date, only a whole number is a year.
        let needs_years = scale(Value::Number(0.5)).is_none() && scale(Value::Number(1.0)).is_some();
        let largest = LARGEST.to_bits() as i64;
        let (line, range) = match field.stored {
            Stored::Day => (Line::Days, 372..372 * 10_000),
            Stored::Boolean => (Line::Whole, 0..2),
            Stored::Integer if needs_years => (Line::Whole, i32::MIN.into()..i32::MAX.into()),
            Stored::Integer => (Line::Whole, i64::MIN..i64::MAX),
            _ if needs_years => return Err(Unanswered::Declined),
            _ => (Line::Fractional, -largest..largest),
        };
        let low = first(range.clone(), |at| scale(line.value(at)) != Some(Less));
        let end = first(low..range.end, |at| scale(line.value(at)) == Some(Greater));
        let zones = [
            (Some(Less), range.start..low),
            (scale(line.value(low)), low..end),
            (Some(Greater), end..range.end),
        ];
        let mut wanted: Vec<Range<i64>> = Vec::new();
        for (_, zone) in
            zones.into_iter().filter(|(outcome, zone)| !zone.is_empty() && outcomes.contains(outcome))
        {
            match wanted.last_mut().filter(|last| last.end == zone.start) {
                Some(last) => last.end = zone.end,
                None => wanted.push(zone),
            }
        }
        let measure = field.measure(alias);
        let mut beside = |sign: &str, at: i64| {
            let (bound, kind) = line.bound(at);
            let is_open = at == range.start || at == range.end;
            if is_open { always(true) } else { format!("({measure} {sign} {})", self.value(bound, kind)) }
        };
        Ok(any(wanted.into_iter().map(|zone| all([beside(">=", zone.start), beside("<", zone.end)]))))
    }

    /// For a scale that gives the same every year.
    pub(super) fn on_days(
        &mut self,
        field: &Field,
        alias: &str,
        scale: &Scale,
        outcomes: &[Option<Ordering>],
    ) -> Asked<String> {
        if field.stored != Stored::Day {
            return self.within(field, alias, scale, outcomes);
        }
        let days = (0..372).filter(|day| outcomes.contains(&scale(Line::Days.value(2000 * 372 + day))));
        let raw = field.raw(alias);
        let day = format!("CAST(extract(month FROM {raw}) * 31 + extract(day FROM {raw}) - 32 AS integer)");
        Ok(self.is_among(&day, "integer", days.map(|day| day.to_string())))
    }

    /// The number at the end of `links` from the row, which must have one.
    pub(in crate::postgres) fn factor(&mut self, row: &Row<'d>, links: &[Link]) -> Asked<String> {
        let (link, rest) = links.split_first().ok_or(Unanswered::Declined)?;
        let [at] = row.table.columns_of(&link.relations)[..] else { return Err(Unanswered::Declined) };
        let cell = self.cell(row, at);
        match cell.column.refers {
            Some((table, key)) if !cell.column.is_list && !rest.is_empty() => {
                let target = self.row(table);
                let (term, key) = (self.factor(&target, rest)?, self.cell(&target, key));
                Ok(format!("(SELECT {term} FROM {} WHERE {})", target.source(), are_alike(&cell, &key)))
            }
            None if rest.is_empty() && cell.column.is_measured => {
                Ok(format!("CAST({} AS numeric)", self.measure(&cell)?.term.ok_or(Unanswered::Declined)?))
            }
            _ => Err(Unanswered::Declined),
        }
    }

    pub(super) fn ordered(
        &mut self,
        places: [&Place<'d>; 2],
        outcomes: &[Option<Ordering>],
    ) -> Asked<String> {
        let [Place::Cell(a), Place::Cell(b)] = places else { return Err(Unanswered::Declined) };
        let (Some(left), Some(right)) = (a.column.measured(), b.column.measured()) else {
            return Err(Unanswered::Declined);
        };
        let sides = [left.measure(&a.row.alias), right.measure(&b.row.alias)];
        let (cast, is_exact) = match (left.stored, right.stored) {
            (Stored::Day, Stored::Day) => ("date", true),
            (Stored::Day, _) | (_, Stored::Day) => return Err(Unanswered::Declined),
            (Stored::Integer, Stored::Integer) => ("bigint", true),
            _ => ("double precision", false),
        };
        let [x, y] = sides.map(|side| format!("CAST({side} AS {cast})"));
        let level = if is_exact {
            format!("({x} = {y})")
        } else {
            format!("(abs({x} - {y}) <= {FLOAT_NOISE:e} * least(abs({x}), abs({y})))")
        };
        let are_cells = [a, b].map(|cell| not(&self.is_own_row(cell)));
        let have_values =
            all(are_cells.into_iter().chain([self.has_value(a, left), self.has_value(b, right)]));
        Ok(any(outcomes.iter().map(|outcome| match outcome {
            None => not(&have_values),
            Some(Equal) => all([have_values.clone(), level.clone()]),
            Some(order) => all([
                have_values.clone(),
                format!("({x} {} {y})", if order.is_lt() { '<' } else { '>' }),
                not(&level),
            ]),
        })))
    }

    pub(in crate::postgres) fn measure(&mut self, cell: &Cell<'d>) -> Asked<Measure> {
        if let Some(field) = cell.column.measured() {
            let alias = &cell.row.alias;
            let term = match field.stored {
                Stored::Day => None,
                // A sum of decimals is exact, whatever their order.
                Stored::Real | Stored::Double => Some(format!("CAST({} AS numeric)", field.text(alias))),
                _ => Some(field.measure(alias)),
            };
            return Ok(Measure {
                join: String::new(),
                has_value: self.has_value(cell, field),
                order: field.measure(alias),
                term,
            });
        }
        let read = self.distinct_cells(cell)?;
        let valued = || read.iter().filter_map(|(text, value)| Some((text, (*value)?)));
        let texts = self.value(array(valued().map(|(text, _)| text)), "text[]");
        let positions =
            self.value(array(valued().map(|(_, value)| format!("{:e}", position(value)))), "numeric[]");
        let order = "known.amount".to_owned();
        Ok(Measure {
            join: format!(
                " JOIN unnest({texts}, {positions}) AS known(cell, amount) ON known.cell = {}",
                cell.text
            ),
            has_value: always(true),
            term: valued().all(|(_, value)| matches!(value, Value::Number(_))).then(|| order.clone()),
            order,
        })
    }
}
