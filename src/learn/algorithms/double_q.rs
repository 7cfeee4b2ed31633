use serde::{Deserialize, Serialize};

use super::About;
use crate::learn::explore::pick;
use crate::learn::loaded::Loaded;
use crate::learn::{Cause, Context, Inner, Learner, Log, Next, QTable, Settings, Step, Update};
use crate::random::{Chance, Draw};

pub(super) const ABOUT: About = About {
    title: "Double Q-learning",
    flag: "double-q",
    idea: "One table picks the next cell's best action and the other values it, so luck is not taken for merit.",
    next: "Q′(s′, a*)",
    on_policy: false,
    uses: None,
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
        let draw = Draw::new(cx.rng);
        let coin = usize::from(Chance::new(0.5).fires(draw.explore()));
        let (learning, judging) = (&self.tables[coin], &self.tables[1 - coin]);

        let best_action = pick(learning.best(step.next), draw);
        let next = if step.terminated { Next::END } else { Next::action(judging, step.next, best_action) };
        let td_target = step.reward + cx.rates.gamma * next.value;
        let update = Update::towards(td_target, learning, step, next, cx.rates.alpha);

        let mean = (update.new + judging.get(step.state, step.action)) / 2.0;
        self.tables[coin].set(step.state, step.action, update.new);
        cx.q.set(step.state, step.action, mean);
        cx.log.note(&Update { cause: Cause::Table(coin), ..update }, cx.q);
    }

    fn inner(&self) -> Inner<'_> {
        let [first, second] = &self.tables;
        let summary = "two tables; the Q-table is their mean".into();
        Inner { summary, tables: Some([first, second]), bytes: 2 * first.bytes(), ..Inner::default() }
    }
}

impl Loaded for DoubleQ {
    fn is_sound(&self, states: usize) -> bool {
        self.tables.iter().all(|table| table.is_sound(states) && table.is_finite())
    }
}
