//! One fact of a claim, and how a record is made of such facts.

use std::collections::HashSet;

use pgr_program::{Conclusion, Expression, Operation, Program, Step};
use schemars::JsonSchema;
use serde::Serialize;

use super::marks::{Fault, Marks, in_words};
use crate::{Fact, Input, Place, Record, StepRecord, Verdict};

/// One fact in a claim, with its own verdict and proof.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The words that state it.
    pub text: String,
    /// Where they stand, in bytes: of the document if the record has a [`place`](Record::place), else of the claim.
    pub span: [usize; 2],
    /// What the data says of it.
    pub verdict: Verdict,
    /// A program that runs to that verdict.
    pub program: String,
    /// The triples that the verdict rests on.
    pub evidence: Vec<Fact>,
    /// For a refuted fact, what the data has instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// For a refuted fact in a document, the change that makes it true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<Replacement>,
    /// Why a refuted fact in a document has no replacement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_replaced: Option<String>,
    /// Why the verdict is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The probability that the verdict is right. Only facts that the built-in reader has weighed have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(skip)]
    pub(crate) marks: Marks,
    #[serde(skip)]
    pub(crate) steps: Vec<StepRecord>,
    #[serde(skip)]
    unchecked: Vec<String>,
    #[serde(skip)]
    assumed: Vec<String>,
}

/// Text that makes a refuted fact true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Replacement {
    /// The bytes of the document to replace.
    pub span: [usize; 2],
    /// What to write there.
    pub text: String,
}

impl Finding {
    /// The fact in these bytes of `claim`, from the `run` of its program. `actual` is kept if it is refuted.
    pub(crate) fn new(claim: &str, span: [usize; 2], run: Record, actual: Option<String>) -> Self {
        let verdict = run.verdict.unwrap_or(Verdict::Unknown);
        let actual = actual.filter(|_| verdict == Verdict::Refuted);
        let mut marks = Marks::default();
        match verdict {
            Verdict::Supported => {}
            Verdict::Refuted => {
                marks.faults.push(Fault {
                    span,
                    // A row's naming cell leads back to the row, and says nothing.
                    instead: run.evidence.iter().filter(|[head, _, tail]| head != tail).cloned().collect(),
                    count: None,
                    actual: actual.clone(),
                });
            }
            Verdict::Unknown | Verdict::Error => marks.unchecked.push(span),
        }
        let Record { program, evidence, reason, error, steps, unchecked, assumed, .. } = run;
        let (text, reason) = (claim.get(span[0]..span[1]).unwrap_or_default().to_owned(), error.or(reason));
        Self {
            text,
            span,
            verdict,
            program,
            evidence,
            actual,
            confidence: None,
            replacement: None,
            not_replaced: None,
            reason,
            marks,
            steps,
            unchecked,
            assumed,
        }
    }

    pub(crate) fn with_confidence(self, confidence: Option<f64>) -> Self {
        Self { confidence, ..self }
    }

    /// Words of `claim` that became no look-up, and why.
    pub(crate) fn unchecked(claim: &str, span: [usize; 2], reason: impl Into<String>) -> Self {
        let (name, words) = ("result_1", claim.get(span[0]..span[1]).unwrap_or_default());
        let step = Step::new(name, Operation::Unchecked(words.to_owned()));
        let program = Program::new(vec![step], Conclusion::Verify(Expression::Name(name.to_owned())));
        let run =
            Record { verdict: Some(Verdict::Unknown), reason: Some(reason.into()), ..Record::of(&program) };
        Self::new(claim, span, run, None)
    }

    /// The fact in these bytes of `claim`, from the record of a sentence that says the same. Only its `value` is
    /// marked if it is wrong.
    pub(crate) fn restated(claim: &str, span: [usize; 2], value: [usize; 2], sentence: Record) -> Self {
        let mut faults = Marks::of(&sentence).faults;
        for fault in faults.iter_mut().filter(|fault| fault.count.is_none()) {
            fault.actual = in_words(&fault.instead, claim.get(value[0]..value[1]));
        }
        let mut finding = Self::new(claim, span, sentence, actual(&faults));
        finding.marks.faults.iter_mut().for_each(|fault| fault.span = value);
        finding
    }
}

fn actual(faults: &[Fault]) -> Option<String> {
    let values = Vec::from_iter(faults.iter().filter_map(|fault| fault.actual.as_deref()));
    (!faults.is_empty())
        .then(|| if values.is_empty() { "no such fact".to_owned() } else { values.join("; ") })
}

impl Record {
    /// The record of a claim with these facts, whose spans are in its bytes. With none, it states no fact.
    ///
    /// It is refuted if a finding is, else unknown if one is, else supported. Its program joins theirs with `and`.
    pub(crate) fn of_findings(claim: &str, findings: Vec<Finding>) -> Self {
        let blank = Self::blank().about(Input::Claim(Some(claim.to_owned())));
        let worst_first = [Verdict::Error, Verdict::Refuted, Verdict::Unknown, Verdict::Supported];
        let with = |verdict| findings.iter().find(|finding| finding.verdict == verdict);
        let Some(worst) = worst_first.into_iter().find_map(with) else {
            let reason = Some("it states no fact".to_owned());
            return Self { verdict: Some(Verdict::Unknown), factual: false, reason, ..blank };
        };
        let (program, steps) =
            conjunction(&findings).unwrap_or_else(|| (worst.program.clone(), worst.steps.clone()));
        Self {
            verdict: Some(worst.verdict),
            reason: worst.reason.clone().filter(|_| worst.verdict == Verdict::Unknown),
            error: worst.reason.clone().filter(|_| worst.verdict == Verdict::Error),
            program,
            steps,
            evidence: distinct(findings.iter().flat_map(|finding| &finding.evidence)),
            unchecked: distinct(findings.iter().flat_map(|finding| &finding.unchecked)),
            assumed: distinct(findings.iter().flat_map(|finding| &finding.assumed)),
            findings,
            ..blank
        }
    }

    /// Gives a claim that was read as a whole its one finding. A question or a failure has none.
    pub(crate) fn with_one_finding(self) -> Self {
        let (Input::Claim(Some(claim)), None, []) = (&self.input, &self.error, &self.findings[..]) else {
            return self;
        };
        let marks = Marks::of(&self);
        let finding = Finding::new(claim, [0, claim.len()], self.clone(), actual(&marks.faults));
        Self { findings: vec![Finding { marks, ..finding }], ..self }
    }

    /// Puts the record in a document, and moves its findings' spans from the claim to there.
    pub(crate) fn placed(mut self, place: &Place) -> Self {
        for finding in &mut self.findings {
            finding.span = place.locate(finding.span);
        }
        Self { place: Some(place.clone()), ..self }
    }
}

pub(crate) fn distinct<'a, T: Clone + Eq + std::hash::Hash + 'a>(
    items: impl Iterator<Item = &'a T>,
) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|&item| seen.insert(item)).cloned().collect()
}

/// One program for several findings, with its steps. There is none past the limits on a program.
fn conjunction(findings: &[Finding]) -> Option<(String, Vec<StepRecord>)> {
    let (mut steps, mut parts, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
    for (number, finding) in (1..).zip(findings).filter(|_| findings.len() > 1) {
        let prefix = format!("f{number}_");
        let program = pgr_program::parse(&prefixed(&finding.program, &prefix)?).ok()?;
        let Conclusion::Verify(expression) = program.conclusion else { return None };
        steps.extend(program.steps);
        parts.push(expression);
        for mut step in finding.steps.iter().cloned() {
            step.name.insert_str(0, &prefix);
            outcomes.push(step);
        }
    }
    let program =
        (!parts.is_empty()).then(|| Program::new(steps, Conclusion::Verify(Expression::And(parts))))?;
    let text = program.to_string();
    pgr_program::parse(&text).is_ok().then_some((text, outcomes))
}

/// A printed program with `prefix` before each step's name, wherever it is used.
fn prefixed(program: &str, prefix: &str) -> Option<String> {
    let names: HashSet<String> =
        pgr_program::parse(program).ok()?.steps.into_iter().map(|step| step.name).collect();
    let (mut renamed, mut until, mut is_escaped) = (String::new(), None, false);
    for piece in program.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        if until.is_none() && names.contains(word) {
            renamed.push_str(prefix);
        }
        renamed.push_str(piece);
        let sign = piece[word.len()..].chars().next().filter(|_| !(is_escaped && word.is_empty()));
        is_escaped = sign == Some('\\') && until != Some('\n');
        until = match (until, sign) {
            (None, Some('\'' | '"')) => sign,
            (None, Some('#')) => Some('\n'),
            _ if until == sign => None,
            _ => until,
        };
    }
    Some(renamed)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use pgr_graph::Index;
    use pgr_program::parse;

    use super::*;
    use crate::{Options, Verifier};

    #[test]
    fn a_record_has_its_worst_finding_s_verdict_and_a_program_that_replays() {
        let graph = Index::from_triples([("r", "is", "it's \"r\" # r\\")]);
        let verifier = Verifier::new(Arc::new(graph), Options::default()).unwrap();
        let run = |program: &str| verifier.run(&parse(program).unwrap());
        let found = |program| Finding::new("a b", [0, 1], run(program), Some("x".to_owned()));
        let right = found("r = MATCH(('r', 'is', 'it\\'s \"r\" # r\\\\'))  # it's r\nVERIFY(r)");
        let wrong = found("e = SEARCH(('r', 'is', None))\nr = COMPARE(e, '==', 'r')\nVERIFY(r)");
        let open = Finding::unchecked("a b", [2, 3], "why");
        assert_eq!((&right.actual, wrong.actual.as_deref()), (&None, Some("x")));
        for (findings, verdict) in [
            (vec![&right, &right], Verdict::Supported),
            (vec![&right; 500], Verdict::Supported),
            (vec![&open], Verdict::Unknown),
            (vec![&right, &open], Verdict::Unknown),
            (vec![&open, &wrong, &right], Verdict::Refuted),
        ] {
            let record = Record::of_findings("a b", findings.iter().copied().cloned().collect());
            assert_eq!((record.verdict, run(&record.program).verdict), (Some(verdict), Some(verdict)));
            assert_eq!(record.program.contains("f2_"), matches!(findings.len(), 2 | 3), "{}", record.program);
        }
        assert!(!Record::of_findings("Hello.", Vec::new()).factual);
    }
}
