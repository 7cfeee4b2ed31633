//! Which tile a brush means, and what it leaves on the map.

use qgrid::grid::{Cell, Direction};
use qgrid::level::{Brush, Draft, Edit, Effect, Terrain, Tile};

use crate::support::{level, solved};

fn at(col: usize) -> Cell {
    Cell { row: 0, col }
}

fn dab(col: usize, terrain: Terrain) -> Edit {
    Edit::Stroke(at(col), at(col), Brush::Terrain(terrain))
}

/// A draft after some edits, each a gesture of its own.
fn edited(text: &str, edits: impl IntoIterator<Item = Edit>) -> Draft {
    let mut draft = Draft::new(level(text));
    for edit in edits {
        draft.edit(edit);
        draft.end_gesture();
    }
    draft
}

fn map(draft: &Draft) -> String {
    draft.rules().map.iter().collect()
}

fn tile(draft: &Draft, col: usize) -> Tile {
    draft.rules().tiles[&draft.rules().map[col]]
}

#[test]
fn a_brush_defines_its_tile_once_and_undo_takes_that_back_with_the_stroke() {
    let text = r#"(map: ["S........G"])"#;
    let all =
        [Terrain::Ice, Terrain::Wind(Direction::Left), Terrain::Coin, Terrain::Key, Terrain::Door, Terrain::Cliff];
    let mut draft = edited(text, (1..).zip(all.into_iter().chain([Terrain::Coin])).map(|(col, it)| dab(col, it)));
    assert_eq!(map(&draft), "S~<$kDC$.G");
    assert!((1..).zip(all).all(|(col, terrain)| terrain.describes(&tile(&draft, col))));
    assert_eq!(level(&draft.text()).rules, draft.level().rules);
    (0..7).for_each(|_| draft.undo());
    assert_eq!(draft.text(), text);
}

#[test]
fn a_brush_reuses_a_tile_that_means_just_that() {
    let text = r#"(map: ["S...oq$G"], tiles: {
        'o': (reward: 3, once: true), '$': (reward: 1), 'C': (reward: -5, effect: Restart, wind: Up(1)),
        'q': (gives: "card"),
    })"#;
    let draft = edited(text, [dab(1, Terrain::Coin), dab(2, Terrain::Cliff), dab(3, Terrain::Door)]);
    assert_eq!(map(&draft), "SocDoq$G");
    assert_eq!(tile(&draft, 3).needs.unwrap().to_string(), "card");
}

#[test]
fn a_fence_keeps_what_the_cell_was_and_a_second_click_from_either_side_removes_it() {
    let text = r#"(map: ["S.G"])"#;
    let fenced = edited(text, [Edit::Fence(at(2), Direction::Left)]);
    let goal = fenced.rules().tiles[&'G'];
    assert_eq!(tile(&fenced, 2), Tile { fence: goal.fence.with(Direction::Left, true), ..goal });
    assert_eq!(solved(fenced.level()).values.start(), 0.0);
    for again in [Edit::Fence(at(2), Direction::Left), Edit::Fence(at(1), Direction::Right)] {
        assert_eq!(edited(text, [Edit::Fence(at(2), Direction::Left), again]).text(), text);
    }
}

#[test]
fn a_fence_outlasts_a_coin_but_not_floor() {
    let edits =
        [Edit::Fence(at(1), Direction::Up), dab(1, Terrain::Coin), Edit::Stroke(at(1), at(1), Brush::Paint('.'))];
    let coin = tile(&edited(r#"(map: ["S.G"])"#, edits[..2].to_vec()), 1);
    assert!(coin.once && coin.fence.has(Direction::Up));
    assert_eq!(edited(r#"(map: ["S.G"])"#, edits).text(), r#"(map: ["S.G"])"#);
}

#[test]
fn a_stop_stays_one_cell_under_fences_and_strokes() {
    let text = r#"(map: ["SRB.."], actions: [Right, PickUp, DropOff], passenger: (stops: "RB"))"#;
    let draft = edited(text, [Edit::Fence(at(1), Direction::Right), Edit::Fence(at(2), Direction::Right)]);
    assert_eq!(map(&draft), "SRB|.");
    assert!(tile(&draft, 1).fence.has(Direction::Right) && tile(&draft, 3).fence.has(Direction::Left));
    assert_eq!(map(&edited(text, [Edit::Stroke(at(3), at(4), Brush::Paint('R'))])), "S.B.R");
}

#[test]
fn a_teleport_goes_to_the_one_cell_that_was_clicked() {
    let edits = [Edit::Teleport(at(1), at(5)), Edit::Teleport(at(2), at(5)), Edit::Teleport(at(3), at(0))];
    let draft = edited(r#"(map: ["S...#.G"])"#, edits);
    assert_eq!(map(&draft), "bAAB#aG");
    assert!(tile(&draft, 0).start && tile(&draft, 3).effect == Some(Effect::Teleport('b')));
    // One step through the teleport, and one onto the goal.
    assert_eq!(solved(draft.level()).values.start(), 90.0);
}
