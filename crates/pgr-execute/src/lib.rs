//! Runs a grounded program on a graph. No model is involved.
//!
//! A program is resolved to the graph's nodes and relations (`resolve`), its variables are given
//! their `scope`, the formula is evaluated (`evaluate`), and the result is then explained (`explain`).

mod amount;
mod cells;
mod conclude;
mod error;
mod evaluate;
mod executor;
mod explain;
mod formula;
pub mod limits;
mod relations;
mod resolve;
mod run;
mod scope;
mod store;
#[cfg(test)]
mod tests;
mod truth;
mod unclear;
mod walk;

pub use error::RunError;
pub use executor::Executor;
pub use relations::Relations;
pub use resolve::written_paths;
pub use run::{Fact, Inference, Outcome, Run, StepRecord, Verdict};
