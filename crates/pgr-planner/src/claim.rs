//! What a fact may say of a table, with nothing left to choose.

use std::cmp::Ordering;

use pgr_graph::{Node, NodeId};
use pgr_program::{Aggregate, Comparison, Order, Term};

use crate::link::amounts::{Amount, Bound};
use crate::sheet::Sheet;

/// The factor, and the places, beyond which a slip is far out.
const FAR: f64 = 2.0;
const FAR_PLACES: u32 = 3;

/// Any of some ways to walk. Each is spellings of relations, in which `~` walks one backwards.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path(pub(crate) Vec<Vec<String>>);

impl Path {
    pub(crate) fn of(spelling: impl Into<String>) -> Self {
        Self(vec![vec![spelling.into()]])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub(crate) fn then(&self, next: &Self) -> Self {
        if self.is_empty() || next.is_empty() {
            return if self.is_empty() { next.clone() } else { self.clone() };
        }
        Self(self.0.iter().flat_map(|own| next.0.iter().map(|next| [&own[..], next].concat())).collect())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) node: NodeId,
    /// The text that finds it and no other.
    pub(crate) key: String,
    /// How the named rows lead to it, if the text does not name it.
    pub(crate) ties: Vec<Tie>,
}

/// The rows that a path reaches from a named thing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tie {
    pub(crate) from: Vec<String>,
    pub(crate) path: Path,
}

impl Row {
    pub(crate) fn of(id: NodeId, node: Node) -> Self {
        Self { node: id, key: node.iri.unwrap_or(node.spelling), ties: Vec::new() }
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    /// A row's cell passes a test.
    Cell {
        row: Row,
        condition: Condition,
    },
    /// A path leads from a row to one of these.
    Tied {
        row: Row,
        path: Path,
        to: Vec<String>,
    },
    /// One figure is greater than, less than or equal to another.
    Beside {
        own: Figure,
        order: Ordering,
        other: Figure,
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
    /// The same for a group of rows, which these spellings name.
    Lead {
        group: Vec<String>,
        ranking: Ranking,
        place: (Comparison, u32),
    },
    /// What is worked out over some rows passes a test.
    Total {
        measure: Measure,
        scope: Scope,
        test: Test,
    },
    /// So large a part of the `whole` is in `part`.
    Share {
        measure: Measure,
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
pub(crate) enum Figure {
    Cell(Row, usize),
    Total(Measure, Scope),
}

impl Figure {
    pub(crate) fn row(&self) -> Option<&Row> {
        if let Self::Cell(row, _) = self { Some(row) } else { None }
    }
    pub(crate) fn passing(self, test: Test) -> Claim {
        match self {
            Self::Cell(row, column) => Claim::Cell { row, condition: Condition::new(column, test, false) },
            Self::Total(measure, scope) => Claim::Total { measure, scope, test },
        }
    }
}

/// What is worked out over some rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    /// How many they are.
    Rows,
    /// How many different values a column has in them.
    Values(usize),
    Summary(Aggregate, usize),
    /// The sum of each row's quantity times its price, which may be in a row that it refers to.
    Worth {
        quantity: usize,
        price: usize,
    },
}

impl Measure {
    pub(crate) fn column(self) -> Option<usize> {
        match self {
            Self::Summary(_, column) | Self::Worth { price: column, .. } => Some(column),
            Self::Rows | Self::Values(_) => None,
        }
    }
}

/// Groups of a scope's rows, in the order of what each comes to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ranking {
    pub(crate) groups: Groups,
    /// From a group to its rows.
    pub(crate) path: Path,
    pub(crate) measure: Measure,
    pub(crate) scope: Scope,
    pub(crate) order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Groups {
    /// The rows of a table, by its naming column.
    Rows(usize),
    /// The values of a column.
    Cells(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Margin {
    /// The greater less the smaller.
    Difference(Amount),
    /// The gap as a part of the other value.
    Percent(Amount),
    /// The subject's value over the other.
    Factor(Amount),
}

/// The rows of one table that meet every condition and, if any are listed, are among those.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope {
    pub(crate) naming: usize,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) rows: Vec<Row>,
    /// The thing that they belong to.
    pub(crate) of: Option<Tie>,
}

impl Scope {
    pub(crate) fn whole(naming: usize) -> Self {
        Self::listed(naming, Vec::new())
    }

    pub(crate) fn and(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    pub(crate) fn listed(naming: usize, rows: Vec<Row>) -> Self {
        Self { naming, conditions: Vec::new(), rows, of: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub(crate) column: usize,
    pub(crate) test: Test,
    pub(crate) is_denied: bool,
    /// The way to the column's table, if that is another.
    pub(crate) via: Path,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// It is one of these cells, or lies within one of these dates.
    OneOf(Vec<String>),
    Amount(Amount),
    /// It stands so to each of these dates.
    Period(Vec<(Comparison, String)>),
    /// It is no later than this date, and the row's `end` is empty or no earlier.
    During {
        end: usize,
        date: String,
    },
    /// It has a value.
    Filled,
    /// A path leads from it to one of these, as from a city to its country.
    Inside(Path, Vec<String>),
    /// It holds these words, and the value that they give passes a test.
    Holds {
        words: String,
        value: Term,
        test: Box<Test>,
    },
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
    /// In the first two, which were compared.
    Numbers,
    /// In the last: a gap or a factor.
    Last,
    /// In a place and the rows that come before it.
    Rank,
    /// In the last, which is a place.
    Place,
}

impl Claim {
    pub(crate) fn all(mut claims: Vec<Self>) -> Self {
        if claims.len() == 1 { claims.remove(0) } else { Self::All(claims) }
    }

    pub(crate) fn sought(&self) -> Sought {
        match self {
            Self::Cell { .. } | Self::Tied { .. } => Sought::Cell,
            Self::All(claims) if claims.first().is_some_and(|first| first.sought() != Sought::Cell) => {
                claims[0].sought()
            }
            Self::Beside { other: Figure::Cell(..), margin: None, .. }
            | Self::All(_)
            | Self::Any(_)
            | Self::Whichever(_) => Sought::Cells,
            Self::Rank { .. } => Sought::Rank,
            Self::Lead { .. } => Sought::Place,
            Self::Beside { margin: None, .. } => Sought::Numbers,
            Self::Beside { .. } => Sought::Last,
            Self::Share { .. } => Sought::Share,
            _ => Sought::Number,
        }
    }

    /// How much likelier a reading becomes for turning out true. An exact number is seldom right by chance,
    /// and a flag or a comparison is right half the time.
    pub(crate) fn surprise(&self, sheet: &Sheet) -> f32 {
        let of_test = |test: &Test, choices: f32| match test {
            Test::Amount(amount) if amount.is_pointed() && amount.bound == Bound::Exactly => {
                (choices / 2.0).clamp(1.0, 12.0)
            }
            Test::Amount(amount) if amount.is_pointed() => (choices / 4.0).clamp(1.0, 4.0),
            Test::OneOf(_) | Test::Inside(..) => (choices / 2.0).clamp(1.0, 4.0),
            Test::Holds { test, .. } if test.is_pointed() => 6.0,
            _ => 1.0,
        };
        match self {
            Self::Cell { condition, .. } if !condition.is_denied => {
                let own = &sheet.columns[condition.column];
                // A lone row's cell might have been anything.
                of_test(&condition.test, if own.rows == 1 { 12.0 } else { own.about.distinct as f32 })
            }
            Self::Beside { margin: Some(_), .. } => 8.0,
            Self::Total { measure, test, .. } => match measure {
                Measure::Rows | Measure::Values(_) => {
                    if test.is_pointed() {
                        4.0
                    } else {
                        1.5
                    }
                }
                // The means of different sets lie close together.
                Measure::Summary(Aggregate::Mean | Aggregate::Median, _) => of_test(test, 10.0),
                _ => 2.0 * of_test(test, 20.0),
            },
            Self::Rank { .. } | Self::Lead { .. } => 4.0,
            Self::Share { .. } | Self::Tied { .. } => 3.0,
            Self::Any(claims) => (claims[0].surprise(sheet) / (claims.len() as f32).sqrt()).max(1.0),
            Self::All(claims) | Self::Whichever(claims) => {
                claims.iter().map(|claim| claim.surprise(sheet)).fold(1.0, f32::max)
            }
            _ => 1.0,
        }
    }

    /// A count, a total or a rank with room for any likely slip.
    pub(crate) fn widened(&self) -> Option<Self> {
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
            Self::Total { measure, test: Test::Amount(amount), .. } => {
                *amount = wide(amount)?;
                // A count of a few is never far from none.
                amount.number -= f64::from(u8::from(*measure == Measure::Rows));
            }
            Self::Rank { place, .. } | Self::Lead { place, .. } => {
                *place = (Comparison::AtMost, place.1 + FAR_PLACES)
            }
            Self::Cell {
                condition: Condition { test: Test::Amount(amount), is_denied: false, .. }, ..
            } => *amount = wide(amount)?,
            _ => return None,
        }
        Some(claim)
    }

    /// The column whose cells it is about.
    pub(crate) fn column(&self) -> Option<usize> {
        match self {
            Self::Cell { condition, .. } => Some(condition.column),
            Self::Tied { .. } => None,
            Self::Beside { own: Figure::Cell(_, column), .. } | Self::Rank { column, .. } => Some(*column),
            Self::Beside { own: Figure::Total(measure, _), .. }
            | Self::Total { measure, .. }
            | Self::Share { measure, .. }
            | Self::Lead { ranking: Ranking { measure, .. }, .. } => measure.column(),
            Self::All(claims) | Self::Any(claims) | Self::Whichever(claims) => claims.first()?.column(),
        }
    }

    /// The row that it is about, or the first of several.
    pub(crate) fn row(&self) -> Option<&Row> {
        match self.first() {
            Self::Cell { row, .. } | Self::Tied { row, .. } | Self::Rank { row, .. } => Some(row),
            Self::Beside { own, .. } => own.row(),
            _ => None,
        }
    }

    /// Itself, or the first of its parts.
    pub(crate) fn first(&self) -> &Self {
        match self {
            Self::All(claims) | Self::Any(claims) | Self::Whichever(claims) => {
                claims.first().map_or(self, Self::first)
            }
            _ => self,
        }
    }

    /// That so many rows are in a scope.
    pub(crate) fn count(scope: Scope, amount: Amount) -> Self {
        Self::Total { measure: Measure::Rows, scope, test: Test::Amount(amount) }
    }
}

impl Test {
    /// Whether few values would pass it.
    pub(crate) fn is_pointed(&self) -> bool {
        match self {
            Self::Amount(amount) => amount.is_pointed() || amount.bound == Bound::Exactly,
            Self::Holds { test, .. } => test.is_pointed(),
            Self::OneOf(_) | Self::Inside(..) => true,
            Self::Period(_) | Self::During { .. } | Self::Filled => false,
        }
    }

    /// Whether two tests say the same, wherever their words stand.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Amount(own), Self::Amount(other)) => own.bounds(false) == other.bounds(false),
            _ => self == other,
        }
    }
}

impl Condition {
    pub(crate) fn new(column: usize, test: Test, is_denied: bool) -> Self {
        Self { column, test, is_denied, via: Path::default() }
    }

    /// Whether two conditions pick the same rows, wherever their words stand.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.test.is_same(&other.test) && (self.column, self.is_denied) == (other.column, other.is_denied)
    }
}
