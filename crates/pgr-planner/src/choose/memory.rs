//! What an answer has got right so far, and how that bears on the readings of its other facts.

use std::collections::{HashSet, VecDeque};

use pgr_graph::{ColumnKind, NodeId};

use crate::choose::{Reading, Says};
use crate::claim::{Claim, Figure, Test};
use crate::sheet::Sheet;

/// What is left of a reading's odds if it gives another value for a figure that the answer has given rightly.
const CONTRADICTS: f32 = 0.02;
/// How much likelier a rank or a comparison is for being about a cell that its passage gives.
const ELABORATES: f32 = 3.0;
/// Figures that are remembered.
const MOST_GIVEN: usize = 256;

struct Given {
    figure: Figure,
    test: Test,
    /// The fact that gave it, as its passage and its start.
    by: (usize, usize),
}

#[derive(Default)]
pub(crate) struct Memory {
    given: VecDeque<Given>,
    passage: usize,
}

/// The rows that other facts have been right about: in this passage, and in the last one that had any.
#[derive(Default)]
pub(crate) struct Anchors([HashSet<NodeId>; 2]);

impl Anchors {
    /// For each of the two, whether the claim is about one of its rows, and whether it is about another.
    pub(super) fn of(&self, claim: Option<&Claim>) -> [bool; 4] {
        let row = claim.and_then(Claim::row).map(|row| row.node);
        let [here, before] =
            self.0.each_ref().map(|rows| row.filter(|_| !rows.is_empty()).map(|row| rows.contains(&row)));
        [here == Some(true), here == Some(false), before == Some(true), before == Some(false)]
    }
}

impl Memory {
    pub(crate) fn begin(&mut self) {
        self.passage += 1;
        self.given.drain(..self.given.len().saturating_sub(MOST_GIVEN));
    }

    /// Notes a claim that holds, made by the words at `start`.
    pub(crate) fn note(&mut self, sheet: &Sheet, start: usize, claim: &Claim) {
        let by = (self.passage, start);
        self.given.extend(figures(sheet, claim).into_iter().map(|(figure, test)| Given {
            figure,
            test: test.clone(),
            by,
        }));
    }

    pub(crate) fn anchors(&self, start: usize) -> Anchors {
        let last = self.given.iter().map(|given| given.by.0).rfind(|&passage| passage < self.passage);
        Anchors([Some(self.passage), last].map(|passage| {
            let theirs = self
                .given
                .iter()
                .filter(|given| Some(given.by.0) == passage && given.by != (self.passage, start));
            theirs.filter_map(|given| Some(given.figure.row()?.node)).collect()
        }))
    }

    /// In "€178 against €215", the second is not the same row's price.
    pub(crate) fn weigh(&self, sheet: &Sheet, start: usize, readings: &mut [Reading]) {
        for Reading { odds, says } in readings {
            let (Says::Claim(claim) | Says::Guess(claim)) = says else { continue };
            let contradicts = |(figure, test): &(Figure, &Test)| {
                let first = self.given.iter().find(|given| given.figure == *figure);
                first.is_some_and(|given| given.by != (self.passage, start) && !given.test.is_same(test))
            };
            let is_given = |row, column| {
                let mut here = self.given.iter().rev().take_while(|given| given.by.0 == self.passage);
                here.any(|given| matches!(&given.figure, Figure::Cell(own, at) if own == row && at == column))
            };
            if figures(sheet, claim).iter().any(contradicts) {
                *odds *= CONTRADICTS;
            } else if let Claim::Rank { row, column, .. }
            | Claim::Beside { own: Figure::Cell(row, column), .. } = &*claim
                && is_given(row, column)
            {
                *odds *= ELABORATES;
            }
        }
    }
}

/// The cells of one value, and the totals, that a claim gives exactly.
fn figures<'a>(sheet: &Sheet, claim: &'a Claim) -> Vec<(Figure, &'a Test)> {
    match claim {
        Claim::Cell { row, condition } if !condition.is_denied && condition.via.is_empty() => {
            let is_exact = match (&condition.test, sheet.columns[condition.column].about.kind) {
                (Test::Amount(amount), _) => amount.is_pointed(),
                (Test::OneOf(_), kind) => {
                    matches!(kind, ColumnKind::Category | ColumnKind::Code | ColumnKind::Date)
                }
                _ => false,
            };
            Vec::from_iter(is_exact.then(|| (Figure::Cell(row.clone(), condition.column), &condition.test)))
        }
        Claim::Total { measure, scope, test } if test.is_pointed() => {
            vec![(Figure::Total(*measure, scope.clone()), test)]
        }
        Claim::All(claims) => claims.iter().flat_map(|claim| figures(sheet, claim)).collect(),
        _ => Vec::new(),
    }
}
