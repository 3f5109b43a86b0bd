//! A run of the checks by dawnwatch itself. These are stored formats: see `docs/state.md`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::{
    coverage::Measures, phase_status::PhaseStatus, reliability::Reliability, report::Subject,
};
use crate::domain::{
    digest::Digest,
    findings::{stored::StoredFinding, verdict::Verdict},
};

/// The phases, in running order.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    ContractSync,
    Build,
    Types,
    Lint,
    Tests,
    Security,
    DiffReview,
}

impl Step {
    /// Those that run a command of the project's.
    pub const COMMANDS: [Self; 5] =
        [Self::ContractSync, Self::Build, Self::Types, Self::Lint, Self::Tests];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn subject(self) -> Option<Subject> {
        Subject::ALL.into_iter().find(|subject| Self::from(*subject) == self)
    }
}

impl From<Subject> for Step {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Build => Self::Build,
            Subject::Types => Self::Types,
            Subject::Lint => Self::Lint,
            Subject::Tests => Self::Tests,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckCommand {
    pub phase: Step,
    /// A shell command line.
    pub command: String,
    /// Where it came from: "config", ".lsa.yaml", "detected from Cargo.toml".
    pub source: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepResult {
    pub name: Step,
    pub status: PhaseStatus,
    pub details: String,
    /// What is new against the baseline, else the end of the output of what failed.
    #[serde(default)]
    pub excerpt: String,
    /// The files that hold its output, one for each command of each run.
    #[serde(default)]
    pub output: Vec<String>,
    #[serde(default)]
    pub milliseconds: u64,
}

impl StepResult {
    pub fn new(name: Step, status: PhaseStatus, details: impl Into<String>) -> Self {
        let details = details.into();
        Self { name, status, details, excerpt: String::new(), output: Vec::new(), milliseconds: 0 }
    }
}

/// The content that a result is about.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub base: Option<String>,
    /// The change's hash, and its hash with what the run left behind. Empty if the tree was
    /// disturbed, since the result is then about no one content.
    #[serde(default)]
    pub changes: Vec<Digest>,
}

/// The hash of each flagged file's change, which shows later whether it is as it was. `None` for
/// a file that is no part of the change.
pub type Flagged = BTreeMap<String, Option<Digest>>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verification {
    pub name: String,
    /// The stage of the work, in the person's words.
    pub stage: Option<String>,
    pub trigger: String,
    #[serde(flatten)]
    pub binding: Binding,
    /// The hash of the whole tree, and the id of its kept copy.
    pub content: Digest,
    pub tree: Digest,
    /// When a file of the tree was last written, if a phase failed.
    pub last_edit: Option<Timestamp>,
    pub commands: Vec<CheckCommand>,
    /// The commit of the baseline that applied.
    pub baseline: Option<String>,
    pub phases: Vec<StepResult>,
    pub coverage: Measures,
    pub reliability: Option<Reliability>,
    /// The files that changed while it ran, less what tools are known to leave behind.
    pub tree_changed: Vec<String>,
    /// Why it is not READY, besides a phase that failed.
    pub doubts: Vec<String>,
    pub findings: Vec<StoredFinding>,
    /// The id of its [`Observed`] in the store.
    pub observed: Digest,
}

impl Verification {
    pub fn phase(&self, step: Step) -> Option<&StepResult> {
        self.phases.iter().find(|phase| phase.name == step)
    }

    pub fn status(&self, step: Step) -> PhaseStatus {
        self.phase(step).map_or(PhaseStatus::Skipped, |phase| phase.status)
    }

    pub fn is_disturbed(&self) -> bool {
        self.binding.changes.is_empty()
    }

    pub fn verdict(&self) -> Verdict {
        if self.phases.iter().any(|phase| phase.status.is_failure()) || !self.findings.is_empty() {
            Verdict::Block
        } else if self.doubts.is_empty() {
            Verdict::Clear
        } else {
            Verdict::Undecided
        }
    }

    pub fn is_ready(&self) -> bool {
        self.verdict() == Verdict::Clear
    }

    pub fn overall(&self) -> &'static str {
        if self.is_ready() { "READY" } else { "NEEDS FIXES" }
    }
}
