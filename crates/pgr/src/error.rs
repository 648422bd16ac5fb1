//! Why there is no verdict.

use pgr_chat::MethodError;
use pgr_english::ModelError;
use pgr_execute::RunError;
use pgr_graph::GraphError;
use pgr_llm::ChatError;
use pgr_planner::PlanError;
use pgr_program::ProgramError;

/// A failure. It never becomes a verdict: a record that meets one has the verdict `error`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The graph could not be read.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The text could not be planned.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// The program is not valid.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// A call to the chat model failed.
    #[error(transparent)]
    Chat(#[from] ChatError),
    /// The chat model's reply holds no valid program.
    #[error("the model gave no valid program: {0}")]
    Draft(ProgramError),
    /// The chat model's reply is not what was asked for.
    #[error("the model's reply cannot be used: {0}")]
    Reply(String),
    /// A prompt is past [`ChatOptions::max_prompt_tokens`](crate::ChatOptions::max_prompt_tokens).
    #[error("a prompt is past the limit of {0} tokens; shorten the text or raise --max-prompt-tokens")]
    PromptTooLong(u64),
    /// A list of relations holds a spelling that the graph does not have.
    #[error("the graph has no relation {0:?}; spell it exactly as the graph does")]
    NoSuchRelation(String),
    /// A run read more of the graph than [`Options::max_work`](crate::Options::max_work) allows.
    #[error("the program needs more than the limit of {0} units of work; narrow it or raise --max-work")]
    TooMuchWork(u64),
    /// Something is past one of the [`limits`](crate::limits).
    #[error("past the limit of {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// A claim, a question or a row of a batch is not usable as it stands.
    #[error("{0}")]
    BadInput(String),
    /// A fault in pgr itself.
    #[error("internal error, please report it: {0}")]
    Internal(String),
}

/// What a failure is due to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text, a row or an option.
    Input,
    /// The program.
    Program,
    /// A limit.
    Limit,
    /// The graph's file or server.
    Graph,
    /// The encoder or the chat model.
    Model,
    /// pgr itself.
    Internal,
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Graph(error) => Self::Graph(error),
            RunError::Program(error) => Self::Program(error),
            RunError::NoSuchRelation(spelling) => Self::NoSuchRelation(spelling),
            RunError::TooMuchWork(limit) => Self::TooMuchWork(limit),
            RunError::Limit { what, limit } => Self::Limit { what, limit },
            RunError::BadInput(problem) => Self::BadInput(problem),
        }
    }
}

impl From<MethodError> for Error {
    fn from(error: MethodError) -> Self {
        match error {
            MethodError::Graph(error) => Self::Graph(error),
            MethodError::Plan(error) => Self::Plan(error),
            MethodError::Run(error) => error.into(),
            MethodError::Chat(error) => Self::Chat(error),
            MethodError::Draft(error) => Self::Draft(error),
            MethodError::Reply(problem) => Self::Reply(problem),
            MethodError::PromptTooLong(limit) => Self::PromptTooLong(limit),
            MethodError::BadInput(problem) => Self::BadInput(problem),
        }
    }
}

impl Error {
    /// What the failure is due to.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Plan(PlanError::TooLarge { .. } | PlanError::Model(ModelError::TooLong { .. }))
            | Self::PromptTooLong(_)
            | Self::TooMuchWork(_)
            | Self::Limit { .. } => ErrorKind::Limit,
            Self::Graph(_) | Self::Plan(PlanError::Graph(_)) => ErrorKind::Graph,
            Self::Plan(PlanError::Model(_)) | Self::Chat(_) | Self::Draft(_) | Self::Reply(_) => {
                ErrorKind::Model
            }
            Self::Program(_) | Self::NoSuchRelation(_) => ErrorKind::Program,
            Self::Plan(_) | Self::BadInput(_) => ErrorKind::Input,
            Self::Internal(_) => ErrorKind::Internal,
        }
    }

    pub(crate) fn limit(what: &'static str, limit: usize) -> Self {
        Self::Limit { what, limit }
    }
}
