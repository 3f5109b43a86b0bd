//! What has changed since a person last looked, or between any two kept trees.

use std::sync::Arc;

use jiff::Timestamp;

use super::files::FileCache;
use super::{
    code::Code,
    snapshot::Snapshot,
    span::{self, Span},
};
use crate::{
    domain::{change::Change, not_read::NotRead},
    system::git::Git,
};
use crate::{
    domain::{change::FileChange, digest::Digest, error::Result, journal::Look},
    formats::text,
    syntax::secrets,
    system::git::trees::{Tree, Trees},
};

/// Keeps the working tree, if it still reads as `snapshot` shows it. If not, or if it cannot be
/// kept, the look before stays in force, so more is shown as new and never less.
pub fn keep(snapshot: &Snapshot) -> Option<Look> {
    let code = &snapshot.code;
    let base = code.base.as_ref().and_then(|base| base.commit.clone());
    let kept = span::with_trees(snapshot, |trees| {
        let (start, tree) =
            (tree_of(base.as_deref(), trees)?, span::capture(trees, snapshot)?.tree);
        let is_as_shown = |file: &Arc<FileChange>| {
            let bytes = trees.read(&tree, &file.path).and_then(Result::ok).unwrap_or_default();
            let now = text::decode_source(&bytes).unwrap_or_default();
            now == file.new_text || secrets::mask(&now) == file.new_text
        };
        let mut shown = (code.change.files.iter())
            .filter(|file| !file.hunks.is_empty() && !code.records.hold(&file.path));
        let is_unseen = |(path, kept): (&String, &Option<_>)| {
            kept.is_some() && !is_changed(path, snapshot) && trees.differ_in(&start, &tree, path)
        };
        let is_faithful = shown.all(is_as_shown) && !tree.files.iter().any(is_unseen);
        is_faithful.then(|| trees.state.keep_tree(&tree)).transpose()
    });
    Some(Look { tree: kept.ok()??, change: code.digest, base })
}

/// Those on this branch, newest first. Looks at the same content count as one.
pub fn looks(snapshot: &Snapshot) -> impl Iterator<Item = (Timestamp, &Look)> {
    let (branch, mut later) = (snapshot.name(), None);
    let here = snapshot.entries().rev().filter(move |entry| entry.branch == branch);
    here.filter_map(|entry| Some((entry.time, entry.act.look()?)))
        .filter(move |(_, look)| later.replace(look.change) != Some(look.change))
}

/// The time of the last look, if the change is no longer what it was then.
pub fn outdated_look(snapshot: &Snapshot) -> Option<Timestamp> {
    let (time, look) = looks(snapshot).next()?;
    (!snapshot.is_loading && look.change != snapshot.code.digest).then_some(time)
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
        steps
            .chain(
                has_worktree
                    .then(|| Self { ends: Ends::Uncommitted, title: "Not committed".into() }),
            )
            .collect()
    }

    /// The kept tree that it begins at.
    pub fn start(&self) -> Option<Digest> {
        if let Ends::Kept { from, .. } = self.ends { Some(from) } else { None }
    }

    pub fn runs_to_now(&self) -> bool {
        matches!(self.ends, Ends::Kept { to: None, .. } | Ends::Uncommitted)
    }

    /// A snapshot whose change is this interval's. Findings belong to the whole change, so it has
    /// none.
    pub fn read(&self, snapshot: &Snapshot) -> Result<Snapshot> {
        let (mut change, mut not_read) = match &self.ends {
            Ends::Kept { from, to } => {
                Span::between(snapshot, *from, *to).map(|span| (span.change, span.not_read))?
            }
            Ends::Commit(id) => between_commits(snapshot, &format!("{id}^"), Some(id))?,
            Ends::Uncommitted => between_commits(snapshot, "HEAD", None)?,
        };
        let look =
            looks(snapshot).find(|(_, look)| Some(look.tree) == self.start() && self.runs_to_now());
        if let Some((_, look)) = look {
            leave_out_upstream(&mut change.files, look, snapshot)?;
            not_read.retain(|input| change.files.iter().any(|file| *file.path == *input.what));
        }
        let whole = &snapshot.code;
        let code = Code {
            branch: whole.branch.clone(),
            base: whole.base.clone(),
            tracings: whole.tracings.clone(),
            digest: change.digest(),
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

/// With no `to`, up to the working tree. A first commit has no `from` that resolves.
fn between_commits(
    snapshot: &Snapshot,
    from: &str,
    to: Option<&str>,
) -> Result<(Change, Vec<NotRead>)> {
    let git = Git::open(&snapshot.worktree.root)?;
    let mut listed =
        git.changed_files(git.resolve(from).ok(), to.map(|to| git.resolve(to)).transpose()?)?;
    listed.retain(|file| !(file.is_untracked && snapshot.code.records.hold(&file.path)));
    let mut cache = FileCache::default();
    let (files, not_read) = cache.compare(&git, &listed)?;
    Ok((
        Change {
            files: files.iter().map(|file| cache.masked(file)).collect(),
            commits: Vec::new(),
        },
        not_read,
    ))
}

/// A rebase brings in files that were no part of the change then, and are none now.
fn leave_out_upstream(files: &mut Vec<Arc<FileChange>>, look: &Look, now: &Snapshot) -> Result<()> {
    span::with_trees(now, |trees| {
        let (base, then) = (tree_of(look.base.as_deref(), trees)?, trees.state.tree(look.tree)?);
        files.retain(|file| {
            is_changed(&file.path, now) || trees.differ_in(&base, &then, &file.path)
        });
        Ok(())
    })
}

fn is_changed(path: &str, snapshot: &Snapshot) -> bool {
    snapshot.code.change.files.binary_search_by(|file| (*file.path).cmp(path)).is_ok()
}

fn tree_of(commit: Option<&str>, trees: &Trees) -> Result<Tree> {
    commit.map(|commit| trees.git.resolve(commit)).transpose().map(Tree::of_commit)
}
