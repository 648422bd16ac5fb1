//! Accounts for the words that no fact owns, so that none of them is supported in silence.

use std::ops::Range;

use pgr_english::reader::{Operation, Reading, UnitKind};
use pgr_english::{Token, tokenize};
use pgr_graph::name_key;

use crate::lexicon::words::is_function_word;
use crate::link::amounts::Amount;
use crate::link::{has_any, is_ordinary_opener, overlap};
use crate::table::{Passage, Statement};

const NEGATIONS: [&str; 8] = ["not", "n't", "no", "never", "without", "neither", "nor", "cannot"];
const QUANTIFIERS: [&str; 12] =
    ["all", "both", "each", "every", "none", "only", "most", "more", "less", "same", "one", "yes"];
const FILLERS: [&str; 5] = ["still", "fully", "currently", "already", "just"];
/// What marks an offer or advice.
const OFFERS: [&str; 4] = ["i can", "let me", "would you", "want me"];
/// What ends the reach of a negation.
const BREAKS: [&str; 14] =
    [",", ";", ":", "(", ")", "–", "—", "but", "though", "although", "while", "so", "because", "since"];
/// What makes the fact after it less than sure, or less than whole.
#[rustfmt::skip]
const NARROWING: [&str; 15] = [
    "might have", "may have", "could have", "allegedly", "reportedly", "supposedly", "possibly", "jointly", "in part",
    "partly", "partially", "mainly", "near", "acting", "interim",
];
/// What orders facts or sets them side by side. In a claim, none of these is idle.
#[rustfmt::skip]
const RELATING: [&str; 14] = [
    "before", "after", "first", "last", "only", "simultaneously", "together", "same", "whole", "entire", "started",
    "will", "mostly", "than",
];
/// Words of substance that a claim may have outside its facts and names, as in "goes on sale for".
const MOST_IDLE: usize = 2;
/// Words that such a one reaches over.
const NARROWED: usize = 5;
/// The odds of being part of a fact from which a word may not be passed over.
const SUSPECT: f32 = 0.35;
/// The same in a question, whose every verb looks a little like one.
const SUSPECT_ASKED: f32 = 0.5;
/// The same in a passage that states nothing else, and for a number there.
const SUSPECT_ALONE: f32 = 0.2;
const SUSPECT_NUMBER: f32 = 0.03;

pub(crate) fn account(
    passage: &Passage<'_>,
    reading: &Reading,
    amounts: &[Amount],
    statements: &mut Vec<Statement>,
) {
    doubt_negated(passage.text, reading, statements);
    doubt_narrowed(passage.text, statements);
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
        if is_free(&owned, &span)
            && odds(&span) > if passage.kind == UnitKind::Ask { SUSPECT_ASKED } else { SUSPECT }
            && !is_empty(&passage.text[span.clone()])
        {
            left.push((span, "these words may state a fact, but were not understood"));
        }
    }
    if passage.is_claim && passage.kind != UnitKind::Ask && left.is_empty() && !statements.is_empty() {
        left.extend(
            unowned_in_a_claim(passage.text, &owned).map(|span| (span, "these words were not checked")),
        );
    }
    // A passage is filler only if no word of it looks much like a fact.

    if !is_factual && left.is_empty() && !passage.leads_in() && !is_offer(passage.text) {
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
    statements.extend(left.into_iter().map(|(span, reason)| Statement {
        span,
        plan: Err(reason.to_owned()),
        confidence: None,
    }));
}

/// A claim has no filler, so these words say something that its facts do not.
fn unowned_in_a_claim(text: &str, owned: &[Range<usize>]) -> Option<Range<usize>> {
    let mut free = tokenize(text);
    free.retain(|token| token.is_word() && !owned.iter().any(|own| overlap(own, &token.span)));
    // These two often belong to the fact or the name that follows them.
    let joins = |token: &Token| {
        let next = owned.iter().filter_map(|own| text.get(token.span.end..own.start));
        ["than", "only"].contains(&&*token.lower) && next.into_iter().any(is_empty)
    };
    let relating = free.iter().find(|token| RELATING.contains(&&*token.lower) && !joins(token));
    let idle = Vec::from_iter(free.iter().filter(|token| !is_function_word(&token.lower)));
    let many = idle.first().zip(idle.last()).filter(|_| idle.len() > MOST_IDLE);
    relating.map(|token| token.span.clone()).or(many.map(|(first, last)| first.span.start..last.span.end))
}

/// Whether a word has a capital for being a name, and is in no fact and no name.
pub(crate) fn has_loose_name(passage: &Passage<'_>, reading: &Reading) -> bool {
    let owned =
        reading.facts.iter().map(|fact| &fact.span).chain(reading.names.iter().map(|name| &name.span));
    let is_loose = |span: &Range<usize>| {
        passage.text[span.clone()].starts_with(char::is_uppercase)
            && span.len() > 1
            && !is_ordinary_opener(passage.text, span)
            && !owned.clone().any(|own| overlap(own, span))
    };
    passage.kind != UnitKind::Row && tokenize(passage.text).iter().any(|token| is_loose(&token.span))
}

pub(crate) fn is_offer(text: &str) -> bool {
    has_any(&name_key(text), &OFFERS)
}

/// Whether words that were not understood have nothing to lose: "is", "still", "fully".
pub(crate) fn is_empty(words: &str) -> bool {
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

/// A fact that such a word is in, or just before, gets no verdict, unless the data has the word too.
fn doubt_narrowed(text: &str, statements: &mut [Statement]) {
    for Statement { span, plan, .. } in statements {
        let before = Vec::from_iter(text[..span.start].split_whitespace().rev().take(NARROWED));
        let words = name_key(&format!(
            "{} {}",
            Vec::from_iter(before.into_iter().rev()).join(" "),
            &text[span.clone()]
        ));
        let Ok(check) = &*plan else { continue };
        let is_lost = |word: &&&str| {
            let mut program = check.program.clone();
            program.steps.iter_mut().for_each(|step| step.comment = None);
            !name_key(&program.to_string()).contains(**word)
        };
        if let Some(word) = NARROWING.iter().filter(|word| has_any(&words, &[word])).find(is_lost) {
            *plan = Err(format!("the data cannot bear out {word:?}"));
        }
    }
}
