//! The commands, run as a user runs them.

use std::process::Stdio;

use serde_json::json;

use crate::support::{CHANCY, CLASSIC, Folder, assert_has, assert_near};

#[test]
fn train_reports_the_table_and_the_exact_figures() {
    let report = Folder::with_level(CLASSIC).json("train level.ron --alpha 0.5");
    assert_eq!(
        (&report["episodes"], &report["q"][2][2], &report["q"][1][2]),
        (&json!(1000), &json!(null), &json!(null))
    );
    assert_near(report["optimal_value"].as_f64().unwrap(), 59.049, 1e-9);
    assert_near(report["greedy_value"].as_f64().unwrap(), 59.049, 1e-9);
}

#[test]
fn train_prints_the_policy_as_arrows() {
    assert_has(
        &Folder::with_level(r##"(map: ["S.#", "#.G"])"##).exits(0, "train level.ron").0,
        "  →  ↓  #\n  #  →  G\n",
    );
}

#[test]
fn every_action_of_a_tie_is_shown() {
    let folder = Folder::with_level(r#"(map: ["S.", ".G"], learning: (alpha: 1, epsilon: 1))"#);
    for command in ["solve", "train"] {
        assert_has(&folder.exits(0, &format!("{command} level.ron")).0, "  ↓→   ↓\n   →   G\n");
    }
    // From (1, 2) both corners are three steps away, and every move brings one of them nearer.
    let best = &folder.json("solve corners")["best"];
    assert_eq!(best[1], json!([["up"], ["up", "left"], ["up", "down", "left", "right"], ["down"]]));
    assert_eq!(best[0][0], json!(null));
    assert_eq!(folder.json("solve corners --policy uniform")["best"][1][2], json!(["down", "left"]));
}

#[test]
fn where_a_free_loop_ties_with_progress_solve_also_prints_a_policy_that_ends() {
    let folder = Folder::with_level(r#"(map: ["S.G"])"#);
    assert_has(&folder.exits(0, "solve level.ron --gamma 1").0, "A best policy:\n\n  →  →  G\n");
    assert!(!folder.exits(0, "solve corners").0.contains("A best policy"));
}

#[test]
fn a_decayed_rate_is_given_as_it_began_and_as_it_is_now() {
    let folder = Folder::with_level(r#"(map: ["SG"], learning: (alpha: 0.5, episodes: 2))"#);
    let cases = [
        ("", "α 0.5, γ 0.9, ε 0.1, seed"),
        ("--alpha-decay 0.5 --epsilon-decay 0.1 --epsilon-min 0.05", "α 0.5, now 0.125, γ 0.9, ε 0.1, now 0.05, seed"),
        ("--exploration softmax --temperature-decay 0", "temperature 1, now 0,"),
    ];
    for (flags, line) in cases {
        assert_has(&folder.exits(0, &format!("train level.ron {flags}")).0, line);
    }
}

#[test]
fn a_reader_can_redo_every_update_and_episode_from_the_trace() {
    let folder = Folder::with_level(CHANCY);
    folder.exits(0, "train level.ron --steps 500 --trace trace.csv --csv episodes.csv --q-table q.csv");
    let (trace, episodes) = (folder.table("trace.csv"), folder.table("episodes.csv"));
    let header =
        "episode,step,row,col,action,explored,moved,reward,next_row,next_col,terminated,truncated,q_before,q_after";
    assert_eq!((trace[0].join(",").as_str(), trace.len()), (header, 501));
    assert_eq!(episodes[0], ["episode", "steps", "return", "outcome"]);

    let (mut q, mut total, mut closed) = ([[[0.0; 4]; 5]; 3], 0.0, 0);
    for row in &trace[1..] {
        let number = |column: usize| row[column].parse::<f64>().unwrap();
        let action = ["up", "down", "left", "right"].iter().position(|name| *name == row[4]).unwrap();
        let next = q[number(8) as usize][number(9) as usize].into_iter().fold(f64::MIN, f64::max);
        let target = number(7) + if row[10] == "true" { 0.0 } else { 0.9 * next };
        let value = &mut q[number(2) as usize][number(3) as usize][action];
        assert_eq!(*value, number(12));
        *value += 0.3 * (target - *value);
        assert_eq!(*value, number(13));
        total += number(7);
        if row[10] == "true" || row[11] == "true" {
            closed += 1;
            let outcome = if row[10] == "true" { "ended" } else { "cut" };
            assert_eq!(episodes[closed], [&row[0], &row[1], &format!("{:?}", std::mem::take(&mut total)), outcome]);
        }
    }
    assert_eq!(episodes.len(), closed + 1);
    assert_eq!(folder.table("q.csv")[1][2..6], q[0][0].map(|value| format!("{value:?}")));
}

#[test]
fn an_ending_on_the_last_allowed_step_is_no_cut() {
    let folder =
        Folder::with_level(r#"(map: ["S"], tiles: {'S': (on: Leave, effect: End)}, learning: (max_steps: 1))"#);
    folder.exits(0, "train level.ron --episodes 1 --csv episodes.csv");
    assert_eq!(folder.table("episodes.csv")[1], ["1", "1", "0.0", "ended"]);
}

#[test]
fn exact_figures_on_a_large_map_are_left_out_unless_forced() {
    let mut rows = vec![".".repeat(600); 600];
    rows[0].replace_range(..2, "SG");
    let folder = Folder::with_level(&format!("(map: {rows:?})"));
    let (out, err) = folder.exits(0, "train level.ron --steps 10");
    assert!(!out.contains("best possible") && err.contains("--exact"));
    assert_has(&folder.exits(0, "train level.ron --steps 10 --exact").0, "best possible 100");
}

#[test]
fn solve_prints_null_for_an_unbounded_value_and_says_why() {
    let folder = Folder::with_level(r##"(map: ["S#SG"], step_reward: -1)"##);
    assert_eq!(folder.json("solve level.ron --gamma 1")["v"], json!([[null, null, 100.0, null]]));
    assert_has(&folder.exits(0, "solve level.ron --gamma 1").1, "(0, 0)");
}

#[test]
fn the_transition_table_has_the_layout_of_gymnasium() {
    let folder = Folder::with_level(r#"(map: ["SG"], slip: Sideways(0.5))"#);
    folder.exits(0, "solve level.ron --transitions p.json");
    let table: serde_json::Value = serde_json::from_str(&folder.read("p.json")).unwrap();
    assert_eq!(table["0"]["3"], json!([[0.5, 1, 100.0, true], [0.25, 0, 0.0, false], [0.25, 0, 0.0, false]]));
    assert_eq!(table["1"]["0"], json!([[1.0, 1, 0.0, true]]));
}

#[test]
fn check_reads_every_file_and_fails_if_one_is_bad() {
    let folder = Folder::with_level(r##"(map: ["S#G"])"##);
    folder.write("bad.ron", "(map: [\"S?\"])");
    let (out, err) = folder.exits(1, "check bad.ron level.ron cliff");
    assert_has(&err, "bad.ron:1:10");
    assert!(out.contains("cannot be reached") && out.contains("cliff: ok"));
}

#[test]
fn bad_usage_exits_with_2_and_a_bad_file_with_1() {
    let folder = Folder::new();
    let cases = [
        (2, "train cliff --alpha 1.5", "from 0 to 1"),
        (2, "train cliff --gamma NaN", "from 0 to 1"),
        (2, "train cliff --max-steps 0", "from 1 up"),
        (2, "train cliff --algorithm sarsaa", "did you mean sarsa?"),
        (2, "train cliff --csv a.csv --trace ./a.csv", "two outputs"),
        (2, "compare cliff --plot a.pdf", ".svg or .png"),
        (2, "compare cliff --episodes 99999999999", "too large"),
        (2, "trian cliff", "did you mean `train`?"),
        (1, "train cliff --csv new/", "cannot write new/"),
        (1, "train clif", "did you mean `cliff`?"),
        (1, "train cliff --csv missing/a.csv", "cannot write missing/a.csv"),
    ];
    for (status, arguments, message) in cases {
        assert_has(&folder.exits(status, arguments).1, message);
    }
    assert!(folder.names().is_empty());
}

#[test]
fn no_output_replaces_the_level() {
    let folder = Folder::with_level(CLASSIC);
    for flag in
        ["train --csv", "train --trace", "train --save", "train --q-table", "solve --transitions", "compare --csv"]
    {
        assert_has(&folder.exits(1, &format!("{flag} ./level.ron level.ron")).1, "would replace");
    }
    assert_has(&folder.exits(1, "new level.ron --from cliff").1, "already exists");
    folder.exits(0, "train level.ron --save run.qrun");
    assert_has(&folder.exits(1, "train --resume run.qrun --csv level.ron").1, "would replace");
    assert_has(&folder.exits(1, "train run.qrun").1, "--resume");
    assert_eq!((folder.read("level.ron").as_str(), folder.names().len()), (CLASSIC, 2));
}

#[test]
fn new_writes_a_commented_copy_of_a_listed_level() {
    let folder = Folder::new();
    assert_has(&folder.exits(0, "levels").0, "frozen-lake-8");
    folder.exits(0, "new mine.ron --from windy");
    assert_has(&folder.read("mine.ron"), "//");
    assert_eq!(folder.json("solve mine.ron")["start_value"], -15.0);
}

#[test]
fn a_built_in_name_prefers_the_file_in_a_checkout() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("assets/levels")).unwrap();
    folder.write("assets/levels/cliff.ron", r#"(map: ["SG"])"#);
    assert_eq!(folder.json("solve cliff")["start_value"], 100.0);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    let mut command = folder.command("compare cliff --runs 2 --episodes 20000 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_levels_text_cannot_command_the_terminal() {
    let folder = Folder::with_level(r#"(name: "\u{1b}[2J", map: ["S\u{1b}G"], tiles: {'\u{1b}': (effect: End)})"#);
    folder.write("bad.ron", "(map: [\"S\u{1b}\"])");
    for (status, arguments) in
        [(0, "train level.ron"), (0, "solve level.ron"), (0, "compare level.ron"), (1, "check bad.ron")]
    {
        let (out, err) = folder.exits(status, arguments);
        assert!(!(out + &err).contains('\u{1b}'), "{arguments}");
    }
}

// Elsewhere there is always a display.
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_so_and_trains_in_the_terminal() {
    let (out, err) = Folder::new().exits(0, "cliff");
    assert_has(&err, "Training in the terminal instead");
    assert_has(&out, "500 episodes");
}
