//! The table itself: making it, reading it, and taking a step in it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::sample::Sampler;
use super::{Chances, Hub, Layout, Link, Lists, Outcome, Row, Transition};
use crate::mdp::{Action, ActionSet, Shape, State};
use crate::random::{Generator, Uniform};

/// A world that can be stepped through and solved. Its nodes are its states, and after them its hubs.
#[derive(Debug)]
pub struct World {
    /// Those of every state, one state after the other.
    transitions: Vec<Transition>,
    /// A copy of their links, packed to fit the cache: a step cannot begin until the last one's link is read.
    links: Vec<Link>,
    states: usize,
    /// By state. It is empty if all states share their chances, since a row's place is then a multiple of its length.
    index: Vec<RowIndex>,
    chances: Vec<Chances>,
    /// The first is the distribution of the starts.
    hubs: Vec<Hub>,
    actions: usize,
    sampler: Sampler,
    usual_reward: f64,
    has_ending: bool,
    /// Whether the agent can ever take a step from each state, or pass through each hub.
    live: Vec<bool>,
    layout: Box<dyn Layout>,
    /// The worlds that take its place during a run, each from a count of steps on.
    pub(super) changes: Vec<(u64, Arc<World>)>,
    /// See [`Builder::displaced`].
    pub(super) displaced: Vec<(State, usize)>,
    /// Only searches need it, so a world that is only trained on never pays for it. It is boxed so that `World`
    /// itself has no interior mutability, and the compiler need not read its fields again after each call.
    predecessors: Box<OnceLock<Lists<u32>>>,
}

/// Where a state's transitions begin, and which chances they have.
#[derive(Clone, Copy, Debug, PartialEq)]
struct RowIndex {
    first: u32,
    chances: u32,
}

/// Collects the states of a world.
#[derive(Default)]
pub(crate) struct Builder {
    transitions: Vec<Transition>,
    index: Vec<RowIndex>,
    /// The tables that states can share, all for the same number of actions.
    pub chances: Vec<Chances>,
    /// The distribution of the starts, and any others that links lead to.
    pub hubs: Vec<Hub>,
    /// See [`World::usual_reward`].
    pub usual_reward: f64,
    /// See [`World::has_ending`].
    pub has_ending: bool,
    /// For a world that takes the place of another: the states in which the agent may be then, and can stay.
    pub inherited: Vec<State>,
    /// The states in which it cannot stay, in order, each with the node that it is put on.
    pub displaced: Vec<(State, usize)>,
}

impl Builder {
    /// Adds the next state, with the number of its chances.
    pub fn add_state(&mut self, chances: usize, transitions: &[Transition]) {
        assert_eq!(transitions.len(), self.chances[chances].transitions());
        self.index.push(RowIndex { first: self.transitions.len() as u32, chances: chances as u32 });
        self.transitions.extend_from_slice(transitions);
    }

    pub fn build(self, layout: impl Layout) -> World {
        let Self { transitions, index, chances, hubs, usual_reward, has_ending, inherited, displaced } = self;
        let states = index.len();
        let index = Some(index).filter(|_| chances.len() > 1).unwrap_or_default();
        let mut world = World {
            actions: chances[0].actions(),
            sampler: Sampler::new(&chances),
            live: Vec::new(),
            layout: Box::new(layout),
            changes: Vec::new(),
            displaced,
            predecessors: Box::default(),
            links: transitions.iter().map(|it| it.link).collect(),
            transitions,
            states,
            index,
            chances,
            hubs,
            usual_reward,
            has_ending,
        };
        let roots = [world.start_node()].into_iter().chain(inherited).chain(world.displaced.iter().map(|it| it.1));
        world.live = world.reached_from(roots, |_| world.all_actions());
        world
    }
}

impl World {
    /// Takes a step. `noise` decides the transition; `rng` is only drawn from where that leads to a hub.
    #[inline(always)]
    pub fn step(&self, state: State, action: Action, noise: Uniform, rng: &mut Generator) -> Outcome {
        let (first, number) = match self.sampler.sample(action, noise) {
            Some(number) => (state * self.actions, number),
            None => self.sample_by_state(state, action, noise),
        };
        let (link, transition) = (self.links[first + number], &self.transitions[first + number]);
        let mut next = link.node();
        if link.is_to_hub() {
            std::hint::cold_path();
            next = self.hubs[next - self.states()].sample(rng);
        }
        Outcome { link, ..Outcome::new(if link.ignores_action() { action.index() } else { number }, transition, next) }
    }

    /// Where the state's transitions begin, and the number of the one that is taken.
    #[inline(always)]
    fn sample_by_state(&self, state: State, action: Action, noise: Uniform) -> (usize, usize) {
        std::hint::cold_path();
        let (first, chances) = self.locate(&self.chances, state);
        (first, chances.sample(action, noise))
    }

    /// Where a state's transitions begin, and its chances.
    #[inline(always)]
    fn locate<'a>(&self, chances: &'a [Chances], state: State) -> (usize, &'a Chances) {
        match chances {
            [only] => (state * only.transitions(), only),
            _ => (self.index[state].first as usize, &chances[self.index[state].chances as usize]),
        }
    }

    /// Picks the state that an episode begins in.
    #[inline(always)]
    pub fn start(&self, rng: &mut Generator) -> State {
        self.hubs[0].sample(rng)
    }

    /// p(s′, r | s, a): each outcome of an action, with its chance. Those that share a next state are not merged.
    pub fn outcomes(&self, state: State, action: Action) -> impl Iterator<Item = (f64, Outcome)> {
        let row = self.row(state);
        let is_decided = row.intended(action).link.ignores_action();
        let branches = row.chances.branches[action.index()].iter().filter(move |_| !is_decided);
        let branches = branches.map(|branch| (branch.transition as usize, branch.chance));
        branches.chain(is_decided.then_some((action.index(), 1.0))).flat_map(move |(number, chance)| {
            let transition = &row.transitions[number];
            let hub = self.hub(transition.link.node());
            let direct = hub.is_none().then_some((transition.link.node(), 1.0));
            let states = hub.into_iter().flat_map(Hub::chances).chain(direct);
            states.map(move |(next, share)| (chance * share, Outcome::new(number, transition, next)))
        })
    }

    /// All that can follow a state.
    #[inline(always)]
    pub fn row(&self, state: State) -> Row<'_> {
        self.row_under(&self.chances, state)
    }

    /// A row with other chances, which stand in for those of [`World::chances`] one for one.
    #[inline(always)]
    pub(crate) fn row_under<'a>(&'a self, chances: &'a [Chances], state: State) -> Row<'a> {
        let (first, chances) = self.locate(chances, state);
        Row { transitions: &self.transitions[first..][..chances.transitions()], chances }
    }

    pub(crate) fn chances(&self) -> &[Chances] {
        &self.chances
    }

    /// What its states and actions stand for.
    pub fn layout(&self) -> &dyn Layout {
        &*self.layout
    }

    /// The number of states.
    #[inline(always)]
    pub fn states(&self) -> usize {
        self.states
    }

    /// The number of cells of its map, or if it has none, of its states. It decides the automatic step limit.
    pub fn places(&self) -> usize {
        self.layout.places().unwrap_or(self.states)
    }

    /// The number of actions, which every state has.
    #[inline(always)]
    pub fn actions(&self) -> usize {
        self.actions
    }

    /// The numbers of states and actions.
    pub fn shape(&self) -> Shape {
        Shape { states: self.states(), actions: self.actions }
    }

    /// Every action.
    #[inline(always)]
    pub fn all_actions(&self) -> ActionSet {
        ActionSet::all(self.actions)
    }

    /// The states that episodes begin in.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = State> + Clone {
        self.hubs[0].states().iter().map(|&start| start as State)
    }

    /// The expectation of a value of the state that an episode begins in.
    pub fn mean_over_starts(&self, value: impl Fn(State) -> f64) -> f64 {
        self.hubs[0].mean(value)
    }

    /// Whether the agent can ever take a step from this state.
    #[inline(always)]
    pub fn is_live(&self, state: State) -> bool {
        self.live[state]
    }

    /// The states that the agent can ever take a step from.
    pub fn live_states(&self) -> impl DoubleEndedIterator<Item = State> + Clone {
        (0..self.states()).filter(|&state| self.live[state])
    }

    /// What an ordinary step pays.
    pub fn usual_reward(&self) -> f64 {
        self.usual_reward
    }

    /// Whether anything ends an episode. If nothing does, the task is a continuing one.
    pub fn has_ending(&self) -> bool {
        self.has_ending
    }

    /// Whether an action can take more than one transition.
    pub fn can_slip(&self) -> bool {
        self.chances.iter().any(Chances::is_stochastic)
    }

    /// Whether an action can have more than one outcome, by a slip or at a hub.
    pub fn is_random(&self) -> bool {
        let to_hub = |state: State| self.row(state).transitions.iter().any(|it| it.link.is_to_hub());
        self.can_slip() || self.live_states().any(to_hub)
    }

    /// The number of states and hubs.
    pub(crate) fn nodes(&self) -> usize {
        self.states() + self.hubs.len()
    }

    /// The live states, then the hubs that can be passed through.
    pub(crate) fn live_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes()).filter(|&node| self.live[node])
    }

    /// The hub whose states are the starts.
    pub(crate) fn start_node(&self) -> usize {
        self.states()
    }

    /// The hub that a node is, unless it is a state.
    #[inline(always)]
    pub(crate) fn hub(&self, node: usize) -> Option<&Hub> {
        node.checked_sub(self.states()).map(|hub| &self.hubs[hub])
    }

    /// Whether a node is a hub of too many states to be averaged again whenever one of them changes.
    #[inline]
    pub(crate) fn is_large_hub(&self, node: usize) -> bool {
        self.hub(node).is_some_and(|hub| hub.states().len() > 16)
    }

    /// Visits the nodes that can follow a node under a policy. An ending leads to none.
    #[inline(always)]
    pub(crate) fn each_successor(
        &self,
        node: usize,
        policy: impl Fn(State) -> ActionSet,
        mut visit: impl FnMut(usize),
    ) {
        match self.hub(node) {
            Some(hub) => hub.states().iter().for_each(|&state| visit(state as usize)),
            None => {
                let onward = self.row(node).possible(policy(node)).filter(|it| !it.link.ends());
                onward.for_each(|it| visit(it.link.node()));
            }
        }
    }

    /// Which nodes a policy can lead to from the starts.
    pub(crate) fn reached(&self, policy: impl Fn(State) -> ActionSet) -> Vec<bool> {
        self.reached_from([self.start_node()].into_iter(), policy)
    }

    fn reached_from(&self, roots: impl Iterator<Item = usize>, policy: impl Fn(State) -> ActionSet) -> Vec<bool> {
        let mut reached = vec![false; self.nodes()];
        let mut open: VecDeque<_> = roots.filter(|&root| !std::mem::replace(&mut reached[root], true)).collect();
        while let Some(node) = open.pop_front() {
            self.each_successor(node, &policy, |next| {
                if !std::mem::replace(&mut reached[next], true) {
                    open.push_back(next);
                }
            });
        }
        reached
    }

    /// The live nodes that have a link to a node.
    #[inline(always)]
    pub(crate) fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        let predecessors = self.predecessors.get_or_init(|| {
            Lists::gather(self.nodes(), |add| {
                for node in self.live_nodes() {
                    self.each_successor(node, |_| self.all_actions(), |next| add(next, node as u32));
                }
            })
        });
        predecessors[node].iter().map(|&node| node as usize)
    }
}

/// Worlds are equal if their tables are, whatever their layouts.
impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        (&self.transitions, &self.index) == (&other.transitions, &other.index)
            && (&self.chances, &self.hubs) == (&other.chances, &other.hubs)
            && (&self.changes, &self.displaced) == (&other.changes, &other.displaced)
    }
}
