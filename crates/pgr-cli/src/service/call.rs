//! One request at work: its arguments, the data that it keeps from start to end, and the size of its reply.

use std::borrow::Cow;
use std::marker::PhantomData;

use pgr::{Error, ErrorKind, Record, Verifier};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize};
use serde_json::{Value, json};

use super::data::Edition;
use super::shown::Shown;
use super::size::ReplySize;

const DATA: &str = "Data to use in place of the server's: a JSON value such as a tool's result, or \
    {\"name\", \"content\"} for the text of a file. No file or URL is read.";

/// The arguments of a route or a tool.
pub(crate) trait Operation: DeserializeOwned + JsonSchema {
    type Reply: Serialize + JsonSchema;

    /// Gives an argument that has two names the one that is read.
    fn prepare(_arguments: &mut Value) {}

    fn perform(self, call: &Call<'_>) -> Result<Self::Reply, Error>;

    /// Why it failed, for a reply that can tell of a failure.
    fn failure(_reply: &Self::Reply) -> Option<ErrorKind> {
        None
    }
}

/// An error names the argument that is wrong.
pub(crate) fn arguments<'a, T: DeserializeOwned>(given: impl Deserializer<'a>) -> Result<T, Error> {
    serde_path_to_error::deserialize(given).map_err(|error| {
        Error::BadInput(match error.path().iter().next() {
            Some(_) => format!("\"{}\": {}", error.path(), error.inner()),
            None => error.inner().to_string(),
        })
    })
}

/// The operation that a JSON object asks for, and the data that it brings.
pub(crate) fn request<O: Operation>(mut given: Value) -> Result<(O, Option<Value>), Error> {
    O::prepare(&mut given);
    let data = take_data(&mut given);
    Ok((arguments(given)?, data))
}

/// Takes a request's own data out of its arguments.
pub(crate) fn take_data(arguments: &mut Value) -> Option<Value> {
    arguments.as_object_mut()?.shift_remove("data").filter(|data| !data.is_null())
}

/// The schema of the arguments `T`, with what [`take_data`] takes.
pub(crate) struct WithData<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for WithData<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        let kinds = json!([{ "type": "object" }, { "type": "array", "items": {} }, { "type": "string" }]);
        schema.ensure_object().entry("properties").or_insert(json!({}))["data"] =
            json!({ "description": DATA, "anyOf": kinds });
        schema
    }
}

pub(crate) struct Call<'a> {
    pub(crate) edition: &'a Edition,
    pub(crate) is_drawn: bool,
    pub(crate) size: ReplySize,
    pub(crate) is_wanted: &'a dyn Fn() -> bool,
}

impl Call<'_> {
    pub(super) fn verifier(&self) -> &Verifier {
        &self.edition.verifier
    }

    pub(super) fn shown<R>(&self, record: R) -> Shown<R> {
        Shown { record, is_drawn: self.is_drawn }
    }

    /// Stops early once nobody waits for the result, and fails once it is too large to send.
    pub(super) fn gather(&self, records: impl Iterator<Item = Record>) -> Result<Vec<Record>, Error> {
        let counted = |record| self.size.add(&self.shown(&record)).map(|()| record);
        records.take_while(|_| (self.is_wanted)()).map(counted).collect()
    }
}
