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

    /// Whether it stood for this work at any time from `began` to `ended`.
    pub fn meets(&self, name: &str, began: Timestamp, ended: Timestamp) -> bool {
        self.name == name
            && self.from.is_none_or(|from| from <= ended)
            && self.until.is_none_or(|until| began < until)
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
    /// Local branches, other than this one and the default, that have work of their own.
    pub others: Vec<String>,
    /// The commits of the change, oldest first: when each was authored, and a key that a rebase keeps.
    pub commits: Vec<(Timestamp, u64)>,
    /// When the branch last stood at a commit that the base holds. What came before has landed.
    pub landed: Option<Timestamp>,
    /// The earliest time at which work on this change can have begun.
    pub since: Option<Timestamp>,
    /// Whether a remote's branch of its name is known to hold its tip.
    pub is_pushed: bool,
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
        let is_in =
            |periods: &[Period]| periods.iter().any(|period| period.meets(name, time, time));
        if self.id.zip(id).map_or_else(|| is_in(&self.names), |(ours, theirs)| ours == theirs) {
            return Some(Origin::Own);
        }
        is_in(&self.sources).then(|| Origin::Inherited(name.to_owned()))
    }
}

/// Each branch or commit that a worktree has had checked out, from when. Oldest first.
#[derive(Debug, Clone, Default)]
pub struct CheckoutLog(pub Vec<(Timestamp, String)>);

impl CheckoutLog {
    pub fn at(&self, time: Timestamp) -> Option<&(Timestamp, String)> {
        self.0[..self.0.partition_point(|(from, _)| *from <= time)].last()
    }
}
