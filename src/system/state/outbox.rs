//! The latest review that was sent to each session for each branch. [`Letter`] is a stored format:
//! see `docs/state.md`.

use std::{
    io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    domain::{agent::feedback::ReviewId, digest::Digest, findings::finding::FindingId},
    system::{
        files,
        versioned::{load, store},
    },
};

/// Twice as long as the agents keep a session that could take it.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24 * 60);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    pub id: ReviewId,
    pub time: Timestamp,
    pub branch: String,
    /// As the agent gets it.
    pub text: String,
    /// Each with its message, since one that is settled is no longer there to ask.
    pub findings: Vec<(FindingId, String)>,
    /// How often the stop hook has handed it over.
    pub handed_over: u8,
}

pub struct Outbox {
    pub folder: PathBuf,
}

impl Outbox {
    pub fn new(state_dir: &Path) -> Self {
        Self { folder: state_dir.join("outbox") }
    }

    pub fn letter(&self, session: &str, branch: &str) -> Option<Letter> {
        load(&self.folder.join(name(session, branch))).ok()
    }

    pub fn letters(&self, session: &str) -> Vec<Letter> {
        let start = self.folder.join(prefix(session)).to_string_lossy().into_owned();
        let all = files::list(&self.folder, 0, &|_| false).files;
        let own = all.into_iter().filter(|path| path.to_string_lossy().starts_with(&start));
        own.filter_map(|path| load(&path).ok()).collect()
    }

    pub fn keep(&self, session: &str, letter: &Letter) -> io::Result<()> {
        files::remove_older_than(&self.folder, KEPT_FOR);
        store(&self.folder, &name(session, &letter.branch), letter)
    }
}

fn prefix(session: &str) -> String {
    format!("{:.16}-", Digest::of(session))
}

fn name(session: &str, branch: &str) -> String {
    format!("{}{:.8}.json", prefix(session), Digest::of(branch))
}
