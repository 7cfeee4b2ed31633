//! What a Web Worker runs: the core alone, with no Bevy.

use wasm_bindgen::prelude::*;

use crate::jobs::{self, Control};

thread_local! {
    static REPORT: std::cell::RefCell<js_sys::Function> = Default::default();
}

/// Does a job that came as bytes, and returns its answer as bytes. `report` is told of the episodes done.
#[wasm_bindgen]
pub fn run_job(kind: &str, job: &[u8], report: js_sys::Function) -> Result<Vec<u8>, String> {
    REPORT.set(report);
    let report = |done: u64| REPORT.with_borrow(|report| drop(report.call1(&JsValue::NULL, &(done as f64).into())));
    jobs::run_serialised(kind, job, &Control::reporting_to(report)).map_err(|cause| cause.to_string())
}
