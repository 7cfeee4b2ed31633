//! Mistakes in the last update of an episode, by a loop whose other updates follow a rule.

use std::collections::HashMap;

use super::mistake::{Mistake, UNEXPLAINED, UPDATE};
use super::rule::{Future, Rule, is_misplaced_bracket};
use super::sample::{Replay, Sample};
use super::step_size::StepSize;
use crate::run::Close;

/// The α that a loop is using, as far as its updates within episodes show.
#[derive(Default)]
struct KnownAlphas {
    latest: Option<f64>,
    by_count: HashMap<u64, f64>,
}

impl KnownAlphas {
    fn count(rule: &Rule, sample: &Sample) -> u64 {
        if rule.step_size == StepSize::ByVisits { sample.visits } else { sample.tries }
    }

    fn note(&mut self, rule: &Rule, sample: &Sample) {
        if let Some(alpha) = rule.implied_alpha(sample).filter(|_| rule.step_size.constant().is_none()) {
            self.latest = Some(alpha);
            self.by_count.entry(Self::count(rule, sample)).or_insert(alpha);
        }
    }

    /// The α of a step, and the share by which that may be out.
    fn at(&self, rule: &Rule, sample: &Sample) -> Option<(f64, f64)> {
        match rule.step_size {
            StepSize::Constant(alpha) => Some((alpha, 0.0)),
            StepSize::Decays => Some((self.latest?, 0.01)),
            StepSize::ByTries | StepSize::ByVisits => Some((*self.by_count.get(&Self::count(rule, sample))?, 0.003)),
            StepSize::FallsInEachPair => None,
        }
    }
}

/// The steps that tell a wrong ending from a right one.
#[derive(Default)]
struct Tally {
    first: Option<Mistake>,
    wrong: u64,
    right: u64,
    neither: u64,
}

impl Tally {
    fn add(&mut self, is_right: bool, is_wrong: bool, mistake: impl FnOnce() -> Mistake) {
        self.right += u64::from(is_right && !is_wrong);
        self.neither += u64::from(!is_right && !is_wrong);
        if is_wrong && !is_right {
            self.wrong += 1;
            self.first.get_or_insert_with(mistake);
        }
    }

    /// Where α is known only roughly, a step may fit the wrong ending by chance, but most steps will not.
    fn verdict(self, rule: &Rule) -> Option<Mistake> {
        let is_no_chance = rule.step_size.constant().is_some() || self.wrong > self.neither.max(1);
        self.first.filter(|_| self.wrong > 9 * self.right && is_no_chance)
    }
}

/// What the last updates of episodes show.
pub(super) struct Endings {
    pub mistakes: Vec<Mistake>,
    /// Whether the loop pays itself something else there than the environment does.
    pub are_shaped: bool,
}

pub(super) fn examine(replay: &Replay, rule: &Rule) -> Endings {
    let (mut alphas, mut unexplained) = (KnownAlphas::default(), 0);
    let [mut endings, mut cuts, mut skips, mut brackets] = std::array::from_fn(|_| Tally::default());
    let x = if rule.future == Future::Taken {
        "Q[s2, a2]"
    } else if rule.future == Future::Max {
        "Q[s2].max()"
    } else {
        "next_value"
    };
    let line = format!("Write: target = r + gamma * (0 if terminated else {x})");
    for sample in replay.samples().filter(Sample::is_one_step_update) {
        let Some(close) = sample.close else {
            alphas.note(rule, &sample);
            continue;
        };
        let Some(((alpha, doubt), reward)) = alphas.at(rule, &sample).zip(rule.reward(&sample)) else { continue };
        let explains = |range: &[f64; 2]| {
            let [low, high] = range.map(|x| alpha * rule.error(&sample, reward, x));
            let room = sample.tolerance() + doubt * sample.change().abs();
            (low - room..=high + room).contains(&sample.change())
        };
        let ranges = rule.future.ranges(&sample);
        let (drops, bootstraps) = (explains(&[0.0; 2]), ranges.iter().any(explains));
        let has_changed = !sample.changes.is_empty();
        // `done` may be a time limit, unless no step is ever taken from the state.
        if close == Close::Terminated || (close == Close::Done && !replay.leaves(sample.next)) {
            let numbers = || sample.against_rule([alpha, reward, rule.gamma, 0.0]);
            unexplained += u64::from(!drops && !bootstraps);
            if reward > 0.0 {
                skips.add(has_changed, !drops && !has_changed, || {
                    let claim = "The loop makes no update for the step that ends an episode, so its reward is lost.";
                    sample.mistake(UNEXPLAINED, claim, &numbers(), "Write: the update first, and then if done: break")
                });
                let scale = (sample.change() / alpha + sample.old) / reward;
                let is_bracket = scale > 1e-6 && doubt == 0.0 && is_misplaced_bracket(alpha, rule.gamma, scale);
                brackets.add(drops || bootstraps || !is_bracket, is_bracket, || {
                    let claim =
                        "The reward has another weight than the rest of the target, as if a bracket is misplaced.";
                    sample.mistake(UNEXPLAINED, claim, &numbers(), &format!("Write: {UPDATE}"))
                });
            }
            endings.add(drops, bootstraps && (has_changed || drops), || {
                let claim =
                    "The loop adds the next state's value after the episode has ended, when nothing more can be paid.";
                sample.mistake("bootstraps-past-the-end", claim, &numbers(), &line)
            });
        } else if close == Close::Truncated {
            cuts.add(bootstraps, drops && (has_changed || bootstraps), || {
                let claim = "The loop drops the next state's value at the time limit, though that state is no ending.";
                let x = ranges.iter().map(|range| range[1]).fold(f64::MIN, f64::max);
                sample.mistake("cut-treated-as-end", claim, &sample.against_rule([alpha, reward, rule.gamma, x]), &line)
            });
        }
    }
    let are_shaped = rule.step_size.constant().is_some() && unexplained >= 3;
    // A value that has reached a reward of the loop's own also stays as it is, but it has moved before.
    skips.first.take_if(|_| skips.right > 0);
    let mistakes = Vec::from_iter([skips, brackets, endings, cuts].into_iter().filter_map(|tally| tally.verdict(rule)));
    Endings { are_shaped: are_shaped && mistakes.iter().all(|mistake| mistake.code != UNEXPLAINED), mistakes }
}
