//! `qgrid.picture`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use qgrid::diagnosis::level_to_draw;
use qgrid::files::Output;
use qgrid::picture::{Format, Picture, WIDTHS};
use qgrid::world::World;

use crate::error::error;
use crate::grade::Given;
use crate::settings::{self, Keywords};
use crate::task::Task;
use crate::work;

/// What `qgrid.Picture` holds.
#[pyclass(frozen, module = "qgrid._qgrid")]
pub struct Drawing(pub Picture);

#[pymethods]
impl Drawing {
    pub fn svg(&self) -> PyResult<String> {
        let mut svg = Vec::new();
        self.0.write(Format::Svg, &mut svg)?;
        Ok(String::from_utf8(svg)?)
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut png = Vec::new();
        py.detach(|| self.0.write(Format::Png, &mut png))?;
        Ok(png)
    }

    /// The height, the width, and the colours of the pixels.
    fn pixels(&self, py: Python) -> (u32, u32, Vec<u8>) {
        let (width, height) = self.0.size();
        (height, width, py.detach(|| self.0.rgb()))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let format = Format::of(&path).map_err(error)?;
        py.detach(|| Output::for_results(&path, &[])?.finish(|out| self.0.write(format, out)))
            .map_err(|cause| PyOSError::new_err(cause.to_string()))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    /// A lake's `desc`.
    map: Option<Vec<String>>,
    title: Option<String>,
    width: String,
    at_step: Option<String>,
}

#[pyfunction]
pub fn picture(
    py: Python,
    task: &Task,
    given: Option<Given>,
    keywords: Keywords,
    options: Options,
) -> PyResult<Drawing> {
    let gamma = settings::apply(&keywords, task.settings)?.gamma;
    let width = settings::count("width", Some(options.width), (*WIDTHS.start()).into(), (*WIDTHS.end()).into())?;
    let (width, steps) = (width.unwrap_or(0) as u32, settings::count("at_step", options.at_step, 0, u64::MAX)?);
    work::quietly(py, |work| {
        let level = level_to_draw(&task.world, task.level.as_deref(), options.map.as_deref());
        let level = level.map_err(|why| error(format!("this environment cannot be drawn: {why}")))?;
        let first = match task.level {
            Some(_) => task.world.clone(),
            None => Arc::new(World::new(&level.rules).map_err(error)?),
        };
        let (world, title) = (first.at_step(steps.unwrap_or(0)), options.title.as_ref().unwrap_or(&level.name));
        let submission = given.as_ref().map(|given| given.read(world)).transpose()?;
        let solution = qgrid::solve::solve(world, gamma, &mut work.unlimited()).map_err(error)?;
        let picture = match submission {
            Some(submission) => Picture::of_submission(title, &submission, &solution, width),
            None => Picture::of_solution(title, &solution, width),
        };
        picture.map(Drawing).map_err(error)
    })
}
