//! Which work belongs to a branch, under any of its names.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::digest::Digest;

/// Made from how a branch was created, so that it outlives a rename and a rebase, and tells the
/// branch from a later one of the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct BranchId(pub Digest);

/// A branch's name, during the time in which it stood for this work.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Period {
    pub name: String,
    pub from: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl Period {
    pub fn always(name: &str) -> Self {
        Self { name: name.to_owned(), from: None, until: None }
    }

    fn holds(&self, name: &str, time: Timestamp) -> bool {
        self.name == name
            && self.from.is_none_or(|from| from <= time)
            && self.until.is_none_or(|until| time < until)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lineage {
    /// `None` where the reflog does not go back to the branch's creation.
    pub id: Option<BranchId>,
    /// The present name first. A commit that is on no branch goes by its worktree's folder.
    pub names: Vec<Period>,
    /// Other branches whose work is part of this change: merged in, or branched from.
    pub sources: Vec<Period>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Own,
    /// From the branch of this name.
    Inherited(String),
}

impl Lineage {
    pub fn name(&self) -> &str {
        self.names.first().map_or("", |period| &period.name)
    }

    /// What work on the branch `name` at `time` is to this one. `None` if it is another's.
    pub fn origin(&self, name: &str, id: Option<BranchId>, time: Timestamp) -> Option<Origin> {
        let is_in = |periods: &[Period]| periods.iter().any(|period| period.holds(name, time));
        if self.id.zip(id).map_or_else(|| is_in(&self.names), |(ours, theirs)| ours == theirs) {
            return Some(Origin::Own);
        }
        is_in(&self.sources).then(|| Origin::Inherited(name.to_owned()))
    }
}
