//! What a step that gives a number comes to: one scan for each aggregate or rank, however often it is used.

use std::cmp::Ordering::{Greater, Less};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use pgr_graph::{Graph, NodeId, Triple, Value};
use pgr_program::{Aggregate, DatePart, Order};

use super::Evaluator;
use super::handover::Rivals;
use super::select::Selected;
use crate::RunError;
use crate::amount::{Amount, Assumption, Calculated, Doubt, FAMILIES, family_and_place, finite, sum};
use crate::formula::{Bindings, Number, Selection, Variable, search};
use crate::resolve::{End, Resolved, Steps};
use crate::store::ENTRY_WORK;
use crate::truth::Truth;
use crate::walk::{Nodes, distinct};

/// An edge into the variable of an aggregate or a rank.
pub(crate) struct Cell {
    pub(crate) triple: Triple,
    /// Its position among the [selected](Selected::rows) rows.
    pub(crate) row: usize,
    pub(crate) node: NodeId,
    pub(crate) value: Option<Value>,
}

/// The result of a scan.
pub(crate) struct Taken {
    pub(crate) selected: Rc<Selected>,
    /// Those without a value, then the rest: best first, where the step has an order.
    pub(crate) cells: Vec<Cell>,
    /// Of an EACH, in place of cells: the row and the bindings of each value, in the same order.
    pub(crate) cases: Vec<(usize, Bindings)>,
    /// Whether a server has sent only the first of them.
    pub(crate) has_more: bool,
    /// An aggregate's result; for a rank, any one of the values.
    pub(crate) amount: Calculated,
    pub(crate) field: Field,
}

impl Taken {
    /// What the step at `step` makes of `values`, which are best first and in the unit of `like`.
    pub(crate) fn new(
        steps: &Steps,
        step: usize,
        selected: Rc<Selected>,
        values: &[Value],
        like: Calculated,
    ) -> Self {
        let (mut amount, mut sorted): (_, [Vec<Value>; FAMILIES]) = (like, Default::default());
        if let Resolved::Aggregate(function) = steps[step] {
            amount = amount.and_then(|like| Ok(Amount { value: aggregate(function, values, step)?, ..like }));
        } else {
            values.iter().for_each(|&value| sorted[family_and_place(value).0].push(value));
            if sign(&steps[step]) < 0.0 {
                sorted.iter_mut().for_each(|values| values.reverse());
            }
        }
        Self {
            selected,
            cells: Vec::new(),
            cases: Vec::new(),
            has_more: false,
            amount,
            field: Field::Here(sorted),
        }
    }
}

/// The values that a rank is among.
pub(crate) enum Field {
    /// Those of each family, smallest first.
    Here([Vec<Value>; FAMILIES]),
    There(Rivals),
}

impl Field {
    /// How many values beat `own`, if each can be compared with it.
    fn ahead_of(&self, own: &Amount, order: Order, graph: &dyn Graph) -> Result<Option<usize>, RunError> {
        let against = |value: &Value| Amount { value: *value, source: Some(0), ..own.clone() }.order(own);
        let in_family = |values: &Vec<Value>| {
            let lower = values.partition_point(|value| against(value) == Some(Less));
            let not_higher = values.partition_point(|value| against(value) != Some(Greater));
            let is_clear = lower == not_higher || against(&values[lower]).is_some();
            is_clear.then_some(if order == Order::Highest { values.len() - not_higher } else { lower })
        };
        match self {
            Self::Here(sorted) => Ok(sorted.iter().map(in_family).sum()),
            Self::There(rivals) => graph.server().map_or(Ok(None), |server| rivals.ahead_of(own, server)),
        }
    }
}

impl Evaluator<'_> {
    /// The amount of one side of a step. `number` is the side's own, if it names a step that gives one.
    pub(crate) fn amount(
        &mut self,
        end: &End,
        number: Option<&Number>,
        bindings: &Bindings,
        assumed: &mut Vec<Assumption>,
    ) -> Result<Calculated, RunError> {
        match (end, number) {
            (_, Some(number)) => self.calculate(number, bindings, assumed),
            (End::Constant(constant), _) => Ok(constant.amount.clone()),
            (End::Value(amount), _) => Ok(amount.clone()),
            (End::Variable(variable), _) => {
                self.amount_of(*variable, bindings.get(*variable).expect("a compared variable is bound"))
            }
            (End::Any, _) => unreachable!("the checker lets ANY be only the end of a triple"),
        }
    }

    /// The amount of a node that the SEARCH or MATCH at `step` reached.
    pub(crate) fn amount_of(&mut self, step: usize, node: NodeId) -> Result<Calculated, RunError> {
        let cells = self.steps[step].cells();
        Ok(match (self.store.node(node)?.value, cells) {
            (_, Some(cells)) if cells.is_mixed => Err(Doubt::MixedColumns(step)),
            (Some(value), _) if !cells.is_some_and(|cells| cells.are_labels()) => {
                Ok(Amount::found(value, step, cells))
            }
            _ => Err(Doubt::Unread(step, node)),
        })
    }

    pub(crate) fn calculate(
        &mut self,
        number: &Number,
        bindings: &Bindings,
        assumed: &mut Vec<Assumption>,
    ) -> Result<Calculated, RunError> {
        self.store.spend(1)?;
        let (step, steps) = (number.step, self.steps);
        // A time of day is no value, so it is read from the spelling.
        if let Resolved::Part(End::Variable(variable), DatePart::Hour) = steps[step]
            && let Some(node) = bindings.get(variable)
        {
            let hour = hour(&self.store.node(node)?.spelling).ok_or(Doubt::Unread(variable, node));
            return Ok(hour.map(|hour| Amount::found(Value::Number(hour), step, None)));
        }
        let mut sides = Vec::new();
        for (end, side) in steps[step].ends().zip(&number.sides) {
            match self.amount(end, side.as_ref(), bindings, assumed)? {
                Ok(amount) => sides.push(amount),
                doubt => return Ok(doubt),
            }
        }
        Ok(match (&steps[step], &number.selection, &sides[..]) {
            (Resolved::Count, Some(selection), _) => {
                let selected = self.select(selection, bindings)?;
                match selected.whole {
                    Truth::True => Ok(Amount::whole(selected.count, step)),
                    Truth::Silent => Err(Doubt::NoValues(step)),
                    _ => Err(Doubt::Incomplete(step)),
                }
            }
            (Resolved::Aggregate(_), Some(selection), _) => {
                self.values(number, selection, bindings)?.amount.clone()
            }
            (Resolved::Rank(_, order), Some(selection), [own]) => {
                let taken = self.values(number, selection, bindings)?;
                match taken.amount.clone().and_then(|rival| own.like(&rival, assumed)) {
                    Ok(own) => {
                        let ahead = taken.field.ahead_of(&own, *order, self.store.graph)?;
                        ahead.map(|ahead| Amount::whole(1 + ahead, step)).ok_or(Doubt::Unordered(step))
                    }
                    doubt => doubt,
                }
            }
            (Resolved::Difference(..), _, [a, b]) => a.minus(b, step, assumed),
            (Resolved::Ratio(..), _, [a, b]) => a.over(b, step),
            (Resolved::Product(..), _, [a, b]) => a.times(b, step),
            (Resolved::Part(_, part), _, [date]) => date.part(*part, step),
            _ => unreachable!("a number is scoped with the parts that its step has"),
        })
    }

    fn values(
        &mut self,
        number: &Number,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Rc<Taken>, RunError> {
        match &number.each {
            Some(each) => self.take_each(each, selection, outer),
            None => self.take(selection, outer),
        }
    }

    pub(crate) fn take(&mut self, selection: &Selection, outer: &Bindings) -> Result<Rc<Taken>, RunError> {
        let key = outer.key(&selection.formula);
        if let Some(taken) = self.taken.get(&key) {
            return Ok(Rc::clone(taken));
        }
        let outer = outer.only(&selection.formula.free);
        let taken = Rc::new(match self.take_on_server(selection, &outer)? {
            Some(taken) => taken,
            None => self.take_here(selection, &outer)?,
        });
        self.store.spend(ENTRY_WORK)?;
        self.taken.insert(key, Rc::clone(&taken));
        Ok(taken)
    }

    fn take_here(&mut self, selection: &Selection, outer: &Bindings) -> Result<Taken, RunError> {
        if let Some(taken) = self.take_by_scan(selection)? {
            return Ok(taken);
        }
        let (step, variable) = (selection.step, selection.variable);
        let selected = Rc::new(self.select_here(selection, outer)?);
        let mut cells = self.cells(variable, &selected, outer.clone())?;
        let sign = sign(&self.steps[step]);
        let place = |cell: &Cell| cell.value.map_or(f64::MIN, |value| sign * family_and_place(value).1 + 0.0);
        cells.sort_by(|a, b| place(a).total_cmp(&place(b)));

        let values = Vec::from_iter(cells.iter().filter_map(|cell| cell.value));
        let like = match cells.first() {
            _ if selected.whole == Truth::Unsettled => Err(Doubt::Incomplete(step)),
            None => Err(Doubt::NoValues(step)),
            Some(first) => self.amount_of(variable, first.node)?,
        };
        Ok(Taken { cells, ..Taken::new(self.steps, step, selected, &values, like) })
    }

    /// The distinct last edges of the walks to each selected binding.
    fn cells(
        &mut self,
        variable: Variable,
        selected: &Selected,
        mut bindings: Bindings,
    ) -> Result<Vec<Cell>, RunError> {
        let search = search(self.steps, variable);
        let mut by_source: BTreeMap<Option<NodeId>, HashMap<NodeId, usize>> = BTreeMap::new();
        for (at, row) in selected.rows.iter().enumerate() {
            row.bind(&selected.chain, &mut bindings);
            let source = search.source.variable().and_then(|source| bindings.get(source));
            by_source.entry(source).or_default().insert(row.binding(), at);
        }
        self.store.describe(&distinct(selected.rows.iter().map(|row| row.binding())))?;
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        for (source, rows) in &by_source {
            let from = if source.is_some() {
                Nodes::These(source.as_slice())
            } else {
                bindings.nodes(&search.source)
            };
            for path in &search.route.onward {
                let hop = path[path.len() - 1];
                for (head, node) in self.store.last_edges(from, path)? {
                    let triple = hop.triple(head, node);
                    if let Some(&row) = rows.get(&node).filter(|_| seen.insert((triple, node))) {
                        self.store.spend(ENTRY_WORK)?;
                        cells.push(Cell { triple, row, node, value: self.store.node(node)?.value });
                    }
                }
            }
        }
        Ok(cells)
    }
}

/// What to multiply values by, so that sorting them puts the step's best first.
pub(crate) fn sign(step: &Resolved) -> f64 {
    match step {
        Resolved::Aggregate(Aggregate::Greatest) | Resolved::Rank(_, Order::Highest) => -1.0,
        Resolved::Aggregate(Aggregate::Least | Aggregate::Median) | Resolved::Rank(_, Order::Lowest) => 1.0,
        _ => 0.0,
    }
}

/// The first time of day in a text, in hours: "07:30", "7:30 pm" or "2024-05-01T19:30:00".
fn hour(text: &str) -> Option<f64> {
    let (before, after) = text.split_once(':')?;
    let hours: u8 =
        before.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok().filter(|hours| *hours <= 24)?;
    let minutes: u8 = after.get(..2)?.parse().ok().filter(|minutes| *minutes < 60)?;
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c.is_whitespace());
    let hours = match rest.replace('.', "").to_lowercase().get(..2) {
        Some("am") => hours % 12,
        Some("pm") => hours % 12 + 12,
        _ => hours,
    };
    Some(f64::from(hours) + f64::from(minutes) / 60.0)
}

/// `values` are not empty, and are best first.
fn aggregate(function: Aggregate, values: &[Value], step: usize) -> Result<Value, Doubt> {
    if matches!(function, Aggregate::Least | Aggregate::Greatest) {
        let is_clear = values.iter().all(|value| values[0].compare(value).is_some());
        return if is_clear { Ok(values[0]) } else { Err(Doubt::Unordered(step)) };
    }
    let number = |value: &Value| if let Value::Number(number) = value { Some(*number) } else { None };
    let numbers: Vec<f64> = values.iter().map(number).collect::<Option<_>>().ok_or(Doubt::Unordered(step))?;
    let middle = (numbers.len() - 1) / 2..=numbers.len() / 2;
    let numbers = if function == Aggregate::Median { &numbers[middle] } else { &numbers };
    let parts = if function == Aggregate::Sum { 1.0 } else { numbers.len() as f64 };
    finite(sum(numbers) / parts).map(Value::Number)
}
