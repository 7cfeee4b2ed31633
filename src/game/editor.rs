//! The level editor's draft, and its exact policy as it is painted.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::background::{Background, JobSlot};
use super::frame::Frame;
use super::level::{AdoptLevel, LevelInPlay, OpenLevel};
use super::notice::Notice;
use super::simulation::state::Hyperparameters;
use super::simulation::tuning::Tune;
use super::tabs::Tab;
use super::view::{ViewCommand, Viewing};
use crate::jobs::{LevelAnswer, SolveDraft};
use crate::learn::{Overrides, Settings};
use crate::level::{Brush, Draft, Edit, Level, WALL};
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Preview>()
        .insert_resource(PreviewJob(JobSlot::with_patience(500)))
        .add_observer(begin_draft)
        .add_observer(follow_file)
        .add_observer(edit.run_if(in_state(Tab::Edit)))
        .add_observer(change_draft)
        .add_observer(play_draft)
        .add_systems(OnExit(Tab::Edit), (forget_preview, |mut commands: Commands| commands.trigger(PlayDraft)))
        .add_systems(Update, (drop_brush, preview).run_if(in_state(Tab::Edit)).in_set(Frame::Solve));
}

#[derive(Resource, Deref)]
pub struct Editor(Draft);

/// The draft's exact answer, or what it lacks to be a level. It may be a few strokes old.
#[derive(Resource, Default, Deref)]
pub struct Preview(Option<Result<LevelAnswer, String>>);

#[derive(Resource)]
struct PreviewJob(JobSlot<SolveDraft, Settings>);

/// What the user does in the editor.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EditCommand {
    Make(Edit),
    /// The edits since the last of these are undone together.
    EndGesture,
    Undo,
    Redo,
    /// Paint and preview the map with this number.
    ChooseMap(usize),
}

/// Changes the draft, from any tab.
#[derive(Event)]
pub(super) enum ChangeDraft {
    By(EditCommand),
    /// Makes these edits, as one gesture.
    ByAll(Vec<Edit>),
    To(Box<Draft>),
    /// It was saved, and its file holds this.
    Saved(Box<Level>),
}

/// Makes the draft the level that is learned, saved or not. A half-made one stays in the editor.
#[derive(Event)]
pub(super) struct PlayDraft;

fn begin_draft(open: On<OpenLevel>, mut commands: Commands) {
    commands.insert_resource(Editor(Draft::new(open.level.clone())));
    commands.run_system_cached(forget_preview);
}

fn follow_file(adopt: On<AdoptLevel>, mut editor: ResMut<Editor>) {
    if !adopt.is_from_editor {
        editor.0 = Draft::new(adopt.level.clone());
    }
}

fn edit(command: On<EditCommand>, mut commands: Commands) {
    commands.trigger(ChangeDraft::By(command.clone()));
}

/// A setting that changes with the draft is put in force at once, so that every tab has the same one.
fn change_draft(
    change: On<ChangeDraft>,
    mut editor: ResMut<Editor>,
    hyperparameters: Res<Hyperparameters>,
    mut commands: Commands,
) {
    let before = editor.level().settings;
    match &*change {
        ChangeDraft::By(EditCommand::EndGesture) => editor.bypass_change_detection().0.end_gesture(),
        ChangeDraft::By(EditCommand::Make(edit)) => editor.0.edit(edit.clone()),
        ChangeDraft::By(EditCommand::Undo) => editor.0.undo(),
        ChangeDraft::By(EditCommand::Redo) => editor.0.redo(),
        ChangeDraft::By(EditCommand::ChooseMap(number)) => editor.0.choose_map(*number),
        ChangeDraft::ByAll(edits) => {
            editor.0.end_gesture();
            edits.iter().for_each(|edit| editor.0.edit(edit.clone()));
            editor.0.end_gesture();
        }
        ChangeDraft::Saved(level) => editor.0.saved_as(Level::clone(level)),
        ChangeDraft::To(draft) => editor.0 = Draft::clone(draft),
    }
    commands.trigger(Tune(Overrides::between(&before, &editor.level().settings).apply(**hyperparameters)));
}

fn play_draft(_: On<PlayDraft>, editor: Res<Editor>, in_play: Res<LevelInPlay>, mut commands: Commands) {
    if *editor.level() == **in_play {
        return;
    }
    match World::new(&editor.level().rules).map(Arc::new) {
        Ok(world) => commands.trigger(AdoptLevel { level: editor.level().clone(), world, is_from_editor: true }),
        Err(flaw) => commands.trigger(Notice::failure(format!(
            "Your edits are not in play, because {}. They are still under Edit.",
            flaw.in_editor()
        ))),
    }
}

/// A brush goes with its tile, and half a teleport with the map that it was begun on.
fn drop_brush(viewing: Res<Viewing>, editor: Res<Editor>, mut commands: Commands) {
    let brush = match viewing.brush {
        Brush::Paint(symbol) if symbol != WALL && !editor.rules().tiles.contains_key(&symbol) => Brush::default(),
        Brush::Teleport(Some(_)) if editor.is_changed() => Brush::Teleport(None),
        _ => return,
    };
    commands.trigger(ViewCommand::Brush(brush));
}

fn forget_preview(mut preview: ResMut<Preview>, mut job: ResMut<PreviewJob>) {
    preview.0 = None;
    job.0.cancel();
}

fn preview(
    mut preview: ResMut<Preview>,
    mut job: ResMut<PreviewJob>,
    editor: Res<Editor>,
    hyperparameters: Res<Hyperparameters>,
    mut background: Background,
) {
    if let Some(answer) = job.0.collect(&mut background) {
        preview.0 = Some(answer);
    }
    if editor.is_changed() {
        job.0.outdate();
    }
    let settings = **hyperparameters;
    job.0.ask(settings, &background, || SolveDraft {
        rules: editor.level().rules.clone(),
        at_step: editor.map_step(),
        settings,
    });
}
