//! Why a text is not a program.

use std::fmt::Display;
use std::ops::Range;

use miette::{Diagnostic, LabeledSpan, SourceCode};

use crate::is_unprintable;

/// The class of a [`ProgramError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text does not follow the grammar, or a function has the wrong arguments.
    Syntax,
    /// A name is undefined, defined twice, or stands where its kind of value cannot.
    Variable,
    /// The program is past one of the [`limits`](crate::limits).
    Limit,
}

/// A fault in a program. As a [`Diagnostic`] it is drawn under its source line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", .place.as_ref().map(|place| format!("line {}: ", place.line)).unwrap_or_default())]
pub struct ProgramError {
    kind: ErrorKind,
    message: String,
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    text: String,
    span: Range<usize>,
    line: usize,
}

impl ProgramError {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None }
    }

    pub(crate) fn at(mut self, source: &str, span: Range<usize>) -> Self {
        let text = drawable(source);
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        self.place = Some(Box::new(Place { text, span, line }));
        self
    }

    /// The class of the fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The bytes of the source that are at fault, if the program came from text.
    pub fn span(&self) -> Option<Range<usize>> {
        self.place.as_ref().map(|place| place.span.clone())
    }
}

/// The source with nothing that a terminal would obey, and with every byte offset kept.
fn drawable(source: &str) -> String {
    let mut text = String::with_capacity(source.len());
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() != Some(&'\n') => text.push('\n'),
            '\n' | '\r' | '\t' => text.push(character),
            _ if is_unprintable(character) => text.extend(std::iter::repeat_n('?', character.len_utf8())),
            _ => text.push(character),
        }
    }
    text
}

impl Diagnostic for ProgramError {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(match self.kind {
            ErrorKind::Syntax => "program::syntax",
            ErrorKind::Variable => "program::variable",
            ErrorKind::Limit => "program::limit",
        }))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.place.as_ref().map(|place| &place.text as &dyn SourceCode)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::at(self.span()?, "here");
        Some(Box::new(std::iter::once(label)))
    }
}
