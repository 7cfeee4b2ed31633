//! The side panel while planning.

mod backup;
mod choices;
mod progress;

use bevy_egui::egui::Ui;

use crate::solve::Phase;
use crate::ui::context::Cx;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    choices::method(ui, cx);
    ui.separator();
    choices::task(ui, cx);
    let Some(planner) = scene.planning.planner.as_ref().filter(|it| it.task().0.shape() == scene.world.shape()) else {
        return;
    };
    ui.separator();
    progress::show(ui, cx, planner);
    if planner.status().phase == Phase::Start {
        ui.label("Planning knows the rules, so it needs no agent. Each sweep works out every state's value from those of the states that it leads to. N makes a sweep, and B takes one back.");
        return;
    }
    let (world, shown) = (scene.world, scene.world.grid().states_with(scene.facts()));
    let start = world.starts().find(|start| shown.contains(start));
    let mut candidates = scene.selection.state.into_iter().chain(start).chain(shown);
    if let Some(state) = candidates.find(|&state| world.is_live(state)) {
        ui.separator();
        backup::show(ui, &scene, planner, state);
        cx.screen.pointed_at = vec![world.grid().place(state)];
    }
}
