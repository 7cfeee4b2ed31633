//! A policy or a Q-table, in a world's own numbering.

use serde::{Deserialize, Serialize};

use super::ReadError;
use super::numbering::Arrangement;
use crate::learn::QTable;
use crate::mdp::{Action, ActionSet, PerAction, Policy, State};
use crate::words::number;
use crate::world::World;

/// A policy to be graded, and the Q-table that it comes from if it has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    /// Of a Q-table, the greedy policy, which shares ties evenly. Where nothing was given, it takes every action.
    pub policy: Policy,
    /// The values, unless only a policy was given.
    pub q: Option<QTable>,
    /// Whether it gave its actions by name, so that their order cannot have been mistaken.
    pub names_actions: bool,
}

/// Numbers for a world's states, wherever they are kept.
pub(super) struct Entries<'a> {
    /// How many there are for a state: one, which is an action, or one for each action.
    pub width: usize,
    /// One of a state's numbers. It is NaN where there is none.
    pub get: &'a dyn Fn(State, usize) -> f64,
    /// The same for a message: where it is, and what is written there.
    pub cite: &'a dyn Fn(State, usize) -> String,
}

/// Whether a policy must say what to do in a state. On some tiles every action does the same.
pub(super) fn needs_choice(world: &World, state: State) -> bool {
    world.is_live(state) && !world.row(state).intended(Action::new(0)).link.ignores_action()
}

impl Submission {
    /// Takes an array whose last index runs fastest.
    ///
    /// A Q-table is states × actions, or height × width × actions. If every row is a distribution, it is taken for a
    /// policy's chances. A policy may also be one action's number for each state, in a list or as height × width.
    pub fn from_array(world: &World, shape: &[usize], numbers: &[f64]) -> Result<Self, ReadError> {
        if shape.iter().try_fold(1usize, |product, &length| product.checked_mul(length)) != Some(numbers.len()) {
            return Err(ReadError::new(format!("{} numbers do not fill the shape {shape:?}", numbers.len())));
        }
        let cite = |index: usize| if numbers[index].is_nan() { "NaN".into() } else { number(numbers[index]) };
        Self::of_array(world, shape, &|index| numbers[index], &cite)
    }

    /// Takes a Q-table of states × actions, one row after the other.
    pub fn from_q(world: &World, values: &[f64]) -> Result<Self, ReadError> {
        Self::from_array(world, &[values.len() / world.actions(), world.actions()], values)
    }

    /// Takes one action's number for each state.
    pub fn from_actions(world: &World, actions: &[usize]) -> Result<Self, ReadError> {
        Self::from_array(world, &[actions.len()], &Vec::from_iter(actions.iter().map(|&action| action as f64)))
    }

    /// Takes an array whose entries are fetched, and cited, by their index.
    pub(super) fn of_array(
        world: &World,
        shape: &[usize],
        get: &dyn Fn(usize) -> f64,
        cite: &dyn Fn(usize) -> String,
    ) -> Result<Self, ReadError> {
        let Arrangement { numbering, width, is_transposed } =
            Arrangement::of(world, shape).ok_or_else(|| ReadError::new(Arrangement::misfit(world, shape)))?;
        let (numbers, rows) = (numbering.numbers(world), numbering.rows(world).unwrap_or_default());
        let index = |state: State, column: usize| match is_transposed {
            true => column * rows + numbers[state],
            false => numbers[state] * width + column,
        };
        let (get, cite) = (|state, column| get(index(state, column)), |state, column| cite(index(state, column)));
        Self::of_entries(world, &Entries { width, get: &get, cite: &cite })
    }

    pub(super) fn of_entries(world: &World, entries: &Entries) -> Result<Self, ReadError> {
        if entries.width != world.actions() {
            return Self::of_action_numbers(world, entries);
        }
        let q = Self::of_values(world, entries)?;
        let is_distribution = |row: &[f64]| {
            row.iter().all(|chance| (0.0..=1.0).contains(chance)) && (row.iter().sum::<f64>() - 1.0).abs() < 1e-3
        };
        let mut choices = world.live_states().filter(|&state| needs_choice(world, state));
        // One row of values may add up to 1 by chance.
        if choices.clone().count() < 2 || !choices.all(|state| is_distribution(q.values(state))) {
            return Ok(Self { policy: q.greedy_policy().clone(), q: Some(q), names_actions: false });
        }
        let chances = |state| match q.values(state) {
            row if is_distribution(row) => {
                PerAction::from_fn(row.len(), |it| row[it.index()] / row.iter().sum::<f64>())
            }
            row => PerAction::from_fn(row.len(), |_| world.all_actions().share()),
        };
        Ok(Self { policy: Policy::from_chances(world.shape(), chances), q: None, names_actions: false })
    }

    fn of_values(world: &World, entries: &Entries) -> Result<QTable, ReadError> {
        let mut q = QTable::new(world.shape(), 0.0);
        for state in 0..world.states() {
            for action in world.all_actions().iter() {
                let value = (entries.get)(state, action.index());
                if !value.is_nan() {
                    q.set(state, action, value);
                } else if needs_choice(world, state) {
                    let (found, name) = ((entries.cite)(state, action.index()), world.layout().state_name(state));
                    return Err(ReadError::new(format!("a value for {name} is {found}, which is not a number")));
                }
            }
        }
        Ok(q)
    }

    fn of_action_numbers(world: &World, entries: &Entries) -> Result<Self, ReadError> {
        let action = |state: State| match (entries.get)(state, 0) {
            index if index.fract() == 0.0 && (0.0..world.actions() as f64).contains(&index) => {
                Ok(ActionSet::only(Action::new(index as usize)))
            }
            _ if !needs_choice(world, state) => Ok(world.all_actions()),
            index => Err(ReadError::new(format!(
                "the action for {} is {}, but the actions are numbered from 0 to {}{}",
                world.layout().state_name(state),
                (entries.cite)(state, 0),
                world.actions() - 1,
                if index.fract().abs() > 0.0 { "; if these are values of V, save the policy or Q instead" } else { "" },
            ))),
        };
        let actions: Result<Vec<_>, _> = (0..world.states()).map(action).collect();
        Ok(Self { policy: Policy::among(actions?), q: None, names_actions: false })
    }

    /// The same, with each action given what was meant for the action that `source` names.
    pub(super) fn reordered(&self, world: &World, source: &[Action]) -> Policy {
        let chance = |state, action: Action| self.policy.chance(state, source[action.index()]);
        Policy::from_chances(world.shape(), |state| PerAction::from_fn(source.len(), |action| chance(state, action)))
    }
}
