//! The window's tabs, as Bevy states.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<StatesPlugin>() {
        app.add_plugins(StatesPlugin);
    }
    app.init_state::<Tab>().init_state::<Panel>().add_observer(switch_tab).add_observer(switch_panel);
}

/// What the window is being used for.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Learn,
    Plan,
    Compare,
    Edit,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Learn, Self::Plan, Self::Compare, Self::Edit];
}

/// The tabs of the side panel under Learn.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    #[default]
    Run,
    Table,
    Cell,
    Stops,
    Settings,
    Findings,
}

#[derive(Event)]
pub(super) struct SwitchTab(pub Tab);

#[derive(Event)]
pub(super) struct SwitchPanel(pub Panel);

fn switch_tab(switch: On<SwitchTab>, mut next: ResMut<NextState<Tab>>) {
    NextState::set_if_neq(&mut next, switch.0);
}

fn switch_panel(switch: On<SwitchPanel>, mut next: ResMut<NextState<Panel>>) {
    NextState::set_if_neq(&mut next, switch.0);
}
