//! Grounds one phrase, by competition between all the relations that its ends have or could have.

mod closed;
mod entrants;
mod memory;
mod team;
mod weak;

use std::collections::BTreeSet;
use std::rc::Rc;

use pgr_graph::{Direction, GraphError, RelationId};

use self::entrants::Entrant;
pub(crate) use self::memory::Memory;
use self::team::paths_of;
use super::Grounder;
use super::fit::End;
use super::likeness::{Phrase, SAME_ROOTS};
use crate::lexicon::stems::is_past;
use crate::lexicon::words::{BE, HAVE, is_function_word};
use crate::rules::logic::{Edge, Link, Path, Term};
use crate::rules::schema::{Role, Schema};
use crate::{PlanError, World};

/// The least score that beats "none of these".
const FLOOR: f32 = 0.5;
/// Scores this close are a toss-up.
const TIE: f32 = 0.035;
const MOST_RIVALS: usize = 3;
/// What it costs to relate a thing to itself, which is seldom meant.
const REFLEXIVE: f32 = 0.9;
/// In a graph with no more relations than this, every one competes.
const FEW_RELATIONS: usize = 100;

/// A grounded link, and how far short of a perfect reading it falls.
#[derive(Clone)]
pub(super) struct Outcome {
    pub(super) edge: Edge,
    pub(super) loss: f32,
    /// Whether the phrase is very like the relation's name.
    pub(super) is_sure: bool,
    /// Whether only the encoder or a unit ties it to the relation.
    pub(super) is_guess: bool,
    /// Whether the match is too weak for a verdict.
    pub(super) is_weak: bool,
}

impl Outcome {
    fn ungrounded(link: &Link, loss: f32) -> Self {
        Self {
            edge: Edge { link: link.clone(), paths: Vec::new(), rivals: Vec::new() },
            loss,
            is_sure: false,
            is_guess: false,
            is_weak: false,
        }
    }
}

/// One link, with what is known of its two ends.
struct Contest<'a> {
    schema: &'a Schema,
    world: World,
    link: &'a Link,
    phrase: Rc<Phrase>,
    /// Whether the phrase speaks of any time up to now.
    is_past: bool,
    ends: &'a [End<'a>; 2],
    /// What the text calls each end: "which city", "15 credits".
    nouns: [Option<Rc<Phrase>>; 2],
    /// The single steps that lead from the left end to the right one.
    joining: BTreeSet<Role>,
}

impl Grounder<'_> {
    pub(super) fn contest(&self, link: &Link, ends: &[End; 2]) -> Result<Outcome, PlanError> {
        if link.left == link.right && link.left != Term::Any {
            let mut outcome = self.contest(&Link { right: Term::Any, ..link.clone() }, ends)?;
            (outcome.edge.link, outcome.loss) = (link.clone(), REFLEXIVE);
            return Ok(outcome);
        }
        self.memory.outcome(link, ends, self.variables, || self.hold_contest(link, ends))
    }

    fn hold_contest(&self, link: &Link, ends: &[End; 2]) -> Result<Outcome, PlanError> {
        let phrase = self.memory.phrase(&link.phrase);
        let has_words = !phrase.is_vague && !phrase.is_class;
        // Only types can tell what "of" means, and a name that the graph lacks has none.
        if !has_words && link.terms().into_iter().zip(ends).any(|(term, end)| end.is_absent(term)) {
            return Ok(Outcome::ungrounded(link, 1.0 - FLOOR));
        }
        let (schema, world) = (self.schema, self.world);
        // "Acted in Fog as Ada" is about one relationship's row, which two separate links cannot say.
        for (term, end) in link.terms().into_iter().zip(ends) {
            if let (Term::Mention(_), Some(profile), None) = (term, &end.profile, end.amount)
                && schema.only_qualifies(profile)?
            {
                return Ok(Outcome::ungrounded(link, 1.0 - FLOOR));
            }
        }
        let (nouns, joining) = (link.terms().map(|term| self.noun(term)), joining(schema, ends)?);
        let is_past = world == World::Open && self.speaks_of_the_past(&link.phrase);
        let contest = Contest { schema, world, link, phrase, is_past, ends, nouns, joining };

        let by_words = |id| (id, contest.phrase.by_words(schema.relation(id), world));
        let mut likenesses: Vec<_> = contest.relations().into_iter().map(by_words).collect();
        let mut entrants = contest.entrants(&likenesses)?;
        if has_words && !contest.is_clear(&entrants) {
            contest.phrase.add_vectors(self.model, schema, &mut likenesses, world)?;
            entrants = contest.entrants(&likenesses)?;
        }
        Ok(match world {
            World::Open => contest.open_outcome(&entrants),
            World::Closed => contest.closed_outcome(&entrants),
        })
    }

    /// "Is employed by" has a past form too, so a passive counts only after "never" or the like.
    fn speaks_of_the_past(&self, phrase: &str) -> bool {
        let is_marked =
            self.text.tokens.iter().any(|token| ["never", "ever", "did"].contains(&token.lower.as_str()));
        is_marked
            || phrase.split(' ').next().is_some_and(|verb| !BE.has(verb) && !HAVE.has(verb) && is_past(verb))
    }

    fn noun(&self, term: Term) -> Option<Rc<Phrase>> {
        let noun = match term {
            Term::Variable(variable) => self.variables[variable].noun.as_ref(),
            Term::Mention(index) if self.mentions[index].is_value => {
                let next = self.text.tokens.get(self.mentions[index].tokens.end).map(|token| &token.lower);
                next.filter(|word| word.ends_with('s') && !is_function_word(word))
            }
            _ => None,
        };
        noun.map(|noun| self.memory.phrase(&format!("has {noun}")))
    }
}

impl Contest<'_> {
    fn relations(&self) -> BTreeSet<RelationId> {
        let all = self.schema.relation_ids();
        if all.len() <= FEW_RELATIONS {
            return all.collect();
        }
        let held = self.ends.iter().flat_map(End::roles).map(|role| role.relation);
        held.chain(self.phrase.suggestions(self.schema)).collect()
    }

    /// Whether the words alone settle it, so that the encoder need not be asked.
    fn is_clear(&self, entrants: &[Entrant]) -> bool {
        let Some(best) = entrants.first().filter(|best| best.score >= SAME_ROOTS) else { return false };
        self.world == World::Open || best.joins || !entrants.iter().any(|other| other.joins)
    }

    fn open_outcome(&self, entrants: &[Entrant]) -> Outcome {
        let Some(best) = entrants.first().filter(|best| best.score >= FLOOR) else {
            return Outcome::ungrounded(self.link, 1.1 - FLOOR);
        };
        let mut placed = self.team(best, entrants);
        let mut outcome = self.outcome(best, paths_of(&placed));
        for rival in entrants.iter().take_while(|rival| rival.score >= best.score - TIE) {
            // The words that made a longer path win have ruled out its first step alone.
            if !placed.iter().any(|entrant| entrant.path == rival.path)
                && !best.path.starts_with(&rival.path)
                && outcome.edge.rivals.len() < MOST_RIVALS
            {
                let team = self.team(rival, entrants);
                outcome.edge.rivals.push(paths_of(&team));
                placed.extend(team);
            }
        }
        outcome
    }

    fn outcome(&self, best: &Entrant, paths: Vec<Path>) -> Outcome {
        Outcome {
            edge: Edge { link: self.link.clone(), paths, rivals: Vec::new() },
            loss: 1.0 - best.score,
            is_sure: best.wording >= SAME_ROOTS - 0.05,
            is_guess: !best.likeness.is_by_words && !self.phrase.is_vague,
            is_weak: self.world == World::Open && self.is_weak(best),
        }
    }
}

fn joining(schema: &Schema, ends: &[End; 2]) -> Result<BTreeSet<Role>, GraphError> {
    let mut roles = BTreeSet::new();
    if let [Some(left), Some(right)] = ends.each_ref().map(End::actual_nodes) {
        for (heads, tails, direction) in
            [(left, right, Direction::Forward), (right, left, Direction::Backward)]
        {
            let triples = schema.graph.between(heads, tails)?;
            roles.extend(triples.iter().map(|triple| Role { relation: triple.relation, direction }));
        }
    }
    Ok(roles)
}
