//! Units that a file gives apart from its numbers, as in `"units": {"rain": "mm"}`.

use foldhash::HashMap;

use super::field::Field;
use super::{Kind, Tape};
use crate::Unit;
use crate::name::lower_words;

/// By the words of a key, and those before "units" in `daily_units`.
#[derive(Default)]
pub(super) struct Units<'a>(HashMap<(String, String), &'a str>);

impl<'a> Units<'a> {
    /// Removes the fields that give units from those of a file's one record.
    pub(super) fn take(&mut self, tape: &'a Tape, fields: &mut Vec<Field>) {
        fields.retain(|field| {
            let (words, [(_, object)]) = (lower_words(&field.key), &field.values[..]) else { return true };
            let Some(scope) =
                words.strip_suffix("units").filter(|rest| rest.is_empty() || rest.ends_with(' '))
            else {
                return true;
            };
            let texts = || tape.members(*object).map(|(key, value)| (key, tape.text(value)));
            let known = || texts().filter(|(_, text)| Unit::parse(text).is_some());
            let gives_units = tape.kind(*object) == Kind::Object
                && tape.items(*object).all(|value| tape.kind(value) == Kind::Text)
                && known().next().is_some();
            if gives_units {
                self.0.extend(known().map(|(key, unit)| ((lower_words(key), scope.trim().to_owned()), unit)));
            }
            !gives_units
        });
    }

    /// The unit of the numbers under `key`, which lies directly within `parent`.
    pub(super) fn of(&self, key: &str, parent: &str) -> Option<&'a str> {
        if self.0.is_empty() {
            return None;
        }
        let words = lower_words(key);
        let measure = [" min", " max", " mean", " avg"].iter().find_map(|end| words.strip_suffix(end));
        let find = |key: &str| {
            let scopes = [lower_words(parent), String::new()];
            scopes.into_iter().find_map(|scope| self.0.get(&(key.to_owned(), scope)).copied())
        };
        find(&words).or_else(|| find(measure?))
    }
}
