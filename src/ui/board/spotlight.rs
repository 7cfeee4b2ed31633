//! Which numbers on the board the explanation of the step points at.

use crate::drawing::contents::Contents;
use crate::drawing::labels::Spotlight;
use crate::drawing::palette::Hue;
use crate::drawing::scale::DUST;
use crate::game::tabs::Tab;
use crate::game::view::View;
use crate::learn::{Basis, Cause, Update};
use crate::mdp::ActionSet;
use crate::ui::scene::Scene;

pub(in crate::ui) fn of_step(contents: &Contents, scene: &Scene) -> Spotlight {
    if scene.tab != Tab::Learn || !contents.is_learned() || scene.demo.is_some() || scene.is_too_fast_to_read() {
        return Spotlight::default();
    }
    let is_change = |update: &Update| (update.new - update.old).abs() >= DUST;
    let changes = scene.journal.updates.iter().filter(|update| is_change(update));
    let others = changes.map(|update| (update.state, update.action.index())).collect();
    let paid = scene.last_move().map(|made| (contents.grid.place(made.outcome.landing), made.outcome.reward));
    let Some((_, update)) = scene.explained() else { return Spotlight { reward: paid, ..Spotlight::default() } };
    // A term from one of two tables is lit only where that table is on show.
    let shows = |table: usize| !matches!(update.cause, Cause::Table(_)) || scene.viewing.view != View::Table(1 - table);
    let own = if let Cause::Table(table) = update.cause { table } else { 0 };
    let next = match update.next.basis {
        Basis::Best(state, actions) => Some((state, actions)),
        Basis::Action(state, action) => Some((state, ActionSet::only(action))),
        Basis::Expected(state) | Basis::Value(state) => Some((state, scene.world.all_actions())),
        Basis::Ended | Basis::Return | Basis::Model => None,
    };
    let mut terms = Vec::from_iter(shows(own).then_some((update.state, ActionSet::only(update.action), Hue::Value)));
    terms.extend(next.filter(|_| shows(1 - own)).map(|(state, actions)| (state, actions, Hue::Next)));
    let is_of_this_step = !matches!(update.cause, Cause::Planning | Cause::Bonus(_) | Cause::Episode | Cause::Steps(_));
    Spotlight { terms, others, reward: paid.filter(|_| is_of_this_step), is_change: is_change(update) }
}
