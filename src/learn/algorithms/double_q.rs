use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::{
    About, Cause, Context, Counterparts, Estimand, Internals, Learner, Log, Next, QTable, Settings, Step, Update,
    Updates,
};
use crate::mdp::Shape;
use crate::random::{Chance, Draw};

pub(super) const ABOUT: About = About {
    title: "Double Q-learning",
    flag: "double-q",
    idea: "One table picks the next cell's best action and the other values it, which avoids maximisation bias.",
    next: "Q′(s′, a*)",
    estimates: Estimand::OptimalQ,
    updates: Updates::OneAStep,
};

/// Double Q-learning (Sutton & Barto, section 6.7). The agent acts on the mean of the two tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DoubleQ {
    tables: [QTable; 2],
}

impl Learner for DoubleQ {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { tables: [q.clone(), q.clone()] }
    }

    /// Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or on the toss of a coin the reverse.
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        let (pair @ (state, action), draw) = ((step.state, step.action), Draw::new(cx.rng));
        let coin = usize::from(draw.for_agent().is_below(Chance::new(0.5)));
        let (q1, q2) = (&self.tables[coin], &self.tables[1 - coin]);

        let best_action = draw.pick(q1.best(step.next));
        let next = if step.terminated { Next::END } else { Next::action(q2, step.next, best_action) };
        let td_target = step.reward + cx.rates.gamma * next.value;
        let update = Update::towards(td_target, q1, pair, step.reward, next, cx.rates.alpha);

        // The run's Q-table holds the mean of the two, for choosing actions.
        cx.q.set(state, action, (update.new + q2.get(state, action)) / 2.0);
        self.tables[coin].set(state, action, update.new);
        cx.log.note(&Update { cause: Cause::Table(coin), ..update }, cx.q);
    }

    fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        self.tables.iter_mut().zip(&old.tables).for_each(|(table, old)| table.carry_over(old, counterparts));
    }

    fn internals(&self) -> Internals<'_> {
        let [first, second] = &self.tables;
        let summary = "two tables; the Q-table is their mean".into();
        Internals { summary, tables: Some([first, second]), bytes: 2 * first.bytes(), ..Internals::default() }
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for DoubleQ {
    fn is_sound(&self, shape: Shape) -> bool {
        self.tables.iter().all(|table| table.is_sound(shape) && table.is_finite())
    }
}
