//! A batch as CSV, with a header that names its `claim` or `question` column.

use std::borrow::Cow;
use std::io::{self, Read};

use pgr_graph::syntax::fields::{BadQuote, Dialect, SEPARATORS};
use serde_json::Value;

use super::source::{Piece, Source};
use super::{Fields, either_task};
use crate::limits;

/// Titles for the text that say neither "claim" nor "question".
const TEXT_TITLES: [&str; 3] = ["text", "sentence", "statement"];

/// A quoted field is taken to be unclosed after this many lines.
const LINES_IN_A_FIELD: usize = 100;

pub(super) struct Header {
    dialect: Dialect,
    /// As fields are named.
    titles: Vec<String>,
}

impl Header {
    /// The header among a batch's first lines, and its line. What stands above it is a title.
    pub(super) fn among(lines: &[(u64, &str)]) -> Option<(u64, Self)> {
        // Below a sentence, a word on its own is no header.
        let sentence = lines.iter().position(|(_, line)| ends_sentence(line)).unwrap_or(lines.len());
        lines.iter().enumerate().find_map(|(at, (number, line))| {
            let header = Self::of(line).filter(|header| header.titles.len() > 1 || at < sentence)?;
            Some((*number, header))
        })
    }

    pub(super) fn of(line: &str) -> Option<Self> {
        SEPARATORS.into_iter().filter(|separator| line.contains(*separator)).chain([',']).find_map(
            |separator| {
                let dialect = Dialect { separator, quoting: true };
                let titles: Vec<String> =
                    dialect.split(line).ok()?.iter().map(|title| field_name(title)).collect();
                let names_text = |title: &String| is_task(title) || TEXT_TITLES.contains(&title.as_str());
                // "He wrote a novel, text, and a play." is a claim.
                let is_prose = line.contains(&format!("{separator} "))
                    && (ends_sentence(line) || titles.iter().any(|title| title.split(' ').count() > 3));
                (titles.iter().any(names_text) && !is_prose).then_some(Self { dialect, titles })
            },
        )
    }

    /// A line, with the next ones while a quote is open. If they make no row, they are read again by themselves.
    pub(super) fn row(&self, source: &mut Source<impl Read>) -> io::Result<Option<Piece>> {
        let first = source.line()?;
        let Some((number, Ok(line))) = &first else { return Ok(first) };
        let (mut row, mut later) = (line.clone(), Vec::new());
        loop {
            match self.dialect.split(&row) {
                Ok(_) => return Ok(Some((*number, Ok(row)))),
                Err(BadQuote::Unclosed)
                    if later.len() < LINES_IN_A_FIELD && row.len() < limits::LINE_BYTES => {}
                Err(_) => break,
            }
            let Some((number, next)) = source.line()? else { break };
            later.push((number, next.clone()));
            let Ok(next) = next else { break };
            row = row + "\n" + &next;
        }
        source.give_back(later);
        Ok(first)
    }

    /// `None` for a row that is empty, or repeats the header.
    pub(super) fn fields(&self, row: &str) -> Option<Result<Fields, String>> {
        let cells = match self.cells(row) {
            Ok(cells) => cells,
            Err(problem) => return Some(Err(problem.to_string())),
        };
        if cells.iter().all(|cell| cell.is_empty())
            || cells.iter().map(|cell| field_name(cell)).eq(self.titles.clone())
        {
            return None;
        }
        if cells.iter().skip(self.titles.len()).any(|cell| !cell.is_empty()) {
            let (found, expected, separator) = (cells.len(), self.titles.len(), self.dialect.separator);
            return Some(Err(format!(
                "{found} fields under a header of {expected}; quote a field that holds {separator:?}"
            )));
        }
        let mut fields = Fields::new();
        for (title, cell) in self.titles.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            if fields.insert(title.clone(), value(title, cell.into_owned())).is_some() && is_task(title) {
                return Some(Err(format!("two columns hold a {title}; give each {title} a row")));
            }
        }
        if !self.titles.iter().any(|title| is_task(title))
            && let Some(text) = TEXT_TITLES.iter().find_map(|title| fields.shift_remove(*title))
        {
            fields.extend(either_task(text));
        }
        Some(Ok(fields))
    }

    fn cells<'a>(&self, row: &'a str) -> Result<Vec<Cow<'a, str>>, BadQuote> {
        match self.dialect.split(row) {
            // A single column is often typed by hand, with commas and quotes as they come.
            cells if self.titles.len() == 1 && !cells.as_ref().is_ok_and(|cells| cells.len() == 1) => {
                Ok(vec![row.trim().into()])
            }
            // Between tabs, most writers leave quotes as they are.
            Err(BadQuote::TextAfter) if self.dialect.separator == '\t' => {
                Dialect { quoting: false, ..self.dialect }.split(row)
            }
            cells => cells,
        }
    }
}

fn is_task(title: &str) -> bool {
    title == "claim" || title == "question"
}

fn ends_sentence(line: &str) -> bool {
    line.trim_end().ends_with(['.', '?', '!'])
}

/// "Claims" and "claim_text" are `claim`.
fn field_name(title: &str) -> String {
    let title = title.to_lowercase();
    let stem = ["s", "_text", " text", "-text", "text"].iter().find_map(|ending| title.strip_suffix(ending));
    stem.filter(|stem| is_task(stem)).unwrap_or(&title).to_owned()
}

fn value(title: &str, cell: String) -> Value {
    match title {
        "entities" | "answers" => serde_json::from_str(&cell)
            .or_else(|error| python_list(&cell).ok_or(error))
            .map(Value::Array)
            .unwrap_or_else(|_| {
                cell.split(['|', ';', '\n']).map(str::trim).filter(|item| !item.is_empty()).collect()
            }),
        "id" => cell
            .parse::<u64>()
            .ok()
            .filter(|number| number.to_string() == cell)
            .map_or(cell.into(), Value::from),
        _ => cell.into(),
    }
}

/// `['Io', "Barnard's Star"]`, as pandas writes a list of strings.
fn python_list(cell: &str) -> Option<Vec<Value>> {
    let mut chars = cell.strip_prefix('[')?.strip_suffix(']')?.chars();
    let mut items = Vec::new();
    while let Some(quote) = chars.find(|c| !matches!(c, ',' | ' ')) {
        let mut item = matches!(quote, '\'' | '"').then(String::new)?;
        loop {
            match chars.next()? {
                '\\' => item.push(chars.next().filter(|c| matches!(c, '\\' | '\'' | '"'))?),
                c if c == quote => break,
                c => item.push(c),
            }
        }
        items.push(item.into());
    }
    Some(items)
}
