//! Lessons in the window.

use bevy::ecs::system::RunSystemOnce;
use bevy_egui::egui::Key;
use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, FileCommand, Question, Reply};
use qgrid::game::editor::EditCommand;
use qgrid::game::lessons::requests::LessonCommand;
use qgrid::game::query;
use qgrid::game::sharing::OnScreen;
use qgrid::lesson::{Ask, LessonFile, builtin};
use qgrid::level::Edit;
use qgrid::solve::Budget;

use super::Game;
use super::harness::Panels;
use crate::support::{CLASSIC, assert_has};

fn tell(game: &mut Game, command: LessonCommand) {
    game.send(Command::Lesson(command));
    game.until_at_rest();
}

fn begin(game: &mut Game, name: &str) {
    tell(game, LessonCommand::begin(LessonFile::built_in(name).unwrap()));
}

/// The page from 0, and whether its answer is shown.
fn place(game: &Game) -> Option<(usize, bool)> {
    game.scene().lesson.iter().map(|sitting| (sitting.index, sitting.is_answered)).next()
}

#[test]
fn the_window_has_the_interpreters_run_on_every_built_in_page() {
    let mut game = Game::new(CLASSIC);
    for lesson in builtin::ALL.iter() {
        let (file, mut moments) = (LessonFile::built_in(lesson.name).unwrap(), Vec::new());
        file.play_watched(&mut Budget::unlimited(), &mut |it| {
            moments.push((it.run.clone(), it.journal.clone(), it.planner.cloned()));
        });
        assert!(moments.len() > lesson.pages);
        begin(&mut game, lesson.name);
        for (run, journal, planner) in moments {
            let at = (lesson.name, place(&game));
            match planner {
                None => assert!(game.run() == run && *game.scene().journal == journal, "{at:?}"),
                Some(ours) => {
                    let theirs = game.scene().planning.planner.as_ref().unwrap();
                    assert_eq!(ours.status(), theirs.status(), "{at:?}");
                    assert!(run.world().live_states().all(|state| ours.value(state) == theirs.value(state)), "{at:?}");
                }
            }
            tell(&mut game, LessonCommand::Next);
        }
        assert!(game.scene().lesson_progress.of(&lesson.title).unwrap().is_finished);
    }
}

#[test]
fn a_student_does_a_task_and_makes_a_prediction() {
    let mut panels = Panels::new(CLASSIC);
    panels.click("Lessons");
    panels.says(&["1. The first update", "8 pages"]);
    panels.key(Key::Escape);
    begin(panels.game(), "first-update");
    panels.settle();
    panels.click("Next ›");
    panels.press("Right");
    assert_eq!(place(panels.game()), Some((1, false)));
    panels.press("Right");
    panels.says(&["Done.", "only from surprise"]);
    panels.click("Next ›");
    assert!(matches!(panels.game().scene().lesson.prediction(), Some(Ask::Number(_))));
    assert!(!panels.text().contains("best possible") && panels.game().scene().reference.is_none());
    for (typed, reply) in [("0,5", "write 0.5"), ("-10", "Yes, −10.")] {
        panels.0.key_press_modifiers(bevy_egui::egui::Modifiers::COMMAND, Key::A);
        panels.0.event(bevy_egui::egui::Event::Text(typed.into()));
        panels.settle();
        panels.key(Key::Enter);
        panels.says(&[reply]);
    }
    panels.says(&["best possible", "page 3 of 8"]);
}

#[test]
fn no_key_moves_the_run_while_a_prediction_is_open() {
    let mut game = Game::new(CLASSIC);
    begin(&mut game, "exploring");
    let before = game.run();
    game.press("n e Space v g 2 Shift+r");
    assert!(game.run() == before && !game.scene().playback.is_running() && game.scene().demo.is_none());
    assert_eq!((game.scene().viewing.view, game.scene().tab), Default::default());
    game.press("Right");
    assert_has(
        &game.scene().lesson.as_ref().unwrap().verdict.as_ref().unwrap().words,
        "you chose “right”, and the answer is “left”",
    );
}

#[test]
fn progress_and_a_declined_offer_are_remembered() {
    let is_offered = |game: &Game| {
        let mut other = game.beside();
        tell(&mut other, LessonCommand::Offer);
        other.scene().lesson_progress.is_offering
    };
    let mut game = Game::new(CLASSIC);
    assert!(is_offered(&game));
    tell(&mut game, LessonCommand::DeclineOffer);
    assert!(!is_offered(&game));

    let mut game = Game::new(CLASSIC);
    begin(&mut game, "first-update");
    assert!(!is_offered(&game));
    tell(&mut game, LessonCommand::Next);
    assert!(is_offered(&game) && game.scene().lesson_progress.unfinished().unwrap().name == "first-update");
    let mut other = game.beside();
    let resume = other.scene().lesson_progress.resume(&builtin::ALL[0]);
    tell(&mut other, resume);
    assert_eq!(place(&other), Some((1, false)));
}

#[test]
fn a_lesson_opens_from_a_file_and_from_a_link_and_asks_about_edits() {
    let (mut game, text) = (Game::new(CLASSIC), builtin::named("discount").unwrap().text);
    let open = |game: &mut Game, departure| {
        game.send(Command::File(FileCommand::Leave(departure)));
        game.until_at_rest();
    };
    let stale = game.folder.write("stale.ron", text.replace("S....G", "S.....G"));
    open(&mut game, Departure::Open(stale));
    assert_has(&game.scene().notice.unwrap().text, "this claim is false");

    game.press("4");
    game.send(Command::Edit(EditCommand::Make(Edit::StepReward(-7.0))));
    let sound = game.folder.write("mine.ron", text);
    open(&mut game, Departure::Open(sound));
    assert_eq!((game.scene().dialog.question, place(&game)), (Some(Question::SaveFirst), None));
    game.send(Command::File(FileCommand::Answer(Reply::DiscardEdits)));
    (0..2).for_each(|_| tell(&mut game, LessonCommand::Next));

    let link = game.app.world_mut().run_system_once(|on_screen: OnScreen| on_screen.fragment().unwrap()).unwrap();
    let mut other = Game::new(CLASSIC);
    open(&mut other, Departure::Link(link));
    assert!(place(&other) == Some((1, false)) && other.run() == game.run());
    open(&mut other, Departure::BuiltIn("cliff".into()));
    assert_eq!(place(&other), None);
}

#[test]
fn a_query_names_a_lesson_or_brings_the_offer() {
    let start = |key: &str, value: &str| query::start(&[(key.into(), value.into())]);
    assert_eq!(start("lesson", "cliff").lesson, Some(LessonCommand::begin(LessonFile::built_in("cliff").unwrap())));
    assert_eq!((start("level", "cliff").lesson, start("paused", "").lesson), (Some(LessonCommand::Offer), None));
    assert_has(&start("lesson", "clif").complaint.unwrap(), "did you mean `cliff`?");
}

#[test]
fn enter_turns_a_page_that_asks_nothing() {
    let mut panels = Panels::new(CLASSIC);
    begin(panels.game(), "first-update");
    panels.settle();
    for _ in 0..2 {
        panels.key(bevy_egui::egui::Key::Enter);
        assert_eq!(place(panels.game()), Some((1, false)));
    }
}
