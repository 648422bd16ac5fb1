//! The largest text that is planned.

/// Bytes in a claim or a question.
pub const TEXT_BYTES: usize = 10_000;
/// Words and marks in a claim or a question that the built-in planner reads.
pub const TEXT_WORDS: usize = 400;
