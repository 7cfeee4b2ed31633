//! What the panels say and do.

use bevy_egui::egui::{self, Color32, Rgba};
use egui_kittest::kittest::Queryable;
use qgrid::drawing::palette;
use qgrid::game::Command;
use qgrid::game::editor::EditCommand;
use qgrid::learn::Algorithm;
use qgrid::level::Edit;
use qgrid::ui::theme::{self, Hue};
use qgrid::words::{count, number};

use super::harness::Panels;
use crate::support::{CHANCY, CLASSIC, assert_has, project_file};

#[test]
fn an_update_is_explained_in_its_real_numbers() {
    let mut panels = Panels::new(r#"(map: ["S.G"], step_reward: -1, learning: (alpha: 0.5))"#);
    panels.press("Right Right");
    panels.says(&[
        "At (0, 1) you chose right.",
        "ended on a goal",
        "50 = 0 + 0.5 × [100 + 0.9 × 0 − 0]",
        "the episode ended",
    ]);
    panels.press("Right");
    panels.says(&["21.75 = -0.5 + 0.5 × [-1 + 0.9 × 50 − (-0.5)]", "is the largest value at (0, 1)"]);
}

#[test]
fn a_tie_a_slip_a_cut_and_a_replaced_action_are_each_named() {
    let cases = [
        (r#"(map: ["S.G"], learning: (epsilon: 0))"#, "n", "from a tie for best among 4 actions"),
        (r#"(map: ["S.G"], learning: (epsilon: 1))"#, "n", "it explored"),
        (r#"(map: ["S.G"], slip: Sideways(1))"#, "Down", "It slipped"),
        (r#"(map: ["S.G"], learning: (max_steps: 1))"#, "Right", "A cut is no ending"),
        (
            r#"(map: ["S.G"], learning: (algorithm: Sarsa, epsilon: 0))"#,
            "Right Right Right Down",
            "replaced its pending action, right",
        ),
    ];
    for (text, keys, words) in cases {
        let mut panels = Panels::new(text);
        panels.press(keys);
        panels.says(&[words]);
    }
}

#[test]
fn buttons_do_what_their_keys_do() {
    let mut panels = Panels::new(CLASSIC);
    let places = ["→", "Step", "Back", "Restart", "Forget"].map(|label| {
        panels.click(label);
        panels.game().place()
    });
    assert_eq!(places, [(1, 1), (1, 2), (1, 1), (2, 0), (1, 0)]);
    panels.click("?");
    panels.says(&["Shift+R", "One step back"]);
}

#[test]
fn a_finished_run_is_graded_and_its_table_and_findings_are_shown() {
    let mut panels = Panels::new(&CLASSIC.replace("1000", "300"));
    panels.press("f Space");
    panels.says(&["Finished 300 episodes", "Greedy policy is optimal: 59.05; best possible 59.05"]);
    panels.0.get_by_label_contains("Findings (").click();
    panels.settle();
    panels.says(&["because α is as small as 0.01"]);
    panels.click("Q-table");
    panels.says(&["(4, 4): "]);
}

#[test]
fn a_breakpoint_is_ticked_and_says_that_it_fired() {
    let mut panels = Panels::new(CLASSIC);
    panels.click("Stops");
    panels.click("Stop at the first reward");
    panels.press("f Space");
    panels.says(&["Stopped: the first reward was found."]);
}

#[test]
fn a_selected_cell_shows_its_exact_values_and_its_outcomes() {
    let mut panels = Panels::new(r#"(map: ["SG"], slip: Sideways(0.2), learning: (gamma: 0))"#);
    panels.game().send(Command::Select(Some(0)));
    panels.click("Cell");
    panels.says(&["exact Q*", "\n80\n", "80% to (0, 1), pays 100, ends"]);
}

#[test]
fn a_cell_that_no_start_leads_to_is_named_and_a_teleport_is_not_taken_for_one() {
    let open = r#"(map: ["ST#a."], tiles: {'T': (effect: Teleport('a')), 'a': ()})"#;
    assert!(!Panels::new(open).text().contains("out of reach"));
    let mut panels = Panels::new(&open.replace("a.", "a#."));
    panels.game().send(Command::Select(Some(5)));
    panels.click("Cell");
    panels.says(&["out of reach\n", "(0, 5) is out of reach"]);
}

#[test]
fn a_typed_seed_begins_the_run_again() {
    let mut panels = Panels::new(CLASSIC);
    panels.press("n");
    panels.click("Settings");
    panels.type_in("Seed", "7");
    panels.key(egui::Key::Escape);
    assert_eq!((panels.game().scene().settings.seed, panels.game().place()), (0, (1, 1)));
    panels.type_in("Seed", "7");
    panels.key(egui::Key::Enter);
    assert_eq!((panels.game().scene().settings.seed, panels.game().place()), (7, (1, 0)));
}

#[test]
fn a_typed_number_counts_however_its_field_is_left() {
    let mut panels = Panels::new(CLASSIC);
    for (text, episodes, elsewhere) in [("2,000", 2000, "This run"), ("30", 30, "Plan")] {
        panels.click("Settings");
        panels.type_in("Episodes", text);
        panels.click(elsewhere);
        assert_eq!(panels.game().scene().settings.episodes, episodes);
    }
    panels.type_in("γ", "0.75");
    panels.press("Ctrl+s");
    assert_has(&panels.game().folder.read("level.ron"), "gamma: 0.75, epsilon: 0.1, episodes: 30");
}

#[test]
fn a_decimal_comma_in_the_editor_is_refused_with_what_to_write() {
    let mut panels = Panels::new(r#"(map: ["S.G"], step_reward: -7)"#);
    panels.press("4");
    let mut type_over = |old: &str, new: &str| {
        panels.0.get_all_by_value(old).next().unwrap().click();
        panels.settle();
        panels.0.event(egui::Event::Text(new.into()));
        panels.settle();
        panels.click("Learn");
        let text = panels.text();
        panels.press("4");
        (panels.game().scene().world.grid().rules().step_reward, text)
    };
    let (reward, text) = type_over("-7", "-2,5");
    assert!(reward == -7.0 && text.contains("-2.5"), "{text}");
    assert_eq!(type_over("-7", "-2.5").0, -2.5);
}

#[test]
fn the_editor_names_its_own_controls() {
    let mut panels = Panels::new(r#"(map: ["S.G"])"#);
    panels.press("4");
    let start = qgrid::grid::Cell::default();
    panels.game().send(Command::Edit(EditCommand::Make(Edit::Paint(start, start, '.'))));
    panels.settle();
    panels.says(&["the map has no start: paint one with the Start brush"]);
}

#[test]
fn the_banner_gives_the_place_and_the_cause() {
    let mut panels = Panels::new(CLASSIC);
    panels.game().folder.write("level.ron", CLASSIC.replace("XG", "Xg"));
    panels.game().until("the error", |scene| scene.file.error.is_some());
    panels.settle();
    panels.says(&["watching", "level.ron:6:12", "did you mean 'G'?"]);
}

#[test]
fn a_plan_explains_a_backup() {
    let mut panels = Panels::new(r#"(map: ["S.G"])"#);
    panels.press("2 n n");
    panels.says(&["Sweep 2", "right: 90 = 1 [0 + 0.9 × 100]"]);
}

#[test]
fn a_compared_run_opens_in_the_debugger() {
    let mut panels = Panels::new(&std::fs::read_to_string(project_file("assets/levels/cliff.ron")).unwrap());
    panels.press("3");
    panels.says(&["--algorithm q-learning,sarsa --runs 100", "median greedy value"]);
    panels.click("Debug SARSA");
    panels.says(&["SARSA, α 0.5", "Best ε-soft policy"]);
}

#[test]
fn a_new_tile_becomes_the_brush() {
    let mut panels = Panels::new(CLASSIC);
    panels.press("4");
    panels.click("New tile");
    assert_eq!(panels.game().scene().viewing.brush, qgrid::level::Brush::Paint('A'));
    panels.says(&["unsaved edits", "Effect"]);
}

#[test]
fn every_algorithm_explains_itself_in_every_view_at_any_size() {
    for algorithm in Algorithm::ALL {
        let mut panels = Panels::new(&CHANCY.replace("learning: (", &format!("learning: (algorithm: {algorithm:?}, ")));
        panels.press("e e e");
        panels.says(&[" ← ", "The target was"]);
        for (size, keys) in
            [(1.0, "v"), (170.0, "v n"), (300.0, "v 2"), (200.0, "3"), (250.0, "4"), (3000.0, "1 v"), (900.0, "v v")]
        {
            panels.0.set_size([size, size * 0.8].into());
            panels.press(keys);
        }
        panels.says(&[algorithm.about().title]);
    }
}

#[test]
fn text_keeps_a_contrast_of_four_and_a_half_to_one() {
    // The luminance and the ratio of WCAG 2.
    let luminance = |colour: Color32| {
        Rgba::from(colour).to_array().iter().zip([0.2126, 0.7152, 0.0722]).map(|(a, b)| a * b).sum::<f32>()
    };
    let check = |ink: Color32, paper: Color32| {
        let ratio = (luminance(ink) + 0.05) / (luminance(paper) + 0.05);
        assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink:?} on {paper:?}");
    };
    for palette in [&palette::LIGHT, &palette::DARK] {
        let signs = [palette::ICE, palette::WIND, palette::PORTAL];
        let floors =
            [palette::GOAL, palette::TRAP, palette::COIN].into_iter().chain(signs).map(|it| palette.washed(it));
        let plain = Vec::from_iter(floors.chain([palette.floor, palette.untried, palette.path, palette.backdrop]));
        let tints = [-1.0, 1.0].map(|share| palette.tint(palette.floor, share));
        for paper in plain.iter().copied().chain(tints).chain(signs.map(|it| palette.watermark(it))) {
            [palette.ink, palette.faint_ink].into_iter().for_each(|ink| check(ink, paper));
        }
        plain.iter().for_each(|&paper| check(palette.quiet_ink, paper));
        Hue::ALL.into_iter().for_each(|hue| check(palette.hue(hue), palette.floor));
    }
    for is_dark in [false, true] {
        let visuals = theme::visuals(is_dark);
        for ink in
            Hue::ALL.map(|hue| hue.colour(is_dark)).into_iter().chain([visuals.text_color(), visuals.weak_text_color()])
        {
            [visuals.panel_fill, visuals.extreme_bg_color, palette::Palette::of(is_dark).backdrop]
                .into_iter()
                .for_each(|paper| check(ink, paper));
        }
    }
}

#[test]
fn a_click_on_a_curve_goes_to_the_episode_that_its_tooltip_names() {
    let mut panels = Panels::new(&CLASSIC.replace("1000", "3000"));
    panels.press("f Space");
    let below = panels.0.get_by_label("Return and length").rect().left_bottom();
    for offset in [70.0, 133.0, 251.0] {
        let place = below + egui::vec2(offset, 40.0);
        panels.0.hover_at(place);
        panels.0.run_steps(6);
        let text = panels.text();
        let named = text.split_once("At episode ").unwrap().1.split_once(':').unwrap().0;
        let named: u64 = named.replace(',', "").parse().unwrap();
        // 3,000 episodes are drawn eight to a point.
        assert_has(&text, &format!("the mean of episodes {} to {}", count(named - 7), count(named)));
        panels.click_at(place);
        panels.settle();
        assert_eq!(panels.game().place().0, named);
    }
}

#[test]
fn a_remedy_is_a_button_that_gives_what_its_trial_gave() {
    let maze = std::fs::read_to_string(project_file("assets/levels/maze.ron")).unwrap();
    let mut panels = Panels::new(&maze.replace("DynaQ", "DoubleQ"));
    panels.press("f Space");
    panels.0.get_by_label_contains("Findings (").click();
    panels.settle();
    let scene = panels.game().scene();
    let (before, remedy) =
        (scene.standing.known().unwrap().grade.value, scene.findings().next().unwrap().remedies[0].clone());
    panels.click(&remedy.change.label());
    let after = panels.game().scene().standing.known().unwrap().grade.value;
    assert!(after > before);
    assert_has(&remedy.result, &number(after));
}

#[test]
fn a_remedy_for_the_level_is_an_edit_that_can_be_undone() {
    let mut panels = Panels::new(r#"(map: ["S...G"], tiles: {'G': (reward: 1)}, step_reward: -1, bump_reward: 0)"#);
    panels.press("4");
    let label =
        panels.game().scene().preview.as_ref().unwrap().as_ref().unwrap().findings[0].remedies[0].change.label();
    panels.click(&label);
    assert!(!panels.text().contains("never finishes"));
    panels.press("Ctrl+z");
    panels.says(&["never finishes"]);
}

#[test]
fn the_text_of_a_level_takes_effect_as_it_is_typed_and_shows_its_mistakes() {
    let mut panels = Panels::new(r#"(map: ["S.G"])"#);
    panels.press("4");
    panels.click("Text");
    panels.0.get_by_role(egui::accesskit::Role::MultilineTextInput).click();
    panels.settle();
    panels.key(egui::Key::ArrowLeft);
    panels.0.event(egui::Event::Text(", slip: 0.5".into()));
    panels.settle();
    panels.says(&["Line 1, column 22: `slip` cannot be `0.5`", "Sideways(0.5)", "unsaved edits"]);
    panels.press("Ctrl+s");
    panels.says(&["Not saved, because the text has a mistake"]);

    let text = r#"(map: ["S.G"], learning: (gamma: 0.5)) // mine"#;
    panels.game().send(Command::Edit(EditCommand::Make(Edit::Text(text.into()))));
    panels.settle();
    panels.says(&["at γ 0.5. The start is worth 50."]);
    panels.press("Ctrl+s");
    assert_eq!(panels.game().folder.read("level.ron"), text);
    assert!(!panels.game().scene().has_unsaved_edits());
}
