//! The list of themes. The screen behind it uses the selected one.

use ratatui::{buffer::Buffer, layout::Rect};

use super::frame::frame;
use crate::{
    domain::error::Result,
    render::style::theme::{Gallery, Theme},
    tui::{
        keymap::Motion,
        view::View,
        widgets::{cursor::Cursor, row::Row},
    },
};

const WIDTH: u16 = 28;

pub struct ThemePicker {
    /// What to go back to.
    pub before: Theme,
    cursor: Cursor,
}

impl ThemePicker {
    pub fn new(View { theme, gallery, .. }: &View) -> Self {
        Self {
            before: theme.clone(),
            cursor: Cursor::on(&gallery.0, |(name, _)| *name == theme.name),
        }
    }

    pub fn apply_motion(&mut self, motion: Motion, gallery: &Gallery) -> Result<Theme> {
        self.cursor.apply_motion(motion, gallery.0.len(), |_| true);
        gallery
            .0
            .get(self.cursor.index)
            .map_or_else(|| Ok(self.before.clone()), |(_, theme)| theme.clone())
    }

    pub(super) fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let (all, width) = (&view.gallery.0, area.width.min(WIDTH));
        let inside = frame(
            "Themes",
            all.len(),
            view,
            Rect { x: area.right() - width, width, ..area },
            buffer,
        );
        for (line, index) in self.cursor.window(inside, all.len()).enumerate() {
            let (name, theme) = &all[index];
            let row = Row::item(index == self.cursor.index, &view.theme).text(name);
            row.put(if theme.is_ok() { "" } else { "  ✖" }, view.theme.ui.bad)
                .draw(inside, line, buffer);
        }
    }
}
