//! A copy of a worktree, in which tests can run without changing it. It is removed when dropped.

mod contents;
mod copy;
mod variables;

use std::{collections::HashSet, env, fs, io, path::PathBuf};

use tempfile::TempDir;

pub use self::contents::Contents;
use self::copy::Copier;
use super::{command::Cancel, files, git::Git, platform};
use crate::domain::{
    digest::Digest,
    error::{Error, Result},
};

/// A run that had less room than this may have failed for want of it.
const LEAST_ROOM: usize = 1 << 20;

pub struct Scratch {
    folder: TempDir,
    pub root: PathBuf,
    pub worktree: PathBuf,
    /// Where Cargo builds.
    target: PathBuf,
    /// The ignored folders that were too large to copy.
    pub left_out: Vec<String>,
    /// So that one which is taken away and put back can still be run.
    executables: HashSet<PathBuf>,
}

impl Scratch {
    /// `owner` names whose it is. The caller holds that owner's lock, so any earlier copy of theirs
    /// was left by a process that was killed. `changed` are the paths that the index may lack.
    pub fn of(git: &Git, changed: &[&str], owner: Digest, cancel: &Cancel) -> Result<Self> {
        let prefix = format!("dawnwatch-{owner:.8}-");
        for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let make = || {
            let folder = tempfile::Builder::new().prefix(&prefix).tempdir()?;
            let real = folder.path().canonicalize()?;
            // Some tools take a project's name from its folder's.
            let root = real.join("copy").join(git.root().file_name().unwrap_or("project".as_ref()));
            fs::create_dir(real.join("tmp"))?;
            let mut copier = Copier::new(git, changed, &root, &real, cancel);
            copier.copy()?;
            git.lend_history(&root).map_err(io::Error::other)?;
            let Copier { target, left_out, .. } = copier;
            let (target, worktree) =
                (target.unwrap_or_else(|| root.join("target")), git.root().to_owned());
            Ok(Self { folder, root, worktree, target, left_out, executables: HashSet::new() })
        };
        make().map_err(|error| cannot_write(&error))
    }

    /// What keeps a run inside the copy. `changed` are the change's files.
    pub fn variables(&self, changed: &[&str]) -> Vec<(&'static str, String)> {
        variables::of(&self.worktree, &self.root, &self.target, &self.temporary(), changed)
    }

    /// `None` for what is no plain file.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        let file = self.own(path)?;
        fs::symlink_metadata(&file).ok().filter(|metadata| metadata.is_file())?;
        fs::read(file).ok()
    }

    pub fn has(&self, path: &str) -> bool {
        fs::symlink_metadata(self.root.join(path)).is_ok()
    }

    /// With no content, the file is removed. One that is as it should be keeps its time, so that
    /// nothing is built again for it.
    pub fn write(&mut self, path: &str, content: Option<&[u8]>) -> Result<()> {
        let Some(file) = self.own(path).filter(|_| self.read(path).as_deref() != content) else {
            return Ok(());
        };
        if file.metadata().is_ok_and(|metadata| platform::is_executable(&metadata) == Some(true)) {
            self.executables.insert(file.clone());
        }
        let write = || {
            match fs::remove_file(&file) {
                Err(error) if !files::is_absent(&error) => return Err(error),
                _ => {}
            }
            let Some(content) = content else { return Ok(()) };
            fs::create_dir_all(file.parent().unwrap_or(&self.root))?;
            fs::write(&file, content)?;
            if self.executables.contains(&file) { platform::make_executable(&file) } else { Ok(()) }
        };
        write().map_err(|error| cannot_write(&error))
    }

    pub fn contents(&self) -> Contents {
        Contents::of(&[&self.root, &self.temporary()], &self.target)
    }

    /// Takes back what a run has written since `earlier`: a snapshot, say, that the next would pass by.
    pub fn restore(&self, earlier: &Contents) -> Result<()> {
        let restore = |file: &PathBuf| {
            let Ok(inner) = file.strip_prefix(&self.root) else { return Ok(()) };
            copy::again(&self.worktree.join(inner), file)
        };
        let missing = self.contents().cut_back_to(earlier);
        missing
            .and_then(|files| files.iter().try_for_each(restore))
            .map_err(|error| cannot_write(&error))
    }

    fn temporary(&self) -> PathBuf {
        self.folder.path().join("tmp")
    }

    /// `None` if the path leads out of the copy, as one through a linked folder may.
    fn own(&self, path: &str) -> Option<PathBuf> {
        let file = self.root.join(path);
        let folder = file.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok())?;
        (folder.starts_with(&self.root) && !path.split('/').any(|part| part == ".."))
            .then_some(file)
    }

    /// Fails if the disk is full, since a test may then have failed for that alone.
    pub fn require_room(&self, failing_output: &str) -> Result<()> {
        if regex::regex!("(?i)no space left on device|disk quota exceeded").is_match(failing_output)
        {
            return Err(cannot_write(&io::Error::other("the tests ran out of disk space")));
        }
        let probe = self.folder.path().join("room");
        let written = fs::write(&probe, vec![1; LEAST_ROOM]).and_then(|()| fs::remove_file(&probe));
        written.map_err(|error| cannot_write(&error))
    }
}

fn cannot_write(error: &io::Error) -> Error {
    if error.kind() == io::ErrorKind::Interrupted {
        return interrupted();
    }
    Error::unavailable(
        format!("cannot keep a scratch copy in {}: {error}", env::temp_dir().display()),
        "nothing was recorded; make room there, or point TMPDIR at another disk",
    )
}

pub fn interrupted() -> Error {
    Error::unavailable(
        "the proof was interrupted, and nothing was recorded",
        "run it again when you are ready",
    )
}
