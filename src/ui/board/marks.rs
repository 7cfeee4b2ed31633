//! The lines on the board: the tiles' pictures, policy arrows, teleports, slips, traces, and outlines around cells.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::agent::dashed_square;
use super::cells::SMALLEST_DRAWN_CELL;
use super::contents::{Contents, Numbers};
use super::labels::{self, SMALLEST_CELL_WITH_A_NUMBER};
use crate::game::tabs::Tab;
use crate::grid::Act;
use crate::learn::Learner;
use crate::mdp::{Action, State};
use crate::ui::arrow::{action_sign, arrow};
use crate::ui::context::Cx;
use crate::ui::panels::narration;
use crate::ui::scenery::Room;
use crate::ui::signs;
use crate::ui::theme::{self, Hue};
use crate::ui::viewport::{Viewport, heading};

const SMALLEST_CELL_WITH_ARROWS: f32 = 16.0;
const SMALLEST_CELL_WITH_A_CAUSE: f32 = 54.0;
/// More outlines than this point at nothing in particular.
const MOST_OUTLINES: usize = 2000;

fn dashed_arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) {
    let neck = to - (to - from).normalized() * (2.0 + 2.2 * width);
    // Zoomed far in, a line across the map would be a great many dashes.
    let dash = (3.0 * width).max((to - from).length() / 200.0);
    painter.extend(Shape::dashed_line(&[from, neck], Stroke::new(width, colour), dash, 0.7 * dash));
    arrow(painter, neck, to, width, colour);
}

fn outline(painter: &Painter, viewport: &Viewport, place: usize, stroke: Stroke) {
    let rect = viewport.rect(place);
    painter.rect_stroke(rect.expand((5.0 - viewport.cell / 2.0).max(0.0)), 2.0, stroke, StrokeKind::Middle);
}

pub(super) fn paint_below_labels(painter: &Painter, contents: &Contents, cx: &Cx) {
    let viewport = &cx.screen.viewport;
    if viewport.cell >= SMALLEST_DRAWN_CELL {
        paint_scenery(painter, viewport, contents);
    }
    let faint = Hue::Value.on_board().lerp_to_gamma(theme::CELL, 0.5);
    for &(from, to) in &cx.scene.survey.teleports {
        // From corner to corner, beside the letters, and faint enough to read the numbers that it crosses.
        let [from, to] = [from, to].map(|place| viewport.centre(place) - Vec2::splat(viewport.cell * 0.27));
        dashed_arrow(painter, from, to, (viewport.cell / 60.0).clamp(1.0, 2.5), faint);
    }
    if viewport.cell >= SMALLEST_CELL_WITH_ARROWS {
        for place in viewport.visible() {
            contents
                .scenery
                .state(place)
                .into_iter()
                .for_each(|state| paint_policy(painter, viewport, contents, state));
            if contents.is_out_of_reach(place) {
                let rect = viewport.rect(place).shrink(viewport.cell * 0.3);
                painter.line_segment([rect.left_bottom(), rect.right_top()], Stroke::new(1.5, theme::LINE));
            }
        }
    }
    if cx.scene.tab == Tab::Learn && cx.scene.demo.is_none() && contents.is_learned() {
        for mark in cx.scene.learner.internals().marks {
            let Some(place) = contents.scenery.place(mark.state) else { continue };
            let at = contents.slots.mark(viewport.rect(place), contents.grid.act(mark.action));
            let radius = (viewport.cell * 0.06).max(1.5) * (0.25 + 0.75 * mark.strength.min(1.0).sqrt() as f32);
            painter.circle_filled(at, radius, Hue::Note.on_board());
        }
    }
}

fn paint_scenery(painter: &Painter, viewport: &Viewport, contents: &Contents) {
    for place in viewport.visible() {
        let room = match contents.numbers(place) {
            _ if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER => Room::Whole,
            Numbers::None => Room::AboveReward,
            _ => Room::Corners,
        };
        contents.scenery.paint(painter, viewport.rect(place), place, room);
    }
    // A fence lies on two cells, so it comes after both.
    viewport
        .visible()
        .for_each(|place| signs::fence(painter, viewport.rect(place), contents.scenery.tile(place).0.fence));
}

fn paint_policy(painter: &Painter, viewport: &Viewport, contents: &Contents, state: State) {
    let (best, wrong) = contents.arrows(state);
    if let Some(chances) = contents.chances(state).filter(|_| viewport.cell >= SMALLEST_CELL_WITH_A_NUMBER) {
        let centre = viewport.centre(contents.grid.place(state)) + vec2(0.0, 0.13 * viewport.cell);
        for (index, (&act, &chance)) in contents.grid.rules().actions.iter().zip(chances).enumerate() {
            let colour = if wrong.contains(Action::new(index)) { Hue::Wrong.on_board() } else { theme::INK };
            let (length, width) = (0.33 * viewport.cell * chance as f32, (viewport.cell / 60.0).clamp(1.0, 3.0));
            match act.is_move() {
                _ if length < 1.0 => {}
                true => arrow(painter, centre, centre + heading(act).normalized() * length, width, colour),
                false => action_sign(painter, centre, act, length / 2.0, width, colour),
            }
        }
        return;
    }
    let length = match contents.numbers_of(state) {
        _ if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER => 0.36,
        Numbers::Each(_) if viewport.cell >= contents.slots.smallest_cell() => {
            (viewport.cell / 1150.0).clamp(0.06, 0.08)
        }
        _ => 0.17,
    };
    let (centre, width) = (viewport.centre(contents.grid.place(state)), (viewport.cell / 50.0).clamp(1.2, 4.0));
    for action in best.iter() {
        let (act, reach) = (contents.grid.act(action), length * viewport.cell);
        let ahead = heading(act).normalized() * reach;
        let colour = if wrong.contains(action) { Hue::Wrong.on_board() } else { theme::INK };
        match (best.len(), act) {
            (1, _) => action_sign(painter, centre, act, reach, width, colour),
            (_, Act::Stay) => action_sign(painter, centre, act, reach * 0.4, width * 0.7, colour),
            (_, Act::PickUp | Act::DropOff) => {
                let aside = vec2(if act == Act::PickUp { -1.0 } else { 1.0 }, 1.0) * reach;
                action_sign(painter, centre + aside, act, reach * 0.5, width, colour)
            }
            _ => arrow(painter, centre + ahead * 0.3, centre + ahead * 1.2, width * 0.7, colour),
        }
    }
    if !wrong.is_empty() {
        let (at, arm) = (
            centre + Vec2::splat(viewport.cell * if length > 0.1 { 0.3 } else { contents.slots.clear_of_numbers() }),
            (viewport.cell * 0.03).max(2.0),
        );
        for arm in [vec2(arm, arm), vec2(arm, -arm)] {
            painter.line_segment([at - arm, at + arm], Stroke::new(width * 0.8, Hue::Wrong.on_board()));
        }
    }
}

pub(super) fn paint_above_labels(painter: &Painter, contents: &Contents, cx: &Cx) {
    let (scene, viewport, grid) = (&cx.scene, &cx.screen.viewport, cx.scene.world.grid());
    let cells = scene.rules().size.cells();
    for &place in cx.screen.pointed_at.iter().filter(|&&place| place < cells).take(MOST_OUTLINES) {
        outline(painter, viewport, place, Stroke::new(3.0, Hue::Note.on_board()));
    }
    if let Some(state) = scene.selection.state.filter(|_| scene.tab != Tab::Edit) {
        match contents.scenery.place(state) {
            Some(place) => outline(painter, viewport, place, Stroke::new(3.0, Hue::Next.on_board())),
            None => dashed_square(painter, viewport.rect(grid.place(state)), Stroke::new(2.0, Hue::Next.on_board())),
        }
    }
    if scene.tab != Tab::Learn {
        return;
    }
    let breakpoints = scene.stops;
    for state in [breakpoints.enters, breakpoints.best_changes].into_iter().flatten() {
        painter.circle_filled(viewport.rect(grid.place(state)).left_top(), 6.0, Hue::Wrong.on_board());
    }
    if scene.is_too_fast_to_read() {
        return;
    }
    if scene.progress.just_closed().is_some() && scene.demo.is_none() {
        let (start, side) = (viewport.centre(grid.place(scene.position)), (viewport.cell * 0.25).max(9.0));
        dashed_square(painter, Rect::from_center_size(start, Vec2::splat(side)), Stroke::new(1.5, theme::INK));
    }
    if let Some(step) = scene.recent_change().filter(|_| viewport.cell >= SMALLEST_DRAWN_CELL) {
        let before = &scene.world_after(step.saturating_sub(1)).grid().rules().map;
        for place in viewport.visible().filter(|&place| before[place] != grid.rules().map[place]) {
            outline(painter, viewport, place, Stroke::new(4.0, Hue::Wrong.on_board()));
        }
    }
    paint_surprise(painter, cx);
}

/// Where a step did not go as meant: the move that was meant, dashed, and the real one.
fn paint_surprise(painter: &Painter, cx: &Cx) {
    let (scene, viewport) = (&cx.scene, &cx.screen.viewport);
    let Some(made) = scene.last_move().filter(|made| !made.outcome.link.ignores_action()) else { return };
    let grid = scene.world_of_step().grid();
    let (meant, moved) = (grid.act(made.choice.action), grid.moved(&made.outcome));
    let (place, landing) = (grid.place(made.state), grid.place(made.outcome.landing));
    let is_pushed = narration::push(grid, &made).is_some_and(|(_, strength)| strength > 0);
    if (moved == meant && !is_pushed) || viewport.cell < SMALLEST_CELL_WITH_ARROWS {
        return;
    }
    // Off the centre line, where the numbers are.
    let aside = vec2(0.2, -0.2) * viewport.cell;
    let (from, width) = (viewport.centre(place) + aside, (viewport.cell / 40.0).clamp(1.5, 4.0));
    if meant.is_move() {
        dashed_arrow(painter, from, from + heading(meant) * viewport.cell * 0.55, width, theme::FAINT_INK);
    }
    let to =
        if landing == place { from + heading(moved) * viewport.cell * 0.28 } else { viewport.centre(landing) + aside };
    if to != from {
        arrow(painter, from, to, width, Hue::Wrong.on_board());
    }
    if viewport.cell >= SMALLEST_CELL_WITH_A_CAUSE {
        let blown = if grid.gust(&made.outcome) > 0 { "gust" } else { "wind" };
        let cause = if moved == meant { blown } else { "slip" };
        labels::plate(
            painter,
            from,
            Align2::CENTER_CENTER,
            cause.into(),
            (viewport.cell * 0.1).clamp(10.0, 16.0).floor(),
            (Hue::Wrong, 1.0),
        );
    }
}
