//! Opening the level that a command is about, under `--actions`.

use std::path::Path;
use std::sync::Arc;

use super::failure::Failure;
use crate::level::{Actions, Level, Source};
use crate::world::World;

#[derive(clap::Args, Clone, Default)]
pub(super) struct ActionsFlag {
    /// The actions and their order, in place of the level's, such as left,down,right,up
    #[arg(long, value_name = "LIST")]
    pub actions: Option<Actions>,
}

/// A level, where it came from, and its world.
pub(super) struct Opened {
    pub source: Source,
    pub level: Level,
    pub world: Arc<World>,
}

impl ActionsFlag {
    pub fn open(&self, file_or_name: &Path) -> Result<Opened, Failure> {
        self.open_changed(file_or_name, |_| {})
    }

    /// The same, with a change that other flags make to the level.
    pub fn open_changed(&self, file_or_name: &Path, change: impl FnOnce(&mut Level)) -> Result<Opened, Failure> {
        let source = Source::find(file_or_name)?;
        let mut level = source.load()?.0.with_actions(self.actions.as_ref(), &source.label())?;
        change(&mut level);
        let world = Arc::new(World::of_level(&level, &source.label())?);
        Ok(Opened { source, level, world })
    }

    pub fn refuse_for_saved_run(&self) -> Result<(), Failure> {
        let refusal = || Failure::Usage(Actions::NOT_FOR_SAVED_RUNS.into());
        self.actions.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }
}
