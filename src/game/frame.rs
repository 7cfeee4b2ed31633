//! The order of a frame.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (Frame::Input, Frame::Reload, Frame::Commands, Frame::Train, Frame::Play, Frame::Solve, Frame::Assess).chain(),
    );
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// Keys and dropped files become commands.
    Input,
    /// A saved level file is taken in.
    Reload,
    /// Commands are carried out, in order.
    Commands,
    /// The run goes forward.
    Train,
    /// So does a plan, or a greedy episode on show.
    Play,
    /// Exact answers and comparisons are asked for in the background, and collected.
    Solve,
    /// The same for what is known of the run, which needs the exact answer.
    Assess,
}
