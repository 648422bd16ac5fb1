//! The parts of indexing, as a listener is told them.

use std::fmt;
use std::sync::Arc;

/// A part of indexing. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the files, counted in bytes as stored, or an endpoint's names, counted in rows.
    Reading,
    /// Numbering the nodes and sorting their names.
    SortingNames,
    /// Sorting the edges.
    SortingEdges,
    /// Writing the index, counted in bytes.
    Writing,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Reading => "Reading",
            Self::SortingNames => "Sorting names",
            Self::SortingEdges => "Sorting edges",
            Self::Writing => "Writing",
        })
    }
}

/// Is told the stage, the work done in it and, where that is known, all its work. Any thread may call it.
pub type OnProgress = Arc<dyn Fn(Stage, u64, Option<u64>) + Send + Sync>;
