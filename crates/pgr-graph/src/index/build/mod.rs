//! Sorts facts into the sections of an index, within a memory budget.
//!
//! 1. [`gather`]: threads turn the facts into runs, each with a sorted list of its own terms.
//! 2. [`nodes`]: merging those lists numbers the nodes, and tells each run the ids of its terms.
//! 3. The edges, now in node ids, are sorted in both directions.
//!
//! No table of all terms is ever held, and nothing on disk is read out of order.

mod gather;
mod nodes;
mod notes;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub(crate) use gather::{Gatherer, Star};
use rayon::prelude::*;

use super::container::Sections;
use super::edges::EdgesWriter;
use crate::progress::{Meter, Stage};
use crate::spill::{Interner, Scratch, Spool};
use crate::{Catalogue, ReadOptions, RelationId, locked};

/// The facts of a graph that is being indexed. Several threads may add to it.
pub(crate) struct Builder {
    scratch: Arc<Scratch>,
    /// What the sorters of one pass share. The rest of the budget is for the scratch's allowance, for
    /// buffers, and for the moments when a table grows.
    memory: usize,
    relations: Arc<Mutex<Interner>>,
    idle: Mutex<Vec<Gatherer>>,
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
        gather::has_too_many(&locked(&self.relations))
    }

    /// Fails if what was gathered could not be written.
    pub(crate) fn check(&self) -> io::Result<()> {
        self.scratch.check()
    }

    /// The sections, whose bytes depend neither on the budget nor on the number of threads.
    pub(crate) fn finish(self, options: &ReadOptions) -> io::Result<Sections> {
        let gatherers = std::mem::take(&mut *locked(&self.idle));
        let runs: Vec<_> = gatherers.into_par_iter().flat_map_iter(Gatherer::finish).collect();
        self.check()?;
        let term_count = runs.iter().map(|run| run.term_count).sum();
        let edge_count: u64 = runs.iter().map(|run| run.edge_count).sum();
        let (terms, edges): (Vec<_>, Vec<_>) = runs.into_iter().map(|run| (run.terms, run.edges)).unzip();

        let relations = std::mem::take(&mut *locked(&self.relations));
        let (mut keys, mut relation_ids) = (Vec::new(), vec![0; relations.len()]);
        for (id, (number, key)) in (0..).zip(relations.sorted()) {
            relation_ids[number as usize] = id;
            keys.push(key);
        }
        let out = Sections::new(self.scratch.clone());
        let meter = Meter::start(options, Stage::SortingNames, Some(term_count));
        let numbered = nodes::number(&out, terms, &keys, self.memory, &meter);
        numbered.details.finish(&out);
        self.check()?;

        // Each edge is counted when it is renumbered, and again in each direction.
        let meter = Meter::start(options, Stage::SortingEdges, Some(3 * edge_count));
        let mut writer = EdgesWriter::new(&out, self.memory);
        for (ids, edges) in numbered.ids.into_iter().zip(edges) {
            meter.advance(renumber(ids, &relation_ids, edges, &mut writer));
        }
        writer.finish(&out, numbered.nodes, keys.len() as u64, &meter);
        self.check()?;
        Ok(out)
    }
}

/// Passes on one run's edges, and returns how many there were.
fn renumber(steps: Spool, relation_ids: &[u64], edges: Spool, writer: &mut EdgesWriter) -> u64 {
    let (mut steps, mut id) = (steps.drain(), 0);
    let node_ids: Vec<u64> = std::iter::from_fn(|| {
        id += steps.number()?;
        Some(id)
    })
    .collect();
    let (mut edges, mut count) = (edges.drain(), 0);
    let mut next = |ids: &[u64]| ids.get(edges.number()? as usize).copied();
    while let (Some(head), Some(relation), Some(tail)) =
        (next(&node_ids), next(relation_ids), next(&node_ids))
    {
        writer.push(head, relation, tail);
        count += 1;
    }
    count
}
