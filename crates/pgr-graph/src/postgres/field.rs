//! A column as the server stores it: its text, and its value where its type gives one.

use crate::{Date, Value};

/// What separates an array's items in its text.
pub(super) const BETWEEN_ITEMS: char = '\x1f';
/// What is [trimmed] from a cell.
pub(super) const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
/// Arithmetic on a larger number could overflow, so it has no value.
pub(super) const LARGEST: f64 = 1e290;

#[derive(Clone)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) stored: Stored,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stored {
    Integer,
    /// With a declared precision, it cannot be infinite.
    Decimal {
        is_bounded: bool,
    },
    Real,
    Double,
    Boolean,
    /// A date or a timestamp.
    Day,
    Uuid,
    /// Text that is compared as it is, so that an index serves.
    Text,
    Array,
    /// Anything else, by its text without the spaces around it.
    Other,
}

impl Stored {
    /// None for bytes, documents, shapes and vectors.
    pub(super) fn of(type_name: &str, is_bounded: bool) -> Option<Self> {
        Some(match type_name {
            "int2" | "int4" | "int8" => Self::Integer,
            "numeric" => Self::Decimal { is_bounded },
            "float4" => Self::Real,
            "float8" => Self::Double,
            "bool" => Self::Boolean,
            "date" | "timestamp" | "timestamptz" => Self::Day,
            "uuid" => Self::Uuid,
            "text" | "varchar" => Self::Text,
            "bytea" | "json" | "jsonb" | "xml" | "hstore" | "tsvector" | "geometry" | "geography"
            | "vector" | "halfvec" | "_float4" | "_float8" | "_bytea" | "_json" | "_jsonb" => return None,
            _ if type_name.starts_with('_') => Self::Array,
            _ => Self::Other,
        })
    }

    /// What the server takes a cell with this text for.
    pub(super) fn value(self, text: &str) -> Option<Value> {
        match self {
            Self::Integer | Self::Decimal { .. } | Self::Real | Self::Double => {
                text.parse().ok().filter(|number: &f64| number.abs() < LARGEST).map(Value::Number)
            }
            Self::Boolean => Some(Value::Number(u8::from(text == "true").into())),
            Self::Day if text.ends_with("BC") => None,
            Self::Day => Date::parse(text.split(' ').next()?).map(Value::Date),
            Self::Uuid | Self::Text | Self::Array | Self::Other => None,
        }
    }

    pub(super) fn has_values(self) -> bool {
        !matches!(self, Self::Uuid | Self::Text | Self::Array | Self::Other)
    }

    /// Whether the server could give this text for a cell.
    pub(super) fn may_spell(self, text: &str) -> bool {
        match self {
            Self::Integer => text.parse::<i64>().is_ok_and(|number| number.to_string() == text),
            Self::Decimal { .. } | Self::Real | Self::Double => text.parse::<f64>().is_ok(),
            Self::Boolean => matches!(text, "true" | "false"),
            Self::Day => {
                text.ends_with("infinity") || text.get(..4).is_some_and(|year| year.parse::<u16>().is_ok())
            }
            Self::Uuid => {
                text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                    && text.bytes().all(|byte| matches!(byte, b'-' | b'0'..=b'9' | b'a'..=b'f'))
            }
            Self::Text | Self::Array | Self::Other => !text.contains('\0'),
        }
    }

    /// The SQL type in which cells are equal just when their texts are.
    pub(super) fn exact_type(self) -> Option<&'static str> {
        match self {
            Self::Integer => Some("bigint"),
            Self::Uuid => Some("uuid"),
            Self::Text => Some("text"),
            _ => None,
        }
    }
}

impl Field {
    pub(super) fn raw(&self, alias: &str) -> String {
        format!("{alias}.{}", quoted(&self.name))
    }

    pub(super) fn text(&self, alias: &str) -> String {
        let raw = self.raw(alias);
        match self.stored {
            Stored::Text => raw,
            Stored::Array => format!("array_to_string({raw}, chr({}))", u32::from(BETWEEN_ITEMS)),
            Stored::Other => trimmed(&raw),
            _ => format!("CAST({raw} AS text)"),
        }
    }

    /// What its values are compared and sorted by.
    pub(super) fn measure(&self, alias: &str) -> String {
        match self.stored {
            Stored::Boolean => format!("CAST({} AS integer)", self.raw(alias)),
            // Widened directly, 0.1 would be 0.100000001.
            Stored::Real => format!("CAST({} AS double precision)", self.text(alias)),
            _ => self.raw(alias),
        }
    }

    /// That a cell which is not missing has a [value](Stored::value). None if every one has.
    pub(super) fn has_value(&self, alias: &str) -> Option<String> {
        let raw = self.raw(alias);
        match self.stored {
            Stored::Integer | Stored::Boolean => None,
            Stored::Day => Some(format!("({raw} >= DATE '0001-01-01' AND {raw} < DATE '10000-01-01')")),
            _ => Some(format!("(abs({raw}) < {LARGEST:e})")),
        }
    }
}

pub(super) fn trimmed(sql: &str) -> String {
    format!(r"btrim(CAST({sql} AS text), E' \t\r\n')")
}

pub(super) fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}
