//! A batch as CSV, with a header that names its `claim` or `question` column.

use serde_json::{Map, Value};

const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// Titles for the text that say neither "claim" nor "question".
const TEXT_TITLES: [&str; 3] = ["text", "sentence", "statement"];

pub(super) struct Header {
    separator: char,
    /// In lower case.
    titles: Vec<String>,
}

impl Header {
    pub(super) fn of(line: &str) -> Option<Self> {
        SEPARATORS.into_iter().filter(|separator| line.contains(*separator)).chain([',']).find_map(
            |separator| {
                let title = |field: &String| match field.to_lowercase() {
                    plural if plural == "claims" || plural == "questions" => {
                        plural.trim_end_matches('s').to_owned()
                    }
                    title => title,
                };
                let titles: Vec<String> = split(line, separator).ok()?.iter().map(title).collect();
                let names_text = |title: &String| {
                    title == "claim" || title == "question" || TEXT_TITLES.contains(&title.as_str())
                };
                // "He wrote a novel, text, and a play." is a claim.
                let are_short = titles.iter().all(|title| title.split(' ').count() <= 3);
                (titles.iter().any(names_text) && are_short && !line.ends_with(['.', '?']))
                    .then_some(Self { separator, titles })
            },
        )
    }

    /// Whether a quoted field goes on past the end of `row`.
    pub(super) fn is_open(&self, row: &str) -> bool {
        split(row, self.separator) == Err(UNCLOSED)
    }

    /// `None` for a row that is empty, or repeats the header.
    pub(super) fn fields(&self, row: &str) -> Option<Result<Map<String, Value>, String>> {
        let cells = match split(row, self.separator) {
            // A single column is often typed by hand, with commas and quotes as they come.
            cells if self.titles.len() == 1 && !cells.as_ref().is_ok_and(|cells| cells.len() == 1) => {
                vec![row.trim().to_owned()]
            }
            Ok(cells) => cells,
            Err(problem) => return Some(Err(problem.to_owned())),
        };
        if cells.iter().all(String::is_empty)
            || cells.iter().map(|cell| cell.to_lowercase()).eq(self.titles.iter().cloned())
        {
            return None;
        }
        if cells.iter().skip(self.titles.len()).any(|cell| !cell.is_empty()) {
            let (found, expected) = (cells.len(), self.titles.len());
            return Some(Err(format!(
                "{found} fields under a header of {expected}; quote a field that holds {:?}",
                self.separator
            )));
        }
        let filled = self.titles.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
        let mut fields: Map<String, Value> =
            filled.map(|(title, cell)| (title.clone(), value(title, cell))).collect();
        if !self.titles.iter().any(|title| title == "claim" || title == "question")
            && let Some(text) = TEXT_TITLES.iter().find_map(|title| fields.shift_remove(*title))
        {
            fields.extend(super::either_task(text));
        }
        Some(Ok(fields))
    }
}

fn value(title: &str, cell: String) -> Value {
    match title {
        "entities" | "answers" => serde_json::from_str(&cell).map(Value::Array).unwrap_or_else(|_| {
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

const UNCLOSED: &str = "a quote opens in this row and is not closed";

fn split(mut row: &str, separator: char) -> Result<Vec<String>, &'static str> {
    let mut cells = Vec::new();
    loop {
        let mut quoted = None;
        if let Some(inside) = row.trim_start_matches(' ').strip_prefix('"') {
            let mut end = inside.find('"').ok_or(UNCLOSED)?;
            while inside[end + 1..].starts_with('"') {
                end += 2 + inside[end + 2..].find('"').ok_or(UNCLOSED)?;
            }
            (quoted, row) = (Some(inside[..end].replace("\"\"", "\"")), &inside[end + 1..]);
        }
        let (plain, rest) =
            row.split_once(separator).map_or((row, None), |(plain, rest)| (plain, Some(rest)));
        if quoted.is_some() && !plain.trim().is_empty() {
            return Err("text follows a closing quote; quote the whole field and double the quotes in it");
        }
        cells.push(quoted.as_deref().unwrap_or(plain).trim().to_owned());
        let Some(rest) = rest else { return Ok(cells) };
        row = rest;
    }
}
