//! The contests held for one text. Its trees and readings share most of their links.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::Outcome;
use crate::PlanError;
use crate::rules::ground::fit::End;
use crate::rules::ground::likeness::Phrase;
use crate::rules::logic::{Link, Term, Variable};
use crate::rules::schema::Profile;

/// Past this many, a phrase's contests are held again rather than searched for.
const MOST_FOR_A_PHRASE: usize = 64;

#[derive(Default)]
pub(crate) struct Memory {
    held: RefCell<HashMap<String, Vec<Held>>>,
    phrases: RefCell<HashMap<String, Rc<Phrase>>>,
}

struct Held {
    sides: [Side; 2],
    outcome: Outcome,
}

/// All that a contest knows of one end. A variable's number is no part of it.
#[derive(PartialEq)]
enum Side {
    Constant(Term),
    Variable { variable: Variable, profile: Option<Arc<Profile>>, is_actual: bool },
}

impl Memory {
    /// Each phrase is parsed once.
    pub(in crate::rules::ground) fn phrase(&self, text: &str) -> Rc<Phrase> {
        Rc::clone(
            self.phrases.borrow_mut().entry(text.to_owned()).or_insert_with(|| Rc::new(Phrase::new(text))),
        )
    }

    /// The outcome of the same contest, or else what `hold` gives.
    pub(super) fn outcome(
        &self,
        link: &Link,
        ends: &[End; 2],
        variables: &[Variable],
        hold: impl FnOnce() -> Result<Outcome, PlanError>,
    ) -> Result<Outcome, PlanError> {
        let sides = [0, 1].map(|side| match (link.terms()[side], &ends[side]) {
            (Term::Variable(number), End { profile, is_actual, .. }) => Side::Variable {
                variable: variables[number].clone(),
                profile: profile.clone(),
                is_actual: *is_actual,
            },
            (constant, _) => Side::Constant(constant),
        });
        let mut phrases = self.held.borrow_mut();
        let earlier = phrases.entry(link.phrase.clone()).or_default();
        if let Some(same) = earlier.iter().find(|held| held.sides == sides) {
            let mut outcome = same.outcome.clone();
            outcome.edge.link = link.clone();
            return Ok(outcome);
        }
        let outcome = hold()?;
        if earlier.len() < MOST_FOR_A_PHRASE {
            earlier.push(Held { sides, outcome: outcome.clone() });
        }
        Ok(outcome)
    }
}
