//! Writes the run, or what is on screen, to a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::requests::{Document, Written};
use crate::drawing::shown::Shown;
use crate::experiment::Figure;
use crate::export::comparison::Report;
use crate::export::{json, plot, tables};
use crate::game::comparison::Comparison;
use crate::game::curves::Curves;
use crate::game::editor::Editor;
use crate::game::level::{LevelFile, LevelInPlay};
use crate::game::shown::ShownValues;
use crate::game::simulation::state::{Environment, Hyperparameters, Learner, QTable, RunState, Statistics};
use crate::game::simulation::timeline::Timeline;
use crate::game::tabs::Tab;
use crate::game::view::View;
use crate::grading::Submission;
use crate::learn::Learner as _;
use crate::mdp::PerAction;
use crate::platform::files::{self, Purpose};
use crate::run::saved;
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(export);
}

#[derive(Event)]
pub(super) struct Export {
    pub document: Document,
    pub path: PathBuf,
}

fn export(export: On<Export>, sources: Sources, file: Res<LevelFile>, mut commands: Commands) {
    let Export { document, path } = &*export;
    let (purpose, keep) = match document {
        Document::Run => (Purpose::SavedRun, file.origin.level_file()),
        _ => (Purpose::Results, file.origin.level_file().or(file.origin.saved_run())),
    };
    let outcome = files::write(path, purpose, keep, |out| sources.write(*document, path, out));
    commands.trigger(Written {
        path: path.clone(),
        outcome: outcome.map(|()| String::new()).map_err(|cause| cause.to_string()),
    });
}

#[derive(SystemParam)]
struct Sources<'w, 's> {
    tab: Res<'w, State<Tab>>,
    level: Res<'w, LevelInPlay>,
    editor: Res<'w, Editor>,
    environment: Res<'w, Environment>,
    hyperparameters: Res<'w, Hyperparameters>,
    run: RunState<'w, 's>,
    q: Res<'w, QTable>,
    learner: Res<'w, Learner>,
    statistics: Res<'w, Statistics>,
    timeline: Res<'w, Timeline>,
    curves: Res<'w, Curves>,
    comparison: Res<'w, Comparison>,
    values: ShownValues<'w>,
}

impl Sources<'_, '_> {
    fn write(&self, document: Document, path: &Path, out: &mut dyn Write) -> io::Result<()> {
        let compared = || self.comparison.results.as_ref().zip(self.comparison.shown.as_ref()).ok_or_else(not_ready);
        match document {
            Document::Level => out.write_all(self.level.to_text().as_bytes()),
            Document::Run => saved::write(&self.level, &self.run.to_run(**self.hyperparameters), out),
            Document::Curve => tables::curve(self.timeline.furthest(&self.statistics).curve(), out),
            Document::GreedyValues => tables::grades(self.curves.grades.under(self.hyperparameters.gamma), out),
            Document::QTable(view) => self.write_action_values(view, out),
            Document::ComparisonTable => {
                let ((summaries, shown), places) = (compared()?, self.environment.places());
                Report { summaries, places, measure: shown.measure, against: shown.look.against() }.write_csv(out)
            }
            Document::ComparisonPlot(measure) => {
                let (summaries, shown) = compared()?;
                summaries.iter().all(|summary| summary.has(measure)).then_some(()).ok_or_else(not_ready)?;
                let figure = Figure::new(&self.level.name, self.environment.first(), summaries, measure, &shown.look);
                plot::write(&figure, plot::Format::of(path).map_err(io::Error::other)?, out)
            }
            Document::Transitions if *self.tab == Tab::Edit => {
                let draft =
                    World::new(&self.editor.level().rules).map_err(|flaw| io::Error::other(flaw.in_editor()))?;
                json::write(&json::transitions(Arc::new(draft).at_step(self.editor.map_step())), out)
            }
            Document::Transitions => json::write(&json::transitions(&self.environment), out),
        }
    }

    fn write_action_values(&self, view: View, out: &mut dyn Write) -> io::Result<()> {
        let world = &self.environment;
        match self.values.in_view(view).ok_or_else(not_ready)? {
            Shown::Values(q) if self.learner.about().estimates.is_of_states() => {
                tables::state_values(world, |state| self.learner.state_value(q, state), out)
            }
            Shown::OwnExact(exact) => tables::state_values(world, |state| exact[state], out),
            Shown::OwnError(exact) => {
                tables::state_values(world, |state| self.learner.state_value(&self.q, state) - exact[state], out)
            }
            Shown::Learned(q) | Shown::Values(q) => tables::q_table(world, q, out),
            Shown::Table(q) => tables::action_values(world, |state| q.values(state), out),
            Shown::Visits(q) => tables::action_values(world, |state| q.tries(state), out),
            Shown::Exact(exact) | Shown::Solved(exact) => {
                tables::action_values(exact.values.world(), |state| exact.values.q(state), out)
            }
            Shown::Evaluated(values) => tables::action_values(world, |state| values.q(state), out),
            Shown::Error(q, exact) => tables::action_values(world, |state| Shown::errors(q, exact, state), out),
            Shown::Plan(planner) => tables::action_values(world, |state| planner.backup(state).action_values, out),
            Shown::Submitted(Submission { q: Some(q), .. }) => {
                tables::action_values(world, |state| q.values(state), out)
            }
            Shown::Submitted(Submission { policy, .. }) => {
                let chances = |state| PerAction::from_fn(world.actions(), |action| policy.chance(state, action));
                tables::action_values(world, chances, out)
            }
        }
    }
}

fn not_ready() -> io::Error {
    io::Error::other("there are no such values yet")
}
