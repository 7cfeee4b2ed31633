//! The panels, one to a file.

pub(super) mod cell;
mod charts;
mod curves;
pub(super) mod design;
pub(super) mod dialogs;
pub(super) mod editor;
mod explain;
mod findings;
pub(super) mod header;
pub(super) mod number_field;
pub(super) mod plan;
mod q_table;
pub(super) mod results;
mod settings;
mod statistics;
mod stops;
pub(super) mod tabs;
pub(super) mod timeline;
pub(super) mod toolbar;

use bevy_egui::egui::{Button, Response, Ui};

use super::controls::Control;
use super::scene::Scene;
use super::screen::Screen;
use crate::game::Command;

/// What a panel works with.
pub(super) struct Cx<'a> {
    pub scene: Scene<'a>,
    pub screen: &'a mut Screen,
    pub outbox: Vec<Command>,
    /// Whether a stroke or a drag in the editor ended in this frame, after the last of its edits.
    pub ends_gesture: bool,
}

impl Cx<'_> {
    pub fn send(&mut self, command: Command) {
        self.outbox.push(command);
    }

    /// A button that does what a key does.
    pub fn button(&mut self, ui: &mut Ui, control: Control) {
        self.custom_button(ui, control, Button::new(control.binding().button));
    }

    pub fn custom_button(&mut self, ui: &mut Ui, control: Control, button: Button) -> Response {
        let binding = control.binding();
        let response = ui.add(button).on_hover_text(format!("{} ({})", binding.help, binding.keys[0]));
        if response.clicked() {
            self.outbox.extend(control.perform(&self.scene, self.screen));
        }
        response
    }
}

/// Whether the window is so low, for its text size, that the board needs the room of the description and the legend.
pub(super) fn is_cramped(ui: &Ui) -> bool {
    ui.content_rect().height() < 500.0
}

/// The terms that the panels use, each in one sentence.
mod terms {
    pub const RETURN: &str = "An episode's return is the plain sum of its rewards, with no discount.";
    pub const Q_STAR: &str =
        "Q* is what an action is truly worth: the expected discounted reward if the best policy follows it.";
    pub const GREEDY: &str = "The exact expected discounted return, from the start, of always taking the action that the agent now rates best.";
    pub const SOFT: &str = "The best that an agent can do if it must keep exploring with this ε, which is what on-policy learning aims at.";
}
