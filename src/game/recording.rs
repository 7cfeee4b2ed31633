//! What is special to a run that plays a recording: it has mistakes to go to, it ends, and it can be left.

use bevy::prelude::*;

use super::frame::Frame;
use super::notice::Notice;
use super::playback::{Pause, Playback, PlaybackCommand, SetPause};
use super::simulation::state::{Beginning, Environment, RunBegan, Statistics};
use super::tabs::{Panel, SwitchPanel, Tab};
use crate::run::Target;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(go_to_mistake.run_if(in_state(Tab::Learn)))
        .add_systems(Update, stay_at_end.run_if(in_state(Tab::Learn)).in_set(Frame::Play))
        .add_observer(tell_of_leaving);
}

/// Goes to the step of the mistake that has so many before it.
#[derive(Event)]
pub(super) struct GoToMistake(pub usize);

fn go_to_mistake(go: On<GoToMistake>, environment: Res<Environment>, mut commands: Commands) {
    let Some(recorded) = environment.recording() else { return };
    let Some(mistake) = recorded.verdict().mistakes.get(go.0) else {
        return commands.trigger(Notice::success("No mistake was found in this recording."));
    };
    commands.trigger(SwitchPanel(Panel::Run));
    commands.trigger(PlaybackCommand::GoTo(Target::moment(mistake.moment)));
}

fn stay_at_end(
    environment: Res<Environment>,
    statistics: Res<Statistics>,
    playback: Res<Playback>,
    mut commands: Commands,
) {
    if playback.is_running() && environment.recording().is_some_and(|recorded| recorded.is_over(&statistics)) {
        commands.trigger(SetPause(Some(Pause::Finished)));
    }
}

fn tell_of_leaving(began: On<RunBegan>, before: Option<Res<Environment>>, mut commands: Commands) {
    let was_recording = before.is_some_and(|before| before.recording().is_some());
    if was_recording && matches!(began.cause, Beginning::Reset | Beginning::LevelEdited) {
        commands
            .trigger(Notice::success("This is now a run of qgrid's own agent. Open the recording again to see yours."));
    }
}
