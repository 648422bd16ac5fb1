//! COMPARE: amounts, counts, and the identity of entities.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use pgr_graph::{ColumnKind, NodeId, Value};
use pgr_program::Comparison;

use super::Evaluator;
use crate::RunError;
use crate::amount::Calculated;
use crate::amount::{Amount, Assumption, Doubt};
use crate::cells::Cells;
use crate::formula::{Bindings, Number};
use crate::resolve::{Constant, End, Resolved};
use crate::truth::Truth;

pub(crate) struct Compared {
    pub(crate) truth: Truth,
    /// Whether a larger count could have changed the result.
    pub(crate) needs_whole_counts: bool,
    pub(crate) doubt: Option<Doubt>,
    pub(crate) assumed: Vec<Assumption>,
}

/// A side that is something, whatever its value.
#[derive(Clone, Copy)]
enum Thing<'a> {
    Node(NodeId, Option<Value>),
    Constant(&'a Constant),
}

impl Thing<'_> {
    fn value(self) -> Option<Value> {
        match self {
            Self::Node(_, value) => value,
            Self::Constant(constant) => constant.values.first().copied(),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn compare(
        &mut self,
        step: usize,
        numbers: &[Option<Number>; 2],
        bindings: &Bindings,
    ) -> Result<Compared, RunError> {
        let steps = self.steps;
        let Resolved::Compare(left, comparison, right) = &steps[step] else {
            unreachable!("a formula's COMPARE is one of the program's")
        };
        let unknown = steps[step].unknown(steps);
        let mut compared =
            Compared { truth: unknown, needs_whole_counts: false, doubt: None, assumed: Vec::new() };
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            && let Some(same) = self.identity([left, right], bindings)?
        {
            compared.truth = same.map_or(unknown, |same| (same == (*comparison == Comparison::Equal)).into());
            return Ok(compared);
        }
        let (a, left_whole) = self.side(left, numbers[0].as_ref(), bindings, &mut compared.assumed)?;
        let (b, right_whole) = self.side(right, numbers[1].as_ref(), bindings, &mut compared.assumed)?;
        let wholes = [left_whole, right_whole];
        let order = match a.and_then(|a| order(&a, *comparison, &b?, &mut compared.assumed)) {
            Ok(_) if wholes.contains(&Some(Truth::Silent)) => {
                return Ok(Compared { truth: Truth::Silent, ..compared });
            }
            Ok(order) => order,
            // An aggregate of nothing is like a cell that a row lacks: it casts no doubt on other rows.
            Err(Doubt::NoValues(empty))
                if matches!(steps[empty], Resolved::Aggregate(_))
                    && [left, right].iter().any(|side| side.variable() == Some(empty)) =>
            {
                return Ok(Compared {
                    truth: Truth::Silent,
                    doubt: Some(Doubt::NoValues(empty)),
                    ..compared
                });
            }
            Err(doubt) => return Ok(Compared { doubt: Some(doubt), ..compared }),
        };
        let could_change = |[left_grows, right_grows]: [bool; 2]| {
            let is_possible =
                |other: &Ordering| (left_grows && *other > order) || (right_grows && *other < order);
            let mut possible = [Less, Equal, Greater].into_iter().filter(is_possible);
            possible.any(|other| satisfies(other, *comparison) != satisfies(order, *comparison))
        };
        let is_unsettled = could_change(wholes.map(|whole| whole == Some(Truth::Unsettled)));
        let truth = if is_unsettled { Truth::Unsettled } else { satisfies(order, *comparison).into() };
        Ok(Compared {
            truth,
            needs_whole_counts: could_change(wholes.map(|whole| whole.is_some())),
            ..compared
        })
    }

    /// A side's amount, and for a count whether it is [whole](super::select::Selected::whole).
    pub(crate) fn side(
        &mut self,
        end: &End,
        number: Option<&Number>,
        bindings: &Bindings,
        assumed: &mut Vec<Assumption>,
    ) -> Result<(Calculated, Option<Truth>), RunError> {
        if let Some(count) = number.and_then(|number| number.count(self.steps)) {
            let selected = self.select(count, bindings)?;
            return Ok((Ok(Amount::whole(selected.count, count.step)), Some(selected.whole)));
        }
        Ok((self.amount(end, number, bindings, assumed)?, None))
    }

    /// Whether the sides are one thing, if that can be told. The outer `None` leaves it to their amounts.
    fn identity(
        &mut self,
        ends: [&'a End; 2],
        bindings: &Bindings,
    ) -> Result<Option<Option<bool>>, RunError> {
        let steps = self.steps;
        let cells = ends.map(|end| steps[end.variable()?].cells());
        let are_labels = cells.iter().flatten().any(|cells| cells.are_labels());
        let mut things = Vec::new();
        for end in ends {
            things.push(match (end, end.variable().and_then(|variable| bindings.get(variable))) {
                (End::Constant(constant), _) => Thing::Constant(constant),
                (_, Some(node)) => Thing::Node(node, self.store.node(node)?.value.filter(|_| !are_labels)),
                _ => return Ok(None),
            });
        }
        let is_text = |cells: &Cells| cells.are_labels() || cells.kind == ColumnKind::Text;
        Ok(match (things[0], things[1]) {
            (Thing::Node(node, _), Thing::Constant(claimed))
            | (Thing::Constant(claimed), Thing::Node(node, _))
                if claimed.nodes.binary_search(&node).is_ok() =>
            {
                Some(Some(true))
            }
            _ if cells.iter().flatten().any(|cells| cells.are_values()) => None,
            (Thing::Node(a, _), Thing::Node(b, _))
                if cells.iter().all(|cells| cells.is_some_and(is_text)) =>
            {
                let spelling = self.store.node(a)?.spelling.clone();
                Some(Some(spelling == self.store.node(b)?.spelling))
            }
            (left, right) => Some(same(left, right)),
        })
    }
}

/// The order of two amounts, as `comparison` sees it: only `<` and `>` ignore a tolerance.
pub(crate) fn order(
    left: &Amount,
    comparison: Comparison,
    right: &Amount,
    assumed: &mut Vec<Assumption>,
) -> Result<Ordering, Doubt> {
    let [left, right] = left.aligned(right, assumed)?;
    let is_near = !matches!(comparison, Comparison::Less | Comparison::Greater) && left.is_near(&right);
    if is_near { Ok(Equal) } else { left.order(&right).ok_or(Doubt::Incomparable) }
}

/// Whether two things are one, where that can be told.
fn same(left: Thing<'_>, right: Thing<'_>) -> Option<bool> {
    match (left, right) {
        (Thing::Node(a, _), Thing::Node(b, _)) if a == b => Some(true),
        (Thing::Node(_, stored), Thing::Constant(claimed))
        | (Thing::Constant(claimed), Thing::Node(_, stored)) => {
            let is_unclear = |stored| claimed.values.iter().any(|value| value.matches(&stored).is_none());
            (!stored.is_some_and(is_unclear)).then_some(false)
        }
        _ => match (left, left.value(), right, right.value()) {
            (_, Some(a), _, Some(b)) => a.compare(&b).map(Ordering::is_eq),
            (Thing::Constant(a), _, Thing::Constant(b), _) => {
                let is_shared = |node| b.nodes.binary_search(node).is_ok();
                (!a.nodes.is_empty() && !b.nodes.is_empty()).then(|| a.nodes.iter().any(is_shared))
            }
            _ => Some(false),
        },
    }
}

pub(crate) fn satisfies(order: Ordering, comparison: Comparison) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
    }
}
