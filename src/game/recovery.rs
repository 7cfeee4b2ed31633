//! A copy of unsaved edits, written after each one, and offered at the next start.
//!
//! Each window has a folder of its own, and holds a lock in it. A folder that nobody has locked was left by a window
//! that ended without asking: by a signal, a crash, or Cmd+Q.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::documents::Desk;
use super::editor::Editor;
use super::stage::{Opened, Origin, Stage};
use super::task::{Task, Waker};
use crate::files::Output;
use crate::level::{Draft, Level, Source, builtin};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, keep_copy.run_if(resource_exists::<Recovery>));
}

const VERSION: u32 = 1;
const COPY: &str = "edits.txt";
const LOCK: &str = "lock";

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
}

/// A folder, and the lock that keeps other windows away from it.
struct Claim {
    folder: PathBuf,
    _lock: File,
}

impl Claim {
    fn new(folder: PathBuf) -> std::io::Result<Self> {
        std::fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock })
    }

    fn remove(self) {
        let folder = self.folder.clone();
        drop(self);
        // If it cannot be removed, it is only offered once more.
        let _ = std::fs::remove_dir_all(folder);
    }
}

/// Edits that an earlier window left.
pub struct Offer {
    claim: Claim,
    copy: Copy,
}

impl Offer {
    /// The level's name, or its file.
    pub fn label(&self) -> String {
        if let Home::File(path) = &self.copy.home { path.display().to_string() } else { self.copy.name.clone() }
    }

    /// The level as it was stored, and its draft.
    pub(super) fn open(&self) -> Result<(Opened, Draft), Box<dyn Error>> {
        let Copy { name, home, stored, edited, .. } = &self.copy;
        let level = Level::parse(stored, &format!("{name}.ron"))?;
        let draft = Draft::recovered(level.clone(), edited).ok_or("The copy of the edits is damaged.")?;
        let origin = match home {
            Home::File(path) => {
                let source = Source::File(path.clone());
                let encoding = source.load().map(|loaded| loaded.1).unwrap_or_default();
                Origin::Level(source, encoding)
            }
            Home::BuiltIn(name) => {
                let built_in = builtin::ALL.iter().find(|level| level.name == name).unwrap_or(&builtin::ALL[0]);
                Origin::Level(Source::Embedded(built_in), default())
            }
            Home::SavedRun(path) => Origin::SavedRun(path.clone()),
        };
        let grid = Arc::new(crate::world::World::new(&level.rules)?);
        Ok((Opened { level, grid, origin, run: None }, draft))
    }
}

#[derive(Resource)]
pub struct Recovery {
    /// The newest last.
    offers: Vec<Offer>,
    writer: Arc<Mutex<Writer>>,
    /// The editor's version that was last handed to the writer, or `None` for no edits.
    written: Option<u64>,
    jobs: u64,
    task: Option<Task<Result<(), String>>>,
}

struct Writer {
    folder: PathBuf,
    claim: Option<Claim>,
    /// An offer that was taken up. It goes once this window has a copy of its own.
    superseded: Option<Claim>,
    latest_job: u64,
}

impl Recovery {
    /// Looks in `folder` for edits that were left.
    pub(super) fn new(folder: &Path) -> Self {
        let mut left: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        left.sort();
        let offer = |folder: PathBuf| {
            let copy: Copy = ron::from_str(&std::fs::read_to_string(folder.join(COPY)).ok()?).ok()?;
            (copy.version == VERSION).then_some(Offer { claim: Claim::new(folder).ok()?, copy })
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let writer = Writer {
            folder: folder.join(format!("{now}-{}", std::process::id())),
            claim: None,
            superseded: None,
            latest_job: 0,
        };
        let offers = left.into_iter().filter_map(offer).collect();
        Self { offers, writer: Arc::new(Mutex::new(writer)), written: None, jobs: 0, task: None }
    }

    pub fn offer(&self) -> Option<&Offer> {
        self.offers.last()
    }

    /// Ends the offer. Its files go at once, or if it was taken up, with the next copy.
    pub(super) fn close_offer(&mut self, is_taken: bool) {
        let Some(Offer { claim, .. }) = self.offers.pop() else { return };
        match self.writer.lock() {
            Ok(mut writer) if is_taken => writer.superseded = Some(claim),
            _ => claim.remove(),
        }
    }

    pub(super) fn is_working(&self) -> bool {
        self.task.is_some()
    }
}

impl Writer {
    /// Writes the copy, or with none removes it, unless a later job has got there first.
    fn write(&mut self, job: u64, copy: Option<Copy>) -> Result<(), Box<dyn Error>> {
        if job < self.latest_job {
            return Ok(());
        }
        self.latest_job = job;
        match copy {
            None => self.claim.take().into_iter().for_each(Claim::remove),
            Some(copy) => {
                if self.claim.is_none() {
                    self.claim = Some(Claim::new(self.folder.clone())?);
                }
                let text = ron::to_string(&copy)?;
                Output::create(&self.folder.join(COPY), &[])?.finish(|out| out.write_all(text.as_bytes()))?;
            }
        }
        self.superseded.take().into_iter().for_each(Claim::remove);
        Ok(())
    }
}

fn keep_copy(
    mut recovery: ResMut<Recovery>,
    editor: Res<Editor>,
    stage: Res<Stage>,
    mut desk: ResMut<Desk>,
    mut exits: MessageReader<AppExit>,
    waker: Res<Waker>,
) {
    if let Some(Err(cause)) = Task::collect(&mut recovery.task) {
        desk.tell(Err(format!("No recovery copy of your edits could be kept: {cause}").into()));
    }
    let is_exiting = exits.read().count() > 0;
    let wanted = editor.draft().differs_from(&stage.stored).then_some(editor.version);
    if !is_exiting && (wanted == recovery.written || recovery.task.is_some()) {
        return;
    }
    (recovery.written, recovery.jobs) = (wanted, recovery.jobs + 1);
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
    let home = match &stage.origin {
        Origin::Level(Source::File(path), _) => Home::File(absolute(path)),
        Origin::Level(Source::Embedded(level), _) => Home::BuiltIn(level.name.into()),
        Origin::SavedRun(path) => Home::SavedRun(absolute(path)),
    };
    let levels = wanted.map(|_| (stage.stored.clone(), editor.draft().level().clone()));
    let (writer, job) = (recovery.writer.clone(), recovery.jobs);
    let write = move || {
        let copy = levels.map(|(stored, edited)| Copy {
            version: VERSION,
            home,
            stored: stored.to_text(),
            edited: edited.to_text(),
            name: stored.name,
        });
        writer.lock().map_err(|cause| cause.to_string())?.write(job, copy).map_err(|cause| cause.to_string())
    };
    match is_exiting {
        // The window is going, so there is nowhere left to show a failure.
        true => drop(write()),
        false => recovery.task = Some(Task::spawn(&waker, |_| write())),
    }
}
