//! Runs and levels that are easy to explain wrongly. Every remedy that they print is applied with its own flags.

use serde_json::Value;

use crate::support::{CLASSIC, Folder, assert_has};

const LONG_MAZE: [&str; 21] = [
    "S........#.......#...",
    "########.#.#####.#.#.",
    ".....#...#...#.#.#.#.",
    ".#####.#####.#.#.#.#.",
    ".#...#.......#.#...#.",
    ".#.#.#########.#####.",
    "...#.........#.....#.",
    ".#########.###.###.#.",
    ".#.......#...#.#.#...",
    ".#######.###.#.#.####",
    ".......#.#...#.......",
    "######.#.#.#.#######.",
    ".....#...#.#.#.....#.",
    ".#.#####.#.###.#.###.",
    ".#.......#.....#...#.",
    ".#################.#.",
    ".#.......#.......#...",
    ".#.#.###.#.#####.####",
    ".#.#.#.#.#.#...#...#.",
    ".###.#.#.#.#.#.###.#.",
    ".....#.....#.#......G",
];

/// A run's text, its findings, and the values of the runs that its remedies lead to.
struct Trained {
    text: String,
    findings: Vec<Value>,
    value: f64,
    remedied: Vec<f64>,
}

impl Trained {
    fn new(level: &str, name: &str, flags: &str) -> Self {
        let folder = Folder::with_level(level);
        let report = folder.json(&format!("train {name} {flags}"));
        let findings = report["findings"].as_array().unwrap().clone();
        let apply = |remedy: &Value| {
            let new: Vec<&str> = remedy["flags"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
            let old: Vec<&str> = flags.split_whitespace().collect();
            let kept: Vec<&str> = old.chunks(2).filter(|flag| !new.contains(&flag[0])).flatten().copied().collect();
            let again = folder.json(&format!("train {name} {} {}", kept.join(" "), new.join(" ")));
            let value = again["greedy_value"].as_f64().unwrap();
            assert_has(remedy["result"].as_str().unwrap(), &format!("worth {}", qgrid::words::number(value)));
            value
        };
        let of_run = findings.iter().filter(|finding| finding["code"] != "gamma-too-small");
        let remedied = of_run.flat_map(remedies).map(apply).collect();
        let text = folder.exits(0, &format!("train {name} {flags}")).0;
        Self { text, findings, value: report["greedy_value"].as_f64().unwrap(), remedied }
    }

    fn of(level: &str, flags: &str) -> Self {
        Self::new(level, "level.ron", flags)
    }

    fn codes(&self) -> Vec<&str> {
        self.findings.iter().map(|finding| finding["code"].as_str().unwrap()).collect()
    }

    /// The values that the remedies give a setting.
    fn settings(&self, name: &str) -> Vec<f64> {
        self.findings.iter().flat_map(remedies).filter_map(|remedy| remedy["settings"][name].as_f64()).collect()
    }

    #[track_caller]
    fn assert_is_helped(&self) {
        assert!(!self.remedied.is_empty() && self.remedied.iter().all(|&it| it > self.value), "{}", self.text);
    }
}

fn remedies(finding: &Value) -> &[Value] {
    finding["remedies"].as_array().unwrap()
}

/// A level's one finding, after checking that each remedy, written into the level by `with`, leaves it sound.
fn checked(with: impl Fn(&Value) -> String) -> Value {
    let findings = |rewards: &Value| Folder::with_level(&with(rewards)).json("check level.ron")["findings"].clone();
    let finding = findings(&Value::Null)[0].clone();
    for remedy in remedies(&finding) {
        assert_eq!((findings(&remedy["rewards"]), &remedy["flags"]), (serde_json::json!([]), &serde_json::json!([])));
    }
    finding
}

#[test]
fn in_a_long_maze_the_loop_is_named_and_so_is_gamma() {
    let maze = format!("(map: {LONG_MAZE:?}, step_reward: -1)");
    let run = Trained::of(&maze, "");
    assert_eq!(run.codes(), ["gamma-too-small", "greedy-loop"]);
    assert_has(&run.text, "best possible -10; not optimal");
    let folder = Folder::with_level(&maze);
    assert_has(&folder.exits(0, "check level.ron").0, "--gamma 0.99, or in the file: learning: (gamma: 0.99)");
    // 187 steps at -1, and then 100.
    let best = -100.0 + 200.0 * 0.99f64.powi(187);
    assert_has(&run.text, &format!("The start is then worth {best:.2}"));
}

#[test]
fn a_longer_path_is_not_optimal_because_its_value_rounds_to_the_best() {
    let floor = ".".repeat(198);
    let hall = format!(r#"(map: ["S{floor}G", ".{floor}.", ".{floor}."], step_reward: -1)"#);
    let text = Folder::with_level(&hall).exits(0, "train level.ron --algorithm sarsa-lambda").0;
    assert_has(&text, "It takes 227 steps, and the best takes 199.");
    assert!(!text.contains("is optimal"), "{text}");
}

#[test]
fn optimism_that_wears_off_slowly_needs_a_larger_alpha_and_never_a_smaller() {
    let room = format!(r#"(map: ["S.........", {} ".........G"])"#, r#""..........","#.repeat(8));
    let run = Trained::of(&room, "--initial-q 100");
    run.assert_is_helped();
    assert_eq!(run.settings("alpha"), [0.5]);
}

#[test]
fn an_alpha_that_spoils_the_policy_is_not_offered_for_the_values() {
    let level = r##"(map: ["........", "#......G", "....X..#", "S.......", "..#....#"], slip: Anywhere(0.1))"##;
    let run = Trained::of(level, "");
    assert!(Trained::of(level, "--alpha 0.5").value < run.value);
    assert!(run.remedied.iter().all(|&value| value >= run.value) && run.settings("alpha").is_empty());
}

#[test]
fn a_stall_is_blamed_on_the_bump_that_is_free() {
    let finding = checked(|rewards| {
        let (goal, bump) = (rewards["G"].as_f64().unwrap_or(1.0), rewards["bump_reward"].as_f64().unwrap_or(0.0));
        format!(r#"(map: ["S...G"], tiles: {{'G': (reward: {goal})}}, step_reward: -1, bump_reward: {bump})"#)
    });
    assert_eq!(remedies(&finding)[0]["label"], "Set the bump reward to -1");
    assert_has(finding["message"].as_str().unwrap(), "`bump_reward` is 0");
}

#[test]
fn farming_gets_only_remedies_that_end_it() {
    let finding = checked(|rewards| {
        let (tile, goal) = (rewards["p"].as_f64().unwrap_or(15.0), rewards["G"].as_f64().unwrap_or(100.0));
        format!(r#"(map: ["Sp......G"], tiles: {{'p': (reward: {tile}), 'G': (reward: {goal})}})"#)
    });
    assert_eq!((finding["code"].as_str(), remedies(&finding).len()), (Some("best-policy-farms"), 2));
}

#[test]
fn more_exploring_is_not_offered_where_it_does_harm() {
    let level = r##"(map: ["S......G", "..X#...#", "..#.#...", "....#...", "X...#..#"],
        slip: Sideways(0.2), learning: (gamma: 0.99))"##;
    Trained::of(level, "--algorithm sarsa").assert_is_helped();
}

#[test]
fn an_endless_loop_is_no_safer_way() {
    assert_eq!(Trained::of(CLASSIC, "--algorithm sarsa --epsilon 1").codes(), ["greedy-loop"]);
}

#[test]
fn a_run_far_short_of_the_best_gets_a_finding_and_help() {
    let level = r##"(map: ["......X", "S.#X...", "....X#X", ".....XG", "......."], slip: Anywhere(0.1))"##;
    Trained::of(level, "--algorithm expected-sarsa").assert_is_helped();
    Trained::new("", "cliff", "--algorithm monte-carlo").assert_is_helped();
}

#[test]
fn training_longer_is_offered_where_it_cures() {
    let run = Trained::new("", "maze", "--algorithm double-q --seed 1");
    assert_eq!(run.codes(), ["too-few-episodes"]);
    assert!(run.settings("episodes")[0] <= 500.0);
    assert!((run.remedied[0] - 0.95f64.powi(13)).abs() < 1e-12);
}
