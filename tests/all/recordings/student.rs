//! A student's loop, under a recorder.

use std::path::Path;
use std::sync::Arc;

use qgrid::diagnosis::{self, Recorder, Report, SaveError};
use qgrid::learn::{Choice, Settings};
use qgrid::level::Level;
use qgrid::mdp::{Action, ActionSet};
use qgrid::run::Close;
use qgrid::solve::Budget;
use qgrid::world::{Table, World};
use rand::RngExt;

use crate::support::{dice, world_of};

const STEP_LIMIT: u64 = 60;

/// Each has α 0.5 and γ 0.9, and a table that begins at 1.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    QLearning,
    Sarsa,
    /// Q-learning that adds the value of a terminal state.
    IgnoresEndings,
    /// Q-learning that also lowers the value of the step before.
    LooksBack,
}

pub struct Student {
    world: Arc<World>,
    level: Option<Level>,
    map: Option<Vec<String>>,
    pub recorder: Recorder,
    /// Its table after the last step.
    pub q: Vec<Vec<f64>>,
}

impl Student {
    pub fn on_table(table: Table, map: &[&str], habit: Habit, steps: u64) -> Self {
        let map = (!map.is_empty()).then(|| map.iter().map(|row| row.to_string()).collect());
        Self { map, ..Self::learn(Arc::new(World::from_table(table).unwrap()), habit, steps) }
    }

    pub fn on_level(level: Level, habit: Habit, steps: u64) -> Self {
        let student = Self::learn(world_of(&level), habit, steps);
        Self { level: Some(level), ..student }
    }

    fn learn(world: Arc<World>, habit: Habit, steps: u64) -> Self {
        let (rng, mut recorder) = (&mut dice(3), Recorder::new(world.shape()));
        let mut q = vec![vec![1.0; world.actions()]; world.states()];
        let max = |row: &[f64]| row.iter().copied().fold(f64::MIN, f64::max);
        let choose = |row: &[f64], rng: &mut qgrid::random::Generator| {
            let explores = rng.random_bool(0.2);
            Choice::among(ActionSet::of_row(row, |value| explores || value == max(row)), rng)
        };
        let look = |recorder: &mut Recorder, q: &[Vec<f64>]| {
            let read = |state: usize, row: &mut [Option<f64>]| {
                row.iter_mut().zip(&q[state]).for_each(|(entry, &value)| *entry = Some(value));
                Ok::<_, ()>(())
            };
            recorder.look(read).unwrap();
        };
        let mut taken = 0;
        while taken < steps {
            let (mut state, mut before) = (world.at_step(taken).start(rng), None::<(usize, Action)>);
            let mut choice = choose(&q[state], rng);
            look(&mut recorder, &q);
            recorder.reset(state);
            for length in 1..=STEP_LIMIT.min(steps - taken) {
                let (action, outcome) =
                    (choice.action, world.at_step(taken).step(state, choice.action, choice.noise, rng));
                let ends = outcome.link.ends();
                taken += 1;
                let new_map = world.change_at(taken).filter(|_| !ends);
                let next = new_map.and_then(|new| new.displace(outcome.next, rng)).unwrap_or(outcome.next);
                let close =
                    if ends { Some(Close::Terminated) } else { (length == STEP_LIMIT).then_some(Close::Truncated) };
                recorder.step(action, outcome.reward, next, close, outcome.link.succeeds());
                choice = choose(&q[next], rng);
                let future = match habit {
                    _ if ends && habit != Habit::IgnoresEndings => 0.0,
                    Habit::Sarsa => q[next][choice.action.index()],
                    _ => max(&q[next]),
                };
                q[state][action.index()] += 0.5 * (outcome.reward + 0.9 * future - q[state][action.index()]);
                if let Some((state, action)) = before.replace((state, action)).filter(|_| habit == Habit::LooksBack) {
                    q[state][action.index()] -= 0.25;
                }
                look(&mut recorder, &q);
                state = next;
                if ends {
                    break;
                }
            }
        }
        Self { world, level: None, map: None, recorder, q }
    }

    pub fn report(&self) -> Report {
        self.recorder.report(false, None::<(&Arc<World>, Settings)>, &mut Budget::unlimited())
    }

    pub fn save(&self, path: &Path) -> Result<(), SaveError> {
        let (level, map) = (self.level.as_ref(), self.map.as_deref());
        diagnosis::save(&self.recorder, &self.report(), &self.world, level, map, Some(STEP_LIMIT), path)
    }
}
