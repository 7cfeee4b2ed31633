//! What the systems may touch, in what order, and how work in the background fails.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use qgrid::game::Command;
use qgrid::game::editor::EditCommand;
use qgrid::game::playback::PlaybackCommand;
use qgrid::game::simulation::step::TrainingStep;
use qgrid::game::tabs::Tab;
use qgrid::jobs::{Control, Job};
use qgrid::level::Edit;
use qgrid::platform::{Pending, Workers};
use qgrid::solve::Exhausted;

use super::{Game, wait_until};
use crate::support::{CLASSIC, assert_has};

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
fn commands_of_one_frame_each_find_the_tab_and_the_moment_that_the_last_one_left() {
    let mut game = Game::new(CLASSIC);
    let [step, back] = [PlaybackCommand::Step, PlaybackCommand::Back].map(Command::Playback);
    let rename = Command::Edit(EditCommand::Make(Edit::Name("Mine".into())));
    let commands = [
        Command::Switch(Tab::Edit),
        rename,
        step.clone(),
        Command::Switch(Tab::Learn),
        step.clone(),
        step.clone(),
        step,
        back,
    ];
    game.app.world_mut().write_message_batch(commands);
    game.until_at_rest();
    assert_eq!(game.scene().title(), "Mine - paused at episode 1, step 2 - qgrid");
}

#[test]
fn a_job_that_panics_says_so_and_is_no_longer_awaited() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Faulty;
    impl Job for Faulty {
        type Answer = ();
        const DOING: &'static str = "Failing";
        fn run(self, _: &Control) -> Result<(), Exhausted> {
            panic!("on purpose")
        }
    }
    let mut game = Game::new(CLASSIC);
    let (mut pending, mut outcome) = (Some(game.app.world().resource::<Workers>().start(Faulty)), None);
    wait_until("the failure", || Pending::take(&mut pending).map(|it| outcome = Some(it)).is_some());
    assert_has(&outcome.unwrap().unwrap_err(), "on purpose");
    game.until_at_rest();
}

#[test]
fn preferences_are_remembered_in_the_format_that_they_always_had() {
    let mut game = Game::new(CLASSIC);
    game.send(Command::Prefer(ron::from_str("(dark:true,text_size:150)").unwrap()));
    assert_eq!(game.folder.read("qgrid/preferences.ron"), "(dark:true,text_size:150)\n");
    assert!(game.beside().scene().preferences.dark);
}
