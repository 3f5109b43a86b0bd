//! What is kept for one worktree: trees, their uncommitted files, and the results of runs.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    domain::{
        checks::run::OwnRun,
        digest::Digest,
        error::{Error, Result},
    },
    syntax::secrets,
    system::{
        command::Cancel,
        files,
        git::trees::Tree,
        lock::Lock,
        platform,
        versioned::{cannot_write, digest_of, load, store},
    },
};

const PROOF_CACHE: &str = "proof-runs.json";
const MOST_KEPT_OUTPUT: u64 = 256 << 20;

/// What only one process at a time may do in a worktree.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    RunningChecks,
    Proving,
    ReviewingSlice,
    GradingQuiz,
}

#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Tells it from every other store.
    pub fn id(&self) -> Digest {
        digest_of(&self.folder)
    }

    pub fn lock(&self, work: Work, cancel: &Cancel) -> Result<Lock> {
        let (name, work) = match work {
            Work::RunningChecks => ("lock", "running checks"),
            Work::Proving => ("proof-lock", "running a proof"),
            Work::ReviewingSlice => ("slice-lock", "reviewing a slice"),
            Work::GradingQuiz => ("quiz-lock", "grading a quiz"),
        };
        let path = self.folder.join(name);
        self.writing(|| {
            platform::create_private_dir(&self.folder)?;
            Lock::take(File::create(&path)?, &path, work, cancel)
        })?
    }

    pub fn file(&self, content: Digest) -> PathBuf {
        self.find(&Path::new("files").join(content.to_string()))
    }

    /// What is named by its content may have been kept while the branch was in another worktree.
    fn find(&self, inner: &Path) -> PathBuf {
        let own = self.folder.join(inner);
        let elsewhere = || {
            let stores = fs::read_dir(self.folder.parent()?).ok()?.flatten();
            stores.map(|store| store.path().join(inner)).find(|path| path.exists())
        };
        (!own.exists()).then(elsewhere).flatten().unwrap_or(own)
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
        let path = self.find(&Path::new("trees").join(format!("{id}.json")));
        load(&path).map_err(|error| Error::unreadable(&path, &error))
    }

    pub fn keep_run(&self, content: Digest, command: &str, run: &OwnRun) -> Result<()> {
        self.writing(|| store(&self.folder.join("runs"), &run_name(content, command), run))
    }

    /// One that cannot be read is as good as none, since it can be run again.
    pub fn run(&self, content: Digest, command: &str) -> Option<OwnRun> {
        load(&self.folder.join("runs").join(run_name(content, command))).ok()
    }

    pub fn keep_proof_cache(&self, cache: &impl Serialize) -> Result<()> {
        self.writing(|| store(&self.folder, PROOF_CACHE, cache))
    }

    pub fn proof_cache<T: DeserializeOwned>(&self) -> Option<T> {
        load(&self.folder.join(PROOF_CACHE)).ok()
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
                let _ = fs::remove_file(old);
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
