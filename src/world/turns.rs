//! How likely an action is to go in each direction.

use crate::grid::{Action, ActionSet};

/// The chance of each turn of [`Action::turned`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turns {
    pub chances: [f64; 4],
    /// For each set of actions, the directions that they can go in.
    directions: [ActionSet; 16],
}

impl Turns {
    pub fn new(chances: [f64; 4]) -> Self {
        let directions = std::array::from_fn(|bits| {
            let actions = ActionSet::from_bits(bits as u8);
            ActionSet::matching(|to| (0..4).any(|turn| chances[turn] > 0.0 && actions.contains(to.turned(turn))))
        });
        Self { chances, directions }
    }

    /// Whether an action can go in any direction but its own.
    pub fn can_slip(&self) -> bool {
        self.chances[0] < 1.0
    }

    /// To the solver, exploring with chance ε is just more slip.
    pub fn with_exploring(&self, epsilon: f64) -> Self {
        Self::new(self.chances.map(|chance| (1.0 - epsilon) * chance + epsilon / 4.0))
    }

    /// The chance that an action goes in a direction.
    #[inline(always)]
    pub fn chance(&self, action: Action, direction: Action) -> f64 {
        self.chances[action.index() ^ direction.index()]
    }

    /// The directions that any of these actions can go in. A turn undoes itself, so for directions it gives the
    /// actions that can go in any of them.
    #[inline(always)]
    pub fn spread(&self, actions: ActionSet) -> ActionSet {
        self.directions[usize::from(actions.bits() & 15)]
    }

    /// From a number for each direction to its expectation for each action, or from the chances of the actions to
    /// those of the directions. An infinite number that cannot come up is left out.
    #[inline(always)]
    pub fn mix(&self, numbers: [f64; 4]) -> [f64; 4] {
        let mut mixed = [0.0; 4];
        for turn in 0..4 {
            if self.chances[turn] > 0.0 {
                mixed = std::array::from_fn(|index| mixed[index] + self.chances[turn] * numbers[index ^ turn]);
            }
        }
        mixed
    }
}
