//! The rows of the list: each worktree's heading, its findings, and what its merge still needs.

use std::{collections::HashSet, path::Path, sync::Arc};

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
    tui::{view::View, widgets::row::Row},
    workflows::decide::select,
};

enum Content {
    Worktree,
    BeforeMerge,
    /// A finding, or a group, by its places among the snapshot's decidable ones.
    Findings(Vec<usize>),
}

pub struct Line {
    pub snapshot: Arc<Snapshot>,
    content: Content,
}

pub fn of(snapshot: &Arc<Snapshot>, filter: &FindingFilter) -> Vec<Line> {
    let line = |content| Line { snapshot: snapshot.clone(), content };
    let (mut lines, mut listed) = (Vec::new(), HashSet::new());
    let (all, mut is_past_heading) = (&snapshot.findings, false);
    for (index, found) in snapshot.decidable().enumerate() {
        let group = found.group.map(|group| (group, found.state.name()));
        if !select::admits(filter, found, snapshot)
            || group.is_some_and(|group| !listed.insert(group))
        {
            continue;
        }
        if lines.is_empty() {
            lines.push(line(Content::Worktree));
        }
        if index >= all.len() && !std::mem::replace(&mut is_past_heading, true) {
            lines.push(line(Content::BeforeMerge));
        }
        let is_member = |other: &usize| {
            all[*other].group.map(|group| (group, all[*other].state.name())) == group
        };
        let members = group.map_or(vec![index], |_| (0..all.len()).filter(is_member).collect());
        lines.push(line(Content::Findings(members)));
    }
    lines
}

impl Line {
    pub fn root(&self) -> &Path {
        &self.snapshot.worktree.root
    }

    /// All that a decision on this row is about. A heading has none.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let places = if let Content::Findings(places) = &self.content { &places[..] } else { &[] };
        places.iter().filter_map(|place| self.snapshot.decidable().nth(*place))
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.findings().next()
    }

    pub fn holds(&self, root: &Path, id: FindingId) -> bool {
        self.root() == root && self.findings().any(|found| found.id == id)
    }

    /// Whether nobody has yet decided it or sent it back.
    pub fn is_waiting(&self) -> bool {
        let decisions = &self.snapshot.history.decisions;
        self.finding().is_some_and(|found| found.is_open() && decisions.sent_back(found).is_none())
    }

    pub fn row(&self, is_selected: bool, is_marked: bool, view: &View, width: usize) -> Row {
        let (snapshot, ui) = (&self.snapshot, &view.theme.ui);
        let heading = |title: &str, all: &[Finding]| {
            let open = all.iter().filter(|finding| finding.is_open()).count();
            Row::new()
                .text(" ")
                .put(title, ui.heading)
                .put(format!("  {open} open of {}", all.len()), ui.muted)
        };
        let finding = match (&self.content, self.finding()) {
            (_, Some(finding)) => finding,
            (Content::BeforeMerge, _) => return heading("  Before merge", &snapshot.before_merge),
            _ => return heading(&snapshot.name(), &snapshot.findings),
        };
        let signs = format!(
            "{}{} ",
            if is_marked { "●" } else { " " },
            if is_selected { "▸" } else { " " }
        );
        let row = if is_selected { Row::new().on(ui.selection) } else { Row::new() };
        let row = (row.put(signs, ui.accent).phrase(&phrases::severity(finding), 8, &view.theme))
            .cell(view.clock.short_or_blank(finding.time), 6, ui.muted);
        let aside = match self.findings().count() {
            _ if !finding.is_open() => Row::new().put(finding.state.name(), ui.good),
            _ if !self.is_waiting() => Row::new().put("sent back", ui.warn),
            1 => {
                Row::new().put(finding.hunk.map_or("", |_| finding.location.file_name()), ui.muted)
            }
            hunks => Row::new().put(counted(hunks, "hunk"), ui.muted),
        };
        if finding.is_open() {
            row.text(&finding.message)
        } else {
            row.put(&finding.message, ui.muted)
        }
        .with_right(aside, width)
    }
}
