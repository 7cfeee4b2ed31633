//! Which values a loop changes after a step, and the mistakes that show in that alone.

use super::mistake::{Mistake, UNEXPLAINED, UPDATE, figure};
use super::sample::{Replay, Sample};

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
    /// Those that did so in the state where the episode before closed, and those that changed another action's value.
    left_over: Count<'a>,
    other_action: Count<'a>,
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
        let mut closed_at = None;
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
                    let is_left_over = sample.step == 1 && Some(change.pair()) == closed_at.zip(Some(sample.action));
                    patterns.left_over.add(&sample, is_left_over);
                    patterns.other_action.add(&sample, change.pair().0 == sample.state);
                }
                _ => patterns.several += 1,
            }
            closed_at = sample.close.map(|_| sample.next);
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

    pub fn wrong_entry(&self) -> Option<Mistake> {
        let mistake = |count: &Count, fewest: u64, code: &str, claim: &str, remedy: &str| {
            let is_rule = count.steps >= fewest && 10 * count.steps >= 9 * (self.other + self.several);
            let first = count.first.filter(|_| is_rule)?;
            let (change, entry, old) = (first.changes[0], first.entry(), figure(first.old));
            let (other, new) = (first.spaces.entry(change.pair()), figure(change.new));
            let numbers = format!("The rule changes {entry}, but that stayed {old}, and {other} became {new}.");
            Some(first.mistake(code, claim, &numbers, remedy))
        };
        let stale = "The loop keeps updating the state that the episode began in, which the agent has left.";
        let left_over = "The loop begins an episode by updating the state in which the last one closed.";
        let early = "The loop updates the state that the agent has come to, in place of the one that it acted in.";
        let other_action = "The loop updates another action than the one that it took.";
        let update_first = format!("Write: {UPDATE}, and only after that move on to the next s and a");
        mistake(&self.stale, 3, "state-not-advanced", stale, "Write: s = s2 at the end of each step")
            .or_else(|| mistake(&self.left_over, 5, "state-not-advanced", left_over, "Write: s, info = env.reset()"))
            .or_else(|| mistake(&self.early, 5, UNEXPLAINED, early, &update_first))
            .or_else(|| mistake(&self.other_action, 30, UNEXPLAINED, other_action, &update_first))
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
        let mut remedy = String::new();
        if first.close.is_some() {
            remedy += "See that the last step of an episode is updated too, and that the table outlives the episode.\n";
        }
        remedy += "Write: qgrid.watch(env, lambda: Q), with the very table that the loop writes to, and not a copy";
        Some(first.mistake("table-never-changes", "The table that is watched never changes.", &numbers, &remedy))
    }
}
