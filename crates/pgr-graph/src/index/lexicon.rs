//! From names, and from the words in them, to nodes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::column::{Lists, ListsWriter};
use super::container::{Checked, Container, ContainerWriter, Damaged};
use super::strings::{Dictionary, DictionaryWriter};
use crate::NodeId;

/// Sorted keys, each with the sorted list of nodes that have it.
pub(super) struct Lexicon {
    keys: Dictionary,
    nodes: Lists,
}

impl Lexicon {
    pub(super) fn open(container: &Arc<Container>, name: &str) -> Checked<Self> {
        Ok(Self {
            keys: Dictionary::open(container, name)?,
            nodes: Lists::open(container, &format!("{name}.nodes"))?,
        })
    }

    fn postings(&self, key: &[u8]) -> Checked<Range<u64>> {
        self.keys.find(key)?.map_or(Ok(0..0), |position| self.nodes.span(position))
    }

    fn first_nodes(&self, key: &[u8], limit: usize) -> Checked<Vec<NodeId>> {
        self.postings(key)?.take(limit).map(|at| self.nodes.items.get(at).map(NodeId)).collect()
    }

    pub(super) fn find(&self, key: &str) -> Checked<Vec<NodeId>> {
        self.first_nodes(key.as_bytes(), usize::MAX)
    }

    /// The first `limit` nodes that have every key. The lists take turns to skip ahead, rarest first.
    pub(super) fn find_all<'a>(
        &self,
        keys: impl Iterator<Item = &'a str>,
        limit: usize,
    ) -> Checked<Vec<NodeId>> {
        let mut lists = keys.map(|key| self.postings(key.as_bytes())).collect::<Checked<Vec<_>>>()?;
        lists.sort_by_key(|list| list.end - list.start);
        let mut found = Vec::new();
        let Some((rarest, others)) = lists.split_first_mut() else { return Ok(found) };
        let items = &self.nodes.items;
        'candidates: while found.len() < limit {
            let Some(at) = rarest.next() else { break };
            let node = items.get(at)?;
            for list in &mut *others {
                list.start = items.lower_bound(list.clone(), node)?;
                if list.is_empty() {
                    break 'candidates;
                }
                let next = items.get(list.start)?;
                if next != node {
                    rarest.start = items.lower_bound(rarest.clone(), next)?;
                    continue 'candidates;
                }
            }
            found.push(NodeId(node));
        }
        Ok(found)
    }

    /// The first `limit` nodes with a key that is one edit or swap from `key`, and is not `key`.
    pub(super) fn find_near(&self, key: &[u8], limit: usize) -> Checked<Vec<NodeId>> {
        let mut edits = BTreeSet::new();
        for at in 0..=key.len() {
            let (before, after) = key.split_at(at);
            let letters = self.letters_after(before)?;
            if let [_, rest @ ..] = after {
                edits.insert([before, rest].concat());
                edits.extend(letters.iter().map(|letter| [before, &[*letter], rest].concat()));
            }
            if let [first, second, rest @ ..] = after {
                edits.insert([before, &[*second, *first], rest].concat());
            }
            edits.extend(letters.iter().map(|letter| [before, &[*letter], after].concat()));
            // No key goes on as this one does, so the slip is not further on.
            if !after.first().is_some_and(|next| letters.contains(next)) {
                break;
            }
        }
        let mut nodes = BTreeSet::new();
        for edit in edits.iter().filter(|edit| !edit.is_empty() && *edit != key) {
            nodes.extend(self.first_nodes(edit, limit)?);
        }
        Ok(nodes.into_iter().take(limit).collect())
    }

    /// The bytes that follow `prefix` in some key.
    fn letters_after(&self, prefix: &[u8]) -> Checked<Vec<u8>> {
        let mut letters = Vec::new();
        let mut least = 0;
        while let Some((_, entry)) = self.keys.seek(&[prefix, &[least]].concat())? {
            let Some([letter, ..]) = entry.strip_prefix(prefix) else { break };
            letters.push(*letter);
            // Keys are ASCII.
            least = letter.checked_add(1).ok_or(Damaged)?;
        }
        Ok(letters)
    }
}

/// Writes a lexicon of pairs of a key and a node.
pub(super) fn write(out: &mut ContainerWriter, name: &str, mut pairs: Vec<(&str, u64)>) {
    pairs.par_sort_unstable();
    pairs.dedup();
    let (mut keys, mut nodes) = (DictionaryWriter::default(), ListsWriter::default());
    for group in pairs.chunk_by(|a, b| a.0 == b.0) {
        keys.push(group[0].0.as_bytes());
        nodes.start();
        group.iter().for_each(|(_, node)| nodes.push(*node));
    }
    nodes.finish(out, &format!("{name}.nodes"), keys.len());
    keys.finish(out, name);
}
