//! Plain text or Markdown to sentences that know where they stand.

mod markdown;
mod prose;

use std::ops::Range;

use pgr_graph::{Graph, name_key};
use serde::Serialize;

use self::markdown::Kind;
use self::prose::{Piece, locate};
use crate::{Error, limits};

/// Where a sentence stands in its document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The character of that line at which it starts, from 1.
    pub column: usize,
    /// Where it starts and ends, in bytes of UTF-8.
    pub span: [usize; 2],
    #[serde(skip)]
    pieces: Vec<Piece>,
}

impl Place {
    /// The bytes of the document that hold these bytes of the claim, which has lost its markup.
    pub fn locate(&self, span: [usize; 2]) -> [usize; 2] {
        let Range { start, end } = locate(&self.pieces, span[0]..span[1]);
        [start, end]
    }
}

pub(crate) enum Part {
    /// It is no claim, but it says what the next ones are about.
    Heading(String),
    Sentence(String, Place),
    /// Text that is neither a claim nor to be passed over in silence, and why.
    Other(String, Place, &'static str),
}

/// The graph's names settle which full stops end a sentence.
pub(crate) fn parts(source: &str, graph: &dyn Graph) -> Result<Vec<Part>, Error> {
    if source.len() > limits::DOCUMENT_BYTES {
        return Err(Error::limit("bytes in a document", limits::DOCUMENT_BYTES));
    }
    let (mut parts, mut cursor, mut failure) = (Vec::new(), Cursor::new(source), None);
    for (kind, prose) in markdown::blocks(source) {
        let has_name = |runs: &[&str]| {
            let keys: Vec<String> = runs.iter().map(|run| name_key(run)).collect();
            let found = graph.find_names(&Vec::from_iter(keys.iter().map(String::as_str)));
            found.map_err(|error| failure = Some(error)).is_ok_and(|found| !found.concat().is_empty())
        };
        let ranges = match kind {
            Kind::Heading => {
                parts.push(Part::Heading(prose.text));
                continue;
            }
            Kind::Row => vec![prose.trimmed()],
            Kind::Prose => pgr_english::sentences(&prose.text, has_name),
        };
        if let Some(error) = failure {
            return Err(error.into());
        }
        for range in ranges.into_iter().filter(|range| prose.has_words(range)) {
            let (text, pieces) = (prose.text[range.clone()].to_owned(), prose.pieces_of(&range));
            let Range { start, end } = locate(&pieces, 0..text.len());
            // The marks of emphasis or of a link that the sentence opens with are part of it.
            let start = source[..start].trim_end_matches(['*', '_', '[', '`']).len().max(cursor.at);
            let (line, column) = cursor.advance(start);
            let place = Place { line, column, span: [start, end], pieces };
            parts.push(match kind {
                Kind::Row => Part::Other(text, place, "a row of a table is not a sentence"),
                _ if text.ends_with('?') => Part::Other(text, place, "a question is not a claim"),
                _ => Part::Sentence(text, place),
            });
        }
    }
    Ok(parts)
}

/// Counts lines and columns in one pass.
struct Cursor<'a> {
    source: &'a str,
    at: usize,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    fn new(source: &'a str) -> Self {
        Self { source, at: source.len() - source.trim_start_matches('\u{feff}').len(), line: 1, column: 1 }
    }

    fn advance(&mut self, to: usize) -> (usize, usize) {
        for character in self.source.get(self.at..to).unwrap_or_default().chars() {
            self.at += character.len_utf8();
            self.column += 1;
            if character == '\n' || (character == '\r' && !self.source[self.at..].starts_with('\n')) {
                (self.line, self.column) = (self.line + 1, 1);
            }
        }
        (self.line, self.column)
    }
}

#[cfg(test)]
mod tests;
