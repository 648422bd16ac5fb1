//! From each word's tags to whole facts and names.

use std::ops::Range;

use super::reading::likeliest as best;
use super::text::{Text, Word};
use crate::network::reader::TAGS;

const OUTSIDE: usize = 0;
const FACT: usize = 1;
const IN_FACT: usize = 2;
const NAME: usize = 3;
const IN_NAME: usize = 4;
/// How much less readily a word is left out of every span. A doubtful span is weighed again once it has been run.
const PASSED_OVER: f32 = 0.5;
/// The same for a known cell, which is a condition that others may need.
const CELL_PASSED_OVER: f32 = 0.02;

/// The same for a known name, which is no part of a fact either.
const NAME_PASSED_OVER: f32 = 0.02;

pub(super) struct Span {
    pub(super) bytes: Range<usize>,
    pub(super) pieces: Range<usize>,
    pub(super) is_name: bool,
    /// The probability that its surest word is part of a span.
    pub(super) certainty: f32,
}

/// The spans of the likeliest sequence of tags that is well formed and splits no known name or cell.
pub(super) fn likeliest(text: &Text, tags: &[[f32; TAGS]]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut has_cell = false;
    for (word, tag) in text.words.iter().zip(likeliest_tags(&text.words, tags)) {
        // Two known cells are two facts.
        let tag = if tag == IN_FACT && has_cell && word.is_cell && !word.continues { FACT } else { tag };
        has_cell = word.is_cell || (has_cell && tag == IN_FACT);
        let certainty = 1.0 - tags[word.pieces.start][OUTSIDE];
        match (tag, spans.last_mut()) {
            (OUTSIDE, _) => {}
            (IN_FACT | IN_NAME, Some(span)) => {
                (span.bytes.end, span.pieces.end) = (word.bytes.end, word.pieces.end);
                span.certainty = span.certainty.max(certainty);
            }
            _ => {
                let (bytes, pieces) = (word.bytes.clone(), word.pieces.clone());
                spans.push(Span { bytes, pieces, is_name: tag == NAME, certainty });
            }
        }
    }
    spans
}

pub(super) fn doubtful(text: &Text, tags: &[[f32; TAGS]]) -> Vec<(Range<usize>, f32)> {
    text.words.iter().map(|word| (word.bytes.clone(), in_fact(word, tags))).collect()
}

fn in_fact(word: &Word, tags: &[[f32; TAGS]]) -> f32 {
    tags[word.pieces.start][FACT] + tags[word.pieces.start][IN_FACT]
}

/// Viterbi's algorithm.
fn likeliest_tags(words: &[Word], tags: &[[f32; TAGS]]) -> Vec<usize> {
    let mut scores = [f32::NEG_INFINITY; TAGS];
    scores[OUTSIDE] = 0.0;
    let mut sources = Vec::new();
    for word in words {
        let from: [usize; TAGS] = std::array::from_fn(|tag| match tag {
            IN_FACT | IN_NAME => tag - usize::from(scores[tag - 1] > scores[tag]),
            _ => best(&scores).unwrap_or(OUTSIDE),
        });
        scores = std::array::from_fn(|tag| match tag {
            OUTSIDE | FACT | NAME if word.continues => f32::NEG_INFINITY,
            OUTSIDE | FACT | IN_FACT if word.is_name => {
                scores[from[tag]]
                    + (tags[word.pieces.start][tag] * NAME_PASSED_OVER).max(f32::MIN_POSITIVE).ln()
            }
            OUTSIDE if word.is_cell => {
                scores[from[tag]] + (tags[word.pieces.start][tag] * CELL_PASSED_OVER).ln()
            }
            OUTSIDE => {
                scores[from[tag]] + (tags[word.pieces.start][tag] * PASSED_OVER).max(f32::MIN_POSITIVE).ln()
            }
            _ => scores[from[tag]] + tags[word.pieces.start][tag].max(f32::MIN_POSITIVE).ln(),
        });
        sources.push(from);
    }
    let mut tag = best(&scores).unwrap_or(OUTSIDE);
    let mut path = Vec::new();
    for from in sources.iter().rev() {
        path.push(tag);
        tag = from[tag];
    }
    path.reverse();
    path
}
