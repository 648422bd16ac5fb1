//! A parsed text, with the questions that the rules ask of it.

use std::ops::Range;

use pgr_english::Tree;

use super::Setting;
use crate::lexicon::meanings::is_ordinary;
use crate::lexicon::nouns::is_sortal;
use crate::lexicon::words::{
    EMPTY_INDEFINITES, INDEFINITES, NEGATIONS, PREPOSITIONS, PRONOUNS, QUESTION_WORDS, RELATIVES,
};
use crate::rules::link::{Basis, Linked};
use crate::rules::sentence::Sentence;

pub(super) struct Node {
    pub(super) text: String,
    pub(super) span: Range<usize>,
    pub(super) mention: Option<usize>,
    pub(super) tag: String,
    pub(super) relation: String,
    pub(super) head: Option<usize>,
    pub(super) sentence: usize,
    /// It is a date or a number.
    pub(super) is_value: bool,
    /// It is a name with a capital, or one that is no class.
    pub(super) is_proper: bool,
    /// It is a noun that says only what kind of thing something is.
    pub(super) is_sortal: bool,
    children: Vec<usize>,
}

/// The trees of all the sentences. A word is a position in `nodes`.
pub(super) struct Syntax {
    pub(super) nodes: Vec<Node>,
}

impl std::ops::Index<usize> for Syntax {
    type Output = Node;

    fn index(&self, word: usize) -> &Node {
        &self.nodes[word]
    }
}

impl Syntax {
    pub(super) fn new(setting: &Setting, trees: &[&Tree]) -> Self {
        let Setting { sentences, mentions, .. } = setting;
        let mut nodes: Vec<Node> = Vec::new();
        for (sentence, (Sentence { words, .. }, tree)) in sentences.iter().zip(trees).enumerate() {
            let offset = nodes.len();
            nodes.extend(words.iter().zip(&tree.arcs).enumerate().map(|(place, (word, arc))| Node {
                text: word.text.clone(),
                span: word.span.clone(),
                mention: word.mention,
                tag: arc.tag.clone(),
                relation: arc.relation.clone(),
                head: arc.head.map(|head| head + offset),
                sentence,
                is_value: word.mention.is_some_and(|mention| mentions[mention].is_value),
                is_proper: word.mention.is_some_and(|mention| {
                    !mentions[mention].is_class
                        || (place > 0 && mentions[mention].text.starts_with(char::is_uppercase))
                }),
                is_sortal: is_sortal(&word.text) || setting.kind_words.contains(&word.text),
                children: Vec::new(),
            }));
        }
        for word in 0..nodes.len() {
            if let Some(head) = nodes[word].head {
                nodes[head].children.push(word);
            }
        }
        let mut syntax = Self { nodes };
        for word in 0..syntax.nodes.len() {
            if syntax[word].mention.is_some_and(|mention| {
                !syntax.bears_out(word, &mentions[mention])
                    || (setting.shuns_ordinary && mentions[mention].is_ordinary())
            }) {
                (syntax.nodes[word].mention, syntax.nodes[word].is_proper) = (None, false);
            }
        }
        syntax.repair();
        syntax
    }

    /// Moves a word, with all under it.
    pub(super) fn attach(&mut self, word: usize, head: usize, relation: String) {
        if let Some(former) = self.nodes[word].head.replace(head) {
            self.nodes[former].children.retain(|&child| child != word);
        }
        self.nodes[word].relation = relation;
        self.nodes[head].children.push(word);
        self.nodes[head].children.sort_unstable();
    }

    /// The value of a noun that names a measure: "a length of 5 m", "a 5 m length", "the code 404".
    pub(super) fn value_of(&self, noun: usize) -> Option<usize> {
        let is_measure = |word: usize| word > noun || self[word].text.is_empty();
        let candidates = self
            .of(noun)
            .into_iter()
            .chain(self.children(noun, &["appos", "flat", "nummod", "compound", "amod", "nmod:unmarked"]));
        candidates
            .into_iter()
            .find(|&word| self[word].is_value && is_measure(word))
            .filter(|_| self[noun].mention.is_none() && !self.is_verb(noun))
    }

    /// Whether a word that may be a name is used as one.
    fn bears_out(&self, word: usize, mention: &Linked) -> bool {
        let node = &self[word];
        let has_owner = self.child(word, "nmod:poss").is_some() || self.of(word).is_some();
        let is_qualified = self.children(word, &["amod", "compound"]).next().is_some();
        match mention.basis {
            _ if !mention.is_tentative => true,
            Basis::Absent => node.tag == "PROPN",
            _ if !["NOUN", "PROPN", "ADJ"].contains(&node.tag.as_str()) => false,
            Basis::Partial => (!is_qualified || mention.is_class) && node.tag != "ADJ",
            _ if mention.is_class || !is_ordinary(&node.text) => true,
            // "A film" and "the film Heat" use the everyday noun, whatever the graph has under that name.
            _ => {
                let is_counted =
                    self.children(word, &["det", "nummod"]).any(|word| !self.says(word, &["the"]));
                let is_modified = self
                    .children(word, &["acl", "appos", "amod", "compound", "nmod", "flat"])
                    .next()
                    .is_some();
                let is_label = self.is(word, "compound")
                    && self[word].head.is_some_and(|head| {
                        self[head].mention.is_some() || is_sortal(&node.text) == is_sortal(&self[head].text)
                    });
                !(has_owner
                    || is_counted
                    || is_modified
                    || is_label
                    || self.is(word, "nsubj")
                    || self.is(word, "nsubj:pass"))
            }
        }
    }

    /// The dependents with one of these relations. A relation covers its subtypes.
    pub(super) fn children<'a>(
        &'a self,
        word: usize,
        relations: &'a [&str],
    ) -> impl Iterator<Item = usize> + 'a {
        self.dependents(word).filter(|&child| relations.iter().any(|relation| self.is(child, relation)))
    }

    pub(super) fn dependents(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        self[word].children.iter().copied()
    }

    pub(super) fn child(&self, word: usize, relation: &str) -> Option<usize> {
        self.dependents(word).find(|&child| self.is(child, relation))
    }

    pub(super) fn child_saying(&self, word: usize, texts: &[&str]) -> Option<usize> {
        self.dependents(word).find(|&child| self.says(child, texts))
    }

    pub(super) fn is(&self, word: usize, relation: &str) -> bool {
        self[word]
            .relation
            .strip_prefix(relation)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
    }

    pub(super) fn says(&self, word: usize, texts: &[&str]) -> bool {
        texts.contains(&self[word].text.as_str())
    }

    /// The word and everything under it, in order.
    pub(super) fn subtree(&self, word: usize) -> Vec<usize> {
        let mut words = vec![word];
        let mut next = 0;
        while let Some(&at) = words.get(next) {
            words.extend(self.dependents(at));
            next += 1;
        }
        words.sort_unstable();
        words
    }

    pub(super) fn span(&self, words: &[usize]) -> Range<usize> {
        let spans = || words.iter().map(|&word| &self[word].span);
        spans().map(|span| span.start).min().unwrap_or(0)..spans().map(|span| span.end).max().unwrap_or(0)
    }

    pub(super) fn text(&self, words: &[usize]) -> String {
        let words = words.iter().filter(|&&word| self[word].tag != "PUNCT");
        words.map(|&word| self[word].text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The word's preposition. A conjunct without one shares the first conjunct's.
    pub(super) fn preposition(&self, word: usize) -> String {
        let cases = self.children(word, &["case"]).filter(|&case| !self.says(case, &["'s"]));
        let words: Vec<usize> = cases.flat_map(|case| self.subtree(case)).collect();
        match self[word].head {
            Some(first) if words.is_empty() && self.is(word, "conj") && !self.is_clause(word) => {
                self.preposition(first)
            }
            _ => self.text(&words),
        }
    }

    /// The dependent after "of".
    pub(super) fn of(&self, word: usize) -> Option<usize> {
        self.children(word, &["nmod", "obl"]).find(|&child| self.preposition(child) == "of")
    }

    pub(super) fn determiner(&self, word: usize) -> &str {
        self.child(word, "det").map_or("", |determiner| &self[determiner].text)
    }

    pub(super) fn subject(&self, word: usize) -> Option<usize> {
        self.children(word, &["nsubj"]).last()
    }

    pub(super) fn is_verb(&self, word: usize) -> bool {
        self[word].mention.is_none() && ["VERB", "VBN", "VBG", "AUX"].contains(&self[word].tag.as_str())
    }

    pub(super) fn is_clause(&self, word: usize) -> bool {
        self.is_verb(word) || self.children(word, &["cop", "nsubj"]).next().is_some()
    }

    /// A preposition whose noun has moved away: "the town she was born in".
    pub(super) fn is_stranded(&self, word: usize) -> bool {
        PREPOSITIONS.has(&self[word].text)
            && self[word].children.is_empty()
            && !self.is(word, "case")
            && !self.is(word, "mark")
    }

    /// Whether the word refers to something with no help from a noun.
    pub(super) fn is_referring(&self, word: usize) -> bool {
        let node = &self[word];
        let is_pronoun = [&PRONOUNS, &RELATIVES, &QUESTION_WORDS, &INDEFINITES, &EMPTY_INDEFINITES]
            .iter()
            .any(|list| list.has(&node.text));
        node.mention.is_some()
            || (is_pronoun
                && !self.is(word, "mark")
                && !(self.is(word, "nmod:poss") && PRONOUNS.has(&node.text)))
    }

    /// Whether a phrase is about something in particular, as "in Oslo" is and "by birth" is not.
    pub(super) fn is_specific(&self, word: usize) -> bool {
        self.subtree(word)
            .into_iter()
            .any(|at| self.is_referring(at) || self.says(at, &["same", "more", "fewer"]))
    }

    pub(super) fn negations(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        self.dependents(word).filter(|&child| NEGATIONS.has(&self[child].text))
    }

    /// The verb as a phrase starts with it: "founded", or "is founded".
    pub(super) fn voiced(&self, verb: usize) -> String {
        format!("{}{}", if self.is_passive(verb) { "is " } else { "" }, self[verb].text)
    }

    pub(super) fn is_passive(&self, verb: usize) -> bool {
        let has = |relation| self.child(verb, relation).is_some();
        let is_participle = self[verb].tag == "VBN" && !self[verb].text.ends_with('s');
        match self[verb].head {
            _ if has("aux:pass") || has("obl:agent") => true,
            _ if has("aux")
                || has("obj")
                || (self.is(verb, "acl")
                    && self.children(verb, &["nsubj"]).any(|subject| self[subject].mention.is_some())) =>
            {
                false
            }
            Some(first) if self.is(verb, "conj") && !has("nsubj") && self.is_verb(first) => {
                is_participle && (self.is_passive(first) || self.child(first, "aux").is_none())
            }
            _ => is_participle,
        }
    }
}
