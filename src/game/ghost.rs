//! The run that was last left behind, by a branch or a reset. Its curves stay, to compare the new one with.

use super::grades::Grades;
use crate::run::{Curve, Progress};

/// A run that was left with fewer episodes of its own is no curve to compare with, and replaces none.
const LEAST_EPISODES: u64 = 10;

/// A run's curve at some earlier lengths. A long curve merges its first episodes, and these keep them apart.
#[derive(Clone, Default)]
pub(super) struct EarlyCurves(Vec<(u64, Curve)>);

impl EarlyCurves {
    pub fn sample(&mut self, progress: &Progress) {
        if progress.episodes() >= self.0.last().map_or(4000, |(episodes, _)| episodes.saturating_mul(16)) {
            self.0.push((progress.episodes(), progress.curve().clone()));
        }
    }

    /// Forgets what came after an episode, and returns the curves as they were.
    pub fn branch_at(&mut self, episode: u64) -> Self {
        let whole = self.clone();
        self.0.retain(|(episodes, _)| *episodes <= episode);
        whole
    }
}

pub struct Ghost {
    pub episodes: u64,
    pub grades: Grades,
    curve: Curve,
    early: EarlyCurves,
    /// The episodes that it shares with the present run, if that branched off it.
    shared: Option<u64>,
}

impl Ghost {
    pub(super) fn new(reached: &Progress, early: EarlyCurves, grades: Grades, shared: Option<u64>) -> Self {
        Self { episodes: reached.episodes(), grades, curve: reached.curve().clone(), early, shared }
    }

    /// Its curve, in as much detail as there is for the episodes up to this one.
    pub fn curve_up_to(&self, episode: u64) -> &Curve {
        self.early.0.iter().find(|(episodes, _)| *episodes >= episode).map_or(&self.curve, |(_, curve)| curve)
    }

    /// The one to keep, of this and an older one. Another try at the same branch is held against the same original.
    pub(super) fn or_older(self, older: Option<Self>) -> Option<Self> {
        let own_episodes = self.episodes - self.shared.unwrap_or(0);
        match older {
            Some(older) if self.shared.is_some() && self.shared <= older.shared => Some(older),
            Some(older) if own_episodes < LEAST_EPISODES => {
                Some(Self { shared: older.shared.filter(|_| self.shared.is_some()), ..older })
            }
            _ => (own_episodes > 0).then_some(self),
        }
    }
}
