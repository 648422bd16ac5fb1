//! Batch input: JSON Lines, a JSON array, CSV or plain lines as people save them, and the files of the paper's benchmarks.

mod benchmarks;
mod pickle;
mod source;
mod table;

use std::io::{self, BufRead, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde_json::{Map, Value};

use self::source::{Piece, Source};
use self::table::Header;
use crate::{Error, Input, Record, limits};

/// One line of a batch. A line that cannot be read is a row too, and gives an `error` record.
#[derive(Clone, Debug)]
pub struct Row {
    number: u64,
    /// 0 for a row that came from no file.
    line: u64,
    fields: Result<Map<String, Value>, String>,
}

impl Row {
    /// A row that came from no file. `number` is its id, unless it has one.
    pub fn new(number: u64, row: Value) -> Self {
        let fields = if let Value::Object(fields) = row {
            Ok(fields)
        } else {
            Err("the row is not an object".to_owned())
        };
        Self { number, line: 0, fields }
    }

    /// The row's `id`, or else its number, counted from 1 without blank lines.
    pub fn id(&self) -> Value {
        self.field("id").cloned().unwrap_or_else(|| self.number.into())
    }

    /// A field, unless it is absent or null.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.as_ref().ok()?.get(name).filter(|value| !value.is_null())
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.fields.iter().flatten()
    }

    /// Forgets the given entities, so that they must be found in the text.
    pub(crate) fn drop_entities(&mut self) {
        if let Ok(fields) = &mut self.fields {
            fields.remove("entities");
        }
    }

    pub(crate) fn entities(&self) -> Result<Vec<String>, Error> {
        let Some(entities) = self.field("entities") else { return Ok(Vec::new()) };
        texts(entities).ok_or_else(|| Error::BadInput("\"entities\" must be a list of strings".to_owned()))
    }

    fn text(&self, name: &str) -> Result<&str, Error> {
        let problem = match (&self.fields, self.field(name)) {
            (_, Some(Value::String(text))) => return Ok(text),
            (Err(problem), _) => problem.clone(),
            (_, Some(_)) => format!("\"{name}\" must be a string"),
            (_, None) => format!("the row has no \"{name}\""),
        };
        Err(Error::BadInput(problem))
    }

    /// The record that `work` gives for the text in the field `name`, under the row's id.
    pub(crate) fn record(
        &self,
        input: fn(Option<String>) -> Input,
        name: &str,
        work: impl FnOnce(&str, &[String]) -> Record,
    ) -> Record {
        let record = self.text(name).and_then(|text| Ok(work(text, &self.entities()?)));
        let mut record = record
            .unwrap_or_else(|error| Record::failure(input(self.text(name).ok().map(str::to_owned)), error));
        record.id = self.id();
        if self.line > 0 {
            record.error = record.error.map(|error| format!("line {}: {error}", self.line));
        }
        record
    }
}

/// A list of strings. A number among them counts as its text.
pub(crate) fn texts(list: &Value) -> Option<Vec<String>> {
    let text = |item: &Value| match item {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    list.as_array()?.iter().map(text).collect()
}

/// The rows of a stream in UTF-8, or in UTF-16 with a byte order mark.
///
/// Its start tells the format: JSON Lines, a JSON array, CSV with a header, or one text a line; or FactKG's claim
/// pickles, KG-GPT's rows or MetaQA's question files. Blank lines are skipped. The stream ends after the first
/// failure to read it.
pub struct Rows<R> {
    source: Option<Source<DecodeReaderBytes<R, Vec<u8>>>>,
    format: Option<Format>,
    rows: u64,
}

type Fields = Result<Map<String, Value>, String>;

enum Format {
    JsonLines,
    JsonArray { is_inside: bool },
    Table(Header),
    Lines,
    Metaqa,
    Pickle(std::vec::IntoIter<Result<(Value, Value), String>>),
}

/// A table's header is among this many lines.
const HEADER_LINES: usize = 10;
/// A quoted field is taken to be unclosed after this many lines.
const LINES_IN_A_FIELD: usize = 100;

impl Format {
    /// Leaves `source` at the first row.
    fn of<R: Read>(source: &mut Source<R>) -> io::Result<Self> {
        if source.reader.fill_buf()?.first() == Some(&pgr_graph::pickle::MARK) {
            return Ok(Self::Pickle(pickle::entries(&mut source.reader)?.into_iter()));
        }
        let opening = source.opening()?;
        if opening.starts_with("PK\x03\x04") {
            return Err(io::Error::other("this is a workbook or a zip archive; save the rows as CSV"));
        }
        let is_blank = |line: &&str| line.trim().is_empty();
        let lines: Vec<&str> = opening
            .split(['\n', '\r'])
            .filter(|line| !is_blank(line))
            .map(str::trim)
            .take(HEADER_LINES)
            .collect();
        let first = lines.first().copied().unwrap_or_default();
        // A question may start with an entity in square brackets.
        if first
            .strip_prefix('[')
            .is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with(['{', '"', ']']))
        {
            return Ok(Self::JsonArray { is_inside: false });
        }
        if lines.iter().any(|line| line.starts_with('{')) {
            return Ok(Self::JsonLines);
        }
        // Below a title, only a header of several columns is told from a line of text.
        let is_wide = |line: &&&str| **line == first || line.contains([',', ';', '\t', '|']);
        if lines.iter().filter(is_wide).any(|line| Header::of(line).is_some()) {
            while let Some((_, line)) = source.line()? {
                if let Some(header) = line.ok().and_then(|line| Header::of(line.trim_end())) {
                    return Ok(Self::Table(header));
                }
            }
        }
        Ok(if benchmarks::is_metaqa(first) { Self::Metaqa } else { Self::Lines })
    }

    /// The fields of one line or item, or `None` if it is blank.
    fn fields(&self, text: &str) -> Option<Fields> {
        let trimmed = Some(text.trim()).filter(|text| !text.is_empty())?;
        Some(match self {
            Self::Table(header) => header.fields(text)?,
            Self::Metaqa => benchmarks::metaqa(trimmed),
            Self::Lines if !trimmed.starts_with('{') => Ok(either_task(trimmed.into())),
            Self::JsonArray { .. } => match serde_json::from_str(trimmed) {
                Ok(text @ Value::String(_)) => Ok(either_task(text)),
                _ => object(trimmed, "each item of the array is an object or a string"),
            },
            _ => object(trimmed, "write one JSON object on each line"),
        })
    }
}

impl<R: Read> Rows<R> {
    /// Nothing is read until the first row is asked for.
    pub fn new(reader: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { source: Some(Source::new(decoded)), format: None, rows: 0 }
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        let Some(source) = &mut self.source else { return Ok(None) };
        let format = self.format.take().map_or_else(|| Format::of(source), Ok)?;
        let format = self.format.insert(format);
        let (line, fields) = loop {
            let piece = match format {
                Format::Pickle(entries) => match entries.next() {
                    Some(entry) => break (self.rows + 1, entry.and_then(benchmarks::factkg)),
                    None => None,
                },
                Format::JsonArray { is_inside } => source.item(is_inside)?,
                Format::Table(header) => table_row(source, header)?,
                Format::JsonLines | Format::Lines | Format::Metaqa => source.line()?,
            };
            let Some((line, text)) = piece else { return Ok(None) };
            if let Some(fields) = text.map_or_else(|problem| Some(Err(problem)), |text| format.fields(&text))
            {
                break (line, fields);
            }
        };
        self.rows += 1;
        Ok(Some(Row { number: self.rows, line, fields }))
    }
}

impl<R: Read> Iterator for Rows<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.source = None).transpose()
    }
}

/// A line, with the next ones while a quote is open.
fn table_row<R: Read>(source: &mut Source<R>, header: &Header) -> io::Result<Option<Piece>> {
    let Some((first, mut row)) = source.line()? else { return Ok(None) };
    let mut last = first;
    while let Ok(text) = &mut row
        && header.is_open(text)
    {
        let has_room = last - first < LINES_IN_A_FIELD as u64 && text.len() < limits::LINE_BYTES;
        let next = if has_room { source.line()? } else { None };
        last = next.as_ref().map_or(last, |(line, _)| *line);
        match next {
            Some((_, Ok(next))) => *text += &format!("\n{next}"),
            _ => row = Err(format!("a quote opens here and is not closed by line {last}")),
        }
    }
    Ok(Some((first, row)))
}

/// A bare text is a claim to `verify` and a question to `ask`.
fn either_task(text: Value) -> Map<String, Value> {
    Map::from_iter([("claim".to_owned(), text.clone()), ("question".to_owned(), text)])
}

fn object(text: &str, advice: &str) -> Fields {
    match serde_json::from_str(text) {
        Ok(Value::Object(fields)) => Ok(benchmarks::kg_gpt(fields)),
        Ok(_) => Err(format!("not a JSON object; {advice}")),
        Err(error) => Err(format!("not valid JSON at column {}; {advice}", error.column())),
    }
}
