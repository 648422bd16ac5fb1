//! A record as a picture: the proof as a graph, and the words of the claim to mark.

mod graph;
mod labels;

use schemars::JsonSchema;
use serde::Serialize;

use crate::Record;
pub use crate::record::marks::Fault;
use crate::record::marks::Marks;
use crate::record::reading::Reading;

/// What a front end needs to draw a record. It is worked out from the record alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Drawing {
    /// The nodes of the proof.
    pub nodes: Vec<Node>,
    /// Its edges, path by path, so that the first few make sense without the rest.
    pub edges: Vec<Edge>,
    /// The parts of a refuted claim that are wrong.
    pub faults: Vec<Fault>,
    /// Where the unchecked words stand in the claim, in bytes.
    pub unchecked: Vec<[usize; 2]>,
}

/// An entity or a value, or something that was looked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Node {
    /// Its spelling, or `?` for a variable with no binding.
    pub label: String,
    /// What to show if the label is too long. It keeps what tells the label from the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short: Option<String>,
    /// Whether it is an end of a fact, and not only of a missing edge.
    pub found: bool,
}

/// A fact, or a triple of the program that the graph lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Edge {
    /// The position of its head in [`Drawing::nodes`].
    pub head: usize,
    /// The position of its tail.
    pub tail: usize,
    /// The relation.
    pub label: String,
    /// What to show if the label is too long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short: Option<String>,
    /// What it means for the claim.
    pub role: Role,
    /// The step that it belongs to.
    pub step: String,
}

/// What an edge means for the claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// A fact that agrees with its part of the claim.
    Supporting,
    /// A fact that refutes the claim.
    Contradicting,
    /// A triple that was looked for and not found.
    Missing,
    /// A fact that was found and settles nothing.
    Related,
    /// No fact, but how two values compare.
    Compared,
}

impl Drawing {
    /// A record without a program has no graph.
    pub fn of(record: &Record) -> Self {
        let program = pgr_program::parse(&record.program).ok();
        let (nodes, edges) =
            program.map(|program| graph::draw(&Reading::new(record, &program))).unwrap_or_default();
        let mut drawing = Self { nodes, edges, ..Self::default() };
        let whole = record.findings.is_empty().then(|| Marks::of(record));
        for marks in record.findings.iter().map(|finding| &finding.marks).chain(&whole) {
            drawing.faults.extend_from_slice(&marks.faults);
            drawing.unchecked.extend_from_slice(&marks.unchecked);
        }
        drawing
    }
}
