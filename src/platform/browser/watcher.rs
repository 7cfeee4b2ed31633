//! A page is given a copy of a file, and never hears of a change to it.

use std::path::Path;

use crate::level::Level;
use crate::platform::documents::Change;
use crate::platform::waker::Waker;

pub enum Watcher {}

impl Watcher {
    pub fn new(_: &Path, _: &Level, _: &Waker) -> Option<Self> {
        None
    }

    pub fn take_change(&self) -> Option<Change> {
        match *self {}
    }
}
