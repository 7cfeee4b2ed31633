//! `qgrid plan`, `qgrid solve --horizon`, and the planner behind them.

use qgrid::solve::{Method, PlanOptions, Planner};
use qgrid::world::World;
use serde_json::{Value, json};

use crate::support::{
    CHANCY, Folder, assert_has, assert_near, built_in, dice, level, numbers, random_level, solved, world_of,
};

fn v(report: &Value, row: usize, col: usize) -> f64 {
    report["v"][row][col].as_f64().unwrap()
}

fn start(report: &Value) -> f64 {
    report["start_value"].as_f64().unwrap()
}

#[test]
fn four_by_three_has_its_known_values_after_three_sweeps_and_takes_twenty_to_a_thousandth() {
    let folder = Folder::new();
    let third = folder.json("plan four-by-three --sweeps 3");
    for (row, col, expected) in [(0, 1, 0.5456), (0, 2, 0.8272), (1, 2, 0.4536), (2, 0, -0.12)] {
        assert_near(v(&third, row, col), expected, 1e-12);
    }
    assert_near(third["q"][0][2][3].as_f64().unwrap(), 0.8272, 1e-12);
    assert_eq!(third["best"][0][2], json!(["right"]));

    let report = folder.json("plan four-by-three --tolerance 0.001");
    let changes = numbers(&report["changes"]);
    assert_eq!((&report["sweeps"], changes.len()), (&json!(20), 20));
    assert_eq!(changes.iter().position(|&change| change < 0.001), Some(19));
    assert_eq!(folder.json("plan four-by-three --tolerance 0.001 --sweeps 50")["sweeps"], 20);
    assert_eq!(folder.json("plan four-by-three --tolerance 0.001 --sweeps 5")["sweeps"], 5);
    assert_has(&folder.exits(0, "plan four-by-three --sweeps 3").0, "value iteration at γ 1, after 3 sweeps");
}

#[test]
fn a_count_of_sweeps_is_kept_to_after_the_values_have_settled() {
    let folder = Folder::new();
    assert_eq!(numbers(&folder.json("plan corners --sweeps 6")["changes"]), [1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(folder.json("plan corners --method policy-iteration --sweeps 900")["sweeps"], 900);
    let none = folder.json("plan corners --sweeps 0");
    assert_eq!((start(&none), &none["changes"]), (0.0, &json!([])));
}

#[test]
fn evaluation_and_improvement_go_as_in_figure_4_1() {
    let folder = Folder::new();
    let figure = [(2, [-1.7, -2.0, -2.0, -2.0]), (3, [-2.4, -2.9, -3.0, -2.9]), (10, [-6.1, -8.4, -9.0, -7.7])];
    for (k, expected) in figure {
        for command in ["plan corners --method policy-iteration --sweeps", "solve corners --policy uniform --horizon"] {
            let report = folder.json(&format!("{command} {k}"));
            for ((row, col), expected) in [(0, 1), (0, 2), (0, 3), (1, 1)].into_iter().zip(expected) {
                assert_near(v(&report, row, col), expected, 0.0501);
            }
        }
    }
    assert_near(v(&folder.json("solve corners --policy uniform --horizon 5000"), 0, 3), -22.0, 1e-9);
    // The figure's greedy policy is optimal from k = 3 on, so one improvement is all that it takes.
    for flags in ["", "--evaluation-sweeps 3"] {
        let report = folder.json(&format!("plan corners --method policy-iteration {flags}"));
        assert_eq!((&report["improvements"], v(&report, 0, 3)), (&json!(1), -3.0), "{flags}");
        assert_eq!(report["best"][1][2].as_array().unwrap().len(), 4);
    }
}

#[test]
fn frozen_lake_is_won_14_times_in_17_and_74_in_100_within_a_hundred_steps() {
    let folder = Folder::new();
    assert_near(start(&folder.json("solve frozen-lake --gamma 1")), 14.0 / 17.0, 1e-9);
    assert_near(start(&folder.json("solve frozen-lake --gamma 1 --horizon 100")), 0.744190, 5e-7);
    assert_near(start(&folder.json("solve frozen-lake --gamma 1 --horizon 1000000000000")), 14.0 / 17.0, 1e-9);
    assert_eq!(start(&folder.json("solve frozen-lake --gamma 1 --horizon 5")), 0.0);
}

#[test]
fn the_step_reward_turns_the_policy_as_in_russell_and_norvig() {
    let folder = Folder::new();
    for command in ["solve", "plan"] {
        for (reward, best) in [(-2.0, "right"), (-0.04, "up"), (-0.01, "left")] {
            let report = folder.json(&format!("{command} four-by-three --step-reward {reward}"));
            assert_eq!(report["best"][1][2], json!([best]));
        }
    }
}

#[test]
fn a_plan_reports_states_later_maps_and_other_actions_as_solve_does() {
    let folder = Folder::new();
    for task in ["key-and-door", "blocking-maze --at-step 5000", "cliff --actions right,up,down --gamma 0.9"] {
        let (mut plan, mut exact) = (folder.json(&format!("plan {task}")), folder.json(&format!("solve {task}")));
        exact.as_object_mut().unwrap().remove("success");
        assert_near(start(&plan), start(&exact), 1e-4);
        plan.as_object_mut().unwrap().retain(|key, _| !["sweeps", "improvements", "changes"].contains(&key.as_str()));
        assert!(plan.as_object().unwrap().keys().eq(exact.as_object().unwrap().keys()));
        assert_eq!((&plan["actions"], &plan["best"]), (&exact["actions"], &exact["best"]), "{task}");
    }
}

#[test]
fn a_plan_with_no_end_and_bad_flags_are_errors() {
    let folder = Folder::with_level(r#"(map: ["S.G"], step_reward: 1, learning: (gamma: 1))"#);
    for flags in ["", "--tolerance 5", "--method policy-iteration"] {
        assert_has(&folder.exits(1, &format!("plan level.ron {flags}")).1, "no bound");
    }
    assert_eq!(start(&folder.json("plan level.ron --sweeps 4")), 103.0);
    for flags in ["--tolerance 0", "--tolerance -1", "--tolerance nan", "--evaluation-sweeps 3", "--step-reward inf"] {
        assert_has(&folder.exits(2, &format!("plan corners {flags}")).1, flags.split(' ').next().unwrap());
    }
    // Going to and fro gains 1 and loses it again, so the best total depends on whether an odd number of steps is left.
    let seesaw = "(map: [\"SaG\"], tiles: {'S': (reward: -1), 'a': (reward: 1), 'G': (reward: -5)}, bump_reward: -9)";
    assert_has(&Folder::with_level(seesaw).exits(1, "plan level.ron --gamma 1").1, "cycle");
}

#[test]
fn a_plan_at_a_small_discount_goes_on_until_the_far_cells_have_turned() {
    let mut maze = built_in("maze");
    maze.settings.gamma = 0.1;
    let (world, exact) = (world_of(&maze), solved(&maze));
    for method in [Method::ValueIteration, Method::PolicyIteration] {
        let mut planner = Planner::new(world.clone(), 0.1, method);
        planner.finish().unwrap();
        assert!(
            world.live_states().all(|state| planner.policy(state).without(exact.best(state)).is_empty()),
            "{method:?}"
        );
    }
}

/// The book's loops, over a plain list of outcomes. With `evaluation`, each round is so many sweeps and an improvement.
fn plain_plan(world: &World, gamma: f64, in_place: bool, evaluation: Option<u64>, sweeps: u64) -> Vec<f64> {
    let mut values = vec![0.0; world.states()];
    let mut policy = vec![Vec::from_iter(0..world.actions()); world.states()];
    for sweep in 1..=sweeps {
        let before = values.clone();
        for state in world.live_states() {
            let read = |next: usize| if in_place { values[next] } else { before[next] };
            let q = Vec::from_iter(world.all_actions().iter().map(|action| {
                let outcomes = world.outcomes(state, action);
                outcomes
                    .map(|(p, it)| p * (it.reward + if it.link.ends() { 0.0 } else { gamma * read(it.next) }))
                    .sum::<f64>()
            }));
            let max = q.iter().copied().fold(f64::MIN, f64::max);
            match evaluation {
                None => values[state] = max,
                Some(k) if sweep % (k + 1) == 0 => {
                    policy[state] = (0..q.len()).filter(|&action| q[action] >= max - 1e-11 * max.abs()).collect();
                }
                Some(_) => {
                    values[state] = policy[state].iter().map(|&it| q[it]).sum::<f64>() / policy[state].len() as f64
                }
            }
        }
    }
    values
}

#[test]
fn in_place_and_truncated_plans_agree_with_plain_loops() {
    let chancy = level(CHANCY);
    for level in [chancy, built_in("four-by-three"), built_in("windy-kings"), built_in("coins")] {
        let world = world_of(&level);
        for (in_place, evaluation_sweeps) in [(true, None), (false, Some(1)), (false, Some(3)), (true, Some(2))] {
            let method = evaluation_sweeps.map_or(Method::ValueIteration, |_| Method::PolicyIteration);
            let options = PlanOptions { in_place, evaluation_sweeps, tolerance: None };
            let mut planner = Planner::new(world.clone(), 0.9, method).with(options);
            (0..9).for_each(|_| planner.sweep());
            let plain = plain_plan(&world, 0.9, in_place, evaluation_sweeps, 9);
            world.live_states().for_each(|state| assert_near(planner.value(state), plain[state], 1e-9));
        }
    }
}

#[test]
fn every_backup_adds_up_from_the_values_that_it_shows() {
    let rng = &mut dice(4);
    let many_starts = r#"(map: ["SSSSSS", "SSSCSS", "SSSSSS", "SSSSSG"], tiles: {'C': (effect: Restart)})"#;
    for text in (0..150).map(|_| random_level(rng)).chain([many_starts.into()]) {
        let world = world_of(&level(&text));
        for in_place in [false, true] {
            let options = PlanOptions { in_place, ..PlanOptions::default() };
            let mut planner = Planner::new(world.clone(), 0.9, Method::ValueIteration).with(options);
            (0..3).for_each(|_| planner.sweep());
            for state in world.live_states() {
                let (backup, terms) = (planner.backup(state), planner.terms(state));
                assert_eq!(
                    backup.action_values.iter().copied().fold(f64::MIN, f64::max),
                    planner.value(state),
                    "{text}"
                );
                for action in 0..world.actions() {
                    let sum = terms.iter().map(|it| it.chances[action] * (it.reward + 0.9 * it.value)).sum();
                    assert_near(sum, backup.action_values[action], 1e-9);
                }
            }
        }
    }
}

#[test]
fn every_kind_of_plan_ends_on_the_exact_values() {
    let rng = &mut dice(5);
    for _ in 0..60 {
        let mut level = level(&random_level(rng));
        level.settings.gamma = level.settings.gamma.min(0.9);
        let (world, exact) = (world_of(&level), solved(&level));
        let by_policy = [None, Some(1), Some(4)].map(|sweeps| (Method::PolicyIteration, sweeps));
        for (method, evaluation_sweeps) in by_policy.into_iter().chain([(Method::ValueIteration, None)]) {
            for in_place in [false, true] {
                let options = PlanOptions { in_place, evaluation_sweeps, tolerance: Some(1e-9) };
                let mut planner = Planner::new(world.clone(), level.settings.gamma, method).with(options);
                planner.finish().unwrap();
                world.live_states().for_each(|state| assert_near(planner.value(state), exact.values.v(state), 1e-6));
            }
        }
    }
}
