//! The chance that a random walk finds the reward in one episode.

use crate::learn::Choice;
use crate::mdp::Policy;
use crate::run::Rollout;
use crate::solve::{self, Budget, Exhausted};
use crate::words::{amount, count, counted, percent, significant};
use crate::world::{Link, World};

/// The most steps for an estimate. The exact chance may cost about as much.
const WORK: usize = 5_000_000;

/// The chance in a sentence: exact if that is cheap, or else a labelled estimate.
pub(super) fn describe(world: &World, step_limit: u64, budget: &mut Budget) -> Result<String, Exhausted> {
    let uniform = Policy::uniform(world.shape());
    let exact = |budget: &mut Budget| solve::chance_within(world, &uniform, Link::rewards, step_limit, 1e-4, budget);
    Ok(match budget.within(WORK as u64 * 10, exact).ok() {
        Some(0.0) => format!("A random walk has no real chance to find it in {}.", counted(step_limit, "step")),
        Some(chance) if chance >= 0.01 => format!("A random walk finds it in {} of episodes.", percent(chance)),
        Some(chance) => format!(
            "A random walk finds it in one episode in {}.",
            if chance > 1e-12 { amount(1.0 / chance) } else { significant(1.0 / chance, 3) }
        ),
        None => match simulate(world, step_limit, budget)? {
            (_, 0) => format!("Estimate: a simulated random walk had not found it after {} steps.", count(WORK as u64)),
            (found, walks) => {
                format!("Estimate: {} of {} found it.", count(found), counted(walks, "simulated random walk"))
            }
        },
    })
}

/// How many walks found it, and how many were finished.
fn simulate(world: &World, step_limit: u64, budget: &mut Budget) -> Result<(u64, u64), Exhausted> {
    budget.spend(WORK * 8)?;
    let rollout = Rollout { world, steps: WORK, step_limit, closes: |link: Link| link.rewards() || link.ends() };
    let walks = rollout.episodes(|_, rng| Choice::among(world.all_actions(), rng));
    Ok(walks.fold((0, 0), |(found, walks), (_, last)| (found + u64::from(last.rewards()), walks + 1)))
}
