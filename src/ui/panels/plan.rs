//! The side panel while planning: the sweep, and one cell's backup in its real numbers.

use bevy_egui::egui::{Frame, Ui};

use super::formula::{coloured, operand};
use super::settings;
use crate::game::Command;
use crate::learn::Field;
use crate::mdp::State;
use crate::solve::{Method, Phase, Planner};
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::Hue;
use crate::words::{count, counted, number};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    ui.horizontal_wrapped(|ui| {
        for (method, name) in
            [(Method::ValueIteration, "Value iteration"), (Method::PolicyIteration, "Policy iteration")]
        {
            if ui.selectable_label(scene.planning.method == method, name).clicked() {
                cx.send(Command::PlanBy(method));
            }
        }
    });
    ui.separator();
    ui.label("Planning knows the rules, so it needs no agent. Each sweep works out every state's value from the sweep before. N makes a sweep, and B takes one back.");
    settings::grid(ui, cx, |field| field == Field::GAMMA);
    ui.weak("Every tab has the same γ, and changes with it.");
    let Some(planner) = scene.planning.planner.as_ref().filter(|it| it.task().0.shape() == scene.world.shape()) else {
        return;
    };
    let status = planner.status();
    ui.separator();
    ui.heading(format!("Sweep {}", count(status.sweeps)));
    ui.label(match status.phase {
        Phase::Start => "Every value is 0, and the policy is random.".into(),
        Phase::Maximise => format!("The largest change was {}.", number(status.largest_change)),
        Phase::Evaluate => format!(
            "Evaluating policy {}. The largest change was {}.",
            status.improvements + 1,
            number(status.largest_change)
        ),
        Phase::Improve if status.policy_changes == 0 => "No action is better than the policy's own.".into(),
        Phase::Improve => format!(
            "Improved the policy in {}.",
            counted(status.policy_changes, if scene.world.grid().has_facts() { "state" } else { "cell" })
        ),
    });
    if status.is_done {
        ui.colored_label(Hue::Reward.on(ui), "Done: another sweep would change nothing that matters.");
    } else if planner.has_evaluated() {
        ui.label("The evaluation is over, so the next sweep improves the policy.");
    }
    let (world, shown) = (scene.world, scene.world.grid().states_with(scene.facts()));
    let start = world.starts().find(|start| shown.contains(start));
    let mut candidates = scene.selection.state.into_iter().chain(start).chain(shown);
    if let Some(state) = candidates.find(|&state| world.is_live(state)).filter(|_| status.phase != Phase::Start) {
        ui.separator();
        backup(ui, &scene, planner, state);
        cx.screen.pointed_at = vec![world.grid().place(state)];
    }
}

fn backup(ui: &mut Ui, scene: &Scene, planner: &Planner, state: State) {
    let (backup, gamma, world) = (planner.backup(state), number(planner.task().1), scene.world);
    let (value, reward, next) = (Some(Hue::Value), Some(Hue::Reward), Some(Hue::Next));
    ui.horizontal_wrapped(|ui| {
        ui.heading(format!("The backup of {}", scene.state_name(state)));
        ui.weak("click another cell");
    });
    Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
        ui.set_width(ui.available_width());
        coloured(ui, &[("Q(s,a) = Σ p [", None), ("r", reward), (" + γ ", None), ("V(s′)", next), ("]", None)]);
        for action in world.all_actions().iter() {
            const MOST: usize = 4;
            let mut pieces = vec![
                (format!("{}: ", world.grid().name(action)), None),
                (number(backup.action_values[action.index()]), value),
                (" = ".into(), None),
            ];
            for (index, (chance, outcome)) in world.outcomes(state, action).take(MOST + 1).enumerate() {
                let future = if outcome.link.ends() { 0.0 } else { planner.value_before(outcome.next) };
                let plus = if index > 0 { " + " } else { "" };
                pieces.extend(match index {
                    MOST => vec![(" + …".into(), None)],
                    _ => vec![
                        (format!("{plus}{}\u{a0}[", number(chance)), None),
                        (number(outcome.reward), reward),
                        (format!("\u{a0}+\u{a0}{gamma}\u{a0}×\u{a0}"), None),
                        (operand(future), next),
                        ("]".into(), None),
                    ],
                });
            }
            coloured(ui, &pieces.iter().map(|(text, hue)| (text.as_str(), *hue)).collect::<Vec<_>>());
        }
    });
    let change = format!("from {} to {}", number(backup.old), number(backup.new));
    match planner.status().phase {
        Phase::Maximise => coloured(ui, &[("V(s) takes the largest of these: ", None), (&change, value), (".", None)]),
        Phase::Evaluate => coloured(
            ui,
            &[
                (
                    &format!(
                        "V(s) takes their mean over the policy's actions ({}): ",
                        world.grid().names(planner.policy(state))
                    ),
                    None,
                ),
                (&change, value),
                (".", None),
            ],
        ),
        _ => coloured(
            ui,
            &[
                ("The policy takes the largest of these: ", None),
                (&world.grid().names(planner.policy(state)), value),
                (".", None),
            ],
        ),
    }
}
