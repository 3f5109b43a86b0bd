//! The grading of one increment. [`Grading`] is a stored format: see `docs/state.md`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::domain::{
    checks::verification::{Binding, Flagged},
    digest::Digest,
    findings::{finding::Finding, stored::StoredFinding, verdict::Verdict},
    location::Location,
    not_read::NotRead,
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
    /// Of the note's fields, the spec, the test commands and the judge: all but the content that decides.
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
    pub proofs: Vec<ScenarioPass>,
    pub not_read: Vec<NotRead>,
    #[serde(flatten)]
    pub binding: Binding,
    #[serde(default, skip_serializing_if = "Flagged::is_empty")]
    pub flagged: Flagged,
    /// The test commands, and the id of what they showed in the store.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Digest>,
    /// The increment's hunks that are traced on the judge's word alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub judged_hunks: Vec<JudgedHunk>,
    /// Whether the judge left a question open, so that asking again may give another verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub judge_failed: bool,
}

impl Grading {
    pub fn has_target_of(&self, other: &Self) -> bool {
        (&self.target, &self.spec) == (&other.target, &other.spec)
    }
}

/// The passing tests that show a scenario to hold, or the target itself if it has no scenario.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScenarioPass {
    pub scenario: Option<String>,
    pub tests: Vec<String>,
    /// Stands in for the tests, where none covers it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged: Option<Opinion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JudgedHunk {
    pub requirement: String,
    #[serde(flatten)]
    pub opinion: Opinion,
}

/// A model's word about one line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    #[serde(flatten)]
    pub location: Location,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// As the verdict line gives it: `only: untraced hunk src/theme.rs:14`.
    pub summary: String,
    #[serde(flatten)]
    pub kept: StoredFinding,
}

impl Reason {
    pub fn new(summary: String, finding: Finding) -> Self {
        Self { summary, kept: finding.into() }
    }

    pub fn finding(&self, time: Timestamp) -> Finding {
        self.kept.restore(time)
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
        let reason = self.grading.reasons.iter().find(|reason| reason.kept.id == finding.id);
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
