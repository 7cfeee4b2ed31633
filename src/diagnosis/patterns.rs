//! Which values a loop changes after a step, and the mistakes that show in that alone.

use super::mistake::{Mistake, UPDATE, figure};
use super::sample::{Replay, Sample};
use crate::mdp::State;

/// How often something happened, and the first step after which it did.
#[derive(Default)]
struct Count<'a> {
    steps: u64,
    first: Option<Sample<'a>>,
}

impl<'a> Count<'a> {
    fn add(&mut self, sample: &Sample<'a>, has_happened: bool) {
        if has_happened {
            self.steps += 1;
            self.first.get_or_insert(*sample);
        }
    }
}

#[derive(Default)]
pub(super) struct Patterns<'a> {
    /// The steps that changed their own value alone, one other value, and several.
    own: u64,
    other: u64,
    several: u64,
    /// The steps that changed the value of their action, but in the state that the episode began in, or in the next.
    stale: Count<'a>,
    early: Count<'a>,
    /// The episodes in which anything changed, and the last steps of those after which all of it was undone.
    learning_episodes: u64,
    wiped: Count<'a>,
    due: Count<'a>,
    /// The steps whose action is a best one.
    greedy: u64,
}

impl<'a> Patterns<'a> {
    pub fn of(replay: &Replay<'a>) -> Self {
        let (mut patterns, initial) = (Self::default(), &replay.recording.initial);
        let (mut q, mut differing) = (initial.clone(), 0);
        for sample in replay.samples() {
            let mut has_differed = differing > 0;
            for change in sample.changes {
                let (state, action) = change.pair();
                let differs = |value: f64| usize::from(value != initial.get(state, action));
                differing = differing + differs(change.new) - differs(q.get(state, action));
                has_differed |= differing > 0;
                q.set(state, action, change.new);
            }
            let is_wiped = sample.close.is_some() && has_differed && differing == 0;
            patterns.wiped.add(&sample, is_wiped);
            patterns.learning_episodes += u64::from(sample.close.is_some() && sample.is_learning);
            patterns.due.add(&sample, patterns.due.steps == 0 && sample.is_update_due());
            patterns.greedy += u64::from(sample.old == sample.max_here);
            match sample.changes {
                _ if is_wiped => {}
                [] => {}
                [change] if change.pair() == sample.pair() => patterns.own += 1,
                [change] => {
                    patterns.other += 1;
                    patterns.stale.add(&sample, change.pair() == (sample.start, sample.action));
                    patterns.early.add(&sample, change.pair() == (sample.next, sample.action));
                }
                _ => patterns.several += 1,
            }
        }
        patterns
    }

    /// Whether it changes only the value of the step just taken, as the one-step rules do.
    pub fn is_one_step(&self) -> bool {
        100 * (self.other + self.several) <= self.own
    }

    pub fn wiped_table(&self) -> Option<Mistake> {
        // A loop that trains several times over also wipes its table, but seldom.
        let last =
            self.wiped.first.filter(|_| self.wiped.steps >= 2 && 2 * self.wiped.steps > self.learning_episodes)?;
        let numbers =
            format!("After this episode every value was back at its start, as after {} in all.", self.wiped.steps);
        let remedy = "Write: Q = np.zeros((states, actions)) once, before the loop over episodes";
        Some(last.mistake("table-reset", "The loop wipes its table between episodes.", &numbers, remedy))
    }

    pub fn wrong_state(&self) -> Option<Mistake> {
        let is_rule = |count: &Count| count.steps >= 2 && 10 * count.steps >= 9 * (self.other + self.several);
        let numbers = |sample: &Sample| {
            let (change, entry) = (sample.changes[0], sample.entry());
            let (state, action, new) = (change.state as State, change.action.index(), figure(change.new));
            format!(
                "The rule changes {entry}, but that stayed {}, and Q[{state}, {action}] became {new}.",
                figure(sample.old)
            )
        };
        if let Some(first) = self.stale.first.filter(|_| is_rule(&self.stale)) {
            let claim = "The loop keeps updating the state that the episode began in, which the agent has left.";
            return Some(first.mistake(
                "state-not-advanced",
                claim,
                &numbers(&first),
                "Write: s = s2 at the end of each step",
            ));
        }
        let first = self.early.first.filter(|_| is_rule(&self.early))?;
        let claim = "The loop updates the state that the agent has come to, in place of the one that it acted in.";
        let remedy = format!("Write: {UPDATE}, and only after that s = s2");
        Some(first.mistake("unexplained-update", claim, &numbers(&first), &remedy))
    }

    /// For a table that never changed. A loop that follows a learned table is only evaluating it.
    pub fn frozen_table(&self, replay: &Replay) -> Option<Mistake> {
        let (q, steps) = (&replay.recording.initial, &replay.recording.steps);
        let is_blank = (0..q.states()).all(|state| q.values(state).iter().all(|&value| value == q.values(state)[0]));
        let evaluates = !is_blank && 10 * self.greedy >= 8 * steps.len() as u64;
        // Monte Carlo changes nothing until its episode has closed.
        let is_overdue = |first: &Sample| steps[first.index..].iter().filter(|step| step.close.is_some()).count() >= 2;
        let first =
            self.due.first.filter(|first| !evaluates && (is_overdue(first) || steps.len() > first.index + 10_000))?;
        let numbers = format!(
            "An update was due, but {} stayed {}, and no value has changed since.",
            first.entry(),
            figure(first.old)
        );
        let remedy = "Give watch the very table that the loop writes to, or a function such as lambda: agent.Q";
        Some(first.mistake("table-never-changes", "The table that is watched never changes.", &numbers, remedy))
    }
}
