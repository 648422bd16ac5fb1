//! Results as rows of CSV that are safe to open in a spreadsheet.

use std::io;

use serde::Serialize;
use serde_json::Value;

use super::Plain;

/// A record's columns. A claim has `factual` and `findings`, and a question has `answers`.
const RECORD: [&str; 13] = [
    "id",
    "claim",
    "question",
    "verdict",
    "answers",
    "reason",
    "error",
    "evidence",
    "unchecked",
    "assumed",
    "program",
    "factual",
    "findings",
];

/// The first row settles the columns.
#[derive(Default)]
pub(crate) struct Table {
    columns: Option<Vec<String>>,
}

impl Table {
    /// One row, after the header if it is the first.
    pub(crate) fn row(&mut self, data: &impl Serialize) -> io::Result<String> {
        let mut data = serde_json::to_value(data)?;
        for finding in data.get_mut("findings").and_then(Value::as_array_mut).into_iter().flatten() {
            let parts = ["verdict", "text", "actual", "reason"].map(|name| finding[name].take());
            *finding = parts.into_iter().filter(|part| !part.is_null()).collect();
        }
        let mut text = String::new();
        let columns = self.columns.get_or_insert_with(|| {
            let columns = columns(&data);
            text = format!("{}\r\n", columns.join(","));
            columns
        });
        let cells: Vec<String> = columns.iter().map(|column| cell(&data[column])).collect();
        Ok(format!("{text}{}\r\n", cells.join(",")))
    }
}

fn columns(data: &Value) -> Vec<String> {
    let absent: &[&str] = match (data.get("program"), data.get("question")) {
        (None, _) => return data.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect(),
        (_, None) => &["question", "answers"],
        (_, Some(_)) => &["claim", "factual", "findings"],
    };
    RECORD.into_iter().filter(|column| !absent.contains(column)).map(str::to_owned).collect()
}

fn cell(value: &Value) -> String {
    if let Value::Number(number) = value {
        return number.to_string();
    }
    let lines: Vec<String> = text(value, "\n").split('\n').map(|line| Plain(line).to_string()).collect();
    let text = lines.join("\n");
    // A spreadsheet runs a cell that starts so, even in quotes. An apostrophe makes it text.
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = if is_formula { "'" } else { "" };
    if text.is_empty() { text } else { format!("\"{guard}{}\"", text.replace('"', "\"\"")) }
}

/// A list has an item on each line, and a triple has bars between its parts.
fn text(value: &Value, separator: &str) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(|item| text(item, " | ")).collect::<Vec<_>>().join(separator),
        _ => value.to_string(),
    }
}
