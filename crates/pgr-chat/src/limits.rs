//! What the chat methods refuse.

/// Entities given with a claim or a question, or found by one search.
pub const ENTITIES: usize = 100;
