//! Trial runs with one setting changed, which show whether that setting is the cause.

use std::sync::Arc;

use rand::SeedableRng;

use crate::experiment::Mean;
use crate::grid::State;
use crate::learn::{Explorer, QTable, Settings};
use crate::random::Generator;
use crate::run::{Run, Until, step};
use crate::solve::{self, Budget, Exhausted};
use crate::world::World;

/// The most single updates in a trial.
const UPDATES: u64 = 1_000_000;

pub(super) fn mean_over_starts(world: &World, value: impl Fn(State) -> f64) -> f64 {
    world.starts().map(value).sum::<f64>() / world.starts().len() as f64
}

/// The plain returns of simulated episodes that follow a table and learn nothing.
pub(super) fn returns(
    world: &World,
    q: &QTable,
    explorer: Explorer,
    step_limit: u64,
    budget: &mut Budget,
) -> Result<Mean, Exhausted> {
    const STEPS: usize = 200_000;
    budget.spend(STEPS * 10)?;
    let (mut rng, mut returns) = (Generator::seed_from_u64(0), Mean::default());
    let (mut at, mut steps, mut total) = (world.start(&mut rng), 0, 0.0);
    for _ in 0..STEPS {
        let choice = explorer.choose(q, at, &mut rng);
        let outcome = step::act(world, &mut at, choice, &mut rng).outcome;
        (steps, total) = (steps + 1, total + outcome.reward);
        if outcome.link.ends() || steps == step_limit {
            returns.add(total);
            (at, steps, total) = (world.start(&mut rng), 0, 0.0);
        }
    }
    Ok(returns)
}

/// A fresh run of at most so many episodes.
pub(super) fn short(
    world: &Arc<World>,
    settings: Settings,
    episodes: u64,
    budget: &mut Budget,
) -> Result<Run, Exhausted> {
    budget.spend(UPDATES as usize * 10 + world.cells() * 30)?;
    let mut run = Run::new(world.clone(), settings);
    run.train(Until { steps: UPDATES / settings.effort(), episodes });
    Ok(run)
}

/// The median value of the greedy policy at nine moments late in a long fresh run.
pub(super) fn settled_greedy_value(
    world: &Arc<World>,
    settings: Settings,
    budget: &mut Budget,
) -> Result<f64, Exhausted> {
    budget.spend(UPDATES as usize * 10 + world.cells() * 30)?;
    let mut run = Run::new(world.clone(), settings);
    let mut values = Vec::new();
    for sixteenths in 8..=16 {
        run.train(Until::steps(UPDATES / settings.effort() * sixteenths / 16));
        let value = solve::start_value(world, settings.gamma, |state| solve::evenly(run.q().best(state)), budget)?;
        values.push(value.max(f64::NEG_INFINITY));
    }
    values.sort_by(f64::total_cmp);
    Ok(values[values.len() / 2])
}
