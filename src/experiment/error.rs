//! The error of a run's estimates, kept up to date an update at a time.

use std::sync::Arc;

use crate::learn::{Estimand, Learner, QTable, Reference, Update};
use crate::run::Run;
use crate::solve::{Budget, Exhausted, Values};
use crate::world::World;

/// A sum that has fallen to this share of its peak has lost as many digits, so it is added up afresh.
const FALL: f64 = 1e-6;

/// What decides the exact values that a run's table should approach.
#[derive(PartialEq)]
pub(super) struct Aim {
    reference: Reference,
    gamma: f64,
    /// The estimates in a state: one for each action, or V alone.
    width: usize,
}

impl Aim {
    /// There is none for a learner whose reference moves with its policy.
    pub fn of(run: &Run) -> Option<Self> {
        let estimates = run.learner().about().estimates;
        if estimates == Estimand::OwnPolicy {
            return None;
        }
        let width = if estimates.is_of_states() { 1 } else { run.q().actions() };
        Some(Self { reference: run.learner().reference(run.q(), run.settings()), gamma: run.settings().gamma, width })
    }
}

/// The exact values for an aim, under each map of a world.
pub(super) struct Targets {
    pub aim: Aim,
    maps: Vec<MapTargets>,
}

struct MapTargets {
    from_step: u64,
    /// NaN where no step can be taken, which does not count.
    values: Vec<f64>,
    counted: usize,
}

impl Targets {
    pub fn solve(aim: Aim, first: &Arc<World>, budget: &mut Budget) -> Result<Self, Exhausted> {
        let solve = |from_step: u64| {
            let world = first.at_step(from_step);
            let exact = aim.reference.values(world, aim.gamma, budget)?;
            let mut values = vec![f64::NAN; world.states() * aim.width];
            for state in world.live_states() {
                let row = &mut values[state * aim.width..][..aim.width];
                match row {
                    [only] if matches!(aim.reference, Reference::Of(_)) => *only = exact.v(state),
                    _ => row.copy_from_slice(&exact.q(state)),
                }
                row.iter_mut().for_each(|value| *value = or_infinite(*value));
            }
            Ok(MapTargets { from_step, values, counted: world.live_states().count() * aim.width })
        };
        let steps = [0].into_iter().chain(first.changes().iter().map(|change| change.0));
        Ok(Self { maps: steps.map(solve).collect::<Result<_, _>>()?, aim })
    }

    fn at_step(&self, steps: u64) -> &MapTargets {
        self.maps.iter().rfind(|map| map.from_step <= steps).unwrap_or(&self.maps[0])
    }
}

/// The squared error of each estimate of one run, and their sum.
pub(super) struct SquaredErrors<'a> {
    targets: &'a Targets,
    map: &'a MapTargets,
    width: usize,
    /// For each estimate, its exact value and its squared error.
    entries: Vec<[f64; 2]>,
    sum: f64,
    peak: f64,
}

impl<'a> SquaredErrors<'a> {
    pub fn new(targets: &'a Targets, steps: u64, q: &QTable) -> Self {
        let (map, width) = (targets.at_step(steps), targets.aim.width);
        let estimates = (0..q.states()).flat_map(|state| &q.values(state)[..width]);
        let entry = |(&exact, value): (&f64, &f64)| [exact, if exact.is_nan() { 0.0 } else { (value - exact).powi(2) }];
        let entries = map.values.iter().zip(estimates).map(entry).collect();
        let mut errors = Self { targets, map, width, entries, sum: 0.0, peak: 0.0 };
        errors.add_up();
        errors
    }

    /// Turns to the map that is in force after so many steps.
    pub fn follow_map(&mut self, steps: u64, q: &QTable) {
        if self.targets.at_step(steps).from_step != self.map.from_step {
            *self = Self::new(self.targets, steps, q);
        }
    }

    /// The value is read from the table, because Double Q-learning's update is of one of its two halves.
    #[inline(always)]
    pub fn note(&mut self, &Update { state, action, .. }: &Update, q: &QTable) {
        let [exact, square] = &mut self.entries[state * self.width + action.index().min(self.width - 1)];
        if !exact.is_nan() {
            let new = (q.get(state, action) - *exact).powi(2);
            self.sum += new - std::mem::replace(square, new);
            self.peak = if self.sum > self.peak { self.sum } else { self.peak };
        }
    }

    #[inline]
    pub fn root_mean_square(&mut self) -> f64 {
        if self.sum.is_nan() || self.sum < self.peak * FALL {
            self.add_up();
        }
        root_mean(self.sum, self.map.counted)
    }

    #[cold]
    fn add_up(&mut self) {
        self.sum = or_infinite(self.entries.iter().map(|entry| entry[1]).sum());
        self.peak = self.sum;
    }
}

/// The root mean square error of a learner's V.
pub(super) fn of_states<L: Learner>(run: &Run<L>, exact: &Values) -> f64 {
    let states = exact.world().live_states();
    let square = |state| (run.learner().state_value(run.q(), state) - exact.v(state)).powi(2);
    root_mean(or_infinite(states.clone().map(square).sum()), states.count())
}

fn root_mean(sum: f64, count: usize) -> f64 {
    (sum / count.max(1) as f64).sqrt()
}

/// An estimate that has diverged, or a value that never settles, is in error without bound.
fn or_infinite(value: f64) -> f64 {
    if value.is_nan() { f64::INFINITY } else { value }
}
