//! Batch input: JSON Lines as people save it, and the files of the paper's benchmarks.

mod benchmarks;
mod pickle;

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde_json::{Map, Value};

use self::pickle::Pickle;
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

/// The rows of a JSON Lines stream in UTF-8, or in UTF-16 with a byte order mark.
///
/// FactKG's claim pickles, KG-GPT's rows and MetaQA's question files are told by their content, and read too.
/// Blank lines are skipped. The stream ends after the first failure to read it.
pub struct Rows<R> {
    reader: Option<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    pickle: Option<Pickle>,
    is_metaqa: bool,
    rows: u64,
    lines: u64,
}

impl<R: Read> Rows<R> {
    /// Nothing is read until the first row is asked for.
    pub fn new(reader: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { reader: Some(BufReader::new(decoded)), pickle: None, is_metaqa: false, rows: 0, lines: 0 }
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        if self.lines == 0 && reader.fill_buf()?.first() == Some(&pickle::MARK) {
            self.pickle = Some(unpickle(&mut *reader)?);
        }
        if let Some(pickle) = &mut self.pickle {
            let Some(entry) = pickle.next() else { return Ok(None) };
            self.rows += 1;
            self.lines += 1;
            return Ok(Some(Row {
                number: self.rows,
                line: self.lines,
                fields: entry.and_then(benchmarks::factkg),
            }));
        }
        loop {
            let mut line = Vec::new();
            if reader.take(limits::LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            self.lines += 1;
            let fields = if line.len() > limits::LINE_BYTES && !line.ends_with(b"\n") {
                reader.skip_until(b'\n')?;
                Err(Error::limit("bytes in a line", limits::LINE_BYTES).to_string())
            } else {
                // Files that were joined end to end keep a byte order mark at each seam.
                match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii() {
                    [] => continue,
                    line => text(line).and_then(|line| {
                        self.is_metaqa |= self.rows == 0 && benchmarks::is_metaqa(line);
                        if self.is_metaqa { benchmarks::metaqa(line) } else { fields(line) }
                    }),
                }
            };
            self.rows += 1;
            return Ok(Some(Row { number: self.rows, line: self.lines, fields }));
        }
    }
}

impl<R: Read> Iterator for Rows<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.reader = None).transpose()
    }
}

fn unpickle(reader: impl Read) -> io::Result<Pickle> {
    let mut bytes = Vec::new();
    if reader.take(limits::PICKLE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::PICKLE_BYTES {
        return Err(io::Error::other(Error::limit("bytes in a pickle of claims", limits::PICKLE_BYTES)));
    }
    Pickle::parse(&bytes).map_err(io::Error::other)
}

fn text(line: &[u8]) -> Result<&str, String> {
    let text = str::from_utf8(line).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| "the text is not UTF-8; save the file as UTF-8".to_owned())
}

fn fields(text: &str) -> Result<Map<String, Value>, String> {
    let advice = "write one JSON object on each line";
    match serde_json::from_str(text) {
        Ok(Value::Object(fields)) => Ok(benchmarks::kg_gpt(fields)),
        Ok(_) => Err(format!("not a JSON object; {advice}")),
        Err(error) => Err(format!("not valid JSON at column {}; {advice}", error.column())),
    }
}
