//! The side panel while learning.

use bevy_egui::egui::{ScrollArea, Ui};

use super::lesson::pointable;
use super::{cell, curves, explain, findings, q_table, settings, statistics, stops};
use crate::game::Command;
use crate::game::tabs::Panel;
use crate::lesson::Part;
use crate::ui::context::{Cx, is_upright};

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
    ScrollArea::vertical().id_salt(shown as u8).auto_shrink(false).show(ui, |ui| match shown {
        Panel::Cell => cell::show(ui, cx),
        Panel::Stops => stops::show(ui, cx),
        Panel::Settings => settings::show(ui, cx),
        Panel::Findings => findings::show(ui, cx),
        // There is room for one thing only, and the step is what matters.
        Panel::Run if is_upright(ui) => {
            pointable(ui, cx, Part::Update, explain::show);
            ui.separator();
            pointable(ui, cx, Part::Figures, statistics::show);
            pointable(ui, cx, Part::Curves, curves::show);
        }
        Panel::Run | Panel::Table => {
            pointable(ui, cx, Part::Figures, statistics::show);
            pointable(ui, cx, Part::Curves, curves::show);
            ui.separator();
            pointable(ui, cx, Part::Update, explain::show);
        }
    });
}
