//! The commits of a change, and whether they have landed.

use std::{collections::HashMap, path::Path, sync::Arc};

use git2::{Oid, Tree};

use super::{CommitId, Git};
use crate::domain::{
    change::{Change, Commit},
    path::RepoPath,
};

/// How far either history is searched.
pub(super) const MOST_COMMITS: usize = 300;

pub type CommitCache = HashMap<String, Arc<Commit>>;

impl Git {
    /// Newest first, and without merges.
    pub fn commits_between(
        &self,
        base: Option<CommitId>,
        head: CommitId,
        cache: &mut CommitCache,
    ) -> Vec<Arc<Commit>> {
        let mut known = std::mem::take(cache);
        self.commit_ids(base, head)
            .take(MOST_COMMITS)
            .filter_map(|id| {
                let commit =
                    known.remove(&id.to_string()).or_else(|| self.describe(id.0).map(Arc::new))?;
                cache.insert(commit.id.clone(), commit.clone());
                Some(commit)
            })
            .collect()
    }

    /// Newest first.
    pub fn commit_ids(
        &self,
        base: Option<CommitId>,
        head: CommitId,
    ) -> impl Iterator<Item = CommitId> {
        let walk = self.repo.revwalk().and_then(|mut walk| {
            walk.push(head.0)?;
            base.map_or(Ok(()), |base| walk.hide(base.0))?;
            Ok(walk)
        });
        walk.into_iter().flatten().map_while(Result::ok).map(CommitId)
    }

    /// A commit's message, with no path, and each file that it has as none of its parents does.
    pub fn written_by(&self, id: CommitId) -> impl Iterator<Item = (Option<RepoPath>, Vec<u8>)> {
        let commit = self.repo.find_commit(id.0).ok();
        let message = commit.as_ref().map(|commit| (None, commit.message_bytes().to_vec()));
        let files = commit.and_then(|commit| {
            let parents: Vec<_> =
                commit.parents().filter_map(|parent| parent.tree().ok()).collect();
            let diff = self
                .repo
                .diff_tree_to_tree(parents.first(), commit.tree().ok().as_ref(), None)
                .ok()?;
            let written = diff.deltas().filter_map(|delta| {
                let (file, blob) = (delta.new_file().path()?, delta.new_file().id());
                let is_merged = parents
                    .iter()
                    .skip(1)
                    .any(|tree| tree.get_path(file).is_ok_and(|entry| entry.id() == blob));
                (!is_merged && !blob.is_zero())
                    .then(|| (RepoPath::from(&*file.to_string_lossy()), blob))
            });
            Some(written.collect::<Vec<_>>())
        });
        message.into_iter().chain(
            files
                .into_iter()
                .flatten()
                .filter_map(|(path, blob)| Some((Some(path), self.blob(blob).ok()?))),
        )
    }

    fn describe(&self, id: Oid) -> Option<Commit> {
        let commit = self.repo.find_commit(id).ok().filter(|commit| commit.parent_count() <= 1)?;
        let parent = commit.parent(0).and_then(|parent| parent.tree()).ok();
        let diff =
            self.repo.diff_tree_to_tree(parent.as_ref(), commit.tree().ok().as_ref(), None).ok()?;
        let paths = diff.deltas().filter_map(|delta| delta.new_file().path_bytes());
        Some(Commit {
            time: jiff::Timestamp::from_second(commit.time().seconds()).unwrap_or_default(),
            id: id.to_string(),
            message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
            files: paths.map(|path| (&*String::from_utf8_lossy(path)).into()).collect(),
        })
    }

    /// Whether the default branch holds this branch's work, by a merge or by a squash, and no
    /// further work is waiting in the worktree.
    pub fn has_landed(&self, branch: &str, base: CommitId, change: &Change) -> bool {
        let (Some(default), Some(head)) = (self.default_branch(), self.head()) else {
            return false;
        };
        if default.name == branch {
            return false;
        }
        if change.files.is_empty() {
            // A branch that was only just created is contained in the default branch too.
            return default.tips.iter().any(|tip| self.merge_base(head, *tip) == Some(head))
                && self
                    .reflog(&format!("refs/heads/{branch}"))
                    .iter()
                    .any(|moved| moved.subject().is_some());
        }
        let holds_change = |tree: Tree| {
            change.files.iter().all(|file| match tree.get_path(Path::new(&*file.path)) {
                Ok(entry) if file.hunks.is_empty() => {
                    self.blob_at(head, &file.path) == Some(entry.id())
                }
                Ok(entry) => self.blob_id_of(file.new_text.as_bytes()) == Ok(entry.id()),
                Err(_) => file.status == crate::domain::change::FileStatus::Deleted,
            })
        };
        let since_base = |tip: &CommitId| {
            self.first_parents(*tip).take_while(move |id| *id != base).take(MOST_COMMITS)
        };
        let unmerged = default.tips.iter().filter(|tip| self.merge_base(head, **tip) == Some(base));
        unmerged.flat_map(since_base).any(|id| {
            self.repo.find_commit(id.0).and_then(|commit| commit.tree()).is_ok_and(holds_change)
        })
    }

    pub fn holds(&self, commit: CommitId, path: &str) -> bool {
        self.blob_at(commit, path).is_some()
    }

    fn blob_at(&self, commit: CommitId, path: &str) -> Option<Oid> {
        Some(
            self.repo.find_commit(commit.0).ok()?.tree().ok()?.get_path(Path::new(path)).ok()?.id(),
        )
    }
}
