//! The one finding of a run whose policy is not good enough: its likeliest cause, and what helps.

use std::cmp::{Ordering, Reverse};

use super::Finding;
use super::evidence::Evidence;
use super::finding::{counted_states, in_vain};
use super::remedies::{Tried, Verdict};
use crate::learn::{Field, Learner};
use crate::mdp::{ActionSet, State};
use crate::solve::Budget;
use crate::words::{counted, number};
use crate::world::Link;

impl<L: Learner> Evidence<'_, L> {
    /// Tries the candidates. `seen` is a cause that showed without trials; failing that, the trials name one.
    pub(super) fn explain_shortfall(&self, seen: Option<Finding>, budget: &mut Budget) -> Finding {
        if !self.may_try {
            return seen.unwrap_or_else(|| self.cause(&[]).0);
        }
        let (helpful, failed): (Vec<Tried>, Vec<Tried>) =
            self.try_candidates(budget).into_iter().partition(|tried| tried.verdict > Verdict::NoHelp);
        let by_ties = helpful.iter().position(|tried| tried.change.settings.has(Field::TIES));
        let (mut finding, witness) = match seen {
            _ if by_ties.is_some() && !self.progress.found_reward() => (self.ties_go_one_way(), by_ties),
            Some(finding) => (finding, None),
            None => self.cause(&helpful),
        };
        // The trial that shows the cause is offered whatever else helps, and so is training longer if that is a fix.
        // Another algorithm is a last resort, since this one may be what the user came to study.
        let mut ranks: Vec<usize> = (0..helpful.len()).collect();
        ranks.sort_by_key(|&rank| {
            let tried = &helpful[rank];
            let is_lucky = tried.verdict == Verdict::HelpsAtTheEnd;
            (Some(rank) != witness, !tried.fixes_by_length(), is_lucky, tried.change.settings.has(Field::ALGORITHM))
        });
        if let [first, ref others @ ..] = ranks[..] {
            // A second amount of the same setting would tell nothing new, and nor would luck.
            let setting = |rank: usize| helpful[rank].change.settings.0.first().map(|&(field, _)| field);
            let adds_something =
                |&rank: &usize| setting(rank) != setting(first) && helpful[rank].verdict >= Verdict::Helps;
            let mut offered: Vec<usize> =
                [first].into_iter().chain(others.iter().copied().find(adds_something)).collect();
            offered.sort_by_key(|&rank| (Reverse(helpful[rank].verdict), Some(rank) != witness, rank));
            finding.remedies = offered.into_iter().map(|rank| self.remedy(&helpful[rank])).collect();
        } else {
            finding.advice = in_vain("none helped much", &Vec::from_iter(failed.iter().map(|it| self.failure(it))));
            if !failed.is_empty() && !failed.iter().any(Tried::only_trains_longer) {
                finding.advice += " Training longer was too much work to try.";
            }
        }
        finding
    }

    /// The cause that the trials point to, and which of them does.
    fn cause(&self, helpful: &[Tried]) -> (Finding, Option<usize>) {
        let find =
            |test: &dyn Fn(&Tried) -> bool| helpful.iter().position(|it| it.verdict >= Verdict::Helps && test(it));
        let finding = |code, claim: String| Finding::new(code, claim, self.standing(), self.wrong_turns(self.solution));
        let longer = find(&Tried::fixes_by_length);
        if !self.is_early() {
            let smaller = find(&|tried| self.shows_alpha_too_large(tried)).filter(|_| longer.is_none());
            if smaller.is_some() {
                return (finding("alpha-too-large", self.alpha_too_large_claim()), smaller);
            }
            let larger = find(&|tried| self.shows_alpha_too_small(tried)).filter(|_| self.rates.alpha < 0.1);
            if larger.is_some() {
                let claim = format!("The policy is learned slowly, because α {}.", self.state_of_alpha());
                return (finding("alpha-too-small", claim), larger);
            }
            // Too little exploring is not to blame where still less of it does best.
            let lowers = |it: &Tried, field| it.change.direction(field, self.settings) == Some(Ordering::Less);
            let less = find(&|tried| lowers(tried, Field::EPSILON) || lowers(tried, Field::TEMPERATURE));
            let more = find(&|tried| self.explores_more(&tried.change));
            let is_plausible = less.is_none_or(|less| more.is_some_and(|more| more < less));
            if let Some(untried) = self.better_way_untried().filter(|_| is_plausible) {
                return (untried, more);
            }
        }
        match longer {
            Some(_) => (finding("too-few-episodes", "The policy is still being learned.".into()), longer),
            None => (finding("policy-falls-short", format!("The {} is not the best one.", self.policy_name())), None),
        }
    }

    /// The learned policy against the best, in numbers.
    fn standing(&self) -> String {
        let (value, best) = (number(self.grade.value), number(self.best()));
        let lengths = self.steps_to_end(|state| self.policy.actions(state));
        let lengths = lengths.zip(self.steps_to_end(|state| ActionSet::only(self.solution.action(state))));
        let lengths = lengths.filter(|(own, best)| own != best).map_or(String::new(), |(own, best)| {
            format!(" It takes {}, and the best takes {best}.", counted(own, "step"))
        });
        let (after, policy) = (counted(self.progress.episodes(), "episode"), self.policy_name());
        match value == best {
            true => format!("After {after} it is worth less than the best, though both round to {best}.{lengths}"),
            false => format!("After {after} the {policy} is worth {value}, and the best {best}.{lengths}"),
        }
    }

    /// The length of a policy's episodes, if they all go the same way to an ending.
    fn steps_to_end(&self, policy: impl Fn(State) -> ActionSet) -> Option<u64> {
        let world = self.world();
        let start = world.starts().next().filter(|_| world.starts().len() == 1 && !world.is_random())?;
        let path = world.path(start, |state| Some(policy(state)).filter(|it| it.len() == 1).map(ActionSet::first));
        path.last().filter(|&&(state, action)| world.row(state).intended(action).link.ends()).map(|_| path.len() as u64)
    }

    pub(super) fn greedy_loop(&self) -> Option<Finding> {
        // Where the loop is optimal, or the best policy does not end either, the level is to blame.
        if !self.grade.may_never_end || self.is_optimal {
            return None;
        }
        let (world, greedy) = (self.world(), |state| self.policy.actions(state));
        let best_to_end = world.steps_to(|state| self.solution.best(state), Link::ends);
        let looping = world.looping_states(greedy);
        let &first = looping.iter().find(|&&state| best_to_end[state].is_some())?;
        let (cell, action) = (world.layout().state_name(first), self.policy.actions(first).first());
        let policy = self.policy_name();
        let claim = match world.steps_to(greedy, Link::ends)[world.start_node()] {
            None => format!("The {policy} walks in a loop at {cell} and never ends."),
            Some(_) => format!("The {policy} can walk into a loop at {cell}, and then never ends."),
        };
        let mut evidence = format!(
            "It {} {} there at {}, and its best actions keep it within {}.",
            if self.estimates().is_of_states() { "prefers" } else { "rates" },
            world.layout().action_name(action),
            number(self.q.get(first, action)),
            counted_states(world, looping.len())
        );
        let is_free = world.outcomes(first, action).all(|(_, outcome)| outcome.reward == 0.0);
        if is_free && self.settings.gamma == 1.0 && self.settings.initial_q > self.solution.values.v(first) {
            evidence += " At γ 1, a loop that costs nothing can keep the high value that `initial_q` gave it.";
        }
        Some(Finding::new("greedy-loop", claim, evidence, looping))
    }
}
