use serde::{Deserialize, Serialize};

use super::About;
use crate::grid::{Action, State};
use crate::learn::loaded::Loaded;
use crate::learn::{Basis, Cause, Context, Inner, Learner, Log, Mark, Next, QTable, Settings, Step, Update};
use crate::words::counted;

pub(super) const ABOUT: About = About {
    title: "Monte Carlo",
    flag: "monte-carlo",
    idea: "Waits for the episode to close, then learns from the rewards that really followed each first visit.",
    next: "G′",
    on_policy: true,
    uses: None,
};

/// First-visit Monte Carlo control with a constant α (Sutton & Barto, sections 5.4 and 6.1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MonteCarlo {
    first_visits: Vec<Visit>,
    visited: Vec<[bool; 4]>,
}

/// A first visit and the repeat visits just after it, folded together so that a long episode takes little memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Visit {
    state: State,
    action: Action,
    reward: f64,
    /// The discounted rewards of the repeat visits.
    later_rewards: f64,
    /// γ to the number of repeat visits.
    later_discount: f64,
}

impl Learner for MonteCarlo {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { first_visits: Vec::new(), visited: vec![[false; 4]; q.states()] }
    }

    #[inline(always)]
    fn learn(&mut self, &Step { state, action, reward, .. }: &Step, cx: &mut Context<impl Log>) {
        let is_repeat = std::mem::replace(&mut self.visited[state][action.index()], true);
        match self.first_visits.last_mut() {
            Some(visit) if is_repeat => {
                visit.later_rewards += visit.later_discount * reward;
                visit.later_discount *= cx.rates.gamma;
                // Sums with subnormal numbers are slow, and this one would never reach 0 by itself.
                if visit.later_discount < 1e-200 {
                    visit.later_discount = 0.0;
                }
            }
            _ => self.first_visits.push(Visit { state, action, reward, later_rewards: 0.0, later_discount: 1.0 }),
        }
    }

    /// Backwards through the episode: G ← R + γ G, then Q(S,A) ← Q(S,A) + α [G − Q(S,A)].
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        // A cut is no ending, so the table's estimate stands in for the rewards that were still to come.
        let mut return_after = cut_at.map_or(0.0, |state| cx.expected(state).value);
        while let Some(Visit { state, action, reward, later_rewards, later_discount }) = self.first_visits.pop() {
            let next = Next { value: later_rewards + later_discount * return_after, basis: Basis::Return };
            return_after = reward + cx.rates.gamma * next.value;
            let step = Step { state, action, reward, next: state, terminated: false };
            let update = Update::towards(return_after, cx.q, &step, next, cx.rates.alpha);
            cx.apply(&Update { cause: Cause::Episode, ..update });
            self.visited[state][action.index()] = false;
        }
    }

    fn inner(&self) -> Inner<'_> {
        let recent = self.first_visits.iter().rev().take(Inner::MAX_MARKS);
        Inner {
            summary: format!("{} waiting for a return", counted(self.first_visits.len() as u64, "first visit")),
            marks: recent.map(|visit| Mark { state: visit.state, action: visit.action, strength: 0.6 }).collect(),
            mark_means: "awaits its return",
            tables: None,
            bytes: size_of_val(self.first_visits.as_slice()) + size_of_val(self.visited.as_slice()),
        }
    }
}

impl Loaded for MonteCarlo {
    fn is_sound(&self, states: usize) -> bool {
        let mut visited = vec![[false; 4]; states];
        let is_first = |visit: &Visit| {
            visit.state < states && !std::mem::replace(&mut visited[visit.state][visit.action.index()], true)
        };
        let has_sums = |visit: &Visit| {
            visit.reward.is_finite() && visit.later_rewards.is_finite() && (0.0..=1.0).contains(&visit.later_discount)
        };
        self.first_visits.iter().all(is_first) && visited == self.visited && self.first_visits.iter().all(has_sums)
    }
}
