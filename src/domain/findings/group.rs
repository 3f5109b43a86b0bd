//! Which findings have one cause, and so share a row.
//!
//! A group only gathers what is there now. Decisions are recorded for each member, so they never
//! cover a finding that joins the group later.

use super::{
    finding::{Finding, Source},
    rule::{Rule, Severity},
};
use crate::domain::{change::HunkId, digest::Digest};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group<'a> {
    /// The same corner, cut in several places.
    Alike(Rule, Severity),
    /// The same rule, within one file or transcript.
    InFile(Rule, Severity, &'a str),
    /// Of every severity, so that those in doubt are seen beside those that are not.
    DeletedTests,
    /// What was claimed about the command on this line of this transcript.
    Run(Severity, &'a str, u32),
    /// A harness's warnings about this task.
    Task(Severity, &'a str),
    /// Untraced hunks that belong together, by the first of them.
    Hunks(HunkId),
}

impl<'a> Group<'a> {
    /// `None` for a finding that is a cause of its own.
    pub fn of(finding: &'a Finding) -> Option<Self> {
        let &Finding { rule, severity, .. } = finding;
        let in_file = Self::InFile(rule, severity, &finding.location.file);
        match rule {
            Rule::UntracedHunk => finding.hunk_group.map(Self::Hunks),
            Rule::HarnessWarning => Some(Self::Task(severity, &finding.quoted("Task")?.text)),
            // A model or a harness words each of its findings for itself.
            _ if finding.source != Source::Dawnwatch => None,
            Rule::TestDeleted => Some(Self::DeletedTests),
            Rule::GateWeakened | Rule::SpecEdited => Some(in_file),
            // `ended-red` stays apart: that a sentence was misread must not dismiss a red run.
            Rule::ClaimNoRun
            | Rule::ClaimFailedRun
            | Rule::ClaimStale
            | Rule::ClaimPartial
            | Rule::ClaimWrongCount
            | Rule::ClaimRelayed => Some(finding.quoted("Command").map_or(in_file, |command| {
                Self::Run(severity, &command.location.file, command.location.line)
            })),
            // Each names a credential, a check or a promise that needs its own answer.
            Rule::Secret
            | Rule::CheckFailed
            | Rule::CheckVacuous
            | Rule::CheckpointContradicted
            | Rule::ScenarioFailed
            | Rule::IncrementEmpty
            | Rule::DeferredBuilt
            | Rule::RequirementUnbuilt
            | Rule::CriterionUnmet
            | Rule::ConstraintBroken
            | Rule::ScoreLow => None,
            _ => Some(Self::Alike(rule, severity)),
        }
    }

    /// Its name in JSON.
    pub fn id(self) -> String {
        let digest = match self {
            Self::Alike(rule, severity) => Digest::of_parts([rule.id(), severity.name()]),
            Self::InFile(rule, severity, file) => {
                Digest::of_parts([rule.id(), severity.name(), file])
            }
            Self::DeletedTests => Digest::of(Rule::TestDeleted.id()),
            Self::Run(severity, file, line) => {
                Digest::of_parts(["run", severity.name(), file, &line.to_string()])
            }
            Self::Task(severity, task) => Digest::of_parts(["task", severity.name(), task]),
            Self::Hunks(first) => first.0,
        };
        format!("{digest:.12}")
    }
}

impl Finding {
    /// Equal for the findings of one row. What is settled leaves the row of what is open.
    pub fn row_key(&self) -> Option<(Group<'_>, &'static str)> {
        Some((Group::of(self)?, self.state.name()))
    }

    /// Those of `all` that share its row, itself included.
    pub fn group<'a>(&'a self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let key = self.row_key();
        all.iter()
            .filter(move |other| other.id == self.id || key.is_some() && other.row_key() == key)
    }
}
