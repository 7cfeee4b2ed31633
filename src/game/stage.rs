//! The level in play: where it came from, and what happens when its file changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::documents::{Desk, Question};
use super::editor::Editor;
use super::lab::Lab;
use super::playback::{self, Pause, Playback};
use super::selection::Selection;
use super::simulation::{Environment, Stats, Table, Tuning};
use super::task::Waker;
use super::watcher::Watcher;
use super::{Frame, Mode, timeline};
use crate::learn::{Field, Overrides, Settings};
use crate::level::{Encoding, Level, LevelError, Source};
use crate::run::saved::{self, OpenError};
use crate::run::{Breakpoints, Run};
use crate::world::World as Grid;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, reload.in_set(Frame::Reload));
}

/// Where a level came from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Level(Source, Encoding),
    SavedRun(PathBuf),
}

impl Origin {
    /// The level's own file, if it has one.
    pub fn level_file(&self) -> Option<&Path> {
        if let Self::Level(source, _) = self { source.path() } else { None }
    }
}

/// A level that was read and compiled, with its run if it came from a saved one.
pub struct Opened {
    pub level: Level,
    pub grid: Arc<Grid>,
    pub origin: Origin,
    pub run: Option<Run>,
}

impl Opened {
    pub fn level(source: Source) -> Result<Self, LevelError> {
        source.load().map(|loaded| Self::compiled(source, loaded))
    }

    pub(super) fn compiled(source: Source, (level, encoding): (Level, Encoding)) -> Self {
        let grid = Arc::new(Grid::new(&level.rules).expect("a level that loads has passed the same check"));
        Self { level, grid, origin: Origin::Level(source, encoding), run: None }
    }

    pub fn saved_run(path: &Path) -> Result<Self, OpenError> {
        let (level, run) = saved::open(path)?;
        Ok(Self { level, grid: run.world().clone(), origin: Origin::SavedRun(path.into()), run: Some(run) })
    }

    /// The file that it was read from.
    pub fn file(&self) -> Option<&Path> {
        if let Origin::SavedRun(path) = &self.origin { Some(path) } else { self.origin.level_file() }
    }
}

#[derive(Resource)]
pub struct Stage {
    /// The level being learned.
    pub level: Level,
    /// The level as last read or saved. It differs while unsaved edits are in play.
    pub stored: Level,
    pub origin: Origin,
    pub overrides: Overrides,
    /// The episode after which the run pauses.
    pub episodes: u64,
    /// Why the file cannot be read now.
    pub error: Option<LevelError>,
    /// Whether the file has changed under unsaved edits, so that saving them would lose that change.
    pub is_contested: bool,
    /// Whether the Q-table outlives a change of the level.
    pub keeps_table: bool,
    /// Changes whenever the world does.
    pub version: u64,
    watcher: Option<Watcher>,
}

impl Stage {
    /// The level's settings with the flags in force.
    pub fn settings(&self) -> Settings {
        self.overrides.apply(self.level.settings)
    }

    /// The settings that every tab uses: those of the run, with the episode after which it pauses.
    pub fn in_force(&self, tuning: &Settings) -> Settings {
        Settings { episodes: self.episodes, ..*tuning }
    }

    /// In words, those of the settings that differ from the file's, if any do.
    pub fn unsaved_settings(&self, settings: &Settings) -> Option<String> {
        let changed = Field::ALL.iter().filter(|field| (field.get)(settings) != (field.get)(&self.stored.settings));
        let changed: Vec<_> =
            changed.map(|field| format!("{} {}", field.label.to_lowercase(), (field.get)(settings))).collect();
        (!changed.is_empty()).then(|| changed.join(", "))
    }

    /// Makes a file the level's own, and watches it. A pipe can be read only once, and is left alone.
    pub(super) fn set_origin(&mut self, origin: Origin, waker: &Waker) {
        self.watcher = origin
            .level_file()
            .filter(|path| path.is_file())
            .map(|path| Watcher::new(path, self.stored.clone(), waker));
        (self.origin, self.error, self.is_contested) = (origin, None, false);
    }
}

/// Puts another level, or a saved run, in play.
pub(super) fn open(world: &mut World, Opened { level, grid, origin, run }: Opened, overrides: Overrides) {
    let is_saved_run = run.is_some();
    let run = run.unwrap_or_else(|| Run::new(grid, overrides.apply(level.settings)));
    let (keeps_table, version) =
        world.get_resource::<Stage>().map_or((false, 0), |old| (old.keeps_table, old.version + 1));
    let (stored, episodes, waker) = (level.clone(), run.settings().episodes, world.resource::<Waker>().clone());
    world.resource_mut::<Editor>().start_from(&level);
    let mut stage = Stage {
        level,
        stored,
        origin: origin.clone(),
        overrides,
        episodes,
        error: None,
        is_contested: false,
        keeps_table,
        version,
        watcher: None,
    };
    stage.set_origin(origin, &waker);
    world.insert_resource(stage);
    world.resource_mut::<Lab>().design = None;
    forget_cells(world);
    timeline::begin(world, run, false);
    resume_if_finished(world);
    playback::after_jump(world);
    if is_saved_run {
        playback::pause_here(world);
    }
}

/// States mean other cells on a map of another size.
fn forget_cells(world: &mut World) {
    world.resource_mut::<Selection>().select(None);
    let breakpoints = &mut world.resource_mut::<Playback>().into_inner().breakpoints;
    *breakpoints = Breakpoints { enters: None, best_changes: None, ..*breakpoints };
}

fn resume_if_finished(world: &mut World) {
    let has_more = world.resource::<Stats>().episodes() < world.resource::<Stage>().episodes;
    if has_more
        && world.resource::<Playback>().pause == Some(Pause::Finished)
        && *world.resource::<Mode>() == Mode::Learn
    {
        world.resource_mut::<Playback>().resume();
    }
}

fn reload(world: &mut World) {
    let mut stage = world.resource_mut::<Stage>();
    let Some(news) = stage.watcher.as_ref().and_then(Watcher::take_news) else { return };
    stage.error = news.as_ref().err().cloned();
    let Ok(Opened { level, grid, origin, .. }) = news else { return };
    stage.origin = origin;
    if level.has_text_of(&stage.stored) {
        return;
    }
    let earlier = std::mem::replace(&mut stage.stored, level.clone());
    let is_contested = world.resource::<Editor>().draft().differs_from(&earlier);
    world.resource_mut::<Stage>().is_contested = is_contested;
    if is_contested {
        world.resource_mut::<Desk>().question = Some(Question::WhichToKeep);
    } else {
        world.resource_mut::<Editor>().start_from(&level);
        adopt(world, level, grid);
    }
}

/// `settings`, with each one that differs from `before` to `after` changed likewise.
pub fn changed_alike(mut settings: Settings, before: &Settings, after: &Settings) -> Settings {
    for field in Field::ALL.iter().filter(|field| (field.get)(before) != (field.get)(after)) {
        (field.set)(&mut settings, (field.get)(after));
    }
    settings
}

/// Takes a new version of the level. Learning goes on unless that changes the rules or the settings in force. A setting
/// that was chosen in the window stays, unless the level has changed that very one.
pub(super) fn adopt(world: &mut World, level: Level, grid: Arc<Grid>) {
    let in_force = world.resource::<Stage>().in_force(world.resource::<Tuning>());
    let mut stage = world.resource_mut::<Stage>();
    let settings = changed_alike(in_force, &stage.settings(), &stage.overrides.apply(level.settings));
    let is_same_world = stage.level.rules.same_world(&level.rules);
    let is_same_size = stage.level.rules.size == level.rules.size;
    let is_same_run = is_same_world && in_force == Settings { episodes: in_force.episodes, ..settings };
    stage.level = level;
    stage.version += u64::from(!is_same_world);
    stage.episodes = settings.episodes;
    let keeps_table = stage.keeps_table;
    if is_same_run
        && settings.episodes != in_force.episodes
        && settings.episodes <= world.resource::<Stats>().episodes()
    {
        world.resource_mut::<Playback>().pause = Some(Pause::Finished);
    }
    if !is_same_run {
        let old_grid = world.resource::<Environment>().0.clone();
        let grid = if is_same_world { old_grid.clone() } else { grid };
        let run = match keeps_table {
            true => Run::carrying_over(grid, settings, &old_grid, world.resource::<Table>()),
            false => Run::new(grid, settings),
        };
        timeline::begin(world, run, true);
        if !is_same_size {
            forget_cells(world);
        }
    }
    resume_if_finished(world);
    if !is_same_run {
        playback::after_jump(world);
    }
}
