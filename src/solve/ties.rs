//! Actions that only seem tied, because the discount has left too little of a distant reward.
//!
//! Where each step pays −1 and γ is 0.9, a state 400 steps from the goal is worth −10 + 10⁻¹⁶, which rounds to the −10
//! of its neighbours. With the −1 taken off every reward, it is worth 10⁻¹⁶ and keeps all its digits.

use super::bellman::Bellman;
use super::optimal::{ROUNDING, discounted_values};
use super::{Budget, Exhausted};
use crate::mdp::{ActionSet, State};

/// Below this, a value is about to underflow.
const TINY: f64 = 1e-280;

/// Narrows `best` to the actions that are really best. γ must be between 0 and 1.
pub(super) fn break_false_ties(
    bellman: &Bellman,
    values: &[f64],
    best: &mut [ActionSet],
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    let world = bellman.world;
    // Whether a state is worth this reward for ever, but for a gain so small that one step's discount of it is nearly
    // lost in rounding.
    let faint = (2e-11 / (1.0 - bellman.gamma)).min(1e-3);
    let is_worth_for_ever =
        |state: State, reward: f64| (values[state] * (1.0 - bellman.gamma) - reward).abs() < faint * reward.abs();
    let mut baselines = Vec::new();
    for state in world.live_states().filter(|&state| best[state].len() > 1) {
        let reward = world.row(state).intended(best[state].first()).reward;
        if is_worth_for_ever(state, reward) && !baselines.contains(&reward) {
            baselines.push(reward);
        }
    }
    for baseline in baselines {
        let relative = bellman.relative_to(baseline);
        let for_ever = baseline / (1.0 - bellman.gamma);
        // Values only rise. So a gain that is known well enough starts just above its true value, and stays there.
        let known = |node: usize| {
            let gain = values[node] - for_ever;
            let error = 2.0 * ROUNDING * (values[node].abs() + for_ever.abs()) / (1.0 - bellman.gamma);
            if gain.abs() > 1e4 * error { gain + error } else { gain - error }
        };
        let gains = discounted_values(&relative, known, budget)?;
        for state in world.live_states().filter(|&state| is_worth_for_ever(state, baseline)) {
            best[state] = relative.greedy(state, &gains);
        }
        head_for_the_nearest_gain(&relative, &gains, best);
    }
    head_for_the_nearest_gain(bellman, values, best);
    Ok(())
}

/// Thousands of steps from a reward, values underflow to 0. If nothing slips, the shortest way to it is the best.
fn head_for_the_nearest_gain(bellman: &Bellman, values: &[f64], best: &mut [ActionSet]) {
    let world = bellman.world;
    let is_faint = |node: usize| (0.0..TINY).contains(&values[node]);
    if bellman.can_slip() || !world.live_states().any(|state| is_faint(state) && values[state] > 0.0) {
        return;
    }
    let steps = world.steps_through(is_faint, |state| best[state], |link| !link.ends() && values[link.node()] >= TINY);
    for state in world.live_states().filter(|&state| is_faint(state)) {
        let Some(nearer) = steps[state].filter(|&steps| steps > 1).map(|steps| steps - 1) else { continue };
        let onward = world.row(state).actions_where(|link| !link.ends() && steps[link.node()] == Some(nearer));
        best[state] = best[state].and(onward);
    }
}
