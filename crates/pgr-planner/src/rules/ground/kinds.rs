//! Nouns that say what a thing is: checked where the graph can, else assumed or left unchecked.

use std::ops::Range;

use pgr_graph::{Direction, name_key};

use super::fit::RESEMBLES;
use super::likeness::{Phrase, SAME_ROOTS};
use super::paths::follow;
use super::{Grounder, Progress};
use crate::lexicon::gender::Gender;
use crate::lexicon::meanings::MEANINGS;
use crate::lexicon::nouns::{is_graded, is_sortal, kinds, synonyms};
use crate::lexicon::stems::{root, stem};
use crate::lexicon::wording::Wording;
use crate::lexicon::words::{ALTERING, BROAD_NOUNS, JOB_RELATIONS, PRONOUNS};
use crate::rules::link::Linked;
use crate::rules::logic::{Draft, Edge, Formula, IS_A, Kind, Link, Sort, Term};
use crate::rules::schema::{Profile, Role};
use crate::{PlanError, World};

/// Nodes whose names and classes are read to tell what a variable is.
const GLANCE: usize = 8;

impl Grounder<'_> {
    /// Replaces each kind by an edge, an unchecked step or nothing. Returns what was assumed.
    pub(super) fn settle_kinds(
        &self,
        draft: &mut Draft,
        progress: &Progress,
    ) -> Result<Vec<String>, PlanError> {
        let mut assumed = Vec::new();
        let progress = &mut progress.clone();
        let asked = draft.asked.map(|asked| Term::Variable(asked.variable));
        let edges = progress.edges.clone();
        let leads_nowhere = |term: Term| match term {
            Term::Variable(_) => {
                Some(term) != asked && edges.iter().filter(|edge| edge.link.touches(term)).count() < 2
            }
            other => other == Term::Any,
        };
        for leaf in draft.formula.leaves_mut() {
            *leaf = match &*leaf {
                Formula::Kind(kind) => self.settle_kind(kind, progress, &mut assumed)?,
                Formula::Edge(edge) if self.goes_without_saying(edge, progress)? => {
                    assumed.extend(
                        self.class_of(edge)
                            .map(|class| format!("\"{}\" describes what the graph gives", class.text)),
                    );
                    Formula::TRUE
                }
                // "Kept bees" is no look-up that failed: it is words that became none.
                Formula::Edge(edge @ Edge { link, paths, .. })
                    if (paths.is_empty() || self.says_more(edge, progress))
                        && (leads_nowhere(link.left) || leads_nowhere(link.right)) =>
                {
                    match self.span_of(&link.phrase) {
                        Some(span) => Formula::Unchecked(span),
                        None => continue,
                    }
                }
                Formula::Edge(edge) => match self.gender_edge(edge, progress)? {
                    Some(gender) => Formula::and([leaf.clone(), gender]),
                    None => continue,
                },
                _ => continue,
            };
        }
        assumed.dedup();
        Ok(assumed)
    }

    /// "Has a small radius" is close to "radius" for the encoder, but no radius bears it out.
    fn says_more(&self, edge: &Edge, progress: &Progress) -> bool {
        let is_guess = progress.guesses.iter().any(|&at| progress.edges[at].link.phrase == edge.link.phrase);
        let is_compared = |term| matches!(self.end(term, progress).sort, Sort::Value | Sort::Number);
        if !is_guess || self.world == World::Closed || edge.link.terms().into_iter().any(is_compared) {
            return false;
        }
        let (wording, relation) =
            (Wording::phrase(&edge.link.phrase), self.schema.relation(edge.paths[0][0].relation));
        wording.roots.len() > 1 && wording.roots.last().is_some_and(|last| relation.has_root(last))
    }

    fn class_of(&self, edge: &Edge) -> Option<&Linked> {
        if let (IS_A, Term::Mention(class)) = (edge.link.phrase.as_str(), edge.link.right) {
            Some(&self.mentions[class])
        } else {
            None
        }
    }

    /// In "an animal that ...", the class adds nothing if the graph classes only some such things, and nearly all of those so.
    fn goes_without_saying(&self, edge: &Edge, progress: &Progress) -> Result<bool, PlanError> {
        let term = edge.link.left;
        let Some(class) = self
            .class_of(edge)
            .filter(|class| is_sortal(&class.text.to_lowercase()) && matches!(term, Term::Variable(_)))
        else {
            return Ok(false);
        };
        let mut others = progress
            .edges
            .iter()
            .filter(|other| other.link.phrase != IS_A)
            .flat_map(|other| other.paths_from(term));
        let Some(path) = others.next() else { return Ok(false) };
        let (mut classed, mut members) = (0, 0);
        let players = &self.schema.players(path[0])?.nodes;
        for node in players {
            let reached = edge
                .paths
                .iter()
                .map(|path| follow(self.schema, &[*node], path))
                .collect::<Result<Vec<_>, _>>()?
                .concat();
            classed += usize::from(!reached.is_empty());
            members += usize::from(class.nodes().iter().any(|class| reached.contains(class)));
        }
        Ok(self.world == World::Closed || (classed * 5 < players.len() * 4 && members * 4 >= classed * 3))
    }

    fn settle_kind(
        &self,
        kind: &Kind,
        progress: &mut Progress,
        assumed: &mut Vec<String>,
    ) -> Result<Formula, PlanError> {
        if PRONOUNS.has(&kind.noun) {
            let clashes = self.clashes(kind, progress)?;
            return Ok(if clashes { Formula::Unchecked(kind.span.clone()) } else { Formula::TRUE });
        }
        let is_asserted = matches!(kind.term, Term::Mention(_)) && !kind.may_assume && !kind.is_qualifier;
        if !is_asserted && self.is_accounted_for(kind, progress)? {
            return Ok(Formula::TRUE);
        }
        let is_role = self.world == World::Open && !is_sortal(&kind.noun);
        // Whatever has a length "is long" in the lexicon's sense, but not in this one.
        let is_judgement = self.world == World::Open && is_graded(&kind.noun);
        if !kind.is_qualifier
            && !is_judgement
            && kind.noun != "formerly"
            && (is_asserted || is_role)
            && let Some(edge) = self.as_role(kind, progress)?
        {
            progress.edges.push(edge.clone());
            return Ok(Formula::Edge(edge));
        }
        if self.is_accounted_for(kind, progress)?
            && !(is_judgement && is_asserted)
            && progress.edges.iter().any(|edge| edge.link.touches(kind.term))
        {
            return Ok(Formula::TRUE);
        }
        if !kind.may_assume
            || self.is_more_than_a_label(kind, progress)
            || self.clashes(kind, progress)?
            || self.adds_to_class(kind, progress)?
        {
            return Ok(Formula::Unchecked(kind.span.clone()));
        }
        let written = &self.text.source[kind.span.clone()];
        assumed.push(match kind.term {
            Term::Mention(index) => format!("\"{written}\" describes {}", self.mentions[index].text),
            _ => format!("\"{written}\" describes what the graph gives"),
        });
        Ok(Formula::TRUE)
    }

    fn is_more_than_a_label(&self, kind: &Kind, progress: &Progress) -> bool {
        let noun = &kind.noun;
        let is_participle = noun.contains('-') && (noun.ends_with("ing") || noun.ends_with("ed"));
        let is_job = !is_sortal(noun) && self.has_job(kind, progress);
        // "Which country is it in?" must not be answered by whatever it is related to.
        let mut edges = progress.edges.iter().filter(|edge| edge.link.touches(kind.term));
        let is_only_clue = matches!(kind.term, Term::Variable(_))
            && self.end(kind.term, progress).sort == Sort::Place
            && edges.all(|edge| edge.paths.len() > 2 && Wording::phrase(&edge.link.phrase).is_vague());
        self.world == World::Open && (ALTERING.has(noun) || is_participle || is_job || is_only_clue)
    }

    /// Where the graph says only "company", "an airline" adds a fact. So does "a yoghurt" where it says "cheese".
    fn adds_to_class(&self, kind: &Kind, progress: &Progress) -> Result<bool, PlanError> {
        let profile = self.end(kind.term, progress).profile;
        let Some(profile) = profile.filter(|_| self.is_strict && !BROAD_NOUNS.has_form(&kind.noun)) else {
            return Ok(false);
        };
        let classes = self.classes(&profile)?;
        let words = || classes.iter().flat_map(|class| class.split(' '));
        let is_same =
            |word: &str| stem(word) == stem(&kind.noun) || synonyms(word).contains(&kind.noun.as_str());
        let is_narrower = !is_sortal(&kind.noun) || classes.iter().all(|class| BROAD_NOUNS.has(class));
        Ok(!classes.is_empty() && !words().any(is_same) && is_narrower && Gender::of(&kind.noun).is_none())
    }

    /// The names of the classes that the graph declares for some of the nodes.
    fn classes(&self, profile: &Profile) -> Result<Vec<String>, PlanError> {
        let mut names = Vec::new();
        for role in profile.roles().filter(|role| role.direction == Direction::Forward) {
            let mut wordings = self.schema.relation(role.relation).wordings.iter();
            if wordings.any(|name| ["type", "instance of", "class"].contains(&name.text.as_str())) {
                let classes =
                    follow(self.schema, &profile.nodes[..profile.nodes.len().min(GLANCE)], &vec![role])?;
                names.extend(self.schema.graph.nodes(&classes)?.into_iter().flat_map(|node| node.names));
            }
        }
        Ok(names.iter().map(|name| name_key(name)).collect())
    }

    /// Where the graph gives someone a job, "Roe, a dentist" is a claim about it, and no mere label.
    fn has_job(&self, kind: &Kind, progress: &Progress) -> bool {
        let end = self.end(kind.term, progress);
        let is_job = |role: Role| {
            role.direction == Direction::Forward
                && self.schema.relation(role.relation).is_named(&JOB_RELATIONS)
        };
        matches!(kind.term, Term::Mention(_)) && end.roles().any(is_job)
    }

    /// "Is a laureate" holds of whoever is something's laureate, and "is married" of whoever is married to someone.
    fn as_role(&self, kind: &Kind, progress: &Progress) -> Result<Option<Edge>, PlanError> {
        let roles = [&kind.phrase, &kind.noun].map(|noun| Link {
            left: Term::Any,
            phrase: format!("has {noun}"),
            right: kind.term,
        });
        let states = ["", " in", " to"].map(|ending| Link {
            left: kind.term,
            phrase: format!("is {}{ending}", kind.noun),
            right: Term::Any,
        });
        for link in roles.iter().chain(&states) {
            let outcome = self.contest(link, &self.ends(link, progress))?;
            if outcome.is_sure
                && (self.world == World::Closed
                    || (outcome.loss < 1.0 - SAME_ROOTS * RESEMBLES && !is_sortal(&kind.noun)))
            {
                return Ok(Some(outcome.edge));
            }
        }
        Ok(None)
    }

    /// Whether a relation of the term, or the names of the nodes that it can be, already say the noun.
    pub(super) fn is_accounted_for(&self, kind: &Kind, progress: &Progress) -> Result<bool, PlanError> {
        let noun = Phrase::new(&format!("has {}", kind.noun));
        let roles = progress
            .edges
            .iter()
            .flat_map(|edge| edge.paths_from(kind.term))
            .map(|path| path[0])
            .collect::<Vec<_>>();
        let says_noun = |role: &Role| {
            let relation = self.schema.relation(role.relation);
            relation.has_root(&root(&kind.noun))
                || noun.by_words(relation, World::Open).score(role.direction.reversed()) >= SAME_ROOTS
        };
        if roles.iter().any(says_noun) {
            return Ok(true);
        }
        let mut profiles: Vec<_> = self.end(kind.term, progress).profile.into_iter().collect();
        for role in roles.iter().take(2).filter(|_| kind.is_qualifier) {
            profiles.push(self.schema.players(role.reversed())?.clone());
        }
        for profile in profiles {
            let nodes = self.schema.graph.nodes(&profile.nodes[..profile.nodes.len().min(GLANCE)])?;
            let has_noun =
                |name: &String| name_key(name).split(' ').any(|word| stem(word) == stem(&kind.noun));
            if !nodes.is_empty() && nodes.iter().all(|node| node.names.iter().any(has_noun)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the graph shows the term to be another kind of thing: "the city Marie Curie".
    pub(super) fn clashes(&self, kind: &Kind, progress: &Progress) -> Result<bool, PlanError> {
        if self.world == World::Open && self.has_other_gender(kind.term, &kind.noun, progress)? {
            return Ok(true);
        }
        let (said, Some(profile)) = (kinds(&kind.noun), self.end(kind.term, progress).profile) else {
            return Ok(false);
        };
        if said.is_empty() || said.contains(&"thing") || self.world == World::Closed {
            return Ok(false);
        }
        let mut known: Vec<&str> = Vec::new();
        for role in profile.roles() {
            let relation = self.schema.relation(role.relation);
            let is_place = !relation.senses.is_empty()
                && relation.senses.iter().all(|sense| MEANINGS[sense.meaning].is_place && !sense.flipped);
            if role.direction == Direction::Backward && is_place {
                known.extend(["place", "building", "organisation"]);
            }
        }
        known.extend(
            self.classes(&profile)?.iter().flat_map(|name| kinds(name)).filter(|&&kind| kind != "thing"),
        );
        Ok(!known.is_empty() && !said.iter().any(|kind| known.contains(kind)))
    }

    /// Where the words of a phrase stand in the text.
    fn span_of(&self, phrase: &str) -> Option<Range<usize>> {
        let words = Wording::phrase(phrase).content;
        let tokens = &self.text.tokens;
        let start = (0..tokens.len()).find(|&at| words.first() == Some(&name_key(&tokens[at].lower)))?;
        let end = (start..tokens.len())
            .find(|&at| words.last() == Some(&name_key(&tokens[at].lower)))
            .unwrap_or(start);
        Some(tokens[start].span.start..tokens[end].span.end)
    }
}
