//! The learning flags, made from the table of settings.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::experiment::Sweep;
use crate::learn::{Field, Kind, Overrides, Value};
use crate::solve::Budget;

/// A flag for each setting. With `LISTS`, each takes several values.
#[derive(Clone, Default)]
pub(super) struct LearningFlags<const LISTS: bool = false>(pub Sweep);

impl LearningFlags {
    pub fn overrides(&self) -> Overrides {
        Overrides(self.0.0.iter().map(|(field, values)| (*field, values[0])).collect())
    }
}

impl<const LISTS: bool> Args for LearningFlags<LISTS> {
    fn augment_args(command: Command) -> Command {
        let heading = if LISTS {
            "Learning (each takes a list, such as 0.1,0.5)"
        } else {
            "Learning (these override the level's)"
        };
        command.args(Field::ALL.iter().map(|field| {
            let (value_name, help) = match field.kind {
                Kind::Real(..) => ("X", field.help.to_owned()),
                Kind::Count(..) => ("N", field.help.to_owned()),
                Kind::Name(_) => ("NAME", format!("{}: {}", field.help, field.kind.wanted())),
            };
            let flag = Arg::new(field.name).long(field.flag()).value_name(value_name).help(help).help_heading(heading);
            let flag = flag.allow_hyphen_values(true).value_parser(|text: &str| values(field, text, LISTS));
            if LISTS { flag.action(ArgAction::Append) } else { flag }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const LISTS: bool> FromArgMatches for LearningFlags<LISTS> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |field: &'static Field| {
            Some((field, matches.get_many::<Vec<Value>>(field.name)?.flatten().copied().collect()))
        };
        let mut lists: Vec<(&Field, Vec<Value>)> = Field::ALL.iter().filter_map(given).collect();
        lists.sort_by_key(|(field, _)| matches.index_of(field.name));
        Ok(Self(Sweep(lists)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// What one use of a flag gives: a value, or a list of at least one.
fn values(field: &Field, text: &str, is_list: bool) -> Result<Vec<Value>, String> {
    let is_list = is_list && text != Value::Automatic.to_string();
    let values = if is_list { field.kind.parse_list(text)? } else { vec![field.parse(text)?] };
    if values.is_empty() { Err(format!("it must be {}", field.kind.wanted())) } else { Ok(values) }
}

/// Reads a count that is no setting, in the same forms as those that are.
pub(super) fn count<const LOW: u64, const HIGH: u64>(text: &str) -> Result<u64, String> {
    let Value::Count(count) = Kind::Count(LOW, HIGH).parse(text)? else { unreachable!("a count is read as one") };
    Ok(count)
}

/// Reads a number from 0 to 1.
pub(super) fn share(text: &str) -> Result<f64, String> {
    real(Kind::SHARE, text)
}

/// Reads a real number of some kind.
pub(super) fn real(kind: Kind, text: &str) -> Result<f64, String> {
    let Value::Real(real) = kind.parse(text)? else { unreachable!("a real number is read as one") };
    Ok(real)
}

/// Whether to work out exact figures whatever they cost, or not at all.
#[derive(Args, Clone, Copy, Default)]
pub(super) struct ExactFlags {
    /// Work out the exact figures however long they take
    #[arg(long)]
    exact: bool,
    /// Leave the exact figures out
    #[arg(long, conflicts_with = "exact")]
    no_exact: bool,
}

impl ExactFlags {
    pub fn budget(self, cells: usize) -> Budget {
        match (self.exact, self.no_exact) {
            (true, _) => Budget::unlimited(),
            (_, true) => Budget::of(0),
            _ => Budget::standard(cells),
        }
    }

    pub fn is_refused(self) -> bool {
        self.no_exact
    }

    /// Says why some figures are missing, unless the user asked to leave them out.
    pub fn note_left_out(self, what: &str) {
        if self.no_exact {
            return;
        }
        super::terminal::tell(&match super::signals::any_received() {
            true => format!("note: {what} were not finished, and are left out"),
            false => format!("note: {what} would take long on this map, and are left out; --exact forces them"),
        });
    }
}
