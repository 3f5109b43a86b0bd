//! The stretches of the diff in which a reader points at a line.

use std::sync::Arc;

use crate::domain::{
    change::{Change, DiffLine, FileChange, LineKind},
    quiz::question::{Place, Question},
};

/// How many lines around each place are shown.
const AROUND: usize = 8;

/// Lines of one hunk that follow each other.
pub struct Stretch<'a> {
    pub file: &'a Arc<FileChange>,
    /// Its place among the file's hunks.
    pub hunk: usize,
    pub lines: Vec<Listed<'a>>,
}

pub struct Listed<'a> {
    /// Its place among the hunk's lines.
    pub index: usize,
    pub line: &'a DiffLine,
    /// The option that it is, if it may be picked.
    pub option: Option<usize>,
}

/// `change` is the one that the question was set on.
pub fn stretches<'a>(question: &Question, change: &'a Change) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    let is_asked =
        |file: &&Arc<FileChange>| question.places.iter().any(|place| *place.at.file == *file.path);
    for file in change.files.iter().filter(is_asked) {
        for (hunk, own) in file.hunks.iter().enumerate() {
            let listed = own.lines.iter().enumerate().map(|(index, line)| {
                let is_here = |place: &Place| {
                    *place.at.file == *file.path && place.at.line == line.new_number
                };
                Listed {
                    index,
                    line,
                    option: question
                        .places
                        .iter()
                        .position(is_here)
                        .filter(|_| line.kind != LineKind::Removed),
                }
            });
            let places: Vec<_> =
                listed.clone().filter(|one| one.option.is_some()).map(|one| one.index).collect();
            for one in
                listed.filter(|one| places.iter().any(|place| place.abs_diff(one.index) <= AROUND))
            {
                match stretches.last_mut() {
                    Some(Stretch { file: last, hunk: at, lines })
                        if Arc::ptr_eq(last, file)
                            && *at == hunk
                            && lines
                                .last()
                                .is_some_and(|above: &Listed| above.index + 1 == one.index) =>
                    {
                        lines.push(one)
                    }
                    _ => stretches.push(Stretch { file, hunk, lines: vec![one] }),
                }
            }
        }
    }
    stretches
}
