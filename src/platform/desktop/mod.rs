//! The platform on Linux, macOS and Windows.

pub mod files;
pub mod page;
pub mod storage;
pub mod watcher;
mod workers;

use std::path::PathBuf;

use bevy::prelude::*;

pub use self::workers::{Pending, Workers};
use super::clock::FrameBudget;
use super::waker::Waker;

/// `folder` is where preferences and unsaved edits are kept. With none, nothing is.
pub fn plugin(folder: Option<PathBuf>, waker: Waker) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(workers::Workers::new(waker.clone()))
            .insert_resource(storage::Storage::new(folder.clone()))
            .insert_resource(FrameBudget::USUAL)
            .insert_resource(waker.clone());
    }
}
