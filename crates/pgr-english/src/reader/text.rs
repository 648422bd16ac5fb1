//! A unit, and its words and pieces. `training/reader_examples.py` splits text the same way.

use std::ops::Range;

use crate::Encoder;
use crate::encoder::{END, START};
use crate::network::reader::Look;

/// A sentence, a list's item, a table's row, a heading or the user's question.
#[derive(Clone, Debug)]
pub struct Unit<'a> {
    /// Its text, without markup.
    pub text: &'a str,
    /// What it is.
    pub kind: UnitKind,
    /// The earlier unit that it stands under, counted from the first that was read.
    pub context: Option<usize>,
    /// The bytes that are known to spell a row's whole name.
    pub names: &'a [Range<usize>],
    /// The bytes that are known to spell some other cell.
    pub cells: &'a [Range<usize>],
}

/// The kinds of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// Part of a paragraph.
    Sentence,
    /// Part of a list.
    Item,
    /// A table's row, as `Header: cell; Header: cell`.
    Row,
    /// A heading.
    Heading,
    /// What the user asked.
    Question,
    /// A question that pgr itself is to answer.
    Ask,
}

pub(super) struct Word {
    pub(super) bytes: Range<usize>,
    pub(super) pieces: Range<usize>,
    pub(super) lower: String,
    /// Whether it goes on with the known name or cell that the word before is in.
    pub(super) continues: bool,
    pub(super) is_cell: bool,
    /// Whether it is in a known name that is written as one.
    pub(super) is_name: bool,
}

pub(super) struct Text {
    pub(super) words: Vec<Word>,
    pub(super) pieces: Vec<u32>,
    pub(super) looks: Vec<Look>,
}

impl Text {
    pub(super) fn new(encoder: &Encoder, unit: &Unit<'_>) -> Self {
        let mut text = Self { words: Vec::new(), pieces: vec![START], looks: vec![Look::default()] };
        for bytes in words(unit.text) {
            let (word, first) = (&unit.text[bytes.clone()], text.pieces.len());
            let [name, cell] =
                [unit.names, unit.cells].map(|known| known.iter().find(|known| known.contains(&bytes.start)));
            let linked = [name, cell].iter().position(Option::is_some);
            let shape = if word.starts_with(char::is_numeric) {
                2
            } else {
                word.starts_with(char::is_uppercase).into()
            };
            text.pieces.extend(encoder.word_pieces(word));
            text.looks.resize(text.pieces.len(), Look { shape, linked });
            let continues = name.or(cell).is_some_and(|known| known.start < bytes.start);

            let (pieces, lower, is_cell) = (first..text.pieces.len(), word.to_lowercase(), linked == Some(1));
            let is_marked = |c: char| c.is_uppercase() || c.is_numeric();
            let is_name = name.is_some_and(|name| {
                unit.text[name.clone()].chars().skip(usize::from(name.start == 0)).any(is_marked)
                    || unit.text[name.end..].starts_with(':')
            });
            text.words.push(Word { is_name, bytes, pieces, lower, continues, is_cell });
        }
        text.pieces.push(END);
        text.looks.push(Look::default());
        text
    }
}

/// Runs of letters and digits, and each other mark alone.
pub(super) fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut in_run) = (Vec::<Range<usize>>::new(), false);
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        match words.last_mut() {
            Some(word) if in_run && character.is_alphanumeric() => word.end = end,
            _ if !character.is_whitespace() => words.push(at..end),
            _ => {}
        }
        in_run = character.is_alphanumeric();
    }
    words
}
