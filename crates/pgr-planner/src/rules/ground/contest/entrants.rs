//! The paths that compete for a phrase, and what each scores by its words and by the types of its ends.

use pgr_graph::{Direction, GraphError, RelationId};

use super::closed::UNMET;
use super::{Contest, FLOOR, TIE};
use crate::World;
use crate::lexicon::meanings::MEANINGS;
use crate::rules::ground::fit::{CANNOT, End, RESEMBLES};
use crate::rules::ground::likeness::{Likeness, Phrase, SAME_MEANING, SOME_RELATION};
use crate::rules::ground::paths::{follow, widenings};
use crate::rules::logic::{Path, Sort, Term, reversed};
use crate::rules::schema::Role;

/// What a wholly unfitting end costs.
const MISFIT: f32 = 0.4;
/// The share of that which a relation pays if the words plainly name it.
const ODD_OBJECT: f32 = 0.3;
/// What a further hop costs, and what a relation gains by matching the noun or the unit at its end.
const HOP: f32 = 0.08;
const NAMED_BY_END: f32 = 0.12;

#[derive(Clone, Debug)]
pub(super) struct Entrant {
    pub(super) path: Path,
    /// The step of it that the phrase names.
    pub(super) named: Role,
    /// By words alone, and with the fit of the ends.
    pub(super) wording: f32,
    pub(super) score: f32,
    pub(super) worst_fit: f32,
    pub(super) likeness: Likeness,
    /// Whether the subject has the relation, and whether the relation joins the ends.
    pub(super) is_held: bool,
    pub(super) joins: bool,
}

impl Contest<'_> {
    /// Each relation in each direction, and the longer paths that start with the likely ones. Best first.
    pub(super) fn entrants(&self, likenesses: &[(RelationId, Likeness)]) -> Result<Vec<Entrant>, GraphError> {
        let mut entrants = Vec::new();
        for (relation, likeness) in
            likenesses.iter().filter(|(relation, _)| !self.gives_subclasses(*relation))
        {
            for direction in [Direction::Forward, Direction::Backward] {
                let (role, wording) = (Role { relation: *relation, direction }, likeness.score(direction));
                if wording <= 0.0 && !self.joining.contains(&role) && !self.has_amount() {
                    continue;
                }
                entrants.push(self.entrant(vec![role], role, likeness)?);
                let is_held =
                    || self.ends[subject_side(role)].plays(Role { direction: Direction::Forward, ..role });
                if wording >= FLOOR && (wording > SOME_RELATION || is_held()) {
                    for path in self.longer_paths(role)? {
                        entrants.push(self.entrant(path, role, likeness)?);
                    }
                }
            }
        }
        entrants.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(entrants)
    }

    /// "How many animals" counts the members of a class that has any, and not its subclasses as well.
    fn gives_subclasses(&self, relation: RelationId) -> bool {
        let Some(inference) = self.schema.graph.inference() else { return false };
        let is_membership = |role: Role| {
            role.direction == Direction::Backward
                && role.relation != relation
                && inference.lengthened_by(role.relation) == Some(relation)
        };
        self.phrase.is_class
            && matches!(self.link.left, Term::Variable(_))
            && self.ends[1].roles().any(is_membership)
    }

    /// `role` is the step of `path` that the phrase names.
    fn entrant(&self, path: Path, role: Role, likeness: &Likeness) -> Result<Entrant, GraphError> {
        let (is_direct, subject) = (path.len() == 1, subject_side(role));
        let steps = [path[0], path[path.len() - 1].reversed()];
        let mut fits = [self.ends[0].fit(self.schema, steps[0])?, self.ends[1].fit(self.schema, steps[1])?];
        if self.is_no_measure(role, likeness)? {
            fits[1 - subject] = CANNOT;
        }
        let wording = self.wording(role, steps, likeness) - HOP * f32::from(!is_direct);
        let is_held = self.ends[subject].plays(steps[subject]);
        // Where the words plainly name a relation of the subject, an odd object makes the claim false, not the reading.
        let is_plainly_named = wording >= SAME_MEANING * 0.95 && !self.phrase.is_vague && is_direct;
        // That a thing is no class is no ground to deny "is": it may be an office, or a quality.
        let is_no_class = self.world == World::Open && self.phrase.is_class && !self.ends[1].plays(steps[1]);
        let is_plain = is_plainly_named && is_held && fits[1 - subject] >= 0.0 && !is_no_class;
        let misfit = match (fits.map(misfit).iter().sum::<f32>(), self.world) {
            (misfit, World::Open) if is_plain => misfit * ODD_OBJECT,
            (misfit, World::Closed) if is_plain => misfit.min(UNMET) / 2.0,
            (misfit, _) => misfit,
        };
        Ok(Entrant {
            score: wording - misfit,
            worst_fit: fits[0].min(fits[1]),
            likeness: likeness.clone(),
            joins: if is_direct { self.joining.contains(&role) } else { self.leads(&path)? },
            is_held,
            wording,
            path,
            named: role,
        })
    }

    /// "Sold at" may give a price, but not where its values are shops.
    fn is_no_measure(&self, role: Role, likeness: &Likeness) -> Result<bool, GraphError> {
        let is_measure = !likeness.meanings.is_empty()
            && likeness.meanings.iter().all(|&meaning| MEANINGS[meaning].is_number);
        if !is_measure || likeness.best() > SAME_MEANING || self.world == World::Closed {
            return Ok(false);
        }
        Ok(self.schema.players(Role { direction: Direction::Backward, ..role })?.numbers < 0.1)
    }

    /// What the phrase and the words at its ends say for a path, which the ends enter by `steps`.
    fn wording(&self, role: Role, steps: [Role; 2], likeness: &Likeness) -> f32 {
        let hinted: f32 = (0..2).map(|side| self.hint(side, steps[side], likeness)).sum();
        let own = likeness.score(role.direction);
        // Few relations are in kilograms, so a unit says more than most verbs.
        let wording = match hinted >= NAMED_BY_END {
            true if self.phrase.is_vague => own.max(SAME_MEANING - NAMED_BY_END + 2.0 * TIE),
            true if self.has_amount() && !likeness.is_apart => own.max(FLOOR),
            _ => own,
        };
        wording + if wording >= FLOOR { hinted } else { hinted / 2.0 }
    }

    /// What the noun, the sort or the unit of an end adds for a relation: "in which city" favours birth_city.
    fn hint(&self, side: usize, role: Role, likeness: &Likeness) -> f32 {
        let (end, relation) = (&self.ends[side], self.schema.relation(role.relation));
        let is_tail = role.direction == Direction::Backward;
        let is_named = self.nouns[side].as_ref().is_some_and(|noun| {
            let is_meant = || {
                noun.by_words(relation, World::Open).score(role.direction.reversed()) >= SAME_MEANING * 0.89
            };
            let is_untyped = end.profile.is_none() || end.amount.is_some();
            (is_tail && self.is_in_name(noun, role)) || (is_untyped && is_meant())
        });
        let units = end.amount.and_then(|amount| amount.unit).zip(relation.unit);
        let has_unit = units.is_some_and(|(said, stored)| said.dimension == stored.dimension);
        let is_place =
            end.sort == Sort::Place && likeness.meanings.iter().any(|&meaning| MEANINGS[meaning].is_place);
        NAMED_BY_END * f32::from(is_named || has_unit) + TIE * f32::from(is_place && is_tail)
    }

    /// "Born in Europe" may be a birth country and then its continent. The wider thing is at the relation's tail.
    fn longer_paths(&self, role: Role) -> Result<Vec<Path>, GraphError> {
        let side = 1 - subject_side(role);
        let (end, noun) = (&self.ends[side], self.nouns[side].as_deref());
        if end.profile.is_none() && noun.is_none() {
            return Ok(Vec::new());
        }
        let preposition = self.phrase.wording.plain().key.preposition.as_str();
        let is_placing =
            self.phrase.is_vague || self.phrase.is_class || ["in", "from", "to"].contains(&preposition);
        let is_wanted =
            |last: Role| end.plays(last.reversed()) || noun.is_some_and(|noun| self.is_in_name(noun, last));
        let paths = widenings(self.schema, role.relation, is_placing && side == 1)?.iter();
        let wanted = paths.filter(|path| is_wanted(path[path.len() - 1]));
        Ok(wanted.map(|path| if side == 1 { path.clone() } else { reversed(path) }).collect())
    }

    fn leads(&self, path: &Path) -> Result<bool, GraphError> {
        let [Some(left), Some(right)] = self.ends.each_ref().map(End::actual_nodes) else { return Ok(false) };
        let (from, path, to) = match path[0].direction {
            Direction::Forward => (left, path.clone(), right),
            Direction::Backward => (right, reversed(path), left),
        };
        Ok(follow(self.schema, from, &path)?.iter().any(|node| to.binary_search(node).is_ok()))
    }

    fn is_in_name(&self, noun: &Phrase, role: Role) -> bool {
        noun.wording.roots.iter().all(|root| self.schema.relation(role.relation).has_root(root))
    }

    pub(super) fn has_amount(&self) -> bool {
        self.ends.iter().any(|end| end.amount.is_some())
    }
}

/// The end of the link that is the head of the stored triple.
fn subject_side(role: Role) -> usize {
    usize::from(role.direction == Direction::Backward)
}

/// Resembling those that play a role is nearly as good as playing it.
fn misfit(fit: f32) -> f32 {
    if fit >= RESEMBLES { (1.0 - fit) * 0.25 } else { 0.05 + MISFIT * (1.0 - fit / RESEMBLES) }
}
