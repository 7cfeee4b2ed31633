//! Everything that the user can ask of the game.

use bevy::prelude::*;

use super::documents::{self, Desk, FileCommand};
use super::editor::{self, EditCommand};
use super::lab::{Design, Lab};
use super::playback::{self, Pause, Playback};
use super::selection::Selection;
use super::simulation::{Environment, Stats, Tuning};
use super::stage::Stage;
use super::timeline::{self, Timeline};
use super::{Frame, demo, planning};
use crate::findings::Change;
use crate::grid::{Action, State};
use crate::learn::Settings;
use crate::level::Edit;
use crate::run::{Breakpoints, Intervention, Run, Target};
use crate::solve::Method;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inbox>().init_resource::<Mode>().add_systems(Update, carry_out_all.in_set(Frame::Commands));
}

/// Commands that wait for the next frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Inbox(Vec<Command>);

/// What the window is being used for.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Learn,
    Plan,
    Compare,
    Edit,
}

/// Moves through a run, or through a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    RunOrPause,
    Step,
    Back,
    EndOfEpisode,
    NextEpisode,
    Reset,
}

#[derive(Clone, Debug)]
pub enum Command {
    Transport(Transport),
    Faster,
    Slower,
    FullSpeed,
    /// Take this action yourself.
    Act(Action),
    GoTo(Target),
    /// Change settings. A new algorithm, seed or initial value begins the run again.
    Tune(Box<Settings>),
    /// Begin a run with these settings, in the debugger.
    Debug(Box<Settings>),
    /// Make the change that a finding offers, and run as it was tried.
    Apply(Change),
    Break(Breakpoints),
    Select(Option<State>),
    /// Play a greedy episode, or stop playing one.
    ShowLearned,
    KeepTable(bool),
    Switch(Mode),
    PlanBy(Method),
    Design(Box<Design>),
    Edit(EditCommand),
    File(FileCommand),
    /// Tell the user why what they typed was not used.
    Refuse(String),
}

fn carry_out_all(world: &mut World) {
    for command in std::mem::take(&mut world.resource_mut::<Inbox>().0) {
        carry_out(world, command);
    }
}

fn carry_out(world: &mut World, command: Command) {
    let mode = *world.resource::<Mode>();
    world.resource_mut::<Playback>().forget_watch();
    if matches!(command, Command::Transport(_) | Command::Act(_) | Command::GoTo(_) | Command::Switch(_)) {
        demo::stop(world);
    }
    if !matches!(command, Command::File(_) | Command::Edit(EditCommand::EndGesture)) {
        // Word of a file is stale once the user has moved on.
        world.resource_mut::<Desk>().notice = None;
    }
    match command {
        Command::Transport(transport) if mode == Mode::Learn => move_through_run(world, transport),
        Command::Transport(transport) if mode == Mode::Plan => planning::transport(world, transport),
        Command::Act(action) if mode == Mode::Learn => {
            playback::pause(world);
            timeline::intervene(world, Intervention::Act(action));
            playback::pause_here(world);
        }
        Command::ShowLearned if mode == Mode::Learn => demo::toggle(world),
        Command::Transport(_) | Command::Act(_) | Command::ShowLearned => {}
        Command::Faster => world.resource_mut::<Playback>().faster(),
        Command::Slower => world.resource_mut::<Playback>().slower(),
        Command::FullSpeed => world.resource_mut::<Playback>().is_full_speed ^= true,
        Command::GoTo(target) => playback::seek(world, target),
        Command::Tune(settings) => tune(world, *settings),
        Command::Debug(settings) => {
            switch(world, Mode::Learn);
            world.resource_mut::<Stage>().episodes = settings.episodes;
            begin_again(world, *settings);
        }
        Command::Apply(change) => apply(world, change),
        Command::Break(breakpoints) => world.resource_mut::<Playback>().breakpoints = breakpoints,
        Command::Select(state) => {
            let cells = world.resource::<Environment>().cells();
            world.resource_mut::<Selection>().select(state.filter(|&state| state < cells));
        }
        Command::KeepTable(keep) => world.resource_mut::<Stage>().keeps_table = keep,
        Command::Switch(mode) => switch(world, mode),
        Command::PlanBy(method) => planning::choose(world, method),
        Command::Design(design) => world.resource_mut::<Lab>().design = Some(*design),
        Command::Edit(command) => editor::carry_out(world, command),
        Command::File(command) => documents::carry_out(world, command),
        Command::Refuse(reason) => world.resource_mut::<Desk>().tell(Err(reason.into())),
    }
}

fn move_through_run(world: &mut World, transport: Transport) {
    let stats = world.resource::<Stats>();
    let (moment, (_, shown_steps, _)) = (stats.moment(), stats.shown());
    let mut playback = world.resource_mut::<Playback>();
    // A key that is held down counts from where the last press is still heading.
    let heading_for = playback.seek.take().map(|seek| seek.target.moment).filter(|&moment| moment < u64::MAX);
    match transport {
        Transport::RunOrPause if playback.is_running() => playback::pause(world),
        Transport::RunOrPause => playback.resume(),
        Transport::Step => match heading_for {
            Some(moment) => playback::seek(world, Target::moment(moment + 1)),
            None => {
                timeline::step(world);
                playback::pause_here(world);
            }
        },
        Transport::Back => {
            let (first, _) = world.resource::<Timeline>().history.span();
            playback::seek(world, Target::moment(heading_for.unwrap_or(moment).saturating_sub(1).max(first)));
        }
        Transport::EndOfEpisode => playback::finish_episode(world),
        Transport::NextEpisode if shown_steps == 0 => {}
        Transport::NextEpisode => {
            timeline::intervene(world, Intervention::Restart);
            playback::after_jump(world);
        }
        Transport::Reset => begin_again(world, world.resource::<Tuning>().0),
    }
}

fn begin_again(world: &mut World, settings: Settings) {
    timeline::begin(world, Run::new(world.resource::<Environment>().0.clone(), settings), true);
    playback::after_jump(world);
}

pub(super) fn tune(world: &mut World, settings: Settings) {
    // The number of episodes is where to pause, and no part of the timeline.
    let is_new = std::mem::replace(&mut world.resource_mut::<Stage>().episodes, settings.episodes) != settings.episodes;
    if is_new && settings.episodes <= world.resource::<Stats>().episodes() {
        world.resource_mut::<Playback>().pause = Some(Pause::Finished);
    }
    let current = world.resource::<Tuning>().0;
    let settings = Settings { episodes: current.episodes, ..settings };
    if !current.continues_as(&settings) {
        world.resource_mut::<Lab>().design.take_if(|design| !design.algorithms.contains(&settings.algorithm));
        begin_again(world, settings);
    } else if settings != current {
        world.resource_mut::<Playback>().seek = None;
        timeline::retune(world, settings);
    }
}

fn apply(world: &mut World, Change { settings, edits }: Change) {
    let (mode, before) = (*world.resource::<Mode>(), world.resource::<Stage>().in_force(world.resource::<Tuning>()));
    let after = settings.apply(before);
    let trains_on = edits.is_empty() && after == Settings { episodes: after.episodes, ..before };
    editor::change(world, |draft| {
        draft.end_gesture();
        edits.into_iter().for_each(|edit| draft.edit(edit));
        if mode == Mode::Edit {
            draft.edit(Edit::Settings(Box::new(settings.apply(draft.level().settings))));
        }
        draft.end_gesture();
    });
    tune(world, after);
    if mode == Mode::Learn {
        editor::put_draft_in_play(world);
        if !trains_on {
            begin_again(world, after);
        }
        world.resource_mut::<Playback>().resume();
    }
}

pub(super) fn switch(world: &mut World, mode: Mode) {
    let earlier = std::mem::replace(&mut *world.resource_mut::<Mode>(), mode);
    if earlier == Mode::Edit && mode != Mode::Edit {
        editor::put_draft_in_play(world);
    }
    if earlier != mode && world.resource::<Playback>().is_running() {
        playback::pause(world);
    }
}
