//! Diff: a file tree, and one continuous diff with each part's requirement and each hunk's findings.

mod build;
mod comments;
mod draw;
mod guidance;
mod gutter;
mod history;
mod layout;
mod marking;
mod marks;
mod requirements;
mod row;
mod rows;
mod span;
mod tracing;
mod tree;

use std::sync::Arc;

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use self::{
    gutter::Gutter,
    layout::Layout,
    marks::{Extent, Marks},
    requirements::Picker,
    row::{DiffRow, Filter, RowKind, line_from},
    rows::Rows,
    span::SpanView,
    tree::Tree,
};
use super::{Hints, Reply, Screen, Target, attaching::Reversal};
use crate::{
    domain::{
        decision::comment::Side, error::Error, findings::finding::Finding, location::Location,
    },
    render::view::phrases::{self, Phrase},
    review::snapshot::Snapshot,
    tui::{
        keymap::{Action, Direction, Motion},
        overlay::Overlay,
        view::View,
        widgets::{cursor::Cursor, row::Row, split_beside},
    },
    workflows::decide::select,
};

/// From this width on, the tree is always shown; side by side, from twice this.
const WIDE: u16 = 110;
const SIDEWAYS_STEP: usize = 8;

#[derive(Default)]
enum Focus {
    #[default]
    Diff,
    Tree,
    Picker(Picker),
}

#[derive(Default)]
pub struct DiffScreen {
    /// The worktree as it was at the last sync.
    whole: Option<Arc<Snapshot>>,
    span: Option<SpanView>,
    rows: Option<Rows>,
    filter: Filter,
    layout: Layout,
    cursor: Cursor,
    /// The row at which a selection of lines began.
    selection_start: Option<usize>,
    marks: Marks,
    /// Of what the last key attached.
    reversal: Option<Reversal>,
    shift: usize,
    tree: Tree,
    focus: Focus,
}

impl DiffScreen {
    pub fn reveal(&mut self, location: &Location, view: &View) {
        self.reset(None, view);
        let folded = self.rows.as_ref().and_then(|rows| {
            rows.at(location)
                .map(|index| rows.rows[index])
                .filter(|row| rows.folded.contains_key(&row.file))
        });
        if let Some(header) = folded {
            self.fold(header, view);
        }
        if let Some(index) = self.rows.as_ref().and_then(|rows| rows.at(location)) {
            self.cursor.scroll_to(index.saturating_sub(4));
            self.cursor.index = index;
        }
    }

    /// Shows the whole change, from its first unread hunk.
    pub fn reveal_unread(&mut self, view: &View) {
        self.reset(None, view);
        self.go_to_unread(0);
    }

    /// Shows all of `span`, or of the whole change, from the top.
    fn reset(&mut self, span: Option<SpanView>, view: &View) {
        (self.focus, self.shift, self.span) = (Focus::Diff, 0, span);
        self.show_only(Filter::All, view);
    }

    fn all(&self) -> &[DiffRow] {
        self.rows.as_ref().map_or(&[], |rows| &rows.rows)
    }

    fn selected(&self) -> Option<(&Rows, DiffRow)> {
        Some((self.rows.as_ref()?, *self.all().get(self.cursor.index)?))
    }

    fn is_on_move(&self) -> bool {
        self.selected().is_some_and(|(_, row)| matches!(row.kind, RowKind::Move(_)))
    }

    fn is_in_move(&self) -> bool {
        self.selected().is_some_and(|(rows, row)| rows.is_moved(row))
    }

    fn show_only(&mut self, filter: Filter, view: &View) {
        (self.filter, self.selection_start) = (filter, None);
        self.rebuild(view);
        self.cursor.scroll_to(0);
    }

    fn rebuild(&mut self, view: &View) {
        self.whole = view.current().cloned();
        self.whole.iter().for_each(|whole| self.marks.settle(&whole.history.decisions));
        self.rows = self.whole.as_ref().and_then(|whole| {
            let mut comments = select::comments(whole);
            let mut shown = whole.clone();
            if let Some(span) = &self.span {
                shown = span.snapshot(whole)?;
                comments.retain(|placed| {
                    span.interval.runs_to_now()
                        && (placed.is_outdated || placed.comment.anchor.side == Side::New)
                });
            }
            self.layout.gutter = Gutter::of(&shown.code);
            self.layout.marks_proof = !shown.verified.parts().is_empty();
            Some(Rows::new(shown, &self.filter, &self.layout, comments))
        });
        self.rows.iter().for_each(|rows| self.tree.rebuild(rows, self.layout.is_in_path_order));
    }

    /// The cursor and the selection stay on what they were on.
    fn refresh(&mut self, view: &View) {
        let anchors = [Some(self.cursor.index), self.selection_start]
            .map(|index| self.rows.as_ref()?.anchor(index?));
        self.rebuild(view);
        let Some(rows) = &self.rows else { return };
        let [found, start] = anchors.map(|anchor| rows.find(&anchor?));
        self.selection_start = start;
        self.cursor.restore(found, rows.rows.len(), |index| rows.rows[index].kind != RowKind::Gap);
    }

    fn fold(&mut self, row: DiffRow, view: &View) {
        let Some(rows) = &self.rows else { return };
        self.layout.folds.insert(rows.file(row).path.clone(), !rows.folded.contains_key(&row.file));
        self.refresh(view);
    }

    /// Folds or opens all moved code. The cursor goes to the row that stays.
    fn fold_moves(&mut self, view: &View) {
        if !self.is_on_move() {
            let above = &self.all()[..self.cursor.index];
            let head = above.iter().rposition(|row| matches!(row.kind, RowKind::Move(_)));
            head.into_iter().for_each(|index| self.cursor.scroll_to(index));
        }
        self.layout.folds_moves ^= true;
        self.refresh(view);
    }

    /// The hunk as a patch, or the name of a file that shows none.
    fn copy(&self) -> Option<Reply> {
        let (rows, row) = self.selected()?;
        let path = &rows.file(row).path;
        let Some(hunk) = rows.hunk(row).filter(|_| row.kind != RowKind::FileHeader) else {
            return Some(Reply::Copy("the file's name", path.to_string()));
        };
        let lines: String = phrases::hunk_lines(hunk).map(|line| line + "\n").collect();
        Some(Reply::Copy(
            "the hunk",
            format!("--- a/{path}\n+++ b/{path}\n{}\n{lines}", draw::range(hunk)),
        ))
    }

    /// Where a filter cuts a hunk up, each piece is a stop between hunks.
    fn jump(&mut self, direction: Direction, kind: RowKind) {
        let (rows, at) = (self.all(), self.cursor.index);
        let is_stop = |&index: &usize| match rows[..=index] {
            [.., above, DiffRow { kind: RowKind::PartHeader(_), .. }] => {
                kind == RowKind::HunkHeader && matches!(above.kind, RowKind::Hidden(..))
            }
            _ => rows[index].kind == kind,
        };
        let found = match direction {
            Direction::Forward => (at + 1..rows.len()).find(is_stop),
            Direction::Backward => (0..at.min(rows.len())).rfind(is_stop),
        };
        found.into_iter().for_each(|index| self.cursor.scroll_to(index));
    }

    fn apply_motion(&mut self, motion: Motion) {
        let rows = self.rows.as_ref().map_or(&[][..], |rows| &rows.rows);
        match (&mut self.focus, motion) {
            (Focus::Picker(picker), _) => {
                picker.cursor.apply_motion(motion, picker.length(), |_| true)
            }
            (Focus::Diff, _) => self
                .cursor
                .apply_motion(motion, rows.len(), |index| rows[index].kind != RowKind::Gap),
            (Focus::Tree, _) => {
                self.cursor.apply_motion(motion, rows.len(), |index| {
                    rows[index].kind == RowKind::FileHeader
                });
                self.cursor.scroll_to(self.cursor.index);
            }
        }
    }

    /// From the head of moved code to its other end.
    fn follow_move(&mut self, view: &View) {
        let Some((rows, row)) = self.selected() else { return };
        let Some(block) = rows.block(row).cloned() else { return };
        if rows.other_end(&block).is_none() {
            self.layout.folds.insert((*block.other_end.file).into(), false);
            self.show_only(Filter::All, view);
        }
        if let Some(index) = self.rows.as_ref().and_then(|rows| rows.other_end(&block)) {
            self.cursor.scroll_to(index);
        }
    }

    fn open(&self) -> Option<Reply> {
        let (rows, row) = self.selected()?;
        let root = rows.snapshot.worktree.root.clone();
        if let Some(placed) = self.selected_comment() {
            let (title, comment) =
                (format!("Comment on {}", placed.place()), placed.comment.clone());
            return Some(Reply::Open(Overlay::sheet(title, move |page, _| {
                page.quote(&comment.anchor.code().join("\n"));
                page.heading(&comment.who, &comment.id);
                page.text(comment.text.as_str());
            })));
        }
        if self.span.is_some() {
            return Some(Reply::Go(root, Target::Line(rows.location(row))));
        }
        if let RowKind::Finding(index) = row.kind {
            return Some(Reply::Go(
                root,
                Target::Finding(rows.snapshot.findings[index as usize].id),
            ));
        }
        self.explanation()
    }
}

impl Screen for DiffScreen {
    fn sync(&mut self, view: &View) {
        match self.whole.as_ref().zip(view.current()) {
            Some((old, new)) if Arc::ptr_eq(old, new) => {}
            // The first files of a large change are not the first to read.
            Some((old, _)) if old.is_loading && self.cursor.index == 0 => {
                self.show_only(Filter::All, view)
            }
            Some((old, new)) if old.worktree.root == new.worktree.root => self.refresh(view),
            _ => {
                self.layout.folds.clear();
                self.forget_marks();
                self.reset(None, view);
            }
        }
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        let (just_marked, reversal) = (self.marks.last.take(), self.reversal.take());
        match (action, &self.focus) {
            (Action::Move(motion), _) => self.apply_motion(motion),
            (Action::Open, Focus::Picker(_)) => return self.pick(view),
            (Action::Back | Action::Filter, Focus::Picker(_))
            | (Action::Back | Action::Open | Action::Tree, Focus::Tree) => self.focus = Focus::Diff,
            (_, Focus::Picker(_)) => return Reply::Ignored,
            (Action::Filter | Action::Mark | Action::MarkAll, _) if view.is_loading() => {
                return Reply::still_reading();
            }
            (
                Action::Filter | Action::Attach | Action::Confirm | Action::Mark | Action::MarkAll,
                _,
            ) if self.span.is_some() => {
                let next_step =
                    format!("press {} to see this line there", view.keys.of(Action::Open));
                return Reply::Refuse(Error::usage("that works on the whole change", next_step));
            }
            _ if self.layout.change(action) => self.refresh(view),
            (Action::Fold, _) if self.is_in_move() => self.fold_moves(view),
            (Action::Fold | Action::Open, _)
                if let Some((rows, row)) = self.selected()
                    && (action == Action::Fold || rows.folded.contains_key(&row.file)) =>
            {
                self.fold(row, view)
            }
            (Action::Commit(direction), _) => return self.step_through_commits(direction, view),
            (Action::Export, _) => return self.copy().unwrap_or(Reply::Handled),
            (Action::Comment, _) => return self.comment(view),
            (Action::Select | Action::Back, _) if self.selection_start.is_some() => {
                self.selection_start = None
            }
            (Action::Select, _) => {
                self.selection_start = self.selected().map(|_| self.cursor.index)
            }
            (Action::Undo, _) if let Some((hunks, from)) = just_marked => {
                return self.unmark(&hunks, &from).unwrap_or(Reply::Handled);
            }
            (Action::Undo, _) if let Some(reversal) = reversal => return reversal.reply(),
            (Action::Undo, _) => return self.uncomment(view).unwrap_or(Reply::Ignored),
            (Action::Filter, _) => {
                self.focus = view.current().map_or(Focus::Diff, |snapshot| {
                    Focus::Picker(Picker::new(snapshot, &self.filter))
                })
            }
            (Action::Attach, _) => {
                self.focus = self.attaching(view).map_or(Focus::Diff, Focus::Picker)
            }
            (Action::Confirm, _) => return self.confirm(view),
            (Action::NextUntraced, _) => return self.go_to_untraced(),
            (Action::Tree, _) => self.focus = Focus::Tree,
            (Action::Back, _) if self.filter != Filter::All => self.show_only(Filter::All, view),
            (Action::Hunk(direction), _) => self.jump(direction, RowKind::HunkHeader),
            (Action::File(direction), _) => self.jump(direction, RowKind::FileHeader),
            (Action::Sideways(Direction::Forward), _) => self.shift += SIDEWAYS_STEP,
            (Action::Sideways(Direction::Backward), _) => {
                self.shift = self.shift.saturating_sub(SIDEWAYS_STEP)
            }
            (Action::Open, _) if self.is_on_move() => self.follow_move(view),
            (Action::Open, _) => return self.open().unwrap_or(Reply::Handled),
            (Action::Mark, Focus::Diff) => {
                return self.mark(Extent::Hunk).unwrap_or(Reply::Handled);
            }
            (Action::Mark | Action::MarkAll, _) => {
                return self.mark(Extent::File).unwrap_or(Reply::Handled);
            }
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let area = self.draw_banner(view, area, buffer);
        if let Some(span) = self.span.as_ref().filter(|_| self.all().is_empty()) {
            return span.explain(view, area, buffer);
        }
        let Some(rows) = &self.rows else { return };
        if let Focus::Picker(picker) = &mut self.focus {
            return picker.draw(&rows.snapshot, view, area, buffer);
        }
        let mut area = self.draw_filter(rows, view, area, buffer);
        if rows.rows.is_empty() {
            return self.explain(rows, view, area, buffer);
        }
        let (ui, in_tree) = (&view.theme.ui, matches!(self.focus, Focus::Tree));
        let mut side = Rect::default();
        if area.width >= WIDE * (1 + u16::from(self.layout.is_side_by_side)) || in_tree {
            let tree_width = (area.width / 4).clamp(30, 44).min(area.width);
            (side, area) = split_beside(
                area,
                area.width - tree_width,
                buffer,
                if in_tree { ui.accent } else { ui.border },
            );
        }
        self.tree.draw(rows, self.cursor.index, view, side, buffer);
        // The first column is the cursor's.
        let width = usize::from(area.width).saturating_sub(1);
        if std::mem::replace(&mut self.layout.width, width) != width && self.layout.wraps {
            self.refresh(view);
        }
        let Some(rows) = &self.rows else { return };
        let mut above = None;
        for (line, index) in self.cursor.window(area, rows.rows.len()).enumerate() {
            let (row, is_selected) = (rows.rows[index], index == self.cursor.index);
            // The top line names the file that has scrolled past.
            let is_title = line == 0 && !is_selected && row.kind != RowKind::Gap;
            let drawn = if is_title {
                draw::title(rows, row, &self.layout, view)
            } else {
                draw::row(rows, row, above.replace(row), &self.layout, self.shift, view)
            };
            let is_chosen = !is_title && self.selection().is_some_and(|all| all.contains(&index));
            let mark = match is_selected {
                true => "▸",
                false if is_chosen || !is_title && rows.is_commented(row) => "│",
                false => " ",
            };
            let drawn = Row::new().put(mark, ui.accent).then(drawn);
            if is_selected || is_chosen { drawn.on(ui.selection) } else { drawn }
                .draw(area, line, buffer);
        }
    }

    fn hints(&self, view: &View) -> Hints {
        self.useful_keys(view)
    }

    fn progress(&self, view: &View) -> Option<Phrase> {
        phrases::hunks_read(view.current().filter(|_| self.span.is_none())?)
    }

    fn point(&mut self, at: Position, _: &View) {
        let rows = self.rows.as_ref().map_or(&[][..], |rows| &rows.rows);
        if let Focus::Picker(picker) = &mut self.focus {
            picker.cursor.point(at, picker.length(), |_| true);
        } else if let Some(header) = self.tree.point(at) {
            self.cursor.scroll_to(header);
        } else if self.cursor.point(at, rows.len(), |index| rows[index].kind != RowKind::Gap) {
            self.focus = Focus::Diff;
        }
    }

    fn seek(&mut self, query: &Regex, direction: Direction, _: &View) -> bool {
        let Some(rows) = &self.rows else { return false };
        self.focus = Focus::Diff;
        self.cursor.seek(direction, rows.rows.len(), |index| {
            let row = rows.rows[index];
            match (row.kind, rows.hunk(row)) {
                (RowKind::FileHeader, _) => query.is_match(&rows.file(row).path),
                (RowKind::Comment(index), _) => {
                    query.is_match(rows.comments[index as usize].comment.text.as_str())
                }
                _ if row.piece > 0 => false,
                (RowKind::Line(shown), Some(hunk)) => {
                    shown.lines(hunk).any(|line| query.is_match(&line.text))
                }
                (RowKind::Context(_, at), _) => query.is_match(line_from(rows.file(row), at)),
                _ => false,
            }
        })
    }

    /// The one under the cursor, else the most severe of the cursor's hunk.
    fn finding<'v>(&self, view: &'v View) -> Option<&'v Finding> {
        let (rows, row) = self.selected().filter(|_| !matches!(self.focus, Focus::Picker(_)))?;
        let findings = &view.current().filter(|_| self.span.is_none())?.findings;
        match row.kind {
            RowKind::Finding(index) => findings.get(index as usize),
            RowKind::FileHeader | RowKind::Comment(_) => None,
            _ => findings.iter().find(|finding| {
                finding.hunk.is_some() && finding.hunk == rows.hunk(row).map(|hunk| hunk.id)
            }),
        }
    }

    fn step(&self, _: &View) -> Option<Location> {
        let (rows, row) = self.selected()?;
        Some(rows.snapshot.agent.as_ref()?.authors.get(&rows.hunk(row)?.id)?.step.clone())
    }

    fn location(&self, _: &View) -> Option<Location> {
        self.selected().map(|(rows, row)| rows.location(row))
    }
}
