//! What a question may ask of a table, and its program.

use pgr_program::{Aggregate, Comparison, Conclusion, Expression, Operation, Order, Program, Term};

use super::claim::{Other, Row, Scope};
use super::emit::{Emitter, joined};
use super::sheet::Sheet;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Query {
    /// The cells of some rows.
    Cells {
        rows: Vec<Row>,
        column: usize,
    },
    /// A set's rows or their cells, or only those at one place in it.
    Of {
        scope: Scope,
        column: Option<usize>,
        place: Option<Place>,
    },
    Summary {
        function: Aggregate,
        column: usize,
        scope: Scope,
    },
    Count {
        values_of: Option<usize>,
        scope: Scope,
    },
    Share {
        part: Scope,
        whole: Scope,
    },
    /// The first less the second.
    Gap {
        column: usize,
        sides: [Other; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub(super) column: usize,
    pub(super) order: Order,
    /// It is at that place, or at that place or better.
    pub(super) at: (Comparison, u32),
}

pub(super) fn program(sheet: &Sheet, query: &Query) -> Program {
    let (mut emitter, mut conditions) = (Emitter::new(sheet, false), Vec::new());
    let asked = match query {
        Query::Cells { rows, column } => {
            rows.iter().for_each(|row| _ = emitter.named(row));
            Term::Variable(
                emitter.cell(Term::Constant(rows.iter().map(|row| row.key.clone()).collect()), *column),
            )
        }
        Query::Of { scope, column, place } => {
            let (row, condition) = emitter.rows(scope);
            let row = Term::Variable(row);
            conditions.extend(condition);
            if let Some(Place { column, order, at: (comparison, place) }) = *place {
                let of = Term::Variable(emitter.cell(row.clone(), column));
                let (variable, condition) = emitter.cells(column, scope);
                let rank = emitter.number("rank", Operation::Rank { of, variable, order, condition });
                conditions.push(emitter.compare(rank, comparison, Term::Constant(vec![place.to_string()])));
            }
            column.map_or(row.clone(), |column| emitter.related(row, scope.naming, column))
        }
        Query::Summary { function, column, scope } => {
            emitter.side(&Other::Summary(*function, scope.clone()), *column)
        }
        Query::Count { values_of, scope } => emitter.count(*values_of, scope),
        Query::Share { part, whole } => {
            let ratio = Operation::Ratio(emitter.count(None, part), emitter.count(None, whole));
            emitter.number("share", ratio)
        }
        Query::Gap { column, sides: [first, second] } => {
            let gap = Operation::Difference(emitter.side(first, *column), emitter.side(second, *column));
            emitter.number("gap", gap)
        }
    };
    if matches!(query, Query::Cells { .. }) {
        conditions.extend(emitter.ties());
    }
    let Term::Variable(variable) = asked else { unreachable!("each query asks for a step") };
    let condition = (!conditions.is_empty()).then(|| joined(conditions, Expression::And));
    Program::new(emitter.steps, Conclusion::Answer { variable, condition })
}
