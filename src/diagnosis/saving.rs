//! Saving a watched loop as a run that the window plays.

use std::path::Path;
use std::sync::Arc;

use super::gymnasium::level_of;
use super::recorder::Recorder;
use super::report::Report;
use crate::files::{Output, WriteError};
use crate::grading::Numbering;
use crate::learn::{QTable, Settings};
use crate::level::Level;
use crate::mdp::State;
use crate::run::{MAX_RECORDED_CHANGES, RecordedRun, RecordedStep, Recording, Run, ValueChange, Verdict, saved};
use crate::world::World;

/// Why a loop was not saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Its world is no level, or its steps are not of that world.
    #[error("this run cannot be drawn: {0}")]
    NotDrawn(String),
    /// The file could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Writes [`replay`] to a saved run.
pub fn save(
    recorder: &Recorder,
    report: &Report,
    world: &World,
    level: Option<&Level>,
    map: Option<&[String]>,
    step_limit: Option<u64>,
    path: &Path,
) -> Result<(), SaveError> {
    let (level, run) = replay(recorder, report, world, level, map, step_limit)?;
    Ok(Output::for_saved_run(path, &[])?.finish(|out| saved::write(&level, &run, out))?)
}

/// A run that plays a loop from its first step, and the level that it is drawn on.
///
/// `world` is that of `level`, or with none, was made from the environment's `P`. `map` is a lake's `desc`.
pub fn replay(
    recorder: &Recorder,
    report: &Report,
    world: &World,
    level: Option<&Level>,
    map: Option<&[String]>,
    step_limit: Option<u64>,
) -> Result<(Level, Run), SaveError> {
    let level = level_to_draw(world, level, map).map_err(SaveError::NotDrawn)?;
    let run = on_level(recorder, report, &level, step_limit).map_err(SaveError::NotDrawn)?;
    Ok((level, run))
}

/// The level that a world is drawn as, or why there is none. The arguments are those of [`replay`].
pub fn level_to_draw(world: &World, level: Option<&Level>, map: Option<&[String]>) -> Result<Level, String> {
    match (level, world.as_table()) {
        (Some(level), _) => Ok(level.clone()),
        (None, Some(table)) => level_of(table, world.shape(), map),
        (None, None) => Err("its world is a level's, but the level was not given".into()),
    }
}

/// A level's world, and a loop's table in that world's own numbers.
pub fn table_on_level(q: &QTable, level: &Level) -> Result<(Arc<World>, QTable), String> {
    let (world, numbers) = numbered_world(q, level)?;
    let table = renumbered_table(q, &world, &numbers);
    Ok((world, table))
}

/// A level's world, and the row of a loop's table for each of its states.
fn numbered_world(q: &QTable, level: &Level) -> Result<(Arc<World>, Vec<usize>), String> {
    let (world, shape) = (Arc::new(World::new(&level.rules).map_err(|flaw| flaw.to_string())?), q.shape());
    let numbering = [Numbering::States, Numbering::Taxi]
        .into_iter()
        .find(|numbering| numbering.rows(&world) == Some(shape.states) && shape.actions == world.actions())
        .ok_or_else(|| format!("a table of {} × {} does not fit its world", shape.states, shape.actions))?;
    let numbers = numbering.numbers(&world);
    Ok((world, numbers))
}

fn renumbered_table(q: &QTable, world: &World, numbers: &[usize]) -> QTable {
    let mut table = QTable::new(world.shape(), 0.0);
    for (state, &number) in numbers.iter().enumerate() {
        world.all_actions().iter().for_each(|action| table.set(state, action, q.get(number, action)));
    }
    table
}

fn on_level(recorder: &Recorder, report: &Report, level: &Level, step_limit: Option<u64>) -> Result<Run, String> {
    let (world, numbers) = numbered_world(recorder.q(), level)?;
    let recording = renumbered(recorder.recording(), &world, &numbers)?;

    // A γ above 1 shows in the rule, but has no exact values.
    let gamma = report.gamma.filter(|gamma| (0.0..=1.0).contains(gamma));
    let graded_under = report.standing.map(|standing| standing.gamma).filter(|gamma| (0.0..=1.0).contains(gamma));
    let found = report.settings(level.settings);
    let settings = Settings {
        alpha: found.alpha.clamp(0.0, 1.0),
        gamma: gamma.or(graded_under).unwrap_or(level.settings.gamma),
        max_steps: step_limit.filter(|&limit| limit > 0),
        ..found
    };
    let mistakes = report.mistakes.iter().filter(|it| it.moment <= recording.steps.len() as u64).cloned().collect();
    let verdict =
        Verdict { summary: report.summary.clone(), rule: report.rule, knows_gamma: gamma.is_some(), mistakes };
    let recorded = RecordedRun::new(&world, recording, verdict, numbers, recorder.progress().steps())?;
    Ok(Run::replaying(world, settings, Arc::new(recorded)))
}

/// A recording in the world's own numbers. `numbers` has the loop's for each state. Rows that are no state are left out.
fn renumbered(recording: &Recording, world: &World, numbers: &[usize]) -> Result<Recording, String> {
    let (mut states, initial) =
        (vec![None; recording.initial.states()], renumbered_table(&recording.initial, world, numbers));
    numbers.iter().enumerate().for_each(|(state, &number)| states[number] = Some(state as u32));
    let (mut steps, mut changes) = (Vec::with_capacity(recording.steps.len()), Vec::new());
    let kept = recording.steps.iter().take_while(|step| step.changes_end as usize <= MAX_RECORDED_CHANGES);
    for (index, step) in kept.enumerate() {
        let unknown = |number: u32| format!("the loop was in state {number}, which no episode can reach");
        let state = states[step.state as usize].ok_or_else(|| unknown(step.state))?;
        // A level has no state for a passenger who was delivered.
        let ending = || world.outcomes(state as State, step.action).find(|(_, outcome)| outcome.link.ends());
        let next = states[step.next as usize].or_else(|| ending().map(|(_, outcome)| outcome.next as u32));
        let known = |change: &ValueChange| Some(ValueChange { state: states[change.state as usize]?, ..*change });
        changes.extend(recording.changes_of(index).iter().filter_map(known));
        let (next, changes_end) = (next.ok_or_else(|| unknown(step.next))?, changes.len() as u32);
        steps.push(RecordedStep { state, next, changes_end, ..*step });
    }
    Ok(Recording { initial, steps, changes })
}
