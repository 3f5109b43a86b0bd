//! Which sessions were seen to belong to which branch. [`Link`] is a stored format: see
//! `docs/state.md`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    domain::{
        branch::BranchId, checks::report::Subject, digest::Digest, findings::stored::StoredFinding,
    },
    system::{files, versioned},
};

/// What one transcript did for one branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub transcript: PathBuf,
    pub branch: String,
    pub branch_id: Option<BranchId>,
    /// The branch's last landing, as it was known then. With a later one, this work has landed too.
    pub landed: Option<Timestamp>,
    /// The key of the first commit after it began, by which it follows the work to any branch.
    pub commit: Option<u64>,
    pub began: Timestamp,
    pub ended: Timestamp,
    /// The worktrees that it worked in.
    pub folders: Vec<PathBuf>,
    /// Its segments that belong, each by its first step.
    #[serde(rename = "parts")]
    pub segments: Vec<u64>,
    /// Those that no run had resolved. Their text is masked, as all of a record is.
    pub findings: Vec<LinkedFinding>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkedFinding {
    #[serde(flatten)]
    pub finding: StoredFinding,
    pub time: Timestamp,
    /// The check whose pass would resolve it, and the tests that this must take in.
    pub subject: Option<Subject>,
    pub tests: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Stored {
    pub links: Vec<Link>,
    /// Files, or the folder, each with why it cannot be read.
    pub damaged: Vec<(PathBuf, String)>,
}

#[derive(Debug, Clone)]
pub struct Links {
    pub folder: PathBuf,
}

impl Links {
    pub fn read(&self) -> Stored {
        let listing = files::list(&self.folder, 0, &|_| false);
        let mut stored = Stored { links: Vec::new(), damaged: listing.failures };
        for path in listing.files.into_iter().filter(|path| files::has_extension(path, "json")) {
            match versioned::load(&path) {
                Ok(link) => stored.links.push(link),
                Err(error) if files::is_absent(&error) => {}
                Err(error) => stored.damaged.push((path, error.to_string())),
            }
        }
        stored
    }

    pub fn keep(&self, link: &Link) -> io::Result<()> {
        versioned::store(&self.folder, &name(link), link)
    }

    /// One that stays is found out of date again the next time.
    pub fn forget(&self, link: &Link) {
        let _ = fs::remove_file(self.folder.join(name(link)));
    }

    /// Its name shows this even when its content is lost.
    pub fn is_about(file: &Path, transcript: &Path) -> bool {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix(transcript)))
    }
}

fn prefix(transcript: &Path) -> String {
    format!("{:.16}-", versioned::digest_of(transcript))
}

fn name(link: &Link) -> String {
    let branch = link.branch_id.map_or_else(|| Digest::of(&link.branch), |id| id.0);
    format!("{}{branch:.8}.json", prefix(&link.transcript))
}
