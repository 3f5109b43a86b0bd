//! Marking hunks as reviewed, and going on to the next that is not.

use super::{
    DiffScreen,
    marks::{Extent, Marks},
    row::{DiffRow, RowKind},
    rows::{Anchor, Rows},
};
use crate::{
    domain::change::HunkId,
    tui::{messages::Effect, screens::Reply},
    workflows::{decide::UserAction, record},
};

impl DiffScreen {
    /// The journal has refused something, so only what it holds counts.
    pub fn forget_marks(&mut self) {
        self.marks = Marks::default();
    }

    /// Marks what is under the cursor and goes on, or takes the mark off if all of it has one.
    pub(super) fn mark(&mut self, extent: Extent) -> Option<Reply> {
        let (rows, row) = self.selected()?;
        if let Err(error) = record::require_person(&rows.snapshot.worktree) {
            return Some(Reply::Refuse(error));
        }
        let mut all = self.hunks_at(rows, row, extent);
        let is_cut = |hunk: &mut HunkId| !self.filter.admits_all_of(*hunk, &rows.snapshot);
        if all.extract_if(.., is_cut).count() > 0 && all.is_empty() {
            return Some(Reply::refuse(
                "the filter hides some of this hunk",
                "show all hunks to mark it",
            ));
        }
        let unread: Vec<_> =
            all.iter().copied().filter(|hunk| !self.marks.is_reviewed(*hunk, rows)).collect();
        if unread.is_empty() {
            return self.record_marks(&all, false);
        }
        let from = rows.anchor(self.cursor.index)?;
        let reply = self.record_marks(&unread, true);
        self.marks.last = Some((unread, from));
        self.go_to_unread(self.cursor.index + 1);
        reply
    }

    /// Takes back what was just marked, and returns there.
    pub(super) fn unmark(&mut self, hunks: &[HunkId], from: &Anchor) -> Option<Reply> {
        if let Some(index) = self.rows.as_ref()?.find(from) {
            self.cursor.scroll_to(index);
        }
        self.record_marks(hunks, false)
    }

    /// To the first unread hunk from row `start` on, around the end if need be.
    pub(super) fn go_to_unread(&mut self, start: usize) {
        let Some(rows) = &self.rows else { return };
        let heads_unread = |&index: &usize| {
            let row = rows.rows[index];
            let is_head = row.kind == RowKind::HunkHeader
                || row.kind == RowKind::FileHeader && rows.folded.contains_key(&row.file);
            let is_unread = |hunk: &HunkId| !self.marks.is_reviewed(*hunk, rows);
            is_head && self.hunks_at(rows, row, Extent::Hunk).iter().any(is_unread)
        };
        if let Some(index) = (start..rows.rows.len()).chain(0..start).find(heads_unread) {
            self.cursor.scroll_to(index);
        }
    }

    /// A folded file counts as one hunk. What the filter hides is left alone.
    fn hunks_at(&self, rows: &Rows, row: DiffRow, extent: Extent) -> Vec<HunkId> {
        match rows.hunk(row) {
            Some(hunk) if extent == Extent::Hunk => vec![hunk.id],
            _ => (rows.file(row).hunks.iter().map(|hunk| hunk.id))
                .filter(|hunk| self.filter.admits(*hunk, &rows.snapshot))
                .collect(),
        }
    }

    fn record_marks(&mut self, hunks: &[HunkId], reviewed: bool) -> Option<Reply> {
        let snapshot = self.rows.as_ref().filter(|_| !hunks.is_empty())?.snapshot.clone();
        self.marks.expect(hunks, reviewed);
        let action = hunks.iter().map(|&hunk| UserAction::MarkReviewed { hunk, reviewed });
        Some(Reply::Do(Effect::Record(snapshot, action.collect())))
    }
}
