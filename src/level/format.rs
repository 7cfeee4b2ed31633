//! The level file as `serde` reads it.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::problem::Problem;
use super::tree::Node;
use super::{
    Effect, Fence, Flaw, Ground, Item, Level, LevelError, MAX_SIDE, MapChange, Passenger, Rules, Slip, Tile, Trigger,
    WALL, Wind, shape, syntax,
};
use crate::grid::{Act, Size};
use crate::learn::Settings;
use crate::words::{count, counted};

#[derive(Default, Deserialize)]
#[serde(rename = "Level", default, deny_unknown_fields)]
struct LevelFile {
    name: Option<String>,
    about: String,
    map: Vec<String>,
    tiles: BTreeMap<char, TileChanges>,
    step_reward: f64,
    bump_reward: Option<f64>,
    slip: Option<Slip>,
    actions: Option<Vec<Act>>,
    passenger: Option<Passenger>,
    changes: Vec<ChangeInFile>,
    learning: Settings,
}

#[derive(Deserialize)]
#[serde(rename = "Change", deny_unknown_fields)]
struct ChangeInFile {
    at_step: u64,
    map: Vec<String>,
}

/// The outer `None` is a property left out. The inner one was written, and clears a built-in property.
#[derive(Default, Deserialize)]
#[serde(rename = "Tile", default, deny_unknown_fields)]
struct TileChanges {
    #[serde(deserialize_with = "given")]
    reward: Option<Option<f64>>,
    #[serde(deserialize_with = "given")]
    effect: Option<Option<Effect>>,
    on: Option<Trigger>,
    #[serde(deserialize_with = "given")]
    wind: Option<Option<Wind>>,
    start: Option<bool>,
    #[serde(deserialize_with = "given")]
    slip: Option<Option<Slip>>,
    // No built-in tile has any of these.
    gusty: bool,
    fence: Fence,
    once: bool,
    gives: Option<Item>,
    needs: Option<Item>,
}

fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Level {
    /// Reads a level from RON text. `file` names it in errors, and its stem is the default name.
    pub fn parse(text: &str, file: &str) -> Result<Self, LevelError> {
        let stem = std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        read_checked(text, &stem)
            .and_then(|(level, flaw)| flaw.map_or(Ok(level), Err))
            .map_err(|it| it.in_file(file, text))
    }

    /// A flaw of its rules, as an error at its place in the text. `file` names the level.
    pub fn locate(&self, flaw: Flaw, file: &str) -> LevelError {
        let problem = syntax::parse(&self.text).map_or_else(|problem| problem, |tree| flaw.locate(&tree, &self.text));
        problem.in_file(file, &self.text)
    }
}

/// Reads text that is being typed: the level, unless the text cannot be read at all, and its mistake if it has one.
pub(super) fn read_unfinished(text: &str, default_name: &str) -> (Option<Level>, Option<LevelError>) {
    let (level, problem) = read_checked(text, default_name)
        .map_or_else(|problem| (None, Some(problem)), |(level, flaw)| (Some(level), flaw));
    (level, problem.map(|problem| problem.in_file(default_name, text)))
}

/// The level, and why its rules make no world if they do not.
pub(crate) fn read_checked(text: &str, default_name: &str) -> Result<(Level, Option<Problem>), Problem> {
    let tree = syntax::parse(text)?;
    shape::check(&tree, text)?;
    let level = read(text, default_name, &tree)?;
    let flaw = level.rules.check().err().map(|flaw| flaw.locate(&tree, text));
    Ok((level, flaw))
}

pub(super) fn read(text: &str, default_name: &str, tree: &Node) -> Result<Level, Problem> {
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let file: LevelFile = options.from_str(text).map_err(|error| {
        let ron::error::Position { line, col } = error.span.start;
        let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let at = line_start + text[line_start..].chars().take(col.saturating_sub(1)).map(char::len_utf8).sum::<usize>();
        Problem::new(at..at, error.code.to_string())
    })?;

    let mut tiles = Tile::built_in();
    for (symbol, changes) in file.tiles {
        if symbol == WALL {
            let at = tree.tile(WALL).map_or(0, |item| item.start());
            return Err(Problem::new(at..at + 3, "the wall '#' cannot be redefined").help("use another character"));
        }
        let tile = tiles.entry(symbol).or_default();
        *tile = Tile {
            reward: changes.reward.unwrap_or(tile.reward),
            effect: changes.effect.unwrap_or(tile.effect),
            on: changes.on.unwrap_or(tile.on),
            wind: changes.wind.unwrap_or(tile.wind),
            start: changes.start.unwrap_or(tile.start),
            slip: changes.slip.map_or(Ground::AsLevel, |slip| slip.map_or(Ground::Firm, Ground::Slippery)),
            gusty: changes.gusty,
            fence: changes.fence,
            once: changes.once,
            gives: changes.gives,
            needs: changes.needs,
        };
    }
    for stop in file.passenger.iter().flat_map(|passenger| passenger.stops.chars()).filter(|&stop| stop != WALL) {
        tiles.entry(stop).or_default();
    }
    let (size, map) = (measure(&file.map, tree.map(0).unwrap_or(tree))?, cells(&file.map));
    let read_change = |(change, number): (&ChangeInFile, usize)| {
        let node = tree.map(number).unwrap_or(tree);
        let own = measure(&change.map, node)?;
        if own != size {
            let [own, first] = [own, size].map(|size| format!("{} × {}", size.height, size.width));
            let message = format!("the map from step {} is {own}, but the first map is {first}", count(change.at_step));
            return Err(Problem::new(node.span.clone(), message).help("give every map the same rows and columns"));
        }
        Ok(MapChange { at_step: change.at_step, map: cells(&change.map) })
    };
    let changes = file.changes.iter().zip(1..).map(read_change).collect::<Result<_, _>>()?;
    Ok(Level {
        name: file.name.unwrap_or_else(|| default_name.into()),
        about: file.about.replace("\r\n", "\n"),
        rules: Rules {
            size,
            map,
            tiles,
            step_reward: file.step_reward,
            bump_reward: file.bump_reward,
            slip: file.slip,
            actions: file.actions.unwrap_or(Act::FOUR.into()),
            passenger: file.passenger,
            changes,
        },
        settings: file.learning,
        text: text.into(),
        default_name: default_name.into(),
    })
}

fn cells(rows: &[String]) -> Vec<char> {
    rows.iter().flat_map(|row| row.chars()).collect()
}

fn measure(rows: &[String], map: &Node) -> Result<Size, Problem> {
    let at = |row: usize, message: String| Problem::new(map.entry(row).unwrap_or(map).span.clone(), message);
    let limit = format!("a map has at most {} cells on each side", count(MAX_SIDE as u64));
    if rows.len() > MAX_SIDE {
        return Err(at(MAX_SIDE, format!("the map has {} rows", count(rows.len() as u64))).help(limit));
    }
    let widths: Vec<usize> = rows.iter().map(|row| row.chars().count()).collect();
    if let Some(row) = widths.iter().position(|&width| width > MAX_SIDE) {
        return Err(at(row, format!("row {row} has {} cells", count(widths[row] as u64))).help(limit));
    }
    // The commonest width is the one that was meant, so that a slip in the first row is blamed on it.
    let votes = |width: usize| widths.iter().filter(|&&other| other == width).count();
    let Some(&width) = widths.iter().rev().filter(|&&width| width > 0).max_by_key(|&&width| votes(width)) else {
        return Err(at(0, "the map is empty".into()).help(r#"write its rows, as in map: ["S..", "..G"]"#));
    };
    if let Some(row) = widths.iter().position(|&other| other != width) {
        let (found, gap) = (widths[row], counted(widths[row].abs_diff(width) as u64, "cell"));
        let problem = at(row, format!("row {row} has {}, but others have {width}", counted(found as u64, "cell")));
        let change = if found < width { "add" } else { "remove" };
        return Err(problem.help(format!("all rows must be of one length: {change} {gap}")));
    }
    Ok(Size { height: rows.len(), width })
}
