//! What pgr refuses, and how much of a proof it shows. Programs have [their own](crate::program::limits).

pub use pgr_chat::limits::ENTITIES;
pub use pgr_execute::limits::{BINDINGS_SHOWN, NODES_OF_A_VALUE, OTHER_VALUES, PATHS_OF_A_STEP, WORK};
pub use pgr_planner::limits::{TEXT_BYTES, TEXT_WORDS};

/// Bytes in a document.
pub const DOCUMENT_BYTES: usize = 16 << 20;
/// Bytes in an answer's own data, as JSON or as a file's text.
pub const DATA_BYTES: usize = 256 << 20;
/// Sentences, items, rows and headings in a document, or lines in one of its paragraphs.
pub const DOCUMENT_UNITS: usize = 500_000;
/// Facts that one search gives for one entity.
pub const FACTS_SHOWN: usize = 1_000;
/// Bytes in one line of a batch.
pub const LINE_BYTES: usize = 4 << 20;
/// Bytes in a pickle of claims.
pub const PICKLE_BYTES: usize = 128 << 20;
/// The default of [`ChatOptions::max_prompt_tokens`](crate::ChatOptions::max_prompt_tokens), as in the paper.
pub const PROMPT_TOKENS: u64 = 8_192;
