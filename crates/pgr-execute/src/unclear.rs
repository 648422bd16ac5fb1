//! Stored values that neither bear a claim out nor refute it.

use pgr_graph::{Node, Value};

/// Whether it cannot be told that `stored` is not the claimed value: it is less precise, of another kind, or a
/// text that was not understood but holds the claimed year or number, as "c. 1929" does.
pub(crate) fn may_be(stored: &Node, claimed: &Value) -> bool {
    if let Some(value) = &stored.value {
        return claimed.matches(value).is_none();
    }
    let digits = match claimed {
        Value::Number(number) => number.abs().trunc().to_string(),
        Value::Date(date) => date.year.unsigned_abs().to_string(),
        _ => return false,
    };
    let is_claimed =
        |word: &str| !word.is_empty() && word.trim_start_matches('0') == digits.trim_start_matches('0');
    stored.iri.is_none() && stored.spelling.split(|c: char| !c.is_alphanumeric()).any(is_claimed)
}

/// Wikidata's "unknown value" is a blank node, or the IRI that a server gives one.
pub(crate) fn is_unknown_value(node: &Node) -> bool {
    node.iri.as_ref().map_or(node.spelling.starts_with("_:"), |iri| iri.contains("/.well-known/genid/"))
}
