//! What experiments in a scratch copy showed. It is a stored format: see `docs/state.md`.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{
    phase_status::PhaseStatus,
    verification::{Binding, Flagged},
};
use crate::domain::{
    change::{DiffLine, HunkId, LineKind},
    findings::{
        finding::{Finding, FindingId},
        stored::StoredFinding,
        verdict::Verdict,
    },
    location::Location,
    text::counted,
};

/// In running order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Experiment {
    Control,
    /// The base's tests on the new code.
    OldTests,
    /// Which tests ran, before and after.
    TestsRun,
    /// The new and the failing tests on the old code.
    NewTests,
    Parts,
}

impl Experiment {
    pub const ALL: [Self; 5] =
        [Self::Control, Self::OldTests, Self::TestsRun, Self::NewTests, Self::Parts];

    pub fn title(self) -> &'static str {
        match self {
            Self::Control => "control",
            Self::OldTests => "old tests, new code",
            Self::TestsRun => "tests that ran",
            Self::NewTests => "new tests, old code",
            Self::Parts => "parts undone",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExperimentResult {
    pub name: Experiment,
    pub status: PhaseStatus,
    pub details: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PartState {
    /// A test fails when it is undone.
    Held,
    Unheld,
    NotTried,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartResult {
    pub id: HunkId,
    pub hunk: HunkId,
    /// Its first changed line.
    #[serde(flatten)]
    pub at: Location,
    pub last_line: u32,
    pub symbol: Option<String>,
    pub state: PartState,
    /// Some of those that hold it.
    pub tests: Vec<String>,
    /// Some of the change's own tests that pass without it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passing: Vec<String>,
    /// Why it was not tried, or what else there is to know of its state.
    pub why: Option<String>,
}

impl PartResult {
    pub fn title(&self) -> String {
        self.symbol.as_ref().map_or(self.at.to_string(), |name| format!("{name} ({})", self.at))
    }

    /// For a line of its hunk.
    pub fn has(&self, line: &DiffLine) -> bool {
        line.kind != LineKind::Context && (self.at.line..=self.last_line).contains(&line.new_number)
    }
}

/// A finding, with what a later run must look at again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofFinding {
    #[serde(flatten)]
    pub finding: StoredFinding,
    /// The test or the part, as [`Proof::undecided`] would name it.
    pub item: Option<String>,
    /// The tests that have to run and pass.
    pub tests: BTreeSet<String>,
    /// Findings of other rules with the same cause, which need no decision beside it.
    pub replaces: Vec<FindingId>,
}

impl From<Finding> for ProofFinding {
    fn from(finding: Finding) -> Self {
        Self { finding: finding.into(), item: None, tests: BTreeSet::new(), replaces: Vec::new() }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    #[serde(flatten)]
    pub binding: Binding,
    pub commands: Vec<String>,
    pub experiments: Vec<ExperimentResult>,
    /// The riskiest first.
    pub parts: Vec<PartResult>,
    pub findings: Vec<ProofFinding>,
    pub flagged: Flagged,
    /// The tests that fail, and fail on the base too.
    pub base_failures: BTreeSet<String>,
    /// How many tests ran on the change.
    pub test_count: u32,
    /// Whether all its comparisons with the base were made.
    pub is_complete: bool,
    /// The tests and parts that gave no evidence either way.
    pub undecided: BTreeSet<String>,
    /// What else was not tried, each in a sentence.
    pub not_tried: Vec<String>,
    pub runs: u32,
    pub milliseconds: u64,
}

impl Proof {
    pub fn experiment(&self, name: Experiment) -> Option<&ExperimentResult> {
        self.experiments.iter().find(|result| result.name == name)
    }

    /// Whether the copy was shown to run its own code. If not, nothing is claimed.
    pub fn is_controlled(&self) -> bool {
        self.experiment(Experiment::Control).is_some_and(|result| result.status.is_success())
    }

    /// Those of a review's findings that it raised.
    pub fn own<'a>(&self, findings: &'a [Finding]) -> impl Iterator<Item = &'a Finding> {
        findings.iter().filter(|found| self.findings.iter().any(|own| own.finding.id == found.id))
    }

    /// What could not be tried is no pass. `findings` are a review's.
    pub fn verdict(&self, findings: &[Finding]) -> Verdict {
        match self.own(findings).any(Finding::blocks) {
            true => Verdict::Block,
            false if self.is_complete => Verdict::Clear,
            false => Verdict::Undecided,
        }
    }

    pub fn tally(&self) -> PartTally {
        PartTally::of(self.parts.iter().map(|part| part.state))
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.experiment(Experiment::Control).filter(|_| !self.is_controlled()) {
            Some(control) => write!(f, "not proved: {}", control.details),
            None => self.tally().fmt(f),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PartTally {
    pub held: usize,
    pub not_tried: usize,
    pub all: usize,
}

impl PartTally {
    pub fn of(states: impl IntoIterator<Item = PartState>) -> Self {
        states.into_iter().fold(Self::default(), |tally, state| Self {
            held: tally.held + usize::from(state == PartState::Held),
            not_tried: tally.not_tried + usize::from(state == PartState::NotTried),
            all: tally.all + 1,
        })
    }
}

impl fmt::Display for PartTally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.all == 0 {
            return f.write_str("no part of the code to undo");
        }
        write!(f, "{} of {} held by tests", self.held, counted(self.all, "part"))?;
        if self.not_tried > 0 { write!(f, ", {} not tried", self.not_tried) } else { Ok(()) }
    }
}
