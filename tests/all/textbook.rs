//! The built-in levels, against the results that their sources give.

use qgrid::learn::Settings;
use qgrid::level::{Level, Trigger, builtin};
use qgrid::run::{Run, Until};
use qgrid::solve::{self, Budget};

use crate::support::{CLASSIC, Folder, assert_near, built_in, level, mean, numbers, solved, world_of};

fn with_gamma(mut level: Level, gamma: f64) -> Level {
    level.settings.gamma = gamma;
    level
}

#[test]
fn the_shipped_classic_level_is_unchanged() {
    let (shipped, expected) = (Level::parse(builtin::ALL[0].text, "classic.ron").ok(), level(CLASSIC));
    let is_same = shipped.is_some_and(|it| it.rules.same_world(&expected.rules) && it.settings == expected.settings);
    assert!(is_same, "assets/levels/classic.ron was changed. That is fine for play; put it back before a release.");
}

#[test]
fn start_values_are_the_published_ones() {
    let mut on_entering = built_in("four-by-three");
    on_entering.rules.tiles.values_mut().for_each(|tile| tile.on = Trigger::Enter);
    let mut berkeley = with_gamma(built_in("four-by-three"), 0.9);
    berkeley.rules.step_reward = 0.0;
    let published = [
        (level(CLASSIC), 59.049, 1e-10),
        (built_in("windy"), -15.0, 0.0),
        (built_in("cliff"), -13.0, 0.0),
        (built_in("maze"), 0.513342, 5e-7),
        (built_in("four-by-three"), 0.705308, 5e-7),
        (on_entering, 0.745308, 5e-7),
        (berkeley, 0.4907, 5e-5),
        (built_in("frozen-lake"), 0.542025932, 1e-9),
        (with_gamma(built_in("frozen-lake"), 1.0), 14.0 / 17.0, 1e-10),
        (built_in("frozen-lake-8"), 0.414640362, 1e-9),
        (built_in("casino"), 1.0, 1e-12),
    ];
    for (level, value, tolerance) in published {
        assert_near(solved(&level).values.start(), value, tolerance);
    }
}

#[test]
fn top_rows_are_those_of_examples_3_5_and_4_1() {
    let folder = Folder::new();
    let rows = [
        ("teleports", [21.9775, 24.4194, 21.9775, 19.4194, 17.4775], 5e-5),
        ("teleports --policy uniform", [3.3, 8.8, 4.4, 5.3, 1.5], 0.05),
    ];
    for (arguments, expected, tolerance) in rows {
        let found = numbers(&folder.json(&format!("solve {arguments}"))["v"][0]);
        (0..5).for_each(|col| assert_near(found[col], expected[col], tolerance));
    }
    let top = &folder.json("solve corners --policy uniform")["v"][0];
    assert!(top[0].is_null());
    (1..4).for_each(|col| assert_near(top[col].as_f64().unwrap(), [-14.0, -20.0, -22.0][col - 1], 1e-10));
}

#[test]
fn the_cliff_gives_the_returns_of_example_6_6() {
    let report = Folder::new().json("compare cliff --algorithm q-learning,sarsa,expected-sarsa --runs 1000");
    // The standard error of each mean is at most 0.25, here and in the expected figures.
    for (index, (early, late)) in [(-80.6, -50.0), (-71.3, -26.9), (-56.2, -20.8)].into_iter().enumerate() {
        let returns = numbers(&report["results"][index]["mean_return"]);
        assert_near(mean(&returns[..100]), early, 1.2);
        assert_near(mean(&returns[400..]), late, 1.2);
    }
    assert_eq!(report["results"][0]["median_greedy_value"], -13.0);
    // A separate SARSA, written in Python, gave 16.5% in 10,000 runs. The standard error here is 1.2%.
    assert_near(report["results"][1]["never_ending_share"].as_f64().unwrap(), 0.165, 0.04);
}

#[test]
fn planning_shortens_the_maze_as_in_example_8_1() {
    let report = Folder::new().json("compare maze --planning-steps 0,5,50 --runs 200");
    for (index, expected) in [22..=30, 4..=7, 3..=3].into_iter().enumerate() {
        let lengths = numbers(&report["results"][index]["mean_length"]);
        let episode = 1 + lengths.iter().position(|&length| length <= 25.0).unwrap();
        assert!(expected.contains(&episode), "{episode} is not in {expected:?}");
    }
}

#[test]
fn planning_is_right_on_a_slippery_lake() {
    let arguments = "compare frozen-lake --algorithm dyna-q,prioritized-sweeping --episodes 3000 --runs 9";
    for result in Folder::new().json(arguments)["results"].as_array().unwrap() {
        assert!(result["median_greedy_value"].as_f64().unwrap() > 0.52);
    }
}

#[test]
fn double_q_learning_shows_less_maximisation_bias() {
    // The exit takes one step and the casino three, so the mean length gives the share that gambles.
    let report = Folder::new().json("compare casino --algorithm q-learning,double-q --runs 1000 --episodes 100");
    let [single, double] = [0, 1].map(|index| mean(&numbers(&report["results"][index]["mean_length"])[10..]) - 1.0);
    assert!(double < 0.75 * single, "{double} against {single}");
}

#[test]
fn levels_with_settings_of_our_own_learn_their_lesson_in_nine_seeds_of_ten() {
    let with_the_sources_settings = ["classic", "cliff", "maze", "blocking-maze", "shortcut-maze"];
    for name in builtin::ALL.iter().map(|it| it.name).filter(|name| !with_the_sources_settings.contains(name)) {
        let level = built_in(name);
        let (world, best) = (world_of(&level), solved(&level).values.start());
        let learns = |&seed: &u64| {
            let mut run = Run::new(world.clone(), Settings { seed, ..level.settings });
            run.train(Until::episodes(level.settings.episodes));
            let grade = solve::grade(&world, level.settings.gamma, run.q().greedy_policy(), &mut Budget::unlimited());
            grade.unwrap().value >= best - 0.05 * best.abs()
        };
        assert!((0..20).filter(learns).count() >= 18, "{name}");
    }
}

#[test]
fn every_built_in_level_learns_an_optimal_policy_when_simply_run() {
    // Where the map changes, the lesson is that the agent lags behind it.
    let levels = builtin::ALL[1..].iter().map(|it| built_in(it.name)).filter(|level| level.rules.changes.is_empty());
    for level in levels.chain([level(CLASSIC)]) {
        let mut run = Run::new(world_of(&level), level.settings);
        run.train(Until::episodes(level.settings.episodes));
        assert!(solved(&level).is_optimal(run.q().greedy_policy()), "{}", level.name);
    }
}
