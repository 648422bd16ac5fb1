//! From names and values to an endpoint's nodes, by looking up exact terms.

use std::collections::{BTreeSet, HashMap};

use super::cell::{Cell, Kind};
use super::schema::IS_ENGLISH;
use super::select::{Select, values};
use super::{BATCH, Endpoint, literals};
use crate::graph::distinct;
use crate::name::last_part;
use crate::spellings;
use crate::term::Labels;
use crate::{Graph, GraphError, Node, NodeId, Value, locked, name_key};

/// How many relations are looked at to learn the namespaces, and how many namespaces are tried.
const RELATIONS_SEEN: usize = 40;
const MOST_NAMESPACES: usize = 3;

impl Endpoint {
    pub(super) fn describe(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError> {
        let (mut labels, mut new) = self.recalled(nodes, |replies, node| replies.labels.get(&node).cloned());
        {
            let known = locked(&self.known);
            new.retain(|node| {
                known.entry(*node).is_ok_and(|entry| entry.cell.kind != Kind::Literal && !entry.is_fleeting())
            });
        }
        let mut nameless = new.clone();
        // Wikidata has hundreds of languages, so the others are asked for only where English is lacking.
        for filter in [IS_ENGLISH, ""] {
            let groups = locked(&self.known).grouped(&nameless)?;
            for group in groups {
                let found = self.schema.labels_of(&self.server, &self.binding(&group, "n"), filter)?;
                let known = locked(&self.known);
                labels.extend(found.into_iter().filter_map(|(cell, labels)| {
                    Some((known.id(&cell).filter(|node| group.nodes.contains(node))?, labels))
                }));
            }
            nameless.retain(|node| labels.get(node).is_none_or(|labels| labels.name.is_none()));
        }
        let (mut known, none) = (locked(&self.known), Labels::default());
        known
            .remember(new.len())
            .labels
            .extend(new.iter().map(|node| (*node, labels.get(node).unwrap_or(&none).clone())));
        nodes.iter().map(|node| known.describe(*node, labels.get(node).unwrap_or(&none))).collect()
    }

    /// The namespaces in which a few edges of each relation show nodes that have only their IRI for a name.
    pub(super) fn unlabelled_namespaces(&self) -> Result<Vec<String>, GraphError> {
        let relations = &self.schema.written;
        if self.schema.is_wikibase || relations.is_empty() {
            return Ok(Vec::new());
        }
        let few = |relation| format!("{{ SELECT ?s ?o WHERE {{ ?s {relation} ?o }} LIMIT 3 }}");
        let seen: Vec<String> =
            relations.iter().step_by(relations.len().div_ceil(RELATIONS_SEEN)).map(few).collect();
        let rows =
            self.server.some(&Select { variables: ["s", "o"], pattern: seen.join(" UNION ") }, BATCH)?;
        let iris =
            rows.iter().flatten().flatten().filter(|cell| cell.kind == Kind::Iri && cell.written().is_some());
        let nodes: Vec<NodeId> = iris.filter_map(|cell| self.add(cell)).collect();
        let mut uses: HashMap<String, usize> = HashMap::new();
        for node in self.describe(&distinct(&nodes))? {
            let iri = node.iri.unwrap_or_default();
            if let Some(namespace) =
                iri.strip_suffix(last_part(&iri)).filter(|_| node.spelling == last_part(&iri))
            {
                *uses.entry(namespace.to_owned()).or_default() += 1;
            }
        }
        let mut namespaces: Vec<(String, usize)> = uses.into_iter().collect();
        namespaces.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        Ok(namespaces.into_iter().take(MOST_NAMESPACES).map(|(namespace, _)| namespace).collect())
    }

    /// The terms that would give a node this spelling.
    fn terms_for(&self, spelling: &str) -> Vec<Cell> {
        let iris = self
            .namespaces
            .iter()
            .map(|namespace| Cell::iri(format!("{namespace}{}", spelling.replace(' ', "_"))));
        let shared = self.schema.is_wikibase.then(|| Cell::tagged(spelling, "mul"));
        Cell::texts(spelling, self.server.is_virtuoso()).chain(shared).chain(iris).collect()
    }

    pub(super) fn spelt(&self, texts: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        let terms = |text: &&str| self.terms_for(text).into_iter().chain([Cell::iri(*text)]).collect();
        let mut found = self.look_up(texts.iter().map(terms).collect())?;
        self.add_local(&mut found, |names| names.find_spellings(texts))?;
        let is_iri = |at: usize, node: &Node| node.iri.as_deref() == Some(texts[at]);
        let by_iri = self.keep(found.clone(), is_iri)?;
        self.keep(found, |at, node| {
            is_iri(at, node) || (node.spelling == texts[at] && (node.iri.is_none() || by_iri[at].is_empty()))
        })
    }

    pub(super) fn named(&self, keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        let terms = |key: &&str| {
            // A local index has every spelling, so there is no need to guess.
            let guesses = if key.is_empty() || self.names.is_some() {
                BTreeSet::new()
            } else {
                spellings::of_name(key)
            };
            guesses.iter().flat_map(|spelling| self.terms_for(spelling)).collect()
        };
        let mut found = self.look_up(keys.iter().map(terms).collect())?;
        self.add_local(&mut found, |names| names.find_names(keys))?;
        let found = self.keep(found, |at, node| node.names.iter().any(|name| name_key(name) == keys[at]))?;
        // Whoever links names goes on to ask what each of them is like.
        self.degrees_of(&found.concat())?;
        Ok(found)
    }

    pub(super) fn valued(&self, claimed: &Value, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        let mut found = self.look_up(vec![literals::of_value(claimed)])?;
        self.add_local(&mut found, |names| Ok(vec![names.find_values(claimed, limit)?]))?;
        // What was just found is among the literals met so far.
        Ok(locked(&self.known).matching(claimed).take(limit).collect())
    }

    /// Keeps the nodes that pass the test for their list.
    fn keep(
        &self,
        lists: Vec<Vec<NodeId>>,
        passes: impl Fn(usize, &Node) -> bool,
    ) -> Result<Vec<Vec<NodeId>>, GraphError> {
        let nodes = distinct(&lists.concat()).into_owned();
        let described: HashMap<NodeId, Node> = nodes.iter().copied().zip(self.describe(&nodes)?).collect();
        let kept = |(at, list): (usize, &Vec<NodeId>)| {
            distinct(list).iter().copied().filter(|node| passes(at, &described[node])).collect()
        };
        Ok(lists.iter().enumerate().map(kept).collect())
    }

    /// For each list of terms, the nodes that are one of them or have one as a label.
    fn look_up(&self, lists: Vec<Vec<Cell>>) -> Result<Vec<Vec<NodeId>>, GraphError> {
        let written = |cell: Cell| Some((cell.written()?, cell));
        let lists: Vec<Vec<(String, Cell)>> =
            lists.into_iter().map(|list| list.into_iter().filter_map(written).collect()).collect();
        let (mut found, mut new) = (HashMap::new(), BTreeSet::new());
        {
            let mut known = locked(&self.known);
            let replies = known.recall();
            for (term, cell) in lists.iter().flatten() {
                match replies.found.get(term) {
                    Some(nodes) => _ = found.insert(term, nodes.clone()),
                    None => _ = new.insert((cell.kind, &cell.value, term)),
                }
            }
        }
        let new: Vec<_> = new.into_iter().collect();
        for batch in new.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(4 * BATCH)) {
            let hits = self.hits(batch[0].0, &values("o", batch.iter().map(|(.., term)| *term)))?;
            let mut known = locked(&self.known);
            for (_, text, term) in batch {
                let nodes = hits.get(*text).cloned().unwrap_or_default();
                known.remember(nodes.len() + 1).found.insert((*term).clone(), nodes.clone());
                found.insert(*term, nodes);
            }
        }
        Ok(lists
            .iter()
            .map(|list| list.iter().flat_map(|(term, _)| &found[term]).copied().collect())
            .collect())
    }

    /// The nodes for each text among the terms that `terms` binds to `?o`.
    fn hits(&self, kind: Kind, terms: &str) -> Result<HashMap<String, Vec<NodeId>>, GraphError> {
        let (is_label, is_no_edge) = (self.schema.is_label(), self.schema.is_only_label());
        let used = format!("{{ SELECT DISTINCT ?o WHERE {{ {terms} ?s ?p ?o . FILTER(!{is_no_edge}) }} }}");
        let rows = if kind == Kind::Literal {
            let pattern = format!("{used} UNION {{ {terms} ?n ?p ?o . FILTER{is_label} }}");
            self.server.all(&Select { variables: ["o", "n"], pattern })?
        } else {
            let pattern = format!("{used} UNION {{ SELECT DISTINCT ?o WHERE {{ {terms} ?o ?p ?x }} }}");
            self.server
                .all(&Select { variables: ["o"], pattern })?
                .into_iter()
                .map(|[iri]| [iri, None])
                .collect()
        };
        let mut hits: HashMap<String, Vec<NodeId>> = HashMap::new();
        for [term, labelled] in rows {
            let Some(term) = term else { continue };
            let node = labelled.as_ref().unwrap_or(&term);
            // A node that no query can name is of no use as a starting point.
            hits.entry(term.value.clone()).or_default().extend(node.written().and_then(|_| self.add(node)));
        }
        Ok(hits)
    }
}
