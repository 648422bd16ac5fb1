//! Text without its markup, and the way back to the source.

use std::ops::Range;

/// A stretch of the text, and its source. If their lengths agree, so do their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    text: Range<usize>,
    source: Range<usize>,
    is_code: bool,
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
    pub(super) fn push(&mut self, text: &str, source: Range<usize>, is_code: bool) {
        let start = self.text.len();
        self.text.push_str(&text.replace(['\n', '\r', '\t'], " "));
        if !text.is_empty() {
            self.pieces.push(Piece { text: start..self.text.len(), source, is_code });
        }
    }

    /// Drops a citation such as "[12]" from the end.
    pub(super) fn drop_citation(&mut self) {
        let Some(open) = self.text.strip_suffix(']') else { return };
        let before = open.trim_end_matches(|c: char| c.is_ascii_digit());
        let Some(kept) = before.strip_suffix('[').filter(|_| (1..=3).contains(&(open.len() - before.len())))
        else {
            return;
        };
        let end = kept.trim_end().len();
        self.text.truncate(end);
        while self.pieces.pop_if(|piece| piece.text.start >= end).is_some() {}
        if let Some(last) = self.pieces.last_mut() {
            last.source.end = last.source_of(end).unwrap_or(last.source.end);
            last.text.end = end;
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        for piece in &other.pieces {
            self.push(&other.text[piece.text.clone()], piece.source.clone(), piece.is_code);
        }
    }

    pub(super) fn trimmed(&self) -> Range<usize> {
        let end = self.text.trim_end().len();
        end - self.text.trim().len()..end
    }

    /// Whether the range has a letter outside code.
    pub(super) fn has_words(&self, range: &Range<usize>) -> bool {
        let text = &self.text[range.clone()];
        self.pieces_of(range)
            .into_iter()
            .any(|piece| !piece.is_code && text[piece.text].contains(char::is_alphabetic))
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
                is_code: piece.is_code,
            }
        };
        within.map(cut).collect()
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
