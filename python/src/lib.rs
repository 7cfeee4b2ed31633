//! The compiled part of the Python package. `python/qgrid` holds what users call, and `_qgrid.pyi` the types of this.

mod array;
mod compare;
mod error;
mod grade;
mod picture;
mod plain;
mod render;
mod settings;
mod solve;
mod task;
mod train;
mod walk;
mod watch;
mod watched_table;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

/// The names of the built-in levels.
#[pyfunction]
fn levels() -> Vec<&'static str> {
    qgrid::level::builtin::ALL.iter().map(|level| level.name).collect()
}

#[pyfunction]
fn command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| qgrid::cli::run(&words))
}

#[pymodule]
fn _qgrid(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<error::Error>())?;
    module.add_class::<picture::Drawing>()?;
    module.add_class::<task::Task>()?;
    module.add_class::<walk::Walk>()?;
    module.add_class::<watch::Diagnosis>()?;
    module.add_class::<watch::Watcher>()?;
    module.add_function(wrap_pyfunction!(levels, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)?;
    module.add_function(wrap_pyfunction!(grade::grade, module)?)?;
    module.add_function(wrap_pyfunction!(picture::picture, module)?)?;
    module.add_function(wrap_pyfunction!(train::train, module)?)?;
    module.add_function(wrap_pyfunction!(compare::compare, module)?)?;
    Ok(())
}
