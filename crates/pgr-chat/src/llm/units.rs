//! Puts a program's amounts in the unit of a graph's relation. A table's columns have theirs in the catalogue.

use pgr_graph::{GraphError, Quantity, Unit};
use pgr_program::{Program, Term};

use super::{Drafter, shape};

impl Drafter<'_> {
    /// Drops a word such as "stars", which only says what a bare number counts.
    pub(super) fn drop_counted_nouns(&self, program: &mut Program) {
        let relations = Vec::from_iter(
            shape::relations(program).iter().flat_map(|own| self.relations.spelt(own)).copied(),
        );
        let has_unit = |&id| {
            self.graph.catalogue().and_then(|own| own.column(id)).is_some_and(|column| column.unit.is_some())
        };
        for term in shape::terms_mut(program).filter(|_| !relations.iter().any(has_unit)) {
            if let Term::Value { unit, .. } = term {
                unit.take_if(|unit| Unit::parse(unit).is_none());
            }
        }
    }

    /// Converts an amount where the program's relations have just one unit of its kind.
    pub(super) fn convert(&self, program: &mut Program) -> Result<(), GraphError> {
        if !shape::terms(program).any(|term| stated(term).is_some()) {
            return Ok(());
        }
        let mut units = Vec::new();
        for &id in shape::relations(program).iter().flat_map(|spelling| self.relations.spelt(spelling)) {
            if self.graph.catalogue().is_some_and(|catalogue| catalogue.column(id).is_some()) {
                return Ok(());
            }
            let facts = self.graph.spellings(&self.graph.sample(id, 1)?)?;
            let Some(value) = facts.first().and_then(|[_, _, tail]| Quantity::parse(tail)) else { continue };
            // "in" ends many names, and is seldom inches.
            let name = self.graph.relations()[id.0 as usize].names.first();
            let last = name
                .and_then(|name| name.rsplit_once(' '))
                .map(|(_, last)| last)
                .filter(|last| *last != "in");
            units.extend(value.unit.or_else(|| Unit::parse(last?)));
        }
        for term in shape::terms_mut(program) {
            let Some((amount, from, tolerance)) = stated(term) else { continue };
            let fitting = Vec::from_iter(units.iter().filter(|to| from.convert(amount, to).is_some()));
            if let Some(to) = fitting.first().filter(|first| fitting.iter().all(|other| other == *first))
                && let (Some(amount), Some(tolerance)) =
                    (from.convert(amount, to), from.convert_difference(tolerance, to))
            {
                *term = Term::Value { amount, unit: None, tolerance };
            }
        }
        Ok(())
    }
}

/// The amount, unit and tolerance of a VALUE, or of a constant such as '3 miles'.
fn stated(term: &Term) -> Option<(f64, Unit, f64)> {
    match term {
        Term::Value { amount, unit, tolerance } => Some((*amount, Unit::parse(unit.as_ref()?)?, *tolerance)),
        Term::Constant(texts) if texts.len() == 1 => {
            let quantity = Quantity::parse(&texts[0])?;
            Some((quantity.amount, quantity.unit?, quantity.step / 2.0))
        }
        _ => None,
    }
}
