//! What a run gives: a verdict or answers, and the proof.

use std::fmt;

use pgr_program::{Operation, Program};
use schemars::JsonSchema;
use serde::Serialize;

/// A triple as stored and as the graph's file spells it: head, relation, tail.
pub type Fact = [String; 3];

/// What the graph says of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The graph bears out every part of the claim.
    Supported,
    /// The graph says otherwise.
    Refuted,
    /// The graph does not say, or part of the claim was not understood.
    Unknown,
    /// Something failed.
    Error,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Supported => "supported",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
            Self::Error => "error",
        })
    }
}

/// The result of one program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// Absent where the program ends in ANSWER.
    pub verdict: Option<Verdict>,
    /// For ANSWER: entities, best first, or a number.
    pub answers: Option<Vec<String>>,
    /// Why the verdict is unknown, or why there is no answer.
    pub reason: Option<String>,
    /// The program, as it is printed.
    pub program: String,
    /// The stored triples that the result rests on.
    pub evidence: Vec<Fact>,
    /// The words that became no look-up.
    pub unchecked: Vec<String>,
    /// What the result takes on trust.
    pub assumed: Vec<String>,
    /// How each step came out.
    pub steps: Vec<StepRecord>,
}

impl Run {
    /// What is known of a program before it runs.
    pub fn of(program: &Program) -> Self {
        let unchecked = program.steps.iter().filter_map(|step| match &step.operation {
            Operation::Unchecked(words) => Some(words.clone()),
            _ => None,
        });
        Self { program: program.to_string(), unchecked: unchecked.collect(), ..Self::default() }
    }
}

/// How one step came out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
#[schemars(rename = "Step")]
pub struct StepRecord {
    /// The name that the step assigns.
    pub name: String,
    /// The words that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// For a SEARCH or a MATCH, the alternative paths of relations that it was grounded to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relations: Option<Vec<Vec<String>>>,
    /// The result, under the bindings shown. `None` if the run never came to the step.
    pub outcome: Option<Outcome>,
    /// For a COUNT, the number; a lower bound if the outcome is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// What an aggregate, rank, difference or ratio came to, with its unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// What it found, or what the graph has instead.
    pub triples: Vec<Fact>,
    /// Those of the triples that are not stored, but follow from others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inferred: Vec<Inference>,
    /// Whether the graph has more such triples than are shown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
}

/// A fact that follows from `rdfs:subClassOf`, `rdfs:subPropertyOf`, `owl:inverseOf` or `owl:sameAs`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Inference {
    /// What follows.
    pub fact: Fact,
    /// The stored facts that it follows from.
    pub grounds: Vec<Fact>,
}

/// The result of a step. A SEARCH is true when it finds something, and a COUNT when it is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It holds.
    True,
    /// It does not hold.
    False,
    /// It cannot be told.
    Unknown,
}
