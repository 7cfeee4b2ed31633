//! The list of keys.

use bevy_egui::egui::{Align2, Grid, RichText, Ui, Window, vec2};

use crate::game::Command;
use crate::game::view::ViewCommand;
use crate::ui::context::Cx;
use crate::ui::controls::BINDINGS;
use crate::ui::theme;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let is_roomy = ui.content_rect().width() > 900.0;
    let mut is_open = cx.scene.viewing.shows_help;
    let window = Window::new("Keys").open(&mut is_open).collapsible(false).resizable(false);
    window.vscroll(!is_roomy).default_width(480.0).anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0)).show(ui.ctx(), |ui| {
        let bindings = Vec::from_iter(BINDINGS.iter().filter(|binding| binding.is_offered(cx.scene.world.grid())));
        let (left, right) = bindings.split_at(bindings.len().div_ceil(if is_roomy { 2 } else { 1 }));
        Grid::new("keys").striped(true).spacing(vec2(14.0, 2.0)).show(ui, |ui| {
            for (row, binding) in left.iter().enumerate() {
                for binding in [binding].into_iter().chain(right.get(row)) {
                    ui.label(RichText::new(binding.keys.join(" or ")).font(theme::bold(14.0)));
                    ui.label(binding.help);
                }
                ui.end_row();
            }
        });
    });
    cx.outbox.extend((is_open != cx.scene.viewing.shows_help).then_some(Command::View(ViewCommand::ToggleHelp)));
}
