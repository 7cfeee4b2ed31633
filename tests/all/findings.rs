//! Each finding, on a level that has the problem and on a near one that has not.

mod cases;
mod properties;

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
    assert_has(&in_level("unreachable-goal", r##"(map: ["GS#SX"])"##, ("#", ".")), "from the start at (0, 3)");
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
    let far_is_best = r#"(map: ["gS......G"], tiles: {'g': (effect: End, reward: 1)}, learning: (max_steps: 3))"#;
    assert_has(&in_level("max-steps-too-small", far_is_best, ("3", "7")), "at least 7 steps");
}

#[test]
fn steps_so_costly_that_a_trap_is_better() {
    let text = r#"(map: ["XS......G"], step_reward: -50, learning: (gamma: 1))"#;
    assert_has(&in_level("best-policy-takes-trap", text, ("-50", "-30")), "going left from (0, 1)");
    let free_hole = r#"(map: ["XS...G"], tiles: {'X': (reward: 0), 'G': (reward: 1)}, step_reward: -1)"#;
    assert_has(&in_level("best-policy-takes-trap", free_hole, ("-1", "-0.01")), "going left");
}

#[test]
fn a_reward_worth_farming() {
    // Stepping on and off is worth 30 / (1 - 0.81) = 158, against 30 + 90.
    let text = r#"(map: ["SpG"], tiles: {'p': (reward: 30)})"#;
    assert_has(
        &in_level("best-policy-farms", text, ("30", "10")),
        "farms the reward at (0, 1) and never finishes. Collecting it again and again is worth 157.9",
    );
    let text = r#"(map: ["S..G"], bump_reward: 20)"#;
    assert_has(&in_level("best-policy-farms", text, ("20", "2")), "`bump_reward`");
}

#[test]
fn a_goal_that_costs_more_than_standing_still() {
    let text = r#"(map: ["S.G"], tiles: {'G': (reward: -1)}, step_reward: 0, learning: (gamma: 1))"#;
    assert_has(&in_level("best-policy-stalls", text, ("step_reward: 0", "step_reward: -1")), "worth 0");
}

#[test]
fn a_continuing_task_without_a_discount() {
    let text = r#"(map: ["S."], step_reward: 1, learning: (gamma: 1))"#;
    assert_has(&in_level("unbounded-value", text, ("gamma: 1", "gamma: 0.9")), "Set γ to 0.99");
}

#[test]
fn a_reward_that_was_never_found_comes_with_its_chance() {
    // Only eight steps to the right get there: one walk in 4⁸.
    let text = r#"(map: ["S.......G"], learning: (max_steps: 8, episodes: 30))"#;
    let message = in_run("reward-never-found", text, ["level.ron", "level.ron --max-steps 500"]);
    assert_has(&message, "one episode in 65,536");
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
    assert_has(&in_run("better-path-untried", "", ["maze --seed 0", "maze --seed 0 --initial-q 1"]), "longer path");
}

#[test]
fn a_greedy_policy_that_walks_in_a_loop() {
    assert_has(&in_run("greedy-loop", "", ["cliff --episodes 3", "cliff"]), "never ends");
}

#[test]
fn on_the_cliff_q_learning_pays_the_price_of_exploring() {
    assert_has(&in_run("price-of-exploring", "", ["cliff", "cliff --epsilon 0"]), "and -13 without");
}

#[test]
fn on_the_cliff_epsilon_explains_the_middle_row_and_a_large_alpha_the_top_one() {
    let [small, large] = ["cliff --algorithm sarsa --alpha 0.02 --episodes 20000", "cliff --algorithm sarsa"];
    assert_has(&in_run("detour-for-exploring", "", [small, large]), "worth -15, against -13");
    assert_has(&in_run("alpha-too-large", "", [large, small]), "worth -17");
}

#[test]
fn a_slowly_falling_epsilon_still_explains_a_detour() {
    let command = "train cliff --algorithm expected-sarsa --epsilon-decay 0.9999";
    assert!(
        finding("detour-for-exploring", "", command).is_some() && finding("better-path-untried", "", command).is_none()
    );
}

#[test]
fn exploring_is_not_blamed_for_returns_that_it_does_not_lower() {
    assert_eq!(finding("price-of-exploring", r#"(map: ["S.........G"])"#, "train level.ron"), None);
    assert_eq!(finding("price-of-exploring", "", "train frozen-lake --max-steps 6"), None);
}

#[test]
fn a_reward_not_found_in_a_long_first_episode() {
    let text = format!(r#"(map: ["S{}G"])"#, ".".repeat(400));
    assert_has(&in_run("reward-never-found", &text, ["level.ron --steps 5000", "level.ron --steps 5"]), "5,000 steps");
}

#[test]
fn an_alpha_that_decayed_too_soon() {
    let flags = ["level.ron --alpha 0.5 --alpha-decay 0.9", "level.ron --alpha 0.5 --alpha-decay 0.999"];
    assert_has(&in_run("alpha-too-small", CLASSIC, flags), "has decayed");
}

#[test]
fn a_free_loop_that_keeps_an_optimistic_value() {
    let flags = ["level.ron --gamma 1 --initial-q 200", "level.ron --initial-q 200"];
    assert_has(&in_run("greedy-loop", r#"(map: ["S..G"])"#, flags), "`initial_q`");
}

#[test]
fn a_goal_that_was_painted_over() {
    for text in [r#"(map: ["S.X"])"#, r#"(map: ["S."], step_reward: -1)"#] {
        assert_has(&in_level("no-goal", text, ("S.", "GS.")), "Put a goal on the map");
        assert_eq!(finding("price-of-exploring", text, "train level.ron"), None);
    }
    let farm = r#"(map: ["S.p."], tiles: {'p': (reward: 1)})"#;
    assert_has(&in_level("no-goal", farm, ("p.", "pG")), "the reward at (0, 2) can be farmed");
    in_level("no-goal", farm, ("})", "}, learning: (max_steps: 50))"));
    let lake = r#"(map: ["HS."], tiles: {'H': (reward: 0, effect: End), 'G': (reward: 1)})"#;
    assert_has(&in_level("no-goal", lake, ("S.", "SG")), "defines 'G' as a goal");
}

#[test]
fn a_run_that_was_stopped_early_is_told_to_go_on() {
    assert_has(&in_run("too-few-episodes", CLASSIC, ["level.ron --steps 5", "level.ron"]), "Train for");
}

#[cfg(unix)]
#[test]
fn an_interrupt_while_solving_is_not_called_too_much_work() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    // Solving this takes many seconds.
    let mut rows = vec![".".repeat(700); 700];
    rows[0].replace_range(..1, "S");
    rows[699].replace_range(699.., "G");
    let folder = Folder::with_level(&format!("(map: {rows:?}, slip: Sideways(0.66), learning: (gamma: 0.999))"));
    let mut command = folder.command("train level.ron --steps 10 --exact");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut told) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    // The speed is told when the training is over. The pause lets the solving begin.
    errors.read_line(&mut told).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    errors.read_to_string(&mut told).unwrap();
    child.wait().unwrap();
    assert_has(&told, "interrupted, so the exact figures are left out");
}

#[test]
fn a_key_behind_its_own_door() {
    let text = r#"(map: ["GSDk"], tiles: {'k': (gives: "key"), 'D': (needs: "key")})"#;
    assert_has(&in_level("unreachable-key", text, ("GSDk", "GDSk")), "The key at (0, 3) cannot be reached");
    let text = r##"(map: ["kSD#G"], tiles: {'k': (gives: "key"), 'D': (needs: "key")})"##;
    assert_has(&in_level("unreachable-goal", text, ("#", ".")), "The goal at (0, 4) cannot be reached");
}

#[test]
fn a_stop_behind_a_wall_and_a_mistake_that_pays() {
    let text = r##"(map: ["AS#B"], actions: [Left, Right, PickUp, DropOff], passenger: (stops: "AB"))"##;
    assert_has(&in_level("unreachable-goal", text, ("#", ".")), "The stop at (0, 3) cannot be reached");
    let text = text.replace('#', ".").replace(r#""AB")"#, r#""AB", mistake_reward: 5)"#);
    assert_has(&in_level("best-policy-farms", &text, (": 5", ": -5")), "`mistake_reward` is 5");
}

#[test]
fn a_coin_cannot_be_farmed() {
    let text = r#"(map: ["Sc."], tiles: {'c': (reward: 1, once: true)})"#;
    assert!(!in_level("no-goal", text, ("Sc.", "ScG")).contains("farmed"));
}

#[test]
fn a_later_map_is_checked_too() {
    let text = r##"(map: ["S.G"], changes: [(at_step: 50, map: ["S#G"])])"##;
    assert_has(&in_level("unreachable-goal", text, ("#", ".")), "on the map from step 50");
}

#[test]
fn coins_that_make_too_many_states() {
    let text = r#"(map: ["ccccc", "S...G", "ccccc"], step_reward: -1, tiles: {'c': (reward: 30, once: true)},
        learning: (episodes: 100))"#;
    assert_has(&in_level("too-many-states", text, ("episodes: 100", "episodes: 9000")), "too many for 100 episodes");
    let cured = "level.ron --episodes 50000 --alpha 1 --initial-q 300";
    assert_has(&in_run("too-many-states", text, ["level.ron", cured]), "times on average");
}

#[test]
fn a_remedy_for_a_map_that_changes_gives_the_value_that_it_states() {
    let folder = Folder::new();
    let command = "train blocking-maze --algorithm q-learning --alpha 0.1";
    let findings = folder.json(&format!("{command} --episodes 8"))["findings"].clone();
    let remedy = &findings[0]["remedies"][0];
    let flags = Vec::from_iter(remedy["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap())).join(" ");
    let command = if flags.contains("--alpha") { command.replace("--alpha 0.1", "") } else { command.into() };
    let value = folder.json(&format!("{command} {flags}"))["greedy_value"].as_f64().unwrap();
    assert_has(remedy["result"].as_str().unwrap(), &format!("worth {}", qgrid::words::number(value)));
}

#[test]
fn ties_that_always_go_up() {
    let text = r#"(map: ["S....", ".....", ".....", "....G"], learning: (ties: First, max_steps: 100))"#;
    let message = in_run("ties-go-one-way", text, ["level.ron", "level.ron --ties random"]);
    assert_has(&message, "Ties always go to up");
    assert_has(&message, "Set Ties to random");
}
