//! Handing numbers to NumPy without copying them.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use qgrid::mdp::State;
use qgrid::world::World;

/// A type of entry, and NumPy's letter for its kind.
pub trait Element: Send + Sync + 'static {
    const KIND: char;
}

impl Element for f64 {
    const KIND: char = 'f';
}

impl Element for i64 {
    const KIND: char = 'i';
}

impl Element for bool {
    const KIND: char = 'b';
}

/// Numbers that become a NumPy array when they are handed to Python.
#[derive(serde::Deserialize)]
#[serde(from = "Vec<T>")]
pub struct Array<T> {
    entries: Vec<T>,
    /// The length of a row, if it is a table.
    columns: Option<usize>,
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(entries: Vec<T>) -> Self {
        Self { entries, columns: None }
    }
}

impl<T> Array<T> {
    pub fn by_state(world: &World, entry: impl Fn(State) -> T) -> Self {
        Vec::from_iter((0..world.states()).map(entry)).into()
    }

    /// A table of states × actions.
    pub fn by_pair<R: Iterator<Item = T>>(world: &World, row: impl Fn(State) -> R) -> Self {
        Self { entries: (0..world.states()).flat_map(row).collect(), columns: Some(world.actions()) }
    }
}

impl<'py, T: Element> IntoPyObject<'py> for Array<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Self { mut entries, columns } = self;
        entries.shrink_to_fit();
        let (interface, length) = (PyDict::new(py), entries.len());
        let order = if cfg!(target_endian = "big") { '>' } else { '<' };
        let shape = columns.map_or(vec![length], |columns| vec![length / columns, columns]);
        interface.set_item("version", 3)?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, shape)?)?;
        interface.set_item("typestr", format!("{order}{}{}", T::KIND, size_of::<T>()))?;
        interface.set_item("data", (entries.as_mut_ptr().expose_provenance(), false))?;
        let memory = Memory { interface: interface.unbind(), _entries: Box::new(entries) };
        py.import("numpy")?.call_method1("asarray", (memory,))
    }
}

/// Owns an array's entries, which only NumPy reads and writes. The array keeps it alive, as its `base`.
#[pyclass(frozen, module = "qgrid._qgrid")]
struct Memory {
    #[pyo3(get, name = "__array_interface__")]
    interface: Py<PyDict>,
    _entries: Box<dyn Send + Sync>,
}

/// An empty list that may grow to so many entries. On Linux a long one asks for huge pages, as NumPy's own arrays do:
/// where episodes are short, touching a fresh page every few hundred of them slows training by a seventh.
pub fn room_for<T>(most: usize) -> Vec<T> {
    const HUGE_PAGE: usize = 2 << 20;
    let mut entries = Vec::<T>::new();
    let bytes = most * size_of::<T>();
    if cfg!(target_os = "linux") && bytes >= 2 * HUGE_PAGE && entries.try_reserve_exact(most).is_ok() {
        // SAFETY: the range lies within the list's own memory, and the advice does not change what that holds.
        #[cfg(target_os = "linux")]
        unsafe {
            let start = entries.as_mut_ptr().cast::<u8>();
            let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
            libc::madvise(start.add(skipped).cast(), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE);
        }
    }
    entries
}
