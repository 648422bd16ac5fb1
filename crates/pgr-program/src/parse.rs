//! Tokens to a [`Program`], by recursive descent.

use std::collections::HashSet;
use std::ops::Range;

use crate::check::{Fault, RESERVED, check};
use crate::lex::{Spanned, Token, tokens};
use crate::print::plain_comment;
use crate::{
    Aggregate, Comparison, Conclusion, DatePart, ErrorKind, Expression, Operation, Order, Pattern, Predicate,
    Program, ProgramError, Step, Term, limits,
};

/// Parses and [checks](Program::check) a program. The line `def program():` is optional.
pub fn parse(source: &str) -> Result<Program, ProgramError> {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("the program is longer than the limit of {} bytes", limits::SOURCE_BYTES);
        return Err(ProgramError::new(ErrorKind::Limit, message));
    }
    let tokens = tokens(source)?;
    let words =
        tokens.iter().filter_map(|(token, _)| if let Token::Word(word) = token { Some(*word) } else { None });
    let words = words.collect();
    let mut parser =
        Parser { source, tokens, words, at: 0, depth: 0, steps: Vec::new(), statements: Vec::new() };
    let program = parser.program()?;
    check(&program).map_err(|fault| parser.locate(fault))?;
    Ok(program)
}

type Parsed<T> = Result<T, ProgramError>;

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Spanned<'a>>,
    /// Every word of the source. The name of a nested call must be none of them.
    words: HashSet<&'a str>,
    at: usize,
    /// The calls, brackets and `not`s that are open.
    depth: usize,
    steps: Vec<Step>,
    /// The tokens of each statement, to give the checker's faults a place.
    statements: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    fn program(&mut self) -> Parsed<Program> {
        if self.eat(Token::Word("def")) {
            self.name()?;
            "():".chars().try_for_each(|mark| self.mark(mark))?;
            self.line_end()?;
        }
        loop {
            let start = self.at;
            let name = match self.peek() {
                Token::End => return Err(self.error("a program must end with VERIFY(...) or ANSWER(...)")),
                Token::Word("VERIFY" | "ANSWER") => None,
                _ => {
                    let name = self.name()?;
                    self.mark('=')?;
                    Some(name)
                }
            };
            match name {
                Some(name) if !matches!(self.peek(), Token::Word("VERIFY" | "ANSWER")) => {
                    let mut step = Step::new(name, self.operation()?);
                    self.statements.push(start..self.at);
                    step.comment = self.line_end()?.and_then(plain_comment);
                    self.steps.push(step);
                }
                name => {
                    let conclusion = self.conclusion()?;
                    self.statements.push(start..self.at);
                    self.finish(name.as_deref())?;
                    return Ok(Program::new(std::mem::take(&mut self.steps), conclusion));
                }
            }
        }
    }

    /// Only `return predicted` may follow the conclusion.
    fn finish(&mut self, result: Option<&str>) -> Parsed<()> {
        self.line_end()?;
        if let Some(result) = result
            && self.eat(Token::Word("return"))
        {
            if *self.peek() != Token::Word(result) {
                return Err(self.expected(&format!("`{result}`")));
            }
            self.at += 1;
            self.line_end()?;
        }
        match self.peek() {
            Token::End => Ok(()),
            _ => Err(self.error("nothing may follow VERIFY or ANSWER")),
        }
    }

    fn operation(&mut self) -> Parsed<Operation> {
        if self.eat(Token::Word("SEARCH")) {
            self.call(Self::pattern).map(Operation::Search)
        } else if self.eat(Token::Word("MATCH")) {
            self.call(Self::pattern).map(Operation::Match)
        } else if self.eat(Token::Word("COUNT")) {
            let (variable, condition) = self.call(Self::selection)?;
            Ok(Operation::Count { variable, condition })
        } else if self.eat(Token::Word("COMPARE")) {
            let (left, comparison, right) = self.call(|parser| parser.triple(Self::comparison))?;
            Ok(Operation::Compare(left, comparison, right))
        } else if self.eat(Token::Word("UNCHECKED")) {
            self.call(Self::text).map(Operation::Unchecked)
        } else if let Some(function) = self.aggregate() {
            let (variable, condition) = self.call(Self::selection)?;
            Ok(Operation::Aggregate { function, variable, condition })
        } else if self.eat(Token::Word("RANK")) {
            self.call(Self::rank)
        } else if self.eat(Token::Word("DIFFERENCE")) {
            self.call(Self::pair).map(|(left, right)| Operation::Difference(left, right))
        } else if self.eat(Token::Word("RATIO")) {
            self.call(Self::pair).map(|(left, right)| Operation::Ratio(left, right))
        } else if self.eat(Token::Word("PRODUCT")) {
            self.call(Self::pair).map(|(left, right)| Operation::Product(left, right))
        } else if self.eat(Token::Word("PART")) {
            self.call(|parser| Ok(Operation::Part(parser.first(Self::term)?, parser.date_part()?)))
        } else if self.eat(Token::Word("EACH")) {
            self.call(|parser| {
                Ok(Operation::Each { variable: parser.first(Self::step)?, value: parser.term()? })
            })
        } else if self.eat(Token::Word("MISSING")) {
            self.call(|parser| Ok(Operation::Missing(parser.first(Self::term)?, parser.predicate()?)))
        } else if self.eat(Token::Word("CONTAINS")) {
            self.call(|parser| Ok(Operation::Contains(parser.first(Self::term)?, parser.constant()?)))
        } else if *self.peek() == Token::Word("VALUE") {
            Err(self.error("VALUE is not a step: write it inside the COMPARE or MATCH that uses it"))
        } else {
            Err(self.expected(
                "SEARCH, MATCH, COUNT, SUM, MEAN, MEDIAN, LEAST, GREATEST, RANK, EACH, DIFFERENCE, RATIO, PRODUCT, \
                 PART, COMPARE, CONTAINS, MISSING, UNCHECKED, VERIFY or ANSWER",
            ))
        }
    }

    fn aggregate(&mut self) -> Option<Aggregate> {
        let functions =
            [Aggregate::Sum, Aggregate::Mean, Aggregate::Least, Aggregate::Greatest, Aggregate::Median];
        let Token::Word(word) = *self.peek() else { return None };
        functions.into_iter().find(|function| function.to_string() == word).inspect(|_| self.at += 1)
    }

    fn rank(&mut self) -> Parsed<Operation> {
        let (of, variable) = (self.first(Self::term)?, self.first(Self::step)?);
        let order = [Order::Highest, Order::Lowest]
            .into_iter()
            .find(|order| self.eat(Token::Text(order.to_string())))
            .ok_or_else(|| self.expected("'highest' or 'lowest'"))?;
        Ok(Operation::Rank { of, variable, order, condition: self.condition()? })
    }

    fn pair(&mut self) -> Parsed<(Term, Term)> {
        Ok((self.first(Self::term)?, self.term()?))
    }

    /// An argument that another must follow.
    fn first<T>(&mut self, argument: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let argument = argument(self)?;
        self.mark(',').map(|()| argument)
    }

    fn date_part(&mut self) -> Parsed<DatePart> {
        [DatePart::Year, DatePart::Month, DatePart::Day, DatePart::Hour]
            .into_iter()
            .find(|part| self.eat(Token::Text(part.to_string())))
            .ok_or_else(|| self.expected("'year', 'month', 'day' or 'hour'"))
    }

    /// The name of an earlier step, or a call, which becomes a step of its own.
    fn step(&mut self) -> Parsed<String> {
        let (Some(function), start) = (self.called(), self.at) else { return self.name() };
        let operation = self.nested(Self::operation)?;
        let mut names =
            (self.steps.len() + 1..).map(|number| format!("{}_{number}", function.to_lowercase()));
        let is_free =
            |name: &String| !self.words.contains(&**name) && self.steps.iter().all(|step| step.name != *name);
        let name = names.find(is_free).unwrap_or_default();
        if self.steps.len() > limits::STEPS {
            let message = format!("the program has more steps than the limit of {}", limits::STEPS);
            return Err(ProgramError::new(ErrorKind::Limit, message).at(self.source, self.span()));
        }
        self.steps.push(Step::new(&name, operation));
        self.statements.push(start..self.at);
        Ok(name)
    }

    /// The function whose call starts here.
    fn called(&self) -> Option<&'a str> {
        match self.tokens[self.at..] {
            [(Token::Word(function), _), (Token::Mark('('), _), ..] => Some(function),
            _ => None,
        }
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            let message = format!("the expression nests deeper than the limit of {}", limits::NESTING);
            return Err(ProgramError::new(ErrorKind::Limit, message).at(self.source, self.span()));
        }
        self.depth += 1;
        inner(self).inspect(|_| self.depth -= 1)
    }

    fn conclusion(&mut self) -> Parsed<Conclusion> {
        if self.eat(Token::Word("VERIFY")) {
            return self.call(Self::disjunction).map(Conclusion::Verify);
        }
        self.at += 1;
        let (variable, condition) = self.call(Self::selection)?;
        Ok(Conclusion::Answer { variable, condition })
    }

    fn call<T>(&mut self, arguments: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.mark('(')?;
        let arguments = arguments(self)?;
        self.eat(Token::Mark(','));
        self.mark(')')?;
        Ok(arguments)
    }

    fn selection(&mut self) -> Parsed<(String, Option<Expression>)> {
        Ok((self.step()?, self.condition()?))
    }

    fn condition(&mut self) -> Parsed<Option<Expression>> {
        self.has_argument().then(|| self.disjunction()).transpose()
    }

    /// Moves on to an optional argument, if there is one.
    fn has_argument(&mut self) -> bool {
        self.eat(Token::Mark(',')) && *self.peek() != Token::Mark(')')
    }

    fn pattern(&mut self) -> Parsed<Pattern> {
        let (left, predicate, right) = self.triple(Self::predicate)?;
        Ok(Pattern { left, predicate, right })
    }

    /// Three arguments, with or without parentheses of their own.
    fn triple<T>(&mut self, middle: fn(&mut Self) -> Parsed<T>) -> Parsed<(Term, T, Term)> {
        let parts = |parser: &mut Self| {
            let left = parser.term()?;
            parser.mark(',')?;
            let middle = middle(parser)?;
            parser.mark(',')?;
            Ok((left, middle, parser.term()?))
        };
        if *self.peek() == Token::Mark('(') { self.call(parts) } else { parts(self) }
    }

    fn term(&mut self) -> Parsed<Term> {
        if self.eat(Token::Word("None")) {
            Ok(Term::Hole)
        } else if self.eat(Token::Word("ANY")) {
            Ok(Term::Any)
        } else if self.eat(Token::Mark('[')) {
            self.list(']', Self::constant).map(Term::Constant)
        } else if self.called() == Some("VALUE") {
            // VALUE is not reserved: without a bracket it is a step's name.
            self.at += 1;
            self.call(Self::value)
        } else if matches!(self.peek(), Token::Word(_)) {
            self.step().map(Term::Variable)
        } else {
            Ok(Term::Constant(vec![self.constant()?]))
        }
    }

    fn value(&mut self) -> Parsed<Term> {
        let amount = self.number()?;
        let has_unit = self.has_argument() && !self.eat(Token::Word("None"));
        let unit = has_unit.then(|| self.text()).transpose()?;
        let tolerance = if self.has_argument() { self.number()? } else { 0.0 };
        Ok(Term::Value { amount, unit, tolerance })
    }

    fn number(&mut self) -> Parsed<f64> {
        let number = if let Token::Number(text) = self.peek() { text.parse().ok() } else { None };
        number.inspect(|_| self.at += 1).ok_or_else(|| self.expected("a number"))
    }

    fn constant(&mut self) -> Parsed<String> {
        let Token::Number(number) = *self.peek() else { return self.text() };
        self.at += 1;
        Ok(number.to_owned())
    }

    fn predicate(&mut self) -> Parsed<Predicate> {
        if self.eat(Token::Mark('[')) {
            self.list(']', Self::path).map(Predicate::Paths)
        } else if *self.peek() == Token::Mark('(') {
            Ok(Predicate::Paths(vec![self.path()?]))
        } else {
            self.text().map(Predicate::Phrase)
        }
    }

    fn path(&mut self) -> Parsed<Vec<String>> {
        if self.eat(Token::Mark('(')) { self.list(')', Self::text) } else { Ok(vec![self.text()?]) }
    }

    fn list<T>(&mut self, close: char, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while *self.peek() != Token::Mark(close) {
            items.push(item(self)?);
            if !self.eat(Token::Mark(',')) {
                break;
            }
        }
        self.mark(close)?;
        Ok(items)
    }

    fn comparison(&mut self) -> Parsed<Comparison> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
        [Equal, NotEqual, Less, AtMost, Greater, AtLeast]
            .into_iter()
            .find(|comparison| self.eat(Token::Text(comparison.to_string())))
            .ok_or_else(|| self.expected("'==', '!=', '<', '<=', '>' or '>='"))
    }

    fn disjunction(&mut self) -> Parsed<Expression> {
        self.chain("or", Expression::Or, |parser| parser.chain("and", Expression::And, Self::operand))
    }

    fn chain(
        &mut self,
        operator: &'static str,
        join: fn(Vec<Expression>) -> Expression,
        part: impl Fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let mut parts = vec![part(self)?];
        while self.eat(Token::Word(operator)) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn operand(&mut self) -> Parsed<Expression> {
        if self.eat(Token::Word("not")) {
            Ok(Expression::Not(Box::new(self.nested(Self::operand)?)))
        } else if self.eat(Token::Mark('(')) {
            let inner = self.nested(Self::disjunction)?;
            self.mark(')')?;
            Ok(inner)
        } else {
            self.step().map(Expression::Name)
        }
    }

    fn name(&mut self) -> Parsed<String> {
        match *self.peek() {
            Token::Word(word) if !RESERVED.contains(&word) => {
                self.at += 1;
                Ok(word.to_owned())
            }
            _ => Err(self.expected("the name of a step")),
        }
    }

    fn text(&mut self) -> Parsed<String> {
        let Token::Text(text) = self.peek().clone() else { return Err(self.expected("a string in quotes")) };
        self.at += 1;
        Ok(text)
    }

    fn line_end(&mut self) -> Parsed<Option<&'a str>> {
        let Token::LineEnd(comment) = *self.peek() else { return Err(self.expected("the end of the line")) };
        self.at += 1;
        Ok(comment)
    }

    fn mark(&mut self, mark: char) -> Parsed<()> {
        if self.eat(Token::Mark(mark)) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn eat(&mut self, token: Token<'_>) -> bool {
        let found = *self.peek() == token;
        self.at += usize::from(found);
        found
    }

    /// `End` is never consumed, so there is always a next token.
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.at].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.at].1.clone()
    }

    fn expected(&self, wanted: &str) -> ProgramError {
        let found = match self.peek() {
            Token::Word(text) | Token::Number(text) => format!("`{text}`"),
            Token::Text(_) => "a string".to_owned(),
            Token::Mark(mark) => format!("`{mark}`"),
            Token::LineEnd(_) => "the end of the line".to_owned(),
            Token::End => "the end of the program".to_owned(),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    fn error(&self, message: impl Into<String>) -> ProgramError {
        ProgramError::new(ErrorKind::Syntax, message).at(self.source, self.span())
    }

    fn locate(&self, fault: Fault) -> ProgramError {
        let tokens = &self.tokens[self.statements[fault.statement].clone()];
        let word = tokens
            .iter()
            .rev()
            .find(|(token, _)| fault.word.as_deref().map(Token::Word).as_ref() == Some(token));
        let whole = tokens[0].1.start..tokens[tokens.len() - 1].1.end;
        fault.error.at(self.source, word.map_or(whole, |(_, span)| span.clone()))
    }
}
