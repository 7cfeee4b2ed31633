//! The colours of the cells, their wedges and the greedy path.

use ecolor::Color32;
use emath::{Pos2, Rect, Vec2};

use super::contents::{Contents, Numbers};
use super::palette::{COIN, GOAL, TRAP};
use super::placement::Placement;
use super::signs;
use crate::level::Role;
use crate::mdp::Action;

const SMALLEST_CELL_WITH_WEDGES: f32 = 24.0;

fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// Hands over each convex patch of the visible cells, from the bottom up.
pub fn cells(contents: &Contents, at: &Placement, mut patch: impl FnMut([Pos2; 4], Color32)) {
    // The cells stand a line apart on a sheet of the lines' colour.
    patch(corners(Rect::from_min_max(at.corner, at.board().max + Vec2::splat(at.line))), contents.palette.line);
    for place in at.visible() {
        let (rect, numbers) = (at.inside(place), contents.numbers(place));
        match (contents.scenery.state(place), numbers) {
            (Some(state), Numbers::Each(values)) if at.cell >= SMALLEST_CELL_WITH_WEDGES => {
                let floor = contents.fill(place, Numbers::None);
                patch(corners(rect), floor);
                for (index, (&act, &value)) in contents.grid.rules().actions.iter().zip(values.iter()).enumerate() {
                    let colour = contents.palette.tint(floor, contents.scale.share(value));
                    if colour != floor && !contents.is_untried(state, Action::new(index)) {
                        patch(contents.slots.wedge(rect, act), colour);
                    }
                }
            }
            _ => patch(corners(rect), contents.fill(place, numbers)),
        }
    }
}

/// The same for the greedy paths.
pub fn paths(contents: &Contents, at: &Placement, mut patch: impl FnMut([Pos2; 4], Color32)) {
    let Some(world) = contents.world else { return };
    // With no numbers to lie under, it can be strong enough to see when it is thin.
    let colour = contents.palette.path.lerp_to_gamma(COIN, if at.has_room_for_numbers() { 0.0 } else { 0.8 });
    let centre = |state| at.centre(contents.grid.place(state));
    for (state, action) in contents.paths().into_iter().flatten() {
        // As wide as a line of text, so that it highlights numbers and does not strike them out. The part that is
        // walked with other facts follows other arrows than those on show, and is thin.
        let share = if contents.scenery.place(state).is_some() { 0.085 } else { 0.022 };
        let (from, to) = (centre(state), centre(world.row(state).intended(action).landing()));
        if from == to || !at.clip.intersects(Rect::from_two_pos(from, to)) {
            continue;
        }
        let along = (to - from).normalized() * (at.cell * share).max(1.0);
        let (from, to, aside) = (from - along, to + along, along.rot90());
        patch([from + aside, to + aside, to - aside, from - aside], colour);
    }
}

/// The one colour of a tiny cell, which must stand for its sign too.
#[inline]
pub fn texel(contents: &Contents, place: usize, numbers: Numbers) -> Color32 {
    match matches!(numbers, Numbers::None).then(|| contents.scenery.tile(place)) {
        Some((_, Role::Goal)) => GOAL,
        Some((_, Role::Trap)) => TRAP,
        Some((tile, _)) if signs::is_coin(&tile) => COIN,
        Some((tile, _)) if let Some(item) = contents.scenery.lock(&tile).or(tile.gives) => {
            contents.palette.legible(signs::colour_of(item))
        }
        _ => contents.fill(place, numbers),
    }
}
