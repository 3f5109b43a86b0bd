//! The menu from which the filter is made: whatever is true of some finding, and of how many.

use std::collections::BTreeMap;

use ratatui::{buffer::Buffer, layout::Rect, style::Style};

use crate::{
    domain::findings::filter::{Facet, FindingFilter},
    tui::{
        view::View,
        widgets::{cursor::Cursor, row::Row},
    },
    workflows::decide::select,
};

pub struct FacetMenu {
    facets: Vec<(Facet, usize)>,
    pub cursor: Cursor,
    /// Once one has been ticked, `Enter` only closes the menu.
    pub is_touched: bool,
}

impl FacetMenu {
    /// What is ticked is offered even if no finding is left of it, so that it can be unticked.
    pub fn new(filter: &FindingFilter, view: &View) -> Self {
        let mut counts: BTreeMap<_, _> =
            filter.facets().iter().map(|facet| (facet.clone(), 0)).collect();
        for snapshot in &view.night.worktrees {
            let facets = snapshot.decidable().flat_map(|found| select::facets(found, snapshot));
            facets.for_each(|facet| *counts.entry(facet).or_default() += 1);
        }
        Self { facets: counts.into_iter().collect(), cursor: Cursor::default(), is_touched: false }
    }

    pub fn length(&self) -> usize {
        self.facets.len()
    }

    pub fn name(&self, index: usize) -> &str {
        self.facets[index].0.name()
    }

    pub fn toggle(&mut self, filter: &mut FindingFilter) {
        self.is_touched = true;
        self.facets.get(self.cursor.index).into_iter().for_each(|(facet, _)| filter.toggle(facet));
    }

    pub fn draw(&mut self, filter: &FindingFilter, view: &View, area: Rect, buffer: &mut Buffer) {
        let ui = &view.theme.ui;
        for (line, index) in self.cursor.window(area, self.facets.len()).enumerate() {
            let (facet, count) = &self.facets[index];
            let opens_kind = line == 0 || self.facets[index - 1].0.kind() != facet.kind();
            let tick = if filter.facets().contains(facet) { "[x] " } else { "[ ] " };
            Row::item(index == self.cursor.index, &view.theme)
                .cell(if opens_kind { facet.kind() } else { "" }, 11, ui.heading)
                .put(tick, ui.accent)
                .cell(facet.name(), 28, Style::new())
                .put(format!("{count:>4}"), ui.muted)
                .draw(area, line, buffer);
        }
    }
}
