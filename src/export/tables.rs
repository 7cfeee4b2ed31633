//! CSV files. Every field is a number or begins with a word of qgrid's own, so none is taken for a formula.

use std::io::{self, Write};

use serde::Serialize;

use crate::grid::Cell;
use crate::layout::FactsEntry;
use crate::layout::Grid;
use crate::learn::{Log, QTable};
use crate::mdp::State;
use crate::run::{Curve, Ending, Episode, Observer, Taken};
use crate::solve::Grade;
use crate::world::World;

type Table<'a> = csv::Writer<&'a mut dyn Write>;

pub(super) fn table<'a>(out: &'a mut dyn Write, header: &str) -> io::Result<Table<'a>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    table.write_record(header.split(','))?;
    Ok(table)
}

/// The columns that say which state a row is about: its cell and any facts, or where there is no map, its number.
struct StateColumns<'a> {
    grid: Option<&'a Grid>,
    /// The text of each fact set, if the level has facts.
    facts: Vec<String>,
}

impl<'a> StateColumns<'a> {
    fn new(world: &'a World) -> Self {
        let texts =
            |grid: &Grid| (0..grid.fact_sets()).map(|facts| FactsEntry::from(grid.facts(facts)).text()).collect();
        let grid = world.as_grid();
        Self { grid, facts: grid.filter(|grid| grid.has_facts()).map_or_else(Vec::new, texts) }
    }

    fn header(&self, prefix: &str) -> String {
        match self.grid {
            None => format!("{prefix}state"),
            Some(_) if self.facts.is_empty() => format!("{prefix}row,{prefix}col"),
            Some(_) => format!("{prefix}row,{prefix}col,{prefix}facts"),
        }
    }

    fn of(&self, state: State) -> impl Serialize {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Columns<'a> {
            Number(State),
            Cell(usize, usize),
            CellAndFacts(usize, usize, &'a str),
        }
        let Some(grid) = self.grid else { return Columns::Number(state) };
        let Cell { row, col } = grid.cell(state);
        let facts = self.facts.get(grid.facts_of(state));
        facts.map_or(Columns::Cell(row, col), |facts| Columns::CellAndFacts(row, col, facts))
    }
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
    steps: Option<(Table<'a>, StateColumns<'a>)>,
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
        let trace = |out| {
            let columns = StateColumns::new(world);
            let (from, to) = (columns.header(""), columns.header("next_"));
            let header =
                format!("episode,step,{from},action,explored,moved,reward,{to},terminated,truncated,q_before,q_after");
            table(out, &header).map(|table| (table, columns))
        };
        let episodes = episodes.map(|out| table(out, "episode,steps,return,outcome")).transpose()?;
        Ok(Self { world, episodes, steps: steps.map(trace).transpose()?, results: [Ok(()), Ok(())] })
    }

    /// Says how writing the episodes went, and the steps.
    pub fn finish(self) -> [io::Result<()>; 2] {
        let close = |result: csv::Result<()>, table: Option<Table>| {
            result?;
            table.map_or(Ok(()), |mut table| table.flush())
        };
        let [episodes, steps] = self.results;
        [close(episodes, self.episodes), close(steps, self.steps.map(|(table, _)| table))]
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
        if let (Some((table, columns)), Ok(())) = (&mut self.steps, &self.results[1]) {
            self.results[1] = write_step(table, columns, self.world, taken, q);
        }
        false
    }
}

fn write_step(table: &mut Table, columns: &StateColumns, world: &World, taken: &Taken, q: &QTable) -> csv::Result<()> {
    let (state, choice, outcome) = (taken.made.state, taken.made.choice, taken.made.outcome);
    let action = world.layout().action_name(choice.action);
    let moved = world.as_grid().map(|grid| grid.moved(&outcome).name());
    table.serialize((
        (taken.episode, taken.step, columns.of(state)),
        (action, choice.explored(), moved, outcome.reward, columns.of(outcome.next)),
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
    let columns = StateColumns::new(world);
    let mut table = table(out, &format!("{},{},visits", columns.header(""), action_header(world)))?;
    for state in world.live_states() {
        table.serialize((columns.of(state), q.values(state), q.visits(state)))?;
    }
    table.flush()
}

/// V, in a row for each state that the agent can take a step from.
pub fn state_values(world: &World, v: impl Fn(State) -> f64, out: &mut dyn Write) -> io::Result<()> {
    let columns = StateColumns::new(world);
    let mut table = table(out, &format!("{},v", columns.header("")))?;
    for state in world.live_states() {
        table.serialize((columns.of(state), v(state)))?;
    }
    table.flush()
}

/// A number for each action, in a row for each state that the agent can take a step from.
pub fn action_values<Row: Serialize>(
    world: &World,
    values: impl Fn(State) -> Row,
    out: &mut dyn Write,
) -> io::Result<()> {
    let columns = StateColumns::new(world);
    let mut table = table(out, &format!("{},{}", columns.header(""), action_header(world)))?;
    for state in world.live_states() {
        table.serialize((columns.of(state), values(state)))?;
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
