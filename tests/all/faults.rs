//! Faults that implementations of these algorithms often have.

use qgrid::grid::Act;
use qgrid::learn::{Algorithm, Learner};
use qgrid::run::{Run, Until};

use crate::support::{CHANCY, Folder, RIGHT, UP, assert_near, level, run, run_by, solved, walk};

/// Double Q-learning moves one of its two tables, so their mean moves half as far.
fn expected(algorithm: Algorithm, old: f64, target: f64) -> f64 {
    if algorithm == Algorithm::DoubleQ { (old + target) / 2.0 } else { target }
}

/// What was learned of going right from the start.
fn learned(run: &Run) -> f64 {
    if run.learner().about().estimates.is_of_states() { run.state_value(0) } else { run.q().get(0, RIGHT) }
}

#[test]
fn an_ending_is_worth_nothing_whatever_the_initial_values() {
    for &algorithm in Algorithm::ALL {
        let mut run =
            run_by(algorithm, r#"(map: ["SG"], learning: (alpha: 1, critic_alpha: 1, kappa: 0, initial_q: 500))"#);
        walk(&mut run, "R");
        assert_eq!(learned(&run), expected(algorithm, 500.0, 100.0), "{algorithm:?}");
    }
}

#[test]
fn no_trace_outlives_its_episode() {
    for algorithm in [Algorithm::SarsaLambda, Algorithm::QLambda, Algorithm::MonteCarlo] {
        let mut run = run_by(algorithm, r#"(map: ["GSX"], learning: (lambda: 1, gamma: 1, alpha: 0.5))"#);
        walk(&mut run, "RL");
        assert_eq!(run.q().values(1), [0.0, 0.0, 50.0, -50.0], "{algorithm:?}");
    }
}

#[test]
fn a_cut_still_looks_at_the_next_cell() {
    for &algorithm in Algorithm::ALL {
        let mut run = run_by(
            algorithm,
            r#"(map: ["S.G"], learning: (alpha: 1, critic_alpha: 1, planning_steps: 1, kappa: 0, initial_q: 10, max_steps: 1))"#,
        );
        assert!(run.step(Some(RIGHT)).taken.unwrap().truncated);
        assert_near(learned(&run), expected(algorithm, 10.0, 9.0), 1e-12);
    }
}

#[test]
fn ties_are_broken_at_random() {
    let mut run = run(r#"(map: ["S"], learning: (epsilon: 0))"#);
    run.train(Until::steps(4000));
    run.q().tries(0).iter().for_each(|&tries| assert_near(tries as f64, 1000.0, 110.0));
}

#[test]
fn at_gamma_one_the_best_policy_ends_though_a_free_loop_ties_with_it() {
    let solution = solved(&level(r#"(map: ["S..G"], learning: (gamma: 1))"#));
    assert_eq!((solution.best(0).len(), solution.values.start()), (4, 100.0));
    assert_eq!([0, 1, 2].map(|state| solution.action(state)), [RIGHT; 3]);
}

#[test]
fn rows_and_columns_are_not_swapped() {
    let folder = Folder::with_level(r##"(map: ["S.#", "..G"], learning: (gamma: 0.5))"##);
    let report = folder.json("solve level.ron");
    assert_eq!(report["v"], serde_json::json!([[25.0, 50.0, null], [50.0, 100.0, null]]));
    assert_eq!((&report["policy"][0][1], &report["policy"][1][1]), (&"down".into(), &"right".into()));
}

#[test]
fn a_slip_is_reported_as_the_direction_really_taken() {
    let mut run = run(r#"(map: [".", "S", "."], slip: Sideways(1))"#);
    let made = run.step(Some(RIGHT)).taken.unwrap().made;
    assert_eq!(made.choice.action, RIGHT);
    assert!([(Act::Up, 0), (Act::Down, 2)].contains(&(run.world().grid().moved(&made.outcome), made.outcome.next)));
}

#[test]
fn all_randomness_comes_from_the_seed() {
    let folder = Folder::with_level(CHANCY);
    for algorithm in Algorithm::ALL {
        let q = |seed| folder.json(&format!("train level.ron --algorithm {} --seed {seed}", algorithm.about().flag));
        assert_eq!(q(7), q(7));
        assert_ne!(q(7), q(8));
    }
}

#[test]
fn outcomes_that_share_a_cell_keep_their_own_rewards() {
    // Up slips to the left and bumps for -2, or to the right and restarts for -10. Both leave the agent on the start.
    let text = r#"(map: ["SC"], tiles: {'C': (reward: -10, effect: Restart)}, bump_reward: -2, slip: Sideways(1),
        learning: (gamma: 0, epsilon: 1, alpha: 0.01))"#;
    assert_eq!(solved(&level(text)).values.q(0)[0], -6.0);
    let mut run = run_by(Algorithm::DynaQ, text);
    run.train(Until::steps(20_000));
    assert_near(run.q().get(0, UP), -6.0, 0.5);
}
