//! A small map with a policy on it.

use ecolor::Color32;

use super::canvas::Canvas;
use super::placement::Placement;
use super::scenery::Scenery;
use super::signs;
use super::sprites::Room;
use crate::grid::Act;
use crate::layout::Grid;
use crate::level::Role;
use crate::mdp::State;

const SMALLEST_CELL_WITH_AN_ARROW: f32 = 8.0;

const MOST_BOARDS: usize = 16;
const MOST_CELLS_IN_ALL: usize = 4000;

/// Whether a level has so few sets of facts that each can have a small map of its own.
pub fn fit_side_by_side(grid: &Grid) -> bool {
    (2..=MOST_BOARDS).contains(&grid.fact_sets()) && grid.fact_sets() * grid.size().cells() <= MOST_CELLS_IN_ALL
}

/// `of_state` gives a state's colour, unless that is its floor's, and its action.
pub fn draw(
    canvas: &mut Canvas,
    at: &Placement,
    scenery: &Scenery,
    of_state: impl Fn(State) -> (Option<Color32>, Option<Act>),
) {
    let palette = canvas.palette;
    canvas.fill(at.board().expand(0.5), 0.0, palette.line);
    for place in at.visible() {
        let (rect, look) = (at.rect(place), scenery.look(place));
        let (colour, act) = scenery.state(place).filter(|_| look.role != Role::Wall).map(&of_state).unwrap_or_default();
        canvas.fill(rect.shrink(0.5), 0.0, colour.unwrap_or(look.floor(palette)));
        look.sprites(Room::Whole).for_each(|sprite| sprite.draw(canvas, rect));
        scenery.draw_things(canvas, rect, place, Room::Whole);
        let is_free = look.role == Role::Floor && !scenery.has_rider_sign(place);
        if let Some(act) = act.filter(|_| is_free && at.cell >= SMALLEST_CELL_WITH_AN_ARROW) {
            signs::action(canvas, rect.center(), act, at.cell * 0.3, ((at.cell / 20.0).max(1.0), palette.ink));
        }
    }
    scenery.draw_fences(canvas, at);
}
