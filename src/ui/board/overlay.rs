//! What only the debugger adds to a board: traces, the selection, breakpoints, and a step that went astray.

use bevy_egui::egui::{Align2, Rect, Vec2, vec2};

use crate::drawing::canvas::Canvas;
use crate::drawing::contents::Contents;
use crate::drawing::labels;
use crate::drawing::palette::Hue;
use crate::drawing::placement::{Placement, heading};
use crate::game::tabs::Tab;
use crate::learn::Learner;
use crate::ui::context::Cx;
use crate::ui::panels::narration;
use crate::ui::scene::Scene;

const SMALLEST_CELL_WITH_A_CAUSE: f32 = 54.0;
/// More outlines than this point at nothing in particular.
const MOST_OUTLINES: usize = 2000;

fn outline(canvas: &mut Canvas, at: &Placement, place: usize, width: f32, hue: Hue) {
    let rect = at.rect(place).expand((5.0 - at.cell / 2.0).max(0.0) + width / 2.0);
    canvas.rim(rect, 3.0, (width, canvas.palette.hue(hue)));
}

/// The pairs that the learner holds in mind.
pub(super) fn below_labels(canvas: &mut Canvas, contents: &Contents, at: &Placement, scene: &Scene) {
    if scene.tab != Tab::Learn || scene.demo.is_some() || !contents.is_learned() {
        return;
    }
    for mark in scene.learner.internals().marks {
        let Some(place) = contents.scenery.place(mark.state) else { continue };
        let spot = contents.slots.mark(at.rect(place), contents.grid.act(mark.action));
        let radius = (at.cell * 0.06).max(1.5) * (0.25 + 0.75 * mark.strength.min(1.0).sqrt() as f32);
        canvas.disc(spot, radius, canvas.palette.hue(Hue::Note));
    }
}

pub(super) fn above_labels(canvas: &mut Canvas, contents: &Contents, cx: &Cx) {
    let (scene, at, grid, palette) = (&cx.scene, &*cx.screen.viewport, cx.scene.world.grid(), canvas.palette);
    for &place in cx.screen.pointed_at.iter().filter(|&&place| place < at.size.cells()).take(MOST_OUTLINES) {
        outline(canvas, at, place, 3.0, Hue::Note);
    }
    if let Some(state) = scene.selection.state.filter(|_| scene.tab != Tab::Edit) {
        match contents.scenery.place(state) {
            Some(place) => outline(canvas, at, place, 3.0, Hue::Next),
            None => canvas.dashed_rim(at.rect(grid.place(state)), (2.0, palette.hue(Hue::Next))),
        }
    }
    if scene.tab != Tab::Learn {
        return;
    }
    for state in [scene.stops.enters, scene.stops.best_changes].into_iter().flatten() {
        canvas.disc(at.rect(grid.place(state)).left_top(), 6.0, palette.hue(Hue::Wrong));
    }
    if scene.is_too_fast_to_read() {
        return;
    }
    if scene.progress.just_closed().is_some() && scene.demo.is_none() {
        let (start, side) = (at.centre(grid.place(scene.position)), (at.cell * 0.28).max(9.0));
        canvas.dashed_rim(Rect::from_center_size(start, Vec2::splat(side)), (1.5, palette.ink));
    }
    if let Some(step) = scene.recent_change().filter(|_| !at.is_tiny()) {
        let before = &scene.world_after(step.saturating_sub(1)).grid().rules().map;
        for place in at.visible().filter(|&place| before[place] != grid.rules().map[place]) {
            outline(canvas, at, place, 4.0, Hue::Wrong);
        }
    }
    surprise(canvas, at, scene);
}

/// Where a step did not go as meant: the move that was meant, dashed, and the real one.
fn surprise(canvas: &mut Canvas, at: &Placement, scene: &Scene) {
    let Some(made) = scene.last_move().filter(|made| !made.outcome.link.ignores_action()) else { return };
    let grid = scene.world_of_step().grid();
    let (meant, moved) = (grid.act(made.choice.action), grid.moved(&made.outcome));
    let (place, landing) = (grid.place(made.state), grid.place(made.outcome.landing));
    let is_pushed = narration::push(grid, &made).is_some_and(|(_, strength)| strength > 0);
    if (moved == meant && !is_pushed) || !at.has_room_for_arrows() {
        return;
    }
    // Off the centre line, where the numbers are.
    let aside = vec2(0.25, -0.22) * at.cell;
    let (from, width) = (at.centre(place) + aside, (at.cell / 40.0).clamp(1.5, 4.0));
    if meant.is_move() {
        canvas.dashed_arrow(from, from + heading(meant) * at.cell * 0.55, (width, canvas.palette.faint_ink));
    }
    let to = if landing == place { from + heading(moved) * at.cell * 0.28 } else { at.centre(landing) + aside };
    if to != from {
        canvas.arrow(from, to, (width, canvas.palette.hue(Hue::Wrong)));
    }
    if at.cell >= SMALLEST_CELL_WITH_A_CAUSE {
        let blown = if grid.gust(&made.outcome) > 0 { "gust" } else { "wind" };
        let (cause, size) = (if moved == meant { blown } else { "slip" }, (at.cell * 0.1).clamp(10.0, 16.0).floor());
        labels::plate(canvas, from, Align2::CENTER_CENTER, cause.into(), size, (Hue::Wrong, 1.0));
    }
}
