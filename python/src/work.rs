//! Long work on other threads, while Python's own thread shows progress and listens for Ctrl-C.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use qgrid::solve::Budget;

use crate::error::error;

const PAUSE: Duration = Duration::from_millis(50);

/// As much as a program's first thread has, where the commands do the same work.
const STACK_BYTES: usize = 8 << 20;

/// What the work and the waiting thread share.
#[derive(Default)]
pub struct Work {
    done: AtomicU64,
    called_off: Arc<AtomicBool>,
}

/// A Python function that is told how much is done, and of how much.
pub struct Progress<'py> {
    pub tell: Option<Bound<'py, PyAny>>,
    pub total: u64,
}

impl Work {
    /// Counts some work as done, and says whether to go on.
    pub fn advance(&self, done: u64) -> bool {
        self.done.fetch_add(done, Ordering::Relaxed);
        !self.called_off.load(Ordering::Relaxed)
    }

    /// The budget for exact figures: unlimited, none, or by default what a command allows. Ctrl-C ends it.
    pub fn budget(&self, exact: Option<bool>, states: usize) -> Budget {
        let budget = match exact {
            Some(true) => Budget::unlimited(),
            Some(false) => Budget::of(0),
            None => Budget::standard(states),
        };
        budget.until(self.called_off.clone())
    }

    /// A budget that only Ctrl-C ends.
    pub fn unlimited(&self) -> Budget {
        Budget::unlimited().until(self.called_off.clone())
    }
}

/// Does work on one thread, with no progress to show.
pub fn quietly<T: Send>(py: Python, job: impl FnOnce(&Work) -> PyResult<T> + Send) -> PyResult<T> {
    run(py, 1, &Progress { tell: None, total: 0 }, job)
}

/// Does work without the GIL, on so many threads, or with 0 on all cores. An exception from a signal's handler or
/// from the progress function calls it off.
pub fn run<T: Send>(
    py: Python,
    threads: usize,
    progress: &Progress,
    job: impl FnOnce(&Work) -> PyResult<T> + Send,
) -> PyResult<T> {
    // A pool of its own, since the threads of a lasting one would be missing in a forked process.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|cause| error(format!("cannot start the threads: {cause}")))?;
    let work = &Work::default();
    let (tell, total) = (progress.tell.as_ref().map(Bound::as_unbound), progress.total);
    let look_up = |py: Python| {
        py.check_signals()?;
        tell.map_or(Ok(()), |tell| tell.call1(py, (work.done.load(Ordering::Relaxed), total)).map(drop))
    };
    let done = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(job(work))));
            loop {
                match receiver.recv_timeout(PAUSE) {
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        Python::attach(look_up).inspect_err(|_| work.called_off.store(true, Ordering::Relaxed))?;
                    }
                    done => return done.map_err(error)?,
                }
            }
        })
    })?;
    look_up(py).map(|()| done)
}
