//! The game's state, borrowed for drawing. Nothing here is a copy, and nothing can be changed through it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::survey::MapSurvey;
use crate::drawing::shown::Shown;
use crate::findings::Finding;
use crate::game::advance::Throughput;
use crate::game::assessment::{RunAssessment, Standing};
use crate::game::comparison::Comparison;
use crate::game::curves::Curves;
use crate::game::demo::Demo;
use crate::game::documents::dialog::Dialog;
use crate::game::documents::recovery::Recovery;
use crate::game::editor::{Editor, Preview};
use crate::game::exact::ExactAnswer;
use crate::game::lessons::progress::LessonProgress;
use crate::game::lessons::state::OpenLesson;
use crate::game::level::{Flags, KeepsTable, LevelFile, LevelInPlay};
use crate::game::notice::{LatestNotice, Notice};
use crate::game::planning::Planning;
use crate::game::playback::Playback;
use crate::game::preferences::Preferences;
use crate::game::selection::Selection;
use crate::game::shown::ShownValues;
use crate::game::simulation::state::{
    self, Agent, Environment, Hyperparameters, LatestStep, Learner, Position, Statistics,
};
use crate::game::simulation::timeline::Timeline;
use crate::game::speed::Speed;
use crate::game::stops::Stops;
use crate::game::submission::{Submitted, SubmittedFile};
use crate::game::tabs::{Panel, Tab};
use crate::game::travel::PendingSeek;
use crate::game::view::Viewing;
use crate::jobs::LevelAnswer;
use crate::learn::{AnyLearner, Estimand, Overrides, QTable, Settings, Update};
use crate::level::{Draft, Rules};
use crate::run::step::Move;
use crate::run::{Journal, Progress, RecordedRun};
use crate::solve::Solution;
use crate::words::printable;
use crate::world::World;

/// Read access to all that the window shows.
#[derive(SystemParam)]
pub struct SceneParam<'w, 's> {
    tab: Res<'w, State<Tab>>,
    panel: Res<'w, State<Panel>>,
    viewing: Res<'w, Viewing>,
    preferences: Res<'w, Preferences>,
    level: Res<'w, LevelInPlay>,
    file: Res<'w, LevelFile>,
    flags: Res<'w, Flags>,
    keeps_table: Res<'w, KeepsTable>,
    survey: Res<'w, MapSurvey>,
    environment: Res<'w, Environment>,
    hyperparameters: Res<'w, Hyperparameters>,
    q: Res<'w, state::QTable>,
    learner: Res<'w, Learner>,
    statistics: Res<'w, Statistics>,
    latest: Res<'w, LatestStep>,
    position: Single<'w, 's, &'static Position, With<Agent>>,
    timeline: Res<'w, Timeline>,
    curves: Res<'w, Curves>,
    playback: Res<'w, Playback>,
    speed: Res<'w, Speed>,
    pending_seek: Res<'w, PendingSeek>,
    throughput: Res<'w, Throughput>,
    stops: Res<'w, Stops>,
    exact: Res<'w, ExactAnswer>,
    assessment: Res<'w, RunAssessment>,
    pub(super) shown: ShownValues<'w>,
    selection: Res<'w, Selection>,
    demo: Res<'w, Demo>,
    planning: Res<'w, Planning>,
    editor: Res<'w, Editor>,
    preview: Res<'w, Preview>,
    comparison: Res<'w, Comparison>,
    dialog: Res<'w, Dialog>,
    notice: Res<'w, LatestNotice>,
    recovery: Res<'w, Recovery>,
    submitted: Res<'w, Submitted>,
    lesson: Res<'w, OpenLesson>,
    lesson_progress: Res<'w, LessonProgress>,
}

/// The same as plain references, which a panel can copy into its closures.
#[derive(Clone, Copy)]
pub struct Scene<'w> {
    pub tab: Tab,
    pub panel: Panel,
    pub viewing: &'w Viewing,
    pub preferences: Preferences,
    pub level: &'w LevelInPlay,
    pub file: &'w LevelFile,
    pub flags: &'w Overrides,
    pub keeps_table: bool,
    pub survey: &'w MapSurvey,
    /// The world in force, and the one that the run began in, which knows the changes of map.
    pub world: &'w World,
    pub first_world: &'w World,
    /// Whether prediction follows a file's policy.
    pub has_given_policy: bool,
    /// What the run plays, if it does not learn by itself.
    pub recording: Option<&'w RecordedRun>,
    pub settings: &'w Settings,
    pub q: &'w QTable,
    pub learner: &'w AnyLearner,
    pub progress: &'w Progress,
    pub journal: &'w Journal,
    /// The state that the next step is taken from.
    pub position: usize,
    pub timeline: &'w Timeline,
    pub curves: &'w Curves,
    pub playback: &'w Playback,
    pub speed: &'w Speed,
    pub pending_seek: &'w PendingSeek,
    pub throughput: &'w Throughput,
    pub stops: &'w Stops,
    pub answer: Option<&'w LevelAnswer>,
    pub standing: Standing<'w>,
    /// The values on the board, and the exact ones that they are held against.
    pub shown: Option<Shown<'w>>,
    pub reference: Option<&'w Solution>,
    pub selection: &'w Selection,
    pub demo: &'w Demo,
    pub planning: &'w Planning,
    pub draft: &'w Draft,
    pub preview: &'w Preview,
    pub comparison: &'w Comparison,
    pub dialog: &'w Dialog,
    pub notice: Option<&'w Notice>,
    pub recovery: &'w Recovery,
    pub lesson: &'w OpenLesson,
    pub lesson_progress: &'w LessonProgress,
    pub submitted: Option<&'w SubmittedFile>,
}

impl<'w> SceneParam<'w, '_> {
    pub fn into_scene(self) -> Scene<'w> {
        let (settings, viewing) = (self.hyperparameters.into_inner(), self.viewing.into_inner());
        let (timeline, environment) = (self.timeline.into_inner(), self.environment.into_inner());
        // In a presentation, or while a lesson waits for a prediction, nothing is held against the exact answer.
        let may_tell = self.lesson.prediction().is_none() && !viewing.is_presenting;
        Scene {
            tab: **self.tab,
            panel: **self.panel,
            viewing,
            preferences: *self.preferences,
            level: self.level.into_inner(),
            file: self.file.into_inner(),
            flags: self.flags.into_inner(),
            keeps_table: **self.keeps_table,
            survey: self.survey.into_inner(),
            world: environment,
            first_world: environment.first(),
            has_given_policy: environment.given_policy().is_some(),
            recording: environment.recording(),
            settings,
            q: self.q.into_inner(),
            learner: self.learner.into_inner(),
            progress: self.statistics.into_inner(),
            journal: self.latest.into_inner(),
            position: ***self.position,
            timeline,
            curves: self.curves.into_inner(),
            playback: self.playback.into_inner(),
            speed: self.speed.into_inner(),
            pending_seek: self.pending_seek.into_inner(),
            throughput: self.throughput.into_inner(),
            stops: self.stops.into_inner(),
            answer: self.exact.into_inner().under(settings).filter(|_| may_tell),
            standing: self.assessment.into_inner().under(settings.gamma),
            shown: self.shown.in_view(viewing.view),
            reference: self.shown.reference(viewing.view).filter(|_| may_tell),
            selection: self.selection.into_inner(),
            demo: self.demo.into_inner(),
            planning: self.planning.into_inner(),
            draft: self.editor.into_inner(),
            preview: self.preview.into_inner(),
            comparison: self.comparison.into_inner(),
            dialog: self.dialog.into_inner(),
            notice: self.notice.into_inner().as_ref(),
            recovery: self.recovery.into_inner(),
            lesson: self.lesson.into_inner(),
            lesson_progress: self.lesson_progress.into_inner(),
            submitted: self.submitted.into_inner().as_ref(),
        }
    }
}

impl<'w> Scene<'w> {
    pub fn title(&self) -> String {
        let name: String = printable(&self.level.name).chars().take(200).collect();
        let (episode, step, _) = self.progress.shown();
        match self.playback.is_running() {
            true => format!("{name} - qgrid"),
            false => format!("{name} - paused at episode {episode}, step {step} - qgrid"),
        }
    }

    /// Whether the editor holds anything that no file does.
    pub fn has_unsaved_edits(&self) -> bool {
        self.draft.differs_from(&self.file.stored)
    }

    pub fn estimates(&self) -> Estimand {
        self.settings.algorithm.about().estimates
    }

    pub fn solution(&self) -> Option<&'w Solution> {
        self.answer.map(|answer| &*answer.solution)
    }

    /// Whether the run is the recording of a loop with a mistake.
    pub fn has_mistakes(&self) -> bool {
        self.recording.is_some_and(|recorded| !recorded.verdict().mistakes.is_empty())
    }

    /// The level's findings, then the run's.
    pub fn findings(&self) -> impl Iterator<Item = &'w Finding> + use<'w> {
        // A mistake in a recorded loop is the cause of what its run would be told.
        let of_run = self
            .standing
            .known()
            .filter(|_| !self.has_mistakes())
            .into_iter()
            .flat_map(|assessment| &assessment.findings);
        self.answer.into_iter().flat_map(|answer| &answer.findings).chain(of_run)
    }

    /// A sentence for each stop that is set and cannot fire.
    pub fn obstacles_to_stops(&self) -> Vec<String> {
        let is_optimal = self.standing.known().is_some_and(|assessment| assessment.is_optimal);
        self.stops.obstacles(self.settings, self.progress, is_optimal)
    }

    /// Whether steps go by too fast for one of them to be read.
    pub fn is_too_fast_to_read(&self) -> bool {
        self.playback.is_running() && (self.speed.is_full || self.speed.steps_a_second() > 30)
    }

    /// The map on the board.
    pub fn rules(&self) -> &'w Rules {
        if self.tab == Tab::Edit { self.draft.rules() } else { self.world.grid().rules() }
    }

    /// The world that the board's numbers are about. In the editor it may be a stroke behind the rules.
    pub fn board_world(&self) -> Option<&'w World> {
        match self.shown {
            Some(Shown::Solved(solution)) => Some(&**solution.values.world()),
            _ => (self.tab != Tab::Edit).then_some(self.world),
        }
    }

    /// The set of facts on the board: the one that the user chose, or the agent's, or one that episodes begin with.
    /// To follow a fast agent would only flicker.
    pub fn facts(&self) -> usize {
        let sets = self.board_world().map_or(0, |world| world.grid().fact_sets());
        let follows = self.tab == Tab::Learn && !self.is_too_fast_to_read();
        let own = if follows { self.world.grid().facts_of(self.agent()) } else { 0 };
        self.viewing.facts.filter(|&facts| facts < sets).unwrap_or(own)
    }

    /// A state's cell and its facts, for the middle of a sentence. In a recording, also the loop's number for it.
    pub fn state_name(&self, state: usize) -> String {
        let number = self.recording.and_then(|recorded| recorded.number(state));
        printable(&self.world.layout().state_name(state))
            + &number.map_or(String::new(), |it| format!(" [state\u{a0}{it}]"))
    }

    /// The world that the latest step was taken in.
    pub fn world_of_step(&self) -> &'w World {
        if self.demo.is_some() { self.world } else { self.world_after(self.progress.steps().saturating_sub(1)) }
    }

    /// The world in force once the run has taken so many steps.
    pub fn world_after(&self, steps: u64) -> &'w World {
        let latest = self.first_world.changes().iter().take_while(|change| change.0 <= steps).last();
        latest.map_or(self.first_world, |change| &change.1)
    }

    /// The step at which the map changed, if that was only a few steps ago.
    pub fn recent_change(&self) -> Option<u64> {
        const STEPS: u64 = 45;
        let steps = self.progress.steps();
        self.first_world.changes().iter().map(|change| change.0).rfind(|&at| at <= steps && steps - at <= STEPS)
    }

    /// Where the agent is shown: after the last step of an episode, where that ended.
    pub fn agent(&self) -> usize {
        let in_run = self.progress.just_closed().map_or(self.position, |episode| episode.last_state);
        self.demo.as_ref().map_or(in_run, |episode| episode.at)
    }

    /// The move that brought the agent there.
    pub fn last_move(&self) -> Option<Move> {
        self.demo.as_ref().map_or(self.journal.taken.map(|taken| taken.made), |episode| episode.last_move)
    }

    /// The update that is explained, and its place among those of the step.
    pub fn explained(&self) -> Option<(usize, &'w Update)> {
        let index = self.viewing.explained_at(self.progress.moment());
        Some((index, self.journal.updates.get(index)?))
    }
}
