//! The lines of the list: each worktree's heading, its rows of findings, the members of those
//! that are unfolded, and what its merge still needs.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use ratatui::style::Style;

use crate::{
    domain::findings::{
        filter::FindingFilter,
        finding::{Finding, FindingId},
        row::FindingRow,
    },
    render::view::phrases,
    review::snapshot::Snapshot,
    tui::{
        view::View,
        widgets::{caption::Caption, row::Row},
    },
    workflows::decide::select,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Worktree,
    BeforeMerge,
    /// A row of one finding.
    Single,
    /// Rows of several.
    Folded,
    Unfolded,
    /// One finding of the unfolded row above it.
    Member,
}

/// Names a row of several, whatever members come and go: its worktree, group and state.
#[derive(PartialEq, Eq, Hash)]
pub struct RowName(PathBuf, String, &'static str);

impl RowName {
    fn of(snapshot: &Snapshot, member: &Finding) -> Option<Self> {
        let (group, state) = member.row_key()?;
        Some(Self(snapshot.worktree.root.clone(), group.id(), state))
    }
}

pub struct Line {
    pub snapshot: Arc<Snapshot>,
    pub kind: Kind,
    /// Of its findings, among the snapshot's decidable ones.
    places: Vec<usize>,
    caption: Caption,
}

pub fn of(
    snapshot: &Arc<Snapshot>,
    filter: &FindingFilter,
    unfolded: &HashSet<RowName>,
    view: &View,
) -> Vec<Line> {
    let places: HashMap<_, _> = snapshot.decidable().map(|found| found.id).zip(0..).collect();
    let line = |kind, findings: &[&Finding], caption| Line {
        snapshot: snapshot.clone(),
        kind,
        places: findings.iter().map(|found| places[&found.id]).collect(),
        caption,
    };
    let mut lines = vec![line(Kind::Worktree, &[], Caption::default())];
    for (heading, findings) in
        [(None, &snapshot.findings), (Some(Kind::BeforeMerge), &snapshot.before_merge)]
    {
        let rows = FindingRow::all(
            findings.iter().filter(|found| select::admits(filter, found, snapshot)),
        );
        let heading = heading.filter(|_| !rows.is_empty());
        lines.extend(heading.map(|kind| line(kind, &[], Caption::default())));
        let captions = Caption::all(rows.iter().map(|row| (row.headline(), row.lead)), &view.clock);
        for (FindingRow { lead, members }, caption) in rows.iter().zip(captions) {
            if members.len() == 1 {
                lines.push(line(Kind::Single, members, caption));
            } else if RowName::of(snapshot, lead).is_some_and(|name| unfolded.contains(&name)) {
                lines.push(line(Kind::Unfolded, members, caption));
                let texts = members.iter().map(|member| (member.summary(), *member));
                let captioned = members.iter().zip(Caption::all(texts, &view.clock));
                lines.extend(captioned.map(|(one, caption)| line(Kind::Member, &[one], caption)));
            } else {
                lines.push(line(Kind::Folded, members, caption));
            }
        }
    }
    if lines.len() == 1 && !snapshot.is_loading { Vec::new() } else { lines }
}

impl Line {
    pub fn root(&self) -> &Path {
        &self.snapshot.worktree.root
    }

    /// All that a decision on this line is about. A heading has none.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.places.iter().filter_map(|place| self.snapshot.decidable().nth(*place))
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.findings().next()
    }

    pub fn finding_row(&self) -> Option<FindingRow<'_>> {
        Some(FindingRow { lead: self.finding()?, members: self.findings().collect() })
    }

    /// The row of several that it is, or is a member of.
    pub fn row_name(&self) -> Option<RowName> {
        RowName::of(&self.snapshot, self.finding().filter(|_| self.kind != Kind::Single)?)
    }

    pub fn holds(&self, root: &Path, id: FindingId) -> bool {
        self.root() == root && self.findings().any(|found| found.id == id)
    }

    /// Whether it has a finding that nobody has yet decided or sent back.
    pub fn is_waiting(&self) -> bool {
        let decisions = &self.snapshot.history.decisions;
        self.findings().any(|found| found.is_open() && decisions.sent_back(found).is_none())
    }

    /// `mark` is the sign for how much of it is marked.
    pub fn row(&self, is_selected: bool, mark: char, view: &View, width: usize) -> Row {
        let ui = &view.theme.ui;
        let Some(finding) = self.finding() else { return self.heading(view) };
        let signs = format!("{mark}{} ", if is_selected { "▸" } else { " " });
        let row = if is_selected { Row::new().on(ui.selection) } else { Row::new() };
        let row = row.put(signs, ui.accent).phrase(&phrases::severity(finding), 8, &view.theme);
        let (fold, place) = match self.kind {
            Kind::Folded => ("+ ", ""),
            Kind::Unfolded => ("− ", ""),
            Kind::Member => ("│ ", &*self.caption.place),
            _ => ("  ", &*self.caption.place),
        };
        let aside = if !finding.is_open() {
            Row::new().put(finding.state.name(), ui.good)
        } else if self.is_waiting() {
            Row::new().put(place, ui.muted)
        } else {
            Row::new().put("sent back", ui.warn)
        };
        let style = if finding.is_open() { Style::new() } else { ui.muted };
        self.caption.after(row.put(fold, ui.muted), style, aside, width)
    }

    fn heading(&self, view: &View) -> Row {
        let (title, all) = match self.kind {
            Kind::BeforeMerge => ("  Before merge".to_owned(), &self.snapshot.before_merge),
            _ => (self.snapshot.name(), &self.snapshot.findings),
        };
        let tally = if self.snapshot.is_loading {
            "  … reading".to_owned()
        } else {
            format!("  {} open of {}", all.iter().filter(|one| one.is_open()).count(), all.len())
        };
        Row::new().text(" ").put(title, view.theme.ui.heading).put(tally, view.theme.ui.muted)
    }
}
