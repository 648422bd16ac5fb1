//! What a refuted program claimed, beside the one value that its run found instead.

use pgr_execute::written_paths;
use pgr_graph::{Column, ColumnKind, Date, Direction, Graph, Quantity, RelationId, Unit, Value};
use pgr_program::{Comparison, Conclusion, Expression, Operation, Pattern, Program, Term};

use super::Kept;
use crate::{Finding, Outcome, StepRecord};

pub(super) struct Mismatch {
    pub(super) claimed: Claimed,
    pub(super) actual: Actual,
    /// The program's other constants, whose words are not the value's.
    pub(super) others: Vec<String>,
}

pub(super) enum Claimed {
    Spellings(Vec<String>),
    Amount(Amount),
    Between(Term, Term),
}

#[derive(Clone)]
pub(super) struct Amount {
    pub(super) number: f64,
    pub(super) unit: Option<Unit>,
    pub(super) tolerance: f64,
}

pub(super) struct Actual {
    pub(super) spelling: String,
    pub(super) value: Option<Value>,
    pub(super) unit: Option<Unit>,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Plain,
    Difference,
    Ratio,
}

impl Claimed {
    fn of(term: &Term) -> Option<Self> {
        match term {
            Term::Constant(spellings) => Some(Self::Spellings(spellings.clone())),
            Term::Value { amount, unit, tolerance } => {
                let unit = unit.as_deref().and_then(Unit::parse);
                Some(Self::Amount(Amount { number: *amount, unit, tolerance: *tolerance }))
            }
            _ => None,
        }
    }

    pub(super) fn amount(&self) -> Option<Amount> {
        match self {
            Self::Amount(amount) => Some(amount.clone()),
            Self::Spellings(spellings) => spellings.iter().find_map(|spelling| {
                let Quantity { amount, unit, .. } = Quantity::parse(spelling)?;
                Some(Amount { number: amount, unit, tolerance: 0.0 })
            }),
            Self::Between(one, other) => {
                let (one, other) = (Self::of(one)?.amount()?, Self::of(other)?.amount()?);
                let tolerance = (one.number - other.number).abs() / 2.0;
                Some(Amount { number: one.number.midpoint(other.number), tolerance, ..one })
            }
        }
    }

    /// "24 February" is one date for each year that it may be in.
    pub(super) fn dates(&self) -> Vec<Date> {
        let date = |value| match value {
            Value::Date(date) => Some(date),
            Value::Number(year) => Some(Date { year: year as i32, month: None, day: None }),
            _ => None,
        };
        match self {
            Self::Spellings(all) => all.iter().filter_map(|own| date(Value::parse(own)?)).collect(),
            _ => Vec::from_iter(self.amount().and_then(|amount| date(Value::Number(amount.number)))),
        }
    }
}

/// One for each step that refutes the finding.
pub(super) fn all(finding: &Finding, graph: &dyn Graph) -> Result<Vec<Mismatch>, Kept> {
    let program = pgr_program::parse(&finding.program).map_err(|_| Kept::NoValue)?;
    let Conclusion::Verify(expression) = &program.conclusion else { return Err(Kept::NoValue) };
    let mut run = Run { program: &program, outcomes: &finding.steps, graph, required: Vec::new() };
    run.require(expression)?;
    let failed = run.required.iter().filter(|(_, step)| step.outcome == Some(Outcome::False));
    let found: Vec<Mismatch> =
        failed.map(|&(operation, step)| run.mismatch(operation, step)).collect::<Result<_, _>>()?;
    if found.is_empty() { Err(Kept::NoValue) } else { Ok(found) }
}

struct Run<'a> {
    program: &'a Program,
    outcomes: &'a [StepRecord],
    graph: &'a dyn Graph,
    /// The steps that must all hold.
    required: Vec<(&'a Operation, &'a StepRecord)>,
}

impl<'a> Run<'a> {
    fn step(&self, name: &str) -> Option<(&'a Operation, &'a StepRecord)> {
        let step = self.program.steps.iter().find(|step| step.name == name)?;
        Some((&step.operation, self.outcomes.iter().find(|step| step.name == name)?))
    }

    fn require(&mut self, expression: &Expression) -> Result<(), Kept> {
        match expression {
            Expression::Name(name) => self.required.extend(self.step(name)),
            Expression::And(parts) => parts.iter().try_for_each(|part| self.require(part))?,
            Expression::Not(_) if self.is(expression, false) => return Err(Kept::Denial),
            _ if self.is(expression, false) => return Err(Kept::Several),
            _ => {}
        }
        Ok(())
    }

    /// Whether an expression surely came out so.
    fn is(&self, expression: &Expression, truth: bool) -> bool {
        let outcome = Some(if truth { Outcome::True } else { Outcome::False });
        match (expression, truth) {
            (Expression::Name(name), _) => self.step(name).is_some_and(|(_, step)| step.outcome == outcome),
            (Expression::Not(inner), _) => self.is(inner, !truth),
            (Expression::And(parts), true) | (Expression::Or(parts), false) => {
                parts.iter().all(|part| self.is(part, truth))
            }
            (Expression::And(parts) | Expression::Or(parts), _) => {
                parts.iter().any(|part| self.is(part, truth))
            }
            _ => false,
        }
    }

    fn mismatch(&self, operation: &Operation, step: &StepRecord) -> Result<Mismatch, Kept> {
        let (term, claimed, actual) = match operation {
            Operation::Match(pattern) => {
                let term = if is_backward(pattern) { &pattern.left } else { &pattern.right };
                let claimed = Claimed::of(term).ok_or(Kept::NoValue)?;
                let actual = self.cell(pattern, !is_backward(pattern), step, term)?;
                // "Both are made of carbon", where one of them is.
                if self.required.iter().any(|&(other, step)| {
                    step.outcome == Some(Outcome::True)
                        && matches!(other, Operation::Match(own) if own.predicate == pattern.predicate && own.right == *term)
                }) {
                    return Err(Kept::Several);
                }
                (term, claimed, actual)
            }
            Operation::Compare(Term::Variable(_), _, Term::Variable(_)) => return Err(Kept::Comparison),
            Operation::Compare(Term::Variable(name), comparison, term)
            | Operation::Compare(term, comparison, Term::Variable(name)) => {
                let (source, result) = self.step(name).ok_or(Kept::NoValue)?;
                let claimed = match (source, comparison) {
                    (Operation::Rank { .. }, _) => Err(Kept::Rank),
                    (_, Comparison::Equal) => Claimed::of(term).ok_or(Kept::NoValue),
                    (_, Comparison::NotEqual) => Err(Kept::Denial),
                    _ => self.range(name).ok_or(Kept::Bound),
                };
                (term, claimed?, self.result(source, result)?)
            }
            Operation::Compare(..) => return Err(Kept::Comparison),
            _ => return Err(Kept::NoValue),
        };
        Ok(Mismatch { claimed, actual, others: self.constants_besides(term) })
    }

    /// The two ends that a variable must lie between.
    fn range(&self, variable: &str) -> Option<Claimed> {
        let end = |wanted: Comparison| {
            self.required.iter().find_map(|(operation, _)| match operation {
                Operation::Compare(Term::Variable(own), comparison, end)
                    if own == variable && *comparison == wanted =>
                {
                    Some(end.clone())
                }
                _ => None,
            })
        };
        Some(Claimed::Between(end(Comparison::AtLeast)?, end(Comparison::AtMost)?))
    }

    fn constants_besides(&self, claimed: &Term) -> Vec<String> {
        let ends = self.program.steps.iter().flat_map(|step| match &step.operation {
            Operation::Match(pattern) | Operation::Search(pattern) => vec![&pattern.left, &pattern.right],
            _ => Vec::new(),
        });
        let spellings = ends.filter(|&term| term != claimed).flat_map(|term| match term {
            Term::Constant(spellings) => &spellings[..],
            _ => &[],
        });
        spellings.cloned().collect()
    }

    /// What a variable or a calculation came to.
    fn result(&self, operation: &Operation, step: &StepRecord) -> Result<Actual, Kept> {
        let origin = match operation {
            Operation::Search(pattern) => {
                return self.cell(pattern, pattern.right == Term::Hole, step, &Term::Hole);
            }
            Operation::Difference(..) => Origin::Difference,
            Operation::Ratio(..) => Origin::Ratio,
            _ => Origin::Plain,
        };
        // "Zero of them are" is no correction, and a count that is only a lower bound is none either.
        let count = step.count.filter(|&count| count > 0 && step.outcome == Some(Outcome::True));
        let spelling = step.value.clone().or(count.map(|count| count.to_string())).ok_or(Kept::NoValue)?;
        Ok(Actual { origin, ..Actual::spelt(spelling) })
    }

    /// The one value that a step met at one end of its pattern.
    fn cell(
        &self,
        pattern: &Pattern,
        is_right: bool,
        step: &StepRecord,
        claimed: &Term,
    ) -> Result<Actual, Kept> {
        let is_claimed = |node: &String| matches!(claimed, Term::Constant(own) if own.contains(node));
        let subject = if is_right { &pattern.left } else { &pattern.right };
        let is_subject = |node: &String| matches!(subject, Term::Constant(own) if own.contains(node));
        let paths = written_paths(&pattern.predicate);
        let mut found = Vec::new();
        for hop in paths.iter().filter_map(|path| if is_right { path.last() } else { path.first() }) {
            let (relation, end) =
                (hop.trim_start_matches('~'), if hop.starts_with('~') == is_right { 0 } else { 2 });
            let Some((id, spelling)) = relation_spelt(self.graph, relation) else { continue };
            let facts = step.triples.iter().filter(|fact| fact[1] == spelling && !is_claimed(&fact[2 - end]));
            found.extend(
                facts.map(|fact| (&fact[end], id)).filter(|(node, _)| !is_claimed(node) && !is_subject(node)),
            );
        }
        let &(spelling, relation) = found.first().ok_or(Kept::NoValue)?;
        let column = self.graph.catalogue().and_then(|catalogue| catalogue.column(relation));
        let is_truth = ["yes", "no", "true", "false"].iter().any(|word| word.eq_ignore_ascii_case(spelling));
        if column.map_or(is_truth, |column| column.kind == ColumnKind::Flag) {
            Err(Kept::Flag)
        } else if step.more || found.iter().any(|(other, _)| *other != spelling) {
            Err(Kept::Several)
        } else {
            Ok(Actual::stored(spelling, relation, column, self.graph))
        }
    }
}

fn is_backward(pattern: &Pattern) -> bool {
    written_paths(&pattern.predicate).iter().flatten().all(|hop| hop.starts_with('~'))
}

/// A program may give a relation by its IRI, and evidence never does.
fn relation_spelt<'a>(graph: &'a dyn Graph, text: &str) -> Option<(RelationId, &'a str)> {
    let all = || (0..).map(RelationId).zip(graph.relations());
    let found = all().find(|(_, own)| own.iri.as_deref() == Some(text));
    found.or_else(|| all().find(|(_, own)| own.spelling == text)).map(|(id, own)| (id, &*own.spelling))
}

impl Actual {
    fn spelt(spelling: String) -> Self {
        let (value, unit) = match Quantity::parse(&spelling) {
            Some(Quantity { amount, unit, .. }) => (Some(Value::Number(amount)), unit),
            None => (Value::parse(&spelling), None),
        };
        Self { spelling, value, unit, origin: Origin::Plain }
    }

    fn stored(spelling: &str, relation: RelationId, column: Option<&Column>, graph: &dyn Graph) -> Self {
        let own = Self::spelt(spelling.to_owned());
        let Some(column) = column else { return Self { value: Value::parse(spelling), unit: None, ..own } };
        if !matches!(column.kind, ColumnKind::Quantity | ColumnKind::Date) {
            return Self { value: None, unit: None, ..own };
        }
        // Only its column says what "03/04/2025" or "1.234" means. A database spells its cells plainly.
        let indexed = || {
            let nodes = graph.find_spellings(&[spelling]).ok()?.concat();
            let edges = graph.edges(&nodes, relation, Direction::Backward, 1).ok()?;
            graph.nodes(&[edges.first()?.tail]).ok()?.first()?.value
        };
        match graph.server().is_none().then(indexed).flatten() {
            Some(value) => Self { value: Some(value), unit: column.unit.clone(), ..own },
            None => Self { unit: own.unit.or_else(|| column.unit.clone()), ..own },
        }
    }
}
