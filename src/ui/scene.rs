//! The game's state, borrowed for drawing. Nothing here is a copy.

use bevy::prelude::World;

use super::screen::{Screen, View};
use crate::game::Mode;
use crate::game::demo::Demo;
use crate::game::documents::Desk;
use crate::game::editor::Editor;
use crate::game::lab::Lab;
use crate::game::planning::Planning;
use crate::game::playback::Playback;
use crate::game::selection::Selection;
use crate::game::simulation::{Brain, Environment, Position, Record, Stats, Table, Tuning};
use crate::game::stage::Stage;
use crate::game::timeline::Timeline;
use crate::game::truth::Truth;
use crate::grid::State;
use crate::learn::{Algorithm, AnyLearner, QTable, Settings, Update};
use crate::level::Rules;
use crate::run::step::Move;
use crate::run::{Journal, Progress};
use crate::words::printable;

#[derive(Clone, Copy)]
pub struct Scene<'w> {
    pub ecs: &'w World,
    pub mode: Mode,
    pub stage: &'w Stage,
    pub world: &'w crate::world::World,
    pub settings: &'w Settings,
    pub q: &'w QTable,
    pub learner: &'w AnyLearner,
    pub progress: &'w Progress,
    pub journal: &'w Journal,
    pub playback: &'w Playback,
    pub timeline: &'w Timeline,
    pub truth: &'w Truth,
    pub selection: &'w Selection,
    pub demo: &'w Demo,
    pub planning: &'w Planning,
    pub editor: &'w Editor,
    pub lab: &'w Lab,
    pub desk: &'w Desk,
    /// The cell that the next step is taken from.
    pub position: State,
}

impl<'w> Scene<'w> {
    pub fn new(ecs: &'w World) -> Self {
        let position = ecs.try_query::<&Position>().and_then(|mut agents| Some(agents.single(ecs).ok()?.0));
        Self {
            ecs,
            mode: *ecs.resource(),
            stage: ecs.resource(),
            world: ecs.resource::<Environment>(),
            settings: ecs.resource::<Tuning>(),
            q: ecs.resource::<Table>(),
            learner: ecs.resource::<Brain>(),
            progress: ecs.resource::<Stats>(),
            journal: ecs.resource::<Record>(),
            playback: ecs.resource(),
            timeline: ecs.resource(),
            truth: ecs.resource(),
            selection: ecs.resource(),
            demo: ecs.resource(),
            planning: ecs.resource(),
            editor: ecs.resource(),
            lab: ecs.resource(),
            desk: ecs.resource(),
            position: position.unwrap_or_default(),
        }
    }

    pub fn in_force(&self) -> Settings {
        self.stage.in_force(self.settings)
    }

    /// A sentence for each stop that is set and cannot fire.
    pub fn obstacles_to_stops(&self) -> Vec<String> {
        let is_optimal = self.truth.assessment().flatten().is_some_and(|assessment| assessment.is_optimal);
        self.playback.reach.obstacles(&self.playback.breakpoints, self.settings, self.progress, is_optimal)
    }

    pub fn title(&self) -> String {
        let name: String = printable(&self.stage.level.name).chars().take(200).collect();
        let (episode, step, _) = self.progress.shown();
        match self.playback.is_running() {
            true => format!("{name} - qgrid"),
            false => format!("{name} - paused at episode {episode}, step {step} - qgrid"),
        }
    }

    /// Whether the next frame will differ from this one with no input.
    pub fn is_moving(&self) -> bool {
        self.playback.is_running()
            || self.playback.seek.is_some()
            || self.demo.is_playing()
            || (self.mode == Mode::Plan && self.planning.is_hurrying())
    }

    /// Whether nothing moves, and no work in the background is still to come in.
    pub fn is_at_rest(&self) -> bool {
        !self.is_moving() && !crate::game::is_working(self.ecs)
    }

    /// Whether steps go by too fast for one of them to be read.
    pub fn is_a_blur(&self) -> bool {
        self.playback.is_running() && (self.playback.is_full_speed || self.playback.steps_a_second() > 30)
    }

    /// The map on the board.
    pub fn rules(&self) -> &'w Rules {
        if self.mode == Mode::Edit { &self.editor.draft().level().rules } else { self.world.rules() }
    }

    /// Changes whenever [`Scene::rules`] does.
    pub fn rules_version(&self) -> (bool, u64) {
        if self.mode == Mode::Edit { (true, self.editor.version) } else { (false, self.stage.version) }
    }

    /// Where the agent is shown: after the last step of an episode, where that ended.
    pub fn agent(&self) -> State {
        let in_run = self.progress.just_closed().map_or(self.position, |episode| episode.last_state);
        self.demo.0.as_ref().map_or(in_run, |episode| episode.at)
    }

    /// The move that brought the agent there.
    pub fn last_move(&self) -> Option<Move> {
        self.demo.0.as_ref().map_or(self.journal.taken.map(|taken| taken.made), |episode| episode.last_move)
    }

    /// The update that is explained: the one that the user picked, or else the step's first.
    pub fn explained(&self, screen: &Screen) -> Option<(usize, &'w Update)> {
        let index = if screen.explained.0 == self.progress.moment() { screen.explained.1 } else { 0 };
        Some((index, self.journal.updates.get(index)?))
    }

    /// The views that make sense for this run.
    pub fn views(&self) -> Vec<View> {
        let mut views = vec![View::Learned, View::Values, View::Exact, View::Error, View::Visits];
        views.extend(self.settings.soft_epsilon().into_iter().flat_map(|_| [View::SoftExact, View::SoftError]));
        views.extend(
            [View::Table(0), View::Table(1)].into_iter().filter(|_| self.settings.algorithm == Algorithm::DoubleQ),
        );
        views
    }
}
