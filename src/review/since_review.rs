//! What has changed since a person last looked, or between any two kept trees.

use std::sync::Arc;

use jiff::Timestamp;

use super::{
    code::{
        Code,
        range::{Diff, Range},
    },
    snapshot::Snapshot,
};
use crate::{
    analysis::moved::Moves,
    domain::{change::FileChange, digest::Digest, error::Result, journal::review_mark::ReviewMark},
    formats::text,
    syntax::secrets,
    system::git::trees::{Tree, Trees},
};

/// Keeps the working tree, if it still reads as `snapshot` shows it. If not, or if it cannot be
/// kept, the mark before stays in force, so more is shown as new and never less.
pub fn keep(snapshot: &Snapshot) -> Option<ReviewMark> {
    let code = &snapshot.code;
    let base = code.base_id().cloned();
    let kept = snapshot.with_trees(|trees| {
        let (start, tree) = (tree_of(base.as_deref(), trees)?, snapshot.capture(trees)?.tree);
        let is_as_shown = |file: &Arc<FileChange>| {
            let bytes = trees.read(&tree, &file.path).and_then(Result::ok).unwrap_or_default();
            let now = text::decode_source(&bytes).unwrap_or_default();
            now == file.new_text || secrets::mask(&now) == file.new_text
        };
        let mut shown = (code.change.files.iter())
            .filter(|file| !file.hunks.is_empty() && !code.records.hold(&file.path));
        let is_unseen = |(path, kept): (&String, &Option<_>)| {
            kept.is_some()
                && code.change.file(path).is_none()
                && trees.differ_in(&start, &tree, path)
        };
        let is_faithful = shown.all(is_as_shown) && !tree.files.iter().any(is_unseen);
        is_faithful.then(|| trees.state.keep_tree(&tree)).transpose()
    });
    Some(ReviewMark { tree: kept.ok()??, change: code.digest, base })
}

/// Those on this branch, newest first. Marks of the same content count as one.
pub fn marks(snapshot: &Snapshot) -> impl Iterator<Item = (Timestamp, &ReviewMark)> {
    let (here, mut later) = (snapshot.history.on(&snapshot.code.lineage).rev(), None);
    here.filter_map(|entry| Some((entry.time, entry.act.review_mark()?)))
        .filter(move |(_, mark)| later.replace(mark.change) != Some(mark.change))
}

/// The time of the last mark, if the change is no longer what it was then.
pub fn outdated_mark(snapshot: &Snapshot) -> Option<Timestamp> {
    let (time, mark) = marks(snapshot).next()?;
    (!snapshot.is_loading && mark.change != snapshot.code.digest).then_some(time)
}

/// A part of a worktree's history.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Interval {
    pub ends: Ends,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ends {
    /// From one kept tree to another, or else to the working tree.
    Kept {
        from: Digest,
        to: Option<Digest>,
    },
    Commit(String),
    Uncommitted,
}

impl Interval {
    pub fn kept(from: Digest, to: Option<Digest>, title: String) -> Self {
        Self { ends: Ends::Kept { from, to }, title }
    }

    /// Each commit of the change, oldest first, and then what is not committed.
    pub fn steps(snapshot: &Snapshot) -> Vec<Self> {
        let commits = &snapshot.code.change.commits;
        let steps = commits.iter().rev().zip(1..).map(|(commit, number)| {
            let subject = commit.message.lines().next().unwrap_or_default();
            Self {
                ends: Ends::Commit(commit.id.clone()),
                title: format!("Commit {number} of {}  {:.7}  {subject}", commits.len(), commit.id),
            }
        });
        let has_worktree = !commits.is_empty() && snapshot.worktree.context.request.head.is_none();
        steps.chain(has_worktree.then(Self::uncommitted)).collect()
    }

    pub fn uncommitted() -> Self {
        Self { ends: Ends::Uncommitted, title: "Not committed".into() }
    }

    /// The kept tree that it begins at.
    pub fn start(&self) -> Option<Digest> {
        if let Ends::Kept { from, .. } = self.ends { Some(from) } else { None }
    }

    pub fn runs_to_now(&self) -> bool {
        matches!(self.ends, Ends::Kept { to: None, .. } | Ends::Uncommitted)
    }

    fn range(&self, trees: &Trees, snapshot: &Snapshot) -> Result<Range> {
        let (git, kept) = (trees.git, |id| trees.state.tree(id));
        Ok(match &self.ends {
            Ends::Kept { from, to: Some(to) } => Range::between(kept(*from)?, kept(*to)?),
            Ends::Kept { from, to: None } => {
                Range::to_worktree(kept(*from)?, snapshot.capture(trees)?.tree)
            }
            // A first commit has no parent.
            Ends::Commit(id) => Range::of_commits(
                git.resolve(&format!("{id}^")).ok(),
                Some(git.resolve(id)?),
                false,
            ),
            Ends::Uncommitted => Range::of_commits(git.head(), git.head(), true),
        })
    }

    /// A snapshot whose change is this interval's. Findings belong to the whole change, so it has
    /// none.
    pub fn read(&self, snapshot: &Snapshot) -> Result<Snapshot> {
        let Diff { mut change, mut not_read, .. } = snapshot.with_trees(|trees| {
            let is_kept = self.start().is_some();
            self.range(trees, snapshot)?.diff(trees, |file| {
                !((is_kept || file.is_untracked) && snapshot.code.records.hold(&file.path))
            })
        })?;
        let mark =
            marks(snapshot).find(|(_, mark)| Some(mark.tree) == self.start() && self.runs_to_now());
        if let Some((_, mark)) = mark {
            leave_out_upstream(&mut change.files, mark, snapshot)?;
            not_read.retain(|input| change.files.iter().any(|file| *file.path == *input.what));
        }
        let whole = &snapshot.code;
        let code = Code {
            branch: whole.branch.clone(),
            lineage: whole.lineage.clone(),
            base: whole.base.clone(),
            tracings: whole.tracings.clone(),
            digest: change.digest(),
            moves: Moves::of(&change),
            change,
            not_read,
            ..Code::default()
        };
        Ok(Snapshot {
            code: code.into(),
            findings: Vec::new(),
            before_merge: Vec::new(),
            ..snapshot.clone()
        })
    }
}

/// A rebase brings in files that were no part of the change then, and are none now.
fn leave_out_upstream(
    files: &mut Vec<Arc<FileChange>>,
    mark: &ReviewMark,
    now: &Snapshot,
) -> Result<()> {
    now.with_trees(|trees| {
        let (base, then) = (tree_of(mark.base.as_deref(), trees)?, trees.state.tree(mark.tree)?);
        files.retain(|file| {
            now.code.change.file(&file.path).is_some() || trees.differ_in(&base, &then, &file.path)
        });
        Ok(())
    })
}

fn tree_of(commit: Option<&str>, trees: &Trees) -> Result<Tree> {
    commit.map(|commit| trees.git.resolve(commit)).transpose().map(Tree::of_commit)
}
