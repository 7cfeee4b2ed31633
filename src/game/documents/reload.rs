//! Follows each save of the level's file.

use bevy::prelude::*;

use super::requests::Question;
use super::save::LevelSaved;
use crate::game::editor::Editor;
use crate::game::frame::Frame;
use crate::game::level::{AdoptLevel, Flags, LevelFile, OpenLevel, Origin};
use crate::level::Level;
use crate::platform::Waker;
use crate::platform::watcher::Watcher;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(watch_opened).add_observer(watch_saved).add_systems(Update, reload.in_set(Frame::Reload));
}

#[derive(Resource)]
struct Watched(Option<Watcher>);

impl Watched {
    fn new(origin: &Origin, known: &Level, waker: &Waker) -> Self {
        Self(origin.level_file().and_then(|path| Watcher::new(path, known, waker)))
    }
}

fn watch_opened(open: On<OpenLevel>, waker: Res<Waker>, mut commands: Commands) {
    commands.insert_resource(Watched::new(&open.origin, &open.level, &waker));
}

fn watch_saved(_: On<LevelSaved>, file: Res<LevelFile>, waker: Res<Waker>, mut watched: ResMut<Watched>) {
    *watched = Watched::new(&file.origin, &file.stored, &waker);
}

fn reload(
    watched: Res<Watched>,
    mut file: ResMut<LevelFile>,
    editor: Res<Editor>,
    flags: Res<Flags>,
    mut commands: Commands,
) {
    let Some(change) = watched.0.as_ref().and_then(Watcher::take_change) else { return };
    let change = change.and_then(|(level, encoding, world)| match flags.actions {
        None => Ok((level, encoding, world)),
        Some(_) => flags.compile(level, "the file").map(|(level, world)| (level, encoding, world.into())),
    });
    file.error = change.as_ref().err().cloned();
    let Ok((level, new_encoding, world)) = change else { return };
    if let Origin::Level(_, encoding) = &mut file.origin {
        *encoding = new_encoding;
    }
    if level.has_text_of(&file.stored) {
        return;
    }
    let earlier = std::mem::replace(&mut file.stored, level.clone());
    file.is_contested = editor.differs_from(&earlier);
    match file.is_contested {
        true => commands.trigger(Question::WhichToKeep),
        false => commands.trigger(AdoptLevel { level, world, is_from_editor: false }),
    }
}
