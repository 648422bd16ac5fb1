//! The first pass: each thread numbers the terms that it meets, and writes a run whenever it is full.

use std::sync::{Arc, Mutex};

use super::notes;
use crate::label::Label;
use crate::spill::{Interner, Scratch, Spool};
use crate::term::Term;
use crate::{Value, limits, locked};

/// A share of the facts, with terms numbered by their position in the run.
pub(crate) struct Run {
    /// For each term in order: its key, whether it is a node for certain, and its notes.
    pub(crate) terms: Spool,
    pub(crate) term_count: u64,
    /// For each edge: head, relation (numbered for the whole graph, in order of arrival) and tail.
    pub(crate) edges: Spool,
    pub(crate) edge_count: u64,
}

pub(crate) struct Gatherer {
    scratch: Arc<Scratch>,
    memory: usize,
    all_relations: Arc<Mutex<Interner>>,
    key: String,
    pending: Pending,
    runs: Vec<Run>,
}

#[derive(Default)]
struct Pending {
    terms: Interner,
    /// A term that only has labels is a node too, unless it turns out to be a relation.
    is_node: Vec<bool>,
    /// Spares a lock for each edge.
    relations: Interner,
    relation_numbers: Vec<u32>,
    edges: Vec<[u32; 3]>,
    /// A term, and where one of its notes starts and ends.
    notes: Vec<[u32; 3]>,
    note_bytes: Vec<u8>,
}

/// The edges from one head, whose term is then looked up once.
pub(crate) struct Star<'a> {
    gatherer: &'a mut Gatherer,
    head: u32,
}

impl Star<'_> {
    /// `relation` is from [`Gatherer::relation`].
    pub(crate) fn edge(&mut self, relation: u32, tail: Term) {
        let tail = self.gatherer.number(tail, true);
        self.gatherer.pending.edges.push([self.head, relation, tail]);
    }
}

impl Gatherer {
    pub(super) fn new(scratch: Arc<Scratch>, memory: usize, all_relations: Arc<Mutex<Interner>>) -> Self {
        let memory = memory.min(Interner::ROOM);
        Self {
            scratch,
            memory,
            all_relations,
            key: String::new(),
            pending: Pending::default(),
            runs: Vec::new(),
        }
    }

    pub(crate) fn edge(&mut self, head: Term, relation: Term, tail: Term) {
        let edge = [self.number(head, true), self.relation(relation), self.number(tail, true)];
        self.pending.edges.push(edge);
        self.make_room();
    }

    /// Returns how many edges `add` added.
    pub(crate) fn star(&mut self, head: Term, add: impl FnOnce(&mut Star)) -> usize {
        let (head, before) = (self.number(head, true), self.pending.edges.len());
        add(&mut Star { gatherer: self, head });
        let added = self.pending.edges.len() - before;
        self.make_room();
        added
    }

    /// Lets the whole of `text` find a term, though it is none of its names.
    pub(crate) fn find_as(&mut self, term: Term, text: &str) {
        self.note(term, |bytes| notes::put_handle(bytes, text));
    }

    /// Keeps a term from being found by some of the words of its names.
    pub(crate) fn hide_words(&mut self, term: Term) {
        self.note(term, notes::put_hidden_words);
    }

    /// Adds a node that may have no edge.
    pub(crate) fn node(&mut self, term: Term) {
        self.number(term, true);
        self.make_room();
    }

    pub(crate) fn label(&mut self, subject: Term, label: Label) {
        self.note(subject, |bytes| notes::put_label(bytes, label));
    }

    /// Gives a term the value that its type or its file implies, where its text alone does not.
    pub(crate) fn value(&mut self, term: Term, value: Value) {
        self.note(term, |bytes| notes::put_value(bytes, value));
    }

    pub(crate) fn finish(mut self) -> Vec<Run> {
        self.write_run();
        self.runs
    }

    fn note(&mut self, term: Term, write: impl FnOnce(&mut Vec<u8>)) {
        let (term, start) = (self.number(term, false), self.pending.note_bytes.len());
        write(&mut self.pending.note_bytes);
        self.pending.notes.push([term, start as u32, self.pending.note_bytes.len() as u32]);
        self.make_room();
    }

    #[inline]
    fn number(&mut self, term: Term, is_node: bool) -> u32 {
        term.write_key(&mut self.key);
        let number = self.pending.terms.number(self.key.as_bytes());
        match self.pending.is_node.get_mut(number as usize) {
            Some(known) => *known |= is_node,
            None => self.pending.is_node.push(is_node),
        }
        number
    }

    /// Its number in order of arrival, which is the same in every gatherer.
    pub(crate) fn relation(&mut self, term: Term) -> u32 {
        term.write_key(&mut self.key);
        let own = self.pending.relations.number(self.key.as_bytes()) as usize;
        if own == self.pending.relation_numbers.len() {
            let mut all = locked(&self.all_relations);
            // Past the limit the build fails, so the number no longer matters.
            let number = if has_too_many(&all) { 0 } else { all.number(self.key.as_bytes()) };
            self.pending.relation_numbers.push(number);
        }
        self.pending.relation_numbers[own]
    }

    #[inline]
    fn make_room(&mut self) {
        let Pending { terms, relations, edges, notes, note_bytes, .. } = &self.pending;
        let lists = (edges.len() + notes.len()) * size_of::<[u32; 3]>() + note_bytes.len();
        if terms.bytes() + relations.bytes() + lists > self.memory {
            self.write_run();
        }
    }

    fn write_run(&mut self) {
        let Pending { terms, is_node, edges, mut notes, note_bytes, .. } = std::mem::take(&mut self.pending);
        notes.sort_unstable();
        let mut first_notes = vec![u32::MAX; terms.len()];
        (0..notes.len()).rev().for_each(|at| first_notes[notes[at][0] as usize] = at as u32);

        let (mut term_run, mut previous) = (self.scratch.spool(), &[][..]);
        let mut positions = vec![0u32; terms.len()];
        for (position, (term, key)) in (0..).zip(terms.sorted()) {
            positions[term as usize] = position;
            term_run.put_key(previous, key);
            term_run.put_number(is_node[term as usize].into());
            let later = notes.get(first_notes[term as usize] as usize..).unwrap_or_default();
            let own = later.iter().take_while(|note| note[0] == term);
            let own = own.map(|&[_, start, end]| &note_bytes[start as usize..end as usize]);
            term_run.put_number(own.clone().map(|note| note.len() as u64).sum());
            own.for_each(|note| term_run.put(note));
            previous = key;
        }
        let mut edge_run = self.scratch.spool();
        for &[head, relation, tail] in &edges {
            for number in [positions[head as usize], relation, positions[tail as usize]] {
                edge_run.put_number(number.into());
            }
        }
        self.runs.push(Run {
            terms: term_run.parked(),
            term_count: terms.len() as u64,
            edges: edge_run.parked(),
            edge_count: edges.len() as u64,
        });
    }
}

pub(super) fn has_too_many(relations: &Interner) -> bool {
    relations.len() > limits::RELATIONS || relations.bytes() > Interner::ROOM
}
