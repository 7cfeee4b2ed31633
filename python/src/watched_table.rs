//! Reading a Q-table as its owner keeps it. Nothing is ever put into it, so a `defaultdict` is left as it is.

use std::ops::Range;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyTuple, PyType};
use qgrid::diagnosis::Spaces;
use qgrid::mdp::State;
use qgrid::words::printable;

use crate::error::error;

type Object<'py> = Bound<'py, PyAny>;

/// Copying so many entries of an array at once takes about as long as fetching one row.
const ENTRIES_PER_FETCH: usize = 1000;

/// A table, for the length of one look.
pub struct WatchedTable<'a, 'py> {
    spaces: &'a Spaces,
    form: Form<'py>,
    /// Whether any row that was read is an array of whole numbers.
    has_integer_row: bool,
}

enum Form<'py> {
    Empty,
    /// An array or nested lists. An array is copied as soon as that is quicker than fetching its rows.
    Axes {
        table: Object<'py>,
        shape: Vec<usize>,
        is_by_part: bool,
        fetches: usize,
        copy: Option<Bound<'py, PyBytes>>,
    },
    Dict(Bound<'py, PyDict>, Keys),
}

/// What a dict's keys are. `s` is a number, or a tuple of them.
#[derive(Clone, Copy)]
enum Keys {
    /// `Q[s]` is a row.
    State { is_tuple: bool },
    /// `Q[s, a]`, for a tuple.
    Pair,
    /// `Q[s, a]` for a number, and `Q[*s, a]` for a tuple.
    Flat,
}

/// An object as an error quotes it.
pub fn quoted(object: &Object) -> String {
    let text = object.repr().map_or_else(|_| "that".into(), |text| text.to_string());
    let mut quoted: String = printable(&text).chars().take(60).collect();
    quoted.extend((quoted.len() < text.len()).then_some('…'));
    quoted
}

fn is_array(object: &Object) -> PyResult<bool> {
    static ARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    Ok(!is_list(object) && object.is_instance(ARRAY.import(object.py(), "numpy", "ndarray")?)?)
}

fn is_list(object: &Object) -> bool {
    object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>()
}

fn is_whole(object: &Object) -> bool {
    object.extract::<i64>().is_ok()
}

/// The number that comes first on an axis of some length, if it has room for them all. Numbers that start above 0 are
/// their own indices if there is room for that.
fn origin(numbers: &Range<i64>, length: usize) -> Option<i64> {
    let fits = |origin: &i64| *origin <= numbers.start && numbers.end.abs_diff(*origin) <= length as u64;
    [0, numbers.start].into_iter().find(fits)
}

/// The lengths of the axes of an array, or of nested lists as their first entries show them.
fn shape_of(table: &Object, spaces: &Spaces) -> PyResult<Vec<usize>> {
    let (mut shape, mut inner) = (Vec::new(), table.clone());
    while is_list(&inner) && shape.len() < 32 && inner.len()? > 0 {
        shape.push(inner.len()?);
        inner = inner.get_item(0)?;
    }
    if is_array(&inner)? {
        shape.extend(inner.getattr(intern!(table.py(), "shape"))?.extract::<Vec<usize>>()?);
    } else if inner.is_instance_of::<PyDict>() {
        shape.push(spaces.shape().actions);
    }
    Ok(shape)
}

impl<'py> Form<'py> {
    fn of_axes(table: Object<'py>, spaces: &Spaces) -> PyResult<Self> {
        let (shape, wanted) = (shape_of(&table, spaces)?, spaces.shape());
        if let Some((&actions, axes)) = shape.split_last() {
            let has_room = |(part, &length)| origin(part, length).is_some();
            let is_by_part = axes.len() == spaces.parts.len() && spaces.parts.iter().zip(axes).all(has_room);
            let is_flat =
                !axes.is_empty() && axes.iter().fold(1, |all, axis| axis.saturating_mul(all)) == wanted.states;
            if origin(&spaces.actions, actions).is_some() && (is_by_part || is_flat) {
                return Ok(Self::Axes { table, shape, is_by_part, fetches: 0, copy: None });
            }
        }
        let hint = if shape == [wanted.actions, wanted.states] { ". If it is Q[a, s], give Q.T" } else { "" };
        Err(error(format!(
            "the table has the shape {shape:?}, but the environment has {} states and {} actions{hint}",
            wanted.states, wanted.actions
        )))
    }

    fn of_dict(dict: Bound<'py, PyDict>, spaces: &Spaces) -> PyResult<Self> {
        let Some((key, _)) = dict.iter().next() else { return Ok(Self::Empty) };
        let parts = spaces.parts.len();
        let has_numbers = |key: &Object, count| {
            key.cast::<PyTuple>().is_ok_and(|key| key.len() == count && key.iter().all(|part| is_whole(&part)))
        };
        let keys = if !key.is_instance_of::<PyTuple>() {
            (parts == 1 && is_whole(&key)).then_some(Keys::State { is_tuple: false })
        } else if key.len()? == 2 && has_numbers(&key.get_item(0)?, parts) {
            is_whole(&key.get_item(1)?).then_some(Keys::Pair)
        } else if has_numbers(&key, parts) {
            Some(Keys::State { is_tuple: true })
        } else {
            has_numbers(&key, parts + 1).then_some(Keys::Flat)
        };
        let refusal = || {
            let key = quoted(&key);
            error(format!("the table has the key {key}, which is no observation and no (observation, action)"))
        };
        Ok(Self::Dict(dict, keys.ok_or_else(refusal)?))
    }
}

impl<'a, 'py> WatchedTable<'a, 'py> {
    /// `source` is a table, or a function that returns one.
    pub fn of(source: &Object<'py>, spaces: &'a Spaces) -> PyResult<Self> {
        let (py, mut table) = (source.py(), if source.is_callable() { source.call0()? } else { source.clone() });
        if let Ok(dict) = table.cast::<PyDict>() {
            return Ok(Self { spaces, form: Form::of_dict(dict.clone(), spaces)?, has_integer_row: false });
        }
        if !is_list(&table) && !is_array(&table)? {
            if !table.hasattr(intern!(py, "__array__"))? {
                return Err(PyTypeError::new_err(format!(
                    "the table must be an array, a list of rows, a dict, or a function that returns one, and is {}",
                    quoted(&table)
                )));
            }
            table = table.call_method0(intern!(py, "__array__"))?;
        }
        Ok(Self { spaces, form: Form::of_axes(table, spaces)?, has_integer_row: false })
    }

    /// Whether it is an array of whole numbers, or one of the rows that were read is.
    pub fn holds_integers(&self) -> PyResult<bool> {
        match &self.form {
            Form::Axes { table, .. } if is_array(table)? => {
                Ok("iub".contains(table.getattr("dtype")?.getattr("kind")?.extract::<char>()?))
            }
            _ => Ok(self.has_integer_row),
        }
    }

    /// Fills in the entries that the table has for a state.
    pub fn read(&mut self, state: State, row: &mut [Option<f64>]) -> PyResult<()> {
        let spaces = self.spaces;
        let observation = || spaces.observation(state);
        let found = match &mut self.form {
            Form::Empty => None,
            Form::Axes { table, shape, is_by_part, fetches, copy } => {
                let (axes, width) = (&shape[..shape.len() - 1], shape[shape.len() - 1]);
                let place = |place, ((number, part), &length): ((i64, _), _)| {
                    place * length + number.abs_diff(origin(part, length).unwrap_or(0)) as usize
                };
                let place = if *is_by_part { observation().zip(&spaces.parts).zip(axes).fold(0, place) } else { state };
                *fetches += 1;
                let is_quicker = || shape.iter().product::<usize>() <= (*fetches + 4) * ENTRIES_PER_FETCH;
                if copy.is_none() && is_quicker() && is_array(table)? {
                    *copy = Some(doubles(table)?);
                }
                if let Some(copy) = copy {
                    let first = spaces.actions.start - origin(&spaces.actions, width).unwrap_or(0);
                    let entries = copy.as_bytes().as_chunks().0.iter().skip(place * width + first as usize);
                    row.iter_mut().zip(entries).for_each(|(entry, &bytes)| *entry = Some(f64::from_ne_bytes(bytes)));
                    return Ok(());
                }
                let index = |axis: usize| place / axes[axis + 1..].iter().product::<usize>() % axes[axis];
                let inner = (0..axes.len()).try_fold(table.clone(), |inner, axis| inner.get_item(index(axis)));
                Some(inner.map_err(|_| error("the table's lists differ in length"))?)
            }
            Form::Dict(dict, Keys::State { is_tuple: false }) => dict.get_item(observation().next())?,
            Form::Dict(dict, Keys::State { is_tuple: true }) => {
                dict.get_item(PyTuple::new(dict.py(), observation())?)?
            }
            Form::Dict(dict, Keys::Pair) => {
                let state = PyTuple::new(dict.py(), observation())?;
                return fill(row, spaces, |action| dict.get_item((&state, action)));
            }
            Form::Dict(dict, Keys::Flat) => {
                let mut key = Vec::from_iter(observation().chain([0]));
                return fill(row, spaces, |action| {
                    key[spaces.parts.len()] = action;
                    dict.get_item(PyTuple::new(dict.py(), &key)?)
                });
            }
        };
        found.map_or(Ok(()), |found| self.read_row(found, row))
    }

    fn read_row(&mut self, mut found: Object<'py>, row: &mut [Option<f64>]) -> PyResult<()> {
        let refusal = |found: &Object| {
            let (found, Range { start, end }) = (quoted(found), &self.spaces.actions);
            error(format!("the table has the row {found}, where it needs a value for actions {start} to {}", end - 1))
        };
        if let Ok(dict) = found.cast::<PyDict>() {
            return match dict.iter().next() {
                Some((key, _)) if !is_whole(&key) => Err(refusal(&found)),
                _ => fill(row, self.spaces, |action| dict.get_item(action)),
            };
        }
        if is_array(&found)? {
            found = found.call_method0(intern!(found.py(), "tolist"))?;
            self.has_integer_row |= found.get_item(0).is_ok_and(|entry| entry.is_instance_of::<PyInt>());
        }
        let origin =
            found.len().ok().filter(|_| is_list(&found)).and_then(|length| origin(&self.spaces.actions, length));
        let origin = origin.ok_or_else(|| refusal(&found))?;
        fill(row, self.spaces, |action| found.get_item(action - origin).map(Some))
    }
}

/// An array's entries as doubles, row after row, whatever its type and strides.
fn doubles<'py>(array: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = array.py();
    let doubles = AS_ARRAY.import(py, "numpy", "asarray")?.call1((array, py.get_type::<PyFloat>()));
    let doubles = doubles.map_err(|cause| error(format!("the table must hold numbers: {cause}")))?;
    Ok(doubles.call_method0(intern!(py, "tobytes"))?.cast_into()?)
}

fn fill<'py>(
    row: &mut [Option<f64>],
    spaces: &Spaces,
    mut entry_of: impl FnMut(i64) -> PyResult<Option<Object<'py>>>,
) -> PyResult<()> {
    let number = |entry: Object| {
        entry.extract().map_err(|_| error(format!("the table holds {}, where it needs a number", quoted(&entry))))
    };
    for (entry, action) in row.iter_mut().zip(spaces.actions.clone()) {
        *entry = entry_of(action)?.map(number).transpose()?;
    }
    Ok(())
}
