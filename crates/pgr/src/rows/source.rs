//! Cuts a batch into its lines, or into the items of its JSON array.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use pgr_graph::syntax::encoding::as_western;

use crate::{Error, limits};

const OPENING_BYTES: usize = 64 << 10;
const ENDLESS_BYTES: usize = 16 * limits::LINE_BYTES;

/// Files that were joined end to end keep a byte-order mark at each seam, and old ones end in Ctrl-Z.
const MARKS: [char; 2] = ['\u{feff}', '\u{1a}'];

/// A line or an item, or why it cannot be read, with the line on which it starts.
pub(super) type Piece = (u64, Result<String, String>);

pub(super) struct Source<R> {
    reader: BufReader<R>,
    /// What was read to tell the format, and is to be read again.
    unread: VecDeque<u8>,
    /// Lines that were taken and not used.
    given_back: VecDeque<Piece>,
    line: u64,
    after_return: bool,
}

impl<R: Read> Source<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            reader: BufReader::new(reader),
            unread: VecDeque::new(),
            given_back: VecDeque::new(),
            line: 1,
            after_return: false,
        }
    }

    /// The next byte, with LF for any line end.
    fn byte(&mut self) -> io::Result<Option<u8>> {
        loop {
            let byte = match self.unread.pop_front() {
                Some(byte) => byte,
                None => {
                    let Some(&byte) = self.reader.fill_buf()?.first() else { return Ok(None) };
                    self.reader.consume(1);
                    byte
                }
            };
            if !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n') {
                self.line += u64::from(matches!(byte, b'\r' | b'\n'));
                return Ok(Some(if byte == b'\r' { b'\n' } else { byte }));
            }
        }
    }

    /// The text up to the end of the first line that is not blank, and whatever else has already arrived.
    /// Its lines end in LF. It waits for no more, since a pipe's writer may be waiting for the first record.
    pub(super) fn opening(&mut self) -> io::Result<String> {
        loop {
            let arrived = self.reader.fill_buf()?;
            let len = arrived.len();
            self.unread.extend(arrived);
            self.reader.consume(len);
            let opening = self.unread.make_contiguous().trim_ascii_start();
            if len == 0
                || opening.contains(&b'\n')
                || opening.contains(&b'\r')
                || self.unread.len() > OPENING_BYTES
            {
                let opening = String::from_utf8_lossy(self.unread.make_contiguous());
                return Ok(opening.replace("\r\n", "\n").replace('\r', "\n").replace(MARKS, ""));
            }
        }
    }

    pub(super) fn give_back(&mut self, lines: Vec<Piece>) {
        lines.into_iter().rev().for_each(|line| self.given_back.push_front(line));
    }

    pub(super) fn line(&mut self) -> io::Result<Option<Piece>> {
        if let Some(line) = self.given_back.pop_front() {
            return Ok(Some(line));
        }
        let (line, mut bytes) = (self.line, Kept::default());
        loop {
            match self.byte()? {
                None if bytes.is_empty() => return Ok(None),
                None | Some(b'\n') => return Ok(Some((line, bytes.text()))),
                Some(byte) => bytes.push(byte, line)?,
            }
        }
    }

    /// The next item of a JSON array. `is_inside` says whether the array's bracket is open.
    pub(super) fn item(&mut self, is_inside: &mut bool) -> io::Result<Option<Piece>> {
        let (mut line, mut bytes) = (self.line, Kept::default());
        let (mut depth, mut is_in_string, mut is_escaped) = (0usize, false, false);
        while let Some(byte) = self.byte()? {
            match byte {
                _ if is_in_string => {
                    is_in_string = is_escaped || byte != b'"';
                    is_escaped = !is_escaped && byte == b'\\';
                }
                _ if bytes.is_empty() && (byte.is_ascii_whitespace() || byte == 0x1a) => continue,
                b'[' if !*is_inside && bytes.is_empty() => {
                    *is_inside = true;
                    continue;
                }
                b',' | b']' if depth == 0 => {
                    *is_inside &= byte == b',';
                    if bytes.is_empty() {
                        continue;
                    }
                    return Ok(Some((line, bytes.text())));
                }
                b'"' => is_in_string = true,
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if bytes.is_empty() {
                line = self.line;
            }
            bytes.push(byte, line)?;
        }
        if std::mem::take(is_inside) {
            return Ok(Some((line, Err("the JSON array is not closed".to_owned()))));
        }
        Ok((!bytes.is_empty()).then(|| (line, Err("text follows the JSON array".to_owned()))))
    }
}

/// The bytes of a piece, up to the limit.
#[derive(Default)]
struct Kept {
    bytes: Vec<u8>,
    len: usize,
}

impl Kept {
    fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A piece that is too long is one bad row. One that shows no end is a failure, since it may have none.
    fn push(&mut self, byte: u8, line: u64) -> io::Result<()> {
        self.len += 1;
        self.bytes.extend((self.len <= limits::LINE_BYTES).then_some(byte));
        if self.len > ENDLESS_BYTES {
            return Err(io::Error::other(format!("line {line}: {}, and no end is in sight", too_long())));
        }
        Ok(())
    }

    fn text(self) -> Result<String, String> {
        if self.len > limits::LINE_BYTES {
            return Err(too_long().to_string());
        }
        match String::from_utf8(self.bytes).map_or_else(|error| as_western(error.as_bytes()), Some) {
            None => Err("the text is not UTF-8; save the file as UTF-8".to_owned()),
            Some(text) if text.contains('\0') => {
                Err("the line holds a NUL byte; save the file as UTF-8 text".to_owned())
            }
            Some(text) => Ok(text.trim_matches(MARKS).to_owned()),
        }
    }
}

fn too_long() -> Error {
    Error::limit("bytes in a line", limits::LINE_BYTES)
}
