//! The arguments and the reply of each operation that reads English, runs a program or finds a name.
//! The comments on their fields are the descriptions in the OpenAPI document and the MCP tools.

use pgr::program::parse;
use pgr::{EntityPage, EntitySearch, Error, ErrorKind, Input, Record, Row, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::call::{Call, Operation, WithData, take_data};
use super::shown::{Shown, ShownReport};

pub(crate) const BATCH_ROWS: usize = 10_000;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ClaimRow")]
pub(crate) struct Claim {
    /// One statement, in English.
    claim: String,
    #[serde(flatten)]
    about: About,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "QuestionRow")]
pub(crate) struct Question {
    /// One question, in English.
    question: String,
    #[serde(flatten)]
    about: About,
}

/// These are checked as a row of a batch is, so that a fault in them gives the same record.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
struct About {
    /// Any JSON value. The record repeats it.
    id: Option<Value>,
    /// Names of entities that the text is about. Usually left out: they are found in the text.
    #[schemars(with = "Option<Vec<String>>")]
    entities: Option<Value>,
}

impl Operation for Claim {
    type Reply = Shown;

    fn perform(self, call: &Call<'_>) -> Result<Shown, Error> {
        Ok(call.shown(call.verifier().verify_row(&Row::new(1, json!(self)))))
    }

    fn failure(reply: &Shown) -> Option<ErrorKind> {
        reply.record.error_kind()
    }
}

impl Operation for Question {
    type Reply = Shown;

    fn perform(self, call: &Call<'_>) -> Result<Shown, Error> {
        Ok(call.shown(call.verifier().ask_row(&Row::new(1, json!(self)))))
    }

    fn failure(reply: &Shown) -> Option<ErrorKind> {
        reply.record.error_kind()
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Program {
    /// The program's text.
    program: String,
}

impl Operation for Program {
    type Reply = Shown;

    /// One that does not parse gives an `error` record, as in `pgr run`.
    fn perform(self, call: &Call<'_>) -> Result<Shown, Error> {
        Ok(call.shown(match parse(&self.program) {
            Ok(program) => call.verifier().run(&program),
            Err(error) => Record::failure(Input::Claim(None), error),
        }))
    }

    fn failure(reply: &Shown) -> Option<ErrorKind> {
        reply.record.error_kind()
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Document {
    /// The text itself, plain or Markdown. Not a file's name.
    document: String,
    /// What the text answers. It says what "it" or a bare "Price: $19" is about.
    question: Option<String>,
    /// Any JSON value. The report repeats it.
    id: Option<Value>,
}

impl Operation for Document {
    type Reply = ShownReport;

    /// A row of `pgr check --input` calls it `text`.
    fn prepare(arguments: &mut Value) {
        if arguments["document"].is_null() && arguments["text"].is_string() {
            arguments["document"] = arguments["text"].take();
        }
    }

    fn perform(self, call: &Call<'_>) -> Result<ShownReport, Error> {
        let (verifier, question) = (call.verifier(), self.question.as_deref());
        verifier.load()?;
        let records = call.gather(verifier.check_answer(question, &self.document)?)?;
        let mut report = verifier.report_from(&self.document, question, records);
        report.id = self.id.unwrap_or(report.id);
        Ok(ShownReport::new(report, &self.document, call.is_drawn))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Batch {
    /// A row that has only a question is answered, and any other is verified.
    #[schemars(schema_with = "rows_schema")]
    rows: Vec<Value>,
}

fn rows_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let kinds =
        [generator.subschema_for::<WithData<Claim>>(), generator.subschema_for::<WithData<Question>>()];
    schemars::json_schema!({ "type": "array", "items": { "anyOf": kinds }, "maxItems": BATCH_ROWS })
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Records {
    /// In the order of the rows. A bad row has an error record.
    records: Vec<Shown>,
}

impl Operation for Batch {
    type Reply = Records;

    fn perform(self, call: &Call<'_>) -> Result<Records, Error> {
        if self.rows.len() > BATCH_ROWS {
            return Err(Error::Limit { what: "rows in one request", limit: BATCH_ROWS });
        }
        let records = call.gather((1..).zip(self.rows).map(|(number, row)| row_record(call, number, row)))?;
        Ok(Records { records: records.into_iter().map(|record| call.shown(record)).collect() })
    }
}

fn row_record(call: &Call<'_>, number: u64, mut row: Value) -> Record {
    let (data, row) = (take_data(&mut row), Row::new(number, row));
    let is_question = row.field("claim").is_none() && row.field("question").is_some();
    let own = data.map(|data| call.edition.with_data(&data)).transpose();
    match own.as_ref().map(|own| own.as_ref().unwrap_or(call.edition)) {
        Ok(edition) if is_question => edition.verifier.ask_row(&row),
        Ok(edition) => edition.verifier.verify_row(&row),
        Err(error) => {
            let mut record = Record::failure(Input::Claim(None), error);
            record.id = row.id();
            record
        }
    }
}

// `LIMIT` and `FACTS` are the defaults.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Search")]
pub(crate) struct Search<const LIMIT: usize, const FACTS: usize> {
    /// A name, or part of one.
    name: String,
    /// The most entities to give.
    #[schemars(range(max = limits::ENTITIES), extend("default" = LIMIT))]
    limit: Option<usize>,
    /// The most facts to give for each.
    #[schemars(range(max = limits::FACTS_SHOWN), extend("default" = FACTS))]
    facts: Option<usize>,
    /// How many matches to pass over.
    offset: Option<usize>,
    /// How many facts of each to pass over.
    facts_offset: Option<usize>,
    /// Whether only entities with exactly this spelling are wanted.
    exact: Option<bool>,
}

impl<const LIMIT: usize, const FACTS: usize> Operation for Search<LIMIT, FACTS> {
    type Reply = EntityPage;

    fn perform(self, call: &Call<'_>) -> Result<EntityPage, Error> {
        let mut search = EntitySearch::new(&self.name);
        search.is_exact = self.exact.unwrap_or(false);
        (search.offset, search.limit) = (self.offset.unwrap_or(0), self.limit.unwrap_or(LIMIT));
        (search.facts_offset, search.facts) = (self.facts_offset.unwrap_or(0), self.facts.unwrap_or(FACTS));
        call.verifier().search_entities(&search)
    }
}
