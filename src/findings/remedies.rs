//! The search for changes that give a better policy: each candidate is tried, and judged by the policy that it learns.

use std::cmp::Ordering;

use super::change::round_up;
use super::evidence::Evidence;
use super::finding::{falls_short, makes_up_enough};
use super::trial::{Outcome, WORK, train};
use super::{Change, Remedy};
use crate::learn::Learner;
use crate::run::Run;
use crate::solve::{Budget, Exhausted, Grade};
use crate::words::{counted, number};

/// How well a trial did. A policy that was no good a little earlier may be good by luck.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    NoHelp,
    HelpsAtTheEnd,
    Helps,
    Fixes,
}

/// A candidate, at the length of run that shows it at its best.
pub(super) struct Tried {
    pub change: Change,
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// The most episodes that it was seen for.
    longest: u64,
}

impl Tried {
    pub fn only_trains_longer(&self) -> bool {
        self.change.settings.0.is_empty()
    }

    pub fn fixes_by_length(&self) -> bool {
        self.only_trains_longer() && self.verdict == Verdict::Fixes
    }

    /// The better first. Among fixes, that is the sooner.
    fn compare(&self, other: &Self) -> Ordering {
        let by_value = other.outcome.grade.value.total_cmp(&self.outcome.grade.value);
        let by_length = self.outcome.episodes.cmp(&other.outcome.episodes);
        let within = if self.verdict == Verdict::Fixes { by_length.then(by_value) } else { by_value };
        other.verdict.cmp(&self.verdict).then(within)
    }
}

impl<L: Learner> Evidence<'_, L> {
    /// Every candidate that there was work enough to try, the best first.
    pub(super) fn try_candidates(&self, budget: &mut Budget) -> Vec<Tried> {
        let (episodes, candidates) = (self.episodes(), self.candidates());
        let one_run = self.cost_of_run();
        let most = episodes.saturating_mul(100).max(1000);
        let mut tried = budget.within(WORK, |budget| {
            let share = (budget.left() / 4).max(one_run.saturating_mul(3));
            let longer = (share <= budget.left())
                .then(|| budget.within(share, |budget| self.try_candidate(&Change::default(), most, budget)));
            let longer = longer.flatten();
            // Where training longer is a fix by itself, other changes are tried only at the present length.
            let most = if longer.as_ref().is_some_and(Tried::fixes_by_length) { episodes } else { most };
            let mut tried = Vec::from_iter(longer);
            for (index, change) in candidates.iter().enumerate() {
                // One whole trial says more than several that are cut short.
                let whole = Some(one_run.saturating_add(one_run / 2)).filter(|&whole| whole <= budget.left());
                let share = (budget.left() / (candidates.len() - index) as u64).max(whole.unwrap_or(0));
                tried.extend(budget.within(share, |budget| self.try_candidate(change, most, budget)));
            }
            tried
        });
        tried.sort_by(Tried::compare);
        // A change that needs more episodes is dropped if training longer ranks above it.
        let mut is_below_longer = false;
        tried.retain(|it| {
            let is_needless = is_below_longer && it.outcome.episodes > episodes;
            is_below_longer |= it.only_trains_longer() && it.verdict > Verdict::NoHelp;
            !is_needless
        });
        tried
    }

    /// Looks at a trial after as many episodes as the run has had, and at round numbers up to `most`. If the work may
    /// not reach so far, it looks at smaller round numbers too.
    fn try_candidate(&self, change: &Change, most: u64, budget: &mut Budget) -> Option<Tried> {
        let episodes = self.episodes();
        let round = std::iter::successors(Some(10), |&length| Some(round_up(length as f64 * 1.5) as u64));
        let may_be_cut = self.cost_of_run() > budget.left() / 4;
        let shorter = round.clone().take_while(|&length| may_be_cut && length <= episodes / 2);
        let longer = round.skip_while(|&length| length / 2 < episodes).take_while(|&length| length <= most);
        let is_unchanged = change.settings.0.is_empty();
        let lengths = shorter.chain([episodes]).filter(|_| !is_unchanged).chain(longer);

        let mut trial = self.begin_trial(change, budget).ok()?;
        let mut best: Option<Tried> = None;
        for (verdict, outcome) in lengths.map_while(|length| self.look(&mut trial, length, budget).ok()) {
            let new = Tried { change: change.clone(), verdict, outcome, longest: outcome.episodes };
            // A shorter run stands in only until a longer one has been seen.
            let kept = best.filter(|old| old.outcome.episodes >= episodes && old.compare(&new).is_le());
            best = Some(Tried { longest: outcome.episodes, ..kept.unwrap_or(new) });
            if verdict == Verdict::Fixes && outcome.episodes >= episodes {
                break;
            }
        }
        best
    }

    /// Trains a trial to a length, and judges it there and at four moments in the last fifth of the way.
    fn look(&self, trial: &mut Run<L>, length: u64, budget: &mut Budget) -> Result<(Verdict, Outcome), Exhausted> {
        let mut earlier = Vec::new();
        for twentieths in (1..=4).rev() {
            train(trial, length - length * twentieths / 20, budget)?;
            earlier.push(trial.policy().into_owned());
        }
        train(trial, length, budget)?;
        let outcome = self.outcome(trial, budget)?;
        let mut verdict = self.judge(outcome.grade, outcome.is_optimal);
        for policy in earlier {
            if verdict > Verdict::HelpsAtTheEnd {
                let (grade, is_optimal) = self.grade_policy(&policy, budget)?;
                verdict = verdict.min(self.judge(grade, is_optimal).max(Verdict::HelpsAtTheEnd));
            }
        }
        Ok((verdict, outcome))
    }

    fn judge(&self, after: Grade, is_optimal: bool) -> Verdict {
        let (before, best) = (self.grade, self.best());
        let is_short = falls_short(before.value, best);
        let now_ends = before.may_never_end && !after.may_never_end && after.value >= before.value;
        if is_optimal {
            Verdict::Fixes
        } else if !is_short {
            if now_ends { Verdict::Helps } else { Verdict::NoHelp }
        } else if !makes_up_enough(before.value, after.value, best) {
            Verdict::NoHelp
        } else if falls_short(after.value, best) || after.may_never_end {
            Verdict::Helps
        } else {
            Verdict::Fixes
        }
    }

    pub(super) fn remedy(&self, Tried { change, outcome, verdict, .. }: &Tried) -> Remedy {
        let (value, best) = (number(outcome.grade.value), number(self.best()));
        let policy = match (outcome.is_optimal, outcome.grade.may_never_end) {
            (true, _) => format!("an optimal policy, worth {value}"),
            (_, true) => format!("a policy worth {value} of a possible {best}, which may never end"),
            _ if value == best => format!("a policy that finishes and is worth {value}, but is not optimal"),
            _ => format!("a policy worth {value} of a possible {best}"),
        };
        let caveat =
            if *verdict == Verdict::HelpsAtTheEnd { " It was poor shortly before, so that may be luck." } else { "" };
        Remedy {
            change: self.as_tried(change, outcome.episodes),
            result: format!("A fresh run then learns {policy}.{caveat}"),
        }
    }

    /// A trial that did not help, and for how long it was seen.
    pub(super) fn failure(&self, tried: &Tried) -> String {
        match tried.only_trains_longer() {
            true => format!("train for up to {}", counted(tried.longest, "episode")),
            false => format!("{} (for {})", tried.change.phrase(), counted(tried.longest, "episode")),
        }
    }
}
