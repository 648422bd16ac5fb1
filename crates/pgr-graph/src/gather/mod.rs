//! Where readers put facts, and where the index takes them from: sorted runs, within a memory budget.

mod gatherer;
pub(crate) mod notes;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub(crate) use gatherer::{Gatherer, Star};

use crate::spill::{Interner, Scratch};
use crate::{Catalogue, ReadOptions, RelationId, locked};

/// The facts of a graph that is being indexed. Several threads may add to it.
pub(crate) struct Builder {
    pub(crate) scratch: Arc<Scratch>,
    /// What the sorters of one pass share. The rest of the budget is for the scratch's allowance, for
    /// buffers, and for the moments when a table grows.
    pub(crate) memory: usize,
    pub(crate) relations: Arc<Mutex<Interner>>,
    pub(crate) idle: Mutex<Vec<Gatherer>>,
}

impl Builder {
    /// What does not fit in memory goes to a file in `folder`.
    pub(crate) fn new(folder: PathBuf, options: &ReadOptions) -> Self {
        let threads = rayon::current_num_threads();
        let budget = options.memory.unwrap_or(threads.clamp(8, 24) * (128 << 20));
        Self {
            scratch: Scratch::new(folder, budget / 8),
            memory: budget / 2,
            relations: Arc::default(),
            idle: Mutex::default(),
        }
    }

    /// Lends `work` a gatherer. Memory is shared out for one such call on each core.
    pub(crate) fn gather<T>(&self, work: impl FnOnce(&mut Gatherer) -> T) -> T {
        let idle = locked(&self.idle).pop();
        let mut gatherer = idle.unwrap_or_else(|| {
            let share = self.memory / rayon::current_num_threads();
            Gatherer::new(self.scratch.clone(), share, self.relations.clone())
        });
        let result = work(&mut gatherer);
        locked(&self.idle).push(gatherer);
        result
    }

    pub(crate) fn has_edges(&self) -> bool {
        locked(&self.relations).len() > 0
    }

    /// Tells each column, whose relation is numbered in order of arrival, the id that it will have. No edge may
    /// be added afterwards.
    pub(crate) fn number_columns(&self, catalogue: &mut Catalogue) {
        let relations = locked(&self.relations);
        let mut ids = vec![0; relations.len()];
        (0..).zip(relations.sorted()).for_each(|(id, (number, _))| ids[number as usize] = id);
        for column in catalogue.tables.iter_mut().flat_map(|table| &mut table.columns) {
            column.relation = RelationId(ids[column.relation.0 as usize]);
        }
    }

    pub(crate) fn has_too_many_relations(&self) -> bool {
        gatherer::has_too_many(&locked(&self.relations))
    }

    /// Fails if what was gathered could not be written.
    pub(crate) fn check(&self) -> io::Result<()> {
        self.scratch.check()
    }
}
