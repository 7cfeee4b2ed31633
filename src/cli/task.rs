//! The flags that say what `solve`, `plan` and `grade` work on.

use std::path::PathBuf;
use std::sync::Arc;

use super::failure::Failure;
use super::opened::{ActionsFlag, Opened};
use super::{flags, maps, terminal};
use crate::learn::Kind;
use crate::level::Source;
use crate::words::printable;
use crate::world::World;

#[derive(clap::Args)]
pub(super) struct TaskFlags {
    /// A file or a built-in name
    level: PathBuf,
    /// The discount, in place of the level's
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = flags::share)]
    gamma: Option<f64>,
    /// What an ordinary step pays, in place of the level's
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = |it: &str| flags::real(Kind::AMOUNT, it))]
    step_reward: Option<f64>,
    /// Where the map changes, take the one in force after this many steps
    #[arg(long, value_name = "N", value_parser = flags::count::<0, { u64::MAX }>)]
    at_step: Option<u64>,
    #[command(flatten)]
    actions: ActionsFlag,
}

/// One map of a level, and a discount.
pub(super) struct Task {
    pub source: Source,
    /// The level's name, and which of its maps this is. It is safe to print.
    pub name: String,
    pub world: Arc<World>,
    pub gamma: f64,
    /// The steps after which the level cuts an episode.
    pub step_limit: u64,
}

impl TaskFlags {
    pub fn open(&self) -> Result<Task, Failure> {
        let Opened { source, level, world: first } = self.actions.open_changed(&self.level, |level| {
            level.rules.step_reward = self.step_reward.unwrap_or(level.rules.step_reward);
        })?;
        let steps = self.at_step.unwrap_or(0);
        let map = maps::in_force(&first, steps);
        if let (Some(map), None) = (&map, self.at_step) {
            terminal::tell(&format!("note: the map changes, and this is {map}; --at-step N takes a later one"));
        }
        let name = printable(&map.map_or(level.name.clone(), |map| format!("{}, on {map}", level.name)));
        let gamma = self.gamma.unwrap_or(level.settings.gamma);
        let step_limit = level.settings.step_limit(first.places());
        Ok(Task { source, name, world: first.at_step(steps).clone(), gamma, step_limit })
    }
}
