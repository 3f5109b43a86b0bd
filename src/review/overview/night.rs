//! Every worktree under review, and what in them needs a person.

use std::{cmp::Reverse, collections::HashSet, path::Path, sync::Arc};

use jiff::Timestamp;

use super::removed::Removed;
use crate::{
    domain::{
        agent::state::Holdup,
        findings::{
            finding::Finding,
            row::FindingRow,
            rule::{Rule, Severity},
            verdict::Verdict,
        },
        not_read::NotRead,
        reviews::{
            grade::Grade,
            slice::{Slice, SliceState},
        },
    },
    review::{snapshot::Snapshot, watch::repo::RepoReview},
};

const MOST_NEEDS: usize = 5;
/// What an agent left open when it stopped. These do not block, and still need a person.
const LEFT_OPEN: [Rule; 3] = [Rule::UntestedEnd, Rule::CiRed, Rule::ExcuseUnchecked];

#[derive(Debug, Clone, Default)]
pub struct Night {
    pub worktrees: Vec<Arc<Snapshot>>,
    pub removed: Vec<Removed>,
    /// Whether file events are unavailable, so that changes show only at the next poll.
    pub is_polling: bool,
}

#[derive(Debug, Clone)]
pub struct Need<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub time: Option<Timestamp>,
    pub cause: Cause<'a>,
}

#[derive(Debug, Clone)]
pub enum Cause<'a> {
    Findings(FindingRow<'a>),
    /// A grading that stands at BLOCK, with its first reason.
    Blocked(&'a Grade, &'a Finding),
    Stopped(&'a Slice),
    Held(&'a Holdup),
}

impl Night {
    pub fn of(repos: &[RepoReview]) -> Self {
        Self {
            worktrees: repos.iter().flat_map(RepoReview::snapshots).collect(),
            removed: repos.iter().flat_map(|repo| repo.rows.removed.clone()).collect(),
            is_polling: false,
        }
    }

    /// The worst of the worktrees whose work has not landed.
    pub fn verdict(&self) -> Verdict {
        let open = self.worktrees.iter().filter(|snapshot| !snapshot.code.is_merged);
        open.map(|snapshot| snapshot.verdict).max().unwrap_or(Verdict::Clear)
    }

    pub fn repositories(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.worktrees.iter().map(|snapshot| snapshot.worktree.repository.as_str()).collect();
        names.dedup();
        names
    }

    /// With its repository in front, where there are several.
    pub fn label(&self, repository: &str, name: &str) -> String {
        if self.repositories().len() > 1 { format!("{repository}:{name}") } else { name.to_owned() }
    }

    pub fn name_of(&self, snapshot: &Snapshot) -> String {
        self.label(&snapshot.worktree.repository, &snapshot.name())
    }

    /// What worktrees share, such as their journal, is listed once.
    pub fn not_read(&self) -> Vec<NotRead> {
        let mut seen = HashSet::new();
        let all = self
            .worktrees
            .iter()
            .filter(|snapshot| !snapshot.is_loading)
            .flat_map(|snapshot| &snapshot.not_read);
        all.filter(|input| seen.insert(*input)).cloned().collect()
    }

    pub fn worktree(&self, root: &Path) -> Option<&Arc<Snapshot>> {
        self.worktrees.iter().find(|snapshot| snapshot.worktree.root == root)
    }

    pub fn worktrees_in_need(&self) -> usize {
        self.worktrees.iter().filter(|snapshot| !needs_of(snapshot).is_empty()).count()
    }

    /// Blocked increments and stopped slices, on which an agent waits; then the gravest, and of equals the newest.
    pub fn needs_you(&self) -> Vec<Need<'_>> {
        let mut needs: Vec<_> = self.worktrees.iter().flat_map(needs_of).collect();
        needs.sort_by_key(|need| {
            let severity = match need.cause {
                Cause::Findings(FindingRow { lead: finding, .. }) | Cause::Blocked(_, finding) => {
                    Some(finding.severity)
                }
                Cause::Stopped(slice) => slice.blocking().map(|finding| finding.severity).max(),
                // An agent that waits comes after what blocks, and before what does not.
                Cause::Held(_) => Some(Severity::Medium),
            };
            Reverse((
                matches!(need.cause, Cause::Blocked(..) | Cause::Stopped(_)),
                severity,
                matches!(need.cause, Cause::Held(_)),
                need.time,
            ))
        });
        needs.truncate(MOST_NEEDS);
        needs
    }
}

/// One need for each rule, so that forty untraced hunks do not push a false claim off the list.
fn needs_of(snapshot: &Arc<Snapshot>) -> Vec<Need<'_>> {
    let mut needs: Vec<Need> = Vec::new();
    if snapshot.code.is_merged {
        return needs;
    }
    needs.extend(snapshot.grades.iter().filter_map(|grade| {
        let is_open = |found: &&Finding| snapshot.finding(found.id).is_some_and(Finding::blocks);
        let cause = Cause::Blocked(grade, grade.findings.iter().find(is_open)?);
        Some(Need { snapshot, time: Some(grade.time), cause })
    }));
    let stopped =
        snapshot.slices.iter().filter(|slice| matches!(slice.state(), SliceState::Stopped(_)));
    needs.extend(stopped.clone().map(|slice| Need {
        snapshot,
        time: Some(slice.time),
        cause: Cause::Stopped(slice),
    }));
    let graded = snapshot.grades.iter().flat_map(|grade| &grade.findings);
    let listed: HashSet<_> =
        graded.chain(stopped.flat_map(Slice::blocking)).map(|finding| finding.id).collect();
    let unlisted = snapshot.findings.iter().filter(|finding| !listed.contains(&finding.id));
    let is_needed = |row: &FindingRow| row.lead.blocks() || LEFT_OPEN.contains(&row.lead.rule);
    let mut rules = HashSet::new();
    let rows = FindingRow::all(unlisted.filter(|finding| finding.is_open()))
        .into_iter()
        .filter(|row| is_needed(row) && rules.insert(row.lead.rule));
    needs.extend(rows.map(|row| Need {
        snapshot,
        time: row.lead.time,
        cause: Cause::Findings(row),
    }));
    if let Some(agent) = &snapshot.agent
        && let Some(holdup) = agent.state.holdup()
    {
        needs.push(Need { snapshot, time: Some(agent.last_heard), cause: Cause::Held(holdup) });
    }
    needs
}
