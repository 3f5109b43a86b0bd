//! A selected row in a list that scrolls, and that may change underneath it.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

use crate::tui::keymap::{Direction, Motion};

/// Rows kept in sight beyond the selected one.
const MARGIN: usize = 2;

#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    pub index: usize,
    top: usize,
    /// Where the list was last drawn.
    area: Rect,
}

impl Cursor {
    /// On the first item that `is_wanted`, or else at the top.
    pub fn on<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> Self {
        Self { index: items.iter().position(is_wanted).unwrap_or(0), ..Self::default() }
    }

    pub fn apply_motion(
        &mut self,
        motion: Motion,
        length: usize,
        can_select: impl Fn(usize) -> bool,
    ) {
        let page = usize::from(self.area.height / 2).max(1);
        let (target, direction) = match motion {
            Motion::Down => (self.index + 1, Direction::Forward),
            Motion::Up => (self.index.saturating_sub(1), Direction::Backward),
            Motion::PageDown => (self.index + page, Direction::Forward),
            Motion::PageUp => (self.index.saturating_sub(page), Direction::Backward),
            Motion::First => (0, Direction::Forward),
            Motion::Last => (length, Direction::Backward),
        };
        let index = nearest(target, direction, length, can_select);
        if matches!(motion, Motion::PageDown | Motion::PageUp) {
            self.follow(index)
        } else {
            self.index = index
        }
    }

    /// Goes to the next row that `is_wanted`, around the end if need be. Returns whether there is one.
    pub fn seek(
        &mut self,
        direction: Direction,
        length: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> bool {
        let at = |step| match direction {
            Direction::Forward => (self.index + step) % length,
            Direction::Backward => (self.index + length - step) % length,
        };
        (1..=length)
            .map(at)
            .find(|&index| is_wanted(index))
            .map(|index| self.index = index)
            .is_some()
    }

    /// After the list has changed: to where the selected row went, else to the nearest that is left.
    pub fn restore(
        &mut self,
        found: Option<usize>,
        length: usize,
        can_select: impl Fn(usize) -> bool,
    ) {
        let nearest = || nearest(self.index, Direction::Forward, length, &can_select);
        self.follow(found.unwrap_or_else(nearest));
    }

    /// As [`restore`](Self::restore), but a list that is scrolled to its top stays there, so that
    /// what arrives above the selection is seen.
    pub fn restore_keeping_top(
        &mut self,
        found: Option<usize>,
        length: usize,
        can_select: impl Fn(usize) -> bool,
    ) {
        let was_at_top = self.top == 0;
        self.restore(found, length, can_select);
        if was_at_top {
            self.top = 0;
        }
    }

    /// Selects a row, and scrolls so that it is where the last one was.
    fn follow(&mut self, index: usize) {
        self.top = (self.top + index).saturating_sub(self.index);
        self.index = index;
    }

    /// Selects a row, and scrolls it near the top.
    pub fn scroll_to(&mut self, index: usize) {
        (self.index, self.top) = (index, index.saturating_sub(MARGIN));
    }

    /// The rows to draw in `area`.
    pub fn window(&mut self, area: Rect, length: usize) -> Range<usize> {
        self.area = area;
        let height = usize::from(area.height);
        let margin = MARGIN.min(height.saturating_sub(1) / 2);
        let lowest = (self.index + margin + 1).saturating_sub(height);
        self.top = self
            .top
            .max(lowest)
            .min(self.index.saturating_sub(margin))
            .min(length.saturating_sub(height));
        self.top..length.min(self.top + height)
    }

    /// Selects the row under the mouse. Returns whether there is one.
    pub fn point(
        &mut self,
        at: Position,
        length: usize,
        can_select: impl Fn(usize) -> bool,
    ) -> bool {
        let index = self.area.contains(at).then(|| self.top + usize::from(at.y - self.area.y));
        index
            .filter(|&index| index < length && can_select(index))
            .map(|index| self.index = index)
            .is_some()
    }
}

fn nearest(
    target: usize,
    direction: Direction,
    length: usize,
    can_select: impl Fn(usize) -> bool,
) -> usize {
    let target = target.min(length.saturating_sub(1));
    let below = || (target..length).find(|&index| can_select(index));
    let above = || (0..length.min(target + 1)).rfind(|&index| can_select(index));
    match direction {
        Direction::Forward => below().or_else(above),
        Direction::Backward => above().or_else(below),
    }
    .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_arrive_above_do_not_move_the_selection_on_screen() {
        let (mut cursor, area) =
            (Cursor { index: 40, ..Cursor::default() }, Rect::new(0, 0, 80, 10));
        let line = cursor.index - cursor.window(area, 100).start;
        cursor.restore(Some(43), 103, |_| true);
        assert_eq!(cursor.index - cursor.window(area, 103).start, line);
    }
}
