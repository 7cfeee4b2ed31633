//! Recording a loop: its steps as it takes them, and its changes by comparing its table with a copy.

use super::exploring::Exploring;
use super::spaces::Spaces;
use crate::learn::QTable;
use crate::mdp::{Action, MAX_ACTIONS, PerPair, State};
use crate::run::{Close, Ending, Progress, RecordedStep, Recording, ValueChange};
pub use crate::run::{MAX_RECORDED_CHANGES, MAX_RECORDED_STEPS};

/// Most loops change only the value of the step just taken. So a look reads the rows near the agent, and so many
/// others in turn.
const ROWS_IN_TURN: usize = 4;

/// After any other change, so many looks each read this many rows.
const WIDE_LOOKS: u32 = 1000;
const ROWS_IN_WIDE_LOOK: usize = 4096;

/// Follows a loop. Call [`Recorder::look`] before each step and each reset.
pub struct Recorder {
    pub(super) spaces: Spaces,
    pub(super) recording: Recording,
    is_full: bool,
    /// The table as it was last seen.
    pub(super) q: QTable,
    pub(super) progress: Progress,
    pub(super) exploring: Exploring,
    /// Whether the table has had each entry, and what an entry that it lacks is taken to be.
    has_had: PerPair<bool>,
    default: Option<f64>,
    /// Where the agent is, unless it waits for a reset, and where its episode began.
    at: Option<State>,
    start: State,
    last_step: Option<RecordedStep>,
    /// The statistics as they were before the time limit closed the episode, since the loop may go on regardless.
    before_cut: Option<Progress>,
    is_past_limit: bool,
    changes_since: usize,
    next_in_turn: State,
    wide_looks: u32,
}

impl Recorder {
    /// A recorder that has seen nothing.
    pub fn new(spaces: impl Into<Spaces>) -> Self {
        let spaces = spaces.into();
        let shape = spaces.shape();
        Self {
            spaces,
            recording: Recording { initial: QTable::new(shape, 0.0), steps: Vec::new(), changes: Vec::new() },
            is_full: false,
            q: QTable::new(shape, 0.0),
            progress: Progress::default(),
            exploring: Exploring::default(),
            has_had: PerPair::new(shape, false),
            default: None,
            at: None,
            start: 0,
            last_step: None,
            before_cut: None,
            is_past_limit: false,
            changes_since: 0,
            next_in_turn: 0,
            wide_looks: 0,
        }
    }

    /// What the loop calls its states and actions.
    pub fn spaces(&self) -> &Spaces {
        &self.spaces
    }

    /// What it has kept.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The table as it was last seen.
    pub fn q(&self) -> &QTable {
        &self.q
    }

    /// The statistics of all the steps, kept or not.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Looks for changes in the table. `read` fills in a state's row, and leaves `None` where the table has no entry.
    pub fn look<E>(&mut self, mut read: impl FnMut(State, &mut [Option<f64>]) -> Result<(), E>) -> Result<(), E> {
        let Some(last) = self.last_step else { return self.look_at_all(read) };
        self.compare([last.state as State, last.next as State, self.start].into_iter(), &mut read)?;
        self.compare_in_turn(ROWS_IN_TURN, &mut read)?;
        if self.wide_looks > 0 {
            self.wide_looks -= 1;
            self.compare_in_turn(ROWS_IN_WIDE_LOOK, &mut read)?;
        }
        Ok(())
    }

    /// The same, in every row.
    pub fn look_at_all<E>(
        &mut self,
        mut read: impl FnMut(State, &mut [Option<f64>]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.compare(0..self.q.states(), &mut read)
    }

    fn compare_in_turn<E>(
        &mut self,
        rows: usize,
        read: &mut impl FnMut(State, &mut [Option<f64>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (first, states) = (self.next_in_turn, self.q.states());
        self.next_in_turn = (first + rows.min(states)) % states;
        self.compare((first..states).chain(0..first).take(rows), read)
    }

    fn compare<E>(
        &mut self,
        states: impl Iterator<Item = State>,
        read: &mut impl FnMut(State, &mut [Option<f64>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let row = &mut [None; MAX_ACTIONS][..self.q.actions()];
        for state in states {
            row.fill(None);
            read(state, row)?;
            for (index, &entry) in row.iter().enumerate() {
                self.note((state, Action::new(index)), entry);
            }
        }
        Ok(())
    }

    #[inline]
    fn note(&mut self, pair @ (state, action): (State, Action), entry: Option<f64>) {
        if !self.has_had[pair] {
            // A dict gains its entries as they are first read. Only one that was tried can have been updated by then.
            if let Some(value) = entry.filter(|_| self.q.tries(state)[action.index()] == 0)
                && self.default.replace(value).is_none()
            {
                // Until now the entries that it lacked were only guessed to be 0.
                self.recording.initial = QTable::new(self.q.shape(), value);
            }
            self.has_had[pair] = entry.is_some();
            self.recording.initial.set(state, action, self.default.unwrap_or(0.0));
            self.q.set(state, action, self.default.unwrap_or(0.0));
        }
        let new = entry.or(self.default).unwrap_or(0.0);
        if new.to_bits() == self.q.get(state, action).to_bits() {
            return;
        }
        self.q.set(state, action, new);
        let Some(last) = self.last_step else { return self.recording.initial.set(state, action, new) };
        self.changes_since += 1;
        self.exploring.note_change();
        if pair != last.pair() || self.changes_since > 1 {
            self.wide_looks = WIDE_LOOKS;
        }
        if let Some(step) = self.recording.steps.last_mut().filter(|_| !self.is_full) {
            self.recording.changes.push(ValueChange { state: state as u32, action, new });
            step.changes_end += 1;
        }
    }

    /// An episode begins in this state.
    pub fn reset(&mut self, start: State) {
        if self.progress.episode_steps() > 0 {
            self.close(Close::Abandoned, false);
        }
        (self.at, self.start, self.before_cut, self.is_past_limit) = (Some(start), start, None, false);
    }

    /// Where the agent is, unless its episode has closed or none has begun.
    pub fn at(&self) -> Option<State> {
        self.at
    }

    /// The agent took an action, and was paid. With no reset before it, a step goes on from where the last one led.
    pub fn step(&mut self, action: Action, reward: f64, next: State, close: Option<Close>, is_success: bool) {
        let Some(state) = self.at.or(self.last_step.map(|last| last.next as State)) else { return self.reset(next) };
        if let Some(progress) = self.before_cut.take() {
            (self.progress, self.is_past_limit) = (progress, true);
            self.mark_last_step(None);
        }
        let close = close.filter(|&close| close != Close::Truncated || !self.is_past_limit);
        self.at = Some(next);
        self.exploring.note_step(&self.q, (state, action), self.progress.episode_steps() == 0);
        self.q.count_try(state, action);
        self.progress.count(reward, is_success || reward > 0.0);

        let Recording { steps, changes, .. } = &mut self.recording;
        let changes_end = changes.len() as u32;
        let step = RecordedStep { state: state as u32, action, reward, next: next as u32, close: None, changes_end };
        self.is_full = steps.len() >= MAX_RECORDED_STEPS || changes.len() >= MAX_RECORDED_CHANGES;
        steps.extend((!self.is_full).then_some(step));
        (self.last_step, self.changes_since) = (Some(step), 0);
        close.into_iter().for_each(|close| self.close(close, is_success));
    }

    fn close(&mut self, close: Close, success: bool) {
        let ending =
            if matches!(close, Close::Terminated | Close::Done) { Ending::Ended { success } } else { Ending::Cut };
        self.before_cut = (close == Close::Truncated).then(|| self.progress.clone());
        self.progress.close(ending, self.at.take().unwrap_or_default());
        self.mark_last_step(Some(close));
    }

    fn mark_last_step(&mut self, close: Option<Close>) {
        self.recording.steps.last_mut().filter(|_| !self.is_full).into_iter().for_each(|step| step.close = close);
    }
}
