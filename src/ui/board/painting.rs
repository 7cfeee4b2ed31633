//! What the pointer does on the board in the editor.

use bevy_egui::egui::{Painter, PointerButton, Response, Stroke, StrokeKind};

use crate::game::Command;
use crate::game::editor::EditCommand;
use crate::grid::Cell;
use crate::level::{Brush, Edit};
use crate::ui::context::Cx;
use crate::ui::theme::Hue;

pub(super) fn respond(response: &Response, painter: &Painter, cx: &mut Cx) {
    paint(response, cx);
    let pointer = response.hover_pos().or(response.interact_pointer_pos()).filter(|_| !cx.screen.is_taking_picture);
    if let Some(place) = pointer.and_then(|pointer| cx.screen.viewport.place_at(pointer)) {
        let stroke = Stroke::new(2.0, Hue::Next.on_board());
        painter.rect_stroke(cx.screen.viewport.rect(place), 0.0, stroke, StrokeKind::Middle);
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
    let cell_at = |pointer| Some(size.cell(viewport.place_at(pointer)?));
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
