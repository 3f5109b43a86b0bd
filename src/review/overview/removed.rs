//! Keeps the row of a deleted worktree until a person has seen it.

use std::{cmp::Reverse, collections::HashMap, path::PathBuf};

use jiff::{SignedDuration, Timestamp};

use crate::{
    domain::change::FileStatus,
    review::{snapshot::Snapshot, worktree::Worktree},
    system::state::{LastSeen, RepoState},
};

/// For a repository that only scripts look at.
const KEPT_UNSEEN: SignedDuration = SignedDuration::from_hours(24 * 7);
const DELETING_TAKES: SignedDuration = SignedDuration::from_secs(5);
const MOST_BLOCKING: usize = 3;

/// A deleted worktree, as it last stood.
#[derive(Debug, Clone)]
pub struct Removed {
    pub repository: String,
    state: RepoState,
    pub row: LastSeen,
}

impl Removed {
    pub fn is_calm(&self) -> bool {
        self.row.merged || self.row.blocking.is_empty()
    }

    pub fn mark_seen(&self) {
        self.state.known_worktrees().forget(&self.row.path);
    }
}

#[derive(Default)]
pub struct RemovedWorktrees {
    written: HashMap<PathBuf, LastSeen>,
    /// How many files each change deletes, and since when.
    deletions: HashMap<PathBuf, (usize, Timestamp)>,
    pub removed: Vec<Removed>,
}

impl RemovedWorktrees {
    pub fn keep(&mut self, snapshot: &Snapshot, now: Timestamp) {
        let root = &snapshot.worktree.root;
        if snapshot.code.base.is_none()
            || self.may_be_going(snapshot, now)
            || !root.join(".git").is_file()
        {
            return;
        }
        // One that was moved, or made anew for the same branch, is not gone.
        let name = snapshot.name();
        self.removed.extract_if(.., |gone| gone.row.name == name).for_each(|gone| gone.mark_seen());
        let blocking = snapshot.findings.iter().filter(|finding| finding.blocks());
        let row = LastSeen {
            path: root.clone(),
            name,
            verdict: snapshot.verdict,
            merged: snapshot.code.is_merged,
            blocking: blocking.take(MOST_BLOCKING).map(|finding| finding.message.clone()).collect(),
            removed: None,
        };
        if self.written.get(root) != Some(&row)
            && snapshot.worktree.state.known_worktrees().keep(&row).is_ok()
        {
            self.written.insert(root.clone(), row);
        }
    }

    /// A worktree that is half deleted shows a change that nobody made.
    fn may_be_going(&mut self, snapshot: &Snapshot, now: Timestamp) -> bool {
        let deleted = snapshot
            .code
            .change
            .files
            .iter()
            .filter(|file| file.status == FileStatus::Deleted)
            .count();
        let (known, since) = self
            .deletions
            .entry(snapshot.worktree.root.clone())
            .or_insert((deleted, Timestamp::MIN));
        if std::mem::replace(known, deleted) < deleted {
            *since = now;
        }
        now.duration_since(*since) < DELETING_TAKES
    }

    /// `roots` are the worktrees that the repository of `any` has now.
    pub fn update(&mut self, any: &Worktree, roots: &[PathBuf], now: Timestamp) {
        let known = any.state.known_worktrees();
        self.written.retain(|root, _| roots.contains(root));
        self.removed.clear();
        for mut row in known.all().into_iter().filter(|row| !roots.contains(&row.path)) {
            let is_news = row.removed.is_none();
            if now.duration_since(*row.removed.get_or_insert(now)) > KEPT_UNSEEN {
                known.forget(&row.path);
                continue;
            }
            if is_news {
                // Failing that, it is dated anew at the next start.
                let _ = known.keep(&row);
            }
            self.removed.push(Removed {
                repository: any.repository.clone(),
                state: any.state.clone(),
                row,
            });
        }
        self.removed.sort_by_key(|gone| (gone.is_calm(), Reverse(gone.row.removed)));
    }
}
