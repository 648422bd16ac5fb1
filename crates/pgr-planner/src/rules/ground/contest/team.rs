//! Synonyms are not rivals: a phrase grounds to every path that means what the best one does.

use pgr_graph::Direction;

use super::entrants::Entrant;
use super::{Contest, TIE};
use crate::lexicon::meanings::Sense;
use crate::rules::ground::fit::RESEMBLES;
use crate::rules::logic::{Path, reversed};

/// Paths of several hops kept for one phrase.
const MOST_DETOURS: usize = 10;
const GOOD_FIT: f32 = RESEMBLES * 0.9;

impl Contest<'_> {
    /// The best entrant and its synonyms. Whether an edge joins the ends plays no part in choosing a direct one.
    pub(super) fn team<'a>(&self, best: &'a Entrant, entrants: &'a [Entrant]) -> Vec<&'a Entrant> {
        let converse = reversed(&best.path);
        let belongs = |other: &&Entrant| {
            let is_converse = other.path == converse;
            let is_extension = other.path.len() > 1 && other.path[0] == best.path[0] && other.joins;
            other.path == best.path
                || is_extension
                || self.is_former(other)
                || (is_converse && best.likeness.is_symmetric)
                || ((self.phrase.is_vague || !is_converse) && self.is_synonym(other, best))
        };
        let mut team: Vec<_> = entrants.iter().filter(belongs).collect();
        team.sort_by_key(|entrant| entrant.path.len() > 1 && !entrant.joins);
        let direct = team.iter().filter(|entrant| entrant.path.len() == 1).count();
        team.truncate(direct + MOST_DETOURS);
        team
    }

    /// "Never worked for" is of a former employer as well as of the present one.
    fn is_former(&self, entrant: &Entrant) -> bool {
        let [step] = entrant.path[..] else { return false };
        let is_meant = |sense: &Sense| {
            let flipped = sense.flipped != (step.direction == Direction::Backward);
            self.phrase.senses.iter().any(|own| own.meaning == sense.meaning && own.flipped == flipped)
        };
        self.is_past && self.schema.relation(step.relation).past_of.iter().any(is_meant)
    }

    fn is_synonym(&self, other: &Entrant, best: &Entrant) -> bool {
        let is_as_good = other.wording >= best.wording - TIE && other.worst_fit >= best.worst_fit.min(0.3);
        let is_detour = other.path.len() > best.path.len() && !other.joins && best.worst_fit >= GOOD_FIT;
        let is_alike = || {
            other.likeness.meanings.iter().any(|meaning| best.likeness.meanings.contains(meaning))
                || self.phrase.is_class
                || (self.phrase.is_vague && other.worst_fit >= GOOD_FIT)
                || self.roots(other) == self.roots(best)
        };
        is_as_good && !is_detour && is_alike()
    }

    /// The words of the first relation's name, in no order.
    fn roots(&self, entrant: &Entrant) -> (Vec<&String>, Direction) {
        let name = self.schema.relation(entrant.path[0].relation).wordings.first();
        let mut roots: Vec<_> = name.into_iter().flat_map(|name| &name.roots).collect();
        roots.sort();
        (roots, entrant.path[0].direction)
    }
}

/// Each path once, and a symmetric relation both ways.
pub(super) fn paths_of(team: &[&Entrant]) -> Vec<Path> {
    let mut paths: Vec<Path> = Vec::new();
    for entrant in team {
        let has_converse =
            entrant.likeness.is_symmetric && entrant.path.len() == 1 && entrant.worst_fit > 0.0;
        for path in [entrant.path.clone()].into_iter().chain(has_converse.then(|| reversed(&entrant.path))) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    paths
}
