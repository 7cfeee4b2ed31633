//! The compiled part of the Python package. `python/qgrid` holds what users call, and `_qgrid.pyi` the types of this.

mod error;
mod task;

use pyo3::prelude::*;

#[pymodule]
fn _qgrid(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<error::Error>())?;
    module.add_class::<task::Task>()?;
    Ok(())
}
