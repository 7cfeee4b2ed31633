//! Links, and the query of a page's address.

use bevy::ecs::system::RunSystemOnce;
use qgrid::game::documents::requests::{Departure, Document, FileCommand, Question};
use qgrid::game::editor::EditCommand;
use qgrid::game::link::Link;
use qgrid::game::sharing::OnScreen;
use qgrid::game::tabs::Tab;
use qgrid::game::view::View;
use qgrid::game::{Command, query};
use qgrid::learn::{Algorithm, Field, Overrides, Settings, Value};
use qgrid::level::Edit;
use rand::RngExt;

use super::Game;
use crate::support::{CHANCY, CLASSIC, assert_has, dice, pick, project_file};

pub fn link_of(game: &mut Game) -> String {
    let fragment = game.app.world_mut().run_system_once(|on_screen: OnScreen| on_screen.fragment().unwrap());
    format!("https://example.org/qgrid/{}", fragment.unwrap())
}

fn follow(game: &mut Game, link: &str) {
    game.send(Command::File(FileCommand::Leave(Departure::to(link.into()))));
    game.until_at_rest();
}

pub fn opened(link: &str) -> Game {
    let mut game = Game::new(CLASSIC);
    follow(&mut game, link);
    game
}

#[test]
fn a_link_shows_the_very_same_step_after_any_mix_of_keys_and_settings() {
    let rng = &mut dice(12);
    for algorithm in Algorithm::ALL {
        let mut game = Game::new(&CHANCY.replace("learning: (", &format!("learning: (algorithm: {algorithm:?}, ")));
        for round in 0..40 {
            game.press(pick(rng, &["n", "n", "b", "e", "r", "Down", "Right", "v"]));
            if round % 15 == 0 {
                game.send(Command::Tune(Box::new(Settings {
                    alpha: rng.random(),
                    episodes: 70 + round,
                    ..*game.scene().settings
                })));
            }
        }
        let mut other = opened(&link_of(&mut game));
        assert!(other.run() == game.run(), "{algorithm:?}");
        let [ours, theirs] = [game.scene(), other.scene()].map(|it| (it.title(), it.viewing.view, it.journal.clone()));
        assert_eq!(ours, theirs);
    }
}

#[test]
fn a_link_holds_a_run_that_was_opened_from_a_file() {
    let mut game = Game::new(CHANCY);
    game.press("e e");
    game.send(Command::File(FileCommand::Write(Document::Run, game.folder.path("run.qrun"))));
    game.send(Command::File(FileCommand::Leave(Departure::Open(game.folder.path("run.qrun")))));
    game.press("n Right");
    assert!(opened(&link_of(&mut game)).run() == game.run());
}

#[test]
fn a_link_holds_a_plan_a_comparison_and_a_draft() {
    let mut game = Game::new(CHANCY);
    game.press("2 n n n");
    game.until_at_rest();
    let other = opened(&link_of(&mut game));
    assert_eq!((other.scene().tab, other.scene().planning.sweeps()), (Tab::Plan, 3));

    game.press("3");
    game.send(Command::Design(qgrid::game::comparison::Design {
        runs: 7,
        ..game.scene().comparison.design.clone().unwrap()
    }));
    game.until_at_rest();
    let summaries = |game: &Game| game.scene().comparison.results.as_ref().unwrap().clone();
    assert_eq!(summaries(&opened(&link_of(&mut game))), summaries(&game));

    game.press("4");
    game.send(Command::Edit(EditCommand::Make(Edit::StepReward(-7.0))));
    assert_eq!(opened(&link_of(&mut game)).scene().level.rules.step_reward, -7.0);
}

#[test]
fn a_link_does_not_replace_unsaved_edits_unasked() {
    let (link, mut game) = (link_of(&mut Game::new(CHANCY)), Game::new(CLASSIC));
    game.press("4");
    game.send(Command::Edit(EditCommand::Make(Edit::StepReward(-7.0))));
    follow(&mut game, &link);
    assert_eq!(
        (game.scene().dialog.question, game.scene().draft.level().rules.step_reward),
        (Some(Question::SaveFirst), -7.0)
    );
}

/// The sample was written by the first release of link format 1. Never write it again.
#[test]
fn the_sample_of_format_1_opens_whole() {
    let game = opened(&std::fs::read_to_string(project_file("tests/samples/link-1.txt")).unwrap());
    // It went right, right, down at α 0.01, and then right, right, down at α 0.5, into the trap both times.
    assert_eq!((game.place(), game.scene().viewing.view), ((2, 3), View::Values));
    assert_eq!(game.scene().q.values(2)[1], -1.0 + 0.5 * (-100.0 + 1.0));
}

#[test]
fn a_bad_link_gets_its_reason_and_leaves_the_level_as_it_was() {
    let good = link_of(&mut Game::new(CHANCY));
    let with = |link: Link| link.to_fragment().unwrap();
    let sarsa = Overrides(vec![(Field::named("algorithm").unwrap(), Value::Name("sarsa"))]);
    let bomb = base64::Engine::encode(
        &base64::engine::general_purpose::URL_SAFE_NO_PAD,
        miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 21 << 20], 1),
    );
    let cases = [
        (good[..good.len() - 9].into(), "damaged"),
        (good.replace("#v1", "#v2"), "newer qgrid"),
        ("#top".into(), "not a qgrid link"),
        (format!("#v1.{}", "A".repeat(1_000_004)), "more than a link can hold"),
        (format!("#v1.{bomb}"), "more than a link can hold"),
        (with(Link { level: "(map: [])".into(), ..Link::default() }), "the map is empty"),
        (with(Link { level: CHANCY.into(), changes: vec![(3, 0, sarsa)], ..Link::default() }), "damaged"),
        (
            with(Link { level: CHANCY.into(), saved_run: Some(vec![1, 2, 3]), ..Link::default() }),
            "not a saved qgrid run",
        ),
    ];
    for (link, reason) in cases {
        let game = opened(&link);
        assert_has(&game.scene().notice.unwrap().text, reason);
        assert_eq!(game.scene().level.name, "Classic");
    }
    assert_eq!(opened(&format!("{good}).")).scene().level.name, "level");
}

#[test]
fn any_mutation_of_what_a_link_holds_opens_or_is_refused() {
    let (rng, mut game) = (&mut dice(13), Game::new(CHANCY));
    game.press("n Right r e");
    let mut link = Link::read(&link_of(&mut game)).unwrap();
    (link.level, link.selected) = (r#"(map: ["S.G"])"#.into(), Some(1));
    let (bytes, mut read) = (rmp_serde::to_vec_named(&link).unwrap(), 0);
    for _ in 0..3000 {
        let mut mutant = bytes.clone();
        mutant[rng.random_range(0..bytes.len())] = pick(rng, &[0, 1, 5, 17, 127, 0xc0]);
        if let Ok(mutant) = rmp_serde::from_slice::<Link>(&mutant).map(|it| it.to_fragment().unwrap()) {
            game.send(Command::File(FileCommand::Leave(Departure::Link(mutant))));
            game.press("n b");
            read += 1;
        }
        if read == 300 {
            return;
        }
    }
    panic!("only {read} could be read");
}

#[test]
fn a_query_takes_the_flags_of_the_window_and_names_its_mistakes() {
    let start = |text: &str| {
        let pair = |part: &str| {
            part.split_once('=').map_or((part.into(), String::new()), |(key, value)| (key.into(), value.into()))
        };
        query::start(&text.split('&').map(pair).collect::<Vec<_>>())
    };
    let good = start("level=cliff&algorithm=sarsa&initial-q=2&paused&utm_source=mail");
    let settings = good.level.run.settings();
    assert_eq!(
        (good.level.level.name.as_str(), settings.algorithm, settings.initial_q),
        ("Cliff", Algorithm::Sarsa, 2.0)
    );
    assert!(good.is_paused && good.complaint.is_none());
    for (text, complaint) in
        [("alpha=2", "from 0 to 1"), ("level=clif", "`cliff`"), ("algoritm=sarsa", "did you mean algorithm?")]
    {
        assert_has(&start(text).complaint.unwrap(), complaint);
    }
}
