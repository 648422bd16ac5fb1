//! Knowledge graphs: terms, values, file readers and the index.

mod graph;

pub use graph::{Degree, Direction, Graph, Node, NodeId, Relation, RelationId, Triple};
