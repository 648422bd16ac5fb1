//! Grounds one phrase, by competition between all the relations that its ends have or could have.

use std::collections::BTreeSet;

use pgr_graph::{Direction, RelationId};

use super::Grounder;
use super::fit::{End, RESEMBLES};
use super::likeness::{Likeness, Phrase, SAME_MEANING, SAME_ROOTS, SOME_RELATION};
use super::paths::{follow, widenings};
use crate::lexicon::meanings::MEANINGS;
use crate::lexicon::words::is_function_word;
use crate::logic::{Edge, Link, Path, Sort, Term, reversed};
use crate::schema::Role;
use crate::{PlanError, World};

/// What a wholly unfitting end costs.
const MISFIT: f32 = 0.4;
/// The share of that which a relation pays if the words plainly name it.
const ODD_OBJECT: f32 = 0.3;
/// The least score that beats "none of these".
const FLOOR: f32 = 0.5;
const CLOSED_FLOOR: f32 = 0.12;
/// Scores this close are a toss-up.
const TIE: f32 = 0.035;
/// In a closed world, an edge that joins the ends yields only to a rival that is better by this much:
/// one that the subject has, and one that it only could have.
const YIELDS_TO_HELD: f32 = 0.09;
const YIELDS_TO_POSSIBLE: f32 = 0.6;
/// In a closed world, how far behind a relation may be and still be searched, and what a reading
/// costs if no edge bears it out.
const NEARLY_AS_GOOD: f32 = 0.14;
const UNMET: f32 = 0.1;
/// What a further hop costs, and what a relation gains by matching the noun or the unit at its end.
const HOP: f32 = 0.08;
const NAMED_BY_END: f32 = 0.12;
/// What it costs to relate a thing to itself, which is seldom meant.
const REFLEXIVE: f32 = 0.9;
/// Paths of several hops kept for one phrase.
const MOST_DETOURS: usize = 10;
/// In a graph with no more relations than this, every one competes.
const FEW_RELATIONS: usize = 100;

#[derive(Clone, Debug)]
struct Entrant {
    path: Path,
    /// By words alone, and with the fit of the ends.
    wording: f32,
    score: f32,
    worst_fit: f32,
    likeness: Likeness,
    /// Whether the subject has the relation, and whether the relation joins the ends.
    is_held: bool,
    joins: bool,
}

/// A grounded link, and how far short of a perfect reading it falls.
pub(super) struct Outcome {
    pub(super) edge: Edge,
    pub(super) loss: f32,
    /// Whether the words decided it, with no guess by the encoder.
    pub(super) is_sure: bool,
}

impl Outcome {
    fn about(mut self, link: &Link) -> Self {
        self.edge.link = link.clone();
        self
    }
}

impl Grounder<'_> {
    pub(super) fn contest(&self, link: &Link, ends: &[End; 2]) -> Result<Outcome, PlanError> {
        if link.left == link.right && link.left != Term::Any {
            return Ok(Outcome {
                loss: REFLEXIVE,
                ..self.contest(&Link { right: Term::Any, ..link.clone() }, ends)?.about(link)
            });
        }
        let phrase = Phrase::new(&link.phrase);
        // Only types can tell what "of" means, and a name that the graph lacks has none.
        let is_absent = |side: usize| {
            matches!([link.left, link.right][side], Term::Mention(_))
                && ends[side].profile.is_none()
                && ends[side].amount.is_none()
        };
        if (phrase.is_vague || phrase.is_class) && (is_absent(0) || is_absent(1)) {
            return Ok(ungrounded(link, 1.0 - FLOOR));
        }
        let mut ids: BTreeSet<RelationId> =
            ends.iter().flat_map(End::roles).map(|role| role.relation).collect();
        ids.extend(phrase.suggestions(self.schema));
        ids.extend(self.schema.relation_ids().filter(|_| self.schema.relation_ids().len() <= FEW_RELATIONS));
        let relations = ids.iter().map(|&id| self.schema.relation(id));
        let mut relations: Vec<_> =
            relations.map(|relation| (relation, phrase.by_words(relation, self.world))).collect();

        let mut entrants = self.entrants(
            link,
            &phrase,
            ends,
            ids.iter().copied().zip(relations.iter().map(|(_, likeness)| likeness)),
        )?;
        let is_clear = entrants.first().is_some_and(|best| {
            best.score >= SAME_ROOTS
                && (self.world == World::Open || best.joins || !entrants.iter().any(|other| other.joins))
        });
        if !is_clear && !phrase.is_vague && !phrase.is_class {
            phrase.add_vectors(self.model, &mut relations, self.world)?;
            entrants = self.entrants(
                link,
                &phrase,
                ends,
                ids.iter().copied().zip(relations.iter().map(|(_, likeness)| likeness)),
            )?;
        }
        Ok(match self.world {
            World::Open => self.open_outcome(link, &phrase, &entrants),
            World::Closed => self.closed_outcome(link, &phrase, ends, &entrants),
        })
    }

    /// Each relation in each direction, and the longer paths that start with the likely ones. Best first.
    fn entrants<'a>(
        &self,
        link: &Link,
        phrase: &Phrase,
        ends: &[End; 2],
        relations: impl Iterator<Item = (RelationId, &'a Likeness)>,
    ) -> Result<Vec<Entrant>, PlanError> {
        let joining = self.joining(ends)?;
        let nouns = [link.left, link.right].map(|term| match term {
            Term::Variable(variable) => {
                self.variables[variable].noun.as_ref().map(|noun| Phrase::new(&format!("has {noun}")))
            }
            // "15 credits"
            Term::Mention(index) if self.mentions[index].is_value => {
                let next =
                    self.text.tokens.get(self.mentions[index].tokens.end).map(|token| token.lower.as_str());
                next.filter(|word| word.ends_with('s') && !is_function_word(word))
                    .map(|noun| Phrase::new(&format!("has {noun}")))
            }
            _ => None,
        });
        let mut entrants = Vec::new();
        for (relation, likeness) in relations {
            for direction in [Direction::Forward, Direction::Backward] {
                let role = Role { relation, direction };
                let wording = likeness.score(direction);
                if wording <= 0.0 && !joining.contains(&role) && ends.iter().all(|end| end.amount.is_none()) {
                    continue;
                }
                let mut paths = vec![vec![role]];
                if wording >= FLOOR
                    && (wording > SOME_RELATION
                        || ends[usize::from(direction == Direction::Backward)]
                            .plays(Role { relation, direction: Direction::Forward }))
                {
                    paths.extend(self.longer_paths(phrase, ends, &nouns, role)?);
                }
                for path in paths {
                    let steps = [path[0], path[path.len() - 1].reversed()];
                    let fits = [ends[0].fit(self.schema, steps[0])?, ends[1].fit(self.schema, steps[1])?];
                    let hinted: f32 = (0..2)
                        .map(|side| self.hint(&ends[side], nouns[side].as_ref(), steps[side], likeness))
                        .sum();
                    // Few relations are in kilograms, so a unit says more than most verbs.
                    let is_named = hinted >= NAMED_BY_END;
                    let wording = match phrase.is_vague {
                        true if is_named => wording.max(SAME_MEANING - NAMED_BY_END + 2.0 * TIE),
                        _ if is_named && ends.iter().any(|end| end.amount.is_some()) => wording.max(FLOOR),
                        _ => wording,
                    };
                    let wording = wording + if wording >= FLOOR { hinted } else { hinted / 2.0 }
                        - HOP * f32::from(path.len() > 1);
                    let joins =
                        if path.len() == 1 { joining.contains(&role) } else { self.leads(ends, &path)? };
                    let subject = usize::from(direction == Direction::Backward);
                    let is_held = ends[subject].plays(steps[subject]);
                    // Where the words plainly name a relation of the subject, an odd object makes the claim false, not the reading.
                    let is_plain = is_held
                        && wording >= SAME_MEANING * 0.95
                        && !phrase.is_vague
                        && path.len() == 1
                        && fits[1 - subject] >= 0.0;
                    let misfit = match (fits.iter().map(|&fit| misfit(fit)).sum::<f32>(), self.world) {
                        (misfit, World::Open) if is_plain => misfit * ODD_OBJECT,
                        (misfit, World::Closed) if is_plain => misfit.min(UNMET) / 2.0,
                        (misfit, _) => misfit,
                    };
                    entrants.push(Entrant {
                        score: wording - misfit,
                        worst_fit: fits[0].min(fits[1]),
                        is_held,
                        likeness: likeness.clone(),
                        wording,
                        joins,
                        path,
                    });
                }
            }
        }
        entrants.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(entrants)
    }

    /// What the noun, the sort or the unit of an end adds for a relation: "in which city" favours birth_city.
    fn hint(&self, end: &End, noun: Option<&Phrase>, role: Role, likeness: &Likeness) -> f32 {
        let relation = self.schema.relation(role.relation);
        let is_named = noun.is_some_and(|noun| {
            let is_in_name = role.direction == Direction::Backward
                && noun.wording.roots.iter().all(|root| relation.has_root(root));
            is_in_name
                || (end.profile.is_none() || end.amount.is_some())
                    && noun.by_words(relation, World::Open).score(role.direction.reversed())
                        >= SAME_MEANING * 0.89
        });
        let has_unit = end
            .amount
            .and_then(|amount| amount.unit)
            .zip(relation.unit)
            .is_some_and(|(said, stored)| said.dimension == stored.dimension);
        let is_place =
            end.sort == Sort::Place && likeness.meanings.iter().any(|&meaning| MEANINGS[meaning].is("place"));
        NAMED_BY_END * f32::from(is_named || has_unit)
            + TIE * f32::from(is_place && role.direction == Direction::Backward)
    }

    /// "Born in Europe" may be a birth country and then its continent. Either end may be the wider thing.
    fn longer_paths(
        &self,
        phrase: &Phrase,
        ends: &[End; 2],
        nouns: &[Option<Phrase>; 2],
        role: Role,
    ) -> Result<Vec<Path>, PlanError> {
        let is_placing = phrase.is_vague
            || phrase.is_class
            || ["in", "from", "to"].contains(&phrase.wording.plain().key.preposition.as_str());
        let mut paths = Vec::new();
        for (side, role) in [(1, role), (0, role.reversed())] {
            let is_wanted = |last: Role| {
                ends[side].plays(last.reversed())
                    || nouns[side].as_ref().is_some_and(|noun| {
                        noun.wording
                            .roots
                            .iter()
                            .all(|root| self.schema.relation(last.relation).has_root(root))
                    })
            };
            let is_named = ends[side].profile.is_some() || nouns[side].is_some();
            if is_named && role.direction == Direction::Forward {
                let found = widenings(self.schema, role.relation, is_placing && side == 1)?;
                paths.extend(
                    found
                        .iter()
                        .filter(|path| is_wanted(path[path.len() - 1]))
                        .map(|path| if side == 1 { path.clone() } else { reversed(path) }),
                );
            }
        }
        Ok(paths)
    }

    fn joining(&self, ends: &[End; 2]) -> Result<BTreeSet<Role>, PlanError> {
        let (Some(left), Some(right)) = (&ends[0].profile, &ends[1].profile) else {
            return Ok(BTreeSet::new());
        };
        let mut roles = BTreeSet::new();
        if ends.iter().all(|end| end.is_actual) {
            for (heads, tails, direction) in
                [(left, right, Direction::Forward), (right, left, Direction::Backward)]
            {
                roles.extend(
                    self.schema
                        .graph
                        .between(&heads.nodes, &tails.nodes)?
                        .iter()
                        .map(|triple| Role { relation: triple.relation, direction }),
                );
            }
        }
        Ok(roles)
    }

    fn leads(&self, ends: &[End; 2], path: &Path) -> Result<bool, PlanError> {
        let (Some(left), Some(right)) = (&ends[0].profile, &ends[1].profile) else { return Ok(false) };
        let (from, path, to) = if path[0].direction == Direction::Forward {
            (left, path.clone(), right)
        } else {
            (right, reversed(path), left)
        };
        Ok(ends.iter().all(|end| end.is_actual)
            && follow(self.schema, &from.nodes, &path)?
                .iter()
                .any(|node| to.nodes.binary_search(node).is_ok()))
    }

    /// The best entrant and its synonyms. Whether an edge joins the ends plays no part in choosing them.
    fn team<'a>(&self, phrase: &Phrase, best: &'a Entrant, entrants: &'a [Entrant]) -> Vec<&'a Entrant> {
        let roots = |entrant: &Entrant| {
            let mut roots = self
                .schema
                .relation(entrant.path[0].relation)
                .wordings
                .first()
                .map(|name| name.roots.clone())
                .unwrap_or_default();
            roots.sort();
            (roots, entrant.path[0].direction)
        };
        let is_synonym = |other: &Entrant| {
            let shares_meaning =
                other.likeness.meanings.iter().any(|meaning| best.likeness.meanings.contains(meaning));
            let is_detour =
                other.path.len() > best.path.len() && !other.joins && best.worst_fit >= RESEMBLES * 0.9;
            let is_alike = shares_meaning
                || phrase.is_class
                || (phrase.is_vague && other.worst_fit >= RESEMBLES * 0.9)
                || roots(other) == roots(best);
            let is_extension = other.path.len() > 1 && other.path[0] == best.path[0] && other.joins;
            let is_converse = best.likeness.is_symmetric && other.path == reversed(&best.path);
            (is_alike
                && !is_detour
                && (phrase.is_vague || other.path != reversed(&best.path))
                && other.wording >= best.wording - TIE
                && other.worst_fit >= best.worst_fit.min(0.3))
                || is_extension
                || is_converse
        };
        let mut team: Vec<_> =
            entrants.iter().filter(|other| other.path == best.path || is_synonym(other)).collect();
        team.sort_by_key(|entrant| entrant.path.len() > 1 && !entrant.joins);
        let direct = team.iter().filter(|entrant| entrant.path.len() == 1).count();
        team.truncate(direct + MOST_DETOURS);
        team
    }

    fn open_outcome(&self, link: &Link, phrase: &Phrase, entrants: &[Entrant]) -> Outcome {
        let Some(best) = entrants.first().filter(|best| best.score >= FLOOR) else {
            return ungrounded(link, 1.1 - FLOOR);
        };
        let mut placed = self.team(phrase, best, entrants);
        let paths = paths_of(&placed);
        let mut rivals = Vec::new();
        for rival in entrants.iter().take_while(|rival| rival.score >= best.score - TIE) {
            if !placed.iter().any(|entrant| entrant.path == rival.path) && rivals.len() < 3 {
                let team = self.team(phrase, rival, entrants);
                rivals.push(paths_of(&team));
                placed.extend(team);
            }
        }
        Outcome {
            edge: Edge { link: link.clone(), paths, rivals },
            loss: 1.0 - best.score,
            is_sure: best.wording >= SAME_ROOTS - 0.05,
        }
    }

    /// With no "unknown" to fall back on, any reading that no rival clearly beats will do.
    fn closed_outcome(&self, link: &Link, phrase: &Phrase, ends: &[End; 2], entrants: &[Entrant]) -> Outcome {
        let Some(best) = entrants.first().filter(|best| best.score >= CLOSED_FLOOR) else {
            return ungrounded(link, 1.0);
        };
        let is_beaten = |entrant: &Entrant| {
            let is_plainer = |rival: &Entrant| {
                let is_plain = rival.is_held
                    && rival.path.len() == 1
                    && rival.worst_fit >= 0.0
                    && rival.wording >= SAME_ROOTS;
                // A bare preposition may mean anything, so it yields only to a relation that plainly is that preposition.
                let is_placed = rival.wording >= SAME_MEANING
                    && entrant.path.len() == 1
                    && entrant.likeness.meanings.is_empty();
                is_plain
                    && (!phrase.is_vague || is_placed)
                    && rival.wording - entrant.wording > YIELDS_TO_HELD
            };
            entrants.iter().any(|rival| {
                !rival.joins && (is_plainer(rival) || rival.score - entrant.score > YIELDS_TO_POSSIBLE)
            })
        };
        let is_free = |side: usize| {
            ends[side].profile.is_none() && !matches!([link.left, link.right][side], Term::Mention(_))
        };
        let is_met = |entrant: &&Entrant| match (is_free(0), is_free(1), &entrant.path[..]) {
            (true, false, [role]) => ends[1].plays(role.reversed()),
            (false, true, [role]) => ends[0].plays(*role),
            _ => entrant.joins && !is_beaten(entrant),
        };
        let mut met: Vec<&Entrant> =
            entrants.iter().filter(|entrant| entrant.score >= CLOSED_FLOOR).filter(is_met).collect();
        let is_joined = met.first().is_some_and(|entrant| entrant.joins);
        if !is_joined {
            let is_loose = phrase.is_vague && link.left != Term::Any && link.right != Term::Any;
            let least = if is_loose { met.first().map_or(0.0, |first| first.score) } else { best.score }
                - NEARLY_AS_GOOD;
            met.retain(|entrant| entrant.score >= least);
            met.splice(0..0, self.team(phrase, best, entrants));
        }
        let is_unmet = !is_joined && ends.iter().all(|end| end.is_actual);
        Outcome {
            edge: Edge { link: link.clone(), paths: paths_of(&met), rivals: Vec::new() },
            loss: 1.0 - best.score + if is_unmet { UNMET } else { 0.0 },
            is_sure: best.wording >= SAME_ROOTS - 0.05,
        }
    }
}

fn paths_of(team: &[&Entrant]) -> Vec<Path> {
    let mut paths: Vec<Path> = Vec::new();
    for entrant in team {
        let converse = entrant
            .likeness
            .is_symmetric
            .then(|| reversed(&entrant.path))
            .filter(|path| path.len() == 1 && entrant.worst_fit > 0.0);
        for path in [entrant.path.clone()].into_iter().chain(converse) {
            paths.extend(Some(path).filter(|path| !paths.contains(path)));
        }
    }
    paths
}

fn ungrounded(link: &Link, loss: f32) -> Outcome {
    Outcome { edge: Edge { link: link.clone(), paths: Vec::new(), rivals: Vec::new() }, loss, is_sure: false }
}

/// Resembling those that play a role is nearly as good as playing it.
fn misfit(fit: f32) -> f32 {
    if fit >= RESEMBLES { (1.0 - fit) * 0.25 } else { 0.05 + MISFIT * (1.0 - fit / RESEMBLES) }
}
