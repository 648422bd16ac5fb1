//! The forms of a reply. Each record is drawn only as it is written, since many drawings at once would fill the memory.

use std::borrow::{Borrow, Cow};

use pgr::{Record, Report};
use pgr_page::DrawnDocument;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

#[derive(JsonSchema)]
#[schemars(with = "Record", inline, bound = "")]
pub(crate) struct Shown<R = Record> {
    pub(crate) record: R,
    pub(crate) is_drawn: bool,
}

impl<R: Borrow<Record>> Serialize for Shown<R> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let record = self.record.borrow();
        if self.is_drawn { pgr_page::drawn(record).serialize(out) } else { record.serialize(out) }
    }
}

#[derive(JsonSchema)]
#[schemars(with = "Report", inline)]
pub(crate) struct ShownReport {
    /// Its own list of records is empty.
    report: Report,
    records: Vec<Shown>,
    drawing: Option<DrawnDocument>,
}

impl ShownReport {
    pub(crate) fn new(mut report: Report, document: &str, is_drawn: bool) -> Self {
        let records =
            std::mem::take(&mut report.records).into_iter().map(|record| Shown { record, is_drawn });
        let drawing = is_drawn.then(|| DrawnDocument::new(document, report.corrected.as_deref()));
        Self { report, records: records.collect(), drawing }
    }
}

impl Serialize for ShownReport {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_map(None)?;
        for (name, value) in json!(self.report).as_object().into_iter().flatten() {
            match name.as_str() {
                "records" => fields.serialize_entry(name, &self.records)?,
                _ => fields.serialize_entry(name, value)?,
            }
        }
        self.drawing.iter().try_for_each(|drawing| fields.serialize_entry("drawing", drawing))?;
        fields.end()
    }
}

#[derive(Serialize)]
pub(crate) struct Versioned<T> {
    #[serde(flatten)]
    pub(super) reply: T,
    pub(crate) data_version: String,
}

/// A derived schema would repeat that of `T`, where this one refers to it.
impl<T: JsonSchema> JsonSchema for Versioned<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Versioned{}", T::schema_name()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let about =
            "The version of the data that was used: as in health, or \"request\" for the request's own.";
        json_schema!({
            "allOf": [generator.subschema_for::<T>()],
            "properties": { "data_version": { "type": "string", "description": about } },
            "required": ["data_version"],
        })
    }
}
