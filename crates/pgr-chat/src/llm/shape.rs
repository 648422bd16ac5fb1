//! Walks over a program.

use pgr_execute::written_paths;
use pgr_program::{Conclusion, Expression, Operation, Predicate, Program, Term};

macro_rules! terms_of {
    ($operation:expr, $($borrow:tt)+) => {
        match $operation {
            Operation::Search(pattern) | Operation::Match(pattern) => vec![$($borrow)+ pattern.left, $($borrow)+ pattern.right],
            Operation::Compare(left, _, right)
            | Operation::Difference(left, right)
            | Operation::Ratio(left, right)
            | Operation::Product(left, right) => vec![left, right],
            Operation::Rank { of: term, .. }
            | Operation::Each { value: term, .. }
            | Operation::Part(term, _)
            | Operation::Missing(term, _)
            | Operation::Contains(term, _) => vec![term],
            _ => Vec::new(),
        }
    };
}

pub(super) fn terms(program: &Program) -> impl Iterator<Item = &Term> {
    program.steps.iter().flat_map(|step| terms_of!(&step.operation, &))
}

pub(super) fn terms_mut(program: &mut Program) -> impl Iterator<Item = &mut Term> {
    program.steps.iter_mut().flat_map(|step| terms_of!(&mut step.operation, &mut))
}

pub(super) fn predicate(operation: &Operation) -> Option<&Predicate> {
    match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => Some(&pattern.predicate),
        Operation::Missing(_, predicate) => Some(predicate),
        _ => None,
    }
}

/// The relations of every path, without `~`.
pub(super) fn relations(program: &Program) -> Vec<String> {
    let hops =
        program.steps.iter().filter_map(|step| predicate(&step.operation)).flat_map(written_paths).flatten();
    hops.map(|hop| hop.trim_start_matches('~').to_owned()).collect()
}

/// The names, amounts and words that the program looks for.
pub(super) fn constants(program: &Program) -> Vec<String> {
    let ends = terms(program).flat_map(|term| match term {
        Term::Constant(texts) => texts.clone(),
        Term::Value { amount, .. } => vec![amount.to_string()],
        _ => Vec::new(),
    });
    let words = program.steps.iter().filter_map(|step| match &step.operation {
        Operation::Contains(_, words) | Operation::Unchecked(words) => Some(words.clone()),
        _ => None,
    });
    ends.chain(words).collect()
}

/// Whether each step is a look-up in a relation of the graph, or a comparison of what it found.
pub(super) fn is_plain(program: &Program) -> bool {
    program.steps.iter().all(|step| match &step.operation {
        Operation::Search(pattern) | Operation::Match(pattern) => {
            pattern.predicate != Predicate::Paths(Vec::new())
        }
        other => matches!(other, Operation::Compare(..)),
    })
}

/// Every part of the conclusion's expression.
pub(super) fn logic(program: &Program) -> Vec<&Expression> {
    condition(&program.conclusion).into_iter().flat_map(parts).collect()
}

fn condition(conclusion: &Conclusion) -> Option<&Expression> {
    match conclusion {
        Conclusion::Verify(expression) => Some(expression),
        Conclusion::Answer { condition, .. } => condition.as_ref(),
        _ => None,
    }
}

fn parts(expression: &Expression) -> Vec<&Expression> {
    let inner = match expression {
        Expression::Not(inner) => std::slice::from_ref(&**inner),
        Expression::And(inner) | Expression::Or(inner) => inner,
        _ => &[],
    };
    [expression].into_iter().chain(inner.iter().flat_map(parts)).collect()
}

/// Drops the steps that the conclusion does not depend on, so that they account for no word. UNCHECKED ones count
/// wherever they stand.
pub(super) fn prune(program: &mut Program) {
    let names = |expression: Option<&Expression>| {
        let parts = expression.into_iter().flat_map(parts);
        Vec::from_iter(
            parts
                .filter_map(|part| if let Expression::Name(name) = part { Some(name.clone()) } else { None }),
        )
    };
    let mut used = names(condition(&program.conclusion));
    if let Conclusion::Answer { variable, .. } = &program.conclusion {
        used.push(variable.clone());
    }
    for step in program.steps.iter().rev() {
        if !used.contains(&step.name) {
            continue;
        }
        match &step.operation {
            Operation::Count { variable, condition }
            | Operation::Aggregate { variable, condition, .. }
            | Operation::Rank { variable, condition, .. } => {
                used.extend(names(condition.as_ref()).into_iter().chain([variable.clone()]));
            }
            Operation::Each { variable, .. } => used.push(variable.clone()),
            _ => {}
        }
        let terms: Vec<&Term> = terms_of!(&step.operation, &);
        used.extend(
            terms
                .into_iter()
                .filter_map(|term| if let Term::Variable(name) = term { Some(name.clone()) } else { None }),
        );
    }
    program
        .steps
        .retain(|step| used.contains(&step.name) || matches!(step.operation, Operation::Unchecked(_)));
}

/// Makes the conclusion also require the step called `name`.
pub(super) fn require(program: &mut Program, name: &str) {
    let name = Expression::Name(name.to_owned());
    match &mut program.conclusion {
        Conclusion::Verify(expression) | Conclusion::Answer { condition: Some(expression), .. } => {
            match expression {
                Expression::And(parts) => parts.push(name),
                other => *other = Expression::And(vec![other.clone(), name]),
            }
        }
        Conclusion::Answer { condition, .. } => *condition = Some(name),
        _ => {}
    }
}
