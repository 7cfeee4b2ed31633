//! What a character on the map can mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Item;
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
    /// How steps from it go astray.
    pub slip: Ground,
    /// Whether its wind blows one weaker or one stronger, each a third of the time.
    pub gusty: bool,
    /// Thin walls on its sides.
    pub fence: Fence,
    /// Whether each of its cells acts once an episode, and is plain floor after that.
    pub once: bool,
    /// What entering it gives the agent, for the rest of the episode.
    pub gives: Option<Item>,
    /// It is a wall until the agent has this.
    pub needs: Option<Item>,
}

/// How steps from a tile go astray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Ground {
    /// As the level says.
    #[default]
    AsLevel,
    /// Never, whatever the level says.
    Firm,
    /// In a way of its own.
    Slippery(Slip),
}

/// The sides of a cell that have a thin wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Direction>", into = "Vec<Direction>")]
pub struct Fence([bool; 4]);

impl Fence {
    /// Whether a side has one.
    #[inline]
    pub fn has(self, side: Direction) -> bool {
        self.0[side.index()]
    }

    /// The same, with one side fenced or not.
    pub fn with(mut self, side: Direction, is_fenced: bool) -> Self {
        self.0[side.index()] = is_fenced;
        self
    }

    /// The sides that have one.
    pub fn sides(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&side| self.has(side))
    }
}

impl From<Vec<Direction>> for Fence {
    fn from(sides: Vec<Direction>) -> Self {
        Self(Direction::ALL.map(|side| sides.contains(&side)))
    }
}

impl From<Fence> for Vec<Direction> {
    fn from(fence: Fence) -> Self {
        fence.sides().collect()
    }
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
    /// To one of the level's other moves.
    Anywhere(f64),
}

impl Slip {
    /// The chance of going astray.
    pub fn chance(self) -> f64 {
        let (Self::Sideways(chance) | Self::Anywhere(chance)) = self;
        chance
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

    /// How steps from it go astray, in a level with this slip. A chance of 0 is no slip.
    pub fn slip_in(&self, of_level: Option<Slip>) -> Option<Slip> {
        let slip = match self.slip {
            Ground::AsLevel => of_level,
            Ground::Firm => None,
            Ground::Slippery(own) => Some(own),
        };
        slip.filter(|slip| slip.chance() > 0.0)
    }

    /// Whether a state must record that a cell of it was used. After an ending, nothing is left to record it for.
    pub fn is_used_up(&self) -> bool {
        self.once && self.effect != Some(Effect::End)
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
