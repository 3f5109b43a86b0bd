//! A list, and the selected item in full: beside it where there is room, else below it.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};

use super::{cursor::Cursor, page::Scroll, split_above, split_beside};
use crate::{
    render::style::theme::Theme,
    tui::{
        keymap::{Action, Direction},
        screens::Reply,
    },
};

const WIDE: u16 = 120;

#[derive(Debug, Default)]
pub struct MasterDetail {
    pub cursor: Cursor,
    pub scroll: Scroll,
    /// Whether the keys scroll the detail, which then has a narrow screen to itself.
    is_open: bool,
}

impl MasterDetail {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn open(&mut self, index: usize) {
        (self.cursor.index, self.scroll, self.is_open) = (index, Scroll::default(), true);
    }

    fn close(&mut self) {
        (self.scroll, self.is_open) = (Scroll::default(), false);
    }

    pub fn act(
        &mut self,
        action: Action,
        length: usize,
        can_select: impl Fn(usize) -> bool,
    ) -> Reply {
        match action {
            Action::Move(motion) if self.is_open => self.scroll.apply_motion(motion),
            Action::Move(motion) => self.cursor.apply_motion(motion, length, can_select),
            Action::Open => self.is_open = length > 0,
            Action::Back if self.is_open => self.close(),
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    /// `is_same` says that `found` is the item that was selected before.
    pub fn restore(
        &mut self,
        found: Option<usize>,
        is_same: bool,
        length: usize,
        can_select: impl Fn(usize) -> bool,
    ) {
        if found.is_none() || !is_same {
            self.close();
        }
        self.cursor.restore_keeping_top(found, length, can_select);
    }

    pub fn point(&mut self, at: Position, length: usize, can_select: impl Fn(usize) -> bool) {
        if self.cursor.point(at, length, can_select) {
            self.close();
        }
    }

    pub fn seek(
        &mut self,
        direction: Direction,
        length: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> bool {
        self.close();
        self.cursor.seek(direction, length, is_wanted)
    }

    /// As [`seek`](Self::seek) forwards, but a detail that is open stays open.
    pub fn advance(&mut self, length: usize, is_wanted: impl Fn(usize) -> bool) {
        if self.cursor.seek(Direction::Forward, length, is_wanted) {
            self.scroll = Scroll::default();
        }
    }

    /// The areas of the list, which has `rows` rows, and of the detail.
    pub fn split(
        &self,
        area: Rect,
        rows: usize,
        detail_width: u16,
        theme: &Theme,
        buffer: &mut Buffer,
    ) -> (Rect, Rect) {
        let line = if self.is_open { theme.ui.accent } else { theme.ui.border };
        if area.width >= WIDE {
            split_beside(area, detail_width, buffer, line)
        } else if self.is_open {
            (Rect { height: 0, ..area }, area)
        } else {
            split_above(
                area,
                u16::try_from(rows).unwrap_or(u16::MAX).min(area.height * 2 / 5),
                buffer,
                line,
            )
        }
    }
}
