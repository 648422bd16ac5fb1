//! What can go wrong with a graph.

use std::io;
use std::path::{Path, PathBuf};

/// A failure to read, index or query a graph. The message includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// A file could not be read.
    #[error("cannot read {}: {cause}", shown(path))]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// An index could not be written. An earlier index at that path is still whole.
    #[error("cannot write {}: {cause}", shown(path))]
    Write {
        /// The index.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// A line of a graph file is not understood.
    #[error("{}, line {line}: {}", shown(path), printable(problem))]
    BadLine {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// A file as a whole cannot be used.
    #[error("{}: {}", shown(path), printable(problem))]
    BadFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// An index is cut short or fails a checksum.
    #[error("the index {} is damaged; delete it and index the graph again", shown(path))]
    Damaged {
        /// The index.
        path: PathBuf,
    },
    /// An index has a format that this release does not know.
    #[error("the index {} has format version {version}; upgrade pgr or index the graph again", shown(path))]
    UnknownVersion {
        /// The index.
        path: PathBuf,
        /// The version in its header.
        version: u32,
    },
    /// A SPARQL endpoint or a database cannot be used, or its reply cannot be trusted.
    #[error("{}: {}", printable(endpoint), printable(problem))]
    Endpoint {
        /// Its URL, without anything that could be a secret.
        endpoint: String,
        /// What went wrong.
        problem: String,
    },
    /// A node or relation id was not given out by this graph.
    #[error("id {0} does not belong to this graph")]
    ForeignId(u64),
}

impl GraphError {
    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        Self::Read { path: path.into(), cause }
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.into(), cause }
    }

    pub(crate) fn bad_line(path: &Path, line: u64, problem: impl Into<String>) -> Self {
        Self::BadLine { path: path.into(), line, problem: problem.into() }
    }

    pub(crate) fn bad_file(path: &Path, problem: impl Into<String>) -> Self {
        Self::BadFile { path: path.into(), problem: problem.into() }
    }
}

fn shown(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { printable(&path.to_string_lossy()) }
}

/// Messages quote the user's file, which must not get to drive their terminal.
fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}
