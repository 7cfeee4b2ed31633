//! Watches a level file by its path, so that a save by rename is seen like any other.
//!
//! It compares the bytes. Moving a wall keeps a file's size, and some file systems keep times to two seconds only.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::stage::Opened;
use super::task::{Task, Waker};
use crate::level::{Level, LevelError, Source};

const BETWEEN_LOOKS: Duration = Duration::from_millis(150);
/// A change counts once it has lasted this long, so that a file in the middle of being saved is left alone.
const SETTLING: Duration = Duration::from_millis(60);

pub(super) struct Watcher {
    news: Arc<Mutex<Option<Result<Opened, LevelError>>>>,
    _task: Task<()>,
}

impl Watcher {
    /// The file is held against the known level at the start, in case it was saved since it was opened.
    pub fn new(path: &Path, known: Level, waker: &Waker) -> Self {
        let news = Arc::new(Mutex::new(None));
        let (source, mailbox, wake) = (Source::File(path.into()), news.clone(), waker.clone());
        let task = Task::spawn(waker, move |called_off| {
            let is_as_known =
                |bytes: &Vec<u8>| source.level_in(bytes).is_ok_and(|(level, _)| level.has_text_of(&known));
            let mut taken = source.read().ok().filter(is_as_known).map(Ok);
            while !called_off.load(Ordering::Relaxed) {
                std::thread::sleep(BETWEEN_LOOKS);
                let seen = source.read();
                if taken.as_ref() == Some(&seen) {
                    continue;
                }
                std::thread::sleep(SETTLING);
                if source.read() == seen {
                    let loaded = taken.insert(seen).clone().and_then(|bytes| source.level_in(&bytes));
                    let opened = loaded.map(|loaded| Opened::compiled(source.clone(), loaded));
                    if let Ok(mut slot) = mailbox.lock() {
                        *slot = Some(opened);
                    }
                    wake.0();
                }
            }
        });
        Self { news, _task: task }
    }

    /// What the file holds, if it has changed.
    pub fn take_news(&self) -> Option<Result<Opened, LevelError>> {
        self.news.lock().ok()?.take()
    }
}
