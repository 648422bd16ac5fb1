//! The keys that a `schema.sql` declares in `CREATE TABLE` and `ALTER TABLE`.
//!
//! Nothing in it is run. Dumps come in every dialect, and only their keys matter, so all else is passed over.

use super::{is_same_name, names_table};
use crate::read::rows::{ForeignKey, Source};

#[derive(Default)]
pub(super) struct Schema(Vec<Declared>);

#[derive(Default)]
struct Declared {
    table: String,
    primary_key: Vec<String>,
    foreign_keys: Vec<ForeignKey>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Mark(char),
}

impl Schema {
    pub(super) fn parse(sql: &str) -> Self {
        let (mut schema, mut statement) = (Self::default(), Vec::new());
        for token in tokens(sql).chain([Token::Mark(';')]) {
            // SQL Server's scripts have no semicolons.
            let is_start = token.is("create") || token.is("alter");
            if token == Token::Mark(';') || is_start {
                schema.0.extend(declared(&std::mem::take(&mut statement)));
            }
            if is_start || !statement.is_empty() && token != Token::Mark(';') {
                statement.push(token);
            }
        }
        schema
    }

    pub(super) fn declare(&self, source: &mut Source, titles: &[&str]) {
        let are_titles =
            |names: &[String]| names.iter().all(|name| titles.iter().any(|own| is_same_name(own, name)));
        for declared in self.0.iter().filter(|declared| names_table(&declared.table, &source.name)) {
            if source.primary_key.is_empty() && are_titles(&declared.primary_key) {
                source.primary_key.clone_from(&declared.primary_key);
            }
            source
                .foreign_keys
                .extend(declared.foreign_keys.iter().filter(|key| are_titles(&key.columns)).cloned());
        }
    }
}

impl<'a> Token<'a> {
    fn is(self, word: &str) -> bool {
        matches!(self, Self::Word(own) if own.eq_ignore_ascii_case(word))
    }

    fn is_among(self, words: &str) -> bool {
        words.split(' ').any(|word| self.is(word))
    }

    fn name(self) -> Option<String> {
        if let Self::Word(name) | Self::Quoted(name) = self { Some(name.to_owned()) } else { None }
    }
}

fn tokens(mut sql: &str) -> impl Iterator<Item = Token<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    std::iter::from_fn(move || {
        loop {
            sql = sql.trim_start();
            let first = sql.chars().next()?;
            let between =
                |start: usize, end: &str| sql[start..].split_once(end).unwrap_or((&sql[start..], ""));
            let quoted = |end| (Some(Token::Quoted(between(1, end).0)), between(1, end).1);
            let (token, rest) = match first {
                '-' if sql.starts_with("--") => (None, between(2, "\n").1),
                '/' if sql.starts_with("/*") => (None, between(2, "*/").1),
                '\'' => (None, &sql[string_len(sql)..]),
                '"' => quoted("\""),
                '`' => quoted("`"),
                '[' => quoted("]"),
                _ if is_word(first) => {
                    let (word, rest) = sql.split_at(sql.find(|c| !is_word(c)).unwrap_or(sql.len()));
                    (Some(Token::Word(word)), rest)
                }
                _ => (Some(Token::Mark(first)), &sql[first.len_utf8()..]),
            };
            sql = rest;
            if token.is_some() {
                return token;
            }
        }
    })
}

/// The length of the string that `sql` starts with. MySQL writes `'it\'s'`, where others write `'C:\'`.
fn string_len(sql: &str) -> usize {
    let is_end =
        |at: &usize| !sql[..*at].ends_with('\\') || !sql[at + 1..].starts_with(char::is_alphanumeric);
    sql.match_indices('\'').skip(1).map(|(at, _)| at).find(is_end).map_or(sql.len(), |at| at + 1)
}

fn declared(statement: &[Token]) -> Option<Declared> {
    let start = statement.iter().take(5).position(|token| token.is("table"))?;
    let skipped =
        statement[start + 1..].iter().take_while(|token| token.is_among("if not exists only")).count();
    let (table, mut rest) = qualified(&statement[start + 1 + skipped..])?;
    if statement[0].is("create") {
        rest = bracketed(rest)?;
    }
    let mut declared = Declared { table, ..Declared::default() };
    for item in split(rest) {
        let item = &item[item.iter().take_while(|token| token.is_among("add column")).count()..];
        let after = |first: &str| {
            let at = item.windows(2).position(|pair| pair[0].is(first) && pair[1].is("key"))?;
            Some(&item[at + 2..])
        };
        // A constraint lists its columns, where a column's definition starts with its name.
        let is_constraint =
            item.first().is_some_and(|first| first.is_among("constraint primary foreign with"));
        let columns = |after_key: Option<&[Token]>| match after_key.filter(|_| is_constraint) {
            Some(rest) => names(&rest[rest.iter().position(|token| *token == Token::Mark('('))?..]),
            None => Some(vec![item.first()?.name()?]),
        };
        if let Some(rest) = after("primary") {
            declared.primary_key = columns(Some(rest)).unwrap_or_default();
        }
        if let Some(at) = item.iter().position(|token| token.is("references"))
            && let (Some(columns), Some((table, rest))) =
                (columns(after("foreign")), qualified(&item[at + 1..]))
        {
            declared.foreign_keys.push(ForeignKey { columns, table, keys: names(rest).unwrap_or_default() });
        }
    }
    Some(declared)
}

/// The last part of a name such as `public.orders`, and what follows it.
fn qualified<'a, 't>(mut tokens: &'t [Token<'a>]) -> Option<(String, &'t [Token<'a>])> {
    while let [_, Token::Mark('.'), rest @ ..] = tokens {
        tokens = rest;
    }
    Some((tokens.first()?.name()?, &tokens[1..]))
}

/// How deep in brackets the text is after each token.
fn depths(tokens: &[Token]) -> impl Iterator<Item = i64> {
    tokens.iter().scan(0, |depth, token| {
        *depth += i64::from(*token == Token::Mark('(')) - i64::from(*token == Token::Mark(')'));
        Some(*depth)
    })
}

/// What is inside the brackets that the tokens start with.
fn bracketed<'a, 't>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let end = depths(tokens).position(|depth| depth == 0).filter(|_| tokens[0] == Token::Mark('('))?;
    Some(&tokens[1..end])
}

/// The parts between commas that are in no brackets.
fn split<'a, 't>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depths = depths(tokens);
    tokens.split(move |token| depths.next() == Some(0) && *token == Token::Mark(','))
}

/// Those of `(a ASC, b)`.
fn names(tokens: &[Token]) -> Option<Vec<String>> {
    split(bracketed(tokens)?).map(|item| item.first()?.name()).collect()
}
