//! What the pointer does on the board in the editor.

use bevy_egui::egui::{Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind};

use crate::drawing::placement::heading;
use crate::game::Command;
use crate::game::editor::EditCommand;
use crate::game::view::ViewCommand;
use crate::grid::{Cell, Direction};
use crate::level::{Brush, Edit};
use crate::ui::context::Cx;
use crate::ui::theme::Hue;

pub(super) fn respond(response: &Response, painter: &Painter, cx: &mut Cx) {
    paint_aim(response, painter, cx);
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
    let edit = match (cx.scene.viewing.brush, clicked.and_then(|pointer| aim(pointer, cx))) {
        (Brush::Fence, Some((cell, side))) => Some(Edit::Fence(cell, side)),
        (Brush::Teleport(from), Some((cell, _))) => {
            cx.send(Command::View(ViewCommand::Brush(Brush::Teleport(from.xor(Some(cell))))));
            from.map(|from| Edit::Teleport(from, cell))
        }
        (Brush::Fence | Brush::Teleport(_), None) => None,
        _ => drag(response, cx),
    };
    cx.outbox.extend(edit.map(|edit| Command::Edit(EditCommand::Make(edit))));
    cx.ends_gesture |= is_released(response);
}

/// Marks what a click would change.
fn paint_aim(response: &Response, painter: &Painter, cx: &Cx) {
    let (brush, stroke) = (cx.scene.viewing.brush, Stroke::new(2.0, Hue::Next.colour(cx.scene.preferences.dark)));
    let rect_of = |cell| Some(cx.screen.viewport.rect(cx.scene.rules().size.place(cell)?));
    let aimed = response.hover_pos().or(response.interact_pointer_pos()).and_then(|pointer| aim(pointer, cx));
    let aimed = aimed.and_then(|(cell, side)| Some((rect_of(cell)?, side)));
    match aimed {
        Some((rect, side)) if brush == Brush::Fence => {
            let out = heading(side) * rect.width() / 2.0;
            let ends = [out + out.rot90(), out - out.rot90()].map(|corner| rect.center() + corner);
            painter.line_segment(ends, stroke);
        }
        Some((rect, _)) => drop(painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Middle)),
        None => {}
    }
    if let Brush::Teleport(Some(from)) = brush
        && let Some(from) = rect_of(from)
    {
        painter.circle_stroke(from.center(), from.width() * 0.3, stroke);
        aimed.into_iter().for_each(|(to, _)| _ = painter.line_segment([from.center(), to.center()], stroke));
    }
}

/// The cell under the pointer, and its nearest side.
fn aim(pointer: Pos2, cx: &Cx) -> Option<(Cell, Direction)> {
    let place = cx.screen.viewport.place_at(pointer)?;
    Some((cx.scene.rules().size.cell(place), nearest_side(cx.screen.viewport.rect(place), pointer)))
}

fn nearest_side(rect: Rect, pointer: Pos2) -> Direction {
    let towards = |side: &Direction| heading(*side).dot(pointer - rect.center());
    Direction::ALL.into_iter().max_by(|a, b| towards(a).total_cmp(&towards(b))).unwrap_or(Direction::Up)
}

fn is_released(response: &Response) -> bool {
    response.clicked() || response.drag_stopped_by(PointerButton::Primary)
}

/// This frame's part of a stroke or a move.
fn drag(response: &Response, cx: &Cx) -> Option<Edit> {
    let (is_down, origin) = response.ctx.input(|input| (input.pointer.primary_down(), input.pointer.press_origin()));
    let (brush, is_released) = (cx.scene.viewing.brush, is_released(response));
    // A finger that has only come down may be the first of two, which zoom and pan.
    let is_finger = response.ctx.input(|input| input.any_touches());
    if !(is_released || (is_down && if is_finger { response.dragged() } else { response.is_pointer_button_down_on() }))
    {
        return None;
    }
    let cell_at = |pointer| Some(aim(pointer, cx)?.0);
    let here = response.interact_pointer_pos().and_then(cell_at);
    // The cell that the stroke came from: the last one painted, or for a move, the first one touched.
    let remembered: Option<Option<Cell>> = response.ctx.data(|data| data.get_temp(response.id));
    let earlier = remembered.unwrap_or(origin.and_then(cell_at)).or(here);
    response.ctx.data_mut(|data| match is_released {
        true => data.remove::<Option<Cell>>(response.id),
        false => drop(data.insert_temp(response.id, if brush == Brush::Move { earlier } else { here })),
    });
    let (from, to) = earlier.zip(here)?;
    match brush {
        Brush::Move => is_released.then_some(Edit::Move(from, to)),
        _ => (remembered != Some(here)).then_some(Edit::Stroke(from, to, brush)),
    }
}
