//! A level being edited. It need not be valid, and every change can be undone.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::{Brush, Level, LevelError, MAX_SIDE, MapChange, Passenger, Rules, Slip, Tile, WALL, format};
use crate::grid::{Act, Cell, Direction, Size};
use crate::learn::Settings;

/// The memory that undo may take.
const UNDO_BYTES: usize = 128 << 20;
/// The steps from the last change of map to one that is added.
const STEPS_TO_NEW_CHANGE: u64 = 1000;

/// One change to a level. Cells are those of the map that is being painted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Puts a character on every cell of the line between two cells.
    Paint(Cell, Cell, char),
    /// Paints the line between two cells with a brush's tile, and defines that if need be.
    Stroke(Cell, Cell, Brush),
    /// Puts up a fence on one side of a cell, or takes down the one that is there.
    Fence(Cell, Direction),
    /// Makes the first cell a teleport to the second.
    Teleport(Cell, Cell),
    /// Moves a cell's character to another cell, and leaves floor behind.
    Move(Cell, Cell),
    /// Adds or drops rows and columns at the bottom and the right of every map.
    Resize(Size),
    /// Defines a character, or changes what it means.
    Define(char, Tile),
    /// Sets the step reward.
    StepReward(f64),
    /// Sets the bump reward.
    BumpReward(Option<f64>),
    /// Sets the slip.
    Slip(Option<Slip>),
    /// Sets the actions and their order.
    Actions(Vec<Act>),
    /// Sets the passenger. A stop's character that means nothing yet is plain floor.
    Passenger(Option<Passenger>),
    /// Adds a change after the last, to a copy of the last map, and goes on to paint that.
    AddChange,
    /// Removes the change with this index.
    RemoveChange(usize),
    /// Sets the step at which the change with this index is made.
    ChangeStep(usize, u64),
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
    /// See [`Canvas::provisional`].
    provisional: BTreeSet<char>,
}

impl Version {
    fn new(level: Level) -> Self {
        Self { level, mistyped: None, provisional: BTreeSet::new() }
    }

    /// About the memory that it takes.
    fn bytes(&self) -> usize {
        let rules = &self.level.rules;
        let typed = self.mistyped.as_ref().map_or(0, |(text, _)| text.len());
        rules.maps().count() * size_of_val(rules.map.as_slice()) + rules.tiles.len() * size_of::<Tile>() + typed
    }
}

/// A level and its undo history.
#[derive(Clone, Debug)]
pub struct Draft {
    now: Version,
    /// The other side of each gesture, and the number of the map that the gesture was made on.
    undo: VecDeque<(Version, usize)>,
    redo: Vec<(Version, usize)>,
    /// Whether the next edit belongs to the gesture that made the last one.
    is_mid_gesture: bool,
    /// The rules before the resizing under way, so that dragging a size down and up again loses no cell.
    unresized: Option<Rules>,
    map_number: usize,
    /// The rules under that map alone, if the level has several.
    under_map: Option<Rules>,
}

impl Draft {
    /// Starts editing a level.
    pub fn new(level: Level) -> Self {
        Self::of(Version::new(level))
    }

    /// A copy of it as it is now, with nothing to undo.
    pub fn without_history(&self) -> Self {
        Self::of(self.now.clone())
    }

    fn of(now: Version) -> Self {
        let (undo, redo) = Default::default();
        let mut draft =
            Self { now, undo, redo, is_mid_gesture: false, unresized: None, map_number: 0, under_map: None };
        draft.choose_map(0);
        draft
    }

    /// The level as edited.
    pub fn level(&self) -> &Level {
        &self.now.level
    }

    /// The rules under the map that is being painted.
    pub fn rules(&self) -> &Rules {
        self.under_map.as_ref().unwrap_or(&self.now.level.rules)
    }

    /// Which map is being painted: 0 for the first, and then one for each change.
    pub fn map_number(&self) -> usize {
        self.map_number
    }

    /// The step from which that map is in force.
    pub fn map_step(&self) -> u64 {
        self.map_number.checked_sub(1).map_or(0, |change| self.level().rules.changes[change].at_step)
    }

    /// Goes on to paint this map, or the last if there are fewer. It is no edit.
    pub fn choose_map(&mut self, number: usize) {
        let rules = &self.now.level.rules;
        self.map_number = number.min(rules.changes.len());
        self.under_map = (!rules.changes.is_empty()).then(|| rules.under_map(self.map_number));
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
            Edit::Resize(_) => *rules = self.unresized.get_or_insert_with(|| rules.clone()).clone(),
            _ => self.unresized = None,
        }
        let map_number = match edit {
            Edit::AddChange => rules.changes.len() + 1,
            Edit::RemoveChange(index) if index < self.map_number => self.map_number - 1,
            _ => self.map_number,
        };
        self.now.mistyped = None;
        apply(&mut self.now, self.map_number, edit);
        self.choose_map(map_number);
        if before != self.now && !std::mem::replace(&mut self.is_mid_gesture, true) {
            self.undo.push_back((before, self.map_number));
            self.redo.clear();
            // The latest gesture can be undone whatever that takes.
            while self.undo.len() > 1 && self.undo.iter().map(|it| it.0.bytes()).sum::<usize>() > UNDO_BYTES {
                self.undo.pop_front();
            }
        }
    }

    /// Takes the level as its file now holds it, and keeps the undo history.
    pub fn saved_as(&mut self, level: Level) {
        self.end_gesture();
        self.now = Version::new(level);
        self.choose_map(self.map_number);
    }

    /// Ends a brush stroke, or the drag of a slider.
    pub fn end_gesture(&mut self) {
        (self.is_mid_gesture, self.unresized) = (false, None);
    }

    /// Takes back the last gesture.
    pub fn undo(&mut self) {
        self.end_gesture();
        let later = self.undo.pop_back().map(|earlier| self.exchange(earlier));
        self.redo.extend(later);
    }

    /// Makes an undone gesture again.
    pub fn redo(&mut self) {
        self.end_gesture();
        let earlier = self.redo.pop().map(|later| self.exchange(later));
        self.undo.extend(earlier);
    }

    /// Goes to the other side of a gesture, and shows the map that it was made on. Returns the way back.
    fn exchange(&mut self, (version, map_number): (Version, usize)) -> (Version, usize) {
        let left = std::mem::replace(&mut self.now, version);
        self.choose_map(map_number);
        (left, map_number)
    }

    /// Whether there is anything to undo, and to redo.
    pub fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    /// Whether it says anything that the other level does not.
    pub fn differs_from(&self, other: &Level) -> bool {
        let level = self.level();
        self.now.mistyped.is_some()
            || !level.has_text_of(other)
            || (&level.name, &level.about, level.settings) != (&other.name, &other.about, other.settings)
            || level.rules != other.rules
    }
}

fn apply(Version { level, mistyped, provisional }: &mut Version, map_number: usize, edit: Edit) {
    let mut canvas = Canvas { rules: &mut level.rules, map_number, provisional };
    let rules = &mut *canvas.rules;
    match edit {
        Edit::Paint(from, to, symbol) => canvas.paint(from, to, symbol),
        Edit::Stroke(from, to, brush) => canvas.stroke(from, to, brush),
        Edit::Fence(cell, side) => canvas.toggle_fence(cell, side),
        Edit::Teleport(from, to) => canvas.teleport(from, to),
        Edit::Move(from, to) => canvas.move_tile(from, to),
        Edit::Resize(Size { height, width }) => {
            let size = Size { height: height.clamp(1, MAX_SIDE), width: width.clamp(1, MAX_SIDE) };
            let old_size = std::mem::replace(&mut rules.size, size);
            for map in [&mut rules.map].into_iter().chain(rules.changes.iter_mut().map(|change| &mut change.map)) {
                let symbol = |place| old_size.place(size.cell(place)).map_or('.', |old| map[old]);
                *map = (0..size.cells()).map(symbol).collect();
            }
            // The cells that were dropped may yet come back, and their tiles with them.
            return;
        }
        Edit::Define(WALL, _) => {}
        Edit::Define(symbol, tile) => {
            rules.tiles.insert(symbol, tile);
            canvas.provisional.remove(&symbol);
        }
        Edit::Actions(actions) => rules.actions = actions,
        Edit::Passenger(passenger) => {
            let stops = passenger.iter().flat_map(|passenger| passenger.stops.chars());
            stops.for_each(|stop| canvas.provide(stop, Tile::default()));
            canvas.rules.passenger = passenger;
        }
        Edit::AddChange => {
            let (step, map) = rules.changes.last().map_or((0, &rules.map), |last| (last.at_step, &last.map));
            rules.changes.push(MapChange { at_step: step.saturating_add(STEPS_TO_NEW_CHANGE), map: map.clone() });
        }
        Edit::RemoveChange(index) if index < rules.changes.len() => drop(rules.changes.remove(index)),
        Edit::ChangeStep(index, step) if index < rules.changes.len() => rules.changes[index].at_step = step,
        Edit::RemoveChange(_) | Edit::ChangeStep(..) => {}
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
            return provisional.clear();
        }
    }
    canvas.drop_unused();
}
