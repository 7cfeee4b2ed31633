//! One table of the settings, which feeds the file's checks, the flags, the sliders and the reports.

use super::{Algorithm, Estimand, Exploration, Kind, ModelKind, Rates, Settings, Ties, Updates, Value};
use crate::mdp::MAX_MAGNITUDE;
use crate::words::number;

/// One setting.
#[derive(Clone, Copy)]
pub struct Field {
    /// Its name in a file.
    pub name: &'static str,
    /// Its name on screen.
    pub label: &'static str,
    /// What it does, in one sentence.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: Kind,
    /// Reads it.
    pub get: fn(&Settings) -> Value,
    /// Changes it. A value of the wrong kind changes nothing.
    pub set: fn(&mut Settings, Value),
    matters: fn(&Settings) -> bool,
    shown: Shown,
}

/// When the line that describes a run gives a setting, if it matters.
#[derive(Clone, Copy)]
enum Shown {
    Never,
    Always,
    /// Always, and also as it is now if it has decayed.
    Decaying(fn(&Rates) -> f64),
    IfChanged,
}

impl std::fmt::Debug for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name)
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A type that a setting can have.
trait Stored: Sized {
    fn to_value(self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

impl Stored for f64 {
    fn to_value(self) -> Value {
        Value::Real(self)
    }
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Real(real) = value { Some(real) } else { None }
    }
}

impl Stored for u64 {
    fn to_value(self) -> Value {
        Value::Count(self)
    }
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Count(count) = value { Some(count) } else { None }
    }
}

impl Stored for Option<u64> {
    fn to_value(self) -> Value {
        self.map_or(Value::Automatic, Value::Count)
    }
    fn from_value(value: Value) -> Option<Self> {
        Some(u64::from_value(value))
    }
}

impl Stored for Algorithm {
    fn to_value(self) -> Value {
        Value::Name(self.about().flag)
    }
    fn from_value(value: Value) -> Option<Self> {
        Self::ALL.iter().copied().find(|algorithm| algorithm.to_value() == value)
    }
}

/// Lists an enum's names, as a file and as a flag spell them, and lets a setting have it as its type.
macro_rules! names {
    ($list:ident = $type:ident { $($variant:ident: $flag:literal),* }) => {
        const $list: Kind = Kind::Name(&[$((stringify!($variant), $flag)),*]);

        impl Stored for $type {
            fn to_value(self) -> Value {
                Value::Name(match self { $(Self::$variant => $flag),* })
            }
            fn from_value(value: Value) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|variant| variant.to_value() == value)
            }
        }
    };
}

names!(EXPLORATIONS = Exploration { EpsilonGreedy: "epsilon-greedy", Softmax: "softmax" });
names!(TIES = Ties { Random: "random", First: "first" });
names!(MODELS = ModelKind { Counts: "counts", Last: "last" });

macro_rules! fields {
    ($($constant:ident = $name:ident, $label:literal, $kind:expr, $matters:expr, $shown:expr, $help:literal;)*) => {
        $(
            #[doc = $help]
            pub const $constant: &'static Self = &Field {
                name: stringify!($name),
                label: $label,
                help: $help,
                kind: $kind,
                get: |settings| settings.$name.to_value(),
                set: |settings, value| settings.$name = Stored::from_value(value).unwrap_or(settings.$name),
                matters: $matters,
                shown: $shown,
            };
        )*

        /// Every setting.
        pub const ALL: &[Self] = &[$(*Self::$constant),*];
    };
}

const NOT_NEGATIVE: Kind = Kind::Real(0.0, MAX_MAGNITUDE);

fn always(_: &Settings) -> bool {
    true
}

/// Prediction and policy gradients follow a policy of their own instead.
fn acts_on_q(settings: &Settings) -> bool {
    !settings.algorithm.about().estimates.is_of_states()
}

fn is_softmax(settings: &Settings) -> bool {
    acts_on_q(settings) && settings.exploration == Exploration::Softmax
}

fn is_epsilon_greedy(settings: &Settings) -> bool {
    acts_on_q(settings) && settings.exploration == Exploration::EpsilonGreedy
}

fn plans(settings: &Settings) -> bool {
    settings.algorithm.about().updates.plans()
}

impl Field {
    fields! {
        ALGORITHM = algorithm, "Algorithm", Kind::Name(Algorithm::NAMES), always, Shown::Never,
            "The rule by which the agent learns";
        ALPHA = alpha, "α", Kind::SHARE, always, Shown::Decaying(|now| now.alpha),
            "The step size: how far a value moves towards its target in one update";
        GAMMA = gamma, "γ", Kind::SHARE, always, Shown::Always,
            "The discount: what a reward is worth when it comes one step later";
        EPSILON = epsilon, "ε", Kind::SHARE, is_epsilon_greedy, Shown::Decaying(|now| now.explorer.epsilon()),
            "The chance of exploring: taking any action at random";
        INITIAL_Q = initial_q, "Initial Q", Kind::AMOUNT, always, Shown::IfChanged,
            "The value that every action starts with; a high one drives exploring";
        LAMBDA = lambda, "λ", Kind::SHARE, |it| it.algorithm.about().updates == Updates::Traces, Shown::Always,
            "How much of its trace an earlier step keeps, in the trace algorithms";
        PLANNING_STEPS = planning_steps, "Planning steps", Kind::Count(0, 100_000),
            plans, Shown::Always,
            "Updates from the model after each real step, in the planning algorithms";
        EPISODES = episodes, "Episodes", Kind::Count(0, u64::MAX), always, Shown::Never,
            "How many episodes to train for";
        MAX_STEPS = max_steps, "Max steps", Kind::Count(1, u64::MAX), always, Shown::IfChanged,
            "The step at which an episode is cut short; if not set, 100 a cell and at least 10,000";
        SEED = seed, "Seed", Kind::Count(0, u64::MAX), always, Shown::Always,
            "Fixes every random choice, so that a run can be repeated";
        EXPLORATION = exploration, "Exploration", EXPLORATIONS, acts_on_q, Shown::Never,
            "How actions are picked from their values";
        TEMPERATURE = temperature, "Temperature", NOT_NEGATIVE, is_softmax,
            Shown::Decaying(|now| now.explorer.temperature().unwrap_or(0.0)),
            "How evenly softmax picks: 0 is greedy, and a high one is random";
        ALPHA_DECAY = alpha_decay, "α decay", Kind::SHARE, always, Shown::IfChanged,
            "Multiplies α after each episode";
        ALPHA_MIN = alpha_min, "α floor", Kind::SHARE, |it| it.alpha_decay < 1.0, Shown::IfChanged,
            "α does not decay below this";
        EPSILON_DECAY = epsilon_decay, "ε decay", Kind::SHARE, is_epsilon_greedy, Shown::IfChanged,
            "Multiplies ε after each episode";
        EPSILON_MIN = epsilon_min, "ε floor", Kind::SHARE, |it| is_epsilon_greedy(it) && it.epsilon_decay < 1.0,
            Shown::IfChanged, "ε does not decay below this";
        TEMPERATURE_DECAY = temperature_decay, "Temp. decay", Kind::SHARE, is_softmax, Shown::IfChanged,
            "Multiplies the temperature after each episode";
        TEMPERATURE_MIN = temperature_min, "Temp. floor", NOT_NEGATIVE,
            |it| is_softmax(it) && it.temperature_decay < 1.0, Shown::IfChanged,
            "The temperature does not decay below this";
        N = n, "n", Kind::Count(1, 10_000), |it| it.algorithm.about().updates == Updates::NSteps, Shown::Always,
            "How many rewards a target holds before it turns to an estimate, in the n-step algorithms";
        KAPPA = kappa, "κ", NOT_NEGATIVE, |it| it.algorithm == Algorithm::DynaQPlus, Shown::Always,
            "The weight of Dyna-Q+'s bonus for an action that has not been tried for long";
        CRITIC_ALPHA = critic_alpha, "Critic α", Kind::SHARE,
            |it| it.algorithm.about().estimates == Estimand::OwnPolicy, Shown::Always,
            "The step size of V, in the policy gradients; α is that of the preferences";
        TIES = ties, "Ties", TIES, acts_on_q, Shown::IfChanged,
            "Which of several best actions is taken";
        MODEL = model, "Model", MODELS, plans, Shown::IfChanged,
            "What a planner remembers of an action: every outcome with its count, or only the last";
    }

    /// The setting that a file calls `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|field| field.name == name)
    }

    /// Reads a value of it as a flag spells it, or says what was wanted.
    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let is_automatic = self.may_be_automatic() && text == Value::Automatic.to_string();
        if is_automatic { Ok(Value::Automatic) } else { self.kind.parse(text) }
    }

    /// A value of it, as a level file writes it.
    pub fn in_file(&self, value: Value) -> String {
        match (self.kind, value) {
            (Kind::Name(names), Value::Name(flag)) => {
                names.iter().find(|name| name.1 == flag).map_or(flag, |name| name.0).into()
            }
            (_, Value::Automatic) => "None".into(),
            _ => value.to_string(),
        }
    }

    /// Its flag, without the leading hyphens.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Whether it may be left for the map's size to decide.
    pub fn may_be_automatic(&self) -> bool {
        (self.get)(&Settings::default()) == Value::Automatic
    }

    /// Whether it multiplies a rate after each episode.
    pub fn is_decay(&self) -> bool {
        [Self::ALPHA_DECAY, Self::EPSILON_DECAY, Self::TEMPERATURE_DECAY].contains(&self)
    }

    /// Whether it has any effect under these settings.
    pub fn matters(&self, settings: &Settings) -> bool {
        (self.matters)(settings)
    }
}

impl Settings {
    /// The algorithm and the settings that shape its learning, in one line. A rate that has decayed after so many
    /// finished episodes is given both as it began and as it is now.
    pub fn describe_after(&self, episodes: u64) -> String {
        let mut line = self.algorithm.about().title.to_owned();
        for field in Field::ALL.iter().filter(|field| field.matters(self)) {
            let value = (field.get)(self);
            let now = match field.shown {
                Shown::Never => continue,
                Shown::IfChanged if value == (field.get)(&Self::default()) => continue,
                Shown::Decaying(rate) => {
                    let [first, present] = [0, episodes].map(|episodes| number(rate(&self.rates(episodes))));
                    if present == first { String::new() } else { format!(", now {present}") }
                }
                Shown::Always | Shown::IfChanged => String::new(),
            };
            line += &format!(", {} {value}{now}", field.label.to_lowercase());
        }
        line
    }

    /// The first setting whose value no file or flag could have given.
    pub(crate) fn out_of_range(&self) -> Option<&'static Field> {
        let is_allowed = |field: &Field, value| value == Value::Automatic || field.kind.allows(value);
        Field::ALL.iter().find(|field| !is_allowed(field, (field.get)(self)))
    }

    /// The ε whose best ε-soft policy the algorithm should approach, if there is one.
    pub fn soft_epsilon(&self) -> Option<f64> {
        self.constant_epsilon().filter(|_| self.algorithm.about().estimates == Estimand::ExploringQ)
    }

    /// Roughly how many values one step updates.
    pub fn effort(&self) -> u64 {
        match self.algorithm.about().updates {
            _ if self.algorithm.about().estimates == Estimand::OwnPolicy => 8,
            Updates::OneAStep | Updates::AtEpisodeEnd => 1,
            Updates::NSteps => 2 + self.n / 4,
            Updates::Traces => 30,
            Updates::Planning | Updates::QueuedPlanning => 2 + 4 * self.planning_steps,
        }
    }
}

impl Algorithm {
    /// Checks that one of some algorithms has a use for a given policy, or else lists those that have.
    pub fn any_predicts(algorithms: &[Self]) -> Result<(), String> {
        let predicts = |algorithm: &&Self| algorithm.about().estimates == Estimand::GivenPolicy;
        let flags = Vec::from_iter(Self::ALL.iter().filter(predicts).map(|algorithm| algorithm.about().flag));
        algorithms.iter().find(predicts).map(drop).ok_or_else(|| format!("one of {}", flags.join(", ")))
    }
}
