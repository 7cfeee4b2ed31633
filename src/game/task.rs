//! Work in the background, so that no frame waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::prelude::*;

/// Asks for a frame, from any thread. A paused window sleeps until something does.
#[derive(Resource, Clone)]
pub struct Waker(pub Arc<dyn Fn() + Send + Sync>);

impl Default for Waker {
    fn default() -> Self {
        Self(Arc::new(|| {}))
    }
}

/// A job on a thread of its own. Dropping it calls the job off.
pub struct Task<T> {
    result: Arc<Mutex<Option<T>>>,
    called_off: Arc<AtomicBool>,
    began: Instant,
}

impl<T: Send + 'static> Task<T> {
    /// Starts a job, which is handed the flag that calls it off.
    pub fn spawn(waker: &Waker, job: impl FnOnce(Arc<AtomicBool>) -> T + Send + 'static) -> Self {
        let task = Self { result: Arc::default(), called_off: Arc::default(), began: Instant::now() };
        let (result, called_off, waker) = (task.result.clone(), task.called_off.clone(), waker.clone());
        std::thread::spawn(move || {
            let done = job(called_off);
            if let Ok(mut slot) = result.lock() {
                *slot = Some(done);
            }
            waker.0();
        });
        task
    }

    /// Takes the result of the task in a slot, if it is done, and empties the slot.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let done = slot.as_ref()?.result.lock().ok()?.take()?;
        *slot = None;
        Some(done)
    }

    /// How long ago it was started.
    pub fn age(&self) -> Duration {
        self.began.elapsed()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.called_off.store(true, Ordering::Relaxed);
    }
}

/// The answer to a question that keeps changing, worked out in the background.
pub struct Latest<K, T> {
    answer: Option<(K, T)>,
    asked: Option<K>,
    task: Option<Task<T>>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { answer: None, asked: None, task: None }
    }
}

impl<K: Clone + PartialEq, T: Send + 'static> Latest<K, T> {
    /// Collects finished work, and starts on `question` unless it is answered or in hand.
    ///
    /// Work on an older question is dropped once it is older than `patience`. Until then it may finish, so that a
    /// slider that never rests still shows answers.
    pub fn ask<J>(&mut self, question: K, patience: Duration, waker: &Waker, make_job: impl FnOnce() -> J)
    where
        J: FnOnce(Arc<AtomicBool>) -> T + Send + 'static,
    {
        self.collect();
        if self.answer_to(&question).is_some() {
            self.call_off();
        } else if self.asked.as_ref() != Some(&question) {
            match &self.task {
                // Nothing else may wake the window when the patience runs out.
                Some(task) if task.age() < patience => waker.0(),
                _ => (self.asked, self.task) = (Some(question), Some(Task::spawn(waker, make_job()))),
            }
        }
    }

    /// Takes in finished work.
    pub fn collect(&mut self) {
        if let Some(done) = Task::collect(&mut self.task) {
            self.answer = self.asked.take().map(|asked| (asked, done));
        }
    }

    /// Drops the work under way.
    pub fn call_off(&mut self) {
        (self.asked, self.task) = (None, None);
    }

    /// Drops the answer, so that the same question is worked out again.
    pub fn forget(&mut self) {
        self.answer = None;
    }

    /// The latest answer and its question, which may be an older one.
    pub fn latest(&self) -> Option<&(K, T)> {
        self.answer.as_ref()
    }

    /// The answer to this very question.
    pub fn answer_to(&self, question: &K) -> Option<&T> {
        self.answer.as_ref().filter(|(answered, _)| answered == question).map(|(_, answer)| answer)
    }

    pub fn is_working(&self) -> bool {
        self.task.is_some()
    }
}

/// Spaces out work that is done again and again while a run goes on, so that it takes a fifth of a core at most.
#[derive(Default)]
pub struct Rest {
    /// When the latest work began, and when it was last seen going on.
    worked: Option<(Instant, Instant)>,
}

impl Rest {
    pub fn begin_work(&mut self) {
        self.worked = Some((Instant::now(), Instant::now()));
    }

    /// To be asked on every frame.
    pub fn is_over(&mut self, is_working: bool) -> bool {
        let Some((began, seen)) = &mut self.worked else { return true };
        if is_working {
            *seen = Instant::now();
        }
        !is_working && seen.elapsed() > (4 * (*seen - *began)).max(Duration::from_millis(250))
    }
}
