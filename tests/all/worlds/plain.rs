//! The manual's rules, a search and value iteration, all written as plainly as can be and with none of qgrid's code.

use std::collections::{BTreeMap, BTreeSet};

/// A row and a column, or a step down and to the right.
pub type Pair = (i32, i32);

pub const MOVES: [(&str, Pair); 8] = [
    ("Up", (-1, 0)),
    ("Down", (1, 0)),
    ("Left", (0, -1)),
    ("Right", (0, 1)),
    ("UpLeft", (-1, -1)),
    ("UpRight", (-1, 1)),
    ("DownLeft", (1, -1)),
    ("DownRight", (1, 1)),
];

fn offset(name: &str) -> Option<Pair> {
    MOVES.iter().find(|it| it.0 == name).map(|it| it.1)
}

fn add(cell: Pair, step: Pair) -> Pair {
    (cell.0 + step.0, cell.1 + step.1)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    None,
    Sideways(f64),
    Anywhere(f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effect {
    #[default]
    None,
    End,
    Restart,
    Teleport(char),
}

#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub reward: Option<f64>,
    pub effect: Effect,
    pub on_leaving: bool,
    pub wind: Option<(&'static str, i32)>,
    pub gusty: bool,
    pub slip: Option<Slip>,
    pub fence: Vec<&'static str>,
    pub once: bool,
    pub gives: Option<&'static str>,
    pub needs: Option<&'static str>,
}

pub const DELIVERY_REWARD: f64 = 20.0;
pub const MISTAKE_REWARD: f64 = -10.0;

/// A level. `S` marks its starts.
pub struct Rules {
    /// Each map, with the step from which it is in force.
    pub maps: Vec<(u64, Vec<Vec<char>>)>,
    pub tiles: BTreeMap<char, Tile>,
    pub actions: Vec<&'static str>,
    pub stops: &'static str,
    pub slip: Slip,
    pub step_reward: f64,
    pub bump_reward: f64,
    pub gamma: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub cell: Pair,
    pub items: BTreeSet<String>,
    pub used: BTreeSet<Pair>,
    /// The passenger's stop unless they are aboard, and their destination.
    pub ride: Option<(Option<char>, char)>,
}

/// A chance, a reward, and the next state unless the episode ends.
type Outcome = (f64, f64, Option<State>);

/// The rules under one of the maps.
pub struct Map<'a> {
    pub rules: &'a Rules,
    pub rows: &'a [Vec<char>],
}

impl Map<'_> {
    /// Beyond the edge there is wall.
    fn symbol(&self, (row, col): Pair) -> char {
        *self.rows.get(row as usize).and_then(|row| row.get(col as usize)).unwrap_or(&'#')
    }

    fn tile(&self, state: &State, cell: Pair) -> Tile {
        let written = self.rules.tiles.get(&self.symbol(cell));
        written.filter(|tile| !(tile.once && state.used.contains(&cell))).cloned().unwrap_or_default()
    }

    fn is_wall(&self, state: &State, cell: Pair) -> bool {
        self.symbol(cell) == '#' || self.tile(state, cell).needs.is_some_and(|item| !state.items.contains(item))
    }

    fn is_fenced(&self, state: &State, cell: Pair, step: Pair) -> bool {
        let has = |cell, side| self.tile(state, cell).fence.iter().any(|name| offset(name) == Some(side));
        has(cell, step) || has(add(cell, step), (-step.0, -step.1))
    }

    /// The same facts on each cell that has this character.
    fn on_each(&self, symbol: char, state: &State) -> Vec<State> {
        let cells =
            (0..self.rows.len() as i32).flat_map(|row| (0..self.rows[0].len() as i32).map(move |col| (row, col)));
        cells.filter(|&cell| self.symbol(cell) == symbol).map(|cell| State { cell, ..state.clone() }).collect()
    }

    pub fn starts(&self) -> Vec<State> {
        let stops = || self.rules.stops.chars();
        let rides = stops().flat_map(|at| stops().filter(move |&to| to != at).map(move |to| Some((Some(at), to))));
        let rides: Vec<_> = if self.rules.stops.is_empty() { vec![None] } else { rides.collect() };
        rides.into_iter().flat_map(|ride| self.on_each('S', &State { ride, ..State::default() })).collect()
    }

    /// Where an agent may be once this map has come into force.
    pub fn after_change(&self, state: &State) -> Vec<State> {
        let tile = self.tile(state, state.cell);
        let cannot_stay = self.is_wall(state, state.cell) || (tile.effect != Effect::None && !tile.on_leaving);
        if cannot_stay { self.on_each('S', state) } else { vec![state.clone()] }
    }

    fn apply(&self, effect: Effect, reward: f64, state: State) -> Vec<Outcome> {
        let next = match effect {
            Effect::End => return vec![(1.0, reward, None)],
            Effect::None => vec![state],
            Effect::Restart => self.on_each('S', &state),
            Effect::Teleport(target) => self.on_each(target, &state),
        };
        next.iter().map(|state| (1.0 / next.len() as f64, reward, Some(state.clone()))).collect()
    }

    /// The directions that an action may turn into, and their chances.
    fn slips(&self, slip: Slip, action: &str) -> Vec<(f64, Pair)> {
        let Some(aim @ (down, right)) = offset(action) else { return vec![(1.0, (0, 0))] };
        let others = self.rules.actions.iter().filter_map(|name| offset(name)).filter(|&other| other != aim);
        let (chance, others) = match slip {
            Slip::None => (0.0, Vec::new()),
            Slip::Sideways(chance) => (chance, vec![(right, -down), (-right, down)]),
            Slip::Anywhere(chance) => (chance, others.collect()),
        };
        let astray = others.iter().map(|&other| (chance / others.len() as f64, other));
        astray.chain([(if others.is_empty() { 1.0 } else { 1.0 - chance }, aim)]).filter(|it| it.0 > 0.0).collect()
    }

    /// Where a move ends, and whether anything stopped it.
    fn travel(&self, state: &State, step: Pair, wind: Pair, strength: i32) -> (Pair, bool) {
        let (mut cell, mut is_stopped) = (state.cell, false);
        let (vertical, level) = ((step.0 + wind.0 * strength, 0), (0, step.1 + wind.1 * strength));
        if wind == (0, 0) && step.0 != 0 && step.1 != 0 {
            let is_fenced =
                |first, second| self.is_fenced(state, cell, first) || self.is_fenced(state, add(cell, first), second);
            let is_shut =
                self.is_wall(state, add(cell, step)) || (is_fenced(vertical, level) && is_fenced(level, vertical));
            return if is_shut { (cell, true) } else { (add(cell, step), false) };
        }
        for (down, right) in if wind.0 != 0 { [level, vertical] } else { [vertical, level] } {
            let unit = (down.signum(), right.signum());
            for _ in 0..(down + right).abs() {
                match self.is_wall(state, add(cell, unit)) || self.is_fenced(state, cell, unit) {
                    true => is_stopped = true,
                    false => cell = add(cell, unit),
                }
            }
        }
        (cell, is_stopped)
    }

    fn pick_up_or_drop_off(&self, mut state: State, action: &str) -> Outcome {
        let (here, step_reward) = (self.symbol(state.cell), self.rules.step_reward);
        state.ride = match (action, state.ride) {
            (_, None) => None,
            ("PickUp", Some((Some(at), to))) if at == here => Some((None, to)),
            ("DropOff", Some((None, to))) if to == here => return (1.0, DELIVERY_REWARD, None),
            ("DropOff", Some((None, to))) if self.rules.stops.contains(here) => Some((Some(here), to)),
            _ => return (1.0, MISTAKE_REWARD, Some(state)),
        };
        (1.0, step_reward, Some(state))
    }

    pub fn outcomes(&self, state: &State, action: &str) -> Vec<Outcome> {
        let act = |tile: &Tile, state: &mut State| {
            state.items.extend(tile.gives.map(String::from));
            state.used.extend(tile.once.then_some(state.cell));
        };
        let (here, mut left) = (self.tile(state, state.cell), state.clone());
        let leaving_reward = here.reward.filter(|_| here.on_leaving);
        if here.on_leaving {
            act(&here, &mut left);
            if here.effect != Effect::None {
                return self.apply(here.effect, leaving_reward.unwrap_or(self.rules.step_reward), left);
            }
        }
        if ["PickUp", "DropOff"].contains(&action) {
            let (chance, reward, next) = self.pick_up_or_drop_off(left, action);
            let is_plain = reward == self.rules.step_reward;
            return vec![(
                chance,
                leaving_reward.map_or(reward, |paid| if is_plain { paid } else { paid + reward }),
                next,
            )];
        }
        let (towards, strength) = here.wind.map_or(((0, 0), 0), |(name, strength)| (offset(name).unwrap(), strength));
        let strengths = if here.gusty { vec![strength - 1, strength, strength + 1] } else { vec![strength] };
        let mut outcomes = Vec::new();
        for (chance, step) in self.slips(here.slip.unwrap_or(self.rules.slip), action) {
            for strength in &strengths {
                let (cell, is_stopped) = self.travel(state, step, towards, *strength);
                let (has_moved, mut next) = (cell != state.cell, State { cell, ..left.clone() });
                let entered = Some(self.tile(state, cell)).filter(|it| has_moved && !it.on_leaving).unwrap_or_default();
                act(&entered, &mut next);
                let usual = if is_stopped && !has_moved { self.rules.bump_reward } else { self.rules.step_reward };
                let reward = leaving_reward.into_iter().chain(entered.reward).reduce(|a, b| a + b).unwrap_or(usual);
                let share = chance / strengths.len() as f64;
                outcomes
                    .extend(self.apply(entered.effect, reward, next).into_iter().map(|it| (share * it.0, it.1, it.2)));
            }
        }
        outcomes
    }

    /// These states, and all that steps lead to from them.
    pub fn search(&self, mut to_do: Vec<State>) -> BTreeSet<State> {
        let mut found = BTreeSet::new();
        while let Some(state) = to_do.pop() {
            if found.insert(state.clone()) {
                let outcomes = self.rules.actions.iter().flat_map(|action| self.outcomes(&state, action));
                to_do.extend(outcomes.filter_map(|outcome| outcome.2));
            }
        }
        found
    }

    /// Q* by value iteration, on states that no step leads out of.
    pub fn action_values(&self, states: &BTreeSet<State>) -> BTreeMap<State, Vec<f64>> {
        let states = Vec::from_iter(states.iter().cloned());
        let numbered =
            |(chance, reward, next): Outcome| (chance, reward, next.map(|it| states.binary_search(&it).unwrap()));
        let of_action = |state, action| Vec::from_iter(self.outcomes(state, action).into_iter().map(numbered));
        let table: Vec<Vec<_>> = states
            .iter()
            .map(|state| self.rules.actions.iter().map(|action| of_action(state, action)).collect())
            .collect();
        let mut v = vec![0.0; states.len()];
        let q = |v: &[f64], outcomes: &Vec<(f64, f64, Option<usize>)>| -> f64 {
            outcomes.iter().map(|(p, r, next)| p * (r + next.map_or(0.0, |next| self.rules.gamma * v[next]))).sum()
        };
        // Enough sweeps to shrink any error by a factor of 10¹¹.
        for _ in 0..(1e-11f64.ln() / self.rules.gamma.ln()) as usize {
            v = table.iter().map(|actions| actions.iter().map(|it| q(&v, it)).fold(f64::MIN, f64::max)).collect();
        }
        states.iter().cloned().zip(table.iter().map(|actions| actions.iter().map(|it| q(&v, it)).collect())).collect()
    }
}
