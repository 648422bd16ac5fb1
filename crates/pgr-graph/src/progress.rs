//! How far indexing has come.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::ReadOptions;

/// A part of indexing. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the files, counted in bytes as stored, or an endpoint's names, counted in rows.
    Reading,
    /// Numbering the nodes and sorting their names.
    SortingNames,
    /// Sorting the edges.
    SortingEdges,
    /// Writing the index, counted in bytes.
    Writing,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Reading => "Reading",
            Self::SortingNames => "Sorting names",
            Self::SortingEdges => "Sorting edges",
            Self::Writing => "Writing",
        })
    }
}

/// Is told the stage, the work done in it and, where that is known, all its work. Any thread may call it.
pub type OnProgress = Arc<dyn Fn(Stage, u64, Option<u64>) + Send + Sync>;

/// Counts the work of one stage.
pub(crate) struct Meter {
    listener: Option<OnProgress>,
    stage: Stage,
    done: AtomicU64,
    total: Option<u64>,
}

impl Meter {
    pub(crate) fn start(options: &ReadOptions, stage: Stage, total: Option<u64>) -> Self {
        let meter = Self { listener: options.on_progress.clone(), stage, done: AtomicU64::new(0), total };
        meter.advance(0);
        meter
    }

    pub(crate) fn advance(&self, work: u64) {
        if let Some(listener) = &self.listener {
            listener(self.stage, self.done.fetch_add(work, Ordering::Relaxed) + work, self.total);
        }
    }
}
