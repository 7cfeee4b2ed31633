//! `qgrid.solve`.

use std::sync::Arc;

use pyo3::prelude::*;
use qgrid::mdp::State;
use qgrid::world::{Table, World};

use crate::array::Array;
use crate::error::error;
use crate::settings::{self, Keywords};
use crate::task::Task;
use crate::work::{self, Work};

#[derive(IntoPyObject)]
pub struct Solved {
    v: Array<f64>,
    q: Array<f64>,
    policy: Array<i64>,
    best: Array<bool>,
    reachable: Array<bool>,
    start_value: f64,
    success: Option<f64>,
    gamma: f64,
    max_steps: u64,
}

#[pyfunction]
pub fn solve(py: Python, task: &Task, keywords: Keywords, at_step: Option<String>) -> PyResult<Solved> {
    let settings = settings::apply(&keywords, task.settings)?;
    let world = task.world.at_step(settings::count("at_step", at_step, 0, u64::MAX)?.unwrap_or(0));
    work::quietly(py, |work| solved(world, settings.gamma, settings.step_limit(world.places()), work))
}

fn solved(world: &Arc<World>, gamma: f64, max_steps: u64, work: &Work) -> PyResult<Solved> {
    let whole = &from_everywhere(world)?;
    let solution = qgrid::solve::solve(whole, gamma, &mut work.unlimited()).map_err(error)?;
    let (values, actions) = (&solution.values, || world.all_actions().iter());
    let q = |state: State| {
        let row = whole.is_live(state).then(|| values.q(state));
        actions().map(move |action| row.as_ref().map_or(0.0, |row| row[action.index()]))
    };
    let is_best = |state: State, action| !whole.is_live(state) || solution.best(state).contains(action);
    let budget = &mut work.budget(None, world.states());
    Ok(Solved {
        v: Array::by_state(world, |state| if whole.is_live(state) { values.v(state) } else { 0.0 }),
        q: Array::by_pair(world, q),
        policy: Array::by_state(world, |state| solution.action(state).index() as i64),
        best: Array::by_pair(world, |state| actions().map(move |action| is_best(state, action))),
        reachable: Array::by_state(world, |state| world.is_live(state)),
        start_value: world.mean_over_starts(|state| values.v(state)),
        success: qgrid::solve::chance_of_success(world, &solution.policy(), max_steps, budget).ok(),
        gamma,
        max_steps,
    })
}

/// The solver skips the states that no start leads to. A table's values are wanted for all that it lists.
fn from_everywhere(world: &Arc<World>) -> PyResult<Arc<World>> {
    let Some(table) = world.as_table() else { return Ok(world.clone()) };
    let starts = vec![1.0 / world.states() as f64; world.states()];
    World::from_table(Table { outcomes: table.outcomes.clone(), starts }).map(Arc::new).map_err(error)
}
