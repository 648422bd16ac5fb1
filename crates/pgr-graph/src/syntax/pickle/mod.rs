//! Python pickles, read as data.
//!
//! Only strings, numbers, lists and dictionaries are built. Nothing is imported or called, and a pickle that
//! asks for that is refused.
//!
//! `serde-pickle` refuses a `defaultdict`, and copies shared objects: on a graph it took over three times the memory.

mod machine;

use std::io::{self, BufRead};

use crate::varint;

/// The first byte of every pickle since protocol 2. No UTF-8 text starts with it.
pub const MARK: u8 = 0x80;

/// Positions in the heap are stored in this many bytes, which reach 1 TiB.
const POSITION_BYTES: usize = 5;

// An object in the heap is one of these tags and then its content. A container's content is the position of
// its last batch of items. A batch is the distance back to the batch before it (or 0), a count, and the
// distance back to each item. So a container can be shared and filled later, as a pickle may do.
const NONE: u8 = 0;
const TRUTH: u8 = 1;
const INTEGER: u8 = 2;
const FLOAT: u8 = 3;
const TEXT: u8 = 4;
const LIST: u8 = 5;
const DICTIONARY: u8 = 6;
const CLASS: u8 = 7;

/// The objects of one pickle, packed into a few bytes each.
pub struct Pickle {
    heap: Vec<u8>,
    root: usize,
}

/// A value in a [`Pickle`]. Containers may be shared, and may hold themselves.
#[derive(Clone, Copy)]
pub enum Object<'a> {
    /// `None`, or the name of a container class.
    None,
    /// A `bool`.
    Truth(bool),
    /// An `int`.
    Integer(i64),
    /// A `float`.
    Float(f64),
    /// A `str`.
    Text(&'a str),
    /// A list, tuple or set.
    List(Items<'a>),
    /// A dictionary: its keys and values in turn.
    Dictionary(Items<'a>),
}

/// What a container holds.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    heap: &'a [u8],
    container: usize,
}

impl<'a> Items<'a> {
    /// The items, in order.
    pub fn iter(self) -> impl Iterator<Item = Object<'a>> {
        self.positions().map(move |at| object(self.heap, at))
    }

    /// The items two at a time, as a dictionary's keys and values.
    pub fn pairs(self) -> impl Iterator<Item = (Object<'a>, Object<'a>)> {
        let mut items = self.iter();
        std::iter::from_fn(move || items.next().zip(items.next()))
    }

    fn positions(self) -> impl Iterator<Item = usize> + 'a {
        let mut batches = Vec::new();
        let mut batch = position(&self.heap[self.container + 1..]);
        while batch != 0 {
            let mut bytes = &self.heap[batch..];
            let back = number(&mut bytes);
            batches.push((batch, bytes));
            batch = if back == 0 { 0 } else { batch - back };
        }
        batches
            .into_iter()
            .rev()
            .flat_map(|(batch, mut bytes)| (0..number(&mut bytes)).map(move |_| batch - number(&mut bytes)))
    }
}

fn number(bytes: &mut &[u8]) -> usize {
    varint::take(bytes).unwrap_or(0) as usize
}

fn position(bytes: &[u8]) -> usize {
    bytes[..POSITION_BYTES].iter().rev().fold(0, |position, &byte| position << 8 | usize::from(byte))
}

fn object(heap: &[u8], at: usize) -> Object<'_> {
    let mut content = &heap[at + 1..];
    let mut bits = || varint::take(&mut content).unwrap_or(0);
    match heap[at] {
        TRUTH => Object::Truth(bits() != 0),
        INTEGER => Object::Integer(bits() as i64),
        FLOAT => Object::Float(f64::from_bits(bits())),
        TEXT => Object::Text(
            varint::take_string(&mut content).and_then(|text| str::from_utf8(text).ok()).unwrap_or(""),
        ),
        LIST => Object::List(Items { heap, container: at }),
        DICTIONARY => Object::Dictionary(Items { heap, container: at }),
        _ => Object::None,
    }
}

impl Pickle {
    /// Reads one pickle of protocol 2 or later. What is wrong with it is an error of kind `InvalidData`.
    pub fn read(input: impl BufRead) -> io::Result<Self> {
        machine::read(input)
    }

    /// The object that was pickled.
    pub fn root(&self) -> Object<'_> {
        object(&self.heap, self.root)
    }

    /// The bytes of memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.heap.len()
    }
}
