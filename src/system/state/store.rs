//! What is kept for one worktree: trees, their uncommitted files, and the results of runs.

use std::{
    fs::{File, TryLockError},
    io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use jiff::Timestamp;

use super::{cannot_write, load, store};
use crate::{
    domain::{
        digest::Digest,
        error::{Error, Result},
        run::OwnRun,
    },
    syntax::secrets,
    system::{command::Cancel, files, git::trees::Tree, platform},
};

const MOST_KEPT_OUTPUT: u64 = 256 << 20;
const LOCK_POLL: Duration = Duration::from_millis(50);

/// What only one process at a time may do in a worktree.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    RunningChecks,
    ReviewingSlice,
    GradingQuiz,
}

impl Work {
    fn lock_name(self) -> &'static str {
        match self {
            Self::RunningChecks => "lock",
            Self::ReviewingSlice => "slice-lock",
            Self::GradingQuiz => "quiz-lock",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The turn lasts until the file is dropped, or the process ends.
    pub fn wait_for_turn(&self, work: Work, cancel: &Cancel) -> Result<File> {
        self.writing(|| {
            platform::create_private_dir(&self.folder)?;
            let lock = File::create(self.folder.join(work.lock_name()))?;
            loop {
                match lock.try_lock() {
                    Ok(()) => return Ok(lock),
                    Err(TryLockError::WouldBlock) if cancel.is_set() => {
                        return Err(io::Error::other(
                            "interrupted while waiting for another dawnwatch",
                        ));
                    }
                    Err(TryLockError::WouldBlock) => thread::sleep(LOCK_POLL),
                    Err(error) => return Err(error.into()),
                }
            }
        })
    }

    pub fn file(&self, content: Digest) -> PathBuf {
        self.folder.join("files").join(content.to_string())
    }

    /// The copy has its secrets masked, and is named by the hash of the original.
    pub fn keep_file(&self, bytes: &[u8]) -> Result<Digest> {
        let content = Digest::of(bytes);
        if !self.file(content).exists() {
            self.writing(|| {
                platform::create_private_dir(&self.folder.join("files"))?;
                let masked = str::from_utf8(bytes).map(secrets::mask);
                files::replace(&self.file(content), masked.as_deref().map_or(bytes, str::as_bytes))
            })?;
        }
        Ok(content)
    }

    /// Returns its id.
    pub fn keep_tree(&self, tree: &Tree) -> Result<Digest> {
        self.writing(|| {
            let id = Digest::of(serde_json::to_vec(tree)?);
            store(&self.folder.join("trees"), &format!("{id}.json"), tree).map(|()| id)
        })
    }

    pub fn tree(&self, id: Digest) -> Result<Tree> {
        let path = self.folder.join("trees").join(format!("{id}.json"));
        load(&path).map_err(|error| Error::unreadable(&path, &error))
    }

    pub fn keep_run(&self, content: Digest, command: &str, run: &OwnRun) -> Result<()> {
        self.writing(|| store(&self.folder.join("runs"), &run_name(content, command), run))
    }

    /// One that cannot be read is as good as none, since it can be run again.
    pub fn run(&self, content: Digest, command: &str) -> Option<OwnRun> {
        load(&self.folder.join("runs").join(run_name(content, command))).ok()
    }

    /// A slice's name may be any text, so only its safe characters name the folder.
    pub fn report_path(&self, slice: &str, time: Timestamp, round: u8) -> PathBuf {
        let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let folder: String = slice.chars().map(safe).take(40).collect();
        let name = format!("{}-round-{round}-pair-review.md", time.strftime("%Y%m%d-%H%M%S%.3f"));
        self.folder.join("reports").join(folder).join(name)
    }

    pub fn keep_report(&self, path: &Path, text: &str) -> Result<()> {
        self.writing(|| {
            platform::create_private_dir(path.parent().unwrap_or(&self.folder))?;
            files::replace(path, text.as_bytes())
        })
    }

    /// A command's output or a screenshot. Returns its path. The oldest make room for it.
    pub fn keep_output(&self, bytes: &[u8], extension: &str) -> Result<String> {
        let folder = self.folder.join("output");
        let path = folder.join(format!("{:.16}.{extension}", Digest::of(bytes)));
        self.writing(|| {
            platform::create_private_dir(&folder)?;
            files::replace(&path, bytes)
        })?;
        let kept = files::list(&folder, 0, &|_| false).files;
        let mut kept: Vec<_> =
            kept.iter().filter_map(|path| Some((files::Stamp::of(path).ok()?, path))).collect();
        kept.sort_by_key(|(stamp, _)| std::cmp::Reverse(stamp.modified()));
        let mut total = 0;
        for (stamp, old) in kept {
            total += stamp.length;
            if total > MOST_KEPT_OUTPUT {
                // One that stays is tried again the next time.
                let _ = std::fs::remove_file(old);
            }
        }
        Ok(path.display().to_string())
    }

    fn writing<T>(&self, write: impl FnOnce() -> io::Result<T>) -> Result<T> {
        write().map_err(|error| cannot_write(&self.folder, &error))
    }
}

fn run_name(content: Digest, command: &str) -> String {
    format!("{:.32}.json", Digest::of_parts([content.as_ref(), command.as_bytes()]))
}
