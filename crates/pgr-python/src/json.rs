//! Results as they cross to Python.

use pgr::{Error, Record, Report};

/// A report without its records, and each of those.
pub(crate) type Drawn = (String, Vec<String>);

/// A record and its drawing.
pub(crate) fn drawn(record: &Record) -> String {
    pgr_page::drawn(record).to_string()
}

/// In a batch a failure is a record, unless every later row would fail in the same way.
pub(crate) fn unless_fatal(record: Record) -> Result<Record, Error> {
    match record.chat_error().filter(|error| error.is_fatal()) {
        Some(error) => Err(error.clone().into()),
        None => Ok(record),
    }
}

pub(crate) fn going_on(record: Record) -> Result<String, Error> {
    unless_fatal(record).map(|record| drawn(&record))
}

pub(crate) fn report(mut report: Report) -> Result<Drawn, Error> {
    let records = std::mem::take(&mut report.records).into_iter().map(going_on).collect::<Result<_, _>>()?;
    Ok((serde_json::json!(report).to_string(), records))
}
