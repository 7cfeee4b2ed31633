//! Above the board: the rule that a recorded loop follows, and its mistakes.

use bevy_egui::egui::{Button, Frame, Label, RichText, ScrollArea, Stroke, Ui};

use crate::game::Command;
use crate::game::playback::Pause;
use crate::game::tabs::Tab;
use crate::run::{Mistake, RecordedRun};
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};
use crate::words::{count, counted, number, printable};

pub(super) fn banner(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let Some(recorded) = scene.recording.filter(|_| scene.tab == Tab::Learn) else { return };
    let mistakes = &recorded.verdict().mistakes;
    let colour = if mistakes.is_empty() { Hue::Next } else { Hue::Wrong }.on(ui);
    Frame::new().stroke(Stroke::new(1.5, colour)).corner_radius(4.0).inner_margin(6.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        // The board keeps its room, however much there is to say.
        let most = ui.content_rect().height() / 4.0;
        ScrollArea::vertical().id_salt("recording").min_scrolled_height(most).max_height(most).show(ui, |ui| {
            ui.label(summary(&scene, recorded));
            for (index, mistake) in mistakes.iter().enumerate().take(20) {
                show_mistake(ui, cx, index, mistake);
            }
        });
    });
}

fn summary(scene: &Scene, recorded: &RecordedRun) -> String {
    let (verdict, kept) = (recorded.verdict(), recorded.end().steps());
    let mut text = format!("A recording of your loop. {}", printable(&verdict.summary));
    if verdict.mistakes.is_empty() && verdict.rule.is_some() {
        text += " No mistake shows in its updates.";
    }
    if !verdict.knows_gamma {
        text += &format!(" The exact values are for γ {}, which may not be its own.", number(scene.settings.gamma));
    }
    if recorded.watched_steps() > kept {
        let all = counted(recorded.watched_steps(), "step");
        text += &format!(" It went on for {all}, and only the first {} were kept.", count(kept));
    }
    text
}

/// Its first line, and on its own step all of it.
fn show_mistake(ui: &mut Ui, cx: &mut Cx, index: usize, mistake: &Mistake) {
    let is_here = cx.scene.progress.moment() == mistake.moment && !cx.scene.playback.is_running();
    let mut lines = mistake.message.lines().map(printable);
    ui.horizontal(|ui| {
        let label = format!("Go to episode {}, step {}", count(mistake.episode), count(mistake.step));
        cx.on_click(ui.add(Button::new(label).selected(is_here)), Command::GoToMistake(index)).on_hover_text(
            if index == 0 { "The step where it first shows (M)" } else { "The step where it first shows" },
        );
        let claim = RichText::new(lines.next().unwrap_or_default()).font(theme::bold(14.0)).color(Hue::Wrong.on(ui));
        ui.add(Label::new(claim).wrap());
    });
    if is_here {
        let remedy = lines.next_back();
        ui.label(Vec::from_iter(lines).join(" "));
        remedy.into_iter().for_each(|remedy| drop(ui.label(RichText::new(remedy).monospace())));
    }
}

/// A sentence that must not be missed.
pub(super) fn alarm(ui: &mut Ui, sentence: &str) {
    let colour = Hue::Wrong.on(ui);
    let frame = Frame::new().stroke(Stroke::new(1.5, colour)).fill(theme::translucent(colour, 0.1));
    frame.corner_radius(4.0).inner_margin(6.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(sentence).font(theme::bold(14.0)).color(colour));
    });
}

/// Where a paused recording stands, for the line below the timeline.
pub(super) fn status(scene: &Scene) -> Option<String> {
    let recorded = scene.recording.filter(|_| matches!(scene.playback.pause, Some(Pause::Chosen | Pause::Finished)))?;
    let (now, kept) = (count(scene.progress.steps()), count(recorded.end().steps()));
    Some(match (recorded.is_over(scene.progress), recorded.watched_steps() - recorded.end().steps()) {
        (false, _) => format!("Step {now} of {kept} recorded. N steps forward, B steps back, and Space plays."),
        (true, 0) => "The recording ends here. Shift+R goes to its beginning.".into(),
        (true, more) => format!("The recording ends here, though the loop went on for {}.", counted(more, "step")),
    })
}
