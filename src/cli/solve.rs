//! `qgrid solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::failure::{Attempts, Failure};
use super::opened::{ActionsFlag, Opened};
use super::{flags, maps, signals, terminal};
use crate::export::json;
use crate::mdp::{self, Action, ActionSet, State};
use crate::solve::{self, Budget, Values};
use crate::words::{number, printable, significant};
use crate::world::World;

/// Print the exact values and the best actions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  qgrid solve frozen-lake --gamma 1\n  qgrid solve corners --policy uniform")]
pub(super) struct Solve {
    /// A file or a built-in name
    level: PathBuf,
    /// The discount, in place of the level's
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = flags::share)]
    gamma: Option<f64>,
    /// Whose values to find
    #[arg(long, value_enum, default_value_t = Policy::Optimal)]
    policy: Policy,
    /// Where the map changes, solve the one in force after this many steps
    #[arg(long, value_name = "N", value_parser = flags::count::<0, { u64::MAX }>)]
    at_step: Option<u64>,
    #[command(flatten)]
    actions: ActionsFlag,
    /// Also write the transition table, as JSON in the layout of Gymnasium's P
    #[arg(long, value_name = "FILE")]
    transitions: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Policy {
    /// The best policy
    Optimal,
    /// Each action as likely as the others
    Uniform,
}

/// It has `states` if the level has facts, and else the grids.
#[derive(serde::Serialize)]
struct Report<A, G, S> {
    start_value: f64,
    actions: A,
    #[serde(flatten)]
    grids: Option<G>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<S>,
}

/// The answer for one state, or a grid of each part of it.
#[derive(serde::Serialize)]
struct Answer<V, Q, P, B> {
    v: V,
    q: Q,
    policy: P,
    best: B,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        signals::quit_on_any();
        let Opened { source, level, world: first } = self.actions.open(&self.level)?;
        let [transitions] = terminal::outputs([&self.transitions], source.path())?;
        let steps = self.at_step.unwrap_or(0);
        let (world, map) = (first.at_step(steps), maps::in_force(&first, steps));
        if let (Some(map), None) = (&map, self.at_step) {
            terminal::tell(&format!("note: the map changes, and this is {map}; --at-step N solves a later one"));
        }
        if transitions.is_some() && world.grid().has_facts() && !self.json {
            terminal::tell(&"note: with --json, `states` gives the cell and the facts of each state's number");
        }
        let name = map.map_or(level.name.clone(), |map| format!("{}, on {map}", level.name));
        let mut attempts = Attempts::default();
        attempts.write(transitions, |out| json::write(&json::transitions(world), out));
        let (gamma, budget) = (self.gamma.unwrap_or(level.settings.gamma), &mut Budget::unlimited());
        match self.policy {
            Policy::Optimal => {
                let solution = terminal::spin("solving", || solve::solve(world, gamma, budget))?;
                attempts.note(
                    self.report(&name, &solution.values, &|state| solution.best(state), &|state| {
                        solution.action(state)
                    }),
                );
            }
            Policy::Uniform => {
                let uniform = mdp::Policy::uniform(world.shape());
                let values = terminal::spin("solving", || solve::evaluate(world, gamma, &uniform, budget))?;
                let best = |state| values.greedy(state);
                attempts.note(self.report(&name, &values, &best, &|state| best(state).first()));
            }
        }
        attempts.outcome()
    }

    fn report(
        &self,
        name: &str,
        values: &Values,
        best: &dyn Fn(State) -> ActionSet,
        action: &dyn Fn(State) -> Action,
    ) -> io::Result<()> {
        let (world, grid) = (values.world(), values.world().grid());
        if let Some((_, reason)) = values.unbounded() {
            terminal::tell(&format!("note: some values are unbounded: {reason}"));
        }
        terminal::print(|out: &mut dyn Write| {
            if self.json {
                let (v, q, policy) =
                    (|state| values.v(state), |state| values.q(state), |state| grid.name(action(state)));
                let best = |state| json::List(move || best(state).iter().map(|action| grid.name(action)));
                let grids = (!grid.has_facts()).then(|| Answer {
                    v: json::grid(world, v),
                    q: json::grid(world, q),
                    policy: json::grid(world, policy),
                    best: json::grid(world, best),
                });
                let answer = |state| Answer { v: v(state), q: q(state), policy: policy(state), best: best(state) };
                let (actions, states) = (json::actions(world), json::states(world, answer));
                return json::write(&Report { start_value: values.start(), actions, grids, states }, out);
            }
            let (whose, arrows) = match self.policy {
                Policy::Optimal => ("the best policy", "The best actions"),
                Policy::Uniform => ("the random policy", "The best actions under those values"),
            };
            writeln!(out, "{}: exact values of {whose} at γ {}\n", printable(name), values.gamma())?;
            maps::write(out, world, |state| number(values.v(state)))?;
            writeln!(out, "\n{arrows}:\n")?;
            maps::write(out, world, |state| grid.arrows(best(state)))?;
            if self.policy == Policy::Optimal && values.gamma() == 1.0 && has_free_tie(world, best) {
                writeln!(
                    out,
                    "\nAt γ 1 a free step ties with progress, so not every choice among those need end. A best policy:\n"
                )?;
                maps::write(out, world, |state| grid.arrow(action(state)).into())?;
            }
            writeln!(out, "\nStart value: {}", significant(values.start(), 9))
        })
    }
}

/// Whether some tie holds an action that pays nothing and never ends the episode, though others can end it.
fn has_free_tie(world: &World, best: &dyn Fn(State) -> ActionSet) -> bool {
    let is_free = |state, action| world.outcomes(state, action).all(|(_, it)| it.reward == 0.0 && !it.link.ends());
    let is_free_tie = |state| best(state).len() > 1 && best(state).iter().any(|action| is_free(state, action));
    world.has_ending() && world.live_states().any(is_free_tie)
}
