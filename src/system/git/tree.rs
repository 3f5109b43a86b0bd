//! The working tree at one moment: a commit, and the files that differed from it. It is a stored
//! format: see `docs/state.md`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CommitId, changes::Mode};
use crate::domain::digest::Digest;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    /// `None` before the first commit.
    pub(super) commit: Option<String>,
    /// `None` for a file that was deleted.
    pub files: BTreeMap<String, Option<KeptFile>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptFile {
    pub(super) content: Digest,
    pub(super) mode: Mode,
}

impl Tree {
    pub fn of_commit(commit: Option<CommitId>) -> Self {
        Self { commit: commit.map(|id| id.to_string()), files: BTreeMap::new() }
    }
}
