//! Walks over a program, and the tidying of a model's habits.

use std::collections::HashSet;

use pgr_program::{Conclusion, Expression, Operation, Predicate, Program, Step, Term};

use super::wording::is_negation;

pub(super) fn terms(operation: &Operation) -> Vec<&Term> {
    match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => vec![&pattern.left, &pattern.right],
        Operation::Compare(left, _, right) => vec![left, right],
        _ => Vec::new(),
    }
}

pub(super) fn terms_mut(operation: &mut Operation) -> Vec<&mut Term> {
    match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => vec![&mut pattern.left, &mut pattern.right],
        Operation::Compare(left, _, right) => vec![left, right],
        _ => Vec::new(),
    }
}

/// Every part of the conclusion's expression, and of the conditions of counts.
pub(super) fn logic(program: &Program) -> Vec<&Expression> {
    let counted = program.steps.iter().filter_map(|step| match &step.operation {
        Operation::Count { condition, .. } => condition.as_ref(),
        _ => None,
    });
    condition(&program.conclusion).into_iter().chain(counted).flat_map(parts).collect()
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

fn names(expression: Option<&Expression>) -> impl Iterator<Item = &str> {
    expression.into_iter().flat_map(parts).filter_map(|part| match part {
        Expression::Name(name) => Some(name.as_str()),
        _ => None,
    })
}

/// The steps that the conclusion depends on.
pub(super) fn used_steps(program: &Program) -> Vec<&Step> {
    let mut used: HashSet<&str> = names(condition(&program.conclusion)).collect();
    if let Conclusion::Answer { variable, .. } = &program.conclusion {
        used.insert(variable);
    }
    for step in program.steps.iter().rev() {
        if !used.contains(step.name.as_str()) {
            continue;
        }
        if let Operation::Count { variable, condition } = &step.operation {
            used.extend(names(condition.as_ref()).chain([variable.as_str()]));
        }
        used.extend(terms(&step.operation).into_iter().filter_map(|term| match term {
            Term::Variable(name) => Some(name.as_str()),
            _ => None,
        }));
    }
    program.steps.iter().filter(|step| used.contains(step.name.as_str())).collect()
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

/// Leaves only English in the predicates, and negation only in the conclusion.
pub(super) fn tidied(mut program: Program) -> Program {
    let is_negated = logic(&program).iter().any(|part| matches!(part, Expression::Not(_)));
    let mut denied = Vec::new();
    for step in &mut program.steps {
        step.comment = None;
        let is_match = matches!(step.operation, Operation::Match(_));
        let (Operation::Search(pattern) | Operation::Match(pattern)) = &mut step.operation else { continue };
        let phrase = match &pattern.predicate {
            Predicate::Phrase(phrase) => phrase.clone(),
            // Exact relations would skip grounding, and a list of them could hold any that fits.
            Predicate::Paths(paths) => paths.first().map(|path| path.join(" ")).unwrap_or_default(),
            _ => continue,
        };
        let (negations, words): (Vec<&str>, Vec<&str>) =
            phrase.split_whitespace().partition(|word| is_match && is_negation(&word.to_lowercase()));
        if !negations.is_empty() && !is_negated {
            denied.push(step.name.clone());
        }
        pattern.predicate = Predicate::Phrase(words.join(" "));
    }
    if let Conclusion::Verify(expression) | Conclusion::Answer { condition: Some(expression), .. } =
        &mut program.conclusion
    {
        deny(expression, &denied);
    }
    program
}

/// Moves a lone `not` to the one MATCH that `is_denied`, since small models put it on whichever comes last.
pub(super) fn place_negation(program: &mut Program, is_denied: impl Fn(&Term) -> bool) {
    let is_target = |step: &&Step| terms(&step.operation).into_iter().any(&is_denied);
    let targets: Vec<&Step> = program.steps.iter().filter(is_target).collect();
    let negations = logic(program).iter().filter(|part| matches!(part, Expression::Not(_))).count();
    let ([Step { name, operation: Operation::Match(_), .. }], 1) = (&targets[..], negations) else { return };
    let name = name.clone();
    let Conclusion::Verify(Expression::And(parts)) = &mut program.conclusion else { return };
    if !parts.contains(&Expression::Name(name.clone())) {
        return;
    }
    for part in parts.iter_mut() {
        if let Expression::Not(inner) = part
            && matches!(**inner, Expression::Name(_))
        {
            *part = (**inner).clone();
            return parts.iter_mut().for_each(|part| deny(part, std::slice::from_ref(&name)));
        }
    }
}

fn deny(expression: &mut Expression, names: &[String]) {
    match expression {
        Expression::Name(name) if names.contains(name) => {
            *expression = Expression::Not(Box::new(expression.clone()))
        }
        Expression::And(parts) | Expression::Or(parts) => parts.iter_mut().for_each(|part| deny(part, names)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use pgr_program::parse;

    use super::*;

    #[test]
    fn a_negation_in_a_phrase_counts_once() {
        let expected = parse("r = MATCH('A', 'was born in', 'B')\nVERIFY(not r)").unwrap();
        for conclusion in ["VERIFY(r)", "VERIFY(not r)"] {
            let program = parse(&format!("r = MATCH('A', 'was not born in', 'B')\n{conclusion}")).unwrap();
            assert_eq!(tidied(program), expected);
        }
    }
}
