//! Each algorithm against updates worked out by hand.

use qgrid::learn::Algorithm::{self, *};
use qgrid::learn::{Cause, Explorer, Learner, QTable, Reason, Settings, Ties};
use qgrid::mdp::{Action, Shape};
use qgrid::run::{Run, Until};
use qgrid::solve::Budget;
use rand::RngExt;

use crate::support::{CHANCY, CLASSIC, LEFT, RIGHT, UP, assert_near, dice, pick, run, run_by, walk};

/// Each step pays -1, and the goal 10. α is 0.5, γ 0.9 and λ 0.5.
fn corridor(algorithm: Algorithm, more: &str) -> Run {
    let learning = format!("alpha: 0.5, gamma: 0.9, lambda: 0.5, {more}");
    run_by(
        algorithm,
        &format!(r#"(map: ["S.G"], tiles: {{'G': (reward: 10)}}, step_reward: -1, learning: ({learning}))"#),
    )
}

#[track_caller]
fn assert_right(run: &Run, expected: &[f64]) {
    expected.iter().enumerate().for_each(|(state, &value)| assert_near(run.q().get(state, RIGHT), value, 1e-12));
}

#[test]
fn the_first_steps_into_a_triangle_and_the_circle_are_worth_one() {
    let mut run = run(CLASSIC);
    walk(&mut run, "RRD");
    walk(&mut run, "RRRDDL");
    assert_eq!([run.q().values(2), run.q().values(13)], [[0.0, -1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);
}

#[test]
fn q_learning_learns_from_the_best_next_action_and_records_each_term() {
    let mut run = corridor(QLearning, "epsilon: 1");
    walk(&mut run, "RR");
    assert_right(&run, &[-0.5, 5.0]);
    let update = run.step(Some(RIGHT)).updates[0];
    let terms = [update.old, update.reward, update.next.value, update.target, update.error, update.new];
    assert_eq!(terms, [-0.5, -1.0, 5.0, 3.5, 4.0, 1.5]);
}

#[test]
fn sarsa_learns_from_the_action_that_it_then_takes() {
    let mut went_right = 0;
    for seed in 0..40 {
        let mut run = corridor(Sarsa, &format!("epsilon: 1, seed: {seed}"));
        walk(&mut run, "RRR");
        let learned = run.q().get(0, RIGHT);
        let next = run.step(None).taken.unwrap().made.choice.action;
        assert_eq!(learned, if next == RIGHT { 1.5 } else { -0.75 });
        went_right += u32::from(next == RIGHT);
    }
    assert!((3..20).contains(&went_right));
}

#[test]
fn an_arrow_replaces_the_pending_action_of_sarsa() {
    let mut run = corridor(Sarsa, "epsilon: 0");
    walk(&mut run, "RRR");
    let choice = run.step(Some(LEFT)).taken.unwrap().made.choice;
    assert_eq!((choice.action, choice.reason), (LEFT, Reason::Yours(Some(RIGHT))));
}

#[test]
fn expected_sarsa_weights_the_next_values_by_their_chances() {
    let mut run = corridor(ExpectedSarsa, "epsilon: 0.2");
    walk(&mut run, "RRR");
    // The next cell is worth 0.85 × 5, so the target is 2.825.
    assert_right(&run, &[1.1625, 5.0]);
}

#[test]
fn double_q_values_one_tables_choice_with_the_other() {
    let mut borrowed = 0;
    for seed in 0..60 {
        let mut run = corridor(DoubleQ, &format!("seed: {seed}"));
        walk(&mut run, "R");
        let knows_goal = run.step(Some(RIGHT)).updates[0].cause;
        assert_right(&run, &[-0.25, 2.5]);
        let update = run.step(Some(RIGHT)).updates[0];
        // The table that knows of the goal picks Right, which the other rates at 0.
        assert!(update.next.value == 0.0 || (update.cause != knows_goal && update.next.value == 5.0));
        borrowed += u32::from(update.next.value == 5.0);
        let [first, second] = run.learner().internals().tables.unwrap();
        assert_eq!(run.q().get(0, RIGHT), (first.get(0, RIGHT) + second.get(0, RIGHT)) / 2.0);
    }
    assert!(borrowed > 0);
}

#[test]
fn monte_carlo_waits_for_the_end_and_counts_first_visits() {
    let mut run = corridor(MonteCarlo, "");
    walk(&mut run, "LLR");
    assert_eq!(run.q().values(0), [0.0; 4]);
    walk(&mut run, "R");
    assert_right(&run, &[4.0, 5.0]);
    // -1 - 0.9 - 0.81 + 7.29
    assert_near(run.q().get(0, LEFT), 4.58 / 2.0, 1e-12);
}

#[test]
fn traces_pass_the_error_back_by_gamma_lambda() {
    for algorithm in [SarsaLambda, QLambda] {
        let mut run = corridor(algorithm, "");
        walk(&mut run, "RR");
        assert_right(&run, &[-0.5 + 0.5 * 10.0 * 0.45, 5.0]);
    }
}

#[test]
fn a_trace_is_replaced_and_not_added_to() {
    let mut run = run_by(SarsaLambda, r#"(map: ["SG"], learning: (alpha: 0.5, gamma: 0.9, lambda: 0.5))"#);
    walk(&mut run, "LLLR");
    assert_near(run.q().get(0, LEFT), 0.5 * 100.0 * 0.45, 1e-12);
}

#[test]
fn an_action_that_is_not_greedy_cuts_the_traces_of_q_lambda() {
    let mut run = corridor(QLambda, "");
    // The first Up ties for best and passes its error of -1 back. The second is not greedy.
    walk(&mut run, "RUUR");
    assert_right(&run, &[-0.725, 5.0]);
    assert_near(run.q().get(1, UP), 1.5, 1e-12);
}

#[test]
fn dyna_q_plans_with_what_it_has_seen() {
    let mut run = run_by(DynaQ, r#"(map: ["SG"], learning: (alpha: 0.5, planning_steps: 2))"#);
    let updates: Vec<_> = run.step(Some(RIGHT)).updates.iter().map(|update| (update.cause, update.new)).collect();
    assert_eq!(updates, [(Cause::Step, 50.0), (Cause::Planning, 75.0), (Cause::Planning, 87.5)]);
}

#[test]
fn prioritized_sweeping_works_backwards_from_the_goal() {
    let mut run = run_by(PrioritizedSweeping, r#"(map: ["S..G"], learning: (alpha: 0.5, planning_steps: 3))"#);
    walk(&mut run, "RRR");
    assert_right(&run, &[10.125, 22.5, 50.0]);
}

#[test]
fn without_traces_or_planning_each_is_its_one_step_parent() {
    for (algorithm, parent) in [
        (SarsaLambda, Sarsa),
        (QLambda, QLearning),
        (DynaQ, QLearning),
        (NStepSarsa, Sarsa),
        (TdLambda, Td),
        (NStepTd, Td),
    ] {
        let text = CHANCY.replace("planning_steps: 3", "planning_steps: 0, lambda: 0, n: 1");
        let [mut child, mut parent] = [algorithm, parent].map(|algorithm| run_by(algorithm, &text));
        child.train(Until::steps(2000));
        parent.train(Until::steps(2000));
        assert_eq!(child.q(), parent.q());
    }
}

#[test]
fn actions_are_drawn_with_the_chances_of_the_policy() {
    let mut q = QTable::new(Shape { states: 1, actions: 4 }, 0.0);
    q.set(0, LEFT, 3f64.ln());
    q.set(0, RIGHT, 3f64.ln());
    let policies = [
        (Explorer::epsilon_greedy(0.2), [0.05, 0.05, 0.45, 0.45]),
        (Explorer::softmax(1.0), [1.0 / 8.0, 1.0 / 8.0, 3.0 / 8.0, 3.0 / 8.0]),
        (Explorer::softmax(0.5), [0.05, 0.05, 0.45, 0.45]),
        (Explorer::softmax(1e-300), [0.0, 0.0, 0.5, 0.5]),
    ];
    for (explorer, chances) in policies {
        let (mut rng, mut shares) = (dice(1), [0.0; 4]);
        (0..100_000).for_each(|_| shares[explorer.choose(&q, 0, &mut rng).action.index()] += 1e-5);
        for action in 0..4 {
            assert_near(explorer.chances(&q, 0)[action], chances[action], 1e-12);
            assert_near(shares[action], chances[action], 0.007);
        }
    }
}

#[test]
fn a_schedule_multiplies_after_each_episode_down_to_its_floor() {
    let settings = Settings { epsilon: 0.8, epsilon_decay: 0.5, epsilon_min: 0.15, ..Settings::default() };
    assert_eq!([0, 1, 2, 3].map(|episodes| settings.rates(episodes).explorer.epsilon()), [0.8, 0.4, 0.2, 0.15]);

    let mut run = run(r#"(map: ["SG"], learning: (alpha: 0.5, alpha_decay: 0.5, epsilon: 0))"#);
    run.train(Until::episodes(2));
    assert_right(&run, &[50.0 + 0.25 * 50.0]);
}

#[test]
fn n_step_sarsa_waits_for_n_rewards() {
    let text = r#"(map: ["S..G"], tiles: {'G': (reward: 10)}, step_reward: -1,
        learning: (alpha: 0.5, gamma: 0.9, n: 2, initial_q: 4))"#;
    let mut run = run_by(NStepSarsa, text);
    assert!(run.step(Some(RIGHT)).updates.is_empty());
    // -1 - 0.9 + 0.81 × 4 = 1.34, then -1 + 9 = 8, then 10.
    walk(&mut run, "R");
    assert_right(&run, &[2.67, 4.0, 4.0]);
    let causes = Vec::from_iter(run.step(Some(RIGHT)).updates.iter().map(|update| update.cause));
    assert_eq!(causes, [Cause::Steps(2), Cause::Steps(1)]);
    assert_right(&run, &[2.67, 6.0, 7.0]);
}

#[test]
fn dyna_q_plus_plans_with_a_bonus_and_with_actions_that_it_never_tried() {
    let text =
        r#"(map: ["S.G"], actions: [Up, Right], learning: (alpha: 1, gamma: 0, kappa: 0.5, planning_steps: 50))"#;
    let mut run = run_by(DynaQPlus, text);
    // Here action 0 is up, and 1 is right.
    walk(&mut run, "DUUU");
    assert_eq!([run.q().values(0), run.q().values(1)], [[1.0, 0.5 * 3f64.sqrt()], [0.0, 1.0]]);
}

#[test]
fn the_books_model_forgets_all_but_the_last_outcome() {
    let text = r#"(map: ["SG"], changes: [(at_step: 3, map: ["SX"])], learning: (alpha: 1, model: Last))"#;
    for algorithm in [DynaQ, PrioritizedSweeping] {
        for (model, value) in [("Last", -100.0), ("Counts", 50.0)] {
            let mut run = run_by(algorithm, &text.replace("Last", model));
            walk(&mut run, "RRRR");
            assert_right(&run, &[value]);
        }
    }
}

#[test]
fn first_index_ties_take_the_first_action_and_are_graded_so() {
    for algorithm in [QLearning, Sarsa, DoubleQ, DynaQ] {
        let mut run = run_by(algorithm, r#"(map: ["SG"], learning: (epsilon: 0, ties: First))"#);
        run.train(Until::steps(100));
        assert_eq!(run.q().tries(0), [100, 0, 0, 0]);
        assert_eq!(run.grade(&mut Budget::unlimited()).unwrap().value, 0.0);
        assert!(rmp_serde::from_slice::<Run>(&rmp_serde::to_vec(&run).unwrap()).unwrap() == run);
    }
}

#[test]
fn a_rows_best_actions_follow_every_change_of_it() {
    let rng = &mut dice(3);
    for (actions, ties) in (1..=9).flat_map(|actions| [(actions, Ties::Random), (actions, Ties::First)]) {
        let mut q = QTable::new(Shape { states: 1, actions }, 0.0).breaking_ties(ties);
        for _ in 0..300 {
            q.set(0, Action::new(rng.random_range(0..actions)), pick(rng, &[-1.0, 0.0, 1.0, 2.0]));
            let max = q.values(0).iter().copied().fold(f64::MIN, f64::max);
            let tied = (0..actions).filter(|&index| q.values(0)[index] == max).map(Action::new);
            assert_eq!((q.max(0), q.best(0)), (max, tied.take(if ties == Ties::First { 1 } else { 9 }).collect()));
        }
    }
}

#[test]
fn actor_critic_moves_the_preferences_by_the_error_of_v() {
    let mut run = corridor(ActorCritic, "critic_alpha: 0.2");
    walk(&mut run, "RR");
    // δ is -1 and then 10, and the second is discounted once. Each action had the chance 1/4.
    assert_eq!([run.state_value(0), run.state_value(1)], [-0.2, 2.0]);
    assert_eq!(run.q().values(0), [0.125, 0.125, 0.125, -0.375]);
    assert_eq!(run.q().values(1), [-1.125, -1.125, -1.125, 3.375]);
    assert_near(run.policy().chance(1, RIGHT), 1.0 / (1.0 + 3.0 * (-4.5f64).exp()), 1e-12);
    // In the next episode δ is -1 + 0.9 × 2 + 0.2, undiscounted again.
    walk(&mut run, "R");
    assert_right(&run, &[-0.375 + 0.5 * (1.0 - 1.0 / (1.0 + 3.0 * 0.5f64.exp()))]);
}

#[test]
fn reinforce_waits_for_the_return_and_holds_it_against_the_baseline() {
    let mut run = corridor(Reinforce, "critic_alpha: 0.5, initial_q: 2");
    assert!(run.step(Some(RIGHT)).updates.is_empty());
    walk(&mut run, "R");
    // The returns are 8 and 10, so δ is 6 and 8.
    assert_eq!([run.state_value(0), run.state_value(1)], [5.0, 6.0]);
    assert_right(&run, &[2.0 + 0.5 * 6.0 * 0.75, 2.0 + 0.5 * 0.9 * 8.0 * 0.75]);
}

#[test]
fn a_policy_gradient_is_graded_as_the_random_policy_that_it_is() {
    for algorithm in [Reinforce, ActorCritic] {
        let mut run = run_by(algorithm, r#"(map: ["XSG"], actions: [Left, Right], learning: (alpha: 0.001))"#);
        run.train(Until::episodes(30));
        let (right, budget) = (run.policy().chance(1, Action::new(1)), &mut Budget::unlimited());
        assert!((0.6..0.99).contains(&right));
        assert_near(run.grade(budget).unwrap().value, 100.0 * right - 100.0 * (1.0 - right), 1e-9);
        assert_near(run.reference_values(budget).unwrap().v(1), 200.0 * right - 100.0, 1e-9);
    }
}
