//! What a reviewer leaves on the diff: reviewed marks, and comments on lines.

use super::{DiffScreen, rows::Part};
use crate::{
    domain::{
        change::LineKind,
        decision::comment::{LineAnchor, PlacedComment, Side},
    },
    tui::{messages::Effect, overlay::prompt::Purpose, screens::Reply, view::View},
    workflows::decide::UserAction,
};

impl DiffScreen {
    pub(super) fn mark(&self) -> Option<Reply> {
        let (rows, row) = self.selected()?;
        let hunk = rows.hunk(row)?.id;
        let reviewed = !rows.snapshot.history.decisions.is_reviewed(hunk);
        Some(Reply::Do(Effect::Record(
            rows.snapshot.clone(),
            UserAction::MarkReviewed { hunk, reviewed },
        )))
    }

    pub(super) fn comment(&self, view: &View) -> Reply {
        let asking = view.current().zip(self.line_anchor());
        let asking = asking.filter(|(whole, anchor)| anchor.find(&whole.code.change).is_some());
        match asking {
            Some((whole, anchor)) => Reply::Ask(Purpose::Comment(whole.clone(), anchor)),
            None => Reply::refuse("this is no line of the present change", "move to one first"),
        }
    }

    fn line_anchor(&self) -> Option<LineAnchor> {
        let (rows, row) = self.selected()?;
        let Part::Line(shown) = row.part else { return None };
        let line = &rows.hunk(row)?.lines[shown.line as usize];
        match line.kind {
            // A span's old side is not the base, by whose lines a removed one is known.
            LineKind::Removed if self.span.is_some() => None,
            LineKind::Removed => LineAnchor::new(rows.file(row), Side::Old, line.old_number),
            _ => LineAnchor::new(rows.file(row), Side::New, line.new_number),
        }
    }

    pub(super) fn selected_comment(&self) -> Option<&PlacedComment> {
        let (rows, row) = self.selected()?;
        let Part::Comment(index) = row.part else { return None };
        rows.comments.get(index as usize)
    }

    pub(super) fn uncomment(&self, view: &View) -> Option<Reply> {
        let action = UserAction::Uncomment(self.selected_comment()?.comment.id.clone());
        Some(Reply::Do(Effect::Record(view.current()?.clone(), action)))
    }
}
