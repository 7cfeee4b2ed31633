//! The systems give the same run as the core's loop.

use qgrid::experiment::{Look, Measure};
use qgrid::game::Command;
use qgrid::game::comparison::Design;
use qgrid::game::documents::requests::{Document, FileCommand};
use qgrid::game::playback::Pause;
use qgrid::game::view::ViewCommand;
use qgrid::learn::{Algorithm, Settings};
use qgrid::run::{Breakpoints, Fired, Target, Until};

use super::Game;
use crate::support::{CHANCY, CLASSIC, assert_has, dice, numbers, pick, run};

#[test]
fn single_steps_watching_full_speed_and_train_give_bit_identical_tables() {
    for algorithm in Algorithm::ALL {
        let text = CHANCY.replace("learning: (", &format!("learning: (algorithm: {algorithm:?}, "));
        let mut looped = run(&text);
        looped.train(Until::episodes(60));

        let mut stepped = Game::new(&text);
        stepped.press(&vec!["n"; looped.progress().steps() as usize].join(" "));
        assert!(stepped.run() == looped, "{algorithm:?}");
        for keys in ["+ + + + + Space", "f Space"] {
            let mut game = Game::new(&text);
            game.press(keys);
            game.until("the last episode", |scene| scene.playback.pause == Some(Pause::Finished));
            assert!(game.run() == looped, "{algorithm:?} after {keys}");
        }
        let report = stepped.folder.json("train level.ron");
        assert_eq!(report["v"][0][0], looped.state_value(0));
        assert!(report.get("q").is_none_or(|q| numbers(&q[0][0]) == looped.q().values(0)));
    }
}

#[test]
fn any_mix_of_keys_is_replayed_exactly() {
    let (rng, mut game) =
        (&mut dice(10), Game::new(&CHANCY.replace("learning: (", "learning: (algorithm: SarsaLambda, ")));
    for round in 0..300 {
        game.press(pick(rng, &["n", "n", "b", "e", "r", "Down", "Right", "g", "Space Space"]));
        if round % 20 == 0 {
            game.send(Command::Tune(Box::new(Settings { alpha: pick(rng, &[0.1, 0.9]), ..*game.scene().settings })));
        }
        let present = game.run();
        game.go_to(Target::moment(present.progress().moment() / 2));
        game.go_to(Target::moment(present.progress().moment()));
        assert!(game.run() == present, "round {round}");
    }
}

#[test]
fn acting_differently_in_the_past_branches_and_keeps_the_old_curve() {
    let mut game = Game::new(CLASSIC);
    game.press("e e e");
    game.go_to(Target::episodes(1));
    assert!(game.scene().curves.old_run.is_none());
    game.press("Right");
    let scene = game.scene();
    assert_eq!(scene.curves.old_run.as_ref().unwrap().episodes, 3);
    assert_eq!(scene.timeline.history().span().1, scene.progress.moment());
}

#[test]
fn a_breakpoint_stops_on_the_same_step_at_any_speed_and_leaves_its_record() {
    let none = Breakpoints::default();
    let cases = [
        (Breakpoints { first_reward: true, ..none }, Fired::FirstReward),
        (Breakpoints { enters: Some(3), ..none }, Fired::Entered(3)),
        (Breakpoints { episode: Some(7), ..none }, Fired::Episode(7)),
        (Breakpoints { optimal: true, ..none }, Fired::Optimal),
    ];
    for (breakpoints, fired) in cases {
        let [watched, hurried] = ["+ + + + + Space", "f Space"].map(|keys| {
            let mut game = Game::new(CLASSIC);
            game.send(Command::SetStops(breakpoints));
            game.press(keys);
            game.until_at_rest();
            assert_eq!(game.scene().playback.pause, Some(Pause::Breakpoint(fired)));
            (game.scene().journal.taken.unwrap(), game.run())
        });
        assert!(watched == hurried, "{fired:?}");
    }
}

#[test]
fn the_compare_tab_copies_a_command_with_the_same_results() {
    let mut game = Game::new(CHANCY);
    game.press("3");
    let design = Design {
        varied: Some(("alpha".into(), "0.2, 0.6".into())),
        runs: 20,
        ..game.scene().comparison.design.clone().unwrap()
    };
    game.send(Command::Design(design.clone()));
    game.until_at_rest();
    let scene = game.scene();
    let report = game.folder.json(
        design
            .command(scene.file, &scene.level.rules, scene.settings, Measure::Return)
            .unwrap()
            .strip_prefix("qgrid")
            .unwrap(),
    );
    let summaries = scene.comparison.results.as_ref().unwrap();
    assert_eq!(summaries.len(), 4);
    for (index, summary) in summaries.iter().enumerate() {
        assert_eq!(numbers(&report["results"][index]["mean_length"]), summary.mean_lengths().collect::<Vec<_>>());
    }
}

#[test]
fn the_compare_tab_copies_a_command_with_the_same_figure() {
    let mut game = Game::new(CHANCY);
    game.press("3");
    let design = Design {
        algorithms: vec![Algorithm::NStepSarsa, Algorithm::QLearning],
        varied: Some(("alpha".into(), "0.2, 0.4, 0.6, 0.8".into())),
        also_varied: Some(("n".into(), "1, 2, 4".into())),
        runs: 4,
        steps: Some(200),
        look: Look { against: Some("alpha".into()), title: Some("Mine".into()), ..Look::default() },
    };
    game.send(Command::Design(design.clone()));
    game.send(Command::View(ViewCommand::Measure(Measure::Error)));
    game.until_at_rest();
    game.send(Command::File(FileCommand::Write(Document::ComparisonPlot(Measure::Error), game.folder.path("tab.svg"))));
    let scene = game.scene();
    assert_eq!(scene.comparison.shown.as_ref().unwrap().figure.lines.len(), 4);
    let command = design.command(scene.file, &scene.level.rules, scene.settings, Measure::Error).unwrap();
    game.folder.exits(0, &format!("{} --plot command.svg", command.strip_prefix("qgrid").unwrap()));
    assert!(game.folder.read("tab.svg") == game.folder.read("command.svg"));
}

#[test]
fn going_to_the_end_of_the_episode_heeds_a_stop() {
    let mut game = Game::new(r#"(map: ["S...G"])"#);
    game.send(Command::SetStops(Breakpoints { enters: Some(2), ..Breakpoints::default() }));
    game.press("e");
    let scene = game.scene();
    assert_eq!((scene.playback.pause, scene.agent()), (Some(Pause::Breakpoint(Fired::Entered(2))), 2));
    assert_eq!(scene.journal.taken.unwrap().made.outcome.next, 2);
}

#[test]
fn a_stop_that_cannot_fire_says_why() {
    let none = Breakpoints::default();
    let cases = [
        (r#"(map: ["SG"])"#, Breakpoints { first_reward: true, ..none }, "has found it"),
        (r#"(map: ["SX"])"#, Breakpoints { first_reward: true, ..none }, "no reward is in reach"),
        (r#"(map: ["SG."])"#, Breakpoints { enters: Some(2), ..none }, "no step leads"),
        (r#"(map: ["SG"])"#, Breakpoints { episode: Some(1), ..none }, "is over"),
        (r#"(map: ["SG"])"#, Breakpoints { optimal: true, ..none }, "optimal already"),
        (r#"(map: ["SG"], learning: (alpha: 0))"#, Breakpoints { best_changes: Some(0), ..none }, "α is 0"),
    ];
    for (text, breakpoints, reason) in cases {
        let mut game = Game::new(text);
        game.press("e e");
        game.send(Command::SetStops(breakpoints));
        game.until_at_rest();
        assert_has(&game.scene().obstacles_to_stops().concat(), reason);
    }
    let mut game = Game::new(r#"(map: ["S.G"])"#);
    game.send(Command::SetStops(Breakpoints {
        first_reward: true,
        enters: Some(2),
        episode: Some(1),
        best_changes: Some(0),
        optimal: true,
    }));
    game.until_at_rest();
    assert_eq!(game.scene().obstacles_to_stops(), [""; 0]);
}

#[test]
fn episodes_set_below_the_present_one_finish_the_run() {
    let mut game = Game::new(CLASSIC);
    game.press("e e e Space");
    game.send(Command::Tune(Box::new(Settings { episodes: 2, ..*game.scene().settings })));
    assert_eq!(game.scene().playback.pause, Some(Pause::Finished));
}

#[test]
fn the_old_run_survives_a_second_try_at_the_same_branch() {
    let mut game = Game::new(CLASSIC);
    game.go_to(Target::episodes(500));
    for key in ["Right", "Down"] {
        game.go_to(Target::episodes(100));
        game.press(key);
        game.go_to(Target::episodes(150));
    }
    game.until_at_rest();
    let old = game.scene().curves.old_run.as_ref().unwrap();
    assert!(old.episodes == 500 && old.grades.under(0.9).last().unwrap().0 > 480);
}

#[test]
fn after_a_change_of_discount_the_greedy_values_are_those_under_the_new_one() {
    let mut game = Game::new(r#"(map: ["S.G"])"#);
    game.go_to(Target::episodes(30));
    game.until_at_rest();
    game.send(Command::Tune(Box::new(Settings { gamma: 0.5, ..*game.scene().settings })));
    game.until_at_rest();
    let values: Vec<f64> = game.scene().curves.grades.under(0.5).map(|(_, grade)| grade.value).collect();
    assert!(values.len() >= 30 && values.iter().all(|&value| value <= 50.0) && values.ends_with(&[50.0]));
}
