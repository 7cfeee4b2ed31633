//! A recording's steps, each with the table as it was before its update.

use super::spaces::Spaces;
use crate::learn::QTable;
use crate::mdp::{Action, ActionSet, PerAction, PerPair, State};
use crate::run::{Close, Recording, ValueChange};

/// A step, and all that its update could have read.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    /// Its place in the recording from 0, and its episode and its place in that from 1.
    pub index: usize,
    pub episode: u64,
    pub step: u64,
    pub state: State,
    pub action: Action,
    pub reward: f64,
    pub next: State,
    pub close: Option<Close>,
    /// Where its episode began, and the action after it in the same episode.
    pub start: State,
    pub next_action: Option<Action>,
    /// How often its pair, and its state, had been tried, this time included.
    pub tries: u64,
    pub visits: u64,
    /// Q(S, A) before and after.
    pub old: f64,
    pub new: f64,
    /// max Q(S, ·) and Q(S′, ·) before.
    pub max_here: f64,
    pub next_values: PerAction,
    /// The actions that the loop ever takes in S′.
    pub next_allowed: ActionSet,
    pub changes: &'a [ValueChange],
    pub spaces: &'a Spaces,
    /// Whether anything changed in its episode. If not, the episode may only evaluate.
    pub is_learning: bool,
    /// The relative rounding error of the table's numbers.
    precision: f64,
}

impl Sample<'_> {
    pub fn pair(&self) -> (State, Action) {
        (self.state, self.action)
    }

    pub fn change(&self) -> f64 {
        self.new - self.old
    }

    pub fn max_next(&self) -> f64 {
        self.next_values.iter().copied().fold(f64::MIN, f64::max)
    }

    pub fn mean_next(&self) -> f64 {
        self.next_values.iter().sum::<f64>() / self.next_values.len() as f64
    }

    /// Whether it changed nothing but its own value, in an episode of learning, with numbers that are finite.
    pub fn is_one_step_update(&self) -> bool {
        let is_own = match self.changes {
            [] => self.is_learning,
            [change] => change.pair() == self.pair(),
            _ => false,
        };
        is_own && self.tolerance() < 1e100
    }

    /// Whether any rule would change its value, whatever γ is and whichever of the next values it reads.
    pub fn is_update_due(&self) -> bool {
        let futures = || self.next_values.iter().chain(&[0.0]);
        let error = |future: &f64| self.reward + future - self.old;
        futures().all(|future| error(future) > 0.0) || futures().all(|future| error(future) < 0.0)
    }

    /// How far rounding may have moved its change.
    pub fn tolerance(&self) -> f64 {
        // An action that is never taken may be barred by a huge negative value, which no update reads.
        let next: f64 = self.next_allowed.iter().map(|action| self.next_values[action.index()].abs()).sum();
        let size = self.old.abs() + self.new.abs() + self.reward.abs() + self.max_next().abs() + next;
        // Single precision loses digits below 10⁻³⁸.
        self.precision * size + 1e-36
    }
}

/// A recording, ready to be gone through.
pub(super) struct Replay<'a> {
    pub recording: &'a Recording,
    spaces: &'a Spaces,
    /// By episode.
    is_learning: Vec<bool>,
    /// By state.
    allowed: Vec<ActionSet>,
    precision: f64,
}

impl<'a> Replay<'a> {
    pub fn new(recording: &'a Recording, spaces: &'a Spaces) -> Self {
        let (mut is_learning, mut allowed) = (vec![false], vec![ActionSet::NONE; recording.initial.states()]);
        for (index, step) in recording.steps.iter().enumerate() {
            let episode = is_learning.len() - 1;
            is_learning[episode] |= !recording.changes_of(index).is_empty();
            is_learning.extend(step.close.map(|_| false));
            allowed[step.state as State] = allowed[step.state as State].or(ActionSet::only(step.action));
        }
        let is_single =
            recording.changes.iter().all(|change| f64::from(change.new as f32) == change.new || change.new.is_nan());
        Self { recording, spaces, is_learning, allowed, precision: if is_single { 3e-7 } else { 1e-10 } }
    }

    /// Whether the loop ever takes a step from a state.
    pub fn leaves(&self, state: State) -> bool {
        !self.allowed[state].is_empty()
    }

    pub fn samples(&self) -> impl Iterator<Item = Sample<'a>> {
        let Recording { initial, steps, .. } = self.recording;
        let (mut q, mut tries): (QTable, _) = (initial.clone(), PerPair::new(initial.shape(), 0));
        let (mut episode, mut place, mut start) = (1, 0, 0);
        steps.iter().enumerate().map(move |(index, step)| {
            let (pair @ (state, action), next) = (step.pair(), step.next as State);
            (place, start) = (place + 1, if place == 0 { state } else { start });
            tries[pair] += 1;
            let (old, max_here, next_values) = (q.get(state, action), q.max(state), q.values(next).into());
            let changes = self.recording.changes_of(index);
            changes.iter().for_each(|change| q.set(change.state as State, change.action, change.new));
            let sample = Sample {
                index,
                episode,
                step: place,
                state,
                action,
                reward: step.reward,
                next,
                close: step.close,
                start,
                next_action: steps.get(index + 1).filter(|_| step.close.is_none()).map(|after| after.action),
                tries: tries[pair],
                visits: tries.row(state).iter().sum(),
                old,
                new: q.get(state, action),
                max_here,
                next_values,
                next_allowed: self.allowed[next],
                changes,
                spaces: self.spaces,
                is_learning: self.is_learning[episode as usize - 1],
                precision: self.precision,
            };
            if step.close.is_some() {
                (episode, place) = (episode + 1, 0);
            }
            sample
        })
    }

    /// The one-step updates within episodes: the first, and others spread evenly over the rest. Those that change
    /// something are picked apart from those that do not, since either kind may be rare.
    pub fn selection(&self) -> Vec<Sample<'a>> {
        const FIRST: usize = 800;
        const LATER: usize = 1200;
        let mut kinds = [(Vec::new(), 0, 1), (Vec::new(), 0, 1)];
        for sample in self.samples().filter(|it| it.next_action.is_some() && it.is_one_step_update()) {
            let (kept, seen, stride) = &mut kinds[sample.changes.len()];
            kept.extend((*seen % *stride == 0).then_some(sample));
            *seen += 1;
            if kept.len() == FIRST + LATER {
                let later = kept.split_off(FIRST);
                kept.extend(later.into_iter().step_by(2));
                *stride *= 2;
            }
        }
        let mut selection: Vec<Sample> = kinds.into_iter().flat_map(|kind| kind.0).collect();
        selection.sort_by_key(|sample| sample.index);
        selection
    }
}
