//! The menu of the built-in levels, by topic.

use bevy_egui::egui::{Button, RichText, ScrollArea, Ui, vec2};

use crate::game::Command;
use crate::game::documents::requests::{Departure, FileCommand};
use crate::level::builtin;
use crate::ui::context::Cx;
use crate::ui::theme;

const ENTRY_WIDTH: f32 = 120.0;
const COLUMNS: f32 = 3.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let window = ui.content_rect().size();
    ui.set_width((COLUMNS * (ENTRY_WIDTH + ui.spacing().item_spacing.x)).min(window.x - 24.0));
    ScrollArea::vertical().max_height(window.y - 60.0).show(ui, |ui| {
        for levels in builtin::ALL.chunk_by(|a, b| a.topic == b.topic) {
            ui.label(RichText::new(levels[0].topic).font(theme::bold(13.0)).weak());
            ui.horizontal_wrapped(|ui| {
                for level in levels {
                    let entry = ui.add(Button::new(level.name).right_text("").min_size(vec2(ENTRY_WIDTH, 0.0)));
                    cx.on_click(entry, Command::File(FileCommand::Leave(Departure::BuiltIn(level.name.into()))));
                }
            });
            ui.add_space(2.0);
        }
    });
}
