//! What qgrid remembers from one start to the next: the preferences, lessons taken, and copies of unsaved edits.
//!
//! Each window keeps its copy in a folder of its own, and holds a lock there. A folder that nobody has locked was left
//! by a window that ended without asking.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use bevy::prelude::*;

use super::workers::{Pending, Workers};
use crate::files::Output;

const PREFERENCES: &str = "preferences.ron";
const LESSONS: &str = "lessons.ron";
const RECOVERY: &str = "recovery";
const COPY: &str = "edits.txt";
const LOCK: &str = "lock";

/// The folder in which qgrid keeps these for this user.
pub fn users_folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("qgrid"))
}

#[derive(Resource)]
pub struct Storage {
    folder: Option<PathBuf>,
    own_copy: Arc<Mutex<OwnCopy>>,
    requests: u64,
}

/// A copy of edits that another window left. No other window is offered it while this is kept.
pub struct LeftCopy {
    pub text: String,
    claim: Claim,
}

struct Claim {
    folder: PathBuf,
    _lock: File,
}

#[derive(Default)]
struct OwnCopy {
    claim: Option<Claim>,
    /// A left copy that was restored. It goes once this window has written its own.
    superseded: Option<Claim>,
    latest_request: u64,
}

impl Storage {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, own_copy: Arc::default(), requests: 0 }
    }

    pub fn preferences(&self) -> Option<String> {
        std::fs::read_to_string(self.folder.as_ref()?.join(PREFERENCES)).ok()
    }

    pub fn keep_preferences(&self, text: &str) -> Result<(), Box<dyn Error>> {
        self.folder.as_ref().map_or(Ok(()), |folder| write(folder, PREFERENCES, text))
    }

    pub fn lesson_progress(&self) -> Option<String> {
        std::fs::read_to_string(self.folder.as_ref()?.join(LESSONS)).ok()
    }

    pub fn keep_lesson_progress(&self, text: &str) -> Result<(), Box<dyn Error>> {
        self.folder.as_ref().map_or(Ok(()), |folder| write(folder, LESSONS, text))
    }

    /// The oldest first.
    pub fn left_copies(&self) -> Vec<LeftCopy> {
        let entries = self.folder.iter().flat_map(|folder| folder.join(RECOVERY).read_dir()).flatten().flatten();
        let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        folders.sort();
        let left = |folder: PathBuf| {
            Some(LeftCopy { text: std::fs::read_to_string(folder.join(COPY)).ok()?, claim: Claim::new(folder).ok()? })
        };
        folders.into_iter().filter_map(left).collect()
    }

    /// Removes a left copy as soon as this window's own is next written.
    pub fn supersede(&self, left: LeftCopy) {
        if let Ok(mut own) = self.own_copy.lock() {
            own.superseded = Some(left.claim);
        }
    }

    /// Replaces this window's copy in the background. `text` gives `None` if there is nothing to keep.
    pub fn keep_copy(
        &mut self,
        workers: &Workers,
        text: impl FnOnce() -> Option<String> + Send + 'static,
    ) -> Pending<()> {
        let write = self.copy_writer();
        workers.spawn(move |_| write(text()))
    }

    /// The same, for a window that is about to close.
    pub fn keep_copy_now(&mut self, text: Option<String>) -> Result<(), String> {
        self.copy_writer()(text)
    }

    fn copy_writer(&mut self) -> impl FnOnce(Option<String>) -> Result<(), String> + use<> {
        self.requests += 1;
        let (folder, own, request) = (self.folder.clone(), self.own_copy.clone(), self.requests);
        move |text| match (folder, own.lock()) {
            (Some(folder), Ok(mut own)) if request > own.latest_request => {
                own.latest_request = request;
                own.replace(&folder, text).map_err(|cause| cause.to_string())
            }
            _ => Ok(()),
        }
    }
}

impl OwnCopy {
    fn replace(&mut self, folder: &Path, text: Option<String>) -> Result<(), Box<dyn Error>> {
        match (text, self.claim.take()) {
            (None, claim) => claim.into_iter().for_each(Claim::remove),
            (Some(text), claim) => {
                let name = format!("{}-{}", SystemTime::UNIX_EPOCH.elapsed()?.as_nanos(), std::process::id());
                let claim = claim.map_or_else(|| Claim::new(folder.join(RECOVERY).join(name)), Ok)?;
                write(&self.claim.insert(claim).folder, COPY, &text)?;
            }
        }
        self.superseded.take().into_iter().for_each(Claim::remove);
        Ok(())
    }
}

impl LeftCopy {
    /// A window is never reloaded, so none is.
    pub fn is_own(&self) -> bool {
        false
    }

    pub fn discard(self) {
        self.claim.remove();
    }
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

fn write(folder: &Path, name: &str, text: &str) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(folder)?;
    Ok(Output::create(&folder.join(name), &[])?.finish(|out| writeln!(out, "{text}"))?)
}
