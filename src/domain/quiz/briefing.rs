//! What a person should know of a change before reading it.

use crate::domain::{change::Size, location::Location};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Briefing {
    /// What it is for, each with where that was said.
    pub purpose: Vec<(&'static str, String)>,
    /// "code", "tests", "docs" and so on, each with its number of files.
    pub shape: Vec<(&'static str, usize, Size)>,
    pub reading: Vec<Stop>,
    /// The changed functions that matter most, the weightiest first.
    pub reach: Vec<Reached>,
}

/// One step of the reading order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stop {
    pub at: Location,
    pub why: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reached {
    pub name: String,
    pub at: Location,
    pub is_new: bool,
    /// `None` where its name is too ambiguous to follow.
    pub callers: Option<Vec<Caller>>,
    /// How many tests call it.
    pub tests: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caller {
    pub name: String,
    /// Of the call.
    pub at: Location,
    pub is_changed: bool,
    /// Its own callers. These have none listed.
    pub callers: Vec<Caller>,
}
