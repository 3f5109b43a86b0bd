//! Findings: every worktree's, and the selected one in full.

mod facets;
mod lines;
mod marks;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use self::{
    facets::FacetMenu,
    lines::{Kind, Line, RowName},
    marks::Marks,
};
use super::{DECISIONS, Hints, Reply, Screen, Target, decision_hints, details};
use crate::{
    domain::{
        findings::{
            filter::FindingFilter,
            finding::{Finding, FindingId},
        },
        text::counted,
    },
    render::view::phrases,
    review::snapshot::Snapshot,
    tui::{
        keymap::{Action, Direction, Motion},
        view::View,
        widgets::{master_detail::MasterDetail, page::Page, row::Row, take_line},
    },
};

#[derive(Default)]
pub struct FindingsScreen {
    lines: Vec<Line>,
    panes: MasterDetail,
    filter: FindingFilter,
    menu: Option<FacetMenu>,
    marks: Marks,
    unfolded: HashSet<RowName>,
    /// The current worktree at the last sync, to notice when the person picks another.
    current: Option<PathBuf>,
    /// Until the first diff is in, the most severe finding may be yet to come.
    is_settled: bool,
}

impl FindingsScreen {
    pub fn reveal(&mut self, root: &Path, id: FindingId, view: &View) {
        (self.menu, self.marks) = (None, Marks::default());
        if !self.lines.iter().any(|line| line.holds(root, id)) {
            self.filter = FindingFilter::default();
            self.sync(view);
        }
        let Some(row) = self.lines.iter().position(|line| line.holds(root, id)) else { return };
        self.unfolded.extend(self.lines[row].row_name());
        self.sync(view);
        let leads =
            |line: &Line| line.root() == root && line.finding().is_some_and(|lead| lead.id == id);
        let Some(index) = self.lines.iter().position(leads) else { return };
        self.panes.open(index);
        // Other screens name a row by its lead. Its members are in the list, so that stays in sight.
        if self.lines[index].kind == Kind::Unfolded {
            self.act_in_list(Action::Back);
        }
    }

    /// Unfolds the selected row, or folds the one that the cursor is in.
    fn toggle_fold(&mut self, view: &View) {
        let Some(name) = self.selected().and_then(Line::row_name) else { return };
        if !self.unfolded.remove(&name) {
            self.unfolded.insert(name);
        }
        self.sync(view);
    }

    fn selected(&self) -> Option<&Line> {
        let line = self.lines.get(self.panes.cursor.index).filter(|_| self.menu.is_none());
        line.filter(|line| line.finding().is_some())
    }

    fn act_in_list(&mut self, action: Action) -> Reply {
        self.panes.act(action, self.lines.len(), |index| self.lines[index].finding().is_some())
    }

    fn act_in_menu(&mut self, action: Action, view: &View) -> Reply {
        let Some(menu) = &mut self.menu else { return Reply::Ignored };
        match action {
            Action::Move(motion) => menu.cursor.apply_motion(motion, menu.length(), |_| true),
            Action::Mark => menu.toggle(&mut self.filter),
            Action::Open if !menu.is_touched => {
                menu.toggle(&mut self.filter);
                self.menu = None;
            }
            Action::Open | Action::Back | Action::Filter => self.menu = None,
            Action::Override | Action::Dismiss | Action::SendBack | Action::Undo => {}
            _ => return Reply::Ignored,
        }
        self.sync(view);
        Reply::Handled
    }

    /// Says what is filtered and marked, and returns the area that is left.
    fn draw_banner(&self, view: &View, area: Rect, buffer: &mut Buffer) -> Rect {
        if self.filter.is_empty() && self.marks.ids.is_empty() && self.menu.is_none() {
            return area;
        }
        let ui = &view.theme.ui;
        let rows = self.lines.iter().filter(|line| line.kind != Kind::Member);
        let shown = rows.flat_map(Line::findings).count();
        let all: usize = view.night.worktrees.iter().map(|one| one.decidable().count()).sum();
        let filter = if self.filter.is_empty() {
            "Every finding".to_owned()
        } else {
            format!("Only {}", self.filter)
        };
        let marked = Some(self.marks.ids.len()).filter(|count| *count > 0);
        let marked = marked.map_or(String::new(), |count| format!("● {count} marked  "));
        let counts =
            Row::new().put(marked, ui.accent).put(format!("{shown} of {all} shown"), ui.muted);
        let banner =
            Row::new().text(" ").put(filter, ui.accent).with_right(counts, area.width.into());
        take_line(banner, area, buffer)
    }

    fn explain(&self, view: &View, area: Rect, buffer: &mut Buffer) {
        if view.night.worktrees.iter().any(|one| one.is_loading) {
            return view.explain(area, buffer, "Reading…", |page| {
                page.note("Findings are listed as the change and its transcripts are read.");
            });
        }
        if !self.filter.is_empty() {
            let way_out = format!("Press {} to see every finding.", view.keys.of(Action::Back));
            return view.explain(area, buffer, "No such finding", |page| page.note(&way_out));
        }
        view.explain(area, buffer, "No findings", |page| {
            page.text("A claim that the transcript does not bear out, work that ends with its tests red, a hunk that traces to no requirement, or a harness's warning would be listed here.");
            let Some(snapshot) = view.current() else { return };
            let read = snapshot.agent.as_ref().map_or(0, |agent| agent.transcripts.len());
            page.heading("Looked in", "");
            page.note(&format!("{} ({})", snapshot.places.transcripts.join(" and "), counted(read, "transcript")));
            snapshot.places.logs.iter().for_each(|log| page.note(log));
            page.note(&format!("{}; {}", counted(snapshot.code.change.files.len(), "changed file"), phrases::base_and_spec(snapshot)));
        });
    }
}

impl Screen for FindingsScreen {
    fn sync(&mut self, view: &View) {
        let lines: Vec<_> = view
            .night
            .worktrees
            .iter()
            .flat_map(|one| lines::of(one, &self.filter, &self.unfolded, view))
            .collect();
        let current = view.current().map(|snapshot| snapshot.worktree.root.clone());
        let is_switch = current != self.current && current != self.worktree();
        let first_of_current = (lines.iter())
            .position(|line| Some(line.root()) == current.as_deref() && line.finding().is_some());
        let same = self.lines.get(self.panes.cursor.index).and_then(|old| {
            let id = old.finding()?.id;
            let holds = |line: &Line| line.holds(old.root(), id);
            // A row comes before its members, and holds the same findings.
            match old.kind {
                Kind::Member => lines.iter().rposition(holds),
                _ => lines.iter().position(holds),
            }
        });
        let found = if is_switch || self.lines.is_empty() || !self.is_settled {
            first_of_current.or(same)
        } else {
            same
        };
        self.panes
            .restore(found, found == same, lines.len(), |index| lines[index].finding().is_some());
        // Nothing that is out of sight stays marked.
        let in_sight = lines.iter().filter(|line| line.root() == self.marks.root);
        let in_sight: HashSet<_> =
            in_sight.flat_map(Line::findings).map(|found| found.id).collect();
        self.marks.ids.retain(|id| in_sight.contains(id));
        (self.lines, self.current) = (lines, current);
        self.is_settled = view.current().is_some_and(|snapshot| !snapshot.is_loading);
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        if self.menu.is_some() {
            return self.act_in_menu(action, view);
        }
        let is_open = self.panes.is_open();
        let selected = self.lines.get(self.panes.cursor.index);
        match (action, selected.and_then(|line| Some((line, line.finding()?)))) {
            (Action::Open, Some((line, _))) if !is_open && line.kind == Kind::Folded => {
                self.toggle_fold(view);
            }
            (Action::Fold, Some(_)) if !is_open => self.toggle_fold(view),
            (Action::Open, Some((line, found))) if is_open && found.hunk.is_some() => {
                return Reply::Go(line.root().to_owned(), Target::Line(found.location.clone()));
            }
            (Action::Mark, Some((line, _))) => {
                self.marks.toggle(&[line]);
                if !is_open {
                    self.act_in_list(Action::Move(Motion::Down));
                }
            }
            (Action::MarkAll, Some((line, _))) => {
                let is_beside =
                    |other: &&Line| other.root() == line.root() && other.finding().is_some();
                self.marks.toggle(&self.lines.iter().filter(is_beside).collect::<Vec<_>>());
            }
            (Action::Filter, _) => self.menu = Some(FacetMenu::new(&self.filter, view)),
            (Action::Back, _) if !is_open && !self.marks.ids.is_empty() => self.marks.ids.clear(),
            (Action::Back, Some((line, _)))
                if !is_open && matches!(line.kind, Kind::Unfolded | Kind::Member) =>
            {
                self.toggle_fold(view)
            }
            (Action::Back, _) if !is_open && !self.filter.is_empty() => {
                self.filter = FindingFilter::default();
                self.sync(view);
            }
            _ => return self.act_in_list(action),
        }
        Reply::Handled
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let area = self.draw_banner(view, area, buffer);
        if let Some(menu) = &mut self.menu {
            return menu.draw(&self.filter, view, area, buffer);
        }
        let selected = self.lines.get(self.panes.cursor.index);
        let Some((snapshot, row)) =
            selected.and_then(|line| Some((&line.snapshot, line.finding_row()?)))
        else {
            return self.explain(view, area, buffer);
        };
        let (list, detail) =
            self.panes.split(area, self.lines.len(), area.width * 11 / 20, &view.theme, buffer);
        for (at, index) in self.panes.cursor.window(list, self.lines.len()).enumerate() {
            let (line, is_selected) = (&self.lines[index], index == self.panes.cursor.index);
            line.row(is_selected, self.marks.sign(line), view, list.width.into())
                .draw(list, at, buffer);
        }
        let mut page = Page::new(detail, &view.theme);
        details::finding_row(&mut page, &row, snapshot, view);
        self.panes.scroll.draw(page, detail, buffer);
    }

    fn hints(&self, view: &View) -> Hints {
        if self.menu.is_some() {
            return vec![
                (Action::Mark, "tick"),
                (Action::Open, "show"),
                (Action::Search, "search"),
            ];
        }
        let filter = (Action::Filter, "filter");
        let Some(finding) = self.finding(view) else {
            return Vec::from_iter((!self.filter.is_empty()).then_some(filter));
        };
        if !self.marks.ids.is_empty() {
            let own =
                [(Action::Undo, "undo"), (Action::Back, "unmark"), (Action::MarkAll, "mark all")];
            return [DECISIONS, own].concat();
        }
        let kind = self.selected().map(|line| line.kind);
        let open = match (self.panes.is_open(), finding.hunk) {
            (false, _) if kind == Some(Kind::Folded) => Some((Action::Open, "unfold")),
            (false, _) => Some((Action::Open, "read")),
            (true, Some(_)) => Some((Action::Open, "in the diff")),
            (true, None) => None,
        };
        let next = match kind {
            _ if self.panes.is_open() => (Action::Back, "list"),
            Some(Kind::Unfolded | Kind::Member) => (Action::Back, "fold"),
            _ => filter,
        };
        decision_hints(Some(finding))
            .into_iter()
            .chain(open)
            .chain([next, (Action::Mark, "mark")])
            .chain(self.step(view).map(|_| (Action::Transcript, "transcript")))
            .chain([(Action::Edit, "edit")])
            .collect()
    }

    fn point(&mut self, at: Position, view: &View) {
        let Some(menu) = &mut self.menu else {
            return self
                .panes
                .point(at, self.lines.len(), |index| self.lines[index].finding().is_some());
        };
        if menu.cursor.point(at, menu.length(), |_| true) {
            self.act_in_menu(Action::Mark, view);
        }
    }

    fn seek(&mut self, query: &Regex, direction: Direction, _: &View) -> bool {
        if let Some(menu) = &mut self.menu {
            let mut cursor = menu.cursor;
            let is_found =
                cursor.seek(direction, menu.length(), |index| query.is_match(menu.name(index)));
            menu.cursor = cursor;
            return is_found;
        }
        let matches = |Finding { id, rule, location, message, .. }: &Finding| {
            query.is_match(&format!("{id} {rule} {location} {message}"))
        };
        self.panes.seek(direction, self.lines.len(), |index| {
            let line = &self.lines[index];
            let is_in_headline =
                line.finding_row().is_some_and(|row| query.is_match(&row.headline()));
            is_in_headline || line.kind != Kind::Unfolded && line.findings().any(matches)
        })
    }

    fn worktree(&self) -> Option<PathBuf> {
        self.selected().map(|line| line.root().to_owned())
    }

    fn finding<'v>(&self, view: &'v View) -> Option<&'v Finding> {
        let line = self.selected()?;
        view.night.worktree(line.root())?.finding(line.finding()?.id)
    }

    fn marked(&self, view: &View) -> Option<(Arc<Snapshot>, Vec<Finding>)> {
        if self.marks.ids.is_empty() {
            let line = self.selected()?;
            return Some((line.snapshot.clone(), line.findings().cloned().collect()));
        }
        let snapshot = view.night.worktree(&self.marks.root)?;
        let marked = snapshot.decidable().filter(|found| self.marks.ids.contains(&found.id));
        Some((snapshot.clone(), marked.cloned().collect()))
    }

    /// On to the next that waits for a decision, in the same worktree.
    fn decided(&mut self, ids: &[FindingId], _: &View) {
        self.marks.ids.clear();
        let Some(root) = self.worktree() else { return };
        let is_next = |line: &Line| {
            line.root() == root
                && line.is_waiting()
                && !line.findings().any(|found| ids.contains(&found.id))
        };
        if !self.selected().is_some_and(is_next) {
            self.panes.advance(self.lines.len(), |index| is_next(&self.lines[index]));
        }
    }

    fn reopened(&mut self, ids: &[FindingId]) {
        self.marks.ids.clear();
        let Some(root) = self.worktree() else { return };
        let is_one = |index: usize| ids.iter().any(|id| self.lines[index].holds(&root, *id));
        if !is_one(self.panes.cursor.index) {
            self.panes.advance(self.lines.len(), is_one);
        }
    }
}
