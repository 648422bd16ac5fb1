//! A long table as lines through time, and the stretches of a line that a text speaks of.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use pgr_english::reader::Fact;
use pgr_graph::{Direction, NodeId, Value, name_key};

use super::{Proposer, Ways, then, unread};
use crate::claim::{Figure, Measure, Row, Scope};
use crate::link::has_any;
use crate::sheet::routes::MOST_RELATED;

/// Rows that one figure of a line may add up.
const MOST_POOLED: usize = 200;
/// Things of which "every one" is checked one by one.
const MOST_THINGS: usize = 30;

/// The rows of one thing, or of them all, period by period from the earliest.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) periods: Rc<[Vec<Row>]>,
    column: usize,
    measure: Measure,
    table: usize,
}

impl Line {
    pub(super) fn figure(&self, stretch: &Range<usize>) -> Option<Figure> {
        let mut rows = self.periods.get(stretch.clone())?.concat();
        match rows.len() {
            1 => rows.pop().map(|row| Figure::Cell(row, self.column)),
            2..=MOST_POOLED => Some(Figure::Total(self.measure, Scope::listed(self.table, rows))),
            _ => None,
        }
    }

    /// The stretches as long as this one that lie end to end with it, and itself.
    pub(super) fn peers(&self, stretch: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        let (length, last) = (stretch.len(), self.periods.len() - stretch.len());
        (stretch.start % length..=last).step_by(length).map(move |start| start..start + length)
    }
}

impl Proposer<'_> {
    /// The lines that a fact may be about. It is said of each of several, which have the same periods.
    pub(super) fn lines(&self, fact: &Fact, column: usize) -> Ways<Vec<Line>> {
        let own = &self.sheet().columns[column];
        let lines = self.known.lines.get((fact.id, own.naming), || self.lines_of_table(fact, own.naming));
        let of_column =
            |line: Line| Line { column, measure: Measure::Summary(own.pooling(), column), ..line };
        then(lines, |lines| vec![(1.0, Ok(lines.into_iter().map(of_column).collect()))])
    }

    fn lines_of_table(&self, fact: &Fact, column: usize) -> Ways<Vec<Line>> {
        let (sheet, table) = (self.sheet(), self.sheet().columns[column].naming);
        let all = || self.noted(sheet.all_rows(table, MOST_RELATED)).unwrap_or_default();
        let mut owners = then(self.owners(fact, column), |things| {
            vec![(1.0, things.iter().map(|&thing| self.rows_in(fact, thing, column)).collect())]
        });
        owners.retain(|_| !fact.rows.is_empty());
        let of_all = self.of_set(fact).max(0.02);
        let says_each = has_any(&name_key(self.words.passage.text), &["every", "each", "all", "everywhere"]);
        let is_apiece = has_any(
            &name_key(self.words.passage.text),
            &["at all", "in all", "at every", "in every", "everywhere"],
        );
        owners.push((if is_apiece { of_all / 8.0 } else { of_all }, Ok(vec![all()])));
        if says_each && !sheet.columns[table].periods.contains(&table) {
            let mut things: BTreeMap<Option<String>, Vec<Row>> = BTreeMap::new();
            all().into_iter().for_each(|row| things.entry(self.cell_of(&row, table)).or_default().push(row));
            owners.extend(
                (things.len() <= MOST_THINGS).then(|| (of_all.max(0.3), Ok(things.into_values().collect()))),
            );
        }
        then(owners, |owners: Vec<Vec<Row>>| {
            let lines = owners.into_iter().map(|rows| self.line(rows, column)).collect::<Option<Vec<_>>>();
            let are_alike = |lines: &Vec<Line>| {
                lines
                    .first()
                    .is_some_and(|first| lines.iter().all(|line| line.periods.len() == first.periods.len()))
            };
            lines
                .filter(are_alike)
                .map_or_else(|| unread("its periods are unclear"), |lines| vec![(1.0, Ok(lines))])
        })
    }

    pub(super) fn line(&self, rows: Vec<Row>, column: usize) -> Option<Line> {
        let (graph, own) = (&self.sheet().graph, &self.sheet().columns[column]);
        let ids = Vec::from_iter(rows.iter().map(|row| row.node));
        let mut times: HashMap<NodeId, Vec<(i64, String)>> = HashMap::new();
        for &period in &own.periods {
            let relation = self.sheet().columns[period].about.relation;
            let edges = self.noted(graph.edges(&ids, relation, Direction::Forward, ids.len()))?;
            let cells = self.noted(graph.nodes(&Vec::from_iter(edges.iter().map(|edge| edge.tail))))?;
            for (edge, cell) in edges.iter().zip(cells) {
                times.entry(edge.head).or_default().push(match cell.value {
                    Some(Value::Number(number)) => (number as i64, String::new()),
                    Some(date @ Value::Date(_)) => (0, format!("{date} {}", cell.spelling)),
                    _ => in_order(&cell.spelling)?,
                });
            }
        }
        let mut periods: BTreeMap<_, Vec<Row>> = BTreeMap::new();
        for row in rows {
            periods.entry(times.get(&row.node)?).or_default().push(Row { ties: Vec::new(), ..row });
        }
        let measure = Measure::Summary(own.pooling(), column);
        (!periods.is_empty()).then(|| Line {
            periods: periods.into_values().collect(),
            column,
            measure,
            table: own.naming,
        })
    }

    /// The periods of a line that a fact of the text stands for. "Q2" takes its year from the nearest that has one.
    pub(super) fn stretch(&self, line: &Line, id: usize) -> Option<Range<usize>> {
        let key = (line.periods[0][0].node, line.periods.len(), id);
        self.known.stretches.get(key, || self.periods_of(line, id))
    }

    fn periods_of(&self, line: &Line, id: usize) -> Option<Range<usize>> {
        let meeting = |id: usize| {
            let (_, condition) = self.given.get(&id)?.condition.as_ref()?;
            let is_period = self.sheet().columns[line.column].periods.contains(&condition.column);
            let met = (0..line.periods.len())
                .filter(|&at| is_period && self.meets(&line.periods[at][0], condition));
            Some(Vec::from_iter(met)).filter(|met| !met.is_empty())
        };
        let met = meeting(id)?;
        let mut runs =
            Vec::from_iter(met.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1));
        if runs.len() > 1 {
            let mut dated =
                Vec::from_iter(self.given.iter().filter(|(_, given)| given.has_year).map(|(&id, _)| id));
            dated.sort_by_key(|other| other.abs_diff(id));
            let year = dated.into_iter().find_map(meeting)?;
            runs.sort_by_key(|run| year.iter().map(|at| at.abs_diff(run.start)).min());
        }
        runs.into_iter().next()
    }
}

/// A period that is no date, in a form that sorts by time: "2020-Q1", "Q1 2020", "March".
fn in_order(period: &str) -> Option<(i64, String)> {
    let key = name_key(period);
    let year = key.split(' ').find(|word| crate::link::periods::is_year(word));
    let month = key.split(' ').find_map(crate::rules::link::month_number).map(|month| format!("{month:02}"));
    let rest =
        month.or_else(|| key.contains(char::is_numeric).then(|| key.replace(year.unwrap_or(" "), "")))?;
    Some((year.map_or(Ok(0), str::parse).ok()?, format!("{:>12}", rest.trim())))
}
