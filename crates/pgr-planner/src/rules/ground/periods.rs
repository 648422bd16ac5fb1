//! "Born in the same year" asks for less than the same date.

use pgr_graph::{Date, Value};

use super::{Grounder, Progress};
use crate::rules::logic::{Draft, Edge, Formula, Link, Term};
use crate::rules::schema::could_be_time;
use crate::{PlanError, World};

impl Grounder<'_> {
    /// Puts the year in place of a variable that joins two dates. If it is not one year, the noun is unchecked.
    pub(super) fn settle_periods(&self, draft: &mut Draft, progress: &Progress) -> Result<(), PlanError> {
        for (number, variable) in self.variables.iter().enumerate() {
            let term = Term::Variable(number);
            let Some(noun @ ("year" | "month" | "decade")) = variable.noun.as_deref() else { continue };
            let is_join = draft.formula.edges().filter(|edge| edge.link.touches(term)).count() > 1
                && draft.asked.is_none_or(|asked| asked.variable != number);
            let end = self.end(term, progress);
            let Some(nodes) = end.actual_nodes().filter(|_| is_join && self.world == World::Open) else {
                continue;
            };
            let nodes = self.schema.graph.nodes(nodes)?;
            let dates = Vec::from_iter(nodes.iter().filter_map(|node| date(node.value?)));
            let settled = match dates[..] {
                [Date { year, .. }, ..] if noun == "year" && dates.iter().all(|date| date.year == year) => {
                    Term::Value(Value::Number(year.into()))
                }
                _ if dates.iter().any(|date| noun == "decade" || date.month.is_some()) => {
                    self.give_up(draft, term, noun);
                    continue;
                }
                _ => continue,
            };
            for leaf in draft.formula.leaves_mut() {
                match leaf {
                    Formula::Exists(declared) if *declared == number => *leaf = Formula::TRUE,
                    Formula::Edge(Edge { link: Link { left, right, .. }, .. })
                    | Formula::Compare(left, _, right) => {
                        [left, right].into_iter().filter(|end| **end == term).for_each(|end| *end = settled);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The edges go too, since dates that differ would refute the claim.
    fn give_up(&self, draft: &mut Draft, term: Term, noun: &str) {
        let Some(token) = self.text.tokens.iter().find(|token| token.lower == noun) else { return };
        for leaf in draft.formula.leaves_mut() {
            if matches!(leaf, Formula::Edge(edge) if edge.link.touches(term)) {
                *leaf = Formula::Unchecked(token.span.clone());
            }
        }
    }
}

fn date(value: Value) -> Option<Date> {
    match value {
        Value::Date(date) => Some(date),
        Value::Number(year) if could_be_time(&value) => {
            Some(Date { year: year as i32, month: None, day: None })
        }
        _ => None,
    }
}
