//! What the commands print and write for them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_near, numbers};

const CORRIDOR: &str = r#"(
    map: ["kSDcG"],
    tiles: { 'k': (gives: "key"), 'D': (needs: "key"), 'c': (once: true, reward: 2), 'G': (reward: 8) },
    actions: [Left, Right],
    learning: (gamma: 0.5, alpha: 1, epsilon: 1, episodes: 200),
)"#;

fn states(report: &Value) -> &[Value] {
    report["states"].as_array().unwrap()
}

#[test]
fn the_flag_for_actions_orders_the_tables_and_stays_with_a_saved_run() {
    let (folder, order) = (Folder::new(), "--actions left,down,right,up");
    let (usual, ordered) = (folder.json("solve frozen-lake"), folder.json(&format!("solve frozen-lake {order}")));
    assert_eq!(usual["actions"], json!(["up", "down", "left", "right"]));
    assert_eq!(ordered["actions"], json!(["left", "down", "right", "up"]));
    for (index, usual_index) in [2, 1, 3, 0].into_iter().enumerate() {
        assert_near(numbers(&ordered["q"][2][1])[index], numbers(&usual["q"][2][1])[usual_index], 1e-9);
    }
    folder.exits(0, &format!("train cliff {order} --steps 50 --save run.qrun"));
    let resumed = folder.json("train --resume run.qrun --steps 50 --q-table q.csv");
    assert_eq!(resumed["q"], folder.json(&format!("train cliff {order} --steps 100"))["q"]);
    assert_eq!(folder.table("q.csv")[0].join(","), "row,col,left,down,right,up,visits");
}

#[test]
fn the_flag_for_actions_reaches_every_command() {
    let folder = Folder::with_level(r#"(map: ["S.G"], learning: (episodes: 3, max_steps: 9))"#);
    assert_eq!(folder.json("compare level.ron --actions right")["results"][0]["mean_length"], json!([2.0, 2.0, 2.0]));
    assert_has(&folder.exits(0, "check level.ron --actions left,stay").0, "unreachable-goal");
    assert_has(&folder.exits(0, "level.ron --actions right").0, "3 episodes, 6 steps");
    let kings = "up,down,left,right,up-left,up-right,DownLeft,down_right";
    assert_eq!(folder.json(&format!("solve windy --actions {kings}"))["start_value"], -7.0);
}

#[test]
fn a_bad_list_of_actions_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.exits(0, "train cliff --steps 5 --save run.qrun");
    let cases = [
        (2, "solve cliff --actions up,rihgt", "did you mean `right`?"),
        (2, "solve cliff --actions north", "the actions are up, down, left, right, up-left"),
        (2, "solve cliff --actions up,down,up", "`up` is given twice"),
        (2, "solve cliff --actions ,", "must name an action"),
        (2, "train --resume run.qrun --actions up", "keeps its actions"),
        (2, "run.qrun --actions up", "keeps its actions"),
        (1, "train taxi --actions up,down", "--actions does not suit taxi"),
    ];
    for (status, arguments, reason) in cases {
        assert_has(&folder.exits(status, arguments).1, reason);
    }
}

#[test]
fn with_facts_a_list_of_states_replaces_the_grids() {
    let folder = Folder::with_level(CORRIDOR);
    let (solved, trained) = (folder.json("solve level.ron"), folder.json("train level.ron"));
    assert!(["v", "q", "best", "policy"].iter().all(|key| solved.get(key).is_none() && trained.get(key).is_none()));
    // The start alone; three cells with the key; and four with the coin as well.
    assert_eq!([states(&solved).len(), states(&trained).len()], [8, 8]);
    let in_door = states(&solved).iter().find(|it| it["col"] == 2 && it["facts"]["used"] != json!([])).unwrap();
    let expected = json!({
        "state": in_door["state"], "row": 0, "col": 2, "facts": {"items": ["key"], "used": [[0, 3]]},
        "v": 4.0, "q": [1.0, 4.0], "policy": "right", "best": ["right"],
    });
    assert_eq!(*in_door, expected);
    for (solved, trained) in states(&solved).iter().zip(states(&trained)) {
        ["state", "row", "col", "facts", "v", "q"].iter().for_each(|key| assert_eq!(solved[key], trained[key]));
    }
    let aboard = json!({"items": [], "used": [], "passenger": "aboard", "destination": "G"});
    assert_eq!(states(&folder.json("solve taxi")).iter().filter(|it| it["facts"] == aboard).count(), 25);
}

#[test]
fn the_transitions_use_the_numbers_of_the_states() {
    let folder = Folder::with_level(CORRIDOR);
    let report = folder.json("solve level.ron --transitions p.json");
    let table: Value = serde_json::from_str(&folder.read("p.json")).unwrap();
    let with_key = |col: u64| {
        let facts = json!({"items": ["key"], "used": []});
        &states(&report).iter().find(|it| it["col"] == col && it["facts"] == facts).unwrap()["state"]
    };
    assert_eq!(table[with_key(1).to_string()]["1"], json!([[1.0, with_key(2), 0.0, false]]));
}

#[test]
fn tables_name_the_facts_in_a_text_that_no_spreadsheet_runs() {
    let folder = Folder::with_level(&CORRIDOR.replace("key", "=é+1, 2"));
    folder.exits(0, "train level.ron --q-table q.csv --trace trace.csv");
    let (q, trace, item) = (folder.table("q.csv"), folder.table("trace.csv"), "items=%3Dé%2B1%2C%202");
    assert_eq!(q[0].join(","), "row,col,facts,left,right,visits");
    let mut facts = Vec::from_iter(q[1..].iter().map(|row| row[2].as_str()));
    facts.dedup();
    assert_eq!(facts, ["none", item, &format!("{item} used=0:3")]);
    assert_has(&trace[0].join(","), "row,col,facts,action,explored,moved,reward,next_row,next_col,next_facts,");
    let fetch = trace.iter().find(|row| row[4] == "none" && row[5] == "left").unwrap();
    assert_eq!(fetch[9..12], ["0", "0", item]);

    folder.exits(0, "train taxi --steps 1 --q-table q.csv");
    assert_has(&folder.read("q.csv"), "\n4,3,passenger=aboard destination=Y,");
}

#[test]
fn the_trace_says_which_way_the_agent_moved() {
    let folder = Folder::with_level(
        r#"(map: ["...", ".S.", "..."], actions: [Stay, UpLeft], slip: Sideways(1), learning: (epsilon: 1, max_steps: 1))"#,
    );
    folder.exits(0, "train level.ron --steps 100 --trace trace.csv");
    let steps =
        folder.table("trace.csv").into_iter().skip(1).map(|row| [4, 6, 8, 9].map(|it| row[it].clone()).join(" "));
    let steps = Vec::from_iter(std::collections::BTreeSet::from_iter(steps));
    assert_eq!(steps, ["stay stay 1 1", "up-left down-left 2 0", "up-left up-right 0 2"]);
}

#[test]
fn text_has_a_map_for_each_of_a_few_fact_sets() {
    let folder = Folder::new();
    for command in ["solve", "train"] {
        assert_has(&folder.exits(0, &format!("{command} key-and-door")).0, "with the key:\n");
        assert_has(&folder.exits(0, &format!("{command} taxi")).0, "one of 16 sets of facts");
    }
}

#[test]
fn the_commands_say_which_map_they_are_about() {
    let folder = Folder::new();
    assert_has(&folder.exits(0, "solve blocking-maze").1, "the map changes");
    for (step, length, map) in
        [(999, 10, "before the change at step 1,000"), (1000, 16, "since the change at step 1,000")]
    {
        let [solve, train] =
            ["solve blocking-maze --at-step", "train blocking-maze --steps"].map(|it| format!("{it} {step}"));
        for (command, key) in [(solve, "start_value"), (train, "optimal_value")] {
            assert_near(folder.json(&command)[key].as_f64().unwrap(), 0.95f64.powi(length - 1), 1e-12);
            assert_has(&folder.exits(0, &command).0, map);
        }
    }
}

#[test]
fn check_places_each_mistake_and_goes_on_to_the_next_level() {
    let coins = format!("{:?}", ["Sccccc", "cccccc", "cccccc", "cccccG"]);
    // The ^ stands just before the place that is to be blamed.
    let mistakes = [
        (r#"(map: ["SDG"], tiles: {^'D': (needs: "key")})"#.to_owned(), "key"),
        (r#"(map: ["SR"], actions: [Right, PickUp, DropOff], passenger: (stops: ^"RB"))"#.into(), "'B'"),
        (r#"(map: ["S.G"], changes: [(at_step: 5, map: ^["SG"])])"#.into(), "1 × 3"),
        (r#"(map: ["SG"], actions: [Up, Right, ^Up])"#.into(), "twice"),
        (format!("(map: {coins}, tiles: {{^'c': (once: true, reward: 1)}})"), "'c'"),
    ];
    for (marked, cause) in mistakes {
        let folder = Folder::with_level(&marked.replace('^', ""));
        folder.write("walled.ron", r#"(map: ["GS#G"])"#);
        let report: Value = serde_json::from_str(&folder.exits(1, "check level.ron walled.ron --json").0).unwrap();
        let (error, column) = (&report["errors"][0], marked.find('^').unwrap() + 1);
        assert_eq!((&error["line"], &error["column"]), (&json!(1), &json!(column)), "{marked}: {error}");
        assert_has(error["message"].as_str().unwrap(), cause);
        assert_eq!(report["findings"][0]["file"], "walled.ron");
        assert_has(&folder.exits(1, "solve level.ron").1, &format!("level.ron:1:{column}"));
    }
}
