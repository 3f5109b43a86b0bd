//! The list of themes. The screen behind it wears the selected one.

use ratatui::{buffer::Buffer, layout::Rect};

use super::frame;
use crate::domain::error::Result;
use crate::{
    render::theme::{Gallery, Theme},
    tui::{
        keymap::Motion,
        screens::View,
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
        let mut cursor = Cursor::default();
        cursor.index = gallery.0.iter().position(|(name, _)| *name == theme.name).unwrap_or(0);
        Self { before: theme.clone(), cursor }
    }

    pub fn travel(&mut self, motion: Motion, gallery: &Gallery) -> Result<Theme> {
        self.cursor.travel(motion, gallery.0.len(), |_| true);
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
