//! Python pickles, read as data. Only strings, numbers, lists and dictionaries are built: an instruction
//! that would import or call something is refused.

use std::collections::HashMap;

use serde_json::Value;

use crate::limits;

/// The first byte of every pickle since protocol 2. No UTF-8 text starts with it.
pub(super) const MARK: u8 = 0x80;

const DEPTH: usize = 16;
/// Bounds memory, since one byte can make an object. That is room for about 350,000 of FactKG's claims.
const INSTRUCTIONS: usize = 24_000_000;

type Read<T> = Result<T, String>;

/// Containers hold positions in [`Pickle::objects`], because a pickle may share and later fill them.
enum Object {
    Null,
    Truth(bool),
    Integer(i64),
    Float(f64),
    Text(Box<str>),
    List(Vec<u32>),
    /// Keys and values in turn.
    Dictionary(Vec<u32>),
}

/// A pickled dictionary, which yields its entries as JSON.
pub(super) struct Pickle {
    objects: Vec<Object>,
    entries: std::vec::IntoIter<u32>,
}

impl Pickle {
    pub(super) fn parse(bytes: &[u8]) -> Read<Self> {
        let mut machine = Machine { rest: bytes, ..Machine::default() };
        let root = machine.run()?;
        let Object::Dictionary(entries) = &machine.objects[root as usize] else {
            return Err("the pickle does not hold a dictionary of claims".into());
        };
        Ok(Self { entries: entries.clone().into_iter(), objects: machine.objects })
    }

    /// `room` bounds the result: shared objects can make a small file unfold without end.
    fn json(&self, at: u32, depth: usize, room: &mut usize) -> Read<Value> {
        let object = &self.objects[at as usize];
        let size = size_of::<Value>() + if let Object::Text(text) = object { text.len() } else { 0 };
        *room = room
            .checked_sub(size)
            .ok_or_else(|| format!("past the limit of {} bytes in an entry", limits::LINE_BYTES))?;
        if depth > DEPTH {
            return Err(format!("past the limit of {DEPTH} levels of nesting"));
        }
        let mut inner = |at: &u32| self.json(*at, depth + 1, room);
        Ok(match object {
            Object::Null => Value::Null,
            Object::Truth(truth) => (*truth).into(),
            Object::Integer(number) => (*number).into(),
            Object::Float(number) => (*number).into(),
            Object::Text(text) => (**text).into(),
            Object::List(items) => Value::Array(items.iter().map(inner).collect::<Read<_>>()?),
            Object::Dictionary(items) => {
                let entry = |pair: &[u32]| match inner(&pair[0])? {
                    Value::String(key) => Ok((key, inner(&pair[1])?)),
                    key => Ok((key.to_string(), inner(&pair[1])?)),
                };
                Value::Object(items.chunks_exact(2).map(entry).collect::<Read<_>>()?)
            }
        })
    }
}

impl Iterator for Pickle {
    type Item = Read<(Value, Value)>;

    fn next(&mut self) -> Option<Self::Item> {
        let (key, value, mut room) = (self.entries.next()?, self.entries.next()?, limits::LINE_BYTES);
        Some(self.json(key, 0, &mut room).and_then(|key| Ok((key, self.json(value, 0, &mut room)?))))
    }
}

#[derive(Default)]
struct Machine<'a> {
    rest: &'a [u8],
    objects: Vec<Object>,
    stack: Vec<u32>,
    marks: Vec<usize>,
    memo: HashMap<usize, u32>,
}

impl<'a> Machine<'a> {
    fn run(&mut self) -> Read<u32> {
        for _ in 0..INSTRUCTIONS {
            match self.take(1)?[0] {
                b'.' => return self.top(),
                code => self.step(code)?,
            }
        }
        Err(format!("the pickle is past the limit of {INSTRUCTIONS} instructions"))
    }

    /// The codes are those of Python's `pickletools`.
    fn step(&mut self, code: u8) -> Read<()> {
        let object = match code {
            MARK => return self.take(1).map(drop),
            0x95 => return self.take(8).map(drop),
            b'(' => {
                self.marks.push(self.stack.len());
                return Ok(());
            }
            0x94 | b'q' | b'r' => {
                let slot =
                    if code == 0x94 { self.memo.len() } else { self.size(if code == b'q' { 1 } else { 4 })? };
                self.memo.insert(slot, self.top()?);
                return Ok(());
            }
            b'h' | b'j' => {
                let slot = self.size(if code == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&slot).ok_or_else(damaged)?);
                return Ok(());
            }
            b'a' => return self.pop(1).and_then(|items| self.fill(items)),
            b's' => return self.pop(2).and_then(|items| self.fill(items)),
            b'e' | b'u' | 0x90 => return self.pop_to_mark().and_then(|items| self.fill(items)),
            b'N' => Object::Null,
            0x88 | 0x89 => Object::Truth(code == 0x88),
            b'K' => Object::Integer(self.size(1)? as i64),
            b'M' => Object::Integer(self.size(2)? as i64),
            b'J' => Object::Integer(i32::from_le_bytes(self.array()?).into()),
            b'G' => Object::Float(f64::from_be_bytes(self.array()?)),
            0x8c => self.text(1)?,
            b'X' => self.text(4)?,
            0x8d => self.text(8)?,
            b']' | b')' | 0x8f => Object::List(Vec::new()),
            0x85..=0x87 => Object::List(self.pop(usize::from(code - 0x84))?),
            b't' | 0x91 => Object::List(self.pop_to_mark()?),
            b'}' => Object::Dictionary(Vec::new()),
            _ => {
                let rule = "only strings, numbers, lists and dictionaries are read, and nothing is run";
                return Err(format!("the pickle holds instruction {code:#04x}; {rule}"));
            }
        };
        self.stack.push(self.objects.len() as u32);
        self.objects.push(object);
        Ok(())
    }

    fn take(&mut self, count: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| "the pickle ends too early".to_owned())
    }

    fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| damaged())
    }

    fn size(&mut self, bytes: usize) -> Read<usize> {
        let size = self.take(bytes)?.iter().rev().fold(0, |size, &byte| size << 8 | u64::from(byte));
        size.try_into().map_err(|_| damaged())
    }

    fn text(&mut self, size_bytes: usize) -> Read<Object> {
        let size = self.size(size_bytes)?;
        Ok(Object::Text(str::from_utf8(self.take(size)?).map_err(|_| damaged())?.into()))
    }

    fn top(&self) -> Read<u32> {
        self.stack.last().copied().ok_or_else(damaged)
    }

    fn pop(&mut self, count: usize) -> Read<Vec<u32>> {
        let start = self.stack.len().checked_sub(count).ok_or_else(damaged)?;
        Ok(self.stack.split_off(start))
    }

    fn pop_to_mark(&mut self) -> Read<Vec<u32>> {
        let count = self.marks.pop().and_then(|mark| self.stack.len().checked_sub(mark));
        self.pop(count.ok_or_else(damaged)?)
    }

    fn fill(&mut self, items: Vec<u32>) -> Read<()> {
        let top = self.top()?;
        match &mut self.objects[top as usize] {
            Object::List(held) => held.extend(items),
            Object::Dictionary(held) if items.len().is_multiple_of(2) => held.extend(items),
            _ => return Err(damaged()),
        }
        Ok(())
    }
}

fn damaged() -> String {
    "the pickle is damaged".into()
}
