//! Knowledge graphs: terms, values, file readers, the index and SPARQL.
//!
//! [`open`] gives a [`Graph`] for a graph file, an index, a SPARQL endpoint or a database; [`build_index`] writes an index.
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
mod draft;
mod error;
mod files;
mod gather;
mod graph;
mod index;
mod indexing;
mod infer;
mod label;
mod limits;
mod magic;
mod name;
mod options;
mod postgres;
mod progress;
mod read;
mod report;
mod sparql;
mod spellings;
mod spill;
mod stage;
// Shared with the `pgr` crate. It is no part of the interface, and may change in any release.
#[doc(hidden)]
pub mod syntax;
mod term;
mod value;
mod varint;
mod wikibase;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::GraphError;
pub use files::{Store, build_index, files_of, open};
pub use graph::catalogue::{Catalogue, Column, ColumnKind, Reference, Series, Table};
pub use graph::{Degree, Direction, Graph, Node, NodeId, Relation, RelationId, Triple};
pub use indexing::index_texts;
// Shared with `pgr-execute` and `pgr-planner`. They are no part of the interface.
#[doc(hidden)]
pub use graph::{Implied, live};
pub use index::{Index, Summary};
// Shared with `pgr` and `pgr-planner`. It is no part of the interface.
#[doc(hidden)]
pub use infer::Inferred;
pub use name::name_key;
pub use options::{
    BadColumnType, ColumnType, Credentials, DateOrder, EndpointOptions, FileFormat, ReadOptions,
};
pub use postgres::Database;
// Shared with `pgr-planner`. They are no part of the interface.
#[doc(hidden)]
pub use read::{Class, Classes};
pub use report::FileReport;
pub use sparql::{Endpoint, build_name_index};
pub use stage::{OnProgress, Stage};
// Shared with `pgr-planner`. It is no part of the interface.
#[doc(hidden)]
pub use value::units_in_prose;
pub use value::{Date, Quantity, Unit, Value};

/// A panic in one thread reaches whoever joins it. It need not be repeated by every other.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
