//! How stored values are spelt, by their logical type.

use std::fmt::{Display, Write};

use chrono::{DateTime, NaiveTime};
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::data_type::{ByteArray, Int96};
use parquet::schema::types::ColumnDescriptor;

use crate::limits;
use crate::read::records::Kind;
use crate::syntax::lines::is_space;

/// The widest decimals have 256 bits and 76 digits.
const DECIMAL_BYTES: usize = 32;
const DECIMAL_DIGITS: usize = 76;
const MILLIS: i64 = 1_000;
const MICROS: i64 = 1_000_000;
const NANOS: i64 = 1_000_000_000;

pub(super) enum Stored {
    Flag(bool),
    Int32(i32),
    Int64(i64),
    Int96(Int96),
    Float(f32),
    Double(f64),
    Bytes(ByteArray),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// What the stored type says. Bytes are text if they look it.
    Plain,
    Text,
    Unsigned,
    /// With so many digits after the point.
    Decimal(usize),
    Date,
    /// In so many parts of a second.
    Time(i64),
    Timestamp {
        parts: i64,
        is_utc: bool,
    },
    Uuid,
    HalfFloat,
    /// Shapes, intervals and the like.
    Other,
}

impl Meaning {
    pub(super) fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType as Old;
        let parts = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => MILLIS,
            TimeUnit::MICROS => MICROS,
            TimeUnit::NANOS => NANOS,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(time)), _) => {
                Self::Timestamp { parts: parts(&time.unit), is_utc: time.is_adjusted_to_u_t_c }
            }
            (Some(LogicalType::Time(time)), _) => Self::Time(parts(&time.unit)),
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Float16), _) => Self::HalfFloat,
            (Some(LogicalType::Decimal(_)), _) | (_, Old::DECIMAL) => {
                let scale = usize::try_from(column.type_scale()).ok();
                scale.filter(|scale| *scale <= DECIMAL_DIGITS).map_or(Self::Other, Self::Decimal)
            }
            (Some(LogicalType::Date), _) | (_, Old::DATE) => Self::Date,
            (Some(LogicalType::String), _) | (_, Old::UTF8 | Old::ENUM | Old::JSON) => Self::Text,
            (Some(LogicalType::Integer(integer)), _) if !integer.is_signed => Self::Unsigned,
            (_, Old::UINT_8 | Old::UINT_16 | Old::UINT_32 | Old::UINT_64) => Self::Unsigned,
            (_, Old::TIME_MILLIS) => Self::Time(MILLIS),
            (_, Old::TIME_MICROS) => Self::Time(MICROS),
            (_, Old::TIMESTAMP_MILLIS) => Self::Timestamp { parts: MILLIS, is_utc: true },
            (_, Old::TIMESTAMP_MICROS) => Self::Timestamp { parts: MICROS, is_utc: true },
            (_, Old::INTERVAL | Old::BSON) => Self::Other,
            (None | Some(LogicalType::Integer(_)), _) => Self::Plain,
            _ => Self::Other,
        }
    }

    /// Writes the value, if it has a spelling.
    pub(super) fn spell(self, value: &Stored, text: &mut String) -> Option<Kind> {
        let mut write = |kind, value: &dyn Display| write!(text, "{value}").ok().map(|()| kind);
        let whole = match *value {
            Stored::Int32(number) => Some(i64::from(number)),
            Stored::Int64(number) => Some(number),
            _ => None,
        };
        match (self, value) {
            (Self::Other, _) => None,
            (_, Stored::Flag(truth)) => write(Kind::Flag, truth),
            (_, Stored::Float(number)) if number.is_nan() => Some(Kind::Null),
            (_, Stored::Double(number)) if number.is_nan() => Some(Kind::Null),
            (_, Stored::Float(number)) => write(Kind::Number, number),
            (_, Stored::Double(number)) => write(Kind::Number, number),
            (_, Stored::Int96(time)) => write(Kind::Text, &timestamp(time.to_millis(), MILLIS, false)?),
            (Self::Unsigned, Stored::Int32(number)) => write(Kind::Number, &number.cast_unsigned()),
            (Self::Unsigned, Stored::Int64(number)) => write(Kind::Number, &number.cast_unsigned()),
            (Self::Decimal(scale), Stored::Bytes(bytes)) => {
                let digits = Some(bytes.data()).filter(|bytes| bytes.len() <= DECIMAL_BYTES)?;
                write(Kind::Number, &decimal(BigInt::from_signed_bytes_be(digits), scale))
            }
            (Self::Decimal(scale), _) => write(Kind::Number, &decimal(whole?, scale)),
            (Self::Date, _) => write(Kind::Text, &timestamp(whole?.checked_mul(86_400)?, 1, false)?),
            (Self::Timestamp { parts, is_utc }, _) => write(Kind::Text, &timestamp(whole?, parts, is_utc)?),
            (Self::Time(parts), _) => write(Kind::Text, &moment(whole?, parts)?.time()),
            (Self::Uuid, Stored::Bytes(bytes)) => {
                let hex = format!("{:032x}", u128::from_be_bytes(bytes.data().try_into().ok()?));
                write(Kind::Text, &[0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-"))
            }
            (Self::HalfFloat, Stored::Bytes(bytes)) => {
                let number = half::f16::from_le_bytes(bytes.data().try_into().ok()?);
                Self::Plain.spell(&Stored::Float(number.to_f32()), text)
            }
            (_, Stored::Bytes(bytes)) => {
                let is_binary = |c: char| c.is_control() && !c.is_whitespace();
                let is_text = |own: &&str| own.len() <= limits::LINE_BYTES && !own.contains(is_binary);
                let own =
                    str::from_utf8(bytes.data()).ok().filter(|own| self == Self::Text || is_text(own))?;
                write(Kind::Text, &own.trim_matches(is_space))
            }
            _ => write(Kind::Number, &whole?),
        }
    }
}

/// Without zeros at the end, which a wide type has more of than a number may have digits.
fn decimal(unscaled: impl Display, scale: usize) -> String {
    let signed = unscaled.to_string();
    let (sign, digits) = signed.split_at(usize::from(signed.starts_with('-')));
    let digits = format!("{digits:0>width$}", width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    format!("{sign}{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').to_owned()
}

fn moment(count: i64, parts: i64) -> Option<chrono::NaiveDateTime> {
    let nanos = count.rem_euclid(parts) * (NANOS / parts);
    Some(DateTime::from_timestamp(count.div_euclid(parts), nanos as u32)?.naive_utc())
}

/// Midnight without a zone is how pandas stores a day.
fn timestamp(count: i64, parts: i64, is_utc: bool) -> Option<String> {
    let moment = moment(count, parts)?;
    Some(match (moment.date(), moment.time()) {
        (date, NaiveTime::MIN) if !is_utc => date.to_string(),
        (date, time) => format!("{date}T{time}{}", if is_utc { "Z" } else { "" }),
    })
}
