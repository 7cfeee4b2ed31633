//! A recording that is known to fit a world, with what was found in it.

use std::sync::Arc;

use super::{Close, Ending, Progress, RecordedStep, Recording, Verdict};
use crate::learn::loaded::{Loaded, MOST_COUNTED};
use crate::mdp::{Action, MAX_MAGNITUDE, PerAction, State};
use crate::world::{Link, Outcome, World};

/// The run of a loop that ran elsewhere. It can be played, but not changed.
#[derive(Debug, PartialEq)]
pub struct RecordedRun {
    pub(super) recording: Recording,
    pub(super) verdict: Verdict,
    /// By state, the number that the loop knows it by.
    pub(super) numbers: Vec<usize>,
    pub(super) watched_steps: u64,
    end: Progress,
}

impl RecordedRun {
    /// Why it takes no action and no setting.
    pub const CANNOT_BRANCH: &str = "it is a recording of a loop that ran elsewhere, so it can only be played";

    /// Holds a recording against its world, and says what does not fit. `watched_steps` counts those not kept too.
    pub(crate) fn new(
        world: &Arc<World>,
        recording: Recording,
        verdict: Verdict,
        numbers: Vec<usize>,
        watched_steps: u64,
    ) -> Result<Self, String> {
        let (Recording { initial, steps, changes }, shape) = (&recording, world.shape());
        let (kept, ends) = (steps.len() as u64, || steps.iter().map(|step| step.changes_end as usize));
        let has = |(state, action): (State, Action)| shape.has(state, action);
        let checks = [
            (kept > 0, "it has no step"),
            (initial.is_sound(shape) && numbers.len() == shape.states, "its table does not fit the map"),
            (ends().is_sorted() && ends().next_back() == Some(changes.len()), "its changes are not those of its steps"),
            (changes.iter().all(|change| has(change.pair())), "it changes a value that the table lacks"),
            (steps.iter().all(|step| has(step.pair()) && (step.next as State) < shape.states), "it steps off the map"),
            (steps.iter().all(|step| step.reward.abs() <= MAX_MAGNITUDE), "a reward is too large, or no number"),
            ((kept..=MOST_COUNTED).contains(&watched_steps), "its count of steps is impossible"),
            (verdict.is_sound(kept), "its rule or one of its mistakes is impossible"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, fault)| Err(fault))?;

        let mut end = Progress::default();
        for (index, step) in steps.iter().enumerate() {
            let is_live = world.at_step(index as u64).is_live(step.state as State);
            let outcome = outcome(world, index, step).filter(|_| is_live).ok_or_else(|| {
                let [from, to] = [step.state, step.next].map(|state| numbers[state as usize]);
                let (episode, place, action) = (end.episodes() + 1, end.episode_steps() + 1, step.action.index());
                format!(
                    "at episode {episode}, step {place}, action {action} led from state {from} to state {to}, which the \
                     world does not allow"
                )
            })?;
            count(step, &outcome, &mut end);
        }
        Ok(Self { recording, verdict, numbers, watched_steps, end })
    }

    /// The steps that were kept.
    pub fn steps(&self) -> &[RecordedStep] {
        &self.recording.steps
    }

    /// The statistics after the last of them.
    pub fn end(&self) -> &Progress {
        &self.end
    }

    /// Whether a run has played them all.
    pub fn is_over(&self, progress: &Progress) -> bool {
        progress.steps() >= self.end.steps()
    }

    /// All the steps that the loop took, kept or not.
    pub fn watched_steps(&self) -> u64 {
        self.watched_steps
    }

    /// Its rule and its mistakes.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The number that the loop knows a state by.
    pub fn number(&self, state: State) -> Option<usize> {
        self.numbers.get(state).copied()
    }

    /// Whether the step with this index can have gone only one way in the world that it was taken in. A recording
    /// keeps where a step led, and several slips may lead there.
    pub fn shows_the_way(&self, world: &World, index: usize) -> bool {
        let step = &self.recording.steps[index];
        let mut ways = ways(world, step).filter(|way| way.reward == step.reward);
        ways.next().is_some_and(|way| way.link.ends() || step.close != Some(Close::Terminated)) && ways.next().is_none()
    }

    /// Whether anything changed in the episode of the step with this index. If not, it may only evaluate.
    pub fn learns_around(&self, index: usize) -> bool {
        let steps = &self.recording.steps;
        let before = steps[..index].iter().rfind(|step| step.close.is_some()).map_or(0, |step| step.changes_end);
        let after = steps[index..].iter().find(|step| step.close.is_some());
        after.map_or(self.recording.changes.len(), |step| step.changes_end as usize) > before as usize
    }

    /// A state's action values by moment, at about a thousand moments.
    pub fn values_over_time(&self, state: State) -> Vec<(u64, PerAction)> {
        let (mut values, steps) = (self.recording.initial.values(state).to_vec(), self.recording.steps.len());
        let mut samples = vec![(0, values[..].into())];
        let mut due = 1;
        for moment in 1..=steps {
            for change in self.recording.changes_of(moment - 1).iter().filter(|it| it.state as State == state) {
                values[change.action.index()] = change.new;
            }
            if moment == due {
                samples.push((moment as u64, values[..].into()));
                due = steps.min(moment + (steps / 500).min(moment / 50).max(1));
            }
        }
        samples
    }
}

/// The outcomes of a step's action that lead where it led.
fn ways(world: &World, step: &RecordedStep) -> impl Iterator<Item = Outcome> {
    let outcomes = world.outcomes(step.state as State, step.action).map(|(_, outcome)| outcome);
    outcomes.filter(|outcome| outcome.next == step.next as State && (step.close.is_some() || !outcome.link.ends()))
}

/// What came of the step with this index, if the world allows it. A wrapper may have changed its reward, or ended it.
pub(super) fn outcome(first: &Arc<World>, index: usize, step: &RecordedStep) -> Option<Outcome> {
    let (world, next) = (first.at_step(index as u64), step.next as State);
    // A change of map may have moved the agent on before the loop saw where it was.
    let displaced = || {
        first.change_at(index as u64 + 1).filter(|new| new.is_live(next))?;
        world.outcomes(step.state as State, step.action).map(|(_, outcome)| outcome).find(|way| !way.link.ends())
    };
    let way = ways(world, step).min_by_key(|way| way.reward != step.reward).or_else(displaced)?;
    let link = way.link.with(Link::ENDS, step.close == Some(Close::Terminated));
    Some(Outcome { reward: step.reward, next, link, ..way })
}

/// Counts a step, and closes its episode if it was the last.
pub(super) fn count(step: &RecordedStep, outcome: &Outcome, progress: &mut Progress) {
    progress.count(outcome.reward, outcome.link.rewards());
    if step.close.is_some() {
        let ending = if outcome.link.ends() { Ending::Ended { success: outcome.link.succeeds() } } else { Ending::Cut };
        progress.close(ending, outcome.next);
    }
}
