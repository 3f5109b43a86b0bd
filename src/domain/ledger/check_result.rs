//! What one run of one check showed, and whether that answers for an earlier failure.

use std::collections::BTreeSet;

use crate::domain::{checks::verification::Step, path::Ecosystem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Passed,
    /// It ran to its end, and named all that is wrong.
    Failed,
    /// It failed without saying on what: a crash, a time limit, a bare exit status.
    Broken,
    /// It checked nothing.
    Vacuous,
}

/// A command, as far as its words show how much it checks.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    pub line: String,
    /// Whether it is known to run this kind of check.
    pub is_known: bool,
    /// `None` where a task runner hides the language.
    pub ecosystem: Option<Ecosystem>,
    /// The files, folders and packages that it is limited to.
    pub paths: BTreeSet<String>,
    /// The names of tests that it is limited to.
    pub filters: BTreeSet<String>,
}

impl Command {
    fn includes(&self, other: &Self) -> bool {
        let limits = |ours: &BTreeSet<_>, theirs: &BTreeSet<_>| {
            ours.is_empty() || (!theirs.is_empty() && theirs.is_subset(ours))
        };
        let has_same_tools = self.ecosystem.zip(other.ecosystem).is_none_or(|(a, b)| a == b);
        (self.is_known || self.line == other.line)
            && has_same_tools
            && limits(&self.paths, &other.paths)
            && limits(&self.filters, &other.filters)
    }

    /// A run of a whole file or module may pass because the test was taken out of it.
    fn picks(&self, test: &str, were_tests_edited: bool) -> bool {
        let is_in = |limits: &BTreeSet<String>| limits.iter().any(|limit| test.contains(limit));
        let is_named = self.filters.iter().any(|name| names(test, name));
        let is_in_group = match (self.paths.is_empty(), self.filters.is_empty()) {
            (_, false) => is_in(&self.filters),
            (false, true) => true,
            (true, true) => false,
        };
        (self.paths.is_empty() || is_in(&self.paths))
            && (is_named || (is_in_group && !were_tests_edited))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckResult {
    pub step: Step,
    pub status: Status,
    pub commands: Vec<Command>,
    /// Whether its output was understood. If not, the exit status is all there is.
    pub is_read: bool,
    /// How many tests passed or failed, where it says.
    pub count: Option<u32>,
    /// The tests that it named. Those that failed include what a baseline excuses.
    pub passed: BTreeSet<String>,
    pub failed: BTreeSet<String>,
    /// How often it ran. For a failure, how often it must pass.
    pub rounds: u32,
    /// Whether coverage was measured. For a failure, whether that is what failed.
    pub has_coverage: bool,
}

/// How a later run stands to an earlier failure.
#[derive(Debug, Clone, Copy)]
pub struct Rerun {
    /// Whether what still fails gets a finding of the same kind, which takes the old one's place.
    pub reports_failures: bool,
    pub were_tests_edited: bool,
}

impl CheckResult {
    pub fn new(step: Step, status: Status) -> Self {
        let (commands, passed, failed) = Default::default();
        Self {
            step,
            status,
            commands,
            is_read: false,
            count: None,
            passed,
            failed,
            rounds: 1,
            has_coverage: false,
        }
    }

    /// Whether this run has a result for everything on which `failure` failed.
    pub fn covers(&self, failure: &Self, rerun: Rerun) -> bool {
        let is_all_named = failure.status == Status::Failed && !failure.failed.is_empty();
        self.step == failure.step
            && self.rounds >= failure.rounds
            && failure.failed.iter().all(|test| self.covers_test(test, failure, rerun))
            && (is_all_named || self.repeats(failure, rerun))
    }

    fn covers_test(&self, test: &str, failure: &Self, rerun: Rerun) -> bool {
        let is_among = |reported: &BTreeSet<String>| {
            reported.contains(test) || reported.iter().any(|reported| names(reported, test))
        };
        if is_among(&self.failed) {
            return rerun.reports_failures;
        }
        // A runner that names its passes would have named this one.
        if !self.passed.is_empty() {
            return is_among(&self.passed);
        }
        let is_picked =
            self.commands.iter().any(|command| command.picks(test, rerun.were_tests_edited));
        self.is_read
            && (self.repeats(failure, rerun) || (is_picked && self.status == Status::Passed))
    }

    /// Whether it is no narrower, no harder to read, and got as far.
    fn repeats(&self, failure: &Self, rerun: Rerun) -> bool {
        let got_as_far = match self.status {
            Status::Passed => true,
            Status::Failed => rerun.reports_failures,
            Status::Broken | Status::Vacuous => {
                rerun.reports_failures && self.status == failure.status
            }
        };
        let is_included = |theirs| self.commands.iter().any(|ours| ours.includes(theirs));
        got_as_far
            && failure.commands.iter().all(is_included)
            && self.count >= failure.count.filter(|count| *count > 0)
            && self.is_read >= failure.is_read
            && self.has_coverage >= failure.has_coverage
    }
}

/// Whether `reported` is the test `name`, a case of it, or a test in the file `name`.
pub fn names(reported: &str, name: &str) -> bool {
    reported.match_indices(name).any(|(start, _)| {
        let (before, after) = (&reported[..start], &reported[start + name.len()..]);
        (before.is_empty()
            || before.ends_with([':', '.', '#', '/'])
            || before.ends_with("> ")
            || before.ends_with("› "))
            && (after.is_empty() || after.starts_with(['[', '(', '/', ':']))
    })
}
