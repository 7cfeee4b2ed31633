//! The theme and the text size, remembered from one day to the next.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::notice::Notice;
use crate::platform::storage::Storage;

pub(super) fn plugin(app: &mut App) {
    // A missing or damaged file just means the defaults.
    let stored = app.world().resource::<Storage>().preferences().and_then(|text| ron::from_str(&text).ok());
    app.insert_resource::<Preferences>(stored.unwrap_or_default()).add_observer(prefer);
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub dark: bool,
    /// In percent.
    pub text_size: u16,
}

#[derive(Event)]
pub(super) struct Prefer(pub Preferences);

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

fn prefer(prefer: On<Prefer>, mut preferences: ResMut<Preferences>, storage: Res<Storage>, mut commands: Commands) {
    *preferences = prefer.0;
    if let Err(cause) = ron::to_string(&prefer.0).map_err(Into::into).and_then(|text| storage.keep_preferences(&text)) {
        commands.trigger(Notice::failure(format!("This choice will not be remembered: {cause}")));
    }
}
