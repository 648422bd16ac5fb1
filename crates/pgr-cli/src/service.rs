//! What the HTTP server and the MCP server share: JSON arguments in, records out.

use pgr::program::parse;
use pgr::{Error, Input, Record, Row, Summary, Verifier};
use serde_json::Value;

pub(crate) struct Answer<'a> {
    question: Option<&'a str>,
    document: &'a str,
}

/// A required argument.
pub(crate) fn text<'a>(arguments: &'a Value, name: &str) -> Result<&'a str, Error> {
    arguments[name].as_str().ok_or_else(|| Error::BadInput(format!("give \"{name}\", as a string")))
}

/// The arguments of a check: its `question`, if it has one, and its `document`.
pub(crate) fn answer(arguments: &Value) -> Result<Answer<'_>, Error> {
    let question = (!arguments["question"].is_null()).then(|| text(arguments, "question")).transpose()?;
    Ok(Answer { question, document: text(arguments, "document")? })
}

/// Runs a program. One that does not parse gives an `error` record, as in `pgr run`.
pub(crate) fn run(verifier: &Verifier, source: &str) -> Record {
    parse(source)
        .map_or_else(|error| Record::failure(Input::Claim(None), error), |program| verifier.run(&program))
}

/// Answers a row that has only a question, and verifies any other.
pub(crate) fn row(verifier: &Verifier, row: &Row) -> Record {
    if row.field("claim").is_none() && row.field("question").is_some() {
        verifier.ask_row(row)
    } else {
        verifier.verify_row(row)
    }
}

/// Checks a document, but stops early once nobody waits for the result.
pub(crate) fn check(
    verifier: &Verifier,
    Answer { question, document }: Answer<'_>,
    is_wanted: impl Fn() -> bool,
) -> Result<(Summary, Vec<Record>), Error> {
    verifier.load()?;
    let records: Vec<Record> =
        verifier.check_answer(question, document)?.take_while(|_| is_wanted()).collect();
    let mut tally = Summary::default();
    records.iter().for_each(|record| tally.add(record));
    Ok((tally, records))
}
