//! The measures of `qgrid compare`, and its figures.

use qgrid::experiment::{Experiment, Figure, Look, Measure};
use qgrid::learn::{Algorithm, Learner, Settings};
use qgrid::run::{Run, Until};
use qgrid::solve::Budget;
use serde_json::{Value, json};

use crate::support::{CHANCY, Folder, assert_has, assert_near, built_in, level, mean, numbers, world_of};

fn results(arguments: &str) -> Vec<Value> {
    Folder::new().json(&format!("compare {arguments}"))["results"].as_array().unwrap().clone()
}

/// Within four standard errors, which is about two half-widths, and the rounding of the known answer.
#[track_caller]
fn assert_agrees(mean: &Value, ci95: &Value, known: f64, rounding: f64) {
    assert_near(mean.as_f64().unwrap(), known, 2.0 * ci95.as_f64().unwrap() + rounding);
}

#[test]
fn example_6_2_has_the_known_errors() {
    let cases = [("td", 0.05, [0.110, 0.036]), ("td", 0.1, [0.057, 0.056]), ("mc-prediction", 0.01, [0.183, 0.097])];
    for (algorithm, alpha, errors) in cases {
        let flags = format!("--algorithm {algorithm} --alpha {alpha} --initial-q 0.5 --measure error --runs 300");
        let result = &results(&format!("random-walk {flags}"))[0];
        for (episode, known) in [24, 99].into_iter().zip(errors) {
            assert_agrees(&result["mean_error"][episode], &result["error_ci95"][episode], known, 0.001);
        }
    }
}

#[test]
fn figure_7_2_has_the_known_errors() {
    for (n, alpha, known) in [(1, 0.8, 0.346), (4, 0.4, 0.266), (16, 0.15, 0.314)] {
        let flags = format!("--algorithm n-step-td --n {n} --alpha {alpha} --episodes 10 --measure error --runs 300");
        let result = &results(&format!("random-walk-19 {flags}"))[0];
        assert_agrees(&result["overall"], &result["overall_ci95"], known, 0.002);
        assert_near(mean(&numbers(&result["mean_error"])), result["overall"].as_f64().unwrap(), 1e-12);
    }
}

#[test]
fn figure_6_3_has_the_known_returns() {
    let found =
        results("cliff --algorithm sarsa,q-learning,expected-sarsa --alpha 0.1,0.5,1 --episodes 100 --against alpha");
    for (result, known) in found.iter().zip([-139.0, -71.0, -72.0, -150.0, -81.0, -75.0, -134.0, -56.0, -44.0]) {
        assert_agrees(&result["overall"], &result["overall_ci95"], known, 1.0);
    }
}

#[test]
fn figures_8_4_and_8_5_have_the_known_rewards() {
    let blocking = ("blocking-maze --kappa 0.0001 --steps 3000", 1000, [[47.0, 32.0], [60.0, 73.0]]);
    let shortcut = ("shortcut-maze --kappa 0.001 --steps 6000", 3000, [[120.0, 166.0], [136.0, 228.0]]);
    for (maze, change, rewards) in [blocking, shortcut] {
        let found =
            results(&format!("{maze} --algorithm dyna-q,dyna-q-plus --model last --measure total-reward --runs 30"));
        for (result, [before, after]) in found.iter().zip(rewards) {
            // The known answers are themselves means of a few runs.
            let (totals, ci95) = (&result["mean_total_reward"], &result["total_reward_ci95"]);
            assert_agrees(&totals[change - 1], &ci95[change - 1], before, 0.03 * before);
            assert_agrees(&result["overall"], &result["overall_ci95"], before + after, 0.03 * (before + after));
        }
    }
}

/// The error as its definition has it, from the whole table.
fn plain_error(run: &Run, steps: u64) -> f64 {
    let (world, learner) = (run.first_world().at_step(steps), run.learner());
    let reference = learner.reference(run.q(), run.settings());
    let exact = reference.values(world, run.settings().gamma, &mut Budget::unlimited()).unwrap();
    let errors = |state| match learner.about().estimates.is_of_states() {
        true => vec![learner.state_value(run.q(), state) - exact.v(state)],
        false => run.q().values(state).iter().zip(exact.q(state).iter()).map(|(ours, exact)| ours - exact).collect(),
    };
    mean(&Vec::from_iter(world.live_states().flat_map(errors).map(|error| error * error))).sqrt()
}

#[test]
fn the_exact_measures_are_those_of_each_run_alone() {
    const RUNS: u64 = 17;
    let changing = r#"(map: ["S.G", "..#"], changes: [(at_step: 25, map: ["S#G", "..."])])"#;
    for (level, &algorithm) in
        [level(CHANCY), level(changing)].iter().flat_map(|it| Algorithm::ALL.iter().map(move |a| (it, a)))
    {
        let (world, settings) = (world_of(level), Settings { algorithm, episodes: 8, ..level.settings });
        let mut expected = [[0.0; 2]; 8];
        for seed in settings.seed..settings.seed + RUNS {
            let mut run = Run::new(world.clone(), Settings { seed, ..settings });
            for ([error, value], episode) in expected.iter_mut().zip(1..) {
                run.train(Until::episodes(episode));
                let (steps, budget) = (run.progress().steps() - 1, &mut Budget::unlimited());
                let grade = qgrid::solve::grade(world.at_step(steps), settings.gamma, &run.policy(), budget).unwrap();
                *error += plain_error(&run, steps) / RUNS as f64;
                *value += grade.value / RUNS as f64;
            }
        }
        for (index, measure) in [Measure::Error, Measure::GreedyValue].into_iter().enumerate() {
            let experiment = Experiment::measuring(measure, None, world.clone(), vec![settings], RUNS).unwrap();
            let summaries = experiment.run(&Budget::unlimited(), &|_| true).unwrap();
            assert_eq!(summaries[0].measured.len(), 8);
            for (found, expected) in summaries[0].measured.iter().zip(expected.map(|both| both[index])) {
                assert!((found.mean() - expected).abs() < 1e-8, "{algorithm:?} {measure:?}: {found:?} {expected}");
            }
        }
    }
}

#[test]
fn an_error_keeps_its_digits_as_it_falls() {
    // One state and one action: each episode halves the error.
    let folder = Folder::with_level(r#"(map: ["SG"], tiles: {'G': (reward: 0)}, actions: [Right])"#);
    let report = folder.json("compare level.ron --alpha 0.5 --initial-q 0.3 --episodes 90 --runs 1 --measure error");
    for (error, episode) in numbers(&report["results"][0]["mean_error"]).into_iter().zip(1..) {
        assert_near(error * 2f64.powi(episode), 0.3, 1e-9);
    }
}

#[test]
fn a_run_of_so_many_steps_keeps_the_episodes_that_it_closed() {
    let folder = Folder::with_level(r#"(map: ["S..G"], tiles: {'G': (reward: 5)}, actions: [Right])"#);
    let result = &folder.json("compare level.ron --steps 7 --runs 2 --measure total-reward --csv a.csv")["results"][0];
    assert_eq!(numbers(&result["mean_total_reward"]), [0.0, 0.0, 5.0, 5.0, 5.0, 10.0, 10.0]);
    assert_eq!(
        [&result["mean_length"], &result["steps"], &result["overall"]],
        [&json!([3.0, 3.0]), &json!(14), &json!(10.0)]
    );
    assert!(folder.read("a.csv").ends_with(",2,7,10.0,0.0\n"));
    let result = &folder.json("compare level.ron --episodes 2 --measure total-reward")["results"][0];
    assert_eq!(numbers(&result["mean_total_reward"]), [0.0, 0.0, 5.0, 5.0, 5.0, 10.0]);
    folder.exits(0, "compare level.ron --steps 2 --plot a.svg");
    assert_has(&folder.read("a.svg"), "no episode closed");
}

#[test]
fn no_measure_depends_on_the_number_of_threads() {
    let folder = Folder::with_level(CHANCY);
    for flags in ["error", "error --steps 90", "greedy-value", "total-reward", "total-reward --steps 90"] {
        let command = format!("compare level.ron --alpha 0.1,0.7 --episodes 10 --runs 40 --json --measure {flags}");
        let with = |threads: u32| folder.exits(0, &format!("{command} --threads {threads}")).0;
        assert!(with(1) == with(5), "{flags}");
    }
}

#[test]
fn a_value_without_bound_is_no_number() {
    let folder =
        Folder::with_level(r#"(map: ["S#G"], step_reward: -1, learning: (gamma: 1, episodes: 3, max_steps: 5))"#);
    assert_has(&folder.exits(0, "compare level.ron --measure greedy-value --plot a.svg").0, "Q-learning   -∞");
    assert_has(&folder.read("a.svg"), "(-∞ throughout)");
    assert_eq!(folder.json("compare level.ron --measure error")["results"][0]["mean_error"], json!([null, null, null]));
}

#[test]
fn a_setting_that_does_not_matter_makes_no_second_line() {
    let folder = Folder::with_level(CHANCY);
    let command = "compare level.ron --algorithm q-learning,sarsa-lambda --lambda 0.2,0.8 --runs 3";
    let found = folder.json(command)["results"].clone();
    assert_eq!((&found[1]["lambda"], &found[1]["mean_return"]), (&json!(0.8), &found[0]["mean_return"]));
    assert_eq!(folder.exits(0, command).0.matches("Q-learning").count(), 1);
    folder.exits(0, &format!("{command} --against lambda --csv a.csv"));
    let last_returns =
        Vec::from_iter(folder.table("a.csv")[1..].iter().map(|row| row[row.len() - 2].parse::<f64>().unwrap()));
    assert_eq!(last_returns, [0, 1, 2, 3].map(|index| found[index]["overall"].as_f64().unwrap()));
}

fn figure(name: &str, combinations: impl Fn(Settings) -> Vec<Settings>, look: Look) -> Figure {
    let (level, budget) = (built_in(name), Budget::of(0));
    let world = world_of(&level);
    let summaries = Experiment::new(world.clone(), combinations(level.settings), 4).unwrap().run(&budget, &|_| true);
    Figure::new(&level.name, &world, &summaries.unwrap(), Measure::Return, &look)
}

#[test]
fn a_poor_curve_is_named_and_does_not_flatten_the_others() {
    let epsilons =
        |base| [0.1, 1.0].map(|epsilon| Settings { epsilon, episodes: 200, max_steps: Some(300), ..base }).into();
    let figure = figure("cliff", epsilons, Look::default());
    assert!(figure.y.range.0 > -500.0, "{:?}", figure.y.range);
    assert_eq!(figure.lines[0].name, "ε 0.1");
    assert_has(&figure.lines[1].name, "off the scale");
    assert_eq!(figure.caption[0], "Mean of 4 runs, with 95% intervals, smoothed over up to 5 episodes");
    assert_has(&figure.caption[1], "Q-learning, α 0.5, γ 1, Max steps 300");
}

#[test]
fn a_wide_range_of_a_setting_is_logarithmic_and_in_order() {
    let alphas = |base| [1.0, 0.01, 0.1].map(|alpha| Settings { alpha, episodes: 3, ..base }).into();
    let figure = figure("cliff", alphas, Look { against: Some("alpha".into()), ..Look::default() });
    assert_eq!(Vec::from_iter(figure.lines[0].points.iter().map(|point| point.x)), [-2.0, -1.0, 0.0]);
    assert_eq!(Vec::from_iter(figure.x.ticks.iter().map(|tick| &tick.1)), ["0.01", "0.1", "1"]);
}

#[test]
fn a_plot_takes_its_title_and_range_and_marks_a_change_of_map() {
    let folder = Folder::new();
    let look = "--title Blocked --y-range -7000,0 --smooth 9 --plot a.svg";
    folder.exits(0, &format!("compare blocking-maze --runs 2 --steps 1500 --measure total-reward {look}"));
    for part in ["Blocked", "-7000", "smoothed over up to 9 steps", "the map changes", "Planning steps 10"] {
        assert_has(&folder.read("a.svg"), part);
    }
}

#[test]
fn bad_flags_are_told_their_cause() {
    for (flags, cause) in [
        ("--against alpha", "a list of two or more values in --alpha"),
        ("--against alhpa", "did you mean alpha?"),
        ("--y-range 5,1", "the lower first"),
        ("--y-range 0,inf", "two numbers"),
        ("--measure error --no-exact", "needs the exact values"),
        ("--measure total-reward --steps 99999999", "combinations × steps"),
    ] {
        assert_has(&Folder::new().exits(2, &format!("compare cliff {flags}")).1, cause);
    }
}
