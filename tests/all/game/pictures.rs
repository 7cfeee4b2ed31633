//! What the window puts in a picture, and what it hides for a presentation.

use qgrid::game::Command;
use qgrid::ui::screen::Screen;

use super::harness::Panels;
use crate::pictures::texts;
use crate::support::assert_has;

const CORRIDOR: &str = r#"(name: "Hall", about: "Go right.", map: ["S.G"], tiles: {'G': (reward: 10)}, step_reward: -1,
    learning: (alpha: 0.5, gamma: 0.9))"#;

fn picture(panels: &mut Panels) -> String {
    let mut svg = Vec::new();
    qgrid::ui::picture::of_board(&panels.game().scene(), 800).write(qgrid::picture::Format::Svg, &mut svg).unwrap();
    String::from_utf8(svg).unwrap()
}

#[test]
fn a_picture_shows_the_step_and_not_the_selection() {
    let mut panels = Panels::new(CORRIDOR);
    panels.press("Right");
    let plain = picture(&mut panels);
    assert_has(&texts(&plain).join("|"), "|-0.50|");
    assert_has(&texts(&plain).join(" "), "Learned Q at episode 1, step 1: Q-learning, α 0.5");
    panels.game().send(Command::Select(Some(1)));
    panels.settle();
    assert_eq!(picture(&mut panels), plain);
}

#[test]
fn presenting_hides_the_panel_and_the_answer() {
    let mut panels = Panels::new(CORRIDOR);
    panels.press("Right");
    let telling = ["best possible 8", "not optimal", "greedy path", "Go right."];
    panels.says(&telling);
    panels.press("h");
    assert!(telling.iter().all(|words| !panels.text().contains(words)), "{}", panels.text());
    panels.press("4");
    assert!(!texts(&picture(&mut panels)).contains(&"8".into()));
    panels.press("h");
    assert!(texts(&picture(&mut panels)).contains(&"8".into()));
}

#[test]
fn hovering_gives_the_digits_of_the_number_on_the_board() {
    let mut panels = Panels::new(&CORRIDOR.replace("reward: 10", "reward: 4e-12"));
    panels.press("2 n");
    let cell = panels.game().app.world().resource::<Screen>().viewport.centre(1);
    panels.0.hover_at(cell - bevy_egui::egui::Vec2::splat(5.0));
    panels.0.step();
    panels.0.hover_at(cell);
    panels.0.run_steps(10);
    panels.says(&["The latest sweep at (0, 1): 4e-12"]);
}
