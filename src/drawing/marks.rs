//! The lines on the board: things on tiles, teleports, the policy's arrows, and what the agent carries.

use emath::{Pos2, Rect, Vec2, vec2};

use super::canvas::Canvas;
use super::contents::{Contents, Numbers};
use super::palette::{Hue, LIGHT, PORTAL};
use super::placement::{Placement, heading};
use super::signs;
use super::sprites::part;
use crate::grid::Act;
use crate::mdp::{Action, State};

/// More would hide the cell. The name of the facts tells of them all.
const MOST_CARRIED: usize = 4;

pub fn draw(canvas: &mut Canvas, contents: &Contents, at: &Placement) {
    let palette = canvas.palette;
    for &(from, to) in &contents.survey.teleports {
        // From corner to corner, beside the letters, and faint enough to read the numbers that it crosses.
        let [from, to] = [from, to].map(|place| at.centre(place) - Vec2::splat(at.cell * 0.36));
        canvas.dashed_arrow(from, to, ((at.cell / 50.0).clamp(1.0, 2.5), palette.floor.lerp_to_gamma(PORTAL, 0.6)));
    }
    if at.is_tiny() {
        return;
    }
    for place in at.visible() {
        contents.scenery.draw_things(canvas, at.rect(place), place, contents.room(at, place));
    }
    contents.scenery.draw_fences(canvas, at);
    for place in at.visible().filter(|_| at.has_room_for_arrows()) {
        contents.scenery.state(place).into_iter().for_each(|state| policy(canvas, contents, at, state));
        if contents.is_out_of_reach(place) {
            let is_plain = contents.scenery.look(place).floor(palette) == palette.floor;
            let rect =
                if is_plain { part(at.rect(place), [0.5, 0.5], 0.4) } else { part(at.rect(place), [0.8, 0.8], 0.2) };
            canvas.line([rect.left_bottom(), rect.right_top()], (1.5, palette.line));
        }
    }
}

/// Whether a cell has a number for each action, which leave only its very middle free.
fn is_crowded(contents: &Contents, at: &Placement, state: State) -> bool {
    let has_each = matches!(contents.numbers_of(state), Numbers::Each(_));
    has_each && at.cell >= contents.slots.smallest_cell()
}

fn policy(canvas: &mut Canvas, contents: &Contents, at: &Placement, state: State) {
    let ((best, wrong), centre) = (contents.arrows(state), at.centre(contents.grid.place(state)));
    // The agent is yellow in both themes.
    let palette = if contents.agent == Some(state) { &LIGHT } else { canvas.palette };
    let colour = |action| if wrong.contains(action) { palette.hue(Hue::Wrong) } else { palette.ink };
    if let Some(chances) = contents.chances(state).filter(|_| at.has_room_for_numbers()) {
        let (centre, palette) = (centre + vec2(0.0, 0.13 * at.cell), canvas.palette);
        for (index, (&act, &chance)) in contents.grid.rules().actions.iter().zip(chances).enumerate() {
            let colour = if wrong.contains(Action::new(index)) { palette.hue(Hue::Wrong) } else { palette.ink };
            let (length, pen) = (0.33 * at.cell * chance as f32, ((at.cell / 60.0).clamp(1.0, 3.0), colour));
            match act.is_move() {
                _ if length < 1.0 => {}
                true => canvas.arrow(centre, centre + heading(act).normalized() * length, pen),
                false => signs::action(canvas, centre, act, length / 2.0, pen),
            }
        }
        return;
    }
    let is_crowded = is_crowded(contents, at, state);
    let share = match at.has_room_for_numbers() {
        false => 0.34,
        true if is_crowded => (at.cell / 750.0).clamp(0.08, 0.11),
        true => 0.16,
    };
    let (reach, width) = (share * at.cell, (at.cell / if is_crowded { 38.0 } else { 28.0 }).clamp(1.2, 7.0));
    for action in best.iter() {
        let (act, colour) = (contents.grid.act(action), colour(action));
        let ahead = heading(act).normalized() * reach;
        match (best.len(), act) {
            (1, _) => signs::action(canvas, centre, act, reach, (width, colour)),
            (_, Act::Stay) => signs::action(canvas, centre, act, reach * 0.4, (width * 0.6, colour)),
            (_, Act::PickUp | Act::DropOff) => {
                let aside = vec2(if act == Act::PickUp { -1.0 } else { 1.0 }, 1.0) * reach;
                signs::action(canvas, centre + aside, act, reach * 0.5, (width, colour))
            }
            _ => canvas.arrow(centre, centre + ahead * 1.15, (width * 0.6, colour)),
        }
    }
    if !wrong.is_empty() {
        let aside = if is_crowded { contents.slots.clear_of_numbers() } else { 0.28 };
        let (spot, arm) = (centre + Vec2::splat(at.cell * aside), (at.cell * 0.028).max(2.0));
        for arm in [vec2(arm, arm), vec2(arm, -arm)] {
            canvas.line([spot - arm, spot + arm], ((width * 0.55).max(1.0), canvas.palette.hue(Hue::Wrong)));
        }
    }
}

/// The agent's square about a point: as large as the numbers allow.
pub fn agent_body(contents: &Contents, at: &Placement, state: State, centre: Pos2) -> Rect {
    let side = match at.has_room_for_numbers() {
        false => (at.cell * 0.8).max(9.0),
        true if contents.has_number_for_each_action() && at.cell >= contents.slots.smallest_cell() => at.cell * 0.28,
        // Beside the arrows, whose lengths it would hide.
        true if contents.has_chances(state) => {
            return part(Rect::from_center_size(centre, Vec2::splat(at.cell)), [0.2, 0.58], 0.22);
        }
        true => at.cell * 0.4,
    };
    Rect::from_center_size(centre, Vec2::splat(side))
}

/// What the agent carries, as badges above its body.
pub fn load(canvas: &mut Canvas, contents: &Contents, at: &Placement, body: Rect) {
    let Some(known) = &contents.scenery.known else { return };
    let (badge, is_aboard) =
        ((at.cell * 0.22).max(12.0), known.passenger.as_ref().is_some_and(|ride| ride.at.is_none()));
    let carried = is_aboard.then_some(None).into_iter().chain(known.items.iter().take(MOST_CARRIED).map(Some));
    for (index, item) in carried.enumerate() {
        let centre = body.right_top() + vec2(0.3 - 1.1 * index as f32, -0.25) * badge;
        canvas.disc(centre, badge * 0.56, canvas.palette.floor);
        canvas.ring(centre, badge * 0.56, (1.0, canvas.palette.ink));
        let spot = Rect::from_center_size(centre, Vec2::splat(badge * 0.8));
        match item {
            Some(&item) => signs::key(canvas, spot, item),
            None => signs::passenger(canvas, spot),
        }
    }
}
