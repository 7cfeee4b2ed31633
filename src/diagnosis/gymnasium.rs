//! The level that one of Gymnasium's worlds is: a lake, the cliff or Taxi. It must have the very outcomes of `P`.

use std::collections::BTreeMap;

use crate::grading::Numbering;
use crate::level::{Level, Slip, builtin};
use crate::mdp::{Action, Shape, State};
use crate::words::{counted, number, percent};
use crate::world::{Entry, Table, World};

/// Chances may have been written in single precision.
const TOLERANCE: f64 = 1e-6;

/// The chance of each next state, reward in bits, and whether the episode ends.
type Distribution = BTreeMap<(Option<usize>, u64, bool), f64>;

/// The level of a table, or why there is none. `map` is a lake's `desc`.
pub(super) fn level_of(table: &Table, shape: Shape, map: Option<&[String]>) -> Result<Level, String> {
    let mut level = match (shape.states, shape.actions, map) {
        (500, 6, _) => built_in("taxi", None),
        (_, 4, Some(map)) => lake(table, map),
        (48, 4, None) => built_in("cliff", Some("up,right,down,left")),
        (states, actions, _) => Err(format!(
            "a world of {} and {} has no map that I know. I can draw Gymnasium's lakes, its cliff and its Taxi, and \
             qgrid's own levels",
            counted(states as u64, "state"),
            counted(actions as u64, "action")
        )),
    }?;
    // What the built-in level says to watch for is of qgrid's own agent.
    level.about.clear();
    level.rules.slip = Candidate::new(&level, table)?.slip();
    Candidate::new(&level, table)?.difference().map_or(Ok(level), Err)
}

fn built_in(name: &str, actions: Option<&str>) -> Result<Level, String> {
    let (text, actions) = (builtin::named(name).map_or("", |level| level.text), actions.map(str::parse).transpose()?);
    Level::parse(text, name).and_then(|level| level.with_actions(actions.as_ref(), name)).map_err(|error| error.message)
}

/// A lake that does not slip, with the rewards of the table.
fn lake(table: &Table, map: &[String]) -> Result<Level, String> {
    // To Gymnasium, any other letter is ice.
    let plain = |row: &String| row.chars().map(|cell| if "SHG".contains(cell) { cell } else { 'F' }).collect();
    let rows: Vec<String> = map.iter().map(plain).collect();
    let (cells, states) = (rows.concat().into_bytes(), table.outcomes.len());
    if cells.len() != states {
        let (cells, states) = (counted(cells.len() as u64, "cell"), counted(states as u64, "state"));
        return Err(format!("its map has {cells}, but its `P` has {states}"));
    }
    let [goal, hole, ice] = [&b"G"[..], b"H", b"SF"].map(|letters| {
        let from_ice = table.outcomes.iter().zip(&cells).filter(|(_, cell)| b"SF".contains(cell));
        let mut entries = from_ice.flat_map(|(actions, _)| actions.iter().flatten());
        entries.find(|entry| entry.chance > 0.0 && letters.contains(&cells[entry.next])).map(|entry| entry.reward)
    });
    let (goal, hole, ice) = (goal.unwrap_or(1.0), hole.unwrap_or(0.0), ice.unwrap_or(0.0));
    let rows: String = rows.iter().map(|row| format!("        {row:?},\n")).collect();
    let text = format!(
        "(
    name: \"Frozen lake\",
    map: [
{rows}    ],
    tiles: {{
        'F': (),
        'H': (reward: {hole:?}, effect: End),
        'G': (reward: {goal:?}, effect: End),
    }},
    actions: [Left, Down, Right, Up],
    step_reward: {ice:?},
    learning: (gamma: 0.99),
)
"
    );
    Level::parse(&text, "lake.ron").map_err(|error| format!("its map makes no level: {}", error.message))
}

/// A level's world, beside the table that it may equal.
struct Candidate<'a> {
    name: &'a str,
    world: World,
    /// By the world's state, its row of the table.
    numbers: Vec<usize>,
    table: &'a Table,
}

impl<'a> Candidate<'a> {
    fn new(level: &'a Level, table: &'a Table) -> Result<Self, String> {
        let world = World::new(&level.rules).map_err(|flaw| format!("its map makes no level: {flaw}"))?;
        Ok(Self { name: &level.name, numbers: Numbering::usual(&world).numbers(&world), world, table })
    }

    fn pairs(&self) -> impl Iterator<Item = (State, Action)> {
        self.world.live_states().flat_map(|state| self.world.all_actions().iter().map(move |action| (state, action)))
    }

    /// What comes of an action in the world, and in the table.
    fn distributions(&self, (state, action): (State, Action)) -> [Distribution; 2] {
        let own = self.world.outcomes(state, action).map(|(chance, outcome)| Entry {
            chance,
            next: self.numbers[outcome.next],
            reward: outcome.reward,
            ends: outcome.link.ends(),
        });
        [self.merged(own), self.merged(self.table.outcomes[self.numbers[state]][action.index()].iter().copied())]
    }

    fn merged(&self, entries: impl Iterator<Item = Entry>) -> Distribution {
        let mut merged = Distribution::new();
        for Entry { chance, next, reward, ends } in entries.filter(|entry| entry.chance > TOLERANCE) {
            // A level has no state for a passenger who was delivered. Adding zero turns -0 into 0.
            let next = Some(next).filter(|_| !ends || !self.world.grid().has_facts());
            *merged.entry((next, (reward + 0.0).to_bits(), ends)).or_default() += chance;
        }
        merged
    }

    /// The table's slip, for a world that has none. Beside an edge a slip may lead to the same place as the action, so
    /// the least chance of that place is the chance of not slipping.
    fn slip(&self) -> Option<Slip> {
        let chance_as_meant = |pair| {
            let [meant, given] = self.distributions(pair);
            meant.keys().filter_map(|outcome| given.get(outcome)).sum::<f64>()
        };
        // A table that differs in some other way would otherwise seem always to slip.
        let chances = self.pairs().filter(|&pair| self.distributions(pair)[1].len() > 1).map(chance_as_meant);
        let slip = 1.0 - chances.fold(1.0, f64::min);
        (slip > TOLERANCE).then(|| Slip::Sideways((slip * 1e15).round() / 1e15))
    }

    /// The first thing in which the two differ.
    fn difference(&self) -> Option<String> {
        let is_near = |a: f64, b: f64| (a - b).abs() <= 10.0 * TOLERANCE;
        let of_pair = |pair @ (state, action): (State, Action)| {
            let [own, given] = self.distributions(pair);
            let is_same = own.keys().eq(given.keys()) && own.values().zip(given.values()).all(|(a, b)| is_near(*a, *b));
            (!is_same).then(|| {
                let (state, action, given, own) = (self.numbers[state], action.index(), words(&given), words(&own));
                format!("P[{state}][{action}] is {given}, where the level would give {own}")
            })
        };
        let share = 1.0 / self.world.starts().len() as f64;
        let starts_alike = self.world.starts().all(|start| is_near(self.table.starts[self.numbers[start]], share));
        let of_starts = (!starts_alike).then(|| "its episodes begin in other states".into());
        Some(format!("it is not the level {}: {}", self.name, self.pairs().find_map(of_pair).or(of_starts)?))
    }
}

fn words(distribution: &Distribution) -> String {
    let outcomes = distribution.iter().take(4).map(|(&(next, reward, ends), &chance)| {
        let place =
            next.map_or("the end".into(), |next| format!("state {next}{}", if ends { " (an end)" } else { "" }));
        format!("{} to {place} for {}", percent(chance), number(f64::from_bits(reward)))
    });
    Vec::from_iter(outcomes).join(" and ")
}
