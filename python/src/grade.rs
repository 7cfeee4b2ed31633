//! `qgrid.grade`, and reading the tables and policies that Python hands over.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use qgrid::grading::{AnswerKey, Submission};
use qgrid::learn::Algorithm;
use qgrid::mdp::{Policy, State};
use qgrid::words::printable;
use qgrid::world::World;

use crate::error::error;
use crate::settings::{self, Keywords};
use crate::task::Task;
use crate::work;

/// A Q-table or a policy: an array as `np.save` writes it, or a file.
#[derive(FromPyObject)]
pub enum Given {
    Array(PyBackedBytes),
    File(PathBuf),
}

impl Given {
    pub fn read(&self, world: &World) -> PyResult<Submission> {
        let (read, name) = match self {
            Self::Array(bytes) => (Submission::read(world, bytes), "the table".into()),
            Self::File(path) => (Submission::open(world, path), printable(&path.to_string_lossy())),
        };
        read.map_err(|cause| error(format!("{name}: {cause}")))
    }

    /// The policy that runs of these algorithms are to predict the values of.
    pub fn policy(&self, world: &World, algorithms: &[Algorithm]) -> PyResult<Arc<Policy>> {
        let refusal = |wanted| error(format!("`policy` is for prediction: the algorithm must be {wanted}"));
        Algorithm::any_predicts(algorithms).map_err(refusal)?;
        Ok(Arc::new(self.read(world)?.policy))
    }
}

#[derive(IntoPyObject)]
pub struct Graded {
    value: f64,
    optimal_value: f64,
    success: Option<f64>,
    optimal_success: Option<f64>,
    optimal: bool,
    may_never_end: bool,
    wrong_states: Vec<State>,
    largest_error: Option<f64>,
    other_order: Option<String>,
    gamma: f64,
    max_steps: u64,
}

#[pyfunction]
pub fn grade(py: Python, task: &Task, given: Given, keywords: Keywords, at_step: Option<String>) -> PyResult<Graded> {
    let settings = settings::apply(&keywords, task.settings)?;
    let world = task.world.at_step(settings::count("at_step", at_step, 0, u64::MAX)?.unwrap_or(0));
    let (gamma, max_steps) = (settings.gamma, settings.step_limit(world.places()));
    work::quietly(py, |work| {
        let (submission, budget) = (given.read(world)?, &mut work.unlimited());
        let key = AnswerKey::new(world, gamma, max_steps, budget).map_err(error)?;
        let score = key.score(&submission, budget).map_err(error)?;
        Ok(Graded {
            value: score.grade.value,
            optimal_value: key.optimal_value(),
            success: score.success,
            optimal_success: key.success,
            optimal: score.is_optimal,
            may_never_end: score.grade.may_never_end,
            wrong_states: score.wrong_states,
            largest_error: score.largest_error,
            other_order: score.other_order.map(|order| order.actions),
            gamma,
            max_steps,
        })
    })
}
