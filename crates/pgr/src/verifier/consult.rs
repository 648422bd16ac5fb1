//! `llm` and `auto`: what is put to the chat model, and what is kept of the built-in method's records.

use std::ops::Range;

use pgr_chat::llm::{Draft, Drafter, Line, Passage};
use pgr_chat::{Dialogue, Prompt};
use pgr_planner::World;
use pgr_program::{Operation, Predicate, parse};

use super::drafts::{Subject, overlap};
use super::{Verifier, guarded, no_model};
use crate::document::{Unit, UnitKind};
use crate::{Error, ErrorKind, Finding, Method, Record, Task, Usage, Verdict};

/// A longer document takes several calls, so that each reply fits in what servers allow.
const WORDS_OF_A_CALL: usize = 450;
/// How many units before a later call's own are shown with them.
const UNITS_BEFORE: usize = 3;

impl Verifier {
    /// A claim or a question, given the built-in method's record of it.
    pub(super) fn consult(
        &self,
        dialogue: &mut Dialogue<'_>,
        (task, world): (Task, World),
        text: &str,
        given: &[String],
        first: Record,
    ) -> Result<Record, Error> {
        let prompt = if task == Task::Ask { Prompt::LlmQuestion } else { Prompt::LlmClaim };
        let passage =
            Passage { prompt, lines: vec![Line { marker: String::new(), text, is_asked: true }], given };
        let draft =
            self.drafter(dialogue, world).draft(dialogue, &passage).map(|mut drafts| drafts.remove(0));
        if task == Task::Ask {
            return self.answered(text, draft?, world);
        }
        let subject = Subject { text, context: String::new(), labels: Vec::new(), opinion: &first, world };
        let record = self.revised(&subject, draft.map_err(|error| Box::new(Record::of_error(error))));
        if record.factual {
            return Ok(record);
        }
        let findings = vec![Finding::unchecked(text, [0, text.len()], "the model found no fact in it")];
        Ok(Record { method: record.method, draft: record.draft, ..self.of_findings(text, findings, world) })
    }

    /// The end of the units from `start` that one call covers.
    pub(super) fn call_end(&self, units: &[Unit], start: usize) -> usize {
        let mut words = 0;
        let fits = |unit: &&Unit| {
            words += unit.text.split(' ').count();
            words <= WORDS_OF_A_CALL && !self.reads_by_sentence()
        };
        start + units[start..].iter().take_while(fits).count().max(1)
    }

    /// The records of `units[range]`, given the built-in method's. The first that was asked for bears the cost.
    pub(super) fn consult_on(
        &self,
        question: Option<&str>,
        units: &[Unit],
        range: Range<usize>,
        mut records: Vec<Record>,
    ) -> Vec<Record> {
        let is_claim = |unit: &Unit| unit.kind != UnitKind::Heading && !unit.is_question();
        let asked = Vec::from_iter(
            range.clone().filter(|&at| is_claim(&units[at]) && self.is_asked(&records[at - range.start])),
        );
        let (world, mut drafts) = (self.options.world, Vec::new());
        let call = self.with_dialogue(|dialogue| {
            let Some(&first) = asked.first() else { return Ok(Record::blank()) };
            let dialogue = dialogue.ok_or_else(no_model)?;
            let pointed_to =
                records[first - range.start].mentions.iter().filter(|own| own.span[0] == own.span[1]);
            let given = Vec::from_iter(
                pointed_to.flat_map(|own| own.nodes.clone()).filter(|_| dialogue.chat.sends_values),
            );
            let passage = if self.reads_by_sentence() {
                let lines = vec![Line { marker: String::new(), text: &units[first].text, is_asked: true }];
                Passage { prompt: Prompt::LlmClaim, lines, given: &given }
            } else {
                Passage {
                    prompt: Prompt::LlmDocument,
                    lines: lines(question, units, &range, &asked),
                    given: &[],
                }
            };
            drafts = self.drafter(dialogue, world).draft(dialogue, &passage)?;
            Ok(Record::blank())
        });
        let mut drafts = drafts.into_iter();
        for &at in &asked {
            let (unit, opinion) = (&units[at], &records[at - range.start]);
            let lead_in = unit.lead_in.map_or("", |lead_in| &units[lead_in].text);
            let labels =
                unit.fields.iter().filter(|_| unit.kind == UnitKind::Row).map(|field| field.label.clone());
            let context = format!("{} {lead_in}", question.unwrap_or_default());
            let subject = Subject { text: &unit.text, context, labels: labels.collect(), opinion, world };
            let draft = drafts.next().ok_or_else(|| Box::new(call.clone()));
            let record = guarded(|| Ok(self.revised(&subject, draft))).about(Task::Verify.input(&unit.text));
            records[at - range.start] = Record { unpaid: Default::default(), ..record };
        }
        records.iter_mut().for_each(|record| record.usage = Some(Usage::default()));
        if let Some(first) = asked.first().map(|at| &mut records[at - range.start]) {
            (first.usage, first.unpaid) = (call.usage, call.unpaid);
        }
        records
    }

    /// A user's prompt for claims that does not teach the present reply can take only one sentence.
    fn reads_by_sentence(&self) -> bool {
        self.chat.as_ref().is_some_and(|chat| !chat.teaches_language(Prompt::LlmClaim))
    }

    /// Whether a text with this record from the built-in method goes to the model.
    pub(super) fn is_asked(&self, first: &Record) -> bool {
        match first.error_kind() {
            // A text can be too long for the built-in method alone. Any other failure would only come again.
            Some(kind) => kind == ErrorKind::Limit,
            None if self.options.method == Method::Llm => true,
            None if first.answers.as_ref().is_some_and(|answers| !answers.is_empty()) => {
                !first.unchecked.is_empty()
            }
            None => {
                // No model can help where the subject is not in the graph.
                let subject = first.mentions.first().filter(|_| self.graph.catalogue().is_none());
                let is_absent = subject
                    .is_some_and(|own| own.nodes.is_empty() && own.span[0] == 0 && own.text.contains(' '));
                let is_settled = !first.findings.is_empty() && first.findings.iter().all(is_settled);
                first.factual && !is_settled && !(is_absent && first.unchecked.is_empty())
            }
        }
    }

    /// The record from the model's draft or from the failed call. Under `auto`, what was settled stays.
    fn revised(&self, subject: &Subject<'_>, draft: Result<Draft, Box<Record>>) -> Record {
        let earlier = if self.options.method == Method::Auto { &subject.opinion.findings[..] } else { &[] };
        let mut record = match draft {
            Ok(draft) => self.drafted(subject, draft),
            Err(failure) => {
                return Record { findings: earlier.to_vec(), method: Some(Method::Llm), ..*failure };
            }
        };
        let (settled, open): (Vec<&Finding>, Vec<_>) =
            earlier.iter().partition(|finding| is_settled(finding));
        if settled.is_empty() {
            return record;
        }
        let mut findings = std::mem::take(&mut record.findings);
        findings.retain(|own| {
            let touches =
                |others: &[&Finding]| others.iter().any(|other| overlap(other, &(own.span[0]..own.span[1])));
            let is_news =
                own.verdict == Verdict::Refuted && !settled.iter().any(|other| other.verdict == own.verdict);
            is_news || touches(&open) || !touches(&settled)
        });
        findings.extend(settled.into_iter().cloned());
        findings.sort_by_key(|finding| finding.span);
        if record.error.is_some() {
            return Record { findings, ..record };
        }
        let Record { mentions, method, draft, .. } = record;
        Record { mentions, method, draft, ..self.of_findings(subject.text, findings, subject.world) }
    }

    fn drafter(&self, dialogue: &Dialogue<'_>, world: World) -> Drafter<'_> {
        let Self { relations, planner, schema, .. } = self;
        Drafter {
            graph: &*self.graph,
            relations,
            planner,
            schema,
            world,
            sends_values: dialogue.chat.sends_values,
        }
    }
}

/// Whether a finding has a verdict that rests on all of its words.
fn is_settled(finding: &Finding) -> bool {
    let is_understood = |operation: &Operation| match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => {
            pattern.predicate != Predicate::Paths(Vec::new())
        }
        other => !matches!(other, Operation::Unchecked(_)),
    };
    matches!(finding.verdict, Verdict::Supported | Verdict::Refuted)
        && parse(&finding.program)
            .is_ok_and(|program| program.steps.iter().all(|step| is_understood(&step.operation)))
}

/// The question, what the units stand under, what came just before them, and the units.
fn lines<'a>(
    question: Option<&'a str>,
    units: &'a [Unit],
    range: &Range<usize>,
    asked: &[usize],
) -> Vec<Line<'a>> {
    let above = |at: usize| std::iter::successors(units[at].lead_in, |&at| units[at].lead_in);
    let mut shown =
        Vec::from_iter(above(range.start).chain(range.start.saturating_sub(UNITS_BEFORE)..range.end));
    shown.sort_unstable();
    shown.dedup();
    let line = |at: usize| {
        let depth = above(at).filter(|&at| units[at].kind == UnitKind::Item).count();
        let marker = match units[at].kind {
            UnitKind::Heading => "# ".to_owned(),
            UnitKind::Item => format!("{}- ", "  ".repeat(depth)),
            UnitKind::Row => "| ".to_owned(),
            UnitKind::Sentence => String::new(),
        };
        Line { marker, text: &units[at].text, is_asked: asked.contains(&at) }
    };
    let question =
        question.map(|text| Line { marker: "The text answers this: ".to_owned(), text, is_asked: false });
    question.into_iter().chain(shown.into_iter().map(line)).collect()
}
