//! Keeps the row of a deleted worktree until a person has seen it.

use std::{collections::HashMap, path::PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::{
    night::Removed,
    snapshot::{Snapshot, Worktree},
};
use crate::system::state::LastSeen;

/// For a repository that only scripts look at.
const KEPT_UNSEEN: SignedDuration = SignedDuration::from_hours(24 * 7);
const MOST_BLOCKING: usize = 3;

#[derive(Default)]
pub struct Rows {
    written: HashMap<PathBuf, LastSeen>,
    pub removed: Vec<Removed>,
}

impl Rows {
    pub fn keep(&mut self, snapshot: &Snapshot) {
        let root = &snapshot.worktree.root;
        // A worktree that is half deleted shows a change that nobody made.
        if snapshot.code.base.is_none() || !root.join(".git").is_file() {
            return;
        }
        let blocking = snapshot.findings.iter().filter(|finding| finding.blocks());
        let row = LastSeen {
            path: root.clone(),
            name: snapshot.name(),
            verdict: snapshot.verdict,
            merged: snapshot.code.is_merged,
            blocking: blocking.take(MOST_BLOCKING).map(|finding| finding.message.clone()).collect(),
            removed: None,
        };
        if self.written.get(root) != Some(&row)
            && snapshot.worktree.state.roster().keep(&row).is_ok()
        {
            self.written.insert(root.clone(), row);
        }
    }

    /// `roots` are the worktrees that the repository of `any` has now.
    pub fn call(&mut self, any: &Worktree, roots: &[PathBuf], now: Timestamp) {
        let roster = any.state.roster();
        self.written.retain(|root, _| roots.contains(root));
        self.removed.clear();
        for mut row in roster.all().into_iter().filter(|row| !roots.contains(&row.path)) {
            let is_news = row.removed.is_none();
            if now.duration_since(*row.removed.get_or_insert(now)) > KEPT_UNSEEN {
                roster.forget(&row.path);
                continue;
            }
            if is_news {
                // Failing that, it is dated anew at the next start.
                let _ = roster.keep(&row);
            }
            self.removed.push(Removed {
                repository: any.repository.clone(),
                state: any.state.clone(),
                row,
            });
        }
    }
}
