//! The Bellman equation of a world.

use crate::grid::{Action, ActionSet, State};
use crate::world::{Link, Turns, World};

pub(super) struct Bellman<'a> {
    pub world: &'a World,
    pub gamma: f64,
    pub turns: Turns,
    /// If set, these endings pay 1 and all else 0, which makes a value the chance of such an ending.
    pub counted_endings: Option<fn(Link) -> bool>,
    /// Taken off the reward of every step, which lowers all values by `baseline` / (1 − γ) and changes no policy.
    baseline: f64,
    /// What an ending is worth from then on: 0, lowered like all values.
    after_ending: f64,
}

impl<'a> Bellman<'a> {
    pub fn new(world: &'a World, gamma: f64) -> Self {
        Self { world, gamma, turns: world.turns, counted_endings: None, baseline: 0.0, after_ending: 0.0 }
    }

    /// The same equation for an agent that explores with chance `epsilon`.
    pub fn exploring(self, epsilon: f64) -> Self {
        Self { turns: self.turns.with_exploring(epsilon), ..self }
    }

    /// The equation for the chance of an ending that passes the test.
    pub fn counting(world: &'a World, test: fn(Link) -> bool) -> Self {
        Self { counted_endings: Some(test), ..Self::new(world, 1.0) }
    }

    /// The equation for how much more than `baseline` for ever a cell is worth. γ must be below 1.
    pub fn relative_to(&self, baseline: f64) -> Self {
        Self { baseline, after_ending: -baseline / (1.0 - self.gamma), ..*self }
    }

    /// What a plain step pays.
    pub fn step_reward(&self) -> f64 {
        self.world.rules().step_reward - self.baseline
    }

    /// What a move in each direction pays.
    #[inline(always)]
    pub fn rewards(&self, state: State) -> [f64; 4] {
        Action::ALL.map(|direction| match self.counted_endings {
            None => {
                let future = if self.world.link(state, direction).ends() { self.after_ending } else { 0.0 };
                self.world.reward(state, direction) - self.baseline + self.gamma * future
            }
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
            let future = if link.ends() { self.after_ending } else { values[link.node()] };
            by_direction[direction.index()] = self.world.reward(state, direction) - self.baseline + self.gamma * future;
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
