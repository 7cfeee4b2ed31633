//! Making a link to what is on screen, and opening one.

use std::error::Error;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::commands::Command;
use super::comparison::Comparison;
use super::documents::requests::{Departure, FileCommand};
use super::editor::Editor;
use super::lessons::requests::OpenLinkedLesson;
use super::lessons::state::OpenLesson;
use super::level::{LevelInPlay, OpenLevel, Origin};
use super::link::{Link, LinkError};
use super::notice::Notice;
use super::planning::Planning;
use super::playback::{Pause, PlaybackCommand, SetPause};
use super::selection::Selection;
use super::simulation::state::{Hyperparameters, Statistics};
use super::simulation::timeline::{ImportHistory, Timeline};
use super::tabs::{Panel, Tab};
use super::view::{ViewCommand, Viewing};
use crate::learn::Overrides;
use crate::level::Level;
use crate::platform::page::{self, Clipboard};
use crate::run::{Intervention, Run, Target, saved};
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(copy_link).add_observer(open_link);
}

/// All that a link tells of.
#[derive(SystemParam)]
pub struct OnScreen<'w> {
    tab: Res<'w, State<Tab>>,
    panel: Res<'w, State<Panel>>,
    viewing: Res<'w, Viewing>,
    level: Res<'w, LevelInPlay>,
    editor: Res<'w, Editor>,
    hyperparameters: Res<'w, Hyperparameters>,
    statistics: Res<'w, Statistics>,
    timeline: Res<'w, Timeline>,
    selection: Res<'w, Selection>,
    planning: Res<'w, Planning>,
    comparison: Res<'w, Comparison>,
    lesson: Res<'w, OpenLesson>,
}

impl OnScreen<'_> {
    /// The end of the link's address, from its `#`.
    pub fn fragment(&self) -> Result<String, Box<dyn Error>> {
        let (tab, viewing) = (**self.tab, &self.viewing);
        let level = if tab == Tab::Edit { self.editor.level() } else { &**self.level };
        level
            .rules
            .check()
            .map_err(|flaw| format!("There is no level to link to yet, because {}.", flaw.in_editor()))?;
        let mut link = Link {
            name: level.name.clone(),
            level: level.to_text(),
            settings: Overrides::between(&level.settings, &self.hyperparameters),
            tab,
            panel: **self.panel,
            view: viewing.view,
            facts: viewing.facts,
            shows_greedy_curve: viewing.shows_greedy_curve,
            selected: self.selection.state,
            measure: viewing.measure,
            plan_options: self.planning.options,
            lesson: self.lesson.iter().map(|sitting| sitting.bookmark()).next(),
            ..default()
        };
        match tab {
            Tab::Learn if self.has_long_recording() => return Err(LinkError::TooLarge.into()),
            Tab::Learn => self.add_run(&mut link)?,
            Tab::Plan => (link.method, link.moment) = (Some(self.planning.method), self.planning.sweeps()),
            Tab::Compare => link.design = self.comparison.design.clone(),
            Tab::Edit => {}
        }
        Ok(link.to_fragment()?)
    }

    /// Whether the run is a recording so long that packing it, only to find it too large, would stall the window.
    fn has_long_recording(&self) -> bool {
        const MOST_STEPS: usize = 250_000;
        self.timeline.history().origin().recording().is_some_and(|recorded| recorded.steps().len() > MOST_STEPS)
    }

    /// Adds the run's beginning, and what the user did from there to the present.
    fn add_run(&self, link: &mut Link) -> std::io::Result<()> {
        let (history, now) = (self.timeline.history(), self.statistics.moment());
        let origin = history.origin();
        if *origin != Run::new(origin.first_world().clone(), *origin.settings()) {
            saved::write(&self.level, origin, link.saved_run.insert(Vec::new()))?;
        }
        let settings = history.settings().filter(|it| it.0 <= now).map(|(moment, closed, it)| (moment, closed, *it));
        link.record_settings(self.level.settings, self.hyperparameters.episodes, settings);
        link.interventions = history.interventions().filter(|&(moment, _)| moment < now).collect();
        (link.moment, link.explained) = (now, self.viewing.explained_at(now));
        Ok(())
    }
}

fn copy_link(command: On<FileCommand>, on_screen: OnScreen, mut clipboard: Clipboard, mut commands: Commands) {
    if *command == FileCommand::CopyLink {
        commands.trigger(on_screen.fragment().map_or_else(Notice::failure, |fragment| {
            Notice::success(match clipboard.copy(&page::show_address(&fragment)) {
                true => "Copied a link to this very moment. It is in the address bar too.",
                false => "A link to this very moment is in the address bar. Copy it from there.",
            })
        }));
    }
}

fn open_link(departure: On<Departure>, mut messages: MessageWriter<Command>, mut commands: Commands) {
    let Departure::Link(address) = &*departure else { return };
    match Link::read(address) {
        Ok(Link { lesson: Some(bookmark), .. }) => commands.trigger(OpenLinkedLesson(bookmark)),
        Ok(link) => _ = follow(link, Origin::Link, &mut messages, &mut commands),
        Err(cause) => commands.trigger(Notice::failure(cause)),
    }
}

/// Puts what a link holds on screen. Returns whether it could.
pub(super) fn follow(
    link: Link,
    origin: Origin,
    messages: &mut MessageWriter<Command>,
    commands: &mut Commands,
) -> bool {
    let Ok((open, history)) = beginning(&link).map_err(|cause| commands.trigger(Notice::failure(cause))) else {
        return false;
    };
    commands.trigger(OpenLevel { origin, ..open });
    commands.trigger(history);
    commands.trigger(SetPause(Some(Pause::Chosen)));
    messages.write_batch(way_there(link));
    true
}

/// The link's level, and its run's history. A link may come from anyone, so nothing in it is taken on trust.
fn beginning(link: &Link) -> Result<(OpenLevel, ImportHistory), Box<dyn Error>> {
    let mut level = Level::parse(&link.level, "the link's level")
        .map_err(|error| format!("The link's level cannot be read.\n{error}"))?;
    level.name.clone_from(&link.name);
    let mut settings = link.settings.apply(level.settings);
    let run = match &link.saved_run {
        None => Run::new(Arc::new(World::new(&level.rules)?), settings),
        Some(bytes) => {
            let (saved_level, mut run) = saved::from_bytes(bytes, "the link's run")?;
            (saved_level.rules == level.rules && run.settings().continues_as(&settings))
                .then_some(())
                .ok_or(LinkError::Damaged)?;
            *run.parts().settings = settings;
            run
        }
    };
    let is_foreign = |done: &Intervention| matches!(done, Intervention::Act(it) if it.index() >= run.world().actions());
    let branches_recording = run.recording().is_some() && !(link.interventions.is_empty() && link.changes.is_empty());
    if branches_recording || link.interventions.iter().any(|(_, done)| is_foreign(done)) {
        return Err(LinkError::Damaged.into());
    }
    let mut history = ImportHistory { interventions: link.interventions.clone(), settings: Vec::new() };
    for (moment, episodes, changes) in &link.changes {
        settings = Some(changes.apply(settings)).filter(|new| new.continues_as(&settings)).ok_or(LinkError::Damaged)?;
        history.settings.push((*moment, *episodes, settings));
    }
    Ok((OpenLevel { level, origin: Origin::Link, flags: default(), run: Arc::new(run) }, history))
}

/// The commands that lead from the beginning of the link's run to what its maker saw.
fn way_there(link: Link) -> impl Iterator<Item = Command> {
    let views = [
        ViewCommand::Show(link.view),
        ViewCommand::GreedyCurve(link.shows_greedy_curve),
        ViewCommand::Measure(link.measure),
        ViewCommand::Explain(link.explained),
    ];
    let facts = Command::View(ViewCommand::Facts(link.facts));
    [Command::Switch(link.tab), Command::ShowPanel(link.panel), facts, Command::Select(link.selected)]
        .into_iter()
        .chain(link.method.map(Command::PlanBy))
        .chain([Command::PlanWith(link.plan_options)])
        .chain(link.design.map(Command::Design))
        .chain([Command::Playback(PlaybackCommand::GoTo(Target::moment(link.moment)))])
        .chain(views.map(Command::View))
}
