//! An expression in which every variable has its quantifier.

use std::collections::BTreeSet;

use pgr_graph::NodeId;

pub(crate) use crate::resolve::Variable;
use crate::resolve::{End, Resolved, Search, Steps};
use crate::walk::Nodes;

pub(crate) type Variables = BTreeSet<Variable>;

pub(crate) struct Formula {
    /// Unique within a run, so that results can be remembered.
    pub(crate) id: usize,
    pub(crate) shape: Shape,
    /// The variables on whose bindings the value depends.
    pub(crate) free: Variables,
    /// Whether the value can be [`Unsettled`](super::truth::Truth::Unsettled).
    pub(crate) may_be_unsettled: bool,
}

pub(crate) enum Shape {
    /// True: all that is asked of a variable is that there is one.
    Found,
    Match(usize),
    /// A COMPARE, with each side that is a step that gives a number.
    Compare(usize, Box<[Option<Number>; 2]>),
    Unchecked(usize),
    /// A MISSING or a CONTAINS.
    Probe(usize),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Variable, Box<Formula>),
}

/// A count, aggregate, rank, difference or ratio.
pub(crate) struct Number {
    pub(crate) step: usize,
    pub(crate) selection: Option<Selection>,
    /// For each of the step's [ends](Resolved::ends), the number that it names.
    pub(crate) sides: Vec<Option<Number>>,
    /// Where an aggregate or a rank takes its values from an EACH.
    pub(crate) each: Option<Box<Each>>,
    /// The variables on whose bindings the value depends.
    pub(crate) free: Variables,
}

/// What an EACH works out for each selected binding.
pub(crate) struct Each {
    pub(crate) step: usize,
    /// The variables that the value needs bound besides, in order.
    pub(crate) variables: Vec<Variable>,
    /// The value, if it is a step that gives a number.
    pub(crate) number: Option<Number>,
    /// Whether the value uses a SEARCH that leads to the selected variable.
    pub(crate) looks_back: bool,
    /// The variables on whose bindings the selection and the values depend.
    pub(crate) free: Variables,
}

impl Number {
    /// What it counts, if it is a COUNT.
    pub(crate) fn count(&self, steps: &Steps) -> Option<&Selection> {
        self.selection.as_ref().filter(|_| matches!(steps[self.step], Resolved::Count))
    }
}

/// The bindings of a variable that a number or an ANSWER asks for.
pub(crate) struct Selection {
    /// The number's step, or for an ANSWER the variable's SEARCH.
    pub(crate) step: usize,
    pub(crate) variable: Variable,
    /// Whether a binding is selected once for each binding of its source, and not only once.
    pub(crate) is_per_source: bool,
    /// One `Exists` for each SEARCH that leads to the variable, then its own, around the condition.
    pub(crate) formula: Formula,
}

/// The node that each variable stands for at the moment.
#[derive(Clone)]
pub(crate) struct Bindings(Vec<Option<NodeId>>);

impl Bindings {
    pub(crate) fn new(steps: usize) -> Self {
        Self(vec![None; steps])
    }

    pub(crate) fn get(&self, variable: Variable) -> Option<NodeId> {
        self.0[variable]
    }

    pub(crate) fn set(&mut self, variable: Variable, node: Option<NodeId>) {
        self.0[variable] = node;
    }

    /// These bindings, for `variables` alone.
    pub(crate) fn only(&self, variables: &Variables) -> Self {
        Self(self.0.iter().enumerate().map(|(at, node)| node.filter(|_| variables.contains(&at))).collect())
    }

    /// All that `formula` can see of these bindings.
    pub(crate) fn key(&self, formula: &Formula) -> Key {
        (formula.id, formula.free.iter().filter_map(|&variable| self.get(variable)).collect())
    }

    /// What an end stands for. An unbound variable is no node.
    pub(crate) fn nodes<'a>(&'a self, end: &'a End) -> Nodes<'a> {
        match end {
            End::Any => Nodes::Any,
            End::Value(_) => Nodes::These(&[]),
            End::Variable(variable) => Nodes::These(self.0[*variable].as_slice()),
            End::Constant(constant) => Nodes::These(&constant.nodes),
        }
    }
}

/// A formula under given bindings.
pub(crate) type Key = (usize, Vec<NodeId>);

/// The SEARCH that defines `variable`.
pub(crate) fn search(steps: &Steps, variable: Variable) -> &Search {
    match &steps[variable] {
        Resolved::Search(search) => search,
        _ => unreachable!("the checker lets only a SEARCH be a variable"),
    }
}
