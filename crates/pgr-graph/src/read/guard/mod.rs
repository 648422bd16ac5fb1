//! Readers that stand between a file and a library's parser, and refuse what is past a limit before the
//! parser spends memory or stack on it.

mod brackets;
mod context;
mod xml;

use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;

pub(super) use brackets::{Shallow, Turtle, check_turtle};
pub(super) use context::JsonLd;
pub(super) use xml::BoundedXml;

use crate::{GraphError, limits};

fn refusal(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

/// Follows what a parser has been given: the line, and the bytes since its last result.
pub(super) struct Watch {
    /// What a result is, with its article.
    result: &'static str,
    line_ends: Cell<u64>,
    /// `None` where the parser may need the whole file for its first result.
    unused_bytes: Cell<Option<usize>>,
}

impl Watch {
    pub(super) fn of_each(result: &'static str) -> Self {
        Self { result, line_ends: Cell::new(0), unused_bytes: Cell::new(Some(0)) }
    }

    /// The parser itself bounds each `token`.
    pub(super) fn of_lines(token: &'static str) -> Self {
        Self { unused_bytes: Cell::new(None), ..Self::of_each(token) }
    }

    pub(super) fn follow(&self, bytes: impl Read) -> impl Read {
        Watched { watch: self, bytes }
    }

    pub(super) fn note_result(&self) {
        self.unused_bytes.set(self.unused_bytes.get().map(|_| 0));
    }

    pub(super) fn line(&self) -> u64 {
        self.line_ends.get() + 1
    }

    /// A guard's refusal gets its line.
    pub(super) fn error(&self, path: &Path, cause: io::Error) -> GraphError {
        match cause.kind() {
            io::ErrorKind::InvalidData => GraphError::bad_line(path, self.line(), cause.to_string()),
            // The parsers' buffers have the same limit.
            io::ErrorKind::OutOfMemory => {
                GraphError::bad_line(path, self.line(), limits::too_long(self.result))
            }
            _ => GraphError::read(path, cause),
        }
    }
}

struct Watched<'a, R> {
    watch: &'a Watch,
    bytes: R,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Watch { result, line_ends, unused_bytes } = self.watch;
        if unused_bytes.get() > Some(limits::LINE_BYTES) {
            return Err(refusal(limits::too_long(result)));
        }
        let len = self.bytes.read(buffer)?;
        line_ends.update(|ends| ends + memchr::memchr_iter(b'\n', &buffer[..len]).count() as u64);
        unused_bytes.update(|bytes| bytes.map(|bytes| bytes + len));
        Ok(len)
    }
}
