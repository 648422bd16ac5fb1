//! Rows as JSON: one on each line, or all in one array.

use std::fmt;
use std::io::BufReader;

use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;

use super::guard::{Json, Shallow, Watch};
use super::header::{self, Columns};
use super::input::Text;
use super::reading::Reading;
use super::sink::Sink;
use super::{blocks, conventions};
use crate::syntax::lines::{self, is_space};
use crate::term::Term;
use crate::{FileFormat, GraphError, limits};

/// JSON has commas enough to pass for CSV, so it is told first.
pub(super) fn format(text: &Text) -> Option<FileFormat> {
    let start = opening(text);
    let is_json = ["{\"", "[{\"", "[[\"", "[\""].iter().any(|opening| start.starts_with(opening));
    let has_keyword =
        ["\"@context\"", "\"@graph\"", "\"@id\""].iter().any(|keyword| text.sample.contains(keyword));
    match text.extension.as_str() {
        "jsonld" => Some(FileFormat::JsonLd),
        "jsonl" | "ndjson" => Some(FileFormat::Json),
        _ if is_json && has_keyword => Some(FileFormat::JsonLd),
        extension => (is_json || extension == "json").then_some(FileFormat::Json),
    }
}

fn opening(text: &Text) -> String {
    text.sample.chars().filter(|c| !is_space(*c)).take(3).collect()
}

pub(super) fn read(file: &Reading, text: Text) -> Result<(), GraphError> {
    if opening(&text).starts_with("[{") || opening(&text).starts_with("[[") {
        return file.with_sink(|sink| read_array(text, sink));
    }
    blocks::read(file, text, &lines::last_line_end, |block, first, sink| {
        let mut rows = RowReader::default();
        for (number, line) in lines::numbered(block, first) {
            let row = serde_json::from_str(line).map_err(|error| invalid_line(&error));
            if let Err(problem) = row.and_then(|row| rows.read(&row, sink)) {
                file.bad_line(number, problem)?;
            }
        }
        Ok(())
    })
}

fn invalid_line(error: &serde_json::Error) -> String {
    if error.to_string().starts_with("recursion limit") {
        return limits::too_deep(limits::JSON_NESTING);
    }
    format!("not valid JSON at column {}; write one row on each line, or all in one array", error.column())
}

/// Reads one row at a time, since the array may be larger than memory.
fn read_array(text: Text, sink: &mut Sink) -> Result<(), GraphError> {
    struct Array<'a, 'b>(&'a mut Sink<'b>, &'a Watch);

    impl<'de> Visitor<'de> for Array<'_, '_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array of rows")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
            let (mut rows, mut number) = (RowReader::default(), 0);
            while let Some(row) = items.next_element()? {
                number += 1;
                self.1.note_result();
                if let Err(problem) = rows.read(&row, self.0) {
                    // The parser tells the line only in an error, so a skipped row goes by its number.
                    let problem = format!("row {number} of the array: {problem}");
                    self.0.file.bad_entry(number, problem).map_err(A::Error::custom)?;
                }
            }
            Ok(())
        }
    }

    let (path, watch) = (sink.file.path, Watch::of_each("a row"));
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(
        watch.follow(Shallow::new(text.bytes, Json::default())),
    ));
    parser.deserialize_seq(Array(sink, &watch)).and_then(|()| parser.end()).map_err(|error| {
        match error.io_error_kind() {
            Some(_) => watch.error(path, error.into()),
            None => {
                let message = error.to_string();
                let problem =
                    message.rsplit_once(" at line ").map_or(message.as_str(), |(problem, _)| problem);
                GraphError::bad_line(path, error.line() as u64, problem)
            }
        }
    })
}

/// Remembers what the last row's keys meant, since the next one has the same.
#[derive(Default)]
struct RowReader {
    titles: Vec<String>,
    layout: Option<Layout>,
}

enum Layout {
    Triple([usize; 3]),
    Keyed(usize),
}

impl RowReader {
    fn read(&mut self, row: &Value, sink: &mut Sink) -> Result<(), String> {
        let options = sink.file.options;
        let (cells, layout): (Vec<&Value>, _) = match row {
            Value::Array(items) => {
                let columns = options.columns.as_ref().and_then(header::numbered);
                let columns = columns.or_else(|| (items.len() == 3).then(Columns::default));
                let positions = columns
                    .map(|columns| columns.positions)
                    .filter(|all| all.iter().all(|at| *at < items.len()));
                (
                    items.iter().collect(),
                    &Layout::Triple(positions.ok_or("expected 3 items: head, relation and tail")?),
                )
            }
            Value::Object(fields) if fields.is_empty() => return Ok(()),
            Value::Object(fields) => {
                if !fields.keys().eq(&self.titles) {
                    self.titles = fields.keys().cloned().collect();
                    self.layout = layout(&self.titles, sink.file);
                }
                let unclear = || {
                    let advice = "call three of them head, relation and tail, or give --columns or --key";
                    format!("the keys are {:?}; {advice}", self.titles)
                };
                (fields.values().collect(), self.layout.as_ref().ok_or_else(unclear)?)
            }
            _ => return Err("a row is an object, or an array of head, relation and tail".to_owned()),
        };
        let texts = |value| texts(value, options.decimal_comma);
        let one = |at: usize, what: &str| match &texts(cells[at])?[..] {
            [text] if !text.is_empty() => Ok(text.clone()),
            _ => Err(format!("the {what} must be one value that is not empty")),
        };
        // Nothing is added until the whole row is known to be good.
        let (head, facts) = match *layout {
            Layout::Triple([head, relation, tail]) => {
                (one(head, "head")?, vec![(one(relation, "relation")?, texts(cells[tail])?)])
            }
            Layout::Keyed(key) => {
                let fact = |at: usize| Ok((self.titles[at].clone(), texts(cells[at])?));
                (
                    one(key, "key")?,
                    (0..cells.len()).filter(|at| *at != key).map(fact).collect::<Result<_, String>>()?,
                )
            }
        };
        for (relation, tails) in &facts {
            tails.iter().for_each(|tail| sink.cell(Term::Text(&head), relation, tail));
        }
        Ok(())
    }
}

fn layout(titles: &[String], file: &Reading) -> Option<Layout> {
    if let Some(key) = header::position_of_any(titles, &file.options.keys) {
        return Some(Layout::Keyed(key));
    }
    let columns = match &file.options.columns {
        Some(wanted) => header::titled(titles, wanted)?,
        None => header::in_any_order(titles)?,
    };
    for at in (0..titles.len()).filter(|at| !columns.positions.contains(at)) {
        file.note(format!("a key that gives no facts: {:?}", titles[at]));
    }
    Some(Layout::Triple(columns.positions))
}

/// A value as text, or a list as several. Null and the empty list are one empty text.
fn texts(value: &Value, decimal_comma: bool) -> Result<Vec<String>, String> {
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.trim_matches(is_space).to_owned()),
        Value::Null => Ok(String::new()),
        Value::Number(number) => Ok(conventions::spelt(number, decimal_comma)),
        Value::Bool(truth) => Ok(truth.to_string()),
        Value::Array(_) | Value::Object(_) => {
            Err("a value must be a string, a number or a list of them".to_owned())
        }
    };
    match value {
        Value::Array(items) if items.is_empty() => Ok(vec![String::new()]),
        Value::Array(items) => items.iter().map(text).collect(),
        _ => Ok(vec![text(value)?]),
    }
}
