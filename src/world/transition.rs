//! One way for a step to go.

use crate::mdp::State;

/// Where a transition leads and what kind it is: a node in the low 24 bits, and flags above them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    /// The most states and hubs that a world may have together.
    pub(crate) const MOST_NODES: usize = 1 << 24;
    pub(crate) const ENDS: u32 = 1 << 24;
    pub(crate) const SUCCEEDS: u32 = 1 << 25;
    pub(crate) const REWARDS: u32 = 1 << 26;
    pub(crate) const TO_HUB: u32 = 1 << 27;
    pub(crate) const IGNORES_ACTION: u32 = 1 << 28;

    /// A plain link to a node.
    pub(crate) fn to(node: usize) -> Self {
        Self(node as u32)
    }

    /// The same link with some flags set, if the condition holds.
    pub(crate) fn with(self, flags: u32, condition: bool) -> Self {
        Self(self.0 | if condition { flags } else { 0 })
    }

    /// The state or hub that it leads to.
    #[inline(always)]
    pub(crate) fn node(self) -> usize {
        self.0 as usize % Self::MOST_NODES
    }

    /// Whether the episode goes on, at this node.
    #[inline(always)]
    pub(crate) fn leads_to(self, node: usize) -> bool {
        // The remainder keeps the node and the `ENDS` bit just above it, so an ending equals no node.
        self.0 as usize % (2 * Self::MOST_NODES) == node
    }

    #[inline(always)]
    pub(crate) fn is_to_hub(self) -> bool {
        self.0 & Self::TO_HUB != 0
    }

    /// Whether it ends the episode.
    #[inline(always)]
    pub fn ends(self) -> bool {
        self.0 & Self::ENDS != 0
    }

    /// Whether it ends the episode in success.
    #[inline(always)]
    pub fn succeeds(self) -> bool {
        self.0 & Self::SUCCEEDS != 0
    }

    /// Whether it counts as finding the reward: a success, or a positive reward from a tile or a table's entry.
    #[inline(always)]
    pub fn rewards(self) -> bool {
        self.0 & Self::REWARDS != 0
    }

    /// Whether every action has this same outcome, as on a tile whose effect comes on leaving it.
    #[inline(always)]
    pub fn ignores_action(self) -> bool {
        self.0 & Self::IGNORES_ACTION != 0
    }
}

/// One way for a step from a state to go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// What it pays.
    pub reward: f64,
    /// Where it leads.
    pub link: Link,
    landing: u32,
}

impl Transition {
    pub(crate) fn new(reward: f64, link: Link, landing: State) -> Self {
        Self { reward, link, landing: landing as u32 }
    }

    /// The state that it comes to first. That is the next state, unless the agent is sent on from there at once.
    #[inline(always)]
    pub fn landing(&self) -> State {
        self.landing as State
    }
}

/// What came of an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The number of the transition among its state's. A layout can say what that looked like.
    pub transition: usize,
    /// What the step paid.
    pub reward: f64,
    /// See [`Transition::landing`].
    pub landing: State,
    /// The next state. After an ending, it is the one that the episode ended in.
    pub next: State,
    /// What kind of transition it was.
    pub link: Link,
}

impl Outcome {
    #[inline(always)]
    pub(super) fn new(number: usize, transition: &Transition, next: State) -> Self {
        let &Transition { reward, link, .. } = transition;
        Self { transition: number, reward, landing: transition.landing(), next, link }
    }
}
