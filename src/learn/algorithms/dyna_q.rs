use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::q_learning::{self, QLearning};
use crate::learn::loaded::Loaded;
use crate::learn::model::Model;
use crate::learn::{About, Context, Counterparts, Internals, Learner, Log, QTable, Settings, Step, Updates};
use crate::mdp::Shape;
use crate::words::counted;

pub(super) const ABOUT: About = About {
    title: "Dyna-Q",
    flag: "dyna-q",
    idea: "Q-learning that remembers what each action did, and plans with random ones after every step.",
    updates: Updates::Planning,
    ..q_learning::ABOUT
};

/// Dyna-Q (Sutton & Barto, section 8.2).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DynaQ {
    model: Model,
}

impl Learner for DynaQ {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { model: Model::new(q.shape()) }
    }

    /// Direct learning from the real step, then model learning, then n planning updates of random tried pairs.
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        QLearning::update(step, cx);
        self.model.record(step, cx.rates.model);
        for _ in 0..cx.rates.planning_steps {
            let tried_pair = cx.rng.random_range(0..self.model.pairs());
            cx.apply(&self.model.planning_update(tried_pair, cx));
        }
    }

    fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        self.model.carry_over(&old.model, counterparts);
    }

    fn internals(&self) -> Internals<'_> {
        let summary = format!("a model of {}", counted(self.model.pairs() as u64, "tried action"));
        Internals { summary, bytes: self.model.bytes(), ..Internals::default() }
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for DynaQ {
    fn is_sound(&self, shape: Shape) -> bool {
        self.model.is_sound(shape)
    }
}
