//! The stepping of an environment. `LevelEnv` inherits `step` from here, so that a step runs no Python at all.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use qgrid::mdp::{Action, State};
use qgrid::picture::Picture;
use qgrid::random::{Generator, Uniform};
use qgrid::world::World;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::error::{error, numbered};
use crate::picture::Drawing;
use crate::render;
use crate::task::Task;

/// In pixels.
const FRAME_WIDTH: u32 = 640;

pyo3::import_exception!(gymnasium.error, ResetNeeded);

/// An agent's way through a world.
#[pyclass(subclass, module = "qgrid._qgrid")]
pub struct Walk {
    /// `None` until the first reset.
    begun: Option<Begun>,
}

struct Begun {
    first: Arc<World>,
    step_limit: u64,
    at: Position,
}

/// All that a step changes.
#[derive(Serialize, Deserialize)]
struct Position {
    state: State,
    rng: Generator,
    /// Since the last seed. They decide which map is in force.
    steps: u64,
    episode_steps: u64,
}

impl Begun {
    fn world(&self) -> &World {
        self.first.at_step(self.at.steps)
    }

    /// The reward, and whether the step terminates or truncates the episode.
    fn step(&mut self, action: Action) -> (f64, bool, bool) {
        let (world, at) = (self.first.at_step(self.at.steps), &mut self.at);
        // As in `P`, there is no way on from an ending.
        let (mut reward, mut terminated) = (0.0, true);
        if world.is_live(at.state) {
            let outcome = world.step(at.state, action, Uniform::draw(&mut at.rng), &mut at.rng);
            (at.state, reward, terminated) = (outcome.next, outcome.reward, outcome.link.ends());
        }
        at.steps += 1;
        at.episode_steps += 1;
        let truncated = !terminated && at.episode_steps >= self.step_limit;
        if let Some(new) = self.first.change_at(at.steps).filter(|_| !terminated && !truncated) {
            at.state = new.displace(at.state, &mut at.rng).unwrap_or(at.state);
        }
        (reward, terminated, truncated)
    }
}

impl Walk {
    fn begun(&mut self) -> PyResult<&mut Begun> {
        self.begun.as_mut().ok_or_else(|| ResetNeeded::new_err("call reset() first"))
    }
}

#[pymethods]
impl Walk {
    /// The arguments are for the `__init__` of a subclass.
    #[new]
    #[pyo3(signature = (*_arguments, **_keywords))]
    fn new(_arguments: &Bound<PyTuple>, _keywords: Option<&Bound<PyDict>>) -> Self {
        Self { begun: None }
    }

    /// Takes an action, and returns the next state, the reward, `terminated`, `truncated` and an empty dict.
    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<(State, f64, bool, bool, Bound<'py, PyDict>)> {
        let begun = self.begun()?;
        let (reward, terminated, truncated) =
            begun.step(Action::new(numbered(action, "action", begun.first.actions())?));
        Ok((begun.at.state, reward, terminated, truncated, PyDict::new(action.py())))
    }

    /// The state that the agent is in. It can be set.
    #[getter]
    fn s(&mut self) -> PyResult<State> {
        Ok(self.begun()?.at.state)
    }

    #[setter]
    fn set_s(&mut self, state: &Bound<PyAny>) -> PyResult<()> {
        let begun = self.begun()?;
        begun.at.state = numbered(state, "state", begun.first.states())?;
        Ok(())
    }

    /// The steps since the last seed, which decide the map where a level has several.
    #[getter]
    fn steps(&self) -> u64 {
        self.begun.as_ref().map_or(0, |begun| begun.at.steps)
    }

    fn _seed(&mut self, task: &Task, seed: u64) {
        let at = Position { state: 0, rng: Generator::seed_from_u64(seed), steps: 0, episode_steps: 0 };
        self.begun = Some(Begun { first: task.world.clone(), step_limit: task.step_limit(), at });
    }

    fn _begin_episode(&mut self) -> PyResult<State> {
        let Begun { first, at, .. } = self.begun()?;
        (at.state, at.episode_steps) = (first.at_step(at.steps).start(&mut at.rng), 0);
        Ok(at.state)
    }

    fn _text(&mut self) -> PyResult<String> {
        self.begun().map(|begun| render::text(begun.world(), begun.at.state))
    }

    fn _frame(&mut self) -> PyResult<Drawing> {
        let begun = self.begun()?;
        Picture::of_state(begun.world(), begun.at.state, FRAME_WIDTH).map(Drawing).map_err(error)
    }

    fn _position(&self) -> PyResult<Option<Vec<u8>>> {
        self.begun.as_ref().map(|begun| rmp_serde::to_vec(&begun.at).map_err(error)).transpose()
    }

    fn _restore(&mut self, task: &Task, position: &[u8]) -> PyResult<()> {
        let at: Position = rmp_serde::from_slice(position).map_err(error)?;
        if at.state >= task.world.states() {
            return Err(error("the position is not one of this level"));
        }
        self.begun = Some(Begun { first: task.world.clone(), step_limit: task.step_limit(), at });
        Ok(())
    }
}
