//! The subagents of a session that was named by its file.

use std::path::{Path, PathBuf};

use jiff::SignedDuration;

use super::{
    address::Address,
    opencode,
    places::{DEEPEST, first_line, is_transcript, name_starts_with},
};
use crate::system::files::{self, Stamp};

/// Where the subagents of `session` may be, whose own transcript is `transcript`.
pub fn of(transcript: &Path, session: &str) -> Vec<PathBuf> {
    if let Address::Session { database, .. } = Address::of(transcript) {
        let all = opencode::sessions(database).unwrap_or_default().into_iter();
        let own = all
            .filter(|other| other.parent.as_deref() == Some(session) && other.path != transcript);
        return own.map(|other| other.path).collect();
    }
    if is_subagent(transcript) {
        return Vec::new();
    }
    let list = |folder: &Path, depth| files::list(folder, depth, &|_| false).files;
    let mut below = list(&transcript.with_extension("").join("subagents"), DEEPEST - 2);
    if name_starts_with(transcript, "session-")
        && Path::new(session).file_name() == Some(session.as_ref())
    {
        below.extend(list(&transcript.with_file_name(session), 0));
    }
    // Those that lie beside it can be any session's, and say whose in their first line.
    let beside =
        list(transcript.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(".")), 0);
    let is_ours = |path: &PathBuf| {
        (is_subagent(path) || name_starts_with(path, "rollout-"))
            && path.file_name() != transcript.file_name()
            && first_line(path).is_some_and(|line| line.contains(session))
    };
    below
        .into_iter()
        .chain(beside.into_iter().chain(later_rollouts(transcript)).filter(is_ours))
        .filter(|path| is_transcript(path))
        .collect()
}

/// Codex files a thread under the day that it began, which for a helper may be a later one.
fn later_rollouts(rollout: &Path) -> Vec<PathBuf> {
    let root = rollout.ancestors().nth(4).filter(|_| name_starts_with(rollout, "rollout-"));
    let Some(root) = root.filter(|root| root.ends_with("sessions")) else { return Vec::new() };
    // Its days are local, so the last may be ahead of ours.
    let written = Stamp::of(rollout).map(Stamp::modified).unwrap_or_default();
    let last = written.saturating_add(SignedDuration::from_hours(24)).unwrap_or(written);
    let last = root.join(last.strftime("%Y/%m/%d").to_string());
    let is_outside =
        |folder: &Path| folder > last || (folder < rollout && !rollout.starts_with(folder));
    let mut files = files::list(root, 3, &is_outside).files;
    files.retain(|path| path.parent() > rollout.parent());
    files
}

fn is_subagent(path: &Path) -> bool {
    name_starts_with(path, "agent-")
}
