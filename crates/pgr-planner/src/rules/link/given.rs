//! Finds where a text names the entities that came with it.

use std::ops::Range;

use pgr_graph::{GraphError, Value, name_key};

use super::{Basis, Linked, Linker, Text, base_name};
use crate::lexicon::meanings::is_ordinary;
use crate::lexicon::places;
use crate::lexicon::stems::stem;
use crate::lexicon::words::is_function_word;

/// The least share of a name that the text must hold.
const LEAST_LIKENESS: f32 = 0.3;
/// What a word inside the stretch costs when the name lacks it.
const STRAY_WORD: f32 = 0.12;
/// An entity of more words than this is a text, and nobody names it in a claim.
const LONGEST_SOUGHT: usize = 64;

impl Linker<'_> {
    /// The mentions of the given entities, and the entities that have none.
    pub(super) fn align(
        &self,
        text: &Text,
        entities: &[String],
        amounts: &[Linked],
    ) -> Result<(Vec<Linked>, Vec<Linked>), GraphError> {
        let mut given = Vec::new();
        let mut places = Vec::new();
        for (index, entity) in entities.iter().enumerate() {
            let nodes = self.resolve(entity)?;
            let described = self.schema.graph.nodes(&nodes)?;
            let mut names: Vec<String> = described.iter().flat_map(|node| node.names.clone()).collect();
            names.push(entity.replace('_', " ").trim_matches('"').into());
            let value = described.first().map_or_else(|| Value::parse(entity), |node| node.value);
            for amount in amounts.iter().filter(|amount| value.is_some_and(|value| says(amount, &value))) {
                places.push((1.01 + amount.tokens.len() as f32 * 0.001, index, amount.tokens.clone()));
            }
            names.dedup();
            for name in names.iter().filter(|name| value.is_none() || !name.contains('.')) {
                places.extend(
                    stretches(text, name).into_iter().map(|(likeness, tokens)| (likeness, index, tokens)),
                );
            }
            let amount = value.filter(|_| nodes.is_empty()).map(super::Amount::exactly);
            given.push(Linked {
                text: entity.clone(),
                choices: self.things(nodes)?,
                amount,
                basis: Basis::Given,
                ..Linked::default()
            });
        }
        places.sort_by(|a, b| {
            b.0.total_cmp(&a.0).then(b.2.len().cmp(&a.2.len())).then(a.2.start.cmp(&b.2.start))
        });

        let mut mentions: Vec<(usize, Linked)> = Vec::new();
        let mut is_named = vec![false; given.len()];
        // Each entity gets its best place before any gets a second one.
        for is_repeat in [false, true] {
            for (likeness, index, tokens) in &places {
                if is_repeat != is_named[*index] || (is_repeat && *likeness < 0.85) {
                    continue;
                }
                match mentions.iter_mut().find(|(_, mention)| mention.overlaps(tokens)) {
                    None => mentions.push((
                        *index,
                        Linked {
                            tokens: tokens.clone(),
                            text: text.slice(tokens).into(),
                            ..given[*index].clone()
                        },
                    )),
                    Some(_) => continue,
                }
                is_named[*index] = true;
            }
        }
        let unnamed =
            given.into_iter().zip(is_named).filter(|(_, is_named)| !is_named).map(|(entity, _)| entity);
        let mut unnamed: Vec<Linked> = unnamed.collect();
        let mut mentions: Vec<Linked> = mentions.into_iter().map(|(_, mention)| mention).collect();
        // The same name may be given twice, once as an entity and once as a literal.
        unnamed.retain(|entity| {
            let twin = mentions.iter_mut().find(|mention| name_key(&mention.text) == name_key(&entity.text));
            twin.map(|twin| twin.choices = vec![[twin.nodes(), entity.nodes()].concat()]).is_none()
        });
        Ok((mentions, unnamed))
    }
}

/// Whether the amount is the value, perhaps rounded, in another unit, or less precise.
fn says(mention: &Linked, value: &Value) -> bool {
    let Some(amount) = mention.amount.as_ref().filter(|amount| amount.until.is_none()) else { return false };
    if amount.bound != pgr_program::Comparison::Equal {
        return false;
    }
    match (amount.value, *value) {
        (Value::Number(said), Value::Number(stored)) => {
            let scales = [1.0, amount.unit.map_or(1.0, |unit| unit.factor)];
            scales.iter().any(|scale| (said * scale - stored).abs() <= amount.tolerance * scale + 1e-9)
        }
        (said, stored) => {
            [said].iter().chain(&amount.swapped).any(|said| said.matches(&stored) == Some(true))
        }
    }
}

/// The stretches of the text that resemble `name`, each with a likeness of at most 1.
fn stretches(text: &Text, name: &str) -> Vec<(f32, Range<usize>)> {
    let (key, base) = (name_key(name), name_key(base_name(name)));
    let wanted: Vec<&str> = key.split_whitespace().collect();
    if wanted.len() > LONGEST_SOUGHT {
        return Vec::new();
    }
    // What only tells namesakes apart may be left out at little cost, and so may grammar.
    let weight = |at: usize| {
        let is_essential = at < base.split(' ').count() && !is_function_word(wanted[at]);
        (wanted[at].len().min(6) + 2) as f32 * if is_essential { 1.0 } else { 0.1 }
    };
    let total: f32 = (0..wanted.len()).map(weight).sum();
    let initials: String = base
        .split(' ')
        .filter(|word| !is_function_word(word))
        .filter_map(|word| word.chars().next())
        .collect();
    let keys: Vec<String> = text.tokens.iter().map(|token| name_key(&token.lower)).collect();

    let against_name = |word| wanted.iter().map(|wanted| word_likeness(word, wanted)).collect();
    let likenesses: Vec<Vec<Vec<f32>>> =
        keys.iter().map(|key| key.split(' ').map(against_name).collect()).collect();
    let unspaced = key.replace(' ', "");

    let mut found = Vec::new();
    for start in (0..keys.len()).filter(|&at| !keys[at].is_empty()) {
        let mut used = vec![false; wanted.len()];
        let (mut matched, mut strays) = (0.0, 0.0);
        for end in
            (start + 1..=keys.len().min(start + 2 * wanted.len() + 4)).filter(|end| !keys[end - 1].is_empty())
        {
            let tokens = start..end;
            let written = text.slice(&tokens);
            let written_key = name_key(written);
            let is_alias =
                || places::names(written, &written_key).iter().any(|other| name_key(other) == base);
            let is_acronym =
                initials.len() > 1 && written_key == initials && !written.contains(char::is_lowercase);
            if written_key.replace(' ', "") == unspaced {
                found.push((1.0, tokens.clone()));
            } else if is_acronym || is_alias() {
                found.push((0.8, tokens.clone()));
            }
            let mut is_hit = false;
            for word in &likenesses[end - 1] {
                let unused = (0..wanted.len()).filter(|&at| !used[at]).map(|at| (word[at], at));
                match unused
                    .filter(|(likeness, _)| *likeness > 0.0)
                    .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))
                {
                    Some((likeness, at)) => {
                        (used[at], matched, is_hit) = (true, matched + likeness * weight(at), true)
                    }
                    None => strays += STRAY_WORD,
                }
            }
            let likeness = 0.99 * matched / total - strays;
            let is_grammar = |at: usize| is_function_word(text.lower(at)) && !text.is_capitalised(at);
            let is_marked = likeness > 0.6
                || !text.is_cased
                || (likeness > 0.45 && !is_ordinary(text.lower(start)))
                || tokens.clone().any(|at| text.is_capitalised(at));
            if is_hit && likeness >= LEAST_LIKENESS && is_marked && !is_grammar(start) && !is_grammar(end - 1)
            {
                found.push((likeness, tokens));
            } else if !is_hit && end == start + 1 && !text.is_capitalised(start) {
                break;
            }
        }
    }
    found
}

fn word_likeness(word: &str, wanted: &str) -> f32 {
    let is_long = word.len().min(wanted.len()) >= 4 && !word.contains(char::is_numeric);
    if word == wanted {
        1.0
    } else if stem(word) == stem(wanted)
        || (is_long && strsim::normalized_damerau_levenshtein(word, wanted) >= 0.7)
    {
        0.85
    } else if is_long && (word.starts_with(wanted) || wanted.starts_with(word)) {
        0.7
    } else {
        0.0
    }
}

/// Where the entities are all given, another name in the text is a piece of one of them, or the one not yet found.
pub(super) fn claim_strays(mentions: &mut [Linked], unnamed: &mut Vec<Linked>, entities: &[String]) {
    let keys: Vec<String> = entities.iter().map(|entity| name_key(entity)).collect();
    for mention in mentions.iter_mut().filter(|mention| mention.basis != Basis::Given) {
        let key = name_key(&mention.text);
        let is_piece = |entity: &str| key.split(' ').all(|word| entity.split(' ').any(|own| own == word));
        let missing = unnamed.iter().position(|entity| is_piece(&name_key(&entity.text))).or_else(|| {
            unnamed
                .iter()
                .position(|entity| mention.basis == Basis::Absent && Value::parse(&entity.text).is_none())
        });
        match missing {
            Some(at) => {
                *mention = Linked {
                    text: mention.text.clone(),
                    tokens: mention.tokens.clone(),
                    ..unnamed.remove(at)
                }
            }
            None => mention.is_echo = keys.iter().any(|entity| is_piece(entity)),
        }
    }
}
