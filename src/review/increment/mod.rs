//! One increment: what changed since the place that a signal names, and what was passed over.

mod gap;
mod since;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub use self::since::Start;
use super::{Context, code::Records, files::FileCache, snapshot::Snapshot, spec::SpecFinder};
use crate::{
    analysis::trace,
    domain::{
        change::{Change, Commit, FileChange, Hunk},
        error::{Error, Result},
        not_read::NotRead,
        requirement::Spec,
        trace::Tracings,
    },
    syntax::secrets,
    system::{
        files,
        git::{
            CommitCache,
            changes::ChangedFile,
            trees::{Capture, Tree, Trees},
        },
    },
};

pub struct IncrementReader<'a> {
    pub trees: Trees<'a>,
    context: &'a Context,
    snapshot: &'a Snapshot,
    records: Records,
    /// The signal note's path, as it is shown.
    pub note: String,
}

impl<'a> IncrementReader<'a> {
    pub fn new(
        trees: Trees<'a>,
        context: &'a Context,
        snapshot: &'a Snapshot,
        note: &Path,
    ) -> Self {
        let root = &snapshot.worktree.root;
        let records = Records::of(root, &snapshot.code.config, context);
        let note = files::display(&note.canonicalize().unwrap_or_else(|_| note.to_owned()), root);
        Self { trees, context, snapshot, records, note }
    }

    /// Whether a file only tells of the work, and is no part of it.
    fn is_record(&self, path: &str) -> bool {
        path == self.note || self.records.hold(path)
    }

    pub fn capture(&self) -> Result<Capture> {
        self.trees.capture(&|path| self.is_record(path))
    }

    /// The spec in `folder`, unless `--spec` names another.
    pub fn spec(&self, folder: &str) -> Result<(Spec, Vec<NotRead>)> {
        let (root, folder) = (self.trees.git.root(), folder.replace('\\', "/"));
        let named = self.context.request.spec.as_deref().unwrap_or(Path::new(&folder));
        let path = self.context.environment.expand(named, root);
        // In lsa's own files, a leading slash means the repository's root.
        let path = (path.canonicalize())
            .unwrap_or_else(|_| root.join(named.strip_prefix("/").unwrap_or(named)));
        let choice = SpecFinder { git: self.trees.git, head: None }
            .named(&path.components().collect::<PathBuf>(), "named by the signal note")
            .map_err(|error| self.bad_note("spec", &folder, &error.message, &error.next_step))?;
        Ok((choice.spec.unwrap_or_default(), choice.not_read))
    }

    pub fn trace(&self, change: &Change, spec: &Spec) -> Tracings {
        let mut tracings = trace::trace(change, spec, |path| self.is_record(path));
        tracings.attach(spec, self.snapshot.history.decisions.attachments());
        tracings
    }

    pub fn bad_note(&self, field: &str, value: &str, why: &str, next_step: &str) -> Error {
        Error::unavailable(format!("{}: bad `{field}` “{value}”: {why}", self.note), next_step)
    }

    /// From `start` to the working tree, of which `now` is the capture.
    pub fn increment(&self, start: &Tree, now: &Tree) -> Result<(Change, Vec<NotRead>)> {
        self.change(self.trees.up_to_now(start, now)?, start, now)
    }

    /// With its secrets masked.
    fn change(
        &self,
        mut listed: Vec<ChangedFile>,
        from: &Tree,
        to: &Tree,
    ) -> Result<(Change, Vec<NotRead>)> {
        listed.retain(|file| !self.is_record(&file.path));
        let (git, mut cache) = (self.trees.git, FileCache::default());
        let (files, not_read) = cache.compare(git, &listed)?;
        let (first, last) = (self.trees.commit_of(from)?, self.trees.commit_of(to)?);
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
        Ok((change, not_read))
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
