//! Each finding, on a level that has the problem and on a near one that has not.

use qgrid::level::builtin;

use crate::support::{CLASSIC, Folder, assert_has};

/// The message of the finding with this code, if the command reports it.
fn finding(code: &str, text: &str, command: &str) -> Option<String> {
    let report = Folder::with_level(text).json(command);
    let found = report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code)?;
    Some(found["message"].as_str().unwrap().into())
}

/// The level has the finding, and has none once `fault` is replaced by `cure`.
#[track_caller]
fn in_level(code: &str, text: &str, (fault, cure): (&str, &str)) -> String {
    let cured = Folder::with_level(&text.replace(fault, cure)).json("check level.ron");
    assert_eq!(cured["findings"], serde_json::json!([]));
    finding(code, text, "check level.ron").expect(code)
}

/// Training has the finding, and has not with the flags of the cure.
#[track_caller]
fn in_run(code: &str, text: &str, [faulty, cured]: [&str; 2]) -> String {
    assert_eq!(finding(code, text, &format!("train {cured}")), None);
    finding(code, text, &format!("train {faulty}")).expect(code)
}

#[test]
fn sound_levels_draw_no_finding() {
    let names: Vec<_> = builtin::ALL[1..].iter().map(|level| level.name).collect();
    let report = Folder::with_level(CLASSIC).json(&format!("check level.ron {}", names.join(" ")));
    assert_eq!(report["findings"], serde_json::json!([]));
}

#[test]
fn a_goal_behind_a_wall() {
    assert_has(&in_level("unreachable-goal", r##"(map: ["GS#G"])"##, ("#", ".")), "(0, 3)");
}

#[test]
fn a_pit_with_no_way_out() {
    let text = r#"(map: ["GSw."], tiles: {'w': (wind: Right(1))})"#;
    assert_has(&in_level("no-way-to-end", text, ("Right(1)", "Left(1)")), "(0, 2)");
}

#[test]
fn a_step_limit_shorter_than_the_way() {
    let text = r#"(map: ["S...G"], learning: (max_steps: 3))"#;
    assert_has(&in_level("max-steps-too-small", text, ("3", "4")), "takes 4 steps");
}

#[test]
fn steps_so_costly_that_a_trap_is_better() {
    let text = r#"(map: ["XS......G"], step_reward: -50, learning: (gamma: 1))"#;
    assert_has(&in_level("best-policy-takes-trap", text, ("-50", "-30")), "going left from (0, 1)");
}

#[test]
fn a_reward_worth_farming() {
    // Stepping on and off is worth 30 / (1 - 0.81) = 158, against 30 + 90.
    let text = r#"(map: ["SpG"], tiles: {'p': (reward: 30)})"#;
    assert_has(&in_level("best-policy-farms", text, ("30", "10")), "157.9");
}

#[test]
fn a_goal_that_costs_more_than_standing_still() {
    let text = r#"(map: ["S.G"], tiles: {'G': (reward: -1)}, step_reward: 0, learning: (gamma: 1))"#;
    assert_has(&in_level("best-policy-stalls", text, ("step_reward: 0", "step_reward: -1")), "worth 0");
}

#[test]
fn a_continuing_task_without_a_discount() {
    let text = r#"(map: ["S."], step_reward: 1, learning: (gamma: 1))"#;
    assert_has(&in_level("unbounded-value", text, ("gamma: 1", "gamma: 0.9")), "gamma");
}

#[test]
fn a_reward_that_was_never_found_comes_with_its_chance() {
    // Only eight steps to the right get there: one walk in 4⁸.
    let text = r#"(map: ["S.......G"], learning: (max_steps: 8, episodes: 30))"#;
    let message = in_run("reward-never-found", text, ["level.ron", "level.ron --max-steps 500"]);
    assert_has(&message, "one episode in 65536");
}

#[test]
fn values_that_lag_because_alpha_is_small() {
    let message =
        in_run("alpha-too-small", CLASSIC, ["level.ron --episodes 300", "level.ron --episodes 300 --alpha 0.1"]);
    assert_has(&message, "is worth 59.05");
}

#[test]
fn alpha_too_large_for_a_slippery_world() {
    let [large, falling] = ["frozen-lake --alpha 0.9 --alpha-decay 1", "frozen-lake"];
    assert_has(&in_run("alpha-too-large", "", [large, falling]), "slippery");
}

#[test]
fn a_better_path_that_is_hardly_tried() {
    let text =
        r#"(map: ["gS.......G"], tiles: {'g': (reward: 1, effect: End)}, learning: (alpha: 0.5, episodes: 200))"#;
    let message = in_run("better-path-untried", text, ["level.ron", "level.ron --initial-q 100"]);
    assert_has(&message, "At (0, 1) it went left");
}

#[test]
fn a_greedy_policy_that_walks_in_a_loop() {
    assert_has(&in_run("greedy-loop", "", ["cliff --episodes 3", "cliff"]), "never ends");
}

#[test]
fn on_the_cliff_q_learning_pays_the_price_of_exploring() {
    assert_has(&in_run("price-of-exploring", "", ["cliff", "cliff --epsilon 0"]), "It is worth -13");
}

#[test]
fn on_the_cliff_epsilon_explains_the_middle_row_and_a_large_alpha_the_top_one() {
    let [small, large] = ["cliff --algorithm sarsa --alpha 0.02 --episodes 20000", "cliff --algorithm sarsa"];
    assert_has(&in_run("detour-for-exploring", "", [small, large]), "worth -15, against -13");
    assert_has(&in_run("alpha-too-large", "", [large, small]), "worth -17");
}
