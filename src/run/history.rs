//! Time travel. A run is decided by its seed and by what the user did, so any moment can be made again: restore the
//! snapshot before it, and replay.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Observer, Parts, Progress, Run, Until};
use crate::learn::{Learner, Settings};
use crate::mdp::{Action, PerAction, State};
use crate::solve::{Budget, Exhausted};

/// The memory that snapshots may take. Beyond it they are thinned, most of all far from the present.
const SNAPSHOT_BYTES: usize = 150 << 20;
/// Single updates between two snapshots: a few milliseconds of replay.
const SPACING: u64 = 1 << 20;
/// A recorded step takes longer, since its outcome is looked up.
const RECORDED_SPACING: u64 = 1 << 16;

/// Something that the user did in place of the agent's own step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intervention {
    /// Took this action.
    Act(Action),
    /// Began the next episode.
    Restart,
}

/// A place on the timeline: whichever of the two comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// See [`Progress::moment`].
    pub moment: u64,
    /// The close of this many episodes.
    pub episodes: u64,
}

impl Target {
    /// A moment.
    pub fn moment(moment: u64) -> Self {
        Self { moment, episodes: u64::MAX }
    }

    /// The close of an episode.
    pub fn episodes(episodes: u64) -> Self {
        Self { moment: u64::MAX, episodes }
    }

    /// Whichever of the two comes first.
    pub fn or_sooner(self, other: Self) -> Self {
        Self { moment: self.moment.min(other.moment), episodes: self.episodes.min(other.episodes) }
    }

    /// Whether a run has got there.
    pub fn is_reached(self, progress: &Progress) -> bool {
        progress.moment() >= self.moment || progress.episodes() >= self.episodes
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Snapshot {
    run: Arc<Run>,
    bytes: usize,
}

/// One timeline of a run. The number of episodes to train for is no part of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct History {
    /// By moment. The first is where the timeline begins, and is never dropped.
    snapshots: Vec<Snapshot>,
    /// By the moment at which each was made.
    interventions: BTreeMap<u64, Intervention>,
    /// By the moment from which each holds, with the episodes closed by then.
    settings: BTreeMap<u64, (Settings, u64)>,
    /// The latest moment that the timeline has reached.
    frontier: u64,
}

impl Snapshot {
    fn new(run: Arc<Run>) -> Self {
        let bytes = run.q.bytes() + run.learner.internals().bytes + run.progress.curve().bytes() + size_of::<Run>();
        Self { run, bytes }
    }

    fn moment(&self) -> u64 {
        self.run.progress.moment()
    }
}

impl History {
    /// A timeline that begins with this state. That of a recording reaches to its end at once.
    pub fn new(origin: impl Into<Arc<Run>>) -> Self {
        let origin = origin.into();
        let settings = [(origin.progress.moment(), (origin.settings, origin.progress.episodes()))].into();
        let frontier = origin.recording().map_or(&origin.progress, |recorded| recorded.end()).moment();
        Self { snapshots: vec![Snapshot::new(origin)], interventions: BTreeMap::new(), settings, frontier }
    }

    /// The run with which the timeline begins.
    pub fn origin(&self) -> &Run {
        &self.snapshots[0].run
    }

    /// What the user did, by moment.
    pub fn interventions(&self) -> impl Iterator<Item = (u64, Intervention)> {
        self.interventions.iter().map(|(&moment, &intervention)| (moment, intervention))
    }

    /// The moment from which each of the settings hold, and the episodes closed by then.
    pub fn settings(&self) -> impl Iterator<Item = (u64, u64, &Settings)> {
        self.settings.iter().map(|(&moment, (settings, episodes))| (moment, *episodes, settings))
    }

    /// Lays down what a user did on another copy of this timeline, so that going forward does it again.
    pub fn import(&mut self, interventions: &[(u64, Intervention)], settings: &[(u64, u64, Settings)]) {
        self.interventions.extend(interventions.iter().copied());
        self.settings.extend(settings.iter().map(|&(moment, episodes, settings)| (moment, (settings, episodes))));
    }

    /// The first moment, and the latest reached.
    pub fn span(&self) -> (u64, u64) {
        (self.snapshots[0].moment(), self.frontier)
    }

    /// A target, or the end of a recording if that comes first.
    pub fn within_reach(&self, target: Target) -> Target {
        self.origin().recording().map_or(target, |_| target.or_sooner(Target::moment(self.frontier)))
    }

    /// The first episode whose close, or if it is 0 whose beginning, lies on the timeline.
    pub fn first_episode(&self) -> u64 {
        let origin = &self.snapshots[0].run.progress;
        origin.episodes() + u64::from(origin.episode_steps() > 0)
    }

    /// What the user did at a moment, if anything.
    pub fn intervention(&self, moment: u64) -> Option<Intervention> {
        self.interventions.get(&moment).copied()
    }

    /// Each change of settings: the episodes closed by then, and the settings before and after.
    pub fn changes(&self) -> impl Iterator<Item = (u64, &Settings, &Settings)> {
        self.settings.values().zip(self.settings.values().skip(1)).map(|(old, new)| (new.1, &old.0, &new.0))
    }

    /// Records that the user is about to step in. Returns whether that left a different future behind.
    pub fn intervene(&mut self, moment: u64, intervention: Intervention) -> bool {
        let branches = self.intervention(moment) != Some(intervention) && self.branch(moment);
        self.interventions.insert(moment, intervention);
        branches
    }

    /// Records that these settings hold from this moment on. Returns whether that left a future behind.
    pub fn retune(&mut self, progress: &Progress, settings: Settings) -> bool {
        let branches = self.branch(progress.moment());
        self.settings.insert(progress.moment(), (settings, progress.episodes()));
        branches
    }

    fn branch(&mut self, moment: u64) -> bool {
        self.interventions.split_off(&moment);
        self.settings.split_off(&(moment + 1));
        self.snapshots.retain(|snapshot| snapshot.moment() <= moment);
        std::mem::replace(&mut self.frontier, moment) > moment
    }

    /// To be called after each move forward: puts recorded settings in force, and takes a snapshot if one is due.
    pub fn arrive(&mut self, progress: &Progress, settings: &mut Settings, copy_run: impl FnOnce(Settings) -> Run) {
        let moment = progress.moment();
        self.frontier = self.frontier.max(moment);
        *settings = self.settings_at(moment, settings.episodes);
        if moment >= self.next_snapshot(moment, settings) {
            let place = self.snapshots.partition_point(|snapshot| snapshot.moment() <= moment);
            self.snapshots.insert(place, Snapshot::new(Arc::new(copy_run(*settings))));
            self.thin(moment);
        }
    }

    fn settings_at(&self, moment: u64, episodes: u64) -> Settings {
        let recorded = self.settings.range(..=moment).next_back().map_or(self.snapshots[0].run.settings, |it| it.1.0);
        Settings { episodes, ..recorded }
    }

    fn latest_snapshot(&self, is_early_enough: impl Fn(&Run) -> bool) -> &Snapshot {
        &self.snapshots[self.snapshots.partition_point(|snapshot| is_early_enough(&snapshot.run)).saturating_sub(1)]
    }

    fn next_snapshot(&self, moment: u64, settings: &Settings) -> u64 {
        let latest = self.latest_snapshot(|run| run.progress.moment() <= moment);
        let spacing = if latest.run.recording.is_some() { RECORDED_SPACING } else { SPACING };
        // A large state is copied less often, so that copying stays a few percent of the work.
        latest.moment() + 1 + spacing.max(latest.bytes as u64 / 2) / settings.effort()
    }

    fn thin(&mut self, now: u64) {
        while self.snapshots.len() > 2 && self.snapshots.iter().map(|it| it.bytes).sum::<usize>() > SNAPSHOT_BYTES {
            let loss = |index: usize| {
                let after = self.snapshots.get(index + 1).map_or(self.frontier, Snapshot::moment);
                let distance = self.snapshots[index].moment().abs_diff(now);
                (after - self.snapshots[index - 1].moment()) as f64 / distance as f64
            };
            let least = (1..self.snapshots.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
            self.snapshots.remove(least.unwrap_or(1));
        }
    }

    /// Restores the latest snapshot before the target, unless going on from the present is as short a way.
    /// At least one move is left to make, if there can be, so that it can be recorded.
    pub fn rewind(&self, parts: &mut Parts, target: Target) {
        let snapshot = self.latest_snapshot(|run| !target.is_reached(&run.progress));
        if target.is_reached(parts.progress) || snapshot.moment() > parts.progress.moment() {
            let settings = self.settings_at(snapshot.moment(), parts.settings.episodes);
            parts.restore(&snapshot.run);
            *parts.settings = settings;
        }
    }

    /// Goes forward to the target, doing again what the user did. Returns whether the observer stopped it.
    pub fn advance(&mut self, parts: &mut Parts, target: Target, observer: &mut impl Observer) -> bool {
        let target = self.within_reach(target);
        while !target.is_reached(parts.progress) {
            let stretch = target.or_sooner(Target::moment(self.next_snapshot(parts.progress.moment(), parts.settings)));
            let stopped = self.replay_to_next_event(parts, stretch, observer);
            let mut settings = *parts.settings;
            self.arrive(parts.progress, &mut settings, |settings| Run { settings, ..parts.to_run() });
            *parts.settings = settings;
            if stopped {
                return true;
            }
        }
        false
    }

    fn replay_to_next_event(&self, parts: &mut Parts, target: Target, observer: &mut impl Observer) -> bool {
        let now = parts.progress.moment();
        match self.intervention(now) {
            Some(Intervention::Act(action)) => parts.step(Some(action), observer),
            Some(Intervention::Restart) => parts.restart(observer),
            None => {
                let events = [
                    self.interventions.range(now..).next().map(|it| it.0),
                    self.settings.range(now + 1..).next().map(|it| it.0),
                ];
                let stop = events.into_iter().flatten().copied().fold(target.moment, u64::min);
                let steps = parts.progress.steps().saturating_add(stop - now);
                parts.train(Until { steps, episodes: target.episodes }, observer)
            }
        }
    }

    /// The same timeline with only its first snapshot, which is all that a replay needs.
    pub fn for_replay(&self) -> Self {
        Self { snapshots: self.snapshots[..1].to_vec(), ..self.clone() }
    }

    /// A state's action values at each snapshot, by moment.
    pub fn snapshot_values(&self, state: State) -> impl Iterator<Item = (u64, PerAction)> {
        self.snapshots.iter().map(move |snapshot| (snapshot.moment(), snapshot.run.q.values(state).into()))
    }

    /// A state's action values by moment, in detail, for the first few million updates.
    pub fn replay_values(&self, state: State, budget: &mut Budget) -> Result<Vec<(u64, PerAction)>, Exhausted> {
        let mut run = Run::clone(&self.snapshots[0].run);
        let origin = run.progress.moment();
        let detailed = (self.frontier - origin).min(4 * SPACING / run.settings.effort());
        let mut samples = vec![(origin, run.q.values(state).into())];
        let mut parts = run.parts();
        while parts.progress.moment() < origin + detailed {
            let elapsed = parts.progress.moment() - origin;
            let stride = (detailed / 500).min(elapsed / 50).max(1);
            budget.spend(stride as usize * 10)?;
            *parts.settings = self.settings_at(parts.progress.moment(), u64::MAX);
            self.replay_to_next_event(&mut parts, Target::moment(origin + detailed.min(elapsed + stride)), &mut ());
            samples.push((parts.progress.moment(), parts.q.values(state).into()));
        }
        Ok(samples)
    }
}
