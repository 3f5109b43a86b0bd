//! A run of the checks by dawnwatch itself. These are stored formats: see `docs/state.md`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    baseline::{self, Issue},
    check::Subject,
    checkpoint::PhaseStatus,
    coverage::Measures,
    digest::Digest,
    gate::Verdict,
    kept_finding::KeptFinding,
    reliability::Reliability,
};

/// The phases, in running order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
        ["contract_sync", "build", "types", "lint", "tests", "security", "diff_review"]
            [self as usize]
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

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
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
    pub changes: Vec<Digest>,
}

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
    pub findings: Vec<KeptFinding>,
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

/// What a run showed, in more detail than a journal should hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// The subjects whose commands ran, and so say something by having no issue.
    pub ran: BTreeSet<Subject>,
    /// `None` where the output gave no number.
    pub test_count: Option<u32>,
    /// The tests that the runner named as passing.
    pub passed: BTreeSet<String>,
    /// With those that the baseline has.
    pub issues: Vec<Issue>,
    /// The added lines that no test reached, by the hash of their file's change.
    pub uncovered: BTreeMap<Digest, Vec<u32>>,
}

/// How one run differs from an earlier one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Delta {
    /// How many ran, before and now.
    pub test_count: [Option<u32>; 2],
    pub tests_added: Vec<String>,
    pub tests_removed: Vec<String>,
    pub coverage: [Measures; 2],
    pub new_issues: Vec<String>,
    pub resolved_issues: Vec<String>,
}

impl Observed {
    /// `None` unless every test that ran was named.
    fn tests(&self) -> Option<BTreeSet<&str>> {
        let failed = self.issues.iter().filter_map(Issue::test_name);
        let is_whole = !self.passed.is_empty() || self.test_count == Some(0);
        is_whole.then(|| self.passed.iter().map(String::as_str).chain(failed).collect())
    }

    pub fn since(&self, earlier: &Self, coverage: [Measures; 2]) -> Delta {
        let only_in = |one: &Self, other: &Self| -> (Vec<String>, Vec<String>) {
            let tests = one.tests().zip(other.tests()).map(|(ours, theirs)| &ours - &theirs);
            let tests = tests.unwrap_or_default();
            let mut issues = baseline::beyond(&one.issues, &other.issues);
            // Neither a phase that did not run nor a test that is gone has resolved anything.
            let is_gone = |name| tests.contains(name) && std::ptr::eq(one, earlier);
            issues.retain(|issue| {
                self.ran.contains(&issue.subject) && !issue.test_name().is_some_and(is_gone)
            });
            let issues = issues.iter().map(ToString::to_string).collect();
            (tests.into_iter().map(str::to_owned).collect(), issues)
        };
        let (tests_added, new_issues) = only_in(self, earlier);
        let (tests_removed, resolved_issues) = only_in(earlier, self);
        let test_count = [earlier.test_count, self.test_count];
        Delta { test_count, tests_added, tests_removed, coverage, new_issues, resolved_issues }
    }
}
