//! The window on prediction, policy gradients and the other kinds of update.

use qgrid::drawing::shown::Shown;
use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, FileCommand};
use qgrid::game::view::ViewCommand;
use qgrid::learn::{Algorithm, Settings};
use qgrid::run::Target;

use super::harness::Panels;
use crate::support::assert_near;

fn corridor(learning: &str) -> Panels {
    Panels::new(&format!(
        r#"(map: ["S.G"], tiles: {{'G': (reward: 10)}}, step_reward: -1, learning: (alpha: 0.5, gamma: 0.9, {learning}))"#
    ))
}

#[test]
fn each_kind_of_update_is_told_in_its_own_formula_and_numbers() {
    let cases = [
        ("algorithm: Td", "Right", ["V(s) ← V(s) + α [r + γ V(s′) − V(s)]", "-0.5 = 0 + 0.5 × [-1 + 0.9 × 0 − 0]"]),
        ("algorithm: NStepSarsa, n: 2", "Left Right", ["[Σ γᵏr + γ² Q(sₙ,aₙ) − Q(s,a)]", "[-1.9 + 0.9² × 0 − 0]"]),
        ("algorithm: McPrediction", "Right Right", ["V(s) ← V(s) + α [G − V(s)]", "4 = 0 + 0.5 × [8 − 0]"]),
        ("algorithm: Reinforce", "Right Right", ["critic α [G − V(s)]", "0.8 = 0 + 0.1 × [8 − 0]"]),
    ];
    for (learning, keys, lines) in cases {
        let mut panels = corridor(learning);
        panels.press(keys);
        panels.says(&lines);
    }
    let mut panels = corridor("algorithm: ActorCritic");
    panels.press("Right");
    panels.game().send(Command::View(ViewCommand::Explain(4)));
    panels.settle();
    panels.says(&[
        "preference for right at (0, 0)",
        "-0.375 = 0 + 0.5 × 1 × (-1) × (1 − 0.25)",
        "did worse than V expected",
    ]);

    let mut panels = corridor("algorithm: DynaQPlus");
    panels.press("Right");
    panels.game().send(Command::View(ViewCommand::Explain(1)));
    panels.settle();
    panels.says(&["[r + κ√τ + γ max Q(s′,·) − Q(s,a)]", "0.001 × √"]);
}

#[test]
fn prediction_shows_v_beside_the_exact_values_of_its_policy() {
    let mut panels = Panels::new(
        r#"(map: ["X..S..G"], actions: [Left, Right], tiles: {'X': (reward: 0), 'G': (reward: 1)},
            learning: (algorithm: Td, gamma: 1))"#,
    );
    panels.game().go_to(Target::episodes(20));
    panels.game().send(Command::Select(Some(3)));
    assert!(matches!(panels.game().scene().shown, Some(Shown::Values(_))));
    panels.press("v");
    let Some(Shown::OwnExact(exact)) = panels.game().scene().shown else { panic!("the next view is the exact one") };
    (1..=5).for_each(|state| assert_near(exact[state], state as f64 / 6.0, 1e-12));
    panels.says(&["Given policy is worth 0.5; best possible 1"]);
    panels.click("Cell");
    panels.says(&["and should be 0.5.", "50%"]);
}

#[test]
fn an_opened_policy_is_followed_through_resets_and_other_algorithms() {
    let mut panels = Panels::new(r#"(map: ["S.G", "..."])"#);
    let file = panels.game().folder.write("policy.txt", "v>G\n>>^\n");
    panels.game().send(Command::File(FileCommand::Leave(Departure::Open(file))));
    panels.settle();
    panels.click("Predict its values");
    for algorithm in [Algorithm::Sarsa, Algorithm::TdLambda] {
        let settings = Settings { algorithm, ..*panels.game().scene().settings };
        panels.game().send(Command::Tune(Box::new(settings)));
    }
    panels.game().go_to(Target::episodes(5));
    assert_eq!(panels.game().scene().progress.steps(), 20);
}
