//! The journal's gradings, as they stand under the present config and decisions.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{
    code::Code,
    snapshot::{History, Worktree},
};
use crate::domain::{
    gate::Verdict,
    grade::{Grade, Grading},
    journal::Act,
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

pub fn weighed(mut grading: Grading, time: Timestamp, code: &Code, history: &History) -> Grade {
    grading.not_read.extend(history.damage.clone());
    let found = grading.reasons.iter().map(|reason| reason.finding(time));
    let findings: Vec<_> = found.filter_map(|finding| history.weigh(finding, code)).collect();
    Grade { time, verdict: Verdict::of(&findings, &grading.not_read), grading, findings }
}
