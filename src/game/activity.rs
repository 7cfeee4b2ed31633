//! Whether the game will change by itself.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::commands::Command;
use super::demo::Demo;
use super::planning::Planning;
use super::playback::Playback;
use super::tabs::Tab;
use super::travel::PendingSeek;
use crate::platform::Workers;

#[derive(SystemParam)]
pub struct Activity<'w> {
    playback: Res<'w, Playback>,
    pending_seek: Res<'w, PendingSeek>,
    demo: Res<'w, Demo>,
    planning: Res<'w, Planning>,
    tab: Res<'w, State<Tab>>,
    commands: Res<'w, Messages<Command>>,
    workers: Res<'w, Workers>,
}

impl Activity<'_> {
    /// Whether the next frame will differ from this one with no input.
    pub fn is_moving(&self) -> bool {
        self.playback.is_running()
            || self.pending_seek.is_some()
            || self.demo.is_playing()
            || (*self.tab == Tab::Plan && self.planning.is_on_its_way())
            || !self.commands.is_empty()
    }

    /// Whether nothing moves, and no work in the background is still to come in.
    pub fn is_at_rest(&self) -> bool {
        !self.is_moving() && !self.workers.are_busy()
    }
}
