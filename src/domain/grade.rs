//! The grading of one increment. [`Grading`] is a stored format: see `docs/state.md`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    change::HunkId,
    digest::Digest,
    finding::{Evidence, Finding, FindingId},
    gate::Verdict,
    location::Location,
    not_read::NotRead,
    rule::{Rule, Severity},
};

/// What an agent says when it pauses after one requirement. All of it is the agent's own word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signal {
    pub target: String,
    pub since: String,
    pub spec: String,
}

/// What one grading saw.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grading {
    pub target: String,
    pub spec: String,
    pub since: String,
    /// The note's path, and when it was written.
    pub note: String,
    pub written: Timestamp,
    /// Of the note's fields, the spec and the test commands: all but the content that decides.
    pub signal: Digest,
    /// Of the whole tree that was graded.
    pub content: Digest,
    /// Of the same with the files that the test run left behind.
    pub content_after: Digest,
    /// The kept trees at the increment's two ends.
    pub from: Digest,
    pub checkpoint: Digest,
    pub verdict: Verdict,
    /// Before config and decisions are applied, since both can change later.
    pub reasons: Vec<Reason>,
    pub proofs: Vec<Proof>,
    pub not_read: Vec<NotRead>,
}

impl Grading {
    pub fn has_target_of(&self, other: &Self) -> bool {
        (&self.target, &self.spec) == (&other.target, &other.spec)
    }
}

/// The passing tests that show a scenario to hold, or the target itself if it has no scenario.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    pub scenario: Option<String>,
    pub tests: Vec<String>,
}

/// A grading's finding, in a form that outlives the increment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// As the verdict line gives it: `only: untraced hunk src/theme.rs:14`.
    pub summary: String,
    id: FindingId,
    rule: Rule,
    severity: Severity,
    #[serde(flatten)]
    location: Location,
    message: String,
    suggested_fix: String,
    evidence: Vec<Quote>,
    hunk: Option<HunkId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Quote {
    label: String,
    #[serde(flatten)]
    location: Location,
    text: String,
}

const LABELS: [&str; 8] =
    ["Hunk", "Scenario", "Requirement", "Test", "Command", "Output", "Before", "After"];

impl Reason {
    pub fn new(summary: String, finding: Finding) -> Self {
        let Finding { id, rule, severity, location, message, suggested_fix, hunk, .. } = finding;
        let quote =
            |Evidence { label, location, text }| Quote { label: label.to_owned(), location, text };
        let evidence = finding.evidence.into_iter().map(quote).collect();
        Self { summary, id, rule, severity, location, message, suggested_fix, evidence, hunk }
    }

    pub fn finding(&self, time: Timestamp) -> Finding {
        let evidence = |quote: &Quote| {
            let label = LABELS.into_iter().find(|known| *known == quote.label);
            Evidence::new(label.unwrap_or("Evidence"), quote.location.clone(), &quote.text)
        };
        Finding {
            id: self.id,
            severity: self.severity,
            evidence: self.evidence.iter().map(evidence).collect(),
            time: Some(time),
            hunk: self.hunk,
            ..Finding::new(self.rule, self.location.clone(), "", &self.message, &self.suggested_fix)
        }
    }
}

/// A grading as it stands now, under the present config and decisions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grade {
    pub time: Timestamp,
    pub grading: Grading,
    pub findings: Vec<Finding>,
    pub verdict: Verdict,
}

impl Grade {
    /// The finding that the verdict line names.
    pub fn first_block(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.blocks())
    }

    pub fn summary_of(&self, finding: &Finding) -> &str {
        let reason = self.grading.reasons.iter().find(|reason| reason.id == finding.id);
        reason.map_or("", |reason| &reason.summary)
    }

    pub fn line(&self) -> String {
        let start = format!("{} @ {}", self.verdict, self.grading.target);
        let unknown = self.grading.not_read.iter().find(|input| input.decisive);
        match (self.first_block(), unknown) {
            (Some(finding), _) => format!("{start} — {}", self.summary_of(finding)),
            (None, Some(input)) => format!("{start} — {}: {}", input.what, input.why),
            (None, None) => format!("{start} (does·only)"),
        }
    }
}
