//! Breaking ties among the best actions.

use serde::{Deserialize, Serialize};

use crate::mdp::ActionSet;

/// Which of several best actions is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ties {
    /// Each as often as the others.
    Random,
    /// The first in table order, as NumPy's `argmax` gives.
    First,
}

impl Ties {
    /// Those of some tied actions that can be taken.
    #[inline(always)]
    pub fn among(self, tied: ActionSet) -> ActionSet {
        match self {
            Self::Random => tied,
            Self::First => ActionSet::only(tied.first()),
        }
    }
}
