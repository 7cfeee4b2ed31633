//! `qgrid solve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Failure, terminal};
use crate::export::json;
use crate::grid::{Action, State};
use crate::learn::Kind;
use crate::level::Source;
use crate::solve::{self, Budget, Values};
use crate::words::{number, printable, significant};
use crate::world::World;

/// Print the exact values and a best policy
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  qgrid solve frozen-lake --gamma 1\n  qgrid solve corners --policy uniform")]
pub(super) struct Solve {
    /// A file or a built-in name
    level: PathBuf,
    /// The discount, in place of the level's
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = share)]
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

fn share(text: &str) -> Result<f64, String> {
    Kind::SHARE.parse(text).and_then(|_| text.trim().parse().map_err(|_| Kind::SHARE.wanted()))
}

#[derive(serde::Serialize)]
struct Report<V, Q, P> {
    start_value: f64,
    v: V,
    q: Q,
    policy: P,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let source = Source::find(&self.level)?;
        let (level, _) = source.load()?;
        let [transitions] = terminal::outputs([&self.transitions], source.path())?;
        let world = Arc::new(World::new(&level.rules)?);
        if let Some(file) = transitions {
            file.finish(|out| json::write(&json::transitions(&world), out))?;
        }
        let (gamma, budget) = (self.gamma.unwrap_or(level.settings.gamma), &mut Budget::unlimited());
        match self.policy {
            Policy::Optimal => {
                let solution = terminal::spin("solving", || solve::solve(&world, gamma, budget))?;
                self.report(&level.name, &solution.values, &|state| solution.action(state))?;
            }
            Policy::Uniform => {
                let values = terminal::spin("solving", || solve::evaluate(&world, gamma, |_| [0.25; 4], budget))?;
                self.report(&level.name, &values, &|state| values.greedy(state).first())?;
            }
        }
        Ok(())
    }

    fn report(&self, name: &str, values: &Values, action: &dyn Fn(State) -> Action) -> io::Result<()> {
        let world = values.world();
        if let Some((_, reason)) = values.unbounded() {
            terminal::tell(&format!("note: some values are unbounded: {reason}"));
        }
        terminal::print(|out: &mut dyn Write| {
            if self.json {
                let (v, q) = (json::grid(world, |state| values.v(state)), json::grid(world, |state| values.q(state)));
                return json::write(
                    &Report { start_value: values.start(), v, q, policy: json::grid(world, action) },
                    out,
                );
            }
            let (whose, arrows) = match self.policy {
                Policy::Optimal => ("the best policy", "A best policy"),
                Policy::Uniform => ("the random policy", "The best action under those values"),
            };
            writeln!(out, "{}: exact values of {whose} at γ {}\n", printable(name), values.gamma())?;
            terminal::map(out, world, |state| number(values.v(state)))?;
            writeln!(out, "\n{arrows}:\n")?;
            terminal::map(out, world, |state| action(state).arrow().into())?;
            writeln!(out, "\nStart value: {}", significant(values.start(), 9))
        })
    }
}
