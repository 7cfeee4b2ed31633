//! What a learner is given, and the record that it leaves of each value that it changes.

use super::{Choice, QTable, Rates};
use crate::mdp::{Action, ActionSet, State};
use crate::random::Generator;

/// One step of experience: S, A, R, S′.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// Where the agent was.
    pub state: State,
    /// What it chose to do.
    pub action: Action,
    /// The reward that it received.
    pub reward: f64,
    /// Where it is now.
    pub next: State,
    /// Whether S′ is terminal. It is false where the step limit truncates the episode, so the target still bootstraps.
    pub terminated: bool,
}

/// Where an estimate of the future came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// The state is terminal, so its value is 0.
    Ended,
    /// The largest value of a state, which these actions had.
    Best(State, ActionSet),
    /// The value of one action.
    Action(State, Action),
    /// A state's values, weighted by the chance of taking each action.
    Expected(State),
    /// The value of a state.
    Value(State),
    /// The rewards that really followed.
    Return,
    /// The mean over the outcomes that the model has seen.
    Model,
}

/// The term that γ multiplies in a target: an estimate of the value of S′, or in Monte Carlo the return from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Next {
    /// The estimate.
    pub value: f64,
    /// Where it came from.
    pub basis: Basis,
}

impl Next {
    /// A terminal state is worth 0.
    pub const END: Self = Self { value: 0.0, basis: Basis::Ended };

    /// max Q(s, ·).
    #[inline(always)]
    pub fn best(q: &QTable, state: State) -> Self {
        Self { value: q.max(state), basis: Basis::Best(state, q.best(state)) }
    }

    /// Q(s, a).
    #[inline(always)]
    pub fn action(q: &QTable, state: State, action: Action) -> Self {
        Self { value: q.get(state, action), basis: Basis::Action(state, action) }
    }

    /// V(s), or with no state, the 0 of a terminal one.
    #[inline(always)]
    pub fn state(state: Option<State>, v: impl Fn(State) -> f64) -> Self {
        state.map_or(Self::END, |state| Self { value: v(state), basis: Basis::Value(state) })
    }
}

/// What brought an update about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The step just taken.
    Step,
    /// The step just taken, in the first (0) or second (1) of two tables.
    Table(usize),
    /// A later step's error, passed back along a trace of this strength.
    Trace(f64),
    /// Planning with the model.
    Planning,
    /// Planning in Dyna-Q+, with the bonus κ√τ in the target for a pair that was last tried τ steps ago.
    Bonus(u64),
    /// The close of the episode.
    Episode,
    /// A return of n steps. The reward is their discounted sum, and the estimate of the future is discounted by γⁿ.
    Steps(u64),
    /// A step up the policy gradient: the preference moves by α γᵗ δ (1 − π) if its action was taken, else by α γᵗ δ (0 − π).
    Gradient {
        /// Whether its action was the one taken.
        is_taken: bool,
        /// π(a | s) before the update.
        chance: f64,
        /// γᵗ, for the episode's step t.
        discount: f64,
    },
    /// A recorded step, for which the loop's rule gives this value, and not the one that the table got.
    AgainstRule(f64),
    /// A recorded change that no known rule explains. Only its old and new values mean anything.
    Unknown,
}

/// The kind of number that an update changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Q(s, a).
    ActionValue,
    /// V(s). The update's action is the one that was taken there.
    StateValue,
    /// h(s, a), whose softmax is a policy.
    Preference,
}

/// The record of one change to one value. Panels show these numbers, and never work them out again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Update {
    /// The state whose value changed.
    pub state: State,
    /// The action whose value changed.
    pub action: Action,
    /// What kind of value it is.
    pub quantity: Quantity,
    /// Why it changed.
    pub cause: Cause,
    /// The value before.
    pub old: f64,
    /// The reward in the target.
    pub reward: f64,
    /// The estimate of the future in the target.
    pub next: Next,
    /// The reward plus the discounted estimate.
    pub target: f64,
    /// δ: the target minus the old value. Along a trace, it is the δ of the step just taken.
    pub error: f64,
    /// The value after.
    pub new: f64,
}

impl Update {
    /// Q(s, a) ← Q(s, a) + α [target − Q(s, a)]. This only works it out: [`Context::apply`] writes it.
    #[inline(always)]
    pub fn towards(
        target: f64,
        q: &QTable,
        (state, action): (State, Action),
        reward: f64,
        next: Next,
        alpha: f64,
    ) -> Self {
        Self::of(Quantity::ActionValue, q.get(state, action), target, (state, action), reward, next, alpha)
    }

    /// The same for any kind of value, given what it was.
    #[inline(always)]
    pub(super) fn of(
        quantity: Quantity,
        old: f64,
        target: f64,
        (state, action): (State, Action),
        reward: f64,
        next: Next,
        alpha: f64,
    ) -> Self {
        let error = target - old;
        let new = old + alpha * error;
        Self { state, action, quantity, cause: Cause::Step, old, reward, next, target, error, new }
    }

    /// V(S) ← V(S) + α [R + γ V(S′) − V(S)], where `v` reads V.
    #[inline(always)]
    pub(super) fn temporal_difference(step: &Step, v: impl Fn(State) -> f64, gamma: f64, alpha: f64) -> Self {
        let next = Next::state((!step.terminated).then_some(step.next), &v);
        let td_target = step.reward + gamma * next.value;
        Self::of(Quantity::StateValue, v(step.state), td_target, (step.state, step.action), step.reward, next, alpha)
    }
}

/// Is told of each update, just after it is made. `()` ignores them, at no cost.
pub trait Log {
    /// One value changed, and `q` is the table as it is now.
    #[inline(always)]
    fn note(&mut self, _update: &Update, _q: &QTable) {}
}

impl Log for () {}

/// What a learner works with.
pub struct Context<'a, L> {
    /// The table that the agent acts on.
    pub q: &'a mut QTable,
    /// α, γ and the rest, for this episode.
    pub rates: &'a Rates,
    /// The run's one generator.
    pub rng: &'a mut Generator,
    /// Where updates are reported.
    pub log: &'a mut L,
}

impl<L: Log> Context<'_, L> {
    /// Q(S,A) ← Q(S,A) + α [target − Q(S,A)], written to the table and reported.
    #[inline(always)]
    pub fn move_towards(&mut self, target: f64, step: &Step, next: Next) -> Update {
        let update = Update::towards(target, self.q, (step.state, step.action), step.reward, next, self.rates.alpha);
        self.apply(&update);
        update
    }

    /// Writes an update into the table, and reports it.
    #[inline(always)]
    pub fn apply(&mut self, update: &Update) {
        match update.quantity {
            Quantity::StateValue => self.q.set_state_value(update.state, update.new),
            Quantity::ActionValue | Quantity::Preference => self.q.set(update.state, update.action, update.new),
        }
        self.log.note(update, self.q);
    }

    /// Picks an action by the behaviour policy: ε-greedy or softmax.
    #[inline(always)]
    pub fn choose(&mut self, state: State) -> Choice {
        self.rates.explorer.choose(self.q, state, self.rng)
    }

    /// Σ π(a | s) Q(s, a), where π is the behaviour policy.
    #[inline(always)]
    pub fn expected(&self, state: State) -> Next {
        Next { value: self.rates.explorer.expected_value(self.q, state), basis: Basis::Expected(state) }
    }
}
