//! Opening a lesson, turning its pages, and noticing that a task is done. The core plays the lesson in the background,
//! and each scene is then opened as a link is.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::background::{Background, JobSlot};
use super::commands::Command;
use super::documents::dialog::Dialog;
use super::documents::requests::{Departure, FileCommand};
use super::frame::Frame;
use super::lessons::requests::{Bookmark, LessonCommand, OpenLinkedLesson};
use super::lessons::state::{OpenLesson, Sitting, Turned};
use super::level::{LevelInPlay, Origin};
use super::link::Link;
use super::notice::Notice;
use super::planning::Planning;
use super::sharing;
use super::simulation::state::{Hyperparameters, LatestStep, RunState};
use super::tabs::{Panel, Tab};
use super::travel::PendingSeek;
use super::view::Viewing;
use crate::jobs::PlayLesson;
use crate::lesson::{Ask, Part, Reading, Verdict};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Turning { job: JobSlot::with_patience(0), opening: None, next: None })
        .add_observer(obey)
        .add_observer(open_linked)
        .add_observer(turn)
        .add_systems(Update, open_when_played.in_set(Frame::Reload))
        .add_systems(Update, watch_task.in_set(Frame::Assess));
}

#[derive(Resource)]
struct Turning {
    job: JobSlot<PlayLesson>,
    /// What the job is playing, and whether unsaved edits are still to be asked about.
    opening: Option<(Bookmark, bool)>,
    /// What comes on screen as soon as the level may be left.
    next: Option<Sitting>,
}

impl Turning {
    fn open(&mut self, bookmark: &Bookmark, asks_first: bool, background: &Background) {
        self.job.cancel();
        self.job.ask((), background, || PlayLesson(bookmark.file.clone()));
        self.opening = Some((bookmark.clone(), asks_first));
    }

    fn turn_to(&mut self, sitting: Sitting, commands: &mut Commands) {
        self.next = Some(sitting);
        commands.trigger(FileCommand::Leave(Departure::Lesson));
    }
}

fn obey(
    command: On<LessonCommand>,
    mut turning: ResMut<Turning>,
    mut open: ResMut<OpenLesson>,
    background: Background,
    mut commands: Commands,
) {
    let next = match (&*command, &mut open.0) {
        (LessonCommand::Open(bookmark), _) => return turning.open(bookmark, true, &background),
        (LessonCommand::Close, open) => return *open = None,
        (LessonCommand::Next, Some(now)) if now.open_question().is_some() => now.answered(None),
        (LessonCommand::Next, Some(now)) if !now.is_at_end() => now.at(now.index + 1),
        (LessonCommand::Back, Some(now)) => now.at(now.index.saturating_sub(usize::from(!now.is_answered))),
        (LessonCommand::Guess(guess), Some(now)) => match now.open_question().map(|it| it.ask.judge(guess)) {
            Some(Ok(verdict)) => now.answered(Some(verdict)),
            Some(Err(complaint)) => return now.complaint = Some(complaint),
            None => return,
        },
        _ => return,
    };
    turning.turn_to(next, &mut commands);
}

fn open_linked(open: On<OpenLinkedLesson>, mut turning: ResMut<Turning>, background: Background) {
    turning.open(&open.0, false, &background);
}

fn open_when_played(mut turning: ResMut<Turning>, mut background: Background, mut commands: Commands) {
    let Some(answer) = turning.job.collect(&mut background) else { return };
    match (answer, turning.opening.take()) {
        (Ok(played), Some((Bookmark { file, page }, asks_first))) => {
            turning.next = Some(Sitting::new(Arc::new(file), Arc::new(played), page));
            match asks_first {
                true => commands.trigger(FileCommand::Leave(Departure::Lesson)),
                false => commands.trigger(Departure::Lesson),
            }
        }
        (answer, _) => answer.err().into_iter().for_each(|report| commands.trigger(Notice::failure(report))),
    }
}

fn turn(
    departure: On<Departure>,
    mut turning: ResMut<Turning>,
    mut messages: MessageWriter<Command>,
    mut commands: Commands,
) {
    if *departure != Departure::Lesson {
        // The user has gone elsewhere, so a lesson that is still being played must not open over that.
        if !matches!(*departure, Departure::Link(_)) {
            turning.job.cancel();
        }
        return;
    }
    let Some(sitting) = turning.next.take() else { return };
    if sharing::follow(link_to(&sitting), Origin::Lesson, &mut messages, &mut commands) {
        commands.insert_resource(OpenLesson(Some(sitting.clone())));
        commands.trigger(Turned(sitting));
    }
}

fn link_to(sitting: &Sitting) -> Link {
    let scene = sitting.scene();
    let mut link = Link {
        name: scene.name.clone(),
        level: scene.level.clone(),
        interventions: scene.interventions.clone(),
        moment: scene.moment,
        tab: if scene.plan.is_some() { Tab::Plan } else { Tab::Learn },
        panel: match sitting.page().pointer.part {
            None | Some(Part::Update | Part::Figures | Part::Curves) => Panel::Run,
            Some(Part::Table) => Panel::Table,
            Some(Part::Cell) => Panel::Cell,
            Some(Part::Settings) => Panel::Settings,
            Some(Part::Findings) => Panel::Findings,
        },
        view: scene.view,
        facts: scene.facts,
        selected: scene.selected,
        method: scene.plan,
        ..default()
    };
    let episodes = scene.settings.last().map_or(scene.level_settings.episodes, |latest| latest.2.episodes);
    link.record_settings(scene.level_settings, episodes, scene.settings.iter().copied());
    link
}

/// The run or the plan, as the student has it.
#[derive(SystemParam)]
struct Live<'w, 's> {
    run: RunState<'w, 's>,
    hyperparameters: Res<'w, Hyperparameters>,
    latest: Res<'w, LatestStep>,
    planning: Res<'w, Planning>,
    viewing: Res<'w, Viewing>,
    tab: Res<'w, State<Tab>>,
    level: Res<'w, LevelInPlay>,
    pending_seek: Res<'w, PendingSeek>,
    messages: Res<'w, Messages<Command>>,
}

fn watch_task(
    open: Res<OpenLesson>,
    mut turning: ResMut<Turning>,
    live: Live,
    dialog: Res<Dialog>,
    mut commands: Commands,
) {
    let Some((sitting, question)) = open.0.as_ref().and_then(|it| Some((it, it.open_question()?))) else { return };
    let (Ask::Do(goal), is_planning) = (&question.ask, *live.tab == Tab::Plan) else { return };
    let is_on_its_way =
        live.pending_seek.is_some() || (is_planning && live.planning.is_on_its_way()) || !live.messages.is_empty();
    // With `next` set, the student has chosen to keep some edits, and is not asked again and again.
    if is_on_its_way
        || turning.next.is_some()
        || dialog.question.is_some()
        || live.level.to_text() != question.scene.level
    {
        return;
    }
    let run = live.run.to_run(**live.hyperparameters);
    let planner = live.planning.planner.as_ref().filter(|_| is_planning);
    if goal.is_met(Reading { run: &run, journal: &live.latest, planner, facts: live.viewing.facts }) {
        let moment = planner.map_or(run.progress().moment(), |planner| planner.status().sweeps);
        let is_alike = question.scene.settings.last().is_some_and(|latest| latest.2.learns_as(run.settings()));
        let words = match is_alike && moment == question.scene.moment {
            true => "Done.",
            false => "Done. The board now shows the lesson's own way there.",
        };
        turning.turn_to(sitting.answered(Some(Verdict { is_right: true, words: words.into() })), &mut commands);
    }
}
