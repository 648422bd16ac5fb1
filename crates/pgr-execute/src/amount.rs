//! Numbers and dates with their units, and the arithmetic on them.

use std::cmp::Ordering;
use std::fmt;

use pgr_graph::{ColumnKind, Date, NodeId, Unit, Value};
use pgr_program::DatePart;

use crate::cells::Cells;

pub(crate) type Calculated = Result<Amount, Doubt>;

/// Why something has no amount, or two amounts do not compare. Numbers are positions of steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Doubt {
    /// A node, and the step that reached it, without a value.
    Unread(usize, NodeId),
    MixedColumns(usize),
    UnknownUnit(String),
    Units(Unit, Unit),
    /// Values of different kinds, or a date and a period that holds it.
    Incomparable,
    /// The same, among the values that a step takes.
    Unordered(usize),
    NoValues(usize),
    /// Some of what a step takes may be missing.
    Incomplete(usize),
    OverZero,
    TooLarge,
}

/// A step whose values were taken to be in a unit that they do not name.
pub(crate) type Assumption = (usize, Unit);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    /// A date, or a number that is a year.
    Date,
    /// A difference: 5 °C of it is 9 °F.
    Gap,
    /// A ratio: 0.4 of it is 40%.
    Share,
}

#[derive(Clone)]
pub(crate) struct Amount {
    pub(crate) value: Value,
    pub(crate) unit: Option<Unit>,
    pub(crate) kind: Kind,
    pub(crate) tolerance: f64,
    /// The step whose values it comes from. None if the program states it.
    pub(crate) source: Option<usize>,
}

impl Amount {
    pub(crate) fn stated(value: Value, unit: Option<Unit>, tolerance: f64) -> Self {
        let kind = if matches!(value, Value::Date(_)) { Kind::Date } else { Kind::Number };
        Self { value, unit, kind, tolerance, source: None }
    }

    pub(crate) fn found(value: Value, source: usize, cells: Option<&Cells>) -> Self {
        let plain = Self::stated(value, cells.and_then(|cells| cells.unit.clone()), 0.0);
        let is_date = cells.is_some_and(|cells| cells.kind == ColumnKind::Date);
        Self { source: Some(source), kind: if is_date { Kind::Date } else { plain.kind }, ..plain }
    }

    pub(crate) fn whole(number: usize, source: usize) -> Self {
        Self::found(Value::Number(number as f64), source, None)
    }

    /// Bare, as a cell is. Only a gap in time keeps its unit, since no column need show that.
    pub(crate) fn answer(self) -> String {
        let unit =
            self.unit.clone().filter(|unit| self.kind == Kind::Gap && unit.dimension() == Some("duration"));
        Self { unit, ..self }.to_string()
    }

    pub(crate) fn number(&self) -> Result<f64, Doubt> {
        if let Value::Number(number) = self.value { Ok(number) } else { Err(Doubt::Incomparable) }
    }

    /// This amount in the unit of `other`.
    pub(crate) fn like(&self, other: &Self, assumed: &mut Vec<Assumption>) -> Result<Self, Doubt> {
        let bare = |amount: &Self| amount.unit.is_none() && amount.source.is_none();
        if self.unit != other.unit && [self.kind, other.kind].contains(&Kind::Date) {
            return Err(Doubt::Incomparable);
        }
        if self.unit == other.unit || bare(self) || bare(other) {
            return Ok(Self { unit: other.unit.clone().or(self.unit.clone()), ..self.clone() });
        }
        for (plain, unit) in [(self, &other.unit), (other, &self.unit)] {
            let is_percent = unit.as_ref().is_some_and(is_percent);
            if let (Some(source), Some(unit)) = (plain.source, unit.as_ref().and_then(Unit::unscaled))
                && plain.unit.as_ref().and_then(Unit::dimension).is_none()
                && !(plain.kind == Kind::Share && is_percent)
            {
                assumed.push((source, unit));
            }
        }
        let convert = |number: f64, is_gap: bool| match (&self.unit, &other.unit) {
            (Some(from), Some(to)) => {
                let converted =
                    if is_gap { from.convert_difference(number, to) } else { from.convert(number, to) };
                converted.ok_or_else(|| Doubt::Units(from.clone(), to.clone()))
            }
            (Some(from), None) => finite(number * size(from, other.kind)),
            (None, to) => finite(number / to.as_ref().map_or(1.0, |to| size(to, self.kind))),
        };
        Ok(Self {
            value: Value::Number(convert(self.number()?, [self.kind, other.kind].contains(&Kind::Gap))?),
            tolerance: convert(self.tolerance, true)?,
            unit: other.unit.clone(),
            ..self.clone()
        })
    }

    /// Both in one unit: the data's rather than the program's, and else the first's.
    pub(crate) fn aligned(&self, other: &Self, assumed: &mut Vec<Assumption>) -> Result<[Self; 2], Doubt> {
        if self.source.is_none() && other.source.is_some() {
            Ok([self.like(other, assumed)?, other.clone()])
        } else {
            Ok([self.clone(), other.like(self, assumed)?])
        }
    }

    /// The order of two aligned amounts. A date within a stated year is neither before nor after it.
    pub(crate) fn order(&self, other: &Self) -> Option<Ordering> {
        let holds = |claimed: &Self, stored: &Self| {
            claimed.source.is_none() && claimed.value.matches(&stored.value) == Some(true)
        };
        let level = || (holds(self, other) || holds(other, self)).then_some(Ordering::Equal);
        self.value.compare(&other.value).or_else(level)
    }

    /// Whether two aligned amounts are within a tolerance of each other. A date counts as its year.
    pub(crate) fn is_near(&self, other: &Self) -> bool {
        let tolerance = self.tolerance + other.tolerance;
        let [a, b] = [self, other].map(|amount| match amount.value {
            Value::Date(date) => f64::from(date.year),
            _ => amount.number().unwrap_or(f64::NAN),
        });
        let gap = Value::Number(tidy((a - b).abs(), a.abs().max(b.abs())));
        tolerance > 0.0 && gap.compare(&Value::Number(tolerance)).is_some_and(Ordering::is_le)
    }

    pub(crate) fn minus(
        &self,
        other: &Self,
        step: usize,
        assumed: &mut Vec<Assumption>,
    ) -> Result<Self, Doubt> {
        let [a, b] = self.aligned(other, assumed)?;
        let source = a.source.or(b.source).or(Some(step));
        let (number, unit, kind) = if [a.kind, b.kind].contains(&Kind::Date) {
            let (length, unit) = duration(a.value, b.value).ok_or(Doubt::Incomparable)?;
            (length, Unit::parse(unit), Kind::Gap)
        } else {
            let unit = a.unit.clone().or(b.unit.clone());
            let is_share = unit.is_none() && [a.kind, b.kind].contains(&Kind::Share);
            let (a, b) = (a.number()?, b.number()?);
            (tidy(a - b, a.abs().max(b.abs())), unit, if is_share { Kind::Share } else { Kind::Gap })
        };
        Ok(Self { value: Value::Number(finite(number)?), unit, kind, tolerance: 0.0, source })
    }

    pub(crate) fn over(&self, other: &Self, step: usize) -> Result<Self, Doubt> {
        if [self.kind, other.kind].contains(&Kind::Date) {
            return Err(Doubt::Incomparable);
        }
        // Revenue over a count of staff says nothing about the count's unit.
        let [a, b] = self.aligned(other, &mut Vec::new())?;
        let (a, b) = (a.number()?, b.number()?);
        let ratio = if b == 0.0 { Err(Doubt::OverZero) } else { finite(a / b) }?;
        Ok(Self { kind: Kind::Share, ..Self::found(Value::Number(ratio), step, None) })
    }

    /// The product, in the unit of the side that has one. Of a rate and what it is paid for, that is the money's.
    pub(crate) fn times(&self, other: &Self, step: usize) -> Result<Self, Doubt> {
        if [self.kind, other.kind].contains(&Kind::Date) {
            return Err(Doubt::Incomparable);
        }
        let weight = |amount: &Self| match &amount.unit {
            Some(unit) if unit.is_currency() => 2,
            Some(unit) if unit.dimension().is_some() && !is_percent(unit) => 1,
            _ => 0,
        };
        let (measure, factor) = if weight(other) > weight(self) { (other, self) } else { (self, other) };
        let plain = |amount: &Self| match &amount.unit {
            Some(unit) if weight(amount) == 0 => size(unit, Kind::Share),
            _ => 1.0,
        };
        if weight(factor) > 0 && weight(factor) == weight(measure) {
            return Err(Doubt::Incomparable);
        }
        let product = finite(measure.number()? * plain(measure) * factor.number()? * plain(factor))?;
        let unit = measure.unit.clone().filter(|_| weight(measure) > 0);
        Ok(Self { unit, ..Self::found(Value::Number(tidy(product, product.abs())), step, None) })
    }

    pub(crate) fn part(&self, part: DatePart, step: usize) -> Result<Self, Doubt> {
        let number = match (self.value, part) {
            (Value::Date(date), DatePart::Year) => Some(date.year.into()),
            (Value::Date(date), DatePart::Month) => date.month.map(f64::from),
            (Value::Date(date), DatePart::Day) => date.day.map(f64::from),
            (Value::Number(year), DatePart::Year) if year.fract() == 0.0 && self.unit.is_none() => Some(year),
            _ => None,
        };
        Ok(Self::found(Value::Number(number.ok_or(Doubt::Incomparable)?), step, None))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Value::Number(number) => Value::Number(tidy(number, number.abs()) + 0.0).fmt(f)?,
            date => date.fmt(f)?,
        }
        match self.unit.as_ref().map(Unit::to_string) {
            Some(unit) if unit == "%" => f.write_str("%"),
            Some(unit) => write!(f, " {unit}"),
            None => Ok(()),
        }
    }
}

fn is_percent(unit: &Unit) -> bool {
    unit.dimension() == Some("percent")
}

/// What one of `unit` is as a number of `kind` that has no unit.
fn size(unit: &Unit, kind: Kind) -> f64 {
    let in_percent = || unit.convert(1.0, &Unit::parse("%")?);
    let share = (kind == Kind::Share && is_percent(unit)).then(in_percent).flatten();
    share.map_or(unit.scale(), |percent| percent / 100.0)
}

pub(crate) fn finite(number: f64) -> Result<f64, Doubt> {
    if number.is_finite() { Ok(number) } else { Err(Doubt::TooLarge) }
}

/// `number` without the noise of arithmetic on numbers as large as `largest`: 1000.1 - 1000 is 0.1.
fn tidy(number: f64, largest: f64) -> f64 {
    if number.fract() == 0.0 {
        return number;
    }
    let decimals = (14.0 - largest.log10().floor()).clamp(0.0, 340.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number)
}

/// Neumaier's summation, whose error does not grow with the number of terms.
pub(crate) fn sum(numbers: &[f64]) -> f64 {
    let (mut total, mut lost, mut largest) = (0.0_f64, 0.0, 0.0_f64);
    for &number in numbers {
        let next = total + number;
        lost += if total.abs() >= number.abs() { (total - next) + number } else { (number - next) + total };
        (total, largest) = (next, largest.max(number.abs()));
    }
    tidy(total + lost, largest.max(total.abs()))
}

/// The time from `earlier` to `later`, in the unit to which both are given.
fn duration(later: Value, earlier: Value) -> Option<(f64, &'static str)> {
    let position = |value: Value| match value {
        Value::Number(year) if year.fract() == 0.0 => Some((year, "years")),
        Value::Date(Date { year, month: None, .. }) => Some((f64::from(year), "years")),
        Value::Date(Date { year, month: Some(month), day: None }) => {
            Some((f64::from(year) * 12.0 + f64::from(month), "months"))
        }
        Value::Date(Date { year, month: Some(month), day: Some(day) }) => {
            // With March as the first month, a leap day ends its year.
            let (year, month) = (i64::from(year) - i64::from(month < 3), (i64::from(month) + 9) % 12);
            let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
            Some(((year * 365 + leap_days + (153 * month + 2) / 5 + i64::from(day)) as f64, "days"))
        }
        _ => None,
    };
    let ((later, unit), (earlier, other)) = (position(later)?, position(earlier)?);
    (unit == other).then_some((later - earlier, unit))
}

/// Values of one family are always in order, and have their place on one line.
pub(crate) fn family_and_place(value: Value) -> (usize, f64) {
    match value {
        Value::Date(Date { year, month, day }) => {
            let days = f64::from(month.unwrap_or(0)) * 32.0 + f64::from(day.unwrap_or(0));
            (2 + usize::from(month.is_some()) + usize::from(day.is_some()), f64::from(year) + days / 512.0)
        }
        // Only some numbers can be years.
        Value::Number(number) => (usize::from(f64::from(number as i32) != number), number),
        _ => (0, 0.0),
    }
}

/// How many families [`family_and_place`] tells apart.
pub(crate) const FAMILIES: usize = 5;
