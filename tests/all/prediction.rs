//! Predicting the values of a given policy.

use qgrid::learn::Algorithm::{self, *};
use qgrid::learn::{Learner, Settings};
use qgrid::run::{Run, Until};
use qgrid::solve::Budget;

use crate::support::{Folder, assert_has, assert_near, built_in, run_by, walk, world_of};

const PREDICTORS: [Algorithm; 4] = [Td, NStepTd, TdLambda, McPrediction];

/// The values after a bump and two steps to the goal, which pay -1, -1 and 10.
fn after_one_episode(algorithm: Algorithm) -> [f64; 2] {
    let text = r#"(map: ["S.G"], tiles: {'G': (reward: 10)}, step_reward: -1,
        learning: (alpha: 0.5, gamma: 0.5, lambda: 0.5, n: 2, initial_q: 2))"#;
    let mut run = run_by(algorithm, text);
    walk(&mut run, "LRR");
    [run.state_value(0), run.state_value(1)]
}

#[test]
fn each_predictor_makes_its_hand_worked_updates() {
    // The errors are -2, -1 and 8.
    assert_eq!(after_one_episode(Td), [0.5, 6.0]);
    // The start's trace is 1, then 1.25, then 0.3125.
    assert_eq!(after_one_episode(TdLambda), [2.0 - 1.0 - 0.625 + 1.25, 6.0]);
    // The returns are -1 - 0.5 + 0.25 × 2, then -1 + 5, then 10.
    assert_eq!(after_one_episode(NStepTd), [2.25, 6.0]);
    // Every visit counts: the returns are 1, 4 and 10.
    assert_eq!(after_one_episode(McPrediction), [2.75, 6.0]);
}

#[test]
fn each_predictor_learns_the_values_of_example_6_2() {
    let level = built_in("random-walk");
    for algorithm in PREDICTORS {
        let mut run = Run::new(world_of(&level), Settings { algorithm, alpha: 0.002, ..level.settings });
        run.train(Until::episodes(8000));
        let exact = run.reference_values(&mut Budget::unlimited()).unwrap();
        for state in 1..=5 {
            assert_near(exact.v(state), state as f64 / 6.0, 1e-12);
            assert_near(run.state_value(state), state as f64 / 6.0, 0.07);
        }
    }
}

#[test]
fn an_episode_that_never_ends_is_learned_from_in_bounded_memory() {
    let text = r#"(map: ["S"], step_reward: 1, learning: (gamma: 0.5, max_steps: 100000000))"#;
    let mut run = run_by(McPrediction, text);
    run.train(Until::steps((1 << 20) + 1));
    assert_eq!(run.learner().internals().summary, "1 step waiting for a return");
    assert_near(run.state_value(0), 2.0, 0.2);
}

#[test]
fn a_policy_from_a_file_is_followed_saved_and_compared() {
    let folder = Folder::with_level(r#"(map: ["S.G", "..."], learning: (algorithm: Td, alpha: 1, gamma: 0.5))"#);
    folder.write("policy.txt", "v>G\n>>^\n");
    let report = folder.json("train level.ron --policy policy.txt --episodes 2 --save run.qrun");
    assert_eq!(report["v"], serde_json::json!([[0.0, 0.0, null], [0.0, 50.0, 100.0]]));
    let resumed = folder.json("train --resume run.qrun --episodes 2");
    assert_eq!((&resumed["v"][0][0], &resumed["greedy_value"]), (&12.5.into(), &12.5.into()));
    let compared = folder.json("compare level.ron --policy policy.txt --runs 2 --episodes 3");
    assert_eq!(compared["results"][0]["mean_length"], serde_json::json!([4.0, 4.0, 4.0]));
    assert_has(&folder.exits(0, "train level.ron --policy uniform").0, "Given policy:");
    assert_has(&folder.exits(2, "train level.ron --policy policy.txt --algorithm sarsa").1, "td, n-step-td");
    assert_has(&folder.exits(1, "train level.ron --policy none.txt").1, "none.txt");
}
