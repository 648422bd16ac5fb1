//! Reads a claim, or a document's units, with the planner for tables.

use std::cell::RefCell;

use pgr_english::reader::UnitKind as Kind;
use pgr_planner::World;
use pgr_planner::table::{Answer, Check, Passage, Run, Sought, Statement, Statements};
use pgr_program::Program;

use super::{Verifier, guarded};
use crate::document::{Unit, UnitKind};
use crate::{Error, Finding, MentionRecord, Method, Record, Task, Verdict};

/// Cells that are quoted for what the data has instead.
const CELLS_QUOTED: usize = 6;

pub(super) struct Reader<'a> {
    verifier: &'a Verifier,
    answer: Answer<'a>,
    world: World,
    has_question: bool,
}

impl<'a> Reader<'a> {
    /// There is none unless the graph has a table.
    pub(super) fn new(
        verifier: &'a Verifier,
        world: World,
        question: Option<&str>,
    ) -> Result<Option<Self>, Error> {
        let Some(answer) = verifier.planner.answer(world)? else { return Ok(None) };
        let mut reader = Self { verifier, answer, world, has_question: question.is_some() };
        if let Some(text) = question {
            // A question that cannot be read only leaves the answer without its context.
            _ = reader.passage(
                &Passage { text, kind: Kind::Question, context: None, fields: Vec::new(), is_claim: false },
                0,
                text,
            );
        }
        Ok(Some(reader))
    }

    /// The record of a unit, with spans in its text. It is called for each unit in order.
    pub(super) fn read(&mut self, unit: &Unit) -> Record {
        let text = &unit.text;
        let kind = match unit.kind {
            UnitKind::Heading => Kind::Heading,
            UnitKind::Sentence => Kind::Sentence,
            UnitKind::Item => Kind::Item,
            UnitKind::Row => Kind::Row,
        };
        let fields = unit.fields.iter().map(|field| [field.label.clone(), field.value.clone()]).collect();
        let context = unit.lead_in.map(|index| index + usize::from(self.has_question));
        let passage = Passage {
            text,
            kind,
            context: context.or(self.has_question.then_some(0)),
            fields,
            is_claim: false,
        };
        let record = guarded(|| {
            let (mut findings, mentions) = self.passage(&passage, 0, text)?;
            if let Some(record) = self.verifier.learned(Task::Verify, text)? {
                return Ok(record.about(Task::Verify.input(text)).with_one_finding());
            } else if unit.is_question() {
                findings.clear();
            } else if unit.is_crossed() {
                let doubted = |finding: &Finding| {
                    Finding::unchecked(text, finding.span, "a cross may or may not deny it")
                };
                findings = findings.iter().map(doubted).collect();
            }
            Ok(self.record(text, findings, mentions))
        });
        record.about(Task::Verify.input(text))
    }

    /// The record of a claim of one or more sentences.
    pub(super) fn claim(&mut self, claim: &str) -> Result<Record, Error> {
        let (mut findings, mut mentions) = (Vec::new(), Vec::new());
        for range in pgr_english::sentences(claim, |_| false) {
            let (text, context) = (&claim[range.clone()], self.has_question.then_some(0));
            let found = self.passage(
                &Passage { text, kind: Kind::Sentence, context, fields: Vec::new(), is_claim: true },
                range.start,
                claim,
            )?;
            findings.extend(found.0);
            mentions.extend(found.1);
        }
        if findings.is_empty() {
            findings.push(Finding::unchecked(
                claim,
                [0, claim.len()],
                "no fact about the table was found in it",
            ));
        }
        Ok(self.record(claim, findings, mentions))
    }

    /// The record of a question, which has no answers if it was not understood.
    pub(super) fn question(&mut self, text: &str) -> Result<Record, Error> {
        let passage = Passage {
            text,
            kind: Kind::Ask,
            context: self.has_question.then_some(0),
            fields: Vec::new(),
            is_claim: true,
        };
        let mut statements = self.statements(&passage)?;
        let query = statements.query.take();
        let (findings, mentions) = self.found(statements, text, 0, text);
        let unread = |reason| Record { reason: Some(reason), ..Record::blank() };
        let record = match query {
            None => Record { findings: Vec::new(), ..self.record(text, findings, Vec::new()) },
            Some(Ok(program)) => self.verifier.execute(&program, self.world),
            Some(Err(reason)) => unread(reason),
        };
        Ok(Record { mentions, factual: true, ..record }.about(Task::Ask.input(text)))
    }

    /// The passage starts at `offset` in `claim`.
    fn passage(
        &mut self,
        passage: &Passage<'_>,
        offset: usize,
        claim: &str,
    ) -> Result<(Vec<Finding>, Vec<MentionRecord>), Error> {
        let statements = self.statements(passage)?;
        Ok(self.found(statements, passage.text, offset, claim))
    }

    fn statements(&mut self, passage: &Passage<'_>) -> Result<Statements, Error> {
        let (executor, failure) = (self.verifier.executor(World::Open), RefCell::new(None));
        let answered = |answers: &Option<Vec<String>>| {
            answers.as_ref().filter(|own| !own.is_empty()).map(|_| Verdict::Supported)
        };
        let run = |program: &Program| match executor
            .run(program)
            .map(|record| record.verdict.or(answered(&record.answers)))
        {
            Ok(Some(Verdict::Supported)) => Run::True,
            Ok(Some(Verdict::Refuted)) => Run::False,
            Ok(_) => Run::Unknown,
            Err(error) => {
                failure.borrow_mut().get_or_insert(error.into());
                Run::Failed
            }
        };
        let statements = self.answer.read(passage, &run)?;
        // A reading that could not be run might have been the one.
        failure.into_inner().map_or(Ok(statements), Err)
    }

    fn found(
        &self,
        statements: Statements,
        text: &str,
        offset: usize,
        claim: &str,
    ) -> (Vec<Finding>, Vec<MentionRecord>) {
        let (verifier, world) = (self.verifier, self.world);
        let findings = statements.facts.into_iter().map(|Statement { span, plan, confidence }| {
            let span = [offset + span.start, offset + span.end];
            let confidence = confidence.map(|odds| (f64::from(odds) * 100.0).round() / 100.0);
            let Check { program, sought, title } = match plan {
                Ok(plan) => plan,
                Err(reason) => return Finding::unchecked(claim, span, reason).with_confidence(confidence),
            };
            let run = verifier.execute(&program, world);
            let actual = actual(&run, sought, title.as_deref());
            Finding::new(claim, span, run, actual).with_confidence(confidence)
        });
        let mentions = statements.names.into_iter().map(|(span, nodes)| MentionRecord {
            text: text[span.clone()].to_owned(),
            span: [offset + span.start, offset + span.end],
            nodes,
        });
        (findings.collect(), mentions.collect())
    }

    fn record(&self, claim: &str, findings: Vec<Finding>, mentions: Vec<MentionRecord>) -> Record {
        let mut record = Record::of_findings(claim, findings);
        if self.world == World::Closed && record.factual && record.verdict == Some(Verdict::Unknown) {
            // Unchecked words are left out, as they are when the record's program is run.
            let run = pgr_program::parse(&record.program)
                .map(|program| self.verifier.execute(&program, self.world));
            (record.verdict, record.reason) =
                (run.ok().and_then(|run| run.verdict).or(Some(Verdict::Refuted)), None);
        }
        Record { mentions, method: Some(Method::Builtin), ..record }
    }
}

/// What the data has, from the run of a fact's program.
fn actual(run: &Record, sought: Sought, title: Option<&str>) -> Option<String> {
    let listed = |items: Vec<String>| {
        let more = if items.len() > CELLS_QUOTED { ", …" } else { "" };
        Some(items[..items.len().min(CELLS_QUOTED)].join(", ") + more).filter(|_| !items.is_empty())
    };
    let mut numbers =
        run.steps.iter().filter_map(|step| step.value.clone().or(step.count.map(|count| count.to_string())));
    let cells = run.evidence.iter().filter(|[_, own, _]| title.is_none_or(|title| own == title));
    match sought {
        Sought::Cell => listed(cells.map(|[_, _, cell]| cell.clone()).collect()),
        Sought::Cells => listed(cells.map(|[row, _, cell]| format!("{cell} ({row})")).collect()),
        Sought::Number => numbers.next(),
        Sought::Numbers => Some(format!("{} against {}", numbers.next()?, numbers.next()?)),
        Sought::Last => numbers.next_back(),
        Sought::Place => Some(format!("place {}", numbers.next_back()?)),
        Sought::Share => Some(format!("{} of {}", numbers.next()?, numbers.next()?)),
        Sought::Rank => {
            let step = run.steps.iter().find(|step| step.value.is_some())?;
            let column = &run.steps.first()?.triples.first()?[1];
            let leader = step.triples.iter().find(|[_, own, _]| own == column);
            let leader = leader.map(|[row, _, cell]| format!("; {row} has {cell}")).unwrap_or_default();
            Some(format!("place {}{leader}", step.value.as_ref()?))
        }
    }
}
