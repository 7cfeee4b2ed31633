//! Grading files as students save them, and the chance of success.

use std::sync::Arc;

use qgrid::grading::{AnswerKey, Score, Submission};
use qgrid::learn::Choice;
use qgrid::mdp::{ActionSet, Policy, Shape};
use qgrid::solve::{self, Budget};
use qgrid::world::World;
use rand::RngExt;
use serde_json::json;

use crate::support::{
    Folder, assert_has, assert_near, built_in, dice, level, pick, random_level, random_table, solved, world_of,
};

/// Six cells, of which four are live. Q* is minus the steps to the goal.
const SMALL: &str =
    r#"(map: ["S..", ".#G"], tiles: {'G': (reward: -1, effect: End)}, step_reward: -1, learning: (gamma: 1))"#;
/// Up, down, left and right, by hand.
const Q: [[f64; 4]; 6] =
    [[-4., -5., -4., -3.], [-3., -3., -4., -2.], [-2., -1., -3., -2.], [-4., -5., -5., -5.], [0.; 4], [0.; 4]];
/// The well-known best policy of FrozenLake, in its own order of actions: left, down, right, up.
const LAKE: &str = "0 3 3 3 0 0 0 0 3 1 0 0 0 2 1 0";

fn small() -> Arc<World> {
    world_of(&level(SMALL))
}

fn score(world: &Arc<World>, gamma: f64, submission: &Submission) -> Score {
    let budget = &mut Budget::unlimited();
    AnswerKey::new(world, gamma, 200, budget).unwrap().score(submission, budget).unwrap()
}

/// The rows of `Q`, each after what `before` gives for its number, and all half a unit too high.
fn rows(separator: &str, before: impl Fn(usize) -> String) -> String {
    let row =
        |(state, row): (usize, &[f64; 4])| before(state) + &row.map(|q| (q + 0.5).to_string()).join(separator) + "\n";
    Q.iter().enumerate().map(row).collect()
}

/// A file in NumPy's format 1.0.
fn npy(kind: &str, is_fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}"));
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(data).collect()
}

#[test]
fn a_q_table_reads_the_same_however_it_was_saved() {
    let (plain, indexed) = (rows(",", |_| String::new()), rows(",", |state| format!("{state},")));
    let values = || Q.as_flattened().iter().map(|q| q + 0.5);
    let fortran = (0..24).map(|at| Q[at % 2 * 3 + at / 2 % 3][at / 6] as f32 + 0.5);
    let half = |q: f64| {
        let bits = (q as f32).to_bits();
        ((bits >> 16 & 0x8000 | ((bits >> 23 & 255) - 112) << 10 | bits >> 13 & 1023) as u16).to_le_bytes()
    };
    let excel = format!("\u{feff}Homework 3;;;;\r\n\r\nUp;Down;Left;Right;\r\n{}", rows(";", |_| String::new()));
    let excel = excel.replace('.', ",").replace("5\n", "5;;\r\n") + ";;;;\r\n";
    let texts = [
        plain.clone(),
        indexed.clone(),
        format!(",0,1,2,3\n{indexed}"),
        format!("0,1,2,3\n{plain}"),
        format!(",Unnamed: 0,0,1,2,3\n{}", rows(",", |state| format!("{state},{state},"))),
        format!("# after 500 episodes, α 0.1\n{}", rows(" ", |_| String::new())),
        format!("row,col,up,down,left,right\n{}", rows(",", |state| format!("{},{},", state / 3, state % 3))),
        format!(",0,1,2,3\n{}", rows(",", |state| format!("\"({}, {})\",", state / 3, state % 3))),
        format!("```\n{plain}```\n"),
        format!("[{}]", rows(", ", |_| "[".into()).replace('\n', "],")),
        plain.replace("0.5,0.5,0.5,0.5", "nan,nan,nan,nan"),
        plain.replace("0.5,0.5,0.5,0.5", ",,,"),
        "state,right,left,down,up\n3,-4.5,-4.5,-4.5,-3.5\n0,-2.5,-3.5,-4.5,-3.5\n2,-1.5,-2.5,-.5,-1.5\n1,-1.5,-3.5,-2.5,-2.5".into(),
        excel.clone(),
    ];
    let binary = [
        excel.replace(';', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        npy("<f8", false, "6, 4", values().flat_map(f64::to_le_bytes)),
        npy(">f4", true, "2, 3, 4", fortran.flat_map(f32::to_be_bytes)),
        npy("<f2", false, "2, 3, 4", values().flat_map(half)),
    ];
    let world = small();
    for file in texts.map(String::into_bytes).into_iter().chain(binary) {
        let shown = String::from_utf8_lossy(&file);
        let submission = Submission::read(&world, &file).unwrap_or_else(|error| panic!("{error}\n{shown}"));
        let q = submission.q.as_ref().unwrap();
        (0..4).for_each(|state| assert_eq!(q.values(state), Q[state].map(|q| q + 0.5), "{shown}"));
        let score = score(&world, 1.0, &submission);
        assert_eq!((score.grade.value, score.largest_error, score.is_optimal), (-3.0, Some(0.5), true));
        assert!(Submission::is_meant(&file), "{shown}");
    }
    assert!(!Submission::is_meant(SMALL.as_bytes()) && !Submission::is_meant(b"SFFF\nFHFH\n"));
}

#[test]
fn a_policy_reads_the_same_however_it_was_written() {
    let texts = [
        ">>v\n^#G",
        "My policy, by Ada\r\n\r\nR R D\r\nU # +1\r\n",
        "→,→,↓\n↑,,",
        ",0,1,2\n0,right,right,down\n1,up,wall,goal",
        "| > | > | V |\n-------------\n| ^ | # | G |",
        "➡️➡️⬇️\n⬆️⬛🏁",
        "rrdu#G",
        "3\n3\n1\n0\n0\n0",
        "3.0e+00 3.0e+00 1.0e+00\n0.0e+00 -1 nan",
        ",0\n0,3\n1,3\n2,1\n3,0\n4,0\n5,0",
        "state,action\n3,0\n2,1\n1,3\n0,3",
        "0,0,0,1\n0,0,0,1\n0,1,0,0\n1,0,0,0\n0,0,0,0\n0,0,0,0",
    ];
    let binary = [
        npy("<i8", false, "6,", [3i64, 3, 1, 0, 0, 0].into_iter().flat_map(i64::to_le_bytes)),
        npy("|u1", true, "2, 3", [3, 0, 3, 0, 1, 0]),
        npy("<U1", false, "2, 3", ">>v^#G".chars().flat_map(|symbol| u32::from(symbol).to_le_bytes())),
    ];
    for file in texts.map(Vec::from).into_iter().chain(binary) {
        let shown = String::from_utf8_lossy(&file);
        let read = Submission::read(&small(), &file).unwrap_or_else(|error| panic!("{error}\n{shown}"));
        let actions = Vec::from_iter((0..4).flat_map(|state| read.policy.actions(state).iter()).map(|it| it.index()));
        assert_eq!((actions, read.q), (vec![3, 3, 1, 0], None), "{shown}");
    }
}

#[test]
fn a_bad_file_is_told_its_cause_and_place() {
    let plain = rows(",", |_| String::new());
    let cases: [(Vec<u8>, &str); 15] = [
        (Vec::new(), "empty"),
        ("Dear teacher, the dog ate it.".into(), "neither a table"),
        (format!("\n{}", plain.replacen("-0.5", "#N/A", 1)).into(), "(0, 2) is `#N/A` on line 4"),
        (plain.replacen(",-0.5", "", 1).into(), "line 3: it has 3 fields"),
        (plain.repeat(2).into(), "12 × 4 numbers, but a Q-table here has 6 × 4"),
        (format!("up,down,left,stay\n{plain}").into(), "a column for `stay`"),
        ("state,action\n0,3\n1,3\n2,1".into(), "no row for (1, 0)"),
        ("state,action\n0,3\n1,3\n1,1".into(), "line 4: it is about the same state as line 3"),
        ("3 3 4 0 0 0".into(), "numbered from 0 to 3"),
        ("S>v\n^#G".into(), "line 1: the cell (0, 0) has `S`"),
        (">>v\n^#".into(), "line 2: the row has 2 cells"),
        (npy("|O", false, "", *b"\x80\x04"), "pickled"),
        (npy("<f8", false, "6000000000000, 4", [0; 8]), "cut short"),
        (b"\x80\x04\x95".into(), "np.save"),
        (b"PK\x03\x04".into(), "the sheet as CSV"),
    ];
    for (file, cause) in cases {
        assert_has(&Submission::read(&small(), &file).unwrap_err().to_string(), cause);
    }
}

#[test]
fn a_damaged_file_is_refused_or_read_but_never_a_panic() {
    let (world, rng) = (small(), &mut dice(1));
    let table = format!(",up,down,left,right\n{}", rows(",", |state| format!("{state},")));
    let samples =
        [table.into(), "> > ↓\n^ # G".into(), "0\n3\n3\n1\n0\n0\n0".into(), npy("<f2", true, "2, 3", [0; 12])];
    let mut read = 0;
    for _ in 0..4000 {
        let mut file = samples[rng.random_range(0..4)].clone();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..=file.len());
            let gone = at..(at + pick(rng, &[0, 1, 1, 5, 200])).min(file.len());
            file.splice(gone, pick(rng, &["", ",", "\n", "#", "0", "9", "\"", "[", "]", ";", " ", "(", "→"]).bytes());
        }
        read +=
            Submission::read(&world, &file).map_or(0, |it| usize::from(score(&world, 1.0, &it).grade.value <= -3.0));
    }
    assert!((50..3000).contains(&read), "{read}");
}

#[test]
fn the_chance_of_success_counts_the_last_allowed_step() {
    // Each step is as likely to go on as to stay, and three must go on.
    let world = world_of(&level(r#"(map: ["S..G"], actions: [Right, Stay])"#));
    let chance =
        |steps| solve::chance_of_success(&world, &Policy::uniform(world.shape()), steps, &mut Budget::of(1 << 20));
    assert_eq!([2, 3, 4, 5, u64::MAX].map(chance), [0.0, 0.125, 0.3125, 0.5, 1.0].map(Ok));
}

#[test]
fn the_chance_of_success_is_that_of_the_recursion_over_outcomes() {
    let rng = &mut dice(2);
    for _ in 0..200 {
        let Ok(world) = World::new(&level(&random_level(rng)).rules) else { continue };
        let mut any = || ActionSet::only(Choice::among(world.all_actions(), rng).action);
        let policy = Policy::among((0..world.states()).map(|_| any().or(any())));
        let mut chances = vec![0.0; world.states()];
        for _ in 0..9 {
            let of_state = |state| {
                let outcomes = policy.actions(state).iter().flat_map(|action| world.outcomes(state, action));
                let worth = outcomes
                    .map(|(p, it)| p * if it.link.ends() { it.link.succeeds().into() } else { chances[it.next] });
                worth.sum::<f64>() * policy.actions(state).share()
            };
            chances =
                (0..world.states()).map(|state| if world.is_live(state) { of_state(state) } else { 0.0 }).collect();
        }
        let found = solve::chance_of_success(&world, &policy, 9, &mut Budget::unlimited()).unwrap();
        assert_near(found, world.mean_over_starts(|state| chances[state]), 1e-11);
    }
}

#[test]
fn whoever_is_stuck_at_74_percent_on_the_lake_is_told_that_it_is_the_best() {
    let folder = Folder::new();
    folder.write("lake.txt", LAKE);
    let success = |flags: &str| {
        let report = folder.json(&format!("grade frozen-lake lake.txt --actions left,down,right,up {flags}"));
        report["grades"][0]["success"].as_f64().unwrap()
    };
    assert_near(success(""), 0.740165, 1e-6);
    assert_near(success("--max-steps 1000000000000"), 14.0 / 17.0, 1e-12);
    assert_has(&folder.exits(0, "train frozen-lake").0, "74% within 100 steps, as good as the best policy");
    assert_near(folder.json("train frozen-lake")["success"].as_f64().unwrap(), 0.740165, 1e-6);
    assert_has(&folder.exits(0, "solve frozen-lake").0, "74% within 100 steps");
}

#[test]
fn a_table_in_gymnasiums_order_is_told_so_and_noise_is_not() {
    let world = world_of(&built_in("frozen-lake"));
    let hint = score(&world, 0.99, &Submission::read(&world, LAKE.as_bytes()).unwrap()).other_order.unwrap();
    assert_eq!(hint.actions, "left,down,right,up");
    assert_near(hint.value, 0.542025932, 1e-9);

    let rng = &mut dice(3);
    let mut noise = || Submission::from_q(&world, &Vec::from_iter((0..64).map(|_| rng.random::<f64>()))).unwrap();
    assert!((0..100).all(|_| score(&world, 0.99, &noise()).other_order.is_none()));
}

#[test]
fn a_taxi_table_of_500_rows_is_in_gymnasiums_numbering() {
    let solution = solved(&built_in("taxi"));
    let (world, mut table) = (solution.values.world(), vec![f64::NAN; 3000]);
    for state in world.live_states() {
        let (cell, ride) =
            (world.grid().cell(state), world.grid().facts(world.grid().facts_of(state)).passenger.unwrap());
        let stop = |stop: char| "RGYB".find(stop).unwrap();
        let number = ((cell.row * 5 + cell.col) * 5 + ride.at.map_or(4, stop)) * 4 + stop(ride.destination);
        table[number * 6..][..6].copy_from_slice(&solution.values.q(state));
    }
    let score = score(world, 1.0, &Submission::from_q(world, &table).unwrap());
    assert_near(score.grade.value, 7.93, 1e-9);
    assert_eq!((score.success, score.wrong_states), (Some(1.0), vec![]));
}

#[test]
fn a_world_with_no_map_is_graded_too() {
    let world = Arc::new(World::from_table(random_table(&mut dice(4), Shape { states: 7, actions: 3 })).unwrap());
    let solution = solve::solve(&world, 0.9, &mut Budget::unlimited()).unwrap();
    let mut actions = Vec::from_iter((0..7).map(|state| solution.action(state).index()));
    assert!(score(&world, 0.9, &Submission::from_actions(&world, &actions).unwrap()).is_optimal);
    actions[5] = (actions[5] + 1) % 3;
    let score = score(&world, 0.9, &Submission::from_actions(&world, &actions).unwrap());
    assert!(score.wrong_states == [5] && score.grade.value < solution.values.start());
}

#[test]
fn what_train_writes_is_graded_as_train_graded_it() {
    let folder = Folder::new();
    for level in ["cliff", "key-and-door", "coins", "taxi", "four-by-three"] {
        let trained = folder.json(&format!("train {level} --episodes 60 --q-table q.csv"));
        let grade = &folder.json(&format!("grade {level} q.csv"))["grades"][0];
        assert_eq!((&grade["value"], &grade["success"]), (&trained["greedy_value"], &trained["success"]), "{level}");
    }
}

#[test]
fn one_bad_file_does_not_stop_a_class_and_names_stay_text() {
    let folder = Folder::with_level(SMALL);
    for (name, text) in [("=1+1.txt", ">>v\nv#G"), ("bad.txt", ">>"), ("loop.txt", "><v\n^#G")] {
        folder.write(name, text);
    }
    let (out, err) = folder.exits(1, "grade level.ron =1+1.txt bad.txt loop.txt --gamma 0.5 --json --csv marks.csv");
    assert_has(&err, "bad.txt: line 1");
    let report: serde_json::Value = serde_json::from_str(&out).unwrap();
    let figures =
        |at: usize| json!(["value", "optimal_value", "success", "wrong_cells"].map(|key| &report["grades"][at][key]));
    assert_eq!([figures(0), figures(1)], [json!([-1.75, -1.75, 1.0, [[1, 0]]]), json!([-2.0, -1.75, 0.0, [[0, 1]]])]);
    assert_eq!(report["errors"][0]["file"], "bad.txt");
    let table = folder.table("marks.csv");
    assert_eq!(table[1], ["'=1+1.txt", "-1.75", "-1.75", "1.0", "true", "1", "", ""]);
    assert_eq!(table[2][..2], ["bad.txt", ""]);

    folder.exits(1, "grade level.ron loop.txt --csv loop.txt");
    assert_eq!(folder.read("loop.txt"), "><v\n^#G");
}
