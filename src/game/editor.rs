//! The level editor's state: the draft, and its exact policy as it is painted.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::simulation::Tuning;
use super::stage::{self, Stage};
use super::task::{Latest, Waker};
use super::truth::Answer;
use super::{Frame, Mode, commands};
use crate::findings;
use crate::learn::Settings;
use crate::level::{Draft, Edit, Flaw, Level};
use crate::solve::{self, Budget};
use crate::world::World as Grid;

pub(super) fn plugin(app: &mut App) {
    let is_editing = resource_equals(Mode::Edit);
    app.init_resource::<Editor>().add_systems(Update, preview.run_if(is_editing).in_set(Frame::Background));
}

#[derive(Clone, Debug, PartialEq)]
pub enum EditCommand {
    Make(Edit),
    EndGesture,
    Undo,
    Redo,
}

#[derive(Resource, Default)]
pub struct Editor {
    draft: Option<Draft>,
    /// Changes with each edit.
    pub version: u64,
    /// By version and settings: the draft's exact answer, or what it lacks. `None` was called off.
    preview: Latest<(u64, Settings), Option<Result<Answer, Flaw>>>,
}

impl Editor {
    pub fn draft(&self) -> &Draft {
        self.draft.as_ref().expect("a level is always open")
    }

    /// The latest preview, which may be a few strokes old.
    pub fn preview(&self) -> Option<&Result<Answer, Flaw>> {
        self.preview.latest()?.1.as_ref()
    }

    pub(super) fn start_from(&mut self, level: &Level) {
        *self = Self { draft: Some(Draft::new(level.clone())), version: self.version + 1, preview: default() };
    }

    pub(super) fn is_working(&self) -> bool {
        self.preview.is_working()
    }
}

pub(super) fn carry_out(world: &mut World, command: EditCommand) {
    if *world.resource::<Mode>() != Mode::Edit {
        return;
    }
    match command {
        EditCommand::EndGesture => world.resource_mut::<Editor>().draft.iter_mut().for_each(Draft::end_gesture),
        EditCommand::Make(edit) => change(world, |draft| draft.edit(edit)),
        EditCommand::Undo => change(world, Draft::undo),
        EditCommand::Redo => change(world, Draft::redo),
    }
}

/// Changes the draft. A setting that changes with it is put in force at once, so that every tab has the same one.
pub(super) fn change(world: &mut World, change: impl FnOnce(&mut Draft)) {
    let Editor { draft: Some(draft), version, .. } = world.resource_mut::<Editor>().into_inner() else { return };
    let before = draft.level().settings;
    change(draft);
    *version += 1;
    let after = draft.level().settings;
    let in_force = world.resource::<Stage>().in_force(world.resource::<Tuning>());
    commands::tune(world, stage::changed_alike(in_force, &before, &after));
}

/// Makes the draft the level that is learned, saved or not. A half-made one stays in the editor.
pub(super) fn put_draft_in_play(world: &mut World) {
    let mut editor = world.resource_mut::<Editor>();
    editor.preview = default();
    let level = editor.draft().level().clone();
    if level != world.resource::<Stage>().level
        && let Ok(grid) = Grid::new(&level.rules)
    {
        // Its settings were put in force as they were edited, and others may have been chosen since.
        world.resource_mut::<Stage>().level.settings = level.settings;
        stage::adopt(world, level, Arc::new(grid));
    }
}

fn preview(editor: ResMut<Editor>, stage: Res<Stage>, tuning: Res<Tuning>, waker: Res<Waker>) {
    let Editor { draft: Some(draft), version, preview } = editor.into_inner() else { return };
    let settings = stage.in_force(&tuning);
    preview.ask((*version, settings), Duration::from_millis(500), &waker, || {
        let rules = draft.level().rules.clone();
        move |called_off| {
            let grid = match Grid::new(&rules) {
                Ok(grid) => Arc::new(grid),
                Err(flaw) => return Some(Err(flaw)),
            };
            let budget = &mut Budget::unlimited().until(called_off);
            let solution = Arc::new(solve::solve(&grid, settings.gamma, budget).ok()?);
            Some(Ok(Answer { findings: findings::of_level(&solution, &settings, budget).ok()?, solution, soft: None }))
        }
    });
}
