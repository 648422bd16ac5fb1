//! Why a call gave no reply.

use std::path::PathBuf;

/// A failed call. Whatever a server said is made safe to print, and never holds the key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ChatError {
    /// A setting cannot be used.
    #[error("{0}")]
    Settings(String),
    /// The key is missing, wrong, or not allowed this model.
    #[error("the chat server refused the key: set PGR_LLM_KEY or OPENAI_API_KEY to a valid one ({0})")]
    Key(String),
    /// The account has no balance or quota left.
    #[error("the chat account has no balance or quota left: top it up and run again ({0})")]
    Balance(String),
    /// The server has no such model, or the URL is not its API.
    #[error("the chat server has no such model or route: check the model's name and the URL ({0})")]
    NotFound(String),
    /// No connection could be made.
    #[error("cannot reach the chat server at {url}: check that it is running ({cause})")]
    Unreachable {
        /// The address that was tried.
        url: String,
        /// What the last attempt met.
        cause: String,
    },
    /// [`Settings::max_calls`](crate::Settings::max_calls) is spent.
    #[error("the limit of {0} model calls is reached: run again to go on from the cached replies")]
    CallLimit(u64),
    /// The reply cache cannot be read or written.
    #[error("cannot use the reply cache {}: {cause}; remove it, name another, or turn it off", path.display())]
    Cache {
        /// The database file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// The prompt does not fit, whether the server said so or dropped part of it.
    #[error("the prompt does not fit the model's context: give the server a larger one ({0})")]
    Context(String),
    /// The server failed or was busy on every attempt.
    #[error("the chat server kept failing ({cause}; attempts: {attempts})")]
    Unavailable {
        /// How often the request was sent.
        attempts: u32,
        /// What the last attempt met.
        cause: String,
    },
    /// The server refused this one request.
    #[error("the chat server refused the request ({0})")]
    Refused(String),
    /// The whole reply did not come in time.
    #[error("the chat server gave no reply within the time limit of {0} s")]
    Deadline(f64),
    /// The reply stopped before its end.
    #[error("the model's reply was cut off ({0})")]
    CutOff(String),
    /// The reply holds no text.
    #[error("the model's reply is empty")]
    Empty,
    /// The call was counted and not made, because this is a dry run.
    #[error("no call is made in a dry run")]
    DryRun,
}

impl ChatError {
    /// Whether every later call would fail in the same way, so that a batch should stop.
    pub fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::Settings(_)
                | Self::Key(_)
                | Self::Balance(_)
                | Self::NotFound(_)
                | Self::Unreachable { .. }
                | Self::CallLimit(_)
                | Self::Cache { .. }
        )
    }
}
