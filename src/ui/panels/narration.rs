//! A step in plain sentences: why the action was chosen, and what came of it.

use crate::drawing::signs;
use crate::grid::{Act, Direction};
use crate::layout::Grid;
use crate::learn::{Reason, Ties};
use crate::level::{Effect, Role};
use crate::run::Taken;
use crate::run::step::Move;
use crate::ui::scene::Scene;
use crate::words::{counted, number, printable};

pub(super) fn of_step(scene: &Scene, taken: &Taken) -> String {
    let (Move { outcome, .. }, grid) = (taken.made, scene.world_of_step().grid());
    let index = scene.progress.steps().saturating_sub(1) as usize;
    let happened =
        match scene.recording.is_none_or(|recorded| recorded.shows_the_way(scene.world_after(index as u64), index)) {
            true => what_happened(grid, &taken.made),
            false => format!("It was then at {}, and was paid {}.", grid.cell(outcome.next), number(outcome.reward)),
        };
    let mut sentences = vec![why(scene, taken), happened];
    if (grid.has_facts() || scene.recording.is_some()) && !outcome.link.ends() {
        sentences.push(format!("The next state is {}.", scene.state_name(outcome.next)));
    }
    if grid.map_number() != scene.world.grid().map_number() {
        sentences.push(match scene.progress.just_closed().is_none() && scene.position != outcome.next {
            true => format!("Then the map changed under it, so it was put on {}.", grid.cell(scene.position)),
            false => "Then the map changed.".into(),
        });
    }
    printable(&sentences.join(" "))
}

fn why(scene: &Scene, taken: &Taken) -> String {
    let Move { state, choice, .. } = taken.made;
    let grid = scene.world.grid();
    let (action, explorer) = (grid.name(choice.action), taken.rates.explorer);
    let chose = match choice.reason {
        Reason::Greedy if scene.settings.ties == Ties::First => {
            format!("it chose {action}, the first of its best actions")
        }
        Reason::Greedy if choice.best.len() == 1 => format!("it chose {action}, its best action"),
        Reason::Greedy => {
            format!("it drew {action} from a tie for best among {}", counted(choice.best.len() as u64, "action"))
        }
        Reason::Exploring => format!("it explored (ε {}) and drew {action} at random", number(explorer.epsilon())),
        Reason::Softmax if choice.explored() => {
            format!("softmax drew {action}, though {} looked best", grid.names(choice.best))
        }
        Reason::Softmax => format!("softmax drew {action}, a best action"),
        Reason::OwnPolicy => format!("it drew {action} from the {}", scene.estimates().policy_name()),
        Reason::Yours(Some(planned)) if planned != choice.action => {
            format!("you chose {action}, which replaced its pending action, {}", grid.name(planned))
        }
        Reason::Yours(_) => format!("you chose {action}"),
        Reason::Unknown => format!("the loop took {action} [action\u{a0}{}]", choice.action.index()),
    };
    format!("At {}{} {chose}.", scene.state_name(state), if grid.has_facts() { "," } else { "" })
}

fn what_happened(grid: &Grid, made: &Move) -> String {
    let (act, ignores_action) = (grid.act(made.choice.action), made.outcome.link.ignores_action());
    let mut events = match act {
        _ if ignores_action => Vec::new(),
        _ if is_service(act) => vec![service(grid, made, act).unwrap_or("stayed where it was".into())],
        _ => journey(grid, made, act),
    };
    events.extend(finds(grid, made));
    events.extend(effect(grid, made).filter(|_| ignores_action || !is_service(act)));
    let subject = if ignores_action { "Whatever the action, this tile acted: it" } else { "It" };
    let and = if events.is_empty() { "" } else { " and " };
    format!("{subject} {}{and}was paid {}.", events.join(", "), number(made.outcome.reward))
}

fn is_service(act: Act) -> bool {
    matches!(act, Act::PickUp | Act::DropOff)
}

/// What became of the passenger, if the level has one.
fn service(grid: &Grid, made: &Move, act: Act) -> Option<String> {
    let ride = |state| grid.facts(grid.facts_of(state)).passenger;
    let (before, after) = (ride(made.state)?, ride(made.outcome.next)?);
    Some(match (act, before.at, after.at) {
        _ if made.outcome.link.ends() => {
            format!("delivered the passenger to {}, ended the episode", before.destination)
        }
        (_, Some(_), None) => "took the passenger aboard".into(),
        (_, None, Some(stop)) => format!("left the passenger at {stop}, which is not their destination,"),
        (Act::PickUp, None, _) => "made a mistake, as the passenger was aboard already,".into(),
        (Act::PickUp, ..) => "made a mistake, as no passenger waits here,".into(),
        (_, None, _) => "made a mistake, as this is no stop,".into(),
        _ => "made a mistake, as no passenger was aboard,".into(),
    })
}

/// The way and the strength of the wind that blew on a step, with its gust.
pub(in crate::ui) fn push(grid: &Grid, made: &Move) -> Option<(Direction, i64)> {
    let is_exposed = !is_service(grid.act(made.choice.action));
    let (way, usual) = grid.tile(made.state).wind.map(|wind| wind.push()).filter(|wind| is_exposed && wind.1 > 0)?;
    Some((way, i64::from(usual) + grid.gust(&made.outcome)))
}

/// The slip, the wind, and where they brought the agent.
fn journey(grid: &Grid, made: &Move, act: Act) -> Vec<String> {
    let Move { state, outcome, .. } = *made;
    let (moved, wind) = (grid.moved(&outcome), push(grid, made));
    let mut events = Vec::from_iter((moved != act).then(|| format!("slipped {}", moved.name())));
    events.extend(wind.map(|(way, strength)| match grid.gust(&outcome) {
        _ if strength == 0 => "met a lull in the wind".into(),
        0 => format!("was pushed {way} by a wind of {strength}"),
        1 => format!("was pushed {way} by a gust of {strength}"),
        _ => format!("was pushed {way} by a wind that fell to {strength}"),
    }));
    events.push(match grid.place(outcome.landing) == grid.place(state) {
        // In a wind, the cell that it aimed for need not be the one that stopped it.
        true => obstacle(grid, state, moved).filter(|_| wind.is_none()).unwrap_or("stayed where it was".into()),
        false => format!("came to {}", grid.cell(outcome.landing)),
    });
    events
}

/// The fence or the closed door that stopped a move.
fn obstacle(grid: &Grid, state: usize, moved: Act) -> Option<String> {
    let (place, rules) = (grid.size().shifted(grid.place(state), moved.offset())?, grid.rules());
    let aim =
        rules.tiles.get(&rules.map[place]).filter(|_| moved.is_move() && !grid.is_used(grid.facts_of(state), place));
    let is_fenced = |side: Direction| {
        Act::from(side) == moved
            && (grid.tile(state).fence.has(side) || aim.is_some_and(|aim| aim.fence.has(side.opposite())))
    };
    match aim.and_then(|aim| aim.needs).filter(|_| !grid.is_open(grid.facts_of(state), place)) {
        _ if Direction::ALL.into_iter().any(is_fenced) => Some("was stopped by a fence".into()),
        lock => lock.map(|item| format!("found the door closed for want of the {item}")),
    }
}

/// The items and coins that the step gained.
fn finds(grid: &Grid, made: &Move) -> Vec<String> {
    let [before, after] = [made.state, made.outcome.next].map(|state| grid.facts(grid.facts_of(state)));
    let items = after.items.iter().filter(|item| !before.items.contains(item));
    let mut events = Vec::from_iter(items.map(|item| format!("picked up the {item}")));
    for &cell in after.used.iter().filter(|cell| !before.used.contains(cell)) {
        events.push(if signs::is_coin(&grid.drawn(cell)) { "took the coin".into() } else { format!("used up {cell}") });
    }
    events
}

/// What the tile that it came to did with it.
fn effect(grid: &Grid, &Move { outcome, .. }: &Move) -> Option<String> {
    let (landing, next) = (outcome.landing, grid.cell(outcome.next));
    if outcome.link.ends() {
        return Some(format!("ended on {}", if grid.role(landing) == Role::Goal { "a goal" } else { "a trap" }));
    }
    match grid.rules().tiles.get(&grid.symbol(landing))?.effect.filter(|_| next != grid.cell(landing))? {
        Effect::Restart => Some(format!("was sent back to {next}")),
        Effect::Teleport(_) => Some(format!("was teleported to {next}")),
        Effect::End => None,
    }
}
