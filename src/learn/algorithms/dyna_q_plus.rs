use serde::{Deserialize, Serialize};

use super::dyna_q;
use super::q_learning::QLearning;
use crate::learn::loaded::{Loaded, MOST_COUNTED};
use crate::learn::model::Model;
use crate::learn::{
    About, Cause, Context, Counterparts, Internals, Learner, Log, Next, QTable, Settings, Step, Update,
};
use crate::mdp::{Action, ActionSet, PerPair, Shape, State};
use crate::random::Draw;
use crate::words::counted;

pub(super) const ABOUT: About = About {
    title: "Dyna-Q+",
    flag: "dyna-q-plus",
    idea: "Dyna-Q that plans with a bonus for actions that it has not tried for long, in case the world has changed.",
    ..dyna_q::ABOUT
};

/// Dyna-Q+ (Sutton & Barto, section 8.3).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DynaQPlus {
    model: Model,
    /// The states that a step was taken from.
    visited: Vec<u32>,
    /// The real steps so far, and how many there were when each pair was last tried.
    now: u64,
    last_tried: PerPair<u64>,
}

impl DynaQPlus {
    /// Q(S,A) ← Q(S,A) + α [R + κ √τ + γ max Q(S′,·) − Q(S,A)], where the pair was last tried τ steps ago.
    #[inline(always)]
    fn plan(&self, pair @ (state, _): (State, Action), cx: &mut Context<impl Log>) {
        let (reward, next) = match self.model.number(pair) {
            Some(number) => self.model.expected(number, cx.q),
            // An action that was never tried is taken to lead back to the same state, for nothing.
            None => (0.0, Next::best(cx.q, state)),
        };
        let tau = self.now - self.last_tried[pair];
        let target = reward + cx.rates.kappa * (tau as i64 as f64).sqrt() + cx.rates.gamma * next.value;
        cx.apply(&Update {
            cause: Cause::Bonus(tau),
            ..Update::towards(target, cx.q, pair, reward, next, cx.rates.alpha)
        });
    }

    #[inline(always)]
    fn note_try(&mut self, pair @ (state, _): (State, Action), time: u64) {
        if self.last_tried.row(state).iter().all(|&time| time == 0) {
            self.visited.push(state as u32);
        }
        self.last_tried[pair] = time;
    }
}

impl Learner for DynaQPlus {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { model: Model::new(q.shape()), visited: Vec::new(), now: 0, last_tried: PerPair::new(q.shape(), 0) }
    }

    /// As Dyna-Q, but it plans with any action of a state that it has visited.
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        QLearning::update(step, cx);
        self.model.record(step, cx.rates.model);
        self.now += 1;
        self.note_try((step.state, step.action), self.now);
        let actions = cx.q.actions();
        for _ in 0..cx.rates.planning_steps {
            let draw = Draw::new(cx.rng);
            let state = self.visited[draw.index(self.visited.len())];
            self.plan((state as State, draw.pick(ActionSet::all(actions))), cx);
        }
    }

    fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        self.model.carry_over(&old.model, counterparts);
        self.now = old.now;
        for (state, action) in (0..old.model.pairs()).map(|number| old.model.pair(number)) {
            counterparts
                .pair(state, action)
                .into_iter()
                .for_each(|pair| self.note_try(pair, old.last_tried[(state, action)]));
        }
    }

    fn internals(&self) -> Internals<'_> {
        let summary =
            format!("a model of {}, and when each was last tried", counted(self.model.pairs() as u64, "action"));
        Internals { summary, bytes: self.model.bytes() + self.last_tried.bytes(), ..Internals::default() }
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for DynaQPlus {
    fn is_sound(&self, shape: Shape) -> bool {
        let was_visited = |state: &State| self.last_tried.row(*state).iter().any(|&time| time > 0);
        self.model.is_sound(shape)
            && self.last_tried.shape() == shape
            && self.now <= MOST_COUNTED
            && self.last_tried.entries().iter().all(|&time| time <= self.now)
            && self.visited.iter().all(|&state| (state as State) < shape.states)
            && self.visited.len() == (0..shape.states).filter(was_visited).count()
    }
}
