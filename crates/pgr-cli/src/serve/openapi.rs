//! The OpenAPI document, derived from the types that the routes take and give.

use pgr::drawing::Drawing;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::reply::Problem;
use crate::service::{schema_settings, tidy};

const FAILURES: &str = "400: not a valid request. 401: no token, or a wrong one. 403: a foreign host or origin. \
    408: the body came too slowly. 413: the body is too large. 422: the text, program or data cannot be used, or is past \
    a limit. 500: a fault in pgr. 502: the graph or a model failed. 503: the queue is full. 504: out of time. From \
    verify, ask and run, a 422, 500 or 502 may be a whole record.";

type Derive = fn(&mut SchemaGenerator) -> Schema;

/// What the document says of one route.
pub(super) struct Entry {
    pub(super) path: &'static str,
    id: &'static str,
    summary: &'static str,
    query: Option<Derive>,
    body: Option<Derive>,
    reply: Derive,
    media_type: &'static str,
    needs_token: bool,
}

impl Entry {
    pub(super) fn new<Reply: JsonSchema>(
        path: &'static str,
        id: &'static str,
        summary: &'static str,
    ) -> Self {
        let (reply, media_type) = (SchemaGenerator::subschema_for::<Reply>, "application/json");
        Self { path, id, summary, query: None, body: None, reply, media_type, needs_token: true }
    }

    pub(super) fn query<T: JsonSchema>(self) -> Self {
        Self { query: Some(T::json_schema), ..self }
    }

    /// A route with a body takes POST, and any other GET.
    pub(super) fn body<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub(super) fn media_type(self, media_type: &'static str) -> Self {
        Self { media_type, ..self }
    }

    pub(super) fn open(self) -> Self {
        Self { needs_token: false, ..self }
    }
}

pub(super) fn document(entries: impl Iterator<Item = Entry>) -> Value {
    let settings =
        schema_settings().with(|settings| settings.definitions_path = "/components/schemas".into());
    let (mut taken, mut given) =
        (settings.clone().into_generator(), settings.for_serialize().into_generator());
    let content = |media_type: &str, mut schema| {
        tidy(&mut schema);
        json!({ media_type: { "schema": schema } })
    };
    let mut paths = json!({});
    for entry in entries {
        let mut operation = json!({
            "operationId": entry.id,
            "summary": entry.summary,
            "parameters": entry.query.map(|derive| parameters(derive(&mut taken))).unwrap_or_default(),
            "responses": {
                "200": { "description": "The result.", "content": content(entry.media_type, (entry.reply)(&mut given)) },
                "default": { "$ref": "#/components/responses/Problem" },
            },
        });
        if let Some(derive) = entry.body {
            operation["requestBody"] =
                json!({ "required": true, "content": content(entry.media_type, derive(&mut taken)) });
        }
        if !entry.needs_token {
            operation["security"] = json!([]);
        }
        paths[entry.path][if entry.body.is_some() { "post" } else { "get" }] = operation;
    }
    let problem = content("application/json", given.subschema_for::<Problem>());
    let drawing = given.subschema_for::<Drawing>();
    let mut schemas = taken.take_definitions(true);
    schemas.extend(given.take_definitions(true));
    schemas["Record"]["properties"]["drawing"] = drawing.into();
    let trees =
        "With ?drawing=true, the `document` and the `corrected` text as the page shows their Markdown.";
    schemas["Report"]["properties"]["drawing"] = json!({ "type": "object", "description": trees });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "pgr",
            "version": "1",
            "description": "Checks English against your data and shows its proof.",
            "license": { "name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE") },
        },
        "security": [{}, { "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "token": { "type": "http", "scheme": "bearer", "description": "Needed if the server has a token." },
            },
            "responses": { "Problem": { "description": FAILURES, "content": problem } },
            "schemas": schemas,
        },
    })
}

fn parameters(mut schema: Schema) -> Vec<Value> {
    tidy(&mut schema);
    let schema = schema.to_value();
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
    let fields = schema["properties"].as_object().into_iter().flatten();
    fields.map(|(name, own)| json!({ "name": name, "in": "query", "required": is_required(name), "schema": own })).collect()
}
