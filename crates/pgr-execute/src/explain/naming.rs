//! What a message calls a step. Its name means nothing to someone who did not write the program, so it is called by
//! the user's words or the data's.

use pgr_program::{Aggregate, Operation, Pattern, Program, Term};

use crate::resolve::{position, written_paths};

/// The user's words for a step, or else what it works out, as in "the sum of price".
pub(super) fn words(program: &Program, step: usize) -> String {
    if let Some(phrase) = &program.steps[step].comment {
        return format!("\"{phrase}\"");
    }
    let of = |variable: &str| values(program, position(program, variable));
    let side = |term: &Term| match term {
        Term::Variable(name) => Some(of(name)),
        Term::Constant(spellings) => spellings.first().cloned(),
        _ => None,
    };
    let operands = match &program.steps[step].operation {
        Operation::Count { variable, .. } | Operation::Aggregate { variable, .. } => vec![of(variable)],
        Operation::Rank { variable, .. } => return format!("the rank by {}", of(variable)),
        Operation::Difference(left, right)
        | Operation::Ratio(left, right)
        | Operation::Product(left, right)
        | Operation::Compare(left, _, right) => [left, right].into_iter().filter_map(side).collect(),
        Operation::Part(date, _) => Vec::from_iter(side(date)),
        _ => Vec::new(),
    };
    if operands.is_empty() {
        return values(program, step);
    }
    format!("the {} of {}", noun(&program.steps[step].operation), operands.join(" and "))
}

/// What a step gives, without its operands: its relations, or else a word such as "the count".
pub(super) fn values(program: &Program, step: usize) -> String {
    let relations = Some(relations(program, step)).filter(|relations| !relations.is_empty());
    let step = &program.steps[step];
    relations
        .or_else(|| step.comment.as_ref().map(|phrase| format!("\"{phrase}\"")))
        .unwrap_or_else(|| format!("the {}", noun(&step.operation)))
}

fn noun(operation: &Operation) -> &'static str {
    match operation {
        Operation::Count { .. } => "count",
        Operation::Aggregate { function: Aggregate::Sum, .. } => "sum",
        Operation::Aggregate { function: Aggregate::Mean, .. } => "mean",
        Operation::Aggregate { function: Aggregate::Least, .. } => "least",
        Operation::Aggregate { function: Aggregate::Greatest, .. } => "greatest",
        Operation::Rank { .. } => "rank",
        Operation::Difference(..) => "difference",
        Operation::Ratio(..) => "ratio",
        Operation::Product(..) => "product",
        Operation::Part(..) => "date part",
        Operation::Compare(..) => "comparison",
        _ => "values",
    }
}

/// A noun for what a SEARCH finds: "commander of Gemini 8", or "thing with orbits Saturn".
pub(super) fn found_by(program: &Program, variable: usize) -> String {
    let relations = relations(program, variable);
    let (Operation::Search(Pattern { left, predicate, right }), false) =
        (&program.steps[variable].operation, relations.is_empty())
    else {
        return "thing".to_owned();
    };
    let is_reversed = written_paths(predicate).iter().flatten().all(|hop| hop.starts_with('~'));
    let source = constant(left).or(constant(right));
    match ((*left == Term::Hole) == is_reversed, source) {
        (true, Some(source)) => format!("{relations} of {source}"),
        (true, None) => relations,
        (false, Some(source)) => format!("thing with {relations} {source}"),
        (false, None) => format!("thing with {relations}"),
    }
}

/// Why a step with no relation is unknown.
pub(super) fn no_notion(program: &Program, step: usize) -> String {
    let step = &program.steps[step];
    let names = match &step.operation {
        Operation::Search(pattern) | Operation::Match(pattern) => {
            [constant(&pattern.left), constant(&pattern.right)]
        }
        Operation::Missing(subject, _) => [constant(subject), None],
        _ => [None, None],
    };
    match (&step.comment, names) {
        (Some(phrase), _) => format!("the graph has no notion of \"{phrase}\""),
        (None, [Some(left), Some(right)]) => {
            format!("the graph has no relation for what joins {left} and {right}")
        }
        (None, [Some(name), None] | [None, Some(name)]) => {
            format!("the graph has no relation for what is said of {name}")
        }
        (None, [None, None]) => "the graph has no relation for one part of it".to_owned(),
    }
}

fn constant(term: &Term) -> Option<&String> {
    if let Term::Constant(spellings) = term { spellings.first() } else { None }
}

/// A step's relations in words, as in "birth_city or birth_country/continent".
pub(super) fn relations(program: &Program, step: usize) -> String {
    let predicate = match &program.steps[step].operation {
        Operation::Search(pattern) | Operation::Match(pattern) => &pattern.predicate,
        Operation::Missing(_, predicate) => predicate,
        _ => return String::new(),
    };
    let mut names: Vec<String> = Vec::new();
    for path in written_paths(predicate) {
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
