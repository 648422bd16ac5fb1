//! Plain text or Markdown to units that know where they stand, and under what.

mod growing;
mod layout;
mod markdown;
mod notation;
mod prose;

use std::ops::Range;

use pgr_graph::{Graph, GraphError, name_key};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::growing::Growing;
use self::layout::{Block, Rank};
use self::prose::{Piece, Prose, locate};
use crate::{Error, limits};

/// Where a sentence stands in its document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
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

/// A sentence, an item, a heading or a row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unit {
    /// Without markup or citations. An item keeps its label, and a row is "Header: cell; Header: cell".
    pub(crate) text: String,
    pub(crate) place: Place,
    pub(crate) kind: UnitKind,
    /// The index of the unit that it stands under: a list's or a table's lead-in, a parent item, else its heading.
    pub(crate) lead_in: Option<usize>,
    /// A row's cells, or the one "Label: value" of another unit.
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnitKind {
    Sentence,
    Item,
    /// It is no claim, but it says what the next ones are about.
    Heading,
    Row,
}

/// Bytes of a unit's text. The label is empty for a cell under no header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) label: Range<usize>,
    pub(crate) value: Range<usize>,
}

impl Unit {
    pub(crate) fn is_question(&self) -> bool {
        self.kind != UnitKind::Row && self.text.ends_with('?')
    }

    /// "❌ Waterproof" denies its words, and "❌ Weighs 3 kg" only regrets them.
    pub(crate) fn is_crossed(&self) -> bool {
        notation::opens_with_cross(&self.text)
    }
}

/// The units in order. The graph's names settle which full stops end a sentence.
pub(crate) fn parts(source: &str, graph: &dyn Graph) -> Result<Vec<Unit>, Error> {
    check_length(source.len())?;
    let (mut units, mut outline) = (Vec::new(), Outline::default());
    for block in markdown::blocks(source, 0)? {
        outline.add(source, &block, &|runs| has_name(graph, runs), &mut units)?;
    }
    Ok(units)
}

fn check_length(bytes: usize) -> Result<(), Error> {
    if bytes > limits::DOCUMENT_BYTES {
        return Err(Error::limit("bytes in a document", limits::DOCUMENT_BYTES));
    }
    Ok(())
}

/// Whether one of some runs of words is a name.
type HasName<'a> = dyn Fn(&[&str]) -> Result<bool, GraphError> + 'a;

fn has_name(graph: &dyn Graph, runs: &[&str]) -> Result<bool, GraphError> {
    let keys: Vec<String> = runs.iter().map(|run| name_key(run)).collect();
    Ok(!graph.find_names(&Vec::from_iter(keys.iter().map(String::as_str)))?.concat().is_empty())
}

/// What the blocks so far mean for the next one.
#[derive(Clone, Default)]
struct Outline {
    /// How many units they had.
    units: usize,
    /// The units that a later one may stand under.
    above: Vec<(Rank, usize)>,
    cursor: Cursor,
}

impl Outline {
    /// Adds a block's units to `units`.
    fn add(
        &mut self,
        source: &str,
        block: &Block,
        has_name: &HasName<'_>,
        units: &mut Vec<Unit>,
    ) -> Result<(), Error> {
        let (kind, first) = (block.kind, self.units);
        while self.above.pop_if(|(rank, _)| *rank >= block.rank).is_some() {}
        for prose in split(block, has_name)? {
            let is_continued = kind == UnitKind::Item && self.units > first;
            let lead_in = if is_continued { Some(first) } else { self.above.last().map(|&(_, index)| index) };
            let fields = match notation::label(&prose.text, prose.bold_length()) {
                Some((end, start)) if matches!(kind, UnitKind::Sentence | UnitKind::Item) => {
                    vec![Field { label: 0..end, value: start..prose.text.len() }]
                }
                _ => block.fields.clone(),
            };
            units.push(Unit {
                place: self.cursor.place(source, &prose),
                text: prose.text,
                kind,
                lead_in,
                fields,
            });
            self.units += 1;
            check_count(self.units)?;
        }
        if let Some(last) = units.last().filter(|_| self.units > first) {
            let leads_in = kind == UnitKind::Sentence || last.text.ends_with(':');
            self.above.push((block.rank, if leads_in { self.units - 1 } else { first }));
        }
        Ok(())
    }
}

fn check_count(units: usize) -> Result<(), Error> {
    check_count_within(units, limits::DOCUMENT_UNITS)
}

pub(crate) fn check_count_within(units: usize, most: usize) -> Result<(), Error> {
    if units > most {
        return Err(Error::limit("sentences, items and rows in a document", most));
    }
    Ok(())
}

/// A block's sentences, or the whole of a heading or a row.
fn split(block: &Block, has_name: &HasName<'_>) -> Result<Vec<Prose>, Error> {
    let (prose, mut failure) = (&block.prose, None);
    let has_name = |runs: &[&str]| has_name(runs).map_err(|error| failure = Some(error)).unwrap_or(false);
    let ranges = match block.kind {
        UnitKind::Heading | UnitKind::Row => Vec::from_iter(Some(0..prose.text.len())),
        UnitKind::Sentence | UnitKind::Item => pgr_english::sentences(&prose.text, has_name),
    };
    // A number says something under a lead-in, and nothing as a paragraph.
    let wanted = if block.kind == UnitKind::Sentence { char::is_alphabetic } else { char::is_alphanumeric };
    let parts = ranges.into_iter().map(|range| prose.slice(range)).filter(|part| part.has(wanted));
    failure.map_or_else(|| Ok(parts.collect()), |error| Err(error.into()))
}

/// Counts lines and columns in one pass.
#[derive(Clone, Default)]
struct Cursor {
    at: usize,
    /// The whole lines before it, and the characters after them.
    lines: usize,
    characters: usize,
}

impl Cursor {
    fn place(&mut self, source: &str, prose: &Prose) -> Place {
        if self.at == 0 {
            self.at = source.len() - source.trim_start_matches('\u{feff}').len();
        }
        let pieces = prose.pieces_of(&(0..prose.text.len()));
        let Range { start, end } = locate(&pieces, 0..prose.text.len());
        // The marks of emphasis or of a link that the unit opens with are part of it.
        let start = source[..start].trim_end_matches(['*', '_', '[', '`']).len().max(self.at);
        self.advance(source, start);
        Place { line: self.lines + 1, column: self.characters + 1, span: [start, end.max(start)], pieces }
    }

    fn advance(&mut self, source: &str, to: usize) {
        for character in source.get(self.at..to).unwrap_or_default().chars() {
            self.at += character.len_utf8();
            self.characters += 1;
            if character == '\n' || (character == '\r' && !source[self.at..].starts_with('\n')) {
                (self.lines, self.characters) = (self.lines + 1, 0);
            }
        }
    }
}

#[cfg(test)]
mod tests;
