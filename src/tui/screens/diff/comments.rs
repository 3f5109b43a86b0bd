//! Selecting lines, and commenting on them.

use std::ops::RangeInclusive;

use super::{
    DiffScreen,
    row::{DiffRow, RowKind},
    rows::Rows,
};
use crate::{
    domain::{
        change::{DiffLine, LineKind},
        decision::comment::{LineAnchor, PlacedComment, Side},
    },
    tui::{messages::Effect, overlay::prompt::Purpose, screens::Reply, view::View},
    workflows::decide::UserAction,
};

impl DiffScreen {
    /// The rows from where the selection began to the cursor.
    pub(super) fn selection(&self) -> Option<RangeInclusive<usize>> {
        let (start, end) = (self.selection_start?, self.cursor.index);
        Some(start.min(end)..=start.max(end))
    }

    pub(super) fn comment(&mut self, view: &View) -> Reply {
        let chosen = self.selection().unwrap_or(self.cursor.index..=self.cursor.index);
        let chosen = self.all().get(chosen).unwrap_or_default();
        if chosen.first().map(|row| row.file) != chosen.last().map(|row| row.file) {
            return Reply::refuse("the selection spans several files", "a comment stays in one");
        }
        let anchor = self.rows.as_ref().and_then(|rows| anchor(rows, chosen));
        // A span's old side is not the base, by whose lines a removed one is known.
        let anchor = anchor.filter(|anchor| anchor.side == Side::New || self.span.is_none());
        let asking = view.current().zip(anchor);
        match asking.filter(|(whole, anchor)| anchor.find(&whole.code.change).is_some()) {
            Some((whole, anchor)) => {
                self.selection_start = None;
                Reply::Ask(Purpose::Comment(whole.clone(), anchor))
            }
            None => Reply::refuse("this is no line of the present change", "move to one first"),
        }
    }

    pub(super) fn selected_comment(&self) -> Option<&PlacedComment> {
        let (rows, row) = self.selected()?;
        let RowKind::Comment(index) = row.kind else { return None };
        rows.comments.get(index as usize)
    }

    pub(super) fn uncomment(&self, view: &View) -> Option<Reply> {
        let action = UserAction::Uncomment(self.selected_comment()?.comment.id.clone());
        Some(Reply::Do(Effect::Record(view.current()?.clone(), action)))
    }
}

/// The lines of `chosen`, or all that a hunk changes if only its header is. They are taken from the
/// new text, unless they only remove.
fn anchor(rows: &Rows, chosen: &[DiffRow]) -> Option<LineAnchor> {
    let (mut lines, mut outside) = (Vec::<&DiffLine>::new(), Vec::new());
    for row in chosen {
        match (row.kind, rows.hunk(*row)) {
            (RowKind::HunkHeader, Some(hunk)) if chosen.len() == 1 => lines.extend(hunk.changed()),
            (RowKind::Line(shown), Some(hunk)) => lines.push(&hunk.lines[shown.line as usize]),
            (RowKind::Context(number, _), _) => outside.push(number),
            _ => {}
        }
    }
    let has = |kind| lines.iter().any(|line| line.kind == kind);
    let (side, numbers): (_, Vec<_>) = if has(LineKind::Removed) && !has(LineKind::Added) {
        (Side::Old, lines.iter().map(|line| line.old_number).collect())
    } else {
        let kept = lines.iter().filter(|line| line.kind != LineKind::Removed);
        (Side::New, kept.map(|line| line.new_number).chain(outside).collect())
    };
    let range = *numbers.iter().min()?..=*numbers.iter().max()?;
    LineAnchor::new(rows.file(*chosen.first()?), side, range)
}
