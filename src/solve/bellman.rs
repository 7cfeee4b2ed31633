//! The Bellman equation of a world.

use crate::grid::{Action, ActionSet, State};
use crate::world::{Link, Turns, World};

pub(super) struct Bellman<'a> {
    pub world: &'a World,
    pub gamma: f64,
    pub turns: Turns,
    /// If set, these endings pay 1 and all else 0, which makes a value the chance of such an ending.
    pub counted_endings: Option<fn(Link) -> bool>,
}

impl<'a> Bellman<'a> {
    pub fn new(world: &'a World, gamma: f64) -> Self {
        Self { world, gamma, turns: world.turns, counted_endings: None }
    }

    /// What a move in each direction pays.
    #[inline(always)]
    pub fn rewards(&self, state: State) -> [f64; 4] {
        Action::ALL.map(|direction| match self.counted_endings {
            None => self.world.reward(state, direction),
            Some(counts) => {
                let link = self.world.link(state, direction);
                f64::from(u8::from(link.ends() && counts(link)))
            }
        })
    }

    /// Q(s, a) = Σ p [r + γ V(s′)]
    #[inline(always)]
    pub fn action_values(&self, state: State, values: &[f64]) -> [f64; 4] {
        // A plain loop, because the compiler leaves the closure of `map` as a call here.
        let mut by_direction = [0.0; 4];
        for direction in Action::ALL {
            let link = self.world.link(state, direction);
            let future = if link.ends() { 0.0 } else { values[link.node()] };
            by_direction[direction.index()] = self.world.reward(state, direction) + self.gamma * future;
        }
        self.turns.mix(by_direction)
    }

    /// A hub is worth the mean of its cells.
    pub fn hub_value(&self, node: usize, values: &[f64]) -> f64 {
        let cells = self.world.hub(node);
        cells.iter().map(|&cell| values[cell as usize]).sum::<f64>() / cells.len() as f64
    }
}

/// The largest of four values, ignoring NaN.
#[inline(always)]
pub(super) fn largest(values: [f64; 4]) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, |max, value| if value > max { value } else { max })
}

/// The actions whose values equal the largest, to within rounding.
#[inline]
pub(super) fn tied_for_best(values: [f64; 4]) -> ActionSet {
    let max = largest(values);
    let least = if max.is_finite() { max - 1e-11 * max.abs() } else { max };
    ActionSet::matching(|action| values[action.index()] >= least || max == f64::NEG_INFINITY)
}
