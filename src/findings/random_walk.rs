//! The chance that a random walk finds the reward in one episode.

use rand::SeedableRng;

use crate::grid::Action;
use crate::learn::{Explorer, QTable};
use crate::random::Generator;
use crate::solve::{Budget, Exhausted};
use crate::words::{amount, count, counted, percent, significant};
use crate::world::World;

/// The most cell updates for the exact chance, and the most steps for an estimate.
const WORK: usize = 5_000_000;

/// The chance in a sentence: exact if that is cheap, or else a labelled estimate.
pub(super) fn describe(world: &World, step_limit: u64, budget: &mut Budget) -> Result<String, Exhausted> {
    Ok(match exact(world, step_limit, budget)? {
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

/// Follows the chance of being in each cell, a step at a time.
fn exact(world: &World, step_limit: u64, budget: &mut Budget) -> Result<Option<f64>, Exhausted> {
    let (mut here, mut next) = (vec![0.0; world.nodes()], vec![0.0; world.nodes()]);
    here[world.start_node()] = 1.0;
    let mut found = 0.0;
    for step in 0..step_limit {
        if step as usize * world.nodes() > WORK {
            return Ok(None);
        }
        budget.spend(world.nodes() * 5)?;
        for hub in world.cells()..world.nodes() {
            let share = std::mem::take(&mut here[hub]) / world.hub(hub).len() as f64;
            world.hub(hub).iter().for_each(|&cell| here[cell as usize] += share);
        }
        let mut still_walking = 0.0;
        for state in world.live_states() {
            // However it slips, a random action goes in each direction a quarter of the time.
            let share = std::mem::take(&mut here[state]) / 4.0;
            for link in Action::ALL.map(|direction| world.link(state, direction)) {
                if link.rewards() {
                    found += share;
                } else if !link.ends() {
                    next[link.node()] += share;
                    still_walking += share;
                }
            }
        }
        std::mem::swap(&mut here, &mut next);
        if still_walking <= 1e-4 * found {
            break;
        }
    }
    Ok(Some(found))
}

/// How many walks found it, and how many were finished.
fn simulate(world: &World, step_limit: u64, budget: &mut Budget) -> Result<(u64, u64), Exhausted> {
    budget.spend(WORK * 8)?;
    let (mut rng, walker, blank) = (Generator::seed_from_u64(0), Explorer::epsilon_greedy(1.0), QTable::new(1, 0.0));
    let (mut found, mut walks, mut steps, mut at) = (0, 0, 0, world.start(&mut rng));
    for _ in 0..WORK {
        let choice = walker.choose(&blank, 0, &mut rng);
        let outcome = world.step(at, choice.action, choice.luck, &mut rng);
        (at, steps) = (outcome.next, steps + 1);
        if outcome.link.rewards() || outcome.link.ends() || steps == step_limit {
            found += u64::from(outcome.link.rewards());
            (walks, steps, at) = (walks + 1, 0, world.start(&mut rng));
        }
    }
    Ok((found, walks))
}
