//! The pieces that screens are made of.

pub mod caption;
pub mod code;
pub mod cursor;
pub mod master_detail;
pub mod page;
pub mod row;

use ratatui::{buffer::Buffer, layout::Rect, style::Style};

/// Splits off a pane of `width` columns on the right, with a line between the two.
pub fn split_beside(area: Rect, width: u16, buffer: &mut Buffer, style: Style) -> (Rect, Rect) {
    let right =
        Rect { x: area.right() - width.min(area.width), width: width.min(area.width), ..area };
    let left = Rect { width: (area.width - right.width).saturating_sub(1), ..area };
    for y in (area.top()..area.bottom()).filter(|_| area.width > right.width) {
        buffer.set_string(left.right(), y, "│", style);
    }
    (left, right)
}

/// Splits off the first `height` rows, with a line below them.
pub fn split_above(area: Rect, height: u16, buffer: &mut Buffer, style: Style) -> (Rect, Rect) {
    let above = Rect { height: height.min(area.height), ..area };
    let rest = area.height - above.height;
    if rest > 0 {
        buffer.set_string(area.x, above.bottom(), "─".repeat(area.width.into()), style);
    }
    (above, Rect { y: above.bottom() + rest.min(1), height: rest.saturating_sub(1), ..area })
}

/// Draws `row` as the first line, and returns the rest.
pub fn take_line(row: row::Row, area: Rect, buffer: &mut Buffer) -> Rect {
    row.draw(area, 0, buffer);
    Rect { y: area.y + area.height.min(1), height: area.height.saturating_sub(1), ..area }
}
