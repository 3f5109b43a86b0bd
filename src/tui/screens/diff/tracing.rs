//! The part under the cursor: why it has its id, confirming that or correcting it, and going on to
//! the next that has none.

use super::{DiffScreen, Focus, requirements::Picker, row::RowKind};
use crate::{
    domain::spec::trace::{Basis, Part, Tracing},
    tui::{
        messages::Effect,
        overlay::Overlay,
        screens::{Reply, attaching::Reversal, details},
        view::View,
    },
    workflows::decide::{UserAction, parts},
};

impl DiffScreen {
    /// On a row that is about a whole hunk, all of its parts that are shown.
    pub(super) fn parts_here(&self) -> Vec<&Part> {
        let Some((rows, row)) = self.selected() else { return Vec::new() };
        let Some(hunk) = rows.hunk(row) else { return Vec::new() };
        match rows.part(row) {
            Some(part) => vec![part],
            None => (rows.snapshot.code.tracings.parts(hunk.id).iter())
                .filter(|part| self.filter.admits_part(part))
                .collect(),
        }
    }

    pub(super) fn explanation(&self) -> Option<Reply> {
        let ((rows, row), parts) = (self.selected()?, self.parts_here());
        let (snapshot, hunk) = (rows.snapshot.clone(), rows.hunk(row)?);
        let line = parts.first().map_or(hunk.first_changed_line(), |part| part.first_changed_line);
        let title = format!("Why {}", rows.file(row).path.at(line));
        let (hunk, parts): (_, Vec<_>) = (hunk.id, parts.iter().map(|part| part.id).collect());
        Some(Reply::Open(Overlay::sheet(title, move |page, view| {
            details::tracing(page, hunk, &parts, &snapshot, view)
        })))
    }

    pub(super) fn part_to_confirm(&self) -> Option<&Part> {
        if let [only] = self.parts_here()[..] { Some(only) } else { None }
    }

    pub(super) fn confirm(&mut self, view: &View) -> Reply {
        let Some((part, snapshot)) = self.part_to_confirm().zip(view.current()) else {
            return Reply::refuse("no one part is under the cursor", "move to a line of one");
        };
        // Under a requirement's filter, that is the one in question.
        let traces = part.tracing.traces();
        let asked = traces.iter().find(|trace| self.filter.requirement() == Some(&trace.id));
        let Some(trace) = asked.or(traces.first()).filter(|trace| trace.basis != Basis::Manual)
        else {
            return Reply::refuse("there is no id here to confirm", "attach it to give it one");
        };
        let (part, requirement) = (part.id, trace.id.clone());
        self.reversal = Some(Reversal::of(snapshot, &[part]));
        Reply::Do(Effect::Record(snapshot.clone(), UserAction::Confirm { part, requirement }))
    }

    /// A whole untraced hunk takes those that belong with it along.
    pub(super) fn attaching(&self, view: &View) -> Option<Picker> {
        let ((rows, row), here) = (self.selected()?, self.parts_here());
        let (snapshot, hunk) = (view.current()?, rows.hunk(row)?);
        let mut ids = match rows.part(row) {
            Some(part) => vec![part.id],
            None => parts::to_attach(hunk.id, &here),
        };
        let findings = &snapshot.findings;
        let grouped =
            findings.iter().find(|found| found.hunk == Some(hunk.id) && found.hunk_group.is_some());
        if let Some(found) = grouped.filter(|_| ids == [hunk.id]) {
            ids = found.group(findings).filter_map(|one| one.hunk).collect();
        }
        // Its own ids are the likeliest, then those of its file, the nearest first.
        let line = here.first().map_or(0, |part| part.first_changed_line);
        let mut near: Vec<_> = (rows.file(row).hunks.iter())
            .flat_map(|hunk| snapshot.code.tracings.parts(hunk.id))
            .collect();
        near.sort_by_key(|part| (!here.contains(part), part.first_changed_line.abs_diff(line)));
        let likely: Vec<_> =
            near.iter().flat_map(|part| part.tracing.traces()).map(|trace| &trace.id).collect();
        Picker::to_attach(snapshot, ids, parts::to_detach(snapshot, hunk.id, &here), &likely)
    }

    /// What was picked is a filter, or the requirement to attach to.
    pub(super) fn pick(&mut self, view: &View) -> Reply {
        let (Focus::Picker(picker), Some(snapshot)) =
            (std::mem::take(&mut self.focus), view.current())
        else {
            return Reply::Handled;
        };
        let chosen = picker.chosen();
        if picker.attaching.is_empty() {
            self.show_only(chosen, view);
            return Reply::Handled;
        }
        let requirement = chosen.requirement();
        let ids = if requirement.is_some() { &picker.attaching } else { &picker.attached };
        self.reversal = Some(Reversal::of(snapshot, ids));
        let attach = |&hunk| UserAction::Attach { hunk, requirement: requirement.cloned() };
        Reply::Do(Effect::Record(snapshot.clone(), ids.iter().map(attach).collect()))
    }

    /// Around the end if need be.
    pub(super) fn go_to_untraced(&mut self) -> Reply {
        let Some(rows) = &self.rows else { return Reply::Handled };
        let untraced = |index: usize| {
            let row = rows.rows[index];
            let part = rows.part(row).filter(|part| part.tracing == Tracing::Untraced);
            part.map(|part| (row.file, part.id))
        };
        let is_folded_away = |index: usize| {
            let (row, tracings) = (rows.rows[index], &rows.snapshot.code.tracings);
            row.kind == RowKind::FileHeader
                && rows.folded.contains_key(&row.file)
                && rows
                    .file(row)
                    .hunks
                    .iter()
                    .any(|hunk| *tracings.of(hunk.id) == Tracing::Untraced)
        };
        let begins = |&index: &usize| {
            let above =
                (0..index).rev().find(|at| !matches!(rows.rows[*at].kind, RowKind::Comment(_)));
            is_folded_away(index)
                || untraced(index).is_some_and(|part| above.and_then(untraced) != Some(part))
        };
        let start = (self.cursor.index + 1).min(rows.rows.len());
        match (start..rows.rows.len()).chain(0..start).find(begins) {
            Some(index) => self.cursor.scroll_to(index),
            None => return Reply::refuse("no part that is shown is untraced", "read on"),
        }
        Reply::Handled
    }
}
