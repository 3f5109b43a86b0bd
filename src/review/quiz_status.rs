//! Whether a change has had its quiz, and whether it should.

use jiff::SignedDuration;

use super::{
    code::Code,
    snapshot::{History, Snapshot},
};
use crate::domain::{
    journal::{Act, Entry},
    path::FileKind,
    quiz::Attempt,
    text::counted,
};

const LARGE: usize = 400;
const UNATTENDED: SignedDuration = SignedDuration::from_mins(30);

/// Oldest first, from every worktree.
pub fn attempts(history: &History) -> impl DoubleEndedIterator<Item = (&Entry, &Attempt)> {
    history.entries.iter().filter_map(|entry| match &entry.act {
        Act::Quiz(attempt) => Some((entry, attempt)),
        _ => None,
    })
}

/// A pass on exactly the present content.
pub fn pass<'a>(history: &'a History, code: &Code) -> Option<(&'a Entry, &'a Attempt)> {
    attempts(history).rfind(|(_, attempt)| attempt.passed && attempt.content == code.digest)
}

/// The latest pass on this branch, if the change has moved on from it.
pub fn outdated_pass(snapshot: &Snapshot) -> Option<(&Entry, &Attempt)> {
    let (branch, is_outdated) =
        (snapshot.name(), pass(&snapshot.history, &snapshot.code).is_none());
    attempts(&snapshot.history)
        .rfind(|(entry, attempt)| is_outdated && attempt.passed && entry.branch == branch)
}

/// Added and removed lines, less those of lock files.
pub fn size(code: &Code) -> usize {
    let files = code.change.files.iter().filter(|file| file.path.kind() != FileKind::Lock);
    files.map(|file| file.size.added + file.size.removed).sum()
}

pub fn is_required(code: &Code) -> bool {
    !code.change.files.is_empty() && code.config.quiz.is_required_at(size(code))
}

/// Why a quiz is worth taking, where none is required and none was passed.
pub fn suggestion(snapshot: &Snapshot) -> Option<String> {
    let code = &snapshot.code;
    if is_required(code) || code.change.files.is_empty() || pass(&snapshot.history, code).is_some()
    {
        return None;
    }
    let alone = snapshot
        .agent
        .as_ref()
        .map(|agent| agent.longest_unattended)
        .filter(|alone| *alone >= UNATTENDED);
    let large =
        (size(code) >= LARGE).then(|| format!("the change has {}", counted(size(code), "line")));
    large.or(alone
        .map(|alone| format!("the agent worked for {} minutes with nobody there", alone.as_mins())))
}
