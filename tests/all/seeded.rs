//! A seed gives the same run in every release.

use qgrid::learn::{Algorithm, Exploration, Settings};
use qgrid::run::{Run, Until};

use crate::support::{CHANCY, CLASSIC, level, project_file, world_of};

const CLIFF: &str = r#"(
    map: ["......", "......", "SCCCCG"],
    tiles: { 'C': (reward: -100, effect: Restart), 'G': (reward: -1) },
    step_reward: -1,
    learning: (alpha: 0.5, gamma: 1, lambda: 0.5, planning_steps: 4, temperature: 5, seed: 7),
)"#;

const LAKE: &str = r#"(
    map: ["S...", ".X.X", "...X", "X..G"],
    tiles: { 'X': (reward: 0), 'G': (reward: 1) },
    slip: Sideways(0.6),
    learning: (gamma: 0.99, initial_q: 0.5, alpha: 0.4, alpha_decay: 0.995, alpha_min: 0.05, epsilon: 0.8,
        epsilon_decay: 0.99, temperature_decay: 0.98, temperature_min: 0.02, max_steps: 30, seed: 3),
)"#;

const TELEPORTS: &str = r#"(
    map: ["SA.B.", ".....", "S..b.", ".a..E"],
    tiles: { 'A': (on: Leave, reward: 10, effect: Teleport('a')), 'B': (on: Leave, reward: 5, effect: Teleport('b')),
        'a': (), 'b': (wind: Left(2)), 'E': (on: Leave, reward: 2, effect: End) },
    bump_reward: -1,
    slip: Sideways(0.1),
    learning: (max_steps: 50, planning_steps: 2, seed: 11),
)"#;

/// A line for each run: its episodes, its first value, and a checksum of every bit of its values and counts.
fn record() -> String {
    let levels = [("classic", CLASSIC), ("chancy", CHANCY), ("cliff", CLIFF), ("lake", LAKE), ("teleports", TELEPORTS)];
    let mut lines = String::new();
    for (name, level) in levels.map(|(name, text)| (name, level(text))) {
        for &algorithm in Algorithm::ALL {
            for exploration in [Exploration::EpsilonGreedy, Exploration::Softmax] {
                let mut run = Run::new(world_of(&level), Settings { algorithm, exploration, ..level.settings });
                run.train(Until::steps(5000));
                let (q, mut checksum) = (run.q(), crc32fast::Hasher::new());
                for state in 0..q.states() {
                    q.values(state).iter().for_each(|value| checksum.update(&value.to_le_bytes()));
                    q.tries(state).iter().for_each(|tries| checksum.update(&tries.to_le_bytes()));
                }
                let (episodes, first, checksum) = (run.progress().episodes(), q.values(0)[0], checksum.finalize());
                lines += &format!("{name} {algorithm:?} {exploration:?} {episodes} {first:?} {checksum:08x}\n");
            }
        }
    }
    lines
}

/// Never write the sample again: users' seeds must go on giving the runs that they gave.
#[test]
fn every_algorithm_learns_its_recorded_table_bit_for_bit() {
    let (found, recorded) = (record(), std::fs::read_to_string(project_file("tests/samples/seeded.txt")).unwrap());
    assert_eq!(recorded.lines().count(), 90);
    let missing: Vec<&str> = recorded.lines().filter(|&line| !found.lines().any(|it| it == line)).collect();
    assert!(missing.is_empty(), "these runs have changed: {missing:#?}");
}
