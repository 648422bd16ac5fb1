//! Failures as the exceptions of `pgr._errors`.

use pgr::ErrorKind;
use pyo3::prelude::*;

pub(crate) fn raised(py: Python<'_>, kind: ErrorKind, message: &str) -> PyErr {
    let class = match kind {
        ErrorKind::Input => "InputError",
        ErrorKind::Program => "ProgramError",
        ErrorKind::Limit => "LimitError",
        ErrorKind::Graph => "GraphError",
        ErrorKind::Model => "ModelError",
        _ => "Error",
    };
    let exception = py.import("pgr._errors").and_then(|module| module.call_method1(class, (message,)));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}

pub(crate) fn raised_by(py: Python<'_>, error: &pgr::Error) -> PyErr {
    raised(py, error.kind(), &error.to_string())
}
