//! Runs a grounded program on a graph. No model is involved.
//!
//! A program is resolved to the graph's nodes and relations (`resolve`), its variables are given
//! their `scope`, the formula is evaluated (`evaluate`), and the result is then explained (`explain`).

mod amount;
mod calculate;
mod candidates;
mod cells;
mod compare;
mod contenders;
mod each;
mod error;
mod evaluate;
mod executor;
mod explain;
mod formula;
mod grounds;
mod handover;
pub mod limits;
mod probe;
mod proof;
mod relations;
mod resolve;
mod run;
mod scope;
mod select;
mod store;
#[cfg(test)]
mod tests;
mod truth;
mod unclear;
mod walk;
mod wording;

pub use error::RunError;
pub use executor::Executor;
pub use relations::Relations;
pub use resolve::written_paths;
pub use run::{Fact, Inference, Outcome, Run, StepRecord, Verdict};
