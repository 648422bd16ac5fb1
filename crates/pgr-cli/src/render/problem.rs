//! What a CI system is told: each wrong or unknown fact, and where its words stand.

use std::path::Path;

use pgr::drawing::Drawing;
use pgr::{Finding, Place, Record, Row, Verdict};

use crate::file_names;

/// A text that is checked, and where it came from.
pub(crate) struct Origin<'a> {
    pub(crate) file: &'a Path,
    /// The file's name, or "row 7".
    pub(crate) name: String,
    /// The line of the file on which its row starts, if it is a row's text.
    pub(crate) row_line: Option<u64>,
    pub(crate) source: &'a str,
}

impl<'a> Origin<'a> {
    pub(crate) fn document(file: &'a Path, source: &'a str) -> Self {
        Self { file, name: file_names::name(file), row_line: None, source }
    }

    pub(crate) fn row(file: &'a Path, row: &Row, source: &'a str) -> Self {
        let id = row.id();
        let name = format!("row {}", id.as_str().map_or_else(|| id.to_string(), str::to_owned));
        Self { file, name, row_line: row.line(), source }
    }
}

pub(crate) struct Problem {
    /// A verdict, or `text` for a fault of the whole.
    pub(crate) rule: &'static str,
    pub(crate) is_failure: bool,
    pub(crate) message: String,
    pub(crate) words: Option<Words>,
}

pub(crate) struct Words {
    pub(crate) text: String,
    /// The line and the column, from 1, of their first character and of the one after their last.
    pub(crate) start: [usize; 2],
    pub(crate) end: [usize; 2],
    pub(crate) replacement: Option<String>,
}

impl Problem {
    pub(crate) fn of_whole(message: String) -> Self {
        Self { rule: "text", is_failure: true, message, words: None }
    }

    pub(crate) fn failure(message: String) -> Self {
        Self { rule: "error", ..Self::of_whole(message) }
    }

    /// Under `strict`, an unknown fact is a failure too.
    pub(crate) fn all(origin: &Origin<'_>, record: &Record, strict: bool) -> Vec<Self> {
        let Some(place) = &record.place else { return Vec::new() };
        let words = |span, replacement| Words::new(origin.source, place, span, replacement);
        if let Some(error) = &record.error {
            return vec![Self { words: Some(words(place.span, None)), ..Self::failure(error.clone()) }];
        }
        let faults = Vec::from_iter(Drawing::of(record).faults.iter().map(|fault| place.locate(fault.span)));
        let problem = |finding: &Finding| {
            let Finding { span, replacement, .. } = finding;
            let (rule, is_failure, words, why) = if finding.verdict == Verdict::Refuted {
                let fault =
                    faults.iter().find(|fault| span[0] <= fault[0] && fault[1] <= span[1]).unwrap_or(span);
                let words = match replacement {
                    Some(new) => words(new.span, Some(new.text.clone())),
                    None => words(*fault, None),
                };
                let advice =
                    replacement.as_ref().map(|new| format!("; write \"{}\"", new.text)).unwrap_or_default();
                let actual = finding.actual.as_deref().unwrap_or("no such fact");
                ("refuted", true, words, format!("is wrong: the data has {actual}{advice}"))
            } else {
                let reason = finding.reason.as_deref().unwrap_or("the data does not say");
                ("unknown", strict, words(*span, None), format!("is not confirmed: {reason}"))
            };
            Self { rule, is_failure, message: format!("\"{}\" {why}", words.text), words: Some(words) }
        };
        record.findings.iter().filter(|finding| finding.verdict != Verdict::Supported).map(problem).collect()
    }
}

impl Words {
    fn new(source: &str, place: &Place, [start, end]: [usize; 2], replacement: Option<String>) -> Self {
        let position = |at: usize| {
            let before = source.get(place.span[0]..at).unwrap_or_default().replace("\r\n", "\n");
            let lines = Vec::from_iter(before.split(['\n', '\r']));
            let first_column = if lines.len() == 1 { place.column } else { 1 };
            [place.line + lines.len() - 1, first_column + lines.last().map_or(0, |line| line.chars().count())]
        };
        let text = source.get(start..end).unwrap_or_default().to_owned();
        Self { text, start: position(start), end: position(end), replacement }
    }
}
