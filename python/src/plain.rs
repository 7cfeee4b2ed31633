//! What the commands print as JSON, as Python's own values.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::array::Array;
use crate::error::error;

/// A value of JSON's kinds. A list of numbers is an array.
#[derive(Deserialize, IntoPyObject)]
#[serde(untagged)]
pub enum Plain {
    Nothing(Option<bool>),
    Count(u64),
    Real(f64),
    Text(String),
    Series(Array<f64>),
    List(Vec<Plain>),
    Object(BTreeMap<String, Plain>),
}

impl Plain {
    /// It goes by way of MessagePack, since JSON has no infinities.
    pub fn of(value: &impl Serialize) -> PyResult<Self> {
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).map_err(error)?).map_err(error)
    }
}
