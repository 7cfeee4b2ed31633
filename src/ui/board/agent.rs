//! Where the agent is drawn as it glides from cell to cell, and what it carries.

use bevy_egui::egui::{Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::labels::SMALLEST_CELL_WITH_A_NUMBER;
use crate::game::tabs::Tab;
use crate::platform::Instant;
use crate::ui::context::Cx;
use crate::ui::screen::Glide;
use crate::ui::{signs, theme};

/// More would hide the cell. The bar above the board names them all.
const MOST_CARRIED: usize = 4;

/// Places the agent's sprite and paints its load. Among facts that are not its own, it is only an outline.
pub(super) fn show(painter: &Painter, cx: &mut Cx) {
    if cx.scene.tab != Tab::Learn {
        return;
    }
    let cell = cx.screen.viewport.cell;
    let side = if cell < SMALLEST_CELL_WITH_A_NUMBER { (cell * 0.7).max(9.0) } else { cell * 0.25 };
    let body = Rect::from_center_size(glide(cx), Vec2::splat(side));
    let (grid, facts) = (cx.scene.world.grid(), cx.scene.facts());
    if grid.facts_of(cx.scene.agent()) != facts {
        return dashed_square(painter, body, Stroke::new(2.0, theme::Hue::Note.on_board()));
    }
    cx.screen.agent = Some(body);
    if !grid.has_facts() {
        return;
    }
    let (known, badge) = (grid.facts(facts), (cell * 0.26).max(12.0));
    let mut spots = (0..).map(|index| {
        let centre = body.right_top() + vec2(0.25 - 1.05 * index as f32, -0.3) * badge;
        painter.circle(centre, badge * 0.56, theme::AGENT.lerp_to_gamma(theme::CELL, 0.7), (1.0, theme::INK));
        Rect::from_center_size(centre, Vec2::splat(badge * 0.8))
    });
    if known.passenger.is_some_and(|ride| ride.at.is_none()) {
        spots.next().into_iter().for_each(|spot| signs::passenger(painter, spot));
    }
    known.items.iter().take(MOST_CARRIED).zip(spots).for_each(|(&item, spot)| signs::key(painter, spot, item));
}

pub(super) fn dashed_square(painter: &Painter, rect: Rect, stroke: Stroke) {
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    painter.extend(Shape::dashed_line(&corners, stroke, 4.0, 2.5));
}

fn glide(cx: &mut Cx) -> Pos2 {
    let (scene, glide, viewport) = (&cx.scene, &mut cx.screen.glide, &cx.screen.viewport);
    let step = (scene.progress.moment(), scene.demo.as_ref().map_or(0, |episode| episode.steps));
    if glide.step != step {
        let is_next = step.0 + step.1 == glide.step.0 + glide.step.1 + 1 && !scene.is_too_fast_to_read();
        *glide = Glide { step, began: is_next.then(Instant::now) };
    }
    let seconds = match scene.playback.is_running() {
        true => (0.9 / scene.speed.steps_a_second() as f32).min(0.3),
        false => 0.12,
    };
    let elapsed = glide.began.map_or(f32::MAX, |began| began.elapsed().as_secs_f32() / seconds);
    // An episode's first step shows the agent on its start before it moves.
    let is_first = scene.journal.taken.is_some_and(|taken| taken.step == 1 && taken.episode > 1) && step.1 == 0;
    let share = if is_first { (elapsed - 0.4) / 0.6 } else { elapsed }.max(0.0);
    let centre = |state| viewport.centre(scene.world.grid().place(state));
    let gliding = scene
        .last_move()
        .filter(|_| share < 1.0)
        .map(|made| centre(made.state).lerp(centre(made.outcome.landing), share * share * (3.0 - 2.0 * share)));
    let at = gliding.unwrap_or(centre(scene.agent()));
    cx.screen.wants_frame |= gliding.is_some();
    at
}
