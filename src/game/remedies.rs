//! Applying the remedy that a finding offers.

use bevy::prelude::*;

use super::editor::{ChangeDraft, Editor, PlayDraft};
use super::playback::{PlaybackCommand, SetPause};
use super::simulation::state::Hyperparameters;
use super::simulation::tuning::Tune;
use super::tabs::Tab;
use crate::findings::Change;
use crate::level::Edit;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(apply);
}

#[derive(Event)]
pub(super) struct ApplyRemedy(pub Change);

/// Under Learn, the run is then made as its trial was: from the start, unless only the episodes changed.
fn apply(
    remedy: On<ApplyRemedy>,
    tab: Res<State<Tab>>,
    editor: Res<Editor>,
    hyperparameters: Res<Hyperparameters>,
    mut commands: Commands,
) {
    let Change { settings: changes, edits } = &remedy.0;
    let settings = changes.apply(**hyperparameters);
    let in_draft = (*tab == Tab::Edit).then(|| Edit::Settings(Box::new(changes.apply(editor.level().settings))));
    commands.trigger(ChangeDraft::ByAll(edits.iter().cloned().chain(in_draft).collect()));
    commands.trigger(Tune(settings));
    if *tab == Tab::Learn {
        commands.trigger(PlayDraft);
        if !edits.is_empty() || !settings.learns_as(&hyperparameters) {
            commands.trigger(PlaybackCommand::Reset);
        }
        commands.trigger(SetPause(None));
    }
}
