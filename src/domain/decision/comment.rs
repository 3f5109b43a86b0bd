//! A reviewer's comment on a line or a range of lines, which follows them through later edits.

use std::{cmp::Reverse, ops::RangeInclusive, sync::Arc};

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

/// Lines as they stood when they were commented on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineAnchor {
    /// Of the first line.
    pub at: Location,
    pub side: Side,
    /// The first line, and those of a range that follow it.
    code: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rest: Vec<String>,
    #[serde(flatten)]
    context: LineContext,
}

impl LineAnchor {
    /// `None` unless that side has all of `lines`.
    pub fn new(file: &FileChange, side: Side, lines: RangeInclusive<u32>) -> Option<Self> {
        let (text, (first, last)) = (side.lines(file), lines.into_inner());
        let chosen = text.get((first as usize).checked_sub(1)?..last as usize)?;
        let (code, rest) = chosen.split_first()?;
        Some(Self {
            at: file.path.at(first),
            side,
            code: (*code).to_owned(),
            rest: rest.iter().map(|line| (*line).to_owned()).collect(),
            context: LineContext::take(&text, first, &places_reading(chosen, &text)),
        })
    }

    pub fn code(&self) -> Vec<&str> {
        [&self.code].into_iter().chain(&self.rest).map(String::as_str).collect()
    }

    /// Its lines, if they begin at `first`.
    fn lines_from(&self, first: u32) -> RangeInclusive<u32> {
        first..=first + self.rest.len() as u32
    }

    /// "cart.py:4" or "cart.py:4-9"
    pub fn place(&self) -> String {
        format!("{}:{}", self.at.file, numbers(self.lines_from(self.at.line)))
    }

    pub fn file<'a>(&self, change: &'a Change) -> Option<&'a Arc<FileChange>> {
        let was_it = |file: &&Arc<FileChange>| matches!(&file.status, FileStatus::Renamed { from } if **from == *self.at.file);
        let files = || change.files.iter();
        files().find(|file| *file.path == *self.at.file).or_else(|| files().find(was_it))
    }

    /// Where the lines begin now. `None` once one has changed, or the removed ones are back.
    pub fn find(&self, change: &Change) -> Option<Location> {
        let file = self.file(change)?;
        let text = self.side.lines(file);
        let duplicates = places_reading(&self.code(), &text);
        let rank = |line: &u32| {
            (self.context.likeness(&text, *line), Reverse(line.abs_diff(self.at.line)))
        };
        let line = duplicates.iter().copied().max_by_key(rank)?;
        let is_another = rank(&line).0 == 0 && self.context.may_be_gone(duplicates.len());
        let mut removed = file.hunks.iter().flat_map(|hunk| hunk.removed());
        let lines = self.lines_from(line);
        let is_back =
            self.side == Side::Old && !removed.any(|gone| lines.contains(&gone.old_number));
        (!is_another && !is_back).then(|| file.path.at(line))
    }
}

/// The lines of `text` at which `code` begins, however it is indented.
fn places_reading(code: &[&str], text: &[&str]) -> Vec<u32> {
    let is_same = |lines: &[&str]| lines.iter().zip(code).all(|(a, b)| a.trim() == b.trim());
    let same = text.windows(code.len()).zip(1..).filter(|(lines, _)| is_same(lines));
    same.map(|(_, number)| number).collect()
}

/// "4" or "4-9"
pub fn numbers(lines: RangeInclusive<u32>) -> String {
    match lines.into_inner() {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    }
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
    /// Of its first line. Of an outdated one, where that was.
    pub at: Location,
    pub is_outdated: bool,
}

impl PlacedComment {
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.comment.anchor.lines_from(self.at.line)
    }

    /// "cart.py:4" or "cart.py:4-9"
    pub fn place(&self) -> String {
        format!("{}:{}", self.at.file, numbers(self.lines()))
    }

    pub fn covers(&self, side: Side, line: u32) -> bool {
        !self.is_outdated && self.comment.anchor.side == side && self.lines().contains(&line)
    }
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
        range_followed(then, line..=line, now)
    }

    fn range_followed(then: &str, lines: RangeInclusive<u32>, now: &str) -> Option<u32> {
        let change = |letters: &str| {
            let text: String = letters.chars().flat_map(|letter| [letter, '\n']).collect();
            change_of(&[("a.py", "", &text)])
        };
        let anchor = LineAnchor::new(&change(then).files[0], Side::New, lines).unwrap();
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
    fn a_range_moves_as_one_and_is_outdated_by_an_edit_to_any_of_its_lines() {
        assert_eq!(range_followed("axyzb", 2..=4, "xcaxyzb"), Some(4));
        for edited in ["axyqb", "axqyzb", "axzb", "ax"] {
            assert_eq!(range_followed("axyzb", 2..=4, edited), None, "{edited}");
        }
        assert_eq!(range_followed("axybcxyd", 6..=7, "cxyd"), Some(2));
    }

    #[test]
    fn one_that_was_stored_without_a_range_is_on_one_line_and_is_stored_the_same_again() {
        let stored =
            r#"{"at":{"file":"a.py","line":2},"side":"new","code":"x","marks":[],"among":1}"#;
        let anchor: LineAnchor = serde_json::from_str(stored).unwrap();
        assert_eq!(anchor.place(), "a.py:2");
        assert_eq!(serde_json::to_string(&anchor).unwrap(), stored);
    }

    #[test]
    fn one_on_a_removed_line_is_outdated_when_the_line_is_back() {
        let change = |new| change_of(&[("a.py", "a\nx\nb\n", new)]);
        let anchor = LineAnchor::new(&change("a\nb\n").files[0], Side::Old, 2..=2).unwrap();
        assert_eq!(anchor.find(&change("top\na\nb\n")).map(|at| at.line), Some(2));
        assert_eq!(anchor.find(&change("top\na\nx\nb\n")), None);
    }
}
