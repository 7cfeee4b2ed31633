//! Findings about a run: why it has learned what it has.

use std::sync::Arc;

use super::Finding;
use crate::grid::{ActionSet, State};
use crate::learn::{QTable, Rates, Settings};
use crate::run::Progress;
use crate::solve::{self, Budget, Exhausted, Grade, Solution};
use crate::words::{counted, number};
use crate::world::World;

/// Before this many episodes, "not yet" is the only honest explanation of anything but a missing reward or a loop.
const EARLY_EPISODES: u64 = 20;
/// A first episode that is still open is not judged before so many steps.
const EARLY_STEPS: u64 = 1000;

/// What findings about a run are drawn from.
pub(super) struct Evidence<'a> {
    pub solution: &'a Solution,
    /// For on-policy learning, the best ε-soft policy at the ε that is in force now.
    pub soft: Option<Solution>,
    pub settings: &'a Settings,
    pub rates: Rates,
    pub q: &'a QTable,
    pub progress: &'a Progress,
    pub grade: Grade,
}

/// Why a run has learned what it has. `solution` is the best policy, and `grade` that of the run's greedy one.
pub fn of_run(
    solution: &Solution,
    settings: &Settings,
    q: &QTable,
    progress: &Progress,
    grade: Grade,
    budget: &mut Budget,
) -> Result<Vec<Finding>, Exhausted> {
    let (world, rates) = (solution.values.world(), settings.rates(progress.episodes()));
    budget.spend(world.nodes() * 200)?;
    if progress.episodes() == 0 && progress.steps() < EARLY_STEPS {
        return Ok(Vec::new());
    }
    let mut evidence = Evidence { solution, soft: None, settings, rates, q, progress, grade };
    if let Some(finding) = evidence.reward_never_found(budget)? {
        return Ok(vec![finding]);
    }
    let mut findings = Vec::from_iter(evidence.greedy_loop());
    if progress.episodes() < EARLY_EPISODES || !evidence.best().is_finite() {
        return Ok(findings);
    }
    if settings.algorithm.about().on_policy && rates.explorer.epsilon() > 0.0 {
        evidence.soft = Some(solve::solve_soft(world, settings.gamma, rates.explorer.epsilon(), budget)?);
    }
    let (detour, too_large) = (evidence.detour_for_safety(budget)?, evidence.alpha_too_large(budget)?);
    if too_large.is_none() {
        findings.extend(evidence.alpha_too_small(budget)?);
    }
    findings.extend(detour.or(too_large).or_else(|| evidence.better_way_untried()));
    findings.extend(evidence.price_of_exploring(budget)?);
    Ok(findings)
}

impl Evidence<'_> {
    pub fn world(&self) -> &Arc<World> {
        self.solution.values.world()
    }

    pub fn best(&self) -> f64 {
        self.solution.values.start()
    }

    /// The policy that this run should approach.
    pub fn aim(&self) -> &Solution {
        self.soft.as_ref().unwrap_or(self.solution)
    }

    /// The value of that policy with no exploring.
    pub fn value_aimed_at(&self, budget: &mut Budget) -> Result<f64, Exhausted> {
        let Some(soft) = &self.soft else { return Ok(self.best()) };
        let policy = |state| solve::evenly(ActionSet::only(soft.action(state)));
        solve::start_value(self.world(), self.settings.gamma, policy, budget)
    }

    /// The value of the policy that the agent really follows.
    pub fn exploring_value(&self, budget: &mut Budget) -> Result<f64, Exhausted> {
        solve::start_value(
            self.world(),
            self.settings.gamma,
            |state| self.rates.explorer.chances(self.q, state),
            budget,
        )
    }

    /// The cells on the greedy policy's way where none of its best actions is best.
    pub fn wrong_turns(&self, reference: &Solution) -> Vec<State> {
        let reached = self.world().reached(|state| self.q.best(state));
        let is_wrong = |&state: &State| reached[state] && self.q.best(state).and(reference.best(state)).is_empty();
        self.world().live_states().filter(is_wrong).collect()
    }

    fn greedy_loop(&self) -> Option<Finding> {
        // Where the loop is worth as much as the best policy, or that does not end either, the level is to blame.
        if !self.grade.may_never_end || self.grade.matches(self.best()) {
            return None;
        }
        let world = self.world();
        let to_end = world.steps_to(|state| self.solution.best(state), |link| link.ends());
        let mut cells = world.looping_states(|state| self.q.best(state));
        cells.retain(|&state| to_end[state].is_some());
        let &first = cells.first()?;
        let action = self.q.best(first).first();
        let is_free = world.outcomes(first, action).all(|(_, outcome)| outcome.reward == 0.0);
        let remedy = if is_free && self.settings.gamma == 1.0 && self.q.max(first) > self.solution.values.v(first) {
            "At γ 1 a loop that costs nothing never loses an overrated value: lower `initial_q` or `gamma`, or make steps cost."
        } else if self.progress.curve().latest(u64::MAX).successes == 0 && self.progress.episodes() >= EARLY_EPISODES {
            "No episode has ended on a goal yet: explore more, by raising ε or `initial_q`."
        } else if self.rates.alpha < 0.1 {
            "Those values are not right yet: train longer, or raise α."
        } else {
            "Those values are not right yet: train longer, and if they keep shifting, lower α."
        };
        Some(Finding {
            code: "greedy-loop",
            claim: format!("The greedy policy walks in a loop at {} and never ends.", world.cell(first)),
            evidence: format!(
                "It rates {action} there at {}, and its best actions keep it within {}.",
                number(self.q.get(first, action)),
                counted(cells.len() as u64, "cell")
            ),
            remedy: remedy.into(),
            cells,
        })
    }
}
