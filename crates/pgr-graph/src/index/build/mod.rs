//! Sorts facts into the sections of an index, within a memory budget.
//!
//! 1. [`gather`](crate::gather): threads turn the facts into runs, each with a sorted list of its own terms.
//! 2. [`nodes`]: merging those lists numbers the nodes, and tells each run the ids of its terms.
//! 3. The edges, now in node ids, are sorted in both directions.
//!
//! No table of all terms is ever held, and nothing on disk is read out of order.

mod nodes;

use std::io;

use rayon::prelude::*;

use super::container::Sections;
use super::edges::EdgesWriter;
use crate::gather::{Builder, Gatherer};
use crate::progress::Meter;
use crate::spill::Spool;
use crate::stage::Stage;
use crate::{ReadOptions, locked};

impl Builder {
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
