//! Splits delimited text into rows of fields.
//!
//! Lenient CSV parsers let a quote that is never closed swallow the rows after it. Here that is an
//! error, with the line on which the quote opens.

use std::io::BufRead;
use std::path::Path;

use crate::GraphError;

/// The longest row, in bytes.
const LONGEST_ROW: usize = 16 << 20;

/// How a file separates its fields.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub(super) separator: char,
    /// Whether double quotes wrap a field, rather than being part of it.
    pub(super) quoting: bool,
}

/// A row that is not blank.
pub(super) struct Row {
    /// The line on which it starts.
    pub(super) line: u64,
    /// Its fields, without the space around them.
    pub(super) fields: Vec<String>,
}

impl Row {
    /// The number of fields that are not empty.
    pub(super) fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }
}

pub(super) struct Rows<'a, R> {
    path: &'a Path,
    text: R,
    dialect: Dialect,
    line: u64,
    after_carriage_return: bool,
}

impl<'a, R: BufRead> Rows<'a, R> {
    pub(super) fn new(path: &'a Path, text: R, dialect: Dialect) -> Self {
        Self { path, text, dialect, line: 0, after_carriage_return: false }
    }

    /// The next line, whether LF, CRLF or CR ends it.
    fn next_line(&mut self) -> Result<Option<String>, GraphError> {
        self.line += 1;
        let bad_line = |problem| GraphError::bad_line(self.path, self.line, problem);
        let mut bytes = Vec::new();
        loop {
            let buffer = self.text.fill_buf().map_err(|cause| GraphError::read(self.path, cause))?;
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer.starts_with(b"\n") {
                self.text.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let is_last_piece = end.is_some() || buffer.is_empty();
            bytes.extend(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.text.consume(used);
            if bytes.len() > LONGEST_ROW {
                return Err(bad_line("the line is longer than the limit of 16 MiB"));
            }
            if is_last_piece {
                let line = String::from_utf8(bytes);
                return line.map(Some).map_err(|_| bad_line("the text is not UTF-8; save the file as UTF-8"));
            }
        }
    }

    /// Splits the row that starts with `text`, reading on while a quote is open.
    fn split(&mut self, mut text: String) -> Result<Vec<String>, GraphError> {
        let Dialect { separator, quoting } = self.dialect;
        let is_padding = |c: char| is_space(c) && c != separator;
        let mut fields = Vec::with_capacity(3);
        let mut at = 0;
        loop {
            let rest = text[at..].trim_start_matches(is_padding);
            at = text.len() - rest.len();
            let opened = self.line;
            let quoted =
                (quoting && rest.starts_with('"')).then(|| self.quoted(&mut text, &mut at)).transpose()?;
            let end = text[at..].find(separator).map(|end| at + end);
            let plain = text[at..end.unwrap_or(text.len())].trim_matches(is_space);
            fields.push(match quoted {
                None => plain.to_owned(),
                Some(field) if plain.is_empty() => field.trim_matches(is_space).to_owned(),
                Some(_) => {
                    let problem =
                        "text follows a closing quote; quote the whole field and double the quotes in it";
                    return Err(GraphError::bad_line(self.path, opened, problem));
                }
            });
            match end {
                Some(end) => at = end + separator.len_utf8(),
                None => return Ok(fields),
            }
        }
    }

    /// Reads the quoted field at `at`, and leaves `at` after its closing quote.
    fn quoted(&mut self, text: &mut String, at: &mut usize) -> Result<String, GraphError> {
        let opened = self.line;
        let mut field = String::new();
        *at += 1;
        loop {
            if let Some(length) = text[*at..].find('"') {
                field.push_str(&text[*at..*at + length]);
                *at += length + 1;
                if !text[*at..].starts_with('"') {
                    return Ok(field);
                }
                field.push('"');
                *at += 1;
            } else {
                field.push_str(&text[*at..]);
                field.push('\n');
                *at = 0;
                *text = self.next_line()?.filter(|_| field.len() <= LONGEST_ROW).ok_or_else(|| {
                    GraphError::bad_line(self.path, opened, "a quote opens here and is not closed")
                })?;
            }
        }
    }

    fn next_row(&mut self) -> Result<Option<Row>, GraphError> {
        while let Some(text) = self.next_line()? {
            let row = Row { line: self.line, fields: self.split(text)? };
            if row.filled() > 0 {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Rows<'_, R> {
    type Item = Result<Row, GraphError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

/// Joined files keep a byte-order mark in the middle, and old editors end a file with Ctrl-Z.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}
