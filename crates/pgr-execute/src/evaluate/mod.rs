//! The truth of a formula under given bindings.

pub(crate) mod calculate;
pub(crate) mod candidates;
mod compare;
mod contenders;
mod each;
mod handover;
mod probe;
pub(crate) mod select;

use std::collections::HashMap;
use std::rc::Rc;

use pgr_graph::NodeId;
use pgr_program::Comparison;

use self::calculate::Taken;
use self::candidates::{Goal, Listing};
use self::compare::order;
use self::contenders::Contenders;
use self::select::Selected;
use crate::RunError;
use crate::amount::Calculated;
use crate::amount::{Assumption, Doubt};
use crate::cells::Cells;
use crate::formula::{Bindings, Formula, Key, Shape, Variable, search};
use crate::limits::tuned;
use crate::resolve::{End, Match, Resolved, Steps};
use crate::store::{ENTRY_WORK, Store};
use crate::truth::Truth;
use crate::unclear;
use crate::walk::Nodes;

/// How many candidates are looked up together.
pub(crate) const BATCH: usize = tuned(512);

/// How many candidates are tried before a join is planned. Most variables have fewer.
const FIRST_TRIES: usize = tuned(16);

/// What the graph has to say about a MATCH.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finding {
    Holds,
    /// The subject has that relation with other values only.
    OtherValues,
    /// The subject has a value that may or may not be the claimed one.
    Incomparable,
    Nothing,
}

/// How the values that a MATCH reaches stand to the amount that it claims.
#[derive(Default)]
pub(crate) struct Weighed {
    pub(crate) equal: Option<NodeId>,
    pub(crate) doubt: Option<Doubt>,
    pub(crate) assumed: Vec<Assumption>,
}

/// The best binding of a variable, with the truth that it gives the body.
pub(crate) type Best = Option<(Truth, NodeId)>;

pub(crate) struct Evaluator<'a> {
    pub(crate) store: Store<'a>,
    pub(crate) steps: &'a Steps,
    pub(crate) closed: bool,
    bests: HashMap<Key, Best>,
    pub(crate) selections: HashMap<Key, Rc<Selected>>,
    pub(crate) taken: HashMap<Key, Rc<Taken>>,
    pub(crate) contests: HashMap<Key, Contenders>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(store: Store<'a>, steps: &'a Steps, closed: bool) -> Self {
        Self {
            store,
            steps,
            closed,
            bests: HashMap::new(),
            selections: HashMap::new(),
            taken: HashMap::new(),
            contests: HashMap::new(),
        }
    }

    pub(crate) fn truth(&mut self, formula: &Formula, bindings: &mut Bindings) -> Result<Truth, RunError> {
        self.store.spend(1)?;
        let truth = match &formula.shape {
            Shape::Found => Truth::True,
            Shape::Unchecked(_) => Truth::Unsettled,
            Shape::Match(step) => self.matches(*step, bindings)?,
            Shape::Probe(step) => self.probe(*step, bindings)?,
            Shape::Compare(step, numbers) => self.compare(*step, numbers, bindings)?.truth,
            Shape::Not(inner) => self.truth(inner, bindings)?.negated(),
            Shape::And(parts) => self.fold(parts, bindings, Truth::and, Truth::False)?,
            Shape::Or(parts) => self.fold(parts, bindings, Truth::or, Truth::True)?,
            Shape::Exists(variable, body) => match self.best(formula, *variable, body, bindings)? {
                Some((Truth::True, _)) => Truth::True,
                _ if search(self.steps, *variable).route.partial => Truth::Unsettled,
                best => best.map_or(search(self.steps, *variable).when_empty(), |(truth, _)| truth),
            },
        };
        Ok(if self.closed { Truth::from(truth == Truth::True) } else { truth })
    }

    fn fold(
        &mut self,
        parts: &[Formula],
        bindings: &mut Bindings,
        join: fn(Truth, Truth) -> Truth,
        decisive: Truth,
    ) -> Result<Truth, RunError> {
        let mut truth = decisive.negated();
        for part in parts {
            truth = join(truth, self.truth(part, bindings)?);
            if truth == decisive {
                break;
            }
        }
        Ok(truth)
    }

    pub(crate) fn triple(&self, step: usize) -> &'a Match {
        match &self.steps[step] {
            Resolved::Match(triple) => triple,
            _ => unreachable!("a formula's MATCH is one of the program's"),
        }
    }

    fn matches(&mut self, step: usize, bindings: &Bindings) -> Result<Truth, RunError> {
        let triple = self.triple(step);
        if self.closed && triple.value().is_none() {
            return Ok(self.holds(triple, bindings)?.into());
        }
        Ok(match self.finding(step, bindings)? {
            Finding::Holds => Truth::True,
            _ if triple.route.partial => Truth::Unsettled,
            Finding::OtherValues => Truth::False,
            Finding::Incomparable => self.steps[step].unknown(self.steps),
            Finding::Nothing => triple.when_empty(),
        })
    }

    fn holds(&mut self, triple: &Match, bindings: &Bindings) -> Result<bool, RunError> {
        let (left, right) = (bindings.nodes(&triple.left), bindings.nodes(&triple.right));
        // A variable's edges were fetched with its batch, so the walk starts there.
        let connection = match triple.right {
            End::Variable(_) => self.store.connection(right, &triple.route.back, left)?,
            _ => self.store.connection(left, &triple.route.onward, right)?,
        };
        Ok(connection.is_some())
    }

    /// For a MATCH with a VALUE, or with a constant in a column of values: how the subject's values compare.
    pub(crate) fn weigh(&mut self, step: usize, bindings: &Bindings) -> Result<Option<Weighed>, RunError> {
        let triple = self.triple(step);
        let in_column = || match triple.subjects().next()? {
            (subject, path, End::Constant(claimed)) if !matches!(subject, End::Any) => {
                let is_onward = triple.route.onward[0] == path;
                let paths = if is_onward { &triple.route.onward } else { &triple.route.back };
                let is_valued = triple.cells.as_ref().is_some_and(Cells::are_values);
                is_valued.then_some((subject, &paths[..], &claimed.amount))
            }
            _ => None,
        };
        let Some((subject, paths, claimed)): Option<(_, _, &Calculated)> = triple.value().or_else(in_column)
        else {
            return Ok(None);
        };
        let nodes = self.store.reach_all(bindings.nodes(subject), paths)?;
        self.store.describe(&nodes)?;
        let mut weighed = Weighed::default();
        for node in nodes {
            let stored = self.amount_of(step, node)?;
            match stored
                .and_then(|stored| order(&stored, Comparison::Equal, &claimed.clone()?, &mut weighed.assumed))
            {
                Ok(order) if order.is_eq() => {
                    return Ok(Some(Weighed { equal: Some(node), doubt: None, ..weighed }));
                }
                Ok(_) => {}
                Err(doubt) => _ = weighed.doubt.get_or_insert(doubt),
            }
        }
        Ok(Some(weighed))
    }

    pub(crate) fn finding(&mut self, step: usize, bindings: &Bindings) -> Result<Finding, RunError> {
        let triple = self.triple(step);
        if triple.value().is_none() && self.holds(triple, bindings)? {
            return Ok(Finding::Holds);
        }
        match self.weigh(step, bindings)? {
            Some(Weighed { equal: Some(_), .. }) if triple.value().is_some() => return Ok(Finding::Holds),
            Some(Weighed { equal: Some(_), .. } | Weighed { doubt: Some(_), .. }) => {
                return Ok(Finding::Incomparable);
            }
            _ => {}
        }
        let mut finding = Finding::Nothing;
        for (subject, path, object) in triple.subjects() {
            let subject = bindings.nodes(subject);
            if matches!(subject, Nodes::Any) || self.store.walks(subject, path, 1)?.is_empty() {
                continue;
            }
            finding = Finding::OtherValues;
            let End::Constant(claimed) = object else { continue };
            let last = &self.store.graph.relations()[path[path.len() - 1].relation.0 as usize];
            let may_be_unknown = last.is_from_wikibase();
            if claimed.values.is_empty() && !may_be_unknown {
                continue;
            }
            let others = self.store.reach_all(subject, &[path.to_vec()])?;
            self.store.describe(&others)?;
            for other in others {
                let stored = self.store.node(other)?;
                if (may_be_unknown && unclear::is_unknown_value(stored))
                    || claimed.values.iter().any(|value| unclear::may_be(stored, value))
                {
                    return Ok(Finding::Incomparable);
                }
            }
        }
        Ok(finding)
    }

    /// The best binding for `exists`, which quantifies `variable` over `body`.
    pub(crate) fn best(
        &mut self,
        exists: &Formula,
        variable: Variable,
        body: &Formula,
        bindings: &mut Bindings,
    ) -> Result<Best, RunError> {
        let key = bindings.key(exists);
        if let Some(&best) = self.bests.get(&key) {
            return Ok(best);
        }
        self.store.spend(ENTRY_WORK)?;
        if let Some(best) = self.best_on_server(variable, body, bindings)? {
            self.bests.insert(key, best);
            return Ok(best);
        }
        let mut best = None;
        match self.contest(variable, body, bindings) {
            None => best = self.find_best(variable, body, bindings)?,
            Some(contest) => match self.contenders(&contest, body, bindings)? {
                Some(nodes) => _ = self.scan(variable, body, &nodes, bindings, Truth::True, &mut best)?,
                None => {
                    let before = self.store.work();
                    best = self.find_best(variable, body, bindings)?;
                    self.contests.entry(contest.key).or_default().work += self.store.work() - before;
                }
            },
        }
        self.bests.insert(key, best);
        Ok(best)
    }

    fn find_best(
        &mut self,
        variable: Variable,
        body: &Formula,
        bindings: &mut Bindings,
    ) -> Result<Best, RunError> {
        let mut best = None;
        let mut candidates = self.first_candidates(variable, bindings, FIRST_TRIES)?;
        let mut enough = Truth::True;
        loop {
            if self.scan(variable, body, &candidates.nodes, bindings, enough, &mut best)? {
                return Ok(best);
            }
            candidates = match candidates.listing {
                Listing::All | Listing::Promising(Goal::Spoken) => return Ok(best),
                Listing::First => self.promising_candidates(variable, body, Goal::True, bindings)?,
                // None is true. The rest matter only to tell false from unknown.
                Listing::Promising(Goal::True) => {
                    enough = if body.may_be_unsettled { Truth::Unsettled } else { Truth::False };
                    let is_moot = self.closed || search(self.steps, variable).route.partial;
                    if is_moot || best.is_some_and(|(truth, _)| truth >= enough) {
                        return Ok(best);
                    }
                    self.promising_candidates(variable, body, Goal::Spoken, bindings)?
                }
            };
        }
    }

    /// Tries `nodes` in turn, and says whether one made the body `enough` or better.
    fn scan(
        &mut self,
        variable: Variable,
        body: &Formula,
        nodes: &[NodeId],
        bindings: &mut Bindings,
        enough: Truth,
        best: &mut Best,
    ) -> Result<bool, RunError> {
        for batch in nodes.chunks(BATCH) {
            self.prefetch(variable, body, batch)?;
            for &node in batch {
                bindings.set(variable, Some(node));
                let truth = self.truth(body, bindings)?;
                bindings.set(variable, None);
                if best.is_none_or(|(best, _)| truth > best) {
                    *best = Some((truth, node));
                }
                if truth >= enough {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Fetches, in a few calls, what `formula` will first ask about each of the distinct `nodes`.
    pub(crate) fn prefetch(
        &mut self,
        variable: Variable,
        formula: &Formula,
        nodes: &[NodeId],
    ) -> Result<(), RunError> {
        if !formula.free.contains(&variable) {
            return Ok(());
        }
        let is_it = |end: &End| end.variable() == Some(variable);
        let paths = match &formula.shape {
            Shape::Found | Shape::Unchecked(_) => return Ok(()),
            Shape::Probe(step) => match &self.steps[*step] {
                Resolved::Missing(search) => &search.route.onward,
                _ => return self.store.describe(nodes),
            },
            Shape::Not(inner) => return self.prefetch(variable, inner, nodes),
            Shape::And(parts) | Shape::Or(parts) => {
                return parts.iter().try_for_each(|part| self.prefetch(variable, part, nodes));
            }
            Shape::Compare(_, numbers) => {
                self.store.describe(nodes)?;
                return numbers
                    .iter()
                    .flatten()
                    .flat_map(|number| &number.selection)
                    .try_for_each(|selection| self.prefetch(variable, &selection.formula, nodes));
            }
            Shape::Match(step) => {
                let triple = self.triple(*step);
                if is_it(&triple.right) { &triple.route.back } else { &triple.route.onward }
            }
            Shape::Exists(inner, body) => {
                self.prefetch(variable, body, nodes)?;
                let search = search(self.steps, *inner);
                if !is_it(&search.source) {
                    return Ok(());
                }
                &search.route.onward
            }
        };
        paths.iter().try_for_each(|path| self.store.prefetch(nodes, path[0]))
    }
}
