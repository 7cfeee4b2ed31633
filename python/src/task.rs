//! A world, made from a level or from an environment's table.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use qgrid::learn::Settings;
use qgrid::level::{Actions, Level, Source};
use qgrid::world::{Entry, Table, World};

use crate::array::Array;
use crate::error::{error, numbered};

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

impl Task {
    fn of_level(py: Python, level: Level, file: &str) -> PyResult<Self> {
        let world = py.detach(|| World::of_level(&level, file)).map_err(error)?;
        Ok(Self { world: Arc::new(world), settings: level.settings, level: Some(Arc::new(level)) })
    }
}

#[pymethods]
impl Task {
    /// Makes it again from what [`Task::__getnewargs__`] gave, for pickle.
    #[new]
    fn new(py: Python, text: &str, name: &str, step_limit: u64) -> PyResult<Self> {
        Ok(Self::of_level(py, Level::parse(text, name).map_err(error)?, name)?.limited_to(step_limit))
    }

    fn __getnewargs__(&self) -> PyResult<(String, String, u64)> {
        let level = self.level.as_ref().ok_or_else(|| error("only the world of a level can be pickled"))?;
        Ok((level.to_text(), level.name.clone(), self.step_limit()))
    }

    /// It never changes, so copies of an environment can share it.
    fn __deepcopy__(this: Py<Self>, _memo: Py<PyAny>) -> Py<Self> {
        this
    }

    #[staticmethod]
    #[pyo3(signature = (level, actions=None))]
    fn open(py: Python, level: PathBuf, actions: Option<&str>) -> PyResult<Self> {
        let actions = actions.map(str::parse::<Actions>).transpose().map_err(error)?;
        let source = Source::find(&level).map_err(error)?;
        let level = source.load().and_then(|it| it.0.with_actions(actions.as_ref(), &source.label())).map_err(error)?;
        Self::of_level(py, level, &source.label())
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

    /// Which map is in force after so many steps, from 0.
    fn map_at(&self, steps: u64) -> usize {
        self.world.changes().iter().filter(|change| change.0 <= steps).count()
    }

    /// Gymnasium's `P`, for the map that is in force after so many steps.
    fn transitions<'py>(&self, py: Python<'py>, steps: u64) -> PyResult<Bound<'py, PyDict>> {
        let (world, table) = (self.world.at_step(steps), PyDict::new(py));
        for state in 0..world.states() {
            let row = PyDict::new(py);
            for action in world.all_actions().iter() {
                let entries = world.entries(state, action).map(|it| (it.chance, it.next, it.reward, it.ends));
                row.set_item(action.index(), Vec::from_iter(entries))?;
            }
            table.set_item(state, row)?;
            py.check_signals()?;
        }
        Ok(table)
    }

    /// The chance of beginning in each state, on that map. A level's starts are all as likely.
    fn starts(&self, steps: u64) -> Array<f64> {
        let (mut chances, starts) = (vec![0.0; self.states()], self.world.at_step(steps).starts());
        let share = 1.0 / starts.len() as f64;
        starts.for_each(|state| chances[state] += share);
        chances.into()
    }

    fn state_name(&self, state: &Bound<PyAny>) -> PyResult<String> {
        Ok(self.world.layout().state_name(numbered(state, "state", self.states())?))
    }

    fn cell(&self, state: &Bound<PyAny>) -> PyResult<(usize, usize)> {
        let grid = self.world.as_grid().ok_or_else(|| error("a table has no cells"))?;
        let cell = grid.cell(numbered(state, "state", self.states())?);
        Ok((cell.row, cell.col))
    }

    /// The rows and columns of its map.
    #[getter]
    fn shape(&self) -> Option<(usize, usize)> {
        self.world.as_grid().map(|grid| (grid.size().height, grid.size().width))
    }

    #[getter]
    fn action_names(&self) -> Vec<String> {
        self.world.all_actions().iter().map(|action| self.world.layout().action_name(action)).collect()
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
