//! The table of requirements. Choosing one shows its parts, or attaches code to it.

use ratatui::{buffer::Buffer, layout::Rect};
use unicode_width::UnicodeWidthStr;

use super::row::Filter;
use crate::{
    domain::{
        change::HunkId,
        spec::{requirement::RequirementId, trace::BuildState},
        text::{counted, one_line},
    },
    render::view::{
        phrases::{Phrase, Tone, phrase},
        proof,
        requirements::{self, PartView, RequirementRow},
    },
    review::snapshot::Snapshot,
    tui::{
        screens::details,
        view::View,
        widgets::{cursor::Cursor, page::Page, row::Row, split_above, split_beside, take_line},
    },
};

const WIDE: u16 = 140;
const COLUMNS: [&str; 7] = ["", "State", "Code", "Tests", "Last result", "Held", "Grade"];

struct Choice {
    filter: Filter,
    /// One for each of [`COLUMNS`], or only a name.
    cells: Vec<Phrase>,
    text: String,
    row: Option<RequirementRow>,
}

pub struct Picker {
    choices: Vec<Choice>,
    pub cursor: Cursor,
    /// The hunks and parts that are to be attached. With none, the choice is a filter.
    pub attaching: Vec<HunkId>,
    /// Those whose attachment can be taken back.
    pub attached: Vec<HunkId>,
    title: String,
}

impl Choice {
    fn plain(filter: Filter, name: &str, text: String) -> Self {
        Self { filter, cells: vec![phrase(name, Tone::Plain)], text, row: None }
    }

    fn of(row: RequirementRow) -> Self {
        let count = |count: usize| match count {
            0 => phrase("none", Tone::Muted),
            count => phrase(format!("{count:>4}"), Tone::Plain),
        };
        let cells = vec![
            phrase(&row.requirement.id, Tone::Plain),
            row.state.clone(),
            count(row.code.len()),
            count(row.tests.len()),
            row.result(),
            proof::share(row.held),
            row.grade.clone().unwrap_or(phrase("", Tone::Muted)),
        ];
        let (filter, text) =
            (Filter::Requirement(row.requirement.id.clone()), row.requirement.text.clone());
        Self { filter, cells, text, row: Some(row) }
    }
}

impl Picker {
    pub fn new(snapshot: &Snapshot, current: &Filter) -> Self {
        let code = &snapshot.code;
        let of_hunks = |filter: Filter, name, text| {
            let hunks = code.change.hunks().filter(|(_, hunk)| filter.admits(hunk.id, snapshot));
            let text = format!("{}{text}", counted(hunks.count(), "hunk"));
            Choice::plain(filter, name, text)
        };
        let of_parts = |filter: Filter, name, text| {
            let parts = code.change.hunks().flat_map(|(_, hunk)| code.tracings.parts(hunk.id));
            let text = format!(
                "{} {text}",
                counted(parts.filter(|part| filter.admits_part(part)).count(), "part")
            );
            Choice::plain(filter, name, text)
        };
        let mut choices = vec![
            of_hunks(Filter::All, "all", ""),
            of_hunks(Filter::Unreviewed, "to review", " not yet marked reviewed"),
        ];
        if code.spec().is_some() {
            choices.push(of_parts(Filter::Untraced, "untraced", "with no requirement"));
            choices.push(of_parts(Filter::Unsure, "unsure", "with an id to confirm"));
        }
        choices.extend(requirements::table(snapshot).into_iter().map(Choice::of));
        let cursor = Cursor::on(&choices, |choice| choice.filter == *current);
        Self { choices, cursor, attaching: Vec::new(), attached: Vec::new(), title: String::new() }
    }

    /// The `likely` come first, in their order. `None` if there is no requirement to attach to.
    pub fn to_attach(
        snapshot: &Snapshot,
        attaching: Vec<HunkId>,
        attached: Vec<HunkId>,
        likely: &[&RequirementId],
    ) -> Option<Self> {
        let mut rows = requirements::table(snapshot);
        rows.sort_by_cached_key(|row| {
            likely.iter().position(|id| **id == row.requirement.id).unwrap_or(usize::MAX)
        });
        let mut choices: Vec<_> = rows.into_iter().map(Choice::of).collect();
        if !attached.is_empty() {
            choices.push(Choice::plain(Filter::All, "none", "Take the attachment back".to_owned()));
        }
        let noun =
            if snapshot.code.change.hunk(*attaching.first()?).is_some() { "hunk" } else { "part" };
        let title = format!("Attach {} to which?", counted(attaching.len(), noun));
        (!choices.is_empty()).then(|| Self {
            choices,
            cursor: Cursor::default(),
            attaching,
            attached,
            title,
        })
    }

    pub fn length(&self) -> usize {
        self.choices.len()
    }

    pub fn chosen(&self) -> Filter {
        self.choices[self.cursor.index].filter.clone()
    }

    /// A column with nothing in it has no width.
    fn widths(&self, table: Rect) -> [usize; COLUMNS.len()] {
        std::array::from_fn(|column| {
            let cells = self.choices.iter().filter_map(|choice| choice.cells.get(column));
            match cells.map(|cell| cell.text.width()).max().unwrap_or(0) {
                0 => 0,
                widest => widest.max(COLUMNS[column].len()).min(usize::from(table.width * 2 / 5)),
            }
        })
    }

    pub fn draw(&mut self, snapshot: &Snapshot, view: &View, mut area: Rect, buffer: &mut Buffer) {
        let ui = &view.theme.ui;
        if !self.title.is_empty() {
            area = take_line(Row::new().text(" ").put(&self.title, ui.accent), area, buffer);
        }
        let (table, detail) = if area.width >= WIDE {
            split_beside(area, area.width * 2 / 5, buffer, ui.border)
        } else {
            let height = u16::try_from(self.choices.len() + 1).unwrap_or(u16::MAX);
            split_above(area, height.min(area.height / 2), buffer, ui.border)
        };
        let widths = self.widths(table);
        let named = COLUMNS.iter().zip(widths).filter(|(_, width)| *width > 0);
        let header =
            named.fold(Row::new().padded(3), |row, (name, width)| row.cell(name, width, ui.muted));
        let list = take_line(header.trimmed(), table, buffer);
        for (line, index) in self.cursor.window(list, self.choices.len()).enumerate() {
            let Choice { cells, text, .. } = &self.choices[index];
            let row = Row::item(index == self.cursor.index, &view.theme);
            let row = row.cell(&cells[0].text, widths[0], ui.heading);
            let rest = cells.iter().zip(widths).skip(1).filter(|(_, width)| *width > 0);
            rest.fold(row, |row, (cell, width)| row.phrase(cell, width, &view.theme))
                .text(text)
                .clipped(usize::from(list.width).saturating_sub(1))
                .draw(list, line, buffer);
        }
        let mut page = Page::new(detail, &view.theme);
        self.describe(&mut page, detail.height.into(), snapshot, view);
        page.draw(detail, buffer);
    }

    fn describe(&self, page: &mut Page, height: usize, snapshot: &Snapshot, view: &View) {
        let code = &snapshot.code;
        let Some(spec) = code.spec() else { return details::no_spec(page, snapshot) };
        let Some(row) = &self.choices[self.cursor.index].row else {
            let [built, unsure, unbuilt] =
                [BuildState::Built, BuildState::Unsure, BuildState::Unbuilt]
                    .map(|state| code.requirements_in(state).count());
            page.text(&format!(
                "{built} built, {unsure} unsure, {unbuilt} unbuilt. Only an unbuilt one blocks, and only at the gate."
            ));
            return page.note(&format!(
                "The spec is {}: {}.",
                spec.folders.join(", "),
                code.choice.reason
            ));
        };
        let requirement = &row.requirement;
        page.heading(requirement.id.as_str(), &requirement.location.to_string());
        page.text(&one_line(&requirement.text, page.width * (height / 6).max(1)));
        page.beside(Row::new().toned(&row.state, &view.theme).text(": "), &row.reason);
        snapshot
            .latest_grade(&requirement.id)
            .into_iter()
            .for_each(|grade| page.text(&grade.line()));
        if row.held.all > 0 {
            page.text(&row.held.to_string());
        }
        // Neither list may push the other out of sight.
        let room = height.saturating_sub(page.height());
        let for_code =
            room.saturating_sub(row.tests.len()).max(room / 2).clamp(1, row.code.len().max(1));
        list(page, "Code", &row.code, for_code, |_| Row::new(), view);
        let result = |test: &PartView| Row::new().toned(&test.result(), &view.theme);
        list(page, "Test", &row.tests, room.saturating_sub(for_code).max(1), result, view);
        spec.scenarios_of(&requirement.id)
            .take(height.saturating_sub(page.height()))
            .for_each(|scenario| page.note(&format!("Scenario: {}", scenario.name)));
    }
}

/// In at most `room` rows.
fn list(
    page: &mut Page,
    label: &str,
    parts: &[PartView],
    room: usize,
    aside: impl Fn(&PartView) -> Row,
    view: &View,
) {
    let lead = || Row::new().cell(label, label.len(), view.theme.ui.muted);
    let shown = if parts.len() > room { (room - 1).max(1) } else { room };
    for part in parts.iter().take(shown) {
        page.row(lead().text(part.title()).with_right(aside(part), page.width + 1));
    }
    if parts.len() > room && room > 1 {
        page.row(lead().put(format!("and {} more", parts.len() - shown), view.theme.ui.muted));
    }
}
