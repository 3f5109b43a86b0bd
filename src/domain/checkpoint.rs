//! A record of how the checks stood at one moment.

use jiff::Timestamp;
use serde::Serialize;

use super::digest::Digest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PhaseStatus {
    Pass,
    Warn,
    Fail,
    Skipped,
    /// The checkpoint's wording was not understood, which is never a pass.
    Unknown,
}

impl PhaseStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
            Self::Skipped => "skipped",
            Self::Unknown => "unknown",
        }
    }
}

/// The usual phases in running order, each with its heading on screen.
pub const PHASES: [(&str, &str); 6] = [
    ("build", "Build"),
    ("types", "Types"),
    ("lint", "Lint"),
    ("tests", "Tests"),
    ("security", "Secur"),
    ("diff_review", "Diff"),
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Phase {
    /// One of [`PHASES`], or the harness's own word.
    pub name: String,
    pub status: PhaseStatus,
    pub details: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Checkpoint {
    /// Of the text: copies of one checkpoint share it.
    #[serde(skip)]
    pub id: Digest,
    pub name: String,
    pub time: Timestamp,
    /// Empty for a note on the state of the work, which has no verdict.
    pub phases: Vec<Phase>,
    pub trigger: Option<String>,
    pub file: String,
    /// Whether the file is gone, so that this is our own copy.
    pub deleted: bool,
    #[serde(skip)]
    pub text: String,
}

impl Checkpoint {
    pub fn phase(&self, name: &str) -> Option<&Phase> {
        self.phases.iter().find(|phase| phase.name == name)
    }

    /// "tests fail, lint warn", or "6 phases pass".
    pub fn summary(&self) -> String {
        let (passed, rest): (Vec<_>, Vec<_>) =
            self.phases.iter().partition(|phase| phase.status == PhaseStatus::Pass);
        let describe = |phase: &&Phase| format!("{} {}", phase.name, phase.status.name());
        match (passed.len(), rest.is_empty()) {
            (0, true) => "notes only".to_owned(),
            (1, true) => "1 phase passes".to_owned(),
            (count, true) => format!("{count} phases pass"),
            _ => rest.iter().map(describe).collect::<Vec<_>>().join(", "),
        }
    }

    /// The phases that read differently in `earlier`, each with what it was.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> Vec<(Option<&'a Phase>, &'a Phase)> {
        let pairs = self.phases.iter().map(|phase| (earlier.phase(&phase.name), phase));
        pairs.filter(|(before, now)| *before != Some(now)).collect()
    }
}
