//! A change of the settings or of the level, as data and in words.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::learn::{Field, Overrides, Settings, Value};
use crate::level::{Edit, Rules};
use crate::words::{capitalised, count, counted, listed};
use crate::world::World;

/// What a remedy changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The settings to put in force.
    pub settings: Overrides,
    /// The edits to make to the level. Each sets one [`Reward`].
    pub edits: Vec<Edit>,
}

/// One of a level's rewards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reward {
    /// That of a plain step.
    Step,
    /// That of walking into a wall.
    Bump,
    /// That of the tile with this character.
    Tile(char),
}

impl Reward {
    /// Its name in a file: a field, or the tile's character.
    pub fn name(self) -> String {
        match self {
            Self::Step => "step_reward".into(),
            Self::Bump => "bump_reward".into(),
            Self::Tile(symbol) => symbol.into(),
        }
    }

    fn amount(self, rules: &Rules) -> f64 {
        let own = match self {
            Self::Step => None,
            Self::Bump => rules.bump_reward,
            Self::Tile(symbol) => rules.tiles[&symbol].reward,
        };
        own.unwrap_or(rules.step_reward)
    }
}

impl Change {
    pub(super) fn setting(field: &'static Field, value: Value) -> Self {
        Self::default().and(field, value)
    }

    pub(super) fn real(field: &'static Field, value: f64) -> Self {
        Self::setting(field, Value::Real(value))
    }

    pub(super) fn and(mut self, field: &'static Field, value: Value) -> Self {
        self.settings.0.push((field, value));
        self
    }

    /// The rewards that its edits set.
    pub fn rewards(&self) -> impl Iterator<Item = (Reward, f64)> {
        self.edits.iter().filter_map(|edit| match *edit {
            Edit::StepReward(amount) => Some((Reward::Step, amount)),
            Edit::BumpReward(amount) => Some((Reward::Bump, amount?)),
            Edit::Define(symbol, tile) => Some((Reward::Tile(symbol), tile.reward?)),
            _ => None,
        })
    }

    pub(super) fn edited(&self, rules: &Rules) -> Rules {
        let mut rules = rules.clone();
        for (reward, amount) in self.rewards() {
            match reward {
                Reward::Step => rules.step_reward = amount,
                Reward::Bump => rules.bump_reward = Some(amount),
                Reward::Tile(symbol) => rules.tiles.entry(symbol).or_default().reward = Some(amount),
            }
        }
        rules
    }

    /// Short and imperative, fit for a button and for the terminal: "Set α to 0.5", "Train for 500 episodes".
    pub fn label(&self) -> String {
        capitalised(&self.phrase())
    }

    /// The label, for the middle of a sentence.
    pub(super) fn phrase(&self) -> String {
        let settings = self.settings.0.iter().map(|&(field, value)| match value {
            _ if field == Field::ALGORITHM => {
                format!("use {}", self.settings.apply(Settings::default()).algorithm.about().title)
            }
            Value::Count(episodes) if field == Field::EPISODES => format!("train for {}", counted(episodes, "episode")),
            Value::Count(value) => format!("set {} to {}", field.label, count(value)),
            _ => format!("set {} to {value}", field.label),
        });
        let rewards = self.rewards().map(|(reward, amount)| match reward {
            Reward::Tile(symbol) => format!("set the reward of {symbol:?} to {amount}"),
            _ => format!("set the {} to {amount}", reward.name().replace('_', " ")),
        });
        listed(settings.chain(rewards))
    }

    /// The arguments that put its settings in force.
    pub fn flags(&self) -> Vec<String> {
        self.settings.0.iter().flat_map(|(field, value)| [format!("--{}", field.flag()), value.to_string()]).collect()
    }

    /// What to write in the level's file.
    pub fn file_text(&self) -> String {
        let written = |&(field, value): &(&Field, Value)| format!("{}: {}", field.name, field.in_file(value));
        let settings: Vec<String> = self.settings.0.iter().map(written).collect();
        let learning = (!settings.is_empty()).then(|| format!("learning: ({})", settings.join(", ")));
        let rewards = self.rewards().map(|(reward, amount)| match reward {
            Reward::Tile(symbol) => format!("tiles: {{ {symbol:?}: (reward: {amount}) }}"),
            _ => format!("{}: {amount}", reward.name()),
        });
        learning.into_iter().chain(rewards).collect::<Vec<_>>().join(", ")
    }

    /// Which way it moves a setting, if it does.
    pub(super) fn direction(&self, field: &Field, settings: &Settings) -> Option<Ordering> {
        let (_, value) = self.settings.0.iter().find(|&&(own, _)| own == field)?;
        match (*value, (field.get)(settings)) {
            (Value::Real(new), Value::Real(old)) => new.partial_cmp(&old),
            (Value::Count(new), Value::Count(old)) => Some(new.cmp(&old)),
            _ => None,
        }
    }

    /// The numbers that it moves, by name, and which way.
    pub(super) fn moves(&self, settings: &Settings, world: &World) -> Vec<(String, Ordering)> {
        let fields = self.settings.0.iter().map(|&(field, _)| field);
        let of_settings = fields.filter_map(|field| Some((field.name.into(), self.direction(field, settings)?)));
        let of_rewards = self.rewards().filter_map(|(reward, amount)| {
            Some((reward.name(), amount.total_cmp(&reward.amount(world.as_grid()?.rules()))))
        });
        of_settings.chain(of_rewards).filter(|(_, direction)| direction.is_ne()).collect()
    }
}

/// The least of …, 0.5, 1, 2, 5, 10, … that is no less than a positive amount.
pub(super) fn round_up(amount: f64) -> f64 {
    let exponent = amount.log10().floor();
    // Parsing gives the very number that the user would type.
    let round = [1, 2, 5, 10].into_iter().filter_map(|digits| format!("{digits}e{exponent}").parse().ok());
    round.into_iter().find(|&round: &f64| round >= amount * (1.0 - 1e-9)).unwrap_or(amount)
}
