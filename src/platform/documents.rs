//! What passes between the game and the user's files, on any platform.

use std::sync::Arc;

use crate::level::{Encoding, Level, LevelError, Source};
use crate::run::Run;
use crate::world::World;

/// What a file held.
pub enum Contents {
    Level(Source, Level, Encoding),
    SavedRun(Level, Box<Run>),
}

pub fn open_level(source: Source) -> Result<Contents, LevelError> {
    source.load().map(|(level, encoding)| Contents::Level(source, level, encoding))
}

/// What a file is for. Only a level may replace a level, and only a saved run a saved run.
#[derive(Clone, Copy)]
pub enum Purpose {
    Level,
    SavedRun,
    Results,
}

/// What a watched file holds now. It comes compiled, so that no frame waits for that.
pub type Change = Result<(Level, Encoding, Arc<World>), LevelError>;
