//! The limits that were set for one slice of work.

use crate::domain::location::Location;

/// One line of an envelope or a spec.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    pub text: String,
    pub location: Location,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Envelope {
    /// Paths, folders or globs. With none, whatever is not forbidden is allowed.
    pub allowed: Vec<Term>,
    pub forbidden: Vec<Term>,
    /// What is left out on purpose.
    pub non_goals: Vec<Term>,
    /// What the slice is to do: `AC-1: …`.
    pub criteria: Vec<Term>,
}
