//! Findings: every worktree's, and the selected one in full.

use std::{collections::HashSet, path::PathBuf};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use super::{Hints, Reply, Screen, Target, View, decision_hints, details};
use crate::{
    domain::{
        finding::{Finding, FindingId},
        text::counted,
    },
    render::phrases,
    review::snapshot::Snapshot,
    tui::{
        keymap::{Action, Direction},
        widgets::{master_detail::MasterDetail, page::Page, row::Row},
    },
};

struct Line {
    root: PathBuf,
    /// Its id, and its place in the snapshot. `None` for the worktree's heading.
    finding: Option<(FindingId, usize)>,
}

impl Line {
    fn resolve<'v>(&self, view: &'v View) -> Option<(&'v Snapshot, Option<&'v Finding>)> {
        let snapshot = view.night.worktree(&self.root)?;
        Some((snapshot, self.finding.and_then(|(_, index)| snapshot.findings.get(index))))
    }

    fn is(&self, root: &PathBuf, id: FindingId) -> bool {
        self.root == *root && self.finding.is_some_and(|(own, _)| own == id)
    }
}

#[derive(Default)]
pub struct FindingsScreen {
    lines: Vec<Line>,
    panes: MasterDetail,
    /// The current worktree at the last sync, to notice when the person picks another.
    current: Option<PathBuf>,
    /// Until the first diff is in, the gravest finding may be yet to come.
    is_settled: bool,
}

impl FindingsScreen {
    pub fn reveal(&mut self, root: &PathBuf, id: FindingId, view: &View) {
        let Some((snapshot, finding)) =
            view.night.worktree(root).and_then(|found| Some((found, found.finding(id)?)))
        else {
            return;
        };
        let lead = finding.group(&snapshot.findings).next().map_or(id, |lead| lead.id);
        if let Some(index) = self.lines.iter().position(|line| line.is(root, lead)) {
            self.panes.open(index);
        }
    }

    fn selected(&self) -> Option<&Line> {
        self.lines.get(self.panes.cursor.index)
    }

    fn row(&self, index: usize, view: &View, width: usize) -> Row {
        let ui = &view.theme.ui;
        match self.lines[index].resolve(view) {
            None => Row::new(),
            Some((snapshot, None)) => {
                let open = snapshot.findings.iter().filter(|finding| finding.is_open()).count();
                Row::new()
                    .text(" ")
                    .put(snapshot.name(), ui.heading)
                    .put(format!("  {open} open of {}", snapshot.findings.len()), ui.muted)
            }
            Some((snapshot, Some(finding))) => {
                let row = Row::item(index == self.panes.cursor.index, &view.theme).phrase(
                    &phrases::severity(finding),
                    8,
                    &view.theme,
                );
                let row = row.cell(view.clock.short_or_blank(finding.time), 6, ui.muted);
                if finding.is_open() {
                    let place = match finding.group(&snapshot.findings).count() {
                        ..2 => finding.hunk.map_or("", |_| finding.location.file_name()).to_owned(),
                        hunks => counted(hunks, "hunk"),
                    };
                    row.text(&finding.message).with_right(Row::new().put(place, ui.muted), width)
                } else {
                    row.put(&finding.message, ui.muted)
                        .with_right(Row::new().put(finding.state.name(), ui.good), width)
                }
            }
        }
    }

    fn explain(view: &View, area: Rect, buffer: &mut Buffer) {
        view.explain(area, buffer, "No findings", |page| {
            page.text("A claim that the transcript does not bear out, work that ends with its tests red, a hunk that traces to no requirement, or a harness's warning would be listed here.");
            let Some(snapshot) = view.current() else { return };
            let read = snapshot.agent.as_ref().map_or(0, |agent| agent.transcripts.len());
            page.heading("Looked in", "");
            page.note(&format!("{} ({})", snapshot.places.transcripts.join(" and "), counted(read, "transcript")));
            snapshot.places.logs.iter().for_each(|log| page.note(log));
            page.note(&format!("{}; {}", counted(snapshot.code.change.files.len(), "changed file"), phrases::footing(snapshot)));
        });
    }
}

impl Screen for FindingsScreen {
    fn sync(&mut self, view: &View) {
        let mut lines = Vec::new();
        for snapshot in view.night.worktrees.iter().filter(|snapshot| !snapshot.findings.is_empty())
        {
            let line = |finding| Line { root: snapshot.worktree.root.clone(), finding };
            lines.push(line(None));
            // A group is listed once.
            let mut listed = HashSet::new();
            let leads = |(_, found): &(_, &Finding)| {
                found.group.is_none_or(|group| listed.insert((group, found.state.name())))
            };
            let shown = snapshot.findings.iter().enumerate().filter(leads);
            lines.extend(shown.map(|(index, finding)| line(Some((finding.id, index)))));
        }
        let current = view.current().map(|snapshot| snapshot.worktree.root.clone());
        let is_switch = current != self.current && current != self.worktree();
        let first_of_current = lines
            .iter()
            .position(|line| Some(&line.root) == current.as_ref() && line.finding.is_some());
        let same = self.selected().and_then(|old| {
            lines.iter().position(|line| old.finding.is_some_and(|(id, _)| line.is(&old.root, id)))
        });
        let found = if is_switch || self.lines.is_empty() || !self.is_settled {
            first_of_current.or(same)
        } else {
            same
        };
        self.panes
            .restore(found, found == same, lines.len(), |index| lines[index].finding.is_some());
        (self.lines, self.current) = (lines, current);
        self.is_settled = view.current().is_some_and(|snapshot| !snapshot.is_loading);
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        let in_code =
            self.finding(view).filter(|finding| finding.hunk.is_some()).zip(self.worktree());
        match in_code {
            Some((finding, root)) if action == Action::Open && self.panes.is_open() => {
                Reply::Go(root, Target::Line(finding.location.clone()))
            }
            _ => self
                .panes
                .act(action, self.lines.len(), |index| self.lines[index].finding.is_some()),
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some((snapshot, Some(finding))) = self.selected().and_then(|line| line.resolve(view))
        else {
            return Self::explain(view, area, buffer);
        };
        let (list, detail) =
            self.panes.split(area, self.lines.len(), area.width * 11 / 20, &view.theme, buffer);
        for (line, index) in self.panes.cursor.window(list, self.lines.len()).enumerate() {
            self.row(index, view, list.width.into()).draw(list, line, buffer);
        }
        let mut page = Page::new(detail, &view.theme);
        details::finding(&mut page, finding, snapshot, view);
        self.panes.scroll.draw(page, detail, buffer);
    }

    fn hints(&self, view: &View) -> Hints {
        let Some(finding) = self.finding(view) else { return Vec::new() };
        let open = match (self.panes.is_open(), finding.hunk) {
            (false, _) => Some((Action::Open, "read")),
            (true, Some(_)) => Some((Action::Open, "in the diff")),
            (true, None) => None,
        };
        let back = self.panes.is_open().then_some((Action::Back, "list"));
        decision_hints(Some(finding))
            .into_iter()
            .chain(open)
            .chain(back)
            .chain(self.step(view).map(|_| (Action::Transcript, "transcript")))
            .chain([(Action::Edit, "edit")])
            .collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.panes.point(at, self.lines.len(), |index| self.lines[index].finding.is_some());
    }

    fn seek(&mut self, query: &Regex, direction: Direction, view: &View) -> bool {
        self.panes.seek(direction, self.lines.len(), |index| {
            let finding = self.lines[index].resolve(view).and_then(|(_, finding)| finding);
            finding.is_some_and(|found| {
                query.is_match(&format!(
                    "{} {} {} {}",
                    found.id, found.rule, found.location, found.message
                ))
            })
        })
    }

    fn worktree(&self) -> Option<PathBuf> {
        self.selected().map(|line| line.root.clone())
    }

    fn finding<'v>(&self, view: &'v View) -> Option<&'v Finding> {
        self.selected()?.resolve(view)?.1
    }
}
