//! Work in the background, on Bevy's task pool.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, TaskPoolBuilder};

use crate::jobs::{Control, Job};
use crate::platform::waker::Waker;

/// A job keeps its thread until it is done. With one for each kind, a long job never makes a short one wait.
const THREADS: usize = 8;

#[derive(Resource)]
pub struct Workers {
    waker: Waker,
    /// Each piece of work that is awaited holds a clone.
    awaited: Arc<()>,
}

/// Work that is under way. Dropping it calls the work off.
pub struct Pending<T> {
    outcome: Arc<Mutex<Option<Result<T, String>>>>,
    control: Control,
    _awaited: Arc<()>,
}

impl Workers {
    /// Sets up the task pool, unless that is done. Bevy would otherwise size it by the number of cores.
    pub fn start_threads() -> &'static AsyncComputeTaskPool {
        AsyncComputeTaskPool::get_or_init(|| {
            TaskPoolBuilder::new().num_threads(THREADS).thread_name("job".into()).build()
        })
    }

    pub(super) fn new(waker: Waker) -> Self {
        Self { waker, awaited: Arc::default() }
    }

    pub fn start<J: Job>(&self, job: J) -> Pending<J::Answer> {
        self.spawn(|control| job.run(control).map_err(|cause| cause.to_string()))
    }

    /// Whether any answer is still to come in.
    pub fn are_busy(&self) -> bool {
        Arc::strong_count(&self.awaited) > 1
    }

    pub(super) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Control) -> Result<T, String> + Send + 'static,
    ) -> Pending<T> {
        let pending = Pending { outcome: Arc::default(), control: Control::default(), _awaited: self.awaited.clone() };
        let (outcome, control, waker) = (pending.outcome.clone(), pending.control.clone(), self.waker.clone());
        let task = async move {
            let done = catch_unwind(AssertUnwindSafe(|| work(&control))).unwrap_or_else(|panic| {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Err(format!("qgrid has a fault ({})", message.unwrap_or("a panic")))
            });
            // The answer is in place before the window wakes to look for it.
            outcome.lock().into_iter().zip([done]).for_each(|(mut slot, done)| *slot = Some(done));
            waker.wake();
        };
        Self::start_threads().spawn(task).detach();
        pending
    }
}

impl<T> Pending<T> {
    /// The answer or the cause of failure, if the work in this slot is done. The slot is then emptied.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let outcome = slot.as_ref()?.outcome.lock().ok()?.take()?;
        *slot = None;
        Some(outcome)
    }

    /// The episodes done, by a job that counts them.
    pub fn done(&self) -> u64 {
        self.control.done()
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.control.call_off();
    }
}
