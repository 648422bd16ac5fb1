//! Aggregates, ranks and counts over a large table in an index, which [scans](pgr_graph::Graph::scan) its columns.

use std::rc::Rc;

use pgr_graph::live::{Condition, Counted, Scanned};
use pgr_graph::{Triple, Value};
use pgr_program::Aggregate;

use super::frame::Frame;
use super::translate::Translator;
use super::{Handed, Stop, unless_declined};
use crate::amount::{Doubt, family_and_place};
use crate::evaluate::Evaluator;
use crate::evaluate::calculate::{Cell, Taken, sign};
use crate::evaluate::select::Selected;
use crate::formula::{Bindings, Selection, search};
use crate::resolve::Resolved;
use crate::truth::Truth;
use crate::walk::Nodes;
use crate::{RunError, limits};

/// Fewer rows than this are as quickly read one by one.
const FEWEST_ROWS: usize = 2_000;
/// So is a smaller part of a table than one in so many rows.
const SMALLEST_PART: usize = 200;

impl Evaluator<'_> {
    pub(crate) fn take_by_scan(&mut self, selection: &Selection) -> Result<Option<Taken>, RunError> {
        unless_declined(self.take_scanned(selection))
    }

    pub(crate) fn count_by_scan(&mut self, selection: &Selection) -> Result<Option<Selected>, RunError> {
        if !matches!(self.steps[selection.step], Resolved::Count) {
            return Ok(None);
        }
        let mut count = || {
            let (frame, mut edges) = self.chosen_edges(selection)?;
            edges.sort_by_key(|(edge, _)| frame.binding(edge));
            edges.dedup_by_key(|(edge, _)| frame.binding(edge));
            let shown = Vec::from_iter(edges.iter().take(limits::BINDINGS_SHOWN).map(|(edge, _)| *edge));
            self.scanned(&frame, selection, &shown, edges.len())
        };
        unless_declined(count())
    }

    fn take_scanned(&mut self, selection: &Selection) -> Handed<Taken> {
        let (step, steps) = (selection.step, self.steps);
        if steps[selection.variable].cells().is_none() {
            return Err(Stop::Declined);
        }
        let (frame, edges) = self.chosen_edges(selection)?;
        if frame.end() != Counted::Tails {
            return Err(Stop::Declined);
        }
        let sign = sign(&steps[step]);
        let place =
            |value: Option<Value>| value.map_or(f64::MIN, |value| sign * family_and_place(value).1 + 0.0);
        let mut order = Vec::from_iter(edges.iter().enumerate().map(|(at, (_, value))| (place(*value), at)));
        let by_place = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let shown = order.len().min(limits::BINDINGS_SHOWN);
        // Only a rank needs the order of all of them. A sum keeps that of the rows.
        if matches!(steps[step], Resolved::Aggregate(Aggregate::Least | Aggregate::Greatest))
            && shown < order.len()
        {
            order.select_nth_unstable_by(shown, by_place);
            order[..shown].sort_unstable_by(by_place);
        } else {
            order.sort_unstable_by(by_place);
        }
        let triples = Vec::from_iter(order[..shown].iter().map(|(_, at)| edges[*at].0));
        let selected = Rc::new(self.scanned(&frame, selection, &triples, edges.len())?);
        let like = match triples.first() {
            _ if selected.whole == Truth::Unsettled => Err(Doubt::Incomplete(step)),
            None => Err(Doubt::NoValues(step)),
            Some(first) => self.amount_of(selection.variable, first.tail)?,
        };
        let cells = order[..shown].iter().enumerate().map(|(row, (_, at))| {
            let (triple, value) = edges[*at];
            Cell { triple, row, node: triple.tail, value }
        });
        let values = Vec::from_iter(order.iter().filter_map(|(_, at)| edges[*at].1));
        let taken = Taken::new(steps, step, selected, &values, like);
        Ok(Taken { cells: cells.collect(), has_more: shown < edges.len(), ..taken })
    }

    /// The chosen edges. A selection that depends on a variable outside it would be a scan for each binding.
    fn chosen_edges(&mut self, selection: &Selection) -> Handed<(Frame, Vec<Scanned>)> {
        let (graph, steps, chain) = (self.store.graph, self.steps, selection.chain());
        let catalogue = graph.catalogue().filter(|_| graph.server().is_none()).ok_or(Stop::Declined)?;
        let route = &search(steps, selection.variable).route;
        let last = Vec::from_iter(route.onward.iter().filter_map(|path| Some(path.last()?.relation)));
        let tables = catalogue
            .tables
            .iter()
            .filter(|table| table.columns.iter().any(|own| last.contains(&own.relation)));
        let rows = tables.map(|table| table.rows as usize).fold(0, usize::saturating_add);
        if rows < FEWEST_ROWS
            || !selection.formula.free.is_empty()
            || !self.store.can_afford(rows.saturating_mul(2))
        {
            return Err(Stop::Declined);
        }
        let (first, bindings) = (search(steps, chain[0]), Bindings::new(steps.len()));
        if let Nodes::These(source) = bindings.nodes(&first.source) {
            let edges = first.route.onward.iter().map(|path| self.store.fan_out(source, path[0]));
            if edges.sum::<Result<usize, _>>()? < FEWEST_ROWS.max(rows / SMALLEST_PART) {
                return Err(Stop::Declined);
            }
        }
        let frame = Frame::new(Translator::new(self, bindings), &chain, selection.condition())?;
        self.store.spend(rows)?;
        let edges = graph.scan(&frame.chosen(Condition::Always(true)))?;
        Ok((frame, edges))
    }

    /// A selection of `count` bindings, with a row for each of `edges`.
    fn scanned(
        &mut self,
        frame: &Frame,
        selection: &Selection,
        edges: &[Triple],
        count: usize,
    ) -> Handed<Selected> {
        let (graph, outer) = (self.store.graph, Bindings::new(self.steps.len()));
        let doubted = graph.scan(&frame.doubted(selection.is_per_source))?;
        let has_candidate = count > 0 || !graph.scan(&frame.edges(Condition::Always(true)))?.is_empty();
        let whole =
            self.wholeness(selection, count == 0, !doubted.is_empty(), &outer, |_| Ok(has_candidate))?;
        let mut trace = |edge: &Triple, truth| -> Handed<_> {
            self.traced(selection, frame, edge, truth, &mut outer.clone())?.ok_or(Stop::Declined)
        };
        let rows = edges.iter().map(|edge| trace(edge, Truth::True)).collect::<Handed<Vec<_>>>()?;
        let doubted = doubted.first().map(|(edge, _)| trace(edge, Truth::Unsettled)).transpose()?;
        Ok(Selected { chain: selection.chain(), rows, count, answers: None, whole, doubted, has_gaps: false })
    }
}
