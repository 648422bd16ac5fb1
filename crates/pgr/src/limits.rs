//! What pgr refuses, and how much of a proof it shows. Programs have [their own](crate::program::limits).

pub use pgr_planner::limits::{TEXT_BYTES, TEXT_WORDS};

/// Entities given with a claim or a question, or found by one search.
pub const ENTITIES: usize = 100;
/// Bytes in a document.
pub const DOCUMENT_BYTES: usize = 16 << 20;
/// Bytes in an answer's own data, as JSON or as a file's text.
pub const DATA_BYTES: usize = 64 << 20;
/// Facts that one search gives for one entity.
pub const FACTS_SHOWN: usize = 1_000;
/// Bytes in one line of a batch.
pub const LINE_BYTES: usize = 4 << 20;
/// Bytes in a pickle of claims.
pub const PICKLE_BYTES: usize = 128 << 20;
/// The default of [`Options::max_work`](crate::Options::max_work).
pub const WORK: u64 = 20_000_000;
/// The default of [`ChatOptions::max_prompt_tokens`](crate::ChatOptions::max_prompt_tokens), as in the paper.
pub const PROMPT_TOKENS: u64 = 8_192;
/// Nodes that one date or number in a program may match.
pub const NODES_OF_A_VALUE: usize = 100_000;
/// Alternative paths in one step.
pub const PATHS_OF_A_STEP: usize = 10_000;
/// How many of a subject's other values are shown for each relation. The verdict considers all.
pub const OTHER_VALUES: usize = 10;
/// How many answers, or counted things, are shown with their paths. All are answered and counted.
pub const BINDINGS_SHOWN: usize = 1_000;
/// How many rows a database sends to show what it counted, summed or ranked.
pub(crate) const ROWS_SHOWN_OF_A_SERVER: usize = 100;
