//! Splits delimited text into rows of fields, for graph files and for batches.
//!
//! The `csv` crate lets a quote that is never closed swallow the rows after it, with no error. Here that is a bad
//! line: the one on which its row starts.

use std::borrow::Cow;

use memchr::memchr;

use super::lines::{first_line, is_space, last_line_end, line_ends};

/// Why a row cannot be split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadQuote {
    #[error("a quote opens here and is not closed")]
    Unclosed,
    #[error("text follows a closing quote; quote the whole field and double the quotes in it")]
    TextAfter,
}

/// Least likely inside a field first.
pub const SEPARATORS: [char; 4] = ['\t', '|', ';', ','];

/// How a file separates its fields.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub separator: char,
    /// Whether double quotes wrap a field, rather than being part of it.
    pub quoting: bool,
}

impl Dialect {
    /// The fields of the first row of `text`, without the space around them.
    pub fn split(self, text: &str) -> Result<Vec<Cow<'_, str>>, BadQuote> {
        let mut fields = Vec::new();
        Rows::new(text, 1, self).split(&mut fields).map(|_| fields)
    }

    /// Where the last whole row ends, in bytes that start with a row.
    pub(crate) fn last_row_end(self, bytes: &[u8]) -> Option<usize> {
        let mut separator = [0; 4];
        let separator = self.separator.encode_utf8(&mut separator).as_bytes();
        let starts_field = |mut before: &[u8]| loop {
            match before {
                [] | [.., b'\n' | b'\r'] => return true,
                _ if before.ends_with(separator) => return true,
                [rest @ .., b' ' | b'\t'] => before = rest,
                _ => return false,
            }
        };
        let (mut end, mut at) = (None, 0);
        loop {
            let quote = self.quoting.then(|| memchr(b'"', &bytes[at..])).flatten().map(|quote| at + quote);
            end =
                last_line_end(&bytes[at..quote.unwrap_or(bytes.len())]).map(|line_end| at + line_end).or(end);
            let Some(quote) = quote else { return end };
            at = quote + 1;
            if starts_field(&bytes[..quote]) {
                let Some(len) = quoted_len(&bytes[at..]) else { return end };
                at += len + 1;
            }
        }
    }
}

/// The bytes before the closing quote.
fn quoted_len(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// A row of a table.
#[derive(Clone, Default)]
pub(crate) struct Row<'a> {
    /// The line on which it starts.
    pub(crate) line: u64,
    /// Its fields, without the space around them.
    pub(crate) fields: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    /// The number of fields that are not empty.
    pub(crate) fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }

    /// A field, which is empty if the row is shorter.
    pub(crate) fn field(&self, at: usize) -> &str {
        self.fields.get(at).map_or("", |field| field)
    }
}

pub(crate) struct Rows<'a> {
    rest: &'a str,
    dialect: Dialect,
    line: u64,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(text: &'a str, first_line: u64, dialect: Dialect) -> Self {
        Self { rest: text, dialect, line: first_line }
    }

    /// Reads the next row that is not blank into `row`. After a bad row, reading goes on at its second line.
    pub(crate) fn next_into(&mut self, row: &mut Row<'a>) -> Option<Result<(), BadQuote>> {
        while !self.rest.is_empty() {
            row.line = self.line;
            row.fields.clear();
            let split = self.split(&mut row.fields);
            let (len, lines) = split.unwrap_or_else(|_| (first_line(self.rest.as_bytes()).1, 1));
            self.rest = &self.rest[len..];
            self.line += lines;
            if split.is_err() || row.filled() > 0 {
                return Some(split.map(drop));
            }
        }
        None
    }

    /// The rows that can be read.
    pub(crate) fn good(mut self) -> Vec<Row<'a>> {
        let (mut rows, mut row) = (Vec::new(), Row::default());
        while let Some(result) = self.next_into(&mut row) {
            rows.extend(result.is_ok().then(|| row.clone()));
        }
        rows
    }

    pub(crate) fn all_are_good(mut self) -> bool {
        let mut row = Row::default();
        std::iter::from_fn(|| self.next_into(&mut row)).all(|split| split.is_ok())
    }

    /// Splits the first row, and returns how many bytes and lines it takes.
    fn split(&self, fields: &mut Vec<Cow<'a, str>>) -> Result<(usize, u64), BadQuote> {
        let (text, Dialect { separator, quoting }) = (self.rest, self.dialect);
        let (mut at, mut lines) = (0, 1);
        let (mut line_end, mut next_line) = first_line(text.as_bytes());
        loop {
            at = line_end - text[at..line_end].trim_start_matches(|c| is_space(c) && c != separator).len();
            let mut quoted = None;
            if quoting && text[at..line_end].starts_with('"') {
                let len = quoted_len(&text.as_bytes()[at + 1..]).ok_or(BadQuote::Unclosed)?;
                quoted = Some(&text[at + 1..][..len]);
                let closed = at + len + 2;
                if closed > line_end {
                    lines += line_ends(&text.as_bytes()[at..closed]);
                    let (end, next) = first_line(&text.as_bytes()[closed..]);
                    (line_end, next_line) = (closed + end, closed + next);
                }
                at = closed;
            }
            let end = text[at..line_end].find(separator).map(|end| at + end);
            let plain = text[at..end.unwrap_or(line_end)].trim_matches(is_space);
            fields.push(match quoted {
                None => plain.into(),
                Some(field) if plain.is_empty() => unescaped(field.trim_matches(is_space)),
                Some(_) => return Err(BadQuote::TextAfter),
            });
            match end {
                Some(end) => at = end + separator.len_utf8(),
                None => return Ok((next_line, lines)),
            }
        }
    }
}

fn unescaped(field: &str) -> Cow<'_, str> {
    if field.contains(['"', '\r']) {
        field.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        field.into()
    }
}
