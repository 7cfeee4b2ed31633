//! Watches a level file by its path, so that a save by rename is seen like any other.
//!
//! It compares the bytes. Moving a wall keeps a file's size, and some file systems keep times to two seconds only.

use std::path::Path;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crate::level::{Level, Source};
use crate::platform::documents::Change;
use crate::platform::waker::Waker;
use crate::world::World;

const BETWEEN_LOOKS: Duration = Duration::from_millis(150);
/// A change counts once it has lasted this long, so that a file in the middle of being saved is left alone.
const SETTLING: Duration = Duration::from_millis(60);

/// Watches for as long as it is kept.
pub struct Watcher(Arc<Mutex<Option<Change>>>);

impl Watcher {
    /// The file is held against the known level at the start, in case it was saved since it was opened. A pipe can be
    /// read only once, and is not watched.
    pub fn new(path: &Path, known: &Level, waker: &Waker) -> Option<Self> {
        let watcher = Self(Arc::default());
        let (source, known, waker, slot) =
            (Source::File(path.into()), known.clone(), waker.clone(), Arc::downgrade(&watcher.0));
        let is_pipe = path.exists() && !path.is_file();
        (!is_pipe).then(|| std::thread::spawn(move || watch(&source, &known, &slot, &waker))).map(|_| watcher)
    }

    pub fn take_change(&self) -> Option<Change> {
        self.0.lock().ok()?.take()
    }
}

fn watch(source: &Source, known: &Level, slot: &Weak<Mutex<Option<Change>>>, waker: &Waker) {
    let is_as_known = |bytes: &Vec<u8>| source.level_in(bytes).is_ok_and(|(level, _)| level.has_text_of(known));
    let mut taken = source.read().ok().filter(is_as_known).map(Ok);
    while let Some(slot) = slot.upgrade() {
        std::thread::sleep(BETWEEN_LOOKS);
        let seen = source.read();
        if taken.as_ref() == Some(&seen) {
            continue;
        }
        std::thread::sleep(SETTLING);
        if source.read() == seen {
            let loaded = taken.insert(seen).clone().and_then(|bytes| source.level_in(&bytes));
            let change = loaded.and_then(|(level, encoding)| {
                let world = World::of_level(&level, &source.label())?;
                Ok((level, encoding, Arc::new(world)))
            });
            if let Ok(mut slot) = slot.lock() {
                *slot = Some(change);
            }
            waker.wake();
        }
    }
}
