//! Word of a saved file, and the banner of an error.

use bevy_egui::egui::{Align2, Area, Frame, Id, Label, RichText, ScrollArea, Stroke, Ui, vec2};

use crate::game::Command;
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let Some(notice) = cx.scene.notice.filter(|notice| !notice.is_error) else {
        return;
    };
    Area::new(Id::new("notice")).anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -12.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(360.0);
            ui.colored_label(Hue::Reward.on(ui), &notice.text);
            cx.on_click(ui.small_button("OK"), Command::DismissNotice);
        });
    });
}

pub(super) fn banner(ui: &mut Ui, headline: &str, report: &str) {
    let colour = Hue::Wrong.on(ui);
    Frame::new()
        .stroke(Stroke::new(1.5, colour))
        .fill(theme::translucent(colour, 0.06))
        .corner_radius(4.0)
        .inner_margin(8.0)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(headline).heading().color(colour));
            match report.contains('\n') {
                // Wrapping would part a quoted line from its marker.
                true => drop(
                    ScrollArea::horizontal()
                        .id_salt(headline)
                        .show(ui, |ui| ui.add(Label::new(RichText::new(report).monospace()).extend())),
                ),
                false => drop(ui.label(report)),
            }
        });
}
