//! Chooses which hunks the diff shows: all, a kind, or those of one requirement.

use ratatui::{buffer::Buffer, layout::Rect};

use super::rows::Filter;
use crate::{
    domain::text::counted,
    review::snapshot::Snapshot,
    tui::{
        screens::{View, details},
        widgets::{cursor::Cursor, page::Page, row::Row, split_above},
    },
};

struct Choice {
    filter: Filter,
    name: String,
    text: String,
    hunks: usize,
}

pub struct Picker {
    choices: Vec<Choice>,
    pub cursor: Cursor,
}

impl Picker {
    pub fn new(snapshot: &Snapshot, current: &Filter) -> Self {
        let spec = snapshot.code.spec();
        let choice = |filter: Filter, name: &str, text: &str| {
            let hunks = snapshot
                .code
                .change
                .hunks()
                .filter(|(_, hunk)| filter.admits(hunk.id, snapshot))
                .count();
            Choice { filter, name: name.to_owned(), text: text.to_owned(), hunks }
        };
        let mut choices = vec![
            choice(Filter::All, "all", "Every hunk"),
            choice(Filter::Unreviewed, "to review", "Hunks not yet marked reviewed"),
        ];
        choices.extend(
            spec.map(|_| {
                choice(Filter::Untraced, "untraced", "Hunks that trace to no requirement")
            }),
        );
        let requirements = spec.iter().flat_map(|spec| &spec.requirements);
        choices.extend(requirements.map(|found| {
            choice(Filter::Requirement(found.id.clone()), found.id.as_str(), &found.text)
        }));
        let mut cursor = Cursor::default();
        cursor.index = choices.iter().position(|choice| choice.filter == *current).unwrap_or(0);
        Self { choices, cursor }
    }

    pub fn length(&self) -> usize {
        self.choices.len()
    }

    pub fn chosen(&self) -> Filter {
        self.choices[self.cursor.index].filter.clone()
    }

    pub fn draw(&mut self, snapshot: &Snapshot, view: &View, area: Rect, buffer: &mut Buffer) {
        let ui = &view.theme.ui;
        let height = u16::try_from(self.choices.len()).unwrap_or(u16::MAX).min(area.height * 2 / 3);
        let (list, below) = split_above(area, height, buffer, ui.border);
        for (line, index) in self.cursor.window(list, self.choices.len()).enumerate() {
            let Choice { name, text, hunks, .. } = &self.choices[index];
            let count = if *hunks == 0 { "no hunk".to_owned() } else { counted(*hunks, "hunk") };
            let row = Row::item(index == self.cursor.index, &view.theme)
                .cell(name, 9, ui.heading)
                .cell(count, 10, ui.muted);
            row.text(text)
                .clipped(usize::from(list.width).saturating_sub(1))
                .draw(list, line, buffer);
        }
        let mut page = Page::new(below, &view.theme);
        match (snapshot.code.spec(), self.chosen()) {
            (None, _) => details::no_spec(&mut page, snapshot),
            (Some(spec), Filter::Requirement(id)) => spec
                .requirement(&id)
                .into_iter()
                .for_each(|found| details::requirement(&mut page, found, spec)),
            (Some(spec), _) => page.note(&format!(
                "The spec is {}: {}.",
                spec.folders.join(", "),
                snapshot.code.choice.reason
            )),
        }
        page.draw(below, buffer);
    }
}
