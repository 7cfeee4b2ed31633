//! A copy of unsaved edits, written after each one and offered at the next start. A signal, a crash and Cmd+Q all end
//! the window without asking.

use std::error::Error;
use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::requests::{Departure, FileCommand};
use crate::game::editor::{ChangeDraft, Editor};
use crate::game::level::{LevelFile, OpenLevel, Origin};
use crate::game::notice::Notice;
use crate::game::tabs::{SwitchTab, Tab};
use crate::level::{Draft, Edit, Level, Source, builtin};
use crate::platform::files::{self, Contents};
use crate::platform::storage::{LeftCopy, Storage};
use crate::platform::{Pending, Workers};

pub(super) fn plugin(app: &mut App) {
    let offer =
        |left: LeftCopy| Some((ron::from_str(&left.text).ok().filter(|copy: &Copy| copy.version == VERSION)?, left));
    let offers = app.world().resource::<Storage>().left_copies().into_iter().filter_map(offer).collect();
    app.insert_resource(Recovery { offers, is_outdated: false, writing: None })
        .add_observer(restore)
        .add_observer(discard)
        .add_systems(Last, keep_copy);
}

const VERSION: u32 = 1;

/// The stored format, as RON.
#[derive(Serialize, Deserialize)]
struct Copy {
    version: u32,
    name: String,
    home: Home,
    /// The level's text as last read or saved, and as edited.
    stored: String,
    edited: String,
}

#[derive(Serialize, Deserialize)]
enum Home {
    File(PathBuf),
    BuiltIn(String),
    SavedRun(PathBuf),
    Link,
    New,
}

#[derive(Resource)]
pub struct Recovery {
    /// Edits that earlier windows left, the newest last.
    offers: Vec<(Copy, LeftCopy)>,
    is_outdated: bool,
    writing: Option<Pending<()>>,
}

impl Recovery {
    /// The file or the name of the level whose edits are on offer.
    pub fn offer(&self) -> Option<String> {
        let (copy, _) = self.offers.last()?;
        Some(if let Home::File(path) = &copy.home { path.display().to_string() } else { copy.name.clone() })
    }

    /// Whether the edits on offer are this very page's, from before it was reloaded.
    pub fn is_own(&self) -> bool {
        self.offers.last().is_some_and(|(_, left)| left.is_own())
    }
}

impl Copy {
    /// The level as it was stored, and its draft.
    fn open(&self) -> Result<(OpenLevel, Draft), Box<dyn Error>> {
        let level = Level::parse(&self.stored, &format!("{}.ron", self.name))?;
        let mut draft = Draft::new(level.clone());
        draft.edit(Edit::Text(self.edited.clone()));
        draft.end_gesture();
        let origin = match &self.home {
            Home::File(path) => {
                let encoding =
                    if let Ok(Contents::Level(.., encoding)) = files::open(path) { encoding } else { default() };
                Origin::Level(Source::File(path.clone()), encoding)
            }
            Home::BuiltIn(name) => {
                let built_in = builtin::named(name).unwrap_or(&builtin::ALL[0]);
                Origin::Level(Source::Embedded(built_in), default())
            }
            Home::SavedRun(path) => Origin::SavedRun(path.clone()),
            Home::Link => Origin::Link,
            Home::New => Origin::New,
        };
        Ok((OpenLevel::fresh(level, origin, default())?, draft))
    }
}

fn restore(departure: On<Departure>, mut recovery: ResMut<Recovery>, storage: Res<Storage>, mut commands: Commands) {
    let Some((copy, left)) = recovery.offers.pop_if(|_| *departure == Departure::Recover) else { return };
    match copy.open() {
        Ok((open, draft)) => {
            storage.supersede(left);
            commands.trigger(open);
            commands.trigger(ChangeDraft::To(Box::new(draft)));
            commands.trigger(SwitchTab(Tab::Edit));
        }
        Err(cause) => {
            recovery.offers.push((copy, left));
            commands.trigger(Notice::failure(cause));
        }
    }
}

fn discard(command: On<FileCommand>, mut recovery: ResMut<Recovery>) {
    if let Some((_, left)) = recovery.offers.pop_if(|_| *command == FileCommand::DiscardRecovered) {
        left.discard();
    }
}

#[derive(SystemParam)]
struct Edits<'w> {
    editor: Res<'w, Editor>,
    file: Res<'w, LevelFile>,
}

impl Edits<'_> {
    /// Makes the text of their copy, or `None` if all is saved. That is slow on a large map, so it is left for later.
    fn text(&self) -> impl FnOnce() -> Option<String> + use<> {
        let home = match &self.file.origin {
            Origin::Level(Source::File(path), _) => Home::File(files::full_path(path)),
            Origin::Level(Source::Embedded(level), _) => Home::BuiltIn(level.name.into()),
            Origin::SavedRun(path) => Home::SavedRun(files::full_path(path)),
            Origin::Link | Origin::Lesson => Home::Link,
            Origin::New => Home::New,
        };
        let levels = self
            .editor
            .differs_from(&self.file.stored)
            .then(|| (self.file.stored.clone(), self.editor.without_history()));
        move || {
            let (stored, edited) = levels?;
            ron::to_string(&Copy {
                version: VERSION,
                home,
                stored: stored.to_text(),
                edited: edited.text(),
                name: stored.name,
            })
            .ok()
        }
    }
}

fn keep_copy(
    mut recovery: ResMut<Recovery>,
    edits: Edits,
    mut storage: ResMut<Storage>,
    workers: Res<Workers>,
    mut exits: MessageReader<AppExit>,
    mut commands: Commands,
) {
    if let Some(Err(cause)) = Pending::take(&mut recovery.writing) {
        commands.trigger(Notice::failure(format!("No recovery copy of your edits could be kept: {cause}")));
    }
    recovery.is_outdated |= edits.editor.is_changed() || edits.file.is_changed();
    if exits.read().count() > 0 {
        // The window is going, so there is nowhere left to show a failure.
        let _ = storage.keep_copy_now(edits.text()());
    } else if recovery.is_outdated && recovery.writing.is_none() {
        (recovery.is_outdated, recovery.writing) = (false, Some(storage.keep_copy(&workers, edits.text())));
    }
}
