//! The page around the game: its address, its title, its cover, and what it tells a screen reader.

use std::marker::PhantomData;
use std::path::PathBuf;

use bevy::ecs::system::SystemParam;

use super::host;
pub use super::host::{announce, fail, set_title, set_typing, show_address, started};

pub const HAS_ADDRESS: bool = true;
/// The page may be on a Mac, and other desktops keep that key for themselves.
pub const SUPER_IS_COMMAND: bool = true;

/// The names and values of the address's query.
pub fn query() -> Vec<(String, String)> {
    host::query().chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
}

/// A file that was dropped or picked, or a link that was followed.
pub fn next_arrival() -> Option<PathBuf> {
    host::next_arrival().map(PathBuf::from)
}

#[derive(SystemParam)]
pub struct Clipboard<'w>(PhantomData<&'w ()>);

impl Clipboard<'_> {
    pub fn copy(&mut self, text: &str) -> bool {
        host::copy_text(text)
    }

    pub fn paste(&mut self) -> Option<String> {
        host::pasted_text()
    }
}
