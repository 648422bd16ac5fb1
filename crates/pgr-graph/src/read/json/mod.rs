//! JSON, and JSON Lines. The first rows show whether they are triples, which are read as they come, or records,
//! which are held until their tables can be told.

mod nan;
mod value;

use std::fmt;
use std::io::{self, BufReader};
use std::sync::Mutex;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

use self::nan::WithoutNan;
use self::value::Value;
use super::blocks;
use super::guard::Watch;
use super::input::Text;
use super::reading::Reading;
use super::records::{Node, Records, Tape};
use super::sink::Sink;
use crate::syntax::lines::{self, is_space};
use crate::{FileFormat, GraphError, locked};

/// So many rows tell triples from records.
const FIRST_ROWS: usize = 20;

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

pub(super) fn read(file: &Reading, mut text: Text) -> Result<(), GraphError> {
    let sample = io::read_to_string(WithoutNan::new(text.sample.as_bytes()));
    text.sample = sample.unwrap_or(text.sample);
    let is_array = opening(&text).starts_with("[{") || opening(&text).starts_with("[[");
    let is_lines = !is_array && has_a_value_on_each_line(&text);
    let (tape, first) = first_rows(&text.sample, is_array, is_lines);
    let (mut records, mut tape) = (Records::starting_with(&tape, &first, file.options), Tape::default());
    if !records.are_triples() {
        text.bytes = Box::new(WithoutNan::new(text.bytes));
    }
    if !is_lines {
        file.with_sink(|sink| read_whole(text, is_array, &mut records, &mut tape, sink))?;
    } else if records.are_triples() && file.options.keys.is_empty() {
        blocks::read(file, text, &lines::last_line_end, |block, line, sink| {
            read_lines(block, line, &mut Records::of_triples(), &mut Tape::default(), sink)
        })?;
    } else {
        let held = Mutex::new((&mut records, &mut tape));
        blocks::read_with(1, file, text, &lines::last_line_end, |block, line, sink| {
            let (records, tape) = &mut *locked(&held);
            read_lines(block, line, records, tape, sink)
        })?;
    }
    records.finish(&tape, file)
}

/// The first line may be the broken one. A line that is longer than the sample is read as a whole file is.
fn has_a_value_on_each_line(text: &Text) -> bool {
    let is_whole =
        |line: &&str| line.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(line).is_ok();
    match &Vec::from_iter(lines::numbered(&text.sample, 1).map(|(_, line)| line).take(4))[..] {
        [] => true,
        [only] => is_whole(only) || matches!(&*text.extension, "jsonl" | "ndjson"),
        [first, rest @ ..] => is_whole(first) || rest.iter().all(is_whole),
    }
}

/// Those that the sample holds whole.
fn first_rows(sample: &str, is_array: bool, is_lines: bool) -> (Tape, Vec<Node>) {
    let (mut tape, mut rows) = (Tape::default(), Vec::new());
    if is_lines {
        let lines = lines::numbered(sample, 1).take(FIRST_ROWS);
        rows.extend(lines.filter_map(|(_, line)| parse_line(line, &mut tape).ok()));
    } else {
        let mut keep = |_: &mut Tape, row| {
            rows.push(row);
            if rows.len() < FIRST_ROWS { Ok(()) } else { Err(String::new()) }
        };
        let mut parser = serde_json::Deserializer::from_str(sample);
        _ = each_row(&mut parser, is_array, &mut tape, None, &mut keep);
    }
    (tape, rows)
}

fn parse_line(line: &str, tape: &mut Tape) -> Result<Node, serde_json::Error> {
    let (row, mut parser) = (tape.next(), serde_json::Deserializer::from_str(line));
    let parsed = Value { tape, watch: None, depth: 0 }.deserialize(&mut parser).and_then(|()| parser.end());
    parsed.map(|()| row).inspect_err(|_| tape.rewind(row))
}

fn read_lines(
    block: &str,
    first: u64,
    records: &mut Records,
    tape: &mut Tape,
    sink: &mut Sink,
) -> Result<(), GraphError> {
    for (number, line) in lines::numbered(block, first) {
        match parse_line(line, tape) {
            Ok(row) => records.add(tape, row, sink).or_else(|problem| sink.file.bad_line(number, problem))?,
            Err(error) if error.is_data() => {
                return Err(GraphError::bad_line(sink.file.path, number, problem(&error)));
            }
            Err(error) => sink.file.bad_line(number, problem(&error))?,
        }
    }
    Ok(())
}

/// Reads one row at a time, since an array of triples may be larger than memory.
fn read_whole(
    text: Text,
    is_array: bool,
    records: &mut Records,
    tape: &mut Tape,
    sink: &mut Sink,
) -> Result<(), GraphError> {
    // A record may hold all the rows, so there only a string is bounded.
    let is_bounded = records.are_triples() || (!records.are_known() && opening(&text) == "[[\"");
    let (file, watch) = (sink.file, Watch::of_each(if is_bounded { "a row" } else { "a string" }));
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(watch.follow(text.bytes)));
    let mut number = 0;
    let mut add = |tape: &mut Tape, row| {
        number += 1;
        watch.note_result();
        let added = records.add(tape, row, sink);
        // The parser tells the line only in an error, so a skipped row goes by its number.
        let place = if is_array { " of the array" } else { "" };
        added.or_else(|problem| file.bad_entry(number, format!("row {number}{place}: {problem}")))
    };
    let read = each_row(&mut parser, is_array, tape, (!is_bounded).then_some(&watch), &mut add);
    read.map_err(|error| match error.io_error_kind() {
        Some(_) => watch.error(file.path, error.into()),
        None if error.line() == 0 => GraphError::bad_file(file.path, problem(&error)),
        None => GraphError::bad_line(file.path, error.line() as u64, problem(&error)),
    })
}

fn problem(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let advice = match cause {
        _ if error.is_data() => return cause.to_owned(),
        _ if error.is_eof() => "it is cut short",
        "invalid unicode code point" => "the text is not UTF-8; save the file as UTF-8, or give --encoding",
        "expected value" | "key must be a string" => "JSON has no comments, single quotes or Infinity",
        _ if cause.starts_with("control character") => "escape it in a string, and write None as null",
        _ => return format!("not valid JSON at column {}: {cause}", error.column()),
    };
    format!("not valid JSON at column {}: {cause}; {advice}", error.column())
}

type AddRow<'a> = &'a mut dyn FnMut(&mut Tape, Node) -> Result<(), String>;

/// Gives `add` each value in the text, or each item of each array.
fn each_row<'de, R: serde_json::de::Read<'de>>(
    parser: &mut serde_json::Deserializer<R>,
    is_array: bool,
    tape: &mut Tape,
    watch: Option<&Watch>,
    add: AddRow,
) -> Result<(), serde_json::Error> {
    loop {
        let row = tape.next();
        if is_array {
            parser.deserialize_seq(Array { tape, watch, add })?;
        } else {
            Value { tape, watch, depth: 0 }.deserialize(&mut *parser)?;
            add(tape, row).map_err(serde_json::Error::custom)?;
        }
        match parser.end() {
            // Another value follows.
            Err(error) if error.is_syntax() => {}
            ended => return ended,
        }
    }
}

struct Array<'a, 'b> {
    tape: &'a mut Tape,
    watch: Option<&'a Watch>,
    add: &'a mut (dyn FnMut(&mut Tape, Node) -> Result<(), String> + 'b),
}

impl<'de> Visitor<'de> for Array<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        loop {
            let row = self.tape.next();
            match items.next_element_seed(Value { tape: self.tape, watch: self.watch, depth: 1 })? {
                Some(()) => (self.add)(self.tape, row).map_err(A::Error::custom)?,
                None => return Ok(()),
            }
        }
    }
}
