//! A reviewer's comment on a line, which follows that line through later edits.

use std::{cmp::Reverse, sync::Arc};

use serde::{Deserialize, Serialize};

use super::line_context::LineContext;
use crate::domain::{
    change::{Change, FileChange, FileStatus},
    findings::ruling::Justification,
    location::Location,
};

/// A line that the change removes stands only on the old side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

impl Side {
    fn lines(self, file: &FileChange) -> Vec<&str> {
        if self == Self::Old { &file.old_text } else { &file.new_text }.lines().collect()
    }
}

/// A line as it stood when it was commented on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineAnchor {
    pub at: Location,
    pub side: Side,
    pub code: String,
    #[serde(flatten)]
    context: LineContext,
}

impl LineAnchor {
    /// `None` if that side has no such line.
    pub fn new(file: &FileChange, side: Side, line: u32) -> Option<Self> {
        let text = side.lines(file);
        let code = *text.get((line as usize).checked_sub(1)?)?;
        let context = LineContext::take(&text, line, &lines_reading(code, &text));
        Some(Self { at: file.path.at(line), side, code: code.to_owned(), context })
    }

    pub fn file<'a>(&self, change: &'a Change) -> Option<&'a Arc<FileChange>> {
        let was_it = |file: &&Arc<FileChange>| matches!(&file.status, FileStatus::Renamed { from } if **from == *self.at.file);
        let files = || change.files.iter();
        files().find(|file| *file.path == *self.at.file).or_else(|| files().find(was_it))
    }

    /// Where the line stands now. `None` once it has changed, or a removed line is back.
    pub fn find(&self, change: &Change) -> Option<Location> {
        let file = self.file(change)?;
        let text = self.side.lines(file);
        let duplicates = lines_reading(&self.code, &text);
        let rank = |line: &u32| {
            (self.context.likeness(&text, *line), Reverse(line.abs_diff(self.at.line)))
        };
        let line = duplicates.iter().copied().max_by_key(rank)?;
        let is_another = rank(&line).0 == 0 && self.context.may_be_gone(duplicates.len());
        let mut removed = file.hunks.iter().flat_map(|hunk| hunk.removed());
        let is_back = self.side == Side::Old && !removed.any(|gone| gone.old_number == line);
        (!is_another && !is_back).then(|| file.path.at(line))
    }
}

fn lines_reading(code: &str, text: &[&str]) -> Vec<u32> {
    let same = text.iter().zip(1..).filter(|(line, _)| line.trim() == code.trim());
    same.map(|(_, number)| number).collect()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comment {
    pub id: String,
    pub anchor: LineAnchor,
    pub text: Justification,
    pub who: String,
    pub is_sent: bool,
}

/// A comment, and where it stands in the change as it is now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlacedComment {
    pub comment: Comment,
    /// Of an outdated one, where its line was.
    pub at: Location,
    pub is_outdated: bool,
}

impl Comment {
    pub fn placed_in(&self, change: &Change) -> PlacedComment {
        let found = self.anchor.find(change);
        PlacedComment {
            comment: self.clone(),
            is_outdated: found.is_none(),
            at: found.unwrap_or_else(|| self.anchor.at.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    /// Each letter is a line.
    fn followed(then: &str, line: u32, now: &str) -> Option<u32> {
        let change = |letters: &str| {
            let text: String = letters.chars().flat_map(|letter| [letter, '\n']).collect();
            change_of(&[("a.py", "", &text)])
        };
        let anchor = LineAnchor::new(&change(then).files[0], Side::New, line).unwrap();
        anchor.find(&change(now)).map(|at| at.line)
    }

    #[test]
    fn follows_its_own_line_and_never_a_duplicate() {
        assert_eq!(followed("axb", 2, "cdexf"), Some(4));
        assert_eq!(followed("axb", 2, "ayb"), None);
        assert_eq!(followed("axb", 2, "cxdaxb"), Some(5));
        assert_eq!(followed("axbcxd", 5, "cxd"), Some(2));
        assert_eq!(followed("axbcxd", 2, "aybcxd"), None);
    }

    #[test]
    fn one_on_a_removed_line_is_outdated_when_the_line_is_back() {
        let change = |new| change_of(&[("a.py", "a\nx\nb\n", new)]);
        let anchor = LineAnchor::new(&change("a\nb\n").files[0], Side::Old, 2).unwrap();
        assert_eq!(anchor.find(&change("top\na\nb\n")).map(|at| at.line), Some(2));
        assert_eq!(anchor.find(&change("top\na\nx\nb\n")), None);
    }
}
