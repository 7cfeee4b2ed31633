//! Simulated episodes that follow a policy and learn nothing.

use rand::SeedableRng;

use super::step::act;
use crate::learn::Choice;
use crate::mdp::State;
use crate::random::Generator;
use crate::world::{Link, World};

/// Episodes from a fixed seed, for so many steps in all.
pub(crate) struct Rollout<'a> {
    pub world: &'a World,
    pub steps: usize,
    /// The step at which an episode is cut.
    pub step_limit: u64,
    /// The links that close an episode.
    pub closes: fn(Link) -> bool,
}

impl Rollout<'_> {
    /// The return and the last link of each episode that closes.
    pub fn episodes(self, choose: impl Fn(State, &mut Generator) -> Choice) -> impl Iterator<Item = (f64, Link)> {
        let mut rng = Generator::seed_from_u64(0);
        let (mut at, mut length, mut total) = (self.world.start(&mut rng), 0, 0.0);
        (0..self.steps).filter_map(move |_| {
            let choice = choose(at, &mut rng);
            let outcome = act(self.world, &mut at, choice, &mut rng).outcome;
            (length, total) = (length + 1, total + outcome.reward);
            ((self.closes)(outcome.link) || length == self.step_limit).then(|| {
                (at, length) = (self.world.start(&mut rng), 0);
                (std::mem::take(&mut total), outcome.link)
            })
        })
    }
}
