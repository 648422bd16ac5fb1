//! Source text to tokens, by Python's rules for strings, comments and continued lines.

use std::ops::Range;

use crate::{ErrorKind, ProgramError};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
    Text(String),
    Mark(char),
    /// The end of a statement, with the comment that trails it.
    LineEnd(Option<&'a str>),
    End,
}

pub(crate) type Spanned<'a> = (Token<'a>, Range<usize>);

/// The tokens of `source`. Each statement is followed by one `LineEnd`, and the last token is `End`.
pub(crate) fn tokens(source: &str) -> Result<Vec<Spanned<'_>>, ProgramError> {
    let at = if source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    Lexer { source, at, tokens: Vec::new(), open: Vec::new() }.run()
}

pub(crate) fn is_word_start(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

pub(crate) fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    tokens: Vec<Spanned<'a>>,
    /// Where each bracket that is still open began.
    open: Vec<usize>,
}

impl<'a> Lexer<'a> {
    fn run(mut self) -> Result<Vec<Spanned<'a>>, ProgramError> {
        loop {
            let start = self.at;
            let Some(character) = self.next() else { break };
            let token = match character {
                '#' => {
                    let comment = self.take_while(self.at, |c| !is_line_break(c)).trim();
                    self.end_line(Some(comment).filter(|comment| !comment.is_empty()));
                    continue;
                }
                '\n' | '\r' | ';' => {
                    self.end_line(None);
                    continue;
                }
                '\\' if self.skip_line_break() => continue,
                _ if character.is_whitespace() => continue,
                '\'' | '"' => Token::Text(self.text(character, start)?),
                '(' | '[' => {
                    self.open.push(start);
                    Token::Mark(character)
                }
                ')' | ']' => {
                    self.open.pop();
                    Token::Mark(character)
                }
                ',' | '=' | ':' => Token::Mark(character),
                '0'..='9' => self.number(start)?,
                '-' if self.rest().starts_with(|c: char| c.is_ascii_digit()) => self.number(start)?,
                _ if is_word_start(character) => Token::Word(self.take_while(start, is_word_part)),
                '‘' | '’' | '“' | '”' => {
                    return Err(self.error("use straight quotes: ' or \"", start));
                }
                _ => return Err(self.error(format!("unexpected character {character:?}"), start)),
            };
            self.tokens.push((token, start..self.at));
        }
        if let Some(&start) = self.open.first() {
            self.at = start + 1;
            return Err(self.error("this bracket is never closed", start));
        }
        self.end_line(None);
        let last = self.last_span();
        self.tokens.push((Token::End, last));
        Ok(self.tokens)
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn take_while(&mut self, start: usize, wanted: impl Fn(char) -> bool) -> &'a str {
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len());
        &self.source[start..self.at]
    }

    fn skip_line_break(&mut self) -> bool {
        let found = ["\r\n", "\n", "\r"].into_iter().find(|end| self.rest().starts_with(end));
        self.at += found.map_or(0, str::len);
        found.is_some()
    }

    fn last_span(&self) -> Range<usize> {
        self.tokens.last().map_or(0..0, |(_, span)| span.clone())
    }

    fn end_line(&mut self, comment: Option<&'a str>) {
        if self.open.is_empty() && !matches!(self.tokens.last(), None | Some((Token::LineEnd(_), _))) {
            self.tokens.push((Token::LineEnd(comment), self.last_span()));
        }
    }

    fn number(&mut self, start: usize) -> Result<Token<'a>, ProgramError> {
        let text = self.take_while(start, |c| is_word_part(c) || matches!(c, '.' | '-' | '+'));
        match text.parse::<f64>() {
            Ok(_) => Ok(Token::Number(text)),
            Err(_) => Err(self.error("this is not a number: put it in quotes", start)),
        }
    }

    fn text(&mut self, quote: char, start: usize) -> Result<String, ProgramError> {
        let mut text = String::new();
        loop {
            let here = self.at;
            match self.next() {
                Some(character) if character == quote => return Ok(text),
                Some('\\') if self.skip_line_break() => {}
                Some('\\') => self.escape(&mut text, here)?,
                Some(character) if !is_line_break(character) => text.push(character),
                _ => {
                    self.at = here;
                    return Err(self.error("this string has no closing quote", start));
                }
            }
        }
    }

    fn escape(&mut self, text: &mut String, start: usize) -> Result<(), ProgramError> {
        let Some(letter) = self.next() else { return Ok(()) };
        let character = match letter {
            '\\' | '\'' | '"' => letter,
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'v' => '\x0b',
            'x' => self.code_point(2, 16, start)?,
            'u' => self.code_point(4, 16, start)?,
            'U' => self.code_point(8, 16, start)?,
            '0'..='7' => {
                self.at -= 1;
                let digits = self.rest().chars().take(3).take_while(|c| c.is_digit(8)).count();
                self.code_point(digits, 8, start)?
            }
            // Python keeps the backslash of an escape that it does not know.
            _ => {
                text.push('\\');
                letter
            }
        };
        text.push(character);
        Ok(())
    }

    fn code_point(&mut self, digits: usize, radix: u32, start: usize) -> Result<char, ProgramError> {
        let character = (self.rest().get(..digits))
            .filter(|code| code.chars().all(|c| c.is_digit(radix)))
            .and_then(|code| u32::from_str_radix(code, radix).ok())
            .and_then(char::from_u32)
            .ok_or_else(|| {
                self.error(format!("this escape needs {digits} digits that name a character"), start)
            })?;
        self.at += digits;
        Ok(character)
    }

    fn error(&self, message: impl Into<String>, start: usize) -> ProgramError {
        ProgramError::new(ErrorKind::Syntax, message).at(self.source, start..self.at)
    }
}
