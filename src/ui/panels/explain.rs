//! This step, explained. Every number comes from the learner's own record.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Button, FontId, Frame, RichText, ScrollArea, TextFormat, Ui};

use super::narration;
use crate::game::Command;
use crate::game::playback::PlaybackCommand;
use crate::game::tabs::Tab;
use crate::game::view::ViewCommand;
use crate::grid::Act;
use crate::learn::{Basis, Cause, Learner, Update};
use crate::ui::context::Cx;
use crate::ui::controls::Binding;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};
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
    match &scene.journal.taken {
        Some(taken) => drop(ui.label(narration::of_step(&scene, taken))),
        None if scene.journal.updates.is_empty() => drop(ui.weak("Press N for the agent's next step, or take one yourself with a button above or its key.")),
        None => drop(ui.label("You cut the episode. A cut is no ending, so the value of the state that it stopped on stands in for the rest.")),
    }
    match scene.explained() {
        Some((_, update)) => explain_update(ui, &scene, update),
        None if scene.journal.taken.is_some() => {
            drop(ui.label(format!("No value changed. {}", scene.learner.about().idea)))
        }
        None => {}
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
        format!(
            "The value of {} at {} went from {old} to {new}, towards a target of {target}.",
            scene.world.grid().name(update.action),
            scene.state_name(update.state)
        )
    });
    format!("{} {update}", narration::of_step(scene, &taken))
}

/// A line of text in which some pieces have the colour of their term.
pub(super) fn coloured(ui: &mut Ui, pieces: &[(&str, Option<Hue>)]) {
    let mut job = LayoutJob::default();
    for (text, hue) in pieces {
        let format = match hue {
            Some(hue) => TextFormat::simple(theme::bold(14.0), hue.on(ui)),
            None => TextFormat::simple(FontId::proportional(14.0), ui.visuals().text_color()),
        };
        job.append(text, 0.0, format);
    }
    ui.label(job);
}

/// A number that can follow an operator.
pub(super) fn operand(value: f64) -> String {
    if value < 0.0 { format!("({})", number(value)) } else { number(value) }
}

fn explain_update(ui: &mut Ui, scene: &Scene, update: &Update) {
    let rates = scene
        .journal
        .taken
        .map_or_else(|| scene.settings.rates(scene.progress.episodes().saturating_sub(1)), |taken| taken.rates);
    let (value, reward, next, error) = (Some(Hue::Value), Some(Hue::Reward), Some(Hue::Next), Some(Hue::Wrong));
    let (alpha, gamma, old, new) = (number(rates.alpha), number(rates.gamma), number(update.old), number(update.new));
    let (own, other) = match update.cause {
        Cause::Table(0) => ("Q₁(s,a)", "Q₂(s′,a*)"),
        Cause::Table(_) => ("Q₂(s,a)", "Q₁(s′,a*)"),
        _ => ("Q(s,a)", scene.learner.about().next),
    };
    let occasion = match update.cause {
        Cause::Step | Cause::Table(_) => "",
        Cause::Trace(_) => ", by its trace z",
        Cause::Planning => ", by planning",
        Cause::Episode => ", now that the episode is over",
    };
    let frame = Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        coloured(
            ui,
            &[
                (&format!("{} at {}", scene.world.grid().name(update.action), scene.state_name(update.state)), value),
                (occasion, None),
                (&format!(": from {old} to {new}"), None),
            ],
        );
        if let Cause::Trace(strength) = update.cause {
            coloured(
                ui,
                &[
                    (own, value),
                    (" ← ", None),
                    (own, value),
                    (" + α × ", None),
                    ("error", error),
                    (" × ", None),
                    ("z", Some(Hue::Note)),
                ],
            );
            let (step_error, strength) = (operand(update.error), number(strength));
            return coloured(
                ui,
                &[
                    (&new, value),
                    (" = ", None),
                    (&old, value),
                    (&format!(" + {alpha} × "), None),
                    (&step_error, error),
                    (" × ", None),
                    (&strength, Some(Hue::Note)),
                ],
            );
        }
        coloured(
            ui,
            &[
                (own, value),
                (" ← ", None),
                (own, value),
                (" + α [", None),
                ("r", reward),
                (" + γ ", None),
                (other, next),
                (" − ", None),
                (own, value),
                ("]", None),
            ],
        );
        let (paid, future, before) = (number(update.reward), operand(update.next.value), operand(update.old));
        // With spaces that do not break, a long line wraps before the bracket.
        let (times_alpha, times_gamma) = (format!(" + {alpha} × ["), format!("\u{a0}+\u{a0}{gamma}\u{a0}×\u{a0}"));
        coloured(
            ui,
            &[
                (&new, value),
                (" = ", None),
                (&old, value),
                (&times_alpha, None),
                (&paid, reward),
                (&times_gamma, None),
                (&future, next),
                ("\u{a0}−\u{a0}", None),
                (&before, value),
                ("]", None),
            ],
        );
        coloured(
            ui,
            &[
                (&format!("The target was {}, so the error was ", number(update.target)), None),
                (&number(update.error), error),
                (".", None),
            ],
        );
    });
    let (cell, name) = (|state| scene.state_name(state), |action| scene.world.grid().name(action));
    let source = match update.next.basis {
        Basis::Ended => "is 0: the episode ended, so nothing more will be paid.".into(),
        Basis::Best(state, _) => format!("is the largest value at {}.", cell(state)),
        Basis::Action(state, action) if matches!(update.cause, Cause::Table(_)) => {
            format!(
                "is the other table's value of {} at {}, the action that this table rates best.",
                name(action),
                cell(state)
            )
        }
        Basis::Action(state, action) => {
            format!("is the value of {} at {}, chosen to come next.", name(action), cell(state))
        }
        Basis::Expected(state) => format!("is the values at {}, weighted by how often each is chosen.", cell(state)),
        Basis::Return => "is the discounted sum of the rewards that really followed.".into(),
        Basis::Model => "and the reward are means over the outcomes seen so far.".into(),
    };
    if !matches!(update.cause, Cause::Trace(_)) {
        coloured(ui, &[("The ", None), ("next value ", next), (&source, None)]);
    }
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
                let text = format!(
                    "{} at {}: {} → {}",
                    scene.world.grid().name(update.action),
                    scene.state_name(update.state),
                    number(update.old),
                    number(update.new)
                );
                if ui.add(Button::selectable(shown == Some(index), text).truncate()).clicked() {
                    cx.send(Command::View(ViewCommand::Explain(index)));
                }
            }
        });
}
