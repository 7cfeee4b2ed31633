//! A learned model of the world: every outcome seen of each action, with its count, or only the last.
//!
//! The last is the book's model. It follows a map that changes at once, but plans wrongly where the agent can slip.

use serde::{Deserialize, Serialize};

use super::loaded::{Loaded, MOST_COUNTED};
use super::{Basis, Cause, Context, Counterparts, Log, ModelKind, Next, QTable, Step, Update};
use crate::mdp::{Action, PerPair, Shape, State};

/// One (R, S′) that followed a pair, and how often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Seen {
    reward: f64,
    /// `None` for a terminal state.
    next: Option<u32>,
    count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pair {
    state: State,
    action: Action,
    outcomes: Vec<Seen>,
}

/// Pairs are numbered in the order in which they were first tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Model {
    pairs: Vec<Pair>,
    /// Each pair's number plus one, or 0 if it was never tried.
    numbers: PerPair<u32>,
}

impl Model {
    pub fn new(shape: Shape) -> Self {
        Self { pairs: Vec::new(), numbers: PerPair::new(shape, 0) }
    }

    pub fn pairs(&self) -> usize {
        self.pairs.len()
    }

    #[inline(always)]
    pub fn pair(&self, number: usize) -> (State, Action) {
        (self.pairs[number].state, self.pairs[number].action)
    }

    pub fn bytes(&self) -> usize {
        self.numbers.bytes() + self.pairs.len() * (size_of::<Pair>() + 4 * size_of::<Seen>())
    }

    /// Counts a step. Returns its pair's number, and whether the outcome is a new one.
    #[inline]
    pub fn record(&mut self, step: &Step, kind: ModelKind) -> (usize, bool) {
        let slot = &mut self.numbers[(step.state, step.action)];
        if *slot == 0 {
            self.pairs.push(Pair { state: step.state, action: step.action, outcomes: Vec::with_capacity(1) });
            *slot = self.pairs.len() as u32;
        }
        let number = *slot as usize - 1;
        let outcomes = &mut self.pairs[number].outcomes;
        let next = (!step.terminated).then_some(step.next as u32);
        let is_this = |seen: &Seen| seen.next == next && seen.reward == step.reward;
        if kind == ModelKind::Last {
            outcomes.retain(is_this);
        }
        let known = outcomes.iter_mut().find(|seen| is_this(seen));
        let is_new = known.map(|seen| seen.count += 1).is_none();
        if is_new {
            outcomes.push(Seen { reward: step.reward, next, count: 1 });
        }
        (number, is_new)
    }

    /// The number of a pair, if it was tried.
    #[inline(always)]
    pub fn number(&self, pair: (State, Action)) -> Option<usize> {
        (self.numbers[pair] as usize).checked_sub(1)
    }

    /// The states that a pair was seen to lead to.
    pub fn successors(&self, number: usize) -> impl Iterator<Item = State> {
        self.pairs[number].outcomes.iter().filter_map(|seen| Some(seen.next? as State))
    }

    /// Takes over the model of another world, as far as its states and actions are in this one.
    pub fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        let outcome = |seen: &Seen| match seen.next {
            Some(next) => Some(Seen { next: Some(counterparts.states[next as usize]? as u32), ..*seen }),
            None => Some(seen.clone()),
        };
        for pair in &old.pairs {
            let outcomes: Vec<Seen> = pair.outcomes.iter().filter_map(outcome).collect();
            if let Some((state, action)) = counterparts.pair(pair.state, pair.action).filter(|_| !outcomes.is_empty()) {
                self.pairs.push(Pair { state, action, outcomes });
                self.numbers[(state, action)] = self.pairs.len() as u32;
            }
        }
    }

    /// The reward and max Q(S′,·) that follow a pair, each averaged over its outcomes.
    #[inline(always)]
    pub fn expected(&self, number: usize, q: &QTable) -> (f64, Next) {
        let future = |seen: &Seen| seen.next.map_or(Next::END, |next| Next::best(q, next as State));
        match self.pairs[number].outcomes.as_slice() {
            [only] => (only.reward, future(only)),
            outcomes => {
                let (mut total, mut reward, mut value) = (0.0, 0.0, 0.0);
                for seen in outcomes {
                    let count = seen.count as f64;
                    total += count;
                    reward += count * seen.reward;
                    value += count * future(seen).value;
                }
                (reward / total, Next { value: value / total, basis: Basis::Model })
            }
        }
    }

    /// The expected update of a pair (Sutton & Barto, section 8.5): the Q-learning target, averaged over its outcomes.
    #[inline(always)]
    pub fn planning_update(&self, number: usize, cx: &Context<impl Log>) -> Update {
        let (reward, next) = self.expected(number, cx.q);
        let td_target = reward + cx.rates.gamma * next.value;
        let update = Update::towards(td_target, cx.q, self.pair(number), reward, next, cx.rates.alpha);
        Update { cause: Cause::Planning, ..update }
    }
}

impl Loaded for Model {
    fn is_sound(&self, shape: Shape) -> bool {
        let is_outcome = |seen: &Seen| {
            seen.reward.is_finite()
                && seen.next.is_none_or(|next| (next as usize) < shape.states)
                && (1..=MOST_COUNTED).contains(&seen.count)
        };
        let is_pair = |(pair, number): (&Pair, u32)| {
            shape.has(pair.state, pair.action)
                && self.numbers[(pair.state, pair.action)] == number
                && !pair.outcomes.is_empty()
                && pair.outcomes.iter().all(is_outcome)
        };
        self.numbers.shape() == shape
            && self.pairs.iter().zip(1..).all(is_pair)
            && self.numbers.entries().iter().filter(|&&number| number > 0).count() == self.pairs.len()
    }
}
