//! The ways in which people write an action.

use crate::grid::Act;

/// The action that one character stands for.
pub(super) fn of_symbol(symbol: char) -> Option<Act> {
    const OTHERS: [(Act, &str); 4] =
        [(Act::Up, "^Uu⬆▲△⇧⇑∧"), (Act::Down, "vVDd⬇▼▽⇩⇓∨"), (Act::Left, "<Ll⬅◀◄◁⇦⇐"), (Act::Right, ">Rr➡⮕▶►▷⇨⇒")];
    let other = OTHERS.iter().find(|(_, symbols)| symbols.contains(symbol)).map(|(act, _)| *act);
    other.or_else(|| Act::ALL.into_iter().find(|act| act.arrow() == symbol))
}

/// The action that a word or a character names, such as `Up`, `q_left`, `north` or `→`.
pub(super) fn of_name(name: &str) -> Option<Act> {
    const OTHERS: [(&str, Act); 4] =
        [("north", Act::Up), ("south", Act::Down), ("west", Act::Left), ("east", Act::Right)];
    let mut symbols = name.trim_matches(['-', '\u{fe0f}']).chars();
    if let (Some(only), None) = (symbols.next(), symbols.next()) {
        return of_symbol(only);
    }
    let plain = plain(name);
    let word = ["q", "action", "move"].iter().find_map(|prefix| plain.strip_prefix(prefix)).unwrap_or(&plain);
    let own = Act::ALL.into_iter().find(|act| act.name().chars().filter(|&it| it != '-').eq(word.chars()));
    own.or_else(|| OTHERS.iter().find(|(other, _)| *other == word).map(|(_, act)| *act))
}

/// The actions in one cell of a grid: a name, or the arrows of those that are tied.
pub(super) fn of_cell(text: &str) -> Option<Vec<Act>> {
    let tied = || text.chars().filter(|symbol| !"/\u{fe0f}".contains(*symbol)).map(of_symbol).collect();
    of_name(text).map(|act| vec![act]).or_else(tied).filter(|acts| !acts.is_empty())
}

/// A heading without its case and punctuation.
pub(super) fn plain(heading: &str) -> String {
    heading.chars().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
