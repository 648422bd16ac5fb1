//! A verb, as a link to each of its arguments.

use super::Lowering;
use super::arguments::{Argument, Filler};
use crate::lexicon::words::{BE, DWELLING_VERBS, LIGHT_OBJECTS};
use crate::rules::logic::{Formula, Sort, Term};

/// What a reading costs when it leaves a light object out, and when it takes a phrase to modify the object.
const DROPPED_OBJECT: f32 = 0.08;
const ON_THE_OBJECT: f32 = 0.1;

/// A verb with all that hangs on it.
#[derive(Clone)]
struct Event {
    head: usize,
    subject: Term,
    /// "took over", "is made"
    verb: String,
    /// Dependents that name nothing in particular. They are part of the phrase or else unchecked.
    extras: Vec<usize>,
    /// The preposition of the first argument and what it stands for, where another argument is a companion in it.
    scene: Option<(String, Term)>,
}

impl Lowering<'_> {
    /// "... bought Acme from Roe in 1990."
    pub(super) fn verb(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        if let Some(formula) = self
            .raising(head, subject)
            .or_else(|| self.linking(head, subject))
            .or_else(|| self.possession(head, subject))
        {
            return formula;
        }
        let mut words: Vec<usize> = syntax.children(head, &["compound:prt"]).chain([head]).collect();
        words.sort_unstable();
        self.read(words.iter().copied());
        let verb = match syntax.text(&words) {
            _ if BE.has(&syntax[head].text) => "is".into(),
            verb if syntax.is_passive(head) => format!("is {verb}"),
            verb => verb,
        };
        let (mut arguments, extras) = self.arguments(head);
        // "Has no stake in Acme" denies the whole.
        let denial = extras
            .iter()
            .filter(|_| !arguments.is_empty())
            .flat_map(|&word| syntax.subtree(word))
            .find(|&word| syntax.says(word, &["no"]));
        self.read(denial);
        let mut extras = extras;
        // With nothing more particular to hold on to, a plain noun says that there is such a thing.
        let noun = extras
            .iter()
            .position(|&word| syntax.is(word, "obj") || syntax.is(word, "obl"))
            .filter(|_| arguments.is_empty());
        let idiom =
            noun.map(|_| Event { head, subject, verb: verb.clone(), extras: extras.clone(), scene: None });
        arguments.extend(
            noun.map(|at| extras.remove(at))
                .map(|word| Argument { preposition: syntax.preposition(word), filler: Filler::Word(word) }),
        );
        let event = Event { head, subject, verb, extras, scene: None };
        let is_scene = |argument: &Argument| {
            ["in", "on", "at"].contains(&argument.preposition.as_str())
                && matches!(argument.filler, Filler::Word(word) if !syntax[word].is_value)
        };
        // "Starred with Roe in Heat" is read as "starred in Heat with Roe".
        let scene = arguments.iter().position(is_scene).filter(|_| !self.is_closed());
        if let Some(scene) = scene.filter(|_| arguments[0].preposition == "with") {
            arguments.swap(0, scene);
        }

        let Some(first) = arguments.first() else {
            return Formula::Choice(
                ["", "in"].map(|preposition| (0.0, self.edge(&event, preposition, Term::Any, None))).into(),
            );
        };
        let has_object = first.preposition.is_empty();
        let main = self.argument(first, &|this, term| {
            let mut parts = vec![this.edge(&event, &first.preposition, term, None)];
            let scene = (is_scene(first) && !this.is_closed()).then(|| (first.preposition.clone(), term));
            let event = Event { scene, ..event.clone() };
            for other in &arguments[1..] {
                if let Filler::Word(word) = other.filler
                    && other.preposition == "with"
                    && syntax.value_of(word).is_some()
                {
                    parts.push(this.owned(word, subject));
                    continue;
                }
                parts.push(this.argument(other, &|this, filler| {
                    this.edge(&event, &other.preposition, filler, has_object.then_some(term))
                }));
            }
            Formula::and(parts)
        });
        match idiom.filter(|_| !matches!(main, Formula::Not(_))) {
            Some(idiom) => Formula::Choice(vec![
                (0.0, main),
                (ON_THE_OBJECT, Formula::link(subject, self.phrase(&idiom, ""), Term::Any)),
            ]),
            None => main.negated_if(denial.is_some()),
        }
    }

    fn phrase(&self, event: &Event, preposition: &str) -> String {
        let said = |word| {
            self.syntax
                .subtree(word)
                .into_iter()
                .filter(|&word| !self.syntax.says(word, &["no"]))
                .collect::<Vec<_>>()
        };
        let extras = event.extras.iter().map(|&word| self.syntax.text(&said(word)));
        [event.verb.clone()]
            .into_iter()
            .chain(extras)
            .chain([preposition.into()])
            .collect::<Vec<_>>()
            .join(" ")
            .trim()
            .into()
    }

    /// The readings of one argument. It may speak of the subject or, as in "made it in Oslo", of the `object`.
    fn edge(&mut self, event: &Event, preposition: &str, filler: Term, object: Option<Term>) -> Formula {
        let syntax = self.syntax;

        let bare = Event { extras: Vec::new(), ..event.clone() };
        // "Starred with Roe" is not "starred Roe", however alike the words.
        let is_joint = preposition == "with" && self.setting.sentences[syntax[event.head].sentence].is_joint;
        // "A prize that Roe won in 1903" dates that prize, and not some other that Roe won.
        let is_on_object = matches!(object, Some(Term::Variable(_))) && !self.is_closed();
        let mut readings = vec![(
            if is_joint || is_on_object { 2.0 * ON_THE_OBJECT } else { 0.0 },
            self.related(event.subject, &self.phrase(event, preposition), filler),
        )];
        let unchecked = |this: &mut Self, except: Option<usize>| -> Vec<Formula> {
            let words = event.extras.iter().filter(|&&word| Some(word) != except);
            words.map(|&word| this.unchecked(&syntax.subtree(word))).collect()
        };
        if !event.extras.is_empty() {
            let plain_object = event.extras.iter().copied().find(|&word| syntax.is(word, "obj"));
            let light = plain_object.filter(|&word| {
                LIGHT_OBJECTS.has_form(&syntax[word].text)
                    && syntax.children(word, &["amod", "compound"]).next().is_none()
            });
            self.read(light.into_iter().flat_map(|word| syntax.subtree(word)));
            let link = self.related(event.subject, &self.phrase(&bare, preposition), filler);
            readings.push((
                if light.is_some() { DROPPED_OBJECT } else { 0.0 },
                Formula::and([link].into_iter().chain(unchecked(self, light))),
            ));
            if let Some(noun) = plain_object.filter(|_| !preposition.is_empty()) {
                let as_variable = self.noun_phrase(noun, &|this, object| {
                    Formula::and([
                        Formula::link(event.subject, &event.verb, object),
                        this.edge(&bare, preposition, filler, Some(object)),
                    ])
                });
                readings.push((
                    ON_THE_OBJECT,
                    Formula::and([as_variable].into_iter().chain(unchecked(self, plain_object))),
                ));
            }
        }
        if preposition == "with" && event.extras.is_empty() && !DWELLING_VERBS.has_form(&event.verb) {
            // That the two co-starred somewhere does not show that they did so here.
            readings.retain(|_| !(is_joint && event.scene.is_some()));
            readings.push((0.0, self.companion(event, filler, object)));
        }
        if let Some(object) = object {
            let passive = if preposition.is_empty() {
                event.verb.clone()
            } else {
                format!("is {} {preposition}", event.verb)
            };
            readings.push((ON_THE_OBJECT / 2.0, self.related(object, &passive, filler)));
            if matches!(object, Term::Variable(_)) || self.is_closed() {
                readings.push((ON_THE_OBJECT, self.related(object, &format!("is {preposition}"), filler)));
            }
        }
        Formula::choice(readings)
    }

    /// "Acted with Roe" is to act in something that Roe acts in.
    fn companion(&mut self, event: &Event, other: Term, object: Option<Term>) -> Formula {
        let verb = event.verb.replace("co-", "");
        let both = |phrase: &str, thing: Term| {
            Formula::and([Formula::link(other, phrase, thing), Formula::link(event.subject, phrase, thing)])
        };
        let together = match (object, &event.scene) {
            (Some(object), _) => Formula::link(other, &event.verb, object),
            (None, Some((preposition, scene))) => {
                Formula::link(other, format!("{verb} {preposition}"), *scene)
            }
            (None, None) => self.some(Sort::Entity, |_, thing| {
                Formula::Choice(
                    [" in", ""].map(|ending| (0.0, both(&format!("{verb}{ending}"), thing))).into(),
                )
            }),
        };
        let is_other = [event.subject, other].iter().any(|term| matches!(term, Term::Variable(_)));
        Formula::and([together].into_iter().chain(is_other.then_some(Formula::Compare(
            event.subject,
            pgr_program::Comparison::NotEqual,
            other,
        ))))
    }
}
