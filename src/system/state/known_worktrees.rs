//! How each worktree last stood, so that one can be shown after it is deleted.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    domain::findings::verdict::Verdict,
    system::{
        files,
        versioned::{digest_of, load, store},
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastSeen {
    pub path: PathBuf,
    pub name: String,
    pub verdict: Verdict,
    pub merged: bool,
    /// The messages of its gravest blocking findings.
    pub blocking: Vec<String>,
    /// When it was first found to be gone.
    pub removed: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownWorktrees {
    folder: PathBuf,
}

impl KnownWorktrees {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn all(&self) -> Vec<LastSeen> {
        let stored = files::list(&self.folder, 0, &|_| false).files;
        let whole = stored.iter().filter(|path| files::has_extension(path, "json"));
        whole.filter_map(|path| load(path).ok()).collect()
    }

    pub fn keep(&self, row: &LastSeen) -> io::Result<()> {
        store(&self.folder, &name(&row.path), row)
    }

    /// One that stays is only shown once more.
    pub fn forget(&self, worktree: &Path) {
        let _ = fs::remove_file(self.folder.join(name(worktree)));
    }
}

fn name(worktree: &Path) -> String {
    format!("{:.12}.json", digest_of(worktree))
}
