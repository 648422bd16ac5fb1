//! Hands selections and aggregates to a graph's [server](Server), so that only results and a few rows come back.
//!
//! A chain of SEARCHes becomes a [frame], and its condition is [translated](translate) into [cases]. What cannot be
//! said that way is declined, and is then evaluated edge by edge as on any graph.

mod cases;
mod compare;
mod each;
mod frame;
mod legs;
mod scan;
mod translate;

use std::cell::RefCell;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashSet;
use std::rc::Rc;

use pgr_graph::live::{self, Condition, Counted, Scale, Server, TAIL, Unanswered};
use pgr_graph::{Direction, NodeId, Triple, Value};
use pgr_program::{Aggregate, Order};

use self::frame::Frame;
use self::translate::Translator;
use crate::amount::{Amount, Doubt, finite, sum};
use crate::evaluate::calculate::{Cell, Field, Taken};
use crate::evaluate::select::{Row, Selected};
use crate::evaluate::{Best, Evaluator};
use crate::formula::{Bindings, Formula, Selection, Variable, search};
use crate::resolve::Resolved;
use crate::store::SHORT_LIST;
use crate::truth::Truth;
use crate::walk::{Nodes, distinct};
use crate::{RunError, limits};

/// A chain that starts with no more edges than this, and only narrows, is quicker to read than to hand over.
const FEW_EDGES: usize = 32;
/// The work of handing one thing over, in edges read, so that the limit bounds the queries too.
const HANDOVER_WORK: usize = 2_000;
/// How often the server is asked for rows that show further distinct cells.
const ROUNDS_OF_EVIDENCE: usize = 8;

enum Stop {
    Declined,
    Failed(RunError),
}

type Handed<T> = Result<T, Stop>;

impl From<RunError> for Stop {
    fn from(error: RunError) -> Self {
        Self::Failed(error)
    }
}

impl From<Unanswered> for Stop {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::Declined => Self::Declined,
            Unanswered::Failed(error) => Self::Failed(error.into()),
        }
    }
}

fn unless_declined<T>(result: Handed<T>) -> Result<Option<T>, RunError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Declined) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// A value, and whether the program states it.
type Ranked = (Value, bool);

/// The values that a rank is among, where they are the server's.
pub(crate) struct Rivals {
    edges: live::Selection,
    order: Order,
    counted: RefCell<Vec<(Ranked, Option<usize>)>>,
}

impl Rivals {
    /// How many values beat `own`, if each can be compared with it.
    pub(crate) fn ahead_of(&self, own: &Amount, server: &dyn Server) -> Result<Option<usize>, RunError> {
        let key = (own.value, own.source.is_none());
        if let Some((_, ahead)) = self.counted.borrow().iter().find(|(other, _)| *other == key) {
            return Ok(*ahead);
        }
        let own = own.clone();
        let scale: Scale = Rc::new(move |value| Amount { value, source: Some(0), ..own.clone() }.order(&own));
        let those =
            |outcome| self.edges.clone().and(Condition::Stands(TAIL, Rc::clone(&scale), vec![outcome]));
        let count = || {
            let is_clear = server.pick(&those(None), None, 1)?.is_empty();
            let beats = if self.order == Order::Highest { Greater } else { Less };
            Ok(is_clear.then(|| server.count(&those(Some(beats)), Counted::Edges)).transpose()?)
        };
        let ahead = unless_declined(count())?.flatten().map(|ahead| ahead as usize);
        self.counted.borrow_mut().push((key, ahead));
        Ok(ahead)
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn best_on_server(
        &mut self,
        variable: Variable,
        body: &Formula,
        outer: &Bindings,
    ) -> Result<Option<Best>, RunError> {
        let mut best = || {
            let (server, frame) = self.frame(&[variable], body, outer)?;
            let rest = [(Condition::Always(true), Truth::Silent)];
            for (case, truth) in frame.cases.clone().ranked().into_iter().chain(rest) {
                if let Some(edge) = server.pick(&frame.edges(case), None, 1)?.first() {
                    self.store.remember(&[*edge]);
                    return Ok(Some((truth, frame.binding(edge))));
                }
            }
            Ok(None)
        };
        unless_declined(best())
    }

    pub(crate) fn select_on_server(
        &mut self,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Option<Selected>, RunError> {
        let mut select = || {
            let (server, frame) = self.frame(&selection.chain(), selection.condition(), outer)?;
            let chosen = frame.chosen(Condition::Always(true));
            let is_answer = selection.step == selection.variable;
            let (count, answers) = match frame.end() {
                end if !is_answer => (server.count(&chosen, end)? as usize, None),
                Counted::Tails => (0, Some(server.tails(&chosen)?)),
                _ => (
                    0,
                    Some(
                        one_for_each(&frame, server.pick(&chosen, None, usize::MAX)?)
                            .iter()
                            .map(|edge| edge.head)
                            .collect(),
                    ),
                ),
            };
            let count = answers.as_ref().map_or(count, Vec::len);
            let mut edges = Vec::new();
            for _ in 0..ROUNDS_OF_EVIDENCE {
                if edges.len() >= count.min(limits::ROWS_SHOWN_OF_A_SERVER) {
                    break;
                }
                let seen = distinct(edges.iter().map(|edge| frame.binding(edge)));
                let unseen = Condition::Among(frame.last.oriented(live::HEAD, TAIL).1, seen).negated();
                edges.extend(server.pick(
                    &frame.chosen(unseen),
                    None,
                    limits::ROWS_SHOWN_OF_A_SERVER - edges.len(),
                )?);
                edges = one_for_each(&frame, edges);
            }
            let (selected, _) = self.selected(server, &frame, selection, &edges, count, outer)?;
            Ok(Selected { answers, ..selected })
        };
        unless_declined(select())
    }

    pub(crate) fn take_on_server(
        &mut self,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Option<Taken>, RunError> {
        unless_declined(self.take_there(selection, outer))
    }

    fn take_there(&mut self, selection: &Selection, outer: &Bindings) -> Handed<Taken> {
        let (step, steps) = (selection.step, self.steps);
        let (server, frame) = self.frame(&selection.chain(), selection.condition(), outer)?;
        let cells = steps[selection.variable]
            .cells()
            .filter(|_| frame.end() == Counted::Tails)
            .ok_or(Stop::Declined)?;
        let first: Option<Ordering> = match steps[step] {
            Resolved::Aggregate(Aggregate::Greatest) | Resolved::Rank(_, Order::Highest) => Some(Greater),
            Resolved::Aggregate(Aggregate::Least) | Resolved::Rank(_, Order::Lowest) => Some(Less),
            Resolved::Aggregate(Aggregate::Median) => return Err(Stop::Declined),
            _ => None,
        };
        let chosen = frame.chosen(Condition::Always(true));
        let unclear =
            |scale: Scale| server.pick(&frame.chosen(Condition::Stands(TAIL, scale, vec![None])), None, 1);
        // A cell without a value settles it.
        let mut edges = if cells.is_mixed || cells.are_labels() {
            server.pick(&chosen, None, 1)?
        } else {
            unclear(Rc::new(|_| Some(Equal)))?
        };
        if edges.is_empty() {
            edges = server.pick(&chosen, first, limits::ROWS_SHOWN_OF_A_SERVER + 1)?;
        }
        let shown = &edges[..edges.len().min(limits::ROWS_SHOWN_OF_A_SERVER)];
        let (selected, shown) = self.selected(server, &frame, selection, shown, edges.len(), outer)?;
        let amount = match edges.first() {
            _ if selected.whole == Truth::Unsettled => Err(Doubt::Incomplete(step)),
            None => Err(Doubt::NoValues(step)),
            Some(edge) => self.amount_of(selection.variable, edge.tail)?,
        };
        let amount = match (amount, &steps[step]) {
            (Ok(like), Resolved::Aggregate(function @ (Aggregate::Sum | Aggregate::Mean))) => {
                server.sum(&chosen)?.ok_or(Doubt::Unordered(step)).and_then(|(total, count)| {
                    let parts = if *function == Aggregate::Mean { count as f64 } else { 1.0 };
                    Ok(Amount { value: Value::Number(finite(sum(&[total]) / parts)?), ..like })
                })
            }
            (Ok(Amount { value: best, .. }), Resolved::Aggregate(_))
                if !unclear(Rc::new(move |value| value.compare(&best)))?.is_empty() =>
            {
                Err(Doubt::Unordered(step))
            }
            (amount, _) => amount,
        };
        let order = if first == Some(Greater) { Order::Highest } else { Order::Lowest };
        let field = Field::There(Rivals { edges: chosen, order, counted: RefCell::default() });
        let cell = |(row, triple): (usize, Triple)| Cell { triple, row, node: triple.tail, value: None };
        let cells = Vec::from_iter(shown.into_iter().enumerate().map(cell));
        Ok(Taken {
            has_more: cells.len() < edges.len(),
            selected: Rc::new(selected),
            cells,
            cases: Vec::new(),
            amount,
            field,
        })
    }

    fn frame(
        &mut self,
        chain: &[Variable],
        condition: &Formula,
        outer: &Bindings,
    ) -> Handed<(&'a dyn Server, Frame)> {
        let server = self.store.graph.server().ok_or(Stop::Declined)?;
        if self.is_near(chain, outer)? {
            return Err(Stop::Declined);
        }
        let frame = Frame::new(Translator::new(self, outer.clone()), chain, condition)?;
        self.store.spend(HANDOVER_WORK)?;
        Ok((server, frame))
    }

    /// Whether the chain starts with a few edges from known nodes, and then only goes from rows to their cells.
    fn is_near(&mut self, chain: &[Variable], outer: &Bindings) -> Result<bool, RunError> {
        let (steps, first) = (self.steps, search(self.steps, chain[0]));
        let Nodes::These(source) = outer.nodes(&first.source) else { return Ok(false) };
        let later = chain[1..].iter().flat_map(|&variable| &search(steps, variable).route.onward).flatten();
        if first
            .route
            .onward
            .iter()
            .flat_map(|path| &path[1..])
            .chain(later)
            .any(|hop| hop.direction == Direction::Backward)
        {
            return Ok(false);
        }
        let edges = first.route.onward.iter().map(|path| self.store.fan_out(source, path[0]));
        Ok(edges.sum::<Result<usize, _>>()? <= FEW_EDGES)
    }

    /// A selection of `count` bindings that shows those of `edges`, and the edge of each of its rows.
    fn selected(
        &mut self,
        server: &dyn Server,
        frame: &Frame,
        selection: &Selection,
        edges: &[Triple],
        count: usize,
        outer: &Bindings,
    ) -> Handed<(Selected, Vec<Triple>)> {
        let (chain, mut bindings) = (selection.chain(), outer.clone());
        let doubted = server.pick(&frame.doubted(selection.is_per_source), None, 1)?;
        let whole = self.wholeness(selection, count == 0, !doubted.is_empty(), outer, |_| {
            let any = server.pick(&frame.edges(Condition::Always(true)), None, 1);
            Ok(unless_declined(any.map_err(Stop::from))?.is_some_and(|edges| !edges.is_empty()))
        })?;
        self.store.remember(&[edges, &doubted].concat());
        let (mut rows, mut shown) = (Vec::new(), Vec::new());
        for edge in edges {
            if let Some(row) = self.traced(selection, frame, edge, Truth::True, &mut bindings)? {
                rows.push(row);
                shown.push(*edge);
            }
        }
        self.prefetch_rows(&rows, &chain, selection.condition())?;
        for (level, &variable) in chain.iter().enumerate() {
            let back = search(self.steps, variable).route.back.iter().map(|path| path[0]);
            for hop in back.filter(|hop| hop.direction == Direction::Forward) {
                self.store.prefetch(&distinct(rows.iter().map(|row| row.nodes[level])), hop)?;
            }
        }
        let doubted =
            doubted.first().map(|edge| self.traced(selection, frame, edge, Truth::Unsettled, &mut bindings));
        let doubted = doubted.transpose()?.flatten();
        Ok((Selected { chain, rows, count, answers: None, whole, doubted, has_gaps: false }, shown))
    }

    /// A walk along the chain that ends in `edge` and gives the condition that truth, if one is near at hand.
    fn traced(
        &mut self,
        selection: &Selection,
        frame: &Frame,
        edge: &Triple,
        truth: Truth,
        bindings: &mut Bindings,
    ) -> Result<Option<Row>, RunError> {
        let chain = selection.chain();
        let (from, to) = frame.last.oriented(edge.head, edge.tail);
        // Each is a walk from its end backwards.
        let mut walks: Vec<Vec<NodeId>> = vec![vec![to]];
        for &variable in chain[1..].iter().rev() {
            let (backs, mut longer) = (&search(self.steps, variable).route.back, Vec::new());
            for (walk, back) in walks.iter().flat_map(|walk| backs.iter().map(move |back| (walk, back))) {
                let ends = match (&walk[..], &back[1..]) {
                    ([_], _) if back[0].relation != edge.relation => Vec::new(),
                    ([_], []) => vec![vec![from]],
                    ([_], rest) => self.store.walks(Nodes::These(&[from]), rest, SHORT_LIST)?,
                    _ => self.store.walks(Nodes::These(&walk[walk.len() - 1..]), back, SHORT_LIST)?,
                };
                longer.extend(ends.iter().map(|end| [&walk[..], &end[end.len() - 1..]].concat()));
            }
            longer.truncate(SHORT_LIST);
            walks = longer;
        }
        let (first, is_sole) = (search(self.steps, chain[0]), walks.len() == 1);
        for walk in walks {
            let row = Row { nodes: walk.into_iter().rev().collect(), paths: 1 };
            row.bind(&chain, bindings);
            if is_sole
                || (self
                    .store
                    .connection(
                        bindings.nodes(&first.source),
                        &first.route.onward,
                        Nodes::These(&row.nodes[..1]),
                    )?
                    .is_some()
                    && self.truth(selection.condition(), bindings)? == truth)
            {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}

/// The first of the edges that lead to each binding.
fn one_for_each(frame: &Frame, mut edges: Vec<Triple>) -> Vec<Triple> {
    let mut seen = HashSet::new();
    edges.retain(|edge| seen.insert(frame.binding(edge)));
    edges
}
