//! What a character on the map can mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::grid::Direction;

/// The one character that cannot be redefined.
pub const WALL: char = '#';

/// The properties of a character on the map. The default is plain floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// Paid each time the tile acts, in place of the step or bump reward.
    pub reward: Option<f64>,
    /// What it does to the agent.
    pub effect: Option<Effect>,
    /// When it acts.
    pub on: Trigger,
    /// Pushes an agent that steps from it.
    pub wind: Option<Wind>,
    /// Whether episodes begin here.
    pub start: bool,
}

/// What a tile does to the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Ends the episode.
    End,
    /// Puts it on a start, and the episode goes on.
    Restart,
    /// Puts it on a cell with this character.
    Teleport(char),
}

/// When a tile acts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    /// When the agent lands on it.
    #[default]
    Enter,
    /// On the next action of an agent that stands on it.
    Leave,
}

/// A push of so many cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Wind {
    Up(u32),
    Down(u32),
    Left(u32),
    Right(u32),
}

impl Wind {
    /// A wind of this direction and strength.
    pub fn new(direction: Direction, strength: u32) -> Self {
        [Self::Up, Self::Down, Self::Left, Self::Right][direction.index()](strength)
    }

    /// Its direction and strength.
    pub fn push(self) -> (Direction, u32) {
        match self {
            Self::Up(strength) => (Direction::Up, strength),
            Self::Down(strength) => (Direction::Down, strength),
            Self::Left(strength) => (Direction::Left, strength),
            Self::Right(strength) => (Direction::Right, strength),
        }
    }
}

/// How an action goes astray, and the chance that it does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slip {
    /// To one of the two directions at right angles.
    Sideways(f64),
    /// To one of the other three directions.
    Anywhere(f64),
}

impl Slip {
    /// The chance of each turn of [`Direction::turned`].
    pub fn turns(slip: Option<Self>) -> [f64; 4] {
        match slip {
            None => [1.0, 0.0, 0.0, 0.0],
            Some(Self::Sideways(p)) => [1.0 - p, 0.0, p / 2.0, p / 2.0],
            Some(Self::Anywhere(p)) => [1.0 - p, p / 3.0, p / 3.0, p / 3.0],
        }
    }
}

/// What a character is, for drawing, statistics and findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Stops the agent.
    Wall,
    /// Ending here is a success.
    Goal,
    /// Any other ending, or a restart that pays less than a step.
    Trap,
    /// Everything else.
    Floor,
}

impl Tile {
    /// The tiles that every level has.
    pub fn built_in() -> BTreeMap<char, Self> {
        let ending = |reward| Self { reward: Some(reward), effect: Some(Effect::End), ..Self::default() };
        let start = Self { start: true, ..Self::default() };
        [('.', Self::default()), ('S', start), ('G', ending(100.0)), ('X', ending(-100.0))].into()
    }

    /// Its effect, if it acts at this moment.
    pub fn effect_on(&self, trigger: Trigger) -> Option<Effect> {
        self.effect.filter(|_| self.on == trigger)
    }

    /// Its reward, if it acts at this moment.
    pub fn reward_on(&self, trigger: Trigger) -> Option<f64> {
        self.reward.filter(|_| self.on == trigger)
    }
}
