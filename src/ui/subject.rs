//! What the board is of, in the present tab and view.

use super::scene::Scene;
use crate::drawing::contents::{Contents, Subject};
use crate::drawing::palette::Palette;
use crate::drawing::scale::Scale;
use crate::game::tabs::Tab;

impl<'w> Scene<'w> {
    pub fn subject(&self) -> Subject<'w> {
        let (world, is_presenting) = (self.board_world(), self.viewing.is_presenting);
        let path_from = match self.tab {
            Tab::Learn if self.viewing.facts.is_none() => Some(self.agent()).filter(|_| !self.is_too_fast_to_read()),
            Tab::Edit => None,
            _ => self.selection.state,
        };
        Subject {
            rules: self.rules(),
            survey: &self.survey.map,
            world,
            grid: world.unwrap_or(self.world).grid(),
            // The editor's values are the exact answer.
            shown: self.shown.filter(|_| !(is_presenting && self.tab == Tab::Edit)),
            q: Some(self.q),
            learner: Some(self.learner),
            // In a lesson, a mark on the very action that it explains would read as a wrong answer.
            judge: self.reference.filter(|_| self.lesson.is_none()),
            agent: (self.tab == Tab::Learn).then(|| self.agent()),
            has_paths: !is_presenting,
            path_from,
            names_tiles: self.tab == Tab::Edit,
            palette: Palette::of(self.preferences.dark),
        }
    }

    /// The subject under the facts on the board.
    pub fn contents(&self, scale: Scale) -> Contents<'w> {
        self.subject().under(self.facts(), scale)
    }
}
