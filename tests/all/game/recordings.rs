//! A recording in the window.

use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, FileCommand};
use qgrid::game::editor::EditCommand;
use qgrid::game::playback::Pause;
use qgrid::learn::Settings;
use qgrid::level::Edit;
use qgrid::run::{Breakpoints, Fired, RecordedStep, Target};

use super::harness::Panels;
use super::links::{link_of, opened};
use crate::recordings::student::{Habit, Student};
use crate::recordings::{LAKE, on_lake, tables};
use crate::support::{CLASSIC, assert_has};

fn playing(student: &Student) -> Panels {
    let mut panels = Panels::new(CLASSIC);
    let path = panels.game().folder.path("mine.qrun");
    student.save(&path).unwrap();
    panels.game().send(Command::File(FileCommand::Leave(Departure::Open(path))));
    panels.settle();
    panels
}

fn moment(panels: &mut Panels) -> u64 {
    panels.game().scene().progress.moment()
}

#[test]
fn m_goes_to_the_first_mistake_and_shows_both_values() {
    let student = on_lake(Habit::IgnoresEndings, 500);
    let (mut panels, mistake) = (playing(&student), student.report().mistakes.remove(0));
    panels.says(&["A recording of your loop. It follows Q-learning, with α 0.5 and γ 0.9", "Step 0 of 500 recorded"]);
    panels.press("m");
    assert_eq!(panels.game().place(), (mistake.episode, mistake.step));
    panels.says(&["The rule gives 0.5, but the table got 0.95.", "0.5 = 1 + 0.5 × [0 + 0.9 × 0 − 1]", "the loop took"]);
    panels.says(&[mistake.message.lines().last().unwrap()]);
    assert!(!["seed", "ε", "explored"].iter().any(|word| panels.text().contains(word)), "{}", panels.text());

    assert!(panels.game().scene().findings().next().is_none());

    panels.click("To start");
    panels.press("n");
    panels.says(&["[state 0] the loop took", "0.95 = 1 + 0.5 × [0 + 0.9 × 1 − 1]"]);
    panels.click(&format!("Go to episode {}, step {}", mistake.episode, mistake.step));
    assert_eq!(moment(&mut panels), mistake.moment);
    let mut linked = opened(&link_of(panels.game()));
    assert!(linked.run() == panels.game().run());
}

#[test]
fn an_unknown_rule_has_its_changes_listed_and_a_slip_is_not_guessed() {
    let mut panels =
        playing(&Student::on_table(tables::lake(&LAKE, 1.0 / 3.0, [1.0, 0.0, 0.0]), &LAKE, Habit::LooksBack, 300));
    let steps = panels.game().scene().recording.unwrap().steps().to_vec();
    // In the corner, going left and slipping up both lead nowhere.
    let bumps = |step: &RecordedStep| (step.state, step.action.index(), step.next) == (0, 0, 0);
    let bump =
        1 + steps.windows(2).position(|two| two[0].close.is_none() && !bumps(&two[0]) && bumps(&two[1])).unwrap();
    assert!(panels.game().scene().findings().next().is_none());
    panels.game().go_to(Target::moment(bump as u64 + 1));
    panels.press("m");
    panels.says(&["a rule that I do not know", "No formula is shown", "It was then at", "No mistake was found"]);
    panels.says(&["Q[0, 0]: ", "which may not be its own"]);
    assert!(!panels.text().contains("← Q(s,a)"));
}

#[test]
fn every_way_forward_stops_at_the_end_with_the_loops_table() {
    let student = on_lake(Habit::Sarsa, 203);
    let mut panels = playing(&student);
    let game = panels.game();
    game.send(Command::SetStops(Breakpoints { enters: Some(8), ..Breakpoints::default() }));
    game.press("f Space");
    game.until_at_rest();
    let entry = student.recorder.recording().steps.iter().position(|step| step.next == 8).unwrap() as u64 + 1;
    assert_eq!(
        (game.scene().playback.pause, game.scene().progress.moment()),
        (Some(Pause::Breakpoint(Fired::Entered(8))), entry)
    );
    game.send(Command::SetStops(Breakpoints::default()));
    for keys in ["Space", "Space", "n", "e", "b n", "b b f Space", "v v v v v v v"] {
        panels.press(keys);
        assert_eq!((moment(&mut panels), panels.game().scene().q.values(0)), (203, &student.q[0][..]), "{keys}");
        assert!(panels.game().scene().journal.taken.is_some());
    }
    panels.press("Shift+r");
    panels.game().send(Command::Select(Some(0)));
    let last = *panels.game().scene().selection.values.last().unwrap();
    assert_eq!((last.0, &last.1[..]), (203, &student.q[0][..]));
    panels.game().go_to(Target::moment(u64::MAX));
    panels.settle();
    panels.says(&["The recording ends here."]);
}

#[test]
fn it_cannot_branch_and_says_when_it_is_left() {
    let student = on_lake(Habit::QLearning, 200);
    let mut panels = playing(&student);
    let game = panels.game();
    game.press("n");
    let (before, settings) = (game.run(), Settings { alpha: 0.3, ..*game.scene().settings });
    for keys in ["Down", "r"] {
        game.press(keys);
        assert_eq!(game.scene().notice.unwrap().text, Command::REFUSAL);
    }
    game.send(Command::Tune(Box::new(settings)));
    game.press("2 4 1");
    assert!(game.run() == before);

    let edit = Command::Edit(EditCommand::Make(Edit::Text(CLASSIC.into())));
    for (tab, command) in [("3", Command::DebugRun(Box::new(settings))), ("4", edit)] {
        let mut panels = playing(&student);
        panels.press(tab);
        panels.game().send(command);
        if panels.game().scene().recording.is_some() {
            panels.press("1");
        }
        assert!(panels.game().scene().recording.is_none());
        assert_has(&panels.game().scene().notice.unwrap().text, "now a run of qgrid's own agent");
    }
}
