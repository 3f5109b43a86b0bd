//! Hashes of the lines that were read from a worktree's transcripts and logs. Each source has a
//! file that is only added to, so that many processes can write it and a long night costs little.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    domain::digest::Digest,
    system::{
        files, platform,
        versioned::{self, digest_of, parse},
    },
};

/// What one look at a source added to what was known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub file: PathBuf,
    pub time: Timestamp,
    pub is_log: bool,
    /// A source that comes back as another edition is not compared with the last.
    pub edition: String,
    /// When the source was last added to, and its length in bytes.
    pub written: Timestamp,
    pub length: u64,
    pub lines: Vec<u64>,
    /// Names the lines that were found to be missing at `time`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost: Option<Digest>,
}

pub struct Notebook {
    folder: PathBuf,
}

impl Notebook {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Oldest first for each source. A torn note is left out: its lines are noted again.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let stored = files::list(&self.folder, 0, &|_| false).files;
        stored.into_iter().filter_map(|path| files::read_up_to(&path, u64::MAX).ok()).flat_map(
            |bytes| {
                bytes
                    .split(|byte| *byte == b'\n')
                    .filter_map(|line| parse(line).ok())
                    .collect::<Vec<_>>()
            },
        )
    }

    pub fn add(&self, note: &Note) -> io::Result<()> {
        platform::create_private_dir(&self.folder)?;
        // The break comes first, so that it also ends a note that was torn.
        let line = [b"\n".to_vec(), versioned::to_bytes(note)?].concat();
        File::options().create(true).append(true).open(self.path(&note.file))?.write_all(&line)
    }

    /// Notes that stay are found out of date again the next time.
    pub fn forget(&self, source: &Path) {
        let _ = fs::remove_file(self.path(source));
    }

    fn path(&self, source: &Path) -> PathBuf {
        self.folder.join(format!("{:.16}.jsonl", digest_of(source)))
    }
}
