//! The theme and the text size, remembered from one day to the next.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::screen::Screen;
use crate::files::Output;
use crate::game::documents::Desk;

pub(super) fn plugin(app: &mut App) {
    // A missing or damaged file just means the defaults.
    let stored = file().and_then(|file| ron::from_str(&std::fs::read_to_string(file).ok()?).ok()).unwrap_or_default();
    app.world_mut().resource_mut::<Screen>().preferences = stored;
    app.add_systems(Last, remember);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub dark: bool,
    /// In percent.
    pub text_size: u16,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { dark: false, text_size: 100 }
    }
}

impl Preferences {
    pub fn zoom(self) -> f32 {
        f32::from(self.text_size.clamp(50, 300)) / 100.0
    }
}

/// Where qgrid keeps what it remembers.
pub fn own_folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("qgrid"))
}

fn file() -> Option<PathBuf> {
    Some(own_folder()?.join("preferences.ron"))
}

fn remember(screen: Res<Screen>, mut desk: ResMut<Desk>, mut known: Local<Option<Preferences>>) {
    let has_changed = known.replace(screen.preferences).is_some_and(|known| known != screen.preferences);
    let Some(file) = file().filter(|_| has_changed) else { return };
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        file.parent().map(std::fs::create_dir_all).transpose()?;
        let text = ron::to_string(&screen.preferences)?;
        Ok(Output::create(&file, &[])?.finish(|out| writeln!(out, "{text}"))?)
    };
    if let Err(cause) = write() {
        desk.tell(Err(format!("This choice will not be remembered: {cause}").into()));
    }
}
