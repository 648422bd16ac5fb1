//! The rows and cells that the server has sent, each with its node.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::client::Fields;
use crate::{GraphError, NodeId, Value};

/// The first nodes are kept for good, since a planner holds on to those of its vocabulary.
const KEPT: u64 = 200_000;
/// Of the rest, those that no run has used for this long are forgotten.
const LONGEST_UNUSED: Duration = Duration::from_secs(600);

pub(super) enum Entry {
    Row(Row),
    Cell(String, Option<Value>),
}

/// A row as it was last sent. Every run starts with a query, so it never works from an older one.
pub(super) struct Row {
    pub(super) table: usize,
    /// What tells it from the table's other rows.
    pub(super) id: String,
    pub(super) cells: Fields,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Row(usize, String),
    Cell(String, Option<String>),
}

#[derive(Default)]
pub(super) struct Known {
    nodes: HashMap<Key, NodeId>,
    entries: HashMap<NodeId, (Arc<Entry>, Instant)>,
    given_out: u64,
}

impl Known {
    pub(super) fn add(&mut self, entry: Entry) -> NodeId {
        let key = match &entry {
            Entry::Row(row) => Key::Row(row.table, row.id.clone()),
            Entry::Cell(text, value) => Key::Cell(text.clone(), value.map(|value| value.to_string())),
        };
        let next = NodeId(self.given_out);
        let node = *self.nodes.entry(key).or_insert(next);
        self.entries.insert(node, (Arc::new(entry), Instant::now()));
        self.given_out += u64::from(node == next);
        if node == next && self.given_out.is_multiple_of(KEPT) {
            self.entries.retain(|node, (_, used)| node.0 < KEPT || used.elapsed() < LONGEST_UNUSED);
            self.nodes.retain(|_, node| self.entries.contains_key(node));
        }
        node
    }

    pub(super) fn get(&mut self, node: NodeId) -> Result<Arc<Entry>, GraphError> {
        let (entry, used) = self.entries.get_mut(&node).ok_or(GraphError::ForeignId(node.0))?;
        *used = Instant::now();
        Ok(Arc::clone(entry))
    }
}
