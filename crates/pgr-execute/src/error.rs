//! Why a run has no result.

use pgr_graph::GraphError;
use pgr_program::ProgramError;

/// A failure of a run. It never becomes a verdict.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The graph could not be read.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The program is not valid.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// A list of relations holds a spelling that the graph does not have.
    #[error("the graph has no relation {0:?}")]
    NoSuchRelation(String),
    /// The run read more of the graph than it may.
    #[error("past the limit of {0} units of work")]
    TooMuchWork(u64),
    /// Something is past one of the [`limits`](crate::limits).
    #[error("past the limit of {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The program asks what makes no sense on this data.
    #[error("{0}")]
    BadInput(String),
}

impl RunError {
    /// There are more of `what` than `limit`.
    pub fn limit(what: &'static str, limit: usize) -> Self {
        Self::Limit { what, limit }
    }
}
