//! The exact solver, against closed forms, plain value iteration and sampled steps.

use qgrid::learn::Choice;
use qgrid::mdp::{Action, ActionSet, Policy};
use qgrid::solve::{self, Budget, Method, Planner};
use qgrid::world::World;

use crate::support::{
    DOWN, LEFT, MOVES, RIGHT, assert_has, assert_near, built_in, dice, level, pick, random_level, solved, world_of,
};

fn backup(world: &World, gamma: f64, value: impl Fn(usize) -> f64, state: usize, action: Action) -> f64 {
    let future = |next, ends| if ends { 0.0 } else { gamma * value(next) };
    world.outcomes(state, action).map(|(chance, it)| chance * (it.reward + future(it.next, it.link.ends()))).sum()
}

fn best_backup(world: &World, gamma: f64, value: impl Fn(usize) -> f64, state: usize) -> f64 {
    MOVES.map(|action| backup(world, gamma, &value, state, action)).into_iter().fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn random_levels_obey_the_bellman_equation_and_no_policy_beats_the_best() {
    let rng = &mut dice(3);
    for _ in 0..3000 {
        let text = random_level(rng);
        let level = level(&text);
        let (solution, gamma) = (solved(&level), level.settings.gamma);
        let (best, world) = (&solution.values, solution.values.world());
        let values_of = |policy: &dyn Fn(usize) -> Action| {
            solve::evaluate(
                world,
                gamma,
                &Policy::among((0..world.states()).map(policy).map(ActionSet::only)),
                &mut Budget::unlimited(),
            )
            .unwrap()
        };
        let other: Vec<Action> = (0..world.states()).map(|_| pick(rng, &MOVES)).collect();
        let (own, rival) = (values_of(&|state| solution.action(state)), values_of(&|state| other[state]));
        for state in world.live_states() {
            let near = |value: f64| (value - best.v(state)).abs() <= 1e-9 * (1.0 + best.v(state).abs());
            assert!(rival.v(state) <= best.v(state) || near(rival.v(state)) || rival.v(state).is_nan(), "{text}");
            if best.v(state).is_finite() {
                assert!(near(best_backup(world, gamma, |next| best.v(next), state)), "{text}");
                assert!(near(own.v(state)), "{text}");
            } else {
                assert!(gamma == 1.0 && best.unbounded().is_some(), "{text}");
            }
        }
    }
}

#[test]
fn sampled_steps_have_the_chances_that_the_solver_uses() {
    let rng = &mut dice(4);
    for _ in 0..200 {
        let world = world_of(&level(&random_level(rng)));
        let (state, action) = (pick(rng, &world.live_states().collect::<Vec<_>>()), pick(rng, &MOVES));
        let samples: Vec<_> =
            (0..4000).map(|_| world.step(state, action, Choice::among(world.all_actions(), rng).noise, rng)).collect();
        assert_near(world.outcomes(state, action).map(|(chance, _)| chance).sum(), 1.0, 1e-12);
        for (chance, outcome) in world.outcomes(state, action) {
            assert_near(samples.iter().filter(|&&sample| sample == outcome).count() as f64 / 4000.0, chance, 0.035);
        }
    }
}

/// A map large enough that the solver trusts its sweeps.
fn scattered() -> Vec<String> {
    let rng = &mut dice(5);
    let mut rows: Vec<String> =
        (0..140).map(|_| (0..160).map(|_| pick(rng, b"..................##X") as char).collect()).collect();
    rows[60].replace_range(60..63, "S.G");
    rows
}

#[test]
fn a_large_slippery_map_matches_plain_value_iteration() {
    // In the second, traps lead back to any of twenty starts, so that every value depends on every other.
    for (starts, trap) in [(1, "()"), (20, "(reward: -3, effect: Restart)")] {
        let mut rows = scattered();
        rows[61].replace_range(50..50 + starts, &"S".repeat(starts));
        let rules = format!("tiles: {{'X': {trap}}}, step_reward: -1, slip: Sideways(0.3)");
        let level = level(&format!("(map: {rows:?}, {rules}, learning: (gamma: 0.9))"));
        let (world, best) = (world_of(&level), solved(&level).values);
        let mut values = vec![0.0; world.states()];
        for _ in 0..260 {
            world.live_states().for_each(|state| values[state] = best_backup(&world, 0.9, |next| values[next], state));
        }
        assert!(world.live_states().count() > 12_000);
        world.live_states().for_each(|state| assert_near(best.v(state), values[state], 1e-8));
    }
}

#[test]
fn at_gamma_one_a_large_slippery_map_has_the_values_of_its_own_policy() {
    // In the second, a wind that a slip only seldom escapes makes some values far lower than any plain path's.
    for (trap, slip) in [("(reward: -900)", 0.2), ("(reward: -1, effect: None, wind: Up(1))", 1e-5)] {
        let rules = format!("tiles: {{'X': {trap}, 'G': (reward: 1)}}, step_reward: -1, slip: Sideways({slip})");
        let solution = solved(&level(&format!("(map: {:?}, {rules}, learning: (gamma: 1))", scattered())));
        let (best, world) = (&solution.values, solution.values.world());
        let own = solve::evaluate(world, 1.0, &solution.policy(), &mut Budget::unlimited()).unwrap();
        for state in world.live_states() {
            let tolerance = 1e-8 * (1.0 + best.v(state).abs());
            assert_near(best.v(state), own.v(state), tolerance);
            assert_near(best.v(state), best_backup(world, 1.0, |next| own.v(next), state), tolerance);
        }
    }
}

#[test]
fn a_random_walk_down_a_long_corridor_takes_its_closed_form_time() {
    // From the closed end of n cells, a walk that moves half the time needs 2n(n + 1) steps.
    let text = format!(r#"(map: ["S{}G"], tiles: {{'G': (reward: -1)}}, step_reward: -1)"#, ".".repeat(999));
    let world = world_of(&level(&text));
    let values = solve::evaluate(&world, 1.0, &Policy::uniform(world.shape()), &mut Budget::unlimited()).unwrap();
    assert_near(values.start(), -2.0 * 1000.0 * 1001.0, 1e-5);
}

#[test]
fn at_gamma_one_a_free_loop_beats_a_costly_ending() {
    assert_eq!(solved(&level(r#"(map: ["S.X"], learning: (gamma: 1))"#)).values.start(), 0.0);
}

#[test]
fn an_unbounded_value_is_explained_and_the_rest_are_given() {
    let sealed = solved(&level(r##"(map: ["S#SG"], step_reward: -1, learning: (gamma: 1))"##)).values;
    assert_eq!((sealed.v(0), sealed.v(2)), (f64::NEG_INFINITY, 100.0));
    assert_has(&sealed.unbounded().unwrap().1, "from (0, 0) the episode never ends");

    let farm = solved(&level(r##"(map: ["Sp#SG"], tiles: {'p': (reward: 1)}, learning: (gamma: 1))"##)).values;
    assert_eq!((farm.v(0), farm.v(3)), (f64::INFINITY, 100.0));
    assert_has(&farm.unbounded().unwrap().1, "earns more each time round");
}

#[test]
fn a_pocket_that_no_start_leads_to_spoils_nothing() {
    let text = r##"(map: ["SG#.p"], tiles: {'p': (reward: 5)}, step_reward: -1, learning: (gamma: 1))"##;
    let values = solved(&level(text)).values;
    assert_eq!((values.start(), values.unbounded()), (100.0, None));
}

#[test]
fn the_best_soft_policy_pays_for_its_exploring() {
    // It goes right with chance 1 - 3ε/4, and every try costs 1.
    let world = world_of(&level(r#"(map: ["SG"], tiles: {'G': (reward: -1)}, step_reward: -1)"#));
    let soft = solve::solve_soft(&world, 1.0, 0.4, &mut Budget::unlimited()).unwrap();
    assert_near(soft.values.start(), -1.0 / 0.7, 1e-12);
}

#[test]
fn work_past_the_budget_is_refused() {
    assert!(solve::solve(&world_of(&built_in("frozen-lake-8")), 0.99, &mut Budget::of(1000)).is_err());
}

#[test]
fn policy_evaluation_sweeps_as_in_figure_4_1() {
    let mut planner = Planner::new(world_of(&built_in("corners")), 1.0, Method::PolicyIteration);
    let mut top_row_after = |sweeps: u32| {
        (0..sweeps).for_each(|_| planner.sweep());
        [1, 2, 3].map(|state| planner.value(state))
    };
    assert_eq!(top_row_after(2), [-1.75, -2.0, -2.0]);
    assert_eq!(top_row_after(1), [-2.4375, -2.9375, -3.0]);
    assert_eq!(top_row_after(7).map(|value| (value * 10.0).round()), [-61.0, -84.0, -90.0]);
}

#[test]
fn both_ways_to_plan_arrive_at_the_published_value() {
    for method in [Method::ValueIteration, Method::PolicyIteration] {
        let mut planner = Planner::new(world_of(&built_in("four-by-three")), 1.0, method);
        planner.finish().unwrap();
        assert_near(planner.value(8), 0.705308, 1e-4);
    }
}

#[test]
fn a_value_of_zero_is_not_left_as_rounding() {
    let text = r##"(map: ["Gla", "#S."], tiles: {'a': (), 'l': (on: Leave, reward: -100), 'G': (reward: -1)},
        step_reward: -1, bump_reward: 0)"##;
    assert_eq!(solved(&level(text)).values.start(), 0.0);
}

#[test]
fn a_goal_that_the_discount_has_all_but_erased_still_decides_the_best_action() {
    // At γ 0.25 its share of a value is lost to rounding after some 30 steps, and underflows after some 540.
    let rules = ["step_reward: -1", "step_reward: 0", "tiles: {'.': (reward: -2), 'S': (reward: -2)}, bump_reward: -2"];
    let slippery = [(200, "step_reward: -1, slip: Sideways(0.2)")];
    for (length, rules) in rules.map(|rules| (1000, rules)).into_iter().chain(slippery) {
        let hall = format!("S{}G", ".".repeat(length));
        let solution = solved(&level(&format!("(map: [{hall:?}], {rules}, learning: (gamma: 0.25))")));
        let right = ActionSet::only(RIGHT);
        assert!(solution.values.world().live_states().all(|state| solution.best(state) == right), "{rules}");
    }
}

#[test]
fn on_a_large_slippery_map_the_best_actions_head_for_a_distant_goal() {
    let mut rows = vec![".".repeat(400); 60];
    rows[30].replace_range(..1, "S");
    rows.iter_mut().for_each(|row| row.replace_range(399.., "G"));
    let solution = solved(&level(&format!("(map: {rows:?}, step_reward: -1, slip: Sideways(0.2))")));
    assert!(solution.values.world().live_states().all(|state| solution.best(state) == ActionSet::only(RIGHT)));
}

#[test]
fn ways_of_equal_length_stay_tied_however_far_the_goal() {
    let floor = ".".repeat(500);
    let solution = solved(&level(&format!(r#"(map: ["S{floor}", "{floor}G"], step_reward: -1)"#)));
    assert_eq!(Vec::from_iter(solution.best(0).iter()), [DOWN, RIGHT]);
}

#[test]
fn at_gamma_one_a_policy_that_dawdles_in_a_tie_is_not_optimal() {
    let [left, right] = [LEFT, RIGHT].map(ActionSet::only);
    let solution = solved(&level(r#"(map: ["S.G"], learning: (gamma: 1))"#));
    assert!(
        solution.is_optimal(&Policy::among([right; 3])) && solution.is_optimal(&Policy::among([ActionSet::all(4); 3]))
    );
    assert!(!solution.is_optimal(&Policy::among([right, left, left])));
    assert!(solved(&level(r#"(map: ["S.X"], learning: (gamma: 1))"#)).is_optimal(&Policy::among([left; 3])));
}
