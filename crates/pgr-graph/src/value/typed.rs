//! Literals whose XML Schema datatype gives them a value that their text alone does not.

use super::Value;
use super::date::without_zone;
use super::number::EXACT_DIGITS;

const NUMBERS: &str = "decimal integer long int short byte double float nonNegativeInteger positiveInteger \
    nonPositiveInteger negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte";

/// The year `0800` or `1929+02:00`, or the number `007` or `5.`.
pub(crate) fn typed_value(text: &str, datatype: &str) -> Option<Value> {
    let (text, datatype) = (text.trim(), datatype.strip_prefix("http://www.w3.org/2001/XMLSchema#")?);
    let number = if datatype == "gYear" { without_zone(text) } else { text };
    let unsigned = number.trim_start_matches(['+', '-']);
    let is_unusual = number != text
        || matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..])
        || unsigned.split_once('.').is_some_and(|(_, rest)| !rest.starts_with(|c: char| c.is_ascii_digit()));
    if !is_unusual || !(datatype == "gYear" || NUMBERS.split(' ').any(|known| known == datatype)) {
        return None;
    }
    let is_exact = unsigned.contains(['.', 'e', 'E']) || unsigned.trim_matches('0').len() <= EXACT_DIGITS;
    number.parse().ok().filter(|number: &f64| is_exact && number.is_finite()).map(Value::Number)
}
