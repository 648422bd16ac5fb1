//! Reads a program that a user or a chat model wrote as a draft, so that its phrases can be grounded.

use pgr_graph::Value;
use pgr_program::{Operation, Predicate, Program, Term as Written};

use crate::rules::emit::predicate;
use crate::rules::logic::{Draft, Edge, Formula, Link, Path, Term, Variable};
use crate::rules::schema::Schema;

/// The two terms of a triple or a comparison.
fn sides(operation: &Operation) -> Option<[&Written; 2]> {
    match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => Some([&pattern.left, &pattern.right]),
        Operation::Compare(left, _, right) => Some([left, right]),
        _ => None,
    }
}

/// The program's constants, in order of first use.
pub(crate) fn constants(program: &Program) -> Vec<Vec<String>> {
    let mut constants = Vec::new();
    for term in program.steps.iter().filter_map(|step| sides(&step.operation)).flatten() {
        if let Written::Constant(spellings) = term
            && !constants.contains(spellings)
        {
            constants.push(spellings.clone());
        }
    }
    constants
}

/// One part and one variable for each step. A relation's spelling is that relation.
pub(crate) fn draft(program: &Program, schema: &Schema) -> Draft {
    let constants = constants(program);
    let parts = program.steps.iter().enumerate().map(|(position, step)| {
        let term = |term: &Written| match term {
            Written::Hole => Term::Variable(position),
            Written::Variable(name) => {
                program.steps.iter().position(|step| step.name == *name).map_or(Term::Any, Term::Variable)
            }
            Written::Constant(spellings) => {
                constants.iter().position(|known| known == spellings).map_or(Term::Any, Term::Mention)
            }
            _ => Term::Any,
        };
        match &step.operation {
            Operation::Search(pattern) | Operation::Match(pattern) => {
                let (left, right) = (term(&pattern.left), term(&pattern.right));
                match (&pattern.predicate, known_paths(&pattern.predicate, schema)) {
                    (Predicate::Phrase(text), paths) if paths.is_empty() => Formula::link(left, text, right),
                    (_, paths) => Formula::Edge(Edge {
                        link: Link { left, phrase: String::new(), right },
                        paths,
                        rivals: Vec::new(),
                    }),
                }
            }
            // A VALUE brings its own unit.
            Operation::Compare(Written::Value { .. }, _, _)
            | Operation::Compare(_, _, Written::Value { .. }) => Formula::TRUE,
            // The variable goes first, so that the number can be put in its unit.
            Operation::Compare(number @ Written::Constant(_), comparison, other)
            | Operation::Compare(other, comparison, number) => {
                Formula::Compare(term(other), *comparison, term(number))
            }
            _ => Formula::TRUE,
        }
    });
    Draft {
        formula: Formula::And(parts.collect()),
        variables: vec![Variable::default(); program.steps.len()],
        asked: None,
    }
}

fn known_paths(predicate: &Predicate, schema: &Schema) -> Vec<Path> {
    match predicate {
        Predicate::Phrase(text) => schema.roles_spelt(text).into_iter().map(|role| vec![role]).collect(),
        Predicate::Paths(paths) => {
            let resolve = |path: &Vec<String>| {
                path.iter().map(|text| schema.roles_spelt(text).first().copied()).collect::<Option<Path>>()
            };
            paths.iter().filter_map(resolve).filter(|path| !path.is_empty()).collect()
        }
        _ => Vec::new(),
    }
}

/// The program with each phrase and each converted number replaced by what the draft made of it.
pub(crate) fn grounded(program: &Program, draft: &Draft, schema: &Schema) -> Program {
    let mut grounded = program.clone();
    let Formula::And(parts) = &draft.formula else { return grounded };
    let convert = |written: &mut Written, term: Term| {
        if let Term::Value(value) = term
            && !matches!(written, Written::Constant(texts) if texts.iter().any(|text| Value::parse(text) == Some(value)))
        {
            *written = Written::Constant(vec![value.to_string()]);
        }
    };
    for (step, part) in grounded.steps.iter_mut().zip(parts) {
        match (&mut step.operation, part) {
            (Operation::Search(pattern) | Operation::Match(pattern), Formula::Edge(edge))
                if !edge.link.phrase.is_empty() =>
            {
                pattern.predicate = predicate(schema, &edge.paths);
                convert(&mut pattern.left, edge.link.left);
                convert(&mut pattern.right, edge.link.right);
                step.comment = Some(edge.link.phrase.split_whitespace().collect::<Vec<_>>().join(" "));
            }
            (
                Operation::Compare(number @ Written::Constant(_), _, _) | Operation::Compare(_, _, number),
                Formula::Compare(_, _, term),
            ) => convert(number, *term),
            _ => {}
        }
    }
    grounded
}
