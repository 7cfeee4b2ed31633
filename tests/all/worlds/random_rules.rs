//! Small levels that mix every rule, and their text.

use std::collections::BTreeMap;

use qgrid::random::Generator;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::plain::{DELIVERY_REWARD, Effect, MISTAKE_REWARD, MOVES, Rules, Slip, Tile};
use crate::support::pick;

const SIDES: [&str; 4] = ["Up", "Down", "Left", "Right"];
const SLIPS: [Slip; 5] =
    [Slip::None, Slip::Sideways(0.2), Slip::Sideways(1.0), Slip::Anywhere(0.3), Slip::Anywhere(1.0)];

/// A tile with any of the properties that neither pay nor change the facts.
fn ground(rng: &mut Generator) -> Tile {
    let wind = rng.random_bool(0.3).then(|| (pick(rng, &SIDES), rng.random_range(1..3)));
    Tile {
        wind,
        gusty: wind.is_some() && rng.random(),
        slip: rng.random_bool(0.3).then(|| pick(rng, &SLIPS)),
        fence: SIDES.into_iter().filter(|_| rng.random_bool(0.15)).collect(),
        ..Tile::default()
    }
}

fn tiles(rng: &mut Generator) -> BTreeMap<char, Tile> {
    let mut tiles = BTreeMap::from_iter("SuvwaRYBkjDEcepqTL".chars().map(|symbol| (symbol, ground(rng))));
    for (symbol, tile) in &mut tiles {
        let effects = [Effect::End, Effect::Restart, Effect::Teleport('a')];
        match symbol {
            'k' => (tile.gives, tile.once) = (Some("key"), rng.random_bool(0.2)),
            'j' => (tile.gives, tile.needs) = (Some("gem"), rng.random_bool(0.3).then_some("key")),
            'D' => tile.needs = Some("key"),
            'E' => (tile.needs, tile.effect) = (Some("gem"), pick(rng, &[Effect::None, Effect::End])),
            'c' => (tile.once, tile.on_leaving) = (true, rng.random_bool(0.3)),
            'e' => (tile.once, tile.effect, tile.on_leaving) = (true, pick(rng, &effects), rng.random()),
            'q' => tile.on_leaving = true,
            'T' | 'L' => (tile.effect, tile.on_leaving) = (pick(rng, &effects), *symbol == 'L'),
            _ => {}
        }
        if "cepq".contains(*symbol) || ("kDETLR".contains(*symbol) && rng.random()) {
            tile.reward = Some(pick(rng, &[-3.0, 0.5, 2.0, 7.0]));
        }
    }
    tiles.insert('G', Tile { reward: Some(10.0), effect: Effect::End, ..Tile::default() });
    tiles
}

pub fn random_rules(rng: &mut Generator) -> Rules {
    let (height, width) = (rng.random_range(3..5), rng.random_range(4..6));
    let stops = pick(rng, &["", "", "", "RY", "RYB"]);
    let with_facts = pick(rng, &["", "c", "kD", "kDc", "kDjE", "cce", "kDDjEe"]);
    // What a level must hold goes on cells of its own, and the rest is filled by chance.
    let mut cells: Vec<char> = format!("Sa{stops}{with_facts}").chars().collect();
    let fill = |rng: &mut Generator| pick(rng, b"....uuvvww###SapqTLG") as char;
    let needed = cells.len();
    cells.resize_with(height * width, || fill(rng));
    let mut order = Vec::from_iter(0..cells.len());
    order.shuffle(rng);
    let mut maps = Vec::new();
    for at_step in [0, 40, 90].into_iter().take(pick(rng, &[1, 1, 2, 3])) {
        maps.push((at_step, order.chunks(width).map(|row| row.iter().map(|&index| cells[index]).collect()).collect()));
        cells[needed..].iter_mut().for_each(|cell| *cell = if rng.random_bool(0.3) { fill(rng) } else { *cell });
        order.swap(rng.random_range(0..cells.len()), rng.random_range(0..cells.len()));
    }
    let mut actions: Vec<_> = MOVES.iter().map(|it| it.0).chain(["Stay"]).collect();
    actions.shuffle(rng);
    actions.truncate(rng.random_range(1..10));
    if !stops.is_empty() {
        actions.extend(["PickUp", "DropOff"]);
        actions.shuffle(rng);
    }
    Rules {
        maps,
        tiles: tiles(rng),
        actions,
        stops,
        slip: if rng.random() { pick(rng, &SLIPS) } else { Slip::None },
        step_reward: pick(rng, &[0.0, -1.0]),
        bump_reward: pick(rng, &[0.0, -1.0, -2.5]),
        gamma: pick(rng, &[0.5, 0.8, 0.9]),
    }
}

fn tile_text((symbol, tile): (&char, &Tile)) -> String {
    let Tile { effect, gusty, once, .. } = tile;
    let (on, start, fence) = (if tile.on_leaving { "Leave" } else { "Enter" }, *symbol == 'S', tile.fence.join(", "));
    let optional = [
        tile.reward.map(|reward| format!(", reward: {reward}")),
        tile.wind.map(|(side, strength)| format!(", wind: {side}({strength})")),
        tile.slip.map(|slip| format!(", slip: {slip:?}")),
        tile.gives.map(|item| format!(", gives: {item:?}")),
        tile.needs.map(|item| format!(", needs: {item:?}")),
    ];
    let optional = String::from_iter(optional.into_iter().flatten());
    format!(
        "{symbol:?}: (effect: {effect:?}, on: {on}, start: {start}, gusty: {gusty}, once: {once}, fence: [{fence}]{optional}),\n"
    )
}

/// The level's file, with settings under which a few hundred steps hold many episodes.
pub fn text(rules: &Rules) -> String {
    let Rules { maps, stops, slip, step_reward, bump_reward, gamma, .. } = rules;
    let rows = |rows: &[Vec<char>]| format!("{:?}", Vec::from_iter(rows.iter().map(String::from_iter)));
    let changes = maps[1..].iter().map(|(at_step, map)| format!("(at_step: {at_step}, map: {}),", rows(map)));
    let is_used =
        |symbol: &char| maps[0].1.iter().chain(maps[1..].iter().flat_map(|it| &it.1)).any(|row| row.contains(symbol));
    let tiles = String::from_iter(rules.tiles.iter().filter(|(symbol, _)| is_used(symbol)).map(tile_text));
    let passenger = match stops.is_empty() {
        true => String::new(),
        false => format!(
            "passenger: (stops: {stops:?}, delivery_reward: {DELIVERY_REWARD}, mistake_reward: {MISTAKE_REWARD}),"
        ),
    };
    format!(
        "(map: {},\nchanges: [{}],\ntiles: {{\n{tiles}}},\nactions: [{}], {passenger}
        slip: {slip:?}, step_reward: {step_reward}, bump_reward: {bump_reward},
        learning: (gamma: {gamma}, alpha: 0.3, epsilon: 0.3, planning_steps: 3, max_steps: 17, episodes: 20))",
        rows(&maps[0].1),
        String::from_iter(changes),
        rules.actions.join(", "),
    )
}
