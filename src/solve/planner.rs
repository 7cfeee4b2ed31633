//! Value iteration and policy iteration in their two-array form, a sweep at a time (Sutton & Barto, chapter 4).
//!
//! These are for watching. The book's boxes update in place, but here a sweep reads only the values of the sweep
//! before, so that every backup can be shown.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bellman::{Bellman, largest, tied_for_best};
use crate::mdp::{ActionSet, PerAction, State};
use crate::world::World;

/// θ: values have settled when no change is larger than this share of the largest value.
const SETTLED: f64 = 1e-6;
/// At γ 1 a policy that never ends has no values to settle on, so an evaluation stops after so many sweeps.
const MOST_EVALUATION_SWEEPS: u64 = 1000;

/// A way to plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// V(s) ← max Q(s, ·), until nothing changes.
    ValueIteration,
    /// Evaluate the policy, make it greedy, and again, starting from the random policy.
    PolicyIteration,
}

/// What a sweep did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// No sweep yet.
    Start,
    /// Took each state's best action value.
    Maximise,
    /// Took each state's action values, weighted by the policy.
    Evaluate,
    /// Made the policy greedy.
    Improve,
}

/// One state's backup in the latest sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backup {
    /// The value before.
    pub old: f64,
    /// Σ p [r + γ V(s′)] for each action.
    pub action_values: PerAction,
    /// The value after.
    pub new: f64,
}

/// A plan in progress.
#[derive(Clone, Debug)]
pub struct Planner {
    world: Arc<World>,
    gamma: f64,
    method: Method,
    before: Vec<f64>,
    values: Vec<f64>,
    policy: Vec<ActionSet>,
    status: PlanStatus,
}

/// How far a plan has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanStatus {
    /// Sweeps so far, of any phase.
    pub sweeps: u64,
    /// What the latest one did.
    pub phase: Phase,
    /// The largest change of a value in it.
    pub largest_change: f64,
    /// The largest value, either side of zero.
    pub largest_value: f64,
    /// How often the policy was improved.
    pub improvements: u64,
    /// The states whose policy the latest improvement changed.
    pub policy_changes: u64,
    /// Whether the values have settled and, in policy iteration, the policy is stable.
    pub is_done: bool,
    evaluation_sweeps: u64,
}

impl Planner {
    /// A plan with every value at 0 and every action as likely as the others.
    pub fn new(world: Arc<World>, gamma: f64, method: Method) -> Self {
        let (values, policy) = (vec![0.0; world.nodes()], vec![world.all_actions(); world.states()]);
        let status = PlanStatus {
            sweeps: 0,
            phase: Phase::Start,
            largest_change: 0.0,
            largest_value: 0.0,
            improvements: 0,
            policy_changes: 0,
            is_done: false,
            evaluation_sweeps: 0,
        };
        Self { world, gamma, method, before: values.clone(), values, policy, status }
    }

    /// Makes one sweep, unless the plan is done.
    pub fn sweep(&mut self) {
        if self.status.is_done {
            return;
        }
        let phase = match self.method {
            Method::ValueIteration => Phase::Maximise,
            Method::PolicyIteration if self.has_evaluated() => Phase::Improve,
            Method::PolicyIteration => Phase::Evaluate,
        };
        self.status.phase = phase;
        std::mem::swap(&mut self.before, &mut self.values);
        let world = self.world.clone();
        let bellman = Bellman::new(&world, self.gamma);
        let (mut largest_change, mut largest_value, mut policy_changes) = (0.0, 0.0, 0);
        for state in world.live_states() {
            let old = self.before[state];
            let (new, best) = bellman.with_action_values(
                bellman.row(state),
                &self.before,
                #[inline(always)]
                |action_values| (self.new_value(state, action_values), tied_for_best(action_values)),
            );
            self.values[state] = new;
            largest_change = (new - old).abs().max(largest_change);
            largest_value = new.abs().max(largest_value);
            if phase != Phase::Evaluate {
                // Trading one best action for another is no improvement, and could go on for ever.
                policy_changes += u64::from(!self.policy[state].without(best).is_empty());
                self.policy[state] = best;
            }
        }
        (world.states()..world.nodes()).for_each(|hub| self.values[hub] = bellman.hub_value(hub, &self.values));

        let earlier = self.status;
        self.status = PlanStatus {
            sweeps: earlier.sweeps + 1,
            largest_change,
            largest_value,
            improvements: earlier.improvements + u64::from(phase == Phase::Improve),
            policy_changes,
            evaluation_sweeps: if phase == Phase::Evaluate { earlier.evaluation_sweeps + 1 } else { 0 },
            is_done: match phase {
                Phase::Maximise => largest_change <= SETTLED * largest_value,
                Phase::Improve => policy_changes == 0 && earlier.largest_change <= SETTLED * largest_value,
                _ => false,
            },
            phase,
        };
    }

    /// Whether policy iteration has finished evaluating, so that its next sweep improves the policy.
    pub fn has_evaluated(&self) -> bool {
        let PlanStatus { phase, largest_change, largest_value, evaluation_sweeps, .. } = self.status;
        phase == Phase::Evaluate
            && (largest_change <= SETTLED * largest_value || evaluation_sweeps >= MOST_EVALUATION_SWEEPS)
    }

    /// The backup that the latest sweep made of a state.
    pub fn backup(&self, state: State) -> Backup {
        let action_values = Bellman::new(&self.world, self.gamma).action_values(state, &self.before);
        Backup { old: self.before[state], action_values, new: self.new_value(state, &action_values) }
    }

    #[inline(always)]
    fn new_value(&self, state: State, action_values: &[f64]) -> f64 {
        let policy = self.policy[state];
        match self.status.phase {
            Phase::Maximise => largest(action_values),
            Phase::Evaluate => policy.iter().map(|action| policy.share() * action_values[action.index()]).sum(),
            Phase::Start | Phase::Improve => self.before[state],
        }
    }

    /// A state's value now.
    pub fn value(&self, state: State) -> f64 {
        self.values[state]
    }

    /// The value that the latest sweep read for a state.
    pub fn value_before(&self, state: State) -> f64 {
        self.before[state]
    }

    /// The actions that the policy shares among in a state.
    pub fn policy(&self, state: State) -> ActionSet {
        self.policy[state]
    }

    /// How far it has come.
    pub fn status(&self) -> &PlanStatus {
        &self.status
    }

    /// The world, the discount and the method that it plans with.
    pub fn task(&self) -> (&Arc<World>, f64, Method) {
        (&self.world, self.gamma, self.method)
    }
}
