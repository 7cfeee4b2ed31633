//! Value iteration and policy iteration, a sweep at a time (Sutton & Barto, chapter 4).
//!
//! These are for watching. The values from before the latest sweep are kept, so that each of its backups can be shown.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bellman::{Bellman, largest, tied_for_best};
use crate::mdp::{ActionSet, State};
use crate::world::World;

/// Unless a tolerance is given, values have settled when no change is larger than this share of the largest value.
const SETTLED: f64 = 1e-6;
/// At γ 1 a policy that never ends has no values to settle on, so an evaluation stops after so many sweeps.
const MOST_EVALUATION_SWEEPS: u64 = 1000;

/// A way to plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Method {
    /// V(s) ← max Q(s, ·), until nothing changes.
    ValueIteration,
    /// Evaluate the policy, make it greedy, and again, starting from the random policy.
    PolicyIteration,
}

/// The variations on either method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanOptions {
    /// Whether a backup reads the values that its own sweep has already written, as in the book's boxes.
    pub in_place: bool,
    /// θ: values have settled once the largest change of a sweep is below it.
    pub tolerance: Option<f64>,
    /// Policy iteration cuts each evaluation off after so many sweeps.
    pub evaluation_sweeps: Option<u64>,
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

/// A plan in progress. It keeps no list of past sweeps, so a copy costs the same however long it has run.
#[derive(Clone, Debug)]
pub struct Planner {
    world: Arc<World>,
    gamma: f64,
    method: Method,
    options: PlanOptions,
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
    /// The improvements that changed the policy.
    pub improvements: u64,
    /// The states whose policy the latest sweep changed.
    pub policy_changes: u64,
    /// Whether the values have settled and, in policy iteration, the policy is stable.
    pub is_done: bool,
    /// The sweeps of the evaluation that is under way.
    pub evaluation_sweeps: u64,
    has_settled: bool,
}

impl Method {
    /// What the book calls it.
    pub fn title(self) -> &'static str {
        match self {
            Self::ValueIteration => "Value iteration",
            Self::PolicyIteration => "Policy iteration",
        }
    }
}

impl PlanOptions {
    /// The least tolerance and the largest.
    pub const TOLERANCES: (f64, f64) = (1e-300, 1e9);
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
            has_settled: false,
        };
        Self { world, gamma, method, options: PlanOptions::default(), before: values.clone(), values, policy, status }
    }

    /// The same plan with these options, which must be given before the first sweep.
    pub fn with(self, options: PlanOptions) -> Self {
        Self { options, ..self }
    }

    /// Makes one sweep, even if the plan is done.
    pub fn sweep(&mut self) {
        self.sweep_in(match self.method {
            Method::ValueIteration => Phase::Maximise,
            Method::PolicyIteration if self.has_evaluated() => Phase::Improve,
            Method::PolicyIteration => Phase::Evaluate,
        });
    }

    pub(super) fn sweep_in(&mut self, phase: Phase) {
        self.status.phase = phase;
        let (world, in_place) = (self.world.clone(), self.options.in_place);
        match in_place {
            true => self.before.copy_from_slice(&self.values),
            false => std::mem::swap(&mut self.before, &mut self.values),
        }
        let bellman = Bellman::new(&world, self.gamma);
        let (mut largest_change, mut largest_value, mut policy_changes) = (0.0, 0.0, 0);
        for state in world.live_states() {
            let (old, row) = (self.before[state], bellman.row(state));
            if in_place {
                let hubs = row.transitions.iter().filter(|it| it.link.is_to_hub()).map(|it| it.link.node());
                for hub in hubs.filter(|&hub| !world.is_large_hub(hub)) {
                    self.values[hub] = bellman.hub_value(hub, &self.values);
                }
            }
            let (new, best) = bellman.with_action_values(
                row,
                if in_place { &self.values } else { &self.before },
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
        let has_settled = match self.options.tolerance {
            _ if phase == Phase::Improve => earlier.has_settled && policy_changes == 0,
            Some(tolerance) => largest_change < tolerance,
            // At a small γ, the changes are tiny long before a reward has reached the far states and turned them.
            None => largest_change <= SETTLED * largest_value && policy_changes == 0,
        };
        self.status = PlanStatus {
            sweeps: earlier.sweeps + 1,
            largest_change,
            largest_value,
            improvements: earlier.improvements + u64::from(phase == Phase::Improve && policy_changes > 0),
            policy_changes,
            evaluation_sweeps: if phase == Phase::Evaluate { earlier.evaluation_sweeps + 1 } else { 0 },
            is_done: has_settled && (phase != Phase::Evaluate || earlier.is_done),
            has_settled,
            phase,
        };
    }

    /// Whether policy iteration has finished evaluating, so that its next sweep improves the policy.
    pub fn has_evaluated(&self) -> bool {
        let PlanStatus { phase, has_settled, evaluation_sweeps, .. } = self.status;
        let most = self.options.evaluation_sweeps.unwrap_or(MOST_EVALUATION_SWEEPS);
        phase == Phase::Evaluate && (has_settled || evaluation_sweeps >= most)
    }

    /// Whether it stands exactly where an earlier copy did, so that it will go round and round.
    pub(super) fn repeats(&self, earlier: &Self) -> bool {
        let place = |it: &PlanStatus| (it.phase, it.evaluation_sweeps, it.largest_change);
        place(&self.status) == place(&earlier.status) && self.values == earlier.values && self.policy == earlier.policy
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

    /// The mean value of the starts now.
    pub fn start_value(&self) -> f64 {
        self.values[self.world.start_node()]
    }

    /// A state's value before the latest sweep.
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

    /// Its options.
    pub fn options(&self) -> PlanOptions {
        self.options
    }

    /// The world, the discount and the method that it plans with.
    pub fn task(&self) -> (&Arc<World>, f64, Method) {
        (&self.world, self.gamma, self.method)
    }
}
