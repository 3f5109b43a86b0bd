//! Merge: the gate's answer, what it still lacks, and the receipt.

mod draw;
mod items;
mod receipt;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use self::{
    items::{Item, Section, Subject},
    receipt::ReceiptState,
};
use super::{Hints, Reply, Screen, Target, attaching::Reversal, decision_hints};
use crate::{
    domain::findings::{finding::Finding, verdict::Verdict},
    render::view::proof,
    review::{since_review::Interval, snapshot::Snapshot},
    tui::{
        keymap::{Action, Direction, ScreenName},
        messages::{Effect, MergeUpdate, RunKind},
        overlay::Overlay,
        view::View,
        widgets::{cursor::Cursor, page::Page, row::Row, split_above, split_beside},
    },
    workflows::{decide::UserAction, gate::Stored, record},
};

/// From this width on, the selected item is shown in full beside the list.
const WIDE: u16 = 120;

enum Line {
    Heading(Section),
    Item(Item),
}

impl Line {
    fn item(&self) -> Option<&Item> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

#[derive(Default)]
pub struct MergeScreen {
    /// The worktree that the lines are about, and the gate's verdict on it.
    gated: Option<(PathBuf, Verdict)>,
    lines: Vec<Line>,
    cursor: Cursor,
    receipts: HashMap<PathBuf, ReceiptState>,
    /// Of what the last key confirmed.
    reversal: Option<Reversal>,
}

impl MergeScreen {
    /// What a worker should look up now, if anything.
    pub fn looking(&mut self, view: &View) -> Option<Effect> {
        let snapshot = view.current().filter(|snapshot| snapshot.code.base.is_some())?;
        self.receipt(snapshot).looking(snapshot)
    }

    pub fn receive(&mut self, snapshot: &Snapshot, update: MergeUpdate, view: &View) {
        self.receipt(snapshot).receive(snapshot, update);
        self.sync(view);
    }

    fn receipt(&mut self, snapshot: &Snapshot) -> &mut ReceiptState {
        self.receipts.entry(snapshot.worktree.root.clone()).or_default()
    }

    fn stored(&self, snapshot: &Snapshot) -> Option<&Stored> {
        self.receipts.get(&snapshot.worktree.root)?.stored_for(snapshot)
    }

    fn is_clear(&self) -> bool {
        matches!(self.gated, Some((_, Verdict::Clear)))
    }

    fn selected(&self) -> Option<&Item> {
        self.lines.get(self.cursor.index)?.item()
    }

    fn open(&self, snapshot: &Snapshot) -> Option<Reply> {
        let target = match &self.selected()?.subject {
            Subject::Finding(id) | Subject::Decisions(id) => Target::Finding(*id),
            Subject::NotRead(_) => return Some(Reply::Open(Overlay::not_read())),
            Subject::Unsure(id) => match snapshot.code.likely_part(id) {
                Some(part) => Target::Line(snapshot.code.place_of(part)?),
                None => return Some(no_likely_part()),
            },
            Subject::Hunks => Target::Unread,
            Subject::Checks => match &snapshot.verified.current {
                Some(run) if self.selected()?.finding.is_none() => Target::Check(run.id),
                _ => Target::Plan(RunKind::Checks),
            },
            Subject::Proof => match (&snapshot.verified.proof, snapshot.verified.proofs.last()) {
                (Some(_), Some((time, _))) => Target::Check(proof::id(*time)),
                _ => Target::Plan(RunKind::Proof),
            },
            Subject::Quiz => Target::Screen(ScreenName::Quiz),
            Subject::Comments(first) => Target::Line(first.clone()),
            Subject::Commit => Target::Span(Interval::uncommitted().into()),
            Subject::Receipt => {
                let Stored::Receipt(receipt) = self.stored(snapshot)?.clone() else { return None };
                return Some(Reply::Open(Overlay::sheet("Receipt", move |page, view| {
                    draw::receipt(page, &receipt, view)
                })));
            }
        };
        Some(Reply::Go(snapshot.worktree.root.clone(), target))
    }

    fn confirm(&mut self, snapshot: &Arc<Snapshot>) -> Reply {
        let Some(Subject::Unsure(requirement)) = self.selected().map(|item| item.subject.clone())
        else {
            return Reply::refuse(
                "there is nothing here to confirm",
                "select an unsure requirement",
            );
        };
        let Some(part) = snapshot.code.likely_part(&requirement) else { return no_likely_part() };
        self.reversal = Some(Reversal::of(snapshot, &[part]));
        Reply::Do(Effect::Record(snapshot.clone(), UserAction::Confirm { part, requirement }))
    }

    fn write_receipt(&mut self, snapshot: &Arc<Snapshot>) -> Reply {
        if let Err(error) = record::require_person(&snapshot.worktree) {
            return Reply::Refuse(error);
        }
        if !self.is_clear() {
            return Reply::refuse("no receipt was written", "deal with what is missing first");
        }
        let state = self.receipt(snapshot);
        if std::mem::replace(&mut state.is_writing, true) {
            return Reply::Handled;
        }
        Reply::Do(Effect::WriteReceipt(snapshot.clone()))
    }
}

fn no_likely_part() -> Reply {
    Reply::refuse("no one part is likely to be its code", "attach its code on the Diff screen")
}

impl Screen for MergeScreen {
    /// The cursor stays on its item. When that is dealt with, the next one comes under it.
    fn sync(&mut self, view: &View) {
        let Some(snapshot) = view.current().filter(|snapshot| !snapshot.is_loading) else {
            return (self.gated, self.lines) = (None, Vec::new());
        };
        let root = &snapshot.worktree.root;
        if self.gated.as_ref().is_none_or(|(shown, _)| shown != root) {
            (self.cursor, self.lines) = Default::default();
        }
        let selected = self.selected().map(|item| (item.section, item.subject.clone()));
        self.gated = Some((root.clone(), snapshot.gate().verdict));
        let (items, mut section) = (items::all(snapshot, self.stored(snapshot)), None);
        self.lines.clear();
        for item in items {
            if section.replace(item.section) != Some(item.section) {
                self.lines.push(Line::Heading(item.section));
            }
            self.lines.push(Line::Item(item));
        }
        let lines = &self.lines;
        let found = selected.and_then(|(section, subject)| {
            let is_it = |item: &Item| item.section == section && item.subject == subject;
            lines.iter().position(|line| line.item().is_some_and(is_it))
        });
        self.cursor.restore_keeping_top(found, lines.len(), |index| lines[index].item().is_some());
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        let (Some(snapshot), lines) = (view.current(), &self.lines) else { return Reply::Ignored };
        self.receipts.values_mut().for_each(|state| state.error = None);
        let reversal = self.reversal.take();
        match action {
            Action::Undo if let Some(reversal) = reversal => reversal.reply(),
            Action::Confirm => self.confirm(snapshot),
            Action::Move(motion) => {
                self.cursor
                    .apply_motion(motion, lines.len(), |index| lines[index].item().is_some());
                Reply::Handled
            }
            Action::Open => self.open(snapshot).unwrap_or(Reply::Handled),
            Action::Receipt => self.write_receipt(snapshot),
            Action::Export if let Some(Stored::Receipt(_)) = self.stored(snapshot) => {
                Reply::Copy("the command", draw::push_command())
            }
            _ => Reply::Ignored,
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some((snapshot, (root, verdict))) = view.current().zip(self.gated.as_ref()) else {
            return view.explain_loading(area, buffer);
        };
        if self.lines.is_empty() {
            return view.explain(area, buffer, "Nothing to merge", |page| {
                page.text("Once something has changed, what it lacks for a merge is listed here.");
            });
        }
        let (unknown, ui) = (ReceiptState::default(), &view.theme.ui);
        let state = self.receipts.get(root).unwrap_or(&unknown);
        let mut page = Page::new(area, &view.theme);
        draw::answer(&mut page, *verdict, state, snapshot, view);
        let (above, mut list) = split_above(area, page.height() as u16, buffer, ui.border);
        page.draw(above, buffer);
        if let Some(item) = self.selected().filter(|_| area.width >= WIDE) {
            let detail;
            (list, detail) = split_beside(list, area.width * 9 / 20, buffer, ui.border);
            let mut page = Page::new(detail, &view.theme);
            draw::detail(&mut page, item, state, snapshot, view);
            page.draw(detail, buffer);
        }
        for (line, index) in self.cursor.window(list, self.lines.len()).enumerate() {
            let row = match &self.lines[index] {
                Line::Heading(section) => {
                    let items = self.lines.iter().filter_map(Line::item);
                    let count = items.filter(|item| item.section == *section).count();
                    Row::new()
                        .text(" ")
                        .put(section.title(), ui.heading)
                        .put(format!("  {count}"), ui.muted)
                }
                Line::Item(item) => {
                    draw::item(item, index == self.cursor.index, snapshot, view, list.width.into())
                }
            };
            row.draw(list, line, buffer);
        }
    }

    fn hints(&self, view: &View) -> Hints {
        let Some(snapshot) = view.current().filter(|_| !self.lines.is_empty()) else {
            return vec![(Action::Worktree, "worktree")];
        };
        let receipt = match self.stored(snapshot) {
            _ if !self.is_clear() => None,
            Some(Stored::Uncommitted) => None,
            Some(Stored::Receipt(_)) => Some((Action::Export, "copy the command")),
            Some(Stored::NoReceipt) | None => Some((Action::Receipt, "write the receipt")),
        };
        let here: &[_] = match self.selected().map(|item| &item.subject) {
            Some(Subject::Unsure(_)) => {
                &[(Action::Open, "its likely code"), (Action::Confirm, "confirm")]
            }
            _ => &[(Action::Open, "go there")],
        };
        let undo = self.reversal.as_ref().map(|_| (Action::Undo, "undo"));
        let hints = receipt.into_iter().chain(here.iter().copied()).chain(undo);
        hints
            .chain(decision_hints(self.finding(view)))
            .chain([(Action::Worktree, "worktree")])
            .collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.cursor.point(at, self.lines.len(), |index| self.lines[index].item().is_some());
    }

    fn seek(&mut self, query: &Regex, direction: Direction, _: &View) -> bool {
        self.cursor.seek(direction, self.lines.len(), |index| {
            self.lines[index]
                .item()
                .is_some_and(|item| query.is_match(&item.text) || query.is_match(&item.label.text))
        })
    }

    fn finding<'v>(&self, view: &'v View) -> Option<&'v Finding> {
        view.current()?.finding(self.selected()?.finding?)
    }
}
