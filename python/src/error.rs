//! The package's exception.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pyo3::create_exception!(qgrid, Error, PyValueError, "A level, a table or a setting that qgrid cannot use.");

/// The exception for a cause. Python names its type, so the word "error" that begins a level's report is dropped.
pub fn error(cause: impl Display) -> PyErr {
    let message = cause.to_string();
    Error::new_err(message.strip_prefix("error: ").unwrap_or(&message).to_owned())
}
