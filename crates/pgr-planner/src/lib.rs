//! Compiles English into programs over a graph's own relations.
//!
//! ```text
//! text ─ link ─> mentions ─ parse ─> trees ─ lower ─> logical form ─ ground ─> edges ─ emit ─> program
//! ```
//!
//! The planner never decides a verdict. It reads the graph only to learn names and types.

mod chain;
mod doubts;
mod emit;
mod error;
mod flat;
mod ground;
mod lexicon;
pub mod limits;
mod link;
mod lists;
mod logic;
mod lower;
mod model;
mod narrowing;
mod plan;
mod planner;
mod readings;
mod schema;
mod sentence;
pub mod table;
mod vocabulary;
mod written;

pub use error::PlanError;
pub use pgr_english::EncoderSource;
pub use plan::{Doubt, Mention, Plan, World};
pub use planner::Planner;
pub use vocabulary::Vocabulary;
