//! The box around an overlay.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    widgets::{Block, BorderType, Clear, Widget},
};

use crate::tui::{
    view::View,
    widgets::{page::Page, row::Row},
};

const WIDEST: u16 = 96;

/// A page as wide as the inside of a [`frame`].
pub fn page_for(area: Rect, view: &View) -> Page<'_> {
    Page::new(Rect { width: area.width.min(WIDEST).saturating_sub(2), ..area }, &view.theme)
}

/// Draws a box around `height` lines in the middle of `area`, and returns its inside.
pub fn frame(title: &str, height: usize, view: &View, area: Rect, buffer: &mut Buffer) -> Rect {
    let ui = &view.theme.ui;
    let height = u16::try_from(height + 2).unwrap_or(u16::MAX);
    let outer = area.centered(Constraint::Length(WIDEST), Constraint::Length(height));
    let block =
        Block::bordered().border_type(BorderType::Rounded).border_style(ui.accent).style(ui.text);
    let inside = block.inner(outer);
    Clear.render(outer, buffer);
    block.render(outer, buffer);
    let top_edge = Rect { y: outer.y, height: outer.height.min(1), ..inside };
    Row::new().put("─ ", ui.accent).put(title, ui.heading).text(" ").draw(top_edge, 0, buffer);
    inside
}
