//! A task's work held against its contract. It is a stored format: see `docs/state.md`.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

use crate::domain::{
    checks::verification::{Binding, Flagged},
    findings::{stored::StoredFinding, verdict::Verdict},
    location::Location,
    not_read::NotRead,
};

/// From best to worst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// There was nothing to run or to check.
    #[strum(serialize = "skipped")]
    Skipped,
    #[strum(serialize = "PASS")]
    Pass,
    #[strum(serialize = "not judged")]
    NotJudged,
    #[strum(serialize = "FAIL")]
    Fail,
}

impl Mark {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn worst<'a>(items: impl IntoIterator<Item = &'a Item>) -> Self {
        items.into_iter().map(|item| item.mark).max().unwrap_or(Self::Skipped)
    }
}

/// One thing that was checked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// `tests`, `AC-2.1`, `scenario-2.1`, or a constraint's own words.
    pub name: String,
    pub mark: Mark,
    /// The evidence for a pass, else the reason.
    pub text: String,
    /// Where the contract asks for it, or where it was found.
    pub at: Option<Location>,
    #[serde(default)]
    pub code: Vec<String>,
    #[serde(default)]
    pub tests: Vec<String>,
    #[serde(default)]
    pub screenshots: Vec<String>,
}

impl Item {
    pub fn new(name: impl Into<String>, mark: Mark, text: impl Into<String>) -> Self {
        let (code, tests, screenshots) = Default::default();
        Self { name: name.into(), mark, text: text.into(), at: None, code, tests, screenshots }
    }

    #[must_use]
    pub fn at(self, at: &Location) -> Self {
        Self { at: Some(at.clone()), ..self }
    }

    pub fn set(&mut self, mark: Mark, text: impl Into<String>) {
        (self.mark, self.text) = (mark, text.into());
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Aspect {
    Functionality,
    Regression,
    CodeQuality,
    /// Passes or fails, and has no number.
    TestCoverage,
}

impl Aspect {
    pub const ALL: [Self; 4] =
        [Self::Functionality, Self::Regression, Self::CodeQuality, Self::TestCoverage];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Out of ten.
    pub fn floor(self) -> Option<u8> {
        match self {
            Self::Functionality => Some(8),
            Self::Regression => Some(9),
            Self::CodeQuality => Some(6),
            Self::TestCoverage => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub aspect: Aspect,
    /// Only ever the judge's.
    pub number: Option<u8>,
    #[serde(flatten)]
    pub item: Item,
}

/// All but the first are empty when a hard check failed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    pub checks: Vec<Item>,
    pub test_count: Option<u32>,
    pub stubs: Vec<Item>,
    pub criteria: Vec<Item>,
    pub scenarios: Vec<Item>,
    pub constraints: Vec<Item>,
    pub guards: Vec<Item>,
    /// The dev server, and the tests that ran against it.
    pub server: Vec<Item>,
    /// Hunks that no criterion asked for. They are flagged, and fail nothing.
    pub unasked: Vec<Location>,
    pub scores: Vec<Score>,
}

impl Layers {
    pub fn is_cut_short(&self) -> bool {
        Mark::worst(&self.checks) == Mark::Fail
    }

    pub fn contract(&self) -> impl Iterator<Item = &Item> {
        [&self.criteria, &self.scenarios, &self.constraints, &self.guards, &self.server]
            .into_iter()
            .flatten()
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        let scores = self.scores.iter().map(|score| &score.item);
        self.checks.iter().chain(&self.stubs).chain(self.contract()).chain(scores)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evaluation {
    pub contract: String,
    pub task: Option<u32>,
    #[serde(flatten)]
    pub binding: Binding,
    pub layers: Layers,
    pub findings: Vec<StoredFinding>,
    #[serde(default, skip_serializing_if = "Flagged::is_empty")]
    pub flagged: Flagged,
    pub not_read: Vec<NotRead>,
}

impl Evaluation {
    pub fn verdict(&self) -> Verdict {
        match Mark::worst(self.layers.items()) {
            Mark::Fail => Verdict::Block,
            Mark::NotJudged => Verdict::Undecided,
            Mark::Pass | Mark::Skipped => Verdict::of(&[], &self.not_read),
        }
    }

    pub fn outcome(&self) -> &'static str {
        match self.verdict() {
            Verdict::Clear => "PASS",
            Verdict::Undecided => "UNDECIDED",
            Verdict::Block => "FAIL",
        }
    }

    /// "task 2", or "all tasks".
    pub fn subject(&self) -> String {
        self.task.map_or("all tasks".to_owned(), |number| format!("task {number}"))
    }
}
