use serde::{Deserialize, Serialize};

use super::q_learning;
use crate::learn::loaded::Loaded;
use crate::learn::model::Model;
use crate::learn::queue::Queue;
use crate::learn::{
    About, Context, Counterparts, Internals, Learner, Log, Mark, ModelKind, QTable, Settings, Step, Updates,
};
use crate::mdp::Shape;
use crate::words::counted;

pub(super) const ABOUT: About = About {
    title: "Prioritized sweeping",
    flag: "prioritized-sweeping",
    idea: "Plans where the error is largest, working backwards from values that have just changed.",
    updates: Updates::QueuedPlanning,
    ..q_learning::ABOUT
};

/// θ: a smaller TD error is not queued. It is relative to the target, so that it suits rewards of any size.
const THRESHOLD: f64 = 1e-6;

/// Prioritized sweeping (Sutton & Barto, section 8.4).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrioritizedSweeping {
    model: Model,
    /// For each state, the pairs that were seen to lead to it.
    predecessors: Vec<Vec<u32>>,
    queue: Queue,
}

/// P ← |δ|, and if P > θ the pair is queued with priority P.
fn queue_by_error(queue: &mut Queue, model: &Model, pair: usize, cx: &Context<impl Log>) {
    let update = model.planning_update(pair, cx);
    if update.error.abs() > THRESHOLD * update.target.abs() {
        queue.raise(pair, update.error.abs());
    }
}

impl Learner for PrioritizedSweeping {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { model: Model::new(q.shape()), predecessors: vec![Vec::new(); q.states()], queue: Queue::default() }
    }

    /// Queues the pair just tried. Then up to n times: updates the first in the queue, and queues its predecessors.
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        let (pair, is_new_outcome) = self.model.record(step, cx.rates.model);
        // A model of the last outcome forgets the others, and meets them as new again.
        let is_known = || cx.rates.model == ModelKind::Last && self.predecessors[step.next].contains(&(pair as u32));
        if is_new_outcome && !step.terminated && !is_known() {
            self.predecessors[step.next].push(pair as u32);
        }
        queue_by_error(&mut self.queue, &self.model, pair, cx);

        // All learning goes through the queue, so without one update a step there would be none.
        for _ in 0..cx.rates.planning_steps.max(1) {
            let Some(most_urgent) = self.queue.pop() else { break };
            let update = self.model.planning_update(most_urgent, cx);
            cx.apply(&update);
            for &predecessor in &self.predecessors[update.state] {
                queue_by_error(&mut self.queue, &self.model, predecessor as usize, cx);
            }
        }
    }

    fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        self.model.carry_over(&old.model, counterparts);
        for pair in 0..self.model.pairs() {
            self.model.successors(pair).for_each(|next| self.predecessors[next].push(pair as u32));
        }
        for (pair, priority) in old.queue.entries() {
            let (state, action) = old.model.pair(pair);
            let pair = counterparts.pair(state, action).and_then(|pair| self.model.number(pair));
            pair.into_iter().for_each(|pair| self.queue.raise(pair, priority));
        }
    }

    fn internals(&self) -> Internals<'_> {
        let mark = |(pair, strength)| {
            let (state, action) = self.model.pair(pair);
            Mark { state, action, strength }
        };
        Internals {
            summary: format!("{} in the queue", counted(self.queue.len() as u64, "update")),
            marks: self.queue.shares().take(Internals::MAX_MARKS).map(mark).collect(),
            mark_means: "queued",
            tables: None,
            bytes: 3 * self.model.bytes() / 2 + size_of_val(self.predecessors.as_slice()),
        }
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for PrioritizedSweeping {
    fn is_sound(&self, shape: Shape) -> bool {
        let pairs = self.model.pairs();
        self.model.is_sound(shape)
            && self.predecessors.len() == shape.states
            && self.predecessors.iter().flatten().all(|&pair| (pair as usize) < pairs)
            && self.queue.fits(pairs)
    }
}
