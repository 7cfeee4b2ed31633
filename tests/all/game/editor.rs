//! Building a level with the editor's own controls.

use bevy_egui::egui::vec2;
use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, FileCommand, Question};
use qgrid::game::tabs::Tab;
use qgrid::grid::Act;
use qgrid::ui::screen::Screen;

use super::harness::Panels;

fn editing(text: &str) -> Panels {
    let mut panels = Panels::new(text);
    // Tall enough to reach every control without scrolling.
    panels.0.set_size([1280.0, 1600.0].into());
    panels.press("4");
    panels
}

/// Clicks a cell, a little to the right of its middle.
fn click_cell(panels: &mut Panels, place: usize) {
    let rect = panels.game().app.world().resource::<Screen>().viewport.rect(place);
    panels.click_at(rect.center() + vec2(rect.width() / 4.0, 0.0));
    panels.settle();
}

fn map(panels: &mut Panels) -> String {
    panels.game().scene().rules().map.iter().collect()
}

#[test]
fn each_brush_paints_and_is_undone_in_one_step() {
    let text = r#"(map: ["S..........G"])"#;
    let mut panels = editing(text);
    for (place, brush) in (1..).zip(["Wall", "Ice", "Wind", "Coin", "Key", "Door", "Cliff", "Fence", "Teleport"]) {
        panels.click(brush);
        click_cell(&mut panels, place);
    }
    panels.says(&["Now click where it leads"]);
    click_cell(&mut panels, 10);
    assert_eq!(map(&mut panels), "S#~^$kDC|AaG");
    (0..9).for_each(|_| panels.press("Ctrl+z"));
    assert_eq!(panels.game().scene().draft.text(), text);
}

#[test]
fn the_board_and_its_values_follow_the_map_that_is_painted() {
    let mut panels = editing(r#"(map: ["S.G", "..."])"#);
    panels.click("Changes of map");
    panels.click("Add a change");
    click_cell(&mut panels, 1);
    assert_eq!(map(&mut panels), "S#G...");
    panels.says(&["The start is worth 72.9."]);
    panels.click("at first");
    assert_eq!(map(&mut panels), "S.G...");
    panels.says(&["The start is worth 90."]);
    panels.click("Remove");
    assert!(!panels.game().scene().has_unsaved_edits());
}

#[test]
fn a_passenger_brings_its_actions_and_a_brush_for_each_stop() {
    let mut panels = editing(r#"(map: ["S.."], actions: [Left, Right])"#);
    for label in ["Actions", "+ stay", "Later", "Passenger", "Carry a passenger between stops"] {
        panels.click(label);
    }
    for (place, stop) in [(1, "Stop R"), (2, "Stop B")] {
        panels.says(&["Not a level yet"]);
        panels.click(stop);
        click_cell(&mut panels, place);
    }
    panels.press("Ctrl+s");
    let saved = crate::support::level(&panels.game().folder.read("level.ron")).rules;
    assert_eq!(saved.actions, [Act::Right, Act::Left, Act::Stay, Act::PickUp, Act::DropOff]);
    assert_eq!((saved.map, saved.passenger.unwrap().stops), (vec!['S', 'R', 'B'], "RB".into()));
}

#[test]
fn new_asks_about_unsaved_edits_and_opens_under_edit() {
    let mut panels = editing(r#"(map: ["S.G", "..."])"#);
    click_cell(&mut panels, 1);
    panels.press("1");
    panels.game().send(Command::File(FileCommand::Leave(Departure::New)));
    assert_eq!(panels.game().scene().dialog.question, Some(Question::SaveFirst));
    panels.settle();
    panels.click("Save");
    panels.says(&["New level", "not in a file yet"]);
    assert_eq!(panels.game().scene().tab, Tab::Edit);
    assert_eq!(panels.game().folder.read("level.ron"), r#"(map: ["S#G", "..."])"#);
}
