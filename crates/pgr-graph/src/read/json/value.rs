//! From the JSON parser to a tape, with no tree between them.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::limits;
use crate::read::guard::Watch;
use crate::read::records::{Kind, Node, Tape};
use crate::syntax::lines::is_space;

/// Puts a value on the tape.
pub(super) struct Value<'a> {
    pub(super) tape: &'a mut Tape,
    /// Is told of each value.
    pub(super) watch: Option<&'a Watch>,
    pub(super) depth: usize,
}

impl Value<'_> {
    fn put<E: Error>(self, kind: Kind, text: &str) -> Result<(), E> {
        self.tape.put(kind, text).map_err(E::custom)
    }

    fn open<E: Error>(&mut self, kind: Kind) -> Result<Node, E> {
        if self.depth == limits::JSON_NESTING {
            return Err(E::custom(limits::too_deep(limits::JSON_NESTING)));
        }
        self.tape.open(kind).map_err(E::custom)
    }

    fn member(&mut self) -> Value<'_> {
        Value { tape: self.tape, watch: self.watch, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.watch.inspect(|watch| watch.note_result());
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.put(Kind::Null, "")
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<(), E> {
        self.put(Kind::Flag, if truth { "true" } else { "false" })
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.put(Kind::Number, &number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.put(Kind::Number, &number.to_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.put(Kind::Number, &serde_json::Value::from(number).to_string())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.put(Kind::Text, text.trim_matches(is_space))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let (list, mut count) = (self.open(Kind::List)?, 0);
        while items.next_element_seed(self.member())?.is_some() {
            count += 1;
        }
        self.tape.close(list, count);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let (object, mut count) = (self.open(Kind::Object)?, 0);
        while fields.next_key_seed(Key(self.tape))?.is_some() {
            fields.next_value_seed(self.member())?;
            count += 1;
        }
        self.tape.close(object, count);
        Ok(())
    }
}

struct Key<'a>(&'a mut Tape);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<(), E> {
        self.0.put_key(key);
        Ok(())
    }
}
