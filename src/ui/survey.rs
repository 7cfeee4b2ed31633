//! What the board and the panels know of the whole map. It is worked out when the map changes, and not each frame.

use bevy::prelude::*;

use crate::drawing::survey::Survey;
use crate::game::editor::Editor;
use crate::game::facts::Fact;
use crate::game::frame::Frame;
use crate::game::simulation::state::Environment;
use crate::game::tabs::Tab;
use crate::game::view::Viewing;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapSurvey>().add_systems(Update, (survey, write_out).chain().after(Frame::Assess));
}

/// Laying out a longer text on each key would make typing lag.
const MOST_CELLS_AS_TEXT: usize = 40_000;

#[derive(Resource, Default, Deref)]
pub struct MapSurvey {
    #[deref]
    pub map: Survey,
    pub facts: Vec<Fact>,
    /// Those of the world in play, which a stroke in the editor does not change.
    pub live_states: Vec<usize>,
    /// The draft's text, while it is shown and short enough to type in.
    pub text: Option<String>,
}

fn survey(mut survey: ResMut<MapSurvey>, tab: Res<State<Tab>>, environment: Res<Environment>, editor: Res<Editor>) {
    if environment.is_changed() {
        survey.live_states = environment.live_states().collect();
    }
    if environment.is_changed() || editor.is_changed() || tab.is_changed() {
        let rules = if *tab == Tab::Edit { editor.rules() } else { environment.grid().rules() };
        survey.map = if *tab == Tab::Edit { Survey::of_rules(rules) } else { Survey::of(&environment) };
        survey.facts = Fact::all(rules, &survey.map.tiles);
    }
}

fn write_out(mut survey: ResMut<MapSurvey>, viewing: Res<Viewing>, editor: Res<Editor>) {
    if viewing.is_changed() || editor.is_changed() {
        survey.text = (viewing.shows_text
            && editor.level().rules.maps().map(<[char]>::len).sum::<usize>() <= MOST_CELLS_AS_TEXT)
            .then(|| editor.text());
    }
}
