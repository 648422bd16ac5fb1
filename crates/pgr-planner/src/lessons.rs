//! Programs that a user has written for sentences. Each serves any sentence with the same words around other names
//! and numbers.

use pgr_english::{Token, tokenize};
use pgr_graph::{GraphError, Quantity};
use pgr_program::{Operation, Program, Term};

/// Words and marks in the longest name that fills a gap.
const NAME_TOKENS: usize = 12;
/// Gaps in one lesson. Any further names must be the same.
const MOST_GAPS: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pieces: Vec<Piece>,
    program: Program,
}

#[derive(Clone, Debug)]
enum Piece {
    Word(String),
    /// Where the sentence has one of the program's constants.
    Gap {
        term: Term,
        words: Vec<String>,
    },
}

/// A sentence's words and marks, without its last stop.
fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = tokenize(text);
    tokens.pop_if(|last| [".", "!"].contains(&&*last.lower));
    tokens
}

fn words(text: &str) -> Vec<String> {
    tokens(text).into_iter().map(|token| token.lower).collect()
}

fn terms(program: &mut Program) -> impl Iterator<Item = &mut Term> {
    program.steps.iter_mut().flat_map(|step| match &mut step.operation {
        Operation::Search(pattern) | Operation::Match(pattern) => vec![&mut pattern.left, &mut pattern.right],
        Operation::Compare(left, _, right)
        | Operation::Difference(left, right)
        | Operation::Ratio(left, right)
        | Operation::Product(left, right) => vec![left, right],
        Operation::Missing(term, _) | Operation::Rank { of: term, .. } => vec![term],
        _ => Vec::new(),
    })
}

fn number(text: &str) -> Option<f64> {
    Quantity::parse(text).filter(|quantity| quantity.unit.is_none()).map(|quantity| quantity.amount)
}

impl Lesson {
    pub(crate) fn new(sentence: &str, mut program: Program) -> Self {
        let (said, mut pieces) = (words(sentence), Vec::new());
        let constants = Vec::from_iter(terms(&mut program).map(|term| term.clone()));
        let mut rest = &said[..];
        while let [first, ..] = rest {
            let length = |term: &Term| match term {
                Term::Constant(spellings) => {
                    let lengths = spellings.iter().map(|spelling| words(&spelling.replace('_', " ")));
                    lengths.filter(|own| !own.is_empty() && rest.starts_with(own)).map(|own| own.len()).max()
                }
                Term::Value { amount, .. } => (number(first) == Some(*amount)).then_some(1),
                _ => None,
            };
            let gaps = pieces.iter().filter(|piece| matches!(piece, Piece::Gap { .. })).count();
            let found = constants
                .iter()
                .filter_map(|term| Some((length(term)?, term)))
                .max_by_key(|(length, _)| *length);
            let (length, piece) = match found.filter(|_| gaps < MOST_GAPS) {
                Some((length, term)) => {
                    (length, Piece::Gap { term: term.clone(), words: rest[..length].to_vec() })
                }
                None => (1, Piece::Word(first.clone())),
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        Self { pieces, program }
    }

    /// The program of `text`, if it is a sentence of this kind. `is_known` tells a name or a value from other words.
    pub(crate) fn program(
        &self,
        text: &str,
        is_known: &dyn Fn(&str) -> Result<bool, GraphError>,
    ) -> Result<Option<Program>, GraphError> {
        let Some(fillings) = fill(&self.pieces, &tokens(text), text, is_known)? else { return Ok(None) };
        // A name that the lesson has twice must be one name here too.
        if fillings.iter().any(|own| fillings.iter().any(|other| own.0 == other.0 && own.1 != other.1)) {
            return Ok(None);
        }
        let mut program = self.program.clone();
        for term in terms(&mut program) {
            *term = fillings.iter().find(|(old, _)| old == term).map_or(&*term, |(_, new)| new).clone();
        }
        Ok(Some(program))
    }
}

/// Each gap's constant, and the one that takes its place.
fn fill(
    pieces: &[Piece],
    tokens: &[Token],
    text: &str,
    is_known: &dyn Fn(&str) -> Result<bool, GraphError>,
) -> Result<Option<Vec<(Term, Term)>>, GraphError> {
    let same = pieces
        .iter()
        .zip(tokens)
        .take_while(|(piece, token)| matches!(piece, Piece::Word(word) if *word == token.lower));
    let same = same.count();
    let (tokens, [Piece::Gap { term, words }, rest @ ..]) = (&tokens[same..], &pieces[same..]) else {
        return Ok((same == pieces.len() && same == tokens.len()).then(Vec::new));
    };
    for length in (1..=tokens.len().min(NAME_TOKENS)).rev() {
        let said = &text[tokens[0].span.start..tokens[length - 1].span.end];
        let follows = |word: &str| tokens.get(length).is_some_and(|token| token.lower == word);
        let filling = match (term, rest.first()) {
            (_, Some(Piece::Word(word))) if !follows(word) => None,
            _ if tokens[..length].iter().map(|token| &token.lower).eq(words) => Some(term.clone()),
            (Term::Value { unit, tolerance, .. }, _) => {
                number(said).map(|amount| Term::Value { amount, unit: unit.clone(), tolerance: *tolerance })
            }
            _ => is_known(said)?.then(|| Term::Constant(vec![said.to_owned()])),
        };
        if let Some(filling) = filling
            && let Some(mut fillings) = fill(rest, &tokens[length..], text, is_known)?
        {
            fillings.push((term.clone(), filling));
            return Ok(Some(fillings));
        }
    }
    Ok(None)
}
