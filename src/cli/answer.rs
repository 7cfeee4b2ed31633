//! The values and the best actions that `solve` and `plan` report, as maps or as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::maps;
use crate::drawing::shown::Shown;
use crate::export::json;
use crate::mdp::{Action, ActionSet, PerAction, State};
use crate::picture::{NoMap, Picture};
use crate::solve::{Planner, Solution, Values};
use crate::words::{capitalised, number, significant};
use crate::world::World;

pub(super) enum Answer {
    Best(Solution),
    OfPolicy(Values),
    /// What the latest sweep worked out.
    Swept(Planner),
}

/// It has `states` if the level has facts, and else the grids.
#[derive(Serialize)]
struct Report<F, A, G, S> {
    #[serde(flatten)]
    figures: F,
    start_value: f64,
    actions: A,
    #[serde(flatten)]
    grids: Option<G>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<S>,
}

/// The answer for one state, or a grid of each part of it.
#[derive(Serialize)]
struct Parts<V, Q, P, B> {
    v: V,
    q: Q,
    policy: P,
    best: B,
}

impl Answer {
    pub fn world(&self) -> &World {
        match self {
            Self::Best(Solution { values, .. }) | Self::OfPolicy(values) => values.world(),
            Self::Swept(planner) => planner.task().0,
        }
    }

    pub fn start_value(&self) -> f64 {
        match self {
            Self::Best(Solution { values, .. }) | Self::OfPolicy(values) => values.start(),
            Self::Swept(planner) => planner.start_value(),
        }
    }

    pub fn v(&self, state: State) -> f64 {
        match self {
            Self::Best(Solution { values, .. }) | Self::OfPolicy(values) => values.v(state),
            Self::Swept(planner) => planner.value(state),
        }
    }

    pub fn q(&self, state: State) -> PerAction {
        match self {
            Self::Best(Solution { values, .. }) | Self::OfPolicy(values) => values.q(state),
            Self::Swept(planner) => planner.backup(state).action_values,
        }
    }

    pub fn best(&self, state: State) -> ActionSet {
        match self {
            Self::Best(solution) => solution.best(state),
            Self::OfPolicy(values) => values.greedy(state),
            Self::Swept(planner) => planner.backup(state).best,
        }
    }

    /// One of the best actions.
    pub fn action(&self, state: State) -> Action {
        if let Self::Best(solution) = self { solution.action(state) } else { self.best(state).first() }
    }

    pub fn picture(&self, title: &str, what: &str, width: u32) -> Result<Picture, NoMap> {
        let shown = match self {
            Self::Best(solution) => Shown::Solved(solution),
            Self::OfPolicy(values) => Shown::Evaluated(values),
            Self::Swept(planner) => Shown::Plan(planner),
        };
        let caption = format!("{}. The start is worth {}.", capitalised(what), number(self.start_value()));
        Picture::of_values(title, &caption, self.world(), shown, width)
    }

    /// Writes one object, which begins with the fields of the command's own `figures`.
    pub fn write_json(&self, figures: impl Serialize, out: &mut dyn Write) -> io::Result<()> {
        let (world, grid) = (self.world(), self.world().grid());
        let (v, q, policy) = (|state| self.v(state), |state| self.q(state), |state| grid.name(self.action(state)));
        let best = |state| json::List(move || self.best(state).iter().map(|action| grid.name(action)));
        let grids = (!grid.has_facts()).then(|| Parts {
            v: json::grid(world, v),
            q: json::grid(world, q),
            policy: json::grid(world, policy),
            best: json::grid(world, best),
        });
        let parts = |state| Parts { v: v(state), q: q(state), policy: policy(state), best: best(state) };
        let (actions, states) = (json::actions(world), json::states(world, parts));
        json::write(&Report { figures, start_value: self.start_value(), actions, grids, states }, out)
    }

    /// Prints the values under one heading, the best actions under another, and the start's value.
    pub fn write_maps(&self, of_values: &str, of_actions: &str, out: &mut dyn Write) -> io::Result<()> {
        let (world, grid) = (self.world(), self.world().grid());
        writeln!(out, "{of_values}\n")?;
        maps::write(out, world, |state| number(self.v(state)))?;
        writeln!(out, "\n{of_actions}:\n")?;
        maps::write(out, world, |state| grid.arrows(self.best(state)))?;
        if matches!(self, Self::Best(solution) if solution.values.gamma() == 1.0) && self.has_free_tie() {
            writeln!(
                out,
                "\nAt γ 1 a free step ties with progress, so not every choice among those need end. A best policy:\n"
            )?;
            maps::write(out, world, |state| grid.arrow(self.action(state)).into())?;
        }
        writeln!(out, "\nStart value: {}", significant(self.start_value(), 9))
    }

    /// Whether some tie holds an action that pays nothing and never ends the episode, though others can end it.
    fn has_free_tie(&self) -> bool {
        let world = self.world();
        let is_free = |state, action| world.outcomes(state, action).all(|(_, it)| it.reward == 0.0 && !it.link.ends());
        let is_free_tie = |state| self.best(state).len() > 1 && self.best(state).iter().any(|it| is_free(state, it));
        world.has_ending() && world.live_states().any(is_free_tie)
    }
}
