//! The findings that are marked for one decision.

use std::{collections::HashSet, path::PathBuf};

use super::lines::Line;
use crate::domain::findings::finding::FindingId;

/// One decision goes into one worktree's record, so marks never span two.
#[derive(Default)]
pub struct Marks {
    pub root: PathBuf,
    pub ids: HashSet<FindingId>,
}

impl Marks {
    fn cover(&self, line: &Line) -> bool {
        line.findings().all(|found| self.ids.contains(&found.id))
    }

    /// Whether none, some or all of the line's findings are marked.
    pub fn sign(&self, line: &Line) -> char {
        if line.root() != self.root || !line.findings().any(|found| self.ids.contains(&found.id)) {
            ' '
        } else if self.cover(line) {
            '●'
        } else {
            '○'
        }
    }

    /// Marks these rows, or unmarks them if all are marked.
    pub fn toggle(&mut self, lines: &[&Line]) {
        let Some(first) = lines.first() else { return };
        if first.root() != self.root {
            *self = Self { root: first.root().to_owned(), ids: HashSet::new() };
        }
        let ids = lines.iter().flat_map(|line| line.findings()).map(|found| found.id);
        if lines.iter().all(|line| self.cover(line)) {
            ids.for_each(|id| _ = self.ids.remove(&id));
        } else {
            self.ids.extend(ids);
        }
    }
}
