//! A value as two numbers, for sorting and storing.

use crate::{Date, Value};

pub(crate) const NONE: u64 = 0;
const NUMBER: u64 = 1;
pub(crate) const DATE: u64 = 2;
const SIGN: u64 = 1 << 63;

/// A kind, and bits that sort as the values of that kind do.
pub(crate) type Code = (u64, u64);

pub(crate) fn encode(value: Value) -> Code {
    match value {
        Value::Number(number) => {
            // Adding zero turns -0 into 0.
            let bits = (number + 0.0).to_bits();
            (NUMBER, if bits & SIGN == 0 { bits | SIGN } else { !bits })
        }
        Value::Date(Date { year, month, day }) => {
            let day = month.and(day).unwrap_or(0);
            let year = u64::from(year.abs_diff(i32::MIN));
            (DATE, year << 16 | u64::from(month.unwrap_or(0)) << 8 | u64::from(day))
        }
    }
}

pub(crate) fn decode((kind, bits): Code) -> Option<Value> {
    match kind {
        NUMBER => {
            let number = f64::from_bits(if bits & SIGN == 0 { !bits } else { bits ^ SIGN });
            number.is_finite().then_some(Value::Number(number))
        }
        DATE => {
            let part = |shift: u32| Some((bits >> shift) as u8).filter(|part| *part > 0);
            let year = i32::MIN.wrapping_add_unsigned((bits >> 16) as u32);
            Some(Value::Date(Date { year, month: part(8), day: part(0) }))
        }
        _ => None,
    }
}
