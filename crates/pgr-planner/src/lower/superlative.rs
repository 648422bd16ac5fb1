//! Superlatives: "the tallest", "has the most moons". Each says that no rival does better.

use pgr_graph::Value;
use pgr_program::Comparison::{self, Equal, Greater, Less, NotEqual};

use super::{Body, Lowering};
use crate::lexicon::nouns::SCALES;
use crate::lexicon::words::{HARMLESS, HAVE, QUESTION_WORDS, is_function_word};
use crate::logic::{Count, Formula, IS_A, Sort, Term};

/// What it costs to take a superlative as part of a relation's name. The other reading has more links to pay for.
const UNRANKED: f32 = 0.4;
/// What it costs to take everything as a rival, and not only the things of the subject's class.
const UNCLASSED: f32 = 0.3;
const ORDINALS: [&str; 9] =
    ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// The phrases that may give a measure, and how a better one compares.
type Scales = Vec<(String, Comparison)>;

/// What a superlative ranks things by.
enum Ranking {
    /// "the tallest", "the highest price", "founded first"
    Measure(Scales),
    /// "the most moons": the noun, and how a better count compares.
    Amount(usize, Comparison),
}

/// A superlative that is said of something.
struct Superlative {
    ranking: Ranking,
    words: Vec<usize>,
    /// The phrases that say among which things: "of any planet", "in Peru".
    fields: Vec<usize>,
}

impl<'a> Lowering<'a> {
    /// "The only moon of Earth" has no fellow, and "the largest moon of Mars" has none that is larger.
    pub(super) fn foremost(&mut self, noun: usize, term: Term, may_assume: bool) -> Option<Formula> {
        let syntax = self.syntax;
        if let Some((word, superlative)) = self.superlative_with(noun) {
            self.taken.insert(word);
            let own = self.describe_plainly(noun, term, may_assume);
            let ranked = self.ranked(&superlative, term, Some(noun), &|this, owner| this.owned(word, owner));
            self.taken.remove(&word);
            return Some(Formula::and([own, ranked]));
        }
        let degree = self.degree_of(noun)?;
        let place = degree.checked_sub(1 + usize::from(self.most(degree).is_some())).and_then(|before| {
            Some((before, ORDINALS.iter().position(|word| syntax.says(before, &[word]))?))
        });
        // The graph may have "largest city" as it stands.
        let stored = self.describe_plainly(noun, term, may_assume);
        let words = Vec::from_iter([degree].into_iter().chain(self.most(degree)).chain(place.unzip().0));
        self.read(words.iter().copied());
        self.taken.extend(&words);
        let own = self.describe_plainly(noun, term, true);
        let variable = self.variable(None, self.sort_of(noun));
        let (rival, scales) = (Term::Variable(variable), self.scales(degree));
        let differs = if scales.is_empty() {
            Formula::Compare(rival, NotEqual, term)
        } else {
            self.beats(&scales, rival, term)
        };
        let body =
            Formula::and([self.describe_plainly(noun, rival, true), self.offered(term, rival), differs]);
        self.taken.retain(|word| !words.contains(word));
        let ranked = match place {
            None => Formula::and([Formula::Exists(variable), body]).negated_if(true),
            Some((_, place)) => {
                let ahead = Term::Value(Value::Number((place + 1) as f64));
                Formula::Count(Box::new(Count { variable, body }), Equal, ahead)
            }
        };
        let derived = Formula::and([own, ranked]);
        Some(if scales.is_empty() {
            derived
        } else {
            Formula::Choice(vec![(UNRANKED, stored), (0.0, derived)])
        })
    }

    /// "... is the tallest", "... has the highest price of any wine", "... directed the most films."
    pub(super) fn superlative(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let superlative = self.predicated(head)?;
        let is_relative = syntax.is(head, "acl");
        let noun = if is_relative { syntax[head].head } else { syntax.subject(head) };
        let noun = noun.filter(|&noun| {
            let is_described = is_relative || QUESTION_WORDS.has(syntax.determiner(noun));
            is_described && !self.is_proper(noun)
        });
        // "Has the largest moon" ranks moons, and the graph may have "highest point" as it stands.
        let is_owned = syntax.is_verb(head) && matches!(superlative.ranking, Ranking::Measure(_));
        let has_field = superlative.fields.iter().any(|&word| self.names_a_field(word));
        let plain = (is_owned && !has_field).then(|| self.plain_predicate(head, subject));
        let was_free = is_relative && self.taken.insert(head);
        let ranked =
            self.ranked(&superlative, subject, noun, &|this, thing| this.plain_predicate(head, thing));
        self.taken.retain(|&word| word != head || !was_free);
        Some(Formula::choice(
            [(0.0, ranked)].into_iter().chain(plain.map(|plain| (UNRANKED, plain))).collect(),
        ))
    }

    /// "Which moon is the largest?", where the parser took the superlative for the subject.
    pub(super) fn asked_superlative(&mut self, head: usize, subject: usize) -> Option<Formula> {
        let noun = Some(head).filter(|&head| QUESTION_WORDS.has(self.syntax.determiner(head)));
        let is_asked = noun.is_some() || QUESTION_WORDS.has(&self.syntax[head].text);
        let superlative = self.predicated(subject).filter(|_| is_asked)?;
        Some(self.single(head, &|this, term| this.ranked(&superlative, term, noun, &|_, _| Formula::TRUE)))
    }

    /// Whether a noun is picked out by a superlative, and so is one of its kind and not the kind.
    pub(super) fn is_ranked(&self, noun: usize) -> bool {
        self.degree_of(noun).is_some()
            || self.superlative_with(noun).is_some()
            || self.possessed(noun).is_some()
    }

    pub(super) fn is_superlative(&self, word: usize) -> bool {
        !self.is_closed() && !self.scales(word).is_empty()
    }

    /// `term` is in the field, and no rival there beats it. `said` is what an amount is counted by.
    fn ranked(
        &mut self,
        superlative: &Superlative,
        term: Term,
        noun: Option<usize>,
        said: Body<'_, 'a>,
    ) -> Formula {
        let Superlative { ranking, words, fields } = superlative;
        self.read(words.iter().copied());
        let hidden =
            Vec::from_iter(fields.iter().chain(words).copied().filter(|&word| self.taken.insert(word)));
        let variable = self.variable(None, Sort::Entity);
        let rival = Term::Variable(variable);
        let [placed, mut field] = [term, rival].map(|thing| self.within(fields, thing));
        field = Formula::and([field, self.offered(term, rival)]);
        if let Some(noun) = noun {
            field = Formula::and([field, self.describe_plainly(noun, rival, true)]);
        } else if fields.iter().all(|&word| !self.names_a_field(word)) && matches!(term, Term::Mention(_)) {
            let classed = self.some(Sort::Unknown, |_, class| {
                Formula::and([term, rival].map(|thing| Formula::link(thing, IS_A, class)))
            });
            field = Formula::and([field, Formula::Choice(vec![(0.0, classed), (UNCLASSED, Formula::TRUE)])]);
        }
        let (own, beats) = match *ranking {
            Ranking::Measure(ref scales) => {
                let phrases = Vec::from_iter(scales.iter().map(|(phrase, _)| phrase.clone()));
                let own = self.some(Sort::Value, |_, value| Formula::any_phrase(term, &phrases, value));
                (own, self.beats(scales, rival, term))
            }
            Ranking::Amount(counted, comparison) => {
                let own = self.counted_as(counted, term, said);
                // A rival with more has some, which is where to look for it.
                let has_some =
                    if comparison == Greater { self.counted_as(counted, rival, said) } else { Formula::TRUE };
                (own, Formula::and([has_some, self.more_than(counted, comparison, [rival, term], said)]))
            }
        };
        self.taken.retain(|word| !hidden.contains(word));
        Formula::and([placed, own, Formula::and([Formula::Exists(variable), field, beats]).negated_if(true)])
    }

    /// What is asked for has only the rivals that the question offers.
    fn offered(&self, term: Term, rival: Term) -> Formula {
        let is_asked = self.asked.is_some_and(|asked| term == Term::Variable(asked.variable));
        if is_asked { self.setting.narrowing.allows(rival) } else { Formula::TRUE }
    }

    fn counted_as(&mut self, noun: usize, thing: Term, said: Body<'_, 'a>) -> Formula {
        let variable = self.variable(Some(&self.syntax[noun].text), Sort::Unknown);
        self.shared.insert(noun, variable);
        let formula = Formula::and([Formula::Exists(variable), said(self, thing)]);
        self.shared.remove(&noun);
        formula
    }

    fn within(&mut self, fields: &[usize], thing: Term) -> Formula {
        let parts = fields.iter().map(|&word| match self.names_a_field(word) {
            true => self.describe(word, thing, true),
            false => self.prepositional(word, thing),
        });
        Formula::and(parts.collect::<Vec<_>>())
    }

    fn beats(&mut self, scales: &Scales, rival: Term, term: Term) -> Formula {
        let readings = scales
            .iter()
            .map(|(phrase, comparison)| (0.0, self.measures(rival, phrase, Sort::Value, *comparison, term)));
        Formula::choice(readings.collect())
    }

    /// The superlative that is all of a predicate.
    fn predicated(&self, head: usize) -> Option<Superlative> {
        let syntax = self.syntax;
        if !syntax.is_verb(head) {
            let words = [head].into_iter().chain(self.most(head)).collect();
            return self.whole(Ranking::Measure(self.scales(head)), words, &[head]);
        }
        if let Some(object) = syntax.child(head, "obj") {
            let mut found = self.possessed(object)?;
            if let Ranking::Amount(..) = found.ranking {
                found.fields.extend(syntax.children(head, &["obl"]).filter(|&word| self.names_a_field(word)));
                return Some(found);
            }
            found.words.push(head);
            return self
                .whole(found.ranking, found.words, &[object, head])
                .filter(|_| HAVE.has(&syntax[head].text));
        }
        // "Was founded first", but not "was first founded".
        let time = syntax.dependents(head).find(|&word| {
            word > head && syntax.says(word, &["first", "last", "earliest", "latest", "recently"])
        })?;
        let dated = format!("{}{} in", if syntax.is_passive(head) { "is " } else { "" }, syntax[head].text);
        let scales = vec![(dated, self.scales(time).first()?.1)];
        let is_asked = self.setting.is_question && !self.setting.sentences[syntax[head].sentence].is_polar();
        let words = [head, time].into_iter().chain(self.most(time)).collect();
        self.whole(Ranking::Measure(scales), words, &[head, time]).filter(|_| is_asked)
    }

    /// "the moon with the most craters"
    fn superlative_with(&self, noun: usize) -> Option<(usize, Superlative)> {
        let syntax = self.syntax;
        let mut held =
            syntax.children(noun, &["nmod", "obl"]).filter(|&word| syntax.preposition(word) == "with");
        held.find_map(|word| Some((word, self.possessed(word).filter(|_| !self.taken.contains(&word))?)))
    }

    /// "the most moons", "the highest price"
    fn possessed(&self, noun: usize) -> Option<Superlative> {
        let syntax = self.syntax;
        let is_amount = |&word: &usize| {
            word > 0 && syntax.says(word - 1, &["the"]) && syntax.says(word, &["most", "fewest", "least"])
        };
        if let Some(most) = syntax.dependents(noun).find(is_amount).filter(|_| !self.is_closed()) {
            let comparison = if syntax.says(most, &["most"]) { Greater } else { Less };
            let fields = syntax.children(noun, &["nmod"]).filter(|&word| self.names_a_field(word)).collect();
            return Some(Superlative {
                ranking: Ranking::Amount(noun, comparison),
                words: vec![most],
                fields,
            });
        }
        let degree = self.degree_of(noun).filter(|_| syntax[noun].mention.is_none())?;
        // "Oldest" is the least date and the greatest age, so it cannot rank just any measure.
        let scales = self.scales(degree);
        let comparison = scales.first()?.1;
        let name = Vec::from_iter(self.qualified(noun).into_iter().filter(|&word| {
            word != degree && !self.names_a_field(word) && !is_function_word(&syntax[word].text)
        }));
        let ranking = Ranking::Measure(vec![(format!("has {}", syntax.text(&name)), comparison)]);
        let words = name.into_iter().chain([degree]).chain(self.most(degree)).collect();
        self.whole(ranking, words, &[noun]).filter(|_| scales.iter().all(|scale| scale.1 == comparison))
    }

    /// The superlative with its fields, unless something else hangs on the `heads`.
    fn whole(&self, ranking: Ranking, words: Vec<usize>, heads: &[usize]) -> Option<Superlative> {
        let syntax = self.syntax;
        let is_idle = |word: usize| {
            let node = &syntax[word];
            let is_apart = ["nsubj", "conj", "parataxis"].iter().any(|relation| syntax.is(word, relation));
            let is_grammar = node.tag == "PUNCT" || is_function_word(&node.text) || HARMLESS.has(&node.text);
            is_apart || words.contains(&word) || (is_grammar && !syntax.is_specific(word))
        };
        let fields = Vec::from_iter(
            heads.iter().flat_map(|&head| syntax.dependents(head)).filter(|&word| !is_idle(word)),
        );
        let is_field = |&word: &usize| {
            self.names_a_field(word)
                || (syntax.preposition(word) == "in" && syntax[word].is_proper && !syntax[word].is_value)
        };
        let is_empty = matches!(&ranking, Ranking::Measure(scales) if scales.is_empty());
        (!is_empty && !self.is_closed() && fields.iter().all(is_field)).then_some(Superlative {
            ranking,
            words,
            fields,
        })
    }

    /// "of any planet", "among the moons of Mars"
    fn names_a_field(&self, word: usize) -> bool {
        let syntax = self.syntax;
        let is_general = syntax.child_saying(word, &["any", "all", "the"]).is_some()
            || syntax.child(word, "nmod:poss").is_some();
        let preposition = syntax.preposition(word);
        let is_kind = self.linked(word).is_none_or(|mention| mention.is_class)
            && syntax.child(word, "nummod").is_none();
        is_kind && (preposition == "among" || (preposition == "of" && is_general))
    }

    /// The word that picks a noun out: "only", "tallest", or "expensive" after "most".
    fn degree_of(&self, noun: usize) -> Option<usize> {
        let is_degree =
            |&word: &usize| self.syntax.says(word, &["only", "sole"]) || self.is_superlative(word);
        self.syntax.children(noun, &["amod"]).find(is_degree).filter(|_| !self.is_closed())
    }

    fn most(&self, word: usize) -> Option<usize> {
        word.checked_sub(1).filter(|&before| self.syntax.says(before, &["most", "least"]))
    }

    fn scales(&self, word: usize) -> Scales {
        let (text, most) = (&self.syntax[word].text, self.most(word));
        let is_least = most.is_some_and(|most| self.syntax.says(most, &["least"]));
        let meant = SCALES.iter().filter(|scale| match most {
            Some(_) => scale.plain == text || Some(scale.plain) == text.strip_suffix("ly"),
            None => scale.superlative == text,
        });
        meant
            .map(|scale| (scale.phrase.into(), if scale.rises != is_least { Greater } else { Less }))
            .collect()
    }
}
