//! Runs one rule on small changes.

use std::sync::Arc;

pub use insta::assert_snapshot;

use super::{File, Subject};
pub use crate::{analysis::diff::change_of, domain::change::Change};
use crate::{analysis::testing::described, domain::findings::finding::Finding};

type Check = fn(&Subject) -> Vec<Finding>;

/// A new file, by its path and text.
impl From<(&str, &str)> for Change {
    fn from((path, text): (&str, &str)) -> Self {
        change_of(&[(path, "", text)])
    }
}

/// One file, by its path and its old and new text.
impl From<(&str, &str, &str)> for Change {
    fn from(file: (&str, &str, &str)) -> Self {
        change_of(&[file])
    }
}

/// One file, by its path, its text, and the words of it that give way to others.
pub fn replaced((path, text, from, to): (&str, &str, &str, &str)) -> Change {
    assert!(text.contains(from));
    change_of(&[(path, text, &text.replace(from, to))])
}

fn findings(check: Check, case: impl Into<Change>) -> Vec<Finding> {
    let files: Vec<_> = case.into().files.iter().map(|file| Arc::new(File::of(file))).collect();
    check(&Subject::new(&files))
}

/// The whole findings on each case, for a snapshot. Every case must have one.
pub fn flagged(check: Check, cases: impl IntoIterator<Item: Into<Change>>) -> String {
    let describe = |(case, number)| {
        let found = findings(check, case);
        assert!(!found.is_empty(), "case {number} has no finding");
        assert!(found.iter().all(|finding| finding.hunk.is_some()), "case {number} has no hunk");
        format!("# Case {number}\n{}\n", described(&found))
    };
    cases.into_iter().zip(1..).map(describe).collect()
}

#[track_caller]
pub fn assert_quiet(check: Check, cases: impl IntoIterator<Item: Into<Change>>) {
    for (case, number) in cases.into_iter().zip(1..) {
        assert_eq!(described(&findings(check, case)), "", "case {number}");
    }
}
