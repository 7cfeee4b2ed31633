//! Opening a policy or a Q-table in the window.

use qgrid::drawing::shown::Shown;
use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, FileCommand};

use super::harness::Panels;

const LEVEL: &str =
    r#"(map: ["S..", ".#G"], tiles: {'G': (reward: -1, effect: End)}, step_reward: -1, learning: (gamma: 1))"#;

fn open(panels: &mut Panels, name: &str, text: &str) {
    let path = panels.game().folder.write(name, text);
    panels.game().send(Command::File(FileCommand::Leave(Departure::Open(path))));
    panels.game().until("the grade", |scene| scene.submitted.is_none_or(|file| file.graded.is_some()));
    panels.settle();
}

#[test]
fn an_opened_policy_is_graded_and_shown_and_the_run_stays() {
    let mut panels = Panels::new(LEVEL);
    panels.press("n n n");
    let before = panels.game().run().q().clone();
    open(&mut panels, "ada.txt", ">>v\nv#G");
    panels.says(&["ada.txt", "optimal from the start: worth -3", "× marks 1 wrong cell"]);
    assert!(matches!(panels.game().scene().shown, Some(Shown::Submitted(_))));

    open(&mut panels, "gym.csv", "2,2,1,3,0,0");
    panels.says(&["may never end", "scores -3 with its actions in the order of Gymnasium's FrozenLake"]);
    panels.click("Close file");
    assert!(matches!(panels.game().scene().shown, Some(Shown::Learned(_))));
    assert_eq!(panels.game().run().q(), &before);
}

#[test]
fn a_file_that_does_not_fit_says_why_and_another_level_closes_one_that_does() {
    let mut panels = Panels::new(LEVEL);
    open(&mut panels, "short.csv", "1,2,3");
    panels.says(&["short.csv cannot be graded on this level", "a Q-table here has 6 × 4"]);
    open(&mut panels, "ada.txt", ">>v\n^#G");
    open(&mut panels, "other.txt", r#"(name: "Other", map: ["S..", "..G"])"#);
    assert!(panels.game().scene().submitted.is_none() && panels.game().scene().level.name == "Other");
}
