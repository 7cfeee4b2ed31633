//! What a loop calls its states and actions.

use std::ops::Range;

use crate::mdp::{Action, Shape, State};

/// An environment's observations and actions, as whole numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spaces {
    /// The values of each part of an observation. States count through them, the last part fastest.
    pub parts: Vec<Range<i64>>,
    /// Those of an action.
    pub actions: Range<i64>,
}

fn size(range: &Range<i64>) -> usize {
    range.end.abs_diff(range.start) as usize
}

impl From<Shape> for Spaces {
    fn from(Shape { states, actions }: Shape) -> Self {
        Self { parts: Vec::from_iter(Some(0..states as i64)), actions: 0..actions as i64 }
    }
}

impl Spaces {
    /// How many states and actions there are.
    pub fn shape(&self) -> Shape {
        Shape { states: self.parts.iter().map(size).fold(1, usize::saturating_mul), actions: size(&self.actions) }
    }

    /// The state of an observation, if it is one of the space.
    pub fn state(&self, observation: &[i64]) -> Option<State> {
        (observation.len() == self.parts.len()).then_some(())?;
        self.parts.iter().zip(observation).try_fold(0, |state, (part, &value)| {
            part.contains(&value).then(|| state * size(part) + value.abs_diff(part.start) as usize)
        })
    }

    /// The parts of a state's observation.
    pub fn observation(&self, state: State) -> impl ExactSizeIterator<Item = i64> {
        self.parts.iter().enumerate().map(move |(index, part)| {
            let stride: usize = self.parts[index + 1..].iter().map(size).product();
            part.start + (state / stride % size(part)) as i64
        })
    }

    /// The action with this number, if there is one.
    pub fn action(&self, number: i64) -> Option<Action> {
        self.actions.contains(&number).then(|| Action::new(number.abs_diff(self.actions.start) as usize))
    }

    pub(super) fn action_number(&self, action: Action) -> i64 {
        self.actions.start + action.index() as i64
    }

    /// As Python prints it.
    pub(super) fn state_name(&self, state: State) -> String {
        let parts = Vec::from_iter(self.observation(state).map(|part| part.to_string())).join(", ");
        if self.parts.len() == 1 { parts } else { format!("({parts})") }
    }

    /// An entry of the table, as Python writes it.
    pub(super) fn entry(&self, (state, action): (State, Action)) -> String {
        format!("Q[{}, {}]", self.state_name(state), self.action_number(action))
    }
}
