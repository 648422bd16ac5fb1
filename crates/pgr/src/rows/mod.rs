//! Batch input: JSON Lines, a JSON array, CSV or plain lines as people save them, and the files of the paper's benchmarks.

mod benchmarks;
mod format;
mod pickle;
mod row;
mod source;
mod table;

use std::io::{self, Read};

use serde_json::{Map, Value};

use self::format::Format;
pub use self::row::Row;
pub(crate) use self::row::texts;

type Fields = Map<String, Value>;

/// A row's fields, or why it cannot be read, with the line on which it starts.
type Entry = (u64, Result<Fields, String>);

/// The rows of a stream in UTF-8, UTF-16 or Windows-1252.
///
/// Its start tells the format: JSON Lines, a JSON array, CSV with a header, or one text a line; or FactKG's claim
/// pickles, KG-GPT's rows or MetaQA's question files. Blank lines are skipped. The stream ends after the first
/// failure to read it.
pub struct Rows<R> {
    unopened: Option<R>,
    format: Option<Format<R>>,
    rows: u64,
}

impl<R: Read> Rows<R> {
    /// Nothing is read until the first row is asked for.
    pub fn new(reader: R) -> Self {
        Self { unopened: Some(reader), format: None, rows: 0 }
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        if let Some(reader) = self.unopened.take() {
            self.format = Some(Format::of(reader)?);
        }
        let entry = self.format.as_mut().map_or(Ok(None), Format::next)?;
        Ok(entry.map(|(line, fields)| {
            self.rows += 1;
            Row::read(self.rows, line, fields)
        }))
    }
}

impl<R: Read> Iterator for Rows<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.format = None).transpose()
    }
}

/// A bare text is a claim to `verify` and a question to `ask`.
fn either_task(text: Value) -> Fields {
    Fields::from_iter([("claim".to_owned(), text.clone()), ("question".to_owned(), text)])
}
