//! Dates and numbers, and how they compare.

pub(crate) mod code;
mod date;
mod number;
mod quantity;
mod typed;
mod unit;

use std::cmp::Ordering;
use std::fmt;

pub use date::Date;
pub(crate) use number::plain_number;
pub use quantity::Quantity;
pub(crate) use typed::typed_value;
pub use unit::{Unit, units_in_prose};

use crate::name::unquoted;

/// The relative difference that arithmetic on doubles may leave between two spellings of a number.
pub(crate) const FLOAT_NOISE: f64 = 1e-13;

/// No date or number is spelt in more bytes than this.
const LONGEST_VALUE: usize = 100;

/// A date or number that a node or a claim stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A finite number, without its unit. Beside a date, a whole number is a year.
    Number(f64),
    /// A year, a month or a day.
    Date(Date),
}

impl Value {
    /// Reads a date or number as graph files spell them, if the whole text is one.
    ///
    /// ```
    /// use pgr_graph::Value;
    ///
    /// assert_eq!(Value::parse("18,500 km"), Some(Value::Number(18500.0)));
    /// assert_eq!(Value::parse("14 March 1879"), Value::parse("1879-03-14"));
    /// assert_eq!(Value::parse("101 Helena"), None);
    /// ```
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(number) = plain_number(text) {
            return Some(Self::Number(number));
        }
        let text = unquoted(text.trim()).trim();
        if text.len() > LONGEST_VALUE || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let text = text.replace('−', "-");
        number::parse(&text).map(Self::Number).or_else(|| Date::parse(&text).map(Self::Date))
    }

    /// Whether `stored` lies within this claimed value: 1955 matches 1955-04-18.
    ///
    /// `None` when it cannot be told: the claim is more precise than what is stored, or the two
    /// are of different kinds.
    pub fn matches(&self, stored: &Self) -> Option<bool> {
        if let (Self::Number(claimed), Self::Number(stored)) = (self, stored) {
            return compare_numbers(*claimed, *stored).map(Ordering::is_eq);
        }
        let (claimed, stored) = (self.as_date()?, stored.as_date()?);
        if claimed.compare_common_parts(&stored).is_ne() {
            return Some(false);
        }
        (claimed.precision() <= stored.precision()).then_some(true)
    }

    /// Which is smaller or earlier. `None` for different kinds, and for a date and a longer
    /// period that holds it.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if let (Self::Number(a), Self::Number(b)) = (self, other) {
            return compare_numbers(*a, *b);
        }
        let (a, b) = (self.as_date()?, other.as_date()?);
        let order = a.compare_common_parts(&b);
        (order.is_ne() || a.precision() == b.precision()).then_some(order)
    }

    /// The date, or the year that a whole number stands for.
    pub(crate) fn as_date(&self) -> Option<Date> {
        match *self {
            Self::Date(date) => Some(date),
            Self::Number(number) => {
                let year = number as i32;
                (f64::from(year) == number).then_some(Date { year, month: None, day: None })
            }
        }
    }
}

fn compare_numbers(a: f64, b: f64) -> Option<Ordering> {
    let is_exact = |number: f64| number.fract() == 0.0 && number.abs() < 1e15;
    let is_noise = !(is_exact(a) && is_exact(b)) && (a - b).abs() <= FLOAT_NOISE * a.abs().min(b.abs());
    if is_noise { Some(Ordering::Equal) } else { a.partial_cmp(&b) }
}

/// A form that [`Value::parse`] reads back. A date that is only a year comes back as that number.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if *number == 0.0 || (1e-6..1e15).contains(&number.abs()) => {
                write!(f, "{number}")
            }
            Self::Number(number) => write!(f, "{number:e}"),
            Self::Date(Date { year, month: None, .. }) => write!(f, "{year}"),
            Self::Date(date) => date.fmt(f),
        }
    }
}
