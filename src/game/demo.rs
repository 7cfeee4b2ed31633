//! "Show what it learned": one greedy episode, with a generator of its own, that leaves the run as it was.

use bevy::prelude::*;
use rand::SeedableRng;

use super::frame::Frame;
use super::playback::{Pause, Playback, PlaybackCommand, SetPause};
use super::simulation::state::{Environment, Hyperparameters, Learner, QTable, RunBegan, Statistics};
use super::speed::{Speed, StepTimer};
use super::tabs::Tab;
use crate::learn::{Choice, Learner as _};
use crate::mdp::State;
use crate::random::Generator;
use crate::run::step::{self, Move};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Demo>()
        .add_observer(toggle.run_if(in_state(Tab::Learn)))
        .add_observer(stop::<PlaybackCommand>)
        .add_observer(stop::<RunBegan>)
        .add_systems(OnExit(Tab::Learn), |mut demo: ResMut<Demo>| demo.0 = None)
        .add_systems(Update, play.in_set(Frame::Play));
}

/// Faster than this, a greedy episode would be over before it was seen.
const MOST_STEPS_A_SECOND: u32 = 8;

#[derive(Resource, Default, Deref)]
pub struct Demo(Option<GreedyEpisode>);

pub struct GreedyEpisode {
    pub at: State,
    pub last_move: Option<Move>,
    pub steps: u64,
    pub total_reward: f64,
    pub is_over: bool,
    rng: Generator,
    timer: StepTimer,
}

/// Plays a greedy episode, or stops playing one.
#[derive(Event)]
pub(super) struct ShowLearned;

impl Demo {
    pub fn is_playing(&self) -> bool {
        self.0.as_ref().is_some_and(|episode| !episode.is_over)
    }
}

fn toggle(
    _: On<ShowLearned>,
    mut demo: ResMut<Demo>,
    playback: Res<Playback>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    statistics: Res<Statistics>,
    mut commands: Commands,
) {
    let earlier = demo.0.take();
    if earlier.as_ref().is_some_and(|episode| !episode.is_over) {
        return;
    }
    if playback.is_running() {
        commands.trigger(SetPause(Some(Pause::Chosen)));
    }
    // Showing it again goes on with the same generator, so that a slippery world shows another episode.
    let mut rng =
        earlier.map_or_else(|| Generator::seed_from_u64(hyperparameters.seed ^ !statistics.moment()), |it| it.rng);
    let (at, mut timer) = (environment.start(&mut rng), StepTimer::default());
    timer.delay(1);
    demo.0 = Some(GreedyEpisode { at, last_move: None, steps: 0, total_reward: 0.0, is_over: false, rng, timer });
}

fn stop<E: Event>(_: On<E>, mut demo: ResMut<Demo>) {
    demo.0 = None;
}

fn play(
    mut demo: ResMut<Demo>,
    environment: Res<Environment>,
    q: Res<QTable>,
    learner: Res<Learner>,
    hyperparameters: Res<Hyperparameters>,
    speed: Res<Speed>,
    time: Res<Time>,
) {
    let Some(episode) = demo.0.as_mut().filter(|episode| !episode.is_over) else { return };
    episode.timer.tick(time.delta(), speed.steps_a_second().min(MOST_STEPS_A_SECOND));
    if episode.timer.take_step() {
        let choice = Choice::by_policy(&learner.policy(&q), episode.at, &mut episode.rng);
        let made = step::act(&environment, &mut episode.at, choice, &mut episode.rng);
        episode.last_move = Some(made);
        episode.steps += 1;
        episode.total_reward += made.outcome.reward;
        episode.is_over = made.outcome.link.ends() || episode.steps >= hyperparameters.step_limit(environment.places());
    }
}
