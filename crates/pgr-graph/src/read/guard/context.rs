//! Bounds JSON-LD, whose parser also recurses when one term of a context is defined by another.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::brackets::{Brackets, Json};

const KEY: &[u8] = b"\"@context\"";

#[derive(Default)]
pub(crate) struct JsonLd {
    json: Json,
    depth: usize,
    /// How much of [`KEY`] has just been read.
    matched: usize,
    /// The depth of the object whose context is being read, and what there is of it so far.
    context: Option<(usize, Vec<u8>)>,
}

impl Brackets for JsonLd {
    const MOST_LEVELS: usize = Json::MOST_LEVELS;

    fn depth_after(&mut self, byte: u8) -> usize {
        let before = std::mem::replace(&mut self.depth, self.json.depth_after(byte));
        if let Some((_, text)) = &mut self.context {
            text.push(byte);
        } else if self.matched < KEY.len() {
            self.matched =
                if byte == KEY[self.matched] { self.matched + 1 } else { usize::from(byte == KEY[0]) };
        } else if !(byte == b':' || byte.is_ascii_whitespace()) {
            self.matched = 0;
            self.context = (self.depth > before).then(|| (before, vec![byte]));
        }
        let whole = self.context.take_if(|(depth, _)| *depth == self.depth);
        let is_too_deep = whole.is_some_and(|(_, text)| {
            serde_json::from_slice(&text).is_ok_and(|context| has_long_chain(&context))
        });
        if is_too_deep { usize::MAX } else { self.depth }
    }
}

fn has_long_chain(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_long_chain),
        Value::Object(terms) => is_chained(terms) || terms.values().any(has_long_chain),
        _ => false,
    }
}

/// Takes away the terms that need no other, a level at a time, and sees whether many are left.
fn is_chained(terms: &Map<String, Value>) -> bool {
    if terms.len() <= JsonLd::MOST_LEVELS {
        return false;
    }
    let mut left: HashMap<&str, Vec<&str>> =
        terms.iter().map(|(term, definition)| (term.as_str(), needs(term, definition))).collect();
    for _ in 0..JsonLd::MOST_LEVELS {
        let is_needy = |needs: &&Vec<&str>| needs.iter().any(|other| left.contains_key(other));
        left = left
            .iter()
            .filter(|(_, needs)| is_needy(needs))
            .map(|(term, needs)| (*term, needs.clone()))
            .collect();
    }
    left.len() > JsonLd::MOST_LEVELS
}

/// The names that a definition uses, whole or as prefixes.
fn needs<'a>(term: &'a str, definition: &'a Value) -> Vec<&'a str> {
    let parts = definition.as_object().into_iter().flat_map(Map::values).chain([definition]);
    let texts = parts.filter_map(Value::as_str).chain([term]);
    texts
        .flat_map(|text| [text, text.split(':').next().unwrap_or(text)])
        .filter(|name| *name != term)
        .collect()
}
