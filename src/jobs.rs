//! Work that is too long for a frame. A job is plain data and so is its answer, so a thread can do it, or a worker
//! that shares no memory with the window.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::experiment::{Experiment, Summary};
use crate::findings::{self, Examined, Finding};
use crate::grading::{AnswerKey, Score, Submission};
use crate::learn::Settings;
use crate::lesson::{LessonFile, Played};
use crate::level::Rules;
use crate::mdp::{PerAction, Policy, State};
use crate::run::{History, Run};
use crate::solve::{self, Budget, Exhausted, Grade, Solution, Success};
use crate::world::World;

/// About a second: the most that grading one policy may cost.
const GRADING: u64 = 1_000_000_000;
/// A few seconds: the most that assessing a run may cost.
const ASSESSING: u64 = 4_000_000_000;

pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    type Answer: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What it does, for the message that says that it failed. It also tells a worker which job it was sent.
    const DOING: &'static str;

    /// Does the work, unless it is called off.
    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted>;

    /// Divides the work among workers, which have one thread each.
    fn split(self, _workers: usize) -> Vec<Self> {
        vec![self]
    }

    /// Puts the answers of two neighbouring parts together.
    fn join(first: Self::Answer, _second: Self::Answer) -> Self::Answer {
        first
    }
}

/// Does a job that came as MessagePack, and returns its answer the same way.
pub fn run_serialised(doing: &str, job: &[u8], control: &Control) -> Result<Vec<u8>, Box<dyn Error>> {
    fn run<J: Job>(job: &[u8], control: &Control) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(rmp_serde::to_vec(&rmp_serde::from_slice::<J>(job)?.run(control)?)?)
    }
    match doing {
        SolveLevel::DOING => run::<SolveLevel>(job, control),
        SolveDraft::DOING => run::<SolveDraft>(job, control),
        AssessRun::DOING => run::<AssessRun>(job, control),
        GradePolicies::DOING => run::<GradePolicies>(job, control),
        GradeFile::DOING => run::<GradeFile>(job, control),
        ReplayState::DOING => run::<ReplayState>(job, control),
        PlayLesson::DOING => run::<PlayLesson>(job, control),
        RunExperiment::DOING => run::<RunExperiment>(job, control),
        _ => Err(format!("there is no job “{doing}”").into()),
    }
}

/// What a job shares with whoever started it.
#[derive(Clone, Default)]
pub struct Control {
    called_off: Arc<AtomicBool>,
    done: Arc<AtomicU64>,
    report: Option<fn(u64)>,
}

impl Control {
    /// For a job that shares no memory: `report` is told of the episodes done so far.
    pub fn reporting_to(report: fn(u64)) -> Self {
        Self { report: Some(report), ..Self::default() }
    }

    pub fn call_off(&self) {
        self.called_off.store(true, Ordering::Relaxed);
    }

    /// The episodes done, by a job that counts them.
    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    fn limit(&self, budget: Budget) -> Budget {
        budget.until(self.called_off.clone())
    }
}

/// The exact answer to a level.
#[derive(Serialize, Deserialize)]
pub struct LevelAnswer {
    pub solution: Arc<Solution>,
    /// The best ε-soft policy, for on-policy learning with a constant ε.
    pub soft: Option<Solution>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct SolveLevel {
    pub world: Arc<World>,
    pub settings: Settings,
    pub soft_epsilon: Option<f64>,
}

impl Job for SolveLevel {
    type Answer = LevelAnswer;
    const DOING: &'static str = "Solving the level";

    fn run(self, control: &Control) -> Result<LevelAnswer, Exhausted> {
        let (Self { world, settings, soft_epsilon }, budget) = (self, &mut control.limit(Budget::unlimited()));
        let Examined { solution, findings } = findings::examine(&world, &settings, budget)?;
        let soft =
            soft_epsilon.map(|epsilon| solve::solve_soft(&world, settings.gamma, epsilon, budget)).transpose()?;
        Ok(LevelAnswer { findings: findings.ok_or(Exhausted)?, solution: Arc::new(solution), soft })
    }
}

/// Solves rules that are being edited, or says what they still lack.
#[derive(Serialize, Deserialize)]
pub struct SolveDraft {
    pub rules: Rules,
    /// The map in force at this step is the one that is solved.
    pub at_step: u64,
    pub settings: Settings,
}

impl Job for SolveDraft {
    type Answer = Result<LevelAnswer, String>;
    const DOING: &'static str = "Solving the edited level";

    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted> {
        match World::new(&self.rules) {
            Ok(world) => {
                let world = Arc::new(world).at_step(self.at_step).clone();
                SolveLevel { world, settings: self.settings, soft_epsilon: None }.run(control).map(Ok)
            }
            Err(flaw) => Ok(Err(flaw.in_editor())),
        }
    }
}

/// How a run stands.
#[derive(Serialize, Deserialize)]
pub struct Assessment {
    /// The discount that it is under.
    pub gamma: f64,
    pub grade: Grade,
    pub is_optimal: bool,
    /// Unless it is too much work, or there is no luck in the level.
    pub success: Option<Success>,
    /// By state: the exact V that the algorithm estimates, if it estimates one.
    pub own_values: Option<Vec<f64>>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct AssessRun {
    pub solution: Arc<Solution>,
    pub run: Run,
    /// Whether it is a moment of a recording, which no trial can run again.
    pub is_recorded: bool,
}

impl Job for AssessRun {
    /// `None` if it is too much work.
    type Answer = Option<Assessment>;
    const DOING: &'static str = "Examining the run";

    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted> {
        let (Self { solution, run, is_recorded }, budget) = (self, &mut control.limit(Budget::of(ASSESSING)));
        let examine = if is_recorded { findings::without_trials } else { findings::of_run };
        let step_limit = run.settings().step_limit(run.world().places());
        let success = || Success::of(&run.policy(), &solution, step_limit, &mut control.limit(Budget::of(GRADING / 5)));
        Ok(run.grade(budget).ok().map(|grade| Assessment {
            gamma: run.settings().gamma,
            grade,
            is_optimal: solution.is_optimal(&run.policy()),
            success: run.world().is_random().then(success).and_then(Result::ok),
            own_values: run.own_values(budget).map(|exact| (0..run.q().states()).map(|state| exact.v(state)).collect()),
            findings: examine(&solution, &run, grade, budget).unwrap_or_default(),
        }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GradePolicies {
    pub world: Arc<World>,
    pub gamma: f64,
    /// Each with the episode that it is from, and the steps by then.
    pub policies: Vec<(u64, u64, Arc<Policy>)>,
}

impl Job for GradePolicies {
    /// Each episode, and its grade unless that is too much work.
    type Answer = Vec<(u64, Option<Grade>)>;
    const DOING: &'static str = "Grading the greedy policy";

    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted> {
        let grade = |(episode, steps, policy): &(u64, u64, Arc<Policy>)| {
            let budget = &mut control.limit(Budget::of(GRADING));
            (*episode, solve::grade(self.world.at_step(*steps), self.gamma, policy, budget).ok())
        };
        Ok(self.policies.iter().map(grade).collect())
    }
}

/// Reads someone's policy or Q-table for the world that was solved, and scores it.
#[derive(Serialize, Deserialize)]
pub struct GradeFile {
    pub solution: Arc<Solution>,
    pub step_limit: u64,
    pub bytes: Arc<[u8]>,
}

#[derive(Serialize, Deserialize)]
pub struct GradedFile {
    pub submission: Submission,
    pub score: Score,
    pub optimal_value: f64,
    pub success: Option<Success>,
    pub wrong_cells: usize,
}

impl Job for GradeFile {
    /// Or why the file is no policy for that world.
    type Answer = Result<GradedFile, String>;
    const DOING: &'static str = "Grading the file";

    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted> {
        let (Self { solution, step_limit, bytes }, budget) = (self, &mut control.limit(Budget::unlimited()));
        let world = solution.values.world();
        let submission = match Submission::read(world, &bytes) {
            Ok(submission) => submission,
            Err(error) => return Ok(Err(error.to_string())),
        };
        let key = AnswerKey::of(solution.clone(), step_limit, budget);
        let score = key.score(&submission, budget)?;
        let success = score.success.zip(key.success).map(|(chance, best)| Success { chance, best, step_limit });
        let wrong_cells = score.wrong_cells(world).len();
        Ok(Ok(GradedFile { submission, score, optimal_value: key.optimal_value(), success, wrong_cells }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct PlayLesson(pub LessonFile);

impl Job for PlayLesson {
    /// Or the report of its first mistake or false claim.
    type Answer = Result<Played, String>;

    const DOING: &'static str = "Preparing the lesson";

    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted> {
        let (played, errors) = self.0.play(&mut control.limit(Budget::unlimited()));
        Ok(errors.first().map_or(Ok(played), |error| Err(error.to_string())))
    }
}

/// Replays the beginning of a run, for one state's values by moment.
#[derive(Serialize, Deserialize)]
pub struct ReplayState {
    pub history: History,
    pub state: State,
}

impl Job for ReplayState {
    type Answer = Vec<(u64, PerAction)>;
    const DOING: &'static str = "Replaying the run";

    fn run(self, control: &Control) -> Result<Self::Answer, Exhausted> {
        self.history.replay_values(self.state, &mut control.limit(Budget::unlimited()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct RunExperiment {
    pub experiment: Experiment,
    /// The states of its world, which decide what grading a run may cost.
    pub states: usize,
}

impl Job for RunExperiment {
    type Answer = Vec<Summary>;
    const DOING: &'static str = "The comparison";

    fn run(self, control: &Control) -> Result<Vec<Summary>, Exhausted> {
        let grading = control.limit(Budget::standard(self.states).divided_by(10));
        let go_on = |episodes| {
            let done = control.done.fetch_add(episodes, Ordering::Relaxed) + episodes;
            control.report.inspect(|report| report(done));
            !control.called_off.load(Ordering::Relaxed)
        };
        self.experiment.run(&grading, &go_on).ok_or(Exhausted)
    }

    fn split(self, workers: usize) -> Vec<Self> {
        self.experiment.split(workers).into_iter().map(|experiment| Self { experiment, ..self }).collect()
    }

    fn join(mut first: Vec<Summary>, second: Vec<Summary>) -> Vec<Summary> {
        first.iter_mut().zip(second).for_each(|(ours, theirs)| ours.merge(theirs));
        first
    }
}
