//! All that is known of one worktree at one moment.

use std::sync::Arc;

use jiff::Timestamp;

use super::{
    code::Code, history::History, results::verified::Verified, sessions::agent::Agent,
    worktree::Worktree,
};
use crate::{
    domain::{
        checks::checkpoint::Checkpoint,
        error::Result,
        findings::{
            finding::{Finding, FindingId},
            row::FindingRow,
            rule::Severity,
            verdict::Verdict,
        },
        harness::{che::CheRecord, verdict::HarnessVerdict},
        journal::entry::Entry,
        ledger::{Ledger, Outcome},
        not_read::NotRead,
        path::within,
        quiz::question::Attempt,
        reviews::{
            grade::{Grade, Grading},
            slice::Slice,
        },
        spec::{requirement::RequirementId, trace::BuildState},
    },
    system::git::{
        Git,
        trees::{Capture, Trees},
    },
};

/// Where dawnwatch looked, for a screen with nothing to show.
#[derive(Debug, Clone, Default)]
pub struct Places {
    pub root: String,
    pub transcripts: Vec<String>,
    pub logs: Vec<String>,
    pub checkpoints: Vec<String>,
}

/// Something that dawnwatch itself saw happen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sighting {
    Verdict(Verdict),
    Rewrite(String),
}

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub worktree: Arc<Worktree>,
    pub code: Arc<Code>,
    /// Whether the repository is still to be read for the first time.
    pub is_loading: bool,
    pub agent: Option<Arc<Agent>>,
    pub history: Arc<History>,
    /// The gravest first, and of equals the newest.
    pub findings: Vec<Finding>,
    /// What only the gate asks for. These have no part in [`Self::verdict`].
    pub before_merge: Vec<Finding>,
    /// The latest of each target, newest first.
    pub grades: Vec<Grade>,
    /// The one reviewed last is at the end.
    pub slices: Vec<Slice>,
    /// Oldest first.
    pub che: Vec<CheRecord>,
    pub harness_verdicts: Vec<HarnessVerdict>,
    /// The harness's and ours, oldest first.
    pub checkpoints: Vec<Checkpoint>,
    pub verified: Arc<Verified>,
    pub sightings: Vec<(Timestamp, Sighting)>,
    pub not_read: Vec<NotRead>,
    pub verdict: Verdict,
    pub places: Places,
}

impl Snapshot {
    /// The branch, else the folder.
    pub fn name(&self) -> String {
        self.worktree.name_on(self.code.branch.as_deref())
    }

    pub fn finding(&self, id: FindingId) -> Option<&Finding> {
        self.decidable().find(|finding| finding.id == id)
    }

    /// Every finding that a decision can be about.
    pub fn decidable(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().chain(&self.before_merge)
    }

    pub fn ledger(&self) -> Ledger<'_> {
        self.code.ledger(&self.history.decisions, &self.worktree.context.environment.zone)
    }

    pub fn with_trees<T>(&self, work: impl FnOnce(&Trees) -> Result<T>) -> Result<T> {
        let Worktree { root, state, .. } = &*self.worktree;
        work(&Trees { git: &Git::open(root)?, state: &state.store(root) })
    }

    /// The working tree as it is now, less what a harness keeps in it.
    pub fn capture(&self, trees: &Trees) -> Result<Capture> {
        trees.capture(&|path| self.code.records.hold(path))
    }

    /// Whether this may merge.
    pub fn gate(&self) -> Outcome {
        Outcome::of(self.decidable().cloned().collect(), &self.not_read)
    }

    /// The journal's entries that were made in this worktree.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.history.entries.iter().filter(|entry| self.worktree.is_place_of(entry))
    }

    /// The checkpoint that `checkpoint` is compared with unless another is chosen: the one before
    /// it from the same hand.
    pub fn before(&self, checkpoint: &Checkpoint) -> Option<&Checkpoint> {
        let earlier = self.checkpoints.iter().take_while(|other| other.id != checkpoint.id);
        earlier
            .filter(|other| {
                !other.phases.is_empty() && other.own.is_some() == checkpoint.own.is_some()
            })
            .last()
    }

    /// Every grading on this branch, oldest first.
    pub fn gradings(&self) -> impl DoubleEndedIterator<Item = (Timestamp, &Grading)> {
        self.history.gradings(&self.code.lineage)
    }

    /// Of a requirement of the spec in use, with decisions made since then applied.
    pub fn latest_grade(&self, id: &RequirementId) -> Option<&Grade> {
        let file = &self.code.spec()?.requirement(id)?.location.file;
        self.grades.iter().find(|Grade { grading, .. }| {
            grading.target == id.as_str() && within(file, &grading.spec).is_some()
        })
    }

    /// The attempts at a quiz on exactly the present content, oldest first.
    pub fn attempts(&self) -> impl DoubleEndedIterator<Item = (&Entry, &Attempt)> {
        self.history.attempts().filter(|(_, attempt)| attempt.content == self.code.digest)
    }

    /// How many hunks are marked as reviewed, and how many there are.
    pub fn hunks_read(&self) -> (usize, usize) {
        let marks =
            self.code.change.hunks().map(|(_, hunk)| self.history.decisions.is_reviewed(hunk.id));
        marks.fold((0, 0), |(read, all), is_read| (read + usize::from(is_read), all + 1))
    }

    /// All that the gate looks at and that is still open, one row for each decision.
    pub fn open_rows(&self) -> Vec<FindingRow<'_>> {
        FindingRow::all(self.decidable().filter(|found| found.is_open()))
    }

    /// The rows that a person should know of before merging, though they do not block.
    pub fn warnings(&self) -> Vec<FindingRow<'_>> {
        let mut rows = self.open_rows();
        rows.retain(|row| !row.lead.blocks() && row.lead.severity >= Severity::Medium);
        rows
    }

    /// How many of the spec's requirements are built, and how many there are.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let requirements = &self.code.spec()?.requirements;
        let built = requirements
            .iter()
            .filter(|requirement| self.code.tracings.state(&requirement.id) == BuildState::Built);
        Some((built.count(), requirements.len()))
    }
}
