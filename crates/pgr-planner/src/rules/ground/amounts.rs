//! Puts numbers and dates in the graph's terms: its units, and ranges for what was rounded.

use pgr_graph::Value;
use pgr_program::Comparison::{Equal, Greater};

use super::paths::follow;
use super::{Grounder, Progress};
use crate::rules::link::{Amount, tidy};
use crate::rules::logic::{Draft, Edge, Formula, Path, Term, Variable};
use crate::rules::schema::could_be_time;
use crate::{PlanError, World};

/// The years by which "around 1950" may be off.
const ABOUT_A_YEAR: f64 = 3.0;

impl Grounder<'_> {
    /// Returns what was assumed.
    pub(super) fn settle_amounts(
        &self,
        draft: &mut Draft,
        progress: &Progress,
    ) -> Result<Vec<String>, PlanError> {
        let mut assumed = Vec::new();
        for leaf in draft.formula.leaves_mut() {
            match leaf {
                Formula::Edge(edge) if !edge.paths.is_empty() => {
                    let Some(term) = [edge.link.right, edge.link.left]
                        .into_iter()
                        .find(|&term| self.amount(term).is_some())
                    else {
                        continue;
                    };
                    let Some(amount) = self.converted(term, &edge.paths_from(term), &mut assumed)? else {
                        continue;
                    };
                    let is_plain = amount.bound == Equal && amount.until.is_none();
                    if is_plain && (amount.is_exact() || self.is_stored(edge, term, &amount, progress)?) {
                        if self.amount(term).is_some_and(|said| said.unit.is_some()) {
                            replace(edge, term, Term::Value(amount.value));
                        }
                        continue;
                    }
                    draft.variables.push(Variable::default());
                    let variable = draft.variables.len() - 1;
                    replace(edge, term, Term::Variable(variable));
                    let bounds = amount.bounds().into_iter().map(|(comparison, value)| {
                        Formula::Compare(Term::Variable(variable), comparison, Term::Value(value))
                    });
                    *leaf = Formula::and([Formula::Exists(variable), leaf.clone()].into_iter().chain(bounds));
                }
                Formula::Compare(variable, comparison, term) => {
                    let paths: Vec<Path> =
                        progress.edges.iter().flat_map(|edge| edge.paths_from(*variable)).collect();
                    if let Some(amount) = self.converted(*term, &paths, &mut assumed)? {
                        *term = Term::Value(
                            amount.until.filter(|_| *comparison == Greater).unwrap_or(amount.value),
                        );
                    }
                }
                _ => {}
            }
        }
        Ok(assumed)
    }

    fn amount(&self, term: Term) -> Option<&Amount> {
        if let Term::Mention(index) = term { self.mentions[index].amount.as_ref() } else { None }
    }

    /// The amount in the unit of the relation that `paths` start with.
    fn converted(
        &self,
        term: Term,
        paths: &[Path],
        assumed: &mut Vec<String>,
    ) -> Result<Option<Amount>, PlanError> {
        let Some(amount) = self.amount(term) else { return Ok(None) };
        let Some(&role) = paths.first().and_then(|path| path.first()) else {
            return Ok(Some(amount.clone()));
        };
        let Some(said) = amount.unit else {
            let is_year = self.world == World::Open
                && could_be_time(&amount.value)
                && self.schema.players(role)?.times > 0.9;
            let tolerance = if is_year { amount.tolerance.min(ABOUT_A_YEAR) } else { amount.tolerance };
            return Ok(Some(Amount { tolerance, ..amount.clone() }));
        };
        let relation = self.schema.relation(role.relation);
        let Some(stored) =
            relation.unit.or(self.schema.players(role)?.unit).filter(|unit| unit.dimension == said.dimension)
        else {
            assumed.push(format!("{} is in the unit that the text uses", relation.spelling));
            return Ok(Some(amount.clone()));
        };
        let scale = |number: f64| tidy(number * said.factor / stored.factor);
        let scaled =
            |value| if let Value::Number(number) = value { Value::Number(scale(number)) } else { value };
        Ok(Some(Amount {
            value: scaled(amount.value),
            until: amount.until.map(scaled),
            tolerance: scale(amount.tolerance),
            ..amount.clone()
        }))
    }

    /// Whether the graph has the very number, so that the program need not show a range.
    fn is_stored(
        &self,
        edge: &Edge,
        term: Term,
        amount: &Amount,
        progress: &Progress,
    ) -> Result<bool, PlanError> {
        let Some(subject) = self
            .end(edge.other_end(term), progress)
            .profile
            .filter(|_| matches!(edge.other_end(term), Term::Mention(_)))
        else {
            return Ok(false);
        };
        let mut values = Vec::new();
        for path in edge.paths_from(edge.other_end(term)) {
            values.extend(
                self.schema
                    .graph
                    .nodes(&follow(self.schema, &subject.nodes, &path)?)?
                    .into_iter()
                    .flat_map(|node| node.value),
            );
        }
        Ok(values.iter().any(|stored| amount.value.matches(stored) == Some(true)))
    }
}

fn replace(edge: &mut Edge, old: Term, new: Term) {
    *if edge.link.right == old { &mut edge.link.right } else { &mut edge.link.left } = new;
}
