//! How large a program may be. Each limit is far above what a claim needs.

/// Bytes of source text.
pub const SOURCE_BYTES: usize = 1 << 20;
/// Steps before the last line.
pub const STEPS: usize = 200;
/// Levels of `not`, `and`, `or` and parentheses, counting those reached through a step that gives a number.
pub const NESTING: usize = 48;
/// Names and operators in an expression, counting those reached through a step that gives a number.
pub const EXPRESSION_PARTS: usize = 2_000;
/// Relations in one path.
pub const PATH_HOPS: usize = 8;
