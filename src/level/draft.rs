//! A level being edited. It need not be valid, and every change can be undone.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Level, LevelError, MAX_SIDE, Slip, Tile, WALL, format};
use crate::grid::{Cell, Size};
use crate::learn::Settings;

/// The memory that undo may take.
const UNDO_BYTES: usize = 128 << 20;

/// One change to a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Puts a character on every cell of the line between two cells.
    Paint(Cell, Cell, char),
    /// Moves a cell's character to another cell, and leaves floor behind.
    Move(Cell, Cell),
    /// Adds or drops rows and columns at the bottom and the right.
    Resize(Size),
    /// Defines a character, or changes what it means.
    Define(char, Tile),
    /// Sets the step reward.
    StepReward(f64),
    /// Sets the bump reward.
    BumpReward(Option<f64>),
    /// Sets the slip.
    Slip(Option<Slip>),
    /// Sets the name.
    Name(String),
    /// Sets the description.
    About(String),
    /// Sets the `learning` block.
    Settings(Box<Settings>),
    /// Replaces the whole text of the level's file, which need not be right.
    Text(String),
}

/// One state of a draft.
#[derive(Clone, Debug, PartialEq)]
struct Version {
    level: Level,
    /// Text that was typed and has a mistake. The level is then as much as could be read of it, or the last that could.
    mistyped: Option<(String, LevelError)>,
}

/// A level and its undo history.
#[derive(Clone, Debug)]
pub struct Draft {
    now: Version,
    undo: VecDeque<Version>,
    redo: Vec<Version>,
    /// Whether the next edit belongs to the gesture that made the last one.
    is_mid_gesture: bool,
    /// The map before the resizing under way, so that dragging a size down and up again loses no cell.
    unresized: Option<(Size, Vec<char>)>,
}

impl Draft {
    /// Starts editing a level.
    pub fn new(level: Level) -> Self {
        let now = Version { level, mistyped: None };
        Self { now, undo: VecDeque::new(), redo: Vec::new(), is_mid_gesture: false, unresized: None }
    }

    /// A copy of it as it is now, with nothing to undo.
    pub fn without_history(&self) -> Self {
        Self { now: self.now.clone(), undo: VecDeque::new(), redo: Vec::new(), is_mid_gesture: false, unresized: None }
    }

    /// The level as edited.
    pub fn level(&self) -> &Level {
        &self.now.level
    }

    /// The level's file as edited.
    pub fn text(&self) -> String {
        self.now.mistyped.as_ref().map_or_else(|| self.now.level.to_text(), |(text, _)| text.clone())
    }

    /// The mistake in text that was typed, if it has one.
    pub fn mistake(&self) -> Option<&LevelError> {
        self.now.mistyped.as_ref().map(|(_, error)| error)
    }

    /// Makes a change. Those up to the next [`Draft::end_gesture`] are undone together.
    pub fn edit(&mut self, edit: Edit) {
        let before = self.now.clone();
        let rules = &mut self.now.level.rules;
        match edit {
            Edit::Resize(_) => {
                (rules.size, rules.map) = self.unresized.get_or_insert_with(|| (rules.size, rules.map.clone())).clone()
            }
            _ => self.unresized = None,
        }
        self.now.mistyped = None;
        apply(&mut self.now, edit);
        if before != self.now && !std::mem::replace(&mut self.is_mid_gesture, true) {
            self.undo.push_back(before);
            self.redo.clear();
            while self.undo.iter().map(|it| size_of_val(it.level.rules.map.as_slice())).sum::<usize>() > UNDO_BYTES {
                self.undo.pop_front();
            }
        }
    }

    /// Takes the level as its file now holds it, and keeps the undo history.
    pub fn saved_as(&mut self, level: Level) {
        self.end_gesture();
        self.now = Version { level, mistyped: None };
    }

    /// Ends a brush stroke, or the drag of a slider.
    pub fn end_gesture(&mut self) {
        (self.is_mid_gesture, self.unresized) = (false, None);
    }

    /// Takes back the last gesture.
    pub fn undo(&mut self) {
        self.end_gesture();
        self.redo.extend(self.undo.pop_back().map(|earlier| std::mem::replace(&mut self.now, earlier)));
    }

    /// Makes an undone gesture again.
    pub fn redo(&mut self) {
        self.end_gesture();
        self.undo.extend(self.redo.pop().map(|later| std::mem::replace(&mut self.now, later)));
    }

    /// Whether there is anything to undo, and to redo.
    pub fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    /// Whether it says anything that the other level does not.
    pub fn differs_from(&self, other: &Level) -> bool {
        let (level, ours, theirs) = (self.level(), &self.level().rules, &other.rules);
        self.now.mistyped.is_some()
            || !level.has_text_of(other)
            || (&level.name, &level.about, level.settings) != (&other.name, &other.about, other.settings)
            || (ours.size, ours.step_reward, ours.bump_reward, ours.slip)
                != (theirs.size, theirs.step_reward, theirs.bump_reward, theirs.slip)
            || ours.map != theirs.map
            || ours.tiles.iter().any(|(symbol, tile)| theirs.tiles.get(symbol) != Some(tile))
    }
}

fn apply(Version { level, mistyped }: &mut Version, edit: Edit) {
    let rules = &mut level.rules;
    match edit {
        Edit::Paint(from, to, symbol) => {
            // A pointer skips cells when it moves fast.
            let length = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)).max(1);
            let along =
                |from: usize, to: usize, step: usize| (from * (length - step) + to * step + length / 2) / length;
            let line = (0..=length)
                .map(|step| Cell { row: along(from.row, to.row, step), col: along(from.col, to.col, step) });
            line.filter_map(|cell| rules.size.place(cell)).for_each(|state| rules.map[state] = symbol);
        }
        Edit::Move(from, to) => {
            if let (Some(from), Some(to)) = (rules.size.place(from), rules.size.place(to)) {
                rules.map[to] = std::mem::replace(&mut rules.map[from], '.');
            }
        }
        Edit::Resize(Size { height, width }) => {
            let size = Size { height: height.clamp(1, MAX_SIDE), width: width.clamp(1, MAX_SIDE) };
            let symbol = |state| rules.size.place(size.cell(state)).map_or('.', |old| rules.map[old]);
            (rules.map, rules.size) = ((0..size.cells()).map(symbol).collect(), size);
        }
        Edit::Define(WALL, _) => {}
        Edit::Define(symbol, tile) => drop(rules.tiles.insert(symbol, tile)),
        Edit::StepReward(reward) => rules.step_reward = reward,
        Edit::BumpReward(reward) => rules.bump_reward = reward,
        Edit::Slip(slip) => rules.slip = slip,
        Edit::Name(name) => level.name = name,
        Edit::About(about) => level.about = about,
        Edit::Settings(settings) => level.settings = *settings,
        Edit::Text(text) => {
            let (read, error) = format::read_unfinished(&text, &level.default_name);
            *mistyped = error.map(|error| (text, error));
            read.into_iter().for_each(|read| *level = read);
        }
    }
}
