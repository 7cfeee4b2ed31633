//! How far a run has come, and how well it has done.

use serde::{Deserialize, Serialize};

use super::{Bucket, Curve};
use crate::learn::loaded::{Loaded, total};
use crate::mdp::{Shape, State};

/// How an episode closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Terminated: by a step into a terminal state.
    Ended {
        /// Whether that was a goal.
        success: bool,
    },
    /// Truncated: at the step limit, or by the user.
    Cut,
}

/// A closed episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    /// From 1.
    pub number: u64,
    /// Its length.
    pub steps: u64,
    /// Its return: the undiscounted sum of its rewards.
    pub total_reward: f64,
    /// How it closed.
    pub ending: Ending,
    /// Where it closed.
    pub last_state: State,
}

/// A run's counts and statistics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    episodes: u64,
    /// The steps of the closed episodes.
    earlier_steps: u64,
    episode_steps: u64,
    episode_reward: f64,
    restarts: u64,
    found_reward: bool,
    /// The episode before this one, unless the user has restarted since.
    previous: Option<Episode>,
    /// A bit for each of the latest episodes, set for a success.
    latest_successes: u64,
    curve: Curve,
}

impl Progress {
    /// How many episodes the recent figures cover.
    pub const RECENT: u64 = 50;

    /// Progress whose curve keeps only the totals.
    pub(crate) fn of_totals() -> Self {
        Self { curve: Curve::of_totals(), ..Self::default() }
    }

    /// Closed episodes, whether ended or cut.
    #[inline(always)]
    pub fn episodes(&self) -> u64 {
        self.episodes
    }

    /// Steps in all.
    #[inline(always)]
    pub fn steps(&self) -> u64 {
        self.earlier_steps + self.episode_steps
    }

    /// Steps in the open episode.
    #[inline(always)]
    pub fn episode_steps(&self) -> u64 {
        self.episode_steps
    }

    /// The place on the run's timeline. Each step moves it on by one, and so does each restart by the user.
    pub fn moment(&self) -> u64 {
        self.steps() + self.restarts
    }

    /// The episode that the last step closed, if it did.
    pub fn just_closed(&self) -> Option<&Episode> {
        self.previous.as_ref().filter(|_| self.episode_steps == 0)
    }

    /// The number, steps and return of the episode to show: one that has just closed, or else the open one.
    pub fn shown(&self) -> (u64, u64, f64) {
        let open = (self.episodes + 1, self.episode_steps, self.episode_reward);
        self.just_closed().map_or(open, |closed| (closed.number, closed.steps, closed.total_reward))
    }

    /// Whether any step has reached the reward: see [`Link::rewards`](crate::world::Link::rewards).
    pub fn found_reward(&self) -> bool {
        self.found_reward
    }

    /// The share of the recent episodes that ended on a goal.
    pub fn success_rate(&self) -> Option<f64> {
        let successes = (self.latest_successes & ((1 << Self::RECENT) - 1)).count_ones();
        (self.episodes > 0).then(|| f64::from(successes) / self.episodes.min(Self::RECENT) as f64)
    }

    /// Every episode's length and return, old ones in buckets.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, reward: f64, finds_reward: bool) {
        self.episode_steps += 1;
        self.episode_reward += reward;
        if !self.found_reward && finds_reward {
            std::hint::cold_path();
            self.found_reward = true;
        }
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, ending: Ending, last_state: State) -> Episode {
        let (steps, total_reward) = (std::mem::take(&mut self.episode_steps), std::mem::take(&mut self.episode_reward));
        let successes = u64::from(ending == Ending::Ended { success: true });
        self.episodes += 1;
        self.earlier_steps += steps;
        self.latest_successes = self.latest_successes << 1 | successes;
        self.curve.push(Bucket { episodes: 1, steps, total_reward, successes });
        *self.previous.insert(Episode { number: self.episodes, steps, total_reward, ending, last_state })
    }

    #[doc(hidden)]
    pub fn count_restart(&mut self) {
        self.restarts += 1;
        self.previous = None;
    }
}

impl Loaded for Progress {
    fn is_sound(&self, shape: Shape) -> bool {
        let is_latest = |episode: Episode| {
            episode.number == self.episodes
                && (1..=self.earlier_steps).contains(&episode.steps)
                && episode.total_reward.is_finite()
                && episode.last_state < shape.states
        };
        total([self.earlier_steps, self.episode_steps, self.restarts]).is_some()
            && self.episode_reward.is_finite()
            && self.previous.is_none_or(is_latest)
            && u64::from(u64::BITS - self.latest_successes.leading_zeros()) <= self.episodes
            && self.curve.adds_up_to(self.episodes, self.earlier_steps)
    }
}
