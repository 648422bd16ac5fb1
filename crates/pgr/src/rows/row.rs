//! One row of a batch, and the record that it gets.

use serde_json::Value;

use super::Fields;
use crate::{Error, Input, Record};

/// One line of a batch. A line that cannot be read is a row too, and gives an `error` record.
#[derive(Clone, Debug)]
pub struct Row {
    number: u64,
    /// 0 for a row that came from no file.
    line: u64,
    fields: Result<Fields, String>,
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

    pub(super) fn read(number: u64, line: u64, fields: Result<Fields, String>) -> Self {
        Self { number, line, fields }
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

    /// Takes a field out, and gives it unless it is absent or null.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.fields.as_mut().ok()?.shift_remove(name).filter(|value| !value.is_null())
    }

    /// The line on which it starts, from 1, if it came from a file.
    pub fn line(&self) -> Option<u64> {
        Some(self.line).filter(|&line| line > 0)
    }

    pub(crate) fn entities(&self) -> Result<Vec<String>, Error> {
        let Some(entities) = self.field("entities") else { return Ok(Vec::new()) };
        texts(entities).ok_or_else(|| Error::BadInput("\"entities\" must be a list of strings".to_owned()))
    }

    pub(crate) fn text(&self, name: &str) -> Result<&str, Error> {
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
        record.error = record.error.map(|error| self.located(error));
        record
    }

    /// An error's message, with the row's line if it has one.
    pub(crate) fn located(&self, error: String) -> String {
        if self.line > 0 { format!("line {}: {error}", self.line) } else { error }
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
