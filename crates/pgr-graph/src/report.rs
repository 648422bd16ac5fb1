//! The account that is kept of each file.

use serde::{Deserialize, Serialize};

/// How one file was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FileReport {
    /// The file's name, without its folder. Standard input is `-`, and a folder's name ends in `/`.
    pub name: String,
    /// Its format, in words.
    pub format: String,
    /// What its columns were taken for, if it has any.
    pub layout: Vec<String>,
    /// The edges and labels that it gave, with repeats.
    pub facts: u64,
    /// The values that were empty, and so are no facts.
    pub empty_values: u64,
    /// The lines that were left out under [`ReadOptions::skip_bad_lines`](crate::ReadOptions::skip_bad_lines).
    pub bad_lines: u64,
    /// The first few of them, each with its number and its problem.
    pub first_bad_lines: Vec<String>,
    /// What else was left out or had to be guessed.
    pub notes: Vec<String>,
}
