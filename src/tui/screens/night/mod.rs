//! Night: one row for each worktree, the brief of one, what needs you elsewhere, and the feed.

mod columns;
mod lines;

use std::path::PathBuf;

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect, Size},
};
use regex::Regex;

use self::{
    columns::{ACTIVITY_BARS, Columns, activity},
    lines::{Item, LABEL_WIDTH, Line},
};
use super::{Hints, Reply, Screen, Target, checks, decision_hints, details, story};
use crate::{
    domain::findings::finding::Finding,
    render::view::{
        brief::{Opens, Section},
        overview, proof,
    },
    tui::{
        keymap::{Action, Direction, ScreenName},
        messages::Effect,
        overlay::Overlay,
        view::View,
        widgets::{cursor::Cursor, page::Page, row::Row, split_beside},
    },
};

/// From this width on, the selection is shown in full beside the list.
const WIDE: u16 = 150;

#[derive(Default)]
pub struct NightScreen {
    lines: Vec<Line>,
    cursor: Cursor,
    /// The worktree whose brief is shown. It follows the rows, and not the lines below them.
    opened: Option<PathBuf>,
    /// Of the list, when it was last drawn.
    size: Size,
}

impl NightScreen {
    fn opens(&self) -> Option<&Opens> {
        match self.lines.get(self.cursor.index)? {
            Line::Brief(item) => Some(&item.line.opens),
            _ => None,
        }
    }

    fn target(&self, view: &View) -> Option<Target> {
        match self.opens() {
            Some(Opens::Finding(id)) => Some(Target::Finding(*id)),
            Some(Opens::Proof) => {
                let (time, _) =
                    view.night.worktree(self.opened.as_ref()?)?.verified.proofs.last()?;
                Some(Target::Check(proof::id(*time)))
            }
            Some(Opens::Merge) => Some(Target::Screen(ScreenName::Merge)),
            Some(Opens::File(path)) => {
                let file = view.night.worktree(self.opened.as_ref()?)?.code.change.file(path)?;
                Some(Target::Line(path.at(file.hunks.first()?.first_changed_line())))
            }
            _ => self.lines.get(self.cursor.index)?.event()?.target.clone(),
        }
    }

    fn open(&mut self, view: &View) -> Reply {
        let Some(root) = self.worktree() else { return Reply::Ignored };
        match (self.opens(), self.target(view)) {
            (_, Some(target)) => Reply::Go(root, target),
            (Some(Opens::Step(step)), _) => Reply::Do(Effect::ReadTranscript(step.clone())),
            (Some(Opens::NotRead), _) => Reply::Open(Overlay::not_read()),
            (Some(Opens::SentReview), _) => Reply::Open(Overlay::sent_review(root)),
            _ if self.is_on_row() && view.night.worktrees.len() > 1 => {
                let first = self.lines.iter().position(|line| matches!(line, Line::Brief(_)));
                self.cursor.index = first.unwrap_or(self.cursor.index);
                Reply::Handled
            }
            _ => Reply::Open(Overlay::sheet("The story of this run", move |page, view| {
                view.night
                    .worktree(&root)
                    .into_iter()
                    .for_each(|snapshot| story::write(page, snapshot, view));
            })),
        }
    }

    fn is_on_row(&self) -> bool {
        matches!(self.lines.get(self.cursor.index), Some(Line::Worktree(_)))
    }

    fn row(&self, index: usize, columns: &Columns, view: &View, width: usize) -> Row {
        let (theme, ui) = (&view.theme, &view.theme.ui);
        let item = Row::item(index == self.cursor.index, theme);
        match &self.lines[index] {
            Line::Gap => Row::new(),
            Line::Heading(title) => Row::new().text(" ").put(title, ui.heading),
            Line::Note(text) => Row::new().text("   ").put(text, ui.muted),
            Line::LastLooked => {
                let time = view.clock.short_or_blank(view.last_looked);
                Row::new()
                    .put("   ╌╌ ", ui.border)
                    .put(format!("↑ since you last looked, {time} "), ui.accent)
                    .put("╌".repeat(12), ui.border)
            }
            Line::Worktree(root) => view.night.worktree(root).map_or(Row::new(), |snapshot| {
                let cells = overview::row(&view.night, snapshot, &view.clock);
                let filled = cells.iter().zip(columns.cells).filter(|(_, width)| *width > 0);
                let row = filled.fold(item, |row, (cell, width)| row.phrase(cell, width, theme));
                let has_room = row.width() + ACTIVITY_BARS < width;
                if has_room { row.put(activity(snapshot, view), ui.accent) } else { row.trimmed() }
            }),
            Line::Removed([verdict, name, outcome]) => item
                .phrase(verdict, columns.cells[0], theme)
                .phrase(name, columns.cells[1], theme)
                .toned(outcome, theme),
            Line::Brief(Item { title, line, .. }) => {
                let row = item.put(format!("{title:0$} ", Section::WIDTH), ui.heading);
                let row = line.label.iter().fold(row, |row, label| {
                    row.phrase(label, label.text.len().max(LABEL_WIDTH), theme)
                });
                row.toned(&line.text, theme)
                    .with_right(Row::new().put(&line.aside, ui.muted), width)
            }
            Line::Continued(indent, text) => {
                let row = if index == self.cursor.index + 1 {
                    Row::new().on(ui.selection)
                } else {
                    Row::new()
                };
                row.padded(*indent).toned(text, theme).clipped(width.saturating_sub(1))
            }
            Line::Event(event) => {
                let row = item.phrase(&event.label, self.label_width(index), theme).cell(
                    view.clock.short_or_blank(event.time),
                    columns.time,
                    ui.muted,
                );
                let row = if view.night.worktrees.len() > 1 {
                    row.cell(&event.name, columns.cells[1].min(width / 7), ui.muted)
                } else {
                    row
                };
                let place = if width >= 100 { event.place.as_str() } else { "" };
                row.text(&event.text).with_right(Row::new().put(place, ui.muted), width)
            }
        }
    }

    /// Each section lines up by itself, so the feed's long labels take no room from the needs.
    fn label_width(&self, index: usize) -> usize {
        let (above, below) = self.lines.split_at(index);
        let in_section = |line: &&Line| !matches!(line, Line::Heading(_));
        let section =
            above.iter().rev().take_while(in_section).chain(below.iter().take_while(in_section));
        section.filter_map(Line::event).map(|event| event.label.text.len()).max().unwrap_or(0)
    }

    fn preview(&self, page: &mut Page, view: &View) {
        let Some(snapshot) = self.worktree().and_then(|root| view.night.worktree(&root)) else {
            return;
        };
        match (self.finding(view), self.target(view)) {
            (Some(finding), _) => details::finding(page, finding, snapshot, view),
            (None, Some(Target::Check(id))) => checks::describe(page, id, None, snapshot, view),
            _ => story::write(page, snapshot, view),
        }
    }
}

impl Screen for NightScreen {
    fn sync(&mut self, view: &View) {
        let current = view.current().map(|snapshot| &snapshot.worktree.root);
        let selected = self
            .lines
            .get(self.cursor.index)
            .and_then(Line::key)
            .filter(|(root, _)| Some(*root) == current);
        if selected.is_none_or(|(_, line)| line.is_none()) {
            self.opened = current.cloned();
        }
        let opened =
            self.opened.as_ref().and_then(|root| view.night.worktree(root)).or(view.current());
        let lines = lines::all(view, opened.map(|snapshot| &**snapshot), self.size);
        let wanted = selected.or(current.map(|root| (root, None)));
        let found = lines.iter().position(|line| line.key().is_some() && line.key() == wanted);
        // A need that was met leaves the cursor on the next one, or else on its worktree.
        let found = found.or_else(|| match lines.get(self.cursor.index) {
            Some(Line::Event(_) | Line::Brief(_)) if selected.is_some() => None,
            _ => lines.iter().position(|line| line.key() == current.map(|root| (root, None))),
        });
        self.cursor.restore_keeping_top(found, lines.len(), |index| lines[index].key().is_some());
        self.lines = lines;
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        match action {
            Action::Move(motion) => {
                self.cursor.apply_motion(motion, self.lines.len(), |index| {
                    self.lines[index].key().is_some()
                });
                Reply::Handled
            }
            Action::Open => self.open(view),
            _ => Reply::Ignored,
        }
    }

    fn draw(&mut self, view: &View, mut area: Rect, buffer: &mut Buffer) {
        if area.width >= WIDE {
            let (list, side) = split_beside(
                area,
                (area.width * 2 / 5).min(area.width - 96),
                buffer,
                view.theme.ui.border,
            );
            let mut page = Page::new(side, &view.theme);
            self.preview(&mut page, view);
            page.draw(side, buffer);
            area = list;
        }
        let has_moved_on = self.is_on_row() && self.worktree() != self.opened;
        if std::mem::replace(&mut self.size, area.as_size()) != self.size || has_moved_on {
            self.sync(view);
        }
        let window = self.cursor.window(area, self.lines.len());
        let columns = Columns::of(view, &self.lines, area.width.into());
        for (line, index) in window.enumerate() {
            self.row(index, &columns, view, area.width.into()).draw(area, line, buffer);
        }
    }

    fn hints(&self, view: &View) -> Hints {
        let open = match self.opens() {
            None if self.is_on_row() && view.night.worktrees.len() > 1 => "brief",
            Some(Opens::Story) => "story",
            None if self.target(view).is_none() => "story",
            _ => "open",
        };
        let open = (Action::Open, open);
        [open]
            .into_iter()
            .chain(decision_hints(self.finding(view)))
            .chain(self.step(view).map(|_| (Action::Transcript, "transcript")))
            .chain([(Action::Search, "search")])
            .collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.cursor.point(at, self.lines.len(), |index| self.lines[index].key().is_some());
    }

    fn seek(&mut self, query: &Regex, direction: Direction, view: &View) -> bool {
        self.cursor.seek(direction, self.lines.len(), |index| match &self.lines[index] {
            Line::Event(event) => query.is_match(&event.text) || query.is_match(&event.place),
            Line::Brief(item) => query.is_match(&item.line.text.text),
            Line::Worktree(root) => {
                view.night.worktree(root).is_some_and(|found| query.is_match(&found.name()))
            }
            _ => false,
        })
    }

    fn worktree(&self) -> Option<PathBuf> {
        Some(self.lines.get(self.cursor.index)?.key()?.0.clone())
    }

    fn finding<'v>(&self, view: &'v View) -> Option<&'v Finding> {
        let Target::Finding(id) = self.target(view)? else { return None };
        view.night.worktree(&self.worktree()?)?.finding(id)
    }
}
