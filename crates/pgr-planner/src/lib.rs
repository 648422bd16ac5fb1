//! Compiles English into programs over a graph's own relations.
//!
//! ```text
//! unit ─ reader ─> facts ─ link, propose ─> readings ─ choose ─> claim ─ emit ─> program
//! ```
//!
//! [`table`] runs those stages on a `sheet`, which is any data as tables. `rules` plans tidy claims over triples
//! from their syntax. Neither decides a verdict.

mod choose;
mod claim;
mod emit;
mod error;
mod lessons;
mod lexicon;
pub mod limits;
mod link;
mod model;
mod plan;
mod planner;
mod propose;
mod rules;
mod sheet;
pub mod table;
mod vocabulary;

pub use error::PlanError;
pub use pgr_english::EncoderSource;
pub use plan::{Doubt, Mention, Plan, World};
pub use planner::Planner;
pub use vocabulary::Vocabulary;
