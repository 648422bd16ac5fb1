//! One run's view of the graph: look-ups batched, remembered, and counted against the limit.

use std::collections::HashMap;

use pgr_graph::{Degree, Direction, Graph, Node, NodeId, Triple};

use crate::RunError;
use crate::limits::tuned;
use crate::relations::Hop;

/// A node with no more edges of a relation than this has them all fetched at once.
pub(crate) const SHORT_LIST: usize = tuned(256);

/// The work of remembering something about a node, in edges read, so that the limit bounds memory too.
pub(crate) const ENTRY_WORK: usize = 4;

pub(crate) struct Store<'a> {
    pub(crate) graph: &'a dyn Graph,
    max_work: u64,
    work: u64,
    degrees: HashMap<NodeId, Vec<Degree>>,
    /// Where facts are inferred, a degree is rough, and this has what was learnt since. A server gives only these.
    counted: HashMap<(NodeId, Hop), usize>,
    /// A node's neighbours, or for a hub perhaps only the first of them.
    lists: HashMap<(NodeId, Hop), Box<[NodeId]>>,
    /// The head of an edge that a server has sent, by its tail and the hop back.
    heads: HashMap<(NodeId, Hop), NodeId>,
    nodes: HashMap<NodeId, Node>,
}

impl<'a> Store<'a> {
    pub(crate) fn new(graph: &'a dyn Graph, max_work: u64) -> Self {
        Self {
            graph,
            max_work,
            work: 0,
            degrees: HashMap::new(),
            counted: HashMap::new(),
            lists: HashMap::new(),
            heads: HashMap::new(),
            nodes: HashMap::new(),
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn can_afford(&self, work: usize) -> bool {
        self.work.saturating_add(work as u64) <= self.max_work
    }

    pub(crate) fn spend(&mut self, work: usize) -> Result<(), RunError> {
        self.work = self.work.saturating_add(work as u64);
        if self.work > self.max_work { Err(RunError::TooMuchWork(self.max_work)) } else { Ok(()) }
    }

    /// How many edges `hop` takes from `nodes`.
    pub(crate) fn fan_out(&mut self, nodes: &[NodeId], hop: Hop) -> Result<usize, RunError> {
        if let Some(server) = self.graph.server() {
            // For the other relations, it would have to search every column.
            let new = Vec::from_iter(
                nodes.iter().copied().filter(|&node| !self.counted.contains_key(&(node, hop))),
            );
            self.spend(nodes.len() + new.len() * ENTRY_WORK)?;
            let counts = server.fan_outs(&new, hop.relation, hop.direction)?;
            self.counted
                .extend(new.into_iter().zip(counts).map(|(node, edges)| ((node, hop), edges as usize)));
            return Ok(nodes.iter().map(|&node| self.degree(node, hop)).sum());
        }
        let new: Vec<NodeId> =
            nodes.iter().copied().filter(|node| !self.degrees.contains_key(node)).collect();
        self.spend(nodes.len() + new.len() * ENTRY_WORK)?;
        if !new.is_empty() {
            let degrees = self.graph.degrees(&new)?;
            self.degrees.extend(new.into_iter().zip(degrees));
        }
        if let Some(inference) = self.graph.inference().filter(|inference| inference.is_chained(hop.relation))
        {
            for &node in nodes {
                if !self.counted.contains_key(&(node, hop)) {
                    let (edges, work) = inference.count(node, hop.relation, hop.direction)?;
                    self.spend(work)?;
                    self.counted.insert((node, hop), edges);
                }
            }
        }
        Ok(nodes.iter().map(|&node| self.degree(node, hop)).sum())
    }

    fn degree(&self, node: NodeId, hop: Hop) -> usize {
        if let Some(&edges) = self.counted.get(&(node, hop)) {
            return edges;
        }
        let mut degrees = self.degrees.get(&node).into_iter().flatten();
        let degree =
            degrees.find(|degree| degree.relation == hop.relation && degree.direction == hop.direction);
        degree.map_or(0, |degree| usize::try_from(degree.edges).unwrap_or(usize::MAX))
    }

    /// Fetches the short lists of `nodes`, which must be distinct, in one call.
    pub(crate) fn prefetch(&mut self, nodes: &[NodeId], hop: Hop) -> Result<(), RunError> {
        self.fan_out(nodes, hop)?;
        let is_wanted = |&node: &NodeId| {
            (1..=SHORT_LIST).contains(&self.degree(node, hop)) && !self.lists.contains_key(&(node, hop))
        };
        let wanted: Vec<NodeId> = nodes.iter().copied().filter(is_wanted).collect();
        let edges = wanted.iter().map(|&node| self.degree(node, hop)).sum();
        self.fetch(&wanted, hop, edges)
    }

    fn fetch(&mut self, nodes: &[NodeId], hop: Hop, limit: usize) -> Result<(), RunError> {
        if nodes.is_empty() {
            return Ok(());
        }
        self.spend(limit)?;
        let mut lists: HashMap<NodeId, Vec<NodeId>> = HashMap::with_capacity(nodes.len());
        for triple in self.graph.edges(nodes, hop.relation, hop.direction, limit)? {
            let (from, to) = hop.oriented(triple.head, triple.tail);
            lists.entry(from).or_default().push(to);
        }
        if self.graph.inference().is_some() && lists.values().map(Vec::len).sum::<usize>() < limit {
            self.counted.extend(nodes.iter().map(|node| ((*node, hop), lists.get(node).map_or(0, Vec::len))));
        }
        self.lists.extend(lists.into_iter().map(|(node, list)| ((node, hop), list.into())));
        Ok(())
    }

    /// Keeps edges from a server, where finding one again from its tail could be a scan.
    pub(crate) fn remember(&mut self, edges: &[Triple]) {
        if self.graph.server().is_some() {
            let back = |edge: &Triple| Hop { relation: edge.relation, direction: Direction::Backward };
            self.heads.extend(edges.iter().rev().map(|edge| ((edge.tail, back(edge)), edge.head)));
        }
    }

    /// Up to `limit` edges that `hop` takes from the distinct `nodes`, each as from and to.
    pub(crate) fn edges(
        &mut self,
        nodes: &[NodeId],
        hop: Hop,
        limit: usize,
    ) -> Result<Vec<(NodeId, NodeId)>, RunError> {
        if let (&[tail], 1) = (nodes, limit)
            && let Some(&head) = self.heads.get(&(tail, hop))
        {
            return Ok(vec![(tail, head)]);
        }
        self.prefetch(nodes, hop)?;
        let mut edges = Vec::new();
        for &node in nodes {
            let wanted = self.degree(node, hop).min(limit - edges.len());
            if self.lists.get(&(node, hop)).map_or(0, |list| list.len()) < wanted {
                self.fetch(&[node], hop, wanted)?;
            }
            self.spend(wanted)?;
            let list = self.lists.get(&(node, hop)).into_iter().flat_map(|list| list.iter());
            edges.extend(list.take(wanted).map(|&to| (node, to)));
        }
        Ok(edges)
    }

    /// Up to `limit` edges of `hop` from anywhere, each as from and to.
    pub(crate) fn any_edges(&mut self, hop: Hop, limit: usize) -> Result<Vec<(NodeId, NodeId)>, RunError> {
        // One past what is affordable, so that a list cut short is an error.
        let affordable = usize::try_from(self.max_work.saturating_sub(self.work)).unwrap_or(usize::MAX);
        let triples = self.graph.sample(hop.relation, limit.min(affordable.saturating_add(1)))?;
        self.spend(triples.len() + 1)?;
        self.remember(&triples);
        Ok(triples.into_iter().map(|triple| hop.oriented(triple.head, triple.tail)).collect())
    }

    /// Fetches what the graph knows about `nodes` in one call.
    pub(crate) fn describe(&mut self, nodes: &[NodeId]) -> Result<(), RunError> {
        let new: Vec<NodeId> = nodes.iter().copied().filter(|node| !self.nodes.contains_key(node)).collect();
        if !new.is_empty() {
            self.spend(new.len() * ENTRY_WORK)?;
            let described = self.graph.nodes(&new)?;
            self.nodes.extend(new.into_iter().zip(described));
        }
        Ok(())
    }

    pub(crate) fn node(&mut self, node: NodeId) -> Result<&Node, RunError> {
        self.describe(&[node])?;
        Ok(&self.nodes[&node])
    }
}
