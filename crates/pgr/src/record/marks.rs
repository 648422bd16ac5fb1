//! The words of a claim that are wrong, and those that were not checked.

use std::collections::HashSet;

use pgr_english::tokenize;
use pgr_graph::name_key;
use pgr_program::{Operation, Term};
use schemars::JsonSchema;
use serde::Serialize;

use super::finding::distinct;
use super::reading::{Reading, as_stored};
use crate::{Fact, Outcome, Record, StepRecord, Verdict};

/// How many of the graph's values are named in place of a wrong one.
const VALUES_NAMED: usize = 3;
const DENIALS: [&str; 7] = ["not", "n't", "never", "no", "neither", "nor", "without"];

/// Words that the graph contradicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// Where they stand in the claim, in bytes. The whole claim, if they cannot be told apart.
    pub span: [usize; 2],
    /// What the graph says instead.
    pub instead: Vec<Fact>,
    /// For a wrong count, the graph's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// What the graph has instead, in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
}

/// The words of a claim to mark for one finding, in the claim's bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub(crate) faults: Vec<Fault>,
    pub(crate) unchecked: Vec<[usize; 2]>,
}

impl Marks {
    /// Finds the words from the record's program.
    pub(crate) fn of(record: &Record) -> Self {
        let program = pgr_program::parse(&record.program).ok();
        let reading = program.as_ref().map(|program| Reading::new(record, program));
        Self { faults: faults(record, reading.as_ref()), unchecked: unchecked(record) }
    }
}

fn unchecked(record: &Record) -> Vec<[usize; 2]> {
    let text = record.input.text().unwrap_or_default();
    let is_inside_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
    };
    let find = |words: &String| {
        let mut spans = text.match_indices(words).map(|(start, _)| [start, start + words.len()]);
        spans.find(|&[start, end]| start < end && !is_inside_word(start) && !is_inside_word(end))
    };
    record.unchecked.iter().filter_map(find).collect()
}

fn faults(record: &Record, reading: Option<&Reading<'_>>) -> Vec<Fault> {
    let text = record.input.text().unwrap_or_default();
    let whole = [0, text.len()];
    let mut faults: Vec<Fault> = Vec::new();
    for (reading, &(operation, step)) in
        reading.iter().flat_map(|&it| it.steps.iter().map(move |step| (it, step)))
    {
        let Some(facts) = reading.refutation(operation, step) else { continue };
        let span = words(reading, operation, step).unwrap_or(whole);
        let at = faults.iter().position(|fault| fault.span == span).unwrap_or_else(|| {
            faults.push(Fault { span, instead: Vec::new(), count: count(reading, operation), actual: None });
            faults.len() - 1
        });
        let fault = &mut faults[at];
        fault.instead = distinct(fault.instead.iter().chain(facts));
        let is_denial = step.outcome == Some(Outcome::True) && !matches!(operation, Operation::Compare(..));
        let words = text.get(span[0]..span[1]).filter(|_| !is_denial);
        fault.actual = fault.count.map(|count| count.to_string()).or_else(|| in_words(&fault.instead, words));
    }
    if faults.is_empty() && record.verdict == Some(Verdict::Refuted) {
        let actual = in_words(&record.evidence, None);
        faults.push(Fault { span: whole, instead: record.evidence.clone(), count: None, actual });
    }
    faults.sort_by_key(|fault| fault.span);
    faults
}

/// Facts in a few words: only their values, if those can stand in place of the wrong `words`.
pub(crate) fn in_words(facts: &[Fact], words: Option<&str>) -> Option<String> {
    let [head, relation, _] = facts.first()?;
    let has_one_subject = facts.iter().all(|fact| (&fact[0], &fact[1]) == (head, relation));
    let mut seen = HashSet::new();
    let parts = facts.iter().filter(|&fact| seen.insert(fact));
    let parts =
        Vec::from_iter(parts.map(|fact| if has_one_subject { fact[2].clone() } else { fact.join(" ") }));
    let mut text = parts[..parts.len().min(VALUES_NAMED)].join(", ");
    if parts.len() > VALUES_NAMED {
        text += &format!(" and {} more", parts.len() - VALUES_NAMED);
    }
    let spaced = |text: &str| format!(" {} ", name_key(text));
    let is_value = words.is_some_and(|words| !spaced(words).contains(&spaced(head)));
    Some(if has_one_subject && !is_value { format!("{head} {relation} {text}") } else { text })
}

/// The claimed value, from its "not" on if it was denied. For two variables, what joins them: "was born before".
fn words(reading: &Reading<'_>, operation: &Operation, step: &StepRecord) -> Option<[usize; 2]> {
    let [subject, value] = match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => as_stored(pattern),
        Operation::Compare(left, _, right) => [left, right],
        _ => return None,
    };
    let record = reading.record;
    let between = || {
        let [a, b] = [anchor(reading, subject)?, anchor(reading, value)?];
        let (start, end) = (a[1].min(b[1]), a[0].max(b[0]));
        let text = record.input.text()?.get(start..end)?;
        let end = start + text.trim_end().len();
        Some([end - text.trim().len(), end]).filter(|[start, end]| start < end)
    };
    let [start, end] = match reading.range(step) {
        Some(range) => range.mention?.span,
        None => reading.mention(value).or_else(|| reading.mention(subject)).or_else(between)?,
    };
    if step.outcome != Some(Outcome::True) {
        return Some([start, end]);
    }
    let tokens = tokenize(record.input.text()?);
    let is_denial = |at: &usize| DENIALS.contains(&&*tokens[*at].lower);
    let before = (0..tokens.len()).filter(is_denial).rfind(|&at| tokens[at].span.start < start);
    let at = before.or_else(|| (0..tokens.len()).find(is_denial))?;
    // "didn't" is two tokens, and one word.
    let first = if tokens[at].lower == "n't" { at.saturating_sub(1) } else { at };
    Some([tokens[first].span.start.min(start), tokens[at].span.end.max(end)])
}

/// The mention from which a variable was searched for.
fn anchor(reading: &Reading<'_>, term: &Term) -> Option<[usize; 2]> {
    let Term::Variable(name) = term else { return reading.mention(term) };
    match reading.step(name)?.0 {
        Operation::Search(pattern) => {
            anchor(reading, &pattern.left).or_else(|| anchor(reading, &pattern.right))
        }
        Operation::Count { variable, .. } | Operation::Aggregate { variable, .. } => {
            anchor(reading, &Term::Variable(variable.clone()))
        }
        Operation::Rank { of, .. } | Operation::Difference(of, _) | Operation::Ratio(of, _) => {
            anchor(reading, of)
        }
        _ => None,
    }
}

fn count(reading: &Reading<'_>, operation: &Operation) -> Option<usize> {
    match operation {
        Operation::Compare(Term::Variable(name), _, Term::Constant(_))
        | Operation::Compare(Term::Constant(_), _, Term::Variable(name)) => reading.step(name)?.1.count,
        _ => None,
    }
}
