//! Ties a transcript's edits to the hunks that they became.

use std::{collections::HashMap, sync::Arc};

use jiff::Timestamp;

use super::{FileEdit, Record, StepKind, timeline::Timeline};
use crate::domain::{
    change::{Change, FileChange, Hunk, HunkId},
    digest::Digest,
    location::Location,
    path::file_name,
    transcript::Edit,
};

/// A longer fragment is known by its start.
const LONGEST_FRAGMENT: usize = 80;

/// What an edit can be recognised by in a hunk. Layout is ignored, because a formatter often runs
/// between the edit and the review.
#[derive(Debug, Clone, Default)]
pub struct Fingerprints {
    lines: Vec<u64>,
    /// An edit may begin and end in the middle of a line, so its first and last are kept as text.
    fragments: Vec<String>,
}

impl Fingerprints {
    pub fn of(edit: &Edit) -> Self {
        let ends = [edit.added.first(), edit.added.last().filter(|_| edit.added.len() > 1)];
        let fragments = ends
            .into_iter()
            .flatten()
            .map(|line| ink(line).chars().take(LONGEST_FRAGMENT).collect::<String>());
        Self {
            lines: hashes(edit.added.iter().chain(&edit.removed).map(|line| ink(line))),
            fragments: fragments.filter(|fragment| fragment.len() >= 8).collect(),
        }
    }
}

/// A hunk's changed lines, ready to be matched.
struct Written {
    lines: Vec<u64>,
    added: Vec<String>,
}

impl Written {
    fn of(hunk: &Hunk) -> Self {
        let added = hunk.added().map(|line| ink(&line.text)).collect();
        Self { lines: hashes(hunk.changed().map(|line| ink(&line.text))), added }
    }

    /// How many of its lines the edit accounts for.
    fn shared_with(&self, edit: &Fingerprints) -> usize {
        let whole = self.lines.iter().filter(|hash| edit.lines.binary_search(hash).is_ok());
        let is_part = |fragment: &&String| self.added.iter().any(|line| line.contains(*fragment));
        whole.count().max(edit.fragments.iter().filter(is_part).count())
    }
}

fn ink(line: &str) -> String {
    line.split_whitespace().collect()
}

/// Of the lines that say enough to be recognised again.
fn hashes(lines: impl Iterator<Item = String>) -> Vec<u64> {
    let telling = lines.filter(|ink| ink.len() >= 3 && ink.contains(char::is_alphanumeric));
    let mut hashes: Vec<u64> = telling.map(|ink| Digest::of(ink).short()).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// The step that wrote a hunk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Author {
    pub step: Location,
    pub time: Timestamp,
    /// What the agent was answering.
    pub prompt: Option<Arc<str>>,
}

/// Whether anything that this transcript wrote still stands in the change.
pub fn contributed(record: &Record, change: &Change) -> bool {
    let files = files_by_name(change);
    record.edits().any(|edit| {
        let mut hunks = edited(&files, edit).into_iter().flat_map(|file| &file.hunks);
        // A stray common line, such as `return None`, is no proof.
        hunks.any(|hunk| {
            let (written, edit) = (Written::of(hunk), &edit.lines);
            written.shared_with(edit) * 2 > written.lines.len().min(edit.lines.len())
        })
    })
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
