//! From names, and from the words in them, to nodes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::batch::each;
use super::column::{Lists, ListsWriter};
use super::container::{Checked, Container, Damaged, Sections};
use super::strings::{Dictionary, DictionaryWriter};
use crate::NodeId;
use crate::spill::{Interner, KeyMerge, Scratch, Spool};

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
        let mut items = self.nodes.items.cursor();
        self.postings(key)?.take(limit).map(|at| items.get(at).map(NodeId)).collect()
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
        let mut items = self.nodes.items.cursor();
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
        let edits: Vec<_> = edits.into_iter().filter(|edit| !edit.is_empty() && edit != key).collect();
        let nodes = BTreeSet::from_iter(each(&edits, |edit| self.first_nodes(edit, limit))?.concat());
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

/// Takes keys in order of their nodes. Each run covers a range of nodes, so a key's list is its lists in the
/// runs, end to end.
pub(super) struct LexiconWriter {
    scratch: Arc<Scratch>,
    memory: usize,
    keys: Interner,
    /// A key's number, and a node.
    pending: Vec<(u32, u64)>,
    runs: Vec<Spool>,
}

impl LexiconWriter {
    pub(super) fn new(out: &Sections, memory: usize) -> Self {
        let (scratch, memory) = (out.scratch().clone(), memory.min(Interner::ROOM));
        Self { scratch, memory, keys: Interner::default(), pending: Vec::new(), runs: Vec::new() }
    }

    pub(super) fn push(&mut self, key: &str, node: u64) {
        self.pending.push((self.keys.number(key.as_bytes()), node));
        if self.keys.bytes() + self.pending.len() * 24 > self.memory {
            self.write_run();
        }
    }

    fn write_run(&mut self) {
        let (keys, pending) = (std::mem::take(&mut self.keys), std::mem::take(&mut self.pending));
        // A counting sort by key, which keeps the nodes in order.
        let mut starts = vec![0u32; keys.len() + 1];
        pending.iter().for_each(|(key, _)| starts[*key as usize] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut nodes = vec![0; pending.len()];
        for (key, node) in pending.into_iter().rev() {
            starts[key as usize] -= 1;
            nodes[starts[key as usize] as usize] = node;
        }
        let (mut run, mut previous) = (self.scratch.spool(), &[][..]);
        for (number, key) in keys.sorted() {
            let own = &nodes[starts[number as usize] as usize..starts[number as usize + 1] as usize];
            run.put_key(previous, key);
            run.put_number(own.len() as u64);
            own.iter().for_each(|node| run.put_number(*node));
            previous = key;
        }
        self.runs.push(run.parked());
    }

    pub(super) fn finish(mut self, out: &Sections, name: &str) {
        self.write_run();
        let (mut keys, mut nodes) = (DictionaryWriter::new(out, self.memory), ListsWriter::new(out));
        let (mut merge, mut key) = (KeyMerge::new(self.runs), Vec::new());
        loop {
            let mut last = None;
            nodes.advance_to(keys.len());
            let has_key = merge.next(&mut key, |_, run| {
                for node in (0..run.number().unwrap_or(0)).map_while(|_| run.number()) {
                    if last.replace(node) != Some(node) {
                        nodes.push(node);
                    }
                }
            });
            if !has_key {
                break;
            }
            keys.push(&key);
        }
        nodes.finish(out, &format!("{name}.nodes"), keys.len());
        keys.finish(out, name);
    }
}
