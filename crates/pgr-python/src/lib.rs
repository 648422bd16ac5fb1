//! The native part of the Python package. Records cross as JSON, and `python/pgr` gives them types.

#![cfg(feature = "python")]

mod errors;
mod interrupt;
mod json;
mod settings;
mod source;
mod stream;

use std::num::NonZeroUsize;
use std::sync::Arc;

use pgr::{Record, Row, map_in_order};
use pyo3::prelude::*;
use serde_json::Value;

use crate::errors::{raised, raised_by};
use crate::interrupt::interruptible;
use crate::json::{Drawn, drawn, going_on, report, unless_fatal};
use crate::settings::Settings;
use crate::source::{Reading, Source};
use crate::stream::Stream;

#[pyclass(frozen, module = "pgr._native")]
struct Verifier(Arc<pgr::Verifier>);

#[pymethods]
impl Verifier {
    #[new]
    #[pyo3(signature = (graph, reading, settings))]
    fn new(py: Python<'_>, graph: Option<Source>, reading: Reading, settings: Settings) -> PyResult<Self> {
        let verifier = interruptible(py, move |_| {
            let mut options = settings.options()?;
            options.data = reading.options()?;
            match graph {
                Some(graph) => pgr::Verifier::new(graph.open(&options.data)?, options),
                None => pgr::Verifier::without_data(options),
            }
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
    fn verify_many(&self, py: Python<'_>, rows: Vec<String>, threads: NonZeroUsize) -> PyResult<Vec<String>> {
        self.many(py, rows, threads, |verifier, row| going_on(verifier.verify_row(row)))
    }

    #[pyo3(signature = (document, question))]
    fn check(&self, py: Python<'_>, document: String, question: Option<String>) -> PyResult<Drawn> {
        let verifier = Arc::clone(&self.0);
        interruptible(py, move |is_wanted| {
            verifier.load()?;
            let records = verifier.check_answer(question.as_deref(), &document)?.take_while(|_| is_wanted());
            let records = records.map(unless_fatal).collect::<Result<_, _>>()?;
            if !is_wanted() {
                return Ok(Drawn::default());
            }
            report(verifier.report_from(&document, question.as_deref(), records))
        })
    }

    /// Each row is an object in JSON.
    fn check_many(&self, py: Python<'_>, rows: Vec<String>, threads: NonZeroUsize) -> PyResult<Vec<Drawn>> {
        self.many(py, rows, threads, |verifier, row| report(verifier.report_row(row)))
    }

    #[pyo3(signature = (question))]
    fn stream(&self, py: Python<'_>, question: Option<String>) -> PyResult<Stream> {
        let verifier = Arc::clone(&self.0);
        interruptible(py, move |_| Stream::start(verifier, question))
    }

    /// The data is in JSON.
    fn with_data(&self, py: Python<'_>, data: String) -> PyResult<Self> {
        let verifier = Arc::clone(&self.0);
        let own = interruptible(py, move |_| verifier.with_data(&parsed(&data)?))?;
        Ok(Self(Arc::new(own)))
    }
}

impl Verifier {
    fn many<T: Send + 'static>(
        &self,
        py: Python<'_>,
        rows: Vec<String>,
        threads: NonZeroUsize,
        work: fn(&pgr::Verifier, &Row) -> Result<T, pgr::Error>,
    ) -> PyResult<Vec<T>> {
        let verifier = Arc::clone(&self.0);
        interruptible(py, move |is_wanted| {
            verifier.load()?;
            let rows = (1..).zip(rows).take_while(|_| is_wanted());
            let work = |(number, row): (u64, String)| {
                work(&verifier, &Row::new(number, parsed(&row).unwrap_or_default()))
            };
            let mut results = Vec::new();
            map_in_order(rows, threads, work, |result| result.map(|result| results.push(result)))?;
            Ok(results)
        })
    }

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
            None => Ok(drawn(&record)),
        }
    }
}

fn parsed(json: &str) -> Result<Value, pgr::Error> {
    serde_json::from_str(json)
        .map_err(|error| pgr::Error::BadInput(format!("the data cannot be used: {error}")))
}

/// One HTML file for drawn records, given as a list in JSON: those of a document, or else a single one.
#[pyfunction]
fn html(
    py: Python<'_>,
    title: &str,
    document: Option<&str>,
    corrected: Option<&str>,
    records: &str,
) -> PyResult<String> {
    let records: Vec<Value> = serde_json::from_str(records)
        .map_err(|error| raised_by(py, &pgr::Error::BadInput(error.to_string())))?;
    Ok(match document {
        Some(document) => pgr_page::standalone_answer(title, document, corrected, &records),
        None => pgr_page::standalone(title, None, &records),
    })
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Verifier>()?;
    module.add_class::<Stream>()?;
    module.add_function(wrap_pyfunction!(html, module)?)
}
