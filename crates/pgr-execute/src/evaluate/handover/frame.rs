//! A chain of SEARCHes as a selection of the edges that lead to its last variable.

use pgr_graph::live::{Condition, Counted, HEAD, Link, Selection, TAIL};
use pgr_graph::{Direction, NodeId, Triple};

use super::cases::Cases;
use super::legs::{Leg, as_one};
use super::translate::Translator;
use super::{Handed, Stop};
use crate::formula::{Formula, Variable, search};

pub(super) struct Frame {
    /// The end of the chain.
    pub(super) last: Leg,
    /// The way back from there to the chain's source.
    links: Vec<Link>,
    /// That the way ends at that source.
    anchor: Condition,
    pub(super) cases: Cases,
}

impl Frame {
    pub(super) fn new(
        mut translator: Translator<'_, '_>,
        chain: &[Variable],
        condition: &Formula,
    ) -> Handed<Self> {
        let steps = translator.evaluator.steps;
        let (mut last, mut links, mut slot) = (None, Vec::new(), HEAD);
        for &variable in chain.iter().rev() {
            let mut back = as_one(&search(steps, variable).route.back).ok_or(Stop::Declined)?;
            if last.is_none() {
                let Leg { relations, direction } = back.remove(0);
                let (from, to) =
                    last.insert(Leg { relations, direction: direction.reversed() }).oriented(HEAD, TAIL);
                translator.slots.insert(variable, to);
                slot = from;
            } else {
                translator.slots.insert(variable, slot);
            }
            let (more, end) = translator.links(slot, &back);
            links.extend(more);
            slot = end;
        }
        let anchor = translator.is(slot, &search(steps, chain[0]).source);
        Ok(Self { last: last.ok_or(Stop::Declined)?, links, anchor, cases: translator.truth(condition)? })
    }

    /// The edges at the end of a walk along the chain that meets `condition`.
    pub(super) fn edges(&self, condition: Condition) -> Selection {
        let condition = Condition::all([self.anchor.clone(), condition]).after(&self.links);
        Selection { relations: self.last.relations.clone(), condition }
    }

    /// The edges that are selected, and that meet `further`.
    pub(super) fn chosen(&self, further: Condition) -> Selection {
        self.edges(self.cases.holds.clone()).and(further)
    }

    /// The edges of which it cannot be told whether they are selected. Unless each edge counts for itself, that
    /// does not matter where another leads to the same node.
    pub(super) fn doubted(&self, is_per_edge: bool) -> Selection {
        let (to, from) = self.last.oriented(HEAD, TAIL);
        let other = [Link {
            from,
            relations: self.last.relations.clone(),
            direction: self.last.direction.reversed(),
            to,
        }];
        let chosen =
            self.chosen(Condition::Always(true)).condition.after(if is_per_edge { &[] } else { &other });
        self.edges(self.cases.unsettled.clone()).and(chosen.negated())
    }

    /// Which end of an edge is the variable's.
    pub(super) fn end(&self) -> Counted {
        if self.last.direction == Direction::Forward { Counted::Tails } else { Counted::Heads }
    }

    pub(super) fn binding(&self, edge: &Triple) -> NodeId {
        self.last.oriented(edge.head, edge.tail).1
    }
}
