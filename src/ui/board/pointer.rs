//! What the pointer does on the board: zoom, pan, hover, select and paint.

use bevy_egui::egui::{Painter, PointerButton, Response, Stroke, StrokeKind, Vec2};

use crate::game::Command;
use crate::game::editor::EditCommand;
use crate::game::tabs::Panel;
use crate::game::tabs::Tab;
use crate::game::view::Brush;
use crate::grid::Cell;
use crate::level::Edit;
use crate::ui::context::Cx;
use crate::ui::panels;
use crate::ui::theme::Hue;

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
        .and_then(|pointer| cx.screen.viewport.state_at(pointer))
        .filter(|_| !cx.screen.is_taking_picture);
    if is_editing {
        paint(response, cx);
        if let Some(state) = hovered {
            painter.rect_stroke(
                cx.screen.viewport.rect(state),
                0.0,
                Stroke::new(2.0, Hue::Next.on_board()),
                StrokeKind::Middle,
            );
        }
    } else if response.clicked() {
        let state = hovered.filter(|&state| cx.scene.selection.state != Some(state));
        cx.send(Command::Select(state));
        if state.is_some() && cx.scene.panel == Panel::Run && cx.scene.tab == Tab::Learn {
            cx.send(Command::ShowPanel(Panel::Cell));
        }
    } else if let Some(state) =
        hovered.filter(|_| cx.scene.tab == Tab::Learn && !response.dragged() && !cx.screen.is_pointer_resting)
    {
        response.clone().on_hover_ui_at_pointer(|ui| panels::cell::facts(ui, &cx.scene, state));
    }
}

fn paint(response: &Response, cx: &mut Cx) {
    let (size, viewport) = (cx.scene.rules().size, &cx.screen.viewport);
    let (is_down, origin) = response.ctx.input(|input| (input.pointer.primary_down(), input.pointer.press_origin()));
    let is_released = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
    // A finger that has only come down may be the first of two, which zoom and pan.
    let is_finger = response.ctx.input(|input| input.any_touches());
    if !(is_released || (is_down && if is_finger { response.dragged() } else { response.is_pointer_button_down_on() }))
    {
        return;
    }
    let cell_at = |pointer| Some(size.cell(viewport.state_at(pointer)?));
    let here = response.interact_pointer_pos().and_then(cell_at);
    // The cell that the stroke came from: the last one painted, or for a move, the first one touched.
    let earlier = response.ctx.data(|data| data.get_temp(response.id)).unwrap_or(origin.and_then(cell_at)).or(here);
    let (edit, remembered) = match (cx.scene.viewing.brush, earlier.zip(here)) {
        (Brush::Paint(symbol), cells) => (cells.map(|(from, to)| Edit::Paint(from, to, symbol)), here),
        (Brush::Move, cells) => (cells.filter(|_| is_released).map(|(from, to)| Edit::Move(from, to)), earlier),
    };
    let has_moved =
        response.ctx.data(|data| data.get_temp(response.id)) != Some(here) || cx.scene.viewing.brush == Brush::Move;
    response.ctx.data_mut(|data| data.insert_temp(response.id, remembered));
    if is_released {
        response.ctx.data_mut(|data| data.remove::<Option<Cell>>(response.id));
    }
    cx.outbox.extend(edit.filter(|_| has_moved).map(|edit| Command::Edit(EditCommand::Make(edit))));
    cx.ends_gesture |= is_released;
}
