//! Which requirement a hunk belongs to, and why.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::requirement::{Requirement, RequirementId, Spec};
use crate::domain::change::HunkId;

/// Ordered from the most direct to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Basis {
    Manual,
    Declared,
    Planned,
    Inferred,
    Follows,
    Judged,
}

impl Basis {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Trace {
    pub id: RequirementId,
    pub basis: Basis,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tracing {
    Traced(Vec<Trace>),
    Untraced,
    /// Part of the spec itself.
    Exempt,
    NoSpec,
}

impl Tracing {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Traced(_) => "traced",
            Self::Untraced => "untraced",
            Self::Exempt => "exempt",
            Self::NoSpec => "no-spec",
        }
    }

    pub fn traces(&self) -> &[Trace] {
        match self {
            Self::Traced(traces) => traces,
            _ => &[],
        }
    }

    pub fn serves(&self, id: &RequirementId) -> bool {
        self.traces().iter().any(|trace| trace.id == *id)
    }
}

/// The tracing of every hunk in a change. It is empty where no spec is in use.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tracings {
    by_hunk: HashMap<HunkId, Tracing>,
    /// For untraced hunks that belong together, the first of them.
    groups: HashMap<HunkId, HunkId>,
}

impl Tracings {
    pub fn new(
        by_hunk: impl IntoIterator<Item = (HunkId, Tracing)>,
        groups: impl IntoIterator<Item = Vec<HunkId>>,
    ) -> Self {
        let several = groups.into_iter().filter(|group| group.len() > 1);
        let members = several
            .flat_map(|group| group.iter().map(|hunk| (*hunk, group[0])).collect::<Vec<_>>());
        Self { by_hunk: by_hunk.into_iter().collect(), groups: members.collect() }
    }

    pub fn of(&self, hunk: HunkId) -> &Tracing {
        self.by_hunk.get(&hunk).unwrap_or(&Tracing::NoSpec)
    }

    pub fn group_of(&self, hunk: HunkId) -> Option<HunkId> {
        self.groups.get(&hunk).copied()
    }

    pub fn hunks_serving(&self, id: &RequirementId) -> usize {
        self.by_hunk.values().filter(|tracing| tracing.serves(id)).count()
    }

    /// A person's word stands first, and takes the place of any other trace to that requirement.
    /// The judge's counts only for a hunk that has no other.
    pub fn attach(&mut self, spec: &Spec, attachments: &HashMap<HunkId, Attachment>) {
        for (hunk, Attachment { requirement, defined_in, basis, reason }) in attachments {
            let is_it = |found: &&Requirement| {
                found.id.as_str() == requirement && *found.location.file == **defined_in
            };
            let (Some(tracing), Some(found)) =
                (self.by_hunk.get_mut(hunk), spec.requirements.iter().find(is_it))
            else {
                continue;
            };
            if *basis == Basis::Judged && *tracing != Tracing::Untraced {
                continue;
            }
            let manual = Trace { id: found.id.clone(), basis: *basis, reason: reason.clone() };
            let others = tracing.traces().iter().filter(|trace| trace.id != found.id).cloned();
            *tracing = Tracing::Traced([manual].into_iter().chain(others).collect());
        }
    }
}

/// A requirement, as the journal names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attached {
    pub id: String,
    /// The file that defines it.
    pub file: String,
}

/// A person's word, or the judge's, that a hunk serves a requirement.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attachment {
    pub requirement: String,
    /// The file that defines it, since ids restart in every spec.
    pub defined_in: String,
    pub basis: Basis,
    pub reason: String,
}

impl Attachment {
    pub fn new(to: &Attached, basis: Basis, reason: String) -> Self {
        Self { requirement: to.id.clone(), defined_in: to.file.clone(), basis, reason }
    }
}
