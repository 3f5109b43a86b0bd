//! All that is known of one worktree at one moment.

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;

use super::{Context, agent::Agent, code::Code, grades, quiz_status, verified::Verified};
use crate::{
    domain::{
        che::CheRecord,
        checkpoint::Checkpoint,
        decision::Decisions,
        finding::{Finding, FindingId, FindingState},
        gate::Verdict,
        grade::{Grade, Grading},
        harness_verdict::HarnessVerdict,
        journal::Entry,
        not_read::NotRead,
        path::within,
        quiz::Attempt,
        requirement::RequirementId,
        rule::Rule,
        slice::Slice,
    },
    system::{journal::Contents, state::RepoState},
};

/// What stays the same about a worktree.
#[derive(Debug, Clone)]
pub struct Worktree {
    pub root: PathBuf,
    pub repository: String,
    pub state: RepoState,
    /// What reviews it anew, as it is reviewed here.
    pub context: Arc<Context>,
    /// Who decisions made here are signed by.
    pub person: String,
    /// Set if a coding agent started this process, which may then decide nothing.
    pub agent_variable: Option<&'static str>,
}

impl Worktree {
    /// The branch, else the folder.
    pub fn name_on(&self, branch: Option<&str>) -> String {
        let folder = || self.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        branch.map_or_else(folder, str::to_owned)
    }

    pub fn is_place_of(&self, entry: &Entry) -> bool {
        self.root == std::path::Path::new(&entry.worktree)
    }
}

/// Where dawnwatch looked, for a screen with nothing to show.
#[derive(Debug, Clone, Default)]
pub struct Places {
    pub root: String,
    pub transcripts: Vec<String>,
    pub logs: Vec<String>,
    pub checkpoints: Vec<String>,
}

/// The journal of a repository, and what it adds up to.
#[derive(Debug, Default)]
pub struct History {
    pub entries: Vec<Entry>,
    pub decisions: Decisions,
    pub damage: Option<NotRead>,
}

impl History {
    pub fn of(Contents { entries, damage, .. }: Contents) -> Self {
        Self { decisions: Decisions::replay(&entries), entries, damage }
    }

    /// A recorded finding as it stands now, unless config allows it.
    pub fn weigh(&self, finding: Finding, code: &Code) -> Option<Finding> {
        let mut finding = code.config.weigh(finding)?;
        let attached = finding.hunk.and_then(|hunk| self.decisions.attachments().get(&hunk));
        if let Some(attached) = attached.filter(|_| finding.rule == Rule::UntracedHunk) {
            let how = format!("traced to {}: {}", attached.requirement, attached.reason);
            finding.state = FindingState::Resolved(how);
        }
        self.decisions.apply_to(&mut finding);
        Some(finding)
    }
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
        grades::gradings(&self.history, &self.worktree, &self.code)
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
        quiz_status::attempts(&self.history)
            .filter(|(_, attempt)| attempt.content == self.code.digest)
    }

    /// How many of the spec's requirements have a hunk, and how many there are.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let requirements = &self.code.spec()?.requirements;
        let built = requirements
            .iter()
            .filter(|requirement| self.code.tracings.hunks_serving(&requirement.id) > 0);
        Some((built.count(), requirements.len()))
    }
}
