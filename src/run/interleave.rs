//! Two runs on one thread, a step of each in turn.
//!
//! A step's memory reads each depend on the one before. The processor can overlap those of two independent runs.

use super::training::{LoopLocals, QAndProgress, Schedule, compiled_for_four};
use super::{Observer, Run, Until};
use crate::learn::Learner;
use crate::world::World;

/// Trains two runs that differ only in their seeds, until one of them reaches `until`. Their world must not change.
pub(crate) fn train_interleaved<L: Learner>([a, b]: [&mut Run<L>; 2], until: Until, observer: &mut impl Observer) {
    let schedule = Schedule::new(&a.world, &a.settings, until);
    let locals = [
        LoopLocals::new(&mut a.learner, &a.rng, a.at, schedule.rates(&a.progress)),
        LoopLocals::new(&mut b.learner, &b.rng, b.at, schedule.rates(&b.progress)),
    ];
    let written_a = QAndProgress { q: &mut a.q, progress: &mut a.progress };
    let written_b = QAndProgress { q: &mut b.q, progress: &mut b.progress };
    let [first, second] = take_turns(&a.world, schedule, written_a, written_b, locals, observer);
    (a.rng, a.at, b.rng, b.at) = (first.rng, first.at, second.rng, second.at);
}

// The Q-tables are separate arguments of a function of its own, so that the compiler knows that they do not overlap.
#[inline(never)]
fn take_turns<'a, L: Learner>(
    world: &World,
    schedule: Schedule,
    mut written_a: QAndProgress,
    mut written_b: QAndProgress,
    [mut a, mut b]: [LoopLocals<'a, L>; 2],
    observer: &mut impl Observer,
) -> [LoopLocals<'a, L>; 2] {
    compiled_for_four(
        world.actions() == 4 && written_a.q.has_four_actions() && written_b.q.has_four_actions(),
        #[inline(always)]
        || {
            for _ in written_a.progress.steps()..schedule.until.steps {
                observer.turn(0);
                if a.step(world, &schedule, &mut written_a, observer).is_break() {
                    break;
                }
                observer.turn(1);
                if b.step(world, &schedule, &mut written_b, observer).is_break() {
                    break;
                }
            }
        },
    );
    [a, b]
}
