//! Candidate mentions: every stretch of words that could be the name of a node.

use std::ops::Range;

use pgr_graph::{Direction, GraphError, NodeId, name_key};

use super::{Basis, Linked, Linker, Text, base_name};
use crate::lexicon::meanings::is_ordinary;
use crate::lexicon::stems::{root, singulars};
use crate::lexicon::words::{FILLERS, HARMLESS, is_function_word};
use crate::lexicon::{nouns, places};
use crate::rules::schema::Role;

/// Tokens in the longest name that is looked up, and in the longest that may be inexact.
const LONGEST_NAME: usize = 20;
const LONGEST_INEXACT_NAME: usize = 6;
/// A word in more names than this says what kind of thing they are, and picks none out.
pub(super) const MOST_NAMESAKES: usize = 24;
const MOST_IN_CLASS: usize = 200;
/// Letters in the shortest word in which a slip is forgiven.
const SHORTEST_MISSPELT: usize = 5;

impl Linker<'_> {
    /// Every candidate that does not overlap `taken`. They may overlap each other.
    pub(super) fn names(&self, text: &Text, taken: &[Linked]) -> Result<Vec<Linked>, GraphError> {
        let words: Vec<usize> = (0..text.tokens.len()).filter(|&at| text.tokens[at].is_word()).collect();
        let spans: Vec<Range<usize>> = (0..words.len())
            .flat_map(|first| {
                words[first..]
                    .iter()
                    .map(|last| words[first]..last + 1)
                    .take_while(|span| span.len() <= LONGEST_NAME)
                    .collect::<Vec<_>>()
            })
            .filter(|span| !taken.iter().any(|mention| mention.overlaps(span)))
            .collect();
        let keys: Vec<(usize, String, Basis)> = (spans.iter().enumerate())
            .flat_map(|(index, span)| {
                keys(text, span).into_iter().map(move |(key, basis)| (index, key, basis))
            })
            .collect();
        let found =
            self.schema.graph.find_names(&keys.iter().map(|(_, key, _)| key.as_str()).collect::<Vec<_>>())?;

        let mut names: Vec<Linked> = Vec::new();
        for ((index, key, basis), nodes) in keys.iter().zip(found) {
            let span = &spans[*index];
            if names.last().is_none_or(|name| name.tokens != *span) {
                names.extend(match self.aliases.get(key) {
                    Some(taught) => Some(Linked {
                        choices: vec![taught.clone()],
                        basis: Basis::Exact,
                        ..text.mention(span.clone())
                    }),
                    None => self.candidate(text, span, nodes, *basis)?,
                });
            }
        }
        for span in spans.iter().filter(|span| self.schema.has_practices && span.len() == 1) {
            if names.iter().all(|name| name.tokens != *span) {
                names.extend(self.practitioner(text, span)?);
            }
        }
        let settled: Vec<_> =
            names.iter().filter(|name| !name.is_tentative).map(|name| name.tokens.clone()).collect();
        for span in spans.iter().filter(|span| span.len() <= LONGEST_INEXACT_NAME) {
            let is_settled = |at| settled.iter().any(|name| name.contains(&at));
            let is_distinctive = |at: usize| {
                text.tokens[at].is_word()
                    && (self.is_rare(text.lower(at))
                        || (text.is_capitalised(at) && !text.starts_sentence(at)))
            };
            let has_content_at_ends =
                [span.start, span.end - 1].iter().all(|&at| !is_function_word(text.lower(at)));
            if has_content_at_ends && span.clone().any(|at| !is_settled(at) && is_distinctive(at)) {
                names.extend(self.inexact(text, span)?);
            } else if span.len() == 1 && !is_function_word(text.lower(span.start)) {
                // A surname may be a title or a tag too, and an everyday word may be part of a class's name.
                match names.iter_mut().find(|name| name.tokens == *span) {
                    Some(name)
                        if is_distinctive(span.start)
                            && name.basis == Basis::Exact
                            && text.is_capitalised(span.start)
                            && places::names(&name.text, &name_key(&name.text)).is_empty() =>
                    {
                        let surname = format!(" {}", name_key(&name.text));
                        let others = self.shortened(text, span, false, &name.nodes())?;
                        let others =
                            self.things(self.named(&others, |name| name_key(name).ends_with(&surname))?)?;
                        name.fallbacks = others.len();
                        name.choices.extend(others);
                    }
                    None if !is_settled(span.start) => {
                        let nodes =
                            self.schema.graph.find_words(&name_key(text.lower(span.start)), MOST_IN_CLASS)?;
                        let classes =
                            if nodes.len() > MOST_NAMESAKES { self.classes(&nodes)? } else { Vec::new() };
                        names.extend(self.candidate(text, span, classes, Basis::Partial)?);
                    }
                    _ => {}
                }
            }
        }
        Ok(names)
    }

    /// "A guitarist" is of the class of those whose instrument is the guitar.
    fn practitioner(&self, text: &Text, span: &Range<usize>) -> Result<Option<Linked>, GraphError> {
        let keys = nouns::practices(text.lower(span.start));
        if keys.is_empty() {
            return Ok(None);
        }
        let nodes = self.schema.graph.find_names(&Vec::from_iter(keys.iter().map(String::as_str)))?.concat();
        let is_practised = |role: Role| {
            role.direction == Direction::Backward && self.schema.relation(role.relation).is_practice
        };
        let is_meant = !nodes.is_empty() && self.schema.profile(nodes.clone())?.roles().any(is_practised);
        let basis = Basis::Variant;
        Ok(is_meant.then(|| Linked {
            choices: vec![nodes],
            basis,
            is_class: true,
            ..text.mention(span.clone())
        }))
    }

    /// Whether the word is neither grammar, everyday English for a relation, nor in a relation's name.
    pub(super) fn is_rare(&self, word: &str) -> bool {
        !(is_function_word(word)
            || HARMLESS.has(word)
            || FILLERS.has(word)
            || is_ordinary(word)
            || !self.schema.with_root(&root(word)).is_empty())
    }

    fn inexact(&self, text: &Text, span: &Range<usize>) -> Result<Option<Linked>, GraphError> {
        let key = name_key(text.slice(span));
        let is_place = !places::names(text.slice(span), &key).is_empty();
        if !key.contains(char::is_alphabetic) {
            return Ok(None);
        }
        let short = self.shortened(text, span, is_place, &[])?;
        if !short.is_empty() {
            return self.candidate(text, span, short, Basis::Partial);
        }
        if is_place || key.len() < SHORTEST_MISSPELT || (span.len() == 1 && !text.is_capitalised(span.start))
        {
            return Ok(None);
        }
        if !self.may_be_misspelt(&key)? {
            return Ok(None);
        }
        let nodes = self.schema.graph.find_misspelt(&key, MOST_NAMESAKES)?;
        self.candidate(
            text,
            span,
            self.named(&nodes, |name| is_typo(&key, &name_key(name)))?,
            Basis::Misspelt,
        )
    }

    /// A slip is in one word, so some name has all the others. That is far quicker to look up than every slip.
    fn may_be_misspelt(&self, key: &str) -> Result<bool, GraphError> {
        let words: Vec<&str> = key.split(' ').collect();
        for slip in (0..words.len()).filter(|&at| words[at].len() + 1 >= SHORTEST_MISSPELT) {
            let others = [&words[..slip], &words[slip + 1..]].concat().join(" ");
            if others.is_empty() || !self.schema.graph.find_words(&others, 1)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The nodes whose names the span is short for.
    fn shortened(
        &self,
        text: &Text,
        span: &Range<usize>,
        is_place: bool,
        except: &[NodeId],
    ) -> Result<Vec<NodeId>, GraphError> {
        let written = name_key(text.slice(span));
        let is_plain =
            !is_place && !span.clone().any(|at| text.lower(at) == "," || is_function_word(text.lower(at)));
        for key in [written.clone()].into_iter().chain(singulars(&written)) {
            let recent =
                self.named(self.earlier, |name| is_plain && is_short_for(&key, &name_key(base_name(name))))?;
            let mut nodes =
                if recent.is_empty() { self.schema.graph.find_words(&key, MOST_IN_CLASS)? } else { recent };
            nodes.retain(|node| !except.contains(node));
            if nodes.len() > MOST_NAMESAKES {
                return self.classes(&nodes);
            }
            // Only common nouns and products have plurals.
            let is_inflectable = |name: &str| {
                key == written
                    || !text.is_capitalised(span.start)
                    || !name.contains(char::is_uppercase)
                    || span.len() > 1
            };
            let mut short =
                self.named(&nodes, |name| name_key(base_name(name)) == key && is_inflectable(name))?;
            if short.is_empty() && is_plain {
                short = self.named(&nodes, |name| {
                    is_short_for(&key, &name_key(base_name(name))) && is_inflectable(name)
                })?;
            }
            if !short.is_empty() {
                return Ok(short);
            }
        }
        Ok(Vec::new())
    }

    /// A word in many names may be the name of their class: "medicine" for "Physiology or Medicine".
    fn classes(&self, nodes: &[NodeId]) -> Result<Vec<NodeId>, GraphError> {
        let degrees = self.schema.graph.degrees(nodes)?;
        let is_class = |degrees: &[pgr_graph::Degree]| {
            degrees.iter().any(|degree| {
                degree.direction == Direction::Backward
                    && self.schema.relation(degree.relation).classifies
                    && degree.edges * 2 >= nodes.len() as u64
            })
        };
        Ok(nodes
            .iter()
            .zip(&degrees)
            .filter(|(_, degrees)| is_class(degrees))
            .map(|(node, _)| *node)
            .collect())
    }

    pub(super) fn named(
        &self,
        nodes: &[NodeId],
        accepts: impl Fn(&str) -> bool,
    ) -> Result<Vec<NodeId>, GraphError> {
        let described = nodes.iter().zip(self.schema.graph.nodes(nodes)?);
        Ok(described
            .filter(|(_, node)| node.names.iter().any(|name| accepts(name)))
            .map(|(id, _)| *id)
            .collect())
    }
}

/// The keys under which a span may be stored, surest first.
fn keys(text: &Text, span: &Range<usize>) -> Vec<(String, Basis)> {
    let written = text.slice(span);
    let key = name_key(written);
    let mut variants = Vec::new();
    if span.len() <= LONGEST_INEXACT_NAME && text.lower(span.end - 1) != "'s" {
        let (start, last) = key
            .rsplit_once(' ')
            .map_or((String::new(), key.as_str()), |(start, last)| (format!("{start} "), last));
        let singulars: Vec<String> =
            singulars(last).into_iter().map(|singular| format!("{start}{singular}")).collect();
        variants.extend(places::names(written, &key).into_iter().map(name_key));
        variants.extend(singulars.clone());
        for key in singulars.iter().chain([&key]) {
            let words: Vec<&str> = key.split(' ').collect();
            for (at, word) in words.iter().enumerate() {
                let with = |other: &str| [&words[..at], &[other], &words[at + 1..]].concat().join(" ");
                variants.extend(nouns::synonyms(word).iter().map(|other| with(other)));
            }
        }
        if !span.clone().any(|at| is_function_word(text.lower(at)) || text.lower(at) == ",")
            && key.contains(char::is_alphabetic)
        {
            variants
                .extend(key.match_indices(' ').map(|(at, _)| format!("{}{}", &key[..at], &key[at + 1..])));
        }
        variants.extend(text.is_capitalised(span.start).then(|| format!("the {key}")));
    }
    [(key, Basis::Exact)].into_iter().chain(variants.into_iter().map(|key| (key, Basis::Variant))).collect()
}

/// Whether `short` is some of a name's words, in order, with its first or its last: a surname, say.
fn is_short_for(short: &str, name: &str) -> bool {
    let name = name.strip_prefix("the ").unwrap_or(name);
    let mut rest = name.split(' ');
    let is_in_order = short.split(' ').all(|word| rest.any(|own| own == word));
    // "Harvard" is short for "Harvard University", but "Kyoto" is not for "Battle of Kyoto".
    let drops_grammar = name.split(' ').any(|word| {
        is_function_word(word) && word.len() > 1 && word != "am" && !short.split(' ').any(|own| own == word)
    });
    let keeps_an_end = short.split(' ').next() == name.split(' ').next()
        || short.rsplit(' ').next() == name.rsplit(' ').next();
    is_in_order && keeps_an_end && !drops_grammar
}

/// A slip in a long word is a typo. In a number or a short word it makes another name: "Apollo 13", "Henry VI".
fn is_typo(written: &str, name: &str) -> bool {
    let mut differing = written.split(' ').zip(name.split(' ')).filter(|(a, b)| a != b);
    let is_slip = |(a, b): (&str, &str)| {
        a.len().max(b.len()) >= SHORTEST_MISSPELT
            && ![a, b].iter().any(|word| word.contains(char::is_numeric))
            && a.chars().next() == b.chars().next()
    };
    strsim::osa_distance(written, name) == 1 && differing.next().is_some_and(is_slip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namesake_is_no_typo() {
        assert!(is_typo("yuri gagrain", "yuri gagarin"));
        assert!(!is_typo("apollo 13", "apollo 12"));
        assert!(!is_typo("henry vi", "henry vii"));
    }
}
