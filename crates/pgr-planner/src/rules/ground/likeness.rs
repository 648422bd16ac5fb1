//! How well a phrase says what a relation's name says, and in which direction.

use pgr_english::dot;
use pgr_graph::{Direction, RelationId};

use crate::lexicon::meanings::{self, MEANINGS, Sense};
use crate::lexicon::opposites::{Contrast, are_opposite};
use crate::lexicon::stems::stem;
use crate::lexicon::wording::{Form, Variant, Wording};
use crate::lexicon::words::TELLING_PREPOSITIONS;
use crate::model::Model;
use crate::rules::logic::{IS_A, RELATED};
use crate::rules::schema::{RelationInfo, Schema};
use crate::{PlanError, World};

const TAUGHT: f32 = 1.1;
const SAME_WORDS: f32 = 1.0;
pub(super) const SAME_MEANING: f32 = 0.9;
pub(super) const SAME_ROOTS: f32 = 0.76;
/// What any relation scores for a phrase that says only that there is one.
pub(super) const SOME_RELATION: f32 = 0.68;
/// The encoder finds "edited by" close to "written by". Where the lexicon lists both, and apart, it knows better.
const LISTED_APART: f32 = 0.65;

pub(super) struct Phrase {
    pub(super) wording: Wording,
    pub(super) senses: Vec<Sense>,
    pub(super) is_vague: bool,
    pub(super) is_class: bool,
    /// The senses that it would have with another preposition, or without one.
    loose_senses: Vec<Sense>,
}

/// A phrase's likeness to one relation.
#[derive(Clone, Debug, Default)]
pub(super) struct Likeness {
    /// Read forwards, and backwards.
    scores: [f32; 2],
    /// The lexicon's meanings that the two share.
    pub(super) meanings: Vec<usize>,
    pub(super) is_symmetric: bool,
    /// Whether the names or the lexicon tie the two, whatever the encoder adds.
    pub(super) is_by_words: bool,
    /// Whether the phrase is a name of the relation, and whether it is one that the user taught.
    pub(super) is_by_name: bool,
    pub(super) is_taught: bool,
    /// Whether the two are known to differ, so that a unit in common says nothing.
    pub(super) is_apart: bool,
}

impl Likeness {
    pub(super) fn score(&self, direction: Direction) -> f32 {
        self.scores[usize::from(direction == Direction::Backward)]
    }

    pub(super) fn best(&self) -> f32 {
        self.scores[0].max(self.scores[1])
    }

    /// Counts `score` for the direction that the words give, and `against` less for the other.
    fn note(&mut self, score: f32, is_backward: bool, against: f32) {
        for (side, score) in [(is_backward, score), (!is_backward, score - against)] {
            self.scores[usize::from(side)] = self.scores[usize::from(side)].max(score);
        }
    }
}

impl Phrase {
    pub(super) fn new(text: &str) -> Self {
        let wording = Wording::phrase(if text == RELATED { "is" } else { text });
        let senses = if text == RELATED { Vec::new() } else { meanings::senses(&wording.variants) };
        let with = |preposition: &str| -> Vec<Variant> {
            let variants = wording.variants.iter().cloned();
            variants
                .map(|mut variant| {
                    variant.key.preposition = preposition.into();
                    variant
                })
                .collect()
        };
        let loose_senses = match wording.plain().key.preposition.as_str() {
            _ if wording.is_vague() => Vec::new(),
            "in" if senses.is_empty() => meanings::senses(&with("")),
            // "A film starred by Roe" is one that Roe stars in.
            "" if wording.plain().flipped && wording.plain().key.form == Form::Verb => {
                meanings::senses(&with("in")[..1])
            }
            _ => Vec::new(),
        };
        Self {
            is_vague: wording.is_vague()
                && text != IS_A
                && !TELLING_PREPOSITIONS.has(&wording.plain().key.preposition),
            is_class: text == IS_A,
            wording,
            senses,
            loose_senses,
        }
    }

    /// The relations that the lexicon or their names tie to the phrase.
    pub(super) fn suggestions<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = RelationId> + 'a {
        let by_meaning = self.senses.iter().flat_map(|sense| schema.with_meaning(sense.meaning));
        by_meaning.chain(self.wording.roots.iter().flat_map(|root| schema.with_root(root))).copied()
    }

    /// What the words alone say, with no encoder.
    pub(super) fn by_words(&self, relation: &RelationInfo, world: World) -> Likeness {
        let mut likeness = Likeness::default();
        if self.is_class {
            likeness.note(
                if relation.classifies || relation.is_practice { SAME_WORDS } else { 0.0 },
                false,
                SAME_WORDS,
            );
            likeness.note(if relation.widens { SAME_ROOTS } else { 0.0 }, false, SAME_ROOTS);
        } else {
            let against = against(relation, world);
            self.note_names(&mut likeness, relation, against);
            self.note_senses(&mut likeness, relation, against);
            if self.is_vague {
                // What is in a place or a whole does not have that in it too.
                let contains =
                    |&meaning: &usize| MEANINGS[meaning].is_place || MEANINGS[meaning].is_transitive;
                if world == World::Closed
                    || !(relation.is_unobvious || likeness.meanings.iter().any(contains))
                {
                    likeness.note(SOME_RELATION, false, 0.0);
                }
            } else if likeness.best() < SAME_ROOTS * 0.9 {
                self.note_roots(&mut likeness, relation, against);
            }
        }
        let is_listed = !self.senses.is_empty() && relation.is_listed;
        let is_apart = world == World::Open && is_listed && likeness.meanings.is_empty();
        Likeness { is_by_words: likeness.best() > 0.0, is_apart, ..likeness }
    }

    /// The phrase is a name of the relation, or one that the user taught.
    fn note_names(&self, likeness: &mut Likeness, relation: &RelationInfo, against: f32) {
        if relation.classifies
            && self.wording.plain().key.form == Form::Noun
            && ["type", "kind", "sort"].iter().any(|noun| self.wording.plain().key.stems == [stem(noun)])
        {
            likeness.note(SAME_MEANING + 0.05, self.wording.plain().flipped, SAME_WORDS);
            likeness.is_by_name = true;
        }
        let names =
            relation.wordings.iter().flat_map(|wording| &wording.variants).map(|name| (name, SAME_WORDS));
        for (name, score) in names.chain(relation.taught.iter().map(|name| (name, TAUGHT))) {
            let is_taught = score > SAME_WORDS;
            for own in self
                .wording
                .variants
                .iter()
                .filter(|own| own.key.stems == name.key.stems && own.key.form == name.key.form)
            {
                let (score, is_backward) =
                    (score * own.strength * name.strength, own.flipped != name.flipped);
                // A relation that is a listed verb is not also its noun: A "mentors" B does not give A the mentor B.
                let is_verb_as_noun = name.key.form == Form::Noun
                    && name.strength < 0.98
                    && relation.is_listed
                    && !self.senses.is_empty();
                if is_verb_as_noun {
                    continue;
                } else if own.key.preposition == name.key.preposition {
                    likeness.note(score, is_backward, if is_taught { SAME_WORDS } else { against });
                    (likeness.is_by_name, likeness.is_taught) = (true, likeness.is_taught || is_taught);
                } else if are_opposite(&own.key.preposition, &name.key.preposition) && !self.is_vague {
                    likeness.note(score * SAME_ROOTS, !is_backward, SAME_WORDS);
                }
            }
        }
        // A name may be written as one word: "primeminister".
        if self.wording.content.len() > 1
            && relation.wordings.iter().any(|name| name.text == self.wording.content.concat())
        {
            likeness.note(SAME_WORDS, self.wording.plain().flipped, against);
        }
    }

    /// The lexicon has both on one line.
    fn note_senses(&self, likeness: &mut Likeness, relation: &RelationInfo, against: f32) {
        let own_senses = self.senses.iter().map(|sense| (sense, SAME_MEANING));
        for (own, score) in own_senses.chain(self.loose_senses.iter().map(|sense| (sense, SAME_ROOTS))) {
            for sense in relation.senses.iter().filter(|sense| sense.meaning == own.meaning) {
                let is_symmetric = MEANINGS[sense.meaning].is_symmetric;
                likeness.note(
                    score * own.strength * sense.strength,
                    own.flipped != sense.flipped,
                    if is_symmetric && sense.strength > 0.94 { 0.0 } else { against },
                );
                likeness.meanings.push(sense.meaning);
                likeness.is_symmetric |= is_symmetric && own.strength * sense.strength > 0.94;
            }
        }
    }

    /// A name has every word of the phrase, in some form.
    fn note_roots(&self, likeness: &mut Likeness, relation: &RelationInfo, against: f32) {
        for name in &relation.wordings {
            let shared = self.wording.roots.iter().filter(|root| name.roots.contains(root)).count();
            if shared > 0 && shared == self.wording.roots.len() {
                let unsaid = (name.roots.len().saturating_sub(shared)) as f32;
                self.note_by_grammar(likeness, SAME_ROOTS - 0.04 * unsaid, name, against);
            }
        }
    }

    /// Adds what the encoder says of the phrase against each relation's names and their paraphrases.
    pub(super) fn add_vectors(
        &self,
        model: &Model,
        schema: &Schema,
        likenesses: &mut [(RelationId, Likeness)],
        world: World,
    ) -> Result<(), PlanError> {
        let relations = likenesses.iter().map(|(id, _)| schema.relation(*id));
        let names = relations.flat_map(|relation| {
            relation.wordings.iter().chain(self.paraphrases(relation).map(|(wording, _)| wording))
        });
        let texts: Vec<&str> =
            [&self.wording].into_iter().chain(names).map(|wording| wording.text.as_str()).collect();
        let (vectors, contrast) = (model.vectors(&texts)?, Contrast::of(&self.wording));
        let mut cosines = vectors[1..].iter().map(|vector| dot(&vectors[0], vector));
        for (id, likeness) in likenesses {
            let relation = schema.relation(*id);
            let against = against(relation, world);
            let mut said =
                relation.wordings.iter().chain(self.paraphrases(relation).map(|(wording, _)| wording));
            let is_ruled_out = world == World::Open
                && (relation.wordings.iter().all(|name| contrast.rules_out(name))
                    || said.any(|wording| contrast.reverses(wording)));
            let weight = if likeness.is_apart { LISTED_APART } else { SAME_MEANING };
            let mut found = Likeness::default();
            for (name, cosine) in relation.wordings.iter().zip(&mut cosines) {
                self.note_by_grammar(&mut found, cosine * weight, name, against);
            }
            for ((wording, reversed), cosine) in self.paraphrases(relation).zip(&mut cosines) {
                let mut paraphrased = Likeness::default();
                self.note_by_grammar(
                    &mut paraphrased,
                    cosine * SAME_MEANING * SAME_MEANING,
                    wording,
                    against,
                );
                for side in [false, true] {
                    found.note(paraphrased.scores[usize::from(side)], side != reversed, SAME_WORDS);
                }
            }
            likeness.is_apart |= is_ruled_out;
            if likeness.best() < found.best() && !is_ruled_out {
                likeness.scores = found.scores;
            }
        }
        Ok(())
    }

    /// Other ways to say a relation, for a phrase that the lexicon lacks, and whether each reads backwards.
    fn paraphrases(&self, relation: &RelationInfo) -> impl Iterator<Item = (&Wording, bool)> {
        let senses = relation.senses.iter().filter(|_| self.senses.is_empty() && relation.is_listed).take(2);
        senses.flat_map(|sense| {
            let paraphrases = MEANINGS[sense.meaning].paraphrases().iter();
            paraphrases.map(|(wording, reversed)| (wording, *reversed != sense.flipped))
        })
    }

    /// For words that are merely alike, voice and prepositions are the only guide to direction.
    fn note_by_grammar(&self, likeness: &mut Likeness, score: f32, name: &Wording, against: f32) {
        let (own, other) = (self.wording.plain(), name.plain());
        if are_opposite(&own.key.preposition, &other.key.preposition) {
            return likeness.note(score, true, SAME_WORDS);
        }
        if own.key.preposition != other.key.preposition && TELLING_PREPOSITIONS.has(&own.key.preposition) {
            return;
        }
        match (self.wording.is_active(), name.is_active()) {
            _ if own.key.form == Form::Noun && other.key.form == Form::Noun => {
                likeness.note(score, own.flipped != other.flipped, against / 2.0)
            }
            // To get something "from" the object is to have it done to one, whatever the verb's voice.
            (Some(true), Some(is_active))
                if own.key.preposition == "from"
                    && other.key.form == Form::Verb
                    && other.key.preposition != "from" =>
            {
                likeness.note(score, is_active, against / 4.0)
            }
            (Some(own), Some(other)) => likeness.note(score, own != other, against / 2.0),
            _ => likeness.note(score, own.flipped != other.flipped, 0.03),
        }
    }
}

/// What it costs to read a relation against its name. In an open world only the loosest wordings can afford it.
fn against(relation: &RelationInfo, world: World) -> f32 {
    match world {
        World::Closed => 0.25,
        World::Open if relation.is_directed || (relation.widens && !relation.classifies) => SAME_WORDS,
        World::Open => 0.6,
    }
}

/// The relations that the words name best, by the lexicon alone and in either direction.
pub(crate) fn relations_named(schema: &Schema, words: &str) -> Vec<RelationId> {
    let phrases =
        [words.into(), format!("has {words}"), format!("{words} in")].map(|text| Phrase::new(&text));
    let mut scored: Vec<(RelationId, f32)> = Vec::new();
    for phrase in &phrases {
        let ids = phrase
            .suggestions(schema)
            .chain(schema.relation_ids().filter(|&id| schema.relation(id).classifies));
        scored.extend(ids.map(|id| (id, phrase.by_words(schema.relation(id), World::Open).best())));
    }
    let best = scored.iter().map(|(_, score)| *score).fold(SAME_ROOTS - 0.05, f32::max);
    let mut named: Vec<_> =
        scored.into_iter().filter(|(_, score)| *score > best - 0.03).map(|(id, _)| id).collect();
    named.sort_unstable();
    named.dedup();
    named
}
