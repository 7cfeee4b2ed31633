//! A world, made from a level or from an environment's table.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use qgrid::learn::Settings;
use qgrid::level::{Actions, Level, Source};
use qgrid::world::{Entry, Table, World};

use crate::error::error;

/// Gymnasium's `P`, as lists: by state and action, each chance, next state, reward and ending.
type Outcomes = Vec<Vec<Vec<(f64, usize, f64, bool)>>>;

/// A world, and the settings to learn it with.
#[pyclass(frozen, module = "qgrid._qgrid")]
pub struct Task {
    pub world: Arc<World>,
    /// The level that the world was compiled from, unless it was made from a table.
    pub level: Option<Arc<Level>>,
    /// The level's, or else the defaults, with the environment's step limit.
    pub settings: Settings,
}

#[pymethods]
impl Task {
    #[staticmethod]
    #[pyo3(signature = (level, actions=None))]
    fn open(py: Python, level: PathBuf, actions: Option<&str>) -> PyResult<Self> {
        let actions = actions.map(str::parse::<Actions>).transpose().map_err(error)?;
        let source = Source::find(&level).map_err(error)?;
        let level = source.load().and_then(|it| it.0.with_actions(actions.as_ref(), &source.label())).map_err(error)?;
        let world = py.detach(|| World::of_level(&level, &source.label())).map_err(error)?;
        Ok(Self { world: Arc::new(world), settings: level.settings, level: Some(Arc::new(level)) })
    }

    #[staticmethod]
    fn from_table(outcomes: Outcomes, starts: Vec<f64>) -> PyResult<Self> {
        let entries = |listed: Vec<_>| {
            Vec::from_iter(listed.into_iter().map(|(chance, next, reward, ends)| Entry { chance, next, reward, ends }))
        };
        let outcomes = outcomes.into_iter().map(|row| row.into_iter().map(entries).collect()).collect();
        let world = World::from_table(Table { outcomes, starts }).map_err(error)?;
        Ok(Self { world: Arc::new(world), level: None, settings: Settings::default() })
    }

    /// The same, with episodes that are cut after so many steps.
    fn limited_to(&self, steps: u64) -> Self {
        let settings = Settings { max_steps: Some(steps), ..self.settings };
        Self { world: self.world.clone(), level: self.level.clone(), settings }
    }

    #[getter]
    fn states(&self) -> usize {
        self.world.states()
    }

    #[getter]
    fn actions(&self) -> usize {
        self.world.actions()
    }

    #[getter]
    fn gamma(&self) -> f64 {
        self.settings.gamma
    }

    #[getter]
    pub fn step_limit(&self) -> u64 {
        self.settings.step_limit(self.world.places())
    }
}
