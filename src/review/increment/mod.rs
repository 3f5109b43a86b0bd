//! One increment: what changed since the place that a signal names, and what was passed over.

mod gap;
mod since;

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{
    Context,
    code::{
        range::{Diff, Range},
        spec::SpecFinder,
    },
    snapshot::Snapshot,
};
use crate::{
    analysis::trace,
    domain::{
        change::Change,
        error::{Error, Result},
        not_read::NotRead,
        spec::{requirement::Spec, trace::Tracings},
    },
    system::cache::Cache,
    system::{
        files,
        git::trees::{Capture, Tree, Trees},
    },
};

#[derive(Debug, Clone)]
pub struct Start {
    pub tree: Tree,
    /// `None` for a commit, whose place in history orders it.
    pub time: Option<Timestamp>,
}

pub struct IncrementReader<'a> {
    pub trees: Trees<'a>,
    context: &'a Context,
    snapshot: &'a Snapshot,
    /// The signal note's path, as it is shown. Empty if there is none.
    pub note: String,
}

impl<'a> IncrementReader<'a> {
    pub fn new(trees: Trees<'a>, context: &'a Context, snapshot: &'a Snapshot) -> Self {
        let shown = |note: &PathBuf| {
            files::display(
                &note.canonicalize().unwrap_or_else(|_| note.clone()),
                &snapshot.worktree.root,
            )
        };
        let note = context.request.signal.as_ref().map(shown).unwrap_or_default();
        Self { trees, context, snapshot, note }
    }

    /// Whether a file only reports on the work, and is no part of it.
    fn is_record(&self, path: &str) -> bool {
        path == self.note || self.snapshot.code.records.hold(path)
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
        let choice = SpecFinder { git: self.trees.git, head: None, cache: &Cache::default() }
            .named(&path.components().collect::<PathBuf>(), "named by the signal note")
            .map_err(|error| self.bad_note("spec", &folder, &error.message, &error.next_step))?;
        Ok((choice.spec.unwrap_or_default(), choice.not_read))
    }

    pub fn trace(&self, change: &Change, spec: &Spec) -> Tracings {
        let mut tracings = trace::trace(change, spec, &[], |path| self.is_record(path), &|_| None);
        tracings.attach(spec, self.snapshot.history.decisions.attachments());
        tracings
    }

    pub fn bad_note(&self, field: &str, value: &str, why: &str, next_step: &str) -> Error {
        Error::unavailable(format!("{}: bad `{field}` “{value}”: {why}", self.note), next_step)
    }

    /// Less the files that only report on the work.
    pub fn diff(&self, range: &Range) -> Result<Diff> {
        range.diff(&self.trees, |file| !self.is_record(&file.path))
    }
}
