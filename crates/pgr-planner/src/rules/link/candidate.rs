//! Whether words that spell a node's name are meant as that name, by their capitals and by how ordinary they are.

use std::ops::Range;

use pgr_graph::{Direction, GraphError, NodeId};

use super::{Basis, Linked, Linker, Text};
use crate::lexicon::stems::root;
use crate::lexicon::words::{ARTICLES, FILLERS, PREPOSITIONS, is_function_word};

/// What speaks for and against a span's being a name.
struct Signs {
    basis: Basis,
    /// Its words that are not grammar.
    content: usize,
    is_cased: bool,
    /// It is in quotes, or has a capital that does not start a sentence.
    is_marked: bool,
    is_capitalised: bool,
    /// The graph writes it with capitals, and a text that uses them does not.
    lacks_capitals: bool,
    starts_with_article: bool,
    has_grammar_at_end: bool,
    /// It has a word that is not everyday English.
    is_rare: bool,
    says_relation: bool,
    /// Whether its nodes are the subject of any fact, and whether they are a class.
    has_facts: bool,
    is_class: bool,
}

impl Signs {
    /// None if it is no name. A tentative one is parsed as an ordinary word, and counts if it is then a noun.
    fn is_tentative(&self) -> Option<bool> {
        let Self { basis, content, is_cased, is_marked, is_rare, has_facts, is_class, .. } = *self;
        let is_padded_word = self.has_grammar_at_end && content < 2;
        let is_chance_match =
            (basis >= Basis::Misspelt && !is_class) || (has_facts && (content < 2 || !is_rare));
        let is_tentative = match content {
            _ if is_marked && basis != Basis::Partial && !self.has_grammar_at_end => false,
            0 => return None,
            _ if is_padded_word && is_cased && !self.starts_with_article => return None,
            _ if is_marked => false,
            _ if is_padded_word && (is_cased || !is_rare) => return None,
            _ if self.lacks_capitals && is_chance_match => return None,
            1 => !is_rare || basis == Basis::Partial || !(has_facts || self.is_capitalised),
            _ => !is_rare && !has_facts && !is_class && self.says_relation,
        };
        let is_relation_word = content > 1 || (self.says_relation && !is_class);
        Some(is_tentative).filter(|_| !(is_tentative && is_relation_word && !has_facts))
    }
}

impl Linker<'_> {
    pub(super) fn candidate(
        &self,
        text: &Text,
        span: &Range<usize>,
        nodes: Vec<NodeId>,
        basis: Basis,
    ) -> Result<Option<Linked>, GraphError> {
        // O+ is not O-, though a name's key drops the sign.
        let after = &text.source[text.tokens[span.end - 1].span.end..];
        let rest = after.trim_start_matches(['+', '-', '#']);
        let nodes = match &after[..after.len() - rest.len()] {
            "" => nodes,
            _ if rest.starts_with(char::is_alphanumeric) => nodes,
            sign => self.named(&nodes, |name| !name.ends_with(['+', '-', '#']) || name.ends_with(sign))?,
        };
        if nodes.is_empty() {
            return Ok(None);
        }
        let words: Vec<usize> = span.clone().filter(|&at| text.tokens[at].is_word()).collect();
        let signs = self.signs(text, span, &words, &nodes, basis)?;
        let first = text.lower(span.start);
        let is_opener = words.len() == 1 && text.starts_sentence(span.start) && FILLERS.has(first);
        let is_everyday = !signs.is_rare && !signs.is_class && !signs.has_facts;
        let is_synonym = basis == Basis::Variant && words.len() == 1 && is_everyday && !first.ends_with('s');
        // "Above sea level" may be some node's text, but in a sentence it is a phrase.
        let is_phrase = PREPOSITIONS.has(first)
            && text.is_cased
            && !signs.is_marked
            && !signs.is_capitalised
            && !signs.has_facts;
        let Some(is_tentative) = signs.is_tentative().filter(|_| !(is_opener || is_synonym || is_phrase))
        else {
            return Ok(None);
        };
        Ok(Some(Linked { choices: self.things(nodes)?, basis, is_tentative, ..text.mention(span.clone()) }))
    }

    fn signs(
        &self,
        text: &Text,
        span: &Range<usize>,
        words: &[usize],
        nodes: &[NodeId],
        basis: Basis,
    ) -> Result<Signs, GraphError> {
        let content: Vec<&str> =
            words.iter().map(|&at| text.lower(at)).filter(|word| !is_function_word(word)).collect();
        let has_inner_capital = |at: usize| text.is_capitalised(at) && !text.starts_sentence(at);
        let is_grammar = |at: usize| is_function_word(text.lower(at)) && !has_inner_capital(at);
        let ends_in_lower_case = |name: &str| {
            name.split(' ').next_back().is_some_and(|last| !last.starts_with(char::is_uppercase))
        };
        let is_common_noun = !self.named(nodes, ends_in_lower_case)?.is_empty();
        let profile = self.schema.profile(nodes.to_vec())?;
        Ok(Signs {
            basis,
            content: content.len(),
            is_cased: text.is_cased,
            is_marked: text.is_enclosed(span, "\"", "\"")
                || words.iter().any(|&at| has_inner_capital(at) && text.lower(at) != "i"),
            is_capitalised: text.is_capitalised(span.start),
            lacks_capitals: text.is_cased
                && !is_common_noun
                && !words.iter().any(|&at| text.is_capitalised(at)),
            starts_with_article: ARTICLES.has(text.lower(span.start)),
            has_grammar_at_end: matches!(*words, [first, .., last] if is_grammar(first) || is_grammar(last)),
            is_rare: content.iter().any(|word| self.is_rare(word)),
            says_relation: content.iter().all(|word| !self.schema.with_root(&root(word)).is_empty()),
            has_facts: profile.roles().any(|role| role.direction == Direction::Forward)
                && !self.schema.is_in_hierarchy(&profile),
            is_class: self.schema.is_class(&profile),
        })
    }
}
