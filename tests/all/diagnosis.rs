//! Loops that are written here, right and wrong, and what the diagnosis makes of them.

use std::convert::Infallible;
use std::sync::Arc;

use qgrid::diagnosis::{Recorder, Report, Spaces};
use qgrid::learn::{Algorithm, Settings};
use qgrid::mdp::{Action, State};
use qgrid::random::Generator;
use qgrid::run::Close;
use qgrid::solve::Budget;
use qgrid::world::{Entry, Table, World};
use rand::RngExt;

use crate::support::{assert_has, assert_near, dice, pick};

const GOAL: State = 15;
type Q = [[f64; 4]; 16];

/// A room of 4 × 4 with the goal in the far corner. The actions are up, down, left and right.
fn moved(state: State, action: usize) -> State {
    let (row, column) = (state / 4, state % 4);
    [row.max(1) * 4 - 4 + column, (row + 1).min(3) * 4 + column, state - column.min(1), state + usize::from(column < 3)]
        [action]
}

/// All that a loop knows when it updates.
struct Step {
    s: State,
    a: usize,
    r: f64,
    s2: State,
    a2: usize,
    terminated: bool,
    truncated: bool,
    episode: u32,
    tries: u32,
    coin: f64,
}

impl Step {
    fn target(&self, next: f64) -> f64 {
        self.r + if self.terminated { 0.0 } else { 0.9 * next }
    }

    fn move_to(&self, q: &mut Q, alpha: f64, target: f64) {
        q[self.s][self.a] += alpha * (target - q[self.s][self.a]);
    }
}

fn max(row: [f64; 4]) -> f64 {
    row.into_iter().fold(f64::MIN, f64::max)
}

fn argmax(row: [f64; 4]) -> usize {
    row.iter().position(|&value| value == max(row)).unwrap_or(0)
}

fn q_learning(q: &mut Q, it: &Step) {
    it.move_to(q, 0.5, it.target(max(q[it.s2])));
}

fn sarsa(q: &mut Q, it: &Step) {
    it.move_to(q, 0.5, it.target(q[it.s2][it.a2]));
}

#[derive(Clone, Copy)]
struct Loop {
    initial: f64,
    epsilon: f64,
    step_reward: f64,
    limit: u64,
    episodes: u32,
    stops_at_limit: bool,
    redraws: bool,
    takes_first_of_ties: bool,
    holds_integers: bool,
}

const PLAIN: Loop = Loop {
    initial: 0.0,
    epsilon: 0.2,
    step_reward: -1.0,
    limit: 20,
    episodes: 150,
    stops_at_limit: true,
    redraws: false,
    takes_first_of_ties: false,
    holds_integers: false,
};

impl Loop {
    fn entry(&self, state: State, action: usize) -> Entry {
        let next = moved(state, action);
        Entry { chance: 1.0, next, reward: if next == GOAL { 10.0 } else { self.step_reward }, ends: next == GOAL }
    }

    fn choose(&self, row: [f64; 4], rng: &mut Generator) -> usize {
        match rng.random_bool(self.epsilon) || row.iter().any(|value| value.is_nan()) {
            true => rng.random_range(0..4),
            false if self.takes_first_of_ties => argmax(row),
            false => pick(rng, &Vec::from_iter((0..4).filter(|&action| row[action] == max(row)))),
        }
    }

    fn report(self, mut update: impl FnMut(&mut Q, &Step)) -> Report {
        let outcomes = (0..16).map(|state| (0..4).map(|action| vec![self.entry(state, action)]).collect()).collect();
        let starts = (0..16).map(|state| f64::from(state == 0)).collect();
        let world = Arc::new(World::from_table(Table { outcomes, starts }).unwrap());
        let (mut recorder, mut q, mut tries) = (Recorder::new(world.shape()), [[self.initial; 4]; 16], [[0; 4]; 16]);
        let look = |recorder: &mut Recorder, q: &Q| {
            let Ok(()) = recorder.look(|state, row| {
                row.copy_from_slice(&q[state].map(Some));
                Ok::<_, Infallible>(())
            });
        };
        let rng = &mut dice(1);
        for episode in 0..self.episodes {
            look(&mut recorder, &q);
            recorder.reset(0);
            let (mut s, mut a) = (0, self.choose(q[0], rng));
            for step in 1.. {
                look(&mut recorder, &q);
                let Entry { next: s2, reward: r, ends: terminated, .. } = self.entry(s, a);
                let truncated = step >= self.limit;
                let close = terminated.then_some(Close::Terminated).or(truncated.then_some(Close::Truncated));
                recorder.step(Action::new(a), r, s2, close, terminated);
                tries[s][a] += 1;
                let (a2, tries, coin) = (self.choose(q[s2], rng), tries[s][a], rng.random());
                update(&mut q, &Step { s, a, r, s2, a2, terminated, truncated, episode, tries, coin });
                if terminated || (truncated && self.stops_at_limit) {
                    break;
                }
                (s, a) = (s2, if self.redraws { self.choose(q[s2], rng) } else { a2 });
            }
        }
        look(&mut recorder, &q);
        let settings = Settings { max_steps: Some(self.limit), gamma: 0.9, ..Settings::default() };
        recorder.report(self.holds_integers, Some((&world, settings)), &mut Budget::unlimited())
    }
}

#[track_caller]
fn assert_right(report: &Report, algorithm: Option<Algorithm>, alpha: Option<f64>) {
    let expected = (algorithm, alpha, algorithm.map(|_| 0.9), 0);
    assert_eq!((report.algorithm, report.alpha, report.gamma, report.mistakes.len()), expected, "{}", report.text());
}

#[track_caller]
fn assert_wrong(report: &Report, code: &str) {
    assert_eq!(report.mistakes.first().map(|it| &*it.code), Some(code), "{}", report.text());
    assert!(report.findings.is_empty());
}

#[test]
fn the_three_rules_are_named_with_their_rates() {
    assert_right(&PLAIN.report(q_learning), Some(Algorithm::QLearning), Some(0.5));
    assert_right(&PLAIN.report(sarsa), Some(Algorithm::Sarsa), Some(0.5));
    let expected = |row: [f64; 4]| 0.8 * max(row) + 0.05 * row.iter().sum::<f64>();
    let report = PLAIN.report(|q, it| it.move_to(q, 0.37, it.target(expected(q[it.s2]))));
    assert_right(&report, Some(Algorithm::ExpectedSarsa), Some(0.37));
}

#[test]
fn a_right_loop_is_graded_exactly() {
    let standing = PLAIN.report(q_learning).standing.unwrap();
    // Five steps at −1, and then the goal's 10.
    let best = -(1.0 - 0.9f64.powi(5)) / 0.1 + 10.0 * 0.9f64.powi(5);
    assert_near(standing.optimal_value, best, 1e-9);
    assert_near(standing.value, best, 1e-9);
    assert_eq!(standing.success, Some((1.0, 1.0)));
}

#[test]
fn a_right_loop_that_stops_early_gets_findings_without_remedies() {
    let report = Loop { episodes: 3, ..PLAIN }.report(q_learning);
    assert!(report.mistakes.is_empty() && !report.findings.is_empty(), "{}", report.text());
    assert!(report.findings.iter().all(|finding| finding.remedies.is_empty()));
}

#[test]
fn an_alpha_may_decay_or_count_visits() {
    let decays = PLAIN.report(|q, it| it.move_to(q, 0.99f64.powf(it.episode.into()), it.target(max(q[it.s2]))));
    assert_right(&decays, Some(Algorithm::QLearning), None);
    assert_has(&decays.summary, "decays");
    let counts = PLAIN.report(|q, it| it.move_to(q, 1.0 / f64::from(it.tries), it.target(q[it.s2][it.a2])));
    assert_right(&counts, Some(Algorithm::Sarsa), None);
    assert_has(&counts.summary, "counts visits");
}

#[test]
fn single_precision_shaping_and_evaluation_are_no_mistakes() {
    let single = PLAIN.report(|q, it| {
        q_learning(q, it);
        q[it.s][it.a] = f64::from(q[it.s][it.a] as f32);
    });
    let shaped = PLAIN.report(|q, it| it.move_to(q, 0.5, it.target(max(q[it.s2])) + 0.01 * it.s2 as f64));
    let bonus = PLAIN.report(|q, it| it.move_to(q, 0.5, if it.terminated { 50.0 } else { it.target(max(q[it.s2])) }));
    let evaluated = PLAIN.report(|q, it| {
        if it.episode % 3 > 0 {
            q_learning(q, it)
        }
    });
    for (report, is_shaped) in [(single, false), (shaped, true), (bonus, true), (evaluated, false)] {
        assert_right(&report, Some(Algorithm::QLearning), Some(0.5));
        assert_eq!(report.summary.contains("rewards of its own"), is_shaped);
    }
}

#[test]
fn a_loop_may_go_on_past_the_time_limit() {
    let report = Loop { limit: 5, stops_at_limit: false, ..PLAIN }.report(q_learning);
    assert_right(&report, Some(Algorithm::QLearning), Some(0.5));
    assert_has(&report.text(), "150 episodes");
}

#[test]
fn monte_carlo_and_double_q_are_not_accused() {
    let mut episode = Vec::new();
    let monte_carlo = PLAIN.report(|q, it| {
        episode.push((it.s, it.a, it.r));
        if it.terminated || it.truncated {
            episode.drain(..).rev().fold(0.0, |later, (s, a, r)| {
                q[s][a] += 0.1 * (r + 0.9 * later - q[s][a]);
                r + 0.9 * later
            });
        }
    });
    let mut both: [Q; 2] = [[[0.0; 4]; 16]; 2];
    let double = PLAIN.report(|q, it| {
        let own = usize::from(it.coin < 0.5);
        let next = both[1 - own][it.s2][argmax(both[own][it.s2])];
        it.move_to(&mut both[own], 0.5, it.target(next));
        q[it.s][it.a] = both[0][it.s][it.a] + both[1][it.s][it.a];
    });
    for report in [monte_carlo, double] {
        assert_right(&report, None, None);
        assert_has(&report.summary, "a rule that I do not know");
    }
}

#[test]
fn bootstrapping_past_the_end_is_shown_in_numbers_and_only_where_it_matters() {
    let update = |q: &mut Q, it: &Step| it.move_to(q, 0.5, it.r + 0.9 * max(q[it.s2]));
    let report = Loop { initial: 2.0, ..PLAIN }.report(update);
    assert_wrong(&report, "bootstraps-past-the-end");
    assert_has(&report.mistakes[0].message, "2 + 0.5 × (10 + 0.9 × 0 − 2) = 6, but");
    assert_has(&report.mistakes[0].message, "became 6.9.");
    assert_right(&PLAIN.report(update), Some(Algorithm::QLearning), Some(0.5));
}

#[test]
fn a_cut_that_is_treated_as_an_end_is_found_at_the_limit() {
    let report = Loop { limit: 10, ..PLAIN }
        .report(|q, it| it.move_to(q, 0.5, if it.truncated { it.r } else { it.target(max(q[it.s2])) }));
    assert_wrong(&report, "cut-treated-as-end");
    assert_eq!(report.mistakes[0].step, 10);
}

#[test]
fn updates_of_the_wrong_entry_are_named() {
    assert_wrong(&PLAIN.report(|q, it| q_learning(q, &Step { s: 0, ..*it })), "state-not-advanced");
    assert_wrong(&PLAIN.report(|q, it| q_learning(q, &Step { s: it.s2, ..*it })), "unexplained-update");
    assert_wrong(&PLAIN.report(|q, it| sarsa(q, &Step { a: it.a2, ..*it })), "unexplained-update");
}

#[test]
fn a_redrawn_action_is_a_mistake_only_in_sarsa() {
    let redraws = Loop { redraws: true, ..PLAIN };
    assert_wrong(&redraws.report(sarsa), "action-redrawn");
    let decays = |q: &mut Q, it: &Step| it.move_to(q, 0.99f64.powf(it.episode.into()), it.target(q[it.s2][it.a2]));
    assert_wrong(&redraws.report(decays), "action-redrawn");
    assert_right(&redraws.report(q_learning), Some(Algorithm::QLearning), Some(0.5));
}

#[test]
fn wrong_targets_are_named() {
    assert_wrong(&PLAIN.report(|q, it| it.move_to(q, 0.5, it.target(argmax(q[it.s2]) as f64))), "argmax-for-max");
    assert_wrong(&PLAIN.report(|q, it| q[it.s][it.a] += 0.5 * it.target(max(q[it.s2]))), "old-value-not-subtracted");
    let unexplained: [fn(&mut Q, &Step); 5] = [
        |q, it| it.move_to(q, 0.5, it.target(max(q[it.s]))),
        |q, it| it.move_to(q, -0.1, it.target(max(q[it.s2]))),
        |q, it| q[it.s][it.a] += 0.5 * (it.r + 0.9 * (max(q[it.s2]) - q[it.s][it.a])),
        |q, it| q[it.s][it.a] += it.coin - 0.5,
        |q, it| {
            if !it.terminated {
                q_learning(q, it)
            }
        },
    ];
    unexplained.into_iter().for_each(|update| assert_wrong(&PLAIN.report(update), "unexplained-update"));
}

#[test]
fn values_that_overflow_still_get_a_report() {
    let report = Loop { step_reward: 1.0, episodes: 400, ..PLAIN }
        .report(|q, it| q[it.s][it.a] += 0.9 * it.target(max(q[it.s2])) + 0.0 * q[it.s][it.a]);
    assert_wrong(&report, "old-value-not-subtracted");
}

#[test]
fn lost_fractions_are_named() {
    let update = |q: &mut Q, it: &Step| {
        q_learning(q, it);
        q[it.s][it.a] = q[it.s][it.a].trunc() + 0.0;
    };
    for (step_reward, holds_integers) in [(-1.0, true), (-7.0, true), (-7.0, false)] {
        assert_wrong(&Loop { step_reward, holds_integers, ..PLAIN }.report(update), "integer-table");
    }
}

#[test]
fn a_table_that_is_wiped_or_frozen_is_named() {
    let wipes = |q: &mut Q, it: &Step| match it.terminated || it.truncated {
        true => *q = [[0.0; 4]; 16],
        false => q_learning(q, it),
    };
    assert_wrong(&PLAIN.report(wipes), "table-reset");
    let frozen = PLAIN.report(|_, _| {});
    assert_wrong(&frozen, "table-never-changes");
    assert_eq!((frozen.mistakes[0].episode, frozen.mistakes[0].step), (1, 1));
}

#[test]
fn too_much_exploring_and_too_little_are_named() {
    assert_wrong(&Loop { epsilon: 0.9, ..PLAIN }.report(q_learning), "mostly-random");
    assert_right(&Loop { epsilon: 0.5, ..PLAIN }.report(q_learning), Some(Algorithm::QLearning), Some(0.5));
    let sparse = Loop { step_reward: 0.0, epsilon: 0.05, ..PLAIN };
    assert_wrong(&Loop { takes_first_of_ties: true, ..sparse }.report(q_learning), "ties-go-one-way");
    assert_right(&sparse.report(q_learning), Some(Algorithm::QLearning), Some(0.5));
}

#[test]
fn observations_are_numbered_with_the_last_part_fastest() {
    let spaces = Spaces { parts: vec![1..4, -1..1], actions: 5..7 };
    assert_eq!((spaces.state(&[3, -1]), spaces.state(&[4, 0]), spaces.state(&[1])), (Some(4), None, None));
    assert_eq!(Vec::from_iter(spaces.observation(3)), [2, 0]);
    assert_eq!((spaces.action(6), spaces.action(0)), (Some(Action::new(1)), None));
}
