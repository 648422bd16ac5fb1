//! Which dependents of a verb are its arguments, and by which prepositions.

use super::Lowering;
use crate::lexicon::words::{HARMLESS, NEGATIONS, is_function_word};
use crate::rules::logic::{Formula, Term};

#[derive(Clone)]
pub(super) struct Argument {
    pub(super) preposition: String,
    pub(super) filler: Filler,
}

#[derive(Clone, Copy)]
pub(super) enum Filler {
    Word(usize),
    Term(Term),
}

impl Lowering<'_> {
    pub(super) fn argument(
        &mut self,
        argument: &Argument,
        body: &dyn Fn(&mut Self, Term) -> Formula,
    ) -> Formula {
        match argument.filler {
            Filler::Word(word) => self.noun_phrase(word, body),
            Filler::Term(term) => body(self, term),
        }
    }

    /// The arguments, object first, and the extras.
    pub(super) fn arguments(&mut self, head: usize) -> (Vec<Argument>, Vec<usize>) {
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
                // "Makes 9 tonnes of brie" is not to make 9 tonnes and to make brie.
                let is_measured = syntax.preposition(word) == "of"
                    && syntax.child(head, "obj").is_some_and(|object| syntax[object].is_value);
                if is_measured && !self.is_closed() {
                    continue;
                }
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
}
