//! A learner that picks its own actions, and says what it estimates.

use std::borrow::Cow;
use std::sync::Arc;

use qgrid::findings;
use qgrid::learn::{About, Choice, Context, Estimand, Learner, Log, Next, QTable, Rates, Settings, Step};
use qgrid::mdp::{PerAction, Policy, State};
use qgrid::random::Generator;
use qgrid::run::{Run, Until};
use qgrid::solve::{self, Budget};
use qgrid::world::{Entry, Table, World};

use crate::support::{assert_near, built_in, world_of};

/// Takes action n with a chance in proportion to 1 + n × `BIAS`, whatever its values, and predicts what that earns.
struct Walker<const BIAS: usize>;

impl<const BIAS: usize> Walker<BIAS> {
    fn chances(q: &QTable) -> PerAction {
        let total: usize = (0..q.actions()).map(|action| 1 + action * BIAS).sum();
        PerAction::from_fn(q.actions(), |action| (1 + action.index() * BIAS) as f64 / total as f64)
    }
}

impl<const BIAS: usize> Learner for Walker<BIAS> {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self
    }

    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        let next = Next { value: if step.terminated { 0.0 } else { self.state_value(cx.q, step.next) }, ..Next::END };
        cx.move_towards(step.reward + cx.rates.gamma * next.value, step, next);
    }

    fn choose(&self, q: &QTable, _: State, _: &Rates, rng: &mut Generator) -> Choice {
        Choice::drawn_from(&Self::chances(q), rng)
    }

    fn behaviour(&self, q: &QTable, _: State, _: &Rates) -> PerAction {
        Self::chances(q)
    }

    fn policy(&self, q: &QTable) -> Cow<'_, Policy> {
        Cow::Owned(Policy::from_chances(q.shape(), |_| Self::chances(q)))
    }

    fn state_value(&self, q: &QTable, state: State) -> f64 {
        Self::chances(q).iter().zip(q.values(state)).map(|(chance, value)| chance * value).sum()
    }

    fn about(&self) -> &'static About {
        &About { estimates: Estimand::GivenPolicy, ..About::UNNAMED }
    }
}

#[test]
fn a_random_walker_is_held_against_the_values_of_example_4_1() {
    let (level, budget) = (built_in("corners"), &mut Budget::unlimited());
    let mut run = Run::<Walker<0>>::with_learner(world_of(&level), Settings { alpha: 0.01, ..level.settings });
    run.train(Until::steps(400_000));
    let exact = run.reference_values(budget).unwrap();
    for (state, published) in [(1, -14.0), (2, -20.0), (3, -22.0), (5, -18.0)] {
        assert_near(exact.v(state), published, 1e-9);
        assert_near(run.learner().state_value(run.q(), state), published, 0.7);
    }
    // The table's greedy policy is far better, but it is not this learner's, and no finding blames it for that.
    let (grade, best) = (run.grade(budget).unwrap(), solve::solve(run.world(), 1.0, budget).unwrap());
    assert_near(grade.value, exact.start(), 1e-9);
    assert!(solve::grade(run.world(), 1.0, run.q().greedy_policy(), budget).unwrap().value > grade.value + 10.0);
    assert!(findings::of_finished_run(&best, &run, grade, budget).unwrap().is_empty());
}

#[test]
fn a_learner_acts_with_its_own_chances_and_is_graded_by_them() {
    // Three arms pay 6, 12 and 0, and are pulled with the chances 1/6, 2/6 and 3/6.
    let arms = [6.0, 12.0, 0.0].map(|reward| vec![Entry { chance: 1.0, next: 0, reward, ends: true }]);
    let world = Arc::new(World::from_table(Table { outcomes: vec![arms.into()], starts: vec![1.0] }).unwrap());
    let mut run = Run::<Walker<1>>::with_learner(world, Settings::default());
    run.train(Until::steps(60_000));
    (0..3).for_each(|arm| assert_near(run.q().tries(0)[arm] as f64, 10_000.0 * (1 + arm) as f64, 500.0));
    assert_near(run.grade(&mut Budget::unlimited()).unwrap().value, 5.0, 1e-12);
    assert_eq!(run.behaviour(), *run.policy());
}
