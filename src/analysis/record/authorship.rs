//! Ties a transcript's edits to the hunks that they became.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, OnceLock},
};

use jiff::Timestamp;

use super::{
    FileEdit, StepKind,
    fingerprints::{self, Written},
    timeline::Timeline,
    turns::{self, Turn},
};
use crate::domain::{
    change::{Change, DiffLine, FileChange, HunkId},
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

/// The hunks of a change, each made ready when an edit of its file is first held against it.
#[derive(Debug)]
pub struct WrittenHunks(HashMap<String, Vec<WrittenFile>>);

type WrittenFile = (Arc<FileChange>, OnceLock<Vec<Written>>);

impl WrittenHunks {
    pub fn of(change: &Change) -> Self {
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        for file in &change.files {
            files
                .entry(file.path.file_name().to_owned())
                .or_default()
                .push((file.clone(), OnceLock::new()));
        }
        Self(files)
    }

    /// Those in which the edit still stands.
    pub fn surviving(&self, edit: &FileEdit) -> Vec<HunkId> {
        let named = self.0.get(file_name(&edit.path)).into_iter().flatten();
        let edited =
            named.filter(|(file, _)| is_of(edit, file)).max_by_key(|(file, _)| file.path.len());
        let Some((file, written)) = edited else { return Vec::new() };
        let written = written.get_or_init(|| file.hunks.iter().map(Written::of).collect());
        // A stray common line, such as `return None`, is no proof.
        let own = file.hunks.iter().zip(written).filter(|(_, written)| {
            let shared = written.shared_with(&edit.lines);
            // A file that is written whole has only the added lines of a hunk.
            let adds_it_all =
                shared >= written.added.len() && written.added.concat().len() >= TELLING_LENGTH;
            adds_it_all || shared * 2 > written.lines.len().min(edit.lines.lines.len())
        });
        own.map(|(hunk, _)| hunk.id).collect()
    }
}

/// For each hunk, the edit that wrote most of it; of equals, the latest.
pub fn authors(timeline: &Timeline, change: &Change) -> HashMap<HunkId, Author> {
    let files = files_by_name(change);
    let mut of_hunks = HashMap::new();
    let mut best: HashMap<HunkId, (usize, Author)> = HashMap::new();
    for (placed, turn) in turns::walk(timeline) {
        let StepKind::Edit(edit) = &placed.step.kind else { continue };
        let prompt = turn.map(|turn| turn.request);
        for hunk in edited(&files, edit).into_iter().flat_map(|file| &file.hunks) {
            let lines = of_hunks.entry(hunk.id).or_insert_with(|| Written::of(hunk));
            let shared = lines.shared_with(&edit.lines);
            if shared > 0 && best.get(&hunk.id).is_none_or(|(most, _)| shared >= *most) {
                let (step, time) = (placed.location(), placed.step.at.time);
                best.insert(hunk.id, (shared, Author { step, time, prompt: prompt.clone() }));
            }
        }
    }
    best.into_iter().map(|(hunk, (_, author))| (hunk, author)).collect()
}

/// How many changed lines each turn wrote, in the order of the turns. A line is the first edit's
/// that has it. One that no edit has goes with the rest of its hunk, or else of its file.
pub fn lines_by_turn<'a>(timeline: &Timeline<'a>, change: &Change) -> Vec<(Turn<'a>, usize)> {
    let files = files_by_name(change);
    let mut written: Vec<(Turn, usize)> = Vec::new();
    let mut by_file: HashMap<&str, (&FileChange, usize, HashMap<u64, usize>)> = HashMap::new();
    for (placed, turn) in turns::walk(timeline) {
        let Some(turn) = turn else { continue };
        let known =
            written.iter().rposition(|(known, _)| known.place.step.id == turn.place.step.id);
        let index = known.unwrap_or_else(|| {
            written.push((turn, 0));
            written.len() - 1
        });
        let StepKind::Edit(edit) = &placed.step.kind else { continue };
        let Some(file) = edited(&files, edit) else { continue };
        let (_, _, writers) = by_file.entry(&file.path).or_insert((file, index, HashMap::new()));
        for line in &edit.lines.lines {
            writers.entry(*line).or_insert(index);
        }
    }
    for (file, first, writers) in by_file.into_values() {
        for hunk in &file.hunks {
            let of_lines = hunk
                .changed()
                .map(|line| writers.get(&fingerprints::of_line(&line.text)?).copied());
            let of_lines: Vec<_> = of_lines.collect();
            let mut writer = of_lines.iter().flatten().next().copied().unwrap_or(first);
            for own in of_lines {
                writer = own.unwrap_or(writer);
                written[writer].1 += 1;
            }
        }
    }
    written
}

/// The added lines of the change that an edit wrote.
pub fn lines_of<'a>(
    edit: &FileEdit,
    change: &'a Change,
) -> Option<(&'a FileChange, BTreeSet<u32>)> {
    let file = edited(&files_by_name(change), edit)?;
    let is_its = |line: &&DiffLine| {
        fingerprints::of_line(&line.text)
            .is_some_and(|hash| edit.lines.lines.binary_search(&hash).is_ok())
    };
    Some((
        file,
        file.hunks
            .iter()
            .flat_map(|hunk| hunk.added())
            .filter(is_its)
            .map(|line| line.new_number)
            .collect(),
    ))
}

type FilesByName<'a> = HashMap<&'a str, Vec<&'a FileChange>>;

fn files_by_name(change: &Change) -> FilesByName<'_> {
    let mut files = FilesByName::new();
    for file in &change.files {
        files.entry(file.path.file_name()).or_default().push(file);
    }
    files
}

fn edited<'a>(files: &FilesByName<'a>, edit: &FileEdit) -> Option<&'a FileChange> {
    let named = files.get(file_name(&edit.path))?.iter().copied();
    named.filter(|file| is_of(edit, file)).max_by_key(|file| file.path.len())
}

/// Matched by the end of the path, since the transcript's root may be another machine's.
fn is_of(edit: &FileEdit, file: &FileChange) -> bool {
    edit.path.strip_suffix(&*file.path).is_some_and(|root| root.is_empty() || root.ends_with('/'))
}
