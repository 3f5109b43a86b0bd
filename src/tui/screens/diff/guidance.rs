//! What the Diff screen says about itself: its filter, why it is empty, and which keys to try.

use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    DiffScreen, Focus,
    row::{Filter, RowKind},
    rows::Rows,
};
use crate::{
    domain::spec::trace::Tracing,
    render::view::phrases,
    tui::{
        keymap::{Action, Direction, Motion, ScreenName},
        screens::{Hints, Screen, decision_hints, details},
        view::View,
        widgets::{page::Page, split_above},
    },
};

impl DiffScreen {
    /// Says what the filter lets through, and returns the area that is left.
    pub(super) fn draw_filter(
        &self,
        rows: &Rows,
        view: &View,
        area: Rect,
        buffer: &mut Buffer,
    ) -> Rect {
        let mut page = Page::new(area, &view.theme);
        match (&self.filter, rows.snapshot.code.spec()) {
            (Filter::All, _) => return area,
            (Filter::Untraced, _) => page.heading("Untraced parts", ""),
            (Filter::Unsure, _) => page.heading("Parts whose id is not sure", ""),
            (Filter::Unreviewed, _) => page.heading("Hunks not yet reviewed", ""),
            (Filter::Requirement(id), spec) => {
                match spec.and_then(|spec| Some((spec.requirement(id)?, spec))) {
                    Some((requirement, spec)) => details::requirement(&mut page, requirement, spec),
                    None => page.heading(&format!("{id} is no longer in the spec"), ""),
                }
            }
        }
        let (above, rest) = split_above(
            area,
            (page.height() as u16).min(area.height / 3),
            buffer,
            view.theme.ui.border,
        );
        page.draw(above, buffer);
        rest
    }

    pub(super) fn explain(&self, rows: &Rows, view: &View, area: Rect, buffer: &mut Buffer) {
        let snapshot = &rows.snapshot;
        match &self.filter {
            _ if snapshot.is_loading && snapshot.code.change.files.is_empty() => view.explain_loading(area, buffer),
            _ if snapshot.code.base.is_none() => view.explain(area, buffer, "The change could not be read", |page| {
                snapshot.code.not_read.iter().for_each(|input| page.text(&input.why));
            }),
            Filter::All => view.explain(area, buffer, "No changes", |page| {
                page.text("Commits since the base, and staged, unstaged and untracked files, would be shown here as they are written.");
                page.heading("Looked in", "");
                page.note(&format!("{}; {}", snapshot.places.root, phrases::base_and_spec(snapshot)));
                page.note(&format!("Press {} to compare with another commit.", view.keys.of(Action::Base)));
            }),
            _ => view.explain(area, buffer, "No such hunk", |page| page.note(&format!("Press {} to see every hunk.", view.keys.of(Action::Back)))),
        }
    }

    pub(super) fn useful_keys(&self, view: &View) -> Hints {
        match &self.focus {
            Focus::Picker(picker) if !picker.attaching.is_empty() => {
                vec![(Action::Open, "attach"), (Action::Back, "cancel")]
            }
            Focus::Picker(_) => vec![(Action::Open, "show its parts"), (Action::Back, "back")],
            Focus::Tree => vec![
                (Action::Move(Motion::Down), "next file"),
                (Action::Open, "read it"),
                (Action::Mark, "reviewed"),
            ],
            Focus::Diff if self.selection_start.is_some() => vec![
                (Action::Move(Motion::Down), "select more"),
                (Action::Comment, "comment on these lines"),
                (Action::Back, "cancel"),
            ],
            Focus::Diff if self.selected_comment().is_some() => {
                vec![
                    (Action::Open, "read"),
                    (Action::Undo, "remove"),
                    (Action::SendBack, "send back"),
                ]
            }
            Focus::Diff if self.interval().is_some_and(|shown| shown.start().is_none()) => vec![
                (Action::Commit(Direction::Forward), "next commit"),
                (Action::Commit(Direction::Backward), "previous"),
                (Action::Open, "in the whole change"),
                (Action::Back, "back"),
            ],
            Focus::Diff if self.span.is_some() => vec![
                (Action::Hunk(Direction::Forward), "hunk"),
                (Action::Open, "in the whole change"),
                (Action::Back, "back"),
                (Action::Comment, "comment"),
                (Action::Since, "earlier review"),
            ],
            Focus::Diff if self.all().is_empty() => vec![
                (Action::Filter, "requirements"),
                (Action::Base, "base"),
                (Action::Worktree, "worktree"),
            ],
            Focus::Diff => {
                let on_finding =
                    self.selected().is_some_and(|(_, row)| matches!(row.kind, RowKind::Finding(_)));
                let opens = match on_finding {
                    true => "open",
                    false if self.is_on_move() => "other end",
                    false => "why",
                };
                let is_all_read = view.current().is_some_and(|snapshot| {
                    let (read, all) = snapshot.hunks_read();
                    read == all
                });
                let mut hints = if is_all_read {
                    vec![(Action::Show(ScreenName::Merge), "merge")]
                } else {
                    vec![(Action::Mark, "reviewed"), (Action::MarkAll, "file")]
                };
                let can_undo = self.marks.last.is_some() || self.reversal.is_some();
                hints.extend(can_undo.then_some((Action::Undo, "undo")));
                if self.part_to_confirm().is_some_and(|part| part.tracing.is_unsure()) {
                    hints.extend([(Action::Confirm, "confirm"), (Action::Attach, "correct")]);
                }
                hints.push((Action::Open, opens));
                let fold = if self.layout.folds_moves { "show moved" } else { "fold moved" };
                hints.extend(self.is_in_move().then_some((Action::Fold, fold)));
                hints.extend(decision_hints(self.finding(view)).into_iter().take(1));
                let is_untraced =
                    self.parts_here().iter().any(|part| part.tracing == Tracing::Untraced);
                hints.extend(is_untraced.then_some((Action::Attach, "attach")));
                hints.extend((self.filter != Filter::All).then_some((Action::Back, "all hunks")));
                hints.extend([
                    (Action::Comment, "comment"),
                    (Action::Hunk(Direction::Forward), "hunk"),
                    (Action::Filter, "requirements"),
                    (Action::Select, "select lines"),
                    (Action::Transcript, "transcript"),
                    (Action::SideBySide, "side by side"),
                    (Action::Tree, "files"),
                    (Action::Search, "search"),
                    (Action::Edit, "edit"),
                ]);
                hints
            }
        }
    }
}
