//! A GBNF grammar that allows only valid programs over the linked entities.
//!
//! A grammar has no memory, so there is a rule for each [`State`]: the names defined so far (`e1` for a
//! SEARCH, `n1` for a COUNT, `r1` for a result), and the entities that are still to be used. So every use
//! follows its definition, and the conclusion comes only after the last entity and holds every result.

use std::collections::BTreeMap;

use super::entities::Entity;
use super::wording::Wording;
use crate::Task;
use crate::chat::quoted;

const SEARCHES: usize = 3;
const COUNTS: usize = 2;
/// How many entities the grammar insists on. Each doubles its size, and the review covers the rest.
const TRACKED: usize = 4;
/// Past this many facts it is slow to compile, and the reply is only checked.
const MOST_FACTS: usize = 8;

/// The most steps in a program for this text.
pub(super) fn most_steps(entities: &[Entity], wording: &Wording) -> usize {
    facts(entities, wording) + 1 + SEARCHES + COUNTS
}

/// How many results the text has words for. Given room for more, a small model invents them.
fn facts(entities: &[Entity], wording: &Wording) -> usize {
    let clauses = wording.clauses() - usize::from(starts_with_search(entities, wording));
    clauses.max(entities.len().saturating_sub(1)).max(1)
}

/// Whether the text is about something that it does not name, and that no given entity can be.
///
/// Left to itself, a small model joins the named entities to each other instead.
fn starts_with_search(entities: &[Entity], wording: &Wording) -> bool {
    entities.len() > 1 && entities.iter().all(|entity| entity.is_named) && wording.has_unnamed_subject()
}

pub(super) fn of(task: Task, entities: &[Entity], wording: &Wording) -> Option<String> {
    let facts = facts(entities, wording) + usize::from(task == Task::Ask);
    if facts > MOST_FACTS {
        return None;
    }
    let weighs =
        wording.has_amounts() || entities.iter().any(|entity| entity.may_be_count || entity.bound.is_some());
    let named = entities.iter().enumerate().filter(|(_, entity)| entity.is_named);
    let unused = named.take(TRACKED - usize::from(weighs)).map(|(at, _)| 1 << at).sum();
    let mut grammar = Grammar { task, entities, wording, facts, weighs, rules: BTreeMap::new() };
    let root = grammar.state(State { unused, ..State::default() })?;
    let rules = grammar.rules.iter().filter(|(_, body)| !body.is_empty());
    let rules: String = rules.map(|(name, body)| format!("{name} ::= {body}\n")).collect();
    Some(format!("root ::= {root}\n{rules}{WORDS}"))
}

const WORDS: &str = r#"phrase ::= "'" [a-zA-Z] [a-zA-Z0-9 -]{1,40} "'"
words ::= "'" [a-zA-Z] [a-zA-Z0-9 ,-]{1,80} "'"
number ::= "'" [0-9]{1,9} "'"
comparison ::= ", '" ("==" | "!=" | "<" | "<=" | ">" | ">=") "', "
"#;

/// A set of entities, one bit for each.
type Set = u32;

#[derive(Clone, Copy, Default)]
struct State {
    searches: usize,
    counts: usize,
    results: usize,
    /// What the last step defined, if it must now be used.
    fresh: Fresh,
    unused: Set,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Fresh {
    #[default]
    Nothing,
    Search,
    Count,
}

/// What can stand at one end of a step.
struct End {
    rule: String,
    entity: Set,
    can_lead: bool,
    is_fresh: bool,
}

/// One way to fill a step's brackets, and the entities that it uses.
type Filling = (String, Set);

struct Grammar<'a> {
    task: Task,
    entities: &'a [Entity],
    wording: &'a Wording,
    facts: usize,
    /// Whether the text gives cause to count or compare.
    weighs: bool,
    rules: BTreeMap<String, String>,
}

impl Grammar<'_> {
    /// Defines the rule once, and returns its name unless nothing fits it.
    fn rule(&mut self, name: String, alternatives: impl FnOnce(&mut Self) -> Vec<String>) -> Option<String> {
        if !self.rules.contains_key(&name) {
            let body = alternatives(self).join(" | ");
            self.rules.insert(name.clone(), body);
        }
        (!self.rules[&name].is_empty()).then_some(name)
    }

    /// All that may follow in this state.
    fn state(&mut self, state: State) -> Option<String> {
        let State { searches, counts, results, fresh, unused } = state;
        self.rule(format!("s{searches}{counts}{results}{}-{unused}", fresh as u8), |grammar| {
            let mut alternatives = grammar.conclusions(state);
            for (name, function, fillings, next) in grammar.steps(state) {
                let mut by_effect: BTreeMap<Set, Vec<String>> = BTreeMap::new();
                for (filling, used) in fillings {
                    by_effect.entry(unused & !used).or_default().push(filling);
                }
                for (unused, fillings) in by_effect {
                    let Some(rest) = grammar.state(State { unused, ..next }) else { continue };
                    let arguments = grammar.shared(fillings);
                    alternatives.push(format!(r#""{name} = {function}(" {arguments} ")\n" {rest}"#));
                }
            }
            alternatives
        })
    }

    /// A rule for these alternatives. Many states have the same ones.
    fn shared(&mut self, alternatives: Vec<String>) -> String {
        let body = alternatives.join(" | ");
        let known = self.rules.iter().find(|(_, known)| **known == body).map(|(name, _)| name.clone());
        known.unwrap_or_else(|| {
            let name = format!("a{}", self.rules.len());
            self.rules.insert(name.clone(), body);
            name
        })
    }

    /// The name, function, fillings and next state of each kind of step that may follow.
    fn steps(&self, state: State) -> Vec<(String, &'static str, Vec<Filling>, State)> {
        let State { searches, counts, results, fresh, .. } = state;
        let ends = self.ends(state);
        let mut steps = Vec::new();
        let must_search = self.task == Task::Verify && starts_with_search(self.entities, self.wording);
        if results < self.facts && (searches > 0 || !must_search) {
            let (name, next) =
                (format!("r{}", results + 1), State { results: results + 1, fresh: Fresh::Nothing, ..state });
            if fresh != Fresh::Count {
                steps.push((name.clone(), "MATCH", triples(&ends, fresh == Fresh::Search), next));
            }
            if fresh == Fresh::Nothing {
                let entities =
                    ends.iter().filter(|end| end.entity != 0).map(|end| (end.rule.clone(), end.entity));
                steps.push((
                    name.clone(),
                    "UNCHECKED",
                    entities.chain([("words".into(), 0)]).collect(),
                    next,
                ));
            }
            if (self.weighs || must_search) && searches > 0 {
                steps.push((name, "COMPARE", comparisons(&ends, state), next));
            }
        }
        let most_searches = if self.task == Task::Ask { SEARCHES } else { SEARCHES - 1 };
        if searches < most_searches {
            let search = |end: &End| {
                (format!(r#""None, " phrase ", " {0} | {0} ", " phrase ", None""#, end.rule), end.entity)
            };
            let next = State { searches: searches + 1, fresh: Fresh::Search, ..state };
            steps.push((format!("e{}", searches + 1), "SEARCH", ends.iter().map(search).collect(), next));
        }
        if self.weighs && counts < COUNTS.min(searches) && fresh != Fresh::Count {
            let condition = if results > 0 {
                format!(r#" ", {}"?"#, names("r", results).join(" and "))
            } else {
                String::new()
            };
            let next = State { counts: counts + 1, fresh: Fresh::Count, ..state };
            steps.push((
                format!("n{}", counts + 1),
                "COUNT",
                vec![(any_of("e", searches) + &condition, 0)],
                next,
            ));
        }
        steps
    }

    fn ends(&self, state: State) -> Vec<End> {
        let variables = (1..=state.searches).map(|number| End {
            rule: format!("\"e{number}\""),
            entity: 0,
            can_lead: true,
            is_fresh: number == state.searches,
        });
        let entities = self.entities.iter().enumerate().map(|(at, entity)| End {
            rule: literal(&quoted(&entity.name)),
            entity: 1 << at,
            can_lead: !entity.is_bare_value,
            is_fresh: false,
        });
        variables.chain(entities).collect()
    }

    fn conclusions(&mut self, State { searches, counts, results, fresh, unused }: State) -> Vec<String> {
        let mut conclusions = Vec::new();
        if unused != 0 {
            return conclusions;
        }
        if let Some(expression) = self.expression(searches, results).filter(|_| fresh == Fresh::Nothing) {
            conclusions.push(format!(r#""VERIFY(" {expression} ")""#));
        }
        if self.task == Task::Ask && fresh == Fresh::Count {
            conclusions.push(format!("\"ANSWER(n{counts})\""));
        } else if self.task == Task::Ask && searches > 0 {
            let condition =
                self.expression(0, results).map(|rule| format!(r#"", " {rule} "#)).unwrap_or_default();
            conclusions.push(format!(r#""ANSWER(" {} {condition}")""#, any_of("e", searches)));
        }
        conclusions
    }

    /// The results joined by `and`, with `not` and `or` only where the text has a word for them.
    fn expression(&mut self, searches: usize, results: usize) -> Option<String> {
        let wording = self.wording;
        self.rule(format!("logic{searches}{results}"), |_| {
            let (plain, is_denial) = (names("r", results), wording.negation().is_some());
            let mut forms = Vec::new();
            if wording.allows_not() {
                let there_is = if searches > 0 {
                    format!(r#"({} " and ")? "#, any_of("e", searches))
                } else {
                    String::new()
                };
                // Each form has its first `not` in another place.
                for first in 0..results {
                    let head: String = plain[..first].iter().map(|name| format!("{name} and ")).collect();
                    let tail: String = plain[first + 1..]
                        .iter()
                        .map(|name| format!(r#" " and " "not "? "{name}""#))
                        .collect();
                    forms.push(format!(r#"{there_is}"{head}not {}"{tail}"#, plain[first]));
                }
                forms.extend((results > 1).then(|| format!("\"not ({})\"", plain.join(" and "))));
            }
            // A comparison can carry the negation: "no more than two".
            if results > 0 && (!is_denial || (wording.has_amounts() && searches > 0)) {
                forms.push(literal(&plain.join(" and ")));
            }
            for start in (0..results).filter(|_| wording.allows_or()) {
                for end in start + 2..=results {
                    let choice = format!(
                        "{}({})",
                        if is_denial { "not " } else { "" },
                        plain[start..end].join(" or ")
                    );
                    forms.push(literal(&[&plain[..start], &[choice], &plain[end..]].concat().join(" and ")));
                }
            }
            forms.extend(
                (wording.allows_or() && !is_denial && results > 1).then(|| literal(&plain.join(" or "))),
            );
            forms
        })
    }
}

/// A MATCH's arguments: two different things, of which the first is no bare value.
fn triples(ends: &[End], needs_fresh: bool) -> Vec<Filling> {
    let anything = End { rule: "\"ANY\"".into(), entity: 0, can_lead: false, is_fresh: false };
    let mut triples = Vec::new();
    for left in ends.iter().filter(|end| end.can_lead) {
        for right in ends.iter().chain([&anything]).filter(|right| right.rule != left.rule) {
            if !needs_fresh || left.is_fresh || right.is_fresh {
                triples.push((
                    format!(r#"{} ", " phrase ", " {}"#, left.rule, right.rule),
                    left.entity | right.entity,
                ));
            }
        }
    }
    triples
}

fn comparisons(ends: &[End], state: State) -> Vec<Filling> {
    let left =
        if state.fresh == Fresh::Count { any_of("n", state.counts) } else { any_of("e", state.searches) };
    let counts = (state.counts > 1).then(|| (any_of("n", state.counts), 0));
    let rights =
        ends.iter().map(|end| (end.rule.clone(), end.entity)).chain([("number".into(), 0)]).chain(counts);
    rights.map(|(right, used)| (format!("{left} comparison {right}"), used)).collect()
}

fn names(letter: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{letter}{number}")).collect()
}

fn any_of(letter: &str, count: usize) -> String {
    format!("\"{letter}\" [1-{count}]")
}

/// Names hold no control characters by now, so only these two need an escape.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
