//! Eligibility traces. Only those above a threshold are kept, so that a step need not visit every pair.

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::{Cause, Context, Internals, Log, Mark, Update};
use crate::mdp::Shape;
use crate::words::counted;

/// A trace that has decayed below this is dropped.
const MIN_TRACE: f64 = 1e-6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Traces {
    /// Oldest first.
    live: Vec<Mark>,
}

impl Traces {
    /// The backward view, with replacing traces. `own` is the update of the step's own pair, which is already made and gives the TD
    /// error δ. Then Q ← Q + α δ z for each earlier pair, z ← 1 for the step's own pair, and z ← γ λ z for all.
    #[inline(always)]
    pub fn pass_back(&mut self, own: &Update, cx: &mut Context<impl Log>) {
        let (td_error, decay) = (own.error, cx.rates.gamma * cx.rates.lambda);
        for &mut Mark { state, action, strength: ref mut trace } in &mut self.live {
            if (state, action) == (own.state, own.action) {
                *trace = 0.0; // Replaced below, not added to.
                continue;
            }
            let old = cx.q.get(state, action);
            let new = old + cx.rates.alpha * td_error * *trace;
            cx.apply(&Update { state, action, cause: Cause::Trace(*trace), old, new, ..*own });
            *trace *= decay;
        }
        self.live.retain(|mark| mark.strength >= MIN_TRACE);
        if decay >= MIN_TRACE {
            self.live.push(Mark { state: own.state, action: own.action, strength: decay });
        }
    }

    /// The same for V, with accumulating traces: z ← z + 1 for the step's own state, whose update for that 1 is made.
    #[inline(always)]
    pub fn pass_back_to_states(&mut self, own: &Update, cx: &mut Context<impl Log>) {
        let (td_error, decay, mut is_new) = (own.error, cx.rates.gamma * cx.rates.lambda, true);
        for &mut Mark { state, action, strength: ref mut trace } in &mut self.live {
            let old = cx.q.state_value(state);
            let new = old + cx.rates.alpha * td_error * *trace;
            cx.apply(&Update { state, action, cause: Cause::Trace(*trace), old, new, ..*own });
            is_new &= state != own.state;
            *trace = (*trace + f64::from(u8::from(state == own.state))) * decay;
        }
        self.live.extend(is_new.then_some(Mark { state: own.state, action: own.action, strength: decay }));
        self.live.retain(|mark| mark.strength >= MIN_TRACE);
    }

    pub fn clear(&mut self) {
        self.live.clear();
    }

    /// Whether they fit a world of this shape, and none is stronger than `most`.
    pub fn are_sound_up_to(&self, most: f64, shape: Shape) -> bool {
        self.live.iter().all(|mark| shape.has(mark.state, mark.action) && (0.0..=most).contains(&mark.strength))
    }

    pub fn internals(&self) -> Internals<'_> {
        Internals {
            summary: counted(self.live.len() as u64, "live trace"),
            marks: self.live.iter().rev().take(Internals::MAX_MARKS).copied().collect(),
            mark_means: "trace",
            tables: None,
            bytes: size_of_val(self.live.as_slice()),
        }
    }
}

impl Loaded for Traces {
    fn is_sound(&self, shape: Shape) -> bool {
        self.are_sound_up_to(1.0, shape)
    }
}
