//! An answer that arrives in pieces.

use std::sync::{Arc, Mutex};

use pgr::{Error, Record};
use pyo3::prelude::*;

use crate::interrupt::interruptible;
use crate::json::{Drawn, going_on, report};

#[pyclass(frozen, module = "pgr._native")]
pub(crate) struct Stream(Arc<Mutex<Option<Open>>>);

struct Open {
    verifier: Arc<pgr::Verifier>,
    question: Option<String>,
    stream: pgr::Stream,
    records: Vec<Record>,
}

impl Stream {
    pub(crate) fn start(verifier: Arc<pgr::Verifier>, question: Option<String>) -> Result<Self, Error> {
        verifier.load()?;
        let stream = verifier.stream(question.as_deref())?;
        Ok(Self(Arc::new(Mutex::new(Some(Open { verifier, question, stream, records: Vec::new() })))))
    }
}

#[pymethods]
impl Stream {
    fn push(&self, py: Python<'_>, piece: String) -> PyResult<Vec<String>> {
        let shared = Arc::clone(&self.0);
        interruptible(py, move |_| {
            let mut open = shared.lock().map_err(|_| ended())?;
            let open = open.as_mut().ok_or_else(ended)?;
            let records = open.stream.push(&piece)?;
            open.records.extend_from_slice(&records);
            records.into_iter().map(going_on).collect()
        })
    }

    /// The records that are left, and the report on the whole.
    fn finish(&self, py: Python<'_>) -> PyResult<(Vec<String>, Drawn)> {
        let shared = Arc::clone(&self.0);
        interruptible(py, move |_| {
            let open = shared.lock().ok().and_then(|mut open| open.take());
            let Open { verifier, question, stream, mut records } = open.ok_or_else(ended)?;
            let text = stream.text().to_owned();
            let last = stream.finish()?;
            records.extend_from_slice(&last);
            let last = last.into_iter().map(going_on).collect::<Result<_, _>>()?;
            Ok((last, report(verifier.report_from(&text, question.as_deref(), records))?))
        })
    }
}

fn ended() -> Error {
    Error::BadInput("the stream has finished".to_owned())
}
