//! The rules of one step, worked out for every cell and direction.

use std::collections::BTreeMap;

use super::Grid;
use crate::grid::Direction;
use crate::level::{Effect, Flaw, Role, Rules, Slip, Tile, Trigger};
use crate::mdp::State;
use crate::world::{Builder, Chances, Hub, Link, Transition, World};

impl World {
    /// Compiles a level's rules, or says why they make no world.
    pub fn new(rules: &Rules) -> Result<Self, Flaw> {
        rules.check()?;
        Ok(compile(rules))
    }
}

struct Compiler<'a> {
    rules: &'a Rules,
    /// The tile and role of each character, and the node that its effect leads to.
    kinds: Vec<(Tile, Role, Option<Link>)>,
    /// Each cell's entry in `kinds`.
    kind_of: Vec<u32>,
    /// How many free cells lie in each direction, so that a strong wind costs no more than a weak one.
    clearance: Vec<[u16; 4]>,
}

/// Each cell is a state, with a transition for each direction.
fn compile(rules: &Rules) -> World {
    let legend = rules.legend();
    let symbols: Vec<char> = legend.keys().copied().collect();
    let kind_of: Vec<u32> = rules.map.iter().map(|symbol| symbols.partition_point(|s| s < symbol) as u32).collect();
    let tiles: Vec<(Tile, Role)> = legend.into_values().collect();
    let roles: Vec<Role> = kind_of.iter().map(|&kind| tiles[kind as usize].1).collect();

    let mut hub_of = BTreeMap::new();
    for (tile, _) in &tiles {
        if let Some(Effect::Teleport(target)) = tile.effect {
            let next_hub = hub_of.len() + 1;
            hub_of.entry(target).or_insert(next_hub);
        }
    }
    let mut hubs = vec![Vec::new(); hub_of.len() + 1];
    for (state, symbol) in rules.map.iter().enumerate() {
        let starts = tiles[kind_of[state] as usize].0.start.then_some(0);
        starts.iter().chain(hub_of.get(symbol)).for_each(|&hub| hubs[hub].push(state as u32));
    }
    let link_to = |hub: usize| match hubs[hub].as_slice() {
        &[only] => Link::to(only as State),
        _ => Link::to(rules.map.len() + hub).with(Link::TO_HUB, true),
    };
    let destination = |tile: &Tile| match tile.effect? {
        Effect::End => None,
        Effect::Restart => Some(link_to(0)),
        Effect::Teleport(target) => Some(link_to(hub_of[&target])),
    };
    let kinds = tiles.iter().map(|&(tile, role)| (tile, role, destination(&tile))).collect();
    let compiler = Compiler { rules, kinds, kind_of, clearance: clearance(rules, &roles) };

    let mut builder = Builder::default();
    builder.chances.push(slip_chances(rules.slip));
    for state in 0..rules.map.len() {
        builder.add_state(0, &Direction::ALL.map(|direction| compiler.step(state, direction)));
    }
    builder.hubs = hubs.into_iter().map(Hub::even).collect();
    builder.usual_reward = rules.step_reward;
    builder.has_ending = tiles.iter().any(|(tile, _)| tile.effect == Some(Effect::End));
    drop(compiler);
    builder.build(Grid { rules: rules.clone(), roles })
}

/// The chance that each action goes in each direction.
fn slip_chances(slip: Option<Slip>) -> Chances {
    let turns = Slip::turns(slip);
    let from = |aim: Direction| (0..turns.len()).map(|turn| (aim.turned(turn).index(), turns[turn])).collect();
    Chances::new(Direction::ALL.len(), &Direction::ALL.map(from))
}

fn clearance(rules: &Rules, roles: &[Role]) -> Vec<[u16; 4]> {
    let width = rules.size.width;
    let mut free = vec![[0; 4]; roles.len()];
    let mut extend = |state: State, from: State, direction: Direction| {
        if roles[from] != Role::Wall {
            free[state][direction.index()] = free[from][direction.index()] + 1;
        }
    };
    for state in 0..roles.len() {
        let mirrored = roles.len() - 1 - state;
        if state >= width {
            extend(state, state - width, Direction::Up);
            extend(mirrored, mirrored + width, Direction::Down);
        }
        if state % width > 0 {
            extend(state, state - 1, Direction::Left);
            extend(mirrored, mirrored + 1, Direction::Right);
        }
    }
    free
}

impl Compiler<'_> {
    fn tile(&self, state: State) -> &Tile {
        &self.kinds[self.kind_of[state] as usize].0
    }

    fn step(&self, state: State, direction: Direction) -> Transition {
        let here = self.tile(state);
        let leaving = here.reward_on(Trigger::Leave);
        let found = |reward: Option<f64>| reward > Some(0.0);
        if here.effect_on(Trigger::Leave).is_some() {
            let link = self.effect_of(state).with(Link::REWARDS, found(leaving)).with(Link::IGNORES_ACTION, true);
            return Transition::new(leaving.unwrap_or(self.rules.step_reward), link, state);
        }

        let (landing, stopped) = self.travel(state, direction);
        let entered = Some(self.tile(landing)).filter(|_| landing != state);
        let entering = entered.and_then(|tile| tile.reward_on(Trigger::Enter));
        let link = match entered.and_then(|tile| tile.effect_on(Trigger::Enter)) {
            Some(_) => self.effect_of(landing),
            None => Link::to(landing),
        };
        let bump = self.rules.bump_reward.filter(|_| stopped && landing == state);
        let tiles_pay = [leaving, entering].into_iter().flatten().reduce(|a, b| a + b);
        let reward = tiles_pay.or(bump).unwrap_or(self.rules.step_reward);
        Transition::new(reward, link.with(Link::REWARDS, found(leaving) || found(entering)), landing)
    }

    /// Where the effect of this cell's tile leads.
    fn effect_of(&self, state: State) -> Link {
        let (_, role, destination) = self.kinds[self.kind_of[state] as usize];
        let ending = Link::to(state).with(Link::ENDS, true).with(Link::SUCCEEDS | Link::REWARDS, role == Role::Goal);
        destination.unwrap_or(ending)
    }

    /// Adds the direction to the wind, and goes across the wind and then along it. Also says if something stopped it.
    fn travel(&self, state: State, direction: Direction) -> (State, bool) {
        let (downwind, strength) = self.tile(state).wind.map_or((direction, 0), |wind| wind.push());
        let strength = strength as usize;
        let legs = match direction {
            _ if direction == downwind => [(direction, 0), (downwind, strength + 1)],
            _ if direction == downwind.turned(1) && strength > 0 => [(direction, 0), (downwind, strength - 1)],
            _ => [(direction, 1), (downwind, strength)],
        };
        legs.into_iter().fold((state, false), |(at, stopped), (heading, wanted)| {
            let distance = wanted.min(self.clearance[at][heading.index()].into());
            let (down, right) = heading.offset();
            let stride = down * self.rules.size.width as isize + right;
            (at.wrapping_add_signed(stride * distance as isize), stopped || distance < wanted)
        })
    }
}
