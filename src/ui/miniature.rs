//! A small map with a policy on it.

use bevy_egui::egui::{Color32, Painter, Rect, Vec2, vec2};

use super::arrow::action_sign;
use super::scenery::{Room, Scenery};
use super::{signs, theme};
use crate::grid::{Act, Size};
use crate::layout::Grid;
use crate::level::Role;
use crate::mdp::State;

const SMALLEST_CELL_WITH_AN_ARROW: f32 = 8.0;

const MOST_BOARDS: usize = 16;
const MOST_CELLS_IN_ALL: usize = 4000;

/// Whether a level has so few sets of facts that each can have a small map of its own.
pub(super) fn fit_side_by_side(grid: &Grid) -> bool {
    (2..=MOST_BOARDS).contains(&grid.fact_sets()) && grid.fact_sets() * grid.size().cells() <= MOST_CELLS_IN_ALL
}

/// A map's width and height, in cells.
pub(super) fn extent(size: Size) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}

/// The square of a place, in a map that fills an area.
pub(super) fn square(area: Rect, size: Size, place: usize) -> Rect {
    let (side, cell) = (area.width() / size.width as f32, size.cell(place));
    Rect::from_min_size(area.min + vec2(cell.col as f32, cell.row as f32) * side, Vec2::splat(side))
}

/// Fills an area with a map. `look` gives a state's colour and action.
pub(super) fn paint(painter: &Painter, area: Rect, scenery: &Scenery, look: impl Fn(State) -> (Color32, Option<Act>)) {
    let size = scenery.rules.size;
    painter.rect_filled(area.expand(0.5), 0.0, theme::LINE);
    for place in 0..size.cells() {
        let (rect, role) = (square(area, size, place), scenery.tile(place).1);
        let (floor, act) = scenery.state(place).map_or((theme::CELL, None), &look);
        let side = rect.width();
        painter.rect_filled(rect.shrink(0.5), 0.0, if role == Role::Wall { theme::WALL } else { floor });
        signs::ending(painter, rect.shrink(side * 0.18), role);
        scenery.paint(painter, rect, place, Room::Whole);
        let is_free = role == Role::Floor && !scenery.has_rider_sign(place);
        if let Some(act) = act.filter(|_| is_free && side >= SMALLEST_CELL_WITH_AN_ARROW) {
            action_sign(painter, rect.center(), act, side * 0.3, (side / 20.0).max(1.0), theme::INK);
        }
    }
    for place in 0..size.cells() {
        signs::fence(painter, square(area, size, place), scenery.tile(place).0.fence);
    }
}
