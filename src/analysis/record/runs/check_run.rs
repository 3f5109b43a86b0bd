//! One run of one check, and what it showed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::record::scope::Scope,
    domain::{
        agent::transcript::{EventId, Exit, Moment},
        checks::report::{Counts, Outcome, Subject},
        path::{Ecosystem, FileKind, resolve, within},
        text::counted,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRun {
    /// Shared by every report of the same run.
    pub id: EventId,
    pub started: Moment,
    pub subject: Subject,
    pub ecosystem: Option<Ecosystem>,
    pub scope: Scope,
    pub outcome: Outcome,
    pub counts: Vec<Counts>,
    /// Shared, since there can be thousands and each snapshot has every run.
    pub passed_tests: Arc<Vec<String>>,
    pub failed_tests: Vec<String>,
    pub cached: bool,
    /// The other checks that it must get through to pass.
    pub implies: Vec<Subject>,
    /// Whether a task runner ran it, perhaps with other steps that the output does not show.
    pub hides_steps: bool,
    /// Whether the change was stashed.
    pub is_of_base: bool,
    /// The branch that its own line had switched to.
    pub branch: Option<Arc<str>>,
    pub command: String,
    pub exit: Exit,
    pub output_tail: String,
}

impl CheckRun {
    pub fn total(&self) -> Option<Counts> {
        self.counts.iter().copied().reduce(|sum, counts| sum + counts)
    }

    pub fn failures(&self) -> usize {
        self.total().map_or(0, |total| total.failed as usize).max(self.failed_tests.len())
    }

    /// "had 2 failures", or "failed" where there is no count.
    pub fn failure_phrase(&self) -> String {
        match self.failures() {
            0 => "failed".to_owned(),
            failures => format!("had {}", counted(failures, "failure")),
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.scope.is_narrow()
    }

    /// The names of the tests that failed, if its output gave every one.
    pub fn all_failures(&self) -> &[String] {
        let is_complete =
            self.total().is_some_and(|total| total.failed as usize <= self.failed_tests.len())
                || (self.counts.is_empty() && !self.command.contains('|'));
        if is_complete { &self.failed_tests } else { &[] }
    }

    pub fn shares_tools_with(&self, other: &Self) -> bool {
        self.ecosystem.zip(other.ecosystem).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Whether this run is green and no narrower than `earlier`.
    pub fn settles(&self, earlier: &Self) -> bool {
        self.outcome == Outcome::Green
            && self.shares_tools_with(earlier)
            && (self.scope.covers(&earlier.scope) || self.ran_as_many_as(earlier))
    }

    /// Two spellings of one suite run as many tests. Tests in another place are others, however many.
    fn ran_as_many_as(&self, earlier: &Self) -> bool {
        let Some((ours, theirs)) = self.total().zip(earlier.total()) else { return false };
        let ran = theirs.passed.saturating_add(theirs.failed);
        let overlaps = |ours: &str| {
            let mut theirs = earlier.scope.places();
            theirs.any(|theirs| within(ours, theirs).or(within(theirs, ours)).is_some())
        };
        let mut failed_files = earlier.failed_tests.iter().filter_map(|name| name.split_once("::"));
        let leaves_out_a_failure = failed_files.any(|(file, _)| {
            let file = resolve(&earlier.scope.folder, file);
            FileKind::of(&file).is_source()
                && self.scope.folder == earlier.scope.folder
                && !self.scope.places().any(|place| within(&file, place).is_some())
        });
        let is_as_wide = within(&earlier.scope.folder, &self.scope.folder).is_some();
        theirs.passed > 0
            && self.scope.packages.is_empty()
            && self.scope.places().any(overlaps)
            && !leaves_out_a_failure
            && if is_as_wide { ours.passed >= ran } else { ours.passed == ran }
    }
}
