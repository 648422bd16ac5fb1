//! A program's strings to the graph's nodes and relations.

use pgr_graph::{Direction, NodeId, Value, name_key};
use pgr_program::{Comparison, Operation, Pattern, Predicate, Program, Term};

use super::Executor;
use super::formula::Variable;
use super::relations::{Hop, reversed};
use crate::{Error, limits};

/// A step, in the graph's terms.
pub(super) enum Resolved {
    Search(Search),
    Match(Match),
    Count,
    Compare(End, Comparison, End),
    Unchecked,
}

/// A variable's candidates are what `route` leads to from `source`.
pub(super) struct Search {
    pub(super) source: End,
    pub(super) route: Route,
}

pub(super) struct Match {
    pub(super) left: End,
    pub(super) route: Route,
    pub(super) right: End,
}

impl Match {
    /// For each alternative: its subject, the path from there, and the other end.
    pub(super) fn subjects(&self) -> impl Iterator<Item = (&End, &[Hop], &End)> {
        self.route.onward.iter().zip(&self.route.back).map(|(onward, back)| match onward[0].direction {
            Direction::Forward => (&self.left, onward.as_slice(), &self.right),
            Direction::Backward => (&self.right, back.as_slice(), &self.left),
        })
    }
}

pub(super) enum End {
    Any,
    Variable(Variable),
    Constant(Constant),
}

impl End {
    pub(super) fn variable(&self) -> Option<Variable> {
        match self {
            Self::Variable(variable) => Some(*variable),
            _ => None,
        }
    }
}

pub(super) struct Constant {
    /// The first spelling, for messages.
    pub(super) text: String,
    /// Every node that it names or whose value it matches, sorted.
    pub(super) nodes: Vec<NodeId>,
    /// What each spelling is as a date or number.
    pub(super) values: Vec<Value>,
}

/// Alternative paths between two ends.
pub(super) struct Route {
    pub(super) onward: Vec<Vec<Hop>>,
    /// The same paths, from the other end.
    pub(super) back: Vec<Vec<Hop>>,
    /// Whether finding nothing proves nothing: a list may be partial, or there is no path.
    pub(super) partial: bool,
}

pub(super) fn steps(executor: &Executor<'_>, program: &Program) -> Result<Vec<Resolved>, Error> {
    let resolver = Resolver { executor, program };
    program.steps.iter().map(|step| resolver.operation(&step.operation)).collect()
}

/// How many nodes the steps' constants stand for, in all.
pub(super) fn constant_nodes(steps: &[Resolved]) -> usize {
    let nodes = |end: &End| if let End::Constant(constant) = end { constant.nodes.len() } else { 0 };
    let of_step = |step: &Resolved| match step {
        Resolved::Search(search) => nodes(&search.source),
        Resolved::Match(Match { left, right, .. }) | Resolved::Compare(left, _, right) => {
            nodes(left) + nodes(right)
        }
        Resolved::Count | Resolved::Unchecked => 0,
    };
    steps.iter().map(of_step).sum()
}

/// The position of the step called `name` in a checked program.
pub(super) fn position(program: &Program, name: &str) -> usize {
    program.steps.iter().position(|step| step.name == name).expect("the checker found every name")
}

struct Resolver<'a> {
    executor: &'a Executor<'a>,
    program: &'a Program,
}

impl Resolver<'_> {
    fn operation(&self, operation: &Operation) -> Result<Resolved, Error> {
        Ok(match operation {
            Operation::Search(Pattern { left: Term::Hole, predicate, right }) => {
                let Route { onward, back, partial } = self.route(predicate)?;
                self.search(self.end(right)?, Route { onward: back, back: onward, partial })?
            }
            Operation::Search(Pattern { left, predicate, .. }) => {
                self.search(self.end(left)?, self.route(predicate)?)?
            }
            Operation::Match(Pattern { left, predicate, right }) => {
                let (left, mut route, right) = (self.end(left)?, self.route(predicate)?, self.end(right)?);
                route.partial |= match (&left, &right) {
                    (source, End::Any) => self.may_miss(source, &route.onward)?,
                    (End::Any, source) => self.may_miss(source, &route.back)?,
                    _ => false,
                };
                Resolved::Match(Match { left, route, right })
            }
            Operation::Count { .. } => Resolved::Count,
            Operation::Compare(left, comparison, right) => {
                Resolved::Compare(self.end(left)?, *comparison, self.end(right)?)
            }
            _ => Resolved::Unchecked,
        })
    }

    fn search(&self, source: End, mut route: Route) -> Result<Resolved, Error> {
        route.partial |= self.may_miss(&source, &route.onward)?;
        Ok(Resolved::Search(Search { source, route }))
    }

    /// Whether `source` is a value that the store may hold in a spelling that it cannot be asked for.
    fn may_miss(&self, source: &End, paths: &[Vec<Hop>]) -> Result<bool, Error> {
        if self.executor.is_closed()
            || !matches!(source, End::Constant(constant) if !constant.values.is_empty())
        {
            return Ok(false);
        }
        for first in paths.iter().map(|path| path[0]).filter(|hop| hop.direction == Direction::Backward) {
            if !self.executor.graph.is_searchable_by_value(first.relation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn end(&self, term: &Term) -> Result<End, Error> {
        Ok(match term {
            Term::Variable(name) => End::Variable(position(self.program, name)),
            Term::Constant(spellings) => End::Constant(self.constant(spellings)?),
            _ => End::Any,
        })
    }

    fn constant(&self, spellings: &[String]) -> Result<Constant, Error> {
        let graph = self.executor.graph;
        let texts: Vec<&str> = spellings.iter().map(String::as_str).collect();
        let (mut nodes, mut values) = (Vec::new(), Vec::new());
        for (text, spelt) in texts.iter().zip(graph.find_spellings(&texts)?) {
            let value = Value::parse(text);
            nodes.extend(if spelt.is_empty() { self.named(text, value.is_some())? } else { spelt });
            if let Some(value) = value {
                let matching = graph.find_values(&value, limits::NODES_OF_A_VALUE + 1)?;
                if matching.len() > limits::NODES_OF_A_VALUE {
                    return Err(Error::limit("nodes that match one value", limits::NODES_OF_A_VALUE));
                }
                nodes.extend(matching);
                values.push(value);
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(Constant { text: spellings.first().cloned().unwrap_or_default(), nodes, values })
    }

    fn named(&self, text: &str, is_value: bool) -> Result<Vec<NodeId>, Error> {
        let key = name_key(text);
        if key.is_empty() {
            return Ok(Vec::new());
        }
        let named = self.executor.graph.find_names(&[&key])?.concat();
        if !is_value {
            return Ok(named);
        }
        // A key drops signs and points, so by name -1.5 would be 1.5. Values match as values.
        let described = self.executor.graph.nodes(&named)?;
        Ok(named
            .into_iter()
            .zip(described)
            .filter(|(_, node)| node.value.is_none())
            .map(|(id, _)| id)
            .collect())
    }

    fn route(&self, predicate: &Predicate) -> Result<Route, Error> {
        let mut onward = Vec::new();
        for path in written_paths(predicate) {
            onward.extend(self.paths(&path, limits::PATHS_OF_A_STEP - onward.len())?);
        }
        let back = onward.iter().map(|path| reversed(path)).collect();
        let is_open = onward.iter().flatten().any(|hop| self.executor.open.contains(&hop.relation));
        let partial = !self.executor.is_closed() && (is_open || onward.is_empty());
        Ok(Route { onward, back, partial })
    }

    /// One written path is several where relations share a spelling.
    fn paths(&self, written: &[String], room: usize) -> Result<Vec<Vec<Hop>>, Error> {
        let mut paths = vec![Vec::new()];
        for text in written {
            let hops = self.executor.relations.hops(text);
            if hops.is_empty() {
                return Err(Error::NoSuchRelation(text.clone()));
            }
            if paths.len() * hops.len() > room {
                return Err(Error::limit("paths in one step", limits::PATHS_OF_A_STEP));
            }
            paths = paths
                .iter()
                .flat_map(|path| hops.iter().map(move |hop| [path, &[*hop][..]].concat()))
                .collect();
        }
        Ok(paths)
    }
}

/// The alternatives of a grounded predicate, as the program spells them.
pub(crate) fn written_paths(predicate: &Predicate) -> Vec<Vec<String>> {
    match predicate {
        Predicate::Phrase(spelling) => vec![vec![spelling.clone()]],
        Predicate::Paths(paths) => paths.clone(),
        _ => Vec::new(),
    }
}
