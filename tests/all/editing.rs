//! Edits, undo, and writing them back into the user's own text.

use qgrid::grid::{Act, Cell, Direction, Size};
use qgrid::learn::{Algorithm, Settings};
use qgrid::level::{Brush, Draft, Edit, Effect, Fence, Ground, Passenger, Slip, Terrain, Tile, Trigger, Wind, builtin};
use qgrid::random::Generator;
use rand::RngExt;

use crate::support::{CHANCY, CLASSIC, dice, level, pick};

/// Every field, in the ways that a person might write them.
const FULL: &str = r#"(
    map: ["S.Rk", "B~DG"], // first
    actions: [Up, /* then */ Down, Left, Right, // moves
        PickUp, DropOff],
    passenger: Some((stops: "RB")), // waits
    tiles: {
        '~': (slip: Some(Sideways(0.5)), fence: [Up] /* thin */), // ice
        'k': (gives: "key", slip: None),
        'D': (needs: Some("key"),), // door
    },
    changes: [
        // soon
        (at_step: 10, map: ["S#Rk", "B~DG"]),
        (map: [
            "S.Rk", // top
            "B#DG"
        ], at_step: 2000) // late
    ],
)"#;

fn random_edit(rng: &mut Generator, draft: &Draft) -> Edit {
    let symbols: Vec<char> = draft.level().rules.tiles.keys().copied().chain(['#']).collect();
    let mut cell = || Cell { row: rng.random_range(0..7), col: rng.random_range(0..7) };
    let (from, to) = (cell(), cell());
    let amount = pick(rng, &[0.0, -1.0, 0.1 + 0.2, 1e12, -1e-300]);
    let words = pick(rng, &["", "a \"quoted\" \\ word", "two\nlines", "// é 🧊 /*"]).to_owned();
    let (side, item) = (pick(rng, &Direction::ALL), pick(rng, &["key", "a \"b\" é"]).parse().ok());
    let rules = &draft.level().rules;
    match rng.random_range(0..20) {
        11 => {
            let mut actions = rules.actions.clone();
            let act = pick(rng, &Act::ALL);
            actions.retain(|&other| other != act);
            actions.splice(..0, rng.random_bool(0.6).then_some(act));
            Edit::Actions(actions)
        }
        12 => Edit::Passenger(
            pick(rng, &[None, Some("RB"), Some("BS"), Some("kRB"), Some("\"S")]).map(|stops| Passenger {
                stops: stops.into(),
                delivery_reward: amount,
                mistake_reward: -3.0,
            }),
        ),
        13 => Edit::AddChange,
        14 => Edit::RemoveChange(from.row % 3),
        15 => Edit::ChangeStep(from.row % 3, pick(rng, &[1, 1500, u64::MAX])),
        16 => Edit::Fence(from, side),
        17 => Edit::Teleport(from, to),
        18 => Edit::Stroke(from, to, Brush::Paint(pick(rng, &symbols))),
        19 => {
            let all = [Terrain::Ice, Terrain::Wind(side), Terrain::Coin, Terrain::Key, Terrain::Door, Terrain::Cliff];
            Edit::Stroke(from, to, Brush::Terrain(pick(rng, &all)))
        }
        0 => Edit::Move(from, to),
        1 => Edit::Resize(Size { height: to.row + 1, width: to.col + 2 }),
        2 | 3 => Edit::Define(
            pick(rng, &['G', 'X', '.', 'n', '"', '\\', '\'', '🧊', '~', 'k', 'D', 'R']),
            Tile {
                reward: pick(rng, &[None, Some(amount)]),
                effect: pick(rng, &[None, None, Some(Effect::End), Some(Effect::Restart), Some(Effect::Teleport('S'))]),
                on: pick(rng, &[Trigger::Enter, Trigger::Leave]),
                wind: pick(rng, &[None, Some(Wind::Left(3))]),
                start: rng.random_bool(0.2),
                slip: pick(rng, &[Ground::AsLevel, Ground::Firm, Ground::Slippery(Slip::Anywhere(0.1))]),
                gusty: rng.random_bool(0.1),
                fence: Fence::default().with(side, rng.random_bool(0.5)).with(Direction::Left, rng.random_bool(0.2)),
                once: rng.random_bool(0.1),
                gives: pick(rng, &[None, item]),
                needs: pick(rng, &[None, None, item]),
            },
        ),
        4 => [Edit::StepReward(amount), Edit::BumpReward(Some(amount)), Edit::BumpReward(None)][from.row % 3].clone(),
        5 => Edit::Slip(pick(rng, &[None, Some(Slip::Sideways(2.0 / 3.0)), Some(Slip::Anywhere(1.0))])),
        6 => pick(rng, &[Edit::Name, Edit::About])(words),
        7 => Edit::Settings(Box::new(Settings {
            algorithm: pick(rng, Algorithm::ALL),
            initial_q: amount,
            max_steps: pick(rng, &[None, Some(u64::MAX)]),
            ..draft.level().settings
        })),
        _ => Edit::Paint(from, to, pick(rng, &symbols)),
    }
}

#[test]
fn any_edits_saved_and_loaded_give_the_same_level_and_keep_the_comments() {
    let crowded = "Level(/* a */ map: [\"S.\", // b\r\n \".G\" /* c */ ] // d\r\n, tiles: {'G': (/* e */)} // f\r\n)";
    let sources: Vec<&str> = builtin::ALL[1..]
        .iter()
        .map(|level| level.text)
        .chain([CLASSIC, CHANCY, crowded].into_iter().chain([FULL; 8]))
        .collect();
    let (rng, mut saves) = (&mut dice(8), 0);
    for _ in 0..3000 {
        let source = pick(rng, &sources);
        let (mut draft, mut has_removed) = (Draft::new(level(source)), false);
        for _ in 0..rng.random_range(1..8) {
            let edit = random_edit(rng, &draft);
            has_removed |= matches!(edit, Edit::RemoveChange(_) | Edit::Passenger(None));
            draft.choose_map(rng.random_range(0..3));
            draft.edit(edit);
        }
        let (edited, text) = (draft.level(), draft.text());
        // A recovery copy is read back like this, and need not make a level.
        let mut restored = Draft::new(level(source));
        restored.edit(Edit::Text(text.clone()));
        assert_eq!(restored.level().rules, edited.rules, "{text}");
        assert!(text == source || draft.differs_from(&level(source)), "{text}");
        if edited.rules.check().is_ok() {
            let loaded = level(&text);
            assert_eq!((&loaded.name, &loaded.about), (&edited.name, &edited.about), "{text}");
            assert_eq!((&loaded.rules, loaded.settings), (&edited.rules, edited.settings), "{text}");
            // What is removed takes the comments inside it along.
            let mut comments = source.lines().filter_map(|line| Some(&line[line.find("//")?..]));
            assert!(has_removed || comments.all(|comment| text.contains(comment)), "{text}");
            saves += 1;
        }
    }
    assert!(saves > 1000);
}

#[test]
fn saving_changes_only_what_was_edited() {
    let before = "// Mine\r\n(\r\n\tslip: Sideways(0.20), // ice\r\n\tmap: [\r\n\t\t\"S.\", // top\r\n\t\t\".G\",\r\n\t],\r\n)\r\n";
    let mut draft = Draft::new(level(before));
    let corner = Cell { row: 0, col: 1 };
    draft.edit(Edit::Paint(corner, corner, '#'));
    draft.edit(Edit::StepReward(-1.0));
    let expected = before.replace("S.", "S#").replace("\t],\r\n", "\t],\r\n\tstep_reward: -1,\r\n");
    assert_eq!(draft.level().to_text(), expected);
}

#[test]
fn a_gesture_is_undone_and_redone_as_one() {
    let (rng, original) = (&mut dice(9), level(CHANCY));
    let mut draft = Draft::new(original.clone());
    (0..5).for_each(|_| draft.edit(random_edit(rng, &draft)));
    let edited = draft.level().clone();
    draft.undo();
    assert!(*draft.level() == original && edited != original);
    draft.redo();
    assert_eq!(*draft.level(), edited);
}

#[test]
fn dragging_the_size_down_and_back_loses_no_cell() {
    for text in [CLASSIC, FULL] {
        let (mut draft, size) = (Draft::new(level(text)), level(text).rules.size);
        [3, 1, 9, size.width].into_iter().for_each(|width| draft.edit(Edit::Resize(Size { width, ..size })));
        assert_eq!(*draft.level(), level(text));
    }
}

#[test]
fn a_character_that_is_no_longer_a_stop_is_defined() {
    let mut draft = Draft::new(level(r#"(map: ["SRB"], actions: [Right, PickUp, DropOff], passenger: (stops: "RB"))"#));
    let passenger = draft.level().rules.passenger.clone().unwrap();
    draft.edit(Edit::Passenger(Some(Passenger { stops: "SB".into(), ..passenger })));
    let expected = r#"(map: ["SRB"], actions: [Right, PickUp, DropOff], passenger: (stops: "SB"), tiles: { 'R': () })"#;
    assert_eq!(draft.text(), expected);
}

#[test]
fn removing_a_change_leaves_the_others_as_they_were_written() {
    let mut draft = Draft::new(level(FULL));
    draft.choose_map(2);
    draft.edit(Edit::RemoveChange(0));
    assert_eq!(draft.text(), FULL.replace("        (at_step: 10, map: [\"S#Rk\", \"B~DG\"]),\n", ""));
    assert_eq!((draft.map_number(), draft.map_step()), (1, 2000));
}

#[test]
fn a_new_change_is_painted_alone_and_undo_shows_the_map_that_it_changes() {
    let (mut draft, cell) = (Draft::new(level("(\n  map: [\"S.G\"],\n)")), Cell { row: 0, col: 1 });
    for edit in [Edit::AddChange, Edit::Paint(cell, cell, '#')] {
        draft.edit(edit);
        draft.end_gesture();
    }
    let expected = "(\n  map: [\"S.G\"],\n  changes: [(at_step: 1000, map: [\n    \"S#G\",\n  ])],\n)";
    assert_eq!((draft.text().as_str(), draft.rules().map[1]), (expected, '#'));
    draft.choose_map(0);
    draft.undo();
    assert_eq!((draft.map_number(), draft.rules().map[1]), (1, '.'));
    draft.undo();
    assert_eq!((draft.map_number(), draft.rules().changes.len()), (0, 0));
}

#[test]
fn undo_counts_the_memory_of_every_map() {
    // Eight maps of a million cells take 32 MiB, so three versions fit in 128 MiB beside their tiles.
    let mut draft = Draft::new(level(CLASSIC));
    (0..7).for_each(|_| draft.edit(Edit::AddChange));
    draft.edit(Edit::Resize(Size { height: 1024, width: 1024 }));
    for reward in 1..=5 {
        draft.end_gesture();
        draft.edit(Edit::StepReward(reward.into()));
    }
    (0..6).for_each(|_| draft.undo());
    assert_eq!(draft.level().rules.step_reward, 2.0);
}
