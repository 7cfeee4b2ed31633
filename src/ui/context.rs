//! What a panel works with.

use bevy_egui::egui::{Button, Response, RichText, Ui, WidgetInfo, WidgetType, vec2};

use super::controls::Binding;
use super::scene::Scene;
use super::screen::Screen;
use crate::game::Command;
use crate::game::playback::PlaybackCommand;
use crate::game::tabs::Tab;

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
    pub fn button(&mut self, ui: &mut Ui, command: Command) {
        self.custom_button(ui, Button::new(self.wording(&command).0), command);
    }

    /// The same with an icon, and the name that a screen reader says, if that is not its usual label.
    pub fn icon_button(&mut self, ui: &mut Ui, (icon, name): (&str, Option<&str>), is_on: bool, command: Command) {
        let name = name.unwrap_or(self.wording(&command).0);
        let button = Button::selectable(is_on, RichText::new(icon).size(15.0)).min_size(vec2(28.0, 26.0));
        let response = self.custom_button(ui, button, command);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), name));
    }

    pub fn custom_button(&mut self, ui: &mut Ui, button: Button, command: Command) -> Response {
        let (key, help) = (Binding::of(&command).keys[0], self.wording(&command).1);
        let is_refused = command.branches() && self.scene.recording.is_some();
        self.on_click(ui.add_enabled(!is_refused, button), command)
            .on_hover_text(format!("{help} ({key})"))
            .on_disabled_hover_text(if is_refused { Command::REFUSAL } else { help })
    }

    /// The label and the help of a command's button.
    fn wording(&self, command: &Command) -> (&'static str, &'static str) {
        let plays_recording = self.scene.recording.is_some() && self.scene.tab == Tab::Learn;
        match command {
            Command::Playback(PlaybackCommand::Reset) if plays_recording => {
                ("To start", "Go to the recording's beginning")
            }
            _ => (Binding::of(command).button, Binding::of(command).help),
        }
    }

    /// Sends a command if a widget was clicked.
    pub fn on_click(&mut self, response: Response, command: Command) -> Response {
        self.outbox.extend(response.clicked().then_some(command));
        response
    }
}

/// Whether the window is so small, for its text size, that the board needs the room of the description and the legend.
pub(super) fn is_cramped(ui: &Ui) -> bool {
    ui.content_rect().height() < 500.0 || (is_upright(ui) && ui.content_rect().width() < 600.0)
}

/// Whether the window is like a phone or a tablet held upright. The side panel then stands below the board.
pub(super) fn is_upright(ui: &Ui) -> bool {
    ui.content_rect().aspect_ratio() < 0.85
}
