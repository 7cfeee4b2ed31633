//! Actions, and sets of them.

use serde::{Deserialize, Deserializer, Serialize, de};

/// The most actions that a world may have.
pub const MAX_ACTIONS: usize = 16;

/// An action's number: its column in a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Action(u8);

impl Action {
    /// The action with this number, which must be below [`MAX_ACTIONS`].
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        assert!(index < MAX_ACTIONS, "a world has at most 16 actions");
        Self(index as u8)
    }

    /// Its number.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Saved runs of format 1 may give the first four actions by these names.
        const NAMES: [&str; 4] = ["up", "down", "left", "right"];

        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Number(usize),
            Name(String),
        }

        let index = match Stored::deserialize(deserializer)? {
            Stored::Number(index) => Some(index).filter(|&index| index < MAX_ACTIONS),
            Stored::Name(name) => NAMES.iter().position(|known| *known == name),
        };
        index.map(Self::new).ok_or_else(|| de::Error::custom("an action is not a number from 0 to 15"))
    }
}

/// Some actions, such as those tied for best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionSet(u16);

impl ActionSet {
    /// No action.
    pub const NONE: Self = Self(0);

    /// Every action of a world that has so many.
    #[inline(always)]
    pub const fn all(actions: usize) -> Self {
        Self(((1u32 << actions) - 1) as u16)
    }

    /// A set of one.
    #[inline(always)]
    pub const fn only(action: Action) -> Self {
        Self(1 << action.index())
    }

    /// The actions whose entries in a row pass a test.
    #[inline(always)]
    pub fn of_row<T: Copy>(row: &[T], test: impl Fn(T) -> bool) -> Self {
        Self(row.iter().rev().fold(0, |bits, &entry| bits << 1 | u16::from(test(entry))))
    }

    #[inline(always)]
    pub(crate) const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u16 {
        self.0
    }

    /// Whether the action is in the set.
    #[inline(always)]
    pub fn contains(self, action: Action) -> bool {
        self.0 >> action.index() & 1 == 1
    }

    /// The actions in both sets.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The actions in either set.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The actions in this set and not in the other.
    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// How many actions the set holds.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it holds just one.
    #[inline(always)]
    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    /// Whether it holds none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The chance of each, if one is drawn.
    #[inline(always)]
    pub fn share(self) -> f64 {
        // A look-up for the sets of the first four actions saves counting and dividing.
        static SHARES: [f64; 16] = {
            let (mut shares, mut bits) = ([0.0; 16], 1);
            while bits < 16 {
                shares[bits] = 1.0 / bits.count_ones() as f64;
                bits += 1;
            }
            shares
        };
        SHARES.get(usize::from(self.0)).copied().unwrap_or_else(|| 1.0 / self.len() as f64)
    }

    /// The actions, in table order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Action> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let first = (!rest.is_empty()).then(|| rest.first())?;
            rest.0 &= rest.0 - 1;
            Some(first)
        })
    }

    /// The first action in table order, or action 0 for the empty set.
    #[inline(always)]
    pub const fn first(self) -> Action {
        Action::new(self.0.trailing_zeros() as usize % MAX_ACTIONS)
    }

    /// The action that has so many of the set before it.
    #[inline]
    pub(crate) const fn nth(mut self, mut before: usize) -> Action {
        while before > 0 {
            (self.0, before) = (self.0 & (self.0 - 1), before - 1);
        }
        self.first()
    }
}

impl FromIterator<Action> for ActionSet {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        actions.into_iter().map(Self::only).fold(Self::NONE, Self::or)
    }
}
