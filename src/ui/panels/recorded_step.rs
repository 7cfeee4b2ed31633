//! A step of a recording, explained as far as it is known: what the loop's rule gives, and what its table got.

use bevy_egui::egui::Ui;

use super::{formula, narration, recording};
use crate::learn::{Cause, Update};
use crate::run::{Close, RecordedRun};
use crate::ui::scene::Scene;
use crate::words::{number, printable, significant};

pub(super) fn show(ui: &mut Ui, scene: &Scene, recorded: &RecordedRun) {
    let (Some(taken), Some(index)) = (&scene.journal.taken, (scene.progress.steps() as usize).checked_sub(1)) else {
        ui.weak("Press N for the loop's next step.");
        return;
    };
    ui.label(narration::of_step(scene, taken));
    match scene.explained().map(|(_, update)| update) {
        _ if !recorded.learns_around(index) => drop(ui.label("No value changed in this whole episode.")),
        Some(update) => show_update(ui, scene, recorded, update),
        None => drop(ui.label("No value changed.")),
    }
    if taken.truncated {
        ui.label(match recorded.steps()[index].close {
            Some(Close::Abandoned) => "The loop began another episode here. That is a cut, and no ending.",
            _ => "The environment cut the episode here. A cut is no ending, so the next state's value still counts.",
        });
    }
}

fn show_update(ui: &mut Ui, scene: &Scene, recorded: &RecordedRun, update: &Update) {
    let sentence = printable(&beside_rule(scene, update).unwrap_or_default());
    match update.cause {
        Cause::Unknown => {
            ui.label(sentence);
            ui.weak("No formula is shown, since none is known for this change.");
        }
        Cause::AgainstRule(new) => {
            recording::alarm(ui, &sentence);
            formula::show(ui, scene, &Update { new, ..*update });
        }
        _ => {
            formula::show(ui, scene, update);
            if recorded.verdict().rule.is_some_and(|rule| rule.alpha.is_none()) {
                ui.weak("The loop's α varies. This one is worked out from the change.");
            }
        }
    }
}

/// A recorded change that no rule explains, in a sentence.
pub(super) fn beside_rule(scene: &Scene, update: &Update) -> Option<String> {
    let subject = formula::subject(scene, update);
    match update.cause {
        Cause::Unknown => {
            Some(format!("The value of {subject} went from {} to {}.", number(update.old), number(update.new)))
        }
        Cause::AgainstRule(by_rule) => {
            let [by_rule, new] = [by_rule, update.new].map(|value| significant(value, 6));
            Some(format!("The rule gives {by_rule}, but the table got {new}."))
        }
        _ => None,
    }
}
