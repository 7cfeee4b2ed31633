//! The chance that a random walk finds the reward in one episode.

use crate::learn::Choice;
use crate::run::Rollout;
use crate::solve::{Budget, Exhausted};
use crate::words::{amount, count, counted, percent, significant};
use crate::world::{Link, World};

/// The most state updates for the exact chance, and the most steps for an estimate.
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

/// Follows the chance of being in each state, a step at a time.
fn exact(world: &World, step_limit: u64, budget: &mut Budget) -> Result<Option<f64>, Exhausted> {
    let (mut here, mut next) = (vec![0.0; world.nodes()], vec![0.0; world.nodes()]);
    here[world.start_node()] = 1.0;
    let mut found = 0.0;
    for step in 0..step_limit {
        if step as usize * world.nodes() > WORK {
            return Ok(None);
        }
        budget.spend(world.nodes() * 5)?;
        for (node, hub) in (world.states()..world.nodes()).filter_map(|node| Some((node, world.hub(node)?))) {
            let arriving = std::mem::take(&mut here[node]);
            hub.chances().for_each(|(state, chance)| here[state] += arriving * chance);
        }
        let mut still_walking = 0.0;
        for state in world.live_states() {
            let (row, each_action) = (world.row(state), std::mem::take(&mut here[state]) / world.actions() as f64);
            for (number, link) in row.transitions.iter().map(|it| it.link).enumerate() {
                let share = row.chance_under(number, |_| each_action);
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
    let rollout = Rollout { world, steps: WORK, step_limit, closes: |link: Link| link.rewards() || link.ends() };
    let walks = rollout.episodes(|_, rng| Choice::among(world.all_actions(), rng));
    Ok(walks.fold((0, 0), |(found, walks), (_, last)| (found + u64::from(last.rewards()), walks + 1)))
}
