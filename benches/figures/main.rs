//! The figures of docs/performance.md: `cargo bench -- PART...`, where a part is named in `PARTS`.

#[cfg(feature = "gui")]
mod game;
mod library;
#[cfg(feature = "gui")]
mod window;

use std::time::Instant;

use qgrid::level::Level;
use qgrid::random::Generator;
use rand::{RngExt, SeedableRng};

const PARTS: &[(&str, fn())] = &[
    ("solve", library::solving),
    ("algorithms", library::algorithms),
    ("history", library::history),
    ("compare", library::comparing),
    ("saving", library::saving),
    #[cfg(feature = "gui")]
    ("game", game::run),
    #[cfg(feature = "gui")]
    ("window", window::run),
];

fn main() {
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, measure) in PARTS.iter().filter(|part| asked.is_empty() || asked.iter().any(|word| word == part.0)) {
        println!("\n{name}");
        measure();
    }
}

/// A square map with a tenth walls and a hundredth traps, to be crossed from corner to corner at a cost of 1 a step.
fn field_text(side: usize, slip: f64, gamma: f64) -> String {
    let mut rng = Generator::seed_from_u64(side as u64);
    let mut cell = || match rng.random_range(0..100) {
        0 => 'X',
        1..=10 => '#',
        _ => '.',
    };
    let mut rows: Vec<String> = (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect();
    rows[0].replace_range(..3, "S..");
    rows[side - 1].replace_range(side - 3.., "..G");
    let rules = format!("step_reward: -1, slip: Sideways({slip}), tiles: {{'X': (reward: -5000)}}");
    format!("(map: {rows:?}, {rules}, learning: (gamma: {gamma}, episodes: 1000000000000))")
}

fn field(side: usize, slip: f64, gamma: f64) -> Level {
    Level::parse(&field_text(side, slip, gamma), "field.ron").unwrap()
}

/// The least time of three tries, in milliseconds. Slow work is tried once.
fn milliseconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut once = || {
        let began = Instant::now();
        std::hint::black_box(work());
        began.elapsed().as_secs_f64() * 1e3
    };
    let first = once();
    if first > 2000.0 { first } else { first.min(once()).min(once()) }
}
