//! Why a chat model's verdict was wrong: the classes of the paper's Table 2.

use pgr_graph::{Graph, GraphError, Value, name_key};
use pgr_program::{Conclusion, ErrorKind, Expression, Operation, Program, Term, parse};
use serde::Serialize;

use super::baseline::is_negated;
use super::gold::kind;
use super::shape::{Paths, fits_kind};
use crate::record::Cause;
use crate::{Record, Row};

/// The first stage at which a missed claim went wrong, as far as a rule can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// The reply holds no program that parses.
    Syntax,
    /// A name is undefined or misused, or a string is neither a given entity nor in the graph.
    Variable,
    /// A logical error: the program joins the entities otherwise than the row's `paths` do, or than its `kind` allows.
    Graph,
    /// A logical error: the shape is right, and VERIFY has a `not` too many or too few.
    Verify,
    /// The program is right, and a look-up came out wrong.
    Execution,
    /// The row has no `paths` or `kind` to tell by, or something other than the model's program failed.
    Other,
}

pub(super) fn classify(
    graph: &dyn Graph,
    row: &Row,
    record: &Record,
    entities: &[String],
) -> Result<Fault, GraphError> {
    let program = match (&record.cause, parse(&record.program)) {
        (Some(Cause::Draft(ErrorKind::Variable)), _) => return Ok(Fault::Variable),
        (Some(Cause::Draft(_)), _) => return Ok(Fault::Syntax),
        (_, Ok(program)) if record.error.is_none() => program,
        _ => return Ok(Fault::Other),
    };
    let linked = record.mentions.iter().map(|mention| &mention.text);
    if has_stray_string(graph, &program, &entities.iter().chain(linked).collect::<Vec<_>>())? {
        return Ok(Fault::Variable);
    }
    let denies = match kind(row) {
        Some(kind) => kind == "negation",
        None => record.input.text().is_some_and(is_negated),
    };
    // A step that marks what the model left out is not the model's.
    let mut written = program;
    written.steps.retain(|step| step.comment.as_deref() != Some(pgr_chat::llm::LEFT_OUT));
    let fits = Paths::of(row)
        .map(|paths| paths.fit(&written))
        .or_else(|| fits_kind(&written, &kind(row)?, entities));
    Ok(match (fits, &written.conclusion) {
        (None, _) => Fault::Other,
        (Some(false), _) => Fault::Graph,
        (_, Conclusion::Verify(expression)) if has_not(expression) != denies => Fault::Verify,
        _ => Fault::Execution,
    })
}

fn has_stray_string(graph: &dyn Graph, program: &Program, entities: &[&String]) -> Result<bool, GraphError> {
    for step in &program.steps {
        let (Operation::Search(pattern) | Operation::Match(pattern)) = &step.operation else { continue };
        for end in [&pattern.left, &pattern.right] {
            let Term::Constant(texts) = end else { continue };
            for text in texts.iter().filter(|text| !entities.contains(text) && Value::parse(text).is_none()) {
                if graph.find_spellings(&[text])?.concat().is_empty()
                    && graph.find_names(&[&name_key(text)])?.concat().is_empty()
                {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

fn has_not(expression: &Expression) -> bool {
    match expression {
        Expression::Not(_) => true,
        Expression::And(parts) | Expression::Or(parts) => parts.iter().any(has_not),
        _ => false,
    }
}
