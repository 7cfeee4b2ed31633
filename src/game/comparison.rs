//! The Compare tab's experiment, run again in the background whenever its design or the settings change.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::background::{Background, JobSlot};
use super::frame::Frame;
use super::level::{LevelFile, OpenLevel, Origin};
use super::simulation::state::{Environment, Hyperparameters, RunBegan, WorldChanged};
use super::tabs::{SwitchTab, Tab};
use crate::experiment::{Experiment, Sweep};
use crate::jobs::{Results, RunExperiment};
use crate::learn::{Algorithm, Field, Settings, Value};
use crate::level::Rules;
use crate::words::shell_word;

pub(super) fn plugin(app: &mut App) {
    let job = JobSlot::with_patience(50);
    app.insert_resource(Comparison { design: None, objection: None, results: None, job, episodes: 0 })
        .add_observer(redesign)
        .add_observer(forget_design)
        .add_observer(follow_algorithm)
        .add_observer(forget_results)
        .add_observer(debug_run)
        .add_systems(OnExit(Tab::Compare), call_off)
        .add_systems(Update, experiment.run_if(in_state(Tab::Compare)).in_set(Frame::Solve));
}

/// More curves than this cannot be told apart.
const MOST_CURVES: usize = 12;
pub const MOST_RUNS: u64 = 10_000;

/// What to compare. The other settings are those in force.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub algorithms: Vec<Algorithm>,
    /// The name of a setting to try several values of, and the values as typed.
    pub varied: Option<(String, String)>,
    pub runs: u64,
}

#[derive(Resource)]
pub struct Comparison {
    /// Drawn up from the run when the tab is first shown.
    pub design: Option<Design>,
    /// Why the design cannot be run.
    pub objection: Option<String>,
    /// They may be of a slightly older design.
    pub results: Option<Results>,
    job: JobSlot<RunExperiment, (Design, Settings)>,
    /// The episodes that the job has to do.
    episodes: u64,
}

/// Opens one of the compared runs under Learn.
#[derive(Event)]
pub(super) struct DebugRun(pub Settings);

impl Design {
    /// The lists of values that differ from the `base` settings.
    fn sweep(&self, in_force: &Settings, base: &Settings) -> Result<Sweep, String> {
        if self.algorithms.is_empty() {
            return Err("Pick at least one algorithm.".into());
        }
        let mut lists = Vec::new();
        for field in Field::ALL {
            let values: Vec<Value> = match &self.varied {
                _ if field == Field::ALGORITHM => {
                    self.algorithms.iter().map(|it| Value::Name(it.about().flag)).collect()
                }
                Some((name, typed)) if name == field.name && !typed.trim().is_empty() => {
                    field.kind.parse_list(typed).map_err(|advice| format!("{} `{typed}`: {advice}.", field.label))?
                }
                _ => vec![(field.get)(in_force)],
            };
            if !values.is_empty() && values != [(field.get)(base)] {
                lists.push((field, values));
            }
        }
        Ok(Sweep(lists))
    }

    fn experiment(&self, environment: &Environment, settings: Settings) -> Result<Experiment, String> {
        let combinations =
            self.sweep(&settings, &settings)?.combinations(settings).map_err(|error| error.to_string())?;
        if combinations.len() > MOST_CURVES {
            let curves = combinations.len();
            return Err(format!(
                "That is {curves} curves. The window shows up to {MOST_CURVES}; `qgrid compare` takes more."
            ));
        }
        Experiment::new(environment.first().clone(), combinations, self.runs).map_err(|error| error.to_string())
    }

    /// The `qgrid compare` command that gives the same results, if the rules in play are those of a file.
    pub fn command(&self, file: &LevelFile, in_play: &Rules, in_force: &Settings) -> Option<String> {
        let Origin::Level(source, _) = &file.origin else { return None };
        let flags = self
            .sweep(in_force, &file.stored.settings)
            .ok()
            .filter(|_| in_play.same_world(&file.stored.rules))?
            .flags();
        let words = [source.label()].into_iter().chain(flags).map(|word| shell_word(&word));
        Some(format!("qgrid compare {} --runs {}", words.collect::<Option<Vec<_>>>()?.join(" "), self.runs))
    }
}

impl Comparison {
    /// The share that is done of the experiment under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.pending().map(|pending| pending.done() as f32 / self.episodes.max(1) as f32)
    }
}

fn redesign(design: On<Design>, mut comparison: ResMut<Comparison>) {
    comparison.design = Some(Design { runs: design.runs.clamp(1, MOST_RUNS), ..design.clone() });
}

fn forget_design(_: On<OpenLevel>, mut comparison: ResMut<Comparison>) {
    comparison.design = None;
}

fn follow_algorithm(began: On<RunBegan>, mut comparison: ResMut<Comparison>, before: Option<Res<Hyperparameters>>) {
    let algorithm = began.run.settings().algorithm;
    if before.is_some_and(|before| before.algorithm != algorithm) {
        comparison.design.take_if(|design| !design.algorithms.contains(&algorithm));
    }
}

fn forget_results(_: On<WorldChanged>, mut comparison: ResMut<Comparison>) {
    comparison.results = None;
    comparison.job.cancel();
}

fn call_off(mut comparison: ResMut<Comparison>) {
    if comparison.job.pending().is_some() {
        comparison.job.cancel();
    }
}

fn debug_run(debug: On<DebugRun>, environment: Res<Environment>, mut commands: Commands) {
    commands.trigger(RunBegan::reset(&environment, debug.0));
    commands.trigger(SwitchTab(Tab::Learn));
}

fn experiment(
    comparison: ResMut<Comparison>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut background: Background,
) {
    let (Comparison { design, objection, results, job, episodes }, settings) =
        (comparison.into_inner(), **hyperparameters);
    let design = design.get_or_insert_with(|| {
        let rival = if settings.algorithm == Algorithm::QLearning { Algorithm::Sarsa } else { Algorithm::QLearning };
        Design { algorithms: vec![settings.algorithm, rival], varied: None, runs: 100 }
    });
    if let Some(finished) = job.collect(&mut background) {
        *results = Some(finished);
    }
    let experiment = design.experiment(&environment, settings);
    *objection = experiment.as_ref().err().cloned();
    let Ok(experiment) = experiment else { return job.cancel() };
    job.ask((design.clone(), settings), &background, || {
        *episodes = experiment.total_episodes();
        RunExperiment { experiment, states: environment.states() }
    });
}
