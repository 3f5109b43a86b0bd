//! A repository's part of the state folder. `docs/state.md` describes each file in it.

mod roster;
mod sessions;
mod store;
mod witness;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::{
    roster::{LastSeen, Roster},
    sessions::{Ask, Sessions, Stops},
    store::{Store, Work},
    witness::{Note, Notebook},
};
use super::{files, journal::Journal, platform};
use crate::domain::{
    digest::Digest,
    error::{Error, Result},
    quiz::Quiz,
};

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepoState {
    folder: PathBuf,
}

/// Our copy of a harness's checkpoint, which outlives the original.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptCheckpoint {
    pub file: String,
    pub modified: Timestamp,
    pub text: String,
}

/// A quiz that was set, with its answers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IssuedQuiz {
    pub time: Timestamp,
    /// Whether it went into a report, and not to the dashboard.
    pub is_page: bool,
    #[serde(flatten)]
    pub quiz: Quiz,
}

#[derive(Serialize, Deserialize)]
struct Visit {
    time: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

impl RepoState {
    /// All worktrees of a repository share its `common_dir`, and so its state.
    pub fn new(state_dir: &Path, name: &str, common_dir: &Path) -> Self {
        Self {
            folder: state_dir.join("repos").join(format!("{name}-{:.12}", digest_of(common_dir))),
        }
    }

    pub fn folder(&self) -> &PathBuf {
        &self.folder
    }

    /// Whatever is in it can be worked out again.
    pub fn cache(&self) -> PathBuf {
        self.folder.join("cache")
    }

    pub fn journal(&self) -> Journal {
        Journal::new(&self.folder)
    }

    pub fn roster(&self) -> Roster {
        Roster::new(self.folder.join("worktrees"))
    }

    pub fn notebook(&self, worktree: &Path) -> Notebook {
        Notebook::new(self.folder.join("read").join(format!("{:.12}", digest_of(worktree))))
    }

    pub fn store(&self, worktree: &Path) -> Store {
        Store::new(self.folder.join("grading").join(format!("{:.12}", digest_of(worktree))))
    }

    /// Returns its id, which is the hash of what was written.
    pub fn keep_record(&self, content: &impl Serialize) -> Result<Digest> {
        let write = || {
            let bytes = serde_json::to_vec(&Versioned { version: VERSION, content })?;
            let id = Digest::of(&bytes);
            platform::create_private_dir(&self.folder.join("records"))?;
            files::replace(&self.record_path(id), &bytes).map(|()| id)
        };
        write().map_err(|error| cannot_write(&self.folder, &error))
    }

    pub fn record<T: DeserializeOwned>(&self, id: Digest) -> io::Result<T> {
        let bytes = fs::read(self.record_path(id))?;
        if Digest::of(&bytes) != id {
            return Err(io::Error::other("it was edited after it was written"));
        }
        parse(&bytes)
    }

    pub fn record_path(&self, id: Digest) -> PathBuf {
        self.folder.join("records").join(format!("{id}.json"))
    }

    pub fn keep_quiz(&self, issued: &IssuedQuiz) -> Result<()> {
        let name = format!("{}.json", issued.quiz.id);
        store(&self.folder.join("quizzes"), &name, issued)
            .map_err(|error| cannot_write(&self.folder, &error))
    }

    /// One that cannot be read is as good as never set.
    pub fn quizzes(&self) -> Vec<IssuedQuiz> {
        let stored = files::list(&self.folder.join("quizzes"), 0, &|_| false).files;
        stored.iter().filter_map(|path| load(path).ok()).collect()
    }

    fn checkpoints_of(&self, worktree: &Path) -> PathBuf {
        self.folder.join("checkpoints").join(format!("{:.12}", digest_of(worktree)))
    }

    pub fn keep_checkpoint(
        &self,
        worktree: &Path,
        id: Digest,
        kept: &KeptCheckpoint,
    ) -> io::Result<()> {
        store(&self.checkpoints_of(worktree), &format!("{id:.32}.json"), kept)
    }

    pub fn drop_checkpoint(&self, worktree: &Path, id: Digest) -> io::Result<()> {
        fs::remove_file(self.checkpoints_of(worktree).join(format!("{id:.32}.json")))
    }

    pub fn kept_checkpoints(&self, worktree: &Path) -> Vec<(PathBuf, io::Result<KeptCheckpoint>)> {
        let stored = files::list(&self.checkpoints_of(worktree), 0, &|_| false).files;
        let stored = stored.into_iter().filter(|path| files::has_extension(path, "json"));
        stored.map(|path| (path.clone(), load(&path))).collect()
    }

    /// When the dashboard was last closed.
    pub fn last_looked(&self) -> Option<Timestamp> {
        load(&self.folder.join("last-looked.json")).ok().map(|visit: Visit| visit.time)
    }

    pub fn mark_looked(&self, time: Timestamp) -> io::Result<()> {
        store(&self.folder, "last-looked.json", &Visit { time })
    }
}

fn cannot_write(folder: &Path, error: &io::Error) -> Error {
    Error::unavailable(
        format!("cannot write in {}: {error}", folder.display()),
        "nothing was recorded; mend that, or point DAWNWATCH_STATE_DIR at another folder",
    )
}

fn digest_of(path: &Path) -> Digest {
    Digest::of(path.as_os_str().as_encoded_bytes())
}

fn store(folder: &Path, name: &str, content: &impl Serialize) -> io::Result<()> {
    platform::create_private_dir(folder)?;
    files::replace(
        &folder.join(name),
        &serde_json::to_vec(&Versioned { version: VERSION, content })?,
    )
}

fn load<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    parse(&fs::read(path)?)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    let stored: Versioned<T> = serde_json::from_slice(bytes)?;
    if stored.version > VERSION {
        return Err(io::Error::other("written by a newer dawnwatch"));
    }
    Ok(stored.content)
}
