//! Where the agent is drawn as it glides from cell to cell, and what it carries.

use bevy_egui::egui::Pos2;

use crate::drawing::canvas::Canvas;
use crate::drawing::contents::Contents;
use crate::drawing::marks;
use crate::drawing::palette::Hue;
use crate::platform::Instant;
use crate::ui::context::Cx;
use crate::ui::screen::Glide;

/// Places the agent's sprite and draws its load. Among facts that are not its own, it is only an outline.
pub(super) fn show(canvas: &mut Canvas, contents: &Contents, cx: &mut Cx) {
    let Some(state) = contents.agent else { return };
    let at = *cx.screen.viewport;
    let body = marks::agent_body(contents, &at, state, glide(cx));
    if contents.scenery.place(state).is_none() {
        return canvas.dashed_rim(body, (2.0, canvas.palette.hue(Hue::Note)));
    }
    cx.screen.agent = Some(body);
    marks::load(canvas, contents, &at, body);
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
