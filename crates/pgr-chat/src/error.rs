//! Why a chat method has no result.

use pgr_execute::RunError;
use pgr_graph::GraphError;
use pgr_llm::ChatError;
use pgr_planner::PlanError;
use pgr_program::ProgramError;

/// A failure of a chat method. It never becomes a verdict.
#[derive(Debug, thiserror::Error)]
pub enum MethodError {
    /// The graph could not be read.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// Names could not be linked, or phrases grounded.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// A run failed, or met a limit.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A call to the model failed.
    #[error(transparent)]
    Chat(#[from] ChatError),
    /// The reply holds no valid program.
    #[error(transparent)]
    Draft(ProgramError),
    /// The reply is not what was asked for.
    #[error("{0}")]
    Reply(String),
    /// A prompt has more tokens than this.
    #[error("a prompt is past the limit of {0} tokens")]
    PromptTooLong(u64),
    /// A user's prompt or program cannot be used.
    #[error("{0}")]
    BadInput(String),
}
