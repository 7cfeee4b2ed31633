//! Mistakes in the update itself, by a loop that changes only the value of the step just taken.

use super::fit::neighbours;
use super::mistake::{Mistake, UNEXPLAINED, UPDATE, figure, operand};
use super::regression::least_squares;
use super::rule::{Future, Rule, is_misplaced_bracket, transition};
use super::sample::{Replay, Sample};
use super::shared_alphas::SharedAlphas;
use super::step_size::Move;

/// The mistake in a rule that explains the loop, if it has one.
pub(super) fn of_rule(replay: &Replay, selection: &[Sample], rule: &Rule) -> Option<Mistake> {
    let update = format!("Write: {UPDATE}");
    let wrong_x =
        |what: &str| (UNEXPLAINED, format!("The loop takes {what} for the value of the next state."), update.clone());
    let (code, claim, remedy) = match rule.future {
        _ if !rule.subtracts => (
            "old-value-not-subtracted",
            "The loop adds α times the target, and does not subtract the old value. So values grow without end.".into(),
            update.clone(),
        ),
        Future::Argmax => (
            "argmax-for-max",
            "The loop uses the number of the next state's best action in place of its value.".into(),
            "Write: Q[s2].max() in the target, in place of Q[s2].argmax()".into(),
        ),
        Future::AnyAction => (
            "action-redrawn",
            "The loop updates as SARSA with one next action, and then draws another one to take.".into(),
            "Write: s, a = s2, a2 at the end of the step, and choose an action afresh only after reset".into(),
        ),
        Future::MaxHere => wrong_x("the best value of the state that it has just left"),
        Future::SameAction => wrong_x("the value there of the action that it has just taken"),
        Future::Min => wrong_x("the smallest value there"),
        Future::Sum => wrong_x("the sum of the values there"),
        _ => return None,
    };
    let meant = if matches!(rule.future, Future::Taken | Future::AnyAction) { Future::Taken } else { Future::Max };
    let shared = SharedAlphas::of(rule, selection, selection.len());
    replay.samples().filter(|it| it.next_action.is_some() && it.is_one_step_update()).find_map(|sample| {
        let (alpha, x) = (rule.alpha(&sample).or_else(|| shared.as_ref()?.at(rule, &sample))?, meant.of(&sample)?);
        let right = Move { sample: &sample, error: sample.reward + rule.gamma * x - sample.old };
        let numbers = || sample.against_rule([alpha, sample.reward, rule.gamma, x]);
        (!right.is_made_by(alpha)).then(|| sample.mistake(code, &claim, &numbers(), &remedy))
    })
}

/// A table of whole numbers, if no rule explains it as it is.
pub(super) fn integer_table(replay: &Replay, samples: &[Sample]) -> Option<Mistake> {
    let claim = "The table holds whole numbers, so each update loses its fraction.";
    let remedy = "Write: Q = np.zeros((states, actions), dtype=float)";
    let alphas = (1..=20).map(|twentieths| f64::from(twentieths) / 20.0).chain([0.01]);
    let mut rates = alphas.flat_map(|alpha| [0.9, 0.99, 0.95, 1.0, 0.8].map(|gamma| (alpha, gamma)));
    let exact = |it: &Sample, (alpha, gamma): (f64, f64)| it.old + alpha * (it.reward + gamma * it.max_next() - it.old);
    let is_cut_off =
        |it: &Sample, rates| (exact(it, rates) - it.new).abs() < 1.0 && it.new.abs() <= exact(it, rates).abs() + 1e-9;
    let fitted = rates.find(|&rates| samples.len() > 100 && samples.iter().all(|sample| is_cut_off(sample, rates)));
    let mut updates = replay.samples().filter(|sample| sample.changes.len() <= 1);
    if let Some(rates @ (alpha, gamma)) = fitted {
        let first = updates.find(|it| it.close.is_none() && (exact(it, rates) - it.new).abs() > 1e-6)?;
        let numbers = first.against_rule([alpha, first.reward, gamma, first.max_next()]);
        return Some(first.mistake("integer-table", claim, &numbers, remedy));
    }
    let first = updates.find(|sample| sample.changes.is_empty() && sample.is_update_due())?;
    let numbers =
        format!("Its target differs from {} by less than 1 / α, so that stayed {}.", first.entry(), figure(first.old));
    Some(first.mistake("integer-table", claim, &numbers, remedy))
}

/// A sum of the reward, the next value and the old one that makes every change, with weights that no α and γ give.
pub(super) fn wrong_weights(replay: &Replay, samples: &[Sample]) -> Option<Mistake> {
    let changed = || samples.iter().filter(|sample| !sample.changes.is_empty());
    [Future::Max, Future::Taken].into_iter().find_map(|future| {
        let terms = |it: &Sample| [it.reward, future.of(it).unwrap_or(0.0), it.old];
        // Values may have grown without bound, so each row is scaled to count as much as the others.
        let scaled = |it: &Sample| (terms(it).map(|term| term / it.tolerance()), it.change() / it.tolerance());
        let rows = Vec::from_iter(changed().map(scaled));
        let without_reward =
            || least_squares(&Vec::from_iter(rows.iter().map(|&([_, x, old], change)| ([x, old], change))));
        let (weights, has_reward) = match least_squares(&rows) {
            Some((weights, _)) => (weights, true),
            None => without_reward().map(|([x, old], _)| ([0.0, x, old], false))?,
        };
        let is_made = |(terms, change): &([f64; 3], f64)| {
            (change - (0..3).map(|it| weights[it] * terms[it]).sum::<f64>()).abs() <= 3.0
        };
        (rows.len() >= 30 && rows.iter().all(is_made)).then_some(())?;

        let alpha = -weights[2];
        let (gamma, scale) = (weights[1] / alpha, if has_reward { weights[0] / alpha } else { 1.0 });
        // Where every step pays the same, the loop may have put any reward of its own in place of that.
        let mut rewards = changed().map(|sample| sample.reward).filter(|&reward| reward != 0.0);
        let rewards_differ = rewards.next().is_some_and(|first| rewards.any(|reward| reward != first));
        let is_sound = (1e-6..1.0001).contains(&alpha)
            && (-1e-4..1.0001).contains(&gamma)
            && (scale > 1e-6 || !rewards_differ)
            && !is_misplaced_bracket(alpha, gamma, scale);
        (!is_sound).then_some(())?;
        let (first, numbers) = first_departure(replay, future, meant_rates(weights, has_reward))?;
        let [r, x, old] = weights.map(|weight| operand((weight * 1e6).round() / 1e6));
        let reward = if has_reward { format!("{r} × r + ") } else { String::new() };
        let claim =
            format!("Each update adds {reward}{x} × the next value + {old} × the old value, which no α and γ give.");
        Some(first.mistake(UNEXPLAINED, &claim, &numbers, &format!("Write: {UPDATE}")))
    })
}

/// The α and γ that a loop most likely meant, from the weights of the reward, the next value and the old one.
fn meant_rates([reward, next, old]: [f64; 3], has_reward: bool) -> (f64, f64) {
    // Writing = for += takes a further 1 from the old value's weight.
    let alpha = if has_reward && reward.abs() > 1e-6 { reward.abs() } else { old.abs() - f64::from(old < -1.0001) };
    let gamma = if next.abs() <= 1.0001 * alpha { next.abs() / alpha } else { next.abs() };
    (alpha.min(1.0), gamma.min(1.0))
}

/// The first update that the right rule does not make at these rates, and its numbers.
fn first_departure<'a>(
    replay: &Replay<'a>,
    future: Future,
    (alpha, gamma): (f64, f64),
) -> Option<(Sample<'a>, String)> {
    replay.samples().filter(|it| it.next_action.is_some() && it.is_one_step_update()).find_map(|sample| {
        let x = future.of(&sample)?;
        let right = alpha * (sample.reward + gamma * x - sample.old);
        ((sample.change() - right).abs() > 1e-4 * right.abs() + sample.tolerance())
            .then(|| (sample, sample.against_rule([alpha, sample.reward, gamma, x])))
    })
}

/// Changes that follow no rule, and do not even roughly move a value towards a target.
pub(super) fn aimless(replay: &Replay, samples: &[Sample]) -> Option<Mistake> {
    let moved = Vec::from_iter(samples.iter().copied().filter(|it| it.change().abs() > 1e3 * it.tolerance()));
    let is_like_a_coin = |products: Vec<f64>| {
        let agreeing = products.iter().filter(|&&product| product > 0.0).count();
        products.len() >= 500 && (0.45..0.55).contains(&(agreeing as f64 / products.len() as f64))
    };
    // Double Q-learning reads a table that is not seen, but its changes lean the way of the error that is. Under
    // rewards of the loop's own they need not, but a transition tends to move its value the way that it did before.
    let with_error = moved.iter().map(|it| it.change() * (it.reward + it.max_next() - it.old)).collect();
    let with_earlier = neighbours(&moved, transition).map(|[a, b]| a.change() * b.change()).collect();
    (is_like_a_coin(with_error) && is_like_a_coin(with_earlier)).then_some(())?;
    let first = replay.samples().find(|sample| !sample.changes.is_empty())?;
    let claim =
        "The loop changes one value a step, by amounts that have nothing to do with its old value or the next state's.";
    let numbers = format!("{} went from {} to {}.", first.entry(), figure(first.old), figure(first.new));
    Some(first.mistake(UNEXPLAINED, claim, &numbers, &format!("Write: {UPDATE}")))
}
