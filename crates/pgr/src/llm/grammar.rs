//! A GBNF grammar that allows only valid programs over the linked entities.
//!
//! A grammar has no memory, so there is a rule for each count of the names defined so far: `e1`, `e2` for
//! SEARCHes, `n1` for a COUNT, and `r1`, `r2` for results. That is what makes every use follow its
//! definition, and the conclusion hold every result.

use std::collections::BTreeMap;

use super::entities::Entity;
use super::wording::Wording;
use crate::Task;
use crate::chat::quoted;

const SEARCHES: usize = 3;
const COUNTS: usize = 2;
/// Past this the grammar is slow to compile, and the reply is checked like any other.
const ENTITIES: usize = 12;

/// The most steps in a program about these entities.
pub(super) fn most_steps(entities: &[Entity]) -> usize {
    entities.len() + 3
}

pub(super) fn of(task: Task, entities: &[Entity], wording: &Wording) -> Option<String> {
    if entities.len() > ENTITIES {
        return None;
    }
    let mut grammar = Grammar { task, entities, wording, rules: BTreeMap::new() };
    let root = grammar.state(State::default());
    grammar.rule("phrase".into(), |_| vec![r#""'" [a-zA-Z] [a-zA-Z0-9 -]{1,40} "'""#.into()]);
    grammar.rule("words".into(), |_| vec![r#""'" [a-zA-Z] [a-zA-Z0-9 ,-]{1,80} "'""#.into()]);
    grammar.rule("comparison".into(), |_| {
        ["==", "!=", "<", "<=", ">", ">="].map(|c| literal(&format!(", '{c}', "))).into()
    });
    let rules = grammar.rules.iter().map(|(name, body)| format!("{name} ::= {body}\n"));
    Some(format!("root ::= {root}\n{}", rules.collect::<String>()))
}

#[derive(Clone, Copy, Default)]
struct State {
    searches: usize,
    counts: usize,
    results: usize,
    /// What the last step defined, if it must now be used.
    fresh: Fresh,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Fresh {
    #[default]
    Nothing,
    Search,
    Count,
}

struct Grammar<'a> {
    task: Task,
    entities: &'a [Entity],
    wording: &'a Wording,
    rules: BTreeMap<String, String>,
}

impl Grammar<'_> {
    /// Defines the rule once, and returns its name.
    fn rule(&mut self, name: String, alternatives: impl FnOnce(&mut Self) -> Vec<String>) -> String {
        if !self.rules.contains_key(&name) {
            let body = alternatives(self).join(" | ");
            self.rules.insert(name.clone(), body);
        }
        name
    }

    /// All that may follow when these names are defined.
    fn state(&mut self, state: State) -> String {
        let State { searches, counts, results, fresh } = state;
        self.rule(format!("after-{searches}-{counts}-{results}-{}", fresh as u8), |grammar| {
            let steps = searches + counts + results;
            let room = most_steps(grammar.entities) - steps;
            let mut alternatives = Vec::new();
            let mut step = |grammar: &mut Self, start: String, arguments: String, next| {
                alternatives.push(format!(
                    r#"{} {arguments} ")\n" {}"#,
                    literal(&start),
                    grammar.state(next)
                ));
            };
            let result = |function: &str| format!("r{} = {function}(", results + 1);
            let with_result = State { results: results + 1, fresh: Fresh::Nothing, ..state };
            if room > 0 && fresh != Fresh::Count {
                if let Some(triple) = grammar.triple(searches, fresh == Fresh::Search) {
                    step(grammar, result("MATCH"), triple, with_result);
                }
                if fresh == Fresh::Nothing {
                    step(grammar, result("UNCHECKED"), "words".into(), with_result);
                }
            }
            if room > 0 && searches > 0 {
                let last = if fresh == Fresh::Count { format!("n{counts}") } else { format!("e{searches}") };
                let left =
                    if fresh == Fresh::Count { literal(&last) } else { grammar.variables("e", searches) };
                let other_count = (counts > 1).then(|| r#" | "n1""#).unwrap_or_default();
                let right = format!(r#"({} | "'" [0-9]{{1,9}} "'"{other_count})"#, grammar.term(searches));
                step(grammar, result("COMPARE"), format!("{left} comparison {right}"), with_result);
            }
            if room > 1 && searches < SEARCHES {
                let term = grammar.term(searches);
                let triple = format!(r#"("None, " phrase ", " {term} | {term} ", " phrase ", None")"#);
                let next = State { searches: searches + 1, fresh: Fresh::Search, ..state };
                step(grammar, format!("e{} = SEARCH(", searches + 1), triple, next);
            }
            if room > 1 && searches > 0 && counts < COUNTS && fresh != Fresh::Count {
                let conditions = (1..=results).map(|n| format!("r{n}")).collect::<Vec<_>>().join(" and ");
                let condition = if results > 0 {
                    format!(" {}?", literal(&format!(", {conditions}")))
                } else {
                    String::new()
                };
                let next = State { counts: counts + 1, fresh: Fresh::Count, ..state };
                let counted = grammar.variables("e", searches) + &condition;
                step(grammar, format!("n{} = COUNT(", counts + 1), counted, next);
            }
            // A step holds at most two entities, so fewer steps than this would leave one out.
            if steps * 2 >= grammar.entities.iter().filter(|entity| entity.is_named).count() {
                alternatives.extend(grammar.conclusions(state));
            }
            alternatives
        })
    }

    fn conclusions(&mut self, State { searches, counts, results, fresh }: State) -> Vec<String> {
        let mut conclusions = Vec::new();
        if results > 0 && fresh == Fresh::Nothing {
            conclusions.push(format!(r#""VERIFY(" {} ")""#, self.expression(searches, results)));
        }
        if self.task == Task::Ask && fresh == Fresh::Count {
            conclusions.push(literal(&format!("ANSWER(n{counts})")));
        } else if self.task == Task::Ask && searches > 0 {
            let condition =
                if results > 0 { format!(r#"", " {} "#, self.expression(0, results)) } else { String::new() };
            conclusions.push(format!(r#""ANSWER(" {} {condition}")""#, self.variables("e", searches)));
        }
        conclusions
    }

    /// The results joined by `and`, with `not` and `or` only where the text has a word for them.
    fn expression(&mut self, searches: usize, results: usize) -> String {
        let searches = if self.wording.allows_not() { searches } else { 0 };
        self.rule(format!("logic-{searches}-{results}"), |grammar| {
            let plain = (1..=results).map(|n| format!("r{n}")).collect::<Vec<_>>();
            let mut forms = Vec::new();
            let is_denial = grammar.wording.negation().is_some();
            if grammar.wording.allows_not() {
                // Each form has its first `not` in another place.
                for first in 0..results {
                    let head = plain[..first].iter().map(|name| format!("{name} and ")).collect::<String>();
                    let tail = plain[first + 1..].iter().map(|name| format!(r#" " and " "not "? "{name}""#));
                    let start = literal(&format!("{head}not {}", plain[first]));
                    let some = if searches > 0 {
                        format!(r#"({} " and ")? "#, grammar.variables("e", searches))
                    } else {
                        String::new()
                    };
                    forms.push(format!("{some}{start}{}", tail.collect::<String>()));
                }
                forms.extend((results > 1).then(|| literal(&format!("not ({})", plain.join(" and ")))));
            }
            if !is_denial {
                forms.push(literal(&plain.join(" and ")));
            }
            for start in (0..results).filter(|_| grammar.wording.allows_or()) {
                for end in start + 2..=results {
                    let choice = plain[start..end].join(" or ");
                    let choice = match (is_denial, end - start == results) {
                        (true, _) => format!("not ({choice})"),
                        (false, true) => choice,
                        (false, false) => format!("({choice})"),
                    };
                    forms.push(literal(&[&plain[..start], &[choice], &plain[end..]].concat().join(" and ")));
                }
            }
            forms
        })
    }

    /// A MATCH's arguments: two different things, of which the first is no bare value.
    fn triple(&mut self, searches: usize, uses_last: bool) -> Option<String> {
        let variables = (1..=searches).map(|n| (literal(&format!("e{n}")), true));
        let entities =
            self.entities.iter().map(|entity| (literal(&quoted(&entity.name)), !entity.is_bare_value));
        let things: Vec<(String, bool)> = variables.chain(entities).collect();
        let is_required = |at: usize| !uses_last || at + 1 == searches;
        let mut triples = Vec::new();
        for (left, (subject, _)) in things.iter().enumerate().filter(|(_, (_, can_lead))| *can_lead) {
            let objects =
                (0..things.len()).filter(|&right| right != left && (is_required(left) || is_required(right)));
            let objects =
                objects.map(|right| things[right].0.as_str()).chain(is_required(left).then_some(r#""ANY""#));
            triples
                .push(format!(r#"{subject} ", " phrase ", " ({})"#, objects.collect::<Vec<_>>().join(" | ")));
        }
        (!triples.is_empty())
            .then(|| self.rule(format!("triple-{searches}-{}", u8::from(uses_last)), |_| triples))
    }

    fn term(&mut self, searches: usize) -> String {
        self.rule(format!("term-{searches}"), |grammar| {
            let entities = grammar.entities.iter().map(|entity| quoted(&entity.name));
            entities.chain((1..=searches).map(|n| format!("e{n}"))).map(|term| literal(&term)).collect()
        })
    }

    fn variables(&mut self, letter: &str, count: usize) -> String {
        self.rule(format!("{letter}-{count}"), |_| {
            (1..=count).map(|n| literal(&format!("{letter}{n}"))).collect()
        })
    }
}

/// Names hold no control characters by now, so only these two need an escape.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
