//! What a question may ask of a table, and its program.

use pgr_program::{Comparison, Conclusion, Expression, Operation, Order, Program, Term};

use crate::claim::{Figure, Measure, Path, Ranking, Row, Scope};
use crate::emit::{Emitter, along, joined};
use crate::sheet::Sheet;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Query {
    /// The cells of some rows.
    Cells {
        rows: Vec<Row>,
        path: Path,
    },
    /// A set's rows or their cells, or only those at one place in it.
    Of {
        scope: Scope,
        column: Option<usize>,
        place: Option<Place>,
    },
    /// The groups at one place in a ranking.
    Leaders {
        ranking: Ranking,
        place: (Comparison, u32),
    },
    Figure(Figure),
    Share {
        measure: Measure,
        part: Scope,
        whole: Scope,
    },
    /// The first less the second.
    Gap([Figure; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub(crate) column: usize,
    pub(crate) order: Order,
    /// It is at that place, or at that place or better.
    pub(crate) at: (Comparison, u32),
}

pub(crate) fn program(sheet: &Sheet, query: &Query) -> Program {
    let (mut emitter, mut conditions) = (Emitter::new(sheet, false), Vec::new());
    let asked = match query {
        Query::Cells { rows, path } => {
            let rows = emitter.all_named(rows);
            emitter.number("cell", Operation::Search(along(rows, path.clone(), Term::Hole)))
        }
        Query::Of { scope, column, place } => {
            let (row, condition) = emitter.rows(scope, None);
            let row = Term::Variable(row);
            conditions.extend(condition);
            if let Some(Place { column, order, at }) = *place {
                let of = Term::Variable(emitter.cell(row.clone(), column));
                let (variable, condition) = emitter.cells(column, scope, None);
                conditions.push(emitter.placed(Operation::Rank { of, variable, order, condition }, at));
            }
            column.map_or(row.clone(), |column| emitter.related(row, scope.naming, column))
        }
        Query::Leaders { ranking, place } => {
            let group = Term::Variable(emitter.groups(ranking.groups));
            conditions.push(emitter.lead(group.clone(), ranking, *place));
            group
        }
        Query::Figure(figure) => emitter.figure(figure),
        Query::Share { measure, part, whole } => emitter.share(*measure, part, whole),
        Query::Gap([first, second]) => {
            let gap = Operation::Difference(emitter.figure(first), emitter.figure(second));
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
