//! Watches a level file by its path, so that a save by rename is seen like any other.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::stage::Opened;
use super::task::{Task, Waker};
use crate::level::{Level, LevelError, Source};

/// A change is read when two looks in a row agree, so that a file in the middle of being saved is left alone.
const BETWEEN_LOOKS: Duration = Duration::from_millis(70);

pub(super) struct Watcher {
    news: Arc<Mutex<Option<Result<Opened, LevelError>>>>,
    _task: Task<()>,
}

impl Watcher {
    /// The file is held against the known level at the start, in case it was saved since it was opened.
    pub fn new(path: &Path, known: Level, waker: &Waker) -> Self {
        let news = Arc::new(Mutex::new(None));
        let (path, mailbox, wake) = (path.to_owned(), news.clone(), waker.clone());
        let task = Task::spawn(waker, move |called_off| {
            let stamp =
                || std::fs::metadata(&path).ok().map(|file| (file.modified().ok(), file.created().ok(), file.len()));
            let mut seen = stamp();
            let is_as_known = Source::File(path.clone()).load().is_ok_and(|(level, _)| level.has_text_of(&known));
            let mut read = is_as_known.then_some(seen);
            while !called_off.load(Ordering::Relaxed) {
                std::thread::sleep(BETWEEN_LOOKS);
                let earlier = std::mem::replace(&mut seen, stamp());
                if earlier == seen && read.replace(seen) != Some(seen) {
                    let opened = Opened::level(Source::File(path.clone()));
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
