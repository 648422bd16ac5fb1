//! "No rival is larger", asked of every row, in one scan.
//!
//! Where a variable's body is one ordered comparison beside parts that stay the same, only its extreme
//! candidates can decide the result. They are found once, and stand in for the rest.

use std::collections::BTreeMap;
use std::rc::Rc;

use pgr_graph::NodeId;
use pgr_program::Comparison;

use super::{BATCH, Evaluator};
use crate::RunError;
use crate::amount::family_and_place;
use crate::formula::{Bindings, Formula, Key, Number, Shape, Variable, Variables, search};
use crate::limits::tuned;
use crate::resolve::Resolved;
use crate::truth::Truth;
use crate::walk::distinct;

/// The scan waits until plain searches have cost this much for each candidate, so it never costs far more.
const WORK_OF_A_CANDIDATE: u64 = if cfg!(test) { 0 } else { 32 };
const LEAST_WORK: u64 = tuned(4_096) as u64;

/// What the rest of the body makes of a candidate, and the family of its measures.
type Class = (Truth, Option<usize>);

/// What is known of one contest under one set of bindings.
#[derive(Default)]
pub(crate) struct Contenders {
    pub(crate) work: u64,
    /// The work at which to try the scan again.
    next_try: u64,
    nodes: Option<Rc<[NodeId]>>,
}

/// A body that asks whether a candidate's measure passes a threshold.
pub(crate) struct Contest<'f> {
    pub(crate) key: Key,
    variable: Variable,
    field: Vec<&'f Formula>,
    /// The candidate itself, a SEARCH from it, or a step that gives a number.
    measure: usize,
    number: Option<&'f Number>,
    wants_larger: bool,
}

impl Evaluator<'_> {
    pub(crate) fn contest<'f>(
        &self,
        variable: Variable,
        body: &'f Formula,
        bindings: &Bindings,
    ) -> Option<Contest<'f>> {
        let parts = if let Shape::And(parts) = &body.shape { &parts[..] } else { std::slice::from_ref(body) };
        parts.iter().rev().find_map(|part| {
            let (mut inner, mut leaf) = (Variables::new(), part);
            while let Shape::Exists(variable, body) = &leaf.shape {
                inner.insert(*variable);
                leaf = body;
            }
            let Shape::Compare(step, numbers) = &leaf.shape else { return None };
            let Resolved::Compare(left, comparison, right) = &self.steps[*step] else { return None };
            let left_is_larger = match comparison {
                Comparison::Greater | Comparison::AtLeast => true,
                Comparison::Less | Comparison::AtMost => false,
                Comparison::Equal | Comparison::NotEqual => return None,
            };
            let source = |inner: Variable| search(self.steps, inner).source.variable();
            let sides = [left.variable()?, right.variable()?];
            let needs = |side: usize| match (&numbers[side], sides[side]) {
                (Some(number), _) => number.free.clone(),
                (None, own) if inner.contains(&own) => source(own).into_iter().collect(),
                (None, own) => Variables::from([own]),
            };
            let own = (0..2).find(|&side| needs(side).contains(&variable))?;
            let (mut fixed, threshold) = (needs(own), needs(1 - own));
            let is_simple = inner.iter().all(|inner| sides.contains(inner))
                && !threshold.contains(&variable)
                && inner.is_disjoint(&(&fixed | &threshold));
            let field = Vec::from_iter(parts.iter().filter(|other| other.id != part.id));
            fixed.extend(field.iter().flat_map(|other| &other.free).copied().chain(source(variable)));
            // With the threshold among them, nothing would be shared.
            (is_simple && !threshold.is_subset(&fixed)).then(|| Contest {
                key: (body.id, fixed.iter().filter_map(|&other| bindings.get(other)).collect()),
                variable,
                field,
                measure: sides[own],
                number: numbers[own].as_ref(),
                wants_larger: left_is_larger == (own == 0),
            })
        })
    }

    /// The candidates that stand in for all, once it is worth finding them.
    pub(crate) fn contenders(
        &mut self,
        contest: &Contest<'_>,
        body: &Formula,
        bindings: &mut Bindings,
    ) -> Result<Option<Rc<[NodeId]>>, RunError> {
        let known = self.contests.entry(contest.key.clone()).or_default();
        if known.nodes.is_some() || known.work < known.next_try.max(LEAST_WORK) {
            return Ok(known.nodes.clone());
        }
        known.next_try = known.work.saturating_mul(2);
        let budget = known.work.checked_div(WORK_OF_A_CANDIDATE).map_or(usize::MAX, |budget| budget as usize);
        let search = search(self.steps, contest.variable);
        let Some(candidates) =
            self.store.reach(bindings.nodes(&search.source), &search.route.onward, budget)?
        else {
            return Ok(None);
        };
        let mut kept = Vec::new();
        let mut extremes: BTreeMap<Class, [(f64, NodeId); 2]> = BTreeMap::new();
        for batch in candidates.chunks(BATCH) {
            self.prefetch(contest.variable, body, batch)?;
            for &node in batch {
                bindings.set(contest.variable, Some(node));
                let mut field = Truth::True;
                for part in &contest.field {
                    if field != Truth::False {
                        field = field.and(self.truth(part, bindings)?);
                    }
                }
                let measures =
                    if field == Truth::False { Some(Vec::new()) } else { self.measures(contest, bindings)? };
                let family = measures.iter().flatten().next().map(|&(family, _)| family);
                match measures.filter(|all| all.iter().all(|&(other, _)| Some(other) == family)) {
                    None => kept.push(node),
                    Some(measures) => {
                        let best = if contest.wants_larger { f64::max } else { f64::min };
                        let place = measures.iter().map(|&(_, place)| place).reduce(best).unwrap_or(0.0);
                        let [low, high] = extremes.entry((field, family)).or_insert([(place, node); 2]);
                        if place < low.0 {
                            *low = (place, node);
                        } else if place > high.0 {
                            *high = (place, node);
                        }
                    }
                }
            }
        }
        bindings.set(contest.variable, None);
        let nodes = distinct(extremes.into_values().flatten().map(|(_, node)| node).chain(kept));
        Ok(Some(Rc::clone(self.contests.entry(contest.key.clone()).or_default().nodes.insert(nodes.into()))))
    }

    /// The family and place of each measure of the bound candidate. None if no other can stand in for it.
    fn measures(
        &mut self,
        contest: &Contest<'_>,
        bindings: &Bindings,
    ) -> Result<Option<Vec<(usize, f64)>>, RunError> {
        if let Some(number) = contest.number {
            let amount = self.calculate(number, bindings, &mut Vec::new())?;
            // The unit of a difference of dates depends on the dates.
            let is_plain = !matches!(self.steps[number.step], Resolved::Difference(..));
            return Ok(amount.ok().filter(|_| is_plain).map(|amount| vec![family_and_place(amount.value)]));
        }
        let nodes = match bindings.get(contest.measure) {
            Some(candidate) => vec![candidate],
            None => self.all_candidates(contest.measure, bindings)?,
        };
        let mut measures = Vec::new();
        for node in nodes {
            let amount = self.amount_of(contest.measure, node)?;
            measures.push(amount.map_or((usize::MAX, 0.0), |amount| family_and_place(amount.value)));
        }
        Ok(Some(measures))
    }
}
