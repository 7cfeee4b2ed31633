//! Two runs on one thread, a step of each in turn.
//!
//! A step is a chain of look-ups, each waiting for the last. With two chains the processor always has work.

use super::training::{Agent, Schedule, Tables, compiled_for_four};
use super::{Observer, Run, Until};
use crate::learn::Learner;
use crate::world::World;

/// Trains two runs that differ only in their seeds, until one of them gets there.
pub(crate) fn train_interleaved<L: Learner>([a, b]: [&mut Run<L>; 2], until: Until, observer: &mut impl Observer) {
    let schedule = Schedule::new(&a.world, &a.settings, until);
    let agents = [
        Agent::new(&mut a.learner, &a.rng, a.at, schedule.rates(&a.progress)),
        Agent::new(&mut b.learner, &b.rng, b.at, schedule.rates(&b.progress)),
    ];
    let tables_a = Tables { q: &mut a.q, progress: &mut a.progress };
    let tables_b = Tables { q: &mut b.q, progress: &mut b.progress };
    let [first, second] = take_turns(&a.world, schedule, tables_a, tables_b, agents, observer);
    (a.rng, a.at, b.rng, b.at) = (first.rng, first.at, second.rng, second.at);
}

// The tables are separate arguments of a function of its own, so that the compiler knows that they do not overlap.
#[inline(never)]
fn take_turns<'a, L: Learner>(
    world: &World,
    schedule: Schedule,
    mut tables_a: Tables,
    mut tables_b: Tables,
    [mut a, mut b]: [Agent<'a, L>; 2],
    observer: &mut impl Observer,
) -> [Agent<'a, L>; 2] {
    compiled_for_four(
        world.actions() == 4 && tables_a.q.has_four_actions() && tables_b.q.has_four_actions(),
        #[inline(always)]
        || {
            for _ in tables_a.progress.steps()..schedule.until.steps {
                if a.step(world, &schedule, &mut tables_a, observer).is_break()
                    || b.step(world, &schedule, &mut tables_b, observer).is_break()
                {
                    break;
                }
            }
        },
    );
    [a, b]
}
