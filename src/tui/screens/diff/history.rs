//! Opening, stepping through and closing a span: a commit, or the diff between two kept trees.

use std::sync::Arc;

use ratatui::{buffer::Buffer, layout::Rect};

use super::{DiffScreen, row::Filter, span::SpanView};
use crate::{
    domain::error::Result,
    render::view::phrases,
    review::{
        since_review::{self, Interval},
        snapshot::Snapshot,
    },
    tui::{
        chrome,
        keymap::{Action, Direction},
        messages::Effect,
        screens::Reply,
        view::View,
        widgets::{row::Row, take_line},
    },
};

impl DiffScreen {
    pub fn show_span(&mut self, interval: Interval, view: &View) {
        self.reset(
            Some(SpanView { interval, asked_at: None, is_reading: false, read: None }),
            view,
        );
    }

    /// Returns whether one was shown.
    pub fn close_span(&mut self, view: &View) -> bool {
        self.span.take().inspect(|_| self.show_only(Filter::All, view)).is_some()
    }

    /// Oldest first, then what is not committed. Past either end lies the whole change.
    pub(super) fn step_through_commits(&mut self, direction: Direction, view: &View) -> Reply {
        let mut steps = view.current().map(|whole| Interval::steps(whole)).unwrap_or_default();
        if steps.is_empty() {
            return Reply::refuse("this change has no commits", "all of it is shown");
        }
        if direction == Direction::Backward {
            steps.reverse();
        }
        let at =
            self.interval().and_then(|shown| steps.iter().position(|step| step.ends == shown.ends));
        match steps.into_iter().nth(at.map_or(0, |at| at + 1)) {
            Some(next) => self.show_span(next, view),
            None => {
                self.close_span(view);
            }
        }
        Reply::Handled
    }

    pub fn interval(&self) -> Option<&Interval> {
        self.span.as_ref().map(|span| &span.interval)
    }

    /// What a worker should read now, if anything.
    pub fn reading(&mut self, view: &View) -> Option<Effect> {
        let (span, whole) = (self.span.as_mut()?, view.current()?);
        let is_current = |then| !span.interval.runs_to_now() || then == whole.code.digest;
        if span.is_reading || span.asked_at.is_some_and(is_current) {
            return None;
        }
        (span.asked_at, span.is_reading) = (Some(whole.code.digest), true);
        Some(Effect::ReadSpan(whole.clone(), span.interval.clone()))
    }

    pub fn receive(&mut self, interval: &Interval, read: Result<Arc<Snapshot>>, view: &View) {
        if let Some(span) = self.span.as_mut().filter(|span| span.interval == *interval) {
            (span.read, span.is_reading) = (Some(read), false);
            self.refresh(view);
        }
    }

    /// Names the span, or says that there is one worth seeing. Returns the area that is left.
    pub(super) fn draw_banner(&self, view: &View, area: Rect, buffer: &mut Buffer) -> Rect {
        let (ui, margin) = (&view.theme.ui, Row::new().text(" "));
        let area = if self.layout.ignores_whitespace {
            let text = format!(
                "White space is ignored, though in some languages it matters. {} shows it.",
                view.keys.of(Action::Whitespace)
            );
            take_line(margin.clone().put(text, ui.warn), area, buffer)
        } else {
            area
        };
        let Some(span) = &self.span else {
            let reviewed_at = view.current().and_then(|now| since_review::outdated_mark(now));
            return reviewed_at.map_or(area, |time| {
                take_line(margin.then(chrome::changed_since_review(time, view)), area, buffer)
            });
        };
        let size = self.rows.as_ref().map(|rows| phrases::size(&rows.snapshot.code.change));
        let title = margin.put(&span.interval.title, ui.accent.bold());
        take_line(
            title.with_right(Row::new().put(size.unwrap_or_default(), ui.muted), area.width.into()),
            area,
            buffer,
        )
    }
}
