//! Which requirement a hunk belongs to, and why.

use std::collections::HashMap;

use serde::Serialize;

use super::{change::HunkId, requirement::RequirementId};

/// Ordered from the most direct to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Declared,
    Planned,
    Inferred,
    Follows,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Declared => "declared",
            Self::Planned => "planned",
            Self::Inferred => "inferred",
            Self::Follows => "follows",
        }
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
pub struct Tracings(HashMap<HunkId, Tracing>);

impl Tracings {
    pub fn of(&self, hunk: HunkId) -> &Tracing {
        self.0.get(&hunk).unwrap_or(&Tracing::NoSpec)
    }

    pub fn hunks_serving(&self, id: &RequirementId) -> usize {
        self.0.values().filter(|tracing| tracing.serves(id)).count()
    }
}

impl FromIterator<(HunkId, Tracing)> for Tracings {
    fn from_iter<I: IntoIterator<Item = (HunkId, Tracing)>>(tracings: I) -> Self {
        Self(tracings.into_iter().collect())
    }
}
