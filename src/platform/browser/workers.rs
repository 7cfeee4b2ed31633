//! Work in the background, in Web Workers. They share no memory with the page, so jobs and answers go as bytes.

use std::sync::Arc;

use bevy::prelude::*;

use super::host;
use crate::jobs::Job;

#[derive(Resource, Default)]
pub struct Workers {
    /// Each piece of work that is awaited holds a clone.
    awaited: Arc<()>,
}

type Poll<T> = dyn FnMut(&[u32]) -> Option<Result<T, String>> + Send + Sync;

/// Work that is under way. Dropping it calls the work off.
pub struct Pending<T> {
    /// The page's numbers for the job's parts.
    parts: Vec<u32>,
    poll: Box<Poll<T>>,
    _awaited: Arc<()>,
}

impl Workers {
    /// A page has no threads to set up.
    pub fn start_threads() {}

    pub fn start<J: Job>(&self, job: J) -> Pending<J::Answer> {
        let start = |part: J| host::start_job(J::DOING, &rmp_serde::to_vec(&part).expect("a job is plain data"));
        let mut answers = Vec::new();
        self.polling(job.split(host::cores()).into_iter().map(start).collect(), move |parts| {
            while let Some(&part) = parts.get(answers.len()) {
                let bytes = host::job_answer(part).map_err(host::cause).transpose()?;
                match bytes.and_then(|bytes| rmp_serde::from_slice(&bytes).map_err(|cause| cause.to_string())) {
                    Ok(answer) => answers.push(answer),
                    Err(cause) => return Some(Err(cause)),
                }
            }
            answers.drain(..).reduce(J::join).map(Ok)
        })
    }

    /// Whether any answer is still to come in.
    pub fn are_busy(&self) -> bool {
        Arc::strong_count(&self.awaited) > 1
    }

    pub(super) fn polling<T>(
        &self,
        parts: Vec<u32>,
        poll: impl FnMut(&[u32]) -> Option<Result<T, String>> + Send + Sync + 'static,
    ) -> Pending<T> {
        Pending { parts, poll: Box::new(poll), _awaited: self.awaited.clone() }
    }
}

impl<T> Pending<T> {
    /// The answer or the cause of failure, if the work in this slot is done. The slot is then emptied.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let Self { parts, poll, .. } = slot.as_mut()?;
        poll(parts).inspect(|_| *slot = None)
    }

    /// The episodes done, by a job that counts them.
    pub fn done(&self) -> u64 {
        self.parts.iter().map(|&part| host::job_progress(part) as u64).sum()
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.parts.iter().for_each(|&part| host::cancel_job(part));
    }
}
