//! Facts multiply the states, and a table learns each state apart from the others.

use super::Finding;
use super::evidence::Evidence;
use crate::learn::Learner;
use crate::words::{amount, counted, number, percent};
use crate::world::World;

const CODE: &str = "too-many-states";

/// With more states than this for each episode, a level is taken to be too large without a run.
const MOST_STATES_AN_EPISODE: u64 = 20;

/// A run with fewer steps than this for each pair has had too few to learn from.
const LEAST_TRIES: u64 = 5;

/// The claim, and the sentence that says where the states come from.
fn wording(world: &World, episodes: u64) -> Option<(String, String)> {
    let grid = world.as_grid().filter(|grid| grid.has_facts())?;
    let states = counted(world.live_states().count() as u64, "state");
    let (cells, sets) = (counted(grid.size().cells() as u64, "cell"), counted(grid.fact_sets() as u64, "set"));
    Some((
        format!("{states} are too many for {}.", counted(episodes, "episode")),
        format!(
            "They come from {cells} and {sets} of facts, and what is learned under one set is no help under another."
        ),
    ))
}

pub(super) fn too_many_for_the_episodes(world: &World, episodes: u64) -> Option<Finding> {
    let states = world.live_states().count() as u64;
    let (claim, origin) =
        wording(world, episodes).filter(|_| episodes > 0 && states / episodes > MOST_STATES_AN_EPISODE)?;
    let evidence =
        format!("{origin} To see each once, every episode must find {} new ones.", amount((states / episodes) as f64));
    let advice = "Raise `episodes`, or use fewer `once` cells, items or stops.";
    Some(Finding::new(CODE, claim, evidence, Vec::new()).advising(advice))
}

impl<L: Learner> Evidence<'_, L> {
    /// For a run whose policy falls short.
    pub(super) fn too_many_states(&self) -> Option<Finding> {
        let world = self.world();
        let (claim, origin) = wording(world, self.progress.shown().0)?;
        let tries = || world.live_states().flat_map(|state| self.q.tries(state));
        let (pairs, untried) = (tries().count(), tries().filter(|&&tries| tries == 0).count());
        let (each, share) =
            (number(self.progress.steps() as f64 / pairs as f64), percent(untried as f64 / pairs as f64));
        let evidence =
            format!("{origin} An action in a state was tried {each} times on average, and {share} of them never.");
        (self.progress.steps() < LEAST_TRIES * pairs as u64).then(|| Finding::new(CODE, claim, evidence, Vec::new()))
    }
}
