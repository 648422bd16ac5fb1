//! The second pass: merges the runs' terms, which numbers the nodes, and works out their names and values.

use std::ops::Range;
use std::sync::mpsc;
use std::thread;

use rayon::prelude::*;

use crate::gather::notes::{self, Notes};
use crate::index::container::Sections;
use crate::index::lexicon::LexiconWriter;
use crate::index::strings::{DictionaryWriter, RecordsWriter};
use crate::index::values::ValuesWriter;
use crate::name::{append_name_key, given_name_first, readable};
use crate::progress::Meter;
use crate::spill::{KeyMerge, Spool};
use crate::term::{Labels, Term};
use crate::{Value, varint};

/// Nodes are handed from the merge to the other threads in batches of about this size.
const BATCH_BYTES: usize = 2 << 20;
/// The nodes of a batch that one thread describes in one go.
const SHARE: usize = 1024;

/// What the pass leaves for the next.
pub(super) struct Numbered {
    pub(super) nodes: u64,
    /// For each run, its terms' node ids, each as the step from the one before.
    pub(super) ids: Vec<Spool>,
    pub(super) details: Details,
}

/// `relations` are keys in byte order.
pub(super) fn number(
    out: &Sections,
    runs: Vec<Spool>,
    relations: &[&[u8]],
    memory: usize,
    meter: &Meter,
) -> Numbered {
    // The terms' hashes, the names, the words and the values are each sorted.
    let memory = memory / 4;
    let (sender, batches) = mpsc::sync_channel::<Batch>(1);
    thread::scope(|scope| {
        let details = scope.spawn(|| {
            let mut details = Details::new(out, memory);
            batches.into_iter().for_each(|batch| details.add(&batch));
            details
        });
        // Sending fails only if that thread has panicked, which joining it passes on.
        let (nodes, ids) = merge(out, runs, relations, memory, meter, move |batch| _ = sender.send(batch));
        let details = details.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Numbered { nodes, ids, details }
    })
}

/// The keys and notes of consecutive nodes.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    nodes: Vec<[Range<usize>; 2]>,
}

fn merge(
    out: &Sections,
    runs: Vec<Spool>,
    relations: &[&[u8]],
    memory: usize,
    meter: &Meter,
    send: impl Fn(Batch),
) -> (u64, Vec<Spool>) {
    let mut ids: Vec<(Spool, u64)> = runs.iter().map(|_| (out.spool(), 0)).collect();
    let mut relation_labels = vec![Labels::default(); relations.len()];
    let (mut merge, mut terms) = (KeyMerge::new(runs), DictionaryWriter::new(out, memory));
    let (mut key, mut notes, mut batch, mut merged) = (Vec::new(), Vec::new(), Batch::default(), 0);
    loop {
        let (id, mut is_node) = (terms.len(), false);
        notes.clear();
        let has_term = merge.next(&mut key, |run, rest| {
            is_node |= rest.number() == Some(1);
            rest.string(&mut notes);
            // A term that is no node gets an id all the same, which no edge uses.
            let (steps, previous) = &mut ids[run];
            steps.put_number(id - std::mem::replace(previous, id));
            merged += 1;
        });
        if !has_term {
            break;
        }
        if !notes.is_empty() {
            match relations.binary_search(&key.as_slice()) {
                Ok(relation) => relation_labels[relation] = notes::read(term_of(&key), &notes).labels,
                Err(_) => is_node = true,
            }
        }
        if is_node {
            terms.push(&key);
            batch.nodes.push([&key, &notes].map(|part| {
                batch.bytes.extend_from_slice(part);
                batch.bytes.len() - part.len()..batch.bytes.len()
            }));
        }
        if batch.bytes.len() + batch.nodes.len() * 64 > BATCH_BYTES {
            send(std::mem::take(&mut batch));
            meter.advance(std::mem::take(&mut merged));
        }
    }
    send(batch);
    meter.advance(merged);

    let mut records = RecordsWriter::new(out);
    for (key, labels) in relations.iter().zip(&relation_labels) {
        let mut record = Vec::new();
        varint::put_string(&mut record, key);
        put_labels(&mut record, labels);
        records.push(&record);
    }
    records.finish(out, "relations");
    let nodes = terms.len();
    terms.finish(out, "terms");
    (nodes, ids.into_iter().map(|(steps, _)| steps.parked()).collect())
}

fn term_of(key: &[u8]) -> Term<'_> {
    str::from_utf8(key).ok().and_then(Term::from_key).unwrap_or(Term::Blank(""))
}

fn put_labels(record: &mut Vec<u8>, labels: &Labels) {
    if *labels != Labels::default() {
        varint::put_string(record, labels.name.as_deref().unwrap_or_default().as_bytes());
        labels.aliases.iter().for_each(|alias| varint::put_string(record, alias.as_bytes()));
    }
}

/// What follows from the terms and notes of consecutive nodes.
#[derive(Default)]
struct Described {
    labels: Vec<u8>,
    label_spans: Vec<Range<usize>>,
    keys: String,
    /// A name's key, the position of its node among these, and whether its words find the node too.
    key_spans: Vec<(Range<usize>, u64, bool)>,
    values: Vec<Option<Value>>,
}

impl Described {
    fn add(&mut self, key: &[u8], notes: &[u8]) {
        let term = term_of(key);
        let Notes { labels, value, handles, hides_words } = notes::read(term, notes);
        let start = self.labels.len();
        put_labels(&mut self.labels, &labels);
        self.label_spans.push(start..self.labels.len());

        let is_named_by_term = labels.name.is_none() && !matches!(term, Term::Blank(_));
        let own = is_named_by_term.then(|| readable(term.own_spelling()));
        let names =
            own.iter().chain(&labels.name).chain(&labels.aliases).map(|name| (name.as_str(), !hides_words));
        let turned = given_name_first(labels.name.as_deref().unwrap_or(term.own_spelling()));
        for (name, has_words) in
            names.chain(handles.into_iter().chain(turned.as_deref()).map(|text| (text, false)))
        {
            let start = self.keys.len();
            append_name_key(name, &mut self.keys);
            self.key_spans.push((start..self.keys.len(), self.values.len() as u64, has_words));
        }
        self.values.push(match term {
            Term::Text(text) => value.or_else(|| Value::parse(text)),
            _ => value,
        });
    }
}

/// The sections that describe nodes.
pub(super) struct Details {
    nodes: u64,
    labels: RecordsWriter,
    names: LexiconWriter,
    words: LexiconWriter,
    values: ValuesWriter,
}

impl Details {
    fn new(out: &Sections, memory: usize) -> Self {
        Self {
            nodes: 0,
            labels: RecordsWriter::new(out),
            names: LexiconWriter::new(out, memory),
            words: LexiconWriter::new(out, memory),
            values: ValuesWriter::new(out, memory),
        }
    }

    fn add(&mut self, batch: &Batch) {
        let describe = |nodes: &[[Range<usize>; 2]]| {
            let mut described = Described::default();
            for [key, notes] in nodes {
                described.add(&batch.bytes[key.clone()], &batch.bytes[notes.clone()]);
            }
            described
        };
        let shares: Vec<Described> = batch.nodes.par_chunks(SHARE).map(describe).collect();
        let first_node = self.nodes;
        let keys = || {
            shares.iter().zip((first_node..).step_by(SHARE)).flat_map(|(share, first)| {
                share
                    .key_spans
                    .iter()
                    .map(move |(span, at, has_words)| (&share.keys[span.clone()], first + at, *has_words))
            })
        };
        rayon::scope(|scope| {
            scope.spawn(|_| keys().for_each(|(key, node, _)| self.names.push(key, node)));
            scope.spawn(|_| {
                for (key, node, _) in keys().filter(|(.., has_words)| *has_words) {
                    key.split_ascii_whitespace().for_each(|word| self.words.push(word, node));
                }
            });
            for share in &shares {
                share.label_spans.iter().for_each(|span| self.labels.push(&share.labels[span.clone()]));
                share.values.iter().for_each(|value| self.values.push(*value));
            }
        });
        self.nodes += batch.nodes.len() as u64;
    }

    pub(super) fn finish(self, out: &Sections) {
        rayon::scope(|scope| {
            scope.spawn(|_| self.names.finish(out, "names"));
            scope.spawn(|_| self.words.finish(out, "words"));
            self.values.finish(out);
            self.labels.finish(out, "labels");
        });
    }
}
