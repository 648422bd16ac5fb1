//! Knowledge graphs: terms, values, file readers and the index.
//!
//! [`open`] gives a [`Graph`] for a graph file or an index; [`build_index`] writes an index.
//!
//! ```
//! use pgr_graph::{Graph, Index, name_key};
//!
//! let graph = Index::from_triples([("Yuri_Gagarin", "birthPlace", "Klushino")]);
//! let found = graph.find_names(&[&name_key("YURI GAGARIN")])?;
//! assert_eq!(graph.nodes(&found[0])?[0].spelling, "Yuri_Gagarin");
//! assert_eq!(graph.relations()[0].names, ["birth place"]);
//! # Ok::<(), pgr_graph::GraphError>(())
//! ```

mod cache;
mod error;
mod files;
mod graph;
mod index;
mod name;
mod read;
mod term;
mod value;

pub use error::GraphError;
pub use files::{build_index, open};
pub use graph::{Degree, Direction, Graph, Node, NodeId, Relation, RelationId, Triple};
pub use index::{Index, Summary};
pub use name::name_key;
pub use read::ReadOptions;
pub use value::{Date, Value};
