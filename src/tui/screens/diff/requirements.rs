//! The requirements, each with its hunks, tests, scenarios and latest verdict. Choosing one shows
//! its hunks, or attaches a hunk to it.

use ratatui::{buffer::Buffer, layout::Rect};

use super::row::Filter;
use crate::{
    domain::{
        change::HunkId,
        findings::verdict::Verdict,
        spec::requirement::{Requirement, Spec},
        text::counted,
    },
    render::view::phrases,
    review::snapshot::Snapshot,
    tui::{
        screens::details,
        view::View,
        widgets::{cursor::Cursor, page::Page, row::Row, split_above, split_beside, take_line},
    },
    workflows::decide::UserAction,
};

const WIDE: u16 = 140;
const MOST_LISTED: usize = 30;

#[derive(Default)]
struct Choice {
    filter: Filter,
    name: String,
    text: String,
    /// Where each is, and what it is in.
    hunks: Vec<String>,
    tests: Vec<String>,
    scenarios: usize,
    verdict: Option<Verdict>,
}

pub struct Picker {
    choices: Vec<Choice>,
    pub cursor: Cursor,
    /// The hunks that are to be attached. With none, the choice is a filter.
    attaching: Vec<HunkId>,
}

impl Choice {
    fn new(filter: Filter, name: &str, text: &str, snapshot: &Snapshot) -> Self {
        let (mut hunks, mut tests) = (Vec::new(), Vec::new());
        for (file, hunk) in
            snapshot.code.change.hunks().filter(|(_, hunk)| filter.admits(hunk.id, snapshot))
        {
            hunks.push(format!(
                "{}  {}",
                file.path.at(hunk.first_changed_line()),
                hunk.symbol.as_deref().unwrap_or("")
            ));
            tests.extend(snapshot.code.tests.get(&hunk.id).into_iter().flatten().cloned());
        }
        Self { filter, name: name.into(), text: text.into(), hunks, tests, ..Self::default() }
    }

    fn of_each(snapshot: &Snapshot) -> impl Iterator<Item = Self> {
        let choice = |spec: &Spec, found: &Requirement| Self {
            scenarios: spec.scenarios_of(&found.id).count(),
            verdict: snapshot.latest_grade(&found.id).map(|grade| grade.verdict),
            ..Self::new(
                Filter::Requirement(found.id.clone()),
                found.id.as_str(),
                &found.text,
                snapshot,
            )
        };
        snapshot
            .code
            .spec()
            .into_iter()
            .flat_map(move |spec| spec.requirements.iter().map(move |found| choice(spec, found)))
    }
}

impl Picker {
    pub fn new(snapshot: &Snapshot, current: &Filter) -> Self {
        let choice = |filter, name, text| Choice::new(filter, name, text, snapshot);
        let mut choices = vec![
            choice(Filter::All, "all", "Every hunk"),
            choice(Filter::Unreviewed, "to review", "Hunks not yet marked reviewed"),
        ];
        choices.extend(
            snapshot.code.spec().map(|_| {
                choice(Filter::Untraced, "untraced", "Hunks that trace to no requirement")
            }),
        );
        choices.extend(Choice::of_each(snapshot));
        let cursor = Cursor::on(&choices, |choice| choice.filter == *current);
        Self { choices, cursor, attaching: Vec::new() }
    }

    /// `None` if there is no requirement to attach to.
    pub fn to_attach(snapshot: &Snapshot, hunks: Vec<HunkId>) -> Option<Self> {
        let mut choices: Vec<_> = Choice::of_each(snapshot).collect();
        let is_attached =
            hunks.iter().any(|hunk| snapshot.history.decisions.attachments().contains_key(hunk));
        choices.extend(
            is_attached.then(|| {
                Choice::new(Filter::Untraced, "none", "Take the attachment back", snapshot)
            }),
        );
        (!choices.is_empty()).then(|| Self { choices, cursor: Cursor::default(), attaching: hunks })
    }

    pub fn length(&self) -> usize {
        self.choices.len()
    }

    pub fn chosen(&self) -> Filter {
        self.choices[self.cursor.index].filter.clone()
    }

    pub fn attachment(&self) -> Option<UserAction> {
        let requirement = if let Filter::Requirement(id) = self.chosen() { Some(id) } else { None };
        let actions = self
            .attaching
            .iter()
            .map(|&hunk| UserAction::Attach { hunk, requirement: requirement.clone() });
        (!self.attaching.is_empty()).then(|| UserAction::Together(actions.collect()))
    }

    pub fn draw(&mut self, snapshot: &Snapshot, view: &View, area: Rect, buffer: &mut Buffer) {
        let ui = &view.theme.ui;
        let (table, detail) = if area.width >= WIDE {
            split_beside(area, area.width * 2 / 5, buffer, ui.border)
        } else {
            let height = u16::try_from(self.choices.len() + 1).unwrap_or(u16::MAX);
            split_above(area, height.min(area.height * 3 / 5), buffer, ui.border)
        };
        let name_width = self
            .choices
            .iter()
            .map(|choice| choice.name.chars().count())
            .max()
            .unwrap_or(0)
            .clamp(9, usize::from(table.width / 3).max(9));
        let title = match self.attaching.len() {
            0 => String::new(),
            hunks => format!("Attach {} to which?", counted(hunks, "hunk")),
        };
        let header =
            Row::new().padded(name_width + 5).put("Hunks  Tests  Scen.  Verdict  ", ui.muted);
        let list = take_line(header.put(title, ui.accent), table, buffer);
        for (line, index) in self.cursor.window(list, self.choices.len()).enumerate() {
            let choice = &self.choices[index];
            let count =
                |count: usize| if count == 0 { "    ·".to_owned() } else { format!("{count:>5}") };
            let row = Row::item(index == self.cursor.index, &view.theme).cell(
                &choice.name,
                name_width,
                ui.heading,
            );
            let row = match choice.hunks.len() {
                0 => row.cell(" none", 5, ui.muted),
                hunks => row.cell(count(hunks), 5, ui.good),
            };
            let row = row.cell(count(choice.tests.len()), 5, ui.muted).cell(
                count(choice.scenarios),
                5,
                ui.muted,
            );
            let row = match choice.verdict.map(phrases::verdict) {
                Some(verdict) => row.phrase(&verdict, 7, &view.theme),
                None => row.cell("", 7, ui.muted),
            };
            row.text(&choice.text)
                .clipped(usize::from(list.width).saturating_sub(1))
                .draw(list, line, buffer);
        }
        let mut page = Page::new(detail, &view.theme);
        self.describe(&mut page, snapshot);
        page.draw(detail, buffer);
    }

    fn describe(&self, page: &mut Page, snapshot: &Snapshot) {
        let choice = &self.choices[self.cursor.index];
        let Some(spec) = snapshot.code.spec() else { return details::no_spec(page, snapshot) };
        let Filter::Requirement(id) = &choice.filter else {
            let (built, total) = snapshot.progress().unwrap_or_default();
            page.text(&format!(
                "{built} of {} have a hunk. One with none yet blocks nothing.",
                counted(total, "requirement")
            ));
            return page.note(&format!(
                "The spec is {}: {}.",
                spec.folders.join(", "),
                snapshot.code.choice.reason
            ));
        };
        spec.requirement(id).into_iter().for_each(|found| details::requirement(page, found, spec));
        snapshot.latest_grade(id).into_iter().for_each(|grade| page.text(&grade.line()));
        if choice.hunks.is_empty() {
            page.note("No hunk serves it yet.");
        }
        for (label, lines) in [("Hunk", &choice.hunks), ("Test", &choice.tests)] {
            lines.iter().take(MOST_LISTED).for_each(|line| page.note(&format!("{label}: {line}")));
        }
    }
}
