//! Whether a change has had its quiz, and whether it should.

use jiff::SignedDuration;

use crate::{
    domain::{
        branch::Origin, journal::entry::Entry, path::FileKind, quiz::question::Attempt,
        text::counted,
    },
    review::{code::Code, history::History, snapshot::Snapshot},
};

const LARGE: usize = 400;
const UNATTENDED: SignedDuration = SignedDuration::from_mins(30);

/// A pass on exactly the present content.
pub fn pass<'a>(history: &'a History, code: &Code) -> Option<(&'a Entry, &'a Attempt)> {
    history.attempts().rfind(|(_, attempt)| attempt.passed && attempt.content == code.digest)
}

/// The latest attempt on exactly the present content, if none has passed.
pub fn failure<'a>(history: &'a History, code: &Code) -> Option<(&'a Entry, &'a Attempt)> {
    let latest = history.attempts().rfind(|(_, attempt)| attempt.content == code.digest);
    latest.filter(|_| pass(history, code).is_none())
}

/// The attempt that says how the quiz stands: one on the present content, else the branch's last.
pub fn standing(snapshot: &Snapshot) -> Option<(&Entry, &Attempt)> {
    let (history, code) = (&*snapshot.history, &*snapshot.code);
    let is_own = |entry: &Entry| entry.origin(&code.lineage) == Some(Origin::Own);
    let earlier = || history.attempts().rfind(|(entry, _)| is_own(entry));
    pass(history, code).or_else(|| failure(history, code)).or_else(earlier)
}

/// The latest pass on this branch, if the change has moved on from it.
pub fn outdated_pass(snapshot: &Snapshot) -> Option<(&Entry, &Attempt)> {
    let (history, code) = (&snapshot.history, &snapshot.code);
    let is_own = |entry: &Entry| entry.origin(&code.lineage) == Some(Origin::Own);
    let latest = history.attempts().rfind(|(entry, attempt)| attempt.passed && is_own(entry));
    latest.filter(|_| pass(history, code).is_none())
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
    if let Some((_, failed)) = failure(&snapshot.history, code) {
        return Some(format!("the last attempt failed, with {}", failed.score()));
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
