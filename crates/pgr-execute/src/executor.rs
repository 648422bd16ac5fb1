//! What a run needs besides its program.

use std::collections::HashSet;

use pgr_graph::{Graph, RelationId};
use pgr_program::{Operation, Predicate, Program, World};

use crate::Relations;

/// What a program is run on, and how.
pub struct Executor<'a> {
    /// The data.
    pub graph: &'a dyn Graph,
    /// The graph's relations.
    pub relations: &'a Relations,
    /// Whether what the graph lacks is unknown or false.
    pub world: World,
    /// The relations whose lists may be partial.
    pub open: &'a HashSet<RelationId>,
    /// The work that one run may do, about one unit for each edge read or binding tried.
    pub max_work: u64,
}

impl Executor<'_> {
    pub(crate) fn is_closed(&self) -> bool {
        self.world == World::Closed
    }

    /// Whether each phrase in `program` is a relation's exact spelling, so that no model is needed.
    pub fn is_grounded(&self, program: &Program) -> bool {
        program.steps.iter().all(|step| match &step.operation {
            Operation::Search(pattern) | Operation::Match(pattern) => match &pattern.predicate {
                Predicate::Phrase(phrase) => !self.relations.hops(phrase).is_empty(),
                _ => true,
            },
            _ => true,
        })
    }
}
