//! The views of a run.

/// What the board shows while learning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Learned,
    Values,
    Exact,
    Error,
    Visits,
    SoftExact,
    SoftError,
    /// One of Double Q-learning's two tables.
    Table(usize),
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::Learned => "Learned Q",
            Self::Values => "Values and policy",
            Self::Exact => "Exact Q*",
            Self::Error => "Error Q − Q*",
            Self::Visits => "Visits",
            Self::SoftExact => "Exact ε-soft Q",
            Self::SoftError => "Error against ε-soft",
            Self::Table(0) => "First table",
            Self::Table(_) => "Second table",
        }
    }
}
