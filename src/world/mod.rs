//! A level's rules, compiled once into a table of outcomes. Sampling and solving read the same table.

mod compile;
mod reach;
mod turns;

use std::sync::OnceLock;

use rand::RngExt;

use reach::Predecessors;
pub(crate) use turns::Turns;

use crate::grid::{Action, Cell, Size, State};
use crate::level::{Flaw, Role, Rules, Trigger};
use crate::random::{Chance, Generator, Luck};

/// A world that can be stepped through and solved.
#[derive(Debug)]
pub struct World {
    rules: Rules,
    /// For each cell, what follows a move in each direction, once slip has had its say.
    links: Vec<[Link; 4]>,
    rewards: Vec<[f64; 4]>,
    /// The cell that each move comes down on, before that cell's tile acts.
    landings: Vec<[u32; 4]>,
    /// Sets of cells from which one is drawn: the starts, then the targets of teleports.
    ///
    /// A set is a node of its own, numbered after the cells. So a thousand traps that restart on a thousand starts
    /// make two thousand links, not a million.
    hubs: Vec<Vec<u32>>,
    pub(crate) turns: Turns,
    /// The chance of a turn of at least 1, 2 and 3, if anything slips.
    slips: Option<[Chance; 3]>,
    roles: Vec<Role>,
    /// Whether the agent can ever take a step from each cell, or pass through each hub.
    live: Vec<bool>,
    has_ending: bool,
    /// Only searches need it, so a world that is only trained on never pays for it. It is boxed so that the
    /// compiler may take the rest for constant.
    predecessors: Box<OnceLock<Predecessors>>,
}

/// Where a move leads and what kind of move it is, in 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    const NODE: u32 = (1 << 24) - 1;
    const ENDS: u32 = 1 << 24;
    const SUCCEEDS: u32 = 1 << 25;
    const REWARDS: u32 = 1 << 26;
    const TO_HUB: u32 = 1 << 27;
    const IGNORES_ACTION: u32 = 1 << 28;

    /// The cell or hub that it leads to.
    #[inline(always)]
    pub(crate) fn node(self) -> usize {
        (self.0 & Self::NODE) as usize
    }

    /// Whether it ends the episode.
    #[inline(always)]
    pub fn ends(self) -> bool {
        self.0 & Self::ENDS != 0
    }

    /// Whether it ends the episode on a goal.
    #[inline(always)]
    pub fn succeeds(self) -> bool {
        self.0 & Self::SUCCEEDS != 0
    }

    /// Whether it finds "the reward": a goal, or a tile that pays more than 0.
    #[inline(always)]
    pub fn rewards(self) -> bool {
        self.0 & Self::REWARDS != 0
    }

    /// Whether the tile being left decides it, whatever the action.
    #[inline(always)]
    pub fn ignores_action(self) -> bool {
        self.0 & Self::IGNORES_ACTION != 0
    }
}

/// What came of an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The direction after slip.
    pub moved: Action,
    /// What the step paid.
    pub reward: f64,
    /// The cell after any restart or teleport. After an ending it is the ending tile.
    pub next: State,
    /// What kind of move it was.
    pub link: Link,
}

impl World {
    /// Compiles the rules, or says why they make no world.
    pub fn new(rules: &Rules) -> Result<Self, Flaw> {
        rules.check()?;
        Ok(compile::compile(rules))
    }

    /// Takes a step. `luck` decides the slip; `rng` is only drawn from to pick among several starts or targets.
    #[inline(always)]
    pub fn step(&self, state: State, action: Action, luck: Luck, rng: &mut Generator) -> Outcome {
        let turn = self.slips.map_or(0, |slips| slips.map(|slip| usize::from(slip.fires(luck))).iter().sum());
        let direction = action.turned(turn);
        let link = self.link(state, direction);
        let next = if link.0 & Link::TO_HUB == 0 { link.node() } else { draw(self.hub(link.node()), rng) };
        let moved = if link.ignores_action() { action } else { direction };
        Outcome { moved, reward: self.reward(state, direction), next, link }
    }

    /// Picks the cell that an episode begins on.
    #[inline(always)]
    pub fn start(&self, rng: &mut Generator) -> State {
        match self.hubs[0].as_slice() {
            &[only] => only as State,
            several => draw(several, rng),
        }
    }

    /// Everything that an action can lead to, with its chance. Outcomes that share a cell are not merged.
    pub fn outcomes(&self, state: State, action: Action) -> impl Iterator<Item = (f64, Outcome)> {
        let turns = if self.link(state, action).ignores_action() { [1.0, 0.0, 0.0, 0.0] } else { self.turns.chances };
        (0..4).filter(move |&turn| turns[turn] > 0.0).flat_map(move |turn| {
            let moved = action.turned(turn);
            let (link, reward) = (self.link(state, moved), self.reward(state, moved));
            let hub = if link.0 & Link::TO_HUB == 0 { &[] } else { self.hub(link.node()) };
            let cells = hub.iter().map(|&cell| cell as State).chain(hub.is_empty().then_some(link.node()));
            cells.map(move |next| (turns[turn] / hub.len().max(1) as f64, Outcome { moved, reward, next, link }))
        })
    }

    /// The rules that it was compiled from.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The map's size.
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.rules.size
    }

    /// The number of cells.
    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.links.len()
    }

    /// Where a state is.
    pub fn cell(&self, state: State) -> Cell {
        self.size().cell(state)
    }

    /// The cells that episodes begin on.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = State> + Clone {
        self.hubs[0].iter().map(|&start| start as State)
    }

    /// Whether the agent can ever take a step from this cell.
    #[inline(always)]
    pub fn is_live(&self, state: State) -> bool {
        self.live[state]
    }

    /// Whether the agent could stand on a cell, if only some start led there.
    pub fn is_out_of_reach(&self, state: State) -> bool {
        let acts_on_entering = || self.rules.tiles[&self.rules.map[state]].effect_on(Trigger::Enter).is_some();
        !self.live[state] && self.roles[state] == Role::Floor && !acts_on_entering()
    }

    /// The cells that the agent can ever take a step from.
    pub fn live_states(&self) -> impl DoubleEndedIterator<Item = State> + Clone {
        (0..self.cells()).filter(|&state| self.live[state])
    }

    /// What a cell is.
    pub fn role(&self, state: State) -> Role {
        self.roles[state]
    }

    /// Whether any tile on the map ends an episode. If none does, the task is a continuing one.
    pub fn has_ending(&self) -> bool {
        self.has_ending
    }

    /// Whether an action can have more than one outcome.
    pub fn is_random(&self) -> bool {
        let to_hub = |state: State| self.links[state].iter().any(|link| link.0 & Link::TO_HUB != 0);
        self.turns.can_slip() || self.live_states().any(to_hub)
    }

    /// What follows a move in a direction.
    #[inline(always)]
    pub fn link(&self, state: State, direction: Action) -> Link {
        self.links[state][direction.index()]
    }

    /// What a move in a direction pays.
    #[inline(always)]
    pub fn reward(&self, state: State, direction: Action) -> f64 {
        self.rewards[state][direction.index()]
    }

    /// The cell that a move in a direction comes down on, before that cell's tile acts.
    pub fn landing(&self, state: State, direction: Action) -> State {
        self.landings[state][direction.index()] as State
    }

    /// The chance that an action goes in a direction.
    #[inline(always)]
    pub fn chance(&self, action: Action, direction: Action) -> f64 {
        self.turns.chance(action, direction)
    }

    /// Whether its tables have so many rows.
    #[inline(always)]
    pub(crate) fn has_rows(&self, rows: usize) -> bool {
        self.links.len() == rows && self.rewards.len() == rows
    }

    /// The number of cells and hubs.
    pub(crate) fn nodes(&self) -> usize {
        self.cells() + self.hubs.len()
    }

    /// The live cells, then the hubs that can be passed through.
    pub(crate) fn live_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes()).filter(|&node| self.live[node])
    }

    /// The hub whose cells are the starts.
    pub(crate) fn start_node(&self) -> usize {
        self.cells()
    }

    /// Whether a node is a hub of too many cells to be averaged again whenever one of them changes.
    pub(crate) fn is_large_hub(&self, node: usize) -> bool {
        self.hub(node).len() > 16
    }

    /// The cells of a hub, or none if the node is a cell.
    #[inline(always)]
    pub(crate) fn hub(&self, node: usize) -> &[u32] {
        node.checked_sub(self.cells()).map_or(&[], |hub| &self.hubs[hub])
    }
}

#[inline(always)]
fn draw(cells: &[u32], rng: &mut Generator) -> State {
    std::hint::cold_path();
    // Lending out a copy lets the run's own generator stay in registers.
    let mut lent = rng.clone();
    let cell = cells[lent.random_range(0..cells.len())];
    *rng = lent;
    cell as State
}
