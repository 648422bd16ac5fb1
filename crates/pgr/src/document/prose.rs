//! Text without its markup, and the way back to the source.

use std::ops::Range;

use super::notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Bold,
    Code,
}

/// A stretch of the text, and its source. If their lengths agree, so do their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    text: Range<usize>,
    source: Range<usize>,
    style: Style,
}

impl Piece {
    fn source_of(&self, at: usize) -> Option<usize> {
        (self.text.len() == self.source.len()).then(|| self.source.start + at - self.text.start)
    }
}

#[derive(Default)]
pub(super) struct Prose {
    pub(super) text: String,
    pieces: Vec<Piece>,
}

impl Prose {
    pub(super) fn push(&mut self, text: &str, source: Range<usize>, style: Style) {
        let start = self.text.len();
        self.text.push_str(&text.replace(['\n', '\r', '\t'], " "));
        if !text.is_empty() {
            self.pieces.push(Piece { text: start..self.text.len(), source, style });
        }
    }

    pub(super) fn push_plain(&mut self, text: &str, source: Range<usize>) {
        self.push(text, source, Style::Plain);
    }

    pub(super) fn append(&mut self, other: &Self) {
        for piece in &other.pieces {
            self.push(&other.text[piece.text.clone()], piece.source.clone(), piece.style);
        }
    }

    pub(super) fn slice(&self, range: Range<usize>) -> Self {
        Self { pieces: self.pieces_of(&range), text: self.text[range].to_owned() }
    }

    pub(super) fn source_of(&self, range: Range<usize>) -> Range<usize> {
        locate(&self.pieces, range)
    }

    /// Without citations, and without space at its ends.
    pub(super) fn tidied(&self) -> Self {
        let (mut kept, mut at) = (Self::default(), 0);
        for citation in notation::citations(&self.text) {
            if self.pieces_of(&citation).last().is_some_and(|piece| piece.style != Style::Code) {
                kept.append(&self.slice(at..citation.start));
                at = citation.end;
            }
        }
        kept.append(&self.slice(at..self.text.len()));
        let end = kept.text.trim_end().len();
        kept.slice(end - kept.text.trim().len()..end)
    }

    /// How many bytes at the start are bold.
    pub(super) fn bold_length(&self) -> usize {
        let is_blank = |piece: &Piece| self.text[piece.text.clone()].trim().is_empty();
        let opening = self.pieces.iter().take_while(|piece| piece.style == Style::Bold || is_blank(piece));
        opening.last().map_or(0, |piece| piece.text.end)
    }

    /// Whether it has such a character outside code.
    pub(super) fn has(&self, wanted: fn(char) -> bool) -> bool {
        let mut outside = self.pieces.iter().filter(|piece| piece.style != Style::Code);
        outside.any(|piece| self.text[piece.text.clone()].contains(wanted))
    }

    /// The pieces of a range, counted from its start.
    pub(super) fn pieces_of(&self, range: &Range<usize>) -> Vec<Piece> {
        let first = self.pieces.partition_point(|piece| piece.text.end <= range.start);
        let within = self.pieces[first..].iter().take_while(|piece| piece.text.start < range.end);
        let cut = |piece: &Piece| {
            let text = piece.text.start.max(range.start)..piece.text.end.min(range.end);
            Piece {
                source: locate(std::slice::from_ref(piece), text.clone()),
                text: text.start - range.start..text.end - range.start,
                style: piece.style,
            }
        };
        within.map(cut).filter(|piece| !piece.text.is_empty()).collect()
    }
}

/// The source of a range of the text.
pub(super) fn locate(pieces: &[Piece], range: Range<usize>) -> Range<usize> {
    let whole_end = pieces.last().map_or(0, |piece| piece.source.end);
    let start = pieces.iter().find(|piece| piece.text.contains(&range.start));
    let start = start.map_or(whole_end, |piece| piece.source_of(range.start).unwrap_or(piece.source.start));
    let end = pieces.iter().find(|piece| piece.text.start < range.end && range.end <= piece.text.end);
    start..end.map_or(start, |piece| piece.source_of(range.end).unwrap_or(piece.source.end)).max(start)
}
