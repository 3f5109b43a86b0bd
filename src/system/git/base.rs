//! Which commit a change is measured from, when nobody has said.

use jiff::{SignedDuration, Timestamp};

use super::{CommitId, Git};
use crate::domain::change::Base;

/// Commits made this long after an agent's run show that work has moved on without it.
const MOVED_ON: SignedDuration = SignedDuration::from_hours(24);

/// When an agent's run began, and when it was last heard from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RunSpan {
    pub began: Timestamp,
    pub ended: Timestamp,
}

pub struct DefaultBranch {
    pub name: String,
    /// The local branch's and the remote's, as far as they exist.
    pub tips: Vec<CommitId>,
}

impl Git {
    pub fn default_branch(&self) -> Option<DefaultBranch> {
        let remote = self.target_of("refs/remotes/origin/HEAD");
        let remote = remote.as_ref().and_then(|target| target.strip_prefix("refs/remotes/origin/"));
        let configured =
            self.repo.config().and_then(|config| config.get_string("init.defaultBranch")).ok();
        let mut names = remote
            .into_iter()
            .chain(["main", "master"])
            .chain(configured.as_deref())
            .chain(["trunk"]);
        names.find_map(|name| self.branch_named(name))
    }

    pub fn branch_named(&self, name: &str) -> Option<DefaultBranch> {
        let references = [format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")];
        let tips: Vec<_> = references.iter().filter_map(|reference| self.find(reference)).collect();
        (!tips.is_empty()).then(|| DefaultBranch { name: name.to_owned(), tips })
    }

    /// The local branch may lag behind its remote, or lead it: the later fork is the true one.
    pub fn fork(&self, head: CommitId, from: &DefaultBranch) -> Option<CommitId> {
        let forks = from.tips.iter().filter_map(|tip| self.merge_base(head, *tip));
        forks.reduce(|a, b| if self.leads_to(a, b) { b } else { a })
    }

    pub fn is_shallow(&self) -> bool {
        self.repo.is_shallow()
    }

    /// `branch` is the one that `head` is the tip of, if any.
    pub fn default_base(
        &self,
        head: CommitId,
        branch: Option<&str>,
        newest_run: Option<RunSpan>,
    ) -> (CommitId, String) {
        let other_branch =
            self.default_branch().filter(|default| Some(default.name.as_str()) != branch);
        let forked = other_branch.and_then(|default| {
            Some((self.fork(head, &default)?, format!("merge base with {}", default.name)))
        });
        let run_start = || {
            let run = newest_run.filter(|run| {
                self.time_of(head).is_some_and(|time| time.duration_since(run.ended) < MOVED_ON)
            })?;
            Some((self.head_at(head, run.began)?, "where the agent's run began".to_owned()))
        };
        let upstream = || {
            let upstream = self.find(&format!("{}@{{upstream}}", branch?))?;
            Some((self.merge_base(head, upstream)?, "upstream".to_owned()))
        };
        forked.or_else(run_start).or_else(upstream).unwrap_or_else(|| (head, "HEAD".to_owned()))
    }

    pub fn describe_base(&self, commit: Option<CommitId>, reason: String) -> Base {
        Base {
            commit: commit.map(|id| id.to_string()),
            time: commit.and_then(|id| self.time_of(id)),
            reason,
        }
    }

    /// The reflog knows where the head stood. Without one, commit times have to do.
    pub fn head_at(&self, head: CommitId, time: Timestamp) -> Option<CommitId> {
        let logged = self.reflog("HEAD").into_iter().find(|moved| moved.second <= time.as_second());
        let logged = logged.and_then(|moved| self.merge_base(head, moved.to));
        logged.or_else(|| {
            self.first_parents(head)
                .find(|commit| self.time_of(*commit).is_some_and(|at| at <= time))
        })
    }

    pub(super) fn first_parents(&self, from: CommitId) -> impl Iterator<Item = CommitId> {
        std::iter::successors(Some(from), |id| {
            self.repo.find_commit(id.0).ok()?.parent_id(0).ok().map(CommitId)
        })
    }

    /// Whether `earlier` is `later`, or in its history.
    pub fn leads_to(&self, earlier: CommitId, later: CommitId) -> bool {
        self.merge_base(earlier, later) == Some(earlier)
    }

    pub fn merge_base(&self, a: CommitId, b: CommitId) -> Option<CommitId> {
        self.repo.merge_base(a.0, b.0).ok().map(CommitId)
    }

    fn time_of(&self, commit: CommitId) -> Option<Timestamp> {
        Timestamp::from_second(self.repo.find_commit(commit.0).ok()?.time().seconds()).ok()
    }
}
