//! The layout of a level: which cell and facts a state is, and what an action does.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::Facts;
use super::motions::Motions;
use super::states::States;
use crate::grid::{Act, Cell, Place, Size};
use crate::level::{Role, Rules, Tile, Trigger};
use crate::mdp::{Action, ActionSet, State};
use crate::world::{Layout, Outcome, World};

/// What the states and actions of a level's world stand for.
///
/// With no facts, every cell is a state, and the state's number is its [`Place`]. With facts, there are only the states
/// that can be reached. They are grouped by *fact sets*, which are numbered from 0.
#[derive(Debug)]
pub struct Grid {
    pub(super) shared: Arc<Shared>,
    pub(super) map_number: usize,
    pub(super) rules: Rules,
    /// By place.
    pub(super) roles: Vec<Role>,
}

/// What the worlds of all a level's maps have in common.
#[derive(Debug)]
pub(super) struct Shared {
    pub rules: Rules,
    pub states: States,
    pub motions: Motions,
}

impl Grid {
    /// The level's rules, with this world's map as their only one.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The level's rules, with all their maps.
    pub fn level_rules(&self) -> &Rules {
        &self.shared.rules
    }

    /// Which of [`Rules::maps`] this world has.
    pub fn map_number(&self) -> usize {
        self.map_number
    }

    /// The map's size.
    pub fn size(&self) -> Size {
        self.rules.size
    }

    /// The number of a state's cell.
    #[inline]
    pub fn place(&self, state: State) -> Place {
        self.shared.states.place(state)
    }

    /// Where a state is.
    pub fn cell(&self, state: State) -> Cell {
        self.size().cell(self.place(state))
    }

    /// The character of a state's cell.
    pub fn symbol(&self, state: State) -> char {
        self.rules.map[self.place(state)]
    }

    /// What a state's cell is.
    pub fn role(&self, state: State) -> Role {
        self.role_at(self.place(state))
    }

    /// What a cell is.
    pub fn role_at(&self, place: Place) -> Role {
        self.roles[place]
    }

    /// The tile of a state's cell, which is plain floor once it is used.
    pub fn tile(&self, state: State) -> Tile {
        let drawn = self.rules.tiles.get(&self.symbol(state)).copied();
        drawn.filter(|_| !self.is_used(self.facts_of(state), self.place(state))).unwrap_or_default()
    }

    /// The tile that the map has at a cell, whatever the facts.
    pub fn drawn(&self, cell: Cell) -> Tile {
        let tile = self.size().place(cell).and_then(|place| self.rules.tiles.get(&self.rules.map[place]));
        tile.copied().unwrap_or_default()
    }

    /// Whether a state is more than its cell.
    pub fn has_facts(&self) -> bool {
        !self.shared.states.catalogue.is_empty()
    }

    /// How many fact sets there are. Those that episodes begin with come first.
    pub fn fact_sets(&self) -> usize {
        self.shared.states.sets.len()
    }

    /// The number of a state's fact set.
    #[inline]
    pub fn facts_of(&self, state: State) -> usize {
        self.shared.states.facts_of(state)
    }

    /// The states of a fact set.
    pub fn states_with(&self, facts: usize) -> Range<State> {
        self.shared.states.with(facts)
    }

    /// The state of a cell in a fact set, if there is one.
    #[inline]
    pub fn state_at(&self, facts: usize, place: Place) -> Option<State> {
        self.shared.states.at(facts, place)
    }

    /// What a fact set holds.
    pub fn facts(&self, facts: usize) -> Facts {
        let States { catalogue, sets, .. } = &self.shared.states;
        catalogue.unpack(&sets[facts], self.size())
    }

    /// Whether each state's number stands for the same cell and facts in another grid.
    pub fn numbers_states_as(&self, other: &Self) -> bool {
        let is_same_set = |facts: usize| {
            (self.facts(facts), self.states_with(facts)) == (other.facts(facts), other.states_with(facts))
                && self.states_with(facts).all(|state| self.place(state) == other.place(state))
        };
        (self.size(), self.fact_sets()) == (other.size(), other.fact_sets()) && (0..self.fact_sets()).all(is_same_set)
    }

    /// The number of the fact set that holds these facts, if there is one.
    pub fn find_facts(&self, facts: &Facts) -> Option<usize> {
        let States { catalogue, sets, .. } = &self.shared.states;
        sets.get_index_of(&catalogue.pack(facts, self.size())?)
    }

    /// Whether a cell is one that acts once, and has.
    pub fn is_used(&self, facts: usize, place: Place) -> bool {
        let States { catalogue, sets, .. } = &self.shared.states;
        catalogue.once_bit(place).is_some_and(|bit| sets[facts].has(bit))
            && self.rules.tiles.get(&self.rules.map[place]).is_some_and(Tile::is_used_up)
    }

    /// Whether a cell is anything but a closed door.
    pub fn is_open(&self, facts: usize, place: Place) -> bool {
        let States { catalogue, sets, .. } = &self.shared.states;
        let needed = self.rules.tiles.get(&self.rules.map[place]).and_then(|tile| catalogue.item_bit(tile.needs?));
        needed.is_none_or(|bit| sets[facts].has(bit)) || self.is_used(facts, place)
    }

    /// Where one of the passenger's stops is.
    pub fn stop(&self, symbol: char) -> Option<Place> {
        self.rules.map.iter().position(|&other| other == symbol)
    }

    /// What an action does.
    #[inline]
    pub fn act(&self, action: Action) -> Act {
        self.rules.actions[action.index()]
    }

    /// The action that does something, if the level has it.
    pub fn action(&self, act: Act) -> Option<Action> {
        self.rules.actions.iter().position(|&other| other == act).map(Action::new)
    }

    /// What a step really did, after any slip.
    pub fn moved(&self, outcome: &Outcome) -> Act {
        self.shared.motions.get(outcome.transition).act
    }

    /// What a gust added to the wind's strength in a step: −1, 0 or 1.
    pub fn gust(&self, outcome: &Outcome) -> i64 {
        self.shared.motions.get(outcome.transition).gust
    }

    /// An action's name in flags and files.
    pub fn name(&self, action: Action) -> &'static str {
        self.act(action).name()
    }

    /// The names of some actions, between commas.
    pub fn names(&self, actions: ActionSet) -> String {
        actions.iter().map(|action| self.name(action)).collect::<Vec<_>>().join(", ")
    }

    /// An action as one character.
    pub fn arrow(&self, action: Action) -> char {
        self.act(action).arrow()
    }

    /// A character for each of some actions.
    pub fn arrows(&self, actions: ActionSet) -> String {
        actions.iter().map(|action| self.arrow(action)).collect()
    }
}

impl Layout for Grid {
    fn state_name(&self, state: State) -> String {
        format!("{} {}", self.cell(state), self.facts_name(self.facts_of(state))).trim_end().into()
    }

    fn action_name(&self, action: Action) -> String {
        self.name(action).into()
    }

    fn places(&self) -> Option<usize> {
        Some(self.size().cells())
    }

    fn position(&self, state: State) -> Option<[u16; 2]> {
        let Cell { row, col } = self.cell(state);
        Some([row as u16, col as u16])
    }

    fn counterpart(&self, state: State, other: &dyn Layout) -> Option<State> {
        let other = (other as &dyn Any).downcast_ref::<Self>()?;
        other.state_at(other.find_facts(&self.facts(self.facts_of(state)))?, other.size().place(self.cell(state))?)
    }
}

impl World {
    /// Its layout, if it was made from a level.
    pub fn as_grid(&self) -> Option<&Grid> {
        (self.layout() as &dyn Any).downcast_ref()
    }

    /// Whether the agent could stand on a state's cell, if only some start led there.
    pub fn is_out_of_reach(&self, state: State) -> bool {
        let can_be_stood_on =
            |grid: &Grid| grid.role(state) == Role::Floor && grid.tile(state).effect_on(Trigger::Enter).is_none();
        !self.is_live(state) && self.as_grid().is_none_or(can_be_stood_on)
    }

    /// The layout of a world that is known to be a level's.
    ///
    /// # Panics
    ///
    /// If it was made from a plain table.
    #[track_caller]
    pub fn grid(&self) -> &Grid {
        self.as_grid().expect("the world of a level")
    }
}
