//! What makes maps and their tiles a world that can be played.

use super::flaw::Site;
use super::rules::symbols_on;
use super::{Effect, Flaw, Rules, Tile, Trigger, WALL};
use crate::grid::Act;
use crate::words::{count, counted, nearest};

/// One of a level's maps.
struct Map<'a> {
    number: usize,
    cells: &'a [char],
    symbols: Vec<char>,
    /// What to call it in a sentence.
    name: String,
}

impl Rules {
    /// Finds the first reason why these rules make no world. Too many states show only when they are compiled.
    pub fn check(&self) -> Result<(), Flaw> {
        self.check_actions()?;
        self.check_limits()?;
        self.check_changes()?;
        self.check_passenger()?;
        for (number, cells) in self.maps().enumerate() {
            let from = |change: usize| format!("the map from step {}", count(self.changes[change].at_step));
            let name = number.checked_sub(1).map_or("the map".into(), from);
            self.check_map(&Map { number, cells, symbols: symbols_on([cells]), name })?;
        }
        self.check_doors()
    }

    fn check_actions(&self) -> Result<(), Flaw> {
        if self.actions.is_empty() {
            let flaw = Flaw::new(Site::Field("actions"), "the level has no actions", "name at least one");
            return Err(flaw.or_in_editor("tick at least one"));
        }
        let repeat = (1..self.actions.len()).find(|&index| self.actions[..index].contains(&self.actions[index]));
        repeat.map_or(Ok(()), |index| {
            let message = format!("the action `{:?}` is given twice", self.actions[index]);
            Err(Flaw::new(Site::Entry("actions", index), message, "remove one of them"))
        })
    }

    fn check_changes(&self) -> Result<(), Flaw> {
        let mut earlier = 0;
        for (index, change) in self.changes.iter().enumerate() {
            if change.at_step <= earlier {
                let message =
                    format!("the change at step {} is not after step {}", count(change.at_step), count(earlier));
                let help = "put the changes in the order of their steps, each at a step of its own";
                return Err(Flaw::new(Site::Entry("changes", index), message, help));
            }
            earlier = change.at_step;
        }
        Ok(())
    }

    fn check_passenger(&self) -> Result<(), Flaw> {
        if self.passenger.is_none() {
            return Ok(());
        }
        let stops: Vec<char> = self.stops().collect();
        if stops.len() < 2 {
            let message = format!("the passenger has {}", counted(stops.len() as u64, "stop"));
            let flaw = Flaw::new(Site::Stops, message, r#"name at least two, as in stops: "AB""#);
            return Err(flaw.or_in_editor("give them at least two"));
        }
        for (index, &stop) in stops.iter().enumerate() {
            if stops[..index].contains(&stop) {
                return Err(Flaw::new(Site::Stops, format!("the stop {stop:?} is given twice"), "remove one of them"));
            }
            if stop == WALL {
                return Err(Flaw::new(Site::Stops, "a wall cannot be a stop", "use another character"));
            }
            if self.tiles.get(&stop).is_some_and(|tile| tile.effect.is_some()) {
                let message = format!("{stop:?} is a stop, so it cannot end, restart or teleport");
                let help =
                    format!("write {stop:?}: (reward: None, effect: None) under `tiles`, or use another character");
                return Err(Flaw::new(Site::Stops, message, help).or_in_editor("use another tile, or clear its Effect"));
            }
        }
        match [Act::PickUp, Act::DropOff].into_iter().find(|act| !self.actions.contains(act)) {
            Some(missing) => {
                let message = format!("there is a passenger, but `{missing:?}` is not among the actions");
                let help = "name both, as in actions: [Up, Down, Left, Right, PickUp, DropOff]";
                Err(Flaw::new(Site::Field("passenger"), message, help).or_in_editor("add it to them"))
            }
            None => Ok(()),
        }
    }

    fn check_map(&self, map: &Map) -> Result<(), Flaw> {
        let Map { number, cells, ref symbols, ref name } = *map;
        if cells.len() != self.size.cells() {
            let message = format!("{name} does not match its size");
            return Err(
                Flaw::new(Site::Map(number), message, "give it a character for each cell").or_in_editor("resize it")
            );
        }
        self.stops().try_for_each(|stop| self.check_stop(stop, map))?;
        let is_unknown = |symbol: &char| *symbol != WALL && !self.tiles.contains_key(symbol);
        if symbols.iter().any(is_unknown) {
            let place = cells.iter().position(is_unknown).unwrap_or_default();
            let (symbol, cell) = (cells[place], self.size.cell(place));
            let message = format!("unknown character {symbol:?} at {cell}");
            return Err(
                Flaw::new(Site::Cell(number, cell), message, self.advice_on(symbol)).or_in_editor("paint over it")
            );
        }
        let on_map = || symbols.iter().filter_map(|symbol| Some((*symbol, self.tiles.get(symbol)?)));
        on_map()
            .try_for_each(|(symbol, tile)| check_start(symbol, tile).and(self.check_teleport(symbol, tile, map)))?;
        if !on_map().any(|(_, tile)| tile.start) {
            let help = "put an 'S' on it, or a tile with `start: true`";
            let flaw = Flaw::new(Site::Map(number), format!("{name} has no start"), help);
            return Err(flaw.or_in_editor("paint one with the Start brush"));
        }
        Ok(())
    }

    fn check_stop(&self, stop: char, Map { number, cells, name, .. }: &Map) -> Result<(), Flaw> {
        let mut places = (0..cells.len()).filter(|&place| cells[place] == stop);
        match (places.next(), places.next()) {
            (Some(_), None) => Ok(()),
            (None, _) => {
                let help = format!("put a {stop:?} on it, or take it out of `stops`");
                let flaw = Flaw::new(Site::Stops, format!("the stop {stop:?} is not on {name}"), help);
                Err(flaw.or_in_editor("paint it on a cell, or take it out of the stops"))
            }
            (Some(first), Some(second)) => {
                let [first, second] = [first, second].map(|place| self.size.cell(place));
                let message = format!("the stop {stop:?} is at both {first} and {second}");
                Err(Flaw::new(Site::Cell(*number, second), message, "a stop marks one cell, so change one of them"))
            }
        }
    }

    fn check_teleport(&self, symbol: char, tile: &Tile, map: &Map) -> Result<(), Flaw> {
        let Some(Effect::Teleport(target)) = tile.effect else { return Ok(()) };
        let flaw = |fault: &str, help: &str, editor_help| {
            let message = format!("{symbol:?} teleports to {target:?}, which {fault}");
            Err(Flaw::new(Site::Tile(symbol), message, help).or_in_editor(editor_help))
        };
        let standing = "choose a tile that the agent can stand on";
        match self.tiles.get(&target).filter(|_| map.symbols.binary_search(&target).is_ok()) {
            _ if target == WALL => flaw("is a wall", standing, "choose another Effect"),
            None => flaw(
                &format!("is not on {}", map.name),
                &format!("put a {target:?} on the map"),
                "paint that tile on a cell, or choose another Effect",
            ),
            Some(target) if target.needs.is_some() => flaw("is a door", standing, "choose another Effect"),
            Some(target) if matches!(target.effect_on(Trigger::Enter), Some(Effect::End | Effect::Restart)) => flaw(
                "ends or restarts on entering",
                &format!("{standing}, or give the target `on: Leave`"),
                "choose another Effect, or set the target's Acts to “on leaving”",
            ),
            Some(_) => Ok(()),
        }
    }

    fn check_doors(&self) -> Result<(), Flaw> {
        let in_use = self.tiles_in_use();
        let given: Vec<String> = in_use.iter().filter_map(|(_, tile)| tile.gives).map(String::from).collect();
        let mut needed = in_use.iter().filter_map(|(symbol, tile)| Some((*symbol, tile.needs?)));
        let Some((door, item)) = needed.find(|(_, item)| !given.contains(&item.to_string())) else { return Ok(()) };
        let giver = self.tiles.iter().find(|(_, tile)| tile.gives == Some(item));
        let help = match (giver, nearest(&item.to_string(), given.iter().map(String::as_str))) {
            (Some((giver, _)), _) => format!("put a {giver:?} on the map"),
            (None, Some(meant)) => format!("did you mean \"{meant}\"?"),
            (None, None) => format!("put a tile with `gives: \"{item}\"` on the map"),
        };
        let message = format!("{door:?} needs \"{item}\", which no tile on the map gives");
        Err(Flaw::new(Site::Tile(door), message, help).or_in_editor("paint its key on a cell"))
    }

    fn advice_on(&self, unknown: char) -> String {
        let other_case = unknown.to_uppercase().chain(unknown.to_lowercase()).find(|c| self.tiles.contains_key(c));
        let define = format!("define it, as in tiles: {{ {unknown:?}: () }}");
        match other_case.or(" _-·0".contains(unknown).then_some('.')) {
            Some(meant) => format!("did you mean {meant:?}? If not, {define}"),
            None => format!("{define}, or use one of . # S G X"),
        }
    }
}

fn check_start(symbol: char, tile: &Tile) -> Result<(), Flaw> {
    let flaw = |fault: &str, help: &str, editor_help| {
        let message = format!("{symbol:?} is a start, so it cannot {fault}");
        Err(Flaw::new(Site::Tile(symbol), message, help).or_in_editor(editor_help))
    };
    match tile {
        Tile { start: true, .. } if tile.effect_on(Trigger::Enter).is_some() => flaw(
            "end, restart or teleport on entering",
            "write `on: Leave`, or make another tile the start",
            "set its Acts to “on leaving”, or untick “is a start”",
        ),
        Tile { start: true, needs: Some(_), .. } => {
            flaw("be a door", "make another tile the start", "untick “is a start”")
        }
        _ => Ok(()),
    }
}
