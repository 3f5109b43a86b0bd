//! Gathers what goes back to the agent. Sending it clears nothing.

use super::{UserAction, select};
use crate::{
    domain::findings::finding::Finding, render::markdown::Parcel, review::snapshot::Snapshot,
};

/// What has been sent back, and is still open.
pub fn outstanding(snapshot: &Snapshot) -> impl Iterator<Item = &Finding> {
    snapshot.decidable().filter(|found| snapshot.history.decisions.sent_back(found).is_some())
}

/// What goes when nothing is named. What only the gate asks for is not yet overdue.
pub fn usual(snapshot: &Snapshot) -> Vec<&Finding> {
    let decisions = &snapshot.history.decisions;
    let blocking = snapshot
        .findings
        .iter()
        .filter(|found| found.blocks() && decisions.sent_back(found).is_none());
    outstanding(snapshot).chain(blocking).collect()
}

/// With earlier remarks on these findings, and the line comments. One whose line has changed since
/// it was sent counts as answered.
pub fn parcel(snapshot: &Snapshot, findings: &[&Finding], note: &str) -> Parcel {
    let with_remarks = |found: &&Finding| {
        let earlier = snapshot.history.decisions.sent_back(found).unwrap_or_default();
        ((*found).clone(), earlier.iter().filter(|remark| *remark != note).cloned().collect())
    };
    let mut comments = select::comments(snapshot);
    comments.retain(|placed| !(placed.is_outdated && placed.comment.is_sent));
    Parcel {
        note: note.to_owned(),
        findings: findings.iter().map(with_remarks).collect(),
        comments,
    }
}

/// A clipboard holds one text, so each parcel for it repeats what is outstanding. `remark` is
/// about the `chosen` findings alone.
pub fn cumulative(snapshot: &Snapshot, chosen: &[Finding], remark: &str) -> Parcel {
    let is_chosen = |found: &Finding| chosen.iter().any(|one| one.id == found.id);
    let all: Vec<_> =
        outstanding(snapshot).filter(|found| !is_chosen(found)).chain(chosen).collect();
    let mut parcel = parcel(snapshot, &all, if chosen.is_empty() { remark } else { "" });
    for (found, remarks) in &mut parcel.findings {
        if is_chosen(found) && !remarks.iter().any(|earlier| earlier == remark) {
            remarks.push(remark.to_owned());
        }
    }
    parcel
}

/// Records that these findings went, with `remark`, and so did the parcel's line comments.
pub fn action<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    remark: &str,
    parcel: &Parcel,
) -> UserAction {
    let send =
        |found: &Finding| UserAction::SendBack { finding: found.id, comment: remark.to_owned() };
    let comments =
        parcel.comments.iter().map(|placed| UserAction::SendComment(placed.comment.id.clone()));
    findings.into_iter().map(send).chain(comments).collect()
}
