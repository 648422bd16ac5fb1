//! How far indexing has come.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{OnProgress, ReadOptions, Stage};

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
