//! CSV files. They hold numbers and qgrid's own words, never text from a level.

use std::io::{self, Write};

use serde::Serialize;

use crate::experiment::Summary;
use crate::learn::{Field, Log, QTable};
use crate::mdp::State;
use crate::run::{Curve, Ending, Episode, Observer, Taken};
use crate::solve::Grade;
use crate::world::World;

type Table<'a> = csv::Writer<&'a mut dyn Write>;

fn table<'a>(out: &'a mut dyn Write, header: &str) -> io::Result<Table<'a>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    table.write_record(header.split(','))?;
    Ok(table)
}

/// The columns that say which state a row is about: its cell, or where there is no map, its number.
fn state_header(world: &World, prefix: &str) -> String {
    if world.as_grid().is_some() { format!("{prefix}row,{prefix}col") } else { format!("{prefix}state") }
}

fn state_columns(world: &World, state: State) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Columns {
        Cell(usize, usize),
        Number(State),
    }
    world
        .as_grid()
        .map(|grid| grid.cell(state))
        .map_or(Columns::Number(state), |cell| Columns::Cell(cell.row, cell.col))
}

fn action_header(world: &World) -> String {
    world.all_actions().iter().map(|action| world.layout().action_name(action)).collect::<Vec<_>>().join(",")
}

/// Writes a row for each episode, or each step, or both, while a run trains.
///
/// A table that cannot be written is given up. The other one goes on, and so does the training.
pub struct Recorder<'a> {
    world: &'a World,
    episodes: Option<Table<'a>>,
    steps: Option<Table<'a>>,
    /// The first failure of each.
    results: [csv::Result<()>; 2],
}

impl<'a> Recorder<'a> {
    /// Starts the tables that have somewhere to go.
    pub fn new(
        world: &'a World,
        episodes: Option<&'a mut dyn Write>,
        steps: Option<&'a mut dyn Write>,
    ) -> io::Result<Self> {
        let (from, to) = (state_header(world, ""), state_header(world, "next_"));
        let trace =
            format!("episode,step,{from},action,explored,moved,reward,{to},terminated,truncated,q_before,q_after");
        let episodes = episodes.map(|out| table(out, "episode,steps,return,outcome")).transpose()?;
        Ok(Self { world, episodes, steps: steps.map(|out| table(out, &trace)).transpose()?, results: [Ok(()), Ok(())] })
    }

    /// Says how writing the episodes went, and the steps.
    pub fn finish(self) -> [io::Result<()>; 2] {
        let close = |result: csv::Result<()>, table: Option<Table>| {
            result?;
            table.map_or(Ok(()), |mut table| table.flush())
        };
        let [episodes, steps] = self.results;
        [close(episodes, self.episodes), close(steps, self.steps)]
    }
}

impl Log for Recorder<'_> {}

impl Observer for Recorder<'_> {
    fn episode(&mut self, episode: &Episode) {
        if let (Some(table), Ok(())) = (&mut self.episodes, &self.results[0]) {
            let outcome = if episode.ending == Ending::Cut { "cut" } else { "ended" };
            self.results[0] = table.serialize((episode.number, episode.steps, episode.total_reward, outcome));
        }
    }

    #[inline(always)]
    fn step(&mut self, taken: &Taken, q: &QTable) -> bool {
        if let (Some(table), Ok(())) = (&mut self.steps, &self.results[1]) {
            self.results[1] = write_step(table, self.world, taken, q);
        }
        false
    }
}

fn write_step(table: &mut Table, world: &World, taken: &Taken, q: &QTable) -> csv::Result<()> {
    let (state, choice, outcome) = (taken.made.state, taken.made.choice, taken.made.outcome);
    let action = world.layout().action_name(choice.action);
    let moved = world.as_grid().map(|grid| grid.moved(&outcome).name());
    table.serialize((
        (taken.episode, taken.step, state_columns(world, state)),
        (action, choice.explored(), moved, outcome.reward, state_columns(world, outcome.next)),
        (outcome.link.ends(), taken.truncated, taken.q_before, q.get(state, choice.action)),
    ))
}

/// A run's curve: a row for each episode, or in a long run for each bucket of episodes.
pub fn curve(curve: &Curve, out: &mut dyn Write) -> io::Result<()> {
    let mut table = table(out, "episode,episodes,steps,return,success")?;
    let mut first = 1;
    for bucket in curve.buckets() {
        table.serialize((first, bucket.episodes, bucket.mean_length(), bucket.mean_return(), bucket.success_rate()))?;
        first += bucket.episodes;
    }
    table.flush()
}

/// A Q-table: a row for each state that the agent can take a step from.
pub fn q_table(world: &World, q: &QTable, out: &mut dyn Write) -> io::Result<()> {
    let mut table = table(out, &format!("{},{},visits", state_header(world, ""), action_header(world)))?;
    for state in world.live_states() {
        table.serialize((state_columns(world, state), q.values(state), q.visits(state)))?;
    }
    table.flush()
}

/// A number for each action, in a row for each state that the agent can take a step from.
pub fn action_values<Row: Serialize>(
    world: &World,
    values: impl Fn(State) -> Row,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut table = table(out, &format!("{},{}", state_header(world, ""), action_header(world)))?;
    for state in world.live_states() {
        table.serialize((state_columns(world, state), values(state)))?;
    }
    table.flush()
}

/// The greedy policy's grade at some episodes.
pub fn grades(grades: impl Iterator<Item = (u64, Grade)>, out: &mut dyn Write) -> io::Result<()> {
    let mut table = table(out, "episode,greedy_value,may_never_end")?;
    for (episode, grade) in grades {
        table.serialize((episode, grade.value, grade.may_never_end))?;
    }
    table.flush()
}

/// A comparison: a row for each combination and episode.
pub fn comparison(summaries: &[Summary], states: usize, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<&str> = Field::ALL.iter().map(|field| field.name).collect();
    let mut table = table(out, &format!("{},runs,episode,mean_return,ci95,mean_length", names.join(",")))?;
    for summary in summaries {
        let settings = summary.settings.resolved(states);
        let settings: Vec<String> = Field::ALL.iter().map(|field| (field.get)(&settings).to_string()).collect();
        for ((episode, number), length) in summary.episodes.iter().zip(1u64..).zip(summary.mean_lengths()) {
            let returns = episode.total_reward;
            table.serialize((&settings, summary.runs, number, returns.mean(), returns.ci95(), length))?;
        }
    }
    table.flush()
}
