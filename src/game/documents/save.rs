//! Saving the level, or giving up its edits.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::requests::{Document, Question, Written};
use crate::game::editor::{ChangeDraft, Editor, PlayDraft};
use crate::game::level::{AdoptLevel, LevelFile, Origin};
use crate::game::simulation::state::Hyperparameters;
use crate::level::{Draft, Encoding, Level, Source};
use crate::platform::files::{self, Contents, Purpose};
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save).add_observer(save_as).add_observer(discard_edits);
}

/// Saves to the level's own file, or asks the question that stands in the way.
#[derive(Event)]
pub(super) struct SaveLevel {
    /// Whether the user has chosen the edits over what the file holds now.
    pub may_overwrite: bool,
}

/// Saves the draft with the settings in force, and makes that file the level's own.
#[derive(Event)]
pub(super) struct SaveLevelAs(pub PathBuf);

/// The level's file is as [`LevelFile`] now says.
#[derive(Event)]
pub(super) struct LevelSaved;

#[derive(Event)]
pub(super) struct DiscardEdits;

fn save(save: On<SaveLevel>, file: Res<LevelFile>, mut commands: Commands) {
    let Some(path) = file.origin.level_file() else {
        return commands.trigger(Question::WhereToWrite(Document::Level));
    };
    // The file may be broken, or saved too lately for the watcher to have seen it.
    let is_as_known = !files::exists(path)
        || matches!(files::open(path), Ok(Contents::Level(_, level, _)) if level.has_text_of(&file.stored));
    match (is_as_known && !file.is_contested) || save.may_overwrite {
        true => commands.trigger(SaveLevelAs(path.into())),
        false => commands.trigger(Question::WhichToKeep),
    }
}

fn save_as(
    save: On<SaveLevelAs>,
    editor: Res<Editor>,
    hyperparameters: Res<Hyperparameters>,
    mut file: ResMut<LevelFile>,
    mut commands: Commands,
) {
    if let Some(mistake) = editor.mistake() {
        let outcome = Err(format!("Not saved, because the text has a mistake. Your edits are still here.\n{mistake}"));
        return commands.trigger(Written { path: save.0.clone(), outcome });
    }
    let mut draft = editor.level().clone();
    draft.settings = **hyperparameters;
    let encoding = if let Origin::Level(_, encoding) = file.origin { encoding } else { default() };
    let outcome = write(&draft, encoding, &save.0, file.origin.saved_run()).map(|(level, world)| {
        let remark =
            file.unsaved_settings(&level.settings).map_or(String::new(), |settings| format!(", with {settings}"));
        *file = LevelFile::new(level.clone(), Origin::Level(Source::File(save.0.clone()), encoding));
        commands.trigger(LevelSaved);
        commands.trigger(ChangeDraft::Saved(Box::new(level.clone())));
        commands.trigger(AdoptLevel { level, world: Arc::new(world), is_from_editor: true });
        remark
    });
    commands.trigger(Written { path: save.0.clone(), outcome: outcome.map_err(|cause| cause.to_string()) });
}

/// Returns the level as its file now holds it.
fn write(
    draft: &Level,
    encoding: Encoding,
    path: &Path,
    keep: Option<&Path>,
) -> Result<(Level, World), Box<dyn Error>> {
    let world = World::new(&draft.rules)
        .map_err(|flaw| format!("Not saved, because {}. Your edits are still here.", flaw.in_editor()))?;
    let text = draft.to_text();
    // Reading it back first means that a file which would not load is never written.
    let mut level = Level::parse(&text, &path.to_string_lossy())?;
    level.name.clone_from(&draft.name);
    files::write(path, Purpose::Level, keep, |out| out.write_all(&encoding.encode(&text)))?;
    Ok((level, world))
}

fn discard_edits(_: On<DiscardEdits>, mut file: ResMut<LevelFile>, mut commands: Commands) {
    file.is_contested = false;
    commands.trigger(ChangeDraft::To(Box::new(Draft::new(file.stored.clone()))));
    commands.trigger(PlayDraft);
}
