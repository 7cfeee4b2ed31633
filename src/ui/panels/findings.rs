//! Findings, pointing at their cells.

use bevy_egui::egui::{Button, Frame, RichText, Ui};

use crate::findings::Finding;
use crate::game::Command;
use crate::game::assessment::Standing;
use crate::learn::Field;
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    if scene.findings().next().is_none() {
        ui.label(match scene.standing {
            _ if scene.has_mistakes() => "Mend the mistake that is named above the board. It may explain all the rest.",
            Standing::WaitsForPause => "On a map this large, the run is examined when you pause.",
            Standing::Pending => "Looking…",
            Standing::TooMuchWork => "The level is sound. This run is too much work to examine.",
            Standing::Known(_) => {
                "Nothing to report: the level is sound, and nothing is known to hold the learning back."
            }
        });
    }
    list(ui, cx, scene.findings());
}

/// The board outlines the cells of the finding under the pointer, or else of the first.
pub(super) fn list<'a>(ui: &mut Ui, cx: &mut Cx, findings: impl Iterator<Item = &'a Finding>) {
    for (index, finding) in findings.enumerate() {
        let card = Frame::group(ui.style()).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(&finding.claim).font(theme::bold(14.0)).color(Hue::Note.on(ui)));
            ui.label(as_on_screen(&finding.evidence));
            for remedy in &finding.remedies {
                let button = ui.add_enabled(
                    cx.scene.recording.is_none(),
                    Button::new(remedy.change.label()).selected(true).wrap(),
                );
                cx.outbox.extend(button.clicked().then(|| Command::Apply(remedy.change.clone())));
                ui.label(as_on_screen(&remedy.result));
            }
            if !finding.advice.is_empty() {
                ui.label(as_on_screen(&finding.advice));
            }
        });
        if index == 0 || card.response.contains_pointer() {
            let of_states = finding.states.iter().filter_map(|&state| place_of(&cx.scene, state));
            cx.screen.pointed_at = of_states.chain(finding.places.iter().copied()).take(2000).collect();
        }
    }
}

/// A sentence with each `name` from the level file replaced by the label of its control.
fn as_on_screen(sentence: &str) -> String {
    let label = |name: &str| {
        Field::named(name).map_or_else(|| format!("the {}", name.replace('_', " ")), |field| field.label.into())
    };
    sentence
        .split('`')
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { label(part) } else { part.into() })
        .collect()
}

/// In the editor a finding is of the draft's world, which the board may not have yet.
fn place_of(scene: &Scene, state: usize) -> Option<usize> {
    scene.board_world().filter(|world| state < world.states()).map(|world| world.grid().place(state))
}
