//! The figures that need no window.

use std::sync::Arc;
use std::time::Instant;

use qgrid::experiment::Experiment;
use qgrid::files::Output;
use qgrid::learn::{Algorithm, Settings};
use qgrid::level::Level;
use qgrid::run::{Breakpoints, History, Run, Target, Until, Watch, saved};
use qgrid::solve::{self, Budget};
use qgrid::world::World;

use crate::{field, field_text, milliseconds};

fn world_of(level: &Level) -> Arc<World> {
    Arc::new(World::new(&level.rules).unwrap())
}

pub fn solving() {
    for side in [5, 30, 100, 300, 1000] {
        for (slip, gamma) in [(0.0, 0.99), (0.0, 1.0), (0.2, 0.99), (0.2, 1.0)] {
            let text = field_text(side, slip, gamma);
            let solve = || solve::solve(&world_of(&Level::parse(&text, "").unwrap()), gamma, &mut Budget::unlimited());
            println!("  {side} × {side}, slip {slip}, γ {gamma}: read and solved in {:.2} ms", milliseconds(solve));
        }
    }
}

pub fn algorithms() {
    let levels = [Level::open("cliff").unwrap(), field(100, 0.2, 0.99), field(1000, 0.0, 0.99), field(1000, 0.2, 0.99)];
    println!("  million steps a second: cliff, 100 × 100 with slip, 1,000 × 1,000 without and with");
    for &algorithm in Algorithm::ALL {
        let speeds = levels.each_ref().map(|level| {
            let settings = Settings { algorithm, ..level.settings };
            let (mut run, steps) = (Run::new(world_of(level), settings), 20_000_000 / settings.effort());
            steps as f64 / 1e3 / milliseconds(|| run.train(Until::steps(run.progress().steps() + steps)))
        });
        println!("  {}: {speeds:.1?}", algorithm.about().title);
    }
}

pub fn history() {
    const STEPS: u64 = 100_000_000;
    for level in [Level::open("classic").unwrap(), field(100, 0.2, 0.99)] {
        let fresh = Run::new(world_of(&level), level.settings);
        let plain = milliseconds(|| fresh.clone().train(Until::steps(STEPS)));
        let recorded = |watch: Option<&mut Watch>| {
            let (mut run, mut history, end) = (fresh.clone(), History::new(fresh.clone()), Target::moment(STEPS));
            match watch {
                // One that fires is passed over, so that the whole run is watched.
                Some(watch) => {
                    while history.advance(&mut run.parts(), end, watch) {
                        watch.fired = None;
                    }
                }
                None => _ = history.advance(&mut run.parts(), end, &mut ()),
            }
            (run, history)
        };
        let corner = Some(fresh.world().grid().size().width - 1);
        let all = Breakpoints { enters: corner, best_changes: corner, optimal: true, ..Breakpoints::default() };
        let solution = Arc::new(solve::solve(fresh.world(), level.settings.gamma, &mut Budget::unlimited()).unwrap());
        let watch = || Watch::new(&all, fresh.q(), fresh.progress(), Some(solution.clone()));
        let costs = [milliseconds(|| recorded(None)), milliseconds(|| recorded(Some(&mut watch())))];
        let [alone, watched] = costs.map(|time| 100.0 * (1.0 - plain / time));

        let (mut run, mut history) = recorded(None);
        let jump = |index: u64| {
            let (target, began) = (Target::moment(index * 61_803_399 % STEPS), Instant::now());
            history.rewind(&mut run.parts(), target);
            history.advance(&mut run.parts(), target, &mut ());
            began.elapsed()
        };
        let slowest = (1..=100).map(jump).max().unwrap();
        println!(
            "  {}: history takes {alone:.0}% of the speed, and {watched:.0}% with breakpoints; the slowest of 100 jumps took {slowest:.1?}",
            level.name
        );
    }
}

pub fn comparing() {
    let cliff = Level::open("cliff").unwrap();
    let algorithms = [Algorithm::QLearning, Algorithm::Sarsa, Algorithm::ExpectedSarsa];
    let combinations = algorithms.map(|algorithm| Settings { algorithm, ..cliff.settings }).to_vec();
    for runs in [100, 1000] {
        let experiment = Experiment::new(world_of(&cliff), combinations.clone(), runs).unwrap();
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            milliseconds(|| pool.install(|| experiment.run(&Budget::unlimited(), &|_| true)))
        });
        println!("  cliff, 3 × {runs} runs × 500 episodes: {two:.0} ms on two threads, {:.2}x one", one / two);
    }
}

pub fn saving() {
    let (level, folder) = (field(1000, 0.2, 0.99), tempfile::tempdir().unwrap());
    for algorithm in [Algorithm::QLearning, Algorithm::DoubleQ, Algorithm::PrioritizedSweeping] {
        let mut run = Run::new(world_of(&level), Settings { algorithm, ..level.settings });
        run.train(Until::steps(5_000_000));
        let path = folder.path().join("run.qrun");
        let save = milliseconds(|| {
            Output::for_saved_run(&path, &[]).unwrap().finish(|out| saved::write(&level, &run, out)).unwrap()
        });
        let open = milliseconds(|| saved::open(&path).unwrap());
        println!("  1,000 × 1,000, {}: saved in {save:.0} ms, opened in {open:.0} ms", algorithm.about().title);
    }
}
