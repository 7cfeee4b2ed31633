//! Training, saving, rewinding and comparing on random levels. Their maps change at steps 40 and 90.

use qgrid::learn::{Algorithm, Settings};
use qgrid::run::{History, Run, Target, Until, saved};

use super::random_rules::{random_rules, text};
use crate::support::{Folder, assert_near, dice, level, mean, numbers, run_by, world_of};

/// Some levels, every other one with two changes.
fn levels(seed: u64, count: usize) -> Vec<String> {
    let rng = &mut dice(seed);
    let mut with_maps = |maps| std::iter::repeat_with(|| random_rules(rng)).find(|rules| rules.maps.len() == maps);
    (0..count).map(|index| text(&with_maps([3, 1][index % 2]).unwrap())).collect()
}

#[test]
fn a_run_saved_around_a_change_goes_on_as_if_never_stopped() {
    for text in levels(1, 24) {
        for &algorithm in Algorithm::ALL {
            let (mut straight, mut stopped) = (run_by(algorithm, &text), run_by(algorithm, &text));
            for steps in [0, 7, 39, 40, 41, 89, 90, 91, 400] {
                stopped.train(Until::steps(steps));
                let mut bytes = Vec::new();
                saved::write(&level(&text), &stopped, &mut bytes).unwrap();
                stopped =
                    saved::from_bytes(&bytes, "run").unwrap_or_else(|error| panic!("{error} at {steps}\n{text}")).1;
            }
            straight.train(Until::steps(400));
            assert!(stopped == straight, "{algorithm:?}\n{text}");
        }
    }
}

#[test]
fn rewinding_across_a_change_restores_the_run_and_its_map() {
    for text in levels(2, 24) {
        let rules = level(&text).rules;
        for &algorithm in Algorithm::ALL {
            let mut travelled = run_by(algorithm, &text);
            let mut history = History::new(travelled.clone());
            for moment in [300, 90, 89, 41, 39, 40, 120, 0] {
                history.rewind(&mut travelled.parts(), Target::moment(moment));
                history.advance(&mut travelled.parts(), Target::moment(moment), &mut ());
                let mut stepped = run_by(algorithm, &text);
                (0..moment).for_each(|_| drop(stepped.step(None)));
                assert!(travelled == stepped, "{algorithm:?} at {moment}\n{text}");
                let change = rules.changes.iter().rfind(|change| change.at_step <= moment);
                assert_eq!(travelled.world().grid().rules().map, *change.map_or(&rules.map, |change| &change.map));
            }
        }
    }
}

#[test]
fn run_i_of_compare_is_train_with_the_seed_plus_i() {
    // Enough runs that some are trained side by side, and an odd one alone.
    const RUNS: u64 = 17;
    for text in levels(3, 8) {
        let (folder, level) = (Folder::with_level(&text), level(&text));
        for &algorithm in Algorithm::ALL {
            let flag = algorithm.about().flag;
            let result = &folder.json(&format!("compare level.ron --algorithm {flag} --runs {RUNS}"))["results"][0];
            let returns_of = |seed| {
                let mut run = Run::new(world_of(&level), Settings { algorithm, seed, ..level.settings });
                run.train(Until::episodes(20));
                Vec::from_iter(run.progress().curve().buckets().map(|bucket| bucket.mean_return()))
            };
            let runs = Vec::from_iter((0..RUNS).map(returns_of));
            let found = numbers(&result["mean_return"]);
            (0..20).for_each(|episode| {
                assert_near(found[episode], mean(&Vec::from_iter(runs.iter().map(|run| run[episode]))), 1e-9)
            });
        }
    }
}
