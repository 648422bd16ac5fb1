//! Nested values, packed one after another in fewer bytes than their JSON takes.

use crate::spill::Interner;
use crate::{limits, varint};

/// A list or an object starts with its kind, where it ends, and how many members it has.
const OPENING_BYTES: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Flag,
    Number,
    Text,
    List,
    Object,
}

/// Where a value starts on its tape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Node(u32);

#[derive(Default)]
pub(crate) struct Tape {
    bytes: Vec<u8>,
    numbers: Interner,
    keys: Vec<Box<str>>,
}

impl Tape {
    /// The value that is written next.
    pub(crate) fn next(&self) -> Node {
        Node(self.bytes.len() as u32)
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Forgets `node` and all that follows it.
    pub(crate) fn rewind(&mut self, node: Node) {
        self.bytes.truncate(node.0 as usize);
        if self.bytes.is_empty() && self.keys.len() > limits::RECORD_COLUMNS {
            *self = Self::default();
        }
    }

    fn check(&self, more: usize) -> Result<(), String> {
        let is_full = self.bytes.len() + more > limits::RECORD_BYTES || self.numbers.bytes() > Interner::ROOM;
        if is_full { Err(limits::too_many_records()) } else { Ok(()) }
    }

    pub(crate) fn put(&mut self, kind: Kind, text: &str) -> Result<(), String> {
        self.check(text.len())?;
        self.bytes.push(kind as u8);
        varint::put_string(&mut self.bytes, text.as_bytes());
        Ok(())
    }

    /// In an object, this comes before each value.
    pub(crate) fn put_key(&mut self, key: &str) {
        let number = self.numbers.number(key.as_bytes());
        if number as usize == self.keys.len() {
            self.keys.push(key.into());
        }
        varint::put(&mut self.bytes, number.into());
    }

    /// Starts a list or an object, whose members follow until it is closed.
    pub(crate) fn open(&mut self, kind: Kind) -> Result<Node, String> {
        self.check(OPENING_BYTES)?;
        let node = self.next();
        self.bytes.push(kind as u8);
        self.bytes.extend([0; OPENING_BYTES - 1]);
        Ok(node)
    }

    pub(crate) fn close(&mut self, node: Node, members: u32) {
        let (start, end) = (node.0 as usize, self.next().0);
        self.bytes[start + 1..start + 5].copy_from_slice(&end.to_le_bytes());
        self.bytes[start + 5..start + OPENING_BYTES].copy_from_slice(&members.to_le_bytes());
    }

    pub(crate) fn kind(&self, node: Node) -> Kind {
        use Kind::{Flag, List, Null, Number, Object, Text};
        [Null, Flag, Number, Text, List, Object][usize::from(self.bytes[node.0 as usize])]
    }

    pub(crate) fn is_nested(&self, node: Node) -> bool {
        matches!(self.kind(node), Kind::List | Kind::Object)
    }

    /// Whether it is null, blank, or has no members.
    pub(crate) fn is_empty(&self, node: Node) -> bool {
        self.len(node) == 0 && self.text(node).is_empty()
    }

    /// Empty for null, a list and an object.
    pub(crate) fn text(&self, node: Node) -> &str {
        if self.is_nested(node) { "" } else { str::from_utf8(self.scalar(node).0).unwrap_or_default() }
    }

    /// The number of a list's items or an object's fields.
    pub(crate) fn len(&self, node: Node) -> usize {
        if self.is_nested(node) { self.word(node.0 + 5) as usize } else { 0 }
    }

    /// A list's items or an object's values.
    pub(crate) fn items(&self, node: Node) -> impl Iterator<Item = Node> + Clone {
        self.members(node).map(|(_, value)| value)
    }

    /// The same with their keys, which are empty in a list.
    pub(crate) fn members(&self, node: Node) -> impl Iterator<Item = (&str, Node)> + Clone {
        let (has_keys, mut at) = (self.kind(node) == Kind::Object, node.0 + OPENING_BYTES as u32);
        (0..self.len(node)).map(move |_| {
            let mut rest = &self.bytes[at as usize..];
            let key = has_keys.then(|| varint::take(&mut rest)).flatten();
            let value = Node((self.bytes.len() - rest.len()) as u32);
            at = if self.is_nested(value) { self.word(value.0 + 1) } else { self.scalar(value).1 };
            (key.map_or("", |key| &*self.keys[key as usize]), value)
        })
    }

    /// Its text, and where it ends.
    fn scalar(&self, node: Node) -> (&[u8], u32) {
        let mut rest = &self.bytes[node.0 as usize + 1..];
        let text = varint::take_string(&mut rest).unwrap_or_default();
        (text, (self.bytes.len() - rest.len()) as u32)
    }

    fn word(&self, at: u32) -> u32 {
        self.bytes[at as usize..].first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes))
    }
}
