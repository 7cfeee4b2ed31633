//! The level in play: opening one, and taking on a new version of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::simulation::state::{Beginning, Environment, Hyperparameters, RunBegan, RunState, WorldChanged};
use super::simulation::tuning::Tune;
use crate::learn::{Field, Overrides, Settings};
use crate::level::{Actions, Encoding, Flaw, Level, LevelError, Source};
use crate::platform::files::Contents;
use crate::run::Run;
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<KeepsTable>().add_observer(open).add_observer(adopt).add_observer(keep_table);
}

/// The level being learned. It differs from the file's while unsaved edits are in play.
#[derive(Resource, Deref)]
pub struct LevelInPlay(Level);

/// The level's file, or whatever else it came from.
#[derive(Resource)]
pub struct LevelFile {
    /// The level as last read or saved.
    pub stored: Level,
    pub origin: Origin,
    /// Why the file cannot be read now.
    pub error: Option<LevelError>,
    /// Whether the file has changed under unsaved edits, so that saving them would lose that change.
    pub is_contested: bool,
}

/// The flags that the level was opened with. They hold through its reloads.
#[derive(Resource, Clone, Default, Deref)]
pub struct Flags {
    #[deref]
    pub settings: Overrides,
    pub actions: Option<Actions>,
}

/// Whether what was learned outlives a change of the level.
#[derive(Resource, Default, Deref)]
pub struct KeepsTable(bool);

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Level(Source, Encoding),
    SavedRun(PathBuf),
    Link,
    Lesson,
    /// File → New, until it is saved.
    New,
}

/// Puts another level in play, with the run to begin from.
#[derive(Event)]
pub struct OpenLevel {
    pub level: Level,
    pub origin: Origin,
    pub flags: Flags,
    pub run: Arc<Run>,
}

/// Takes on a new version of the level. Learning goes on unless that changes the rules or the settings in force.
#[derive(Event)]
pub(super) struct AdoptLevel {
    pub level: Level,
    pub world: Arc<World>,
    /// Whether it comes from the editor, whose settings are put in force as they are edited.
    pub is_from_editor: bool,
}

#[derive(Event)]
pub(super) struct KeepTable(pub bool);

impl Origin {
    /// The level's own file, if it has one.
    pub fn level_file(&self) -> Option<&Path> {
        if let Self::Level(source, _) = self { source.path() } else { None }
    }

    pub fn saved_run(&self) -> Option<&Path> {
        if let Self::SavedRun(path) = self { Some(path) } else { None }
    }
}

impl Flags {
    /// A level with these actions, and its world. `file` names it in an error.
    pub(super) fn compile(&self, level: Level, file: &str) -> Result<(Level, World), LevelError> {
        let level = level.with_actions(self.actions.as_ref(), file)?;
        World::of_level(&level, file).map(|world| (level, world))
    }
}

impl LevelInPlay {
    /// Its name, made safe for a file's.
    pub fn file_stem(&self) -> String {
        let words: Vec<&str> =
            self.name.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "level".into() } else { words.join("-").to_lowercase().chars().take(40).collect() }
    }
}

impl LevelFile {
    pub(super) fn new(stored: Level, origin: Origin) -> Self {
        Self { stored, origin, error: None, is_contested: false }
    }

    /// In words, those of the settings that differ from the file's, if any do.
    pub fn unsaved_settings(&self, settings: &Settings) -> Option<String> {
        let describe = |(field, value): &(&Field, _)| format!("{} {value}", field.label.to_lowercase());
        let changes: Vec<_> = Overrides::between(&self.stored.settings, settings).0.iter().map(describe).collect();
        (!changes.is_empty()).then(|| changes.join(", "))
    }
}

impl OpenLevel {
    /// A level with a run from its first step.
    pub fn fresh(level: Level, origin: Origin, flags: Flags) -> Result<Self, Flaw> {
        Ok(Self::in_world(World::new(&level.rules)?, level, origin, flags))
    }

    fn in_world(world: World, level: Level, origin: Origin, flags: Flags) -> Self {
        let run = Arc::new(Run::new(Arc::new(world), flags.apply(level.settings)));
        Self { level, origin, flags, run }
    }

    /// What was read from `path`, under some flags.
    pub fn of(contents: Contents, path: &Path, flags: Flags) -> Result<Self, String> {
        match contents {
            Contents::Level(source, level, encoding) => {
                let (level, world) = flags.compile(level, &source.label()).map_err(|error| error.to_string())?;
                Ok(Self::in_world(world, level, Origin::Level(source, encoding), flags))
            }
            Contents::SavedRun(..) if flags.actions.is_some() => Err(Actions::NOT_FOR_SAVED_RUNS.into()),
            Contents::SavedRun(level, mut run) => {
                run.resume_with(&flags)?;
                Ok(Self { level, origin: Origin::SavedRun(path.into()), flags, run: run.into() })
            }
        }
    }
}

fn open(open: On<OpenLevel>, mut commands: Commands) {
    commands.insert_resource(LevelInPlay(open.level.clone()));
    commands.insert_resource(LevelFile::new(open.level.clone(), open.origin.clone()));
    commands.insert_resource(open.flags.clone());
    let cause = if open.origin.saved_run().is_some() { Beginning::SavedRunOpened } else { Beginning::LevelOpened };
    commands.trigger(RunBegan { run: open.run.clone(), cause });
    commands.trigger(WorldChanged { is_renumbered: true });
}

fn adopt(
    adopt: On<AdoptLevel>,
    mut in_play: ResMut<LevelInPlay>,
    learned: Learned,
    flags: Res<Flags>,
    keeps_table: Res<KeepsTable>,
    mut commands: Commands,
) {
    let (old, new) = (std::mem::replace(&mut in_play.0, adopt.level.clone()), &adopt.level);
    // A setting that was chosen in the window stays, unless the file has changed that very one.
    let changes = Overrides::between(&flags.apply(old.settings), &flags.apply(new.settings));
    let settings =
        if adopt.is_from_editor { **learned.hyperparameters } else { changes.apply(**learned.hyperparameters) };
    let is_same_world = old.rules.same_world(&new.rules);
    if is_same_world && settings.learns_as(&learned.hyperparameters) {
        return commands.trigger(Tune(settings));
    }
    let world = if is_same_world { learned.environment.first().clone() } else { adopt.world.clone() };
    let run = match keeps_table.0 {
        true => Run::carrying_over(world, settings, &learned.run.to_run(**learned.hyperparameters)),
        false => Run::new(world, settings).following_from(&learned.environment, learned.environment.given_policy()),
    };
    commands.trigger(RunBegan { run: Arc::new(run), cause: Beginning::LevelEdited });
    if !is_same_world {
        let is_renumbered = !learned.environment.grid().numbers_states_as(adopt.world.grid());
        commands.trigger(WorldChanged { is_renumbered });
    }
}

/// What a new version of the level may carry over from the run.
#[derive(bevy::ecs::system::SystemParam)]
struct Learned<'w, 's> {
    environment: Res<'w, Environment>,
    hyperparameters: Res<'w, Hyperparameters>,
    run: RunState<'w, 's>,
}

fn keep_table(keep: On<KeepTable>, mut keeps_table: ResMut<KeepsTable>) {
    keeps_table.0 = keep.0;
}
