//! Whether a thing is of the type that a relation takes.

use std::sync::Arc;

use pgr_graph::{GraphError, NodeId, Value};

use crate::lexicon::meanings::MEANINGS;
use crate::lexicon::units::{Per, Unit};
use crate::rules::link::Amount;
use crate::rules::logic::{Sort, Term};
use crate::rules::schema::{Profile, Role, Schema, could_be_time};

/// The fit of a thing that plays the role, of one that only resembles those that do, and of one that cannot.
const PLAYS: f32 = 1.0;
pub(super) const RESEMBLES: f32 = 0.8;
pub(super) const CANNOT: f32 = -1.5;

/// One end of a link, as far as it is known.
#[derive(Clone, Default)]
pub(super) struct End<'a> {
    /// None for anything, for a free variable, and for a name that the graph lacks.
    pub(super) profile: Option<Arc<Profile>>,
    /// Whether the profile's nodes are what the end can be, and not just examples of its type.
    pub(super) is_actual: bool,
    pub(super) amount: Option<&'a Amount>,
    pub(super) sort: Sort,
}

impl End<'_> {
    /// In order.
    pub(super) fn actual_nodes(&self) -> Option<&[NodeId]> {
        self.profile.as_ref().filter(|_| self.is_actual).map(|profile| profile.nodes.as_slice())
    }

    /// Whether `term`, whose end this is, is a name that the graph lacks.
    pub(super) fn is_absent(&self, term: Term) -> bool {
        matches!(term, Term::Mention(_)) && self.profile.is_none() && self.amount.is_none()
    }

    pub(super) fn plays(&self, role: Role) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.share(role).is_some())
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = Role> + '_ {
        self.profile.iter().flat_map(|profile| profile.roles())
    }

    /// How well the end could take the step `role`.
    pub(super) fn fit(&self, schema: &Schema, role: Role) -> Result<f32, GraphError> {
        let players = schema.players(role)?;
        let relation = schema.relation(role.relation);
        let holds_values = players.times.max(players.numbers);
        let sort = match self.amount {
            Some(amount) if matches!(amount.value, Value::Date(_)) => Sort::Time,
            Some(amount) if amount.unit.is_none() && could_be_time(&amount.value) => Sort::Value,
            Some(_) => Sort::Number,
            None => self.sort,
        };
        let stored_unit = relation.unit.or(players.unit);
        let is_measure =
            stored_unit.is_some() || relation.senses.iter().any(|sense| MEANINGS[sense.meaning].is_number);
        let share = match sort {
            Sort::Time if is_measure && players.times < 0.9 => Some(0.0),
            Sort::Time => Some(players.times),
            Sort::Number if players.times > 0.9 && !is_measure => Some(0.0),
            Sort::Number => Some(players.numbers),
            Sort::Value => Some(holds_values),
            Sort::Entity | Sort::Place if holds_values > 0.8 => return Ok(CANNOT),
            _ => None,
        };
        let clashes =
            self.amount.is_some_and(|amount| is_in_other_terms(amount, stored_unit, relation.per.as_ref()));
        Ok(match (share, &self.profile) {
            _ if clashes => CANNOT,
            _ if self.plays(role) && (self.is_actual || share.is_none_or(|share| share > 0.1)) => PLAYS,
            (Some(share), _) if share < 0.1 => CANNOT,
            (Some(share), _) => RESEMBLES.max(share * 0.9),
            (None, None) => RESEMBLES,
            (None, Some(own)) if holds_values > 0.8 && own.times.max(own.numbers) < 0.2 => CANNOT,
            (None, Some(own)) => RESEMBLES * resemblance(schema, own, players),
        })
    }
}

/// How much of what `own` does is also done by those that play a role.
fn resemblance(schema: &Schema, own: &Profile, players: &Profile) -> f32 {
    let (mut shared, mut total) = (0.0, 0.0);
    for &(role, weight) in &own.roles {
        // Everything has a type, so having one says little.
        let weight = weight * if schema.relation(role.relation).classifies { 0.2 } else { 1.0 };
        shared += weight * players.share(role).map_or(0.0, |share| (0.5 + 4.0 * share).min(1.0));
        total += weight;
    }
    if total == 0.0 { 1.0 } else { (1.5 * shared / total).min(1.0) }
}

/// Whether the amount cannot be put in a relation's unit. Rates are not converted, so theirs must be the same.
fn is_in_other_terms(amount: &Amount, unit: Option<Unit>, per: Option<&Per>) -> bool {
    match (&amount.rate, amount.unit.zip(unit)) {
        (Some((own_unit, own_per)), _) => {
            // In "price per kg", the last unit is the one that it is for each of.
            let unit = unit.filter(|unit| per != Some(&Per::Unit(*unit)));
            own_unit.zip(unit).is_some_and(|(said, stored)| said != stored)
                || per.is_some_and(|per| per != own_per)
        }
        (None, units) => units.is_some_and(|(said, stored)| said.dimension != stored.dimension),
    }
}
