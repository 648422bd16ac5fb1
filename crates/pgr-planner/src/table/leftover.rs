//! Accounts for the words that no fact owns, so that none of them is supported in silence.

use std::ops::Range;

use pgr_english::reader::{Operation, Reading, UnitKind};
use pgr_english::tokenize;
use pgr_graph::name_key;

use super::link::amounts::Amount;
use super::link::{has_any, overlap};
use super::{Passage, Statement};
use crate::lexicon::words::is_function_word;

const NEGATIONS: [&str; 8] = ["not", "n't", "no", "never", "without", "neither", "nor", "cannot"];
const QUANTIFIERS: [&str; 12] =
    ["all", "both", "each", "every", "none", "only", "most", "more", "less", "same", "one", "yes"];
const FILLERS: [&str; 5] = ["still", "fully", "currently", "already", "just"];
/// What marks an offer or advice.
const OFFERS: [&str; 4] = ["i can", "let me", "would you", "want me"];
/// What ends the reach of a negation.
const BREAKS: [&str; 14] =
    [",", ";", ":", "(", ")", "–", "—", "but", "though", "although", "while", "so", "because", "since"];
/// The odds of being part of a fact from which a word may not be passed over.
const SUSPECT: f32 = 0.35;
/// The same in a passage that states nothing else, and for a number there.
const SUSPECT_ALONE: f32 = 0.2;
const SUSPECT_NUMBER: f32 = 0.03;

pub(super) fn account(
    passage: &Passage<'_>,
    reading: &Reading,
    amounts: &[Amount],
    statements: &mut Vec<Statement>,
) {
    doubt_negated(passage.text, reading, statements);
    let is_factual = !statements.is_empty() || passage.kind == UnitKind::Ask;
    let labels = passage.fields.iter().map(|[label, _]| label).filter(|_| passage.kind == UnitKind::Row);
    let mut owned = Vec::from_iter(reading.facts.iter().map(|fact| &fact.span).chain(labels).cloned());
    owned.extend(reading.names.iter().map(|name| name.span.clone()));
    let is_free = |owned: &[Range<usize>], span: &Range<usize>| !owned.iter().any(|own| overlap(own, span));
    let odds = |span: &Range<usize>| {
        reading
            .doubtful
            .iter()
            .filter(|(word, _)| overlap(word, span))
            .map(|(_, odds)| *odds)
            .fold(0.0, f32::max)
    };

    let mut left = Vec::new();
    for amount in amounts.iter().filter(|amount| !amount.is_incidental) {
        let is_place =
            passage.kind == UnitKind::Row && amount.number.fract() == 0.0 && odds(&amount.span) < SUSPECT;
        if is_free(&owned, &amount.span) && !is_place && (is_factual || odds(&amount.span) > SUSPECT_NUMBER) {
            left.push((amount.span.clone(), "this number was not tied to a column"));
            owned.push(amount.span.clone());
        }
    }
    // A word beside a fact is only that fact's doubtful edge.
    let words = &reading.doubtful;
    for run in words.split(|(_, odds)| *odds < SUSPECT / 2.0).filter(|run| !run.is_empty()) {
        let span = run[0].0.start..run[run.len() - 1].0.end;
        if is_free(&owned, &span) && odds(&span) > SUSPECT && !is_empty(&passage.text[span.clone()]) {
            left.push((span, "these words may state a fact, but were not understood"));
        }
    }
    // A passage is filler only if no word of it looks much like a fact.
    let is_offer = || has_any(&name_key(passage.text), &OFFERS);
    if !is_factual && left.is_empty() && !passage.leads_in() && !is_offer() {
        let suspect = words
            .iter()
            .filter(|(word, odds)| *odds > SUSPECT_ALONE && !is_empty(&passage.text[word.clone()]));
        let span = suspect.map(|(word, _)| word.clone()).reduce(|first, last| first.start..last.end);
        let is_opinion = !reading.facts.is_empty()
            && reading.facts.iter().all(|fact| fact.operation() == Operation::Vague);
        left.extend(
            span.filter(|_| !is_opinion)
                .map(|span| (span, "these words may state a fact, but were not understood")),
        );
    }
    statements
        .extend(left.into_iter().map(|(span, reason)| Statement { span, plan: Err(reason.to_owned()) }));
}

/// Whether words that were not understood have nothing to lose: "is", "still", "fully".
pub(super) fn is_empty(words: &str) -> bool {
    let is_small = |word: &str| {
        (is_function_word(word) || FILLERS.contains(&word))
            && !NEGATIONS.contains(&word)
            && !QUANTIFIERS.contains(&word)
    };
    name_key(words).split(' ').all(|word| word.is_empty() || is_small(word))
}

/// A fact that closely follows a negation, and was read as if there were none, gets no verdict.
fn doubt_negated(text: &str, reading: &Reading, statements: &mut [Statement]) {
    let tokens = tokenize(text);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| NEGATIONS.contains(&&*token.lower)) {
        let after = &tokens[at + 1..];
        let is_idiom = after.first().is_some_and(|next| ["only", "just", "."].contains(&&*next.lower));
        if is_idiom || reading.facts.iter().any(|fact| overlap(&fact.span, &token.span)) {
            continue;
        }
        let reach = after.iter().take_while(|next| !BREAKS.contains(&&*next.lower)).take(8).last();
        let reach = token.span.end..reach.map_or(0, |last| last.span.end);
        let mut denied = reading.facts.iter().filter(|fact| reach.contains(&fact.span.start));
        let is_read = |operation| matches!(operation, Operation::Not | Operation::No | Operation::Vague);
        if !denied.clone().any(|fact| is_read(fact.operation()))
            && let Some(fact) = denied.next()
            && let Some(statement) =
                statements.iter_mut().find(|statement| statement.span.start == fact.span.start)
            && statement.plan.is_ok()
        {
            statement.plan = Err(format!("it is unclear what {:?} denies", &text[token.span.clone()]));
        }
    }
}
