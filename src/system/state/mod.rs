//! A repository's part of the state folder. `docs/state.md` describes each file in it.

pub mod known_worktrees;
pub mod lines_read;
pub mod links;
mod moves;
pub mod outbox;
mod sessions;
mod store;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::{
    known_worktrees::{KnownWorktrees, LastSeen},
    lines_read::{Note, Notebook},
    sessions::{Ask, Sessions, Stops},
    store::{Store, Work},
};
use self::{links::Links, moves::Located};
use super::{
    files,
    git::Git,
    journal::Journal,
    platform,
    versioned::{self, cannot_write, digest_of, load, parse, store},
};
use crate::domain::{digest::Digest, error::Result, quiz::question::Quiz};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepoState {
    folder: PathBuf,
    located: Located,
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

impl RepoState {
    /// All worktrees of a repository share its `common_dir`, and so its state.
    pub fn new(state_dir: &Path, name: &str, common_dir: &Path) -> Self {
        let name = format!("{name}-{:.12}", digest_of(common_dir));
        Self { folder: state_dir.join("repos").join(name), located: Located::default() }
    }

    /// As [`Self::new`], but a repository that has moved keeps the state that it had.
    pub fn of(state_dir: &Path, name: &str, git: &Git) -> Self {
        let located = moves::locate(&Self::new(state_dir, name, &git.common_dir()).folder, git);
        located.save();
        Self { folder: located.folder(), located }
    }

    /// To be called after a first write, so that it can be found again if the repository moves.
    pub fn remember_place(&self) {
        self.located.save();
    }

    /// The paths that a worktree has had, the first one first and the present one last.
    pub fn paths_of(&self, worktree: &Path) -> Vec<PathBuf> {
        let inner = self.located.roots().last().and_then(|root| worktree.strip_prefix(root).ok());
        let moved = |inner| {
            self.located
                .roots()
                .iter()
                .map(|root| root.join(inner).components().collect())
                .collect()
        };
        inner.map_or_else(|| vec![worktree.to_owned()], moved)
    }

    /// The part of the folder `kind` that is about one worktree.
    fn part(&self, kind: &str, worktree: &Path) -> PathBuf {
        self.folder.join(kind).join(format!("{:.12}", digest_of(&self.paths_of(worktree)[0])))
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

    pub fn known_worktrees(&self) -> KnownWorktrees {
        KnownWorktrees::new(self.folder.join("worktrees"))
    }

    pub fn links(&self) -> Links {
        Links { folder: self.folder.join("links") }
    }

    pub fn notebook(&self, worktree: &Path) -> Notebook {
        Notebook::new(self.part("read", worktree))
    }

    pub fn store(&self, worktree: &Path) -> Store {
        Store::new(self.part("grading", worktree))
    }

    /// Returns its id, which is the hash of what was written.
    pub fn keep_record(&self, content: &impl Serialize) -> Result<Digest> {
        let write = || {
            let bytes = versioned::to_bytes(content)?;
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

    pub fn keep_checkpoint(
        &self,
        worktree: &Path,
        id: Digest,
        kept: &KeptCheckpoint,
    ) -> io::Result<()> {
        store(&self.part("checkpoints", worktree), &format!("{id:.32}.json"), kept)
    }

    pub fn drop_checkpoint(&self, worktree: &Path, id: Digest) -> io::Result<()> {
        fs::remove_file(self.part("checkpoints", worktree).join(format!("{id:.32}.json")))
    }

    pub fn kept_checkpoints(&self, worktree: &Path) -> Vec<(PathBuf, io::Result<KeptCheckpoint>)> {
        let stored = files::list(&self.part("checkpoints", worktree), 0, &|_| false).files;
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
