//! The systems give the same run as the core's loop.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::Update;
use qgrid::game::Command;
use qgrid::game::lab::Design;
use qgrid::game::playback::Pause;
use qgrid::game::simulation::TrainingStep;
use qgrid::learn::{Algorithm, Settings};
use qgrid::run::{Breakpoints, Fired, Target, Until};

use super::Game;
use crate::support::{CHANCY, CLASSIC, dice, numbers, pick, run};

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
        assert_eq!(numbers(&stepped.folder.json("train level.ron")["q"][0][0]), looped.q().values(0));
    }
}

#[test]
fn the_order_of_the_systems_is_unambiguous() {
    let mut game = Game::new(CLASSIC);
    for label in [Update.intern(), TrainingStep.intern()] {
        game.app.world_mut().schedule_scope(label, |world, schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..Default::default()
            });
            assert!(schedule.initialize(world).is_ok(), "{label:?}");
        });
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
        game.send(Command::GoTo(Target::moment(present.progress().moment() / 2)));
        game.send(Command::GoTo(Target::moment(present.progress().moment())));
        assert!(game.run() == present, "round {round}");
    }
}

#[test]
fn acting_differently_in_the_past_branches_and_keeps_the_old_curve() {
    let mut game = Game::new(CLASSIC);
    game.press("e e e");
    game.send(Command::GoTo(Target::episodes(1)));
    assert!(game.scene().timeline.ghost.is_none());
    game.press("Right");
    let scene = game.scene();
    assert_eq!(scene.timeline.ghost.as_ref().unwrap().episodes, 3);
    assert_eq!(scene.timeline.history.span().1, scene.progress.moment());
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
            game.send(Command::Break(breakpoints));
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
    let design =
        Design { varied: Some(("alpha", "0.2, 0.6".into())), runs: 20, ..game.scene().lab.design.clone().unwrap() };
    game.send(Command::Design(Box::new(design.clone())));
    game.until_at_rest();
    let scene = game.scene();
    let report =
        game.folder.json(design.command(scene.stage, &scene.in_force()).unwrap().strip_prefix("qgrid").unwrap());
    let summaries = &scene.lab.results(scene.stage).unwrap().summaries;
    assert_eq!(summaries.len(), 4);
    for (index, summary) in summaries.iter().enumerate() {
        assert_eq!(numbers(&report["results"][index]["mean_length"]), summary.mean_lengths().collect::<Vec<_>>());
    }
}
