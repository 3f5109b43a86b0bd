//! One commit, or the diff between two kept trees, in place of the whole change. A worker reads it.

use std::sync::Arc;

use ratatui::{buffer::Buffer, layout::Rect};

use super::{DiffScreen, Focus, rows::Filter};
use crate::{
    domain::error::Error,
    tui::{keymap::Direction, screens::Reply},
};
use crate::{
    domain::{digest::Digest, error::Result, text::counted},
    review::{
        since_review::{self, Interval},
        snapshot::Snapshot,
    },
    tui::{
        Effect, chrome,
        keymap::Action,
        screens::View,
        widgets::{row::Row, take_line},
    },
};

pub struct SpanView {
    pub interval: Interval,
    /// The whole change when it was last asked for. One that runs to now is read again with it.
    asked_at: Option<Digest>,
    is_reading: bool,
    read: Option<Result<Arc<Snapshot>>>,
}

impl SpanView {
    /// With the decisions that stand now.
    pub fn snapshot(&self, whole: &Snapshot) -> Option<Arc<Snapshot>> {
        let read = self.read.as_ref()?.as_ref().ok()?;
        Some(Arc::new(Snapshot { history: whole.history.clone(), ..Snapshot::clone(read) }))
    }

    /// For one that has no rows.
    pub fn explain(&self, view: &View, area: Rect, buffer: &mut Buffer) {
        let way_out = format!("Press {} to go back.", view.keys.of(Action::Back));
        match &self.read {
            None => view.explain(area, buffer, "Reading the difference…", |_| {}),
            Some(Ok(_)) => {
                view.explain(area, buffer, "Nothing differs", |page| page.note(&way_out))
            }
            Some(Err(error)) => {
                view.explain(area, buffer, "The difference could not be read", |page| {
                    page.text(&error.message);
                    page.note(&way_out);
                })
            }
        }
    }
}

impl DiffScreen {
    pub fn show_span(&mut self, interval: Interval, view: &View) {
        self.span = Some(SpanView { interval, asked_at: None, is_reading: false, read: None });
        (self.focus, self.shift) = (Focus::Diff, 0);
        self.show_only(Filter::All, view);
    }

    /// Returns whether one was shown.
    pub fn close_span(&mut self, view: &View) -> bool {
        self.span.take().inspect(|_| self.show_only(Filter::All, view)).is_some()
    }

    /// Oldest first, then what is not committed. Past either end lies the whole change.
    pub(super) fn step_through_commits(&mut self, direction: Direction, view: &View) -> Reply {
        let mut steps = view.current().map(|whole| Interval::steps(whole)).unwrap_or_default();
        if steps.is_empty() {
            return Reply::Refuse(Error::usage("this change has no commits", "all of it is shown"));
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
            let looked = view.current().and_then(|now| since_review::outdated_look(now));
            return looked.map_or(area, |time| {
                take_line(margin.then(chrome::news(time, view)), area, buffer)
            });
        };
        let size = self.rows.as_ref().map_or(String::new(), |rows| {
            let change = &rows.snapshot.code.change;
            format!("{}, {}", counted(change.files.len(), "file"), change.size())
        });
        let title = margin.put(&span.interval.title, ui.accent.bold());
        take_line(title.with_right(Row::new().put(size, ui.muted), area.width.into()), area, buffer)
    }
}
