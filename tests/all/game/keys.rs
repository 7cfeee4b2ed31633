//! What each key does.

use qgrid::game::playback::Pause;

use super::Game;
use crate::support::{CLASSIC, run};

#[test]
fn space_runs_at_fifteen_steps_a_second_and_pauses() {
    let mut game = Game::new(r#"(name: "Field", map: ["S."])"#);
    assert_eq!(game.scene().title(), "Field - paused at episode 1, step 0 - qgrid");
    game.press("Space");
    game.frames(119);
    assert_eq!(game.scene().title(), "Field - qgrid");
    game.press("Space");
    game.frames(60);
    assert_eq!(game.scene().title(), "Field - paused at episode 1, step 30 - qgrid");
}

#[test]
fn speeds_go_from_one_step_a_second_to_full() {
    let mut game = Game::new(CLASSIC);
    game.press("- - - - - -");
    assert_eq!(game.scene().speed.steps_a_second(), 1);
    game.press("+ + + + + + + + + +");
    assert!(game.scene().speed.is_full);
    game.press("f");
    assert!(!game.scene().speed.is_full);
}

#[test]
fn stepping_keys_pause_first() {
    for key in ["n", "b", "e", "Down"] {
        let mut game = Game::new(CLASSIC);
        game.press(&format!("Space {key}"));
        assert!(!game.scene().playback.is_running(), "{key}");
    }
}

#[test]
fn the_agent_shows_where_it_ended_and_b_goes_back_across_episodes() {
    let mut game = Game::new(CLASSIC);
    game.press("Right Right Down");
    assert_eq!((game.place(), game.scene().agent(), game.scene().position), ((1, 3), 7, 0));
    game.press("n");
    assert_eq!(game.place(), (2, 1));
    game.press("b b");
    assert_eq!((game.place(), game.scene().agent(), game.scene().q.values(2)), ((1, 2), 2, &[0.0; 4][..]));
    game.press("b b b");
    assert!(game.run() == run(CLASSIC));
}

#[test]
fn e_goes_to_the_end_of_this_episode_and_then_of_the_next() {
    let mut game = Game::new(CLASSIC);
    for episode in 1..=3 {
        game.press("e");
        assert_eq!(game.scene().progress.just_closed().map(|closed| closed.number), Some(episode));
    }
}

#[test]
fn r_begins_the_next_episode_and_shift_r_forgets() {
    let mut game = Game::new(CLASSIC);
    game.press("r");
    assert_eq!(game.place(), (1, 0));
    game.press("Right Right Down Right r r");
    assert_eq!((game.place(), game.scene().agent(), game.scene().q.values(2)[1]), ((3, 0), 0, -1.0));
    game.press("Shift+R");
    assert!(game.run() == run(CLASSIC) && !game.scene().playback.is_running());
    game.press("Space r Shift+R");
    assert!(game.scene().playback.is_running());
}

#[test]
fn it_pauses_after_the_last_episode_and_space_trains_on() {
    let mut game = Game::new(CLASSIC);
    game.press("f Space");
    game.until_at_rest();
    assert_eq!((game.scene().playback.pause, game.place().0), (Some(Pause::Finished), 1000));
    game.press("Space");
    game.until("more episodes", |scene| scene.progress.episodes() > 2000 && scene.playback.is_running());
}

#[test]
fn showing_what_it_learned_leaves_the_run_as_it_was() {
    let mut game = Game::new(CLASSIC);
    game.press("f Space");
    game.until_at_rest();
    let before = game.run();
    game.press("g");
    game.until_at_rest();
    assert_eq!(game.scene().demo.as_ref().map(|episode| (episode.steps, episode.total_reward)), Some((6, 100.0)));
    assert!(game.run() == before);
}

#[test]
fn the_same_keys_move_through_a_plan() {
    let mut game = Game::new(CLASSIC);
    let mut start_after = |keys: &str| {
        game.press(keys);
        game.until_at_rest();
        (game.scene().planning.planner.as_ref().unwrap().value(0) * 1000.0).round()
    };
    // The goal is six steps away, so the sixth sweep is the first to reach the start.
    assert_eq!(["2 n n n n n", "n", "b", "e"].map(&mut start_after), [0.0, 59049.0, 0.0, 59049.0]);
}

#[test]
fn going_back_through_a_long_plan_shows_each_sweep_as_it_was() {
    // Each sweep adds one more step's reward to the sum.
    let mut game = Game::new(r#"(map: ["S"], step_reward: 1, learning: (gamma: 1))"#);
    let mut value_after = |keys: &str| {
        game.press(keys);
        game.until_at_rest();
        game.scene().planning.planner.as_ref().unwrap().value(0)
    };
    assert_eq!(value_after(&format!("2{}", " n".repeat(200))), 200.0);
    for sweeps in (0..200).rev() {
        assert_eq!(value_after("b"), f64::from(sweeps));
    }
    assert_eq!(value_after(&format!("{}Shift+R n n b", "n ".repeat(40))), 1.0);
}
