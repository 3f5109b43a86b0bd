//! One commit, or the diff between two kept trees, in place of the whole change. A worker reads it.

use std::sync::Arc;

use ratatui::{buffer::Buffer, layout::Rect};

use crate::{
    domain::{digest::Digest, error::Result},
    review::{since_review::Interval, snapshot::Snapshot},
    tui::{keymap::Action, view::View},
};

pub struct SpanView {
    pub interval: Interval,
    /// The whole change when it was last asked for. One that runs to now is read again with it.
    pub asked_at: Option<Digest>,
    pub is_reading: bool,
    pub read: Option<Result<Arc<Snapshot>>>,
}

impl SpanView {
    /// With the present decisions.
    pub fn snapshot(&self, whole: &Snapshot) -> Option<Arc<Snapshot>> {
        let read = self.read.as_ref()?.as_ref().ok()?;
        Some(Arc::new(Snapshot { history: whole.history.clone(), ..Snapshot::clone(read) }))
    }

    /// For one that has no rows.
    pub fn explain(&self, view: &View, area: Rect, buffer: &mut Buffer) {
        let way_out = format!("Press {} to go back.", view.keys.of(Action::Back));
        let (title, why) = match &self.read {
            None => return view.explain(area, buffer, "Reading the difference…", |_| {}),
            Some(Ok(_)) => ("Nothing differs", ""),
            Some(Err(error)) => ("The difference could not be read", &*error.message),
        };
        view.explain(area, buffer, title, |page| {
            page.text(why);
            page.note(&way_out);
        });
    }
}
