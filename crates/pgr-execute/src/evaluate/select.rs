//! The distinct bindings of a variable, for ANSWER and the steps that give numbers.
//!
//! The chain of SEARCHes is followed one level at a time. Paths that the rest of the formula cannot
//! tell apart are merged and counted, so a chain that fans out costs its edges, not its paths.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use pgr_graph::{Degree, Direction, NodeId};

use super::candidates::Goal;
use super::{BATCH, Evaluator, FIRST_TRIES};
use crate::RunError;
use crate::cells::referred_columns;
use crate::formula::{Bindings, Formula, Selection, Shape, Variable, search};
use crate::relations::Hop;
use crate::store::ENTRY_WORK;
use crate::truth::Truth;
use crate::walk::{Nodes, distinct};

pub(crate) struct Selected {
    /// The variables that lead to the selected one, and that one last.
    pub(crate) chain: Vec<Variable>,
    /// One row for each binding that satisfies the condition, those with the most paths first.
    /// A server sends only some.
    pub(crate) rows: Vec<Row>,
    pub(crate) count: usize,
    /// Every binding, where a server was asked for an ANSWER.
    pub(crate) answers: Option<Vec<NodeId>>,
    /// Whether there are no others: true, or the kind of unknown.
    pub(crate) whole: Truth,
    /// A binding of which it could not be told whether it satisfies the condition.
    pub(crate) doubted: Option<Row>,
    /// Whether a binding of the selected variable's source led to nothing.
    pub(crate) has_gaps: bool,
}

#[derive(Clone)]
pub(crate) struct Row {
    /// One path to the binding: a node for each variable of the chain so far.
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) paths: u64,
}

impl Row {
    pub(crate) fn bind(&self, chain: &[Variable], bindings: &mut Bindings) {
        chain.iter().zip(&self.nodes).for_each(|(&variable, &node)| bindings.set(variable, Some(node)));
    }

    pub(crate) fn binding(&self) -> NodeId {
        self.nodes[self.nodes.len() - 1]
    }
}

impl Selection {
    /// Each variable of the chain, with the formula inside its quantifier.
    pub(crate) fn levels(&self) -> Vec<(Variable, &Formula)> {
        let (mut levels, mut formula) = (Vec::new(), &self.formula);
        while let Shape::Exists(variable, body) = &formula.shape {
            levels.push((*variable, &**body));
            if *variable == self.variable {
                break;
            }
            formula = body;
        }
        levels
    }

    pub(crate) fn chain(&self) -> Vec<Variable> {
        self.levels().into_iter().map(|(variable, _)| variable).collect()
    }

    /// The formula inside the whole chain.
    pub(crate) fn condition(&self) -> &Formula {
        self.levels().last().map_or(&self.formula, |(_, body)| body)
    }
}

impl Evaluator<'_> {
    pub(crate) fn select(
        &mut self,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Rc<Selected>, RunError> {
        let key = outer.key(&selection.formula);
        if let Some(selected) = self.selections.get(&key) {
            return Ok(Rc::clone(selected));
        }
        let outer = outer.only(&selection.formula.free);
        let selected = Rc::new(match self.select_on_server(selection, &outer)? {
            Some(selected) => selected,
            None => self.select_here(selection, &outer)?,
        });
        self.store.spend(ENTRY_WORK)?;
        self.selections.insert(key, Rc::clone(&selected));
        Ok(selected)
    }

    /// `outer` binds only what the selection's formula leaves free.
    pub(crate) fn select_here(
        &mut self,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Selected, RunError> {
        if let Some(selected) = self.count_by_scan(selection)? {
            return Ok(selected);
        }
        let (mut chain, mut condition) = (Vec::new(), &selection.formula);
        let mut rows = vec![Row { nodes: Vec::new(), paths: 1 }];
        let searched = search(self.steps, selection.variable);
        let source = searched.source.variable().filter(|_| selection.is_per_source);
        let mut has_gaps = false;
        for (variable, body) in selection.levels() {
            self.prefetch_rows(&rows, &chain, condition)?;
            chain.push(variable);
            (rows, has_gaps) = self.extend(&rows, &chain, source, body, outer.clone())?;
            condition = body;
        }
        let (mut rows, doubted) = self.satisfying(rows, &chain, source, condition, outer.clone())?;
        rows.sort_by_key(|row| Reverse(row.paths));
        let whole = self.wholeness(selection, rows.is_empty(), doubted.is_some(), outer, |evaluator| {
            evaluator.has_candidate(&chain, outer.clone())
        })?;
        Ok(Selected { chain, count: rows.len(), rows, answers: None, whole, doubted, has_gaps })
    }

    pub(crate) fn wholeness(
        &mut self,
        selection: &Selection,
        is_empty: bool,
        has_doubt: bool,
        outer: &Bindings,
        has_candidate: impl FnOnce(&mut Self) -> Result<bool, RunError>,
    ) -> Result<Truth, RunError> {
        let is_partial = |&variable: &Variable| search(self.steps, variable).route.partial;
        Ok(if has_doubt || selection.chain().iter().any(is_partial) {
            Truth::Unsettled
        } else if is_empty && self.is_unreferenced(&selection.chain(), outer.clone())? {
            Truth::True
        } else if is_empty {
            match self.truth(&selection.formula, &mut outer.clone())? {
                // A table's row that lacks a cell does not meet a condition on it.
                Truth::Silent if search(self.steps, selection.variable).route.is_tabular => {
                    if has_candidate(self)? { Truth::True } else { Truth::Silent }
                }
                truth => truth.negated(),
            }
        } else {
            Truth::True
        })
    }

    /// Whether the chain ends at rows that nothing refers to. A missing cell says nothing, but a table holds all
    /// of its rows: a customer with no orders has none.
    fn is_unreferenced(&mut self, chain: &[Variable], mut bindings: Bindings) -> Result<bool, RunError> {
        let (graph, steps) = (self.store.graph, self.steps);
        let referred = |hop: &Hop| referred_columns(graph, *hop);
        let has_reference = |&variable: &Variable| {
            search(steps, variable).route.onward.iter().any(|path| referred(&path[0]).is_some())
        };
        if !chain.iter().any(has_reference) {
            return Ok(false);
        }
        let (searched, candidates) =
            (search(steps, chain[0]), self.first_candidates(chain[0], &bindings, FIRST_TRIES)?.nodes);
        if !candidates.is_empty() {
            for node in candidates {
                bindings.set(chain[0], Some(node));
                if !self.is_unreferenced(&chain[1..], bindings.clone())? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let source @ Nodes::These(rows) = bindings.nodes(&searched.source) else { return Ok(false) };
        for path in &searched.route.onward {
            let Some(columns) = referred(&path[0]) else { continue };
            let is_cell = |degree: &Degree| {
                degree.direction == Direction::Forward && columns.contains(&degree.relation)
            };
            if (path.iter().all(|hop| referred(hop).is_some())
                || self.store.walks(source, &path[..1], 1)?.is_empty())
                && graph.degrees(rows)?.iter().flatten().any(is_cell)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_candidate(&mut self, chain: &[Variable], mut bindings: Bindings) -> Result<bool, RunError> {
        let Some((&variable, rest)) = chain.split_first() else { return Ok(true) };
        for node in self.all_candidates(variable, &bindings)? {
            bindings.set(variable, Some(node));
            if self.has_candidate(rest, bindings.clone())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Extends each row by the candidates of the chain's last variable, and says whether one had none.
    /// Rows that differ in `source` stay apart.
    fn extend(
        &mut self,
        rows: &[Row],
        chain: &[Variable],
        source: Option<Variable>,
        body: &Formula,
        mut bindings: Bindings,
    ) -> Result<(Vec<Row>, bool), RunError> {
        let variable = chain[chain.len() - 1];
        let (mut merged, mut has_gaps) = (Merged::default(), false);
        for row in rows {
            row.bind(chain, &mut bindings);
            let candidates = if body.may_be_unsettled {
                self.all_candidates(variable, &bindings)?
            } else {
                self.promising_candidates(variable, body, Goal::True, &bindings)?.nodes
            };
            has_gaps |= candidates.is_empty();
            let is_seen_later = |earlier: Variable| body.free.contains(&earlier) || Some(earlier) == source;
            let seen_later = chain.iter().zip(&row.nodes).filter(|&(&earlier, _)| is_seen_later(earlier));
            let context: Vec<NodeId> = seen_later.map(|(_, &node)| node).collect();
            for node in candidates {
                let is_new =
                    merged.add((context.clone(), node), row.paths, || [&row.nodes[..], &[node]].concat());
                self.store.spend(if is_new { ENTRY_WORK } else { 1 })?;
            }
        }
        Ok((merged.rows, has_gaps))
    }

    /// One row for each binding that satisfies `condition`, and another that is unsettled.
    fn satisfying(
        &mut self,
        rows: Vec<Row>,
        chain: &[Variable],
        source: Option<Variable>,
        condition: &Formula,
        mut bindings: Bindings,
    ) -> Result<(Vec<Row>, Option<Row>), RunError> {
        let (mut merged, mut unsettled) = (Merged::default(), Vec::new());
        for batch in rows.chunks(BATCH) {
            self.prefetch_rows(batch, chain, condition)?;
            for row in batch {
                row.bind(chain, &mut bindings);
                let key = (Vec::from_iter(source.and_then(|source| bindings.get(source))), row.binding());
                match self.truth(condition, &mut bindings)? {
                    Truth::True => _ = merged.add(key, row.paths, || row.nodes.clone()),
                    Truth::Unsettled => unsettled.push((key, row)),
                    Truth::False | Truth::Silent => {}
                }
            }
        }
        let doubted = unsettled.into_iter().find(|(key, _)| !merged.positions.contains_key(key));
        Ok((merged.rows, doubted.map(|(_, row)| row.clone())))
    }

    pub(crate) fn prefetch_rows(
        &mut self,
        rows: &[Row],
        chain: &[Variable],
        formula: &Formula,
    ) -> Result<(), RunError> {
        for (level, &variable) in
            chain.iter().enumerate().filter(|(_, variable)| formula.free.contains(variable))
        {
            self.prefetch(variable, formula, &distinct(rows.iter().map(|row| row.nodes[level])))?;
        }
        Ok(())
    }
}

/// Rows in order of first appearance, one for each key.
#[derive(Default)]
struct Merged {
    rows: Vec<Row>,
    positions: HashMap<(Vec<NodeId>, NodeId), usize>,
}

impl Merged {
    /// Counts `paths` towards the row of `key`, and says whether that row is new.
    fn add(&mut self, key: (Vec<NodeId>, NodeId), paths: u64, nodes: impl FnOnce() -> Vec<NodeId>) -> bool {
        match self.positions.entry(key) {
            Entry::Occupied(entry) => {
                let row = &mut self.rows[*entry.get()];
                row.paths = row.paths.saturating_add(paths);
                false
            }
            Entry::Vacant(entry) => {
                entry.insert(self.rows.len());
                self.rows.push(Row { nodes: nodes(), paths });
                true
            }
        }
    }
}
