//! The Plan tab's options, and its edits of the level.

use bevy_egui::egui::Key;
use qgrid::game::Command;
use qgrid::game::editor::EditCommand;
use qgrid::learn::Settings;
use qgrid::level::Edit;
use qgrid::run::Target;
use qgrid::solve::{Method, PlanOptions, Planner};

use super::Game;
use super::harness::Panels;
use super::links::{link_of, opened};
use crate::support::{CLASSIC, UP, assert_near, built_in};

fn planner(game: &Game) -> &Planner {
    game.scene().planning.planner.as_ref().unwrap()
}

fn plan_of(name: &str) -> Panels {
    let mut panels = Panels::new(&built_in(name).to_text());
    panels.press("2");
    panels
}

fn enter(panels: &mut Panels, label: &str, text: &str) {
    panels.type_in(label, text);
    panels.key(Key::Enter);
}

#[test]
fn the_fields_go_to_a_sweep_and_set_a_tolerance() {
    let mut panels = plan_of("four-by-three");
    enter(&mut panels, "Go to sweep", "3");
    panels.game().send(Command::Select(Some(2)));
    panels.settle();
    panels.says(&["Sweep 3", "0.8272 ◀", "right: 0.8272 = 0.8 [-0.04 + 1 × 1] + 0.1"]);
    enter(&mut panels, "Tolerance", "0.001");
    panels.says(&["Sweep 3"]);
    panels.press("e");
    panels.says(&["Sweep 20", "Done"]);
    enter(&mut panels, "Go to sweep", "70");
    panels.says(&["Sweep 70", "Done"]);
    panels.press("b");
    assert_eq!((panels.game().scene().planning.sweeps(), panels.game().scene().planning.changes.len()), (69, 70));
}

#[test]
fn a_link_keeps_the_options() {
    let mut game = Game::new(CLASSIC);
    let options = PlanOptions { in_place: true, tolerance: Some(0.01), evaluation_sweeps: Some(2) };
    game.press("2");
    game.send(Command::PlanBy(Method::PolicyIteration));
    game.send(Command::PlanWith(options));
    game.go_to(Target::moment(7));
    game.until_at_rest();
    let other = opened(&link_of(&mut game));
    assert_eq!((planner(&other).options(), planner(&other).status()), (options, planner(&game).status()));
}

#[test]
fn a_new_discount_runs_the_plan_to_its_end_with_no_frame_of_zeros() {
    let mut game = Game::new(CLASSIC);
    game.press("2");
    game.send(Command::Tune(Box::new(Settings { gamma: 0.5, ..*game.scene().settings })));
    assert!(game.scene().planning.sweeps() > 0);
    game.until_at_rest();
    assert_near(planner(&game).value(0), 100.0 / 32.0, 1e-12);
    game.press("1");
    game.send(Command::Tune(Box::new(Settings { gamma: 0.6, ..*game.scene().settings })));
    game.press("2");
    assert_eq!(game.scene().planning.sweeps(), 0);
}

#[test]
fn a_drag_of_the_step_reward_edits_the_level_and_is_undone_as_one() {
    let mut game = Game::new(&built_in("four-by-three").to_text());
    game.press("2");
    for reward in [-0.5, -1.0, -2.0] {
        game.send(Command::Edit(EditCommand::Make(Edit::StepReward(reward))));
        assert!(game.scene().planning.sweeps() > 0);
    }
    game.send(Command::Edit(EditCommand::EndGesture));
    game.until_at_rest();
    assert!(game.scene().level.rules.step_reward == -2.0 && !planner(&game).policy(6).contains(UP));
    game.press("Ctrl+z");
    game.until_at_rest();
    assert!(!game.scene().has_unsaved_edits() && planner(&game).policy(6).contains(UP));
    assert_near(planner(&game).value(8), 0.705308, 1e-4);
}

#[test]
fn the_selection_outlives_a_new_step_reward_on_a_level_with_facts() {
    let mut game = Game::new(&built_in("key-and-door").to_text());
    game.press("2");
    game.send(Command::Select(Some(25)));
    game.send(Command::Edit(EditCommand::Make(Edit::StepReward(-0.5))));
    assert_eq!(game.scene().selection.state, Some(25));
}

#[test]
fn a_plan_whose_values_have_no_bound_is_never_called_done() {
    let mut panels = Panels::new(r#"(map: ["S"], step_reward: 1, learning: (gamma: 1))"#);
    panels.press("2");
    enter(&mut panels, "Tolerance", "5");
    panels.press("e");
    panels.says(&["Sweep 100", "This plan has no end"]);
    assert!(!panels.text().contains("Done"));
}
