//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use qgrid::learn::{Algorithm, Settings};
use qgrid::level::Level;
use qgrid::mdp::{Action, Shape};
use qgrid::random::Generator;
use qgrid::run::Run;
use qgrid::solve::{self, Budget, Solution};
use qgrid::world::{Entry, Table, World};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

/// A level's actions.
pub const MOVES: [Action; 4] = [UP, DOWN, LEFT, RIGHT];
pub const UP: Action = Action::new(0);
pub const DOWN: Action = Action::new(1);
pub const LEFT: Action = Action::new(2);
pub const RIGHT: Action = Action::new(3);

/// The tests' own copy, because users are invited to edit the shipped one.
pub const CLASSIC: &str = r#"(
    name: "Classic",
    map: [
        "S....",
        "..X..",
        ".XG..",
        ".....",
        ".....",
    ],
    learning: (alpha: 0.01, gamma: 0.9, epsilon: 0.1, episodes: 1000),
)"#;

/// A level with every source of chance: slip, two starts, a restart and a teleport with two targets.
pub const CHANCY: &str = r#"(
    map: ["S.wT.", "S#.C.", "a.a.G"],
    tiles: { 'w': (wind: Down(1)), 'T': (effect: Teleport('a')), 'a': (), 'C': (reward: -5, effect: Restart) },
    step_reward: -0.5,
    slip: Anywhere(0.2),
    learning: (alpha: 0.3, epsilon: 0.3, epsilon_decay: 0.99, planning_steps: 3, max_steps: 12, episodes: 60),
)"#;

pub fn level(text: &str) -> Level {
    Level::parse(text, "test.ron").unwrap_or_else(|error| panic!("{error}"))
}

pub fn built_in(name: &str) -> Level {
    Level::open(name).unwrap()
}

pub fn world_of(level: &Level) -> Arc<World> {
    Arc::new(World::new(&level.rules).unwrap())
}

pub fn run(text: &str) -> Run {
    let level = level(text);
    Run::new(world_of(&level), level.settings)
}

pub fn run_by(algorithm: Algorithm, text: &str) -> Run {
    let level = level(text);
    Run::new(world_of(&level), Settings { algorithm, ..level.settings })
}

pub fn solved(level: &Level) -> Solution {
    solve::solve(&world_of(level), level.settings.gamma, &mut Budget::unlimited()).unwrap()
}

/// Takes the actions that the letters U, D, L and R stand for.
pub fn walk(run: &mut Run, letters: &str) {
    for letter in letters.chars() {
        run.step(Some(MOVES["UDLR".find(letter).unwrap()]));
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(found == expected || (found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

pub fn dice(seed: u64) -> Generator {
    Generator::seed_from_u64(seed)
}

pub fn pick<T: Copy>(rng: &mut Generator, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

/// A small level that may use any rule.
pub fn random_level(rng: &mut Generator) -> String {
    let (height, width) = (rng.random_range(1..6), rng.random_range(2..7));
    let mut cells: Vec<u8> = (0..height * width).map(|_| pick(rng, b"........###SGXwvTLCpEa")).collect();
    let start = rng.random_range(0..cells.len());
    cells[start] = b'S';
    cells[(start + rng.random_range(1..height * width)) % (height * width)] = b'a';
    let rows: Vec<_> = cells.chunks(width).map(String::from_utf8_lossy).collect();
    format!(
        "(map: {rows:?}, step_reward: {}, bump_reward: {}, slip: {}, learning: (gamma: {}), tiles: {{
            'w': (wind: Up(1)), 'v': (wind: Right(2)), 'a': (), 'T': (effect: Teleport('a')), 'p': (reward: {}),
            'L': (on: Leave, reward: {}, effect: Teleport('a')), 'C': (reward: -7, effect: Restart),
            'E': (on: Leave, reward: 3, effect: End) }})",
        pick(rng, &["0", "-1", "-0.04"]),
        pick(rng, &["None", "-2", "0"]),
        pick(rng, &["None", "None", "Sideways(0.2)", "Anywhere(0.3)", "Sideways(1)"]),
        pick(rng, &["0", "0.5", "0.95", "1", "1"]),
        pick(rng, &["-3", "0", "0.5"]),
        pick(rng, &["-1", "0", "2"]),
    )
}

/// A table in which each action leads to up to four states at random, and ends the episode one time in five.
pub fn random_table(rng: &mut Generator, Shape { states, actions }: Shape) -> Table {
    let shares = |rng: &mut Generator, parts: usize| {
        let weights: Vec<f64> = (0..parts).map(|_| rng.random_range(0.1..1.0)).collect();
        Vec::from_iter(weights.iter().map(|weight| weight / weights.iter().sum::<f64>()))
    };
    let starts = shares(rng, states);
    let mut entries = || {
        let parts = rng.random_range(1..5);
        let chances = shares(rng, parts).into_iter().map(|share| (0.8 * share, false)).chain([(0.2, true)]);
        let entry = |(chance, ends)| Entry {
            chance,
            next: rng.random_range(0..states),
            reward: rng.random_range(-2.0..1.0),
            ends,
        };
        chances.map(entry).collect()
    };
    Table { outcomes: (0..states).map(|_| (0..actions).map(|_| entries()).collect()).collect(), starts }
}

/// An empty folder to run the program in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder whose `level.ron` holds this text.
    pub fn with_level(text: &str) -> Self {
        let folder = Self::new();
        folder.write("level.ron", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qgrid"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XDG_CONFIG_HOME", self.0.path());
        command
    }

    /// Runs a command that must exit with this status, and returns its standard output and error.
    #[track_caller]
    pub fn exits(&self, expected: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(expected), "qgrid {arguments}\n{out}{err}");
        (out, err)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.exits(0, &format!("{arguments} --json")).0).unwrap()
    }

    /// The rows of a CSV file, its header too.
    pub fn table(&self, name: &str) -> Vec<Vec<String>> {
        self.read(name).lines().map(|line| line.split(',').map(String::from).collect()).collect()
    }
}

/// A file of the project.
pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
