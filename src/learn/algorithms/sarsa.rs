use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::{About, Choice, Context, Estimand, Learner, Log, Next, QTable, Settings, Step, Update, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "SARSA",
    flag: "sarsa",
    idea: "Learns from the action that the agent will really take next, exploring and all.",
    next: "Q(s′,a′)",
    estimates: Estimand::ExploringQ,
    updates: Updates::OneAStep,
};

/// SARSA (Sutton & Barto, section 6.4).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sarsa {
    /// A′: chosen for the update, and then taken.
    next_action: Option<Choice>,
}

impl Sarsa {
    /// Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]
    #[inline(always)]
    pub(super) fn update(&mut self, step: &Step, cx: &mut Context<impl Log>) -> Update {
        let (next_action, next) = match step.terminated {
            true => (None, Next::END),
            false => {
                let choice = cx.choose(step.next);
                (Some(choice), Next::action(cx.q, step.next, choice.action))
            }
        };
        self.next_action = next_action;
        let td_target = step.reward + cx.rates.gamma * next.value;
        cx.move_towards(td_target, step, next)
    }
}

impl Learner for Sarsa {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.update(step, cx);
    }

    #[inline(always)]
    fn end_episode(&mut self, _: Option<State>, _: &mut Context<impl Log>) {
        self.next_action = None;
    }

    #[inline(always)]
    fn planned(&self) -> Option<Choice> {
        self.next_action
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for Sarsa {
    fn is_sound(&self, shape: Shape) -> bool {
        self.next_action.is_none_or(|choice| choice.is_sound(shape))
    }
}
