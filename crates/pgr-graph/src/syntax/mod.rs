//! What graph files and batches of claims have in common: encodings, lines, delimited fields and pickles.

pub mod encoding;
pub mod fields;
pub mod lines;
pub mod pickle;
