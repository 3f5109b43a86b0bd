//! A finding in a form that outlives the change. It is a stored format: see `docs/state.md`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    finding::{Evidence, Finding, FindingId, Source},
    rule::{Rule, Severity},
};
use crate::domain::{change::HunkId, location::Location};

/// It has no state, since config and decisions can change later.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFinding {
    pub id: FindingId,
    pub rule: Rule,
    severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    message: String,
    suggested_fix: String,
    evidence: Vec<Evidence>,
    hunk: Option<HunkId>,
    #[serde(default)]
    source: Source,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    judge_cites: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failures: Vec<String>,
}

impl From<Finding> for StoredFinding {
    fn from(finding: Finding) -> Self {
        Self {
            id: finding.id,
            rule: finding.rule,
            severity: finding.severity,
            location: finding.location,
            message: finding.message,
            suggested_fix: finding.suggested_fix,
            evidence: finding.evidence,
            hunk: finding.hunk,
            source: finding.source,
            judge_cites: finding.judge_cites,
            failures: finding.failures,
        }
    }
}

impl StoredFinding {
    /// As an open finding, made at `time`.
    pub fn restore(&self, time: Timestamp) -> Finding {
        let Self {
            id,
            rule,
            severity,
            location,
            message,
            suggested_fix,
            evidence,
            hunk,
            source,
            judge_cites,
            failures,
        } = self.clone();
        Finding {
            id,
            severity,
            evidence,
            hunk,
            source,
            judge_cites,
            failures,
            time: Some(time),
            ..Finding::new(rule, location, "", message, suggested_fix)
        }
    }
}
