//! What the planner hands to the executor.

use std::ops::Range;

pub use pgr_program::World;
use pgr_program::{Operation, Predicate, Program};

/// A grounded program, and how it came about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The program, in the graph's own spellings.
    pub program: Program,
    /// The names and values in the text.
    pub mentions: Vec<Mention>,
    /// What was taken on trust.
    pub assumed: Vec<String>,
    /// The choices that could have gone another way.
    pub doubts: Vec<Doubt>,
    /// What the user can do about words that were not understood.
    pub hints: Vec<String>,
}

impl Plan {
    /// Whether every word became a step, and every phrase a relation.
    pub fn understood(&self) -> bool {
        self.program.steps.iter().all(|step| match &step.operation {
            Operation::Search(pattern) | Operation::Match(pattern) => {
                pattern.predicate != Predicate::Paths(Vec::new())
            }
            other => !matches!(other, Operation::Unchecked(_)),
        })
    }
}

/// A name or a value in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// The words, as written.
    pub text: String,
    /// Where they stand, in bytes. Empty for a given entity that the text does not name.
    pub span: Range<usize>,
    /// The spellings that it was linked to; none if the graph lacks it.
    pub nodes: Vec<String>,
    /// Whether it names a kind of thing, such as "film", and not one thing.
    pub is_kind: bool,
}

/// A toss-up between relations for a phrase, or between nodes for a name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Doubt {
    /// The phrase or the name.
    pub phrase: String,
    /// What the plan's program takes it for, then what each reading does.
    pub choices: Vec<String>,
    /// The doubt in a sentence.
    pub explanation: String,
    /// The program under each other choice.
    pub readings: Vec<Program>,
    /// The program with the choice left open, for when the readings' verdicts differ.
    pub undecided: Program,
}
