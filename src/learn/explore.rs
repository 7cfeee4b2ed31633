//! Picking actions: ε-greedy and softmax.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};

use super::QTable;
use super::loaded::Loaded;
use crate::grid::{Action, ActionSet, State};
use crate::random::{Chance, Draw, Generator, Luck};

/// Why an action was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// It was the best, or was drawn from those tied for best.
    Greedy,
    /// The ε draw fired.
    Exploring,
    /// Softmax drew it.
    Softmax,
    /// The user chose it, in place of this action if the learner had one planned.
    Yours(Option<Action>),
}

/// An action, and how it came to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The action.
    pub action: Action,
    /// Why it was chosen.
    pub reason: Reason,
    /// The best actions at that time.
    pub best: ActionSet,
    /// The part of the step's draw that is left for the world to slip with.
    pub luck: Luck,
}

impl Choice {
    /// An action that the user chose.
    pub fn yours(action: Action, planned: Option<Self>, best: ActionSet, rng: &mut Generator) -> Self {
        Self { action, reason: Reason::Yours(planned.map(|choice| choice.action)), best, luck: Draw::new(rng).slip() }
    }

    /// Whether the ε draw fired, or softmax passed over the best actions.
    pub fn explored(&self) -> bool {
        self.reason == Reason::Exploring || (self.reason == Reason::Softmax && !self.best.contains(self.action))
    }
}

impl Loaded for Choice {
    fn is_sound(&self, _: usize) -> bool {
        (1..=ActionSet::ALL.bits()).contains(&self.best.bits()) && Chance::new(1.0).fires(self.luck)
    }
}

/// The policy that the agent follows while it learns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explorer {
    epsilon: f64,
    explores: Chance,
    temperature: Option<f64>,
}

impl Explorer {
    /// Any of the four actions with chance `epsilon`, else a best one.
    pub fn epsilon_greedy(epsilon: f64) -> Self {
        Self { epsilon, explores: Chance::new(epsilon), temperature: None }
    }

    /// Each action in proportion to exp(Q / `temperature`). At 0 that is greedy.
    pub fn softmax(temperature: f64) -> Self {
        Self { temperature: (temperature > 0.0).then_some(temperature), ..Self::epsilon_greedy(0.0) }
    }

    /// ε, which is 0 under softmax.
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    /// The temperature, under softmax.
    pub fn temperature(&self) -> Option<f64> {
        self.temperature
    }

    /// Picks an action.
    #[inline(always)]
    pub fn choose(&self, q: &QTable, state: State, rng: &mut Generator) -> Choice {
        let draw = Draw::new(rng);
        let (best, luck) = (q.best(state), draw.slip());
        if let Some(temperature) = self.temperature {
            return Choice {
                action: sample_softmax(q.values(state), temperature, draw),
                reason: Reason::Softmax,
                best,
                luck,
            };
        }
        let explores = self.explores.fires(draw.explore());
        let action = pick(select_unpredictable(explores, ActionSet::ALL, best), draw);
        Choice { action, reason: if explores { Reason::Exploring } else { Reason::Greedy }, best, luck }
    }

    /// The chance of each action: π(· | s).
    #[inline(always)]
    pub fn chances(&self, q: &QTable, state: State) -> [f64; 4] {
        if let Some(temperature) = self.temperature {
            return softmax(q.values(state), temperature);
        }
        let best = q.best(state);
        let greedy_share = (1.0 - self.epsilon) * best.share();
        Action::ALL.map(|action| self.epsilon / 4.0 + select_unpredictable(best.contains(action), greedy_share, 0.0))
    }
}

/// One of the actions, each as likely as the others.
#[inline(always)]
pub(super) fn pick(among: ActionSet, draw: Draw) -> Action {
    /// For each of 12 equally likely numbers, the action that it picks from each of the 16 sets.
    static PICKS: [[Action; 16]; 12] = {
        let mut picks = [[Action::Up; 16]; 12];
        let mut entry = 0;
        while entry < 12 * 16 {
            let (number, set) = (entry / 16, entry % 16);
            let (mut left, mut skipped) = (set, 0);
            while set != 0 && skipped < number % usize::count_ones(set) as usize {
                left &= left - 1;
                skipped += 1;
            }
            picks[number][set] = Action::from_index(left.trailing_zeros() as usize);
            entry += 1;
        }
        picks
    };
    PICKS[draw.pick()][usize::from(among.bits() & 15)]
}

fn softmax(values: [f64; 4], temperature: f64) -> [f64; 4] {
    // Subtracting the largest value changes no chance, and keeps exp from overflowing.
    let max = values.into_iter().fold(f64::NEG_INFINITY, f64::max);
    let weights = values.map(|value| ((value - max) / temperature).exp());
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

#[cold]
fn sample_softmax(values: [f64; 4], temperature: f64, draw: Draw) -> Action {
    let [up, down, left, _] = softmax(values, temperature);
    let passed = [up, up + down, up + down + left].into_iter().filter(|&edge| draw.fraction() >= edge);
    Action::from_index(passed.count())
}
