//! What one task, or all of them, must meet to be done.

use super::{envelope::Term, requirement::RequirementId};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Task {
    /// `None` for what stands outside any task, and so holds for all.
    pub number: Option<u32>,
    pub title: String,
    pub criteria: Vec<RequirementId>,
    pub constraints: Vec<Term>,
    pub guards: Vec<Term>,
}
