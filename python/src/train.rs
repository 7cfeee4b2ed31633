//! `qgrid.train`.

use std::time::Instant;

use pyo3::prelude::*;
use qgrid::export::findings::FindingEntry;
use qgrid::findings::Assessment;
use qgrid::learn::{Estimand, Field, Learner, Log};
use qgrid::run::{self, Episode, Observer, Run, Until};

use crate::array::{self, Array};
use crate::grade::Given;
use crate::plain::Plain;
use crate::settings::{self, Keywords};
use crate::task::Task;
use crate::work::{self, Progress};

/// Returns and lengths are kept for so many episodes, so that a run that is left going cannot fill the memory.
const MOST_EPISODES: usize = 100_000_000;

#[derive(IntoPyObject)]
pub struct Trained {
    q: Option<Array<f64>>,
    v: Array<f64>,
    policy: Array<f64>,
    returns: Array<f64>,
    lengths: Array<i64>,
    episodes: u64,
    steps: u64,
    seconds: f64,
    greedy_value: Option<f64>,
    optimal_value: Option<f64>,
    success: Option<f64>,
    optimal_success: Option<f64>,
    error: Option<f64>,
    findings: Plain,
    settings: Plain,
}

struct Episodes {
    returns: Vec<f64>,
    lengths: Vec<i64>,
}

impl Log for Episodes {}

impl Observer for Episodes {
    #[inline(always)]
    fn episode(&mut self, episode: &Episode) {
        if self.returns.len() < MOST_EPISODES {
            self.returns.push(episode.total_reward);
            self.lengths.push(episode.steps as i64);
        }
    }
}

#[pyfunction]
pub fn train(
    py: Python,
    task: &Task,
    keywords: Keywords,
    steps: Option<String>,
    policy: Option<Given>,
    exact: Option<bool>,
    tell: Option<Bound<PyAny>>,
) -> PyResult<Trained> {
    let settings = settings::apply(&keywords, task.settings)?;
    let policy = policy.map(|given| given.policy(&task.world, &[settings.algorithm])).transpose()?;
    let (until, done): (_, fn(&run::Progress) -> u64) = match settings::count("steps", steps, 0, u64::MAX)? {
        Some(steps) => (Until::steps(steps), run::Progress::steps),
        None => (Until::episodes(settings.episodes), run::Progress::episodes),
    };
    let total = until.steps.min(until.episodes);
    work::run(py, 1, &Progress { tell, total }, |work| {
        let mut run = Run::new(task.world.clone(), settings).following(policy.as_ref());
        let most = total.min(MOST_EPISODES as u64) as usize;
        let mut episodes = Episodes { returns: array::room_for(most), lengths: array::room_for(most) };
        let (began, mut goes_on) = (Instant::now(), true);
        while goes_on && !until.is_reached(run.progress()) {
            let (stretch, before) = (until.next_stretch(run.progress(), &settings), done(run.progress()));
            run.parts().train(stretch, &mut episodes);
            goes_on = work.advance(done(run.progress()) - before);
        }
        let (seconds, mut assessment) = (began.elapsed().as_secs_f64(), Assessment::default());
        // The figures that would be too much work stay `None`.
        let _ = assessment.fill(&run, &mut work.budget(exact, task.world.states()));
        Trained::new(&run, episodes, seconds, assessment)
    })
}

impl Trained {
    fn new(run: &Run, episodes: Episodes, seconds: f64, assessment: Assessment) -> PyResult<Self> {
        let (world, policy) = (run.world(), &*run.policy());
        let has_q = run.learner().about().estimates != Estimand::GivenPolicy;
        let settings = run.settings().resolved(world.places());
        let settings = Field::ALL.iter().map(|field| (field.name, (field.get)(&settings)));
        Ok(Self {
            q: has_q.then(|| Array::by_pair(world, |state| run.q().values(state).iter().copied())),
            v: Array::by_state(world, |state| run.state_value(state)),
            policy: Array::by_pair(world, |state| world.all_actions().iter().map(move |it| policy.chance(state, it))),
            returns: episodes.returns.into(),
            lengths: episodes.lengths.into(),
            episodes: run.progress().episodes(),
            steps: run.progress().steps(),
            seconds,
            greedy_value: assessment.grade.map(|grade| grade.value),
            optimal_value: assessment.optimal_value,
            success: assessment.success.map(|success| success.chance),
            optimal_success: assessment.success.map(|success| success.best),
            error: assessment.own_values.map(|exact| exact.error_of(|state| run.state_value(state))),
            findings: Plain::of(&assessment.findings.map(|findings| FindingEntry::all("", &findings)))?,
            settings: Plain::of(&std::collections::BTreeMap::from_iter(settings))?,
        })
    }
}
