//! Findings about a level, before any learning. A remedy is tried by solving the changed level.

use std::sync::Arc;

use super::change::round_up;
use super::finding::{PendingFinding, in_vain, reconcile};
use super::{Change, Finding, Remedy, map, rewards, states};
use crate::learn::{Field, Settings, Value};
use crate::solve::{self, Budget, Exhausted, Solution};
use crate::words::{count, counted, number, percent};
use crate::world::{Link, World};

/// The most work for the trials of one finding.
const WORK: u64 = 600_000_000;

/// A world's best policy, and the findings about it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Examined {
    /// The best policy.
    pub solution: Solution,
    /// `None` if they were too much work.
    pub findings: Option<Vec<Finding>>,
}

/// Solves a world, and says what will surprise about it.
pub fn examine(world: &Arc<World>, settings: &Settings, budget: &mut Budget) -> Result<Examined, Exhausted> {
    let solution = solve::solve(world, settings.gamma, budget)?;
    Ok(Examined { findings: of_level(&solution, settings, budget).ok(), solution })
}

/// What will surprise about a level that has not been run: on each of its maps, and in its number of states.
pub fn before_any_run(first: &Arc<World>, settings: &Settings, budget: &mut Budget) -> Result<Vec<Finding>, Exhausted> {
    let mut findings = examine(first, settings, budget)?.findings.ok_or(Exhausted)?;
    let mut claims: Vec<String> = findings.iter().map(|finding| finding.claim.clone()).collect();
    for (step, world) in first.changes() {
        for mut finding in examine(world, settings, budget)?.findings.ok_or(Exhausted)? {
            if !claims.contains(&finding.claim) {
                claims.push(finding.claim.clone());
                finding.evidence += &format!(" This is on the map from step {}.", count(*step));
                findings.push(finding);
            }
        }
    }
    findings.extend(states::too_many_for_the_episodes(first, settings.episodes));
    Ok(findings)
}

/// What will surprise about a level. `solution` is its best policy under these settings.
pub fn of_level(solution: &Solution, settings: &Settings, budget: &mut Budget) -> Result<Vec<Finding>, Exhausted> {
    let found = pending_findings(solution, settings, budget)?;
    let codes: Vec<String> = found.iter().map(|pending| pending.finding.code.clone()).collect();
    let trial = Trial { world: solution.values.world(), settings, codes: &codes };
    let try_remedies = |pending| budget.within(WORK, |budget| trial.try_remedies(pending, budget));
    let mut findings: Vec<Finding> = found.into_iter().map(try_remedies).collect();
    reconcile(&mut findings, settings, trial.world);
    // Trials that run out of work are no error, but being called off is.
    budget.spend(0)?;
    Ok(findings)
}

fn pending_findings(
    solution: &Solution,
    settings: &Settings,
    budget: &mut Budget,
) -> Result<Vec<PendingFinding>, Exhausted> {
    let world = solution.values.world();
    budget.spend(world.nodes() * 200)?;
    let to_goal = world.steps_to(|_| world.all_actions(), Link::succeeds);
    let cut_off = map::unreachable_goal(world)
        .or_else(|| map::unreachable_stop(world))
        .or_else(|| map::start_without_a_goal(world, &to_goal));
    let of_map = [map::unreachable_key(world), cut_off, map::no_way_to_end(world)];
    let mut found: Vec<PendingFinding> = of_map.into_iter().flatten().map(PendingFinding::from).collect();
    found.extend(step_limit_too_short(solution, settings, &to_goal));
    found.extend(rewards::gamma_too_small(solution));
    found.extend(rewards::prefers_a_trap(solution, &to_goal, budget)?);
    found.extend(rewards::never_finishes(solution, &to_goal));
    if found.is_empty() {
        found.extend(rewards::unbounded_value(solution));
    }
    Ok(map::no_goal(world, settings).map(PendingFinding::from).into_iter().chain(found).collect())
}

/// A level to try changes on, and the codes of its findings.
struct Trial<'a> {
    world: &'a Arc<World>,
    settings: &'a Settings,
    codes: &'a [String],
}

impl Trial<'_> {
    fn try_remedies(&self, PendingFinding { mut finding, series }: PendingFinding, budget: &mut Budget) -> Finding {
        let mut failed = Vec::new();
        for changes in &series {
            let mut largest_failed = None;
            for change in changes {
                match self.try_change(&finding.code, change, budget) {
                    Ok(None) => largest_failed = Some(change.phrase()),
                    Ok(Some(result)) => {
                        finding.remedies.push(Remedy { change: change.clone(), result });
                        break;
                    }
                    Err(Exhausted) => break,
                }
            }
            failed.extend(largest_failed);
        }
        if finding.remedies.is_empty() && !series.is_empty() {
            finding.advice = in_vain("none gave a sound level", &failed);
        }
        finding
    }

    /// What came of a change, if it does away with the finding and brings no new one.
    fn try_change(&self, code: &str, change: &Change, budget: &mut Budget) -> Result<Option<String>, Exhausted> {
        budget.spend(self.world.states() * 150)?;
        let world = match self.world.as_grid().filter(|_| !change.edits.is_empty()) {
            Some(grid) => World::new(&change.edited(grid.rules())).map(Arc::new),
            None => Ok(self.world.clone()),
        };
        let Ok(world) = world else { return Ok(None) };
        let settings = change.settings.apply(*self.settings);
        let solution = solve::solve(&world, settings.gamma, budget)?;
        let remains = |it: &PendingFinding| it.finding.code == code || !self.codes.contains(&it.finding.code);
        if pending_findings(&solution, &settings, budget)?.iter().any(remains) {
            return Ok(None);
        }
        let success = solve::chance_of_ending(&world, &solution.policy(), Link::succeeds, budget)?[world.start_node()];
        let worth = number(solution.values.start());
        Ok(match code {
            "unbounded-value" => Some(format!("Every value then has a bound, and the start is worth {worth}.")),
            "max-steps-too-small" => {
                Some(format!("That way then fits into an episode of {}.", counted(settings.step_limit(0), "step")))
            }
            "gamma-too-small" if settings.gamma < 1.0 => {
                let endless = number(rewards::endless_walk(&solution));
                Some(format!("The start is then worth {worth}, against {endless} for walking for ever."))
            }
            _ => (success > 0.0).then(|| {
                format!("The best policy then reaches a goal {} of the time, and is worth {worth}.", percent(success))
            }),
        })
    }
}

fn step_limit_too_short(solution: &Solution, settings: &Settings, to_goal: &[Option<u32>]) -> Option<PendingFinding> {
    let world = solution.values.world();
    let limit = settings.step_limit(world.places());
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
    let claim = format!("An episode from {} is cut before {goal}.", world.layout().state_name(start));
    let evidence = format!("{way} {}, and `max_steps` is {}.", counted(steps, "step"), count(limit));
    // Ten times the way leaves room for wandering.
    let roomy = Change::setting(Field::MAX_STEPS, Value::Count(round_up(10.0 * steps as f64) as u64));
    Some(PendingFinding {
        finding: Finding::new("max-steps-too-small", claim, evidence, vec![start]),
        series: vec![vec![roomy]],
    })
}
