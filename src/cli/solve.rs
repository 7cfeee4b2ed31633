//! `qgrid solve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::failure::{Attempts, Failure};
use super::{flags, signals, terminal};
use crate::export::json;
use crate::level::Source;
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

#[derive(serde::Serialize)]
struct Report<V, Q, P, B> {
    start_value: f64,
    v: V,
    q: Q,
    policy: P,
    best: B,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        signals::quit_on_any();
        let source = Source::find(&self.level)?;
        let (level, _) = source.load()?;
        let [transitions] = terminal::outputs([&self.transitions], source.path())?;
        let world = Arc::new(World::new(&level.rules)?);
        let mut attempts = Attempts::default();
        attempts.write(transitions, |out| json::write(&json::transitions(&world), out));
        let (gamma, budget) = (self.gamma.unwrap_or(level.settings.gamma), &mut Budget::unlimited());
        match self.policy {
            Policy::Optimal => {
                let solution = terminal::spin("solving", || solve::solve(&world, gamma, budget))?;
                attempts.note(self.report(&level.name, &solution.values, &|state| solution.best(state), &|state| {
                    solution.action(state)
                }));
            }
            Policy::Uniform => {
                let uniform = mdp::Policy::uniform(world.shape());
                let values = terminal::spin("solving", || solve::evaluate(&world, gamma, &uniform, budget))?;
                let best = |state| values.greedy(state);
                attempts.note(self.report(&level.name, &values, &best, &|state| best(state).first()));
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
                let (v, q) = (json::grid(world, |state| values.v(state)), json::grid(world, |state| values.q(state)));
                let (policy, best) = (
                    json::grid(world, |state| grid.name(action(state))),
                    json::grid(world, |state| best(state).iter().map(|action| grid.name(action)).collect::<Vec<_>>()),
                );
                return json::write(&Report { start_value: values.start(), v, q, policy, best }, out);
            }
            let (whose, arrows) = match self.policy {
                Policy::Optimal => ("the best policy", "The best actions"),
                Policy::Uniform => ("the random policy", "The best actions under those values"),
            };
            writeln!(out, "{}: exact values of {whose} at γ {}\n", printable(name), values.gamma())?;
            terminal::map(out, world, |state| number(values.v(state)))?;
            writeln!(out, "\n{arrows}:\n")?;
            terminal::map(out, world, |state| grid.arrows(best(state)))?;
            if self.policy == Policy::Optimal && values.gamma() == 1.0 && has_free_tie(world, best) {
                writeln!(
                    out,
                    "\nAt γ 1 a free step ties with progress, so not every choice among those need end. A best policy:\n"
                )?;
                terminal::map(out, world, |state| grid.arrow(action(state)).into())?;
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
