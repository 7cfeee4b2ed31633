//! Saved runs.
//!
//! A file is the line `qgrid run`, the format version and a CRC-32 of the rest (each four bytes, little-endian), and
//! then MessagePack with named fields. Those names, here and in the types that they hold, are the format: a field may
//! be added with a default, but renaming or removing one needs a new version and a migration.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Progress, Run};
use crate::files::SAVED_RUN_MARK;
use crate::grid::State;
use crate::learn::{AnyLearner, QTable, Settings};
use crate::level::Level;
use crate::random::Generator;
use crate::words::printable;
use crate::world::World;

/// The usual ending of a saved run's name.
pub const EXTENSION: &str = "qrun";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Contents<'a> {
    name: Cow<'a, str>,
    /// The text of the level file.
    level: String,
    settings: Settings,
    q: Cow<'a, QTable>,
    learner: Cow<'a, AnyLearner>,
    rng: Generator,
    at: State,
    progress: Cow<'a, Progress>,
}

/// Why a saved run could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {file}: {cause}")]
pub struct OpenError {
    file: String,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a saved qgrid run")]
    NotARun,
    #[error("it was saved by a newer qgrid (format {0}, and this one reads up to {VERSION}); please upgrade")]
    Newer(u32),
    #[error("the file is damaged: {}", printable(.0))]
    Damaged(String),
}

/// Writes a run and its level.
pub fn write(level: &Level, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let contents = Contents {
        name: Cow::Borrowed(&level.name),
        level: level.to_text(),
        settings: run.settings,
        q: Cow::Borrowed(&run.q),
        learner: Cow::Borrowed(&run.learner),
        rng: run.rng.clone(),
        at: run.at,
        progress: Cow::Borrowed(&run.progress),
    };
    let body = rmp_serde::to_vec_named(&contents).map_err(io::Error::other)?;
    let header = [VERSION, crc32fast::hash(&body)].map(u32::to_le_bytes);
    [SAVED_RUN_MARK, header.as_flattened(), &body].into_iter().try_for_each(|part| out.write_all(part))
}

/// Whether a file begins like a saved run.
pub fn is_saved_run(path: &Path) -> bool {
    let mut start = [0; SAVED_RUN_MARK.len()];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *SAVED_RUN_MARK
}

/// Opens a saved run.
pub fn open(path: &Path) -> Result<(Level, Run), OpenError> {
    let opened = std::fs::File::open(path).map_err(Cause::from).and_then(read);
    opened.map_err(|cause| OpenError { file: printable(&path.to_string_lossy()), cause })
}

fn read(mut file: impl Read) -> Result<(Level, Run), Cause> {
    let damaged = |cause: &dyn ToString| Cause::Damaged(cause.to_string());
    let mut bytes = Vec::new();
    file.by_ref().take(SAVED_RUN_MARK.len() as u64).read_to_end(&mut bytes)?;
    if bytes != SAVED_RUN_MARK {
        return Err(Cause::NotARun);
    }
    bytes.clear();
    file.read_to_end(&mut bytes)?;
    let (&[a, b, c, d, ref checksum @ ..], body) = bytes.split_first_chunk::<8>().ok_or(damaged(&"it is cut short"))?;
    match u32::from_le_bytes([a, b, c, d]) {
        VERSION if *checksum == crc32fast::hash(body).to_le_bytes() => {}
        version if version > VERSION => return Err(Cause::Newer(version)),
        _ => return Err(damaged(&"its checksum does not match, so it was changed or cut short")),
    }
    let Contents { name, level, settings, q, learner, rng, at, progress } =
        rmp_serde::from_slice(body).map_err(|error| damaged(&error))?;
    let mut level = Level::parse(&level, &format!("{name}.ron")).map_err(|error| damaged(&error.message))?;
    level.name = name.into_owned();
    let world = Arc::new(World::new(&level.rules).map_err(|flaw| damaged(&flaw))?);
    if q.states() != world.cells() || at >= world.cells() {
        return Err(damaged(&"its values do not fit its map"));
    }
    let (q, learner, progress) = (q.into_owned(), learner.into_owned(), progress.into_owned());
    Ok((level, Run { world, settings, q, learner, rng, at, progress }))
}
