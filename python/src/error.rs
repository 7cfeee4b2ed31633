//! The package's exception.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(qgrid, Error, PyValueError, "A level, a table or a setting that qgrid cannot use.");

/// The exception for a cause. Python names its type, so the word "error" that begins a level's report is dropped.
pub fn error(cause: impl Display) -> PyErr {
    let message = cause.to_string();
    Error::new_err(message.strip_prefix("error: ").unwrap_or(&message).to_owned())
}

/// Reads the number of a state or an action, of which there are `count`.
#[inline]
pub fn numbered(number: &Bound<PyAny>, what: &str, count: usize) -> PyResult<usize> {
    let refusal =
        || error(format!("there is no {what} {number:?}: they are the whole numbers from 0 to {}", count - 1));
    number.extract().ok().filter(|&number| number < count).ok_or_else(refusal)
}
