//! A second way to read a claim in a closed world, for text too garbled to parse.
//!
//! Which names belong together is taken from the graph. How they are related is taken from the
//! words beside each name, and competes with the subject's other relations as any phrase does.

use std::ops::Range;

use pgr_graph::GraphError;

use crate::lexicon::words::{CONJUNCTIONS, HARMLESS, NEGATIONS, PREPOSITIONS, is_function_word};
use crate::rules::ground::{Grounder, relations_named};
use crate::rules::logic::{Draft, Formula, RELATED, Sort, Term, Variable};
use crate::rules::sentence::{Sentence, Word};

/// Words read before and after a name, and in one phrase.
const WINDOW: usize = 7;
const LONGEST_PHRASE: usize = 3;
/// What it costs to take a phrase from after the name, and each word that lies between them.
const AFTER: f32 = 0.06;
const DISTANCE: f32 = 0.015;

/// None if the text names nothing that could be linked.
pub(crate) fn read(grounder: &Grounder, sentences: &[Sentence]) -> Result<Option<Draft>, GraphError> {
    let words: Vec<&Word> = sentences.iter().flat_map(|sentence| &sentence.words).collect();
    let mut names: Vec<(usize, usize)> = Vec::new();
    for (at, mention) in words.iter().enumerate().filter_map(|(at, word)| Some((at, word.mention?))) {
        let linked = &grounder.mentions[mention];
        let is_repeat = names.iter().any(|&(_, other)| {
            !linked.choices.is_empty() && grounder.mentions[other].choices == linked.choices
        });
        names.extend((!linked.is_tentative && !is_repeat).then_some((at, mention)));
    }
    let unnamed = grounder.mentions.iter().enumerate().filter(|(_, linked)| linked.is_unnamed_thing());
    names.extend(unnamed.map(|(mention, _)| (usize::MAX, mention)));
    let named = names.iter().filter(|(at, _)| *at != usize::MAX).count();
    if names.len() < 2 || sentences.iter().any(|sentence| sentence.is_denied) {
        return Ok(None);
    }

    let mut neighbours = vec![Vec::new(); names.len()];
    for (a, b) in (0..names.len()).flat_map(|a| (0..names.len()).map(move |b| (a, b))).filter(|(a, b)| a != b)
    {
        if let (Some(left), Some(right)) = (&grounder.profiles[names[a].1], &grounder.profiles[names[b].1])
            && !grounder.schema.graph.between(&left.nodes, &right.nodes)?.is_empty()
        {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
    }
    let (roots, edges) =
        spanning_forest(&neighbours, |name| grounder.mentions[names[name].1].is_value, named);

    let term = |name: usize| Term::Mention(names[name].1);
    let denied: Vec<usize> = (0..words.len())
        .filter(|&at| NEGATIONS.has(&words[at].text) || words[at].text == "no")
        .filter_map(|at| {
            // The names that hang on no other have no link of their own to deny.
            let has_link = |name: &usize| roots.len() > 1 || edges.len() < 2 || !roots.contains(name);
            (0..named)
                .filter(has_link)
                .find(|&name| names[name].0 > at)
                .or_else(|| (0..named).rfind(has_link))
        })
        .collect();
    let link = |anchor: Term, name: usize, also: Option<usize>| {
        let mut readings = vec![(0.0, Formula::link(anchor, RELATED, term(name)))];
        readings.extend(
            phrases(grounder, &words, names[name].0)
                .into_iter()
                .map(|(cost, phrase)| (cost, Formula::link(anchor, phrase, term(name)))),
        );
        let converse = also.into_iter().flat_map(|other| phrases(grounder, &words, names[other].0));
        readings.extend(
            converse.map(|(cost, phrase)| (cost + DISTANCE, Formula::link(term(name), phrase, anchor))),
        );
        Formula::Choice(readings)
            .negated_if(denied.contains(&name) || also.is_some_and(|other| denied.contains(&other)))
    };
    let is_pair = |root: usize| edges.iter().filter(|(a, b)| *a == root || *b == root).count() == 1;
    let mut parts: Vec<Formula> = edges
        .iter()
        .map(|&(anchor, name)| link(term(anchor), name, is_pair(anchor).then_some(anchor)))
        .collect();
    // Groups that the graph does not join meet in something that the text leaves unnamed, or else not at all.
    if roots.len() > 1 && has_unnamed_topic(&words) {
        parts.push(Formula::Exists(0));
        parts.extend(roots.iter().map(|&root| link(Term::Variable(0), root, None)));
    } else {
        parts.extend(
            roots.iter().skip(1).map(|&root| link(term(roots[0]), root, (named == 2).then_some(roots[0]))),
        );
    }
    let phrased: Vec<String> =
        parts.iter().flat_map(Formula::links).map(|link| link.phrase.clone()).collect();
    let is_unread = |word: &&&Word| {
        word.mention.is_none()
            && is_content(word)
            && !phrased.iter().any(|phrase| phrase.split(' ').any(|own| own == word.text))
    };
    parts.extend(words.iter().filter(is_unread).map(|word| Formula::Unchecked(word.span.clone())));
    Ok(Some(Draft {
        formula: Formula::and(parts),
        variables: vec![Variable { noun: None, sort: Sort::Entity }],
        asked: None,
    }))
}

/// The root of each connected group that the text names, and the edges from the roots outwards.
fn spanning_forest(
    neighbours: &[Vec<usize>],
    is_value: impl Fn(usize) -> bool,
    named: usize,
) -> (Vec<usize>, Vec<(usize, usize)>) {
    let mut order: Vec<usize> =
        (0..neighbours.len()).filter(|&name| name < named || !neighbours[name].is_empty()).collect();
    order.sort_by_key(|&name| (is_value(name), std::cmp::Reverse(neighbours[name].len()), name));
    let (mut roots, mut edges, mut is_placed) = (Vec::new(), Vec::new(), vec![false; neighbours.len()]);
    for root in order {
        if std::mem::replace(&mut is_placed[root], true) {
            continue;
        }
        roots.push(root);
        let mut queue = std::collections::VecDeque::from([root]);
        while let Some(anchor) = queue.pop_front() {
            for &name in &neighbours[anchor] {
                if !std::mem::replace(&mut is_placed[name], true) {
                    edges.extend((name < named).then_some((anchor, name)));
                    queue.push_back(name);
                }
            }
        }
    }
    (roots, edges)
}

fn is_content(word: &Word) -> bool {
    word.text.contains(char::is_alphabetic) && !is_function_word(&word.text) && !HARMLESS.has(&word.text)
}

/// Whether the text speaks of something without naming it: "it", "a city".
fn has_unnamed_topic(words: &[&Word]) -> bool {
    let is_introduced = |at: usize| {
        let described =
            words[at + 1..].iter().take_while(|word| word.mention.is_none() && is_content(word)).count();
        ["a", "an", "the", "this"].contains(&words[at].text.as_str()) && described > 0
    };
    words.first().is_some_and(|first| first.mention.is_none() && !PREPOSITIONS.has(&first.text))
        || (0..words.len()).any(is_introduced)
}

/// The phrases beside the name at `at` that could name a relation, each with its cost.
fn phrases(grounder: &Grounder, words: &[&Word], at: usize) -> Vec<(f32, String)> {
    if at >= words.len() {
        return Vec::new();
    }
    let is_edge = |word: &Word| {
        word.mention.is_some_and(|mention| !grounder.mentions[mention].is_tentative)
            || [".", ";", "!", "?"].contains(&word.text.as_str())
    };
    // An item of a list takes the words before the list.
    let mut end = at;
    while let Some(item) = (0..end)
        .rev()
        .find(|&at| is_edge(words[at]) || is_content(words[at]) || PREPOSITIONS.has(&words[at].text))
        .filter(|&at| {
            words[at].mention.is_some()
                && is_edge(words[at])
                && words[at + 1..end].iter().any(|word| word.text == "," || word.text == "and")
        })
    {
        end = item;
    }
    let before = (0..end).rev().take(WINDOW).take_while(|&at| !is_edge(words[at])).last().unwrap_or(end)..end;
    let ends_clause = |word: &Word| is_edge(word) || word.text == "," || CONJUNCTIONS.has(&word.text);
    let after = at + 1
        ..(at + 1..words.len())
            .take(WINDOW)
            .take_while(|&at| !ends_clause(words[at]))
            .last()
            .map_or(at + 1, |last| last + 1);
    // Words that lead up to the next name are that name's.
    let leads_on = words.get(after.end).is_some_and(|word| word.mention.is_some());
    let mut found = Vec::new();
    for (window, base) in [(before, 0.0), (after, if leads_on { 3.0 * AFTER } else { AFTER })] {
        for run in runs(words, &window) {
            let text = words[run.clone()].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
            if relations_named(grounder.schema, &text).is_empty() {
                continue;
            }
            let between = if run.start > at { at + 1..run.start } else { run.end..end };
            let cost = base
                + DISTANCE
                    * (words[between].iter().filter(|word| is_content(word)).count() as f32 * 3.0
                        - run.len() as f32);
            let preposition = words
                .get(run.end)
                .map(|word| word.text.as_str())
                .filter(|word| PREPOSITIONS.has(word) && *word != "of");
            found.push((cost, format!("has {text}")));
            found.extend(
                preposition
                    .into_iter()
                    .flat_map(|word| [format!("{text} {word}"), format!("is {text} {word}")])
                    .map(|phrase| (cost - DISTANCE, phrase)),
            );
            found.extend(preposition.is_none().then_some((cost, text)));
        }
    }
    found
}

/// The short stretches of content words in a window.
fn runs(words: &[&Word], window: &Range<usize>) -> Vec<Range<usize>> {
    let stretches = window
        .clone()
        .flat_map(|start| (start + 1..=window.end.min(start + LONGEST_PHRASE)).map(move |end| start..end));
    stretches
        .filter(|run| {
            is_content(words[run.start])
                && is_content(words[run.end - 1])
                && words[run.clone()].iter().all(|word| is_content(word) || word.text == "of")
        })
        .collect()
}
