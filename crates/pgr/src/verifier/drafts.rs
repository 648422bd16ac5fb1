//! A chat model's draft of one unit to its record: each piece is run, and reviewed.

use std::ops::Range;

use pgr_chat::llm::opinion::Opinion;
use pgr_chat::llm::review::{self, Checked, Effect, Gap, Review};
use pgr_chat::llm::{Draft, Meaning, Piece, Translation, quote};
use pgr_planner::World;
use pgr_program::{Conclusion, Expression, Operation, Program, Term, parse};

use super::Verifier;
use crate::record::marks::in_words;
use crate::{Error, Finding, MentionRecord, Method, Outcome, Record, Task, Verdict};

/// A unit, and what is known of it before the model is heard.
pub(super) struct Subject<'a> {
    pub(super) text: &'a str,
    /// The question and the lead-in.
    pub(super) context: String,
    /// The headers in a table's row, which state nothing.
    pub(super) labels: Vec<Range<usize>>,
    /// The built-in method's record.
    pub(super) opinion: &'a Record,
    pub(super) world: World,
}

impl Verifier {
    pub(super) fn drafted(&self, subject: &Subject<'_>, draft: Draft) -> Record {
        let Subject { text, opinion, world, .. } = *subject;
        let (mut facts, mut findings, mut idle, mut failure) = (Vec::new(), Vec::new(), Vec::new(), None);
        let (mut runs, mut covered, mut end) = (Vec::new(), subject.labels.clone(), 0);
        for Piece { words, meaning } in draft.pieces {
            let parts = words
                .as_ref()
                .map_or_else(|| Vec::from_iter(Some(0..text.len())), |words| quote::find(text, words, end));
            let found = parts.first().zip(parts.last()).map(|(first, last)| first.start..last.end);
            end = found.as_ref().map_or(end, |span| span.end);
            match (meaning, found) {
                (Ok(Meaning::Fact(fact)), span) => {
                    let (fact, run) =
                        self.checked(*fact, span.unwrap_or(0..text.len()), words.as_deref(), world);
                    facts.push(fact);
                    runs.push(run);
                }
                (Ok(Meaning::NoFact), _) => idle.extend(parts.iter().cloned()),
                (Ok(Meaning::Unchecked), span) => {
                    let Range { start, end } = span.unwrap_or(0..text.len());
                    let reason = format!("the data has nothing to check \"{}\" with", &text[start..end]);
                    findings.push(Finding::unchecked(text, [start, end], reason));
                }
                (Err(error), _) => _ = failure.get_or_insert(Record::of_error(error)),
            }
            covered.extend(parts);
        }

        let review = Review::new(text, &subject.context, &draft.mentions, &facts);
        let opinions = Vec::from_iter(opinion.findings.iter().map(as_opinion));
        for (fact, run) in facts.iter().zip(runs) {
            let gaps = [review.gaps(fact), review.objections(fact, &facts, &opinions, world)];
            let run = self.with_gaps(fact, run, &Vec::from_iter(gaps.into_iter().flatten()), world);
            if run.error.is_some() {
                failure.get_or_insert_with(|| run.clone());
            }
            let actual = actual(&run, &text[fact.span.clone()]);
            findings.push(Finding::new(text, [fact.span.start, fact.span.end], run, actual));
        }
        for span in self.passed_over(subject, &review, &covered, &idle, &facts) {
            let words = text[span.clone()].to_owned();
            let gap = Gap {
                reason: format!("the model passed over \"{words}\""),
                words,
                effect: Effect::NoVerdict,
            };
            let nothing = Program::new(Vec::new(), Conclusion::Verify(Expression::And(Vec::new())));
            findings.push(Finding::new(
                text,
                [span.start, span.end],
                self.marked(nothing, &[gap], world),
                None,
            ));
        }
        findings.sort_by_key(|finding| finding.span);

        let record = match failure {
            Some(failure) => Record { findings, ..failure }.about(Task::Verify.input(text)),
            None => self.of_findings(text, findings, world),
        };
        Record {
            mentions: mentions(&draft.mentions),
            method: Some(Method::Llm),
            draft: Some(draft.written),
            ..record
        }
    }

    /// The record of a question, which has one program.
    pub(super) fn answered(&self, text: &str, draft: Draft, world: World) -> Result<Record, Error> {
        let mut facts = Vec::new();
        for piece in draft.pieces {
            if let Meaning::Fact(fact) = piece.meaning? {
                facts.push(self.checked(*fact, 0..text.len(), Some(text), world));
            }
        }
        let Ok([(fact, run)]) = <[_; 1]>::try_from(facts) else {
            return Err(Error::Reply("a question needs one program".to_owned()));
        };
        let gaps = Review::new(text, "", &draft.mentions, std::slice::from_ref(&fact)).gaps(&fact);
        // A question has no closed world to make a gap false in, unless it asks for yes or no.
        let is_open = matches!(fact.program.conclusion, Conclusion::Answer { .. });
        let record =
            self.with_gaps(&fact, run, &gaps, if is_open && !gaps.is_empty() { World::Open } else { world });
        Ok(Record {
            mentions: mentions(&draft.mentions),
            method: Some(Method::Llm),
            draft: Some(draft.written),
            ..record
        })
    }

    /// In the closed world, unchecked words are left out, as they are when the record's program is run.
    pub(super) fn of_findings(&self, text: &str, findings: Vec<Finding>, world: World) -> Record {
        let mut record = Record::of_findings(text, findings);
        if world == World::Closed && record.factual && record.verdict == Some(Verdict::Unknown) {
            let run = parse(&record.program).map(|program| self.execute(&program, world));
            (record.verdict, record.reason) =
                (run.ok().and_then(|run| run.verdict).or(Some(Verdict::Refuted)), None);
        }
        record
    }

    fn checked(
        &self,
        fact: Translation,
        span: Range<usize>,
        words: Option<&str>,
        world: World,
    ) -> (Checked, Record) {
        let Translation { written, mut program, plan, assumed } = fact;
        // Reasons then speak of the words, and not of the model's names for its steps.
        for step in program.steps.iter_mut().filter(|step| !matches!(step.operation, Operation::Unchecked(_)))
        {
            step.comment = words.map(|words| words.trim_matches([' ', ',', '.', ';']).to_owned());
        }
        let mut run = match plan {
            Some(plan) => self.follow(plan, world),
            None => self.execute(&program, world),
        };
        run.assumed.splice(..0, assumed);
        let checked = Checked {
            span,
            is_quoted: words.is_some(),
            written,
            program: parse(&run.program).unwrap_or(program),
            verdict: run.verdict,
            evidence: run.evidence.clone(),
        };
        (checked, run)
    }

    fn with_gaps(&self, fact: &Checked, run: Record, gaps: &[Gap], world: World) -> Record {
        if gaps.is_empty() || run.error.is_some() {
            return run;
        }
        self.marked(fact.program.clone(), gaps, world)
    }

    fn marked(&self, mut program: Program, gaps: &[Gap], world: World) -> Record {
        review::mark(&mut program, gaps, world);
        let mut run = self.execute(&program, world);
        let reasons = Vec::from_iter(gaps.iter().map(|gap| &*gap.reason));
        run.reason = run.reason.map(|_| reasons.join("; "));
        if world == World::Closed {
            run.unchecked.extend(
                gaps.iter().filter(|gap| gap.effect != Effect::Unchecked).map(|gap| gap.words.clone()),
            );
        }
        run
    }

    /// The words that may state a fact, though the model quoted them in no piece or called them `idle`.
    fn passed_over(
        &self,
        subject: &Subject<'_>,
        review: &Review<'_>,
        covered: &[Range<usize>],
        idle: &[Range<usize>],
        facts: &[Checked],
    ) -> Vec<Range<usize>> {
        let Subject { text, opinion, .. } = *subject;
        // Only the reader of tables can tell filler from a fact.
        let is_filler = |span: &Range<usize>| {
            opinion.error.is_none()
                && self.graph.catalogue().is_some()
                && !opinion.findings.iter().any(|own| overlap(own, span))
        };
        let has_number = |span: &Range<usize>| review.stray_numbers(span).next().is_some();
        let mut spans = review.uncovered(covered);
        spans.retain(|span| !is_filler(span) || has_number(span) || review.denial(span).is_some());
        let is_refuted = |span: &Range<usize>| {
            let is_alone = |own: &Finding| !facts.iter().any(|fact| overlap(own, &fact.span));
            opinion
                .findings
                .iter()
                .any(|own| overlap(own, span) && is_alone(own) && as_opinion(own).is_firm_refutation())
        };
        let is_suspect = |span: &&Range<usize>| {
            is_refuted(span) || (has_number(span) && !is_filler(span) && !text.ends_with(':'))
        };
        spans.extend(idle.iter().filter(is_suspect).cloned());
        spans
    }
}

fn as_opinion(finding: &Finding) -> Opinion<'_> {
    let Finding { text, span, verdict, program, evidence, .. } = finding;
    Opinion { text, span: *span, verdict: *verdict, program, evidence }
}

pub(super) fn overlap(finding: &Finding, span: &Range<usize>) -> bool {
    as_opinion(finding).overlaps(span)
}

fn mentions(mentions: &[pgr_planner::Mention]) -> Vec<MentionRecord> {
    let record = |own: &pgr_planner::Mention| MentionRecord {
        text: own.text.clone(),
        span: [own.span.start, own.span.end],
        nodes: own.nodes.clone(),
    };
    mentions.iter().map(record).collect()
}

/// What the data has in place of `words`: the numbers of a comparison that failed, or else the facts that it met.
fn actual(run: &Record, words: &str) -> Option<String> {
    let program = parse(&run.program).ok()?;
    let number = |term: &Term| {
        let step = run.steps.iter().find(|step| *term == Term::Variable(step.name.clone()))?;
        let is_rank = program
            .steps
            .iter()
            .any(|own| own.name == step.name && matches!(own.operation, Operation::Rank { .. }));
        let number = step.value.clone().or(step.count.map(|count| count.to_string()))?;
        Some(if is_rank { format!("place {number}") } else { number })
    };
    let mut failed =
        program.steps.iter().zip(&run.steps).filter(|(_, step)| step.outcome == Some(Outcome::False));
    let numbers = failed.find_map(|(step, _)| {
        let Operation::Compare(left, _, right) = &step.operation else { return None };
        Some(Vec::from_iter([left, right].into_iter().filter_map(number)))
            .filter(|numbers| !numbers.is_empty())
    });
    numbers
        .map(|numbers| numbers.join(" against "))
        .or_else(|| in_words(&run.evidence, Some(words)))
        .or(Some("no such fact".to_owned()))
}
