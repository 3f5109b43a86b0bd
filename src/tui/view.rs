//! What every screen and overlay may read.

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;
use ratatui::{buffer::Buffer, layout::Rect};
use regex::Regex;

use super::{
    keymap::Keymap,
    widgets::{code::Highlights, page::Page},
};
use crate::{
    render::{
        clock::Clock,
        style::theme::{Gallery, Theme},
    },
    review::{overview::night::Night, snapshot::Snapshot},
};

pub struct View {
    pub night: Night,
    /// The root of the worktree that Diff, Checks, Quiz and Merge are about.
    pub worktree: Option<PathBuf>,
    pub theme: Theme,
    pub gallery: Gallery,
    pub keys: Keymap,
    pub clock: Clock,
    pub query: Option<Regex>,
    pub last_looked: Option<Timestamp>,
    pub highlights: Highlights,
}

impl View {
    pub fn current(&self) -> Option<&Arc<Snapshot>> {
        let mut all = self.night.worktrees.iter();
        let with_work = all.find(|one| one.is_loading || !one.code.change.files.is_empty());
        let chosen = self.worktree.as_ref().and_then(|root| self.night.worktree(root));
        chosen.or(with_work).or(self.night.worktrees.first())
    }

    /// Whether the current worktree has yet to be read, so that nothing can be said of it.
    pub fn is_loading(&self) -> bool {
        self.current().is_some_and(|snapshot| snapshot.is_loading)
    }

    pub fn explain_loading(&self, area: Rect, buffer: &mut Buffer) {
        self.explain(area, buffer, "Reading the repository…", |_| {});
    }

    /// Fills an area that has nothing to list with what would appear there.
    pub fn explain(
        &self,
        area: Rect,
        buffer: &mut Buffer,
        title: &str,
        write: impl FnOnce(&mut Page),
    ) {
        let area = area.inner(ratatui::layout::Margin::new(2, 1));
        let mut page = Page::new(area, &self.theme);
        page.heading(title, "");
        page.gap();
        write(&mut page);
        page.draw(area, buffer);
    }
}
