//! What a run showed, and how that differs from another. [`Observed`] is a stored format: see
//! `docs/state.md`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    baseline::{self, Issue},
    coverage::Measures,
    report::Subject,
};
use crate::domain::digest::Digest;

/// What a run showed, in more detail than a journal should hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// The subjects whose commands ran, and so say something by having no issue.
    pub ran: BTreeSet<Subject>,
    /// `None` where the output gave no number.
    pub test_count: Option<u32>,
    /// Whether the output of the tests was understood, though it may give no number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub are_tests_read: bool,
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
