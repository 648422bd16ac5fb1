//! Reads a program that a user or a chat model wrote as a draft, so that its phrases can be grounded.

use pgr_program::{Operation, Pattern, Predicate, Program};

use crate::emit::predicate;
use crate::logic::{Draft, Edge, Formula, Link, Path, Term, Variable};
use crate::schema::Schema;

fn patterns(program: &Program) -> impl Iterator<Item = (usize, &Pattern)> {
    program.steps.iter().enumerate().filter_map(|(position, step)| match &step.operation {
        Operation::Search(pattern) | Operation::Match(pattern) => Some((position, pattern)),
        _ => None,
    })
}

/// The constants of the program's triples, in order of first use.
pub(crate) fn constants(program: &Program) -> Vec<Vec<String>> {
    let mut constants = Vec::new();
    for term in patterns(program).flat_map(|(_, pattern)| [&pattern.left, &pattern.right]) {
        if let pgr_program::Term::Constant(spellings) = term
            && !constants.contains(spellings)
        {
            constants.push(spellings.clone());
        }
    }
    constants
}

/// One link for each triple, and one variable for each step. With `keeps_spellings`, a relation's spelling is that relation.
pub(crate) fn draft(program: &Program, schema: &Schema, keeps_spellings: bool) -> Draft {
    let constants = constants(program);
    let links = patterns(program).map(|(position, pattern)| {
        let [left, right] = [&pattern.left, &pattern.right].map(|term| match term {
            pgr_program::Term::Hole => Term::Variable(position),
            pgr_program::Term::Variable(name) => {
                program.steps.iter().position(|step| step.name == *name).map_or(Term::Any, Term::Variable)
            }
            pgr_program::Term::Constant(spellings) => {
                constants.iter().position(|known| known == spellings).map_or(Term::Any, Term::Mention)
            }
            _ => Term::Any,
        });
        let known = |paths| {
            Formula::Edge(Edge {
                link: Link { left, phrase: String::new(), right },
                paths,
                rivals: Vec::new(),
            })
        };
        match &pattern.predicate {
            Predicate::Phrase(text) => match schema.roles_spelt(text) {
                roles if keeps_spellings && !roles.is_empty() => {
                    known(roles.into_iter().map(|role| vec![role]).collect())
                }
                _ => Formula::link(left, text, right),
            },
            Predicate::Paths(paths) => {
                let resolve = |path: &Vec<String>| {
                    path.iter()
                        .map(|text| schema.roles_spelt(text).first().copied())
                        .collect::<Option<Path>>()
                };
                known(paths.iter().filter_map(resolve).filter(|path| !path.is_empty()).collect())
            }
            _ => known(Vec::new()),
        }
    });
    Draft {
        formula: Formula::And(links.collect()),
        variables: vec![Variable::default(); program.steps.len()],
        asked: None,
    }
}

/// The program with each phrase replaced by what the draft grounded it to.
pub(crate) fn grounded(program: &Program, draft: &Draft, schema: &Schema) -> Program {
    let mut grounded = program.clone();
    for ((position, _), edge) in
        patterns(program).zip(draft.formula.edges()).filter(|(_, edge)| !edge.link.phrase.is_empty())
    {
        let step = &mut grounded.steps[position];
        if let Operation::Search(pattern) | Operation::Match(pattern) = &mut step.operation {
            pattern.predicate = predicate(schema, &edge.paths);
            step.comment = Some(edge.link.phrase.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    grounded
}
