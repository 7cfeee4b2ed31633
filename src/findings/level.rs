//! Findings about a level, before any learning.

use super::Finding;
use crate::grid::{Action, ActionSet, State};
use crate::learn::Settings;
use crate::level::{Role, Trigger};
use crate::solve::{self, Budget, Exhausted, Solution};
use crate::words::{count, counted, number, percent};
use crate::world::{Link, World};

/// What will surprise about a level. `solution` is its best policy under these settings.
pub fn of_level(solution: &Solution, settings: &Settings, budget: &mut Budget) -> Result<Vec<Finding>, Exhausted> {
    let world = solution.values.world();
    budget.spend(world.nodes() * 200)?;
    let to_goal = world.steps_to(|_| ActionSet::ALL, Link::succeeds);
    let mut findings = Vec::from_iter(unreachable_goal(world).or_else(|| start_without_a_goal(world, &to_goal)));
    findings.extend(no_way_to_end(world));
    findings.extend(step_limit_too_short(solution, settings, &to_goal));
    findings.extend(prefers_a_trap(solution, &to_goal, budget)?);
    findings.extend(never_finishes(solution, &to_goal));
    if findings.is_empty() {
        findings.extend(solution.values.unbounded().map(|(state, reason)| Finding {
            code: "unbounded-value",
            claim: "Some values have no bound, so learning will never settle.".into(),
            evidence: format!("The cause: {reason}."),
            remedy: "Set `gamma` below 1.".into(),
            cells: vec![state],
        }));
    }
    Ok(findings)
}

fn unreachable_goal(world: &World) -> Option<Finding> {
    let mut is_reached = vec![false; world.cells()];
    let links = world.live_states().flat_map(|state| Action::ALL.map(|direction| world.link(state, direction)));
    links.filter(|link| link.ends()).for_each(|link| is_reached[link.node()] = true);
    // A goal with only goals and walls around it is part of a block, which counts as reached if its edge is.
    let mut open: Vec<State> = (0..world.cells()).filter(|&s| is_reached[s] && world.role(s) == Role::Goal).collect();
    while let Some(state) = open.pop() {
        for next in world.size().neighbours(state) {
            if world.rules().map[next] == world.rules().map[state] && !std::mem::replace(&mut is_reached[next], true) {
                open.push(next);
            }
        }
    }
    let cells: Vec<State> = (0..world.cells()).filter(|&s| world.role(s) == Role::Goal && !is_reached[s]).collect();
    let others =
        if cells.len() > 1 { format!(", nor can {} more", count(cells.len() as u64 - 1)) } else { String::new() };
    Some(Finding {
        code: "unreachable-goal",
        claim: format!("The goal at {} cannot be reached{others}.", world.cell(*cells.first()?)),
        evidence: format!(
            "The starts lead to {}, and no move from them ends there.",
            counted(world.live_states().count() as u64, "cell")
        ),
        remedy: "Open a way through the walls or traps around it, or ease the wind.".into(),
        cells,
    })
}

fn start_without_a_goal(world: &World, to_goal: &[Option<u32>]) -> Option<Finding> {
    let (cells, others): (Vec<State>, Vec<State>) = world.starts().partition(|&start| to_goal[start].is_none());
    let (&first, _) = cells.first().zip(others.first())?;
    Some(Finding {
        code: "unreachable-goal",
        claim: format!("No goal can be reached from the start at {}.", world.cell(first)),
        evidence: format!(
            "That holds for {} of the {}.",
            count(cells.len() as u64),
            counted(world.starts().len() as u64, "start")
        ),
        remedy: "Open a way from there, or move the start.".into(),
        cells,
    })
}

fn no_way_to_end(world: &World) -> Option<Finding> {
    let cells = if world.has_ending() { world.endless_states(|_| ActionSet::ALL) } else { Vec::new() };
    let first = world.cell(*cells.first()?);
    let (claim, evidence) = match cells.len() == world.live_states().count() {
        true => (
            "No episode can end.".into(),
            "No ending tile can be reached from a start, so every episode is cut.".into(),
        ),
        false => (
            format!("An agent that gets to {first} has no way to end the episode."),
            format!("From {}, no moves lead to an ending tile.", counted(cells.len() as u64, "cell")),
        ),
    };
    Some(Finding { code: "no-way-to-end", claim, evidence, remedy: "Open a way to an ending tile.".into(), cells })
}

fn step_limit_too_short(solution: &Solution, settings: &Settings, to_goal: &[Option<u32>]) -> Option<Finding> {
    let world = solution.values.world();
    let limit = settings.step_limit(world.cells());
    let too_far = |steps: &[Option<u32>]| {
        world
            .starts()
            .filter_map(|start| Some((u64::from(steps[start]?), start)))
            .max()
            .filter(|farthest| farthest.0 > limit)
    };
    let (goal, way, (steps, start)) = match too_far(to_goal) {
        Some(farthest) => ("it can reach a goal", "The shortest way takes", farthest),
        None => {
            let by_best_policy = world.steps_to(|state| solution.best(state), Link::succeeds);
            ("the best policy reaches its goal", "That takes at least", too_far(&by_best_policy)?)
        }
    };
    Some(Finding {
        code: "max-steps-too-small",
        claim: format!("An episode from {} is cut before {goal}.", world.cell(start)),
        evidence: format!("{way} {}, and `max_steps` is {}.", counted(steps, "step"), count(limit)),
        remedy: format!("Raise `max_steps` well above {}, to leave room for wandering.", count(steps)),
        cells: vec![start],
    })
}

fn prefers_a_trap(
    solution: &Solution,
    to_goal: &[Option<u32>],
    budget: &mut Budget,
) -> Result<Option<Finding>, Exhausted> {
    let world = solution.values.world();
    let policy = |state| ActionSet::only(solution.action(state));
    let risk = |state: State, action: Action| {
        let falls = |&to: &Action| {
            let ends_on_leaving = |cell: State| {
                world.is_live(cell) && world.link(cell, to).ignores_action() && world.link(cell, to).ends()
            };
            let landing = world.landing(state, to);
            world.role(landing) == Role::Trap && (world.link(state, to).ends() || ends_on_leaving(landing))
        };
        Action::ALL.iter().filter(|to| falls(to)).map(|&to| world.chance(action, to)).sum::<f64>()
    };
    // A jump is a choice: there is nothing to gain, a goal could still be had, and every best action is riskier than
    // need be.
    let jumps = |&state: &State| {
        let safest = Action::ALL.map(|action| risk(state, action)).into_iter().fold(1.0, f64::min);
        let is_jump = |action| risk(state, action) > safest + 1e-9 && risk(state, action) > 0.3;
        solution.values.v(state) <= 0.0 && to_goal[state].is_some() && solution.best(state).iter().all(is_jump)
    };
    let reached = world.reached(policy);
    let cells: Vec<State> = world.live_states().filter(|&state| reached[state]).filter(jumps).collect();
    let Some(&first) = cells.first() else { return Ok(None) };
    let trapped =
        solve::chance_of_ending(world, |state| solve::evenly(policy(state)), |link| !link.succeeds(), budget)?;
    let doomed_start = world.starts().find(|&start| trapped[start] > 0.5 && to_goal[start].is_some());
    Ok(doomed_start.map(|start| Finding {
        code: "best-policy-takes-trap",
        claim: format!(
            "The best policy jumps into a trap, by going {} from {}.",
            solution.action(first),
            world.cell(first)
        ),
        evidence: format!(
            "From {} it ends in a trap {} of the time, for a value of {}: going on to a goal is worth less.",
            world.cell(start),
            percent(trapped[start]),
            number(solution.values.v(start))
        ),
        remedy: "Make the trap cost more, the steps cost less, or the goal pay more.".into(),
        cells,
    }))
}

fn never_finishes(solution: &Solution, to_goal: &[Option<u32>]) -> Option<Finding> {
    let world = solution.values.world();
    let policy = |state| ActionSet::only(solution.action(state));
    let mut cells = world.looping_states(policy);
    cells.retain(|&state| to_goal[state].is_some() && solution.values.v(state) > f64::NEG_INFINITY);
    // Where a best action could still lead to an ending, not finishing is only one way to break a tie.
    let to_end = world.steps_to(|state| solution.best(state), Link::ends);
    cells.retain(|&state| to_end[state].is_none() || solution.values.v(state) == f64::INFINITY);
    let pay = |state: State| {
        Action::ALL.iter().map(|&to| world.chance(solution.action(state), to) * world.reward(state, to)).sum::<f64>()
    };
    let richest = cells.iter().copied().max_by(|&a, &b| pay(a).total_cmp(&pay(b)))?;
    let (cell, worth) = (world.cell(richest), number(solution.values.v(richest)));
    let paying = Action::ALL.into_iter().filter(|&to| world.chance(solution.action(richest), to) > 0.0);
    let paying = paying.max_by(|&a, &b| world.reward(richest, a).total_cmp(&world.reward(richest, b)))?;
    let (source, cure) = match world.link(richest, paying).rewards() {
        true => {
            let pays_on_leaving =
                world.rules().tiles[&world.rules().map[richest]].reward_on(Trigger::Leave) > Some(0.0);
            let tile = if pays_on_leaving { richest } else { world.landing(richest, paying) };
            (format!("the reward at {}", world.cell(tile)), "A tile pays every time it acts: make it pay less")
        }
        false if world.reward(richest, paying) == world.rules().step_reward => {
            ("the step reward".into(), "Lower `step_reward`")
        }
        false => ("the bump reward".into(), "Lower `bump_reward`"),
    };
    Some(match pay(richest) > 0.0 {
        true => Finding {
            code: "best-policy-farms",
            claim: format!("The best policy farms {source} and never finishes."),
            evidence: format!("Collecting it again and again is worth {worth}, which beats going to a goal."),
            remedy: format!("{cure}, make the goal pay more, or lower `gamma`."),
            cells,
        },
        false => Finding {
            code: "best-policy-stalls",
            claim: format!("The best policy stays around {cell} and never finishes."),
            evidence: format!("Staying is worth {worth}, which beats going to a goal."),
            remedy: "Make the goal pay more or the way there safer, or make each step cost more.".into(),
            cells,
        },
    })
}
