//! Below the board: the timeline, and why the run stands where it does.

use bevy_egui::egui::{Align2, Label, Rect, RichText, Slider, Ui, lerp, pos2};

use crate::game::Command;
use crate::game::playback::{Pause, PlaybackCommand};
use crate::run::{Fired, Intervention, Target};
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};
use crate::words::{count, counted, number};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let (first, last) = scene.timeline.history().span();
    let heading_for = scene.pending_seek.map(|seek| seek.target.moment).filter(|&moment| moment <= last);
    let mut moment = heading_for.unwrap_or(scene.progress.moment());
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = ui.add(Slider::new(&mut moment, first..=last.max(first + 1)).show_value(false).smart_aim(false));
    let help = match mark_changes(ui, &scene, slider.rect) {
        true => "The timeline: drag to any moment of the run. A diamond marks a change of map.",
        false => "The timeline: drag to any moment of the run",
    };
    if slider.on_hover_text(help).changed() {
        cx.send(Command::Playback(PlaybackCommand::GoTo(Target::moment(moment))));
    }
    let (text, hue) = status(&scene);
    let text = match hue {
        Some(hue) => RichText::new(text).font(theme::bold(14.0)).color(hue.on(ui)),
        None => RichText::new(text),
    };
    ui.add(Label::new(text).truncate());
}

/// Marks each change of map that the run has come to, and returns whether there is any.
fn mark_changes(ui: &Ui, scene: &Scene, slider: Rect) -> bool {
    let history = scene.timeline.history();
    let ((first, last), origin) = (history.span(), history.origin().progress());
    // A restart takes a moment, and no step.
    let moment_of = |step: u64| {
        let restarts = history.interventions().filter(|(_, done)| *done == Intervention::Restart);
        restarts.fold(first.saturating_add(step - origin.steps()), |moment, (at, _)| {
            moment.saturating_add(u64::from(at < moment))
        })
    };
    let steps = scene.first_world.changes().iter().map(|change| change.0).filter(|&step| step > origin.steps());
    // The handle's centre stops short of the slider's ends.
    let rail = slider.x_range().shrink(slider.height() / 2.5);
    let mark = |moment: u64| {
        let at = pos2(lerp(rail, (moment - first) as f32 / (last - first) as f32), slider.center().y);
        ui.painter().text(at, Align2::CENTER_CENTER, '◆', theme::bold(16.0), Hue::Wrong.on(ui));
    };
    steps.map(moment_of).filter(|&moment| moment <= last).map(mark).count() > 0
}

fn status(scene: &Scene) -> (String, Option<Hue>) {
    let (moment, last) = (scene.progress.moment(), scene.timeline.history().span().1);
    let cell = |state| scene.state_name(state);
    if let Some(seek) = **scene.pending_seek {
        let way = (seek.target.moment <= last)
            .then(|| 100 * moment.saturating_sub(seek.from) / seek.target.moment.saturating_sub(seek.from).max(1));
        return (
            way.map_or(format!("Going there… step {}", count(moment)), |percent| format!("Going there… {percent}%")),
            Some(Hue::Next),
        );
    }
    if let Some(episode) = scene.demo.as_ref() {
        let (doing, steps) = (
            if episode.is_over { "The greedy episode took" } else { "Showing what it learned:" },
            counted(episode.steps, "step"),
        );
        return (
            format!("{doing} {steps}, return {}. The run is untouched.", number(episode.total_reward)),
            Some(Hue::Next),
        );
    }
    if let Some(status) = super::recording::status(scene) {
        return (status, None);
    }
    if scene.lesson.prediction().is_some() {
        return ("Paused until you have guessed.".into(), None);
    }
    let stopped = |why: String| (format!("Stopped: {why}."), Some(Hue::Next));
    match scene.playback.pause {
        Some(Pause::Finished) => (
            format!("Finished {}. Space trains on until you pause.", counted(scene.progress.episodes(), "episode")),
            Some(Hue::Reward),
        ),
        Some(Pause::Breakpoint(Fired::Entered(state))) => stopped(format!("the agent entered {}", cell(state))),
        Some(Pause::Breakpoint(Fired::FirstReward)) => stopped("the first reward was found".into()),
        Some(Pause::Breakpoint(Fired::Episode(episode))) => stopped(format!("episode {} is over", count(episode))),
        Some(Pause::Breakpoint(Fired::Optimal)) => stopped("the greedy policy became optimal".into()),
        Some(Pause::Breakpoint(Fired::BestChanged(state, before, after))) => {
            let [before, after] = [before, after].map(|actions| scene.world.grid().names(actions));
            stopped(format!("the best action at {} changed from {before} to {after}", cell(state)))
        }
        _ if let Some(step) = scene.recent_change() => {
            let when = match scene.progress.steps() - step {
                0 => "has just changed".into(),
                since => format!("changed {} ago", counted(since, "step")),
            };
            (format!("The map {when}, at step {}. The agent is not told.", count(step)), Some(Hue::Note))
        }
        _ if moment < last && scene.playback.pause.is_some() => (
            format!(
                "In the past, {} before the latest. Going on repeats the run; acting or changing a setting branches.",
                counted(last - moment, "step")
            ),
            None,
        ),
        Some(Pause::Chosen) => ("Paused. N steps forward, B steps back, and Space runs.".into(), None),
        None if let Some(obstacle) = scene.obstacles_to_stops().into_iter().next() => (obstacle, Some(Hue::Note)),
        None if scene.progress.episodes() >= scene.settings.episodes => {
            let planned = counted(scene.settings.episodes, "episode");
            (format!("Training on past {planned}, until a stop fires or Space pauses."), Some(Hue::Note))
        }
        None => ("Running. Space pauses, and ? lists the keys.".into(), None),
    }
}
