//! Keeps an answer up to date with a question that keeps changing, so that no frame waits for it.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::notice::Notice;
use crate::jobs::Job;
use crate::platform::{Instant, Pending, Waker, Workers};

/// What a system needs to run jobs.
#[derive(SystemParam)]
pub(super) struct Background<'w, 's> {
    workers: Res<'w, Workers>,
    waker: Res<'w, Waker>,
    commands: Commands<'w, 's>,
}

/// At most one job of a kind, and the question that it was last started for.
pub(super) struct JobSlot<J: Job, Q = ()> {
    asked: Option<Q>,
    pending: Option<Pending<J::Answer>>,
    /// When the latest job began, and when it was last seen to go on.
    worked: Option<(Instant, Instant)>,
    /// A job for an older question may go on for this long, so that a slider that never rests still shows answers.
    patience: Duration,
}

impl<J: Job, Q: PartialEq> JobSlot<J, Q> {
    pub fn with_patience(milliseconds: u64) -> Self {
        Self { asked: None, pending: None, worked: None, patience: Duration::from_millis(milliseconds) }
    }

    /// Starts a job for this question, unless the latest one was for it.
    pub fn ask(&mut self, question: Q, background: &Background, job: impl FnOnce() -> J) {
        if self.asked.as_ref() == Some(&question) {
            return;
        }
        if self.pending.is_some() && self.worked.is_some_and(|(began, _)| began.elapsed() < self.patience) {
            // Nothing else may wake the window when the patience runs out.
            return background.waker.wake();
        }
        self.pending = Some(background.workers.start(job()));
        (self.asked, self.worked) = (Some(question), Some((Instant::now(), Instant::now())));
    }

    /// The answer, if the job has just finished. If it failed, the user is told.
    pub fn collect(&mut self, background: &mut Background) -> Option<J::Answer> {
        if let Some((_, seen)) = self.worked.as_mut().filter(|_| self.pending.is_some()) {
            *seen = Instant::now();
        }
        let tell = |cause| background.commands.trigger(Notice::failure(format!("{} failed: {cause}.", J::DOING)));
        Pending::take(&mut self.pending)?.map_err(tell).ok()
    }

    /// Makes the next question count as a new one, because something that it does not name has changed.
    pub fn outdate(&mut self) {
        self.asked = None;
    }

    /// The same, and drops the job under way, whose answer would be of no use.
    pub fn cancel(&mut self) {
        (self.asked, self.pending) = (None, None);
    }

    pub fn pending(&self) -> Option<&Pending<J::Answer>> {
        self.pending.as_ref()
    }

    /// Whether the pause since the last job keeps work that is done again and again to a fifth of a core.
    pub fn has_rested(&self) -> bool {
        let is_over = |(began, ended): (Instant, Instant)| {
            ended.elapsed() > (4 * (ended - began)).max(Duration::from_millis(250))
        };
        self.pending.is_none() && self.worked.is_none_or(is_over)
    }
}
