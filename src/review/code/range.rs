//! The two ends of a change, however they were named, and what differs between them.

use std::{borrow::Cow, sync::Arc};

use super::files::FileCache;
use crate::{
    domain::{
        change::{Change, Commit, FileChange, Hunk},
        error::Result,
        not_read::NotRead,
    },
    syntax::secrets,
    system::{
        cache::Cache,
        git::{
            CommitCache, CommitId, Git,
            changes::ChangedFile,
            trees::{Tree, Trees},
        },
    },
};

#[derive(Debug, Clone)]
pub struct Range {
    pub from: Tree,
    pub to: Tree,
    /// Whether `to` is the working tree as it is now, in which git can see renames.
    pub ends_at_worktree: bool,
}

pub struct Diff {
    /// With its secrets masked.
    pub change: Change,
    /// For the rules alone. It is never shown or stored.
    pub unmasked: Change,
    pub not_read: Vec<NotRead>,
}

/// Lets a range be read again at the cost of what has changed.
#[derive(Default)]
pub struct Compared {
    files: FileCache,
    commits: CommitCache,
}

impl Compared {
    fn commits(
        &mut self,
        git: &Git,
        first: Option<CommitId>,
        last: CommitId,
        cache: &Cache,
    ) -> Vec<Arc<Commit>> {
        const WORTH_KEEPING: usize = 10;
        let key = ("commits", first.map(|first| first.to_string()));
        if self.commits.is_empty() {
            self.commits = cache.get(&key).unwrap_or_default();
        }
        let known = self.commits.len();
        let commits = git.commits_between(first, last, &mut self.commits);
        let is_clean = || commits.iter().all(|commit| secrets::find(&commit.message).is_empty());
        if commits.len().abs_diff(known) >= WORTH_KEEPING && is_clean() {
            cache.put(&key, &self.commits);
        }
        commits
    }
}

impl Range {
    /// `now` is a capture of the working tree. From a plain commit, its head will do.
    pub fn to_worktree(from: Tree, now: Tree) -> Self {
        Self { from, to: now, ends_at_worktree: true }
    }

    pub fn between(from: Tree, to: Tree) -> Self {
        Self { from, to, ends_at_worktree: false }
    }

    pub fn of_commits(
        from: Option<CommitId>,
        to: Option<CommitId>,
        ends_at_worktree: bool,
    ) -> Self {
        Self { from: Tree::of_commit(from), to: Tree::of_commit(to), ends_at_worktree }
    }

    /// The files that may differ.
    pub fn files(&self, trees: &Trees) -> Result<Vec<ChangedFile>> {
        if self.ends_at_worktree {
            trees.up_to_now(&self.from, &self.to)
        } else {
            trees.between(&self.from, &self.to)
        }
    }

    /// Of the files that `is_reviewed` accepts.
    pub fn diff(
        &self,
        trees: &Trees,
        is_reviewed: impl FnMut(&ChangedFile) -> bool,
    ) -> Result<Diff> {
        let listed: Vec<_> = self.files(trees)?.into_iter().filter(is_reviewed).collect();
        self.diff_of(&listed, trees, &mut Compared::default(), &Cache::default())
    }

    pub fn diff_of(
        &self,
        listed: &[ChangedFile],
        trees: &Trees,
        compared: &mut Compared,
        cache: &Cache,
    ) -> Result<Diff> {
        let (files, not_read) = compared.files.compare(trees.git, listed, cache)?;
        let (first, last) = (trees.commit_of(&self.from)?, trees.commit_of(&self.to)?);
        let commits = last.map(|last| compared.commits(trees.git, first, last, cache));
        let unmasked = Change { files, commits: commits.unwrap_or_default() };
        let masked_commit = |commit: &Arc<Commit>| match secrets::mask(&commit.message) {
            Cow::Borrowed(_) => commit.clone(),
            Cow::Owned(message) => Arc::new(Commit { message, ..Commit::clone(commit) }),
        };
        let has_copies = !(self.from.files.is_empty() && self.to.files.is_empty());
        let masked = unmasked.files.iter().map(|file| compared.files.masked(file));
        let change = Change {
            files: masked
                .filter_map(|file| if has_copies { without_mere_masking(file) } else { Some(file) })
                .collect(),
            commits: unmasked.commits.iter().map(masked_commit).collect(),
        };
        Ok(Diff { change, unmasked, not_read })
    }
}

/// Our copies are masked and git's are not, which makes an untouched secret look like an edit.
fn without_mere_masking(file: Arc<FileChange>) -> Option<Arc<FileChange>> {
    let is_mere = |hunk: &Hunk| {
        hunk.added().any(|line| line.text.contains("****"))
            && hunk.removed().map(|line| &line.text).eq(hunk.added().map(|line| &line.text))
    };
    if !file.hunks.iter().any(is_mere) {
        return Some(file);
    }
    let mut file = Arc::unwrap_or_clone(file);
    file.hunks.retain(|hunk| !is_mere(hunk));
    (!file.hunks.is_empty()).then(|| Arc::new(file))
}
