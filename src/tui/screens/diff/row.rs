//! One row of the continuous diff, and the filter that says which hunks and parts get rows.

use super::layout::Shown;
use crate::{
    domain::{
        change::{DiffLine, FileChange, HunkId, LineKind},
        decision::comment::{PlacedComment, Side},
        spec::{
            requirement::RequirementId,
            trace::{Part, Tracing},
        },
    },
    review::snapshot::Snapshot,
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    Untraced,
    Unsure,
    Unreviewed,
    Requirement(RequirementId),
}

impl Filter {
    pub fn admits(&self, hunk: HunkId, snapshot: &Snapshot) -> bool {
        match self {
            Self::All => true,
            Self::Unreviewed => !snapshot.history.decisions.is_reviewed(hunk),
            _ => snapshot.code.tracings.parts(hunk).iter().any(|part| self.admits_part(part)),
        }
    }

    pub fn requirement(&self) -> Option<&RequirementId> {
        if let Self::Requirement(id) = self { Some(id) } else { None }
    }

    pub fn admits_part(&self, part: &Part) -> bool {
        match self {
            Self::All | Self::Unreviewed => true,
            Self::Untraced => part.tracing == Tracing::Untraced,
            Self::Unsure => part.tracing.is_unsure(),
            Self::Requirement(id) => part.tracing.serves(id),
        }
    }

    pub fn admits_all_of(&self, hunk: HunkId, snapshot: &Snapshot) -> bool {
        let mut parts = snapshot.code.tracings.parts(hunk).iter();
        self.admits(hunk, snapshot) && parts.all(|part| self.admits_part(part))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    FileHeader,
    HunkHeader,
    /// Heads a part, by the place of its first line in the hunk.
    PartHeader(u32),
    /// Stands for parts that the filter hides: the place of their first line, and how many rows they have.
    Hidden(u32, u32),
    /// By its place among the snapshot's findings.
    Finding(u32),
    /// Says which test holds a part, by its place among the proof's parts.
    Held(u32),
    /// Heads moved code, by the place of its first line in the hunk.
    Move(u32),
    Line(Shown),
    /// A line of the new text outside any hunk: its number, and the byte at which it starts.
    Context(u32, u32),
    /// By its place among the comments of the rows.
    Comment(u32),
    /// The blank line before the next file.
    Gap,
}

/// Indices, not references: there can be a few hundred thousand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DiffRow {
    pub file: u32,
    pub hunk: u32,
    pub kind: RowKind,
    /// Which piece of a wrapped line.
    pub piece: u16,
}

impl DiffRow {
    /// Whether it shows a line that the comment is on. Both are of `file`.
    pub fn is_under(self, placed: &PlacedComment, file: &FileChange) -> bool {
        match self.kind {
            RowKind::Line(shown) => {
                shown.lines(&file.hunks[self.hunk as usize]).any(|line| is_on(placed, line))
            }
            RowKind::Context(number, _) => placed.covers(Side::New, number),
            _ => false,
        }
    }
}

pub fn is_on(placed: &PlacedComment, line: &DiffLine) -> bool {
    line.kind != LineKind::Added && placed.covers(Side::Old, line.old_number)
        || line.kind != LineKind::Removed && placed.covers(Side::New, line.new_number)
}

/// The line of the new text that starts at byte `at`.
pub fn line_from(file: &FileChange, at: u32) -> &str {
    file.new_text[at as usize..].lines().next().unwrap_or_default()
}
