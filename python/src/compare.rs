//! `qgrid.compare`.

use pyo3::prelude::*;
use qgrid::experiment::{Experiment, Measure};
use qgrid::export::comparison::Report;

use crate::error::error;
use crate::grade::Given;
use crate::plain::Plain;
use crate::settings::{self, Keywords};
use crate::task::Task;
use crate::work::{self, Progress};

/// The arguments that are no settings. Counts come as text, as those do.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    runs: String,
    steps: Option<String>,
    threads: Option<String>,
    measure: String,
    policy: Option<Given>,
    exact: Option<bool>,
}

#[pyfunction]
pub fn compare(
    py: Python,
    task: &Task,
    keywords: Keywords,
    options: Options,
    tell: Option<Bound<PyAny>>,
) -> PyResult<Plain> {
    let (world, measure) = (&task.world, measure(&options.measure)?);
    if measure.is_exact() && options.exact == Some(false) {
        return Err(error(format!("the {} needs the exact values that exact=False leaves out", measure.name())));
    }
    let runs = settings::count("runs", Some(options.runs), 1, 10_000_000)?.unwrap_or(1);
    let steps = settings::count("steps", options.steps, 1, u64::MAX - 1)?;
    let threads = settings::count("threads", options.threads, 1, 1024)?.unwrap_or(0);
    let combinations = settings::sweep(&keywords)?.combinations(task.settings).map_err(error)?;
    let algorithms = Vec::from_iter(combinations.iter().map(|settings| settings.algorithm));
    let policy = options.policy.map(|given| given.policy(world, &algorithms)).transpose()?;
    let experiment = Experiment::measuring(measure, steps, world.clone(), combinations, runs).map_err(error)?;
    let experiment = experiment.following(policy.as_ref());

    work::run(py, threads as usize, &Progress { tell, total: experiment.total_work() }, |work| {
        // Every run is graded, so each gets a tenth of what one run of `train` may spend.
        let grading = work.budget(options.exact, world.states()).divided_by(10);
        let summaries =
            experiment.run(&grading, &|done| work.advance(done)).ok_or_else(|| error("it was called off"))?;
        Plain::of(&Report { summaries: &summaries, places: world.places(), measure, against: None })
    })
}

fn measure(name: &str) -> PyResult<Measure> {
    let flags = Measure::ALL.map(Measure::flag);
    let found = Measure::ALL.into_iter().find(|measure| measure.flag() == name.replace('_', "-"));
    found.ok_or_else(|| settings::unknown("measure", name, &flags.each_ref().map(String::as_str)))
}
