//! The board. Bevy draws its ground and its sprites, and egui the lines and text over them, sharp at any zoom.

mod agent;
mod cells;
pub(super) mod legend;
mod overlay;
mod overview;
mod painting;
mod pointer;
mod small_boards;
pub(super) mod spotlight;
mod sprites;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy_egui::{EguiPostUpdateSet, egui};

use super::context::Cx;
use super::paint::paint;
use super::viewport::AXIS_TEXT;
use crate::drawing::{axes, labels, marks};

pub(super) fn plugin(app: &mut App) {
    // The panels decide where the board goes, so it is drawn after them, and still in time for this frame.
    let systems = (overview::fit_strips, overview::refresh, overview::place, cells::draw, sprites::draw).chain();
    app.init_resource::<overview::Overview>().init_resource::<sprites::Textures>();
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
    if area.width() < 50.0 || area.height() < 30.0 {
        return;
    }
    cx.screen.viewport.place(area, cx.scene.rules().size, ui.ctx());
    let painter = ui.painter_at(area);
    pointer::respond(&response, &painter, cx);
    let (scene, at) = (cx.scene, *cx.screen.viewport);
    let contents = scene.contents(cx.screen.scale);
    paint(&painter, |canvas| {
        marks::draw(canvas, &contents, &at);
        overlay::below_labels(canvas, &contents, &at, &scene);
        agent::show(canvas, &contents, cx);
        labels::draw(canvas, &contents, &at, &spotlight::of_step(&contents, &scene));
        axes::draw(canvas, &at, AXIS_TEXT, canvas.palette.backdrop);
        overlay::above_labels(canvas, &contents, cx);
    });
}
