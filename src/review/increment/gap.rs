//! The agent chooses `since`, so it could leave changes out. These are those changes.

use super::{IncrementReader, Start};
use crate::{
    domain::{
        change::{Change, FileChange, Hunk},
        error::Result,
    },
    formats::text,
    review::code::range::Range,
    syntax::secrets,
    system::git::trees::Tree,
};

impl IncrementReader<'_> {
    /// What changed after `earlier` and before `start`, and has not been undone in `present`.
    pub fn gap(&self, earlier: &Start, start: &Start, present: &Tree) -> Result<Change> {
        let (trees, git) = (&self.trees, self.trees.git);
        let (from, to) = (&earlier.tree, &start.tree);
        let reaches_back = match (trees.commit_of(from)?, trees.commit_of(to)?) {
            (first, last) if first == last => start.time <= earlier.time,
            (Some(first), Some(last)) => git.leads_to(last, first),
            (_, last) => last.is_none(),
        };
        if reaches_back {
            return Ok(Change::default());
        }
        let is_own = self.snapshot.code.own_files(git);
        let gap = Range::between(from.clone(), to.clone()).diff(trees, |file| {
            !self.is_record(&file.path)
                && is_own(&file.path)
                && trees.differ_in(from, present, &file.path)
        });
        Ok(gap?.change)
    }

    /// Whether most of the lines that a hunk added are still in its file.
    pub fn still_stands(&self, file: &FileChange, hunk: &Hunk, present: &Tree) -> bool {
        let bytes = self.trees.read(present, &file.path).and_then(Result::ok);
        let text = text::decode_source(&bytes.unwrap_or_default()).unwrap_or_default();
        let text = secrets::mask(&text);
        let added = hunk.added().map(|line| line.text.trim());
        let (kept, gone): (Vec<_>, Vec<_>) = added
            .filter(|line| line.contains(char::is_alphanumeric))
            .partition(|line| text.contains(line));
        kept.len() >= gone.len()
    }
}
