//! How a person has chosen to see the diff, and the rows that a hunk's lines then take.

use std::collections::HashMap;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::gutter::{Gutter, PROOF_WIDTH};
use crate::{
    domain::{
        change::{DiffLine, FileChange, Hunk, LineKind},
        path::RepoPath,
    },
    tui::{
        keymap::{Action, Direction},
        widgets::code,
    },
};

const CONTEXT_STEP: u32 = 10;
/// Beyond this a line is minified, and scrolling through it helps nobody.
const MOST_PIECES: usize = 100;

#[derive(Default)]
pub struct Layout {
    pub is_side_by_side: bool,
    pub wraps: bool,
    pub ignores_whitespace: bool,
    /// Only the row that heads each move is left of it.
    pub folds_moves: bool,
    /// In place of the reading order.
    pub is_in_path_order: bool,
    /// Lines on each side of a hunk, beyond its own three.
    pub context: u32,
    /// Whether each file that the person has folded or opened is now folded.
    pub folds: HashMap<RepoPath, bool>,
    /// The columns that the diff was last drawn in.
    pub width: usize,
    pub gutter: Gutter,
    /// Whether a column beside the gutter marks the parts that tests hold.
    pub marks_proof: bool,
}

/// What one row shows of a hunk, by places among its lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shown {
    pub line: u32,
    /// The removed line that shares the row with this added one.
    pub old: Option<u32>,
    /// The two differ only in white space, which is being ignored.
    pub is_respaced: bool,
}

impl Shown {
    pub fn places(self) -> impl Iterator<Item = u32> {
        self.old.into_iter().chain([self.line])
    }

    pub fn lines(self, hunk: &Hunk) -> impl Iterator<Item = &DiffLine> {
        self.places().map(|place| &hunk.lines[place as usize])
    }
}

impl Layout {
    /// Returns whether `action` is about the layout.
    pub fn change(&mut self, action: Action) -> bool {
        match action {
            Action::SideBySide => self.is_side_by_side ^= true,
            Action::Order => self.is_in_path_order ^= true,
            Action::Wrap => self.wraps ^= true,
            Action::Whitespace => self.ignores_whitespace ^= true,
            Action::Context(Direction::Forward) => self.context += CONTEXT_STEP,
            Action::Context(Direction::Backward) => {
                self.context = self.context.saturating_sub(CONTEXT_STEP)
            }
            _ => return false,
        }
        true
    }

    pub fn code_width(&self) -> usize {
        self.width
            .saturating_sub(self.gutter.width() + if self.marks_proof { PROOF_WIDTH } else { 0 })
    }

    /// The width of each version's half, or of the whole.
    pub fn pane(&self) -> usize {
        let width = self.code_width();
        if self.is_side_by_side { width.saturating_sub(1) / 2 } else { width }
    }

    /// The columns of text in each piece of a wrapped line, less two for a wide character at its end.
    pub fn stride(&self, file: &FileChange) -> usize {
        self.pane().saturating_sub(code::gutter_width(file, self.is_side_by_side) + 2).max(1)
    }

    pub fn pieces(&self, file: &FileChange, text: &str) -> u16 {
        if !self.wraps || self.width == 0 {
            return 1;
        }
        let stride = self.stride(file);
        code::columns(text, stride * MOST_PIECES).div_ceil(stride).clamp(1, MOST_PIECES) as u16
    }

    pub fn arrange(&self, hunk: &Hunk) -> Vec<Shown> {
        let alone = |line| Shown { line, old: None, is_respaced: false };
        let (mut rows, mut at) = (Vec::with_capacity(hunk.lines.len()), 0);
        for run in hunk
            .lines
            .chunk_by(|a, b| (a.kind == LineKind::Context) == (b.kind == LineKind::Context))
        {
            let (removed, added) =
                run.split_at(run.partition_point(|line| line.kind == LineKind::Removed));
            let (mut old, mut new) = (at, at + removed.len() as u32);
            let (old_end, new_end) = (new, at + run.len() as u32);
            let same = if self.ignores_whitespace && !removed.is_empty() {
                same_but_for_space(removed, added)
            } else {
                Vec::new()
            };
            let same = same.into_iter().map(|(before, after)| (at + before, old_end + after));
            for (before, after) in same.chain([(old_end, new_end)]) {
                let paired = if self.is_side_by_side { (before - old).min(after - new) } else { 0 };
                rows.extend(
                    (0..paired).map(|step| Shown { old: Some(old + step), ..alone(new + step) }),
                );
                rows.extend((old + paired..before).chain(new + paired..after).map(alone));
                rows.extend((before < old_end).then_some(Shown {
                    line: after,
                    old: Some(before),
                    is_respaced: true,
                }));
                (old, new) = (before + 1, after + 1);
            }
            at = new_end;
        }
        rows
    }
}

/// The places of the removed and added lines that match once white space is left out.
fn same_but_for_space(removed: &[DiffLine], added: &[DiffLine]) -> Vec<(u32, u32)> {
    let squeezed = |line: &DiffLine| line.text.split_whitespace().collect::<String>();
    let mut input = InternedInput::default();
    input.update_before(removed.iter().map(squeezed));
    input.update_after(added.iter().map(squeezed));
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let before = (0..removed.len() as u32).filter(|line| !diff.is_removed(*line));
    before.zip((0..added.len() as u32).filter(|line| !diff.is_added(*line))).collect()
}
