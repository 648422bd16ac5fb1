//! A program's strings to the graph's nodes and relations.

use pgr_graph::{ColumnKind, Direction, Node, NodeId, Quantity, Unit, Value, name_key};
use pgr_program::{Aggregate, Comparison, DatePart, Operation, Order, Pattern, Predicate, Program, Term};

use crate::Executor;
use crate::amount::Calculated;
use crate::amount::{Amount, Doubt};
use crate::cells::{self, Cells};
use crate::relations::{Hop, reversed};
use crate::truth::Truth;
use crate::walk::distinct;
use crate::{RunError, limits};

/// Letters in the longest name whose closing sign tells it from another, as in AB+.
const LONGEST_SIGNED_CODE: usize = 3;

/// A step, in the graph's terms.
pub(crate) enum Resolved {
    Search(Search),
    Match(Match),
    Count,
    Compare(End, Comparison, End),
    Unchecked,
    Aggregate(Aggregate),
    Rank(End, Order),
    Difference(End, End),
    Ratio(End, End),
    Product(End, End),
    Part(End, DatePart),
    Each(Variable, End),
    /// The SEARCH that must find nothing.
    Missing(Search),
    Contains(End, String),
}

impl Resolved {
    /// The terms that the step takes from the expression around it.
    pub(crate) fn ends(&self) -> impl Iterator<Item = &End> {
        let ends = match self {
            Self::Search(Search { source: end, .. })
            | Self::Missing(Search { source: end, .. })
            | Self::Rank(end, _)
            | Self::Part(end, _)
            | Self::Each(_, end)
            | Self::Contains(end, _) => [Some(end), None],
            Self::Match(Match { left, right, .. })
            | Self::Compare(left, _, right)
            | Self::Difference(left, right)
            | Self::Product(left, right)
            | Self::Ratio(left, right) => [Some(left), Some(right)],
            Self::Count | Self::Aggregate(_) | Self::Unchecked => [None, None],
        };
        ends.into_iter().flatten()
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Count | Self::Aggregate(_) | Self::Rank(..) | Self::Part(..))
            || matches!(self, Self::Difference(..) | Self::Ratio(..) | Self::Product(..))
    }

    /// The column that a SEARCH or a MATCH reads.
    pub(crate) fn cells(&self) -> Option<&Cells> {
        match self {
            Self::Search(Search { cells, .. }) | Self::Match(Match { cells, .. }) => cells.as_ref(),
            _ => None,
        }
    }

    /// What the step is where its values cannot be compared. A graph's relation may hold anything, so another
    /// binding's false outweighs that. A cell, a VALUE or a calculation was meant to compare.
    pub(crate) fn unknown(&self, steps: &Steps) -> Truth {
        let is_meant = |end: &End| match end {
            End::Value(_) => true,
            End::Variable(step) if matches!(self, Self::Compare(..)) => match &steps[*step] {
                Self::Search(search) => search.cells.is_some(),
                other => !matches!(other, Self::Count),
            },
            _ => false,
        };
        let is_valued =
            matches!(self, Self::Match(triple) if triple.cells.as_ref().is_some_and(Cells::are_values));
        if is_valued || self.ends().any(is_meant) { Truth::Unsettled } else { Truth::Silent }
    }
}

/// A variable's candidates are what `route` leads to from `source`.
pub(crate) struct Search {
    pub(crate) source: End,
    pub(crate) route: Route,
    pub(crate) cells: Option<Cells>,
}

pub(crate) struct Match {
    pub(crate) left: End,
    pub(crate) route: Route,
    pub(crate) right: End,
    pub(crate) cells: Option<Cells>,
}

impl Search {
    /// What it is without a candidate. A table's row may lack a cell and so fail a condition, but where the
    /// program names something that is missing, the condition itself is in doubt.
    pub(crate) fn when_empty(&self) -> Truth {
        let is_named = self.route.is_tabular && matches!(self.source, End::Constant(_));
        if is_named { Truth::Unsettled } else { Truth::Silent }
    }
}

impl Match {
    /// What it is where its subject has no such edge, as for a [SEARCH](Search::when_empty).
    pub(crate) fn when_empty(&self) -> Truth {
        let is_named = |(subject, ..): (&End, _, _)| matches!(subject, End::Constant(_));
        if self.route.is_tabular && self.subjects().any(is_named) { Truth::Unsettled } else { Truth::Silent }
    }

    /// Where an end is a VALUE: the other end, the paths from there, and the amount.
    pub(crate) fn value(&self) -> Option<(&End, &[Vec<Hop>], &Calculated)> {
        match (&self.left, &self.right) {
            (subject, End::Value(amount)) => Some((subject, &self.route.onward, amount)),
            (End::Value(amount), subject) => Some((subject, &self.route.back, amount)),
            _ => None,
        }
    }

    /// For each alternative: its subject, the path from there, and the other end.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = (&End, &[Hop], &End)> {
        self.route.onward.iter().zip(&self.route.back).map(|(onward, back)| match onward[0].direction {
            Direction::Forward => (&self.left, onward.as_slice(), &self.right),
            Direction::Backward => (&self.right, back.as_slice(), &self.left),
        })
    }
}

pub(crate) enum End {
    Any,
    Variable(Variable),
    Constant(Constant),
    Value(Calculated),
}

impl End {
    pub(crate) fn variable(&self) -> Option<Variable> {
        match self {
            Self::Variable(variable) => Some(*variable),
            _ => None,
        }
    }
}

pub(crate) struct Constant {
    /// The first spelling, for messages.
    pub(crate) text: String,
    /// Every node that it names or whose value it matches, sorted.
    pub(crate) nodes: Vec<NodeId>,
    /// Where the graph makes nodes the same, `nodes` has their representatives, and this the ones that were named.
    pub(crate) named: Vec<NodeId>,
    /// What each spelling is as a date or number.
    pub(crate) values: Vec<Value>,
    /// The first of those, and in a table its unit.
    pub(crate) amount: Calculated,
}

/// Alternative paths between two ends.
pub(crate) struct Route {
    pub(crate) onward: Vec<Vec<Hop>>,
    /// The same paths, from the other end.
    pub(crate) back: Vec<Vec<Hop>>,
    /// Whether finding nothing proves nothing: a list may be partial, or there is no path.
    pub(crate) partial: bool,
    /// Whether every hop is a table's column.
    pub(crate) is_tabular: bool,
}

pub(crate) fn steps(executor: &Executor<'_>, program: &Program) -> Result<Vec<Resolved>, RunError> {
    let resolver = Resolver { executor, program };
    let mut steps = Vec::new();
    for step in &program.steps {
        steps.push(resolver.operation(&step.operation, &steps)?);
    }
    Ok(steps)
}

/// How many nodes the steps' constants stand for, in all.
pub(crate) fn constant_nodes(steps: &[Resolved]) -> usize {
    let nodes = |end: &End| if let End::Constant(constant) = end { constant.nodes.len() } else { 0 };
    steps.iter().flat_map(Resolved::ends).map(nodes).sum()
}

/// The position of the step called `name` in a checked program.
pub(crate) fn position(program: &Program, name: &str) -> usize {
    program.steps.iter().position(|step| step.name == name).expect("the checker found every name")
}

struct Resolver<'a> {
    executor: &'a Executor<'a>,
    program: &'a Program,
}

impl Resolver<'_> {
    fn operation(&self, operation: &Operation, earlier: &Steps) -> Result<Resolved, RunError> {
        Ok(match operation {
            Operation::Search(Pattern { left: Term::Hole, predicate, right }) => {
                let route = self.route(predicate)?;
                self.search(right, Route { onward: route.back, back: route.onward, ..route })?
            }
            Operation::Search(Pattern { left, predicate, .. }) => {
                self.search(left, self.route(predicate)?)?
            }
            Operation::Match(Pattern { left, predicate, right }) => {
                let mut route = self.route(predicate)?;
                let is_object = |subject: &Term, direction| {
                    matches!(subject, Term::Variable(_) | Term::Constant(_))
                        && route.onward.iter().flatten().all(|hop| hop.direction == direction)
                };
                let (left, right) = (
                    self.start(
                        left,
                        &route,
                        &route.onward,
                        &route.back,
                        is_object(right, Direction::Backward),
                    )?,
                    self.start(
                        right,
                        &route,
                        &route.back,
                        &route.onward,
                        is_object(left, Direction::Forward),
                    )?,
                );
                route.partial |= match (&left, &right) {
                    (source, End::Any) => self.may_miss(source, &route.onward)?,
                    (End::Any, source) => self.may_miss(source, &route.back)?,
                    _ => false,
                };
                let cells = self.cells(&route.onward).or_else(|| self.cells(&route.back));
                Resolved::Match(Match { left, route, right, cells })
            }
            Operation::Count { .. } => Resolved::Count,
            Operation::Compare(left, comparison, right) => Resolved::Compare(
                self.beside(left, right, earlier)?,
                *comparison,
                self.beside(right, left, earlier)?,
            ),
            Operation::Aggregate { function, .. } => Resolved::Aggregate(*function),
            Operation::Rank { of, variable, order, .. } => {
                Resolved::Rank(self.beside(of, &Term::Variable(variable.clone()), earlier)?, *order)
            }
            Operation::Difference(left, right) => {
                Resolved::Difference(self.figure(left)?, self.figure(right)?)
            }
            Operation::Ratio(left, right) => Resolved::Ratio(self.figure(left)?, self.figure(right)?),
            Operation::Product(left, right) => Resolved::Product(self.figure(left)?, self.figure(right)?),
            Operation::Part(date, part) => Resolved::Part(self.figure(date)?, *part),
            Operation::Each { variable, value } => {
                Resolved::Each(position(self.program, variable), self.figure(value)?)
            }
            Operation::Missing(subject, predicate) => {
                let (source, mut route) = (self.end(subject)?, self.route(predicate)?);
                route.partial |= self.may_miss(&source, &route.onward)?;
                Resolved::Missing(Search { source, route, cells: None })
            }
            Operation::Contains(text, words) => Resolved::Contains(self.end(text)?, name_key(words)),
            _ => Resolved::Unchecked,
        })
    }

    fn search(&self, source: &Term, mut route: Route) -> Result<Resolved, RunError> {
        let source = self.start(source, &route, &route.onward, &route.back, false)?;
        route.partial |= self.may_miss(&source, &route.onward)?;
        Ok(Resolved::Search(Search { source, cells: self.cells(&route.onward), route }))
    }

    fn cells(&self, paths: &[Vec<Hop>]) -> Option<Cells> {
        Cells::at_end_of(self.executor.graph, paths)
    }

    /// One side of a comparison. Beside a SEARCH, a constant is read as one of its candidates would be.
    fn beside(&self, term: &Term, other: &Term, earlier: &Steps) -> Result<End, RunError> {
        match other {
            Term::Variable(name) => match &earlier[position(self.program, name)] {
                Resolved::Search(Search { route, .. }) => {
                    self.start(term, route, &route.back, &route.onward, true)
                }
                _ => self.figure(term),
            },
            _ => self.end(term),
        }
    }

    /// A term of which only the amount matters, so that no node is looked up.
    fn figure(&self, term: &Term) -> Result<End, RunError> {
        let Term::Constant(spellings) = term else { return self.end(term) };
        Ok(End::Constant(Constant {
            text: spellings.first().cloned().unwrap_or_default(),
            nodes: Vec::new(),
            named: Vec::new(),
            values: spellings.iter().filter_map(|text| Value::parse(text)).collect(),
            amount: spellings.iter().find_map(|text| self.stated(text)).ok_or(Doubt::Incomparable),
        }))
    }

    /// The end of `route` that the paths `from` leave and the paths `to` reach. Where nothing starts from it,
    /// it `is_only_weighed`: a server is then not asked for every cell that has its value.
    fn start(
        &self,
        term: &Term,
        route: &Route,
        from: &[Vec<Hop>],
        to: &[Vec<Hop>],
        is_only_weighed: bool,
    ) -> Result<End, RunError> {
        let (Term::Constant(spellings), true) = (term, route.is_tabular) else { return self.end(term) };
        let (graph, column) = (self.executor.graph, self.cells(to));
        let are_labels = column.as_ref().is_some_and(Cells::are_labels);
        let valued = column.clone().filter(Cells::are_values);
        let (mut nodes, mut amounts) = (Vec::new(), Vec::new());
        for text in spellings {
            // A name drops signs and points, which tell O+ from O- and 1.5 from -1.5.
            let is_literal = are_labels || valued.is_some() || Value::parse(text).is_some();
            let lower = text.to_lowercase();
            let named = cells::starts(graph, text, from, |node| {
                !is_literal || node.spelling.to_lowercase() == lower
            })?;
            let amount = match valued.as_ref().map(|cells| cells.kind) {
                Some(ColumnKind::Flag) => {
                    // The column's own word for yes has its value, in whatever language.
                    let own = graph.nodes(&named)?.into_iter().find_map(|node| node.value);
                    let value = own.or_else(|| cells::flag(text)).or_else(|| Value::parse(text));
                    value.map(|value| Amount::stated(value, None, 0.0))
                }
                Some(ColumnKind::Date) => Value::parse(text).map(|value| Amount::stated(value, None, 0.0)),
                _ => self.stated(text).filter(|_| !are_labels),
            };
            if let (Some(cells), Some(amount)) = (valued.as_ref().filter(|cells| !cells.is_mixed), &amount)
                && let Ok(converted) =
                    amount.like(&Amount::found(Value::Number(0.0), 0, Some(cells)), &mut Vec::new())
            {
                let is_that_value = |node: &Node| node.value == Some(converted.value);
                match graph.server() {
                    None => nodes.extend(self.valued(&converted.value)?),
                    Some(_)
                        if is_only_weighed
                            && spellings.len() == 1
                            && graph.nodes(&named)?.iter().all(is_that_value) =>
                    {
                        return Ok(End::Value(Ok(amount.clone())));
                    }
                    Some(server) => nodes.extend(cells::with_value(server, converted.value, from)?),
                }
            }
            nodes.extend(named);
            if let Some(column) = &column {
                nodes.extend(column.rows_with_id(graph, text)?);
            }
            amounts.extend(amount);
        }
        Ok(End::Constant(Constant {
            text: spellings.first().cloned().unwrap_or_default(),
            nodes: distinct(nodes),
            named: Vec::new(),
            values: Vec::new(),
            amount: amounts.into_iter().next().ok_or(Doubt::Incomparable),
        }))
    }

    /// A constant as an amount. Only a table has units for its own to be converted to.
    fn stated(&self, text: &str) -> Option<Amount> {
        let quantity = self.executor.graph.catalogue().and_then(|_| Quantity::parse(text));
        match (quantity, Value::parse(text)) {
            (Some(Quantity { amount, unit, .. }), None | Some(Value::Number(_))) => {
                Some(Amount::stated(Value::Number(amount), unit, 0.0))
            }
            (_, value) => value.map(|value| Amount::stated(value, None, 0.0)),
        }
    }

    fn valued(&self, value: &Value) -> Result<Vec<NodeId>, RunError> {
        let matching = self.executor.graph.find_values(value, limits::NODES_OF_A_VALUE + 1)?;
        if matching.len() > limits::NODES_OF_A_VALUE {
            return Err(RunError::limit("nodes that match one value", limits::NODES_OF_A_VALUE));
        }
        Ok(matching)
    }

    /// Whether `source` is a value that the store may hold in a spelling that it cannot be asked for.
    fn may_miss(&self, source: &End, paths: &[Vec<Hop>]) -> Result<bool, RunError> {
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

    fn end(&self, term: &Term) -> Result<End, RunError> {
        Ok(match term {
            Term::Variable(name) => End::Variable(position(self.program, name)),
            Term::Constant(spellings) => End::Constant(self.constant(spellings)?),
            Term::Value { amount, unit, tolerance } => {
                let unit = unit
                    .as_ref()
                    .map(|unit| Unit::parse(unit).ok_or_else(|| Doubt::UnknownUnit(unit.clone())));
                End::Value(
                    unit.transpose().map(|unit| Amount::stated(Value::Number(*amount), unit, *tolerance)),
                )
            }
            _ => End::Any,
        })
    }

    fn constant(&self, spellings: &[String]) -> Result<Constant, RunError> {
        let graph = self.executor.graph;
        let texts: Vec<&str> = spellings.iter().map(String::as_str).collect();
        let (mut nodes, mut values) = (Vec::new(), Vec::new());
        for (text, spelt) in texts.iter().zip(graph.find_spellings(&texts)?) {
            let value = Value::parse(text);
            nodes.extend(if spelt.is_empty() { self.named(text, value.is_some())? } else { spelt });
            if let Some(value) = value {
                nodes.extend(self.valued(&value)?);
                values.push(value);
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        let mut named = Vec::new();
        if let Some(inference) = graph.inference() {
            named = std::mem::take(&mut nodes);
            nodes = distinct(
                named.iter().map(|node| inference.representative(*node)).collect::<Result<Vec<_>, _>>()?,
            );
        }
        let amount = texts.iter().find_map(|text| self.stated(text)).ok_or(Doubt::Incomparable);
        Ok(Constant { text: spellings.first().cloned().unwrap_or_default(), nodes, named, values, amount })
    }

    fn named(&self, text: &str, is_value: bool) -> Result<Vec<NodeId>, RunError> {
        let key = name_key(text);
        if key.is_empty() {
            return Ok(Vec::new());
        }
        let named = self.executor.graph.find_names(&[&key])?.concat();
        let is_code = key.len() <= LONGEST_SIGNED_CODE;
        if !is_value && !is_code {
            return Ok(named);
        }
        // A key drops signs and points, so by name -1.5 would be 1.5, and O+ would be O-. Values match as values.
        let sign = |text: &str| text.chars().next_back().filter(|last| ['+', '-', '#'].contains(last));
        let is_meant = |node: &pgr_graph::Node| {
            (!is_value || node.value.is_none())
                && (!is_code || sign(&node.spelling).is_none_or(|own| sign(text) == Some(own)))
        };
        let described = self.executor.graph.nodes(&named)?;
        Ok(named.into_iter().zip(described).filter(|(_, node)| is_meant(node)).map(|(id, _)| id).collect())
    }

    fn route(&self, predicate: &Predicate) -> Result<Route, RunError> {
        let mut onward = Vec::new();
        for path in written_paths(predicate) {
            onward.extend(self.paths(&path, limits::PATHS_OF_A_STEP - onward.len())?);
        }
        let back = onward.iter().map(|path| reversed(path)).collect();
        let is_open = onward.iter().flatten().any(|hop| self.executor.open.contains(&hop.relation));
        let partial = !self.executor.is_closed() && (is_open || onward.is_empty());
        let is_tabular = self.executor.graph.catalogue().is_some_and(|catalogue| {
            !onward.is_empty() && onward.iter().flatten().all(|hop| catalogue.column(hop.relation).is_some())
        });
        Ok(Route { onward, back, partial, is_tabular })
    }

    /// One written path is several where relations share a spelling.
    fn paths(&self, written: &[String], room: usize) -> Result<Vec<Vec<Hop>>, RunError> {
        let mut paths = vec![Vec::new()];
        for text in written {
            let hops = self.executor.relations.hops(text);
            if hops.is_empty() {
                return Err(RunError::NoSuchRelation(text.clone()));
            }
            if paths.len() * hops.len() > room {
                return Err(RunError::limit("paths in one step", limits::PATHS_OF_A_STEP));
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
pub fn written_paths(predicate: &Predicate) -> Vec<Vec<String>> {
    match predicate {
        Predicate::Phrase(spelling) => vec![vec![spelling.clone()]],
        Predicate::Paths(paths) => paths.clone(),
        _ => Vec::new(),
    }
}

/// The steps of a program, by position. A variable is the position of its SEARCH.
pub(crate) type Steps = [Resolved];

/// The position of a SEARCH among the steps.
pub(crate) type Variable = usize;
