//! One line on screen. All text is drawn through here, and so through [`Printable`].

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    text::{Line, Span},
};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::render::{
    style::{printable::Printable, theme::Theme},
    view::phrases::Phrase,
};

#[derive(Debug, Clone, Default)]
pub struct Row {
    spans: Vec<Span<'static>>,
    /// Lies under the whole width of the row.
    background: Style,
}

impl Row {
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins a row of a list, with a mark if it is the selected one.
    pub fn item(is_selected: bool, theme: &Theme) -> Self {
        if is_selected {
            Self::new().on(theme.ui.selection).put(" ▸ ", theme.ui.accent)
        } else {
            Self::new().text("   ")
        }
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(Span::width).sum()
    }

    pub fn put(mut self, text: impl AsRef<str>, style: Style) -> Self {
        self.spans.push(Span::styled(Printable::new(text.as_ref()).to_string(), style));
        self
    }

    pub fn text(self, text: impl AsRef<str>) -> Self {
        self.put(text, Style::new())
    }

    /// A column of exactly `width`, and the gap after it.
    pub fn cell(self, text: impl AsRef<str>, width: usize, style: Style) -> Self {
        self.then(Self::new().put(text, style).clipped(width).padded(width + 2))
    }

    pub fn toned(self, phrase: &Phrase, theme: &Theme) -> Self {
        self.put(&phrase.text, theme.tone(phrase.tone))
    }

    pub fn phrase(self, phrase: &Phrase, width: usize, theme: &Theme) -> Self {
        self.cell(&phrase.text, width, theme.tone(phrase.tone))
    }

    pub fn on(self, background: Style) -> Self {
        Self { background: self.background.patch(background), ..self }
    }

    pub fn then(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self.on(other.background)
    }

    pub fn padded(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.text(" ".repeat(missing))
    }

    /// Exactly `width` wide, with its ground under that much only.
    pub fn boxed(self, width: usize) -> Self {
        let Self { spans, background } = self.clipped(width).padded(width);
        let with_background =
            |span: Span<'static>| Span { style: background.patch(span.style), ..span };
        Self { spans: spans.into_iter().map(with_background).collect(), background: Style::new() }
    }

    /// Without the gap after its last column.
    pub fn trimmed(mut self) -> Self {
        while self.spans.pop_if(|last| last.content.trim_end().is_empty()).is_some() {}
        if let Some(last) = self.spans.last_mut() {
            last.content = last.content.trim_end().to_owned().into();
        }
        self
    }

    /// Sets `right` against the right margin, and shortens this row to make room.
    pub fn with_right(self, right: Self, width: usize) -> Self {
        if right.width() == 0 {
            return self.clipped(width.saturating_sub(1));
        }
        let right = right.clipped(width * 3 / 5);
        let room = width.saturating_sub(right.width() + 1);
        self.clipped(room.saturating_sub(2)).padded(room).then(right)
    }

    /// Cut between characters, with an ellipsis, if it is wider than `width`.
    pub fn clipped(mut self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let mut room = width.saturating_sub(1);
        let mut kept = Vec::new();
        for span in self.spans {
            let fits = |grapheme: &&str| {
                room.checked_sub(grapheme.width()).inspect(|left| room = *left).is_some()
            };
            let text: String = span.content.graphemes(true).take_while(fits).collect();
            if text.len() < span.content.len() {
                kept.extend((width > 0).then(|| Span::styled(text + "…", span.style)));
                break;
            }
            kept.push(span);
        }
        self.spans = kept;
        self
    }

    /// Draws it as line `index` of `area`, if that is inside.
    pub fn draw(self, area: Rect, index: usize, buffer: &mut Buffer) {
        let Some(line) = area.rows().nth(index) else { return };
        buffer.set_style(line, self.background);
        buffer.set_line(
            line.x,
            line.y,
            &Line::from(self.clipped(line.width.into()).spans),
            line.width,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(row: Row) -> String {
        Line::from(row.spans).to_string()
    }

    #[test]
    fn wide_characters_keep_columns_aligned() {
        assert_eq!(shown(Row::new().cell("注文を返す", 6, Style::new()).text("|")), "注文…   |");
        assert_eq!(shown(Row::new().cell("ab", 6, Style::new()).text("|")), "ab      |");
    }

    #[test]
    fn the_right_part_keeps_its_place() {
        assert_eq!(
            shown(Row::new().text("a long message").with_right(Row::new().text("end"), 14)),
            "a long …  end"
        );
    }
}
