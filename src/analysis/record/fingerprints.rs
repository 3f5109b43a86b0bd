//! Recognises an edit in a hunk.

use serde::{Deserialize, Serialize};

use crate::domain::{agent::transcript::Edit, change::Hunk, digest::Digest};

/// A longer fragment is known by its start.
const LONGEST_FRAGMENT: usize = 80;

/// What an edit can be recognised by in a hunk. Layout is ignored, because a formatter often runs
/// between the edit and the review.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fingerprints {
    pub(super) lines: Vec<u64>,
    /// An edit may begin and end in the middle of a line, so its first and last are kept as text.
    fragments: Vec<String>,
}

impl Fingerprints {
    pub fn of(edit: &Edit) -> Self {
        let ends = [edit.added.first(), edit.added.last().filter(|_| edit.added.len() > 1)];
        let fragments = ends
            .into_iter()
            .flatten()
            .map(|line| without_spaces(line).chars().take(LONGEST_FRAGMENT).collect::<String>());
        Self {
            lines: hashes(edit.added.iter().chain(&edit.removed).map(String::as_str)),
            fragments: fragments.filter(|fragment| fragment.len() >= 8).collect(),
        }
    }
}

/// A hunk's changed lines, ready to be matched.
#[derive(Debug)]
pub struct Written {
    pub(super) lines: Vec<u64>,
    pub(super) added: Vec<String>,
}

impl Written {
    pub(super) fn of(hunk: &Hunk) -> Self {
        let added = hunk.added().map(|line| without_spaces(&line.text)).collect();
        Self { lines: hashes(hunk.changed().map(|line| &*line.text)), added }
    }

    /// How many of its lines the edit accounts for.
    pub(super) fn shared_with(&self, edit: &Fingerprints) -> usize {
        let whole = self.lines.iter().filter(|hash| edit.lines.binary_search(hash).is_ok());
        let is_part = |fragment: &&String| self.added.iter().any(|line| line.contains(*fragment));
        whole.count().max(edit.fragments.iter().filter(is_part).count())
    }
}

fn without_spaces(line: &str) -> String {
    line.split_whitespace().collect()
}

/// `None` for a line that says too little to be recognised again.
pub(super) fn of_line(line: &str) -> Option<u64> {
    let line = without_spaces(line);
    (line.len() >= 3 && line.contains(char::is_alphanumeric)).then(|| Digest::of(line).short())
}

fn hashes<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<u64> {
    let mut hashes: Vec<u64> = lines.filter_map(of_line).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
