//! What "is" says: a place, a property or a description.

use pgr_program::Comparison;

use super::Lowering;
use crate::lexicon::nouns::SCALES;
use crate::lexicon::words::QUESTION_WORDS;
use crate::rules::link::Basis;
use crate::rules::logic::{Formula, IS_A, RELATED, Term};

impl Lowering<'_> {
    /// "... is in Oslo", "... is native to Peru", "... is a rival of Acme."
    pub(super) fn copula(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let preposition = syntax.preposition(head);
        let is_among = ["among", "as"].contains(&preposition.as_str());
        let main = if let Some(measure) = self.measure(head, subject).or_else(|| self.how_much(head, subject))
        {
            measure
        } else if !preposition.is_empty() && !is_among {
            let literal =
                self.single(head, &|this, term| this.related(subject, &format!("is {preposition}"), term));
            match self.set_phrase(head, subject) {
                Some(idiom) => return Formula::Choice(vec![(0.0, idiom), (0.1, literal)]),
                None => literal,
            }
        } else if syntax.says(head, &["where", "when"])
            && syntax.child(head, "advcl").or(syntax.child(head, "acl")).is_some()
        {
            let clause = syntax.children(head, &["advcl", "acl"]).next().unwrap_or(head);
            self.read([head]);
            return self.relative_clause(clause, subject, "in");
        } else if syntax.says(head, &["where", "when"]) {
            let stranded = syntax.dependents(head).find(|&word| syntax.is_stranded(word));
            let phrase = format!("is {}", stranded.map_or("in", |word| &syntax[word].text));
            self.single(head, &|this, term| this.related(subject, &phrase, term))
        } else if syntax[head].tag == "ADJ" && syntax[head].mention.is_none() {
            return self.adjective(head, subject);
        } else if self.names_one_thing(head) {
            self.single(head, &|this, term| this.same_or_related(subject, term))
        } else {
            return self.role_here(head, subject);
        };
        let others = syntax.children(head, &["obl"]).filter(|&word| syntax.is_specific(word));
        let others: Vec<Formula> = others.map(|word| self.prepositional(word, subject)).collect();
        Formula::and([main].into_iter().chain(others))
    }

    /// "... is 42 m high", "... is 45 m in length", "... is 88 m above sea level."
    fn measure(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let is_before = |&word: &usize| {
            word < head
                && syntax[word].is_value
                && syntax.preposition(word).is_empty()
                && !syntax.is(word, "nsubj")
                && syntax.child(head, "det").is_none()
        };
        let (value, words) = match syntax.dependents(head).find(is_before) {
            Some(value) if syntax[head].mention.is_none() => {
                (value, syntax.children(head, &["case"]).chain(self.qualified(head)).collect())
            }
            _ => (
                head,
                syntax
                    .children(head, &["obl", "nmod", "amod", "advmod"])
                    .filter(|&word| word > head && !syntax.is_specific(word))
                    .flat_map(|word| syntax.subtree(word))
                    .collect::<Vec<_>>(),
            ),
        };
        if !syntax[value].is_value || words.is_empty() {
            return None;
        }
        self.read(words.iter().copied());
        self.has_asides.insert(value);
        let phrases = [
            format!("is {}", syntax.text(&words)),
            format!("has {}", syntax.text(&words).trim_start_matches("in ")),
        ];
        Some(self.single(value, &|_, term| Formula::any_phrase(subject, &phrases, term)))
    }

    /// "... is in charge of Acme", "... is on loan to Rome": the noun is part of the relation.
    fn set_phrase(&mut self, noun: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let specific: Vec<usize> = syntax
            .dependents(noun)
            .filter(|&word| {
                syntax.is_specific(word)
                    && !["nsubj", "conj", "advcl"].iter().any(|relation| syntax.is(word, relation))
            })
            .collect();
        let [object] = specific[..] else { return None };
        if object < noun
            || syntax.is_referring(noun)
            || self.is_quantified(noun)
            || syntax.preposition(object).is_empty()
            || self.shared.contains_key(&noun)
        {
            return None;
        }
        let phrase = format!(
            "is {} {} {}",
            syntax.preposition(noun),
            syntax.text(&self.qualified(noun)),
            syntax.preposition(object)
        );
        Some(self.noun_phrase(object, &|this, term| this.related(subject, &phrase, term)))
    }

    /// "How long is the Nile?"
    fn how_much(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let how = self.syntax.child_saying(head, &["how"])?;
        let scales = SCALES
            .iter()
            .filter(|scale| self.syntax.says(head, &[scale.plain]))
            .map(|scale| scale.phrase.to_string());
        let phrases: Vec<String> =
            [format!("is {}", self.syntax[head].text)].into_iter().chain(scales).collect();
        self.read([head]);
        Some(self.single(how, &|_, term| Formula::any_phrase(subject, &phrases, term)))
    }

    /// "..., where Lima is the capital" makes it the capital of that place.
    fn role_here(&mut self, noun: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let is_bare = syntax[noun].mention.is_none()
            && !syntax
                .children(noun, &["nmod", "obl", "compound"])
                .any(|word| syntax.is_specific(word) || syntax.is(word, "nmod:poss"));
        let gap = self.gaps.get(&noun).map(|(_, term)| *term);
        self.owners.extend(
            self.place
                .or(gap)
                .filter(|_| is_bare && !self.owners.contains_key(&noun))
                .map(|place| (noun, place)),
        );
        self.describe(noun, subject, false)
    }

    /// Whether the word is a name, a pronoun or "who", and so describes nothing.
    pub(super) fn names_one_thing(&self, word: usize) -> bool {
        let is_kind = self.linked(word).is_some_and(|mention| mention.is_class);
        (self.syntax.is_referring(word) || QUESTION_WORDS.has(self.syntax.determiner(word)))
            && !is_kind
            && !self.syntax.says(word, &["someone", "something", "somebody"])
    }

    /// "It is Oslo" equates, and "Heat is French" relates.
    fn same_or_related(&mut self, subject: Term, term: Term) -> Formula {
        let nodes = |term| {
            if let Term::Mention(index) = term { Some(self.setting.mentions[index].nodes()) } else { None }
        };
        let is_adjective =
            matches!(term, Term::Mention(index) if self.setting.mentions[index].basis == Basis::Variant);
        // "Is hard" may be a texture. If it were a class, it would not have come here.
        let is_quality = !self.is_closed()
            && matches!(term, Term::Mention(index) if self.setting.mentions[index].text.starts_with(char::is_lowercase));
        let same = Formula::Compare(subject, Comparison::Equal, term);
        match (nodes(subject), nodes(term)) {
            (Some(left), Some(right)) if left != right => Formula::choice(vec![
                (if is_quality { 0.5 } else { 0.0 }, Formula::link(subject, IS_A, term)),
                (0.1, Formula::link(subject, RELATED, term)),
            ]),
            (None, Some(_)) if is_adjective => {
                Formula::Choice(vec![(0.0, Formula::link(subject, RELATED, term)), (0.5, same)])
            }
            _ => same,
        }
    }

    /// "... is native to Peru", "... is 30 m long", "... is dead."
    fn adjective(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let complements: Vec<usize> = syntax
            .children(head, &["obl", "nmod", "nummod", "obj"])
            .filter(|&word| syntax.is_specific(word))
            .collect();
        let adjective = &syntax[head].text;
        let mut parts = Vec::new();
        for word in complements {
            let phrase = format!("is {adjective} {}", syntax.preposition(word));
            parts.push(self.noun_phrase(word, &|this, term| this.related(subject, phrase.trim(), term)));
        }
        for asked in syntax
            .child_saying(head, &["where", "when"])
            .into_iter()
            .filter(|_| self.setting.is_question && parts.is_empty())
            .collect::<Vec<_>>()
        {
            let phrases = ["in", "to"].map(|preposition| format!("is {adjective} {preposition}"));
            parts.push(self.single(asked, &|_, term| Formula::any_phrase(subject, &phrases, term)));
        }
        if let Some((preposition, term)) = self.gaps.get(&head).cloned() {
            parts.push(self.related(subject, &format!("is {adjective} {preposition}"), term));
        }
        if parts.is_empty() {
            return self.kind(head, subject, false);
        }
        self.read([head]);
        Formula::and(parts)
    }

    /// A phrase with a preposition that says something of `term`: "... in Oslo", "... with a pool."
    pub(super) fn prepositional(&mut self, word: usize, term: Term) -> Formula {
        let syntax = self.syntax;
        let preposition = syntax.preposition(word);
        let role = syntax
            .children(word, &["nmod"])
            .find(|&role| syntax.preposition(role) == "as" && syntax[role].mention.is_none());
        match role {
            Some(role) if preposition == "with" => {
                self.owners.insert(role, term);
                self.taken.insert(role);
                self.noun_phrase(word, &|this, filler| this.describe(role, filler, false))
            }
            _ if preposition == "with" || (preposition == "at" && syntax.value_of(word).is_some()) => {
                self.owned(word, term)
            }
            _ if preposition == "without" => {
                self.read(syntax.child(word, "case"));
                self.owned(word, term).negated_if(true)
            }
            _ => self
                .noun_phrase(word, &|this, filler| this.related(term, &format!("is {preposition}"), filler)),
        }
    }
}
