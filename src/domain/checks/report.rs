//! Checks (tests, build, lint, types) and what their tools report.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::domain::{location::Location, path::Ecosystem};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Subject {
    Tests,
    Build,
    Lint,
    Types,
}

impl Subject {
    pub const ALL: [Self; 4] = [Self::Tests, Self::Build, Self::Lint, Self::Types];

    /// As in "no test run".
    pub fn run_noun(self) -> &'static str {
        match self {
            Self::Tests => "test run",
            Self::Build => "build",
            Self::Lint => "lint run",
            Self::Types => "type check",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Green,
    Red,
    /// It ran, but nothing shows how it ended.
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    /// Left out by a name filter.
    pub filtered: u32,
}

impl Counts {
    /// For a summary that leaves the number of passes to be worked out.
    pub fn of_total(total: u32, failed: u32, skipped: u32) -> Self {
        let passed = total.saturating_sub(failed).saturating_sub(skipped);
        Self { passed, failed, skipped, filtered: 0 }
    }

    pub fn one(passed: bool) -> Self {
        Self { passed: passed.into(), failed: (!passed).into(), ..Self::default() }
    }

    pub fn one_skipped() -> Self {
        Self { skipped: 1, ..Self::default() }
    }
}

impl std::ops::Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            passed: self.passed.saturating_add(other.passed),
            failed: self.failed.saturating_add(other.failed),
            skipped: self.skipped.saturating_add(other.skipped),
            filtered: self.filtered.saturating_add(other.filtered),
        }
    }
}

/// A complaint from a compiler, linter or type checker.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub location: Option<Location>,
    /// The tool's own name for the rule: `E0308`, `no-unused-vars`.
    pub code: Option<String>,
    pub message: String,
    pub is_error: bool,
}

impl Diagnostic {
    pub fn new(location: Location, code: Option<&str>, message: &str, is_error: bool) -> Self {
        let (code, message) = (code.map(str::to_owned), message.to_owned());
        Self { location: Some(location), code, message, is_error }
    }
}

/// What one tool's output says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolReport {
    pub tool: &'static str,
    pub subject: Subject,
    pub ecosystem: Ecosystem,
    /// The other subjects that a pass got through, as far as the output shows.
    pub implies: &'static [Subject],
    pub outcome: Outcome,
    /// One for each summary, since a run may cover several packages. Empty if none gave numbers.
    pub counts: Vec<Counts>,
    pub passed_tests: Vec<String>,
    pub failed_tests: Vec<String>,
    /// Each test with its file, where its name does not have that.
    pub test_files: Vec<(String, String)>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some of the result was replayed from the tool's cache.
    pub cached: bool,
    /// How many files a linter or type checker looked at, where it says.
    pub files_checked: Option<u32>,
}

impl ToolReport {
    pub fn new(tool: &'static str, subject: Subject, ecosystem: Ecosystem) -> Self {
        Self {
            tool,
            subject,
            ecosystem,
            implies: &[],
            outcome: Outcome::Unknown,
            counts: Vec::new(),
            passed_tests: Vec::new(),
            failed_tests: Vec::new(),
            test_files: Vec::new(),
            diagnostics: Vec::new(),
            cached: false,
            files_checked: None,
        }
    }

    /// Takes in one more result. Red is final: a later green package does not undo it.
    pub fn saw(&mut self, green: bool) {
        self.outcome =
            if green && self.outcome != Outcome::Red { Outcome::Green } else { Outcome::Red };
    }

    pub fn saw_counts(&mut self, counts: Counts) {
        self.saw(counts.failed == 0);
        self.counts.push(counts);
    }

    pub fn saw_test(&mut self, name: &str, passed: bool) {
        self.saw(passed);
        if passed {
            self.passed_tests.push(name.to_owned());
        } else if !self.failed_tests.iter().any(|known| known == name) {
            self.failed_tests.push(name.to_owned());
        }
    }

    /// Like [`Self::saw_test`], but a pass is no verdict: the output may stop before a failure.
    pub fn saw_name(&mut self, name: &str, passed: bool) {
        if passed {
            self.passed_tests.push(name.to_owned());
        } else {
            self.saw_test(name, false);
        }
    }

    /// The runner found nothing to run.
    pub fn saw_no_tests(&mut self) {
        self.saw_counts(Counts::default());
    }

    /// An error makes the run red. A warning says nothing of how it ended.
    pub fn saw_diagnostic(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error {
            self.saw(false);
        }
        self.diagnostics.push(diagnostic);
    }

    pub fn saw_files(&mut self, files: u32) {
        self.files_checked = Some(self.files_checked.unwrap_or(0).saturating_add(files));
    }

    /// Takes in the same tool's report on another package.
    pub fn merge(&mut self, other: Self) {
        if other.outcome != Outcome::Unknown {
            self.saw(other.outcome == Outcome::Green);
        }
        if let Some(files) = other.files_checked {
            self.saw_files(files);
        }
        if other.implies.len() < self.implies.len() {
            self.implies = other.implies;
        }
        self.counts.extend(other.counts);
        self.passed_tests.extend(other.passed_tests);
        self.failed_tests.extend(other.failed_tests);
        self.test_files.extend(other.test_files);
        self.diagnostics.extend(other.diagnostics);
        self.cached |= other.cached;
    }

    /// Whether the tool says that it ran no test, or looked at no file.
    pub fn is_vacuous(&self) -> bool {
        let ran_no_test = self.total().is_some_and(|total| total.passed == 0 && total.failed == 0);
        self.outcome != Outcome::Red && (ran_no_test || self.files_checked == Some(0))
    }

    pub fn total(&self) -> Option<Counts> {
        self.counts.iter().copied().reduce(|sum, counts| sum + counts)
    }
}
