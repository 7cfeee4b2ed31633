//! The lines on the board: policy arrows, teleports, slips, traces, and outlines around cells.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::contents::{Contents, Numbers};
use super::labels::{self, SMALLEST_CELL_WITH_A_NUMBER, SMALLEST_CELL_WITH_FOUR};
use crate::game::tabs::Tab;
use crate::learn::Learner;
use crate::level::WALL;
use crate::mdp::State;
use crate::ui::arrow::arrow;
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};
use crate::ui::viewport::{Viewport, heading};

const SMALLEST_CELL_WITH_ARROWS: f32 = 16.0;
/// More outlines than this point at nothing in particular.
const MOST_OUTLINES: usize = 2000;

fn dashed_arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) {
    let neck = to - (to - from).normalized() * (2.0 + 2.2 * width);
    // Zoomed far in, a line across the map would be a great many dashes.
    let dash = (3.0 * width).max((to - from).length() / 200.0);
    painter.extend(Shape::dashed_line(&[from, neck], Stroke::new(width, colour), dash, 0.7 * dash));
    arrow(painter, neck, to, width, colour);
}

fn outline(painter: &Painter, viewport: &Viewport, state: State, stroke: Stroke) {
    let rect = viewport.rect(state);
    painter.rect_stroke(rect.expand((5.0 - viewport.cell / 2.0).max(0.0)), 2.0, stroke, StrokeKind::Middle);
}

pub(super) fn paint_below_labels(painter: &Painter, contents: &Contents, cx: &Cx) {
    let viewport = &cx.screen.viewport;
    let faint = Hue::Value.on_board().lerp_to_gamma(theme::CELL, 0.5);
    for &(from, to) in &cx.scene.survey.teleports {
        // From corner to corner, beside the letters, and faint enough to read the numbers that it crosses.
        let [from, to] = [from, to].map(|state| viewport.centre(state) - Vec2::splat(viewport.cell * 0.27));
        dashed_arrow(painter, from, to, (viewport.cell / 60.0).clamp(1.0, 2.5), faint);
    }
    if viewport.cell >= SMALLEST_CELL_WITH_ARROWS {
        for state in viewport.visible() {
            paint_policy(painter, viewport, contents, state);
            if contents.world.is_some_and(|world| world.is_out_of_reach(state)) && contents.rules.map[state] != WALL {
                let rect = viewport.rect(state).shrink(viewport.cell * 0.3);
                painter.line_segment([rect.left_bottom(), rect.right_top()], Stroke::new(1.5, theme::LINE));
            }
        }
    }
    if cx.scene.tab == Tab::Learn && cx.scene.demo.is_none() && contents.is_learned() {
        for mark in cx.scene.learner.internals().marks {
            let ahead = heading(contents.grid.act(mark.action)) * viewport.cell;
            let at = viewport.centre(mark.state) + ahead * 0.27 + ahead.rot90() * 0.16;
            let radius = (viewport.cell * 0.06).max(1.5) * (0.25 + 0.75 * mark.strength.min(1.0).sqrt() as f32);
            painter.circle_filled(at, radius, Hue::Note.on_board());
        }
    }
}

fn paint_policy(painter: &Painter, viewport: &Viewport, contents: &Contents, state: State) {
    let (best, wrong) = contents.arrows(state);
    let length = match contents.numbers(state) {
        _ if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER => 0.36,
        Numbers::Four(_) if viewport.cell >= SMALLEST_CELL_WITH_FOUR => (viewport.cell / 1150.0).clamp(0.06, 0.08),
        _ => 0.17,
    };
    let (centre, width) = (viewport.centre(state), (viewport.cell / 50.0).clamp(1.2, 4.0));
    for action in best.iter() {
        let reach = heading(contents.grid.act(action)) * length * viewport.cell;
        let colour = if wrong.contains(action) { Hue::Wrong.on_board() } else { theme::INK };
        match best.len() {
            1 => arrow(painter, centre - reach, centre + reach, width, colour),
            _ => arrow(painter, centre + reach * 0.3, centre + reach * 1.2, width * 0.7, colour),
        }
    }
    if !wrong.is_empty() {
        let (at, arm) = (
            viewport.centre(state) + Vec2::splat(viewport.cell * if length > 0.1 { 0.3 } else { 0.2 }),
            (viewport.cell * 0.03).max(2.0),
        );
        for arm in [vec2(arm, arm), vec2(arm, -arm)] {
            painter.line_segment([at - arm, at + arm], Stroke::new(width * 0.8, Hue::Wrong.on_board()));
        }
    }
}

pub(super) fn paint_above_labels(painter: &Painter, cx: &Cx) {
    let (scene, viewport) = (&cx.scene, &cx.screen.viewport);
    let cells = scene.rules().size.cells();
    for &state in cx.screen.pointed_at.iter().filter(|&&state| state < cells).take(MOST_OUTLINES) {
        outline(painter, viewport, state, Stroke::new(3.0, Hue::Note.on_board()));
    }
    if scene.tab != Tab::Edit {
        scene
            .selection
            .state
            .into_iter()
            .for_each(|state| outline(painter, viewport, state, Stroke::new(3.0, Hue::Next.on_board())));
    }
    if scene.tab != Tab::Learn {
        return;
    }
    let breakpoints = scene.stops;
    for state in [breakpoints.enters, breakpoints.best_changes].into_iter().flatten() {
        painter.circle_filled(viewport.rect(state).left_top(), 6.0, Hue::Wrong.on_board());
    }
    if scene.is_too_fast_to_read() {
        return;
    }
    if scene.progress.just_closed().is_some() && scene.demo.is_none() {
        let rect =
            Rect::from_center_size(viewport.centre(scene.position), Vec2::splat((viewport.cell * 0.25).max(9.0)));
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(1.5, theme::INK), 4.0, 2.5));
    }
    paint_surprise(painter, cx);
}

/// Where a step did not go as meant: the move that was meant, dashed, and the real one.
fn paint_surprise(painter: &Painter, cx: &Cx) {
    let (scene, viewport) = (&cx.scene, &cx.screen.viewport);
    let Some(made) = scene.last_move().filter(|made| !made.outcome.link.ignores_action()) else { return };
    let (meant, moved) = (scene.world.grid().act(made.choice.action), scene.world.grid().moved(&made.outcome));
    let landing = made.outcome.landing;
    let is_pushed = scene.world.grid().rules().wind_at(made.state).is_some();
    if (moved == meant && !is_pushed) || viewport.cell < SMALLEST_CELL_WITH_ARROWS {
        return;
    }
    // Off the centre line, where the numbers are.
    let aside = vec2(0.2, -0.2) * viewport.cell;
    let (from, width) = (viewport.centre(made.state) + aside, (viewport.cell / 40.0).clamp(1.5, 4.0));
    dashed_arrow(painter, from, from + heading(meant) * viewport.cell * 0.55, width, theme::FAINT_INK);
    let to = if landing == made.state {
        from + heading(moved) * viewport.cell * 0.28
    } else {
        viewport.centre(landing) + aside
    };
    arrow(painter, from, to, width, Hue::Wrong.on_board());
    if viewport.cell >= SMALLEST_CELL_WITH_FOUR {
        let cause = if moved == meant { "wind" } else { "slip" };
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
