//! Replacing eligibility traces. Only live ones are kept, so a step's cost does not depend on the map's size.

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::{Cause, Context, Inner, Log, Mark, Update};
use crate::words::counted;

/// A trace that has faded below this is dropped.
const FADED: f64 = 1e-6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Traces {
    /// Oldest first.
    live: Vec<Mark>,
}

impl Traces {
    /// Passes the error of a step's own update back to the earlier pairs, then fades every trace by γλ.
    #[inline(always)]
    pub fn pass_back(&mut self, own: &Update, cx: &mut Context<impl Log>) {
        let fade = cx.rates.gamma * cx.rates.lambda;
        self.live.retain_mut(|Mark { state, action, strength }| {
            if (*state, *action) == (own.state, own.action) {
                return false; // Replaced below, not added to.
            }
            let old = cx.q.get(*state, *action);
            let new = old + cx.rates.alpha * own.error * *strength;
            cx.apply(&Update { state: *state, action: *action, cause: Cause::Trace(*strength), old, new, ..*own });
            *strength *= fade;
            *strength >= FADED
        });
        if fade >= FADED {
            self.live.push(Mark { state: own.state, action: own.action, strength: fade });
        }
    }

    pub fn clear(&mut self) {
        self.live.clear();
    }

    pub fn inner(&self) -> Inner<'_> {
        Inner {
            summary: counted(self.live.len() as u64, "live trace"),
            marks: self.live.iter().rev().take(Inner::MAX_MARKS).copied().collect(),
            mark_means: "trace",
            tables: None,
            bytes: size_of_val(self.live.as_slice()),
        }
    }
}

impl Loaded for Traces {
    fn is_sound(&self, states: usize) -> bool {
        self.live.iter().all(|mark| mark.state < states && (0.0..=1.0).contains(&mark.strength))
    }
}
