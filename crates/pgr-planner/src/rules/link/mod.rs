//! Link: finds the names and values in a text, and the nodes that they may stand for.

mod amount;
mod candidate;
mod given;
mod names;
mod numbers;
mod runs;
mod times;

use std::collections::HashMap;
use std::ops::Range;

use pgr_english::Token;
use pgr_graph::{GraphError, NodeId, name_key};

pub(crate) use self::amount::{Amount, tidy};
pub(crate) use self::numbers::spelt as spelt_number;
pub(crate) use self::times::month as month_number;
use crate::World;
use crate::lexicon::words::FILLERS;
use crate::rules::schema::Schema;

/// How a mention came by its nodes, surest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    Given,
    Exact,
    /// A plural, a demonym, a synonym.
    Variant,
    Misspelt,
    /// Some words of a longer name.
    Partial,
    #[default]
    Absent,
}

/// A name or a value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linked {
    pub(crate) text: String,
    /// Empty for a given entity that the text does not name.
    pub(crate) tokens: Range<usize>,
    /// The different things that it may be, each with all the nodes that stand for that thing.
    pub(crate) choices: Vec<Vec<NodeId>>,
    pub(crate) amount: Option<Amount>,
    pub(crate) basis: Basis,
    /// It may be an ordinary word, so it is parsed as one and counts only if it turns out to be a noun.
    pub(crate) is_tentative: bool,
    pub(crate) is_class: bool,
    /// It only repeats a part of a given entity, and says nothing more.
    pub(crate) is_echo: bool,
    /// It is a date or a number, by the text or by its node.
    pub(crate) is_value: bool,
    /// How many of the last `choices` only have these words in a longer name.
    pub(crate) fallbacks: usize,
}

impl Linked {
    pub(crate) fn nodes(&self) -> Vec<NodeId> {
        self.choices.concat()
    }

    /// Whether it is a given entity that a pronoun or a description may stand for.
    pub(crate) fn is_unnamed_thing(&self) -> bool {
        self.tokens.is_empty() && !self.choices.is_empty() && !self.is_value
    }

    /// Whether it is an everyday noun that happens to be a node.
    pub(crate) fn is_ordinary(&self) -> bool {
        self.is_tentative
            && !self.is_class
            && !self.choices.is_empty()
            && crate::lexicon::meanings::is_ordinary(&self.text.to_lowercase())
    }

    fn overlaps(&self, tokens: &Range<usize>) -> bool {
        self.tokens.start < tokens.end && tokens.start < self.tokens.end
    }
}

/// A text and its tokens.
pub(crate) struct Text<'a> {
    pub(crate) source: &'a str,
    pub(crate) tokens: Vec<Token>,
    /// Whether capitals mark names in it. They do not in a text that is all lower case, or all capitals.
    is_cased: bool,
}

impl<'a> Text<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        let is_cased = source.contains(char::is_uppercase) && source.contains(char::is_lowercase);
        Self { source, tokens: pgr_english::tokenize(source), is_cased }
    }

    pub(crate) fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens
            .get(tokens.clone())
            .and_then(|run| Some(run.first()?.span.start..run.last()?.span.end))
            .unwrap_or(0..0)
    }

    /// Every date and number. They may overlap.
    pub(crate) fn amounts(&self) -> Vec<Linked> {
        let amounts = (0..self.tokens.len()).filter_map(|start| {
            let (amount, end) = times::read(self, start).or_else(|| numbers::read(self, start))?;
            Some(Linked { amount: Some(amount), basis: Basis::Exact, ..self.mention(start..end) })
        });
        amounts.collect()
    }

    fn slice(&self, tokens: &Range<usize>) -> &'a str {
        &self.source[self.span(tokens)]
    }

    fn lower(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.lower)
    }

    fn lowers(&self, from: usize) -> Vec<&str> {
        self.tokens.iter().skip(from).take(8).map(|token| token.lower.as_str()).collect()
    }

    fn is_capitalised(&self, at: usize) -> bool {
        self.is_cased && self.slice(&(at..at + 1)).starts_with(char::is_uppercase)
    }

    fn starts_sentence(&self, at: usize) -> bool {
        // "Well, A planet ..." keeps the capital that it had without its opener.
        let follows_opener = || {
            let opener = if self.lower(at - 1) == "," { at.checked_sub(2) } else { Some(at - 1) };
            opener == Some(0) && FILLERS.has(self.lower(0)) && self.lower(at) == "a"
        };
        at == 0 || [".", "!", "?", ":"].contains(&self.lower(at - 1)) || follows_opener()
    }

    fn is_enclosed(&self, tokens: &Range<usize>, open: &str, close: &str) -> bool {
        tokens.start > 0 && self.lower(tokens.start - 1) == open && self.lower(tokens.end) == close
    }

    fn mention(&self, tokens: Range<usize>) -> Linked {
        Linked { text: self.slice(&tokens).into(), tokens, ..Linked::default() }
    }
}

pub(crate) struct Linker<'a> {
    pub(crate) schema: &'a Schema,
    /// The user's aliases, by name key.
    pub(crate) aliases: &'a HashMap<String, Vec<NodeId>>,
    /// What earlier sentences were about, the most salient first.
    pub(crate) earlier: &'a [NodeId],
}

impl Linker<'_> {
    /// The mentions, in order, and then the given entities that the text does not name.
    pub(crate) fn link(
        &self,
        text: &Text,
        entities: &[String],
        world: World,
    ) -> Result<Vec<Linked>, GraphError> {
        let amounts = text.amounts();
        let (mut mentions, mut unnamed) = self.align(text, entities, &amounts)?;
        let mut found = self.bracketed(text)?;
        let mut names = self.names(text, &mentions)?;
        // Where the entities are all given, an ordinary word that happens to be a node is not one of them.
        if !entities.is_empty() && world == World::Closed {
            names.retain(|name| {
                !name.is_tentative
                    && name.tokens.clone().any(|at| text.is_capitalised(at) && self.is_rare(text.lower(at)))
            });
        }
        names.extend(amounts);
        names.sort_by_key(|name| (std::cmp::Reverse(name.tokens.len()), name.basis, name.tokens.start));
        found.extend(names);
        for candidate in found {
            match mentions.iter_mut().find(|taken| taken.overlaps(&candidate.tokens)) {
                None => mentions.push(candidate),
                // "1984" is a year as well as a title.
                Some(taken) if taken.tokens == candidate.tokens && taken.basis == Basis::Exact => {
                    taken.is_tentative &= candidate.amount.is_none();
                    taken.amount = taken.amount.take().or(candidate.amount);
                }
                Some(_) => {}
            }
        }
        self.settle_runs(text, &mut mentions, world)?;
        mentions.sort_by_key(|mention| mention.tokens.start);
        if world == World::Closed {
            given::claim_strays(&mut mentions, &mut unnamed, entities);
        }
        for &node in
            self.earlier.iter().filter(|node| !mentions.iter().any(|mention| mention.nodes().contains(node)))
        {
            let text = self.schema.graph.nodes(&[node])?.into_iter().map(|node| node.spelling).collect();
            unnamed.push(Linked { text, choices: vec![vec![node]], is_tentative: true, ..Linked::default() });
        }
        mentions.extend(unnamed);
        for mention in &mut mentions {
            let profile = self.schema.profile(mention.nodes())?;
            mention.is_value = mention.amount.is_some() || profile.times.max(profile.numbers) > 0.9;
            mention.is_class |= !mention.is_value && self.schema.is_class(&profile);
            let is_plural = mention.basis == Basis::Variant && mention.text.ends_with('s');
            if is_plural && profile.nodes.len() > 1 && self.schema.is_class(&profile) {
                self.keep_classes(mention)?;
            }
        }
        Ok(mentions)
    }

    /// "Moons" are of the class, and never the Moon.
    fn keep_classes(&self, mention: &mut Linked) -> Result<(), GraphError> {
        let mut classes = Vec::new();
        for node in mention.nodes() {
            classes.extend(self.schema.is_class(&self.schema.profile(vec![node])?).then_some(node));
        }
        (mention.choices, mention.fallbacks) = (self.things(classes)?, 0);
        Ok(())
    }

    /// A string from the user resolves by exact spelling first, then by name.
    pub(crate) fn resolve(&self, name: &str) -> Result<Vec<NodeId>, GraphError> {
        let graph = &self.schema.graph;
        let key = name_key(name);
        let spelt = graph.find_spellings(&[name])?.concat();
        Ok(match self.aliases.get(&key) {
            _ if !spelt.is_empty() => spelt,
            Some(nodes) => nodes.clone(),
            None => graph.find_names(&[&key])?.concat(),
        })
    }

    /// Sorts nodes into things. Text nodes that differ only in case or quotes are one thing; two IRIs never are.
    fn things(&self, nodes: Vec<NodeId>) -> Result<Vec<Vec<NodeId>>, GraphError> {
        let mut things: Vec<(String, Option<String>, Vec<NodeId>)> = Vec::new();
        for (id, node) in nodes.iter().zip(self.schema.graph.nodes(&nodes)?) {
            let key = name_key(node.names.first().unwrap_or(&node.spelling));
            match things.iter_mut().find(|(own, iri, _)| {
                *own == key && (iri.is_none() || node.iri.is_none() || *iri == node.iri)
            }) {
                Some((_, iri, same)) => {
                    *iri = iri.take().or(node.iri);
                    same.extend(Some(id).filter(|id| !same.contains(id)));
                }
                None => things.push((key, node.iri, vec![*id])),
            }
        }
        Ok(things.into_iter().map(|(_, _, nodes)| nodes).collect())
    }

    /// `[Brackets]` mark an entity.
    fn bracketed(&self, text: &Text) -> Result<Vec<Linked>, GraphError> {
        let mut mentions = Vec::new();
        for open in (0..text.tokens.len()).filter(|&at| text.lower(at) == "[") {
            let Some(close) = (open + 2..text.tokens.len()).find(|&at| text.lower(at) == "]") else { break };
            let mention = text.mention(open + 1..close);
            let choices = self.things(self.resolve(&mention.text)?)?;
            mentions.extend((!choices.is_empty()).then_some(Linked {
                choices,
                basis: Basis::Given,
                ..mention
            }));
        }
        Ok(mentions)
    }
}

/// A name without what only tells it from its namesakes: "Oak Park, IL", "Heat (film)".
fn base_name(name: &str) -> &str {
    name.split(" (").next().and_then(|name| name.split(", ").next()).unwrap_or(name)
}
