//! The code side of a review: base, config, diff, spec and traces.

pub mod arrivals;
pub mod commands;
pub mod committed;
pub mod files;
mod inspection;
mod past_secrets;
pub mod range;
pub mod reader;
pub mod records;
pub mod spec;
pub mod spec_source;

use std::{path::Path, sync::OnceLock};

use jiff::tz::TimeZone;

use self::{arrivals::Arrivals, committed::Committed, records::Records, spec::SpecChoice};
use crate::{
    analysis::{moved::Moves, record::authorship::WrittenHunks},
    domain::{
        branch::Lineage,
        change::{Base, Change, HunkId},
        checks::verification::{Binding, CheckCommand, Flagged, Verification},
        decision::Decisions,
        digest::Digest,
        error::Result,
        findings::finding::Finding,
        journal::receipt::Unsure,
        ledger::Ledger,
        location::Location,
        not_read::NotRead,
        spec::{
            requirement::{Requirement, RequirementId, Spec},
            trace::{BuildState, Tracings},
        },
        text::one_line,
    },
    syntax::secrets,
    system::{
        config::Config,
        git::{CommitId, Git},
    },
};

#[derive(Debug, Default)]
pub struct Code {
    /// `None` on a detached head, or when a commit is reviewed by name.
    pub branch: Option<String>,
    /// Of the branch whose work this is, checked out or not.
    pub lineage: Lineage,
    /// `None` until the repository has been read.
    pub base: Option<Base>,
    pub config: Config,
    /// With its secrets masked.
    pub change: Change,
    pub digest: Digest,
    pub moves: Moves,
    /// Filled when a session's edits are first held against the change.
    pub hunks_written: OnceLock<WrittenHunks>,
    pub choice: SpecChoice,
    pub tracings: Tracings,
    pub findings: Vec<Finding>,
    pub not_read: Vec<NotRead>,
    pub is_merged: bool,
    pub arrivals: Arrivals,
    pub records: Records,
    pub committed: Committed,
    /// The checks that the gate asks for.
    pub required: Vec<CheckCommand>,
}

impl Code {
    /// Stands in while the repository has not been read, or cannot be.
    pub fn unread(root: &Path, why: &str, config: Config) -> Self {
        Self { not_read: vec![NotRead::decisive(root.display(), why)], config, ..Self::default() }
    }

    /// `None` before the first commit.
    pub fn base_id(&self) -> Option<&String> {
        self.base.as_ref()?.commit.as_ref()
    }

    pub fn base_commit(&self, git: &Git) -> Result<Option<CommitId>> {
        self.base_id().map(|base| git.resolve(base)).transpose()
    }

    /// The added lines that only came from elsewhere in the change.
    pub fn moved_lines(&self) -> usize {
        self.moves.total()
    }

    /// Whether a result is about exactly this content.
    pub fn is_bound_by(&self, binding: &Binding) -> bool {
        self.base.is_some()
            && self.base_id() == binding.base.as_ref()
            && binding.changes.contains(&self.digest)
    }

    pub fn binding(&self) -> Binding {
        Binding { base: self.base_id().cloned(), changes: vec![self.digest] }
    }

    pub fn flagged<'a>(&self, findings: impl IntoIterator<Item = &'a Location>) -> Flagged {
        let digest = |at: &Location| self.change.file(&at.file).map(|file| file.digest);
        findings.into_iter().map(|at| (at.file.to_string(), digest(at))).collect()
    }

    /// Whether a file differs by this branch's own work, and not by what a merge or a rebase
    /// brought from the default branch.
    pub fn own_files(&self, git: &Git) -> impl Fn(&str) -> bool {
        let is_forked =
            git.default_branch().is_some_and(|default| default.name != self.lineage.name());
        move |path| !is_forked || self.change.file(path).is_some()
    }

    pub fn ledger<'a>(&'a self, decisions: &'a Decisions, zone: &'a TimeZone) -> Ledger<'a> {
        Ledger {
            policy: &self.config,
            decisions,
            change: &self.change,
            tracings: &self.tracings,
            zone,
        }
    }

    /// A required check that `run` did not include.
    pub fn lacking_in(&self, run: &Verification) -> Option<&CheckCommand> {
        self.required.iter().find(|wanted| {
            let line = secrets::mask(&wanted.command);
            !run.commands.iter().any(|ran| ran.phase == wanted.phase && ran.command == line)
        })
    }

    pub fn spec(&self) -> Option<&Spec> {
        self.choice.spec.as_ref()
    }

    /// Those that the spec asks for, and has not withdrawn.
    pub fn requirements_in(&self, state: BuildState) -> impl Iterator<Item = &Requirement> {
        let asked = self.spec().into_iter().flat_map(|spec| {
            spec.requirements.iter().filter(|defined| !spec.withdrawn.contains(&defined.id))
        });
        asked.filter(move |asked| self.tracings.state(&asked.id) == state)
    }

    /// Where a hunk, or a part of one, first differs.
    pub fn place_of(&self, id: HunkId) -> Option<Location> {
        let part = self.tracings.part(id);
        let (file, hunk) = self.change.hunk(part.map_or(id, |(hunk, _)| hunk))?;
        Some(
            file.path
                .at(part.map_or(hunk.first_changed_line(), |(_, part)| part.first_changed_line)),
        )
    }

    /// The part that is most likely a requirement's code.
    pub fn likely_part(&self, id: &RequirementId) -> Option<HunkId> {
        self.tracings.progress(id)?.part
    }

    pub fn to_confirm(&self) -> Vec<Unsure> {
        let unsure = |Requirement { id, text, .. }: &Requirement| Unsure {
            id: id.to_string(),
            text: one_line(text, 200),
            likely: self.likely_part(id).and_then(|part| self.place_of(part)),
        };
        self.requirements_in(BuildState::Unsure).map(unsure).collect()
    }
}
