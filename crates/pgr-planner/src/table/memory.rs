//! What an answer has got right so far, and how that bears on the readings of its other facts.

use std::collections::{HashMap, HashSet};

use pgr_graph::{ColumnKind, NodeId};

use super::choose::{Reading, Says};
use super::claim::{Claim, Other, Test};
use super::sheet::Sheet;

/// What is left of a reading's odds if it gives another value for a cell that the answer has given rightly.
const CONTRADICTS: f32 = 0.02;
/// How much likelier a rank or a comparison is for being about a cell that its passage gives.
const ELABORATES: f32 = 3.0;

type Cell = (NodeId, usize);

#[derive(Default)]
pub(super) struct Memory {
    /// Each cell with the fact that gave it, as its passage and its start.
    given: HashMap<Cell, ((usize, usize), Test)>,
    in_passage: HashSet<Cell>,
    passage: usize,
}

impl Memory {
    pub(super) fn begin(&mut self) {
        self.passage += 1;
        self.in_passage.clear();
    }

    /// Notes a claim that holds, made by the words at `start`.
    pub(super) fn note(&mut self, sheet: &Sheet, start: usize, claim: &Claim) {
        for (cell, test) in cells(sheet, claim) {
            self.given.entry(cell).or_insert_with(|| ((self.passage, start), test.clone()));
            self.in_passage.insert(cell);
        }
    }

    /// In "€178 against €215", the second is not the same row's price.
    pub(super) fn weigh(&self, sheet: &Sheet, start: usize, readings: &mut [Reading]) {
        for Reading { odds, says } in readings {
            let (Says::Claim(claim) | Says::Guess(claim)) = says else { continue };
            let contradicts = |(cell, test): &(Cell, &Test)| {
                self.given
                    .get(cell)
                    .is_some_and(|(by, given)| *by != (self.passage, start) && !given.is_same(test))
            };
            if cells(sheet, claim).iter().any(contradicts) {
                *odds *= CONTRADICTS;
            } else if let Claim::Rank { row, column, .. } | Claim::Beside { own: Other::Row(row), column, .. } =
                claim
                && self.in_passage.contains(&(row.node, *column))
            {
                *odds *= ELABORATES;
            }
        }
    }
}

/// The cells of one value that a claim gives exactly.
fn cells<'a>(sheet: &Sheet, claim: &'a Claim) -> Vec<(Cell, &'a Test)> {
    match claim {
        Claim::Cell { row, condition } if !condition.is_denied && condition.via.is_empty() => {
            let is_exact = match (&condition.test, sheet.columns[condition.column].about.kind) {
                (Test::Amount(amount), _) => amount.is_pointed(),
                (Test::OneOf(_), kind) => {
                    matches!(kind, ColumnKind::Category | ColumnKind::Code | ColumnKind::Date)
                }
                _ => false,
            };
            Vec::from_iter(is_exact.then_some(((row.node, condition.column), &condition.test)))
        }
        Claim::All(claims) => claims.iter().flat_map(|claim| cells(sheet, claim)).collect(),
        _ => Vec::new(),
    }
}
