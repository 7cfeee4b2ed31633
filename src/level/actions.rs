//! A list of actions that is given apart from a level, to replace its own.

use std::str::FromStr;

use super::{Level, LevelError};
use crate::grid::Act;
use crate::words::{nearest, printable};

/// At least one action, and none twice. It is read from names such as `left,down,up-right`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actions(Vec<Act>);

impl Actions {
    /// Why they cannot be given to a saved run, whose Q-table has a column for each of its own.
    pub const NOT_FOR_SAVED_RUNS: &str = "a saved run keeps its actions; leave out --actions";
}

impl FromStr for Actions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = || Act::ALL.iter().map(|act| act.name());
        let all = || format!("the actions are {}", Vec::from_iter(names()).join(", "));
        // `UpLeft`, as a file has it, is as good as `up-left`.
        let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        let mut acts = Vec::new();
        for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
            let Some(&act) = Act::ALL.iter().find(|act| plain(act.name()) == plain(word)) else {
                let advice = nearest(word, names()).map_or_else(all, |meant| format!("did you mean `{meant}`?"));
                return Err(format!("there is no action `{}`; {advice}", printable(word)));
            };
            if acts.contains(&act) {
                return Err(format!("`{}` is given twice", act.name()));
            }
            acts.push(act);
        }
        if acts.is_empty() { Err(format!("it must name an action; {}", all())) } else { Ok(Self(acts)) }
    }
}

impl Level {
    /// The level with these actions in place of its own, if any are given. `file` names it in the error.
    pub fn with_actions(mut self, actions: Option<&Actions>, file: &str) -> Result<Self, LevelError> {
        let Some(Actions(actions)) = actions else { return Ok(self) };
        self.rules.actions.clone_from(actions);
        match self.rules.check() {
            Ok(()) => Ok(self),
            Err(flaw) => Err(LevelError::placeless(format!("--actions does not suit {file}: {flaw}"), None)),
        }
    }
}
