//! What can go wrong while planning.

use pgr_english::ModelError;
use pgr_graph::GraphError;

/// A text could not be planned. Text that is merely not understood is no error: it becomes an unchecked step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The encoder or the parser failed.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The graph failed.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// There is nothing to plan.
    #[error("the text has no words")]
    Empty,
    /// The input is past a limit.
    #[error("the text has more than {limit} {what}; split it")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// A line of the vocabulary cannot be used.
    #[error("vocabulary, line {line}: {problem}")]
    Vocabulary {
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
}
