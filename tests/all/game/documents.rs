//! Editing, saving and opening. No work may be lost.

use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, Document, FileCommand, Question, Reply};
use qgrid::game::editor::EditCommand;
use qgrid::game::view::View;
use qgrid::grid::{Cell, Size};
use qgrid::learn::Settings;
use qgrid::level::{Brush, Edit, Terrain};

use super::Game;
use crate::support::{CHANCY, assert_has, assert_near, numbers};

const LEVEL: &str = "// Mine\n(map: [\"S..G\", \"....\"])\n";

/// A game in the editor, with this character painted on a cell of the top row.
fn painted(col: usize, symbol: char) -> Game {
    let (mut game, cell) = (Game::new(LEVEL), Cell { row: 0, col });
    game.press("4");
    game.send(Command::Edit(EditCommand::Make(Edit::Paint(cell, cell, symbol))));
    game
}

fn answer(game: &mut Game, reply: Reply) {
    game.send(Command::File(FileCommand::Answer(reply)));
}

fn write(game: &mut Game, document: Document, name: &str) {
    game.send(Command::File(FileCommand::Write(document, game.folder.path(name))));
}

#[test]
fn the_exact_policy_follows_the_brush_and_saving_keeps_the_rest_of_the_file() {
    let mut game = painted(1, '#');
    game.until_at_rest();
    let start = game.scene().preview.as_ref().unwrap().as_ref().unwrap().solution.values.start();
    assert_eq!((start * 100.0).round(), 6561.0);
    game.press("Ctrl+s");
    assert_eq!(game.folder.read("level.ron"), LEVEL.replace("S..G", "S#.G"));
    assert!(!game.scene().has_unsaved_edits());
}

#[test]
fn a_half_made_level_says_what_is_missing_and_loses_nothing() {
    let mut game = painted(0, '.');
    game.press("1 4 Ctrl+s");
    assert_has(&game.scene().notice.unwrap().text, "no start");
    assert!(game.folder.read("level.ron") == LEVEL && game.scene().has_unsaved_edits());
    game.press("Ctrl+z");
    assert!(!game.scene().has_unsaved_edits());
}

#[test]
fn a_failed_save_keeps_the_edits() {
    let mut game = painted(1, '#');
    write(&mut game, Document::Level, "missing/level.ron");
    assert!(game.scene().notice.unwrap().is_error && game.scene().has_unsaved_edits());
}

#[test]
fn a_file_that_changed_under_unsaved_edits_raises_the_question() {
    let theirs = LEVEL.replace("S..G", "S.XG");
    for (reply, kept) in [(Reply::SaveEdits, LEVEL.replace("S..G", "S#.G")), (Reply::DiscardEdits, theirs.clone())] {
        let mut game = painted(1, '#');
        game.folder.write("level.ron", &theirs);
        game.until("the question", |scene| scene.dialog.question == Some(Question::WhichToKeep));
        answer(&mut game, reply);
        assert_eq!((&game.folder.read("level.ron"), &game.scene().level.to_text()), (&kept, &kept));
    }
}

#[test]
fn choosing_to_go_on_editing_does_not_let_the_next_save_replace_the_file_unasked() {
    let (mut game, theirs) = (painted(1, '#'), LEVEL.replace("S..G", "S.XG"));
    game.folder.write("level.ron", &theirs);
    game.until("the question", |scene| scene.dialog.question == Some(Question::WhichToKeep));
    answer(&mut game, Reply::Cancel);
    game.press("Ctrl+s");
    assert_eq!((game.folder.read("level.ron"), &game.scene().dialog.question), (theirs, &Some(Question::WhichToKeep)));
}

#[test]
fn leaving_unsaved_edits_asks_first() {
    let mut game = painted(1, '#');
    for command in [Departure::Quit, Departure::BuiltIn("cliff".into())].map(FileCommand::Leave) {
        answer(&mut game, Reply::Cancel);
        game.send(Command::File(command));
        assert!(game.scene().dialog.question == Some(Question::SaveFirst) && game.app.should_exit().is_none());
    }
    answer(&mut game, Reply::SaveEdits);
    assert_has(&game.folder.read("level.ron"), "S#.G");
    assert_eq!(game.scene().level.name, "Cliff");
}

#[test]
fn a_saved_run_goes_between_the_window_and_the_terminal() {
    let mut game = Game::new(CHANCY);
    game.press("n n n n n");
    write(&mut game, Document::Run, "window.qrun");
    let report = game.folder.json("train --resume window.qrun --steps 20 --save terminal.qrun");
    game.send(Command::File(FileCommand::Leave(Departure::Open(game.folder.path("terminal.qrun")))));
    assert_eq!(game.scene().progress.steps(), 25);
    assert_eq!(numbers(&report["q"][0][0]), game.scene().q.values(0));
    assert_eq!(report["q"], game.folder.json("train level.ron --steps 25")["q"]);
}

#[test]
fn exports_hold_the_run_and_never_replace_the_level() {
    let mut game = Game::new(LEVEL);
    game.press("Right Right Right");
    let table = Document::QTable(View::Learned);
    for (document, name) in
        [(Document::Curve, "Curve"), (table, "QTable"), (Document::Transitions, "P"), (Document::Run, "Run")]
    {
        write(&mut game, document, "level.ron");
        write(&mut game, document, name);
    }
    assert_eq!(game.folder.read("level.ron"), LEVEL);
    assert_eq!(game.folder.table("Curve")[1], ["1", "1", "3.0", "100.0", "1.0"]);
    assert_eq!(game.folder.table("QTable")[3], ["0", "2", "0.0", "0.0", "0.0", "10.0", "1"]);
}

#[test]
fn an_export_holds_the_values_that_the_tab_and_the_view_show() {
    let mut game = Game::new(r#"(map: ["S.G"])"#);
    let mut right_from_start = |keys: &str, view: View| {
        game.press(keys);
        game.until_at_rest();
        write(&mut game, Document::QTable(view), "q.csv");
        game.folder.table("q.csv")[1][5].parse::<f64>().unwrap()
    };
    let cases = [
        ("Right Right Right", View::Learned, 0.9),
        ("1", View::Exact, 90.0),
        ("1", View::Error, -89.1),
        ("1", View::Visits, 2.0),
        ("2 n", View::Learned, 0.0),
        ("n", View::Learned, 90.0),
        ("4", View::Learned, 90.0),
    ];
    for (keys, view, value) in cases {
        assert_near(right_from_start(keys, view), value, 1e-12);
    }
}

#[test]
fn a_discount_set_under_plan_holds_in_every_tab_and_is_saved() {
    let mut game = Game::new(LEVEL);
    game.press("3 1 n n 2");
    game.send(Command::Tune(Box::new(Settings { gamma: 0.5, ..*game.scene().settings })));
    game.press("3");
    game.until_at_rest();
    assert_eq!(game.scene().comparison.results.as_ref().unwrap()[0].settings.gamma, 0.5);
    game.press("4");
    game.until_at_rest();
    assert_eq!(game.scene().preview.as_ref().unwrap().as_ref().unwrap().solution.values.start(), 25.0);
    game.press("Ctrl+s");
    assert_eq!(game.folder.read("level.ron"), LEVEL.replace("])", "], learning: (gamma: 0.5))"));
    assert_has(&game.scene().notice.unwrap().text, "with γ 0.5");
    assert!(!game.scene().has_unsaved_edits() && game.place() == (1, 2));
}

fn offer(game: &Game) -> Option<String> {
    game.scene().recovery.offer()
}

/// Ends a game as a signal would, with no question, and starts another on its files.
fn restarted(mut game: Game) -> Game {
    game.until_at_rest();
    let folder = game.folder.clone();
    drop(game);
    Game::in_folder(folder, Default::default())
}

#[test]
fn unsaved_edits_are_offered_at_the_next_start_even_if_they_make_no_level() {
    let mut game = painted(0, '#');
    game.until_at_rest();
    assert_eq!(offer(&game.beside()), None, "the edits of a window that is still open are its own");

    // An offer that is not answered is made again.
    let mut game = restarted(restarted(game));
    assert_has(&offer(&game).unwrap(), "level.ron");
    game.send(Command::File(FileCommand::Leave(Departure::Recover)));
    assert_eq!(game.scene().draft.level().to_text(), LEVEL.replace("S..G", "#..G"));

    let (mut game, cell) = (restarted(game), Cell { row: 1, col: 0 });
    game.send(Command::File(FileCommand::Leave(Departure::Recover)));
    assert_eq!(offer(&game), None);
    game.send(Command::Edit(EditCommand::Make(Edit::Paint(cell, cell, 'S'))));
    game.press("Ctrl+s");
    assert_eq!(game.folder.read("level.ron"), LEVEL.replace("S..G", "#..G").replace("....", "S..."));
    assert_eq!(offer(&restarted(game)), None);
}

#[test]
fn edits_that_the_user_discarded_are_not_offered() {
    let mut game = painted(1, '#');
    game.send(Command::File(FileCommand::Leave(Departure::Quit)));
    answer(&mut game, Reply::DiscardEdits);
    assert_eq!(offer(&restarted(game)), None);

    let mut game = restarted(painted(1, '#'));
    game.send(Command::File(FileCommand::DiscardRecovered));
    assert_eq!(offer(&restarted(game)), None);
}

#[test]
fn restored_edits_do_not_replace_a_file_that_has_changed_since() {
    let (game, theirs) = (painted(1, '#'), LEVEL.replace("S..G", "S.XG"));
    let folder = restarted(game).folder;
    folder.write("level.ron", &theirs);
    let mut game = Game::in_folder(folder, Default::default());
    game.send(Command::File(FileCommand::Leave(Departure::Recover)));
    game.press("Ctrl+s");
    assert_eq!((game.folder.read("level.ron"), &game.scene().dialog.question), (theirs, &Some(Question::WhichToKeep)));
}

#[test]
fn text_with_a_mistake_or_only_a_new_comment_is_work_that_is_kept() {
    for text in ["(map: [\"S.".to_owned(), format!("// More\n{LEVEL}")] {
        let mut game = Game::new(LEVEL);
        game.press("4");
        game.send(Command::Edit(EditCommand::Make(Edit::Text(text.clone()))));
        let mut game = restarted(game);
        game.send(Command::File(FileCommand::Leave(Departure::Recover)));
        assert_eq!(game.scene().draft.text(), text);
    }
}

#[test]
fn a_new_level_has_a_recovery_copy_and_asks_where_to_be_saved() {
    let (mut game, cell) = (Game::new(LEVEL), Cell::default());
    game.send(Command::File(FileCommand::Leave(Departure::New)));
    game.send(Command::Edit(EditCommand::Make(Edit::Stroke(cell, cell, Brush::Terrain(Terrain::Coin)))));
    let text = game.scene().draft.text();
    let mut game = restarted(game);
    assert_eq!(offer(&game).unwrap(), "New level");
    game.send(Command::File(FileCommand::Leave(Departure::Recover)));
    game.press("Ctrl+s");
    assert_eq!(game.scene().dialog.question, Some(Question::WhereToWrite(Document::Level)));
    write(&mut game, Document::Level, "new.ron");
    assert_has(&text, "    tiles: {\n        '$': (reward: 10, once: true),\n    },\n");
    assert_eq!((game.folder.read("new.ron"), game.folder.read("level.ron")), (text, LEVEL.into()));
}

#[test]
fn a_recovery_copy_of_format_1_is_restored() {
    let folder = crate::support::Folder::with_level(LEVEL);
    let copy = r#"(version:1,name:"a",home:Link,stored:"(map: [\"S.G\"])",edited:"(map: [\"SXG\"])")"#;
    std::fs::create_dir_all(folder.path("qgrid/recovery/1")).unwrap();
    folder.write("qgrid/recovery/1/edits.txt", copy);
    let mut game = Game::in_folder(folder.into(), Default::default());
    game.send(Command::File(FileCommand::Leave(Departure::Recover)));
    assert_eq!(game.scene().draft.text(), r#"(map: ["SXG"])"#);
}

#[test]
fn a_draft_with_too_many_states_says_why_on_leaving_and_on_saving_and_is_kept() {
    let mut game = Game::new(LEVEL);
    game.press("4");
    game.send(Command::Edit(EditCommand::Make(Edit::Resize(Size { height: 2, width: 1024 }))));
    let (from, to) = (Cell { row: 1, col: 0 }, Cell { row: 1, col: 1023 });
    game.send(Command::Edit(EditCommand::Make(Edit::Stroke(from, to, Brush::Terrain(Terrain::Coin)))));
    let text = game.scene().draft.text();
    for (keys, outcome) in [("1", "not in play"), ("4 Ctrl+s", "Not saved")] {
        game.press(keys);
        [outcome, "1,024 cells of '$'"].iter().for_each(|part| assert_has(&game.scene().notice.unwrap().text, part));
    }
    assert_eq!((game.scene().level.to_text(), game.folder.read("level.ron")), (LEVEL.into(), LEVEL.into()));
    assert_eq!(game.scene().draft.text(), text);
}
