//! Ties a transcript's edits to the hunks that they became.

use std::{collections::HashMap, sync::Arc};

use jiff::Timestamp;

use super::{FileEdit, StepKind, fingerprints::Written, timeline::Timeline};
use crate::domain::{
    change::{Change, FileChange, HunkId},
    location::Location,
    path::file_name,
};

/// Added text of this many characters is no common line.
const TELLING_LENGTH: usize = 24;

/// The step that wrote a hunk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Author {
    pub step: Location,
    pub time: Timestamp,
    /// What the agent was answering.
    pub prompt: Option<Arc<str>>,
}

/// For each edit, the hunks in which it still stands.
pub fn surviving<'a>(
    edits: impl Iterator<Item = &'a FileEdit>,
    change: &Change,
) -> Vec<Vec<HunkId>> {
    let files = files_by_name(change);
    let of_edit = |edit: &FileEdit| {
        let hunks = edited(&files, edit).into_iter().flat_map(|file| &file.hunks);
        // A stray common line, such as `return None`, is no proof.
        let own = hunks.filter(|hunk| {
            let (written, edit) = (Written::of(hunk), &edit.lines);
            let shared = written.shared_with(edit);
            // A file that is written whole has only the added lines of a hunk.
            let adds_it_all =
                shared >= written.added.len() && written.added.concat().len() >= TELLING_LENGTH;
            adds_it_all || shared * 2 > written.lines.len().min(edit.lines.len())
        });
        own.map(|hunk| hunk.id).collect()
    };
    edits.map(of_edit).collect()
}

/// For each hunk, the edit that wrote most of it; of equals, the latest.
pub fn authors(timeline: &Timeline, change: &Change) -> HashMap<HunkId, Author> {
    let files = files_by_name(change);
    let mut fingerprints = HashMap::new();
    let mut best: HashMap<HunkId, (usize, Author)> = HashMap::new();
    let mut prompt = None;
    for placed in timeline.all().steps() {
        let edit = match &placed.step.kind {
            StepKind::Edit(edit) => edit,
            StepKind::Prompt(text) => {
                prompt = Some(text.clone());
                continue;
            }
            _ => continue,
        };
        for hunk in edited(&files, edit).into_iter().flat_map(|file| &file.hunks) {
            let lines = fingerprints.entry(hunk.id).or_insert_with(|| Written::of(hunk));
            let shared = lines.shared_with(&edit.lines);
            if shared > 0 && best.get(&hunk.id).is_none_or(|(most, _)| shared >= *most) {
                let (step, time) = (placed.location(), placed.step.at.time);
                best.insert(hunk.id, (shared, Author { step, time, prompt: prompt.clone() }));
            }
        }
    }
    best.into_iter().map(|(hunk, (_, author))| (hunk, author)).collect()
}

type FilesByName<'a> = HashMap<&'a str, Vec<&'a FileChange>>;

fn files_by_name(change: &Change) -> FilesByName<'_> {
    let mut files = FilesByName::new();
    for file in &change.files {
        files.entry(file.path.file_name()).or_default().push(file);
    }
    files
}

/// Matched by the end of the path, since the transcript's root may be another machine's.
fn edited<'a>(files: &FilesByName<'a>, edit: &FileEdit) -> Option<&'a FileChange> {
    let is_tail = |file: &&FileChange| {
        edit.path
            .strip_suffix(&*file.path)
            .is_some_and(|root| root.is_empty() || root.ends_with('/'))
    };
    let named = files.get(file_name(&edit.path))?.iter().copied();
    named.filter(is_tail).max_by_key(|file| file.path.len())
}
