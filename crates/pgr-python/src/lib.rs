//! The native part of the Python package. Records cross as JSON, and `python/pgr` gives them types.

#![cfg(feature = "python")]

mod errors;
mod interrupt;
mod settings;
mod source;

use std::sync::Arc;

use pgr::{Record, Row, map_in_order};
use pyo3::prelude::*;
use serde_json::Value;

use crate::errors::{raised, raised_by};
use crate::interrupt::interruptible;
use crate::settings::Settings;
use crate::source::{Reading, Source};

#[pyclass(frozen, module = "pgr._native")]
struct Verifier(Arc<pgr::Verifier>);

#[pymethods]
impl Verifier {
    #[new]
    fn new(py: Python<'_>, graph: Source, reading: Reading, settings: Settings) -> PyResult<Self> {
        let verifier = interruptible(py, move |_| {
            let options = settings.options()?;
            pgr::Verifier::new(graph.open(reading)?, options)
        })?;
        Ok(Self(Arc::new(verifier)))
    }

    fn verify(&self, py: Python<'_>, claim: String, entities: Vec<String>) -> PyResult<String> {
        self.one(py, move |verifier| Ok(verifier.verify(&claim, &entities)))
    }

    fn ask(&self, py: Python<'_>, question: String, entities: Vec<String>) -> PyResult<String> {
        self.one(py, move |verifier| Ok(verifier.ask(&question, &entities)))
    }

    fn run(&self, py: Python<'_>, program: String) -> PyResult<String> {
        self.one(py, move |verifier| Ok(verifier.run(&pgr::program::parse(&program)?)))
    }

    /// Each row is an object in JSON.
    fn verify_many(
        &self,
        py: Python<'_>,
        rows: Vec<String>,
        threads: std::num::NonZeroUsize,
    ) -> PyResult<Vec<String>> {
        let verifier = Arc::clone(&self.0);
        interruptible(py, move |is_wanted| {
            verifier.load()?;
            let rows = (1..).zip(rows).take_while(|_| is_wanted());
            let work = |(number, row): (u64, String)| {
                verifier.verify_row(&Row::new(number, serde_json::from_str(&row).unwrap_or(Value::Null)))
            };
            let mut records = Vec::new();
            map_in_order(rows, threads, work, |record| going_on(record).map(|json| records.push(json)))?;
            Ok(records)
        })
    }

    #[pyo3(signature = (document, question))]
    fn check(&self, py: Python<'_>, document: String, question: Option<String>) -> PyResult<Vec<String>> {
        let verifier = Arc::clone(&self.0);
        interruptible(py, move |is_wanted| {
            verifier.load()?;
            verifier
                .check_answer(question.as_deref(), &document)?
                .take_while(|_| is_wanted())
                .map(going_on)
                .collect()
        })
    }
}

impl Verifier {
    /// A single failure is raised.
    fn one(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&pgr::Verifier) -> Result<Record, pgr::Error> + Send + 'static,
    ) -> PyResult<String> {
        let verifier = Arc::clone(&self.0);
        let record = interruptible(py, move |_| work(&verifier))?;
        match record.error_kind().zip(record.error.as_deref()) {
            Some((kind, message)) => Err(raised(py, kind, message)),
            None => Ok(json(&record)),
        }
    }
}

/// In a batch a failure is a record, unless every later row would fail in the same way.
fn going_on(record: Record) -> Result<String, pgr::Error> {
    match record.chat_error().filter(|error| error.is_fatal()) {
        Some(error) => Err(error.clone().into()),
        None => Ok(json(&record)),
    }
}

/// A record and its drawing, in JSON.
fn json(record: &Record) -> String {
    pgr_page::drawn(record).to_string()
}

/// One HTML file for drawn records, given as a list in JSON: those of a document, or else a single one.
#[pyfunction]
fn html(py: Python<'_>, title: &str, document: Option<&str>, records: &str) -> PyResult<String> {
    let records: Vec<Value> = serde_json::from_str(records)
        .map_err(|error| raised_by(py, &pgr::Error::BadInput(error.to_string())))?;
    Ok(pgr_page::standalone(title, document, &records))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Verifier>()?;
    module.add_function(wrap_pyfunction!(html, module)?)
}
