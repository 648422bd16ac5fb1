//! EACH on a server, which sums a product of two cells itself. For any other value, it sends the selected rows.

use std::cmp::Ordering::Equal;
use std::rc::Rc;

use pgr_graph::live::{Condition, Counted, HEAD, Link};
use pgr_graph::{Direction, Value};
use pgr_program::Aggregate;

use super::legs::as_one;
use super::translate::Translator;
use super::{Handed, Stop, one_for_each, unless_declined};
use crate::amount::{Amount, finite, sum};
use crate::evaluate::Evaluator;
use crate::evaluate::calculate::Taken;
use crate::evaluate::select::{Row, Selected};
use crate::formula::{Bindings, Each, Selection, search};
use crate::resolve::{End, Resolved};
use crate::walk::{Nodes, distinct};
use crate::{RunError, limits};

impl Evaluator<'_> {
    /// As [`select`](Self::select), but with all the rows.
    pub(crate) fn select_every(
        &mut self,
        each: &Each,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Rc<Selected>, RunError> {
        if self.store.graph.server().is_none() {
            return self.select(selection, outer);
        }
        let outer = outer.only(&selection.formula.free);
        let mut select = || {
            let (server, frame) = self.frame(&selection.chain(), selection.condition(), &outer)?;
            let edges =
                one_for_each(&frame, server.pick(&frame.chosen(Condition::Always(true)), None, usize::MAX)?);
            Ok(self.selected(server, &frame, selection, &edges, edges.len(), &outer)?.0)
        };
        // The server does not say how many ways lead to a row.
        let selected = if each.looks_back { None } else { unless_declined(select())? };
        let selected = match selected.filter(|selected| selected.rows.len() == selected.count) {
            Some(selected) => selected,
            None => self.select_here(selection, &outer)?,
        };
        self.fetch_cells(each, selection, &selected.rows)?;
        Ok(Rc::new(selected))
    }

    /// Follows the rows' references together, which would else be a query each.
    fn fetch_cells(&mut self, each: &Each, selection: &Selection, rows: &[Row]) -> Result<(), RunError> {
        let (steps, rows) = (self.steps, distinct(rows.iter().map(Row::binding)));
        let searches = each.variables.iter().map(|&variable| search(steps, variable));
        for search in searches.filter(|search| search.source.variable() == Some(selection.variable)) {
            self.store.reach_all(Nodes::These(&rows), &search.route.onward)?;
        }
        Ok(())
    }

    pub(crate) fn total_on_server(
        &mut self,
        each: &Each,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Option<Taken>, RunError> {
        unless_declined(self.total_there(each, selection, outer))
    }

    fn total_there(&mut self, each: &Each, selection: &Selection, outer: &Bindings) -> Handed<Taken> {
        let (steps, step, free) = (self.steps, selection.step, outer.only(&selection.formula.free));
        let product = each.number.as_ref().ok_or(Stop::Declined)?.step;
        let (
            Resolved::Aggregate(function @ (Aggregate::Sum | Aggregate::Mean)),
            Resolved::Product(End::Variable(a), End::Variable(b)),
        ) = (&steps[step], &steps[product])
        else {
            return Err(Stop::Declined);
        };
        if each.variables != [*a.min(b), *a.max(b)] || self.store.graph.server().is_none() {
            return Err(Stop::Declined);
        }
        let (mut factors, mut ones) = (Vec::new(), Vec::new());
        for &variable in &each.variables {
            let search = search(steps, variable);
            let way = as_one(&search.route.onward)
                .filter(|way| way.iter().all(|leg| leg.direction == Direction::Forward));
            let cells = search.cells.as_ref().filter(|cells| cells.are_values() && !cells.is_mixed);
            let (Some(way), Some(cells), true) =
                (way, cells, search.source.variable() == Some(selection.variable))
            else {
                return Err(Stop::Declined);
            };
            factors.push(Translator::new(self, free.clone()).links(HEAD, &way));
            ones.push(Amount::found(Value::Number(1.0), variable, Some(cells)));
        }
        let (server, frame) = self.frame(&selection.chain(), selection.condition(), &free)?;
        if frame.end() != Counted::Heads {
            return Err(Stop::Declined);
        }

        let has_both = Condition::all(factors.iter().map(|(links, _)| Condition::Always(true).after(links)));
        let is_unread = |(links, end): &(Vec<Link>, _)| {
            Condition::Stands(*end, Rc::new(|_| Some(Equal)), vec![None]).after(links)
        };
        let chosen = frame.chosen(has_both);
        // A cell without a value settles it.
        let mut edges =
            server.pick(&chosen.clone().and(Condition::any(factors.iter().map(is_unread))), None, 1)?;
        if edges.is_empty() {
            edges = one_for_each(&frame, server.pick(&chosen, None, limits::ROWS_SHOWN_OF_A_SERVER)?);
        }
        let (selected, _) = self.selected(server, &frame, selection, &edges, edges.len(), &free)?;
        if selected.rows.len() < edges.len() {
            return Err(Stop::Declined);
        }
        self.fetch_cells(each, selection, &selected.rows)?;
        let mut taken = self.each_of(each, step, Rc::new(selected), outer)?;
        if let (Ok(amount), Ok(one)) =
            (taken.amount.clone(), ones[0].times(&ones[1], product).and_then(|one| one.number()))
        {
            let ways = Vec::from_iter(factors.into_iter().map(|(links, _)| links));
            let (total, count) = server.sum_of_products(&chosen, &ways)?;
            let parts = if *function == Aggregate::Mean { count as f64 } else { 1.0 };
            taken.amount = finite(sum(&[total * one]) / parts)
                .map(|number| Amount { value: Value::Number(number), ..amount });
            taken.has_more = count > edges.len() as u64;
        }
        Ok(taken)
    }
}
