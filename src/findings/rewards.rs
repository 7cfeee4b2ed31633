//! Findings about what the rewards and γ make of the best policy, and the changes that might mend them.

use super::change::round_up;
use super::finding::PendingFinding;
use super::{Change, Finding};
use crate::grid::Act;
use crate::layout::Grid;
use crate::learn::{Field, MAX_MAGNITUDE};
use crate::level::{Edit, Role, Tile, Trigger};
use crate::mdp::{Action, ActionSet, State};
use crate::solve::{self, Budget, Exhausted, Solution};
use crate::words::{counted, number, percent};
use crate::world::{Link, Transition, World};

/// What plain steps for ever are worth, for γ below 1.
pub(super) fn endless_walk(solution: &Solution) -> f64 {
    solution.values.world().usual_reward() / (1.0 - solution.values.gamma())
}

/// A start from which the best policy's goal is discounted so much that the value hardly shows it.
pub(super) fn gamma_too_small(solution: &Solution) -> Option<PendingFinding> {
    let (world, gamma) = (solution.values.world(), Some(solution.values.gamma()).filter(|&gamma| gamma < 1.0)?);
    let endless = endless_walk(solution);
    let is_faint = |&start: &State| (solution.values.v(start) - endless).abs() <= 1e-4 * endless.abs();
    let cells: Vec<State> = world.starts().filter(is_faint).collect();
    cells.first()?;
    let to_goal = world.steps_to(|state| solution.best(state), Link::succeeds);
    let (steps, start) = cells.iter().filter_map(|&start| Some((to_goal[start]?, start))).max()?;
    let weight = Some(gamma.powf(f64::from(steps - 1))).filter(|&weight| weight < 1e-3)?;
    let claim = format!("γ {gamma} is too small for a goal that is {} away.", counted(steps.into(), "step"));
    let evidence = format!(
        "From {} the goal's reward is multiplied by {}, so the best way and walking for ever are both worth about {}.",
        world.layout().state_name(start),
        number(weight),
        number(endless)
    );
    // A γ that only just shows the goal would be little help, so the goal must keep a hundredth of its reward.
    let mut changes = larger_gamma(0.01f64.powf(1.0 / f64::from(steps)));
    changes.truncate(3);
    Some(PendingFinding {
        finding: Finding::new("gamma-too-small", claim, evidence, vec![start]),
        series: vec![changes],
    })
}

pub(super) fn prefers_a_trap(
    solution: &Solution,
    to_goal: &[Option<u32>],
    budget: &mut Budget,
) -> Result<Option<PendingFinding>, Exhausted> {
    let world = solution.values.world();
    let Some(grid) = world.as_grid() else { return Ok(None) };
    let policy = |state| ActionSet::only(solution.action(state));
    let ends_on_leaving = |state: State| {
        world.is_live(state) && world.row(state).transitions.iter().all(|it| it.link.ignores_action() && it.link.ends())
    };
    let falls =
        |it: &Transition| grid.role(it.landing()) == Role::Trap && (it.link.ends() || ends_on_leaving(it.landing()));
    let risk = |state: State, action: Action| world.row(state).chance(action, falls);
    // A jump is a choice: there is nothing to gain, a goal could still be had, and every best action is riskier than
    // need be.
    let jumps = |&state: &State| {
        let safest = world.all_actions().iter().map(|action| risk(state, action)).fold(1.0, f64::min);
        let is_jump = |action| risk(state, action) > safest + 1e-9 && risk(state, action) > 0.3;
        solution.values.v(state) <= 0.0 && to_goal[state].is_some() && solution.best(state).iter().all(is_jump)
    };
    let reached = world.reached(policy);
    let cells: Vec<State> = world.live_states().filter(|&state| reached[state]).filter(jumps).collect();
    let Some(&first) = cells.first() else { return Ok(None) };
    let trapped = solve::chance_of_ending(world, &solution.policy(), |link| !link.succeeds(), budget)?;
    let doomed_start = world.starts().find(|&start| trapped[start] > 0.5 && to_goal[start].is_some());
    let Some(start) = doomed_start else { return Ok(None) };
    let action = solution.action(first);
    let claim = format!(
        "The best policy jumps into a trap, by going {} from {}.",
        grid.name(action),
        world.layout().state_name(first)
    );
    let evidence = format!(
        "From {} it ends in a trap {} of the time, for a value of {}: going on to a goal is worth no more.",
        world.layout().state_name(start),
        percent(trapped[start]),
        number(solution.values.v(start))
    );
    let landings = world.row(first).possible(ActionSet::only(action)).map(Transition::landing);
    let traps = landings.filter(|&landing| grid.role(landing) == Role::Trap);
    let mut series = Vec::from_iter(traps.take(1).map(|trap| tile_rewards(grid, trap, lower)));
    let step_reward = grid.rules().step_reward;
    series.extend((step_reward < 0.0).then(|| edits(smaller(step_reward), Edit::StepReward)));
    series.push(better_goal(world, grid));
    Ok(Some(PendingFinding { finding: Finding::new("best-policy-takes-trap", claim, evidence, cells), series }))
}

pub(super) fn never_finishes(solution: &Solution, to_goal: &[Option<u32>]) -> Option<PendingFinding> {
    let world = solution.values.world();
    let (grid, policy) = (world.as_grid()?, |state| ActionSet::only(solution.action(state)));
    let mut cells = world.looping_states(policy);
    cells.retain(|&state| to_goal[state].is_some() && solution.values.v(state) > f64::NEG_INFINITY);
    // Where a best action could still lead to an ending, not finishing is only one way to break a tie.
    let to_end = world.steps_to(|state| solution.best(state), Link::ends);
    cells.retain(|&state| to_end[state].is_none() || solution.values.v(state) == f64::INFINITY);
    let pay = |state: State| world.row(state).expectations(|it| it.reward, |pay| pay[solution.action(state).index()]);
    let richest = cells.iter().copied().max_by(|&a, &b| pay(a).total_cmp(&pay(b)))?;
    let (cell, worth) = (world.layout().state_name(richest), number(solution.values.v(richest)));
    let paying = world.row(richest).possible(policy(richest)).max_by(|a, b| a.reward.total_cmp(&b.reward))?;
    let (rules, paid) = (grid.rules(), paying.reward);
    let is_bump = paying.landing() == richest && rules.bump_reward == Some(paid);
    let is_mistake = matches!(grid.act(solution.action(richest)), Act::PickUp | Act::DropOff)
        && rules.passenger.as_ref().is_some_and(|it| it.mistake_reward == paid && paid != rules.step_reward);
    let (source, cause, paying_less) = if paying.link.rewards() {
        let pays_on_leaving = rules.tiles[&grid.symbol(richest)].reward_on(Trigger::Leave) > Some(0.0);
        let tile = if pays_on_leaving { richest } else { paying.landing() };
        let cause = " A tile pays every time that it acts.".into();
        (format!("the reward at {}", world.layout().state_name(tile)), cause, tile_rewards(grid, tile, lower))
    } else if is_mistake {
        let cause = format!(" `mistake_reward` is {}, and a step pays {}.", number(paid), number(rules.step_reward));
        ("the reward for a mistake".into(), cause, Vec::new())
    } else if is_bump && paid > rules.step_reward {
        let cause = format!(" `bump_reward` is {}, and a step pays {}.", number(paid), number(rules.step_reward));
        let amounts = [rules.step_reward].into_iter().chain(lower(rules.step_reward));
        ("the bump reward".into(), cause, edits(amounts, |reward| Edit::BumpReward(Some(reward))))
    } else {
        ("the step reward".into(), String::new(), edits(lower(rules.step_reward), Edit::StepReward))
    };
    let finding = if pay(richest) > 0.0 {
        let claim = format!("The best policy farms {source} and never finishes.");
        let evidence = format!("Collecting it again and again is worth {worth}, which beats going to a goal.{cause}");
        Finding::new("best-policy-farms", claim, evidence, cells)
    } else {
        let claim = format!("The best policy stays around {cell} and never finishes.");
        let evidence = format!("Staying is worth {worth}, which beats going to a goal.{cause}");
        Finding::new("best-policy-stalls", claim, evidence, cells)
    };
    let gamma = solution.values.gamma();
    Some(PendingFinding {
        finding,
        series: vec![paying_less, better_goal(world, grid), larger_gamma(gamma), smaller_gamma(gamma)],
    })
}

pub(super) fn unbounded_value(solution: &Solution) -> Option<PendingFinding> {
    let (state, reason) = solution.values.unbounded()?;
    let claim = "Some values have no bound, so learning will never settle.".into();
    let finding = Finding::new("unbounded-value", claim, format!("The cause: {reason}."), vec![state]);
    Some(PendingFinding { finding, series: vec![smaller_gamma(1.0)] })
}

fn larger_gamma(gamma: f64) -> Vec<Change> {
    let larger = [0.9, 0.99, 0.999, 0.9999, 1.0].into_iter().filter(|&it| it > gamma);
    larger.map(|it| Change::real(Field::GAMMA, it)).collect()
}

fn smaller_gamma(gamma: f64) -> Vec<Change> {
    [0.99, 0.9, 0.8, 0.5].into_iter().filter(|&it| it < gamma).map(|it| Change::real(Field::GAMMA, it)).collect()
}

/// More and more pay for the best-paying goal.
fn better_goal(world: &World, grid: &Grid) -> Vec<Change> {
    let goals = (0..world.states()).filter(|&state| grid.role(state) == Role::Goal);
    let best = goals.max_by(|&a, &b| tile_pay(grid, a).total_cmp(&tile_pay(grid, b)));
    best.map_or(Vec::new(), |goal| tile_rewards(grid, goal, |pay| larger(pay.abs())))
}

fn tile_pay(grid: &Grid, state: State) -> f64 {
    let rules = grid.rules();
    rules.tiles[&grid.symbol(state)].reward.unwrap_or(rules.step_reward)
}

/// Changes of what the tile on a cell pays.
fn tile_rewards(grid: &Grid, state: State, amounts: fn(f64) -> Vec<f64>) -> Vec<Change> {
    let symbol = grid.symbol(state);
    let tile = grid.rules().tiles[&symbol];
    edits(amounts(tile_pay(grid, state)), |reward| Edit::Define(symbol, Tile { reward: Some(reward), ..tile }))
}

fn edits(amounts: impl IntoIterator<Item = f64>, edit: impl Fn(f64) -> Edit) -> Vec<Change> {
    let allowed = amounts.into_iter().filter(|amount| amount.abs() <= MAX_MAGNITUDE);
    allowed.map(|amount| Change { edits: vec![edit(amount)], ..Change::default() }).collect()
}

/// Round amounts of the same sign, further and further from 0.
fn larger(amount: f64) -> Vec<f64> {
    let base = if amount == 0.0 { 0.5 } else { amount.abs() };
    [2.0, 5.0, 10.0, 100.0, 1000.0].map(|factor| round_up(base * factor).copysign(amount)).into()
}

/// Round amounts of the same sign, nearer and nearer to 0, and then 0.
fn smaller(amount: f64) -> Vec<f64> {
    [0.3, 0.1, 0.01].map(|factor| round_up(amount.abs() * factor).copysign(amount)).into_iter().chain([0.0]).collect()
}

/// Round amounts, lower and lower.
fn lower(amount: f64) -> Vec<f64> {
    if amount > 0.0 { [smaller(amount), vec![-1.0]].concat() } else { larger(-amount.abs()) }
}
