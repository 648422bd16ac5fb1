//! Follows a pickle's instructions, which build its objects in the heap.

use std::io::{self, BufRead, Read};

use super::{
    CLASS, DICTIONARY, FLOAT, INTEGER, LIST, MARK, NONE, Object, POSITION_BYTES, Pickle, TEXT, TRUTH, object,
    position,
};
use crate::{limits, varint};

/// The classes that only hold data. Each is read as the plain container that it stands for.
const CONTAINERS: [(&str, u8); 6] = [
    ("defaultdict", DICTIONARY),
    ("OrderedDict", DICTIONARY),
    ("dict", DICTIONARY),
    ("list", LIST),
    ("set", LIST),
    ("frozenset", LIST),
];

pub(super) fn read(input: impl BufRead) -> io::Result<Pickle> {
    // Position 0 stands for "no batch".
    let mut machine =
        Machine { input, heap: vec![NONE], stack: Vec::new(), marks: Vec::new(), memo: Vec::new() };
    let root = machine.run().map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => invalid("the pickle ends too early"),
        _ => error,
    })?;
    if !machine.input.fill_buf()?.is_empty() {
        return Err(invalid("more follows the pickle; save one object in each file"));
    }
    Ok(Pickle { heap: machine.heap, root })
}

struct Machine<R> {
    input: R,
    heap: Vec<u8>,
    stack: Vec<usize>,
    marks: Vec<usize>,
    /// A position for each slot. Python fills them in order, with nearly every object.
    memo: Vec<[u8; POSITION_BYTES]>,
}

impl<R: BufRead> Machine<R> {
    fn run(&mut self) -> io::Result<usize> {
        while self.stack.len() + self.marks.len() <= limits::PICKLE_STACK {
            match self.unsigned(1)? as u8 {
                b'.' => return self.top(),
                code => self.step(code)?,
            }
        }
        Err(invalid(limits::past(limits::PICKLE_STACK, "objects and levels open at once in a pickle")))
    }

    /// The codes are those of Python's `pickletools`.
    fn step(&mut self, code: u8) -> io::Result<()> {
        match code {
            MARK => _ = self.unsigned(1)?,
            0x95 => _ = self.unsigned(8)?,
            b'(' => self.marks.push(self.stack.len()),
            0x94 => self.remember(self.memo.len())?,
            b'q' | b'r' => {
                let slot = self.unsigned(if code == b'q' { 1 } else { 4 })?;
                self.remember(slot as usize)?;
            }
            b'h' | b'j' => {
                let slot = self.unsigned(if code == b'h' { 1 } else { 4 })?;
                self.stack.push(position(self.memo.get(slot as usize).ok_or_else(damaged)?));
            }
            b'a' | b's' | b'e' | b'u' | 0x90 => {
                let items = match code {
                    b'a' => self.pop(1)?,
                    b's' => self.pop(2)?,
                    _ => self.pop_to_mark()?,
                };
                self.fill(&items)?;
            }
            b'N' => self.scalar(NONE, 0),
            0x88 | 0x89 => self.scalar(TRUTH, (code == 0x88).into()),
            b'K' | b'M' => {
                let number = self.unsigned(if code == b'K' { 1 } else { 2 })?;
                self.scalar(INTEGER, number);
            }
            b'J' | 0x8a => {
                let len = if code == b'J' { 4 } else { self.unsigned(1)? as usize };
                let (bits, unused) = (self.unsigned(len)?, (64 - 8 * len as u32) % 64);
                self.scalar(INTEGER, ((bits << unused) as i64 >> unused) as u64);
            }
            b'G' => {
                let bits = self.unsigned(8)?.swap_bytes();
                self.scalar(FLOAT, bits);
            }
            0x8c => self.text(1)?,
            b'X' => self.text(4)?,
            0x8d => self.text(8)?,
            b']' | b')' | 0x8f => self.container(LIST, &[])?,
            b'}' => self.container(DICTIONARY, &[])?,
            0x85..=0x87 | b't' | 0x91 => {
                let items = if let 0x85..=0x87 = code {
                    self.pop((code - 0x84).into())?
                } else {
                    self.pop_to_mark()?
                };
                self.container(LIST, &items)?;
            }
            b'c' => {
                let name = [self.line()?, self.line()?];
                self.class(code, &name)?;
            }
            0x93 => {
                let text = |at| {
                    if let Object::Text(text) = object(&self.heap, at) {
                        text.to_owned()
                    } else {
                        String::new()
                    }
                };
                let name: Vec<String> = self.stack.iter().rev().take(2).rev().map(|at| text(*at)).collect();
                self.pop(2)?;
                self.class(code, &name)?;
            }
            b'R' => self.instantiate(code)?,
            _ => return Err(refused(code)),
        }
        Ok(())
    }

    /// A little-endian integer of `len` bytes.
    fn unsigned(&mut self, len: usize) -> io::Result<u64> {
        let mut bytes = [0; 8];
        let used = bytes.get_mut(..len).ok_or_else(|| invalid("the pickle holds an integer past 64 bits"))?;
        self.input.read_exact(used)?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.input.by_ref().take(256).read_line(&mut line)?;
        Ok(line.trim_end().to_owned())
    }

    fn scalar(&mut self, tag: u8, bits: u64) {
        self.stack.push(self.heap.len());
        self.heap.push(tag);
        varint::put(&mut self.heap, bits);
    }

    fn text(&mut self, size_bytes: usize) -> io::Result<()> {
        let len = self.unsigned(size_bytes)?;
        if len > limits::LINE_BYTES as u64 {
            return Err(invalid(limits::too_long("a pickled string")));
        }
        self.scalar(TEXT, len);
        let start = self.heap.len();
        self.heap.resize(start + len as usize, 0);
        self.input.read_exact(&mut self.heap[start..])?;
        str::from_utf8(&self.heap[start..]).map(drop).map_err(|_| damaged())
    }

    fn container(&mut self, tag: u8, items: &[usize]) -> io::Result<()> {
        self.stack.push(self.heap.len());
        self.heap.push(tag);
        self.heap.extend([0; POSITION_BYTES]);
        self.fill(items)
    }

    fn fill(&mut self, items: &[usize]) -> io::Result<()> {
        let container = self.top()?;
        if !matches!((self.heap[container], items.len() % 2), (LIST, _) | (DICTIONARY, 0)) {
            return Err(damaged());
        }
        if !items.is_empty() {
            let (batch, previous) = (self.heap.len(), position(&self.heap[container + 1..]));
            let header = [if previous == 0 { 0 } else { batch - previous }, items.len()];
            for number in header.into_iter().chain(items.iter().map(|item| batch - item)) {
                varint::put(&mut self.heap, number as u64);
            }
            self.heap[container + 1..][..POSITION_BYTES].copy_from_slice(&stored(batch));
        }
        Ok(())
    }

    fn class(&mut self, code: u8, name: &[String]) -> io::Result<()> {
        let [module, name] = name else { return Err(damaged()) };
        let is_standard = matches!(module.as_str(), "collections" | "builtins" | "__builtin__");
        let (_, tag) =
            CONTAINERS.iter().find(|(known, _)| is_standard && known == name).ok_or_else(|| refused(code))?;
        self.scalar(CLASS, (*tag).into());
        Ok(())
    }

    /// A set comes with a list of its items. A dictionary is filled afterwards.
    fn instantiate(&mut self, code: u8) -> io::Result<()> {
        let parts = self.pop(2)?;
        let (CLASS, Object::List(arguments)) = (self.heap[parts[0]], object(&self.heap, parts[1])) else {
            return Err(refused(code));
        };
        let (tag, first) = (self.heap[parts[0] + 1], arguments.positions().next());
        match (tag, first.map(|at| (at, self.heap[at]))) {
            (LIST, Some((items, LIST))) => self.stack.push(items),
            (_, None | Some((_, CLASS | NONE))) => self.container(tag, &[])?,
            _ => return Err(refused(code)),
        }
        Ok(())
    }

    fn remember(&mut self, slot: usize) -> io::Result<()> {
        // Python 2 counts from 1.
        if slot > self.memo.len() + 1 {
            return Err(damaged());
        }
        self.memo.resize(self.memo.len().max(slot + 1), stored(0));
        self.memo[slot] = stored(self.top()?);
        Ok(())
    }

    fn top(&self) -> io::Result<usize> {
        self.stack.last().copied().ok_or_else(damaged)
    }

    fn pop(&mut self, count: usize) -> io::Result<Vec<usize>> {
        let start = self.stack.len().checked_sub(count).ok_or_else(damaged)?;
        Ok(self.stack.split_off(start))
    }

    fn pop_to_mark(&mut self) -> io::Result<Vec<usize>> {
        let count = self.marks.pop().and_then(|mark| self.stack.len().checked_sub(mark));
        self.pop(count.ok_or_else(damaged)?)
    }
}

fn stored(position: usize) -> [u8; POSITION_BYTES] {
    let bytes = (position as u64).to_le_bytes();
    std::array::from_fn(|at| bytes[at])
}

fn invalid(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

fn damaged() -> io::Error {
    invalid("the pickle is damaged")
}

fn refused(code: u8) -> io::Error {
    let rule = "only strings, numbers, lists and dictionaries are read, and nothing is run";
    invalid(format!("the pickle holds instruction {code:#04x}; {rule}"))
}
