//! What a database can be asked besides the [`Graph`] trait's look-ups, so that its rows stay where they are.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::{Direction, Graph, GraphError, NodeId, RelationId, Triple, Value};

/// A store that selects, counts and sums for itself.
pub trait Server {
    /// Some rows as they were when the store was opened. Its relations are the store's, and its nodes its own.
    fn sample(&self) -> &dyn Graph;

    /// For each node, the [`Degree::edges`](crate::Degree) of one relation alone.
    fn fan_outs(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
    ) -> Result<Vec<u64>, GraphError>;

    /// The nodes with that spelling or IRI, or else that name, from which `relation` may lead in `direction`.
    /// A column that is stored as numbers or dates has no names.
    fn starts(
        &self,
        text: &str,
        relation: RelationId,
        direction: Direction,
        is_exact: bool,
    ) -> Result<Vec<NodeId>, GraphError>;

    /// Up to `limit` of the edges. With an order, only tails with a value count, and the least or greatest come first.
    fn pick(&self, selection: &Selection, first: Option<Ordering>, limit: usize) -> Asked<Vec<Triple>>;

    /// Every distinct tail, the commonest first.
    fn tails(&self, selection: &Selection) -> Asked<Vec<NodeId>>;

    /// How many there are.
    fn count(&self, selection: &Selection, what: Counted) -> Asked<u64>;

    /// The sum of the tails' numbers, and the number of edges in it. None if the tails are dates.
    fn sum(&self, selection: &Selection) -> Asked<Option<(f64, u64)>>;

    /// The same over the distinct heads, for the product of the cells that the `factors` lead to from each.
    fn sum_of_products(&self, selection: &Selection, factors: &[Vec<Link>]) -> Asked<(f64, u64)>;
}

/// A reply of a [`Server`].
pub type Asked<T> = Result<T, Unanswered>;

/// An edge that a [scan](Graph::scan) found, with the value of its tail.
pub type Scanned = (Triple, Option<Value>);

/// Why there is no reply.
#[derive(Debug)]
pub enum Unanswered {
    /// The server has no way to say it, so the edges must be read.
    Declined,
    /// It failed.
    Failed(GraphError),
}

impl From<GraphError> for Unanswered {
    fn from(error: GraphError) -> Self {
        Self::Failed(error)
    }
}

/// What is counted of a selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    /// Its edges.
    Edges,
    /// Its distinct heads.
    Heads,
    /// Its distinct tails.
    Tails,
}

/// Stands for a node in a [`Condition`].
pub type Slot = usize;
/// The head of a selected edge.
pub const HEAD: Slot = 0;
/// The tail of a selected edge.
pub const TAIL: Slot = 1;

/// The edges of some relations whose [`HEAD`] and [`TAIL`] meet a condition.
#[derive(Clone)]
pub struct Selection {
    /// The relations.
    pub relations: Rc<[RelationId]>,
    /// The condition.
    pub condition: Condition,
}

impl Selection {
    /// Those of its edges that meet `further` too.
    pub fn and(self, further: Condition) -> Self {
        Self { condition: Condition::all([self.condition, further]), ..self }
    }
}

/// How a stored value stands to something, or `None` if that cannot be told. The server finds the bounds by
/// trying values, so units and tolerances stay with whoever asks. Among values of one type, those that are
/// less must come first, and those that are greater last.
pub type Scale = Rc<dyn Fn(Value) -> Option<Ordering>>;

/// It is true or false, and never unknown.
#[derive(Clone)]
pub enum Condition {
    /// A constant.
    Always(bool),
    /// The opposite.
    Not(Box<Condition>),
    /// Each of these.
    All(Vec<Condition>),
    /// One of these.
    Any(Vec<Condition>),
    /// Some edge makes the condition true.
    Edge(Link, Box<Condition>),
    /// The node is one of these.
    Among(Slot, Vec<NodeId>),
    /// The node is spelt so.
    Spelt(Slot, String),
    /// The key of the node's spelling holds this key's words, whole and in order.
    Contains(Slot, String),
    /// Two rows are one, or two cells are spelt alike.
    Same(Slot, Slot),
    /// The scale gives one of these for the node's value. A node without a value gives `None`.
    Stands(Slot, Scale, Vec<Option<Ordering>>),
    /// The same, for a scale that looks only at a date's month and day.
    Yearly(Slot, Scale, Vec<Option<Ordering>>),
    /// The first node's value stands to the second's in one of these ways.
    Ordered(Slot, Slot, Vec<Option<Ordering>>),
}

/// A step that fills the slot `to`. If `from` is not filled yet, it starts anywhere and fills that too.
#[derive(Clone)]
pub struct Link {
    /// Where it starts.
    pub from: Slot,
    /// Any one of them will do.
    pub relations: Rc<[RelationId]>,
    /// The way in which it is followed.
    pub direction: Direction,
    /// Where it ends.
    pub to: Slot,
}

/// These leave out constants, so that no query is sent for what cannot be.
impl Condition {
    /// That `claimed` [matches](Value::matches) the node's value.
    pub fn matching(slot: Slot, claimed: Value) -> Self {
        let within = move |stored| (claimed.matches(&stored) == Some(true)).then_some(Ordering::Equal);
        let scale = move |stored: Value| within(stored).or_else(|| stored.compare(&claimed));
        Self::Stands(slot, Rc::new(scale), vec![Some(Ordering::Equal)])
    }

    /// The opposite.
    pub fn negated(self) -> Self {
        match self {
            Self::Always(holds) => Self::Always(!holds),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    /// Each of `parts`.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true, Self::All)
    }

    /// One of `parts`.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false, Self::Any)
    }

    /// This, at the end of some walk along `links`.
    pub fn after(self, links: &[Link]) -> Self {
        if let Self::Always(false) = self {
            return self;
        }
        links.iter().rev().fold(self, |then, link| Self::Edge(link.clone(), Box::new(then)))
    }

    /// This and every condition inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Not(inner) | Self::Edge(_, inner) => std::slice::from_ref(&**inner),
            Self::All(parts) | Self::Any(parts) => parts,
            _ => &[],
        };
        std::iter::once(self).chain(inner.iter().flat_map(Self::parts)).collect()
    }

    fn joined(parts: impl IntoIterator<Item = Self>, neutral: bool, join: fn(Vec<Self>) -> Self) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Always(holds) if holds == neutral => {}
                Self::Always(_) => return part,
                _ => kept.push(part),
            }
        }
        if kept.len() > 1 { join(kept) } else { kept.pop().unwrap_or(Self::Always(neutral)) }
    }
}
