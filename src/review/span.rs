//! What changed between two kept trees.

use std::sync::Arc;

use super::{files::FileCache, snapshot::Snapshot};
use crate::{
    domain::{
        change::{Change, Commit, FileChange, Hunk},
        digest::Digest,
        error::Result,
        not_read::NotRead,
    },
    syntax::secrets,
    system::git::{
        CommitCache, Git,
        changes::ChangedFile,
        trees::{Capture, Tree, Trees},
    },
};

pub struct Span {
    /// With its secrets masked.
    pub change: Change,
    /// For the rules alone. It is never shown or stored.
    pub unmasked: Change,
    pub not_read: Vec<NotRead>,
}

impl Span {
    /// `listed` are the files that may differ.
    pub fn of(trees: &Trees, listed: &[ChangedFile], from: &Tree, to: &Tree) -> Result<Self> {
        let (git, mut cache) = (trees.git, FileCache::default());
        let (files, not_read) = cache.compare(git, listed)?;
        let (first, last) = (trees.commit_of(from)?, trees.commit_of(to)?);
        let commits = last.map(|last| git.commits_between(first, last, &mut CommitCache::new()));
        let masked = |commit: Arc<Commit>| {
            let message = secrets::mask(&commit.message).into_owned();
            Arc::new(Commit { message, ..Commit::clone(&commit) })
        };
        let change = Change {
            files: files
                .iter()
                .filter_map(|file| without_mere_masking(cache.masked(file)))
                .collect(),
            commits: commits.into_iter().flatten().map(masked).collect(),
        };
        Ok(Self { change, unmasked: Change { files, commits: Vec::new() }, not_read })
    }

    /// From one kept tree to another, or else to the working tree.
    pub fn between(snapshot: &Snapshot, from: Digest, to: Option<Digest>) -> Result<Self> {
        with_trees(snapshot, |trees| {
            let from = trees.state.tree(from)?;
            let (mut listed, to) = match to {
                Some(to) => {
                    let to = trees.state.tree(to)?;
                    (trees.between(&from, &to)?, to)
                }
                None => {
                    let now = capture(trees, snapshot)?.tree;
                    (trees.up_to_now(&from, &now)?, now)
                }
            };
            listed.retain(|file| !snapshot.code.records.hold(&file.path));
            Self::of(trees, &listed, &from, &to)
        })
    }
}

pub fn with_trees<T>(snapshot: &Snapshot, work: impl FnOnce(&Trees) -> Result<T>) -> Result<T> {
    let worktree = &snapshot.worktree;
    work(&Trees { git: &Git::open(&worktree.root)?, state: &worktree.state.store(&worktree.root) })
}

/// The working tree as it is now, less what a harness keeps in it.
pub fn capture(trees: &Trees, snapshot: &Snapshot) -> Result<Capture> {
    trees.capture(&|path| snapshot.code.records.hold(path))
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
