//! Saved runs.
//!
//! A file is the line `qgrid run`, the format version and a CRC-32 of the rest (each four bytes, little-endian), and
//! then MessagePack with named fields. Those names, here and in the types that they hold, are the format: a field may
//! be added with a default, but renaming or removing one needs a new version and a migration.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::packed::Packed;
use super::{Progress, Run};
use crate::files::{self, SAVED_RUN_MARK};
use crate::learn::loaded::Loaded;
use crate::learn::{AnyLearner, Learner, QTable, Settings, Updates};
use crate::level::Level;
use crate::mdp::State;
use crate::random::Generator;
use crate::words::printable;
use crate::world::{Table, World};

/// The usual ending of a saved run's name.
pub const EXTENSION: &str = "qrun";
const VERSION: u32 = 1;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Contents<'a> {
    /// The version of the qgrid that wrote it.
    #[serde(default)]
    release: Cow<'a, str>,
    name: Cow<'a, str>,
    /// The text of the level file.
    level: String,
    /// In place of a level, for a world that was made from a plain table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<Cow<'a, Table>>,
    settings: Settings,
    q: Cow<'a, QTable>,
    learner: Cow<'a, AnyLearner>,
    rng: Generator,
    at: State,
    progress: Cow<'a, Progress>,
    /// The steps of a loop that ran elsewhere. The rest is then the run before the first of them.
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    recording: Option<Packed<'a>>,
}

/// The part of [`Contents`] that can be read whatever a later release puts in the rest.
#[derive(Deserialize)]
struct Writer {
    release: String,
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
    #[error("its world is a plain table, and has no map")]
    NoMap,
    #[error("it was saved by a newer qgrid (format {0}, and this one reads up to {VERSION}); please upgrade")]
    Newer(u32),
    #[error("it was saved by a newer qgrid ({}, and this is {RELEASE}); please upgrade", printable(.0))]
    NewerRelease(String),
    /// The checksum is right, so the name was written on purpose.
    #[error("it seems to be from a newer qgrid, since it holds a name that this one lacks ({}); please upgrade", printable(.0))]
    UnknownName(String),
    #[error("the file is damaged: {}", printable(.0))]
    Damaged(String),
}

/// Writes a run and its level. A recording is written whole, and opens at its first step.
pub fn write(level: &Level, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    write_contents(&level.name, level.to_text(), run, out)
}

/// Writes a run whose world was made from a plain table.
pub fn write_without_level(name: &str, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    run.world.as_table().ok_or_else(|| io::Error::other("a run of a level must be saved with its level"))?;
    write_contents(name, String::new(), run, out)
}

fn write_contents(name: &str, level: String, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let rewound = run.recording.clone().map(|recorded| Run::replaying(run.world.clone(), run.settings, recorded));
    let run = rewound.as_ref().unwrap_or(run);
    let contents = Contents {
        release: RELEASE.into(),
        name: name.into(),
        level,
        table: run.world.as_table().map(Cow::Borrowed),
        settings: run.settings,
        q: Cow::Borrowed(&run.q),
        learner: Cow::Borrowed(&run.learner),
        rng: run.rng.clone(),
        at: run.at,
        progress: Cow::Borrowed(&run.progress),
        recording: run.recording.as_deref().map(Packed::new),
    };
    let body = rmp_serde::to_vec_named(&contents).map_err(io::Error::other)?;
    let header = [VERSION, crc32fast::hash(&body)].map(u32::to_le_bytes);
    [SAVED_RUN_MARK, header.as_flattened(), &body].into_iter().try_for_each(|part| out.write_all(part))
}

/// Whether a file begins like a saved run.
pub fn is_saved_run(path: &Path) -> bool {
    files::is_saved_run(path)
}

/// Opens a saved run and its level.
pub fn open(path: &Path) -> Result<(Level, Run), OpenError> {
    let (level, run) = open_any(path)?;
    Ok((level.ok_or_else(|| OpenError::new(path, Cause::NoMap))?, run))
}

/// Opens a saved run that is in memory, and its level. `name` names it in errors.
pub fn from_bytes(bytes: &[u8], name: &str) -> Result<(Level, Run), OpenError> {
    let opened = read(bytes).and_then(|(level, run)| Ok((level.ok_or(Cause::NoMap)?, run)));
    opened.map_err(|cause| OpenError::new(name.as_ref(), cause))
}

/// Opens a saved run, and its level unless its world is a plain table.
pub fn open_any(path: &Path) -> Result<(Option<Level>, Run), OpenError> {
    std::fs::File::open(path).map_err(Cause::from).and_then(read).map_err(|cause| OpenError::new(path, cause))
}

impl OpenError {
    fn new(path: &Path, cause: Cause) -> Self {
        Self { file: printable(&path.to_string_lossy()), cause }
    }
}

fn read(mut file: impl Read) -> Result<(Option<Level>, Run), Cause> {
    let mut bytes = Vec::new();
    file.by_ref().take(SAVED_RUN_MARK.len() as u64).read_to_end(&mut bytes)?;
    if bytes != SAVED_RUN_MARK {
        return Err(Cause::NotARun);
    }
    bytes.clear();
    file.read_to_end(&mut bytes)?;
    let (&[a, b, c, d, ref checksum @ ..], body) = bytes.split_first_chunk::<8>().ok_or(damaged("it is cut short"))?;
    match u32::from_le_bytes([a, b, c, d]) {
        VERSION if *checksum == crc32fast::hash(body).to_le_bytes() => {}
        version if version > VERSION => return Err(Cause::Newer(version)),
        _ => return Err(damaged("its checksum does not match, so it was changed or cut short")),
    }
    decode(body).map_err(|cause| match rmp_serde::from_slice(body) {
        Ok(Writer { release }) if numbers(&release) > numbers(RELEASE) => Cause::NewerRelease(release),
        _ => cause,
    })
}

fn damaged(cause: impl ToString) -> Cause {
    Cause::Damaged(cause.to_string())
}

/// The numbers of a version such as `1.2.3-beta`, which sort as releases do.
fn numbers(release: &str) -> Option<Vec<u64>> {
    release.split(['-', '+']).next()?.split('.').map(|number| number.parse().ok()).collect()
}

fn decode(body: &[u8]) -> Result<(Option<Level>, Run), Cause> {
    let Contents { name, level, table, settings, q, learner, rng, at, progress, recording, .. } =
        rmp_serde::from_slice(body).map_err(|error| match error.to_string() {
            // serde has no other sign of an unknown variant or field than these words.
            text if text.starts_with("unknown ") => Cause::UnknownName(text.split(", expected").take(1).collect()),
            text => damaged(text),
        })?;
    let (level, world) = match table {
        Some(table) => (None, World::from_table(table.into_owned()).map_err(damaged)?),
        None => {
            let mut level = Level::parse(&level, &format!("{name}.ron")).map_err(|error| {
                if error.is_unknown_name { Cause::UnknownName(error.message) } else { damaged(error.message) }
            })?;
            level.name = name.into_owned();
            let world = World::new(&level.rules).map_err(damaged)?;
            (Some(level), world)
        }
    };
    let (q, learner, progress) = (q.into_owned(), learner.into_owned(), progress.into_owned());
    let run = Run { world: Arc::new(world), settings, q, learner, rng, at, progress, recording: None };
    check(&run, recording.is_some())?;
    let Some(packed) = recording else { return Ok((level, run)) };
    let recorded = packed.unpack(&run.world, run.q).map_err(|fault| damaged(format!("in its recording, {fault}")))?;
    Ok((level, Run::replaying(run.world, run.settings, Arc::new(recorded))))
}

/// Fails unless training could have left a run in this state.
fn check(Run { world, settings, q, learner, rng, at, progress, .. }: &Run, is_recorded: bool) -> Result<(), Cause> {
    if let Some(field) = settings.out_of_range() {
        return Err(damaged(format!("its `{}` is not {}", field.name, field.kind.wanted())));
    }
    let shape = world.shape();
    progress.is_sound(shape).then_some(()).ok_or(damaged("its statistics do not add up"))?;
    let may_diverge = is_recorded || learner.about().updates == Updates::Traces;
    // All zeros are the one state that the generator never leaves.
    let mut advanced = rng.clone();
    advanced.next_u64();
    let checks = [
        (q.is_sound(shape), "its Q-table does not fit its map, or has impossible counts"),
        (may_diverge || q.is_finite(), "its Q-table has a value that is not a finite number"),
        (
            *at < shape.states && world.at_step(progress.steps()).is_live(*at),
            "its agent is where no step can be taken from",
        ),
        (learner.algorithm() == settings.algorithm, "its learner is not of the algorithm that its settings name"),
        (q.ties() == settings.ties, "its Q-table does not break ties as its settings say"),
        (learner.is_sound(shape), "its learner's state is impossible on its map"),
        (advanced != *rng, "its random generator is all zeros"),
    ];
    checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, fault)| Err(damaged(fault)))
}
