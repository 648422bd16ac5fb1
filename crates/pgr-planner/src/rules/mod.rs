//! The planner for tidy claims and questions over triples: rules over a dependency tree.
//!
//! ```text
//! text ─ link ─> mentions ─ parse ─> trees ─ lower ─> logical form ─ ground ─> edges ─ emit ─> program
//! ```

pub(crate) mod chain;
pub(crate) mod doubts;
pub(crate) mod emit;
pub(crate) mod flat;
pub(crate) mod ground;
pub(crate) mod link;
pub(crate) mod lists;
pub(crate) mod logic;
pub(crate) mod lower;
pub(crate) mod narrowing;
pub(crate) mod readings;
pub(crate) mod schema;
pub(crate) mod sentence;
pub(crate) mod written;
