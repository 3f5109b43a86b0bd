//! Which commit a change is measured from, when nobody has said.

use jiff::{SignedDuration, Timestamp};

use super::{CommitId, Git};
use crate::domain::change::Base;

/// Commits made this long after an agent's run show that work has moved on without it.
pub const MOVED_ON: SignedDuration = SignedDuration::from_hours(24);
const USUAL_NAMES: [&str; 3] = ["main", "master", "trunk"];

/// When an agent's run began, and when it was last heard from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RunSpan {
    pub began: Timestamp,
    pub ended: Timestamp,
}

/// The newest runs.
#[derive(Debug, Clone, Copy)]
pub struct Runs {
    pub on_branch: Option<RunSpan>,
    pub in_worktree: Option<RunSpan>,
}

pub struct ChosenBase {
    pub commit: CommitId,
    pub reason: String,
    /// Why commits of the change may lie before it, and what to do.
    pub doubt: Option<&'static str>,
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
    pub fn default_base(&self, head: CommitId, branch: Option<&str>, runs: Runs) -> ChosenBase {
        let chosen =
            |commit, reason: &str| ChosenBase { commit, reason: reason.to_owned(), doubt: None };
        let default = self.default_branch();
        let is_default = default.as_ref().is_some_and(|default| Some(&*default.name) == branch);
        if let Some(default) = default.as_ref().filter(|_| !is_default)
            && let Some(fork) = self.fork(head, default)
        {
            return chosen(fork, &format!("merge base with {}", default.name));
        }
        if default.is_none()
            && !self.is_shallow()
            && let Some(start) =
                branch.and_then(|branch| self.merge_base(head, self.created_at(branch)?))
        {
            return chosen(start, "where the branch was created");
        }
        let upstream = branch
            .and_then(|name| self.merge_base(head, self.find(&format!("{name}@{{upstream}}"))?));
        // With no upstream, nothing shows what is pushed, and the work may have been merged in.
        let run = runs.on_branch.or(runs.in_worktree.filter(|_| upstream.is_none()));
        let run = run.filter(|run| {
            self.time_of(head).is_some_and(|time| time.duration_since(run.ended) < MOVED_ON)
        });
        let run_start = run.and_then(|run| self.head_at(head, run.began));
        let unmerged = branch
            .filter(|_| upstream.is_none())
            .and_then(|name| self.merge_base(head, self.before_merges(name)?));
        let all = [
            (run_start, "where the agent's run began"),
            (upstream, "upstream"),
            (unmerged, "before the merge"),
        ];
        let earliest = all
            .into_iter()
            .filter_map(|(commit, reason)| Some(chosen(commit?, reason)))
            .reduce(|a, b| if self.leads_to(a.commit, b.commit) { a } else { b });
        let mut base = earliest.unwrap_or_else(|| chosen(head, "HEAD"));
        let is_root = self.first_parents(base.commit).nth(1).is_none();
        // A clone of one branch calls that one its default.
        let is_trunk = is_default
            && (!self.is_shallow() || branch.is_some_and(|name| USUAL_NAMES.contains(&name)));
        base.doubt = match () {
            () if is_trunk => None,
            () if self.is_shallow() => Some(
                "this clone is shallow, and does not show where the branch began; run `git fetch --unshallow`, or name the base with --base REV",
            ),
            () if is_root && base.commit == head || run_start.is_some() => None,
            () => Some(
                "no default branch was found that shares its history; name the base with --base REV or `B`, or the trunk with `git config init.defaultBranch NAME`",
            ),
        };
        base
    }

    /// Unless it only copies a remote branch, or a commit that was fetched.
    fn created_at(&self, branch: &str) -> Option<CommitId> {
        let first = self.reflog(&format!("refs/heads/{branch}")).pop()?;
        let source = first.why.strip_prefix("branch: Created from ")?;
        let is_local = source == "HEAD" || self.find(&format!("refs/heads/{source}")).is_some();
        is_local.then_some(first.to)
    }

    /// Where a branch stood before the merges that are the last thing done to it.
    fn before_merges(&self, branch: &str) -> Option<CommitId> {
        let log = self.reflog(&format!("refs/heads/{branch}"));
        let merges = log
            .iter()
            .take_while(|moved| {
                moved.why.starts_with("merge ") || moved.why.starts_with("commit (merge)")
            })
            .count();
        log.get(merges).filter(|_| merges > 0).map(|moved| moved.to)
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

    pub(super) fn time_of(&self, commit: CommitId) -> Option<Timestamp> {
        Timestamp::from_second(self.repo.find_commit(commit.0).ok()?.time().seconds()).ok()
    }
}
