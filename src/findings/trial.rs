//! Trial runs with one setting changed, which show whether that setting is the cause.

use std::sync::Arc;

use crate::learn::{QTable, Settings};
use crate::run::{Run, Until};
use crate::solve::{self, Budget, Exhausted};
use crate::world::World;

/// The most single updates in a trial.
const UPDATES: u64 = 1_000_000;

/// What the table believes the start to be worth.
pub(super) fn believed_start_value(world: &World, q: &QTable) -> f64 {
    world.starts().map(|start| q.max(start)).sum::<f64>() / world.starts().len() as f64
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
