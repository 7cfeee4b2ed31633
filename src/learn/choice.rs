//! An action, and how it came to be chosen.

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use crate::mdp::{Action, ActionSet, Policy, Shape, State, likeliest};
use crate::random::{Chance, Draw, Generator, Uniform};

/// Why an action was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// It was the best, or was drawn from those tied for best.
    Greedy,
    /// ε-greedy took a random action, which may happen to be a greedy one.
    Exploring,
    /// Softmax drew it.
    Softmax,
    /// The user chose it, in place of this action if the learner had one planned.
    Yours(Option<Action>),
    /// The learner drew it from a policy of its own, or one that it was given.
    OwnPolicy,
    /// A loop that ran elsewhere chose it.
    Unknown,
}

/// An action, and how it came to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The action.
    pub action: Action,
    /// Why it was chosen.
    pub reason: Reason,
    /// The best actions at that time.
    pub best: ActionSet,
    /// The part of the step's draw that decides what comes of the action.
    #[serde(rename = "luck")]
    pub noise: Uniform,
}

impl Choice {
    /// An action that the user chose.
    pub fn yours(action: Action, planned: Option<Self>, best: ActionSet, rng: &mut Generator) -> Self {
        let reason = Reason::Yours(planned.map(|choice| choice.action));
        Self { action, reason, best, noise: Draw::new(rng).for_world() }
    }

    /// One of some best actions, each as likely as the others.
    #[inline(always)]
    pub fn among(best: ActionSet, rng: &mut Generator) -> Self {
        let draw = Draw::new(rng);
        Self { action: draw.pick(best), reason: Reason::Greedy, best, noise: draw.for_world() }
    }

    /// An action that a learner draws with chances of its own. The likeliest ones count as the best.
    #[inline(always)]
    pub fn drawn_from(chances: &[f64], rng: &mut Generator) -> Self {
        let (draw, best) = (Draw::new(rng), likeliest(chances));
        Self { action: draw.weighted(chances), reason: Reason::OwnPolicy, best, noise: draw.for_world() }
    }

    /// An action of a policy, with no exploring.
    #[inline(always)]
    pub fn by_policy(policy: &Policy, state: State, rng: &mut Generator) -> Self {
        match policy.chances(state) {
            Some(chances) => Self::drawn_from(chances, rng),
            None => Self::among(policy.actions(state), rng),
        }
    }

    /// Whether ε-greedy took a random action, or another policy drew one that is not among the best.
    pub fn explored(&self) -> bool {
        match self.reason {
            Reason::Exploring => true,
            Reason::Softmax | Reason::OwnPolicy => !self.best.contains(self.action),
            Reason::Greedy | Reason::Yours(_) | Reason::Unknown => false,
        }
    }
}

impl Loaded for Choice {
    fn is_sound(&self, shape: Shape) -> bool {
        let all = ActionSet::all(shape.actions);
        let replaced = if let Reason::Yours(planned) = self.reason { planned } else { None };
        [self.action].into_iter().chain(replaced).all(|action| all.contains(action))
            && !self.best.is_empty()
            && self.best.without(all).is_empty()
            && self.noise.is_below(Chance::new(1.0))
    }
}
