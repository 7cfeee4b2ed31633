//! The Compare tab's experiment, run again in the background whenever its design changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bevy::prelude::*;

use super::simulation::{Environment, Tuning};
use super::stage::{Origin, Stage};
use super::task::{Latest, Waker};
use super::{Frame, Mode};
use crate::experiment::{Experiment, Measure, Point, Summary, Sweep, results_table};
use crate::learn::{Algorithm, Field, Settings, Value};
use crate::solve::Budget;
use crate::words::shell_word;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lab>().add_systems(Update, experiment.in_set(Frame::Background));
}

/// More curves than this cannot be told apart.
const MOST_CURVES: usize = 12;

/// What to compare. The other settings are those in force.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub algorithms: Vec<Algorithm>,
    /// The name of a setting to try several values of, and the values as typed.
    pub varied: Option<(&'static str, String)>,
    pub runs: u64,
}

/// What came of an experiment, ready to show.
pub struct Results {
    pub summaries: Vec<Summary>,
    returns: Measured,
    lengths: Measured,
}

/// The curves and the table of one measure.
pub struct Measured {
    pub curves: Vec<Vec<Point>>,
    pub table: Vec<Vec<String>>,
}

impl Results {
    pub fn of(&self, measure: Measure) -> &Measured {
        if measure == Measure::Return { &self.returns } else { &self.lengths }
    }
}

#[derive(Resource, Default)]
pub struct Lab {
    /// Drawn up from the level when the tab is first shown.
    pub design: Option<Design>,
    /// Why the design cannot be run.
    pub objection: Option<String>,
    results: Latest<(u64, Design, Settings), Option<Results>>,
    /// The episodes done, and those to do.
    progress: (Arc<AtomicU64>, u64),
}

impl Design {
    /// The lists of values that differ from the level's own settings.
    fn sweep(&self, in_force: &Settings, level: &Settings) -> Result<Sweep, String> {
        if self.algorithms.is_empty() {
            return Err("Pick at least one algorithm.".into());
        }
        let mut lists = Vec::new();
        for field in Field::ALL {
            let values: Vec<Value> = match &self.varied {
                _ if field.name == "algorithm" => {
                    self.algorithms.iter().map(|it| Value::Name(it.about().flag)).collect()
                }
                Some((name, typed)) if *name == field.name => {
                    field.kind.parse_list(typed).map_err(|advice| format!("{} `{typed}`: {advice}.", field.label))?
                }
                _ => vec![(field.get)(in_force)],
            };
            if !values.is_empty() && values != [(field.get)(level)] {
                lists.push((field, values));
            }
        }
        Ok(Sweep(lists))
    }

    /// The `qgrid compare` command that gives the same results, if the level is one that a command can name.
    pub fn command(&self, stage: &Stage, in_force: &Settings) -> Option<String> {
        let Origin::Level(source, _) = &stage.origin else { return None };
        let sweep = self.sweep(in_force, &stage.stored.settings).ok();
        let flags = sweep.filter(|_| stage.level.rules.same_world(&stage.stored.rules))?.flags();
        let words = [source.label()].into_iter().chain(flags).map(|word| shell_word(&word));
        Some(format!("qgrid compare {} --runs {}", words.collect::<Option<Vec<_>>>()?.join(" "), self.runs))
    }
}

impl Lab {
    /// The latest results for this world, which may be of a slightly older design.
    pub fn results(&self, stage: &Stage) -> Option<&Results> {
        self.results.latest().filter(|((version, ..), _)| *version == stage.version)?.1.as_ref()
    }

    /// The share that is done of the experiment under way.
    pub fn progress(&self) -> Option<f32> {
        self.is_working().then(|| self.progress.0.load(Ordering::Relaxed) as f32 / self.progress.1.max(1) as f32)
    }

    pub(super) fn is_working(&self) -> bool {
        self.results.is_working()
    }
}

fn experiment(
    lab: ResMut<Lab>,
    mode: Res<Mode>,
    stage: Res<Stage>,
    environment: Res<Environment>,
    tuning: Res<Tuning>,
    waker: Res<Waker>,
) {
    let lab = lab.into_inner();
    if *mode != Mode::Compare {
        return lab.results.call_off();
    }
    let design = lab.design.get_or_insert_with(|| {
        let rival = if tuning.algorithm == Algorithm::QLearning { Algorithm::Sarsa } else { Algorithm::QLearning };
        Design { algorithms: vec![tuning.algorithm, rival], varied: None, runs: 100 }
    });
    let settings = stage.in_force(&tuning);
    let planned = design.sweep(&settings, &settings).and_then(|sweep| {
        let combinations = sweep.combinations(settings).map_err(|error| error.to_string())?;
        if combinations.len() > MOST_CURVES {
            return Err(format!(
                "That is {} curves. The window shows up to {MOST_CURVES}; `qgrid compare` takes more.",
                combinations.len()
            ));
        }
        Experiment::new(environment.0.clone(), combinations, design.runs).map_err(|error| error.to_string())
    });
    lab.objection = planned.as_ref().err().cloned();
    let Ok(experiment) = planned else { return lab.results.call_off() };
    let grading = Budget::standard(environment.cells()).divided_by(10);
    lab.results.ask((stage.version, design.clone(), settings), Duration::from_millis(50), &waker, || {
        let done = Arc::new(AtomicU64::new(0));
        lab.progress = (done.clone(), experiment.total_episodes());
        move |called_off| {
            let summaries = experiment.run(&grading.until(called_off.clone()), &|episodes| {
                done.fetch_add(episodes, Ordering::Relaxed);
                !called_off.load(Ordering::Relaxed)
            })?;
            let [returns, lengths] = [Measure::Return, Measure::Length].map(|measure| Measured {
                curves: summaries.iter().map(|summary| summary.curve(measure, 500)).collect(),
                table: results_table(&summaries, measure),
            });
            Some(Results { summaries, returns, lengths })
        }
    });
}
