//! What the browser remembers for the site: the preferences, lessons taken, and copies of unsaved edits.

use std::error::Error;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::host;
use super::workers::{Pending, Workers};

const PREFERENCES: &str = "preferences";
const LESSONS: &str = "lessons";

#[derive(Resource, Default)]
pub struct Storage(Arc<Mutex<OwnCopy>>);

/// A copy of edits that a closed or reloaded page left.
pub struct LeftCopy {
    pub text: String,
    key: String,
}

#[derive(Default)]
struct OwnCopy {
    /// Makes the text that is still to be written.
    next: Option<Box<dyn FnOnce() -> Option<String> + Send>>,
    /// The key of a left copy that was restored. It goes once this page has written its own.
    superseded: Option<String>,
    failure: Option<String>,
}

impl Storage {
    pub fn preferences(&self) -> Option<String> {
        host::read(PREFERENCES)
    }

    pub fn keep_preferences(&self, text: &str) -> Result<(), Box<dyn Error>> {
        Ok(host::write(PREFERENCES, Some(text)).map_err(host::cause)?)
    }

    pub fn lesson_progress(&self) -> Option<String> {
        host::read(LESSONS)
    }

    pub fn keep_lesson_progress(&self, text: &str) -> Result<(), Box<dyn Error>> {
        Ok(host::write(LESSONS, Some(text)).map_err(host::cause)?)
    }

    pub fn left_copies(&self) -> Vec<LeftCopy> {
        host::left_copies().into_iter().filter_map(|key| Some(LeftCopy { text: host::read(&key)?, key })).collect()
    }

    pub fn supersede(&self, left: LeftCopy) {
        if let Ok(mut own) = self.0.lock() {
            own.superseded = (!left.is_own()).then_some(left.key);
        }
    }

    /// Replaces this page's copy shortly, or as the page is left. The answer says how the write before it went.
    pub fn keep_copy(
        &mut self,
        workers: &Workers,
        text: impl FnOnce() -> Option<String> + Send + 'static,
    ) -> Pending<()> {
        let failure = self.0.lock().ok().and_then(|mut own| {
            own.next = Some(Box::new(text));
            own.failure.take()
        });
        let own = self.0.clone();
        host::soon(&Closure::once_into_js(move || own.lock().into_iter().for_each(|mut own| own.write())));
        workers.polling(Vec::new(), move |_| Some(failure.clone().map_or(Ok(()), Err)))
    }

    pub fn keep_copy_now(&mut self, text: Option<String>) -> Result<(), String> {
        host::write(&host::own_copy(), text.as_deref()).map_err(host::cause)
    }
}

impl OwnCopy {
    fn write(&mut self) {
        let Some(text) = self.next.take() else { return };
        self.failure = host::write(&host::own_copy(), text().as_deref()).map_err(host::cause).err();
        if let Some(key) = self.superseded.take_if(|_| self.failure.is_none()) {
            LeftCopy { text: String::new(), key }.discard();
        }
    }
}

impl LeftCopy {
    /// Whether it is this very page's, from before it was reloaded.
    pub fn is_own(&self) -> bool {
        self.key == host::own_copy()
    }

    pub fn discard(self) {
        // If it cannot be removed, it is only offered once more.
        let _ = host::write(&self.key, None);
    }
}
