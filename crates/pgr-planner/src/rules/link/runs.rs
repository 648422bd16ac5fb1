//! Runs of capitalised words that the candidates do not cover: names that the graph lacks.

use std::ops::Range;

use pgr_graph::{GraphError, name_key};

use super::names::MOST_NAMESAKES;
use super::{Basis, Linked, Linker, Text};
use crate::World;
use crate::lexicon::nouns::is_sortal;
use crate::lexicon::places;
use crate::lexicon::stems::{root, singulars};
use crate::lexicon::words::{FILLERS, is_function_word};

impl Linker<'_> {
    /// Makes "Acme Logistics" one absent name, where only "Acme" or nothing of it was linked.
    pub(super) fn settle_runs(
        &self,
        text: &Text,
        mentions: &mut Vec<Linked>,
        world: World,
    ) -> Result<(), GraphError> {
        for run in runs(text) {
            let mut inside: Vec<&Linked> = mentions.iter().filter(|mention| mention.overlaps(&run)).collect();
            inside.sort_by_key(|mention| mention.tokens.start);
            let first_linked = inside.iter().map(|mention| mention.tokens.start).min();
            let mut loose = Vec::new();
            for at in run.clone().filter(|at| {
                (text.is_capitalised(*at) || text.lower(*at).starts_with(char::is_numeric))
                    && !inside.iter().any(|m| m.tokens.contains(at))
            }) {
                let word = text.lower(at);
                // Before a name, an ordinary word is a title or starts the sentence: "President Roe".
                let is_title = !self.is_rare(word) && first_linked.is_some_and(|first| at < first);
                let is_lone_word = run.len() == 1
                    && (text.starts_sentence(at) || !self.schema.with_root(&root(word)).is_empty());
                let is_description =
                    !self.is_rare(word) && text.starts_sentence(at) && first_linked.is_some();
                if !(is_title || is_lone_word || is_description || self.names_a_kind(word)?) {
                    loose.push(at);
                }
            }
            // A first name and a surname that are each some other node make a third name.
            let is_fragment = |mention: &Linked| {
                mention.tokens.len() == 1
                    && mention.amount.is_none()
                    && mention.basis >= Basis::Exact
                    && places::names(&mention.text, &name_key(&mention.text)).is_empty()
            };
            let is_pieced = inside.windows(2).any(|pair| {
                let touch = pair[0].tokens.end + usize::from(text.lower(pair[0].tokens.end) == "-")
                    == pair[1].tokens.start;
                touch
                    && (pair.iter().all(|mention| is_fragment(mention))
                        || (pair[0].basis == Basis::Partial && pair[1].amount.is_some()))
            });
            if loose.is_empty() && !is_pieced {
                continue;
            }
            let start = inside.iter().map(|mention| mention.tokens.start).chain(loose.iter().copied()).min();
            let end =
                inside.iter().map(|mention| mention.tokens.end).chain(loose.iter().map(|at| at + 1)).max();
            let whole = start.unwrap_or(run.start)..end.unwrap_or(run.end);
            let is_given = inside.iter().any(|mention| mention.basis == Basis::Given);
            // "Thames River" is the Thames, but "Thames University" is not: only a closed world takes that risk.
            let only_adds_kind =
                !is_pieced && !inside.is_empty() && loose.iter().all(|&at| is_sortal(text.lower(at)));
            if is_given || (only_adds_kind && world == World::Closed) {
                absorb(text, mentions, &run, &loose);
            } else {
                mentions.retain(|mention| !mention.overlaps(&whole));
                mentions.push(text.mention(whole));
            }
        }
        Ok(())
    }

    /// Whether so many names hold the word that it is a word for their kind.
    pub(crate) fn names_a_kind(&self, word: &str) -> Result<bool, GraphError> {
        let key = name_key(word);
        for key in singulars(&key).iter().chain([&key]) {
            let nodes = self.schema.graph.find_words(key, 4 * MOST_NAMESAKES)?;
            if nodes.len() > MOST_NAMESAKES {
                let names = self.schema.graph.nodes(&nodes)?;
                let pairs = |name: &str| name.split(' ').take(2).collect::<Vec<_>>().join(" ");
                let mut openings: Vec<String> = names
                    .iter()
                    .flat_map(|node| node.names.first())
                    .map(|name| pairs(&name_key(name)))
                    .collect();
                openings.sort();
                // A common first name is in many names too, but they do not open alike.
                return Ok(openings.chunk_by(|a, b| a == b).any(|same| same.len() * 2 > nodes.len()));
            }
        }
        Ok(false)
    }
}

/// Extends the mentions in a run over the loose words beside them.
fn absorb(text: &Text, mentions: &mut [Linked], run: &Range<usize>, loose: &[usize]) {
    for mention in mentions.iter_mut().filter(|mention| mention.overlaps(run)) {
        while loose.contains(&mention.tokens.end) {
            mention.tokens.end += 1;
        }
    }
    let ends: Vec<usize> = mentions.iter().map(|mention| mention.tokens.end).collect();
    for mention in mentions.iter_mut().filter(|mention| mention.overlaps(run)) {
        while mention.tokens.start > 0
            && loose.contains(&(mention.tokens.start - 1))
            && !ends.contains(&mention.tokens.start)
        {
            mention.tokens.start -= 1;
        }
        mention.text = text.slice(&mention.tokens).into();
    }
}

/// Stretches of capitalised words, with the hyphens and particles inside them and a number that is part of the name.
fn runs(text: &Text) -> Vec<Range<usize>> {
    let is_proper = |at: usize| {
        text.is_capitalised(at)
            && !is_function_word(text.lower(at))
            && !(text.starts_sentence(at) && FILLERS.has(text.lower(at)))
    };
    let is_number = |at: usize| text.lower(at).starts_with(|c: char| c.is_ascii_digit());
    let next_part = |end: usize| {
        let bridge = [&["-"][..], &["of", "the"], &["of"], &["de"], &["van"], &["von"], &[]]
            .into_iter()
            .find(|bridge| text.lowers(end).starts_with(bridge))?;
        let next = end + bridge.len();
        let is_part = match bridge {
            [] => {
                (text.is_capitalised(next) && text.lower(next) != "i")
                    || (is_number(next) && text.lower(next).len() < 4 && !text.starts_sentence(end - 1))
            }
            ["-"] => is_proper(next) || is_number(next),
            _ => is_proper(next),
        };
        is_part.then_some(next + 1)
    };
    let mut runs = Vec::new();
    let mut start = 0;
    while start < text.tokens.len() {
        let end = if is_proper(start) {
            std::iter::successors(Some(start + 1), |&end| next_part(end)).last().unwrap_or(start + 1)
        } else {
            start + 1
        };
        runs.extend(is_proper(start).then_some(start..end));
        start = end;
    }
    runs
}
