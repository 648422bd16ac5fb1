//! Verbs and their arguments.

use super::Lowering;
use crate::lexicon::nouns::kinds;
use crate::lexicon::stems::stem;
use crate::lexicon::words::{
    BE, DWELLING_VERBS, HARMLESS, HAVE, INCLUDING_VERBS, LIGHT_OBJECTS, LINKING_VERBS, LINKING_VERBS_WITH_AS,
    NEGATIONS, RAISING_VERBS, SHARING_VERBS, TIME_NOUNS, is_function_word,
};
use crate::logic::{Formula, Sort, Term};

/// What a reading costs when it leaves a light object out, and when it takes a phrase to modify the object.
const DROPPED_OBJECT: f32 = 0.08;
const ON_THE_OBJECT: f32 = 0.1;

#[derive(Clone)]
struct Argument {
    preposition: String,
    filler: Filler,
}

#[derive(Clone, Copy)]
enum Filler {
    Word(usize),
    Term(Term),
}

/// A verb with all that hangs on it.
struct Event {
    head: usize,
    subject: Term,
    /// "took over", "is made"
    verb: String,
    /// Dependents that name nothing in particular. They are part of the phrase or else unchecked.
    extras: Vec<usize>,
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
        let idiom = noun.map(|_| Event { head, subject, verb: verb.clone(), extras: extras.clone() });
        arguments.extend(
            noun.map(|at| extras.remove(at))
                .map(|word| Argument { preposition: syntax.preposition(word), filler: Filler::Word(word) }),
        );
        let event = Event { head, subject, verb, extras };

        let Some(first) = arguments.first() else {
            return Formula::Choice(
                ["", "in"].map(|preposition| (0.0, self.edge(&event, preposition, Term::Any, None))).into(),
            );
        };
        let has_object = first.preposition.is_empty();
        let main = self.argument(first, &|this, term| {
            let mut parts = vec![this.edge(&event, &first.preposition, term, None)];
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

    fn argument(&mut self, argument: &Argument, body: &dyn Fn(&mut Self, Term) -> Formula) -> Formula {
        match argument.filler {
            Filler::Word(word) => self.noun_phrase(word, body),
            Filler::Term(term) => body(self, term),
        }
    }

    /// The arguments, object first, and the extras.
    fn arguments(&mut self, head: usize) -> (Vec<Argument>, Vec<usize>) {
        let syntax = self.syntax;
        let (mut arguments, mut extras) = (Vec::new(), Vec::new());
        let stranded =
            syntax.dependents(head).find(|&word| syntax.is_stranded(word) && !syntax.is(word, "compound"));
        for word in self.dependents_with_shared(head) {
            let text = syntax[word].text.as_str();
            let is_nominal = ["obj", "iobj", "obl", "nmod"].iter().any(|relation| syntax.is(word, relation))
                || (syntax.is(word, "xcomp") && !syntax.is_verb(word) && syntax.is_specific(word));
            // A question given as a claim is checked for what it takes for granted, which is not the time or the place.
            let is_only_asked = !self.setting.is_question
                && ["where", "when"].contains(&text)
                && !self.bound.contains_key(&word);
            if Some(word) == stranded || is_only_asked || self.taken.contains(&word) {
                continue;
            } else if word + 2 == head && syntax.says(word + 1, &["-"]) && syntax[word].mention.is_some() {
                arguments.push(Argument { preposition: "in".into(), filler: Filler::Word(word) });
            } else if ["where", "when", "there", "somewhere", "anywhere", "nowhere"].contains(&text)
                && !syntax.is(word, "expl")
            {
                let preposition = stranded.map_or("in", |word| &syntax[word].text).into();
                arguments.extend(
                    (!self.gaps.contains_key(&head))
                        .then_some(Argument { preposition, filler: Filler::Word(word) }),
                );
            } else if is_nominal && (syntax.is_specific(word) || self.shared.contains_key(&word)) {
                let preposition = match syntax.preposition(word) {
                    _ if syntax.is(word, "iobj") => "to".into(),
                    none if none.is_empty() && word < head && stranded.is_some() => {
                        syntax.text(stranded.as_slice())
                    }
                    none if none.is_empty()
                        && syntax.is(word, "obl")
                        && self.linked(word).is_some_and(|m| m.amount.is_some()) =>
                    {
                        "in".into()
                    }
                    preposition => preposition,
                };
                arguments.push(Argument { preposition, filler: Filler::Word(word) });
            } else if is_nominal
                || (["advmod", "xcomp", "compound"].iter().any(|relation| syntax.is(word, relation))
                    && !syntax.is(word, "compound:prt"))
            {
                let is_empty =
                    HARMLESS.has(text) || NEGATIONS.has(text) || (is_function_word(text) && text != "only");
                extras.extend((!is_empty && !syntax.is_specific(word)).then_some(word));
            }
        }
        arguments.extend(self.gaps.get(&head).map(|(preposition, term)| Argument {
            preposition: preposition.clone(),
            filler: Filler::Term(*term),
        }));
        arguments.sort_by_key(|argument| !argument.preposition.is_empty());
        (arguments, extras)
    }

    /// In "wrote and directed Heat" and "was born and died in Cairo", a verb with no argument takes its neighbour's.
    fn dependents_with_shared(&self, head: usize) -> Vec<usize> {
        let syntax = self.syntax;
        let arguments = |verb| syntax.children(verb, &["obj", "obl"]).filter(move |&word| word > verb);
        let mut words: Vec<usize> = syntax.dependents(head).collect();
        if arguments(head).next().is_none() {
            let first = syntax[head].head.filter(|_| syntax.is(head, "conj")).unwrap_or(head);
            let verbs = [first]
                .into_iter()
                .chain(syntax.children(first, &["conj"]).filter(|&verb| syntax.subject(verb).is_none()));
            let later = |verb| arguments(verb).filter(|&word| word > head).collect::<Vec<_>>();
            words.extend(verbs.map(later).find(|found| !found.is_empty()).unwrap_or_default());
        }
        words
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

        let bare = Event { verb: event.verb.clone(), extras: Vec::new(), ..*event };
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
        let together = match object {
            Some(object) => Formula::link(other, &event.verb, object),
            None => self.some(Sort::Entity, |_, thing| {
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

    /// "... went on to direct Heat."
    fn raising(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let raised = syntax.child(head, "xcomp").filter(|&verb| syntax.is_clause(verb))?;
        if !RAISING_VERBS.has_form(&syntax[head].text) && !self.is_closed() {
            return None;
        }
        self.read([head].into_iter().chain(syntax.children(head, &["compound:prt"])));
        Some(self.predicates(raised, subject))
    }

    /// "... became the mayor of Oslo", "... counts as a thriller."
    fn linking(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let complement = self.linked_complement(head).filter(|&word| {
            syntax[word].mention.is_none()
                || self.linked(word).is_some_and(|m| m.is_class)
                || matches!(subject, Term::Variable(_))
        })?;
        self.read([head]);
        let mut parts = vec![self.predicates(complement, subject)];
        // "Became a lawyer in 1990" dates the change, and no other date of the subject's will do.
        let is_dated = syntax
            .dependents(head)
            .chain(syntax.dependents(complement))
            .any(|word| word > complement && syntax[word].is_value);
        if is_dated
            && syntax[complement].mention.is_some()
            && stem(&syntax[head].text) == stem("become")
            && !self.is_closed()
        {
            parts.push(self.unchecked(&[head]));
        }
        for other in
            syntax.children(head, &["obl"]).filter(|&word| word != complement && syntax.is_specific(word))
        {
            let phrase = format!("is {} {}", syntax[complement].text, syntax.preposition(other));
            parts.push(self.noun_phrase(other, &|this, term| this.related(subject, &phrase, term)));
        }
        Some(Formula::and(parts))
    }

    /// What a verb that works as "be" says its subject is.
    pub(super) fn linked_complement(&self, head: usize) -> Option<usize> {
        let syntax = self.syntax;
        let verb = &syntax[head].text;
        let is_naming = LINKING_VERBS.has_form(verb)
            && (syntax.is_passive(head) || syntax.child(head, "xcomp").is_some());
        if is_naming || (BE.has(verb) && syntax.is_verb(head)) {
            return syntax.children(head, &["xcomp", "obj"]).find(|&word| !syntax.is_verb(word));
        }
        let takes_as = LINKING_VERBS_WITH_AS.has_form(verb) && syntax.child(head, "obj").is_none();
        syntax.children(head, &["obl"]).find(|&word| takes_as && syntax.preposition(word) == "as")
    }

    /// "... has a rival that ...", "... has Oslo as its capital."
    fn possession(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let object = syntax.child(head, "obj")?;
        let holds_measure = INCLUDING_VERBS.has_form(&syntax[head].text) && syntax.value_of(object).is_some();
        let has = HAVE.has(&syntax[head].text) || SHARING_VERBS.has_form(&syntax[head].text) || holds_measure;
        let is_role = |word: usize| {
            syntax[word].mention.is_none()
                && (["as", "among"].contains(&syntax.preposition(word).as_str())
                    || (syntax.preposition(word) == "for" && syntax.child(word, "nmod:poss").is_some()))
        };
        let role = syntax.children(head, &["obl"]).chain(syntax.children(object, &["nmod"])).find(|&word| {
            is_role(word)
                && (has
                    || INCLUDING_VERBS.has_form(&syntax[head].text)
                    || syntax.subtree(word).iter().any(|&at| syntax.is(at, "nmod:poss")))
        });
        let is_free = |word: usize| !self.taken.contains(&word) && syntax.value_of(word).is_none();
        let others = syntax
            .children(head, &["obl"])
            .filter(|&word| Some(word) != role && syntax.is_specific(word) && is_free(word));
        if (!has && role.is_none()) || (others.count() > 0 && role.is_none()) {
            return None;
        }
        self.read([head]);
        let Some(role) = role else {
            let measures = syntax.children(head, &["obl"]).filter(|&word| syntax.value_of(word).is_some());
            return Some(Formula::and(
                [object]
                    .into_iter()
                    .chain(measures)
                    .map(|word| self.owned(word, subject))
                    .collect::<Vec<_>>(),
            ));
        };
        let role = syntax.of(role).filter(|_| syntax.says(role, &["one"])).unwrap_or(role);
        self.owners.insert(role, subject);
        self.taken.insert(role);
        Some(self.noun_phrase(object, &|this, term| this.describe(role, term, false)))
    }

    /// What `owner` has, after "has" or "with".
    pub(super) fn owned(&mut self, object: usize, owner: Term) -> Formula {
        for noun in [object].into_iter().chain(self.syntax.children(object, &["conj"])) {
            self.owners.insert(noun, owner);
        }
        self.noun_phrase(object, &|this, term| this.related(owner, "has", term))
    }

    pub(super) fn sort_of(&self, noun: usize) -> Sort {
        let text = self.syntax[noun].text.as_str();
        match text {
            "when" => Sort::Time,
            "how" => Sort::Value,
            "where" | "somewhere" | "anywhere" | "nowhere" => Sort::Place,
            "who" | "whom" | "whose" | "someone" | "somebody" | "nobody" | "anyone" | "whoever" => {
                Sort::Entity
            }
            _ if TIME_NOUNS.has_form(text) => Sort::Time,
            _ if kinds(text) == ["place"] => Sort::Place,
            _ if self.syntax[noun].is_sortal => Sort::Entity,
            _ => Sort::Unknown,
        }
    }
}
