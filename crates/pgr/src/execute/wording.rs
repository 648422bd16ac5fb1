//! The sentences in a record's `reason` and `assumed`.

use pgr_program::{Operation, Program};

use super::formula::{Bindings, Selection, Variable};
use super::resolve::{End, Match, Search, written_paths};
use super::store::Store;
use crate::Error;

pub(super) struct Wording<'w, 'a> {
    pub(super) store: &'w mut Store<'a>,
    pub(super) program: &'w Program,
    pub(super) bindings: &'w Bindings,
}

impl Wording<'_, '_> {
    pub(super) fn unchecked(words: &str) -> String {
        format!("\"{words}\" was not checked")
    }

    pub(super) fn taken_as_false(reason: &str) -> String {
        format!("taken as false in the closed world: {reason}")
    }

    pub(super) fn partial(program: &Program, step: usize) -> String {
        match relations(program, step) {
            relations if relations.is_empty() => no_notion(program, step),
            relations => format!("the graph's lists of {relations} may be partial"),
        }
    }

    pub(super) fn partial_count(program: &Program, count: &Selection) -> String {
        format!(
            "{} is only a lower bound: some candidates could not be checked",
            program.steps[count.step].name
        )
    }

    pub(super) fn complete_count(program: &Program, count: &Selection) -> String {
        format!("the count takes the graph's list of {} as complete", relations(program, count.variable))
    }

    pub(super) fn complete_values(&self, step: usize, subject: &End) -> String {
        let relations = relations(self.program, step);
        match subject {
            End::Constant(subject) => format!("the values of {relations} for {} are complete", subject.text),
            _ => format!("the values of {relations} for each {} are complete", self.variable_name(subject)),
        }
    }

    pub(super) fn complete_list(&self, variable: Variable, source: &End) -> String {
        let relations = relations(self.program, variable);
        match source {
            End::Any => format!("the graph's list of {relations} is complete"),
            End::Constant(source) => format!("the list of {relations} for {} is complete", source.text),
            End::Variable(_) => {
                format!("the list of {relations} for each {} is complete", self.variable_name(source))
            }
        }
    }

    pub(super) fn incomparable_value(&mut self, step: usize, subject: &End) -> Result<String, Error> {
        let (relations, subject) = (relations(self.program, step), self.name(subject)?);
        Ok(format!("the {relations} of {subject} is less precise than the claim, or another kind of value"))
    }

    pub(super) fn incomparable(&mut self, left: &End, right: &End) -> Result<String, Error> {
        Ok(format!("{} cannot be compared with {}", self.name(left)?, self.name(right)?))
    }

    pub(super) fn no_triple(&mut self, step: usize, triple: &Match) -> Result<String, Error> {
        let end = match triple.subjects().next() {
            Some((End::Any, _, end) | (end, ..)) => end,
            None => return Ok(no_notion(self.program, step)),
        };
        self.no_edge(step, end)
    }

    pub(super) fn no_candidate(&mut self, variable: Variable, search: &Search) -> Result<String, Error> {
        if search.route.onward.is_empty() {
            return Ok(no_notion(self.program, variable));
        }
        self.no_edge(variable, &search.source)
    }

    fn no_edge(&mut self, step: usize, end: &End) -> Result<String, Error> {
        Ok(match end {
            End::Constant(constant) if constant.nodes.is_empty() => {
                format!("\"{}\" is not in the graph", constant.text)
            }
            _ => format!("the graph has no {} for {}", relations(self.program, step), self.name(end)?),
        })
    }

    fn name(&mut self, end: &End) -> Result<String, Error> {
        Ok(match (end, end.variable().and_then(|variable| self.bindings.get(variable))) {
            (End::Constant(constant), _) => constant.text.clone(),
            (_, Some(node)) => self.store.node(node)?.spelling.clone(),
            _ => self.variable_name(end).to_owned(),
        })
    }

    fn variable_name(&self, end: &End) -> &str {
        end.variable().map_or("anything", |variable| &self.program.steps[variable].name)
    }
}

fn no_notion(program: &Program, step: usize) -> String {
    match &program.steps[step].comment {
        Some(phrase) => format!("the graph has no notion of \"{phrase}\""),
        None => format!("the graph has no relation for {}", program.steps[step].name),
    }
}

/// A step's relations in words, as in "birth_city or birth_country/continent".
fn relations(program: &Program, step: usize) -> String {
    let (Operation::Search(pattern) | Operation::Match(pattern)) = &program.steps[step].operation else {
        return String::new();
    };
    let mut names: Vec<String> = Vec::new();
    for path in written_paths(&pattern.predicate) {
        let name = match path.as_slice() {
            [relation] => relation.strip_prefix('~').unwrap_or(relation).to_owned(),
            path => path.join("/"),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(" or ")
}
