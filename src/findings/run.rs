//! Findings about a run: why it has learned what it has.

use std::sync::Arc;

use super::{Finding, falls_short, random_walk, trial};
use crate::grid::{Action, ActionSet, State};
use crate::learn::{Exploration, QTable, Settings};
use crate::run::Progress;
use crate::solve::{self, Budget, Exhausted, Grade, Solution};
use crate::words::{count, counted, number};
use crate::world::World;

/// Before this many episodes, "not yet" is the only honest explanation of anything but a missing reward.
const EARLY_EPISODES: u64 = 20;

/// What findings about a run are drawn from.
pub struct Evidence<'a> {
    /// The best policy.
    pub solution: &'a Solution,
    /// The best ε-soft policy, if [`Settings::soft_epsilon`] says that the run approaches one.
    pub soft: Option<&'a Solution>,
    /// The run's settings.
    pub settings: &'a Settings,
    /// What it learned.
    pub q: &'a QTable,
    /// Its statistics.
    pub progress: &'a Progress,
    /// The grade of its greedy policy.
    pub grade: Grade,
}

/// Why a run has learned what it has.
pub fn of_run(evidence: &Evidence, budget: &mut Budget) -> Result<Vec<Finding>, Exhausted> {
    budget.spend(evidence.world().nodes() * 200)?;
    if evidence.progress.episodes() == 0 {
        return Ok(Vec::new());
    }
    if let Some(finding) = evidence.reward_never_found(budget)? {
        return Ok(vec![finding]);
    }
    let mut findings = Vec::from_iter(evidence.greedy_loop());
    if evidence.progress.episodes() >= EARLY_EPISODES && evidence.best().is_finite() {
        findings.extend(evidence.alpha_too_small(budget)?);
        findings.extend(evidence.price_of_exploring(budget)?);
        let cause_of_worse_policy = match evidence.detour_for_safety(budget)? {
            None => evidence.alpha_too_large(budget)?.or_else(|| evidence.shorter_way_untried()),
            detour => detour,
        };
        findings.extend(cause_of_worse_policy);
    }
    Ok(findings)
}

impl Evidence<'_> {
    fn world(&self) -> &Arc<World> {
        self.solution.values.world()
    }

    fn best(&self) -> f64 {
        self.solution.values.start()
    }

    fn greedy_states(&self) -> Vec<State> {
        let reached = self.world().reached(|state| self.q.best(state));
        self.world().live_states().filter(|&state| reached[state]).collect()
    }

    /// The value of the greedy form of the policy that this run should approach.
    fn value_aimed_at(&self, budget: &mut Budget) -> Result<f64, Exhausted> {
        let Some(soft) = self.soft else { return Ok(self.best()) };
        solve::start_value(
            self.world(),
            self.settings.gamma,
            |s| solve::evenly(ActionSet::only(soft.action(s))),
            budget,
        )
    }

    /// The value of the policy that the agent really follows.
    fn exploring_value(&self, budget: &mut Budget) -> Result<f64, Exhausted> {
        let explorer = self.settings.rates(self.progress.episodes()).explorer;
        solve::start_value(self.world(), self.settings.gamma, |state| explorer.chances(self.q, state), budget)
    }

    fn reward_never_found(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let world = self.world();
        if self.progress.found_reward() {
            return Ok(None);
        }
        let moves = world.live_states().flat_map(|state| Action::ALL.map(|direction| (state, direction)));
        let mut cells: Vec<State> =
            moves.filter(|&(s, to)| world.link(s, to).rewards()).map(|(s, to)| world.landing(s, to)).collect();
        cells.sort_unstable();
        cells.dedup();
        if cells.is_empty() {
            return Ok(None);
        }
        let chance = random_walk::describe(world, self.settings.step_limit(world.cells()), budget)?;
        let (episodes, steps) = (counted(self.progress.episodes(), "episode"), counted(self.progress.steps(), "step"));
        Ok(Some(Finding {
            code: "reward-never-found",
            claim: "The reward was never found, so no value knows of it.".into(),
            evidence: format!("No step reached it in {episodes} ({steps}). {chance}"),
            remedy: "Train longer, allow more steps, or raise `initial_q` so that untried actions look good.".into(),
            cells,
        }))
    }

    fn greedy_loop(&self) -> Option<Finding> {
        let world = self.world();
        let to_end = self.grade.may_never_end.then(|| world.steps_to(|s| self.solution.best(s), |link| link.ends()))?;
        let mut cells = world.looping_states(|state| self.q.best(state));
        // Where the best policy does not end either, the level is to blame and not the learning.
        cells.retain(|&state| to_end[state].is_some());
        let &first = cells.first()?;
        let action = self.q.best(first).first();
        Some(Finding {
            code: "greedy-loop",
            claim: format!("The greedy policy walks in a loop at {} and never ends.", world.cell(first)),
            evidence: format!(
                "It rates {action} there at {}, and its best actions keep it among {}.",
                number(self.q.get(first, action)),
                counted(cells.len() as u64, "cell")
            ),
            remedy: "Those values are not right yet: train longer, and if they keep shifting, lower α.".into(),
            cells,
        })
    }

    fn alpha_too_small(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let (world, alpha) = (self.world(), self.settings.alpha);
        let exact = self.soft.map_or(self.best(), |soft| {
            let best_value = |start: State| soft.values.q(start).into_iter().fold(f64::MIN, f64::max);
            world.starts().map(best_value).sum::<f64>() / world.starts().len() as f64
        });
        let believed = trial::believed_start_value(world, self.q);
        if alpha > 0.1 || exact == 0.0 || (believed - exact).abs() <= 0.1 * exact.abs() {
            return Ok(None);
        }
        // Values that agree with the agent's own policy are not lagging: then the policy is what is wrong.
        let own =
            if self.settings.algorithm.about().on_policy { self.exploring_value(budget)? } else { self.grade.value };
        if (believed - own).abs() <= 0.1 * exact.abs() {
            return Ok(None);
        }
        let larger = if alpha < 0.05 { 0.2 } else { 0.5 };
        let trial =
            trial::short(world, Settings { alpha: larger, ..*self.settings }, self.progress.episodes(), budget)?;
        let with_larger = trial::believed_start_value(world, trial.q());
        let is_cause = (with_larger - exact).abs() < ((believed - exact).abs() / 3.0).min(0.2 * exact.abs());
        Ok(is_cause.then(|| Finding {
            code: "alpha-too-small",
            claim: format!("The values are still far from exact, because α is only {}.", number(alpha)),
            evidence: format!(
                "The start is rated {}, and is worth {}. A trial with α {larger} rated it {} after {}.",
                number(believed),
                number(exact),
                number(with_larger),
                counted(trial.progress().episodes(), "episode")
            ),
            remedy: "Raise α, or train longer.".into(),
            cells: world.starts().collect(),
        }))
    }

    fn alpha_too_large(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let (world, rates) = (self.world(), self.settings.rates(self.progress.episodes()));
        let is_noisy = world.is_random() || self.settings.algorithm.about().on_policy;
        if !is_noisy || rates.alpha < 0.1 || !falls_short(self.grade.value, self.best()) {
            return Ok(None);
        }
        let aim = self.value_aimed_at(budget)?;
        if !falls_short(self.grade.value, aim) {
            return Ok(None);
        }
        let mut settled = |alpha: f64| {
            trial::settled_greedy_value(world, Settings { alpha, alpha_decay: 1.0, ..*self.settings }, budget)
        };
        let (smaller, with_same) = ((rates.alpha / 10.0).min(0.05), settled(rates.alpha)?);
        if !falls_short(with_same, aim) {
            return Ok(None);
        }
        let with_smaller = settled(smaller)?;
        let noise = if world.is_random() { "this slippery world" } else { "targets that depend on exploring" };
        Ok((falls_short(with_same, with_smaller) && falls_short(self.grade.value, with_smaller)).then(|| Finding {
            code: "alpha-too-large",
            claim: format!(
                "α {} is too large for {noise}: a few unlucky steps overturn what was learned.",
                number(rates.alpha)
            ),
            evidence: format!(
                "The greedy policy is worth {}. In long trials it settled at {} with this α, and at {} with α {}.",
                number(self.grade.value),
                number(with_same),
                number(with_smaller),
                number(smaller)
            ),
            remedy: "Lower α and train longer, or let it fall with `alpha_decay`.".into(),
            cells: self.wrong_turns(self.soft.unwrap_or(self.solution)),
        }))
    }

    /// The cells on the greedy policy's way where none of its best actions is best.
    fn wrong_turns(&self, reference: &Solution) -> Vec<State> {
        self.greedy_states()
            .into_iter()
            .filter(|&state| self.q.best(state).and(reference.best(state)).is_empty())
            .collect()
    }

    fn shorter_way_untried(&self) -> Option<Finding> {
        if self.grade.may_never_end || self.grade.matches(self.best()) {
            return None;
        }
        let reference = self.soft.unwrap_or(self.solution);
        let neglect = |state: State| {
            let (taken, better) = (self.q.best(state).first(), self.solution.action(state));
            let (tries, exact) = (self.q.tries(state), self.solution.values.q(state));
            let is_settled = tries[taken.index()] >= 20 && tries[better.index()] * 10 <= tries[taken.index()];
            let is_wrong = !self.solution.best(state).contains(taken) && reference.best(state).contains(better);
            let is_underrated = self.q.get(state, better) < reference.values.q(state)[better.index()];
            let loss = (exact[better.index()] - exact[taken.index()]) * tries[taken.index()] as f64;
            (is_settled && is_wrong && is_underrated).then_some((loss, state, taken, better))
        };
        let (_, state, taken, better) =
            self.wrong_turns(reference).into_iter().filter_map(neglect).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let world = self.world();
        let length = |policy: &dyn Fn(State) -> Action| world.path(state, |state| Some(policy(state))).len();
        let is_longer =
            !world.is_random() && length(&|s| self.q.best(s).first()) > length(&|s| self.solution.action(s));
        let (this_way, that_way) = if is_longer { ("longer", "shorter") } else { ("worse", "better") };
        let tries = self.q.tries(state);
        falls_short(self.grade.value, self.best()).then(|| Finding {
            code: "better-path-untried",
            claim: format!("The agent has settled on a {this_way} path, because the {that_way} one is hardly tried."),
            evidence: format!(
                "At {} it went {taken} {} times and {better} only {}; it rates {better} at {}, which is worth {}.",
                world.cell(state),
                count(tries[taken.index()]),
                count(tries[better.index()]),
                number(self.q.get(state, better)),
                number(self.solution.values.q(state)[better.index()])
            ),
            remedy: "Explore more: raise ε or the temperature, or raise `initial_q`.".into(),
            cells: vec![state],
        })
    }

    fn detour_for_safety(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let Some(soft) = self.soft.filter(|_| !self.grade.matches(self.best())) else { return Ok(None) };
        if !self.grade.matches(self.value_aimed_at(budget)?) {
            return Ok(None);
        }
        let epsilon = self.settings.epsilon;
        let exploring_optimal = |state| {
            solve::evenly(ActionSet::only(self.solution.action(state))).map(|p| (1.0 - epsilon) * p + epsilon / 4.0)
        };
        let risky = solve::start_value(self.world(), self.settings.gamma, exploring_optimal, budget)?;
        Ok(Some(Finding {
            code: "detour-for-exploring",
            claim: format!(
                "{} takes a safer way than the best one, and is right to while ε is {}.",
                self.settings.algorithm.about().title,
                number(epsilon)
            ),
            evidence: format!(
                "With no exploring its way is worth {}, against {}. With exploring, the safer way is worth up to {}, against {}.",
                number(self.grade.value),
                number(self.best()),
                number(soft.values.start()),
                number(risky)
            ),
            remedy: "For the best way, let ε fall with `epsilon_decay`, or use Q-learning.".into(),
            cells: self.wrong_turns(self.solution),
        }))
    }

    fn price_of_exploring(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        if !self.grade.matches(self.best()) {
            return Ok(None);
        }
        let exploring = self.exploring_value(budget)?;
        let recent = self.progress.curve().latest(Progress::RECENT);
        let setting = if self.settings.exploration == Exploration::Softmax { "temperature" } else { "epsilon" };
        Ok(falls_short(exploring, self.best()).then(|| Finding {
            code: "price-of-exploring",
            claim: "The greedy policy is optimal; the lower returns are the price of exploring.".into(),
            evidence: format!(
                "It is worth {}, and only {} with the random actions mixed in. The plain return of the last {} averaged {}.",
                number(self.best()),
                number(exploring),
                counted(recent.episodes, "episode"),
                number(recent.mean_return())
            ),
            remedy: format!("Nothing is wrong. To see the returns rise, lower `{setting}` or let it fall with `{setting}_decay`."),
            cells: Vec::new(),
        }))
    }
}
