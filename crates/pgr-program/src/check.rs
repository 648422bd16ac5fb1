//! What the grammar cannot say: names are defined once, before use, and used as what they are.

use std::collections::HashMap;

use crate::lex::{is_word_part, is_word_start};
use crate::{
    Conclusion, ErrorKind, Expression, Operation, Pattern, Predicate, Program, ProgramError, Term, limits,
};

/// Words that cannot name a step. SUM, VALUE and the like can: their place tells them from a name.
pub(crate) const RESERVED: &[&str] = &[
    "and",
    "or",
    "not",
    "def",
    "return",
    "None",
    "True",
    "False",
    "ANY",
    "SEARCH",
    "MATCH",
    "COUNT",
    "COMPARE",
    "UNCHECKED",
    "VERIFY",
    "ANSWER",
];

impl Program {
    /// Checks names, arguments and [`limits`]. A program that passes prints as text that parses.
    pub fn check(&self) -> Result<(), ProgramError> {
        check(self).map_err(|fault| fault.error)
    }
}

/// An error, with the statement and the word that it is about.
pub(crate) struct Fault {
    pub(crate) error: ProgramError,
    pub(crate) statement: usize,
    pub(crate) word: Option<String>,
}

pub(crate) fn check(program: &Program) -> Result<(), Fault> {
    let mut checker = Checker { defined: HashMap::new() };
    for step in &program.steps {
        checker.name(&step.name)?;
        let definition = checker.operation(&step.operation)?;
        checker.defined.insert(&step.name, definition);
    }
    match &program.conclusion {
        Conclusion::Verify(expression) => checker.expression(expression, 0)?,
        Conclusion::Answer { variable, condition } => {
            checker.used(
                variable,
                &[Kind::Entity, Kind::Number],
                "ANSWER needs a SEARCH, a COUNT or another number",
            )?;
            checker.condition(condition.as_ref())?
        }
    };
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Entity,
    Number,
    Truth,
    Series,
}

/// What an aggregate or a rank can take its values from.
const VALUES: &[Kind] = &[Kind::Entity, Kind::Series];

/// How large an expression is with each number written out, which is how it is run.
#[derive(Clone, Copy, Default)]
struct Size {
    depth: usize,
    parts: usize,
}

impl Size {
    fn beside(self, other: Self) -> Self {
        Self { depth: self.depth.max(other.depth), parts: self.parts + other.parts }
    }
}

struct Checker<'a> {
    defined: HashMap<&'a str, (Kind, Size)>,
}

impl Checker<'_> {
    fn name(&self, name: &str) -> Result<(), Fault> {
        if self.defined.len() == limits::STEPS {
            Err(self.limit(format!("the program has more steps than the limit of {}", limits::STEPS)))
        } else if !name.starts_with(is_word_start)
            || !name.chars().all(is_word_part)
            || RESERVED.contains(&name)
        {
            Err(self.fault(ErrorKind::Syntax, format!("{name:?} cannot name a step"), None))
        } else if self.defined.contains_key(name) {
            let message = format!("`{name}` is assigned twice: give each step its own name");
            Err(self.fault(ErrorKind::Variable, message, Some(name)))
        } else {
            Ok(())
        }
    }

    fn operation(&self, operation: &Operation) -> Result<(Kind, Size), Fault> {
        Ok(match operation {
            Operation::Search(pattern) => {
                self.pattern(pattern, 1, "SEARCH needs None at exactly one end")?;
                (Kind::Entity, Size::default())
            }
            Operation::Match(pattern) => {
                self.pattern(pattern, 0, "MATCH cannot hold None: use SEARCH, or ANY for anything at all")?;
                (Kind::Truth, Size::default())
            }
            Operation::Count { variable, condition } => {
                self.used(variable, &[Kind::Entity], "COUNT needs a SEARCH")?;
                (Kind::Number, self.condition(condition.as_ref())?)
            }
            Operation::Compare(left, _, right) => (Kind::Truth, self.operands([left, right], "COMPARE")?),
            Operation::Unchecked(_) => (Kind::Truth, Size::default()),
            Operation::Aggregate { function, variable, condition } => {
                let values = self.used(variable, VALUES, &format!("{function} needs a SEARCH or an EACH"))?;
                (Kind::Number, values.beside(self.condition(condition.as_ref())?))
            }
            Operation::Rank { of, variable, condition, .. } => {
                let values = self.used(variable, VALUES, "RANK needs a SEARCH or an EACH to rank among")?;
                let inner = self.operand(of, "RANK")?.beside(self.condition(condition.as_ref())?);
                (Kind::Number, self.around(inner.beside(values))?)
            }
            Operation::Difference(left, right) => {
                (Kind::Number, self.around(self.operands([left, right], "DIFFERENCE")?)?)
            }
            Operation::Ratio(left, right) => {
                (Kind::Number, self.around(self.operands([left, right], "RATIO")?)?)
            }
            Operation::Product(left, right) => {
                (Kind::Number, self.around(self.operands([left, right], "PRODUCT")?)?)
            }
            Operation::Part(date, _) => (Kind::Number, self.around(self.operand(date, "PART")?)?),
            Operation::Each { variable, value } => {
                self.used(variable, &[Kind::Entity], "EACH needs a SEARCH to run over")?;
                (Kind::Series, self.around(self.operand(value, "EACH")?)?)
            }
            Operation::Missing(subject, predicate) => {
                let rule = "MISSING needs a SEARCH or a name, and a relation";
                if !matches!(subject, Term::Variable(_) | Term::Constant(_)) {
                    return Err(self.fault(ErrorKind::Syntax, rule, None));
                }
                let pattern =
                    Pattern { left: subject.clone(), predicate: predicate.clone(), right: Term::Any };
                self.pattern(&pattern, 0, rule)?;
                (Kind::Truth, Size::default())
            }
            Operation::Contains(text, _) => {
                let rule = "CONTAINS needs a SEARCH, and the words to look for";
                let Term::Variable(name) = text else {
                    return Err(self.fault(ErrorKind::Syntax, rule, None));
                };
                (Kind::Truth, self.used(name, &[Kind::Entity], rule)?)
            }
        })
    }

    fn pattern(&self, pattern: &Pattern, holes: usize, rule: &str) -> Result<(), Fault> {
        let ends = [&pattern.left, &pattern.right];
        if ends.iter().filter(|end| matches!(end, Term::Hole)).count() != holes {
            return Err(self.fault(ErrorKind::Syntax, rule, Some("None")));
        }
        for (end, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            match (end, other) {
                (Term::Variable(name), _) => {
                    self.used(name, &[Kind::Entity], "the end of a triple needs a SEARCH")?;
                }
                (Term::Value { .. }, Term::Hole | Term::Value { .. }) => {
                    let rule = "a VALUE can be one end of a MATCH: SEARCH from ANY, then MATCH the VALUE";
                    return Err(self.fault(ErrorKind::Syntax, rule, Some("VALUE")));
                }
                (Term::Value { amount, tolerance, .. }, _) => self.value(*amount, *tolerance)?,
                _ => {}
            }
        }
        match &pattern.predicate {
            Predicate::Paths(paths) if paths.iter().any(Vec::is_empty) => {
                Err(self.fault(ErrorKind::Syntax, "a path needs at least one relation", None))
            }
            Predicate::Paths(paths) if paths.iter().any(|path| path.len() > limits::PATH_HOPS) => {
                Err(self.limit(format!("a path has more relations than the limit of {}", limits::PATH_HOPS)))
            }
            _ => Ok(()),
        }
    }

    fn value(&self, amount: f64, tolerance: f64) -> Result<(), Fault> {
        if amount.is_finite() && tolerance.is_finite() && tolerance >= 0.0 {
            return Ok(());
        }
        let rule = "VALUE needs a finite amount, and a finite tolerance of 0 or more";
        Err(self.fault(ErrorKind::Syntax, rule, Some("VALUE")))
    }

    fn operands(&self, [left, right]: [&Term; 2], function: &str) -> Result<Size, Fault> {
        Ok(self.operand(left, function)?.beside(self.operand(right, function)?))
    }

    fn operand(&self, term: &Term, function: &str) -> Result<Size, Fault> {
        let rule = &format!("{function} needs a SEARCH, a COUNT, another number or a value");
        match term {
            Term::Variable(name) => self.used(name, &[Kind::Entity, Kind::Number], rule),
            Term::Constant(_) => Ok(Size::default()),
            Term::Value { amount, tolerance, .. } => {
                self.value(*amount, *tolerance).map(|()| Size::default())
            }
            Term::Hole => Err(self.fault(ErrorKind::Syntax, rule, Some("None"))),
            Term::Any => Err(self.fault(ErrorKind::Syntax, rule, Some("ANY"))),
        }
    }

    fn condition(&self, condition: Option<&Expression>) -> Result<Size, Fault> {
        condition.map_or(Ok(Size::default()), |condition| self.expression(condition, 0))
    }

    fn expression(&self, expression: &Expression, level: usize) -> Result<Size, Fault> {
        if level > limits::NESTING {
            return Err(self.too_deep());
        }
        let inner = match expression {
            Expression::Name(name) => self.used(
                name,
                &[Kind::Entity, Kind::Truth],
                "a count or other number is not true or false until it is COMPAREd",
            )?,
            Expression::Not(inner) => self.expression(inner, level + 1)?,
            Expression::And(parts) | Expression::Or(parts) if parts.is_empty() => {
                return Err(self.fault(ErrorKind::Syntax, "`and` and `or` need something to join", None));
            }
            Expression::And(parts) | Expression::Or(parts) => parts
                .iter()
                .try_fold(Size::default(), |size, part| Ok(size.beside(self.expression(part, level + 1)?)))?,
        };
        self.around(inner)
    }

    /// The size of one more operator around `inner`, if that is within the limits.
    fn around(&self, inner: Size) -> Result<Size, Fault> {
        let size = Size { depth: inner.depth + 1, parts: inner.parts + 1 };
        if size.depth > limits::NESTING {
            Err(self.too_deep())
        } else if size.parts > limits::EXPRESSION_PARTS {
            Err(self.limit(format!(
                "the expression has more parts than the limit of {}",
                limits::EXPRESSION_PARTS
            )))
        } else {
            Ok(size)
        }
    }

    fn used(&self, name: &str, allowed: &[Kind], rule: &str) -> Result<Size, Fault> {
        let message = match self.defined.get(name) {
            Some((kind, size)) if allowed.contains(kind) => return Ok(*size),
            Some(_) => format!("`{name}` cannot stand here: {rule}"),
            None => format!("`{}` is not assigned by an earlier step", name.escape_debug()),
        };
        Err(self.fault(ErrorKind::Variable, message, Some(name)))
    }

    fn too_deep(&self) -> Fault {
        self.limit(format!("the expression nests deeper than the limit of {}", limits::NESTING))
    }

    fn limit(&self, message: String) -> Fault {
        self.fault(ErrorKind::Limit, message, None)
    }

    fn fault(&self, kind: ErrorKind, message: impl Into<String>, word: Option<&str>) -> Fault {
        let error = ProgramError::new(kind, message);
        Fault { error, statement: self.defined.len(), word: word.map(str::to_owned) }
    }
}
