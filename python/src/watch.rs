//! Showing a Python loop to the recorder of the diagnosis.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use qgrid::diagnosis::{self, Recorder, Report, SaveError, Spaces};
use qgrid::experiment::Figure;
use qgrid::export::plot::{self, Format};
use qgrid::learn::Settings;
use qgrid::level::MAX_STATES;
use qgrid::mdp::{Action, MAX_ACTIONS, State};
use qgrid::picture::Picture;
use qgrid::run::{Close, Curve};
use qgrid::solve::Budget;
use qgrid::world::{Table, World};

use crate::error::error;
use crate::picture::Drawing;
use crate::task::Task;
use crate::watched_table::{WatchedTable, quoted};

/// In pixels.
const BOARD_WIDTH: u32 = 900;

/// Follows one loop. It is handed the table at each look, and so holds nothing of the user's.
#[pyclass(module = "qgrid._qgrid")]
pub struct Watcher {
    recorder: Recorder,
    spaces: Spaces,
    task: Option<Py<Task>>,
    /// Whether the task's starts are the environment's own, and no guess.
    knows_starts: bool,
    holds_integers: bool,
}

/// A whole number, also as a float or as an array with one entry, which many environments accept.
fn whole(object: &Bound<PyAny>) -> Option<i64> {
    object.extract().ok().or_else(|| {
        let number: f64 = object.call_method0("item").as_ref().unwrap_or(object).extract().ok()?;
        (number.fract() == 0.0).then_some(number as i64)
    })
}

#[pymethods]
impl Watcher {
    /// Each part of an observation, and the action, is given as its first number and how many there are.
    #[new]
    fn new(parts: Vec<(i64, u32)>, actions: (i64, u32), task: Option<Py<Task>>, knows_starts: bool) -> PyResult<Self> {
        let range = |(start, count): (i64, u32)| start..start.saturating_add(count.into());
        let spaces = Spaces { parts: parts.into_iter().map(range).collect(), actions: range(actions) };
        let shape = spaces.shape();
        if !(1..=MAX_ACTIONS).contains(&shape.actions) {
            return Err(error(format!(
                "watch follows from 1 to {MAX_ACTIONS} actions, and there are {}",
                shape.actions
            )));
        }
        if !(1..=MAX_STATES).contains(&shape.states) {
            return Err(error(format!("watch follows from 1 to {MAX_STATES} states, and there are {}", shape.states)));
        }
        let task = task.filter(|task| task.get().world.shape() == shape);
        Ok(Self { recorder: Recorder::new(spaces.clone()), spaces, task, knows_starts, holds_integers: false })
    }

    #[pyo3(signature = (table, everywhere=false))]
    fn look(&mut self, table: &Bound<PyAny>, everywhere: bool) -> PyResult<()> {
        let mut table = WatchedTable::of(table, &self.spaces)?;
        if !everywhere {
            return self.recorder.look(|state, row| table.read(state, row));
        }
        self.recorder.look_at_all(|state, row| table.read(state, row))?;
        self.holds_integers = table.holds_integers()?;
        Ok(())
    }

    /// Takes what `reset` returned: an observation and its `info`, or in the old form the observation alone.
    fn reset(&mut self, result: &Bound<PyAny>) -> PyResult<()> {
        let observation = match result.extract::<(Bound<PyAny>, Bound<PyAny>)>() {
            Ok((observation, info)) if whole(&info).is_none() => observation,
            _ => result.clone(),
        };
        self.recorder.reset(self.state(&observation)?);
        Ok(())
    }

    /// Takes what `step` was given and what it returned: five values, or in the old form four.
    fn step(&mut self, action: &Bound<PyAny>, result: &Bound<PyAny>) -> PyResult<()> {
        let values = result.cast::<PyTuple>().ok().filter(|values| (4..=5).contains(&values.len()));
        let values = values.ok_or_else(|| {
            let wanted = "(observation, reward, terminated, truncated, info) or (observation, reward, done, info)";
            PyTypeError::new_err(format!("step must return {wanted}, and returned {}", quoted(result)))
        })?;
        let (next, reward) = (self.state(&values.get_item(0)?)?, values.get_item(1)?);
        let reward = (reward.extract().ok().filter(|reward: &f64| reward.is_finite()))
            .ok_or_else(|| error(format!("the reward {} is no finite number", quoted(&reward))))?;
        let action = (whole(action).and_then(|number| self.spaces.action(number)))
            .ok_or_else(|| error(format!("the action {} is not in the action space", quoted(action))))?;
        let close = close(values)?;
        let is_success = matches!(close, Some(Close::Terminated | Close::Done)) && self.succeeds(action, reward, next);
        self.recorder.step(action, reward, next, close, is_success);
        Ok(())
    }

    /// `map` is a lake's `desc`, here and in `save`.
    fn report(&self, py: Python, gamma: Option<f64>, map: Option<Vec<String>>) -> PyResult<Diagnosis> {
        if let Some(gamma) = gamma.filter(|gamma| !(0.0..=1.0).contains(gamma)) {
            return Err(error(format!("gamma is {gamma}, and must be from 0 to 1")));
        }
        Ok(py.detach(|| {
            let report = self.diagnose(gamma);
            let (board, curve) = (self.board(&report, map.as_deref()), self.recorder.progress().curve().clone());
            Diagnosis { report, board, curve }
        }))
    }

    fn save(&self, py: Python, path: PathBuf, map: Option<Vec<String>>) -> PyResult<()> {
        let Some((task, (world, settings))) = self.task.as_ref().map(Py::get).zip(self.known()) else {
            return Err(error("this run cannot be drawn: its environment has no table `P` that fits its spaces"));
        };
        let (level, limit) = (task.level.as_deref(), settings.max_steps);
        py.detach(|| diagnosis::save(&self.recorder, &self.diagnose(None), &world, level, map.as_deref(), limit, &path))
            .map_err(|cause| match cause {
                SaveError::Write(cause) => PyOSError::new_err(cause.to_string()),
                cause => error(cause),
            })
    }
}

fn close(values: &Bound<PyTuple>) -> PyResult<Option<Close>> {
    let (ends, fourth) = (values.get_item(2)?.is_truthy()?, values.get_item(3)?);
    if values.len() == 5 {
        return Ok(if ends { Some(Close::Terminated) } else { fourth.is_truthy()?.then_some(Close::Truncated) });
    }
    let info = fourth.cast::<PyDict>().ok().filter(|_| ends);
    Ok(match info.map(|info| info.get_item(intern!(values.py(), "TimeLimit.truncated"))).transpose()?.flatten() {
        Some(is_cut) => Some(if is_cut.is_truthy()? { Close::Truncated } else { Close::Terminated }),
        None => ends.then_some(Close::Done),
    })
}

impl Watcher {
    fn state(&self, observation: &Bound<PyAny>) -> PyResult<State> {
        let of_parts = || {
            let parts = observation.try_iter().ok()?.take(self.spaces.parts.len() + 1);
            self.spaces.state(&parts.map(|part| whole(&part.ok()?)).collect::<Option<Vec<i64>>>()?)
        };
        let of_number = || self.spaces.state(&[whole(observation)?]);
        (if self.spaces.parts.len() == 1 { of_number().or_else(of_parts) } else { of_parts() })
            .ok_or_else(|| error(format!("the observation {} is not in the observation space", quoted(observation))))
    }

    /// Whether a step that ends its episode reaches a goal.
    fn succeeds(&self, action: Action, reward: f64, next: State) -> bool {
        let outcome = self.task.as_ref().zip(self.recorder.at()).and_then(|(task, state)| {
            task.get().world.outcomes(state, action).map(|(_, outcome)| outcome).find(|outcome| outcome.next == next)
        });
        outcome.map_or(reward > 0.0, |outcome| outcome.link.succeeds())
    }

    /// The world and the settings, with the starts and the step limit that were seen where none are declared.
    fn known(&self) -> Option<(Arc<World>, Settings)> {
        let Task { world, settings, .. } = self.task.as_ref()?.get();
        let episodes = || self.recorder.recording().steps.split_inclusive(|step| step.close.is_some());
        let cut = episodes().find(|steps| steps.last().is_some_and(|last| last.close == Some(Close::Truncated)));
        let settings = Settings { max_steps: settings.max_steps.or(cut.map(|steps| steps.len() as u64)), ..*settings };
        let with_seen_starts = world.as_table().filter(|_| !self.knows_starts).and_then(|table| {
            let (mut starts, share) = (vec![0.0; world.states()], 1.0 / episodes().count() as f64);
            episodes().for_each(|steps| starts[steps[0].state as State] += share);
            World::from_table(Table { starts, outcomes: table.outcomes.clone() }).ok()
        });
        Some((with_seen_starts.map_or_else(|| world.clone(), Arc::new), settings))
    }

    /// The table on its map, if the environment can be drawn.
    fn board(&self, report: &Report, map: Option<&[String]>) -> Option<Drawing> {
        let level = diagnosis::level_to_draw(&self.known()?.0, self.task.as_ref()?.get().level.as_deref(), map).ok()?;
        let (first, q) = diagnosis::table_on_level(self.recorder.q(), &level).ok()?;
        let world = first.at_step(self.recorder.progress().steps());
        let solve = |gamma| qgrid::solve::solve(world, gamma, &mut Budget::standard(world.states())).ok();
        let exact = report.standing.map(|it| it.gamma).filter(|gamma| (0.0..=1.0).contains(gamma)).and_then(solve);
        Picture::of_table("Your table", world, &q, exact.as_ref(), BOARD_WIDTH).ok().map(Drawing)
    }

    fn diagnose(&self, gamma: Option<f64>) -> Report {
        let known = self.known();
        let known = known.as_ref().map(|(world, it)| (world, Settings { gamma: gamma.unwrap_or(it.gamma), ..*it }));
        self.recorder.report(self.holds_integers, known, &mut Budget::standard(self.spaces.shape().states))
    }
}

/// What `qgrid.Report` is made from.
#[pyclass(frozen, module = "qgrid._qgrid")]
pub struct Diagnosis {
    report: Report,
    board: Option<Drawing>,
    curve: Curve,
}

#[pymethods]
impl Diagnosis {
    fn text(&self) -> String {
        self.report.text()
    }

    /// The algorithm's flag, α, γ and ε.
    fn rule(&self) -> (Option<&str>, Option<f64>, Option<f64>, Option<f64>) {
        let Report { algorithm, alpha, gamma, epsilon, .. } = self.report;
        (algorithm.map(|algorithm| algorithm.about().flag), alpha, gamma, epsilon)
    }

    /// The code, message, episode and step of each.
    fn mistakes(&self) -> Vec<(&str, &str, u64, u64)> {
        self.report.mistakes.iter().map(|it| (&*it.code, &*it.message, it.episode, it.step)).collect()
    }

    /// The code and message of each.
    fn findings(&self) -> Vec<(&str, String)> {
        self.report.findings.iter().map(|it| (&*it.code, it.message())).collect()
    }

    /// The greedy policy's exact value, the best policy's, and the greedy policy's chance of success.
    fn grade(&self) -> (Option<f64>, Option<f64>, Option<f64>) {
        let standing = self.report.standing;
        (standing.map(|it| it.value), standing.map(|it| it.optimal_value), standing.and_then(|it| Some(it.success?.0)))
    }

    /// The report's figures, each as SVG.
    fn figures(&self) -> PyResult<Vec<String>> {
        let mut figures = Vec::from_iter(self.board.as_ref().map(Drawing::svg).transpose()?);
        if self.curve.buckets().count() > 1 {
            let mut svg = Vec::new();
            plot::write(&Figure::of_returns("Your loop's returns", &self.curve), Format::Svg, &mut svg)?;
            figures.push(String::from_utf8(svg)?);
        }
        Ok(figures)
    }
}
