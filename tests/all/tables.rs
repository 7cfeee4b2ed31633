//! Worlds that are no grid: plain tables, with any number of actions.

use std::sync::Arc;

use qgrid::experiment::Experiment;
use qgrid::findings;
use qgrid::learn::{Algorithm, Estimand, Explorer, QTable, Settings};
use qgrid::mdp::{Action, ActionSet, Policy, Shape};
use qgrid::run::{Run, Until, saved};
use qgrid::solve::{self, Budget};
use qgrid::world::{Entry, Table, World};

use crate::support::{Folder, assert_has, assert_near, built_in, dice, level, random_table, solved, world_of};

const ACTIONS: [usize; 5] = [1, 2, 6, 9, 16];

fn world(table: &Table) -> Arc<World> {
    Arc::new(World::from_table(table.clone()).unwrap())
}

/// Plain value iteration over the table itself. `combine` makes a state's value of its action values.
fn iterate(table: &Table, gamma: f64, combine: impl Fn(usize, &[f64]) -> f64) -> Vec<f64> {
    let mut values = vec![0.0; table.outcomes.len()];
    for _ in 0..400 {
        let worth = |it: &Entry| it.chance * (it.reward + if it.ends { 0.0 } else { gamma * values[it.next] });
        let action_values = |row: &[Vec<Entry>]| Vec::from_iter(row.iter().map(|it| it.iter().map(worth).sum()));
        values = table.outcomes.iter().enumerate().map(|(state, row)| combine(state, &action_values(row))).collect();
    }
    values
}

fn max(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
}

fn from_start(table: &Table, values: &[f64]) -> f64 {
    table.starts.iter().zip(values).map(|(chance, value)| chance * value).sum()
}

#[test]
fn the_best_and_the_best_soft_values_are_those_of_plain_value_iteration() {
    let (rng, budget) = (&mut dice(20), &mut Budget::unlimited());
    for actions in ACTIONS.into_iter().chain([4]) {
        for (states, gamma) in [(1, 0.5), (3, 0.0), (7, 1.0), (40, 0.9), (40, 1.0)] {
            let table = random_table(rng, Shape { states, actions });
            let world = world(&table);
            for epsilon in [0.0, 0.3] {
                let mean = |q: &[f64]| q.iter().sum::<f64>() / actions as f64;
                let plain = iterate(&table, gamma, |_, q| (1.0 - epsilon) * max(q) + epsilon * mean(q));
                let solution = match epsilon {
                    0.0 => solve::solve(&world, gamma, budget).unwrap(),
                    _ => solve::solve_soft(&world, gamma, epsilon, budget).unwrap(),
                };
                world.live_states().for_each(|state| assert_near(solution.values.v(state), plain[state], 1e-9));
                let followed = solution.policy().exploring(world.shape(), epsilon);
                assert_near(
                    solve::grade(&world, gamma, &followed, budget).unwrap().value,
                    from_start(&table, &plain),
                    1e-9,
                );
            }
        }
    }
}

#[test]
fn sampled_starts_and_steps_have_the_chances_of_the_table() {
    let rng = &mut dice(21);
    for actions in ACTIONS {
        let table = random_table(rng, Shape { states: 3, actions });
        let (world, action) = (world(&table), Action::new(actions - 1));
        let (mut starts, mut rewards) = ([0.0; 3], Vec::new());
        for _ in 0..20_000 {
            starts[world.start(rng)] += 1.0 / 20_000.0;
            rewards
                .push(world.step(2, action, qgrid::learn::Choice::among(world.all_actions(), rng).noise, rng).reward);
        }
        (0..3).for_each(|state| assert_near(starts[state], table.starts[state], 0.015));
        for entry in &table.outcomes[2][actions - 1] {
            assert_near(
                rewards.iter().filter(|&&it| it == entry.reward).count() as f64 / 20_000.0,
                entry.chance,
                0.015,
            );
        }
    }
}

/// A lock of four states. One action in each mostly leads on, and the last of those pays 10; the others end at a cost.
fn lock(actions: usize) -> Table {
    let entries = |state: usize, action: usize| match action == (5 * state + actions - 1) % actions {
        true if state == 3 => vec![Entry { chance: 1.0, next: 0, reward: 10.0, ends: true }],
        true => [(0.8, state + 1), (0.2, state)]
            .map(|(chance, next)| Entry { chance, next, reward: 0.0, ends: false })
            .into(),
        false => vec![Entry { chance: 1.0, next: 0, reward: -1.0, ends: true }],
    };
    let outcomes = (0..4).map(|state| (0..actions).map(|action| entries(state, action)).collect()).collect();
    Table { outcomes, starts: vec![0.4, 0.3, 0.2, 0.1] }
}

#[test]
fn every_algorithm_learns_a_table_and_goes_on_after_being_saved() {
    let (folder, budget) = (Folder::new(), &mut Budget::unlimited());
    for actions in ACTIONS {
        let (table, world) = (lock(actions), world(&lock(actions)));
        let best = from_start(&table, &iterate(&table, 0.9, |_, q| max(q)));
        for &algorithm in Algorithm::ALL {
            let settings = Settings { algorithm, planning_steps: 2, ..Settings::default() };
            let [mut straight, mut stopped] = [(); 2].map(|()| Run::new(world.clone(), settings));
            stopped.train(Until::steps(501));
            let mut bytes = Vec::new();
            saved::write_without_level("lock", &stopped, &mut bytes).unwrap();
            let file = folder.write("lock.qrun", bytes);
            assert_has(&saved::open(&file).unwrap_err().to_string(), "has no map");
            stopped = saved::open_any(&file).unwrap().1;

            straight.train(Until::episodes(3000));
            stopped.train(Until::episodes(3000));
            assert!(stopped == straight, "{algorithm:?} with {actions}");
            let (value, exact) = (straight.grade(budget).unwrap().value, straight.reference_values(budget).unwrap());
            match algorithm.about().estimates {
                Estimand::GivenPolicy => assert_near(value, exact.start(), 1e-9),
                Estimand::OwnPolicy => assert_near(value, best, 0.1 * best),
                _ => assert_near(value, best, 1e-9),
            }
            let exact = if algorithm.about().estimates.is_of_states() { exact.v(2) } else { max(&exact.q(2)) };
            assert_near(straight.state_value(2), exact, 1.5);
        }
    }
}

#[test]
fn a_table_has_experiments_findings_and_exports() {
    let (world, budget) = (world(&lock(9)), &mut Budget::unlimited());
    let settings = Settings { episodes: 500, ..Settings::default() };
    let summaries = Experiment::new(world.clone(), vec![settings], 20).unwrap().run(budget, &|_| true).unwrap();
    assert_eq!(summaries[0].votes[0], [0, 0, 0, 0, 0, 0, 0, 0, 20]);

    let mut run = Run::new(world.clone(), Settings { alpha: 0.0, ..settings });
    run.train(Until::episodes(500));
    let examined = findings::examine(&world, run.settings(), budget).unwrap();
    assert_eq!(examined.findings.unwrap().len(), 0);
    let found = findings::of_finished_run(&examined.solution, &run, run.grade(budget).unwrap(), budget).unwrap();
    assert_eq!(found[0].code, "alpha-too-small");

    let mut csv = Vec::new();
    qgrid::export::tables::q_table(&world, run.q(), &mut csv).unwrap();
    assert_has(&String::from_utf8(csv).unwrap(), "action 7,action 8,visits\n0,0.0,");
}

#[test]
fn ties_and_exploring_are_even_among_any_number_of_actions() {
    const DRAWS: usize = 100_000;
    let rng = &mut dice(22);
    for (actions, tied) in (1..=16).map(|tied| (16, tied)).chain([(1, 1), (2, 2), (5, 5), (6, 5), (9, 7), (9, 8)]) {
        let mut q = QTable::new(Shape { states: 1, actions }, 0.0);
        (actions - tied..actions).for_each(|action| q.set(0, Action::new(action), 1.0));
        let (explorer, mut shares) = (Explorer::epsilon_greedy(0.2), vec![0.0; actions]);
        (0..DRAWS).for_each(|_| shares[explorer.choose(&q, 0, rng).action.index()] += 1.0 / DRAWS as f64);
        for (action, share) in shares.into_iter().enumerate() {
            let chance = 0.2 / actions as f64 + if action >= actions - tied { 0.8 / tied as f64 } else { 0.0 };
            assert_near(explorer.chances(&q, 0)[action], chance, 1e-12);
            assert_near(share, chance, 4.5 * (chance / DRAWS as f64).sqrt());
        }
    }
}

#[test]
fn a_map_whose_states_are_shuffled_is_solved_as_well_with_no_layout() {
    let mut rows = vec![".".repeat(90); 90];
    rows[0].replace_range(..1, "S");
    rows[89].replace_range(89.., "G");
    let field = level(&format!("(map: {rows:?}, step_reward: -1, slip: Sideways(0.2), learning: (gamma: 1))"));
    for level in [built_in("cliff"), built_in("frozen-lake-8"), field] {
        let grid = world_of(&level);
        // 7,919 is a prime, so this is a permutation.
        let (states, shuffled) = (grid.states(), |state: usize| state * 7919 % grid.states());
        let mut table = Table { outcomes: vec![Vec::new(); states], starts: vec![0.0; states] };
        for state in 0..states {
            let entries = |action| {
                let outcomes = grid.outcomes(state, action);
                outcomes
                    .map(|(chance, it)| Entry {
                        chance,
                        next: shuffled(it.next),
                        reward: it.reward,
                        ends: it.link.ends(),
                    })
                    .collect()
            };
            table.outcomes[shuffled(state)] = grid.all_actions().iter().map(entries).collect();
        }
        grid.starts().for_each(|start| table.starts[shuffled(start)] = 1.0);
        // Eliminating the field's rows in their own order would cost a hundred times this.
        let (world, gamma, budget) = (world(&table), level.settings.gamma, &mut Budget::of(500_000_000));
        assert_near(solve::solve(&world, gamma, budget).unwrap().values.start(), solved(&level).values.start(), 1e-9);
        let uniform = Policy::uniform(world.shape());
        let [by_map, by_table] = [&grid, &world].map(|it| solve::start_value(it, gamma, &uniform, budget).unwrap());
        assert_near(by_table, by_map, 1e-9 * by_map.abs());
    }
}

#[test]
fn a_large_table_in_which_any_state_may_follow_any_other_is_solved_within_a_small_budget() {
    let table = random_table(&mut dice(23), Shape { states: 5000, actions: 2 });
    let best = solve::solve(&world(&table), 0.9, &mut Budget::of(300_000_000)).unwrap();
    assert_near(best.values.start(), from_start(&table, &iterate(&table, 0.9, |_, q| max(q))), 1e-9);
}

#[test]
fn at_gamma_one_a_table_with_a_gaining_loop_names_its_state() {
    let stay = |reward| vec![Entry { chance: 1.0, next: 0, reward, ends: false }];
    let table = Table { outcomes: vec![vec![stay(-1.0), stay(2.0)]], starts: vec![1.0] };
    let solution = solve::solve(&world(&table), 1.0, &mut Budget::unlimited()).unwrap();
    assert_eq!((solution.values.start(), solution.action(0)), (f64::INFINITY, Action::new(1)));
    assert_has(&solution.values.unbounded().unwrap().1, "a loop through state 0");
    assert!(!solution.is_optimal(&Policy::among([ActionSet::only(Action::new(0))])));
}

#[test]
fn a_faulty_table_is_refused_with_its_cause_and_place() {
    type Damage = fn(&mut Table);
    let cases: [(Damage, &str); 10] = [
        (|it| it.outcomes.clear(), "the table has 0 states"),
        (|it| it.outcomes[0] = vec![Vec::new(); 17], "state 0 has 17 actions"),
        (|it| drop(it.outcomes[2].pop()), "state 2 has 1 actions, but state 0 has 2"),
        (|it| it.outcomes[1][0].clear(), "state 1, action 0: the chances add up to 0"),
        (|it| it.outcomes[3][1][0].chance = 0.9, "state 3, action 1: the chances add up to 0.9"),
        (|it| it.outcomes[3][1][0].chance = f64::NAN, "state 3, action 1: the chance NaN"),
        (|it| it.outcomes[0][1][0].next = 4, "state 0, action 1: it leads to state 4"),
        (|it| it.outcomes[0][0][0].reward = f64::INFINITY, "state 0, action 0: the reward inf"),
        (|it| it.starts.push(0.0), "the starts have 5 chances"),
        (|it| it.starts[0] = -0.4, "the starts: the chance -0.4"),
    ];
    for (damage, message) in cases {
        let mut table = lock(2);
        damage(&mut table);
        assert_has(&World::from_table(table).unwrap_err().to_string(), message);
    }
}
