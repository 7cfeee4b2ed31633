//! Leaving the level: for another, or for good.

use std::error::Error;
use std::path::Path;

use bevy::prelude::*;

use super::requests::Departure;
use crate::game::editor::ChangeDraft;
use crate::game::level::{LevelFile, OpenLevel, Origin};
use crate::game::notice::Notice;
use crate::game::tabs::{SwitchTab, Tab};
use crate::level::{Draft, Level, builtin};
use crate::platform::files::{self, Contents};
use crate::platform::page;

const BLANK: &str = r#"(
    name: "New level",
    map: [
        ".......",
        ".......",
        "S.....G",
        ".......",
        ".......",
    ],
    tiles: {},
)
"#;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(depart);
}

fn depart(departure: On<Departure>, file: Res<LevelFile>, mut exit: MessageWriter<AppExit>, mut commands: Commands) {
    // The flags were given for the first level, and would hide another's lesson.
    let open = |contents: Result<Contents, String>, path: &Path| OpenLevel::of(contents?, path, default());
    let opened = match &*departure {
        Departure::New => blank().map_err(|error| error.to_string()),
        Departure::Open(path) => open(files::open(path).map_err(|error| error.to_string()), path),
        Departure::BuiltIn(name) => {
            let level = builtin::named(name).ok_or(format!("There is no level `{name}`."));
            open(
                level.and_then(|level| files::open_built_in(level).map_err(|error| error.to_string())),
                Path::new(name),
            )
        }
        Departure::Recover | Departure::Link(_) | Departure::Lesson => return,
        Departure::Quit => {
            // Any edits were discarded by the user, so no recovery copy of them is kept.
            commands.trigger(ChangeDraft::To(Box::new(Draft::new(file.stored.clone()))));
            exit.write(AppExit::Success);
            return;
        }
    };
    match opened {
        Ok(open) => {
            page::show_address(&if let Departure::BuiltIn(name) = &*departure {
                format!("?level={name}")
            } else {
                String::new()
            });
            commands.trigger(open);
            if *departure == Departure::New {
                commands.trigger(SwitchTab(Tab::Edit));
            }
        }
        Err(cause) => commands.trigger(Notice::failure(cause)),
    }
}

fn blank() -> Result<OpenLevel, Box<dyn Error>> {
    Ok(OpenLevel::fresh(Level::parse(BLANK, "new.ron")?, Origin::New, default())?)
}
