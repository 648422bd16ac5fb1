//! The distinct bindings of a variable, for COUNT and ANSWER.
//!
//! The chain of SEARCHes is followed one level at a time. Paths that the rest of the formula cannot
//! tell apart are merged and counted, so a chain that fans out costs its edges, not its paths.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use pgr_graph::NodeId;

use super::candidates::Goal;
use super::evaluate::{BATCH, Evaluator};
use super::formula::{Bindings, Formula, Selection, Shape, Variable, search};
use super::store::ENTRY_WORK;
use super::truth::Truth;
use super::walk::distinct;
use crate::Error;

pub(super) struct Selected {
    /// The variables that lead to the selected one, and that one last.
    pub(super) chain: Vec<Variable>,
    /// One row for each binding that satisfies the condition, those with the most paths first.
    pub(super) rows: Vec<Row>,
    /// Whether there are no others: true, or the kind of unknown.
    pub(super) whole: Truth,
}

pub(super) struct Row {
    /// One path to the binding: a node for each variable of the chain so far.
    pub(super) nodes: Vec<NodeId>,
    paths: u64,
}

impl Row {
    pub(super) fn bind(&self, chain: &[Variable], bindings: &mut Bindings) {
        chain.iter().zip(&self.nodes).for_each(|(&variable, &node)| bindings.set(variable, Some(node)));
    }

    pub(super) fn binding(&self) -> NodeId {
        self.nodes[self.nodes.len() - 1]
    }
}

impl Selection {
    /// Each variable of the chain, with the formula inside its quantifier.
    pub(super) fn levels(&self) -> Vec<(Variable, &Formula)> {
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
}

impl Evaluator<'_> {
    pub(super) fn select(&mut self, selection: &Selection, outer: &Bindings) -> Result<Rc<Selected>, Error> {
        let key = outer.key(&selection.formula);
        if let Some(selected) = self.selections.get(&key) {
            return Ok(Rc::clone(selected));
        }
        let outer = outer.only(&selection.formula.free);
        let (mut chain, mut condition) = (Vec::new(), &selection.formula);
        let mut rows = vec![Row { nodes: Vec::new(), paths: 1 }];
        for (variable, body) in selection.levels() {
            self.prefetch_rows(&rows, &chain, condition)?;
            chain.push(variable);
            rows = self.extend(&rows, &chain, body, outer.clone())?;
            condition = body;
        }
        let (mut rows, unsettled) = self.satisfying(rows, &chain, condition, outer.clone())?;
        rows.sort_by_key(|row| Reverse(row.paths));

        let whole = if unsettled || chain.iter().any(|&variable| search(self.steps, variable).route.partial) {
            Truth::Unsettled
        } else if rows.is_empty() {
            self.truth(&selection.formula, &mut outer.clone())?.negated()
        } else {
            Truth::True
        };
        let selected = Rc::new(Selected { chain, rows, whole });
        self.store.spend(ENTRY_WORK)?;
        self.selections.insert(key, Rc::clone(&selected));
        Ok(selected)
    }

    /// Extends each row by the candidates of the chain's last variable.
    fn extend(
        &mut self,
        rows: &[Row],
        chain: &[Variable],
        body: &Formula,
        mut bindings: Bindings,
    ) -> Result<Vec<Row>, Error> {
        let variable = chain[chain.len() - 1];
        let mut merged = Merged::default();
        for row in rows {
            row.bind(chain, &mut bindings);
            let candidates = if body.may_be_unsettled {
                self.all_candidates(variable, &bindings)?
            } else {
                self.promising_candidates(variable, body, Goal::True, &bindings)?.nodes
            };
            let seen_later = chain.iter().zip(&row.nodes).filter(|(earlier, _)| body.free.contains(earlier));
            let context: Vec<NodeId> = seen_later.map(|(_, &node)| node).collect();
            for node in candidates {
                let is_new =
                    merged.add((context.clone(), node), row.paths, || [&row.nodes[..], &[node]].concat());
                self.store.spend(if is_new { ENTRY_WORK } else { 1 })?;
            }
        }
        Ok(merged.rows)
    }

    /// One row for each binding that satisfies `condition`, and whether another binding is unsettled.
    fn satisfying(
        &mut self,
        rows: Vec<Row>,
        chain: &[Variable],
        condition: &Formula,
        mut bindings: Bindings,
    ) -> Result<(Vec<Row>, bool), Error> {
        let (mut merged, mut unsettled) = (Merged::default(), Vec::new());
        for batch in rows.chunks(BATCH) {
            self.prefetch_rows(batch, chain, condition)?;
            for row in batch {
                row.bind(chain, &mut bindings);
                let key = (Vec::new(), row.binding());
                match self.truth(condition, &mut bindings)? {
                    Truth::True => _ = merged.add(key, row.paths, || row.nodes.clone()),
                    Truth::Unsettled => unsettled.push(key),
                    Truth::False | Truth::Silent => {}
                }
            }
        }
        let unsettled = unsettled.iter().any(|key| !merged.positions.contains_key(key));
        Ok((merged.rows, unsettled))
    }

    fn prefetch_rows(&mut self, rows: &[Row], chain: &[Variable], formula: &Formula) -> Result<(), Error> {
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
