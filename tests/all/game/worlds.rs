//! The window on levels with facts, other actions and changes of map.

use bevy::ecs::system::RunSystemOnce;
use egui_kittest::kittest::Queryable;
use qgrid::game::Command;
use qgrid::game::documents::requests::{Departure, FileCommand};
use qgrid::game::level::Flags;
use qgrid::game::playback::PlaybackCommand;
use qgrid::game::sharing::OnScreen;
use qgrid::game::view::ViewCommand;
use qgrid::grid::Act;
use qgrid::learn::Learner;
use qgrid::run::{Target, Until};

use super::Game;
use super::harness::Panels;
use crate::support::{CLASSIC, Folder};

const KEY: &str = r#"(map: ["kSDG"], tiles: {'k': (gives: "key"), 'D': (needs: "key")})"#;
const CAB: &str = r#"(map: ["ASB"], step_reward: -1, actions: [Left, Right, PickUp, DropOff],
    passenger: (stops: "AB", delivery_reward: 20, mistake_reward: -10))"#;
const COINS: &str = r#"(map: ["ccccc", "..S.G"], tiles: {'c': (reward: 1, once: true)})"#;
const SHIFTING: &str = r#"(map: ["S..G"], changes: [(at_step: 2, map: ["S.#G"]), (at_step: 3, map: ["S..G"])])"#;

fn act(panels: &mut Panels, acts: &[Act]) {
    acts.iter().for_each(|&act| panels.game().send(Command::Playback(PlaybackCommand::Act(act))));
    panels.settle();
}

fn facts_on_board(game: &Game) -> String {
    game.scene().world.grid().facts_name(game.scene().facts())
}

#[test]
fn the_board_follows_the_agent_to_the_key_until_other_facts_are_chosen() {
    let mut panels = Panels::new(KEY);
    let without = facts_on_board(panels.game());
    act(&mut panels, &[Act::Right]);
    panels.says(&["It found the door closed for want of the key"]);
    act(&mut panels, &[Act::Left]);
    panels.says(&["It came to (0, 0), picked up the key and was paid", "The next state is (0, 0) with the key."]);
    assert_eq!(facts_on_board(panels.game()), "with the key");
    panels.click(&without);
    act(&mut panels, &[Act::Right]);
    assert_eq!(facts_on_board(panels.game()), without);
    panels.says(&["At (0, 0) with the key, you chose right."]);
    panels.click("Follow the agent");
    assert_eq!(facts_on_board(panels.game()), "with the key");
}

#[test]
fn one_click_uses_up_any_coin_and_a_link_keeps_the_choice() {
    let mut panels = Panels::new(COINS);
    panels.click("The coin at (0, 3) is there");
    panels.click("The coin at (0, 1) is there");
    let used = |game: &Game| {
        let facts = game.scene().world.grid().facts(game.scene().facts());
        Vec::from_iter(facts.used.iter().map(|cell| cell.col))
    };
    assert_eq!(used(panels.game()), [1, 3]);
    let link = panels.game().app.world_mut().run_system_once(|it: OnScreen| it.fragment().unwrap()).unwrap();
    let mut other = Game::new(CLASSIC);
    other.send(Command::File(FileCommand::Leave(Departure::to(format!("https://example.org/{link}").into()))));
    other.until_at_rest();
    assert_eq!(used(&other), [1, 3]);
}

#[test]
fn every_tab_and_panel_can_show_any_facts_and_ignores_those_that_do_not_exist() {
    for level in [KEY, CAB, COINS, SHIFTING] {
        let mut panels = Panels::new(level);
        panels.press("e");
        for facts in [1, usize::MAX] {
            panels.game().send(Command::Select(Some(1)));
            panels.game().send(Command::View(ViewCommand::Facts(Some(facts))));
            panels.press("2 n");
            panels.says(&["The backup of ("]);
            ["4", "1"].into_iter().for_each(|tab| panels.press(tab));
            ["Q-table", "Cell", "Stops", "This run"].into_iter().for_each(|panel| panels.click(panel));
            let scene = panels.game().scene();
            assert!(scene.facts() < scene.world.grid().fact_sets());
        }
    }
}

#[test]
fn a_ride_is_told_from_mistake_to_delivery() {
    let mut panels = Panels::new(CAB);
    let scene = panels.game().scene();
    let ride = scene.world.grid().facts(scene.facts()).passenger.unwrap();
    let (there, back) = if ride.at == Some('A') { (Act::Left, Act::Right) } else { (Act::Right, Act::Left) };
    panels.press("t");
    panels.says(&["It made a mistake, as no passenger waits here, and was paid -10."]);
    act(&mut panels, &[there, Act::PickUp]);
    panels.says(&["It took the passenger aboard and was paid -1."]);
    panels.press("d");
    panels.says(&["It left the passenger at", "which is not their destination"]);
    act(&mut panels, &[Act::PickUp, back, back]);
    panels.click("Drop off");
    panels.says(&[&format!("It delivered the passenger to {}, ended the episode and was paid 20.", ride.destination)]);
}

#[test]
fn each_action_has_a_key_and_only_the_levels_own_do_anything() {
    let all = "[Up, Down, Left, Right, UpLeft, UpRight, DownLeft, DownRight, Stay]";
    for (key, place) in [("u", 0), ("i", 2), ("j", 6), ("k", 8), ("s", 4)] {
        let mut game = Game::new(&format!(r#"(map: ["...", ".S.", "..."], actions: {all})"#));
        game.press(key);
        assert_eq!((game.place(), game.scene().agent()), ((1, 1), place), "{key}");
    }
    let mut panels = Panels::new(r#"(map: ["S.G"], actions: [Left, Right])"#);
    panels.press("Down u s t d");
    act(&mut panels, &[Act::Up]);
    assert_eq!(panels.game().place(), (1, 0));
    assert!(panels.0.query_by_label("→").is_some() && panels.0.query_by_label("↓").is_none());
}

#[test]
fn a_fence_and_a_coin_are_named() {
    let mut panels = Panels::new(r#"(map: ["fSc"], tiles: {'f': (fence: [Right]), 'c': (reward: 5, once: true)})"#);
    act(&mut panels, &[Act::Left]);
    panels.says(&["It was stopped by a fence"]);
    act(&mut panels, &[Act::Right]);
    panels.says(&["It came to (0, 2), took the coin and was paid 5."]);
}

#[test]
fn a_gust_is_told_at_the_strength_that_it_had() {
    let mut panels = Panels::new(r#"(map: [".", ".", "w"], tiles: {'w': (start: true, wind: Up(1), gusty: true)})"#);
    let mut rows = std::collections::BTreeSet::new();
    for _ in 0..20 {
        panels.press("r Right");
        let row = panels.game().scene().agent();
        panels.says(&[["by a gust of 2, came to (0, 0)", "by a wind of 1, came to (1, 0)", "met a lull"][row]]);
        rows.insert(row);
    }
    assert_eq!(rows.len(), 3);
}

#[test]
fn a_change_of_map_is_announced_on_its_step_and_not_before() {
    let mut panels = Panels::new(SHIFTING);
    panels.press("Right Right");
    panels.says(&[
        "The map has just changed, at step 2.",
        "It came to (0, 2) and was paid",
        "Then the map changed under it, so it was put on (0, 0).",
    ]);
    panels.press("b");
    assert!(!panels.text().contains("changed,") && !panels.text().contains("map changed"));
}

#[test]
fn the_systems_and_full_speed_cross_a_change_as_the_library_does_and_the_exact_answer_follows() {
    let text = r##"(map: ["S..G", "...."], changes: [(at_step: 6, map: ["S##G", "...."])],
        learning: (algorithm: DynaQ, gamma: 0.5))"##;
    let (mut game, mut run) = (Game::new(text), crate::support::run(text));
    let best = |game: &mut Game| {
        game.until_at_rest();
        game.scene().solution().unwrap().values.start()
    };
    (0..12).for_each(|_| game.press("n"));
    run.train(Until::steps(12));
    assert!(game.run() == run);
    assert_eq!(best(&mut game), 100.0 / 16.0);
    game.go_to(Target::moment(5));
    assert_eq!(best(&mut game), 100.0 / 4.0);
    game.go_to(Target::moment(500));
    run.train(Until::steps(500));
    assert!(game.run() == run);
    assert_eq!(best(&mut game), 100.0 / 16.0);
}

#[test]
fn an_edit_keeps_the_model_with_the_table_and_the_actions_of_a_flag() {
    let text = r#"(map: ["S..G", "...."], learning: (algorithm: DynaQ))"#;
    let flags = Flags { actions: "right,down,up".parse().ok(), ..Flags::default() };
    let mut game = Game::in_folder(Folder::with_level(text).into(), flags);
    game.send(Command::KeepTable(true));
    game.go_to(Target::episodes(20));
    let model = game.scene().learner.internals().summary;
    assert_ne!(model, "a model of 0 tried actions");
    game.folder.write("level.ron", text.replace("S..G", "S.#G"));
    game.until("the reload", |scene| scene.rules().map.contains(&'#'));
    assert_eq!(game.scene().learner.internals().summary, model);
    assert_eq!(game.scene().rules().actions, [Act::Right, Act::Down, Act::Up]);
}
