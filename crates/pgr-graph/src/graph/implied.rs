//! What a graph that [infers](crate::Graph::inference) facts can tell of them.

use std::collections::HashSet;

use crate::{Direction, GraphError, NodeId, RelationId, Triple};

/// How a graph's implied facts come about.
pub trait Implied {
    /// The node that stands for all that are the same as `node`.
    fn representative(&self, node: NodeId) -> Result<NodeId, GraphError>;

    /// The relation that leads nowhere new after `relation`, since it is followed already.
    fn lengthened_by(&self, relation: RelationId) -> Option<RelationId>;

    /// Whether the relation's edges go on through a hierarchy.
    fn is_chained(&self, relation: RelationId) -> bool {
        self.lengthened_by(relation).is_some()
    }

    /// These relations, and those that take edges from them.
    fn depending_on(&self, relations: &HashSet<RelationId>) -> HashSet<RelationId>;

    /// At least as many edges as `relation` has at `node`, and how many nodes were looked at to tell.
    fn count(
        &self,
        node: NodeId,
        relation: RelationId,
        direction: Direction,
    ) -> Result<(usize, usize), GraphError>;

    /// An edge as the user would name its ends, and the stored facts that imply that, from head to tail.
    ///
    /// `named` has the nodes of each name that the user gave, the likeliest first.
    fn grounds(&self, edge: Triple, named: &[&[NodeId]]) -> Result<(Triple, Vec<Triple>), GraphError>;
}
