//! Playing a recording, in place of training. The run's count of steps is its place in the recording.

use std::sync::Arc;

use super::recorded::{count, outcome};
use super::step::Move;
use super::{Observer, Parts, RecordedRun, Run, Taken, Until, UpdateRule};
use crate::learn::{Cause, Choice, Next, QTable, Rates, Reason, Settings, Update};
use crate::mdp::{Action, State};
use crate::random::Uniform;
use crate::world::World;

/// How far a value may be from the rule's, as a share of the numbers in it. A table may be in single precision.
const TOLERANCE: f64 = 1e-5;

impl Run {
    /// A recording at its first step. `settings` stand for the loop's, as far as those are known.
    pub(crate) fn replaying(world: Arc<World>, settings: Settings, recorded: Arc<RecordedRun>) -> Self {
        let q = recorded.recording.initial.clone().breaking_ties(settings.ties);
        let (at, episodes) = (recorded.steps()[0].state as State, recorded.end().shown().0);
        Self { q, at, recording: Some(recorded), ..Self::new(world, Settings { episodes, ..settings }) }
    }
}

impl<L> Parts<'_, L> {
    /// Plays up to `until`, or to the end. Returns whether the observer stopped it.
    #[cold]
    pub(super) fn play(&mut self, recorded: &RecordedRun, until: Until, observer: &mut impl Observer) -> bool {
        let (rates, mut stopped) = (self.settings.rates(0), false);
        while !stopped && !until.is_reached(self.progress) && !recorded.is_over(self.progress) {
            stopped = self.play_step(recorded, rates, observer);
        }
        stopped
    }

    fn play_step(&mut self, recorded: &RecordedRun, mut rates: Rates, observer: &mut impl Observer) -> bool {
        let index = self.progress.steps() as usize;
        let (step, following) = (&recorded.steps()[index], recorded.steps().get(index + 1));
        let pair @ (state, action) = step.pair();
        let outcome = outcome(self.world, index, step).expect("the recording was held against this world");
        let choice = Choice { action, reason: Reason::Unknown, best: self.q.best(state), noise: Uniform::default() };
        let (made, q_before) = (Move { state, choice, outcome }, self.q.get(state, action));
        observer.begin();
        self.q.count_try(state, action);

        let changes = recorded.recording.changes_of(index);
        let new = changes.iter().rfind(|change| change.pair() == pair).map_or(q_before, |change| change.new);
        let next_action = following.filter(|_| step.close.is_none()).map(|step| step.action);
        let own = recorded.verdict.rule.and_then(|rule| explain(rule, self.q, &made, next_action, new, &mut rates));
        let mut apply = |q: &mut QTable, update: &Update| {
            q.set(update.state, update.action, update.new);
            observer.note(update, q);
        };
        own.iter().for_each(|update| apply(self.q, update));
        for change in changes.iter().filter(|change| own.is_none() || change.pair() != pair) {
            let bare = Update::towards(change.new, self.q, change.pair(), step.reward, Next::END, 1.0);
            apply(self.q, &Update { cause: Cause::Unknown, new: change.new, ..bare });
        }

        let (episode, place) = (self.progress.episodes() + 1, self.progress.episode_steps() + 1);
        count(step, &outcome, self.progress);
        self.progress.just_closed().into_iter().for_each(|episode| observer.episode(episode));
        let last = if step.close.is_some() { recorded.steps()[0].state } else { step.next };
        *self.at = following.map_or(last, |step| step.state) as State;
        let truncated = step.close.is_some() && !outcome.link.ends();
        observer.step(&Taken { made, episode, step: place, truncated, q_before, rates }, self.q)
    }
}

/// The rule's update for a move, with the value that the table really got, if the rule decides one. Its α and γ are
/// put in `rates`. An α that varies is the one that the change implies.
fn explain(
    rule: UpdateRule,
    q: &QTable,
    &Move { state, choice, outcome }: &Move,
    next_action: Option<Action>,
    new: f64,
    rates: &mut Rates,
) -> Option<Update> {
    let next = if outcome.link.ends() { Next::END } else { rule.bootstrap.of(q, outcome.next, next_action)? };
    let (old, target) = (q.get(state, choice.action), outcome.reward + rule.gamma * next.value);
    let tolerance = TOLERANCE * (old.abs() + outcome.reward.abs() + next.value.abs()) + f64::from(f32::MIN_POSITIVE);
    let implied = || Some((new - old) / (target - old)).filter(|it| (new - old).abs() > tolerance && it.is_finite());
    let alpha = rule.alpha.or_else(|| implied().filter(|alpha| (0.0..=1.0 + TOLERANCE).contains(alpha)))?;
    let by_rule = Some(Update::towards(target, q, (state, choice.action), outcome.reward, next, alpha))
        .filter(|update| update.new.is_finite())?;
    (rates.alpha, rates.gamma) = (alpha, rule.gamma);
    let cause = if (new - by_rule.new).abs() <= tolerance { Cause::Step } else { Cause::AgainstRule(by_rule.new) };
    Some(Update { cause, new, ..by_rule })
}
