//! Edits, undo, and writing them back into the user's own text.

use qgrid::grid::{Cell, Size};
use qgrid::learn::{Algorithm, Settings};
use qgrid::level::{Draft, Edit, Effect, Slip, Tile, Trigger, Wind, builtin};
use qgrid::random::Generator;
use rand::RngExt;

use crate::support::{CHANCY, CLASSIC, dice, level, pick};

fn random_edit(rng: &mut Generator, draft: &Draft) -> Edit {
    let symbols: Vec<char> = draft.level().rules.tiles.keys().copied().chain(['#']).collect();
    let mut cell = || Cell { row: rng.random_range(0..7), col: rng.random_range(0..7) };
    let (from, to) = (cell(), cell());
    let amount = pick(rng, &[0.0, -1.0, 0.1 + 0.2, 1e12, -1e-300]);
    let words = pick(rng, &["", "a \"quoted\" \\ word", "two\nlines", "// é 🧊 /*"]).to_owned();
    match rng.random_range(0..11) {
        0 => Edit::Move(from, to),
        1 => Edit::Resize(Size { height: to.row + 1, width: to.col + 2 }),
        2 | 3 => Edit::Define(
            pick(rng, &['G', 'X', '.', 'n', '"', '\\', '\'', '🧊']),
            Tile {
                reward: pick(rng, &[None, Some(amount)]),
                effect: pick(rng, &[None, None, Some(Effect::End), Some(Effect::Restart), Some(Effect::Teleport('S'))]),
                on: pick(rng, &[Trigger::Enter, Trigger::Leave]),
                wind: pick(rng, &[None, Some(Wind::Left(3))]),
                start: rng.random_bool(0.2),
                ..Tile::default()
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
    let sources: Vec<&str> =
        builtin::ALL[1..].iter().map(|level| level.text).chain([CLASSIC, CHANCY, crowded]).collect();
    let (rng, mut saves) = (&mut dice(8), 0);
    for _ in 0..3000 {
        let source = pick(rng, &sources);
        let mut draft = Draft::new(level(source));
        for _ in 0..rng.random_range(1..8) {
            draft.edit(random_edit(rng, &draft));
        }
        if draft.level().rules.check().is_ok() {
            let (edited, text) = (draft.level(), draft.level().to_text());
            let loaded = level(&text);
            assert_eq!((&loaded.name, &loaded.about), (&edited.name, &edited.about), "{text}");
            assert_eq!((&loaded.rules, loaded.settings), (&edited.rules, edited.settings), "{text}");
            let mut comments = source.lines().filter_map(|line| Some(&line[line.find("//")?..]));
            assert!(comments.all(|comment| text.contains(comment)), "{text}");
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
    let mut draft = Draft::new(level(CLASSIC));
    [4, 1, 3, 5].into_iter().for_each(|width| draft.edit(Edit::Resize(Size { height: 5, width })));
    assert_eq!(*draft.level(), level(CLASSIC));
}
