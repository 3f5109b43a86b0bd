//! Wrapped text that scrolls: the details of a finding, a story, the help.

use ratatui::{buffer::Buffer, layout::Rect, style::Style};
use unicode_width::UnicodeWidthStr;

use super::row::Row;
use crate::{
    render::style::{printable::Printable, theme::Theme},
    tui::keymap::Motion,
};

/// Longer lines of prose are tiring to read.
const WIDEST_PROSE: usize = 100;

pub struct Page<'a> {
    pub theme: &'a Theme,
    /// Between the margins.
    pub width: usize,
    rows: Vec<Row>,
    /// The row to show when the page is first drawn.
    focus: usize,
}

impl<'a> Page<'a> {
    pub fn new(area: Rect, theme: &'a Theme) -> Self {
        Self { theme, width: usize::from(area.width).saturating_sub(2), rows: Vec::new(), focus: 0 }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The page opens on what is written next.
    pub fn focus_here(&mut self) {
        self.focus = self.rows.len();
    }

    pub fn row(&mut self, row: Row) {
        self.rows.push(row);
    }

    /// An empty line, unless the page is empty or ends with one.
    pub fn gap(&mut self) {
        if self.rows.last().is_some_and(|row| row.width() > 0) {
            self.rows.push(Row::new());
        }
    }

    /// `aside` goes at the right margin.
    pub fn heading(&mut self, title: &str, aside: &str) {
        self.gap();
        // It is usually a path, whose end says most.
        let room = (self.width * 3 / 5).min(self.width.saturating_sub(title.width() + 2));
        let mut tails = aside.char_indices().map(|(start, _)| &aside[start..]);
        let tail = tails.find(|tail| tail.width() < room).unwrap_or_default();
        let cut = if tail.len() < aside.len() && !tail.is_empty() { "…" } else { "" };
        let aside = Row::new().put(format!("{cut}{tail}"), self.theme.ui.muted);
        self.row(Row::new().put(title, self.theme.ui.heading).with_right(aside, self.width + 1));
    }

    pub fn text(&mut self, text: &str) {
        self.styled(text, Style::new());
    }

    pub fn note(&mut self, text: &str) {
        self.styled(text, self.theme.ui.muted);
    }

    pub fn styled(&mut self, text: &str, style: Style) {
        self.hanging(Row::new(), text, style);
    }

    /// Text that wraps under itself, to the right of `lead`.
    pub fn hanging(&mut self, lead: Row, text: &str, style: Style) {
        let rest = Row::new().padded(lead.width());
        self.wrap(lead, &rest, self.width.min(WIDEST_PROSE), text, style);
    }

    /// As [`hanging`](Self::hanging), in the plain style.
    pub fn beside(&mut self, lead: Row, text: &str) {
        self.hanging(lead, text, Style::new());
    }

    /// A label in a column of `width`, and its text.
    pub fn field(&mut self, label: &str, width: usize, text: &str) {
        self.beside(Row::new().cell(label, width, self.theme.ui.muted), text);
    }

    /// Someone else's words, or a program's, behind a bar.
    pub fn quote(&mut self, text: &str) {
        let bar = Row::new().put("│ ", self.theme.ui.border);
        self.wrap(bar.clone(), &bar, self.width, text, Style::new());
    }

    fn wrap(&mut self, first: Row, rest: &Row, width: usize, text: &str, style: Style) {
        let room = width.saturating_sub(first.width()).max(1);
        let mut first = Some(first);
        for line in text.lines().map(Printable::new) {
            for part in textwrap::wrap(line.as_str(), room) {
                self.rows.push(first.take().unwrap_or_else(|| rest.clone()).put(part, style));
            }
        }
    }

    /// Draws it from the top, as far as it fits.
    pub fn draw(self, area: Rect, buffer: &mut Buffer) {
        Scroll::default().draw(self, area, buffer);
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Scroll {
    top: usize,
    height: usize,
}

impl Scroll {
    pub fn apply_motion(&mut self, motion: Motion) {
        self.top = match motion {
            Motion::Down => self.top.saturating_add(1),
            Motion::Up => self.top.saturating_sub(1),
            Motion::PageDown => self.top.saturating_add(self.height / 2),
            Motion::PageUp => self.top.saturating_sub(self.height / 2),
            Motion::First => 0,
            Motion::Last => usize::MAX,
        };
    }

    /// Brings a row to the middle of `height` rows, or a little above, since code goes on below.
    pub fn centre(&mut self, row: usize, height: u16) {
        self.top = row.saturating_sub(usize::from(height) * 2 / 5);
    }

    /// The first row in sight.
    pub fn top(self) -> usize {
        self.top
    }

    /// The last line says how much more there is, if there is more.
    pub fn draw(&mut self, page: Page, area: Rect, buffer: &mut Buffer) {
        if self.height == 0 && page.focus > 0 {
            // What led up to it matters most.
            self.top = page.focus.saturating_sub(usize::from(area.height) * 3 / 5);
        }
        self.height = area.height.into();
        self.top = self.top.min(page.rows.len().saturating_sub(self.height));
        let hidden = page.rows.len().saturating_sub(self.top + self.height);
        let more = (hidden > 0)
            .then(|| Row::new().put(format!("↓ {} more lines", hidden + 1), page.theme.ui.muted));
        let shown = page
            .rows
            .into_iter()
            .skip(self.top)
            .take(self.height.saturating_sub(more.iter().len()));
        for (index, row) in shown.chain(more).enumerate() {
            Row::new().text(" ").then(row).draw(area, index, buffer);
        }
    }
}
