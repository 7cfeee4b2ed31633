//! Writes edits back into a level's own text, so that its comments, order and line ends survive.

use super::patch::Key::{self, Field, Index};
use super::patch::{Text, list, ron_text};
use super::tree::Node;
use super::{Ground, Level, MapChange, Passenger, Rules, Tile, format, syntax};
use crate::learn::Overrides;

impl Level {
    /// The text that it was read from, with only the edited parts changed.
    pub fn to_text(&self) -> String {
        let mut text = Text(self.text.to_string());
        // The text was read once already, so this cannot fail; and an unnamed level stays so unless it is renamed.
        let Ok(tree) = syntax::parse(&self.text) else { return text.0 };
        let Ok(old) = format::read(&self.text, &self.default_name, &tree) else { return text.0 };
        let (before, after) = (&old.rules, &self.rules);
        set_fields(&mut text, &[], level_fields(&old), level_fields(self));
        for (field, value) in Overrides::between(&old.settings, &self.settings).0 {
            text.set(&[Field("learning"), Field(field.name)], &field.in_file(value));
        }
        let actions = |rules: &Rules| Vec::from_iter(rules.actions.iter().map(|act| format!("{act:?}")));
        text.set_list(&[Field("actions")], &actions(before), &actions(after));
        set_passenger(&mut text, before.passenger.as_ref(), after.passenger.as_ref());
        set_tiles(&mut text, &tree, before, after);
        text.set_list(&[Field("map")], &rows(before, &before.map), &rows(after, &after.map));
        set_changes(&mut text, before, after);
        text.0
    }
}

/// Each field's name and its value as written. A field with no value is left out.
type Fields<const N: usize> = [(&'static str, Option<String>); N];

fn set_fields<const N: usize>(text: &mut Text, path: &[Key], old: Fields<N>, new: Fields<N>) {
    for (_, (name, value)) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
        let path = [path, &[Field(name)]].concat();
        match value {
            Some(value) => text.set(&path, &value),
            None => text.remove(&path),
        }
    }
}

fn set_passenger(text: &mut Text, old: Option<&Passenger>, new: Option<&Passenger>) {
    let path = [Field("passenger")];
    match (old, new) {
        (Some(old), Some(new)) => set_fields(text, &path, passenger_fields(old), passenger_fields(new)),
        (None, Some(new)) => {
            let fields = passenger_fields(new).map(|(name, value)| format!("{name}: {}", value.unwrap_or_default()));
            text.set(&path, &format!("({})", fields.join(", ")));
        }
        (Some(_), None) => text.remove(&path),
        (None, None) => {}
    }
}

fn set_tiles(text: &mut Text, tree: &Node, before: &Rules, after: &Rules) {
    let built_in = Tile::built_in();
    for (&symbol, tile) in &after.tiles {
        let path = [Field("tiles"), Key::Tile(symbol)];
        // A stop is plain floor without an entry, but only for as long as it is a stop.
        if tree.tile(symbol).is_none() && !built_in.contains_key(&symbol) && !after.is_stop(symbol) {
            text.set(&path, "()");
        }
        set_fields(
            text,
            &path,
            tile_fields(&before.tiles.get(&symbol).copied().unwrap_or_default()),
            tile_fields(tile),
        );
    }
}

fn set_changes(text: &mut Text, before: &Rules, after: &Rules) {
    // Those whose step is gone are the ones taken out, so that the others keep their own comments.
    let mut old: Vec<&MapChange> = before.changes.iter().collect();
    while old.len() > after.changes.len() {
        let is_gone = |old: &&MapChange| after.changes.iter().all(|new| new.at_step != old.at_step);
        let index = old.iter().position(is_gone).unwrap_or(old.len() - 1);
        old.remove(index);
        text.remove(&[Field("changes"), Index(index)]);
    }
    for (index, new) in after.changes.iter().enumerate() {
        let (path, new_rows) = ([Field("changes"), Index(index)], rows(after, &new.map));
        let Some(old) = old.get(index) else {
            text.set(&path, &format!("(at_step: {}, map: {})", new.at_step, text.tall_list(&new_rows)));
            continue;
        };
        let step = |change: &MapChange| [("at_step", Some(change.at_step.to_string()))];
        set_fields(text, &path, step(old), step(new));
        text.set_list(&[path[0], path[1], Field("map")], &rows(before, &old.map), &new_rows);
    }
}

fn rows(rules: &Rules, map: &[char]) -> Vec<String> {
    map.chunks(rules.size.width).map(|row| ron_text(&String::from_iter(row))).collect()
}

fn level_fields(level: &Level) -> Fields<5> {
    [
        ("name", Some(ron_text(&level.name))),
        ("about", Some(ron_text(&level.about))),
        ("step_reward", amount(Some(level.rules.step_reward))),
        ("bump_reward", amount(level.rules.bump_reward)),
        ("slip", variant(level.rules.slip)),
    ]
}

fn passenger_fields(passenger: &Passenger) -> Fields<3> {
    [
        ("stops", Some(ron_text(&passenger.stops))),
        ("delivery_reward", amount(Some(passenger.delivery_reward))),
        ("mistake_reward", amount(Some(passenger.mistake_reward))),
    ]
}

fn tile_fields(tile: &Tile) -> Fields<11> {
    let Tile { reward, effect, on, wind, start, slip, gusty, fence, once, gives, needs } = *tile;
    let slip = match slip {
        Ground::AsLevel => None,
        Ground::Firm => Some("None".into()),
        Ground::Slippery(slip) => Some(ron_text(&slip)),
    };
    [
        ("reward", amount(reward)),
        ("effect", variant(effect)),
        ("on", variant(Some(on))),
        ("wind", variant(wind)),
        ("start", Some(start.to_string())),
        ("slip", slip),
        ("gusty", Some(gusty.to_string())),
        ("fence", Some(list(&Vec::from_iter(fence.sides().map(|side| format!("{side:?}")))))),
        ("once", Some(once.to_string())),
        ("gives", gives.map(|item| ron_text(&item.to_string()))),
        ("needs", needs.map(|item| ron_text(&item.to_string()))),
    ]
}

/// `None` is written out, because that is what clears a property of a built-in tile.
fn variant(value: Option<impl serde::Serialize>) -> Option<String> {
    Some(value.map_or("None".into(), |value| ron_text(&value)))
}

fn amount(value: Option<f64>) -> Option<String> {
    Some(value.map_or("None".into(), |value| value.to_string()))
}
