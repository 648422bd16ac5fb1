//! Sorts facts into the sections of an index.

use rayon::prelude::*;

use super::container::ContainerWriter;
use super::strings::{DictionaryWriter, RecordsWriter};
use super::{Facts, Summary, edges, lexicon, values};
use crate::term::{Labels, Term};
use crate::{Value, name_key};

/// A term's key, and its number in [`Facts`].
type Entry<'a> = (&'a str, u64);

/// The bytes of an index, which do not depend on the order of the edges. `source` says
/// what a cached index was made from.
pub(crate) fn encode(mut facts: Facts, source: Option<&str>) -> (Vec<u8>, Summary) {
    let mut edges = std::mem::take(&mut facts.edges);
    let (nodes, relations) = sorted_terms(&facts, &edges);
    let [node_ids, relation_ids] = [&nodes, &relations].map(|entries| {
        let mut ids = vec![0; facts.terms.len()];
        (0..).zip(entries).for_each(|(id, (_, term))| ids[*term as usize] = id);
        ids
    });
    for [head, relation, tail] in &mut edges {
        *head = node_ids[*head as usize];
        *relation = relation_ids[*relation as usize];
        *tail = node_ids[*tail as usize];
    }

    let mut out = ContainerWriter::new();
    if let Some(source) = source {
        out.add("source", source.as_bytes());
    }
    write_relations(&mut out, &facts, &relations);
    write_nodes(&mut out, &facts, &nodes);
    write_names(&mut out, &facts, &nodes);
    write_values(&mut out, &facts, &nodes);
    let (nodes, relations) = (nodes.len() as u64, relations.len() as u64);
    let triples = edges::write(&mut out, edges, nodes, relations);
    let bytes = out.finish();
    let summary = Summary { triples, nodes, relations, bytes: bytes.len() as u64 };
    (bytes, summary)
}

/// The nodes and the relations, each in order of id. A term may be both.
fn sorted_terms<'a>(facts: &'a Facts, edges: &[[u64; 3]]) -> (Vec<Entry<'a>>, Vec<Entry<'a>>) {
    let (mut is_end, mut is_relation) = (vec![false; facts.terms.len()], vec![false; facts.terms.len()]);
    for &[head, relation, tail] in edges {
        is_end[head as usize] = true;
        is_relation[relation as usize] = true;
        is_end[tail as usize] = true;
    }
    let mut entries: Vec<Entry> = facts.terms.iter().map(|(key, term)| (&**key, *term)).collect();
    entries.par_sort_unstable();
    let relations = entries.iter().copied().filter(|(_, term)| is_relation[*term as usize]).collect();
    // A term with a label and no edge is a node, unless the label names a relation.
    entries.retain(|(_, term)| is_end[*term as usize] || !is_relation[*term as usize]);
    (entries, relations)
}

fn push_labels(records: &mut RecordsWriter, labels: &Labels) {
    if *labels != Labels::default() {
        records.push(labels.name.as_deref().unwrap_or_default().as_bytes());
        labels.aliases.iter().for_each(|alias| records.push(alias.as_bytes()));
    }
}

fn write_relations(out: &mut ContainerWriter, facts: &Facts, relations: &[Entry]) {
    let mut records = RecordsWriter::default();
    for (key, term) in relations {
        records.start();
        records.push(key.as_bytes());
        push_labels(&mut records, &facts.labels_of(*term));
    }
    records.finish(out, "relations");
}

fn write_nodes(out: &mut ContainerWriter, facts: &Facts, nodes: &[Entry]) {
    let (mut terms, mut labels) = (DictionaryWriter::default(), RecordsWriter::default());
    for (key, term) in nodes {
        terms.push(key.as_bytes());
        labels.start();
        push_labels(&mut labels, &facts.labels_of(*term));
    }
    terms.finish(out, "terms");
    labels.finish(out, "labels");
}

fn write_names(out: &mut ContainerWriter, facts: &Facts, nodes: &[Entry]) {
    let names_of = |(key, term): &Entry| {
        let labels = facts.labels_of(*term);
        match Term::from_key(key) {
            Some(Term::Blank(_)) if labels.name.is_none() => labels.aliases,
            term => term.map(|term| term.node_names(&labels)).unwrap_or_default(),
        }
    };
    let keys: Vec<(String, u64)> = nodes
        .par_iter()
        .enumerate()
        .flat_map_iter(|(id, entry)| {
            names_of(entry).into_iter().map(move |name| (name_key(&name), id as u64))
        })
        .collect();
    lexicon::write(out, "names", keys.iter().map(|(key, node)| (key.as_str(), *node)).collect());
    let words = keys.iter().flat_map(|(key, node)| key.split_ascii_whitespace().map(|word| (word, *node)));
    lexicon::write(out, "words", words.collect());
}

fn write_values(out: &mut ContainerWriter, facts: &Facts, nodes: &[Entry]) {
    let value_of = |(key, term): &Entry| match Term::from_key(key)? {
        Term::Text(text) => facts.values.get(term).copied().or_else(|| Value::parse(text)),
        Term::Iri(_) | Term::Blank(_) => None,
    };
    values::write(out, &nodes.par_iter().map(value_of).collect::<Vec<_>>());
}
