//! Making a level of a bare map, given the character that each of its tokens stands for.

use std::path::Path;
use std::str::FromStr;

use super::bare::{BareMap, name};
use super::problem::excerpt;
use super::{Level, LevelError};
use crate::words::{printable, shell_path, shell_word};

/// The characters that every level has.
const BUILT_IN: &str = ".#SGX";
const MEANINGS: &str = ". (floor), # (wall), S (start), G (goal) or X (trap)";
/// Stands in advice for a character that only the user can choose.
const UNDECIDED: char = '?';
/// A file with more unknown tokens than this is probably no map, and naming them all would help nobody.
const MOST_NAMED: usize = 20;

/// The character that each token of a bare map stands for, as in `*=#,F=.,H=X`.
#[derive(Clone, Debug, Default)]
pub struct Legend(Vec<(String, char)>);

impl FromStr for Legend {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut legend = Self::default();
        // cmd passes single quotes on.
        let text = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(text);
        for entry in text.split(',').filter(|entry| !entry.trim().is_empty()) {
            let malformed = || format!("`{}` must be a token, `=` and one character, as in *=#", printable(entry));
            let (token, symbol) = entry.rsplit_once('=').ok_or_else(malformed)?;
            let symbol: char = symbol.trim().parse().map_err(|_| malformed())?;
            let token = printable(&name(if token == " " { token } else { token.trim() }));
            if symbol == UNDECIDED {
                return Err(format!("in `{token}={UNDECIDED}`, replace the {UNDECIDED} with {MEANINGS}"));
            }
            if legend.given(&token).is_some() {
                return Err(format!("`{token}` is given twice"));
            }
            legend.0.push((token, symbol));
        }
        Ok(legend)
    }
}

impl Legend {
    /// Its characters that are not built in. They are plain floor until the level says more.
    pub fn own_symbols(&self) -> Vec<char> {
        let symbols = self.0.iter().map(|entry| entry.1).filter(|&symbol| !BUILT_IN.contains(symbol));
        symbols.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    fn given(&self, name: &str) -> Option<char> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    fn symbol(&self, token: &str) -> Option<char> {
        self.given(token).or(token.parse().ok().filter(|&symbol| BUILT_IN.contains(symbol)))
    }

    /// The names of the map's tokens that it gives no meaning.
    fn unknown(&self, map: &BareMap) -> Vec<String> {
        map.tokens()
            .into_iter()
            .filter(|token| self.symbol(token).is_none())
            .take(MOST_NAMED)
            .map(String::from)
            .collect()
    }

    /// The command that makes a level of the map, with the usual meaning of each unknown token that has one.
    fn advice(&self, map: &BareMap, map_file: &Path, level_file: &Path) -> String {
        let usual = |name: &str| match name {
            "_" | "-" | "0" | "F" | "space" | "empty" => '.',
            "*" | "W" => '#',
            "H" => 'X',
            _ => UNDECIDED,
        };
        let guesses: Vec<_> = self.unknown(map).into_iter().map(|name| (name.clone(), usual(&name))).collect();
        let entries: Vec<_> = self.0.iter().chain(&guesses).map(|(name, symbol)| format!("{name}={symbol}")).collect();
        let mut command = format!("qgrid new {} --map {}", shell_path(level_file), shell_path(map_file));
        if !entries.is_empty() {
            command += &format!(" --as {}", shell_word(&entries.join(",")).unwrap_or("TOKEN=CHARACTER,…".into()));
        }
        match guesses.iter().any(|guess| guess.1 == UNDECIDED) {
            true => format!("run `{command}`, with {MEANINGS} in place of each {UNDECIDED}"),
            false if entries.is_empty() => format!("run `{command}`"),
            false => format!("run `{command}`, where each token is given one of {MEANINGS}"),
        }
    }
}

/// The error for a file that was given as a level, if it is a bare map.
pub(super) fn as_bare_map(text: &str, file: &Path) -> Option<LevelError> {
    let map = BareMap::recognise(text)?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = ["", "-level"].into_iter().map(|suffix| file.with_file_name(format!("{stem}{suffix}.ron")));
    let advice = Legend::default().advice(&map, file, &names.find(|name| !name.exists()).unwrap_or("new.ron".into()));
    let message = format!("{} is a bare map, not a level", file.display());
    Some(LevelError::placeless(message, Some(format!("to make a level of it, {advice}"))))
}

impl Level {
    /// Makes a level of the bare map that `map_file` holds. `level_file` is where it is to be saved.
    pub(super) fn from_bare_text(
        text: &str,
        map_file: &Path,
        legend: &Legend,
        level_file: &Path,
    ) -> Result<Self, LevelError> {
        let refuse = |cause: &str, help| LevelError::placeless(format!("{}: {cause}", map_file.display()), help);
        if Self::parse(text, "").is_ok() {
            return Err(refuse("it is a level already", Some("copy it with --from in place of --map".into())));
        }
        let map = BareMap::read(text, |token| legend.given(token).is_some()).map_err(|cause| refuse(&cause, None))?;
        let lengths = "all rows must be of one length, with no title or notes around them";
        map.check_lengths().map_err(|cause| refuse(&cause, Some(lengths.into())))?;
        let unknown: Vec<_> = legend.unknown(&map).iter().map(|name| format!("`{}`", excerpt(name))).collect();
        if !unknown.is_empty() {
            let cause = format!("no meaning is given for {}", unknown.join(", "));
            return Err(refuse(&cause, Some(legend.advice(&map, map_file, level_file))));
        }
        let rows: Vec<String> = map.rows().map(|row| row.iter().filter_map(|it| legend.symbol(it)).collect()).collect();
        if !rows.iter().any(|row| row.contains('S')) {
            let help = "put an S on it, or name the start's token in --as, as in 2=S";
            return Err(refuse("the map has no start", Some(help.into())));
        }
        Self::parse(&level_text(&rows, &legend.own_symbols()), &level_file.to_string_lossy())
            .map_err(|error| refuse(&error.message, error.help))
    }
}

fn level_text(rows: &[String], own_symbols: &[char]) -> String {
    let rows: String = rows.iter().map(|row| format!("        {row:?},\n")).collect();
    let own_tiles: String = own_symbols.iter().map(|it| format!("        {it:?}: (), // plain floor\n")).collect();
    format!(
        "(
    // Each character is {MEANINGS}, or is defined under `tiles`.
    map: [
{rows}    ],
    tiles: {{
        'G': (reward: 100, effect: End),
        'X': (reward: -100, effect: End),
{own_tiles}    }},
    // Paid by a step that nothing else pays for.
    step_reward: 0,
    learning: (alpha: 0.1, gamma: 0.9, epsilon: 0.1, episodes: 1000),
)
"
    )
}
