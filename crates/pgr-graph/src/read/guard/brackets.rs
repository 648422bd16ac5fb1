//! Bounds the nesting of JSON and of Turtle.

use std::io::{self, Read};

use super::refusal;
use crate::limits;

/// Follows a syntax far enough to tell its brackets from those in its strings.
pub(crate) trait Brackets {
    const MOST_LEVELS: usize;

    fn depth_after(&mut self, byte: u8) -> usize;

    /// The limit that was passed.
    fn limit(&self) -> usize {
        Self::MOST_LEVELS
    }
}

/// Passes text on until just before the bracket that is one too many, and then fails.
pub(crate) struct Shallow<R, B> {
    bytes: R,
    brackets: B,
    is_too_deep: bool,
}

impl<R, B> Shallow<R, B> {
    pub(crate) fn new(bytes: R, brackets: B) -> Self {
        Self { bytes, brackets, is_too_deep: false }
    }
}

impl<R: Read, B: Brackets> Read for Shallow<R, B> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_too_deep {
            return Err(refusal(limits::too_deep(self.brackets.limit())));
        }
        let len = self.bytes.read(buffer)?;
        let excess = buffer[..len].iter().position(|byte| self.brackets.depth_after(*byte) > B::MOST_LEVELS);
        self.is_too_deep = excess.is_some();
        if excess == Some(0) { self.read(buffer) } else { Ok(excess.unwrap_or(len)) }
    }
}

#[derive(Default)]
pub(crate) struct Json {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Brackets for Json {
    const MOST_LEVELS: usize = limits::JSON_NESTING;

    fn depth_after(&mut self, byte: u8) -> usize {
        match byte {
            _ if self.is_in_string => {
                self.is_in_string = self.is_escaped || byte != b'"';
                self.is_escaped = !self.is_escaped && byte == b'\\';
            }
            b'"' => self.is_in_string = true,
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth
    }
}

#[derive(Default)]
pub(crate) struct Turtle {
    depth: usize,
    /// Twice the number of open `<<`.
    angles: usize,
    place: Place,
    is_escaped: bool,
}

/// Refuses a piece of Turtle that is nested too deeply.
pub(crate) fn check_turtle(text: &str) -> Result<(), String> {
    let mut turtle = Turtle::default();
    let is_too_deep = text.bytes().any(|byte| turtle.depth_after(byte) > Turtle::MOST_LEVELS);
    if is_too_deep { Err(limits::too_deep(turtle.limit())) } else { Ok(()) }
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Outside,
    AfterPoint,
    AfterAngle,
    /// In an IRI, a comment or a short string, which this byte or the line ends.
    Until(u8),
    /// After this quote, once or twice.
    Opening(u8, usize),
    /// In a string of three such quotes, after this many.
    Long(u8, usize),
}

impl Brackets for Turtle {
    const MOST_LEVELS: usize = limits::RDF_NESTING;

    fn depth_after(&mut self, byte: u8) -> usize {
        use Place::{AfterAngle, AfterPoint, Long, Opening, Outside, Until};
        // An escaped byte is like any letter.
        let byte = if self.is_escaped && byte != b'\n' { b'a' } else { byte };
        self.is_escaped = byte == b'\\';
        self.place = match (self.place, byte) {
            (AfterAngle, b'<') => {
                self.angles += 2;
                Outside
            }
            (AfterAngle, _) => {
                if byte == b'>' {
                    Outside
                } else {
                    Until(b'>')
                }
            }
            (Long(quote, 2), _) if byte == quote => Outside,
            (Long(quote, run), _) => Long(quote, if byte == quote { run + 1 } else { 0 }),
            (Opening(quote, 1), _) if byte == quote => Opening(quote, 2),
            (Opening(quote, _), _) if byte == quote => Long(quote, 0),
            (Opening(quote, 1), _) => Until(quote),
            (Until(end), _) if byte == end || byte == b'\n' || byte == b'\r' => Outside,
            (Until(end), _) => Until(end),
            // A bad statement that is skipped may leave brackets open.
            (AfterPoint, b' ' | b'\n' | b'\r') => {
                (self.depth, self.angles) = (0, 0);
                Outside
            }
            (_, b'.') => AfterPoint,
            (_, b'<') => AfterAngle,
            (_, b'#') => Until(b'\n'),
            (_, b'"' | b'\'') => Opening(byte, 1),
            _ => {
                self.depth += usize::from(matches!(byte, b'[' | b'('));
                self.depth = self.depth.saturating_sub(matches!(byte, b']' | b')').into());
                self.angles = self.angles.saturating_sub((byte == b'>').into());
                Outside
            }
        };
        if self.angles > 2 * limits::TRIPLE_NESTING { usize::MAX } else { self.depth }
    }

    fn limit(&self) -> usize {
        if self.angles > 2 * limits::TRIPLE_NESTING { limits::TRIPLE_NESTING } else { Self::MOST_LEVELS }
    }
}
