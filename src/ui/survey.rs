//! What is known of the whole map, so that one cell can be drawn without looking at the rest.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::game::editor::Editor;
use crate::game::facts::Fact;
use crate::game::frame::Frame;
use crate::game::simulation::state::Environment;
use crate::game::tabs::Tab;
use crate::game::view::Viewing;
use crate::level::{Effect, Role, Rules, Tile};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapSurvey>().add_systems(Update, (survey, write_out).chain().after(Frame::Assess));
}

const MOST_TELEPORTS: usize = 24;
/// Laying out a longer text on each key would make typing lag.
const MOST_CELLS_AS_TEXT: usize = 40_000;

#[derive(Resource, Default)]
pub struct MapSurvey {
    /// The characters on the board.
    pub tiles: BTreeMap<char, (Tile, Role)>,
    pub facts: Vec<Fact>,
    /// Pairs of cells that a teleport links, if there are few enough to draw.
    pub teleports: Vec<(usize, usize)>,
    /// These two are of the world in play, which a stroke in the editor does not change.
    pub has_cells_out_of_reach: bool,
    pub live_states: Vec<usize>,
    /// The draft's text, while it is shown and short enough to type in.
    pub text: Option<String>,
}

impl MapSurvey {
    /// Whether episodes begin on every cell but the walls.
    pub fn starts_anywhere(&self) -> bool {
        self.tiles.values().all(|(tile, role)| tile.start || *role == Role::Wall)
    }
}

fn survey(mut survey: ResMut<MapSurvey>, tab: Res<State<Tab>>, environment: Res<Environment>, editor: Res<Editor>) {
    if environment.is_changed() {
        survey.has_cells_out_of_reach = (0..environment.states()).any(|state| environment.is_out_of_reach(state));
        survey.live_states = environment.live_states().collect();
    }
    if environment.is_changed() || editor.is_changed() || tab.is_changed() {
        let rules = if *tab == Tab::Edit { editor.rules() } else { environment.grid().rules() };
        survey.tiles = rules.legend();
        survey.facts = Fact::all(rules, &survey.tiles);
        survey.teleports = teleports(rules, &survey.tiles);
    }
}

fn write_out(mut survey: ResMut<MapSurvey>, viewing: Res<Viewing>, editor: Res<Editor>) {
    if viewing.is_changed() || editor.is_changed() {
        survey.text = (viewing.shows_text
            && editor.level().rules.maps().map(<[char]>::len).sum::<usize>() <= MOST_CELLS_AS_TEXT)
            .then(|| editor.text());
    }
}

fn teleports(rules: &Rules, tiles: &BTreeMap<char, (Tile, Role)>) -> Vec<(usize, usize)> {
    let cells_of = |symbol: char| (0..rules.map.len()).filter(move |&cell| rules.map[cell] == symbol);
    let targets = tiles.iter().filter_map(|(&symbol, (tile, _))| match tile.effect {
        Some(Effect::Teleport(target)) => Some((symbol, target)),
        _ => None,
    });
    let links = targets.take(MOST_TELEPORTS).flat_map(|(symbol, target)| {
        let ends: Vec<usize> = cells_of(target).take(MOST_TELEPORTS + 1).collect();
        cells_of(symbol).flat_map(move |from| ends.clone().into_iter().map(move |to| (from, to)))
    });
    Some(Vec::from_iter(links.take(MOST_TELEPORTS + 1)))
        .filter(|links| links.len() <= MOST_TELEPORTS)
        .unwrap_or_default()
}
