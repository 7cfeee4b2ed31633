//! What only drawing needs to remember: where the board is, and what the pointer and the keyboard are doing.

use bevy::prelude::*;

use super::viewport::Viewport;
use crate::drawing::scale::Scale;
use crate::game::view::ViewCommand;
use crate::platform::Instant;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Screen>().add_observer(fit_board);
}

#[derive(Resource, Default)]
pub struct Screen {
    pub viewport: Viewport,
    /// Of the tints.
    pub scale: Scale,
    /// The strips of the map that are still to be looked at for it.
    pub stale_strips: usize,
    /// Where the agent's sprite goes, if it is on the board.
    pub agent: Option<bevy_egui::egui::Rect>,
    pub glide: Glide,
    /// The places that a panel points at.
    pub pointed_at: Vec<usize>,
    /// Whether a text field has the keyboard.
    pub is_typing: bool,
    /// Whether Ctrl+S was pressed in a text field, which is left first so that its number is saved too.
    pub saves_after_typing: bool,
    /// Whether keys were used since the pointer last moved. Its tooltip would then only be in the way.
    pub is_pointer_resting: bool,
    /// Set by anything that needs another frame to finish.
    pub wants_frame: bool,
}

/// The step that the agent is gliding through, and when it began.
#[derive(Default)]
pub struct Glide {
    pub step: (u64, u64),
    pub began: Option<Instant>,
}

fn fit_board(command: On<ViewCommand>, mut screen: ResMut<Screen>) {
    if *command == ViewCommand::Fit {
        screen.viewport.fit();
    }
}
