//! What surrounds the game. On the desktop that is a plain window, which has no address and nothing to be told.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiClipboard;

/// Whether the game has an address that a link can lead to.
pub const HAS_ADDRESS: bool = false;
/// Whether the Super key does what Ctrl does.
pub const SUPER_IS_COMMAND: bool = cfg!(target_os = "macos");

pub fn show_address(ending: &str) -> String {
    ending.into()
}

/// Files and links that came from outside, other than by the window's own events.
pub fn next_arrival() -> Option<std::path::PathBuf> {
    None
}

pub fn set_title(_: &str) {}

pub fn announce(_: &str) {}

pub fn set_typing(_: bool) {}

#[derive(SystemParam)]
pub struct Clipboard<'w>(Option<ResMut<'w, EguiClipboard>>);

impl Clipboard<'_> {
    /// Returns whether there is a clipboard.
    pub fn copy(&mut self, text: &str) -> bool {
        self.0.as_mut().map(|clipboard| clipboard.set_text(text)).is_some()
    }

    pub fn paste(&mut self) -> Option<String> {
        self.0.as_mut()?.get_text()
    }
}
