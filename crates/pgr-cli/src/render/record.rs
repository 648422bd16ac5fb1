//! A record for a person to read.

use std::fmt::{self, Display, Formatter};

use anstyle::Style;
use pgr::drawing::{Drawing, Fault};
use pgr::{Fact, Outcome, Record, StepRecord, Verdict};

use super::Plain;
use super::style::{BAD, ERROR, FAINT, GOOD, HEADING, RELATION, UNSURE};
use super::usage::Spent;

/// How many triples are drawn for one step. JSON has the rest.
const TRIPLES_DRAWN: usize = 12;

/// The width of the longest verdict.
const LABEL_WIDTH: usize = 9;

/// The result, the program, each step, and what was left unchecked or assumed.
pub(crate) struct Full<'a>(pub(crate) &'a Record);

impl Display for Full<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let record = self.0;
        headline(f, record)?;
        findings(f, record)?;
        writeln!(f)?;
        for line in record.program.lines() {
            writeln!(f, "  {}", Plain(line))?;
        }
        writeln!(f)?;
        let width = record.steps.iter().map(|step| step.name.chars().count()).max().unwrap_or_default();
        for record in &record.steps {
            step(f, record, width)?;
        }
        let renamed = record.mentions.iter().filter(|mention| {
            !mention.text.is_empty() && !mention.nodes.is_empty() && mention.nodes != [mention.text.as_str()]
        });
        let notes: Vec<(&str, String)> = (renamed
            .map(|mention| ("linked", format!("\"{}\" → {}", mention.text, mention.nodes.join(" or ")))))
        .chain(record.unchecked.iter().map(|words| ("unchecked", format!("\"{words}\""))))
        .chain(record.assumed.iter().map(|note| ("assumed", note.clone())))
        .chain(record.hints.iter().map(|hint| ("hint", hint.clone())))
        .chain(record.usage.filter(|usage| usage.calls > 0).map(|usage| ("model", Spent(usage).to_string())))
        .collect();
        if !notes.is_empty() {
            writeln!(f)?;
        }
        notes.iter().try_for_each(|(label, note)| {
            writeln!(f, "  {HEADING}{label:LABEL_WIDTH$}{HEADING:#}  {}", Plain(note))
        })
    }
}

fn headline(f: &mut Formatter<'_>, record: &Record) -> fmt::Result {
    match (record.answers.as_deref(), record.verdict) {
        (Some([]), _) => writeln!(f, "{UNSURE}no answer{UNSURE:#}")?,
        (Some(answers), _) => {
            answers.iter().try_for_each(|answer| writeln!(f, "{HEADING}{}{HEADING:#}", Plain(answer)))?
        }
        (None, verdict) => {
            let verdict = verdict.unwrap_or(Verdict::Unknown);
            write!(f, "{0}{1}{0:#}", colour(verdict), label(record))?;
            record.input.text().iter().try_for_each(|claim| write!(f, "  {}", Plain(claim)))?;
            writeln!(f)?;
        }
    }
    record.reason.iter().try_for_each(|reason| writeln!(f, "  because {}", Plain(reason)))
}

fn label(record: &Record) -> String {
    if record.factual { record.verdict.unwrap_or(Verdict::Unknown).to_string() } else { "no fact".to_owned() }
}

/// Each fact with its verdict. The headline has that already for a claim with one, so only its faults are told.
fn findings(f: &mut Formatter<'_>, record: &Record) -> fmt::Result {
    if let ([_], Some(claim)) = (&record.findings[..], record.input.text()) {
        let faults = Drawing::of(record).faults;
        return faults
            .iter()
            .try_for_each(|fault| writeln!(f, "  {BAD}wrong{BAD:#}  {}", Plain(&correction(claim, fault))));
    }
    for finding in &record.findings {
        let (style, verdict) = (colour(finding.verdict), finding.verdict);
        write!(f, "  {style}{verdict:LABEL_WIDTH$}{style:#}  \"{}\"", Plain(&finding.text))?;
        finding.actual.iter().try_for_each(|actual| write!(f, "; the data has {}", Plain(actual)))?;
        finding.reason.iter().try_for_each(|reason| write!(f, ": {}", Plain(reason)))?;
        writeln!(f)?;
    }
    Ok(())
}

/// The wrong words, and what the data has instead.
pub(super) fn correction(claim: &str, fault: &Fault) -> String {
    let words = claim.get(fault.span[0]..fault.span[1]).unwrap_or_default();
    format!("\"{words}\"; the data has {}", fault.actual.as_deref().unwrap_or("no such fact"))
}

fn step(f: &mut Formatter<'_>, step: &StepRecord, width: usize) -> fmt::Result {
    let (style, outcome) = match (step.outcome, step.count) {
        (Some(Outcome::True), Some(count)) => (HEADING, count.to_string()),
        (_, Some(count)) => (UNSURE, format!("≥ {count}")),
        (Some(Outcome::True), _) => match &step.value {
            Some(value) => (HEADING, value.clone()),
            None => (GOOD, "true".to_owned()),
        },
        (Some(Outcome::False), _) => (BAD, "false".to_owned()),
        (Some(Outcome::Unknown), _) => (UNSURE, "unknown".to_owned()),
        (None, _) => (FAINT, "skipped".to_owned()),
    };
    let phrase = step.phrase.as_deref().map(|phrase| format!("\"{}\"", Plain(phrase)));
    let relations = step.relations.as_deref().map(|paths| match paths {
        [] => "no relation".to_owned(),
        paths => {
            let paths: Vec<String> = paths.iter().map(|path| path.join("/")).collect();
            format!("{RELATION}{}{RELATION:#}", Plain(&paths.join(" or ")))
        }
    });
    let grounding = phrase.into_iter().chain(relations).collect::<Vec<_>>().join(" → ");
    let name = Plain(&step.name);
    if grounding.is_empty() {
        writeln!(f, "  {name:width$}  {style}{outcome}{style:#}")?;
    } else {
        writeln!(f, "  {name:width$}  {style}{outcome:7}{style:#}  {grounding}")?;
    }

    let label = if step.outcome == Some(Outcome::False) { "instead" } else { "" };
    for (at, fact) in step.triples.iter().take(TRIPLES_DRAWN).enumerate() {
        let label = if at == 0 { label } else { "" };
        writeln!(f, "  {:width$}  {FAINT}{label:7}{FAINT:#}  {}", "", Edge(fact))?;
        if let Some(inference) = step.inferred.iter().find(|inference| inference.fact == *fact) {
            grounds(f, &inference.grounds, width)?;
        }
    }
    let rest = match step.triples.len().saturating_sub(TRIPLES_DRAWN) {
        _ if step.more => "and more".to_owned(),
        0 => return Ok(()),
        hidden => format!("and {hidden} more"),
    };
    writeln!(f, "  {:width$}  {:7}  {FAINT}{rest}{FAINT:#}", "", "")
}

/// The stored facts under an inferred one.
fn grounds(f: &mut Formatter<'_>, facts: &[Fact], width: usize) -> fmt::Result {
    for (at, fact) in facts.iter().take(TRIPLES_DRAWN).enumerate() {
        let label = if at == 0 { "since" } else { "and" };
        writeln!(f, "  {:width$}  {:7}    {FAINT}{label:5}{FAINT:#} {}", "", "", Edge(fact))?;
    }
    match facts.len().saturating_sub(TRIPLES_DRAWN) {
        0 => Ok(()),
        hidden => writeln!(f, "  {:width$}  {:7}    {FAINT}and {hidden} more{FAINT:#}", "", ""),
    }
}

pub(super) struct Edge<'a>(pub(super) &'a Fact);

impl Display for Edge<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [head, relation, tail] = self.0.each_ref().map(|text| Plain(text));
        write!(f, "{head} {RELATION}─{relation}→{RELATION:#} {tail}")
    }
}

/// A row of a batch: the id, the result and the text.
pub(crate) struct Line<'a>(pub(crate) &'a Record);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let record = self.0;
        let id = record.id.as_str().map_or_else(|| record.id.to_string(), str::to_owned);
        let text = Plain(record.input.text().unwrap_or_default());
        write!(f, "{FAINT}{:>5}{FAINT:#}  ", Plain(&id))?;
        match (&record.error, record.answers.as_deref()) {
            (Some(error), _) => {
                writeln!(f, "{ERROR}{:LABEL_WIDTH$}{ERROR:#}  {}", Verdict::Error, Plain(error))
            }
            (_, Some([])) => writeln!(f, "{text}  {UNSURE}no answer{UNSURE:#}"),
            (_, Some(answers)) => writeln!(f, "{text}  {HEADING}{}{HEADING:#}", Plain(&answers.join("; "))),
            (None, None) => {
                let verdict = record.verdict.unwrap_or(Verdict::Unknown);
                writeln!(f, "{0}{1:LABEL_WIDTH$}{0:#}  {text}", colour(verdict), label(record))
            }
        }
    }
}

pub(super) fn colour(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Supported => GOOD,
        Verdict::Refuted => BAD,
        Verdict::Unknown => UNSURE,
        Verdict::Error => ERROR,
    }
}
