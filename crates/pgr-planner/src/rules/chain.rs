//! A second way to read a question, for when its tree does not ground: as a chain of relations.
//!
//! The words that name relations are collected without regard to syntax, and the graph's types
//! put them in order, from the one entity that is named to the thing that is asked for.

use pgr_graph::{Direction, GraphError, RelationId};

use crate::lexicon::nouns::{is_sortal, kinds};
use crate::lexicon::words::{
    ARTICLES, ASKING_VERBS, BE, HARMLESS, NEGATIONS, QUESTION_WORDS, SHARING_VERBS, is_function_word,
};
use crate::rules::ground::relations_named;
use crate::rules::link::{Basis, Linked};
use crate::rules::logic::{Asked, Draft, Edge, Formula, Link, Path, Term, Variable};
use crate::rules::schema::{Profile, Role, Schema};
use crate::rules::sentence::Word;

const MOST_HOPS: usize = 3;
const LONGEST_CUE: usize = 3;
/// Words that a chain cannot express.
const BEYOND_A_CHAIN: [&str; 11] =
    ["or", "and", "but", "no", "only", "many", "more", "most", "than", "why", "whose"];

/// Words that name a relation.
struct Cue {
    text: String,
    start: usize,
    end: usize,
    relations: Vec<RelationId>,
    /// The words may be only a noun for a kind of thing.
    is_optional: bool,
}

/// The question as a chain. None unless it names one entity and every other word is accounted for.
pub(crate) fn read(
    schema: &Schema,
    words: &[Word],
    mentions: &[Linked],
) -> Result<Option<Draft>, GraphError> {
    let named: Vec<usize> = words
        .iter()
        .filter_map(|word| word.mention)
        .filter(|&mention| !mentions[mention].is_tentative)
        .collect();
    let (&[topic], false, Some(cues)) = (&named[..], is_beyond(words, mentions), cues(schema, words)) else {
        return Ok(None);
    };
    let is_round_trip = words.iter().any(|word| {
        SHARING_VERBS.has_form(&word.text)
            || word.text.starts_with("co-")
            || ["same", "together"].contains(&word.text.as_str())
    });
    let start = schema.profile(mentions[topic].nodes())?;
    let mut paths: Vec<Path> = vec![Vec::new()];
    for _ in 0..MOST_HOPS {
        let mut longer = Vec::new();
        for path in &paths {
            let here = path
                .last()
                .map_or(Ok(&start), |last| schema.players(last.reversed()).map(|players| &**players))?;
            for role in steps(schema, here, &cues, words)? {
                longer.push([path.as_slice(), &[role]].concat());
            }
        }
        paths = longer;
        let mut whole = Vec::new();
        for path in paths.iter().filter(|path| uses_every_cue(path, &cues, is_round_trip)) {
            whole.extend(ends_as_asked(schema, path, &cues, words)?.then_some(path));
        }
        match whole[..] {
            [] => {}
            [path] => return Ok(Some(draft(path, topic, &cues))),
            _ => return Ok(None),
        }
    }
    Ok(None)
}

fn is_beyond(words: &[Word], mentions: &[Linked]) -> bool {
    // A chain would pass over "sculptures", though the graph can tell them from paintings.
    let is_class = |name: &Linked| name.is_tentative && name.is_class && name.basis == Basis::Variant;
    // "How was it made?" asks for a manner, and "How old was he when ...?" for a sum.
    let asks_how = matches!(words, [how, next, rest @ ..] if how.text == "how"
        && (is_function_word(&next.text) || rest.iter().any(|word| word.text == "when")));
    asks_how
        || words.iter().any(|word| {
            NEGATIONS.has(&word.text)
                || BEYOND_A_CHAIN.contains(&word.text.as_str())
                || word.mention.is_some_and(|at| is_class(&mentions[at]))
        })
}

/// The cues in order, or None if a word is neither in one nor harmless.
fn cues(schema: &Schema, words: &[Word]) -> Option<Vec<Cue>> {
    let is_empty = |word: &Word| {
        !word.text.contains(char::is_alphabetic) || is_function_word(&word.text) || HARMLESS.has(&word.text)
    };
    let mut cues: Vec<Cue> = Vec::new();
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let found = (at + 1..=words.len().min(at + LONGEST_CUE))
            .rev()
            .filter(|_| !is_empty(word) && !is_plain_kind(&word.text))
            .find_map(|end| {
                let text = words[at..end]
                    .iter()
                    .map(|word| word.text.trim_start_matches("co-"))
                    .collect::<Vec<_>>()
                    .join(" ");
                let relations = if is_empty(&words[end - 1]) && end > at + 2 || words[end - 1].text.is_empty()
                {
                    Vec::new()
                } else {
                    relations_named(schema, &text)
                };
                (!relations.is_empty()).then(|| Cue {
                    is_optional: is_sortal(&word.text) && !is_question_noun(words, at),
                    text,
                    start: at,
                    end,
                    relations,
                })
            });
        let Some(cue) = found else {
            let is_idle = is_empty(word)
                || is_sortal(&word.text)
                || SHARING_VERBS.has_form(&word.text)
                || (at == 0 && ASKING_VERBS.has(&word.text));
            at += is_idle.then_some(1)?;
            continue;
        };
        // "Wrote the screenplay" names one relation twice.
        let is_repeat = cues.last().is_some_and(|last| {
            let is_adjacent = words[last.end..at].iter().all(|word| ARTICLES.has(&word.text));
            is_adjacent
                && !last.text.ends_with(" by")
                && last.relations.iter().any(|relation| cue.relations.contains(relation))
        });
        at = cue.end;
        cues.extend((!is_repeat).then_some(cue));
    }
    Some(cues)
}

/// "Films" and "people" are what a chain passes through, and name no relation.
fn is_plain_kind(noun: &str) -> bool {
    matches!(kinds(noun), ["work"] | ["person"]) && !noun.ends_with("ed")
}

fn is_question_noun(words: &[Word], at: usize) -> bool {
    words[..at]
        .iter()
        .rev()
        .find(|word| !BE.has(&word.text) && !ARTICLES.has(&word.text) && !HARMLESS.has(&word.text))
        .is_some_and(|word| QUESTION_WORDS.has(&word.text))
}

/// The steps from `here` that a cue names. Types cannot tell the direction of a relation among things of one type.
fn steps(schema: &Schema, here: &Profile, cues: &[Cue], words: &[Word]) -> Result<Vec<Role>, GraphError> {
    let mut steps = Vec::new();
    for role in here.roles() {
        let is_cued = cues.iter().any(|cue| cue.relations.contains(&role.relation))
            || (asks_when(words) && schema.players(role.reversed())?.times > 0.8);
        if is_cued && schema.players(role)?.share(role.reversed()).is_none_or(|share| share < 0.2) {
            steps.push(role);
        }
    }
    Ok(steps)
}

fn asks_when(words: &[Word]) -> bool {
    words.iter().any(|word| word.text == "when")
}

/// Whether each cue can have a hop of its own, with two for one of them in a round trip.
fn uses_every_cue(path: &[Role], cues: &[Cue], is_round_trip: bool) -> bool {
    let mut free: Vec<RelationId> = path.iter().map(|role| role.relation).collect();
    let mut needed: Vec<&Cue> = cues.iter().filter(|cue| !cue.is_optional).collect();
    needed.sort_by_key(|cue| cue.relations.len());
    let is_placed = needed.iter().all(|cue| {
        free.iter().position(|relation| cue.relations.contains(relation)).map(|at| free.remove(at)).is_some()
    });
    is_placed && (!is_round_trip || path.windows(2).any(|pair| pair[0] == pair[1].reversed()))
}

/// Whether the last hop gives what the question word asks for.
fn ends_as_asked(schema: &Schema, path: &[Role], cues: &[Cue], words: &[Word]) -> Result<bool, GraphError> {
    let last = path[path.len() - 1];
    if asks_when(words) {
        return Ok(schema.players(last.reversed())?.times > 0.8);
    }
    let asker = words
        .iter()
        .position(|word| ["who", "whom", "what", "which", "where"].contains(&word.text.as_str()))
        .unwrap_or(0);
    let is_in_place = asker > 0 && words[asker + 1..].len() <= 2;
    let cue = if is_in_place {
        cues.iter().rev().find(|cue| !cue.is_optional)
    } else {
        cues.iter().find(|cue| cue.end > asker && !cue.is_optional)
    };
    let asks_for_kind = words.get(asker + 1).is_some_and(|noun| {
        is_sortal(&noun.text) && !cues.iter().any(|cue| cue.start == asker + 1 && !cue.is_optional)
    });
    let asks_for_person = words.get(asker + 1).is_some_and(|noun| kinds(&noun.text) == ["person"]);
    let is_cued = cue.is_none_or(|cue| cue.relations.contains(&last.relation));
    Ok(if asks_for_kind && !asks_for_person {
        last.direction == Direction::Backward
    } else {
        is_cued && (last.direction == Direction::Forward || path.len() == 1)
    })
}

fn draft(path: &[Role], topic: usize, cues: &[Cue]) -> Draft {
    let terms: Vec<Term> =
        [Term::Mention(topic)].into_iter().chain((0..path.len()).map(Term::Variable)).collect();
    let mut parts: Vec<Formula> = (0..path.len() - 1).map(Formula::Exists).collect();
    for (hop, &role) in path.iter().enumerate() {
        let phrase = cues
            .iter()
            .find(|cue| cue.relations.contains(&role.relation))
            .map(|cue| cue.text.clone())
            .unwrap_or_default();
        parts.push(Formula::Edge(Edge {
            link: Link { left: terms[hop], phrase, right: terms[hop + 1] },
            paths: vec![vec![role]],
            rivals: Vec::new(),
        }));
    }
    Draft {
        formula: Formula::And(parts),
        variables: vec![Variable::default(); path.len()],
        asked: Some(Asked { variable: path.len() - 1, is_count: false }),
    }
}
