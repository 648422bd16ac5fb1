//! What a fact may say of a table, with nothing left to choose.

use std::cmp::Ordering;

use pgr_graph::{Node, NodeId};
use pgr_program::{Aggregate, Comparison, Order};

use super::link::amounts::{Amount, Bound};
use super::sheet::Sheet;

/// The factor, and the places, beyond which a slip is far out.
const FAR: f64 = 2.0;
const FAR_PLACES: u32 = 3;

/// Spellings of relations, in which `~` walks one backwards.
pub(super) type Path = Vec<String>;

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) node: NodeId,
    /// The text that finds it and no other.
    pub(super) key: String,
    /// How the named rows lead to it, if the text does not name it.
    pub(super) ties: Vec<Tie>,
}

/// The rows that a path reaches from a named thing.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tie {
    pub(super) from: Vec<String>,
    pub(super) path: Path,
}

impl Row {
    pub(super) fn of(id: NodeId, node: Node) -> Self {
        Self { node: id, key: node.iri.unwrap_or(node.spelling), ties: Vec::new() }
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    /// A row's cell passes a test.
    Cell {
        row: Row,
        condition: Condition,
    },
    /// One value of a column is greater than, less than or equal to another.
    Beside {
        own: Other,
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
    /// The sum of the products of two columns.
    Worth {
        columns: [usize; 2],
        scope: Scope,
        amount: Amount,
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
    Any(Vec<Claim>),
    /// One of these is meant. All must hold to support it, and none may hold to refute it.
    Whichever(Vec<Claim>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Other {
    Row(Row),
    Summary(Aggregate, Scope),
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
    /// The thing that they belong to.
    pub(super) of: Option<Tie>,
}

impl Scope {
    pub(super) fn listed(naming: usize, rows: Vec<Row>) -> Self {
        Self { naming, conditions: Vec::new(), rows, of: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Condition {
    pub(super) column: usize,
    pub(super) test: Test,
    pub(super) is_denied: bool,
    /// The way to the column's table, if that is another.
    pub(super) via: Path,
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
            Self::Beside { other: Other::Row(_), .. } | Self::All(_) | Self::Any(_) | Self::Whichever(_) => {
                Sought::Cells
            }
            Self::Rank { .. } => Sought::Rank,
            Self::Share { .. } => Sought::Share,
            _ => Sought::Number,
        }
    }

    /// How much likelier a reading becomes for turning out true. An exact number is seldom right by chance,
    /// and a flag or a comparison is right half the time.
    pub(super) fn surprise(&self, sheet: &Sheet) -> f32 {
        let of_test = |test: &Test, choices: f32| match test {
            Test::Amount(amount) if amount.is_pointed() && amount.bound == Bound::Exactly => {
                (choices / 2.0).clamp(1.0, 12.0)
            }
            Test::Amount(amount) if amount.is_pointed() => (choices / 4.0).clamp(1.0, 4.0),
            Test::OneOf(_) => (choices / 2.0).clamp(1.0, 4.0),
            _ => 1.0,
        };
        match self {
            Self::Cell { condition, .. } if !condition.is_denied => {
                of_test(&condition.test, sheet.columns[condition.column].about.distinct as f32)
            }
            Self::Beside { margin: Some(_), .. } | Self::Worth { .. } => 8.0,
            // The means of different sets lie close together.
            Self::Summary { function: Aggregate::Mean, test, .. } => of_test(test, 10.0),
            Self::Summary { test, .. } => 2.0 * of_test(test, 20.0),
            Self::Rank { .. } | Self::Count { .. } => 4.0,
            Self::Items { .. } | Self::Share { .. } => 3.0,
            Self::All(claims) | Self::Whichever(claims) => {
                claims.iter().map(|claim| claim.surprise(sheet)).fold(1.0, f32::max)
            }
            _ => 1.0,
        }
    }

    /// A count, a total or a rank with room for any likely slip.
    pub(super) fn widened(&self) -> Option<Self> {
        let wide = |amount: &Amount| {
            let bound = Bound::Until(amount.number * FAR + 1.0);
            (amount.bound == Bound::Exactly || amount.is_pointed()).then(|| Amount {
                number: (amount.number / FAR).floor(),
                bound,
                ..amount.clone()
            })
        };
        let mut claim = self.clone();
        match &mut claim {
            Self::Count { amount, .. } | Self::Summary { test: Test::Amount(amount), .. } => {
                *amount = wide(amount)?
            }
            Self::Rank { place, .. } => *place = (Comparison::AtMost, place.1 + FAR_PLACES),
            _ => return None,
        }
        Some(claim)
    }

    /// The column whose cells it is about.
    pub(super) fn column(&self) -> Option<usize> {
        match self {
            Self::Cell { condition, .. } => Some(condition.column),
            Self::Beside { column, .. } | Self::Rank { column, .. } | Self::Summary { column, .. } => {
                Some(*column)
            }
            Self::All(claims) | Self::Any(claims) | Self::Whichever(claims) => claims.first()?.column(),
            Self::Count { .. } | Self::Items { .. } | Self::Share { .. } | Self::Worth { .. } => None,
        }
    }
}

impl Test {
    /// Whether two tests say the same, wherever their words stand.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Amount(own), Self::Amount(other)) => own.bounds(false) == other.bounds(false),
            _ => self == other,
        }
    }
}

impl Condition {
    pub(super) fn new(column: usize, test: Test, is_denied: bool) -> Self {
        Self { column, test, is_denied, via: Vec::new() }
    }

    /// Whether two conditions pick the same rows, wherever their words stand.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.test.is_same(&other.test) && (self.column, self.is_denied) == (other.column, other.is_denied)
    }
}
