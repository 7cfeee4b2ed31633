//! The search for the rule that explains a loop's updates to the last digit.
//!
//! Each candidate for γ, α and X is held against a selection of the updates. The one with the fewest misses wins, and
//! among those the one that is tried first: right rules come before wrong ones, and simple ones before flexible ones.

use std::collections::{BTreeMap, HashMap};

use super::regression::least_squares;
use super::rule::{Future, Rule, transition};
use super::sample::Sample;
use super::shared_alphas::SharedAlphas;
use super::step_size::{Move, StepSize};
use crate::words::significant;

const USUAL_GAMMAS: [f64; 12] = [0.9, 0.99, 0.95, 1.0, 0.8, 0.98, 0.999, 0.97, 0.995, 0.85, 0.7, 0.5];
const USUAL_EPSILONS: [f64; 8] = [0.1, 0.05, 0.2, 0.01, 0.3, 0.15, 0.25, 0.5];

/// With fewer changes than this, too many rules would fit.
pub(super) const FEWEST_CHANGES: usize = 8;

struct Search<'a> {
    samples: &'a [Sample<'a>],
    best: Option<Rule>,
    /// The most misses that would beat it.
    allowed: Option<usize>,
}

pub(super) fn fit(samples: &[Sample]) -> Option<Rule> {
    let changes = samples.iter().filter(|sample| !sample.changes.is_empty()).count();
    // A few are let pass, as when the loop trains twice and its α begins again.
    let mut search = Search { samples, best: None, allowed: (changes >= FEWEST_CHANGES).then_some(changes / 200) };
    let (right, wrong) = Future::DEFINITE.split_at(2);
    let expected = Vec::from_iter(epsilons(samples).into_iter().map(Future::Expected));
    search.try_futures(right, true);
    search.try_futures(&expected, true);
    search.try_indefinite(Future::MaxOfAllowed);
    search.try_indefinite(Future::ExpectedAsEpsilonFalls);
    search.try_indefinite_as_alpha_varies(Future::MaxOfAllowed);
    if search.best.is_some() {
        // A wrong rule may explain a stray update by chance, so it must beat a right one by more than that.
        search.allowed = search.allowed.and_then(|allowed| allowed.checked_sub(2));
    }
    search.try_indefinite(Future::AnyAction);
    search.try_indefinite_as_alpha_varies(Future::AnyAction);
    search.try_futures(wrong, true);
    search.try_futures(right, false);
    right.iter().chain(&expected).for_each(|&future| search.try_shaped(future));
    right.iter().for_each(|&future| search.try_step_cost(future));
    search.best
}

/// The value that most estimates agree on: rounded as a person would write it, and as it is.
fn votes(estimates: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let mut votes: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    estimates.filter(|it| it.is_finite()).for_each(|it| votes.entry(significant(it, 4)).or_default().push(it));
    let (rounded, mut agreed) = votes.into_iter().max_by_key(|(_, agreed)| agreed.len())?;
    agreed.sort_by(f64::total_cmp);
    Some((rounded.parse().ok()?, agreed[agreed.len() / 2]))
}

/// The same for a rate, which is above 0 and at most 1.
fn most_agreed(estimates: impl Iterator<Item = f64>) -> Vec<f64> {
    let agreed = votes(estimates.filter(|it| (1e-9..1.0001).contains(it)));
    agreed.map_or(Vec::new(), |(rounded, exact)| vec![rounded, exact.min(1.0)])
}

/// Candidates for the ε of Expected SARSA.
fn epsilons(samples: &[Sample]) -> Vec<f64> {
    let row = |it: &Sample| ([it.reward - it.old, it.max_next(), it.mean_next() - it.max_next()], it.change());
    let fitted = least_squares(&Vec::from_iter(samples.iter().map(row))).map(|([_, max, mean], _)| mean / max);
    [most_agreed(fitted.into_iter()), USUAL_EPSILONS.into()].concat()
}

/// Each sample that changed something, with the one before it that is in the same group.
pub(super) fn neighbours<'a, K: std::hash::Hash + Eq>(
    samples: &'a [Sample<'a>],
    group: impl Fn(&Sample) -> K,
) -> impl Iterator<Item = [&'a Sample<'a>; 2]> {
    let mut latest = HashMap::new();
    let changed = samples.iter().filter(|sample| !sample.changes.is_empty());
    changed.filter_map(move |sample| Some([latest.insert(group(sample), sample)?, sample]))
}

impl Search<'_> {
    fn consider(&mut self, rule: &Rule, misses: impl FnOnce(usize) -> Option<usize>) {
        if let Some(misses) = self.allowed.and_then(misses) {
            (self.best, self.allowed) = (Some(rule.clone()), misses.checked_sub(1));
        }
    }

    /// Two updates with the same α give an equation for γ alone.
    fn gammas(&self, future: Future, subtracts: bool) -> Vec<f64> {
        let gamma = |[a, b]: [&Sample; 2]| {
            let known = |it: &Sample| it.reward - if subtracts { it.old } else { 0.0 };
            let weight = a.change() * future.of(b)? - b.change() * future.of(a)?;
            Some((b.change() * known(a) - a.change() * known(b)) / weight)
        };
        let in_turn = most_agreed(neighbours(self.samples, |_| ()).filter_map(gamma));
        let by_tries = most_agreed(neighbours(self.samples, |sample| sample.tries).filter_map(gamma));
        [USUAL_GAMMAS.into(), in_turn, by_tries, vec![0.0]].concat()
    }

    fn alphas(&self, rule: &Rule) -> impl Iterator<Item = StepSize> + use<> {
        let implied = self.samples.iter().filter_map(|sample| rule.implied_alpha(sample));
        most_agreed(implied.take(300)).into_iter().map(StepSize::Constant)
    }

    fn try_rule(&mut self, rule: &Rule) {
        let moves = self.samples.iter().filter_map(|sample| {
            Some(Move { sample, error: rule.error(sample, rule.reward(sample)?, rule.future.of(sample)?) })
        });
        self.consider(rule, |most| rule.step_size.misses(moves, most));
    }

    fn try_futures(&mut self, futures: &[Future], subtracts: bool) {
        let rule = |future, gamma| Rule { future, gamma, step_size: StepSize::Decays, subtracts, shaped: None };
        let of_future = |&future: &Future| self.gammas(future, subtracts).into_iter().map(move |it| rule(future, it));
        let rules: Vec<Rule> = futures.iter().filter(|_| self.allowed.is_some()).flat_map(of_future).collect();
        for rule in &rules {
            self.alphas(rule).for_each(|step_size| self.try_rule(&Rule { step_size, ..rule.clone() }));
        }
        for step_size in StepSize::VARYING {
            rules.iter().for_each(|rule| self.try_rule(&Rule { step_size, ..rule.clone() }));
        }
    }

    /// The rules for which X is one of several values. Their α must be constant, and shows where X is the largest.
    fn try_indefinite(&mut self, future: Future) {
        let samples = self.samples;
        let gammas = self.allowed.map(|_| self.gammas(Future::Max, true)).unwrap_or_default();
        for gamma in gammas.into_iter().filter(|&gamma| gamma > 0.0) {
            let rule = Rule { future: Future::Max, gamma, step_size: StepSize::Decays, subtracts: true, shaped: None };
            let is_flat = |sample: &&Sample| sample.next_values.iter().all(|&value| value == sample.max_next());
            let where_flat = most_agreed(samples.iter().filter(is_flat).filter_map(|it| rule.implied_alpha(it)));
            let usual = [0.1, 0.5, 0.2, 0.05, 0.3, 0.01, 0.8].into_iter();
            for alpha in where_flat.into_iter().chain(self.alphas(&rule).filter_map(StepSize::constant)).chain(usual) {
                let rule = Rule { future, step_size: StepSize::Constant(alpha), ..rule.clone() };
                self.consider(&rule, |most| indefinite_misses(&rule, alpha, samples, most));
            }
        }
    }

    fn try_indefinite_as_alpha_varies(&mut self, future: Future) {
        let samples = self.samples;
        for gamma in self.allowed.map(|_| self.gammas(Future::Max, true)).unwrap_or_default() {
            for step_size in [StepSize::Decays, StepSize::ByTries] {
                let rule = Rule { future, gamma, step_size, subtracts: true, shaped: None };
                self.consider(&rule, |most| Some(SharedAlphas::of(&rule, samples, most)?.misses));
            }
        }
    }

    /// Where α varies, the one shaping that shows is an amount added to every reward. Two updates with the same α
    /// give an equation for it.
    fn try_step_cost(&mut self, future: Future) {
        let samples = self.samples;
        let mut rules = Vec::new();
        for gamma in self.allowed.map(|_| USUAL_GAMMAS).into_iter().flatten() {
            let amount = |[a, b]: [&Sample; 2]| {
                let error = |it: &Sample| Some(it.reward + gamma * future.of(it)? - it.old);
                Some((b.change() * error(a)? - a.change() * error(b)?) / (a.change() - b.change()))
            };
            let in_turn = votes(neighbours(samples, |_| ()).filter_map(amount));
            let by_tries = votes(neighbours(samples, |sample| sample.tries).filter_map(amount));
            for (amount, _) in in_turn.into_iter().chain(by_tries) {
                let shaped = Some(samples.iter().map(|it| (transition(it), it.reward + amount)).collect());
                rules.push(Rule { future, gamma, step_size: StepSize::Decays, subtracts: true, shaped });
            }
        }
        // With the amount free as well, an α that need only fall in each pair would fit a wrong γ.
        for step_size in [StepSize::Decays, StepSize::ByTries, StepSize::ByVisits] {
            rules.iter().for_each(|rule| self.try_rule(&Rule { step_size, ..rule.clone() }));
        }
    }

    /// A reward of the loop's own cancels between two updates of the same transition, which leaves α and γ.
    fn try_shaped(&mut self, future: Future) {
        let Some(([pull, push], _)) = self.allowed.and_then(|_| regress_within_transitions(self.samples, future))
        else {
            return;
        };
        let (alphas, gammas) = (most_agreed([-pull].into_iter()), most_agreed([push / -pull].into_iter()));
        for (alpha, gamma) in alphas.into_iter().zip(gammas) {
            let mut shaped = HashMap::new();
            for (sample, x) in self.samples.iter().filter_map(|sample| Some((sample, future.of(sample)?))) {
                shaped.entry(transition(sample)).or_insert(sample.change() / alpha + sample.old - gamma * x);
            }
            // The first update of each transition is explained whatever it is.
            if neighbours(self.samples, transition).count() >= 30 {
                let step_size = StepSize::Constant(alpha);
                self.try_rule(&Rule { future, gamma, step_size, subtracts: true, shaped: Some(shaped) });
            }
        }
    }
}

fn indefinite_misses(rule: &Rule, alpha: f64, samples: &[Sample], most: usize) -> Option<usize> {
    let mut greatest_epsilon = 1.0;
    let is_miss = |sample: &&Sample| {
        let x = (sample.change() / alpha - rule.error(sample, sample.reward, 0.0)) / rule.gamma;
        let doubt = sample.tolerance() / (alpha * rule.gamma);
        let is_in_range =
            rule.future.ranges(sample).iter().any(|[low, high]| (low - doubt..=high + doubt).contains(&x));
        let spread = sample.max_next() - sample.mean_next();
        if rule.future != Future::ExpectedAsEpsilonFalls || spread <= 100.0 * doubt {
            return !is_in_range;
        }
        let (epsilon, doubt) = ((sample.max_next() - x) / spread, doubt / spread);
        !is_in_range || epsilon - doubt > std::mem::replace(&mut greatest_epsilon, epsilon + doubt)
    };
    Some(samples.iter().filter(is_miss).take(most + 1).count()).filter(|&misses| misses <= most)
}

/// The weights of the old value and of X in the changes, whatever each transition pays, and how much they explain.
fn regress_within_transitions(samples: &[Sample], future: Future) -> Option<([f64; 2], f64)> {
    let row = |[a, b]: [&Sample; 2]| Some(([b.old - a.old, future.of(b)? - future.of(a)?], b.change() - a.change()));
    least_squares(&Vec::from_iter(neighbours(samples, transition).filter_map(row)))
}
