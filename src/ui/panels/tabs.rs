//! The side panel while learning.

use bevy_egui::egui::{ScrollArea, Ui};

use super::lesson::pointable;
use super::{cell, charts, curves, explain, findings, q_table, settings, statistics, stops};
use crate::game::Command;
use crate::game::tabs::Panel;
use crate::learn::Updates;
use crate::lesson::Part;
use crate::ui::context::Cx;

const LEAST_HEIGHT_FOR_TWO: f32 = 500.0;
const MOST_HEIGHT_OF_STEP: f32 = 380.0;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let findings = match cx.scene.findings().count() {
        0 => "Findings".into(),
        count => format!("Findings ({count})"),
    };
    let shown = cx.scene.panel;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let panels = [
            (Panel::Run, "This run"),
            (Panel::Table, if cx.scene.estimates().is_of_states() { "Table" } else { "Q-table" }),
            (Panel::Cell, "Cell"),
            (Panel::Stops, "Stops"),
            (Panel::Settings, "Settings"),
            (Panel::Findings, &findings),
        ];
        for (panel, name) in panels {
            cx.on_click(ui.selectable_label(panel == shown, name), Command::ShowPanel(panel));
        }
    });
    ui.separator();
    if shown == Panel::Table {
        return q_table::show(ui, cx);
    }
    // The step has room of its own, so that the charts below do not jump with the length of its explanation.
    if shown == Panel::Run && ui.available_height() >= LEAST_HEIGHT_FOR_TWO {
        let lists_updates = cx.scene.settings.algorithm.about().updates != Updates::OneAStep;
        let height = (ui.available_height() * 0.42).min(MOST_HEIGHT_OF_STEP) + if lists_updates { 70.0 } else { 0.0 };
        ScrollArea::vertical()
            .id_salt("step")
            .max_height(height)
            .auto_shrink(false)
            .show(ui, |ui| pointable(ui, cx, Part::Update, explain::show));
        ui.separator();
        ScrollArea::vertical().id_salt("progress").auto_shrink(false).show(ui, |ui| progress(ui, cx));
        return;
    }
    ScrollArea::vertical().id_salt(shown as u8).auto_shrink(false).show(ui, |ui| match shown {
        Panel::Cell => cell::show(ui, cx),
        Panel::Stops => stops::show(ui, cx),
        Panel::Settings => settings::show(ui, cx),
        Panel::Findings => findings::show(ui, cx),
        Panel::Run | Panel::Table => {
            pointable(ui, cx, Part::Update, explain::show);
            ui.separator();
            progress(ui, cx);
        }
    });
}

fn progress(ui: &mut Ui, cx: &mut Cx) {
    pointable(ui, cx, Part::Figures, statistics::show);
    let room = charts::height_left(ui, 176.0);
    pointable(ui, cx, Part::Curves, |ui, cx| curves::show(ui, cx, room));
}
