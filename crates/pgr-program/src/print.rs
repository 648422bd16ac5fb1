//! A [`Program`] back to text that parses to the same program.

use std::fmt::{self, Display, Formatter, Write};

use crate::{
    Aggregate, Comparison, Conclusion, DatePart, Expression, Operation, Order, Pattern, Predicate, Program,
    Step, Term,
};

/// Whether a terminal would obey `character` instead of showing it: controls, line and paragraph
/// separators, and the marks that reorder text.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A comment as it is printed, unless nothing is left of it.
pub(crate) fn plain_comment(comment: &str) -> Option<String> {
    Some(comment.replace(is_unprintable, " ").trim().to_owned()).filter(|comment| !comment.is_empty())
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "def program():")?;
        for step in &self.steps {
            writeln!(f, "    {step}")?;
        }
        write!(f, "    predicted = {}", self.conclusion)
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.operation)?;
        self.comment.as_deref().and_then(plain_comment).map_or(Ok(()), |comment| write!(f, "  # {comment}"))
    }
}

impl Display for Operation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Search(pattern) => write!(f, "SEARCH({pattern})"),
            Self::Match(pattern) => write!(f, "MATCH({pattern})"),
            Self::Count { variable, condition } => selection(f, "COUNT", variable, condition.as_ref()),
            Self::Compare(left, comparison, right) => {
                write!(f, "COMPARE({}, '{comparison}', {})", Compared(left), Compared(right))
            }
            Self::Unchecked(words) => write!(f, "UNCHECKED({})", Quoted(words)),
            Self::Aggregate { function, variable, condition } => {
                selection(f, &function.to_string(), variable, condition.as_ref())
            }
            Self::Rank { of, variable, order, condition } => {
                let arguments = format!("{}, {variable}, '{order}'", Compared(of));
                selection(f, "RANK", &arguments, condition.as_ref())
            }
            Self::Difference(left, right) => write!(f, "DIFFERENCE({}, {})", Compared(left), Compared(right)),
            Self::Ratio(left, right) => write!(f, "RATIO({}, {})", Compared(left), Compared(right)),
            Self::Product(left, right) => write!(f, "PRODUCT({}, {})", Compared(left), Compared(right)),
            Self::Part(date, part) => write!(f, "PART({}, '{part}')", Compared(date)),
            Self::Each { variable, value } => write!(f, "EACH({variable}, {value})"),
            Self::Missing(subject, predicate) => write!(f, "MISSING({subject}, {predicate})"),
            Self::Contains(text, words) => write!(f, "CONTAINS({text}, {})", Quoted(words)),
        }
    }
}

impl Display for DatePart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Year => "year",
            Self::Month => "month",
            Self::Day => "day",
            Self::Hour => "hour",
        })
    }
}

impl Display for Aggregate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sum => "SUM",
            Self::Mean => "MEAN",
            Self::Least => "LEAST",
            Self::Greatest => "GREATEST",
            Self::Median => "MEDIAN",
        })
    }
}

impl Display for Order {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Highest => "highest",
            Self::Lowest => "lowest",
        })
    }
}

impl Display for Conclusion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verify(expression) => write!(f, "VERIFY({expression})"),
            Self::Answer { variable, condition } => selection(f, "ANSWER", variable, condition.as_ref()),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.left, self.predicate, self.right)
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hole => f.write_str("None"),
            Self::Any => f.write_str("ANY"),
            Self::Variable(name) => f.write_str(name),
            Self::Constant(spellings) => strings(f, spellings, ['[', ']']),
            Self::Value { amount, unit: None, tolerance } => write!(f, "VALUE({amount}, None, {tolerance})"),
            Self::Value { amount, unit: Some(unit), tolerance } => {
                write!(f, "VALUE({amount}, {}, {tolerance})", Quoted(unit))
            }
        }
    }
}

impl Display for Predicate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phrase(phrase) => Quoted(phrase).fmt(f),
            Self::Paths(paths) => {
                f.write_char('[')?;
                joined(f, paths, ", ", |f, path| strings(f, path, ['(', ')']))?;
                f.write_char(']')
            }
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        })
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Not(inner) => {
                f.write_str("not ")?;
                operand(f, inner)
            }
            Self::And(parts) => joined(f, parts, " and ", operand),
            Self::Or(parts) => joined(f, parts, " or ", operand),
        }
    }
}

fn operand(f: &mut Formatter<'_>, expression: &Expression) -> fmt::Result {
    match expression {
        Expression::And(parts) | Expression::Or(parts) if parts.len() > 1 => write!(f, "({expression})"),
        _ => expression.fmt(f),
    }
}

fn selection(
    f: &mut Formatter<'_>,
    function: &str,
    arguments: &str,
    condition: Option<&Expression>,
) -> fmt::Result {
    match condition {
        Some(condition) => write!(f, "{function}({arguments}, {condition})"),
        None => write!(f, "{function}({arguments})"),
    }
}

/// One string alone, or any other number of them between brackets.
fn strings(f: &mut Formatter<'_>, texts: &[String], [open, close]: [char; 2]) -> fmt::Result {
    if let [text] = texts {
        return Quoted(text).fmt(f);
    }
    f.write_char(open)?;
    joined(f, texts, ", ", |f, text| Quoted(text).fmt(f))?;
    f.write_char(close)
}

fn joined<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    separator: &str,
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            f.write_str(separator)?;
        }
        write(f, item)?;
    }
    Ok(())
}

/// A side of a comparison, where a whole number reads better without quotes.
struct Compared<'a>(&'a Term);

impl Display for Compared<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Term::Constant(spellings) = self.0
            && let [text] = spellings.as_slice()
            && text.parse::<i64>().is_ok_and(|number| number.to_string() == *text)
        {
            return f.write_str(text);
        }
        self.0.fmt(f)
    }
}

/// A Python string literal.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let quote = if self.0.contains('\'') && !self.0.contains('"') { '"' } else { '\'' };
        f.write_char(quote)?;
        for character in self.0.chars() {
            match character {
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                _ if character == quote || character == '\\' => write!(f, "\\{character}")?,
                _ if is_unprintable(character) => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char(quote)
    }
}
