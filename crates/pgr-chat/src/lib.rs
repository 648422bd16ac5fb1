//! The methods that use a chat model: [`llm`], which shows it an outline of the data, and the [`paper`]'s.
//!
//! Both make their calls through a [`Dialogue`]. A model only writes programs; their runs give the verdicts.

mod cost;
mod dialogue;
mod error;
pub mod limits;
pub mod llm;
pub mod paper;
mod prompts;
mod reply;

pub use cost::Cost;
pub use dialogue::{Chat, Dialogue};
use dialogue::{one_line, quoted};
pub use error::MethodError;
pub use prompts::{Prompt, Prompts};
