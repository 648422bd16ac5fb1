//! Appendix B: steps run in order, a variable is a list, and an edge may count in either direction.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use pgr_execute::{Run, RunError, limits, written_paths};
use pgr_graph::{Direction, Graph, GraphError, NodeId, RelationId, Triple, Value, name_key};
use pgr_program::{Conclusion, Operation, Pattern, Predicate, Program, Term};

use super::Paper;
use super::choose::{Chooser, Question};
use super::proof::{self, Found};
use crate::{MethodError, Prompt};

/// How many members of a list stand for it in a prompt.
const MEMBERS_SHOWN: usize = 3;

pub(super) struct Runner<'a, 'c> {
    graph: &'a dyn Graph,
    chooser: Chooser<'a, 'c>,
    /// The entities that the model was told to use.
    entities: &'a [String],
    max_work: u64,
    work: u64,
    /// What each finished step found.
    found: Vec<Found>,
}

/// Whether the paper's language can say this triple.
pub(super) fn is_native(pattern: &Pattern) -> bool {
    let is_long =
        matches!(&pattern.predicate, Predicate::Paths(paths) if paths.iter().any(|path| path.len() > 1));
    let is_foreign = |end: &Term| matches!(end, Term::Any | Term::Value { .. });
    !is_long && !is_foreign(&pattern.left) && !is_foreign(&pattern.right)
}

/// The nodes with that spelling; else with that value; else with that name.
pub(super) fn nodes_named(graph: &dyn Graph, text: &str, values: usize) -> Result<Vec<NodeId>, GraphError> {
    let spelt = graph.find_spellings(&[text])?.concat();
    match Value::parse(text) {
        _ if !spelt.is_empty() => Ok(spelt),
        Some(value) => graph.find_values(&value, values),
        None => Ok(graph.find_names(&[&name_key(text)])?.concat()),
    }
}

impl<'a, 'c> Runner<'a, 'c> {
    pub(super) fn new(paper: &Paper<'a>, chooser: Chooser<'a, 'c>, entities: &'a [String]) -> Self {
        Self { graph: paper.graph, chooser, entities, max_work: paper.max_work, work: 0, found: Vec::new() }
    }

    /// Runs a program of SEARCH and MATCH steps. The first step that fails ends it.
    pub(super) fn finish(mut self, program: &Program) -> Result<Run, MethodError> {
        let mut grounded = program.clone();
        let mut topics = BTreeSet::new();
        let mut absent = None;
        for step in &mut grounded.steps {
            let (Operation::Search(pattern) | Operation::Match(pattern)) = &mut step.operation else { break };
            let left = self.end(program, &mut pattern.left)?;
            let right = self.end(program, &mut pattern.right)?;
            for (term, nodes) in [(&pattern.left, &left), (&pattern.right, &right)] {
                match term {
                    Term::Constant(_) if nodes.is_empty() => absent = Some(term.to_string()),
                    Term::Constant(_) => topics.extend(nodes.iter().copied()),
                    _ => {}
                }
            }
            if absent.is_some() {
                break;
            }
            let mut found = match (&pattern.left, &pattern.right) {
                (Term::Hole, _) => self.search(pattern, &right, Direction::Backward)?,
                (_, Term::Hole) => self.search(pattern, &left, Direction::Forward)?,
                _ => self.matches(pattern, &left, &right)?,
            };
            if matches!(program.conclusion, Conclusion::Answer { .. }) {
                // A question about X never means X itself: "who else ...".
                found.members.retain(|node, _| !topics.contains(node));
            }
            let paths = found.hops.iter().map(|hop| vec![hop.clone()]).collect();
            if let Predicate::Phrase(phrase) =
                std::mem::replace(&mut pattern.predicate, Predicate::Paths(paths))
            {
                step.comment = Some(phrase);
            }
            self.found.push(found);
        }
        proof::record(self.graph, &grounded, &self.found, absent)
    }

    /// The nodes at one end of a step, sorted. A constant is rewritten as the graph spells it.
    fn end(&self, program: &Program, term: &mut Term) -> Result<Vec<NodeId>, MethodError> {
        let mut nodes = BTreeSet::new();
        match term {
            Term::Variable(name) => {
                let search = program.steps.iter().zip(&self.found).find(|(step, _)| step.name == *name);
                nodes.extend(search.into_iter().flat_map(|(_, found)| found.members.keys()));
            }
            Term::Constant(spellings) => {
                for spelling in spellings {
                    let mut respelt = self.entities.iter().filter(|entity| is_respelling(spelling, entity));
                    if let Some(entity) = respelt.next().filter(|_| !self.entities.contains(spelling)) {
                        spelling.clone_from(entity);
                    }
                    let named = nodes_named(self.graph, spelling, limits::NODES_OF_A_VALUE + 1)?;
                    if named.len() > limits::NODES_OF_A_VALUE {
                        return Err(MethodError::from(RunError::limit(
                            "nodes that match one value",
                            limits::NODES_OF_A_VALUE,
                        )));
                    }
                    nodes.extend(named);
                }
            }
            _ => {}
        }
        Ok(nodes.into_iter().collect())
    }

    /// Algorithm 1. `reading` is the way from `nodes` to the unknown end, as the step is written.
    fn search(
        &mut self,
        pattern: &Pattern,
        nodes: &[NodeId],
        reading: Direction,
    ) -> Result<Found, MethodError> {
        let mut around: BTreeMap<RelationId, Vec<Direction>> = BTreeMap::new();
        for degree in self.graph.degrees(nodes)?.concat() {
            let directions = around.entry(degree.relation).or_default();
            directions.extend(Some(degree.direction).filter(|direction| !directions.contains(direction)));
        }
        let mut candidates = Vec::new();
        for (&relation, directions) in &around {
            candidates.extend(self.graph.edges(nodes, relation, directions[0], 1)?);
        }
        let known = self.shown(nodes)?;
        let ends = if reading == Direction::Forward { [known, "?".into()] } else { ["?".into(), known] };
        let mut found = Found::default();
        for relation in self.choose(Prompt::PaperSearch, pattern, ends, &candidates)? {
            for direction in self.directions(pattern, relation, &around[&relation], reading) {
                let room = usize::try_from(self.max_work - self.work).unwrap_or(usize::MAX);
                let triples = self.graph.edges(nodes, relation, direction, room.saturating_add(1))?;
                self.spend(triples.len())?;
                found.hops.insert(self.hop(relation, direction == reading));
                for triple in &triples {
                    let member = if direction == Direction::Forward { triple.tail } else { triple.head };
                    found.members.entry(member).or_default().push(*triple);
                }
            }
        }
        Ok(found)
    }

    /// As in the authors' code, a SEARCH goes one way: as written if the step spells the relation and there are such
    /// edges, and otherwise outwards if it can.
    fn directions(
        &self,
        pattern: &Pattern,
        relation: RelationId,
        possible: &[Direction],
        reading: Direction,
    ) -> Vec<Direction> {
        let (relation, hops) =
            (&self.graph.relations()[relation.0 as usize], written_paths(&pattern.predicate).concat());
        let is_written = |direction: &Direction| {
            let mark = if *direction == reading { "" } else { "~" };
            relation
                .iri
                .iter()
                .chain([&relation.spelling])
                .any(|spelling| hops.contains(&format!("{mark}{spelling}")))
        };
        let written: Vec<Direction> = possible.iter().copied().filter(is_written).collect();
        if written.is_empty() { Vec::from_iter(possible.iter().copied().min()) } else { written }
    }

    /// Algorithm 2.
    fn matches(
        &mut self,
        pattern: &Pattern,
        left: &[NodeId],
        right: &[NodeId],
    ) -> Result<Found, MethodError> {
        let mut candidates = [self.graph.between(left, right)?, self.graph.between(right, left)?].concat();
        self.spend(candidates.len())?;
        candidates.sort_unstable();
        candidates.dedup();
        let ends = [self.shown(left)?, self.shown(right)?];
        let relations = self.choose(Prompt::PaperMatch, pattern, ends, &candidates)?;
        candidates.retain(|triple| relations.contains(&triple.relation));
        let hops = candidates
            .iter()
            .map(|triple| self.hop(triple.relation, left.binary_search(&triple.head).is_ok()));
        Ok(Found { hops: hops.collect(), matched: candidates, ..Found::default() })
    }

    /// The candidates' relations that the step spells exactly, or else those that the chooser picks.
    fn choose(
        &mut self,
        prompt: Prompt,
        pattern: &Pattern,
        [left, right]: [String; 2],
        candidates: &[Triple],
    ) -> Result<BTreeSet<RelationId>, MethodError> {
        let relations = self.graph.relations();
        let among = |spellings: HashSet<String>| {
            let is_spelt = |id: &RelationId| {
                let relation = &relations[id.0 as usize];
                relation.iri.iter().chain([&relation.spelling]).any(|spelling| spellings.contains(spelling))
            };
            candidates.iter().map(|triple| triple.relation).filter(is_spelt).collect::<BTreeSet<_>>()
        };
        let either_way = |hop: &String| [hop.clone(), hop.trim_start_matches('~').to_owned()];
        let phrase = match &pattern.predicate {
            Predicate::Phrase(phrase) => phrase,
            Predicate::Paths(paths) => {
                return Ok(among(paths.iter().flatten().flat_map(either_way).collect()));
            }
            _ => return Ok(BTreeSet::new()),
        };
        let exact = among(either_way(phrase).into());
        if !exact.is_empty() {
            return Ok(exact);
        }
        let (step, candidates) = ([left, phrase.clone(), right], &self.graph.spellings(candidates)?);
        Ok(among(self.chooser.relations(&Question { prompt, at: self.found.len(), step, candidates })?))
    }

    fn shown(&self, nodes: &[NodeId]) -> Result<String, MethodError> {
        let shown =
            self.graph.nodes(&nodes[..nodes.len().min(MEMBERS_SHOWN)])?.into_iter().map(|node| node.spelling);
        Ok(shown.chain((nodes.len() > MEMBERS_SHOWN).then(|| "...".into())).collect::<Vec<_>>().join(" | "))
    }

    fn hop(&self, relation: RelationId, is_as_stored: bool) -> String {
        format!(
            "{}{}",
            if is_as_stored { "" } else { "~" },
            self.graph.relations()[relation.0 as usize].spelling
        )
    }

    fn spend(&mut self, edges: usize) -> Result<(), MethodError> {
        self.work = self.work.saturating_add(edges as u64);
        if self.work > self.max_work { Err(RunError::TooMuchWork(self.max_work).into()) } else { Ok(()) }
    }
}

/// Whether `written` is `entity` with other quotes, case or underscores. Values must be equal as values.
fn is_respelling(written: &str, entity: &str) -> bool {
    match (Value::parse(written), Value::parse(entity)) {
        (Some(written), Some(entity)) => written == entity,
        _ => name_key(written) == name_key(entity),
    }
}
