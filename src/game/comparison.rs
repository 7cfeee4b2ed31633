//! The Compare tab's experiment, run again in the background whenever its design or the settings change.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::background::{Background, JobSlot};
use super::frame::Frame;
use super::level::{LevelFile, LevelInPlay, OpenLevel, Origin};
use super::simulation::state::{Environment, Hyperparameters, RunBegan, WorldChanged};
use super::tabs::{SwitchTab, Tab};
use super::view::Viewing;
use crate::experiment::{Experiment, Figure, Look, MOST_SMOOTHED, Measure, Row, Summary, Sweep, lines, results_table};
use crate::export::marker::MARKERS;
use crate::jobs::RunExperiment;
use crate::learn::{Algorithm, Field, Settings, Value};
use crate::level::Rules;
use crate::words::shell_word;

pub(super) fn plugin(app: &mut App) {
    let job = JobSlot::with_patience(50);
    app.insert_resource(Comparison { design: None, objection: None, results: None, shown: None, job, work: 0 })
        .add_observer(redesign)
        .add_observer(forget_design)
        .add_observer(follow_algorithm)
        .add_observer(forget_results)
        .add_observer(debug_run)
        .add_systems(OnExit(Tab::Compare), call_off)
        .add_systems(Update, experiment.run_if(in_state(Tab::Compare)).in_set(Frame::Solve));
}

/// More curves than this cannot be told apart.
const MOST_CURVES: usize = MARKERS;
/// Each has a row of the table, and a map.
const MOST_COMBINATIONS: usize = 300;
pub const MOST_RUNS: u64 = 10_000;
pub const MOST_STEPS: u64 = 1_000_000_000;

/// What to compare. The other settings are those in force.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub algorithms: Vec<Algorithm>,
    /// The name of a setting to try several values of, and the values as typed.
    pub varied: Option<(String, String)>,
    pub runs: u64,
    /// A second such setting.
    #[serde(default)]
    pub also_varied: Option<(String, String)>,
    /// The length of a run, in place of its episodes.
    #[serde(default)]
    pub steps: Option<u64>,
    #[serde(default)]
    pub look: Look,
}

#[derive(Resource)]
pub struct Comparison {
    /// Drawn up from the run when the tab is first shown.
    pub design: Option<Design>,
    /// Why the design cannot be run.
    pub objection: Option<String>,
    /// They may be of a slightly older design.
    pub results: Option<Vec<Summary>>,
    pub shown: Option<Presented>,
    job: JobSlot<RunExperiment, (Design, Settings, Measure)>,
    /// The episodes or steps that the job has to do.
    work: u64,
}

/// The results, ready to draw.
pub struct Presented {
    pub measure: Measure,
    pub look: Look,
    pub figure: Figure,
    pub table: Vec<Row>,
}

/// Opens one of the compared runs under Learn.
#[derive(Event)]
pub(super) struct DebugRun(pub Settings);

impl Design {
    pub fn varied(&self) -> impl Iterator<Item = &(String, String)> {
        self.varied.iter().chain(&self.also_varied)
    }

    /// The settings that have several values, and so can go on the x-axis.
    pub fn axes(&self, in_force: &Settings) -> Vec<&'static Field> {
        let lists = self.sweep(in_force, in_force).unwrap_or_default().0;
        lists.into_iter().filter(|(_, values)| values.len() > 1).map(|(field, _)| field).collect()
    }

    /// Those of its choices for the figure that apply.
    pub fn look(&self, in_force: &Settings) -> Look {
        let against = self.look.against().filter(|field| self.axes(in_force).contains(field));
        let smooth = self.look.smooth.filter(|_| against.is_none());
        Look { against: against.map(|field| field.name.into()), smooth, ..self.look.clone() }
    }

    /// The lists of values that differ from the `base` settings.
    fn sweep(&self, in_force: &Settings, base: &Settings) -> Result<Sweep, String> {
        if self.algorithms.is_empty() {
            return Err("Pick at least one algorithm.".into());
        }
        let mut lists = Vec::new();
        for field in Field::ALL {
            let values: Vec<Value> = match self.varied().find(|(name, _)| name == field.name) {
                _ if field == Field::ALGORITHM => {
                    self.algorithms.iter().map(|it| Value::Name(it.about().flag)).collect()
                }
                _ if field == Field::EPISODES && self.steps.is_some() => continue,
                Some((_, typed)) if !typed.trim().is_empty() => {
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

    fn experiment(
        &self,
        environment: &Environment,
        settings: Settings,
        measure: Measure,
    ) -> Result<Experiment, String> {
        let combinations =
            self.sweep(&settings, &settings)?.combinations(settings).map_err(|error| error.to_string())?;
        let too_many = |size: usize, most: usize, what: &str, advice: &str| match size > most {
            true => Err(format!(
                "That is {size} {what}. The window shows up to {most}; {advice}`qgrid compare` takes more."
            )),
            false => Ok(()),
        };
        too_many(combinations.len(), MOST_COMBINATIONS, "combinations", "")?;
        let against = self.look(&settings).against();
        if combinations.len() > MOST_CURVES {
            let advice = if against.is_none() { "put a setting on the x-axis above, or " } else { "" };
            too_many(lines(&combinations, against).len(), MOST_CURVES, "curves", advice)?;
        }
        Experiment::measuring(measure, self.steps, environment.first().clone(), combinations, self.runs)
            .map(|experiment| experiment.following(environment.given_policy()))
            .map_err(|error| error.to_string())
    }

    /// The `qgrid compare` command that gives the same results and figure, if the rules in play are those of a file.
    pub fn command(&self, file: &LevelFile, in_play: &Rules, in_force: &Settings, measure: Measure) -> Option<String> {
        let Origin::Level(source, _) = &file.origin else { return None };
        let mut flags = self
            .sweep(in_force, &file.stored.settings)
            .ok()
            .filter(|_| in_play.same_world(&file.stored.rules))?
            .flags();
        flags.extend(["--runs".into(), self.runs.to_string()]);
        flags.extend(self.steps.into_iter().flat_map(|steps| ["--steps".into(), steps.to_string()]));
        flags.extend(
            (measure != Measure::default()).then(|| ["--measure".into(), measure.flag()]).into_iter().flatten(),
        );
        flags.extend(self.look(in_force).flags());
        let words = [source.label()].into_iter().chain(flags).map(|word| shell_word(&word));
        Some(format!("qgrid compare {}", words.collect::<Option<Vec<_>>>()?.join(" ")))
    }
}

impl Comparison {
    /// The share that is done of the experiment under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.pending().map(|pending| pending.done() as f32 / self.work.max(1) as f32)
    }
}

fn redesign(design: On<Design>, mut comparison: ResMut<Comparison>) {
    let (runs, steps) = (design.runs.clamp(1, MOST_RUNS), design.steps.map(|steps| steps.clamp(1, MOST_STEPS)));
    let look = Look { smooth: design.look.smooth.map(|window| window.clamp(1, MOST_SMOOTHED)), ..design.look.clone() };
    comparison.design = Some(Design { runs, steps, look, ..design.clone() });
}

fn forget_design(_: On<OpenLevel>, mut comparison: ResMut<Comparison>) {
    comparison.design = None;
}

fn follow_algorithm(began: On<RunBegan>, mut comparison: ResMut<Comparison>, before: Option<Res<Hyperparameters>>) {
    // The run may bring another policy to predict.
    comparison.job.outdate();
    let algorithm = began.run.settings().algorithm;
    if before.is_some_and(|before| before.algorithm != algorithm) {
        comparison.design.take_if(|design| !design.algorithms.contains(&algorithm));
    }
}

fn forget_results(_: On<WorldChanged>, mut comparison: ResMut<Comparison>) {
    (comparison.results, comparison.shown) = (None, None);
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
    level: Res<LevelInPlay>,
    viewing: Res<Viewing>,
    mut background: Background,
) {
    let (Comparison { design, objection, results, shown, job, work }, settings) =
        (comparison.into_inner(), **hyperparameters);
    let design = design.get_or_insert_with(|| {
        let rival = if settings.algorithm == Algorithm::QLearning { Algorithm::Sarsa } else { Algorithm::QLearning };
        let algorithms = vec![settings.algorithm, rival];
        Design { algorithms, varied: None, runs: 100, also_varied: None, steps: None, look: Look::default() }
    });
    let (measure, look) = (viewing.measure, design.look(&settings));
    if let Some(finished) = job.collect(&mut background) {
        (*results, *shown) = (Some(finished), None);
    }
    let experiment = design.experiment(&environment, settings, measure);
    *objection = experiment.as_ref().err().cloned();
    let Ok(experiment) = experiment else { return job.cancel() };
    // Neither the look nor a measure that every experiment has needs new runs.
    let gathered = if measure.is_free() { Measure::default() } else { measure };
    job.ask((Design { look: Look::default(), ..design.clone() }, settings, gathered), &background, || {
        *work = experiment.total_work();
        RunExperiment { experiment, states: environment.states() }
    });
    let is_stale = |shown: &Presented| job.pending().is_none() && (shown.measure != measure || shown.look != look);
    let summaries = results.as_ref().filter(|summaries| summaries.iter().all(|summary| summary.has(measure)));
    if let Some(summaries) = summaries.filter(|_| shown.as_ref().is_none_or(is_stale)) {
        let figure = Figure::new(&level.name, environment.first(), summaries, measure, &look);
        *shown = Some(Presented { measure, look, figure, table: results_table(summaries, measure) });
    }
}
