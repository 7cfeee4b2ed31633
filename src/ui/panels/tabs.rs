//! The side panel while learning.

use bevy_egui::egui::{ScrollArea, Ui};

use super::{Cx, cell, curves, explain, findings, q_table, settings, statistics, stops};
use crate::ui::screen::Tab;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let findings = match cx.scene.truth.findings().count() {
        0 => "Findings".into(),
        count => format!("Findings ({count})"),
    };
    // The old tab is drawn once more, so that a field that was being typed in is left and its number applied.
    let tab = cx.screen.tab;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let tabs = [
            (Tab::Run, "This run"),
            (Tab::Table, "Q-table"),
            (Tab::Cell, "Cell"),
            (Tab::Stops, "Stops"),
            (Tab::Settings, "Settings"),
            (Tab::Findings, &findings),
        ];
        for (tab, name) in tabs {
            ui.selectable_value(&mut cx.screen.tab, tab, name);
        }
    });
    ui.separator();
    if tab == Tab::Table {
        return q_table::show(ui, cx);
    }
    ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
        Tab::Cell => cell::show(ui, cx),
        Tab::Stops => stops::show(ui, cx),
        Tab::Settings => settings::show(ui, cx),
        Tab::Findings => findings::show(ui, cx),
        Tab::Run | Tab::Table => {
            statistics::show(ui, cx);
            curves::show(ui, cx);
            ui.separator();
            explain::show(ui, cx);
        }
    });
}
