//! Breakpoints stop the fast loop on the step that a slow, plain check finds.

use std::sync::Arc;

use qgrid::learn::{Algorithm, Estimand};
use qgrid::run::{Breakpoints, Fired, Run, Taken, Until, Watch};

use crate::support::{level, run_by, solved};

const LEVEL: &str = r#"(map: ["S...", ".#X.", "...G"], step_reward: -1, learning: (alpha: 0.2, epsilon: 0.3))"#;

/// `is_due` is given the run before a step, the step, and the run after it.
fn assert_stops(breakpoints: Breakpoints, is_due: impl Fn(&Run, Taken, &Run) -> bool, is_it: fn(Fired) -> bool) {
    // Prediction has no best actions to watch.
    let awaits_learning = breakpoints.optimal || breakpoints.best_changes.is_some();
    for &algorithm in
        Algorithm::ALL.iter().filter(|it| !awaits_learning || it.about().estimates != Estimand::GivenPolicy)
    {
        // With rewards of 100, a policy gradient needs a small α to go on exploring.
        let alpha = if algorithm.about().estimates == Estimand::OwnPolicy { "alpha: 0.002" } else { "alpha: 0.2" };
        let [mut slow, mut fast] = [(); 2].map(|()| run_by(algorithm, &LEVEL.replace("alpha: 0.2", alpha)));
        let mut step = || {
            let before = slow.clone();
            is_due(&before, slow.step(None).taken.unwrap(), &slow)
        };
        assert!((0..100_000).any(|_| step()), "{algorithm:?} never gets there");
        let solution = Arc::new(solved(&level(LEVEL)));
        let mut watch = Watch::new(&breakpoints, fast.q(), fast.progress(), Some(solution));
        assert!(fast.parts().train(Until::steps(100_000), &mut watch));
        assert!(fast == slow && is_it(watch.fired.unwrap()), "{algorithm:?}");
    }
}

#[test]
fn entering_a_cell() {
    let breakpoints = Breakpoints { enters: Some(7), ..Breakpoints::default() };
    assert_stops(breakpoints, |_, taken, _| taken.made.outcome.next == 7, |fired| fired == Fired::Entered(7));
}

#[test]
fn the_first_reward() {
    let breakpoints = Breakpoints { first_reward: true, ..Breakpoints::default() };
    assert_stops(breakpoints, |_, taken, _| taken.made.outcome.reward > 0.0, |fired| fired == Fired::FirstReward);
}

#[test]
fn a_change_of_a_cells_best_action() {
    let breakpoints = Breakpoints { best_changes: Some(9), ..Breakpoints::default() };
    let has_changed = |before: &Run, _, after: &Run| before.q().best(9) != after.q().best(9);
    assert_stops(breakpoints, has_changed, |fired| matches!(fired, Fired::BestChanged(9, ..)));
}

#[test]
fn the_greedy_policy_becoming_optimal() {
    let solution = solved(&level(LEVEL));
    let is_optimal = |_: &Run, _, run: &Run| {
        let mut open = vec![0];
        while let Some(state) = open.pop() {
            if !run.q().best(state).without(solution.best(state)).is_empty() {
                return false;
            }
            let links = run.q().best(state).iter().flat_map(|action| run.world().outcomes(state, action));
            open.extend(links.filter(|(_, outcome)| !outcome.link.ends()).map(|(_, outcome)| outcome.next));
        }
        true
    };
    assert_stops(Breakpoints { optimal: true, ..Breakpoints::default() }, is_optimal, |fired| fired == Fired::Optimal);
}
