//! Leaving the level: for another, or for good.

use std::path::Path;

use bevy::prelude::*;

use super::requests::Departure;
use crate::game::editor::ChangeDraft;
use crate::game::level::{LevelFile, OpenLevel};
use crate::game::notice::Notice;
use crate::level::{Draft, builtin};
use crate::platform::{files, page};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(depart);
}

fn depart(departure: On<Departure>, file: Res<LevelFile>, mut exit: MessageWriter<AppExit>, mut commands: Commands) {
    let (contents, path) = match &*departure {
        Departure::Open(path) => (files::open(path).map_err(|error| error.to_string()), path.as_path()),
        Departure::BuiltIn(name) => {
            let level = builtin::named(name).ok_or(format!("There is no level `{name}`."));
            (level.and_then(|level| files::open_built_in(level).map_err(|error| error.to_string())), Path::new(name))
        }
        Departure::Recover | Departure::Link(_) => return,
        Departure::Quit => {
            // Any edits were discarded by the user, so no recovery copy of them is kept.
            commands.trigger(ChangeDraft::To(Box::new(Draft::new(file.stored.clone()))));
            exit.write(AppExit::Success);
            return;
        }
    };
    // The flags were given for the first level, and would hide another's lesson.
    match contents.and_then(|contents| OpenLevel::of(contents, path, default())) {
        Ok(open) => {
            page::show_address(&if let Departure::BuiltIn(name) = &*departure {
                format!("?level={name}")
            } else {
                String::new()
            });
            commands.trigger(open);
        }
        Err(cause) => commands.trigger(Notice::failure(cause)),
    }
}
