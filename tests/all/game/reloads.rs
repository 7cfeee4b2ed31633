//! Saving the level file while the game runs.

use std::io::Write;

use qgrid::game::Command;
use qgrid::game::playback::Pause;
use qgrid::learn::{Field, Overrides, Settings, Value};
use qgrid::run::{Breakpoints, Fired};

use super::Game;
use crate::support::CLASSIC;

/// Saves by rename, as many editors do, and waits for the game to take it.
fn save(game: &mut Game, text: &str) {
    std::fs::rename(game.folder.write("level.tmp", text), game.folder.path("level.ron")).unwrap();
    game.until("the reload", |scene| scene.level.to_text() == text && scene.file.error.is_none());
}

#[test]
fn learning_goes_on_when_only_words_or_episodes_change() {
    let mut game = Game::new(CLASSIC);
    game.press("e e");
    let before = game.run();
    save(&mut game, &format!("// a note\n{}", CLASSIC.replace("Classic", "Mine").replace("1000", "50")));
    let after = game.run();
    assert!(
        (after.q(), after.progress()) == (before.q(), before.progress())
            && game.scene().title().starts_with("Mine - paused")
    );
    assert_eq!(game.scene().settings.episodes, 50);
}

#[test]
fn new_rules_or_settings_begin_afresh_and_keep_the_pause_and_the_speed() {
    for (old, new) in [("S....", "S..#."), ("0.01", "0.5")] {
        let mut game = Game::new(CLASSIC);
        game.press("+ e e");
        save(&mut game, &CLASSIC.replace(old, new));
        let scene = game.scene();
        assert_eq!((game.place(), scene.playback.is_running(), scene.speed.steps_a_second()), ((1, 0), false, 30));
    }
}

#[test]
fn a_save_is_seen_that_leaves_the_size_and_the_time_of_the_file_as_they_were() {
    let mut game = Game::new(CLASSIC);
    save(&mut game, &CLASSIC.replace("S....", "S..#."));
    let (path, moved) = (game.folder.path("level.ron"), CLASSIC.replace("S....", "S...#"));
    let time = path.metadata().unwrap().modified().unwrap();
    let mut file = std::fs::File::options().write(true).open(path).unwrap();
    file.write_all(moved.as_bytes()).and_then(|()| file.set_modified(time)).unwrap();
    game.until("the reload", |scene| scene.level.to_text() == moved);
}

#[test]
fn a_reload_resumes_a_run_that_had_finished() {
    let mut game = Game::new(&CLASSIC.replace("1000", "2"));
    game.press("e e");
    save(&mut game, &CLASSIC.replace("S....", "S..#."));
    assert!(game.scene().playback.is_running());
}

#[test]
fn a_flag_outlives_a_reload() {
    let mut game = Game::with_flags(CLASSIC, Overrides(vec![(Field::ALPHA, Value::Real(0.7))]));
    save(&mut game, &CLASSIC.replace("0.01", "0.5").replace("0.9", "0.8"));
    assert_eq!((game.scene().settings.alpha, game.scene().settings.gamma), (0.7, 0.8));
}

#[test]
fn a_broken_or_deleted_file_leaves_the_old_level_until_a_good_save() {
    let mut game = Game::new(CLASSIC);
    game.press("e");
    let before = game.run();
    game.folder.write("level.ron", CLASSIC.replace("S....", "S..?."));
    game.until("the error", |scene| scene.file.error.as_ref().is_some_and(|error| error.place == Some((4, 13))));
    std::fs::remove_file(game.folder.path("level.ron")).unwrap();
    game.until("word of the loss", |scene| scene.file.error.as_ref().is_some_and(|error| error.place.is_none()));
    save(&mut game, CLASSIC);
    assert!(game.run() == before);
}

#[test]
fn a_kept_table_stays_with_its_cells_on_a_wider_map() {
    let mut game = Game::new(r#"(map: ["S.", ".G"])"#);
    game.send(Command::KeepTable(true));
    game.press("Down Right");
    save(&mut game, r#"(map: ["S..", "..G"])"#);
    assert_eq!([2, 3].map(|state| game.scene().q.values(state)[3]), [0.0, 10.0]);
}

#[test]
fn settings_chosen_in_the_window_outlive_an_edit_of_something_else() {
    let mut game = Game::new(CLASSIC);
    game.send(Command::Tune(Box::new(Settings { epsilon: 0.35, alpha: 0.2, ..*game.scene().settings })));
    save(&mut game, &CLASSIC.replace("S....", "S..#.").replace("0.01", "0.5"));
    assert_eq!((game.scene().settings.epsilon, game.scene().settings.alpha), (0.35, 0.5));
}

#[test]
fn the_stop_on_an_optimal_policy_follows_a_new_map() {
    let mut game = Game::new(r#"(map: ["S."], learning: (episodes: 999999999))"#);
    game.send(Command::SetStops(Breakpoints { optimal: true, ..Breakpoints::default() }));
    game.until_at_rest();
    game.press("f Space");
    save(&mut game, r#"(map: ["G.....S"], learning: (episodes: 999999999))"#);
    game.until_at_rest();
    assert_eq!(game.scene().playback.pause, Some(Pause::Breakpoint(Fired::Optimal)));
}
