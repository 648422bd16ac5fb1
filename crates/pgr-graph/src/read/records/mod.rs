//! Nested records, from JSON or Parquet, which a reader has put on a [`Tape`].
//!
//! They are either [`triples`], or become [`tables`]. All the values under one key, a [`field`], are judged
//! together: is it an [`envelope`] around the rows, are its keys [`keyed`] data, is it one of several [`series`]?

mod draft;
mod envelope;
mod field;
mod keyed;
mod series;
mod tables;
mod tape;
mod triples;
mod units;

pub(super) use tape::{Kind, Node, Tape};
use triples::Triples;

use super::header;
use super::reading::Reading;
use super::sink::Sink;
use crate::{GraphError, ReadOptions};

/// The rows of one file. Triples go to the graph as they come, and others stay on the tape.
#[derive(Default)]
pub(super) struct Records {
    /// `None` until a row has shown it.
    are_triples: Option<bool>,
    triples: Triples,
    held: Vec<Node>,
}

impl Records {
    pub(super) fn of_triples() -> Self {
        Self { are_triples: Some(true), ..Self::default() }
    }

    /// The `first` rows are only looked at. Some of them may be bad ones.
    pub(super) fn starting_with(tape: &Tape, first: &[Node], options: &ReadOptions) -> Self {
        Self { are_triples: are_triples(tape, first, options), ..Self::default() }
    }

    pub(super) fn are_triples(&self) -> bool {
        self.are_triples == Some(true)
    }

    pub(super) fn are_known(&self) -> bool {
        self.are_triples.is_some()
    }

    /// Takes the last value on the tape, or says what is wrong with it.
    pub(super) fn add(&mut self, tape: &mut Tape, row: Node, sink: &mut Sink) -> Result<(), String> {
        let options = sink.file.options;
        self.are_triples = self.are_triples.or_else(|| are_triples(tape, &[row], options));
        let is_triple = if self.are_triples() {
            !self.triples.has_key(tape, row, options)
        } else {
            // Triples may stand among rows that have the user's key.
            let is_among_keyed = !options.keys.is_empty()
                && self.held.first().is_none_or(|first| tape.kind(*first) == Kind::Object)
                && (tape.kind(row) == Kind::Object || !self.held.is_empty());
            is_among_keyed && self.triples.fits(tape, row, options)
        };
        let added = match tape.kind(row) {
            _ if is_triple => self.triples.read(tape, row, sink),
            _ if tape.is_empty(row) => Ok(()),
            Kind::Object | Kind::List => {
                self.held.push(row);
                return Ok(());
            }
            _ => Err("a row is an object or an array".to_owned()),
        };
        tape.rewind(row);
        added
    }

    pub(super) fn finish(self, tape: &Tape, file: &Reading) -> Result<(), GraphError> {
        if self.held.is_empty() { Ok(()) } else { tables::add(file, tape, self.held) }
    }
}

fn are_triples(tape: &Tape, rows: &[Node], options: &ReadOptions) -> Option<bool> {
    let rows = Vec::from_iter(rows.iter().copied().filter(|row| !tape.is_empty(*row)));
    let first = *rows.first()?;
    let titles = field::titles_in(tape, first).unwrap_or_default();
    if header::position_of_any(&Vec::from_iter(titles.into_iter().map(str::to_owned)), &options.keys)
        .is_some()
    {
        return Some(false);
    }
    // A few values alone are a faulty triple, and no table.
    let is_bare = rows.len() == 1 && tape.kind(first) != Kind::Object && !field::holds_rows(tape, first);
    let mut triples = Triples::default();
    let fitting = rows.iter().filter(|row| triples.fits(tape, **row, options)).count();
    Some(options.columns.is_some() || is_bare || fitting * 2 >= rows.len())
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn is_plural(key: &str) -> bool {
    key.ends_with('s') && !["ss", "us", "is"].iter().any(|end| key.ends_with(end))
}
