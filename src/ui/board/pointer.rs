//! What the pointer does on the board: zoom, pan, hover and select.

use bevy_egui::egui::{Painter, PointerButton, Response, Vec2};

use crate::game::Command;
use crate::game::tabs::Panel;
use crate::game::tabs::Tab;
use crate::ui::context::Cx;
use crate::ui::panels;

pub(super) fn respond(response: &Response, painter: &Painter, cx: &mut Cx) {
    let is_editing = cx.scene.tab == Tab::Edit;
    let fingers = response.ctx.multi_touch().filter(|fingers| response.rect.contains(fingers.start_pos));
    let is_panning = response.dragged() && !(is_editing && response.dragged_by(PointerButton::Primary));
    if let Some(fingers) = fingers {
        cx.screen.viewport.adjust(fingers.zoom_delta, fingers.center_pos, fingers.translation_delta);
        // Whatever the first finger did on its own was no stroke.
        return response.ctx.stop_dragging();
    }
    if let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) {
        let factor = response.ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if factor != 1.0 || is_panning {
            cx.screen.viewport.adjust(factor, pointer, if is_panning { response.drag_delta() } else { Vec2::ZERO });
        }
    }
    cx.screen.is_pointer_resting &= response.ctx.input(|input| input.pointer.delta() == Vec2::ZERO);
    let hovered = response
        .hover_pos()
        .or(response.interact_pointer_pos())
        .and_then(|pointer| cx.screen.viewport.place_at(pointer));
    if is_editing {
        super::painting::respond(response, painter, cx);
    } else if response.clicked() {
        let state = hovered.and_then(|place| cx.scene.world.grid().state_at(cx.scene.facts(), place));
        let state = state.filter(|&state| cx.scene.selection.state != Some(state));
        cx.send(Command::Select(state));
        if state.is_some() && cx.scene.panel == Panel::Run && cx.scene.tab == Tab::Learn {
            cx.send(Command::ShowPanel(Panel::Cell));
        }
    } else if let Some(place) = hovered.filter(|_| !response.dragged() && !cx.screen.is_pointer_resting) {
        response.clone().on_hover_ui_at_pointer(|ui| panels::cell::describe_place(ui, &cx.scene, place));
    }
}
