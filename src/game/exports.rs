//! Writes what is on screen to a file.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;

use bevy::prelude::*;

use super::Mode;
use super::documents::Document;
use super::editor::Editor;
use super::lab::Lab;
use super::planning::Planning;
use super::simulation::{Brain, Environment, Stats, Table, Tuning, with_parts};
use super::stage::{Origin, Stage};
use super::timeline::Timeline;
use super::truth::Truth;
use super::view::View;
use crate::export::{json, plot, tables};
use crate::files::Output;
use crate::learn::Learner;
use crate::run::saved;
use crate::solve::{Phase, Solution};
use crate::world::World as Grid;

const NOT_READY: &str = "That is still being worked out; try again in a moment.";

pub(super) fn write(world: &mut World, document: Document, path: &Path) -> Result<(), Box<dyn Error>> {
    let run = (document == Document::Run).then(|| with_parts(world, |parts, _, _| parts.to_run()));
    let (stage, grid, timeline) =
        (world.resource::<Stage>(), &world.resource::<Environment>().0, world.resource::<Timeline>());
    let summaries =
        || world.resource::<Lab>().results(stage).map(|results| &results.summaries).ok_or("There are no results yet.");
    let came_from = match &stage.origin {
        Origin::SavedRun(saved) if run.is_none() => Some(saved.as_path()),
        origin => origin.level_file(),
    };
    let start = if run.is_some() { Output::for_saved_run } else { Output::for_results };
    let file = start(path, came_from.as_slice())?;
    Ok(match (document, run) {
        (_, Some(mut run)) => {
            run.settings.episodes = stage.episodes;
            file.finish(|out| saved::write(&stage.level, &run, out))
        }
        (Document::Curve, _) => {
            file.finish(|out| tables::curve(timeline.furthest(world.resource::<Stats>()).curve(), out))
        }
        (Document::GreedyValues, _) => {
            file.finish(|out| tables::grades(timeline.grades.under(world.resource::<Tuning>().gamma), out))
        }
        (Document::QTable(view), _) => file.finish(|out| action_values(world, view, out)),
        (Document::ComparisonTable, _) => {
            let summaries = summaries()?;
            file.finish(|out| tables::comparison(summaries, grid.cells(), out))
        }
        (Document::ComparisonPlot(measure), _) => {
            let (summaries, format) = (summaries()?, plot::Format::of(path)?);
            file.finish(|out| plot::write(&stage.level.name, summaries, measure, format, out))
        }
        _ if *world.resource::<Mode>() == Mode::Edit => {
            let draft =
                Grid::new(&world.resource::<Editor>().draft().level().rules).map_err(|flaw| flaw.in_editor())?;
            file.finish(|out| json::write(&json::transitions(&draft), out))
        }
        _ => file.finish(|out| json::write(&json::transitions(grid), out)),
    }?)
}

fn action_values(world: &World, view: View, out: &mut dyn Write) -> io::Result<()> {
    let (grid, q, answer) =
        (world.resource::<Environment>(), world.resource::<Table>(), world.resource::<Truth>().answer());
    let not_ready = || io::Error::other(NOT_READY);
    let exact = |solution: &Solution, out| {
        tables::action_values(solution.values.world(), |state| solution.values.q(state), out)
    };
    let reference = || {
        let is_soft = matches!(view, View::SoftExact | View::SoftError);
        answer
            .and_then(|answer| if is_soft { answer.soft.as_ref() } else { Some(&answer.solution) })
            .ok_or_else(not_ready)
    };
    match (*world.resource::<Mode>(), view) {
        (Mode::Plan, _) => {
            let planner = world.resource::<Planning>().planner.as_ref().ok_or_else(not_ready)?;
            let has_swept = planner.progress().phase != Phase::Start;
            tables::action_values(
                grid,
                |state| if has_swept { planner.backup(state).action_values } else { [0.0; 4] },
                out,
            )
        }
        (Mode::Edit, _) => {
            let preview = world.resource::<Editor>().preview().ok_or_else(not_ready)?;
            exact(&preview.as_ref().map_err(|flaw| io::Error::other(flaw.in_editor()))?.solution, out)
        }
        (_, View::Exact | View::SoftExact) => exact(reference()?, out),
        (_, View::Error | View::SoftError) => {
            let exact = &reference()?.values;
            tables::action_values(grid, |state| std::array::from_fn(|it| q.values(state)[it] - exact.q(state)[it]), out)
        }
        (_, View::Visits) => tables::action_values(grid, |state| q.tries(state), out),
        (_, View::Table(index)) => {
            let table = world.resource::<Brain>().inner().tables.ok_or_else(not_ready)?[index];
            tables::action_values(grid, |state| table.values(state), out)
        }
        (_, View::Learned | View::Values) => tables::q_table(grid, q, out),
    }
}
