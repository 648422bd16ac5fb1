//! The built-in method's reading, as a second opinion on a model's.
//!
//! It misreads fluent prose far more often than a good model does. So it counts only where it read the same
//! things, in plain look-ups and with no word left over, and still came out otherwise.

use std::collections::BTreeSet;
use std::ops::Range;

use pgr_execute::{Fact, Verdict, written_paths};
use pgr_graph::{Value, name_key};
use pgr_planner::World;
use pgr_program::{Expression, Operation, Program, Term, parse};

use super::cues::{ALTERNATIVES, DELAYS, NO, YES};
use super::review::{Checked, Effect, Gap, Review, digits, echoes};
use super::shape;

/// What the built-in method found of one fact.
pub struct Opinion<'a> {
    /// The words that state it.
    pub text: &'a str,
    /// Where they stand in the unit.
    pub span: [usize; 2],
    /// What the data says of it.
    pub verdict: Verdict,
    /// A program that runs to that verdict.
    pub program: &'a str,
    /// The triples that the verdict rests on.
    pub evidence: &'a [Fact],
}

impl Opinion<'_> {
    /// Whether it shares words with `span`.
    pub fn overlaps(&self, span: &Range<usize>) -> bool {
        self.span[0] < span.end && span.start < self.span[1]
    }

    /// Whether the built-in method read all of a fact, and the data contradicts it.
    pub fn is_firm_refutation(&self) -> bool {
        self.verdict == Verdict::Refuted
            && !self.evidence.is_empty()
            && parse(self.program).is_ok_and(|own| shape::is_plain(&own))
    }
}

impl Review<'_> {
    /// What the built-in method's `findings` show to be wrong with `fact`, which is one of the unit's `facts`.
    pub fn objections(
        &self,
        fact: &Checked,
        facts: &[Checked],
        findings: &[Opinion<'_>],
        world: World,
    ) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for finding in findings.iter().filter(|finding| finding.overlaps(&fact.span)) {
            let Ok(theirs) = parse(finding.program) else { continue };
            if !fact.is_quoted {
                gaps.extend(dropped_words(fact, finding, &theirs));
            }
            let is_decided = matches!(fact.verdict, Some(Verdict::Supported | Verdict::Refuted));
            if !is_decided || fact.verdict == Some(finding.verdict) {
                continue;
            }
            let beside = Vec::from_iter(facts.iter().filter(|other| finding.overlaps(&other.span)));
            // In the closed world it refutes whatever it could not read.
            if is_reversed(&fact.program, &theirs)
                || (world == World::Open && self.conflicts(fact, &beside, finding, &theirs))
            {
                gaps.push(Gap {
                    words: self.text[fact.span.clone()].to_owned(),
                    reason: format!(
                        "the model and the built-in method read \"{}\" differently",
                        finding.text
                    ),
                    effect: Effect::NoVerdict,
                });
            }
        }
        gaps
    }

    /// Whether their finding and the model's facts over it are about the same things, and have opposite verdicts.
    fn conflicts(
        &self,
        fact: &Checked,
        beside: &[&Checked],
        finding: &Opinion<'_>,
        theirs: &Program,
    ) -> bool {
        if !shape::is_plain(theirs) {
            return false;
        }
        let is_supported = |fact: &&Checked| fact.verdict == Some(Verdict::Supported);
        let ours = match finding.verdict {
            Verdict::Refuted if beside.iter().all(is_supported) => beside,
            Verdict::Supported => &[fact][..],
            _ => return false,
        };
        let (own_things, their_things) =
            (BTreeSet::from_iter(ours.iter().flat_map(|own| things(&own.program))), things(theirs));
        let their_relations = shape::relations(theirs);
        let shares_relation = shape::relations(&fact.program).iter().any(|own| their_relations.contains(own));
        // A name that they refute, and that the model has put something else for.
        let is_replaced = self.mentions.iter().any(|name| {
            finding.verdict == Verdict::Refuted
                && shares_relation
                && fact.is_quoted
                && name.nodes.is_empty()
                && self.is_left_out(name)
                && their_things.contains(&name_key(&name.text))
        });
        let are_same = own_things == their_things && (own_things.len() > 1 || shares_relation);
        let span = finding.span[0]..finding.span[1];
        let has_or = shape::logic(&fact.program).iter().any(|part| matches!(part, Expression::Or(_)));
        let is_loose = |term: &Term| matches!(term, Term::Value { tolerance, .. } if *tolerance > 0.0);
        let is_named = |relations: &[String]| echoes(finding.text, relations);
        // These are what the model reads better.
        let is_subtle = self.has(&span, DELAYS)
            || (is_named(&shape::relations(&fact.program)) && !is_named(&their_relations))
            || (has_or && self.has(&span, ALTERNATIVES))
            || (shares_relation && shape::terms(&fact.program).any(is_loose))
            || ours.iter().any(|own| !shape::is_plain(&own.program) || has_wider_paths(&own.program, theirs));
        (are_same || is_replaced) && !is_subtle
    }
}

/// The words that they left unchecked, where a program that quotes nothing does no more than theirs.
fn dropped_words(fact: &Checked, finding: &Opinion<'_>, theirs: &Program) -> Vec<Gap> {
    let is_open_ended = shape::terms(&fact.program).any(|term| *term == Term::Any);
    let is_same =
        !finding.evidence.is_empty() && fact.evidence.iter().all(|own| finding.evidence.contains(own));
    let unchecked = theirs.steps.iter().filter_map(|step| match &step.operation {
        Operation::Unchecked(words) => Some(words),
        _ => step
            .comment
            .as_ref()
            .filter(|_| shape::predicate(&step.operation).is_some_and(|own| written_paths(own).is_empty())),
    });
    let strings = [shape::constants(&fact.written), shape::relations(&fact.written)].concat();
    let dropped = unchecked.filter(|words| (is_same || is_open_ended) && !echoes(words, &strings));
    let gap = |words: &String| Gap {
        words: words.clone(),
        reason: format!("\"{words}\" was not checked"),
        effect: Effect::Unchecked,
    };
    dropped.map(gap).collect()
}

/// The names and numbers of a program. Yes and no are left out, as `not` can say either.
fn things(program: &Program) -> BTreeSet<String> {
    let key = |text: &String| if Value::parse(text).is_some() { digits(text) } else { name_key(text) };
    let keys = shape::constants(program).into_iter().map(|text| key(&text));
    keys.filter(|key| !YES.contains(&&**key) && !NO.contains(&&**key) && !["", "1"].contains(&&**key))
        .collect()
}

/// Whether `ours` allows a relation of theirs and some other way besides, as for a place within a place.
fn has_wider_paths(ours: &Program, theirs: &Program) -> bool {
    let paths = |program: &Program| {
        Vec::from_iter(
            program.steps.iter().filter_map(|step| shape::predicate(&step.operation)).map(written_paths),
        )
    };
    let theirs = paths(theirs).concat();
    paths(ours).iter().any(|own| {
        own.iter().any(|path| theirs.contains(path)) && own.iter().any(|path| !theirs.contains(path))
    })
}

/// Whether the programs join two names by one relation, in opposite directions.
fn is_reversed(ours: &Program, theirs: &Program) -> bool {
    let (ours, theirs) = (triples(ours), triples(theirs));
    let turned = |[head, relation, tail]: &[String; 3]| [tail.clone(), relation.clone(), head.clone()];
    ours.iter()
        .any(|own| theirs.contains(&turned(own)) && !theirs.contains(own) && !ours.contains(&turned(own)))
}

/// The stored triples that a program's MATCHes of two names ask for. A phrase that grounded to nothing stands for
/// the relation of that name.
fn triples(program: &Program) -> Vec<[String; 3]> {
    let mut triples = Vec::new();
    for step in &program.steps {
        let Operation::Match(pattern) = &step.operation else { continue };
        let (Term::Constant(left), Term::Constant(right)) = (&pattern.left, &pattern.right) else { continue };
        let [left, right] =
            [left, right].map(|texts| texts.first().map(|text| name_key(text)).unwrap_or_default());
        let mut paths = written_paths(&pattern.predicate);
        if paths.is_empty() {
            paths.push(step.comment.iter().cloned().collect());
        }
        for path in paths.iter().filter(|path| path.len() == 1) {
            triples.push(match path[0].strip_prefix('~') {
                Some(relation) => [right.clone(), name_key(relation), left.clone()],
                None => [left.clone(), name_key(&path[0]), right.clone()],
            });
        }
    }
    triples
}
