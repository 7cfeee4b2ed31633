//! This step, explained. Every number comes from the learner's own record.

use bevy_egui::egui::{Button, RichText, ScrollArea, Ui};

use super::{formula, narration, recorded_step};
use crate::game::Command;
use crate::game::playback::PlaybackCommand;
use crate::game::tabs::Tab;
use crate::game::view::ViewCommand;
use crate::grid::Act;
use crate::learn::{Learner, Quantity};
use crate::ui::context::Cx;
use crate::ui::controls::Binding;
use crate::ui::scene::Scene;
use crate::words::{counted, number};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.heading("This step");
        ui.add_space(8.0);
        for act in Act::ALL.into_iter().filter(|&act| scene.world.grid().action(act).is_some()) {
            cx.button(ui, Command::Playback(PlaybackCommand::Act(act)));
        }
        ui.add_space(8.0);
        let button = Button::new(Binding::of(&Command::ShowLearned).button).selected(scene.demo.is_playing());
        cx.custom_button(ui, button, Command::ShowLearned);
    });
    if scene.is_too_fast_to_read() {
        ui.weak("Pause, or slow down, to read a step.");
        return;
    }
    if let Some(recorded) = scene.recording {
        recorded_step::show(ui, &scene, recorded);
        return list_updates(ui, cx);
    }
    if let Some((_, update)) = scene.explained() {
        formula::show(ui, &scene, update);
    }
    match &scene.journal.taken {
        Some(taken) => drop(ui.label(narration::of_step(&scene, taken))),
        None if scene.journal.updates.is_empty() => drop(ui.weak("Press N for the agent's next step, or take one yourself with a button above or its key.")),
        None => drop(ui.label("You cut the episode. A cut is no ending, so the value of the state that it stopped on stands in for the rest.")),
    }
    if scene.explained().is_none() && scene.journal.taken.is_some() {
        ui.label(format!("No value changed. {}", scene.learner.about().idea));
    }
    if scene.journal.taken.is_some_and(|taken| taken.truncated) {
        ui.label("The step limit cut the episode here. A cut is no ending, so the next state's value still counts.");
    }
    let summary = scene.learner.internals().summary;
    if !summary.is_empty() {
        ui.weak(format!("It holds {summary}."));
    }
    if let Some(planned) = scene.learner.planned() {
        ui.weak(format!(
            "It has chosen its next action already: {}. An action of yours replaces that.",
            scene.world.grid().name(planned.action)
        ));
    }
    list_updates(ui, cx);
}

/// The step and its update in plain sentences, for a screen reader. While the run goes on there are none.
pub fn in_words(scene: &Scene) -> String {
    let is_read = scene.tab == Tab::Learn && !scene.playback.is_running() && scene.pending_seek.is_none();
    let Some(taken) = scene.journal.taken.filter(|_| is_read) else { return String::new() };
    let update = scene.explained().map_or("No value changed.".into(), |(_, update)| {
        let [old, new, target] = [update.old, update.new, update.target].map(number);
        let subject = formula::subject(scene, update);
        match update.quantity {
            _ if let Some(sentence) = recorded_step::beside_rule(scene, update) => sentence,
            Quantity::Preference => format!("The {subject} went from {old} to {new}."),
            Quantity::StateValue => format!("The {subject} went from {old} to {new}, towards a target of {target}."),
            Quantity::ActionValue => {
                format!("The value of {subject} went from {old} to {new}, towards a target of {target}.")
            }
        }
    });
    format!("{} {update}", narration::of_step(scene, &taken))
}

fn list_updates(ui: &mut Ui, cx: &mut Cx) {
    let (scene, updates) = (cx.scene, &cx.scene.journal.updates);
    if updates.len() < 2 {
        return;
    }
    ui.label(
        RichText::new(format!("{} in this step; pick one to explain:", counted(scene.journal.update_count, "update")))
            .weak(),
    );
    let shown = scene.explained().map(|explained| explained.0);
    ScrollArea::vertical()
        .id_salt("updates")
        .min_scrolled_height(110.0)
        .max_height(110.0)
        .auto_shrink([false, true])
        .show_rows(ui, 22.0, updates.len(), |ui, rows| {
            for (index, update) in rows.clone().zip(&updates[rows]) {
                let subject = match scene.recording.and_then(|recorded| recorded.number(update.state)) {
                    Some(state) => format!("Q[{state}, {}]", update.action.index()),
                    None => formula::subject(&scene, update),
                };
                let text = format!("{subject}: {} → {}", number(update.old), number(update.new));
                if ui.add(Button::selectable(shown == Some(index), text).truncate()).clicked() {
                    cx.send(Command::View(ViewCommand::Explain(index)));
                }
            }
        });
}
