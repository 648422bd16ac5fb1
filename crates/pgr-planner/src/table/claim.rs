//! What a fact may say of a table, with nothing left to choose.

use std::cmp::Ordering;

use pgr_program::{Aggregate, Comparison, Order};

use super::link::amounts::Amount;

/// A row, by the text that finds it and no other.
pub(super) type Row = String;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    /// A row's cell passes a test.
    Cell {
        row: Row,
        condition: Condition,
    },
    /// A row's cell is greater than, less than or equal to another value.
    Beside {
        row: Row,
        column: usize,
        order: Ordering,
        other: Other,
        margin: Option<Margin>,
    },
    /// A row stands at a place, or at that place or better.
    Rank {
        row: Row,
        column: usize,
        order: Order,
        place: (Comparison, u32),
        scope: Scope,
    },
    /// A total, a mean or an extreme passes a test.
    Summary {
        function: Aggregate,
        column: usize,
        scope: Scope,
        test: Test,
    },
    /// So many rows, or so many different values of a column in those rows.
    Count {
        values_of: Option<usize>,
        scope: Scope,
        amount: Amount,
    },
    /// So many items in a row's list.
    Items {
        row: Row,
        column: usize,
        amount: Amount,
    },
    /// So large a part of the `whole` is in `part`.
    Share {
        part: Scope,
        whole: Scope,
        amount: Amount,
    },
    All(Vec<Claim>),
    /// One of these is meant. All must hold to support it, and none may hold to refute it.
    Whichever(Vec<Claim>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Other {
    Row(Row),
    Mean(Scope),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Margin {
    /// The greater less the smaller.
    Difference(Amount),
    /// The gap as a part of the other value.
    Percent(Amount),
    /// The subject's value over the other.
    Factor(Amount),
}

/// The rows of one table that meet every condition and, if any are listed, are among those.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scope {
    pub(super) naming: usize,
    pub(super) conditions: Vec<Condition>,
    pub(super) rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Condition {
    pub(super) column: usize,
    pub(super) test: Test,
    pub(super) is_denied: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Test {
    /// It is one of these cells, or lies within one of these dates.
    OneOf(Vec<String>),
    Amount(Amount),
    /// It stands so to each of these dates.
    Period(Vec<(Comparison, String)>),
    /// It has a value.
    Filled,
}

/// Where a program's run shows what the data has in place of a wrong fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    /// In the cells of one row.
    Cell,
    /// In the cells of several rows.
    Cells,
    /// In the first number that it works out.
    Number,
    /// In the first two: a part and a whole.
    Share,
    /// In a place and the rows that come before it.
    Rank,
}

impl Claim {
    pub(super) fn all(mut claims: Vec<Self>) -> Self {
        if claims.len() == 1 { claims.remove(0) } else { Self::All(claims) }
    }

    pub(super) fn sought(&self) -> Sought {
        match self {
            Self::Cell { .. } => Sought::Cell,
            Self::All(claims) if claims.first().is_some_and(|first| first.sought() != Sought::Cell) => {
                claims[0].sought()
            }
            Self::Beside { other: Other::Row(_), .. } | Self::All(_) | Self::Whichever(_) => Sought::Cells,
            Self::Rank { .. } => Sought::Rank,
            Self::Share { .. } => Sought::Share,
            _ => Sought::Number,
        }
    }

    /// How much likelier a reading becomes for turning out true. An exact number is seldom right by chance,
    /// and a flag or a comparison is right half the time.
    pub(super) fn surprise(&self) -> f32 {
        let of_test = |test: &Test| match test {
            Test::Amount(amount) if amount.is_pointed() => 5.0,
            Test::OneOf(_) => 2.5,
            _ => 1.0,
        };
        match self {
            Self::Cell { condition, .. } if !condition.is_denied => of_test(&condition.test),
            Self::Beside { margin: Some(_), .. } => 8.0,
            Self::Summary { test, .. } => 2.0 * of_test(test),
            Self::Rank { .. } | Self::Count { .. } | Self::Items { .. } | Self::Share { .. } => 3.0,
            Self::All(claims) | Self::Whichever(claims) => {
                claims.iter().map(Self::surprise).fold(1.0, f32::max)
            }
            _ => 1.0,
        }
    }
}

impl Condition {
    /// Whether two conditions pick the same rows, wherever their words stand.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_same_test = match (&self.test, &other.test) {
            (Test::Amount(own), Test::Amount(other)) => own.bounds(false) == other.bounds(false),
            (own, other) => own == other,
        };
        is_same_test && (self.column, self.is_denied) == (other.column, other.is_denied)
    }
}
