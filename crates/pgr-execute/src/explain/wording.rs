//! The sentences in a record's `reason` and `assumed`.

use pgr_graph::Unit;
use pgr_program::Program;

use super::naming::{found_by, no_notion, relations, values, words};
use crate::RunError;
use crate::amount::Doubt;
use crate::formula::{Bindings, Selection, Variable};
use crate::resolve::{End, Match, Resolved, Search};
use crate::store::Store;

pub(crate) struct Wording<'w, 'a> {
    pub(crate) store: &'w mut Store<'a>,
    pub(crate) program: &'w Program,
    pub(crate) bindings: &'w Bindings,
}

impl Wording<'_, '_> {
    pub(crate) fn unchecked(words: &str) -> String {
        format!("\"{words}\" was not checked")
    }

    pub(crate) fn taken_as_false(reason: &str) -> String {
        format!("taken as false in the closed world: {reason}")
    }

    pub(crate) fn partial(program: &Program, step: usize) -> String {
        match relations(program, step) {
            relations if relations.is_empty() => no_notion(program, step),
            relations => format!("the graph's lists of {relations} may be partial"),
        }
    }

    pub(crate) fn partial_count(program: &Program, count: &Selection) -> String {
        let counted = values(program, count.variable);
        format!("the count of {counted} is only a lower bound: some candidates could not be checked")
    }

    pub(crate) fn complete_count(program: &Program, count: &Selection) -> String {
        format!("the count takes the graph's list of {} as complete", relations(program, count.variable))
    }

    pub(crate) fn complete_values(&self, step: usize, subject: &End) -> String {
        let relations = relations(self.program, step);
        match subject {
            End::Constant(subject) => format!("the values of {relations} for {} are complete", subject.text),
            _ => format!("the values of {relations} for each {} are complete", self.kind(subject)),
        }
    }

    pub(crate) fn complete_list(&self, variable: Variable, source: &End) -> String {
        let relations = relations(self.program, variable);
        match source {
            End::Any => format!("the graph's list of {relations} is complete"),
            End::Constant(source) => format!("the list of {relations} for {} is complete", source.text),
            _ => {
                format!("the list of {relations} for each {} is complete", self.kind(source))
            }
        }
    }

    pub(crate) fn nothing_listed(&mut self, step: usize, subject: &End) -> Result<String, RunError> {
        Ok(format!(
            "no {} is listed for {}, so there is none",
            relations(self.program, step),
            self.name(subject)?
        ))
    }

    pub(crate) fn incomparable_value(&mut self, step: usize, subject: &End) -> Result<String, RunError> {
        let (relations, subject) = (relations(self.program, step), self.name(subject)?);
        Ok(format!("the {relations} of {subject} is less precise than the claim, or another kind of value"))
    }

    pub(crate) fn complete_cells(program: &Program, selection: &Selection) -> String {
        let (step, values) = (words(program, selection.step), relations(program, selection.variable));
        format!("{step} takes the graph's list of {values} as complete")
    }

    pub(crate) fn left_out(program: &Program, selection: &Selection) -> String {
        let (step, values) = (words(program, selection.step), relations(program, selection.variable));
        format!("rows with no {values} are left out of {step}")
    }

    pub(crate) fn unit(program: &Program, source: usize, unit: &Unit) -> String {
        let name = Some(relations(program, source)).filter(|name| !name.is_empty());
        format!(
            "{} has no unit, and was taken to be in {unit}",
            name.unwrap_or_else(|| words(program, source))
        )
    }

    /// Why the step at `at` is unknown, after its own words if it has any.
    pub(crate) fn doubt(&mut self, at: usize, step: &Resolved, doubt: &Doubt) -> Result<String, RunError> {
        let program = self.program;
        // In a graph, a compared node that has no value is an entity, and no fault.
        let is_entity = |source: usize| step.ends().any(|end| end.variable() == Some(source));
        let cause = match doubt {
            Doubt::Unread(source, node) if self.store.graph.catalogue().is_some() || !is_entity(*source) => {
                let (cell, column) = (&self.store.node(*node)?.spelling, relations(program, *source));
                format!("\"{cell}\" in {column} was not understood as a number or a date")
            }
            Doubt::Unread(..) | Doubt::Incomparable => match (step, &Vec::from_iter(step.ends())[..]) {
                (Resolved::Match(_), [subject @ (End::Variable(_) | End::Constant(_)), _] | [_, subject]) => {
                    self.incomparable_value(at, subject)?
                }
                (_, [left, right]) => {
                    format!("{} cannot be compared with {}", self.name(left)?, self.name(right)?)
                }
                _ => format!("{} compares values of different kinds", words(program, at)),
            },
            Doubt::MixedColumns(source) => {
                format!("the columns called {} differ in kind or unit", relations(program, *source))
            }
            Doubt::UnknownUnit(unit) => format!("\"{unit}\" is not a unit that pgr knows"),
            Doubt::Units(from, to) => format!("{from} cannot be converted to {to}"),
            Doubt::Unordered(source) => {
                format!("{} takes dates or numbers that cannot be combined", words(program, *source))
            }
            Doubt::NoValues(source) => format!("there are no values for {}", words(program, *source)),
            Doubt::Incomplete(source) => format!("{} may lack some of its values", words(program, *source)),
            Doubt::OverZero => "a ratio over zero has no value".to_owned(),
            Doubt::TooLarge => "the number is too large to work out".to_owned(),
        };
        Ok(match &program.steps[at].comment {
            Some(phrase) if !cause.contains(&format!("\"{phrase}\"")) => format!("\"{phrase}\": {cause}"),
            _ => cause,
        })
    }

    pub(crate) fn no_triple(&mut self, step: usize, triple: &Match) -> Result<String, RunError> {
        let end = match triple.subjects().next() {
            Some((End::Any, _, end) | (end, ..)) => end,
            None => return Ok(no_notion(self.program, step)),
        };
        self.no_edge(step, end)
    }

    pub(crate) fn no_candidate(&mut self, variable: Variable, search: &Search) -> Result<String, RunError> {
        if search.route.onward.is_empty() {
            return Ok(no_notion(self.program, variable));
        }
        self.no_edge(variable, &search.source)
    }

    fn no_edge(&mut self, step: usize, end: &End) -> Result<String, RunError> {
        Ok(match end {
            End::Constant(constant) if constant.nodes.is_empty() => {
                format!("\"{}\" is not in the graph", constant.text)
            }
            _ => format!("the graph has no {} for {}", relations(self.program, step), self.name(end)?),
        })
    }

    fn name(&mut self, end: &End) -> Result<String, RunError> {
        Ok(match (end, end.variable().and_then(|variable| self.bindings.get(variable))) {
            (End::Constant(constant), _) => constant.text.clone(),
            (End::Value(Ok(amount)), _) => amount.to_string(),
            (End::Variable(step), None) if relations(self.program, *step).is_empty() => {
                words(self.program, *step)
            }
            (_, Some(node)) => self.store.node(node)?.spelling.clone(),
            (End::Variable(_), None) => format!("any {}", self.kind(end)),
            _ => "anything".to_owned(),
        })
    }

    fn kind(&self, end: &End) -> String {
        end.variable().map_or_else(|| "thing".to_owned(), |variable| found_by(self.program, variable))
    }
}
