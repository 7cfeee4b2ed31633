//! The layout of a level: which cell a state is, and where an action points.

use std::any::Any;

use crate::grid::{Cell, Direction, Size};
use crate::level::{Role, Rules, Trigger};
use crate::mdp::{Action, ActionSet, State};
use crate::world::{Layout, Outcome, World};

/// What the states and actions of a level's world stand for.
#[derive(Debug)]
pub struct Grid {
    pub(super) rules: Rules,
    /// By cell.
    pub(super) roles: Vec<Role>,
}

impl Grid {
    /// The rules that the world was compiled from.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The map's size.
    pub fn size(&self) -> Size {
        self.rules.size
    }

    /// Where a state is.
    pub fn cell(&self, state: State) -> Cell {
        self.size().cell(state)
    }

    /// The state of a cell, if the cell is on the map.
    pub fn state(&self, cell: Cell) -> Option<State> {
        self.size().state(cell)
    }

    /// The character of a state's cell.
    pub fn symbol(&self, state: State) -> char {
        self.rules.map[state]
    }

    /// What a state's cell is.
    pub fn role(&self, state: State) -> Role {
        self.roles[state]
    }

    /// Where an action points.
    pub fn direction(&self, action: Action) -> Direction {
        Direction::ALL[action.index()]
    }

    /// The action that points in a direction.
    pub fn action(&self, direction: Direction) -> Action {
        Action::new(direction.index())
    }

    /// The direction in which a step really went, after any slip.
    pub fn moved(&self, outcome: &Outcome) -> Direction {
        Direction::ALL[outcome.transition]
    }

    /// An action's name in flags and files.
    pub fn name(&self, action: Action) -> &'static str {
        self.direction(action).name()
    }

    /// The names of some actions, between commas.
    pub fn names(&self, actions: ActionSet) -> String {
        actions.iter().map(|action| self.name(action)).collect::<Vec<_>>().join(", ")
    }

    /// An action as one character.
    pub fn arrow(&self, action: Action) -> char {
        self.direction(action).arrow()
    }

    /// A character for each of some actions.
    pub fn arrows(&self, actions: ActionSet) -> String {
        actions.iter().map(|action| self.arrow(action)).collect()
    }
}

impl Layout for Grid {
    fn state_name(&self, state: State) -> String {
        self.cell(state).to_string()
    }

    fn action_name(&self, action: Action) -> String {
        self.name(action).into()
    }

    fn position(&self, state: State) -> Option<[u16; 2]> {
        let Cell { row, col } = self.cell(state);
        Some([row as u16, col as u16])
    }

    fn counterpart(&self, state: State, other: &dyn Layout) -> Option<State> {
        (other as &dyn Any).downcast_ref::<Self>()?.state(self.cell(state))
    }
}

impl World {
    /// Its layout, if it was made from a level.
    pub fn as_grid(&self) -> Option<&Grid> {
        (self.layout() as &dyn Any).downcast_ref()
    }

    /// Whether the agent could stand on a state's cell, if only some start led there.
    pub fn is_out_of_reach(&self, state: State) -> bool {
        let can_be_stood_on = |grid: &Grid| {
            grid.role(state) == Role::Floor && grid.rules.tiles[&grid.symbol(state)].effect_on(Trigger::Enter).is_none()
        };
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
