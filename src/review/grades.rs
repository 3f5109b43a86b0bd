//! The journal's gradings, as they stand under the present config and decisions.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{
    code::Code,
    snapshot::{History, Worktree},
};
use crate::domain::{
    finding::FindingState,
    gate::Verdict,
    grade::{Grade, Grading},
    journal::Act,
    rule::Rule,
    trace::{Attachment, Basis},
};

/// Those of this worktree on its present branch, oldest first.
pub fn gradings<'a>(
    history: &'a History,
    worktree: &'a Worktree,
    code: &Code,
) -> impl DoubleEndedIterator<Item = (Timestamp, &'a Grading)> + use<'a> {
    let name = worktree.name_on(code.branch.as_deref());
    history.entries.iter().filter_map(move |entry| match &entry.act {
        Act::Grade(grading) if worktree.is_place_of(entry) && entry.branch == name => {
            Some((entry.time, &**grading))
        }
        _ => None,
    })
}

/// The note and the spec that a branch was last graded with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signalled {
    pub note: String,
    pub spec: String,
}

/// By branch.
pub fn signalled(history: &History, worktree: &Worktree) -> HashMap<String, Signalled> {
    let here = history.entries.iter().filter(|entry| worktree.is_place_of(entry));
    here.filter_map(|entry| {
        let Act::Grade(grading) = &entry.act else { return None };
        let (note, spec) = (grading.note.clone(), grading.spec.clone());
        Some((entry.branch.clone(), Signalled { note, spec }))
    })
    .collect()
}

/// The latest of each target, newest first.
pub fn standing(history: &History, worktree: &Worktree, code: &Code) -> Vec<Grade> {
    let mut grades: Vec<Grade> = Vec::new();
    for (time, grading) in gradings(history, worktree, code).rev() {
        if !grades.iter().any(|later| later.grading.has_target_of(grading)) {
            grades.push(weighed(grading.clone(), time, code, history));
        }
    }
    grades
}

pub fn weighed(grading: Grading, time: Timestamp, code: &Code, history: &History) -> Grade {
    let found = grading.reasons.iter().map(|reason| reason.finding(time));
    let mut findings: Vec<_> = found.filter_map(|finding| code.config.weigh(finding)).collect();
    for finding in &mut findings {
        let attached = finding.hunk.and_then(|hunk| history.decisions.attachments().get(&hunk));
        if let Some(attached) = attached.filter(|_| finding.rule == Rule::UntracedHunk) {
            let Attachment { requirement, reason, basis, .. } = attached;
            let how = match basis {
                Basis::Judged => format!("it serves {requirement}, {reason}"),
                _ => format!("{reason} to {requirement}"),
            };
            finding.state = FindingState::Resolved(how);
        }
        history.decisions.apply_to(finding);
    }
    Grade { time, verdict: Verdict::of(&findings, &grading.not_read), grading, findings }
}
