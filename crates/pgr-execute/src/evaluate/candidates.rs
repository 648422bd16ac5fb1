//! Which bindings of a variable to try, so that a join starts from its selective side.

use pgr_graph::NodeId;
use pgr_program::Comparison;

use super::Evaluator;
use crate::RunError;
use crate::formula::{Bindings, Formula, Shape, Variable, search};
use crate::limits::tuned;
use crate::relations::{Hop, reversed};
use crate::resolve::{End, Resolved};
use crate::walk::{Nodes, distinct};

/// The edges that either side of a join may read in the first round. Each round has four times more.
const FIRST_BUDGET: usize = tuned(64);

pub(crate) struct Candidates {
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) listing: Listing,
}

/// Which of a variable's candidates are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    First,
    /// Every one that can meet the goal.
    Promising(Goal),
    All,
}

/// What a candidate should make of the body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    True,
    /// Anything but [`Silent`](super::truth::Truth::Silent).
    Spoken,
}

/// A set of nodes, or `None` where it is unbounded or would cost more than the budget.
type Bound = Result<Option<Vec<NodeId>>, RunError>;

impl Evaluator<'_> {
    /// The candidates at the end of the first `limit` walks of each path.
    pub(crate) fn first_candidates(
        &mut self,
        variable: Variable,
        bindings: &Bindings,
        limit: usize,
    ) -> Result<Candidates, RunError> {
        let search = search(self.steps, variable);
        let (mut nodes, mut listing) = (Vec::new(), Listing::All);
        for path in &search.route.onward {
            let walks = self.store.walks(bindings.nodes(&search.source), path, limit)?;
            if walks.len() == limit {
                listing = Listing::First;
            }
            nodes.extend(walks.iter().filter_map(|walk| walk.last()));
        }
        Ok(Candidates { nodes: distinct(nodes), listing })
    }

    pub(crate) fn all_candidates(
        &mut self,
        variable: Variable,
        bindings: &Bindings,
    ) -> Result<Vec<NodeId>, RunError> {
        let search = search(self.steps, variable);
        self.store.reach_all(bindings.nodes(&search.source), &search.route.onward)
    }

    /// Races the SEARCH against what `body` asks of the variable, under a growing budget.
    pub(crate) fn promising_candidates(
        &mut self,
        variable: Variable,
        body: &Formula,
        goal: Goal,
        bindings: &Bindings,
    ) -> Result<Candidates, RunError> {
        let search = search(self.steps, variable);
        let source = bindings.nodes(&search.source);
        let mut budget = FIRST_BUDGET;
        loop {
            if let Some(nodes) = self.store.reach(source, &search.route.onward, budget)? {
                return Ok(Candidates { nodes, listing: Listing::All });
            }
            if let Some(wanted) = self.wanted(variable, body, goal, bindings, budget)? {
                let nodes = self.candidates_among(variable, wanted, bindings)?;
                return Ok(Candidates { nodes, listing: Listing::Promising(goal) });
            }
            budget = budget.saturating_mul(4);
        }
    }

    /// The candidates that may meet the most selective part of a conjunction: the prize that someone did win,
    /// though not in the claimed year. Only what is cheap to find is found.
    pub(crate) fn near_misses(
        &mut self,
        variable: Variable,
        body: &Formula,
        bindings: &Bindings,
    ) -> Result<Vec<NodeId>, RunError> {
        let Shape::And(parts) = &body.shape else { return Ok(Vec::new()) };
        let mut sets = Vec::new();
        for part in parts {
            sets.extend(self.wanted(variable, part, Goal::True, bindings, FIRST_BUDGET)?);
        }
        sets.sort_by_key(Vec::len);
        for wanted in sets {
            let nodes = self.candidates_among(variable, wanted, bindings)?;
            if !nodes.is_empty() {
                return Ok(nodes);
            }
        }
        Ok(Vec::new())
    }

    fn candidates_among(
        &mut self,
        variable: Variable,
        wanted: Vec<NodeId>,
        bindings: &Bindings,
    ) -> Result<Vec<NodeId>, RunError> {
        let search = search(self.steps, variable);
        let source = bindings.nodes(&search.source);
        for path in &search.route.back {
            self.store.prefetch(&wanted, path[0])?;
        }
        let mut nodes = Vec::new();
        for node in wanted {
            if self.store.connection(Nodes::These(&[node]), &search.route.back, source)?.is_some() {
                nodes.push(node);
            }
        }
        Ok(nodes)
    }

    /// A set that holds every node which, as the unbound `variable`, can make `formula` meet `goal`.
    fn wanted(
        &mut self,
        variable: Variable,
        formula: &Formula,
        goal: Goal,
        bindings: &Bindings,
        budget: usize,
    ) -> Bound {
        if !formula.free.contains(&variable) {
            return Ok(None);
        }
        self.store.spend(1)?;
        let is_it = |end: &End| end.variable() == Some(variable);
        match &formula.shape {
            _ if goal == Goal::Spoken && formula.may_be_unsettled => Ok(None),
            // The graph is silent on a subject that does not have the relation at all.
            Shape::Match(step) if goal == Goal::Spoken => {
                let paths = self
                    .triple(*step)
                    .subjects()
                    .map(|(subject, path, _)| is_it(subject).then(|| reversed(path)));
                match paths.collect::<Option<Vec<_>>>() {
                    Some(paths) => self.store.reach(Nodes::Any, &paths, budget),
                    None => Ok(None),
                }
            }
            Shape::Not(inner) if goal == Goal::Spoken => self.wanted(variable, inner, goal, bindings, budget),
            Shape::Match(step) if self.triple(*step).value().is_some() => Ok(None),
            Shape::Match(step) => {
                let triple = self.triple(*step);
                if is_it(&triple.left) {
                    self.reach_from(&triple.right, &triple.route.back, bindings, budget)
                } else {
                    self.reach_from(&triple.left, &triple.route.onward, bindings, budget)
                }
            }
            Shape::Compare(step, _) if goal == Goal::True => Ok(match &self.steps[*step] {
                Resolved::Compare(end, Comparison::Equal, End::Constant(constant))
                | Resolved::Compare(End::Constant(constant), Comparison::Equal, end)
                    if is_it(end) =>
                {
                    Some(constant.nodes.clone())
                }
                _ => None,
            }),
            Shape::And(parts) if goal == Goal::True => parts
                .iter()
                .find_map(|part| self.wanted(variable, part, goal, bindings, budget).transpose())
                .transpose(),
            Shape::And(parts) | Shape::Or(parts) => {
                let each = parts.iter().map(|part| self.wanted(variable, part, goal, bindings, budget));
                let sets: Option<Vec<_>> = each.collect::<Result<_, _>>()?;
                Ok(sets.map(|sets| distinct(sets.concat())))
            }
            Shape::Exists(inner, body) => {
                let direct = self.wanted(variable, body, goal, bindings, budget)?;
                let search = search(self.steps, *inner);
                if direct.is_some() || !is_it(&search.source) {
                    return Ok(direct);
                }
                match self.wanted(*inner, body, goal, bindings, budget)? {
                    Some(wanted) => self.store.reach(Nodes::These(&wanted), &search.route.back, budget),
                    None => self.store.reach(Nodes::Any, &search.route.back, budget),
                }
            }
            Shape::Found | Shape::Unchecked(_) | Shape::Probe(_) | Shape::Compare(..) | Shape::Not(_) => {
                Ok(None)
            }
        }
    }

    /// What `paths` lead to from all that `end` may stand for.
    fn reach_from(&mut self, end: &End, paths: &[Vec<Hop>], bindings: &Bindings, budget: usize) -> Bound {
        let Some(unbound) = end.variable().filter(|&variable| bindings.get(variable).is_none()) else {
            return self.store.reach(bindings.nodes(end), paths, budget);
        };
        let search = search(self.steps, unbound);
        match self.reach_from(&search.source, &search.route.onward, bindings, budget)? {
            Some(candidates) => self.store.reach(Nodes::These(&candidates), paths, budget),
            None => Ok(None),
        }
    }
}
