//! The words of a finding, among which its wrong value is looked for.

use std::ops::Range;

use pgr_english::{Token, tokenize};
use pgr_graph::Value;

use super::Kept;
use crate::MentionRecord;

/// New text for some bytes of a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Edit {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

pub(super) struct Words<'a> {
    pub(super) claim: &'a str,
    /// Those of the whole claim.
    tokens: Vec<Token>,
    /// The positions of the finding's own tokens.
    pub(super) own: Range<usize>,
    pub(super) mentions: &'a [MentionRecord],
}

impl<'a> Words<'a> {
    pub(super) fn new(claim: &'a str, [start, end]: [usize; 2], mentions: &'a [MentionRecord]) -> Self {
        let tokens = tokenize(claim);
        let own = tokens.partition_point(|token| token.span.end <= start)
            ..tokens.partition_point(|token| token.span.start < end);
        Self { claim, tokens, own, mentions }
    }

    /// A token in lower case. It is empty past either end of the claim.
    pub(super) fn lower(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.lower)
    }

    pub(super) fn before(&self, at: usize) -> &str {
        self.lower(at.wrapping_sub(1))
    }

    /// The bytes from one token to another, both included.
    pub(super) fn range(&self, first: usize, last: usize) -> Range<usize> {
        let at = |at: usize| {
            self.tokens.get(at).map_or(self.claim.len()..self.claim.len(), |own| own.span.clone())
        };
        at(first).start..at(last).end
    }

    pub(super) fn text(&self, first: usize, last: usize) -> &'a str {
        &self.claim[self.range(first, last)]
    }

    pub(super) fn edit(&self, first: usize, last: usize, text: String) -> Edit {
        Edit { range: self.range(first, last), text }
    }

    /// Whether no space stands before a token.
    pub(super) fn touches(&self, at: usize) -> bool {
        (1..self.tokens.len()).contains(&at) && self.tokens[at - 1].span.end == self.tokens[at].span.start
    }

    /// Whether a token is part of a name, as the 11 of "Apollo 11" is.
    pub(super) fn is_in_name(&self, at: usize) -> bool {
        let Range { start, end } = self.range(at, at);
        self.mentions.iter().any(|mention| {
            (mention.span[0] <= start && end <= mention.span[1])
                && mention.text.starts_with(char::is_uppercase)
                && mention.nodes.first().is_some_and(|node| Value::parse(node).is_none())
                && Value::parse(&mention.text).is_none()
        })
    }

    /// The change from "a" to "an", or back, that an edit calls for.
    pub(super) fn article_for(&self, edit: &Edit) -> Option<Edit> {
        let at = self.tokens.iter().position(|token| token.span.start == edit.range.start)?.checked_sub(1)?;
        let old = self.text(at, at);
        // In "Plan A 12" the letter is no article.
        let is_article = matches!(old, "a" | "an") || (at == 0 && matches!(old, "A" | "An"));
        let new = cased_like(old, if opens_with_vowel(&edit.text) { "an" } else { "a" });
        (is_article && new != old).then(|| self.edit(at, at, new))
    }
}

fn opens_with_vowel(text: &str) -> bool {
    let lower = text.to_lowercase();
    let digits = lower.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    let opens = |starts: &[&str]| starts.iter().any(|start| lower.starts_with(start));
    let is_letters = text.chars().take(2).all(|c| c.is_ascii_uppercase());
    match digits {
        "" if is_letters => text.starts_with(['A', 'E', 'F', 'H', 'I', 'L', 'M', 'N', 'O', 'R', 'S', 'X']),
        "" => opens(&["a", "e", "i", "o", "u", "hour", "hon"]) && !opens(&["eu", "one", "uni", "us", "ut"]),
        _ => digits.starts_with('8') || matches!(digits, "11" | "18"),
    }
}

/// `new`, with a capital if `old` opens with one.
pub(super) fn cased_like(old: &str, new: &str) -> String {
    let mut letters = new.chars();
    match letters.next().filter(|_| old.starts_with(char::is_uppercase)) {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => new.to_owned(),
    }
}

/// The one place where the value stands.
pub(super) fn only<T>(places: impl IntoIterator<Item = T>) -> Result<T, Kept> {
    let mut places = places.into_iter();
    places.next().filter(|_| places.next().is_none()).ok_or(Kept::Form)
}

/// "3rd" is 3 and "rd".
pub(super) fn split_figures(word: &str) -> (&str, &str) {
    word.split_at(word.find(|c: char| !c.is_ascii_digit() && c != ',' && c != '.').unwrap_or(word.len()))
}

pub(super) fn is_ordinal_ending(ending: &str) -> bool {
    matches!(ending, "st" | "nd" | "rd" | "th")
}

pub(super) fn ordinal_ending(number: u64) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

pub(super) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}
