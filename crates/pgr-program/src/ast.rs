//! A program as plain data.

/// Steps in order, then a conclusion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Program {
    /// The assignments before the last line.
    pub steps: Vec<Step>,
    /// The last line.
    pub conclusion: Conclusion,
}

impl Program {
    /// A program that has not been checked.
    pub fn new(steps: Vec<Step>, conclusion: Conclusion) -> Self {
        Self { steps, conclusion }
    }
}

/// `name = OPERATION(...)  # comment`
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The name that is assigned.
    pub name: String,
    /// What the step does.
    pub operation: Operation,
    /// The trailing comment, where a planner keeps the phrase that it grounded.
    pub comment: Option<String>,
}

impl Step {
    /// A step without a comment.
    pub fn new(name: impl Into<String>, operation: Operation) -> Self {
        Self { name: name.into(), operation, comment: None }
    }
}

/// The right-hand side of a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operation {
    /// `SEARCH((None, 'born in', 'Ulm'))`: a variable over what fills the one [`Term::Hole`].
    Search(Pattern),
    /// `MATCH((entity_1, 'died in', 'Bern'))`: whether the triple holds.
    Match(Pattern),
    /// `COUNT(entity_1)` or `COUNT(entity_1, result_1 and result_2)`: how many bindings there are.
    Count {
        /// The variable that is counted.
        variable: String,
        /// What a binding must satisfy.
        condition: Option<Expression>,
    },
    /// `COMPARE(entity_1, '<', '1900')`: values, counts, or the identity of entities.
    Compare(Term, Comparison, Term),
    /// `UNCHECKED('kept bees')`: words that became no look-up.
    Unchecked(String),
    /// `SUM(price)` or `MEAN(price, laptop)`: one value from a variable's, taken once for each edge.
    Aggregate {
        /// What is made of the values.
        function: Aggregate,
        /// The variable whose values are taken.
        variable: String,
        /// What a binding must satisfy.
        condition: Option<Expression>,
    },
    /// `RANK(own, price, 'highest', laptop)`: 1, and 1 more for each edge whose value beats `of`.
    Rank {
        /// The value that is placed.
        of: Term,
        /// The variable among whose values it is placed.
        variable: String,
        /// Which end is first.
        order: Order,
        /// What a rival must satisfy.
        condition: Option<Expression>,
    },
    /// `DIFFERENCE(a, b)`: `a - b`.
    Difference(Term, Term),
    /// `RATIO(a, b)`: `a / b`.
    Ratio(Term, Term),
    /// `PRODUCT(a, b)`: `a * b`.
    Product(Term, Term),
    /// `PART(born, 'month')`: a date's year, month or day, or a time's hour, as a number.
    Part(Term, DatePart),
    /// `EACH(customer, total)`: a value for each binding, which an aggregate or a rank takes as its variable.
    Each {
        /// The variable that is run over.
        variable: String,
        /// What each binding gives.
        value: Term,
    },
    /// `MISSING(customer, 'email')`: whether something that the graph has lacks that relation.
    Missing(Term, Predicate),
    /// `CONTAINS(quarter, 'Q4')`: whether a variable's spelling holds these words.
    Contains(Term, String),
}

/// What an [`Operation::Part`] takes of a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DatePart {
    /// `'year'`
    Year,
    /// `'month'`, from 1.
    Month,
    /// `'day'` of the month, from 1.
    Day,
    /// `'hour'` of a time of day, with its minutes as a fraction: 7.5 for "07:30".
    Hour,
}

/// What an [`Operation::Aggregate`] makes of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aggregate {
    /// `SUM`
    Sum,
    /// `MEAN`
    Mean,
    /// `LEAST`: the smallest or earliest.
    Least,
    /// `GREATEST`: the largest or latest.
    Greatest,
    /// `MEDIAN`: the middle number, or the mean of the middle two.
    Median,
}

/// Which value has rank 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// `'highest'`: the largest or latest.
    Highest,
    /// `'lowest'`: the smallest or earliest.
    Lowest,
}

/// A triple that reads left to right.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// The left end.
    pub left: Term,
    /// What joins the ends.
    pub predicate: Predicate,
    /// The right end.
    pub right: Term,
}

/// One end of a triple, or one side of a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Term {
    /// `None`: what a SEARCH looks for.
    Hole,
    /// `ANY`: anything at all.
    Any,
    /// The name of an earlier SEARCH, or of a step that gives a number.
    Variable(String),
    /// `'Ulm'`, `1879`, or `['Rome', '"Rome"']`: one thing, under each of these spellings.
    Constant(Vec<String>),
    /// `VALUE(1.3, 'USD thousands', 0.05)`: an amount, as exactly as it was stated.
    Value {
        /// The number, in `unit`.
        amount: f64,
        /// What it counts. Without one, it is in the unit of what it is compared with.
        unit: Option<String>,
        /// How far from `amount` an equal value may be, in `unit`.
        tolerance: f64,
    },
}

/// The middle of a triple.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Predicate {
    /// `'died in'`: a relation's exact spelling, or else English that is still to be grounded.
    Phrase(String),
    /// `['birth_city', ('birth_country', 'continent')]`: any of these paths of exact spellings,
    /// in which `~` walks a relation backwards. `[]` is a notion that the graph lacks.
    Paths(Vec<Vec<String>>),
}

/// How two terms are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

/// Logic over the results of steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Expression {
    /// A step's result; for a SEARCH, "there is one".
    Name(String),
    /// `not a`
    Not(Box<Expression>),
    /// `a and b and c`. Parentheses are kept as nesting, because they bound a variable's scope.
    And(Vec<Expression>),
    /// `a or b or c`
    Or(Vec<Expression>),
}

/// The last line of a program.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Conclusion {
    /// `predicted = VERIFY(result_1 and not result_2)`
    Verify(Expression),
    /// `predicted = ANSWER(entity_1)` or `ANSWER(entity_1, result_1)`: bindings, or a number.
    Answer {
        /// The SEARCH or number that is asked for.
        variable: String,
        /// What a binding must satisfy.
        condition: Option<Expression>,
    },
}
