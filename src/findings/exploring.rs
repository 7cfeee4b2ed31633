//! Findings about exploring: too little of it, and what it costs.

use super::evidence::Evidence;
use super::finding::{falls_short, makes_up_enough};
use super::{Finding, map, random_walk};
use crate::experiment::Mean;
use crate::learn::{Choice, Learner};
use crate::mdp::{Action, State};
use crate::random::Generator;
use crate::run::{Progress, Rollout};
use crate::solve::{self, Budget, Exhausted};
use crate::words::{counted, number, percent};
use crate::world::Link;

impl<L: Learner> Evidence<'_, L> {
    pub(super) fn reward_never_found(&self, budget: &mut Budget) -> Option<Finding> {
        let world = self.world();
        if self.progress.found_reward() {
            return None;
        }
        let transitions = world.live_states().flat_map(|state| world.row(state).transitions);
        let mut cells: Vec<State> = transitions.filter(|it| it.link.rewards()).map(|it| it.landing()).collect();
        cells.sort_unstable();
        cells.dedup();
        if cells.is_empty() {
            return None;
        }
        let chance = random_walk::describe(world, self.settings.step_limit(world.places()), budget);
        let chance = chance.map_or(String::new(), |sentence| format!(" {sentence}"));
        let (episodes, steps) = (counted(self.progress.shown().0, "episode"), counted(self.progress.steps(), "step"));
        let claim = "The reward was never found, so no value knows of it.".into();
        let evidence = format!("No step reached it in {episodes} ({steps}).{chance}");
        Some(Finding::new("reward-never-found", claim, evidence, cells))
    }

    /// For a run that never found the reward, where a trial with random ties did well.
    pub(super) fn ties_go_one_way(&self) -> Finding {
        let (world, first) = (self.world(), Action::new(0));
        let firsts: u64 = world.live_states().map(|state| self.q.tries(state)[first.index()]).sum();
        let (name, share) = (world.layout().action_name(first), percent(firsts as f64 / self.progress.steps() as f64));
        let claim = format!("Ties always go to {name}, and that keeps the agent from the reward.");
        let evidence = format!(
            "Until a reward is found, values tie. It chose {name} in {share} of its {}, and none reached the reward.",
            counted(self.progress.steps(), "step")
        );
        Finding::new("ties-go-one-way", claim, evidence, world.starts().collect())
    }

    pub(super) fn better_way_untried(&self) -> Option<Finding> {
        // No exact answer says what an on-policy method should make of softmax, so a detour cannot be ruled out.
        let may_be_detour = self.is_on_policy() && self.rates.explorer.temperature().is_some();
        if may_be_detour
            || self.estimates().is_of_states()
            || self.grade.may_never_end
            || !falls_short(self.grade.value, self.best())
        {
            return None;
        }
        let (world, aim, exact) = (self.world(), self.aim(), &self.solution.values);
        let tries = |(state, action): (State, Action)| self.q.tries(state)[action.index()];
        let taken = |state: State| (state, self.policy.actions(state).first());
        let loss =
            |state: State| (exact.v(state) - exact.q(state)[taken(state).1.index()]) * tries(taken(state)) as f64;
        let is_costly = |&state: &State| {
            let better = self.solution.action(state);
            let is_underrated = self.q.get(state, better) < aim.values.q(state)[better.index()];
            tries(taken(state)) >= 20 && is_underrated && aim.best(state).contains(better) && loss(state) > 0.0
        };
        let turn = self.wrong_turns(aim).into_iter().filter(is_costly).max_by(|&a, &b| loss(a).total_cmp(&loss(b)))?;

        // One neglected step is enough to hide what the whole way is worth.
        let better_way = world.path(turn, |state| Some(self.solution.action(state)));
        let neglected = better_way.iter().copied().min_by_key(|&step| tries(step))?;
        let is_longer = !world.is_random() && world.path(turn, |state| Some(taken(state).1)).len() > better_way.len();
        let (this_way, that_way) = if is_longer { ("longer", "shorter") } else { ("worse", "better") };
        (tries(neglected) * 10 <= tries(taken(turn))).then(|| Finding {
            code: "better-path-untried".into(),
            claim: format!("The agent has settled on a {this_way} path, because the {that_way} one is hardly tried."),
            evidence: format!(
                "At {} it went {} {}. The {that_way} way needs {} at {}, which it tried {} and rates at {}; it is really worth {}.",
                world.layout().state_name(turn),
                world.layout().action_name(taken(turn).1),
                counted(tries(taken(turn)), "time"),
                world.layout().action_name(neglected.1),
                world.layout().state_name(neglected.0),
                counted(tries(neglected), "time"),
                number(self.q.get(neglected.0, neglected.1)),
                number(exact.v(neglected.0))
            ),
            remedies: Vec::new(),
            advice: String::new(),
            states: vec![turn, neglected.0],
            places: Vec::new(),
        })
    }

    /// The policy is as good as the best ε-soft one, and with exploring it really beats the best policy.
    pub(super) fn detour_for_safety(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let Some(soft) = self.soft.as_ref().filter(|_| !self.grade.may_never_end) else { return Ok(None) };
        let (world, gamma, epsilon) = (self.world(), self.settings.gamma, self.rates.explorer.epsilon());
        if self.grade.matches(self.best())
            || !self.grade.matches(solve::start_value(world, gamma, &soft.policy(), budget)?)
        {
            return Ok(None);
        }
        let best_but_exploring = self.solution.policy().exploring(world.shape(), epsilon);
        let (risky, safe) = (solve::start_value(world, gamma, &best_but_exploring, budget)?, soft.values.start());
        let title = self.run.learner().about().title;
        let claim =
            format!("{title} takes a safer way than the best one, and is right to while ε is {}.", number(epsilon));
        let evidence = format!(
            "With no exploring its way is worth {}, against {}. With exploring, the safer way is worth up to {}, against {}.",
            number(self.grade.value),
            number(self.best()),
            number(safe),
            number(risky)
        );
        let is_safer = safe - risky > 1e-3 * safe.abs();
        Ok(is_safer.then(|| Finding::new("detour-for-exploring", claim, evidence, self.wrong_turns(self.solution))))
    }

    /// This is about plain returns, which the step limit affects and the discount does not, so they are simulated.
    pub(super) fn price_of_exploring(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        if !self.is_optimal || map::no_goal(self.world(), self.settings).is_some() {
            return Ok(None);
        }
        let greedy = self.returns(budget, |state, rng| Choice::by_policy(&self.policy, state, rng))?;
        let exploring =
            self.returns(budget, |state, rng| self.run.learner().choose(self.q, state, &self.rates, rng))?;
        let Some(margin) = greedy.ci95().zip(exploring.ci95()).map(|(a, b)| a + b) else { return Ok(None) };
        let (greedy, exploring) = (greedy.mean(), exploring.mean());
        let recent = self.progress.curve().latest(Progress::RECENT);
        if exploring >= greedy - margin || !falls_short(exploring.max(recent.mean_return()), greedy) {
            return Ok(None);
        }
        let claim = format!("The {} is optimal; the lower returns are the price of exploring.", self.policy_name());
        let evidence = format!(
            "The last {} returned {} on average. Estimate: this policy returns {} with the random actions mixed in, and {} without.",
            counted(recent.episodes, "episode"),
            number(recent.mean_return()),
            number(exploring),
            number(greedy)
        );
        let mut finding = Finding::new("price-of-exploring", claim, evidence, Vec::new());
        finding.remedies.extend(self.first_harmless(self.less_exploring(), budget, |outcome| {
            let (episodes, mean) = (counted(outcome.recent.episodes, "episode"), outcome.recent.mean_return());
            makes_up_enough(recent.mean_return(), mean, greedy).then(|| {
                format!(
                    "A fresh run then ends optimal too, and its last {episodes} return {} on average.",
                    number(mean)
                )
            })
        }));
        Ok(Some(finding))
    }

    /// The plain returns of simulated episodes.
    fn returns(
        &self,
        budget: &mut Budget,
        choose: impl Fn(State, &mut Generator) -> Choice,
    ) -> Result<Mean, Exhausted> {
        const STEPS: usize = 200_000;
        budget.spend(STEPS * 10)?;
        let (world, mut returns) = (self.world(), Mean::default());
        let rollout =
            Rollout { world, steps: STEPS, step_limit: self.settings.step_limit(world.places()), closes: Link::ends };
        rollout.episodes(choose).for_each(|(total, _)| returns.add(total));
        Ok(returns)
    }
}
