//! A closed world has no "unknown" to fall back on, so any reading that no rival clearly beats will do.

use super::entrants::Entrant;
use super::team::paths_of;
use super::{Contest, Outcome};
use crate::rules::ground::likeness::{SAME_MEANING, SAME_ROOTS};
use crate::rules::logic::Term;

const FLOOR: f32 = 0.12;
/// An edge that joins the ends yields only to a rival that is better by this much: one that the subject has,
/// and one that it only could have.
const YIELDS_TO_HELD: f32 = 0.09;
const YIELDS_TO_POSSIBLE: f32 = 0.6;
/// How far behind a relation may be and still be searched.
const NEARLY_AS_GOOD: f32 = 0.14;
/// What a reading costs if no edge bears it out.
pub(super) const UNMET: f32 = 0.1;

impl Contest<'_> {
    pub(super) fn closed_outcome(&self, entrants: &[Entrant]) -> Outcome {
        let Some(best) = entrants.first().filter(|best| best.score >= FLOOR) else {
            return Outcome::ungrounded(self.link, 1.0);
        };
        let mut met: Vec<&Entrant> = entrants
            .iter()
            .filter(|entrant| entrant.score >= FLOOR && self.is_met(entrant, entrants))
            .collect();
        let is_joined = met.first().is_some_and(|entrant| entrant.joins);
        if !is_joined {
            let is_loose = self.phrase.is_vague && !self.link.touches(Term::Any);
            let leading = if is_loose { met.first().map_or(0.0, |first| first.score) } else { best.score };
            met.retain(|entrant| entrant.score >= leading - NEARLY_AS_GOOD);
            met.splice(0..0, self.team(best, entrants));
        }
        let mut outcome = self.outcome(best, paths_of(&met));
        if !is_joined && self.ends.iter().all(|end| end.is_actual) {
            outcome.loss += UNMET;
        }
        outcome
    }

    /// Whether the graph has an edge for the entrant, as far as the ends are known.
    fn is_met(&self, entrant: &Entrant, entrants: &[Entrant]) -> bool {
        let is_free = |side: usize| {
            self.ends[side].profile.is_none() && !matches!(self.link.terms()[side], Term::Mention(_))
        };
        match (is_free(0), is_free(1), &entrant.path[..]) {
            (true, false, [role]) => self.ends[1].plays(role.reversed()),
            (false, true, [role]) => self.ends[0].plays(*role),
            _ => entrant.joins && !entrants.iter().any(|rival| !rival.joins && self.beats(rival, entrant)),
        }
    }

    fn beats(&self, rival: &Entrant, entrant: &Entrant) -> bool {
        let is_plain =
            rival.is_held && rival.path.len() == 1 && rival.worst_fit >= 0.0 && rival.wording >= SAME_ROOTS;
        // A bare preposition may mean anything, so it yields only to a relation that plainly is that preposition.
        let may_yield = !self.phrase.is_vague
            || (rival.wording >= SAME_MEANING
                && entrant.path.len() == 1
                && entrant.likeness.meanings.is_empty());
        (is_plain && may_yield && rival.wording - entrant.wording > YIELDS_TO_HELD)
            || rival.score - entrant.score > YIELDS_TO_POSSIBLE
    }
}
