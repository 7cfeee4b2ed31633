//! The board. Bevy draws the cells and the sprites; the labels and marks are painted over them, sharp at any zoom.

mod agent;
mod cells;
mod contents;
mod labels;
pub(super) mod legend;
mod marks;
mod overview;
mod painting;
mod pointer;
mod slots;
mod small_boards;
mod sprites;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy_egui::{EguiPostUpdateSet, egui};

use super::context::Cx;

pub(super) fn plugin(app: &mut App) {
    // The panels decide where the board goes, so it is drawn after them, and still in time for this frame.
    let systems = (
        overview::fit_strips,
        overview::refresh,
        overview::place,
        cells::draw,
        sprites::draw_tiles,
        sprites::draw_agent,
    )
        .chain();
    app.init_resource::<overview::Overview>().init_resource::<sprites::Pictures>();
    app.add_systems(Startup, (cells::spawn, sprites::give_agent_a_sprite));
    app.add_systems(
        PostUpdate,
        systems
            .after(EguiPostUpdateSet::EndPass)
            .before(TransformSystems::Propagate)
            .before(AssetEventSystems)
            .before(VisibilitySystems::CalculateBounds)
            .before(VisibilitySystems::VisibilityPropagate),
    );
}

/// Places the board in the space that the panels have left, answers the pointer, and paints what is text or line.
pub(super) fn show(ui: &mut egui::Ui, cx: &mut Cx) {
    let area = small_boards::show(ui, cx, ui.available_rect_before_wrap());
    let response = ui.allocate_rect(area, egui::Sense::click_and_drag());
    if area.width() < 20.0 || area.height() < 20.0 {
        return;
    }
    cx.screen.viewport.place(area, cx.scene.rules().size, ui.ctx());
    let painter = ui.painter_at(area);
    pointer::respond(&response, &painter, cx);
    let contents = contents::Contents::new(&cx.scene, cx.screen);
    marks::paint_below_labels(&painter, &contents, cx);
    agent::show(&painter, cx);
    labels::paint(&painter, &contents, cx);
    marks::paint_above_labels(&painter, &contents, cx);
}
