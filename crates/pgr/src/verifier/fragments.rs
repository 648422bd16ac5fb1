//! Restates items and rows as sentences, which are all that the planner for graphs reads.
//!
//! "Price: 19" under the heading "Chai" becomes "The price of Chai is 19."

use std::ops::Range;

use pgr_planner::Mention;

use super::triples::{Reader, Subject};
use crate::document::{Field, Unit, UnitKind};
use crate::{Finding, Input, Method, Record, Verdict};

const NO_SUBJECT: &str =
    "it is not certain what this is about; name that in a heading, a lead-in or the question";
const NO_RELATION: &str = "nothing says how this relates to the rest";
/// A longer lead-in is no label for the values under it.
pub(super) const LABEL_WORDS: usize = 3;
const PRONOUNS: [&str; 8] = ["it", "he", "she", "they", "its", "his", "her", "their"];

pub(super) struct Fragments<'a> {
    reader: &'a Reader<'a>,
    unit: &'a Unit,
    /// The subject of what the unit stands under.
    above: Option<&'a Subject>,
    findings: Vec<Finding>,
    /// The records of the sentences that were read for it.
    runs: Vec<Record>,
}

impl<'a> Fragments<'a> {
    pub(super) fn new(reader: &'a Reader<'a>, unit: &'a Unit, above: Option<&'a Subject>) -> Self {
        Self { reader, unit, above, findings: Vec::new(), runs: Vec::new() }
    }

    pub(super) fn read(mut self, lead_in: Option<&Unit>) -> Record {
        let (text, all) = (&*self.unit.text, Field { label: 0..0, value: 0..self.unit.text.len() });
        // Only a heading or a colon promises that the items complete it.
        let lead_in =
            lead_in.filter(|lead_in| lead_in.kind == UnitKind::Heading || lead_in.text.ends_with(':'));
        let lead_in = lead_in.map(|lead_in| lead_in.text.trim_end_matches(':'));
        match &self.unit.fields[..] {
            _ if self.unit.is_crossed() => self.leave(&all, "a cross may or may not deny what follows it"),
            [cell] if self.unit.kind == UnitKind::Row && self.only_names(cell) => self.listed(lead_in, cell),
            cells if self.unit.kind == UnitKind::Row => self.row(cells),
            [field] => match self.reader.named(self.label(field)) {
                Some(subject) => self.under_name(&subject, field, lead_in),
                None if self.reads_whole(field) => return self.reader.sentence(text, self.above),
                None => self.labelled(self.above, self.label(field), field),
            },
            _ if self.only_names(&all) => self.listed(lead_in, &all),
            _ => match self.above.filter(|_| !self.is_clause(text)) {
                Some(subject) if self.understood(&predicates(subject, text)).is_some() => {
                    self.said_of(subject, &all)
                }
                _ => return self.reader.sentence(text, self.above),
            },
        }
        self.record()
    }

    fn label(&self, field: &Field) -> &'a str {
        &self.unit.text[field.label.clone()]
    }

    fn value(&self, field: &Field) -> &'a str {
        self.unit.text[field.value.clone()].trim_end_matches('.')
    }

    fn row(&mut self, cells: &[Field]) {
        let [first, rest @ ..] = cells else { return };
        let named = |cell| Some((cell, self.reader.named(self.value(cell))?));
        // A column of ranks may come before the names.
        let is_numbered = !self.value(first).contains(char::is_alphabetic);
        let naming = named(first).or_else(|| named(rest.first().filter(|_| is_numbered)?));
        let columns = Vec::from_iter(rest.iter().map(|cell| self.reader.named(self.label(cell))));
        match (naming, rest) {
            (Some((naming, subject)), _) => {
                for cell in cells.iter().filter(|&cell| cell != naming) {
                    self.labelled(Some(&subject), self.label(cell), cell);
                }
            }
            // "| Feature | X1 | X2 |": the header names the things, and the first cell the aspect.
            _ if columns.iter().any(Option::is_some) => {
                for (cell, subject) in rest.iter().zip(&columns) {
                    self.labelled(subject.as_ref(), self.value(first), cell);
                }
            }
            (_, [cell]) if !self.is_clause(self.value(first)) && !self.is_clause(self.value(cell)) => {
                self.labelled(self.above, self.value(first), cell)
            }
            _ => cells.iter().for_each(|cell| self.labelled(None, self.label(cell), cell)),
        }
        if self.findings.is_empty() {
            self.leave(first, NO_RELATION);
        }
    }

    /// "The moons of Saturn: Io" and "Fun fact: Io is hot" need no subject from elsewhere. "Capital: Ostrel" does.
    fn reads_whole(&self, field: &Field) -> bool {
        self.has_own_subject(self.label(field))
            || (self.is_clause(self.value(field))
                && self.understood(std::slice::from_ref(&self.unit.text)).is_some())
    }

    /// Whether a label names a thing of the graph, or points back to one.
    fn has_own_subject(&self, label: &str) -> bool {
        opens_with_pronoun(label) || self.reader.names(label).iter().any(|name| !name.nodes.is_empty())
    }

    /// "Price: 19", about `subject`.
    fn labelled(&mut self, subject: Option<&Subject>, label: &str, field: &Field) {
        let (value, label) = (self.value(field), uncapitalised(label));
        if !value.contains(char::is_alphanumeric) {
            return;
        }
        let sentences =
            subject.filter(|_| !label.is_empty()).map_or_else(Vec::new, |Subject { name, .. }| {
                vec![format!("The {label} of {name} is {value}."), format!("{name} {label} {value}.")]
            });
        if subject.is_none() && opens_with_pronoun(value) && self.unit.kind == UnitKind::Row {
            self.leave(field, NO_SUBJECT);
        } else if self.is_clause(value) {
            self.check(&[format!("{value}.")], subject, &Field { label: 0..0, value: field.value.clone() });
            // A label that the sentence does not repeat may add to it, or deny it: "Myth: ...".
            if self.unit.kind != UnitKind::Row && !value.to_lowercase().contains(&label) {
                self.leave(&Field { label: 0..0, value: field.label.clone() }, "the label was not checked");
            }
        } else if sentences.is_empty() {
            self.leave(field, if subject.is_some() { NO_RELATION } else { NO_SUBJECT });
        } else {
            self.check(&sentences, subject, field);
        }
    }

    /// "Chai: sold in tins", or "Chai: 19" under "Price".
    fn under_name(&mut self, subject: &Subject, field: &Field, lead_in: Option<&str>) {
        // Under "Teas of India:", the name is a claim of its own.
        let leading = lead_in.filter(|text| self.has_own_subject(text) && self.reader.named(text).is_none());
        let sentences = leading.map(|lead_in| completions(lead_in, &subject.name));
        if let Some(sentences) = sentences.filter(|sentences| self.understood(sentences).is_some()) {
            self.check(&sentences, None, &Field { label: 0..0, value: field.label.clone() });
        }
        if self.is_clause(self.value(field)) {
            self.check(&[format!("{}.", self.value(field))], Some(subject), field);
        } else if !self.only_names(field) {
            self.said_of(subject, field);
        } else {
            let label = lead_in
                .filter(|text| text.split(' ').count() <= LABEL_WORDS && self.reader.names(text).is_empty());
            self.labelled(Some(subject), label.unwrap_or_default(), field);
        }
    }

    fn said_of(&mut self, subject: &Subject, field: &Field) {
        self.check(&predicates(subject, self.value(field)), Some(subject), field);
    }

    /// "Jaws", under "Ann Lee acted in these films:" or under "Films:".
    fn listed(&mut self, lead_in: Option<&str>, field: &Field) {
        let Some(lead_in) = lead_in.filter(|text| self.reader.named(text).is_none()) else {
            return self.leave(field, NO_RELATION);
        };
        if self.has_own_subject(lead_in) {
            self.check(&completions(lead_in, self.value(field)), None, field);
        } else {
            self.labelled(self.above, lead_in, field);
        }
    }

    /// Whether the value has nothing but names and numbers, outside brackets.
    fn only_names(&self, field: &Field) -> bool {
        let value = self.value(field);
        let value =
            value.split_once(" (").filter(|_| value.ends_with(')')).map_or(value, |(before, _)| before);
        let spans = Vec::from_iter(self.reader.mentions(value).into_iter().map(|mention| mention.span));
        pgr_english::tokenize(value)
            .iter()
            .filter(|token| token.is_word() && token.lower != "and")
            .all(|token| spans.iter().any(|span| span.start < token.span.end && token.span.start < span.end))
    }

    /// Whether the words have a subject of their own, unlike "Born in Ulm" and "Ulm, a city".
    fn is_clause(&self, text: &str) -> bool {
        let has_verb_after = |name: &Mention| {
            let rest = text.get(name.span.end..).unwrap_or_default();
            let word = rest.split(' ').nth(1).filter(|_| rest.starts_with([' ', '\'', '’']));
            word.is_some_and(|word| word.starts_with(char::is_lowercase) && word != "and" && word != "or")
        };
        let opens = |name: &Mention| name.span.start == 0 || text.starts_with("The ");
        opens_with_pronoun(text)
            || self
                .reader
                .names(text)
                .iter()
                .any(|name| !name.nodes.is_empty() && opens(name) && has_verb_after(name))
    }

    fn understood<'s>(&self, sentences: &'s [String]) -> Option<&'s String> {
        sentences
            .iter()
            .find(|sentence| self.reader.plan(sentence, self.above).is_some_and(|plan| plan.understood()))
    }

    /// Adds the finding of the first of these restatements that is understood, else of the first.
    fn check(&mut self, sentences: &[String], subject: Option<&Subject>, field: &Field) {
        let sentence = self.understood(sentences).unwrap_or(&sentences[0]);
        let mut run = self.reader.sentence(sentence, subject.or(self.above));
        self.runs.push(run.clone());
        // Words that were left over may be the restatement's fault, so they earn no refutation.
        if run.verdict == Some(Verdict::Refuted) && !run.unchecked.is_empty() && sentences.len() > 1 {
            return self.leave(field, &format!("\"{sentence}\" was not understood in full"));
        }
        if sentences.len() > 1 {
            run.assumed.insert(0, format!("\"{}\" means \"{sentence}\"", &self.unit.text[words(field)]));
        }
        let [span, value] = [words(field), field.value.clone()].map(|range| [range.start, range.end]);
        self.findings.push(Finding::restated(&self.unit.text, span, value, run));
    }

    fn leave(&mut self, field: &Field, reason: &str) {
        let Range { start, end } = words(field);
        self.findings.push(Finding::unchecked(&self.unit.text, [start, end], reason));
    }

    fn record(mut self) -> Record {
        if self.findings.is_empty() {
            self.leave(&Field { label: 0..0, value: 0..self.unit.text.len() }, NO_RELATION);
        }
        let text = &self.unit.text;
        let mut record = match self.runs.iter().find(|run| run.error.is_some()) {
            Some(failed) => {
                Record { mentions: Vec::new(), ..failed.clone() }.about(Input::Claim(Some(text.clone())))
            }
            None => Record::of_findings(text, self.findings),
        };
        (record.usage, record.unpaid) = Default::default();
        for run in self.runs {
            run.usage.into_iter().for_each(|usage| *record.usage.get_or_insert_default() += usage);
            record.unpaid += run.unpaid;
            record.method = record.method.filter(|&method| method != Method::Builtin).or(run.method);
        }
        record
    }
}

fn opens_with_pronoun(text: &str) -> bool {
    let first = text.split_once([' ', '\'', '’']).map(|(first, _)| uncapitalised(first));
    first.is_some_and(|first| PRONOUNS.contains(&&*first))
}

/// A value with its label, if it has one.
fn words(field: &Field) -> Range<usize> {
    (if field.label.is_empty() { field.value.start } else { field.label.start })..field.value.end
}

/// The ways to end a lead-in with one of its items.
fn completions(lead_in: &str, item: &str) -> [String; 3] {
    [": ", " ", " include "].map(|joint| format!("{lead_in}{joint}{item}."))
}

/// "Born in Ulm" and "A city", as sentences about `subject`.
fn predicates(Subject { name, .. }: &Subject, words: &str) -> [String; 2] {
    let (first, rest) = words.trim_end_matches('.').split_once(' ').unwrap_or((words, ""));
    ["", " is"].map(|verb| format!("{name}{verb} {} {rest}.", uncapitalised(first)))
}

/// "Launch Site" is no name, but "RAM" keeps its capitals.
fn uncapitalised(text: &str) -> String {
    let lower = |word: &str| {
        if word.chars().skip(1).any(char::is_uppercase) { word.to_owned() } else { word.to_lowercase() }
    };
    Vec::from_iter(text.split(' ').map(lower)).join(" ")
}
